//! JSON: an array of objects, or an object on each line. A number is kept as its digits.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::base::message::{message, quote};
use crate::base::parallel;
use crate::base::remedy::Remedy;
use crate::table::{BLOCK_ROWS, Chunk, MOST_COLUMNS, Table, TableColumn, Texts};
use crate::{Error, Options};

pub(super) fn read(bytes: &[u8], options: &Options) -> Result<Table, Error> {
    let text = str::from_utf8(bytes).map_err(|fault| {
        let line = 1 + line_ends(&bytes[..fault.valid_up_to()]);
        Error::data(line, message!["this is not UTF-8 text: ", Remedy::NameEncoding])
    })?;
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let objects: Result<Vec<&RawValue>, _> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    };
    let objects = objects.map_err(|fault| {
        let place = text
            .lines()
            .nth(fault.line().saturating_sub(1))
            .and_then(|it| it.get(fault.column().saturating_sub(1)..));
        match place.is_some_and(|it| it.starts_with("NaN") || it.starts_with("Infinity")) {
            true => Error::data(
                fault.line() as u64,
                "JSON has no NaN and no Infinity: write null for a missing value",
            ),
            false => syntax_error(&fault, 1),
        }
    })?;
    let lines = lines_of(text, &objects);
    if let [only] = objects[..]
        && !text.trim_start().starts_with('[')
        && holds_a_whole_table(only)
    {
        let fault = "this JSON is one object of columns or of lists, and a row must be an object: \
                     save it as an array of records, in pandas with to_json(orient=\"records\")";
        return Err(Error::data(lines[0], fault));
    }
    let (mut names, mut chunks, mut rows) = (Names::default(), Vec::<Vec<Chunk>>::new(), 0);
    let blocks: Vec<_> = objects.chunks(BLOCK_ROWS).zip(lines.chunks(BLOCK_ROWS)).collect();
    let threads = options.for_sheets(1).threads_for(text.len() as u64);
    let read_block = |(): &mut (), at: usize| Block::read(blocks[at].0, blocks[at].1);
    parallel::map_in_order(threads, blocks.len(), read_block, |block| {
        let (block, mut has_it) = (block?, vec![false; chunks.len()]);
        for (name, cells) in block.names.all.into_iter().zip(block.columns) {
            let at = names.number(name, lines[rows])?;
            chunks.resize_with(names.all.len(), || vec![Chunk::Empty(rows)]);
            chunks[at].push(Chunk::Texts(cells));
            has_it.get_mut(at).into_iter().for_each(|it| *it = true);
        }
        chunks
            .iter_mut()
            .zip(has_it)
            .filter(|it| !it.1)
            .for_each(|it| it.0.push(Chunk::Empty(block.rows)));
        rows += block.rows;
        Ok::<_, Error>(())
    })?;
    if chunks.is_empty() {
        return Err(Error::data(
            None,
            "the JSON has no object with a key, so there are no columns",
        ));
    }
    let names = names.all.into_iter().map(Cow::into_owned).collect();
    Ok(Table::of_columns(names, chunks.into_iter().map(TableColumn::new).collect(), Some(&lines)))
}

/// Whether it is an object of nothing but objects and arrays, as pandas writes unless told otherwise.
fn holds_a_whole_table(object: &RawValue) -> bool {
    let mut entries = Vec::new();
    let parsed =
        serde_json::Deserializer::from_str(object.get()).deserialize_map(Entries(&mut entries));
    parsed.is_ok()
        && !entries.is_empty()
        && entries.iter().all(|(_, value)| value.get().starts_with(['{', '[']))
}

fn line_ends(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// The line on which each starts.
fn lines_of(text: &str, objects: &[&RawValue]) -> Vec<u64> {
    let (mut passed, mut line) = (0, 1);
    let line_of = |object: &&RawValue| {
        let start = object.get().as_ptr().addr() - text.as_ptr().addr();
        line += line_ends(&text.as_bytes()[std::mem::replace(&mut passed, start)..start]);
        line
    };
    objects.iter().map(line_of).collect()
}

/// `first_line` is that of the text which was parsed.
fn syntax_error(fault: &serde_json::Error, first_line: u64) -> Error {
    let told = fault.to_string();
    let cause = told.rsplit_once(" at line ").map_or(&*told, |it| it.0);
    let cause = cause.replace("EOF while parsing", "it ends within");
    Error::data(
        first_line + (fault.line() as u64).saturating_sub(1),
        format!("this is not valid JSON: {cause}"),
    )
}

/// The keys, in order of first appearance.
#[derive(Default)]
struct Names<'a> {
    all: Vec<Cow<'a, str>>,
    numbers: HashMap<Cow<'a, str>, usize>,
}

impl<'a> Names<'a> {
    fn number(&mut self, name: Cow<'a, str>, line: u64) -> Result<usize, Error> {
        if let Some(&number) = self.numbers.get(&name) {
            return Ok(number);
        }
        if self.all.len() == MOST_COLUMNS {
            return Err(Error::data(line, "the objects have over 16,384 different keys"));
        }
        self.numbers.insert(name.clone(), self.all.len());
        self.all.push(name);
        Ok(self.all.len() - 1)
    }
}

/// Some objects as columns. A key that one lacks is null there.
#[derive(Default)]
struct Block<'a> {
    names: Names<'a>,
    columns: Vec<Texts>,
    rows: usize,
}

impl<'a> Block<'a> {
    fn read(objects: &[&'a RawValue], lines: &[u64]) -> Result<Self, Error> {
        let (mut block, mut entries) = (Self::default(), Vec::new());
        for (object, &line) in objects.iter().zip(lines) {
            if !object.get().starts_with('{') {
                let cause = message!["a row must be an object, and this is ", quote(object.get())];
                return Err(Error::data(line, cause));
            }
            let parsed = serde_json::Deserializer::from_str(object.get())
                .deserialize_map(Entries(&mut entries));
            parsed.map_err(|fault| syntax_error(&fault, line))?;
            entries.drain(..).try_for_each(|(key, value)| block.put(key, value, line))?;
            block.rows += 1;
        }
        block.columns.iter_mut().for_each(|cells| pad(cells, block.rows));
        Ok(block)
    }

    /// An array or an object within a row stays its own text.
    fn put(&mut self, key: &'a RawValue, value: &RawValue, line: u64) -> Result<(), Error> {
        let at = self.names.number(unquoted(key, line)?, line)?;
        self.columns.resize_with(self.names.all.len(), Texts::default);
        let (cells, name) = (&mut self.columns[at], &self.names.all[at]);
        if cells.len() > self.rows {
            return Err(Error::data(
                line,
                message!["the key ", quote(&**name), " stands twice in one object"].in_column(name),
            ));
        }
        pad(cells, self.rows);
        match value.get().as_bytes()[0] {
            b'"' => cells.push(&unquoted(value, line)?),
            b'[' | b'{' => cells.push(value.get()),
            _ => cells.push_literal(value.get()),
        }
        Ok(())
    }
}

fn pad(cells: &mut Texts, rows: usize) {
    (cells.len()..rows).for_each(|_| cells.push_literal(""));
}

fn unquoted(string: &RawValue, line: u64) -> Result<Cow<'_, str>, Error> {
    match string.get() {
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
