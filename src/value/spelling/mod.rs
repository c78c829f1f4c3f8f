//! What a cell's text can mean, before the rest of the sheet is asked.

mod date;
mod embedded;
mod iso_duration;
mod loose;
mod noise;
mod numeral;
mod plain;

use std::borrow::Cow;

pub(crate) use embedded::numbers_in;
pub(crate) use loose::Suffix;
pub(crate) use plain::{
    SHAPES, is_a_word, joined_digits, plain_moment, plain_places, plain_value, year_last,
};

use super::number::{Number, Unworkable};
use super::scalar::{Kind, Scalar};
use crate::base::message::{Message, option_with};
use crate::base::remedy::Remedy;

/// A convention on which sheets differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Question {
    /// A decimal point or a decimal comma.
    Decimal,
    /// The day first or the month first.
    DateOrder,
}

/// The answer to a [`Question`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Side(pub(crate) usize);

impl Side {
    pub(crate) const POINT: Self = Self(0);
    pub(crate) const COMMA: Self = Self(1);
    pub(crate) const DAY_FIRST: Self = Self(0);
    pub(crate) const BOTH: [Self; 2] = [Self(0), Self(1)];

    pub(crate) fn other(self) -> Self {
        Self(1 - self.0)
    }
}

impl Question {
    pub(crate) const BOTH: [Self; 2] = [Self::Decimal, Self::DateOrder];

    /// The option that settles it.
    pub(crate) fn option(self, side: Side) -> Message {
        match self {
            Self::Decimal => option_with("decimal", ["point", "comma"][side.0]),
            Self::DateOrder => option_with("dates", ["dmy", "mdy"][side.0]),
        }
    }

    pub(crate) fn remedy(self) -> Remedy {
        match self {
            Self::Decimal => Remedy::ChooseDecimalMark,
            Self::DateOrder => Remedy::ChooseDateOrder,
        }
    }
}

bitflags::bitflags! {
    /// A set of ways in which cells were spelled.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Forms: u32 {
        /// One bit for each side of each question.
        const PROVING = 0b1111;
        const TAKEN_AS = 0b1111 << 4;
        const PERCENT = 1 << 8;
        const BARE_NUMBER = 1 << 9;
        const WITH_OFFSET = 1 << 10;
        const WITHOUT_OFFSET = 1 << 11;
        /// The cell is no plain text, and yet cannot be read.
        const DOUBTFUL = 1 << 12;
        /// A number or a duration that starts with this sign.
        const PLUS = 1 << 13;
        const MINUS = 1 << 14;
        const OUT_OF = 1 << 15;
        /// A time that ends in an abbreviation such as `EST`, or in the name of a place.
        const NAMED_ZONE = 1 << 16;
        /// It is empty, or is one of the usual words for a missing mark.
        const MISSING = 1 << 17;
        /// Another sheet might read it in another way.
        const TWO_READINGS = 1 << 18;
        /// A cell such as `12,5 / 20` shows a decimal comma.
        const LOOSE_COMMA = 1 << 19;
        /// Its last digits were taken for a rounding error.
        const NOISE = 1 << 20;
        /// Its one mark could have been a decimal mark, and was taken to stand before thousands.
        const THOUSANDS = 1 << 21;
    }
}

impl Forms {
    fn sign_of(text: &str) -> Self {
        match text.as_bytes() {
            [b'+', ..] => Self::PLUS,
            [b'-', ..] => Self::MINUS,
            _ => Self::empty(),
        }
    }

    /// The cell can be read in only this way.
    pub(crate) fn proving(question: Question, side: Side) -> Self {
        Self::from_bits_retain(1 << (2 * question as usize + side.0))
    }

    /// The cell could be read in both ways, and was read in this one.
    pub(crate) fn taken_as(question: Question, side: Side) -> Self {
        Self::from_bits_retain(Self::proving(question, side).bits() << 4)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Spelled {
    pub(crate) kind: Kind,
    pub(crate) meaning: Meaning,
    pub(crate) forms: Forms,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Meaning {
    Plain(Number),
    /// Readable on one side of the question only.
    Proving(Question, Side, Number),
    Either {
        question: Question,
        readings: [Number; 2],
        /// The side that this spelling is nearly always meant on.
        usual: Option<Side>,
    },
}

impl Meaning {
    /// Its readings with a decimal point and with a comma, or with the day and the month first.
    fn readings(&self) -> [Option<Number>; 2] {
        match self {
            Self::Plain(amount) => [Some(amount.clone()), Some(amount.clone())],
            Self::Proving(_, own, amount) => {
                Side::BOTH.map(|side| (side == *own).then(|| amount.clone()))
            }
            Self::Either { readings, .. } => readings.clone().map(Some),
        }
    }

    pub(super) fn of(
        question: Question,
        readings: [Option<Number>; 2],
        usual: Option<Side>,
    ) -> Option<Self> {
        Some(match readings {
            [None, None] => return None,
            [Some(only), None] => Self::Proving(question, Side(0), only),
            [None, Some(only)] => Self::Proving(question, Side(1), only),
            [Some(first), Some(second)] if first == second => Self::Plain(first),
            [Some(first), Some(second)] => {
                Self::Either { question, readings: [first, second], usual }
            }
        })
    }
}

/// `text` is trimmed. `None` is for text that is no number, duration or date.
#[inline]
pub(crate) fn spell(text: &str) -> Result<Option<Spelled>, Unworkable> {
    plain::number(text).map_or_else(|| spell_in_full(text), |it| Ok(Some(it)))
}

fn spell_in_full(text: &str) -> Result<Option<Spelled>, Unworkable> {
    if !text.bytes().any(|byte| byte.is_ascii_digit() || byte == 0xEF)
        || plain::is_a_word(text.as_bytes())
    {
        return Ok(None);
    }
    let text = narrowed(text);
    // Without a `T`, as in `P1D`, it may be a class or a seat, and is a loose spelling.
    let duration = || iso_duration::spell(&text).filter(|_| text.contains('T'));
    Ok(numeral::spell(&text)?.or_else(|| date::spell(&text)).or_else(duration))
}

/// For text that [`spell`] makes nothing of, where only a number, a duration or a date will do.
/// Anywhere else, such a cell stays text.
pub(crate) fn spell_loosely(text: &str) -> Option<(Spelled, Option<Suffix>)> {
    if plain::is_a_word(text.as_bytes()) { None } else { loose::spell(&narrowed(text)) }
}

/// How many digits a number is written with, from its first to its last that is not 0.
pub(crate) fn significant_digits(text: &str) -> usize {
    let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
    let digits = mantissa.trim_matches(|it| !matches!(it, '1'..='9'));
    digits.bytes().filter(u8::is_ascii_digit).count()
}

/// Whether a spreadsheet would take the text for a number or a duration.
pub(crate) fn is_numeral(text: &str) -> bool {
    matches!(numeral::spell(&narrowed(text.trim())), Ok(Some(_)))
}

/// With full-width forms, typographic signs and fixed blanks as their ASCII twins.
fn narrowed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let narrow = |character| match character {
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        '−' | '–' => '-',
        '’' => '\'',
        other if other.is_whitespace() => ' ',
        other => other,
    };
    text.chars().map(narrow).collect()
}

pub(crate) fn truth(text: &str) -> Option<Scalar> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    let holds = is("true") || is("yes");
    (holds || is("false") || is("no")).then(|| Scalar::truth(holds))
}
