//! What an error or a note says, in parts, so that the words for options and remedies come last.

use unicode_width::UnicodeWidthStr;

use super::location::Location;
use super::remedy::{Remedy, Wording};
use super::text::{excerpt, is_undecoded, printable};

/// Joins texts, remedies and messages into one [`Message`].
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::base::message::Message::default()$(.then($part))+
    };
}
pub(crate) use message;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Message {
    parts: Vec<Part>,
    pub(super) location: Box<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Option(&'static str, Option<&'static str>),
    Remedy(Remedy),
    Line(u64),
    /// A line of carets under part of the line before: this many, ending this far from its end.
    Carets {
        width: usize,
        from_end: usize,
    },
}

/// An option, by its key in a rule file.
pub(crate) fn option(name: &'static str) -> Message {
    Message::of(Part::Option(name, None))
}

pub(crate) fn option_with(name: &'static str, value: &'static str) -> Message {
    Message::of(Part::Option(name, Some(value)))
}

/// `line 4`, which is also the message's line unless it has an earlier one.
pub(crate) fn line(number: u64) -> Message {
    Message::of(Part::Line(number)).on_line(number)
}

/// Gives the file and its own line for a line that was counted through several files.
pub(crate) type Placer<'a> = &'a dyn Fn(u64) -> (&'a str, u64);

/// An excerpt of the text that the message is about, with the remedy if it is not UTF-8.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> Message {
    // The bytes may be those of a mapped file, which can change, so no `str` is made of them there.
    let text = &text.as_ref().to_vec();
    let shown = Message::from(excerpt(text)).about(&String::from_utf8_lossy(text));
    match is_undecoded(text) {
        true => message![shown, " (this is not UTF-8 text: ", Remedy::NameEncoding, ")"],
        false => shown,
    }
}

/// A line that shows the `culprit` in its surroundings, and one with carets under it.
pub(crate) fn pointing(before: Message, culprit: &str, after: &str) -> Message {
    let carets = Part::Carets { width: culprit.width(), from_end: after.width() };
    message!["\n  ", before, culprit, after, Message::of(carets)]
}

impl Message {
    fn of(part: Part) -> Self {
        Self { parts: vec![part], ..Self::default() }
    }

    /// Appends `next`. Of two locations, the earlier one's parts win.
    pub(crate) fn then(mut self, next: impl Into<Self>) -> Self {
        let next = next.into();
        self.parts.extend(next.parts);
        self.location.complete(*next.location);
        self
    }

    pub(crate) fn about(mut self, text: &str) -> Self {
        self.location.text = Some(text.into());
        self
    }

    pub(crate) fn in_column(mut self, name: &str) -> Self {
        self.location.column = Some(name.into());
        self
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.location.line = Some(line);
        self
    }

    pub(super) fn placed(mut self, place: Placer<'_>) -> Self {
        for part in &mut self.parts {
            if let Part::Line(number) = *part {
                let (file, number) = place(number);
                *part = Part::Text(format!("line {number} of {}", printable(file)));
            }
        }
        if let (None, Some((file, number))) = (&self.location.source, self.location.line.map(place))
        {
            (self.location.source, self.location.line) = (Some(file.into()), Some(number));
        }
        self
    }

    /// Without its first remedy, what leads up to that, and all that follows.
    pub(super) fn without_remedy(mut self) -> Self {
        if let Some(at) = self.parts.iter().position(|part| matches!(part, Part::Remedy(_))) {
            self.parts.truncate(at);
            if let Some(Part::Text(text)) = self.parts.last_mut()
                && let Some(rest) = text.strip_suffix(": ")
            {
                text.truncate(rest.len());
            }
        }
        self
    }

    pub(super) fn check(&self) -> Option<&'static str> {
        self.parts.iter().find_map(|part| match part {
            Part::Remedy(Remedy::Allow(name)) => Some(*name),
            _ => None,
        })
    }

    pub(super) fn rename_column(&mut self, name: &str) {
        let old = self.location.column.replace(name.into()).map(|old| Part::Text(excerpt(old)));
        if let Some(part) = self.parts.iter_mut().find(|part| Some(&**part) == old.as_ref()) {
            *part = Part::Text(excerpt(name));
        }
    }

    /// The first remedy that it gives.
    pub(super) fn remedy(&self) -> Option<&Remedy> {
        self.parts.iter().find_map(|part| match part {
            Part::Remedy(remedy) => Some(remedy),
            _ => None,
        })
    }

    pub(super) fn worded(&self, wording: &(impl Wording + ?Sized)) -> String {
        let mut words = String::new();
        for part in &self.parts {
            words += &match part {
                Part::Text(text) => text.split('\n').map(printable).collect::<Vec<_>>().join("\n"),
                Part::Line(number) => wording.line(*number),
                Part::Option(name, value) => wording.option(name, *value),
                Part::Remedy(remedy) => printable(&wording.remedy(remedy)).into(),
                Part::Carets { width, from_end } => {
                    let line = words.rsplit('\n').next().unwrap_or_default();
                    let indent = line.width().saturating_sub(width + from_end);
                    format!("\n{}{}", " ".repeat(indent), "^".repeat(*width.max(&1)))
                }
            };
        }
        words
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::of(Part::Text(text))
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Remedy> for Message {
    fn from(remedy: Remedy) -> Self {
        Self::of(Part::Remedy(remedy))
    }
}

impl<T: Into<Self>> From<Option<T>> for Message {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}
