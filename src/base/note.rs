//! What a reader of the standings should be told besides them.

use std::fmt;

use super::location::Location;
use super::message::{Message, Placer};
use super::remedy::{Flags, Remedy, Wording};
use super::text::printable;

/// Something that was done to the data, or that looks wrong in it. It prints as `note: ...` or
/// `warning: ...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    is_warning: bool,
    message: Message,
    text: String,
    sighting: Option<Sighting>,
}

/// What a reader has noticed on a note's line, and leaves to the checks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sighting {
    /// A short row among full ones.
    ShiftedRow,
    /// The header looks like the rows below it, as this says.
    HeaderLikeData(Message),
}

impl Note {
    pub(crate) fn new(message: impl Into<Message>) -> Self {
        let message = message.into();
        Self { is_warning: false, text: message.worded(&Flags), message, sighting: None }
    }

    pub(crate) fn warning(message: impl Into<Message>) -> Self {
        Self { is_warning: true, ..Self::new(message) }
    }

    pub(crate) fn with_sighting(self, sighting: Sighting) -> Self {
        Self { sighting: Some(sighting), ..self }
    }

    pub(crate) fn sighting(&self) -> Option<&Sighting> {
        self.sighting.as_ref()
    }

    pub(crate) fn in_source(mut self, name: Option<&str>) -> Self {
        let source = &mut self.message.location.source;
        *source = source.take().or(name.map(Into::into));
        self
    }

    /// With each line told as that of its own file.
    pub(crate) fn placed(self, place: Placer<'_>) -> Self {
        Self { is_warning: self.is_warning, ..Self::new(self.message.placed(place)) }
    }

    /// For one of several files, whose name it then opens with.
    pub(crate) fn about_file(self, name: &str) -> Self {
        let message = Message::from(format!("{}: ", printable(name))).then(self.message);
        Self { is_warning: self.is_warning, sighting: self.sighting, ..Self::new(message) }
            .in_source(Some(name))
    }

    /// Whether the standings may not be what was meant.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }

    /// The name of the [check](crate::rank::checks()) that it comes from, if it tells what one did.
    pub fn check(&self) -> Option<&'static str> {
        self.message.check()
    }

    /// The note, without the word that opens it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The source, line, column and cell that it is about. Of several, this is the first.
    pub fn location(&self) -> &Location {
        &self.message.location
    }

    /// What can be done about it, if that is more than to look.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.message.remedy()
    }

    /// What `Display` gives, with options and remedies in a front end's own terms.
    pub fn worded(&self, wording: &(impl Wording + ?Sized)) -> String {
        let opening = if self.is_warning { "warning" } else { "note" };
        format!("{opening}: {}", self.message.worded(wording))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(&Flags))
    }
}
