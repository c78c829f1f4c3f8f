//! Ranks the rows of a score sheet by its own [`Rules`], exactly.
//!
//! ```
//! use tiebreak::Options;
//! use tiebreak::rank::{Rules, rank};
//!
//! let sheet = "name,vault,beam\nAda,7.1,8.2\nBo,9,5\nCy,7.0,8.3\n";
//! let rules = Rules::new().derive("total", "vault + beam").by("total");
//! let standings = rank(sheet, &rules, &Options::default())?;
//!
//! let first = standings.rows().next().unwrap();
//! assert!(first.is_tied());
//! assert_eq!(first.cells()[4].text(), "15.3");
//!
//! let mut csv = Vec::new();
//! standings.write_to(&mut csv)?;
//! assert!(csv.ends_with(b"1,Cy,7.0,8.3,15.3\n3,Bo,9,5,14\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`rank`] reads, ranks and prepares to write in one pass. To rank one sheet twice, read it as a
//! [`Table`]; to write standings twice, use [`Standings::write_as`].

mod column_data;
#[cfg(test)]
mod fast_examples;
mod inputs;
mod join;
mod memory;
mod options;
#[cfg(test)]
mod oracle;
mod row_ranks;
mod rule_file;
mod rule_option;
mod rules;
mod standings;
mod table;
#[cfg(test)]
mod twins;
#[cfg(test)]
mod twins_of_sheets;

pub use column_data::ColumnData;
pub use inputs::Inputs;
pub use join::Join;
pub use row_ranks::RowRanks;
pub use rule_option::RuleOption;
pub use rules::Rules;
pub use standings::Standings;
pub use table::Table;

pub use crate::base::note::Note;
pub use crate::engine::{AtCutoff, Check, TieStyle};
use crate::formula::FUNCTIONS;
pub use crate::formula::Function;
pub use crate::read::ReadOptions;
pub use crate::table::{Cell, CellValue as Value, Column, Role, Row, Total};
pub use crate::value::Number;
#[cfg(feature = "arrow")]
pub use crate::write::ArrowPart;
pub use crate::write::{Format, WriteOptions};
use crate::{Error, Input, Options};
use options::OPTIONS;

/// Reads a sheet, which is delimited text, a workbook, Parquet, Arrow or JSON, and ranks its rows.
///
/// # Errors
///
/// The rules are wrong or do not fit the sheet's header, the data is refused, or the input cannot
/// be read. All of these show here: standings that exist can be written.
pub fn rank<'a>(
    input: impl Into<Input<'a>>,
    rules: &Rules,
    options: &Options,
) -> Result<Standings, Error> {
    rank_all(Inputs::new().stack(input), rules, options)
}

/// As [`rank`], for the rows of several inputs, or with the files of the rules' joins.
///
/// ```
/// use tiebreak::rank::{Inputs, Join, Rules, rank_all};
/// use tiebreak::{Input, Options};
///
/// let rules = Rules::new()
///     .sides("team", "home, away")
///     .sides("goals", "hg, ag")
///     .join(Join::new("deductions.csv", "team"))
///     .each("team")
///     .derive("points", "3 * count_if(goals > opponent.goals) - coalesce(deducted, 0)")
///     .by("points");
/// let inputs = Inputs::new()
///     .stack(Input::from("home,away,hg,ag\nAsh,Birch,2,0\n").named("autumn.csv"))
///     .stack(Input::from("home;away;hg;ag\nBirch;Ash;1;0\n").named("spring.csv"))
///     .join("team,deducted\nAsh,1\n");
///
/// let mut csv = Vec::new();
/// rank_all(inputs, &rules, &Options::default())?.write_to(&mut csv)?;
/// assert_eq!(csv, b"rank,team,points\n1,Birch,3\n2,Ash,2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`rank`]; or there is no input to stack, or not just one for each join.
pub fn rank_all(inputs: Inputs<'_>, rules: &Rules, options: &Options) -> Result<Standings, Error> {
    inputs.rank(rules, options, rules.writing.tell_of_all_rows())
}

/// A rank for each row of the stacked inputs, in their own order.
///
/// ```
/// use tiebreak::Options;
/// use tiebreak::rank::{Inputs, Rules, rank_rows};
///
/// let inputs = Inputs::new().stack("team,goals\nAsh,1\nBirch,3\nAsh,1\n");
/// let rules = Rules::new().each("team").by("sum(goals)");
/// let found = rank_rows(inputs, &rules, &Options::default())?;
/// assert!(found.ranks().map(|rank| rank?.to_i64()).eq([Some(2), Some(1), Some(2)]));
/// # Ok::<(), tiebreak::Error>(())
/// ```
///
/// # Errors
///
/// As for [`rank_all`], or the rules have [sides](Rules::sides).
pub fn rank_rows(inputs: Inputs<'_>, rules: &Rules, options: &Options) -> Result<RowRanks, Error> {
    RowRanks::of(inputs, rules, options)
}

/// The functions that formulas can call.
pub fn functions() -> &'static [Function] {
    FUNCTIONS
}

/// The checks on the data, which [`Rules::allow`] turns off.
pub fn checks() -> impl Iterator<Item = &'static Check> + Clone {
    crate::engine::all_checks()
}

/// The options that [`Rules::option`] and rule files take, in the order of the help.
pub fn options() -> &'static [RuleOption] {
    OPTIONS
}
