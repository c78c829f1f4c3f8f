//! What the options say about how to read a sheet.

use super::columnar::Columnar;
use crate::Error;
use crate::base::message::{message, option};
use crate::table::Separator;
use crate::value::Side;

/// As the name of a sheet, it stands for all of them.
pub(super) const EVERY_SHEET: &str = "*";

/// What `--from` says that the input is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim {
    Delimited,
    Json,
    Columnar(Columnar),
}

impl Claim {
    pub(crate) const NAMES: [&str; 5] = ["csv", "json", "jsonl", "parquet", "arrow"];
    pub(crate) const ALL: [Self; 5] = [
        Self::Delimited,
        Self::Json,
        Self::Json,
        Self::Columnar(Columnar::Parquet),
        Self::Columnar(Columnar::Arrow),
    ];
}

/// How to read a sheet. What is not said is found out.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct ReadOptions {
    pub(crate) format: Option<Claim>,
    pub(crate) sheet: Option<String>,
    pub(crate) skips_hidden: bool,
    pub(crate) encoding: Option<String>,
    pub(crate) separator: Option<Separator>,
    pub(crate) decimal: Option<Side>,
    pub(crate) date_order: Option<Side>,
    pub(crate) skip: u64,
    pub(crate) header_row: Option<u64>,
    pub(crate) columns: Option<Vec<String>>,
    /// The same list, if the commas within its items are parts of the names.
    pub(crate) whole_columns: Vec<String>,
    /// Whether the first likely row is the header if none fits, as in one of several files.
    pub(crate) takes_any_header: bool,
    /// For one of several files: all the rules, folded. They show which sheet of a workbook is meant.
    pub(crate) rules_text: String,
    /// Whether a workbook's first sheet is read whatever the others hold, as no rules are known yet.
    pub(crate) takes_first_sheet: bool,
}

impl ReadOptions {
    pub(crate) fn reads_every_sheet(&self) -> bool {
        self.sheet.as_deref() == Some(EVERY_SHEET)
    }

    /// Fails if an option says how to cut a sheet into cells, unless there are other inputs for it.
    pub(crate) fn require_none_for_text(&self, input: &str) -> Result<(), Error> {
        let clash =
            Self { format: None, skips_hidden: false, ..self.clone() }.clash_with(&Self::default());
        clash.filter(|_| !self.takes_any_header).map_or(Ok(()), |name| {
            Err(Error::rules(message![
                option(name),
                format!(" is for sheets, and this input is {input}")
            ]))
        })
    }

    /// The first option that would cut a sheet into other cells than `earlier` did.
    pub(crate) fn clash_with(&self, earlier: &Self) -> Option<&'static str> {
        fn differs<T: PartialEq>(now: &Option<T>, earlier: &Option<T>) -> bool {
            now.is_some() && now != earlier
        }
        let clashes = [
            ("from", differs(&self.format, &earlier.format)),
            ("sheet", differs(&self.sheet, &earlier.sheet)),
            ("skip-hidden", self.skips_hidden && !earlier.skips_hidden),
            ("encoding", differs(&self.encoding, &earlier.encoding)),
            ("separator", differs(&self.separator, &earlier.separator)),
            ("skip", self.skip > 0 && self.skip != earlier.skip),
            ("header-row", differs(&self.header_row, &earlier.header_row)),
            ("columns", differs(&self.columns, &earlier.columns)),
        ];
        clashes.into_iter().find(|it| it.1).map(|it| it.0)
    }

    /// Only the width of the rows can tell whether a list is to be cut at every comma.
    pub(crate) fn name_columns<'a>(
        &mut self,
        cut: impl Iterator<Item = &'a str>,
        whole: impl Iterator<Item = &'a str>,
    ) {
        self.columns = Some(cut.map(Into::into).collect());
        self.whole_columns = whole.map(Into::into).collect();
    }
}
