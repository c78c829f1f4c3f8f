//! Comparing a program's output with the right one.

mod hint;
mod words;

pub(crate) use words::{LetterCase, WordRules};

/// How closely two outputs must agree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Comparison {
    /// Blanks at the end of a line, CRLF, and newlines at the end of the output do not count.
    #[default]
    Forgiving,
    /// Every byte counts.
    Strict,
    Words(WordRules),
}

/// A place in an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    /// Counted from 0.
    pub(crate) line: usize,
    /// The number of bytes before it on that line.
    pub(crate) column: usize,
}

impl Place {
    /// Where a part of `text` starts. An empty one is after its last line.
    fn of(part: &[u8], text: &[u8]) -> Self {
        if part.is_empty() {
            return Self { line: lines(text).count(), column: 0 };
        }
        let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        Self { line: memchr::memchr_iter(b'\n', before).count(), column }
    }
}

/// Where two outputs first part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Difference {
    pub(crate) expected: Place,
    pub(crate) actual: Place,
    /// Whether the outputs are the same but for their white space.
    pub(crate) white_space_alone: bool,
}

/// The lines of `text`, each with its line end.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

impl Comparison {
    pub(crate) fn first_difference(self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        if expected == actual {
            return None;
        }
        let [in_expected, in_actual] = match self {
            Self::Words(rules) => {
                let [wanted, found] = rules.clashes(expected, actual).next()?;
                [Place::of(wanted, expected), Place::of(found, actual)]
            }
            _ => [self.first_different_line(expected, actual)?; 2],
        };
        let white_space_alone = without_white_space(expected).eq(without_white_space(actual));
        Some(Difference { expected: in_expected, actual: in_actual, white_space_alone })
    }

    fn first_different_line(self, expected: &[u8], actual: &[u8]) -> Option<Place> {
        let (mut wanted, mut found) = (self.lines(expected), self.lines(actual));
        let (line, (wanted, found)) = std::iter::repeat_with(|| (wanted.next(), found.next()))
            .take_while(|pair| *pair != (None, None))
            .enumerate()
            .find(|(_, (wanted, found))| wanted != found)?;
        let bytes = wanted.unwrap_or_default().iter().zip(found.unwrap_or_default());
        let column = bytes.take_while(|(wanted, found)| wanted == found).count();
        Some(Place { line, column })
    }

    /// The part of each line that counts.
    fn lines(self, text: &[u8]) -> impl Iterator<Item = &[u8]> {
        lines(self.trimmed(text)).map(move |line| self.trimmed(line))
    }

    fn trimmed(self, mut text: &[u8]) -> &[u8] {
        while let (Self::Forgiving, [rest @ .., b' ' | b'\t' | b'\r' | b'\n']) = (self, text) {
            text = rest;
        }
        text
    }
}

fn without_white_space(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|byte| !byte.is_ascii_whitespace())
}

#[cfg(test)]
mod tests {
    use super::Comparison::{self, Forgiving, Strict};

    fn parts(comparison: Comparison, actual: &str) -> Option<(usize, usize, bool)> {
        let difference = comparison.first_difference(b"2\na 90\n", actual.as_bytes())?;
        Some((difference.actual.line, difference.actual.column, difference.white_space_alone))
    }

    #[test]
    fn only_trailing_blanks_and_line_ends_are_forgiven() {
        for actual in ["2\na 90", "2 \t\na 90 \n", "2\r\na 90\r\n", "2\na 90\n\n \n"] {
            assert_eq!(parts(Forgiving, actual), None, "{actual:?}");
            assert!(matches!(parts(Strict, actual), Some((.., true))), "{actual:?}");
        }
        assert_eq!(parts(Strict, "2\na 90\n"), None);
        assert_eq!(parts(Forgiving, " 2\na 90\n"), Some((0, 0, true)));
        assert_eq!(parts(Forgiving, "2\n\na 90\n"), Some((1, 0, true)));
        assert_eq!(parts(Forgiving, "2\na  90\n"), Some((1, 2, true)));
        assert_eq!(parts(Forgiving, "2 a 90\n"), Some((0, 1, true)));
    }

    #[test]
    fn missing_extra_and_changed_lines_are_found() {
        assert_eq!(parts(Forgiving, ""), Some((0, 0, false)));
        assert_eq!(parts(Forgiving, "2\n"), Some((1, 0, false)));
        assert_eq!(parts(Forgiving, "2\na 90\nb 90\n"), Some((2, 0, false)));
        assert_eq!(parts(Forgiving, "2\na 91\n"), Some((1, 3, false)));
        assert_eq!(parts(Forgiving, "2\na 90\0\n"), Some((1, 4, false)));
    }
}
