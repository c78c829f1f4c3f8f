//! Reads the sheets of an OpenDocument workbook. calamine is not used for it, as it joins a drawing's
//! text to its cell, reads some errors as 0, and lays out a cell that is repeated a billion times.

mod cell;
mod styles;
mod table;

use std::io::{BufRead, Read};

use calamine::{Sheet, SheetType, SheetVisible};
use quick_xml::events::Event;

use super::archive::Archive;
use super::book::Book;
use super::choice::Choice;
use super::records::Records;
use super::refusal::{damaged, locked, no_workbook};
use super::state::SheetState;
use super::xml::{Xml, attribute};
use crate::Error;
use crate::read::options::EVERY_SHEET;
use crate::value::Side;
use styles::Styles;
use table::Table;

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";

pub(super) struct OdsBook {
    sheets: Vec<Sheet>,
    /// That of a sheet that cannot be the chosen one is left empty.
    tables: Vec<Result<Table, Error>>,
    /// The format does not say whether a cell was changed after that.
    is_calculation_off: bool,
}

impl Book for OdsBook {
    fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    fn read(
        &mut self,
        choice: &Choice,
        decimal: Option<Side>,
    ) -> Result<(Records, SheetState), Error> {
        let table = std::mem::replace(&mut self.tables[choice.index], Ok(Table::default()));
        table?.lay_out(self.is_calculation_off, decimal)
    }
}

impl OdsBook {
    pub(super) fn open(mut archive: Archive, sheet: Option<&str>) -> Result<Self, Error> {
        let mut media_type = Vec::new();
        let length = MEDIA_TYPE.len() as u64;
        archive.part("mimetype")?.take(length).read_to_end(&mut media_type).map_err(damaged)?;
        if media_type != MEDIA_TYPE {
            return Err(no_workbook("an OpenDocument file"));
        }
        let mut is_locked = false;
        archive.verify(None, |_, xml| {
            is_locked = is_locked || memchr::memmem::find(xml, b":encryption-data").is_some();
            Ok(())
        })?;
        if is_locked {
            return Err(locked());
        }
        let mut styles = Styles::default();
        if archive.has("styles.xml") {
            styles.read(&mut Xml::enter(archive.part("styles.xml")?)?)?;
        }
        let book = read_content(Xml::enter(archive.part("content.xml")?)?, styles, sheet)?;
        Ok(Self { is_calculation_off: is_calculation_off(&mut archive)?, ..book })
    }
}

/// Whether the workbook was saved with automatic calculation off.
fn is_calculation_off(archive: &mut Archive) -> Result<bool, Error> {
    let mut is_off = false;
    if let Ok(settings) = archive.index_of("settings.xml") {
        archive.verify_part(settings, |xml| {
            let settings = memchr::memmem::find_iter(xml, "AutoCalculate");
            let mut values = settings.filter_map(|at| xml[at..].split(|&byte| byte == b'>').nth(1));
            is_off |= values.any(|value| value.trim_ascii_start().starts_with(b"false"));
            Ok(())
        })?;
    }
    Ok(is_off)
}

fn read_content(
    mut xml: Xml<impl BufRead>,
    mut styles: Styles,
    wanted: Option<&str>,
) -> Result<OdsBook, Error> {
    let (mut sheets, mut tables) = (Vec::new(), Vec::new());
    let mut depth = 1_u64;
    while depth > 0 {
        match xml.next()? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "body" | "spreadsheet" => depth += 1,
                "automatic-styles" => styles.read(&mut xml)?,
                "table" => {
                    let name = attribute(&tag, "name")?;
                    let name = name.unwrap_or_else(|| format!("Sheet{}", sheets.len() + 1));
                    let style = attribute(&tag, "style-name")?;
                    let is_shown = !style.is_some_and(|style| styles.hides_sheet(&style));
                    let may_be_chosen = match wanted {
                        Some(EVERY_SHEET) => false,
                        Some(wanted) => Choice::is_alike(&name, wanted),
                        None => sheets.is_empty() || is_shown,
                    };
                    tables.push(match may_be_chosen {
                        true => xml.attempt(|xml| Table::read(xml, &styles))?,
                        false => xml.skip().map(|()| Ok(Table::default()))?,
                    });
                    let visible =
                        if is_shown { SheetVisible::Visible } else { SheetVisible::Hidden };
                    sheets.push(Sheet { name, typ: SheetType::WorkSheet, visible });
                }
                // Tracked changes and links to other files hold cells too.
                _ => xml.skip()?,
            },
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    Ok(OdsBook { sheets, tables, is_calculation_off: false })
}
