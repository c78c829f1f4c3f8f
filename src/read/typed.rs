//! Telling the formats whose cells have types from delimited text, and reading them.

use std::path::Path;

use super::columnar::Columnar;
use super::open::Text;
use super::options::{Claim, ReadOptions};
use super::sheet_search::Fits;
use crate::base::message::{message, option};
use crate::table::Table;
use crate::{Error, Input, Options};

pub(super) enum Opened<'a> {
    Text(Text<'a>),
    Typed(Table),
}

pub(super) fn open<'a>(
    input: Input<'a>,
    settings: &ReadOptions,
    options: &Options,
    fits: Fits<'_>,
) -> Result<Opened<'a>, Error> {
    let is_named_json = input.name().is_some_and(has_json_extension);
    let mut input = super::gzip::unpacked(input)?;
    let format = Columnar::of(input.peek(8)?);
    if let Some(Claim::Columnar(claimed)) = settings.format
        && format != Some(claimed)
    {
        return Err(Error::data(
            None,
            message![format!("this is no {claimed} file, whatever "), option("from"), " says"],
        ));
    }
    let mut table = if let Some(format) = format {
        settings.require_none_for_text(&format.to_string())?;
        format.read(input, options)?
    } else {
        let mut text = Text::unpacked(input, settings, options, fits)?;
        let is_json = match settings.format {
            Some(claim) => claim == Claim::Json,
            None => is_named_json && is_meant_as_json(text.input.peek(4096)?),
        };
        if !is_json || text.is_workbook {
            return text.pass_preamble(settings).map(|()| Opened::Text(text));
        }
        ReadOptions { encoding: None, ..settings.clone() }.require_none_for_text("JSON")?;
        read_json(text.input, options)?
    };
    table.schema.dialect.chosen = [settings.decimal, settings.date_order];
    Ok(Opened::Typed(table))
}

#[cfg(feature = "json")]
use super::json::read as read_json;

#[cfg(not(feature = "json"))]
fn read_json(_: Input<'_>, _: &Options) -> Result<Table, Error> {
    Err(super::columnar::not_built_in("JSON"))
}

fn has_json_extension(name: &str) -> bool {
    let name = name.to_lowercase();
    let extension = Path::new(name.strip_suffix(".gz").unwrap_or(&name)).extension();
    extension.is_some_and(|it| ["json", "jsonl", "ndjson"].iter().any(|known| it == *known))
}

/// A delimited file may be named `.json`, and its header may start with a bracket. JSON with a
/// comment or other faults is still JSON, and is refused as that.
fn is_meant_as_json(opening: &[u8]) -> bool {
    let opening = String::from_utf8_lossy(opening);
    let opening = opening.trim_start_matches('\u{FEFF}').trim_start();
    let mut signs = opening.chars().filter(|sign| !sign.is_whitespace());
    let starts_so = matches!(
        (signs.next(), signs.next()),
        (Some('{'), Some('"' | '}'))
            | (Some('['), Some('{' | '[' | ']' | '"'))
            | (Some('/'), Some('*'))
    );
    let is_comment = |line: &&str| line.trim_start().starts_with(['/', '#']);
    let text: String = opening.lines().filter(|line| !is_comment(line)).collect();
    let has_an_object_first = text.split_once('{').is_some_and(|(before, inside)| {
        let key = inside.split_once(':').map(|(key, _)| key);
        !before.contains([',', ';', '|']) && key.is_some_and(|key| !key.contains([',', ';', '}']))
    });
    starts_so || has_an_object_first
}
