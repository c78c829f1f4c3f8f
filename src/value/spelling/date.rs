//! Dates, as people write them.

use jiff::civil::Date;

use super::{Forms, Meaning, Question, Side, Spelled};
use crate::value::number::Number;
use crate::value::scalar::{EPOCH, Kind};

const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Full-width letters are let through, as they may spell one.
#[inline]
pub(super) fn may_start_with_a_month(text: &[u8]) -> bool {
    let Some(&[first, second, third]) = text.first_chunk() else { return false };
    // Only a letter becomes a small letter so.
    let start = u32::from_le_bytes([first, second, third, 0]) | 0x20_2020;
    let months: [u32; 12] =
        bytemuck::cast(*b"jan\0feb\0mar\0apr\0may\0jun\0jul\0aug\0sep\0oct\0nov\0dec\0");
    let is_wide = || {
        [second, third].iter().all(|it| it.is_ascii_alphabetic() || *it >= 0x80)
            && b"adfjmnos".contains(&(first | 0x20))
    };
    months.iter().fold(false, |any, &month| any | (u32::from_le(month) == start))
        || ((second == 0xEF) | (third == 0xEF)) && is_wide()
}

/// The text that is still to be read.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    fn run(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a str {
        let (run, rest) = self.0.split_at(self.0.bytes().take_while(belongs).count());
        self.0 = rest;
        run
    }

    fn number(&mut self, shortest: usize, longest: usize) -> Option<i16> {
        let digits = self.run(u8::is_ascii_digit);
        digits.parse().ok().filter(|_| (shortest..=longest).contains(&digits.len()))
    }

    fn take(&mut self, choices: &str) -> Option<char> {
        let next = self.0.chars().next().filter(|&next| choices.contains(next))?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn skip(&mut self, choices: &str) {
        while self.take(choices).is_some() {}
    }

    fn word(&mut self, word: &str) -> bool {
        let found = (self.0.get(..word.len())).is_some_and(|it| it.eq_ignore_ascii_case(word));
        self.0 = &self.0[if found { word.len() } else { 0 }..];
        found
    }

    fn month_name(&mut self) -> Option<i16> {
        let name = self.run(u8::is_ascii_alphabetic).to_ascii_lowercase();
        let month = MONTHS.split(' ').position(|it| name.len() >= 3 && it.starts_with(&name))?;
        self.skip(" .-/,");
        Some(month as i16 + 1)
    }

    /// The year, month and day if the day comes first, and if the month does; and the usual side.
    fn calendar(&mut self) -> Option<([[i16; 3]; 2], Option<Side>)> {
        let sure = |day| Some(([day; 2], None));
        let leading_digits = self.0.bytes().take_while(u8::is_ascii_digit).count();
        if leading_digits == 0 {
            let (month, day) = (self.month_name()?, self.number(1, 2)?);
            self.skip(" ,-");
            return sure([self.number(4, 4)?, month, day]);
        }
        let first = self.number(1, 4)?;
        let divider = self.take("-/. 年")?;
        if leading_digits == 4 {
            let month = self.number(1, 2)?;
            self.take("-/.月")?;
            let day = self.number(1, 2)?;
            self.take("日");
            return sure([first, month, day]);
        }
        self.skip(" ");
        if self.0.starts_with(|next: char| next.is_ascii_alphabetic()) {
            let month = self.month_name()?;
            return sure([self.number(4, 4)?, month, first]);
        }
        let second = self.number(1, 2)?;
        self.take("-/.").filter(|&again| again == divider)?;
        self.skip(" ");
        let year = self.number(4, 4)?;
        let usual = (divider == '.').then_some(Side::DAY_FIRST);
        Some(([[year, second, first], [year, first, second]], usual))
    }

    /// Seconds since midnight.
    fn time(&mut self) -> Option<Number> {
        let mut hour = self.number(1, 2)?;
        self.take(":")?;
        let minute = self.number(2, 2)?;
        let second = self.take(":").map_or(Some(0), |_| self.number(2, 2))?;
        let digits = self.take(".,").map_or("", |_| self.run(u8::is_ascii_digit));
        let fraction = Number::decimal(digits.bytes(), -(digits.len() as i64)).ok()?;
        self.skip(" ");
        let is_afternoon = self.word("pm");
        if is_afternoon || self.word("am") {
            hour = (1..=12).contains(&hour).then_some(hour % 12 + 12 * i16::from(is_afternoon))?;
        }
        (hour < 24 && minute < 60 && second < 60).then_some(())?;
        let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
        Number::whole(seconds).plus(&fraction).ok()
    }

    /// Seconds ahead of UTC.
    fn offset(&mut self) -> Option<i64> {
        let is_named = self.word("z") || self.word("utc") || self.word("gmt");
        let Some(sign) = self.take("+-") else {
            return is_named.then_some(0);
        };
        let (hours, minutes) = match self.0.bytes().take_while(u8::is_ascii_digit).count() {
            4 => self.number(4, 4).map(|both| (both / 100, both % 100))?,
            _ => (self.number(1, 2)?, self.take(":").map_or(Some(0), |_| self.number(2, 2))?),
        };
        let seconds =
            (hours < 24 && minutes < 60).then_some(i64::from(hours * 60 + minutes) * 60)?;
        Some(if sign == '-' { -seconds } else { seconds })
    }
}

pub(super) fn spell(text: &str) -> Option<Spelled> {
    let mut rest = Rest(text);
    let (days, usual) = rest.calendar()?;
    rest.skip("T ,");
    let has_time = rest.0.starts_with(|next: char| next.is_ascii_digit());
    let time = if has_time { rest.time()? } else { Number::whole(0) };
    rest.skip(" ");
    let (kind, forms, offset) = match rest.0 {
        "" => (Kind::Date, Forms::WITHOUT_OFFSET, 0),
        _ => (Kind::Instant, Forms::WITH_OFFSET, rest.offset()?),
    };
    let seconds = |[year, month, day]: [i16; 3]| {
        let day = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        Number::whole(day.duration_since(EPOCH).as_secs() - offset).plus(&time).ok()
    };
    let meaning = Meaning::of(Question::DateOrder, days.map(seconds), usual)?;
    rest.0.is_empty().then_some(Spelled { kind, meaning, forms })
}
