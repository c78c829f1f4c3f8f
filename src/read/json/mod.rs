//! JSON: an array of objects, or an object on each line. A number is kept as its digits.

mod block;
mod flat;

use serde_json::value::RawValue;

use crate::base::message::message;
use crate::base::parallel;
use crate::base::remedy::Remedy;
use crate::table::{BLOCK_ROWS, Chunk, Table, TableColumn};
use crate::{Error, Input, Options};
use block::{Block, Names, holds_a_whole_table, syntax_error};

pub(super) fn read(mut input: Input<'_>, options: &Options) -> Result<Table, Error> {
    let may_be_lines =
        !options.kernel.is_careful() && !input.peek(64)?.trim_ascii_start().starts_with(b"[");
    // Only a file can be read again, should it have a fault or an object of several lines.
    match input.head_in_file(usize::MAX)?.filter(|_| may_be_lines) {
        Some(file) => match flat::lines(input, options) {
            Some(blocks) => table_of(blocks),
            None => read_whole(&file.bytes(usize::MAX)?, options),
        },
        None => read_whole(&input.whole_with(options)?, options),
    }
}

fn read_whole(bytes: &[u8], options: &Options) -> Result<Table, Error> {
    let text = simdutf8::compat::from_utf8(bytes).map_err(|fault| {
        let line = 1 + line_ends(&bytes[..fault.valid_up_to()]);
        Error::data(line, message!["this is not UTF-8 text: ", Remedy::NameEncoding])
    })?;
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let threads = options.for_sheets(1).threads_for(text.len() as u64);
    let quickly =
        (!options.kernel.is_careful()).then(|| flat::blocks(text, options.block_bytes, threads));
    table_of(quickly.flatten().map_or_else(|| blocks(text, threads), Ok)?)
}

/// This is the plain twin of [`flat`], and alone tells of faults.
fn blocks(text: &str, threads: usize) -> Result<Vec<Block>, Error> {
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
    let shares = objects.chunks(BLOCK_ROWS).zip(lines.chunks(BLOCK_ROWS));
    parallel::map(threads, shares, |(objects, lines)| Block::read(objects, lines))
        .into_iter()
        .collect()
}

fn table_of(blocks: Vec<Block>) -> Result<Table, Error> {
    let (mut names, mut chunks, mut lines) =
        (Names::default(), Vec::<Vec<Chunk>>::new(), Vec::new());
    for block in blocks {
        let mut has_it = vec![false; chunks.len()];
        for (name, cells) in block.names.all.into_iter().zip(block.columns) {
            let at = names.number(&name, block.lines[0])?;
            chunks.resize_with(names.all.len(), || vec![Chunk::Empty(lines.len())]);
            chunks[at].push(Chunk::Texts(cells));
            has_it.get_mut(at).into_iter().for_each(|it| *it = true);
        }
        let lacking = chunks.iter_mut().zip(has_it).filter(|it| !it.1);
        lacking.for_each(|it| it.0.push(Chunk::Empty(block.lines.len())));
        lines.extend(block.lines);
    }
    if chunks.is_empty() {
        return Err(Error::data(
            None,
            "the JSON has no object with a key, so there are no columns",
        ));
    }
    Ok(Table::of_columns(
        names.all,
        chunks.into_iter().map(TableColumn::new).collect(),
        Some(&lines),
    ))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Block, blocks, flat, table_of};

    /// The names, and each row's line and cells.
    fn contents(blocks: Vec<Block>) -> Option<String> {
        let table = table_of(blocks).ok()?;
        let cells =
            |row| Vec::from_iter(table.columns().iter().map(|it| format!("{:?}", it.cell(row, 0))));
        let rows = Vec::from_iter((0..table.len()).map(|row| (table.line(row), cells(row))));
        Some(format!("{:?} {rows:?}", table.schema.names))
    }

    fn json() -> impl Strategy<Value = String> {
        let value = r#"-?[0-9]{1,2}(\.[0-9]{1,2})?(e-?1)?|null|true|"([a-zé},{ ]|\\n|\\"){0,12}"|\[1,\n\{"a":2\}\]"#;
        let object =
            prop::collection::btree_map("[a-d]", ("[ \n]?", value), 0..4).prop_map(|entries| {
                let entries = entries
                    .iter()
                    .map(|(key, (blank, value))| format!("{blank}\"{key}\":{blank}{value}"));
                format!("{{{}}}", Vec::from_iter(entries).join(","))
            });
        (prop::collection::vec(object, 2..12), 0..3usize).prop_map(|(objects, form)| match form {
            0 => format!("[{}]", objects.join(",")),
            1 => format!("\n[\n{}\n]\n", objects.join(" ,\r\n")),
            _ => objects.join("\n"),
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { max_global_rejects: 10_000, ..crate::seeded(600) })]

        #[test]
        fn lines_give_what_serde_does(text in json(), bytes in 1..30usize) {
            let mut options = crate::Options::default();
            options.block_bytes = bytes;
            let quick = flat::lines((&text).into(), &options).and_then(contents);
            prop_assume!(quick.is_some());
            prop_assert_eq!(quick, blocks(&text, 1).ok().and_then(contents));
        }

        #[test]
        fn the_quick_way_gives_what_serde_does(
            mut text in json(),
            slip in prop::option::weighted(0.4, (any::<prop::sample::Index>(), r#"[\]\[{},:". 0e\t\\-]?"#)),
            bytes in 1..60usize,
        ) {
            if let Some((at, other)) = slip {
                let at = text.floor_char_boundary(at.index(text.len()));
                text.replace_range(at..text.ceil_char_boundary(at + 1), &other);
            }
            let quick = flat::blocks(&text, bytes, 1).and_then(contents);
            prop_assume!(quick.is_some());
            prop_assert_eq!(quick, blocks(&text, 1).ok().and_then(contents));
        }
    }
}
