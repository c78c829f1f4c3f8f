//! What a number format, such as `0.0%` or `[h]:mm`, says of a value's meaning. Its rounding is of
//! no account.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Format {
    pub(super) percent: bool,
    /// The fewest digits before the point: 5 for `00000`.
    pub(super) digits: usize,
    /// It is set if the value is a count of days.
    pub(super) time: Option<TimeFormat>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TimeFormat {
    Date,
    /// A time with no month and no year, as in `h:mm` and `d:hh:mm`.
    Clock,
    /// A time that runs on past a day, as in `[h]:mm`.
    Elapsed,
}

impl Format {
    /// One section decides for all values, so that cells of one format keep their order. It is the
    /// first that shows ordinary positive numbers.
    pub(super) fn new(code: &str) -> Self {
        let sections = sections(code);
        let section = sections.iter().find(|section| section.shows_most_values());
        let section = section.unwrap_or(&sections[0]);
        let whole = section.symbols.split(['.', 'e', '/', '?']).next().unwrap_or_default();
        Self {
            percent: section.symbols.contains('%'),
            digits: whole.matches('0').count(),
            time: section.time(),
        }
    }

    /// One of those that a workbook names only by its number. calamine knows which are dates.
    pub(super) fn built_in(number: u16) -> Self {
        match number {
            9 | 10 => Self::new("0%"),
            18..=21 | 45 | 47 => Self::new("h:mm"),
            _ => Self::default(),
        }
    }
}

/// The part of a format between two semicolons.
#[derive(Default)]
struct Section {
    /// In lower case, without literal text, colours or locales.
    symbols: String,
    is_elapsed: bool,
    is_an_exception: bool,
}

/// Whether a section's condition picks one number, or none above 0.
pub(super) fn is_an_exception(condition: &str) -> bool {
    condition.starts_with('=') || matches!(condition, "<0" | "<=0")
}

/// There is at least one.
fn sections(code: &str) -> Vec<Section> {
    let (mut sections, mut section) = (Vec::new(), Section::default());
    let code = code.to_ascii_lowercase();
    let mut rest = code.chars();
    while let Some(symbol) = rest.next() {
        match symbol {
            ';' => sections.push(std::mem::take(&mut section)),
            '"' => _ = rest.find(|&closing| closing == '"'),
            '[' => {
                let inside: String = rest.by_ref().take_while(|&closing| closing != ']').collect();
                section.is_elapsed |= matches!(&*inside, "h" | "hh" | "m" | "mm" | "s" | "ss");
                section.is_an_exception |= is_an_exception(&inside);
            }
            '\\' | '_' | '*' => _ = rest.next(),
            _ => section.symbols.push(symbol),
        }
    }
    sections.push(section);
    sections
}

impl Section {
    fn shows_most_values(&self) -> bool {
        let shows_a_number =
            self.symbols.contains(['0', '#', '?']) || self.symbols.contains("general");
        !self.is_an_exception && (shows_a_number || self.time().is_some())
    }

    fn time(&self) -> Option<TimeFormat> {
        let symbols = &self.symbols;
        let Some(clock) = symbols.find(['h', 's']) else {
            let other = symbols.contains(['d', 'm', 'y']).then_some(TimeFormat::Date);
            return if self.is_elapsed { Some(TimeFormat::Elapsed) } else { other };
        };
        let counts_days = |before: &str| !before.contains('m') && !before.contains("ddd");
        let has_a_date = symbols.contains('y')
            || symbols.rfind('d').is_some_and(|day| day > clock || !counts_days(&symbols[..clock]));
        Some(match () {
            () if self.is_elapsed => TimeFormat::Elapsed,
            () if has_a_date => TimeFormat::Date,
            () => TimeFormat::Clock,
        })
    }
}
