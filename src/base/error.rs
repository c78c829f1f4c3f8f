//! The library's one error type.

use std::{fmt, io};

use super::location::Location;
use super::message::{Message, Placer, message};
use super::note::Note;
use super::remedy::{Flags, Remedy, Wording};

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data was refused.
    Data,
    /// An option, a formula or a rule file is wrong.
    Rules,
    /// The input could not be read.
    Io,
}

/// Why there are no standings. It prints as `line 3: ...` when it has a line.
#[derive(Debug)]
pub struct Error(Box<Facts>);

#[derive(Debug)]
struct Facts {
    kind: ErrorKind,
    message: Message,
    notes: Vec<Note>,
    failure: Option<io::Error>,
    is_about_an_empty_sheet: bool,
}

/// Carries an [`Error`] out of a reader.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Carried(Error);

impl Error {
    fn new(kind: ErrorKind, message: Message) -> Self {
        Self(Box::new(Facts {
            kind,
            message,
            notes: Vec::new(),
            failure: None,
            is_about_an_empty_sheet: false,
        }))
    }

    #[cold]
    pub(crate) fn data(line: impl Into<Option<u64>>, message: impl Into<Message>) -> Self {
        let mut message = message.into();
        message.location.line = line.into();
        Self::new(ErrorKind::Data, message)
    }

    #[cold]
    pub(crate) fn rules(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Rules, message.into())
    }

    /// A workbook's sheet has no cells, which is no fault if all its sheets are read.
    pub(crate) fn empty_sheet(message: Message) -> Self {
        let mut error = Self::data(None, message);
        error.0.is_about_an_empty_sheet = true;
        error
    }

    pub(crate) fn is_about_an_empty_sheet(&self) -> bool {
        self.0.is_about_an_empty_sheet
    }

    /// The same error, as met on this line of a rule file.
    pub(crate) fn in_rule_file(self, line: u64) -> Self {
        Self::rules(message![format!("line {line}: "), self.0.message].on_line(line))
    }

    /// Names the input, unless the rules are at fault or another is named.
    pub(crate) fn in_source(mut self, name: Option<&str>) -> Self {
        if self.kind() != ErrorKind::Rules && self.location().source().is_none() {
            self.0.message.location.source = name.map(Into::into);
        }
        self
    }

    /// With each line told as that of its own file.
    pub(crate) fn placed(mut self, place: Placer<'_>) -> Self {
        self.0.message = std::mem::take(&mut self.0.message).placed(place);
        self
    }

    pub(crate) fn moved_to(mut self, source: &str, line: u64) -> Self {
        (self.0.message.location.source, self.0.message.location.line) =
            (Some(source.into()), Some(line));
        self
    }

    /// Adds notes on the reading, which may show why the data or the rules did not fit.
    pub(crate) fn with_notes(mut self, notes: &[Note]) -> Self {
        if self.kind() != ErrorKind::Io {
            let is_told = |note: &&Note| self.0.notes.iter().any(|it| it.text() == note.text());
            let untold: Vec<Note> = notes.iter().filter(|note| !is_told(note)).cloned().collect();
            self.0.notes.extend(untold);
        }
        self
    }

    /// Whether one of the checks refuses the data.
    pub(crate) fn is_from_a_check(&self) -> bool {
        self.0.message.check().is_some()
    }

    /// The same error, about the column of another name.
    pub(crate) fn with_column_renamed(mut self, name: &str) -> Self {
        self.0.message.rename_column(name);
        self
    }

    /// The same error, with this ending in place of its remedy.
    pub(crate) fn with_ending(mut self, ending: Message) -> Self {
        self.0.message = std::mem::take(&mut self.0.message).without_remedy().then(ending);
        self
    }

    /// For a reader to return. Converting it back gives this error again, with its own kind.
    pub(crate) fn into_io(self) -> io::Error {
        io::Error::other(Carried(self))
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the input that is at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.location().line().filter(|_| self.kind() == ErrorKind::Data)
    }

    /// The source, line, column and text that are at fault.
    pub fn location(&self) -> &Location {
        &self.0.message.location
    }

    /// What would mend it, if that is more than to correct what it names.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.message.remedy()
    }

    /// What was noted while the input was opened, such as which sheet of a workbook was read. If
    /// [`Rules::strict`](crate::rank::Rules::strict) is the cause, these are all notes and warnings.
    pub fn notes(&self) -> &[Note] {
        &self.0.notes
    }

    /// What `Display` gives, with options and remedies in a front end's own terms.
    pub fn worded(&self, wording: &(impl Wording + ?Sized)) -> String {
        let mut words = self.line().map(|line| wording.line(line) + ": ").unwrap_or_default();
        words += &self.0.message.worded(wording);
        self.notes().iter().fold(words, |words, note| words + "\n" + &note.worded(wording))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(&Flags))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.failure.as_ref()?.source()
    }
}

impl From<io::Error> for Error {
    fn from(failure: io::Error) -> Self {
        failure.downcast::<Carried>().map(|carried| carried.0).unwrap_or_else(|failure| {
            let mut error = Self::new(ErrorKind::Io, failure.to_string().into());
            error.0.failure = Some(failure);
            error
        })
    }
}
