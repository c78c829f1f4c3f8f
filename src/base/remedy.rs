//! What a user can do about an error or a note, and how a front end puts that in its own terms.

/// How a front end words errors and notes. A command has `--top 3` where a function has `top=3`.
///
/// ```
/// use tiebreak::rank::{Rules, rank};
/// use tiebreak::{Options, Wording};
///
/// struct Keywords;
///
/// impl Wording for Keywords {
///     fn option(&self, name: &str, value: Option<&str>) -> String {
///         format!("{name}={}", value.map_or("...".into(), |value| format!("{value:?}")))
///     }
/// }
///
/// let error = rank("n;s\na;1,234\n", &Rules::new().by("s"), &Options::default()).unwrap_err();
/// assert!(error.worded(&Keywords).ends_with(r#"say decimal="point" or decimal="comma""#));
/// ```
pub trait Wording {
    /// An option as a user would type it. `name` is its key in a rule file, or `output`.
    fn option(&self, name: &str, value: Option<&str>) -> String;

    /// A place in the input. The default is `line 4`, where a data frame would have `row 4`.
    fn line(&self, number: u64) -> String {
        format!("line {number}")
    }

    /// What to do. The default is [`Remedy::advice`].
    fn remedy(&self, remedy: &Remedy) -> String {
        remedy.advice(self)
    }
}

/// The wording of `Display`, which names options as the documentation does.
pub(super) struct Flags;

impl Wording for Flags {
    fn option(&self, name: &str, value: Option<&str>) -> String {
        let flag = if name == "output" { "-o".into() } else { format!("--{name}") };
        match value {
            Some(value) if value.contains([' ', '"']) => format!("{flag} '{value}'"),
            Some(value) => format!("{flag} {value}"),
            None => flag,
        }
    }
}

/// What would mend an error, or settle what a note tells of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Turn off the check of this name, and take the data as it is written.
    Allow(&'static str),
    /// Name the file's encoding.
    NameEncoding,
    /// Name another encoding than the one that was named.
    CheckEncoding,
    /// Quote the cell, name its column, or name another separator.
    CheckSeparator,
    /// Say whether decimals follow a point or a comma.
    ChooseDecimalMark,
    /// Say whether dates have the day or the month first.
    ChooseDateOrder,
    /// Read another of the workbook's sheets, which are listed.
    PickSheet(String),
    /// Have a spreadsheet program calculate the workbook's formulas.
    Recalculate,
    /// Correct the cell, which has this text, or say what number that counts as.
    CorrectCell(String),
    /// Say what number a missing mark counts as, in the way of this example: `absent=0`.
    ValueWord(String),
    /// Rank by another column, as this one holds only text.
    #[non_exhaustive]
    RankByNumbers {
        /// The column, as a list of keys would name it.
        column: String,
        /// One of its cells.
        word: String,
    },
    /// Keep only the rows that meet this condition.
    LeaveRowOut(String),
    /// Give no place to the rows that meet this condition.
    Unrank(String),
    /// Name the header's line, or the columns of a sheet that has no header.
    NameHeader,
    /// Write the formula with fewer digits.
    RoundFormula,
    /// Use this name, which is the nearest known one.
    UseName(String),
    /// Say what to rank by.
    NameKeys,
    /// Say whether this key ranks its lowest or its highest value first.
    #[non_exhaustive]
    GiveDirection {
        /// The key, as it was written.
        key: String,
        /// Whether its values are dates, and not durations.
        is_date: bool,
    },
    /// Move a key that is text to the order in which tied rows are listed.
    ListByText,
    /// Add a key to break the tie.
    AddKey,
    /// Make a derived column of the formula, and name that.
    NameFormula,
    /// Give the rank's column another name, as a derived column has its name.
    RenameRank,
    /// Give the rank's column another name, to keep the input's column of that name.
    KeepInputRank,
    /// Choose the format before ranking, so that the rows behind the cutoff are kept.
    KeepAllRows,
    /// Write all times in full, or all as gaps.
    WriteFullTimes,
    /// Write plain text.
    WriteText,
    /// Choose a format that can be written.
    ChooseFormat,
    /// Write to a file.
    WriteToFile,
    /// Write cells just as they are.
    WriteVerbatim,
    /// Have a spreadsheet program save the file as an xlsx workbook.
    SaveAsXlsx,
}

