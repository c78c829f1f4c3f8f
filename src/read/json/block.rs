//! Some JSON objects as columns.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::Error;
use crate::base::message::{message, quote};
use crate::table::{MOST_COLUMNS, Texts};

/// `first_line` is that of the text which was parsed.
pub(super) fn syntax_error(fault: &serde_json::Error, first_line: u64) -> Error {
    let told = fault.to_string();
    let cause = told.rsplit_once(" at line ").map_or(&*told, |it| it.0);
    let cause = cause.replace("EOF while parsing", "it ends within");
    Error::data(
        first_line + (fault.line() as u64).saturating_sub(1),
        format!("this is not valid JSON: {cause}"),
    )
}

/// Whether it is an object of nothing but objects and arrays, as pandas writes unless told otherwise.
pub(super) fn holds_a_whole_table(object: &RawValue) -> bool {
    let mut entries = Vec::new();
    let parsed =
        serde_json::Deserializer::from_str(object.get()).deserialize_map(Entries(&mut entries));
    parsed.is_ok()
        && !entries.is_empty()
        && entries.iter().all(|(_, value)| value.get().starts_with(['{', '[']))
}

/// The keys, in order of first appearance.
#[derive(Default)]
pub(super) struct Names {
    pub(super) all: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Names {
    pub(super) fn number(&mut self, name: &str, line: u64) -> Result<usize, Error> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        if self.all.len() == MOST_COLUMNS {
            return Err(Error::data(line, "the objects have over 16,384 different keys"));
        }
        self.numbers.insert(name.into(), self.all.len());
        self.all.push(name.into());
        Ok(self.all.len() - 1)
    }
}

/// Some objects as columns. A key that one lacks is null there.
#[derive(Default)]
pub(super) struct Block {
    pub(super) names: Names,
    pub(super) columns: Vec<Texts>,
    /// The line on which each starts.
    pub(super) lines: Vec<u64>,
}

impl Block {
    pub(super) fn read(objects: &[&RawValue], lines: &[u64]) -> Result<Self, Error> {
        let (mut block, mut entries) = (Self::default(), Vec::new());
        for (object, &line) in objects.iter().zip(lines) {
            if !object.get().starts_with('{') {
                let cause = message!["a row must be an object, and this is ", quote(object.get())];
                return Err(Error::data(line, cause));
            }
            let parsed = serde_json::Deserializer::from_str(object.get())
                .deserialize_map(Entries(&mut entries));
            parsed.map_err(|fault| syntax_error(&fault, line))?;
            for (key, value) in entries.drain(..) {
                let at = block.column(&unquoted(key.get(), line)?, line)?;
                block.put(at, value.get(), line)?;
            }
            block.lines.push(line);
        }
        Ok(block.padded())
    }

    /// It is copied, so that it takes no more room than it needs.
    pub(super) fn padded(mut self) -> Self {
        self.columns.iter_mut().for_each(|cells| pad(cells, self.lines.len()));
        Self { columns: self.columns.clone(), lines: self.lines.clone(), names: self.names }
    }

    /// The number of a key's column.
    pub(super) fn column(&mut self, key: &str, line: u64) -> Result<usize, Error> {
        let at = self.names.number(key, line)?;
        self.columns.resize_with(self.names.all.len(), Texts::default);
        Ok(at)
    }

    /// The column's cells, ready for that of the next row, unless it has that already.
    #[inline]
    pub(super) fn cells(&mut self, column: usize) -> Option<&mut Texts> {
        let cells = &mut self.columns[column];
        pad(cells, self.lines.len());
        (cells.len() == self.lines.len()).then_some(cells)
    }

    /// An array or an object within a row stays its own text.
    pub(super) fn put(&mut self, column: usize, value: &str, line: u64) -> Result<(), Error> {
        let Some(cells) = self.cells(column) else {
            let name = &self.names.all[column];
            let cause = message!["the key ", quote(&**name), " stands twice in one object"];
            return Err(Error::data(line, cause.in_column(name)));
        };
        match value.as_bytes()[0] {
            b'"' => cells.push(&unquoted(value, line)?),
            b'[' | b'{' => cells.push(value),
            _ => cells.push_literal(value),
        }
        Ok(())
    }
}

#[inline]
fn pad(cells: &mut Texts, rows: usize) {
    (cells.len()..rows).for_each(|_| cells.push_literal(""));
}

pub(super) fn unquoted(string: &str, line: u64) -> Result<Cow<'_, str>, Error> {
    match string {
        quoted if quoted.contains('\\') => {
            serde_json::from_str(quoted).map_err(|fault| syntax_error(&fault, line))
        }
        quoted => Ok(quoted[1..quoted.len() - 1].into()),
    }
}

/// Lists an object's keys and values as they stand.
struct Entries<'v, 'a>(&'v mut Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Visitor<'a> for Entries<'_, 'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(entry) = object.next_entry()? {
            self.0.push(entry);
        }
        Ok(())
    }
}
