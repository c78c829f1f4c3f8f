//! The styles that hide a sheet, and those that show a number as a percentage or a time.

use std::io::BufRead;

use foldhash::{HashMap, HashSet};

use crate::Error;
use crate::read::workbook::number_format::{Format, TimeFormat, is_an_exception};
use crate::read::workbook::xml::{Xml, attribute, flag};

/// A style's parents are followed this far.
const MOST_PARENTS: usize = 16;

#[derive(Default)]
pub(super) struct Styles {
    hidden_sheets: HashSet<String>,
    cells: HashMap<String, CellStyle>,
    formats: HashMap<String, NumberStyle>,
}

struct CellStyle {
    format: Option<String>,
    parent: Option<String>,
}

#[derive(Default)]
struct NumberStyle {
    meaning: Format,
    shows_a_number: bool,
    /// The styles that it hands ordinary positive numbers to, under some condition.
    sections: Vec<String>,
}

impl Styles {
    /// Takes in those within the element that was last opened.
    pub(super) fn read(&mut self, xml: &mut Xml<impl BufRead>) -> Result<(), Error> {
        // The style that was last opened, and whether it is a number format.
        let (mut name, mut is_format) = (String::new(), false);
        xml.visit(|tag| {
            let format = self.formats.get_mut(&name).filter(|_| is_format);
            match (tag.local_name().as_ref(), format) {
                ("style", _) => {
                    (name, is_format) = (attribute(tag, "name")?.unwrap_or_default(), false);
                    if attribute(tag, "family")?.as_deref() == Some("table-cell") {
                        let format = attribute(tag, "data-style-name")?;
                        let parent = attribute(tag, "parent-style-name")?;
                        self.cells.insert(name.clone(), CellStyle { format, parent });
                    }
                }
                (kind, _) if kind.ends_with("-style") => {
                    (name, is_format) = (attribute(tag, "name")?.unwrap_or_default(), true);
                    let time = (kind == "time-style").then_some(TimeFormat::Elapsed);
                    let meaning = Format { percent: kind == "percentage-style", digits: 0, time };
                    self.formats
                        .insert(name.clone(), NumberStyle { meaning, ..NumberStyle::default() });
                }
                ("table-properties", None) if flag(tag, "display")? == Some(false) => {
                    self.hidden_sheets.insert(name.clone());
                }
                ("number" | "hours" | "minutes" | "seconds", Some(format)) => {
                    format.shows_a_number = true
                }
                ("map", Some(format)) => {
                    let condition = attribute(tag, "condition")?.unwrap_or_default();
                    if !is_an_exception(condition.trim_start_matches("value()")) {
                        format.sections.extend(attribute(tag, "apply-style-name")?);
                    }
                }
                _ => {}
            }
            Ok(())
        })
    }

    pub(super) fn hides_sheet(&self, style: &str) -> bool {
        self.hidden_sheets.contains(style)
    }

    /// LibreOffice gives a cell the type of a plain number if its format starts with another section.
    pub(super) fn format(&self, style: &str) -> Format {
        let styles = std::iter::successors(self.cells.get(style), |style| {
            self.cells.get(style.parent.as_ref()?)
        });
        let format =
            styles.take(MOST_PARENTS).find_map(|style| self.formats.get(style.format.as_ref()?));
        let sections = format.iter().flat_map(|format| &format.sections);
        let mut sections = sections.filter_map(|name| self.formats.get(name)).chain(format);
        sections
            .find(|section| section.shows_a_number)
            .map(|section| section.meaning)
            .unwrap_or_default()
    }
}