impl Remedy {
    /// The remedy as a clause, in which `wording` names the options.
    pub fn advice(&self, wording: &(impl Wording + ?Sized)) -> String {
        let option = |name| wording.option(name, None);
        let with = |name, value: &str| wording.option(name, Some(value));
        let value = |word: &str| {
            with("value", &format!("{}=NUMBER", if word.len() <= 20 { word } else { "WORD" }))
        };
        let either = |name, values: [&str; 2]| {
            let [first, second] = values.map(|value| wording.option(name, Some(value)));
            format!("say {first} or {second}")
        };
        match self {
            Self::Allow(check) => format!("to take it as written, use {}", with("allow", check)),
            Self::NameEncoding => format!("name the file's encoding with {}", option("encoding")),
            Self::CheckEncoding => format!("check {}", option("encoding")),
            Self::CheckSeparator => format!(
                "quote a cell that holds the separator, name its column, or check {}",
                option("separator")
            ),
            Self::ChooseDecimalMark => either("decimal", ["point", "comma"]),
            Self::ChooseDateOrder => either("dates", ["dmy", "mdy"]),
            Self::PickSheet(others) => format!("{} picks another: {others}", option("sheet")),
            Self::Recalculate => format!(
                "recalculate and save the workbook in a spreadsheet program, or use {}",
                option("let")
            ),
            Self::CorrectCell(text) => {
                format!("correct it, or to count it as a number, use {}", value(text))
            }
            Self::ValueWord(example) => {
                format!("to count it as a number, use {}", with("value", example))
            }
            Self::RankByNumbers { column, word } => format!(
                "rank by a column of numbers; {} lists tied rows in this column's order, and {} counts a grade as a number",
                with("then", column),
                value(word)
            ),
            Self::LeaveRowOut(condition) => {
                format!("leave it out with {}", with("where", condition))
            }
            Self::Unrank(condition) => {
                format!("to give it no place, use {}", with("unranked", condition))
            }
            Self::NameHeader => format!(
                "give the header's line with {}, or if there is no header, name the columns with {}",
                option("header-row"),
                option("columns")
            ),
            Self::RoundFormula => "round(x, 12) shortens it".into(),
            Self::UseName(name) => format!("the nearest is {name}"),
            Self::NameKeys => {
                format!("say what to rank by, as in {}", wording.option("by", Some("score")))
            }
            Self::GiveDirection { key, is_date } => {
                let (low, high) =
                    if *is_date { ("earliest", "latest") } else { ("shortest", "longest") };
                format!("'{key} asc' puts the {low} first, '{key} desc' the {high}")
            }
            Self::ListByText => format!("{} lists tied rows by text", option("then")),
            Self::AddKey => format!("another key in {} would break the tie", option("by")),
            Self::NameFormula => format!("give the formula a name with {}", option("let")),
            Self::RenameRank => format!("rename the rank with {}", option("as")),
            Self::KeepInputRank => format!("rename the new one with {} to keep it", option("as")),
            Self::KeepAllRows => format!("rank with {} to keep them", with("to", "html")),
            Self::WriteFullTimes => {
                "write all of them as full times, or all as gaps with 0 for the winner".into()
            }
            Self::WriteText => format!("say {}", wording.option("to", Some("table"))),
            Self::ChooseFormat => {
                format!("name the file .csv, .xlsx or .html, or choose with {}", option("to"))
            }
            Self::WriteToFile => format!("name a file with {}", option("output")),
            Self::WriteVerbatim => format!("{} turns that off", option("verbatim")),
            Self::SaveAsXlsx => "open it in a spreadsheet program and save it as xlsx".into(),
        }
    }
}
