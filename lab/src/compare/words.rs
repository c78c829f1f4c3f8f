//! Comparing two outputs word by word, with numbers that may be close.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

/// Past this, a number is compared as its nearest float.
const MOST_EXACT_DIGITS: u32 = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WordRules {
    pub(crate) case: LetterCase,
    /// Whether the white space must be the same too.
    pub(crate) spaces_count: bool,
    /// A number may be this far from the answer's,
    pub(crate) absolute: Option<f64>,
    /// or this share of it.
    pub(crate) relative: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LetterCase {
    #[default]
    Counts,
    IgnoredInAscii,
    Ignored,
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl WordRules {
    pub(crate) fn within(self, tolerance: Option<f64>) -> Self {
        Self { absolute: tolerance, relative: tolerance, ..self }
    }

    /// The words of a text, with the runs of white space if those count.
    fn pieces(self, text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let runs = text.chunk_by(|a, b| is_space(a) == is_space(b));
        runs.filter(move |run| self.spaces_count || !is_space(&run[0]))
    }

    /// The pieces of both outputs that do not agree. After the end of an output, its piece is empty.
    pub(super) fn clashes<'t>(
        self,
        expected: &'t [u8],
        actual: &'t [u8],
    ) -> impl Iterator<Item = [&'t [u8]; 2]> {
        let endless =
            |text: &'t [u8]| self.pieces(text).chain(std::iter::repeat(&text[text.len()..]));
        let pairs = endless(expected)
            .zip(endless(actual))
            .take_while(|it| !it.0.is_empty() || !it.1.is_empty());
        pairs.filter(move |it| !self.agree(it.0, it.1)).map(Into::into)
    }

    fn agree(self, expected: &[u8], actual: &[u8]) -> bool {
        let lowered = |word| str::from_utf8(word).ok().map(str::to_lowercase);
        expected == actual
            || self.case != LetterCase::Counts && expected.eq_ignore_ascii_case(actual)
            || self.are_close(expected, actual) == Some(true)
            || self.case == LetterCase::Ignored
                && lowered(expected).is_some_and(|it| Some(it) == lowered(actual))
    }

    fn are_close(self, expected: &[u8], actual: &[u8]) -> Option<bool> {
        self.absolute.or(self.relative)?;
        let [absolute, relative] = [self.absolute, self.relative].map(|it| it.unwrap_or(0.0));
        let (answer, found) = (Decimal::of(expected)?, Decimal::of(actual)?);
        let (error, allowed) =
            ((found.float - answer.float).abs(), absolute.max(relative * answer.float.abs()));
        // Floats decide unless their own rounding could.
        let is_clear = (error - allowed).abs() > 1e-14 * (answer.float.abs() + allowed) + 1e-300;
        let exactly = || {
            let exact = |float: f64| Decimal::of(format!("{float:e}").as_bytes())?.exact();
            let answer = answer.exact()?;
            Some(
                (found.exact()? - &answer).abs()
                    <= exact(absolute)?.max(exact(relative)? * answer.abs()),
            )
        };
        Some(
            (!is_clear || !error.is_finite())
                .then(exactly)
                .flatten()
                .unwrap_or(error <= allowed && error.is_finite()),
        )
    }
}

/// A word that is a number in decimal, perhaps with an exponent. `nan` and `inf` are none.
pub(super) struct Decimal<'a> {
    text: &'a str,
    pub(super) float: f64,
}

impl<'a> Decimal<'a> {
    pub(super) fn of(word: &'a [u8]) -> Option<Self> {
        let is_spelled_so =
            word.iter().all(|it| matches!(it, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
        let text = str::from_utf8(word).ok().filter(|_| is_spelled_so)?;
        Some(Self { text, float: text.parse().ok()? })
    }

    /// Its digits without the point, and the power of ten of the last.
    pub(super) fn parts(&self) -> Option<(String, i32)> {
        let (digits, exponent) = self.text.split_once(['e', 'E']).unwrap_or((self.text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        Some((
            [whole, fraction].concat(),
            exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?,
        ))
    }

    fn exact(&self) -> Option<BigRational> {
        let (digits, power) = self.parts()?;
        (digits.len() <= MOST_EXACT_DIGITS as usize && power.unsigned_abs() <= MOST_EXACT_DIGITS)
            .then_some(())?;
        Some(
            BigRational::from(digits.parse::<BigInt>().ok()?)
                * BigRational::from(BigInt::from(10)).pow(power),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(rules: WordRules, expected: &str, actual: &str) -> bool {
        rules.clashes(expected.as_bytes(), actual.as_bytes()).next().is_none()
    }

    #[test]
    fn a_tolerance_holds_to_its_last_digit() {
        let close = WordRules::default().within(Some(1e-6));
        for (expected, actual) in [
            ("0.5", "0.500001"),
            ("1000", "1000.001"),
            ("0", "-0.0"),
            ("2", "+.2E1"),
            ("1e400", "1.0000001e400"),
            ("nan", "nan"),
        ] {
            assert!(accepts(close, expected, actual), "{expected} {actual}");
        }
        for (expected, actual) in [
            ("0.5", "0.50000100000000000001"),
            ("1000", "1000.0011"),
            ("1", "nan"),
            ("inf", "1e999"),
            ("1e400", "2e400"),
            ("1e9999", "5"),
            ("16", "0x10"),
            ("1", "1 1"),
            ("1", ""),
        ] {
            assert!(!accepts(close, expected, actual), "{expected} {actual}");
        }
        assert!(!accepts(
            WordRules::default().within(Some(0.0)),
            "9007199254740993",
            "9007199254740992"
        ));
    }

    #[test]
    fn spaces_and_letter_case_count_only_as_asked() {
        let (plain, case) =
            (WordRules::default(), |case| WordRules { case, ..WordRules::default() });
        assert!(
            accepts(plain, "a b\n", "\x0b a\r\n\tb")
                && !accepts(plain, "a b", "ab")
                && !accepts(plain, "a", "A")
        );
        assert!(!accepts(WordRules { spaces_count: true, ..plain }, "a b\n", "a b"));
        assert!(
            accepts(case(LetterCase::Ignored), "Åsa", "åSA")
                && !accepts(case(LetterCase::IgnoredInAscii), "Åsa", "åSA")
        );
    }
}
