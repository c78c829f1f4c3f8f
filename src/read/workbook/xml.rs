//! Reads XML by the local names of its tags and attributes, as a writer may choose any prefixes.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::refusal::damaged;
use crate::Error;

pub(super) struct Xml<R> {
    reader: quick_xml::Reader<R>,
    buffer: Vec<u8>,
    /// How many elements are open.
    depth: u64,
}

impl<R: BufRead> Xml<R> {
    /// Reads as far as the opening tag of the outermost element.
    pub(super) fn enter(text: R) -> Result<Self, Error> {
        let mut reader = quick_xml::Reader::from_reader(text);
        reader.config_mut().expand_empty_elements = true;
        let mut xml = Self { reader, buffer: Vec::new(), depth: 0 };
        while !matches!(xml.next()?, Event::Start(_)) {}
        Ok(xml)
    }

    /// An empty element comes as a start and an end. The end of the text is an error.
    pub(super) fn next(&mut self) -> Result<Event<'_>, Error> {
        self.buffer.clear();
        let event = self.reader.read_event_into(&mut self.buffer).map_err(damaged)?;
        match event {
            Event::Eof => return Err(damaged("a part of it ends too early")),
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        Ok(event)
    }

    /// Has `read` go through the element that was last opened, and passes the rest of it if that fails.
    pub(super) fn attempt<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Result<T, Error>, Error> {
        let (depth, outcome) = (self.depth, read(self));
        while self.depth >= depth {
            if let Err(fault) = self.next() {
                return Err(outcome.err().unwrap_or(fault));
            }
        }
        Ok(outcome)
    }

    /// Shows `see` each tag within the element that was last opened, and reads past its end.
    pub(super) fn visit(
        &mut self,
        mut see: impl FnMut(&BytesStart) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut depth = 1_u64;
        while depth > 0 {
            match self.next()? {
                Event::Start(tag) => {
                    depth += 1;
                    see(&tag)?;
                }
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads past the end of the element that was last opened.
    pub(super) fn skip(&mut self) -> Result<(), Error> {
        self.visit(|_| Ok(()))
    }
}

pub(super) fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, Error> {
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(damaged)?;
        if attribute.key.local_name().as_ref() == name {
            return Ok(Some(unescaped(&attribute.value)?.into()));
        }
    }
    Ok(None)
}

pub(super) fn unescaped(value: &str) -> Result<Cow<'_, str>, Error> {
    unescape(value).map_err(damaged)
}

/// XML Schema spells true and false in two ways each. Some writers use capitals too.
pub(super) fn boolean(value: &str) -> Option<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

pub(super) fn flag(tag: &BytesStart, name: &str) -> Result<Option<bool>, Error> {
    Ok(attribute(tag, name)?.and_then(|value| boolean(&value)))
}
