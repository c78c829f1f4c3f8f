//! `tiebreak example`: the rule files and sheets of examples/, built into the command.

use std::fs::{self, File};
use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tiebreak_console::destination::write_to;
use tiebreak_console::interrupt;
use tiebreak_console::{Failure, tell};

/// A file of examples/.
struct Source {
    path: &'static str,
    text: &'static str,
}

macro_rules! sources {
    ($($path:literal),*) => {
        &[$(Source {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/", $path)),
        }),*]
    };
}

impl Source {
    /// What it is written as. No two have the same, so all examples fit in one folder.
    fn name(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }
}

pub(super) struct Example {
    name: &'static str,
    about: &'static str,
    /// The rule file, and then the files that it joins.
    rules: &'static [Source],
    sheets: &'static [Source],
}

const EXAMPLES: &[Example] = &[
    Example {
        name: "league",
        about: "a league from its matches: 3-1-0 points, head-to-head, deductions",
        rules: sources!["league/league-rules.toml", "league/deductions.csv"],
        sheets: sources!["league/matches.csv"],
    },
    Example {
        name: "tournament-group",
        about: "groups from their matches: UEFA's repeated head-to-head",
        rules: sources!["tournament-group/tournament-group.toml"],
        sheets: sources!["tournament-group/group-matches.csv"],
    },
    Example {
        name: "swiss",
        about: "chess games and byes: Buchholz, its cut 1, Sonneborn-Berger",
        rules: sources!["swiss/swiss.toml"],
        sheets: sources!["swiss/games.csv"],
    },
    Example {
        name: "sailing",
        about: "a series with discards: World Sailing's Appendix A",
        rules: sources!["sailing/sailing.toml"],
        sheets: sources!["sailing/finishes.csv"],
    },
    Example {
        name: "motor-racing",
        about: "a championship from its races: points, then countback",
        rules: sources!["motor-racing/motor-racing.toml"],
        sheets: sources!["motor-racing/races.csv"],
    },
    Example {
        name: "cross-country",
        about: "teams from finishers: five score, the sixth breaks ties",
        rules: sources!["cross-country/cross-country.toml"],
        sheets: sources!["cross-country/finishers.csv"],
    },
    Example {
        name: "programming-contest",
        about: "teams from submissions, as in the ICPC: solved, penalty, last solve",
        rules: sources!["programming-contest/programming-contest.toml"],
        sheets: sources!["programming-contest/submissions.csv"],
    },
    Example {
        name: "combined-events",
        about: "decathlon points from times and distances",
        rules: sources![
            "combined-events/combined-events.toml",
            "combined-events/scoring-tables.csv"
        ],
        sheets: sources!["combined-events/decathlon.csv"],
    },
    Example {
        name: "standardised-marks",
        about: "one file a teacher, and a roster: z-scores within each class",
        rules: sources![
            "standardised-marks/standardised-marks.toml",
            "standardised-marks/roster.csv"
        ],
        sheets: sources![
            "standardised-marks/10A.csv",
            "standardised-marks/10B.csv",
            "standardised-marks/10C.csv"
        ],
    },
    Example {
        name: "gradebook",
        about: "weighted marks, without the lowest homework",
        rules: sources!["gradebook.toml"],
        sheets: sources!["gradebook.csv"],
    },
    Example {
        name: "league-table",
        about: "a league from its finished table: promotion and relegation",
        rules: sources!["league.toml"],
        sheets: sources!["league.csv"],
    },
    Example {
        name: "diving",
        about: "a judged sport: dropped marks, guests and medals",
        rules: sources!["diving.toml"],
        sheets: sources!["diving.csv"],
    },
    Example {
        name: "fame",
        about: "the rule of `tiebreak fame`",
        rules: sources!["fame.toml"],
        sheets: sources!["fame.in"],
    },
    Example {
        name: "virtue",
        about: "the rule of `tiebreak virtue`",
        rules: sources!["virtue.toml"],
        sheets: sources!["virtue.in"],
    },
    Example {
        name: "trampoline",
        about: "the rule of `tiebreak trampoline`",
        rules: sources!["trampoline.toml"],
        sheets: sources!["trampoline.in"],
    },
];

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Write a rule file and a sheet to start from, or list them
    #[command(before_help = "Examples:\n  tiebreak example\n  tiebreak example sailing")]
    Example {
        /// The example to write into the current folder; no file is overwritten
        #[arg(value_name = "NAME", value_parser = by_name())]
        example: Option<&'static Example>,
    },
}

fn by_name() -> impl TypedValueParser<Value = &'static Example> {
    PossibleValuesParser::new(EXAMPLES.iter().map(|it| it.name))
        .map(|name| EXAMPLES.iter().find(|it| it.name == name).expect("clap knows only these"))
}

impl Command {
    pub(super) fn run(self) -> Result<(), Failure> {
        let text = match self {
            Self::Example { example: None } => list(),
            Self::Example { example: Some(example) } => {
                example.write()?;
                tell(format_args!(
                    "wrote {}; for the standings, run",
                    names(example.files(), ", ")
                ));
                example.command()
            }
        };
        write_to(None, |out| out.write_all(text.as_bytes()))
    }
}

fn list() -> String {
    let width = EXAMPLES.iter().map(|it| it.name.len()).max().unwrap_or_default();
    EXAMPLES.iter().map(|it| format!("{:width$}  {}\n", it.name, it.about)).collect()
}

fn names<'a>(files: impl IntoIterator<Item = &'a Source>, separator: &str) -> String {
    files.into_iter().map(Source::name).collect::<Vec<_>>().join(separator)
}

impl Example {
    fn files(&self) -> impl Iterator<Item = &Source> {
        self.rules.iter().chain(self.sheets)
    }

    fn command(&self) -> String {
        format!("tiebreak rank {} --rules {}\n", names(self.sheets, " "), self.rules[0].name())
    }

    /// Writes all of its files into the current folder, or none.
    fn write(&self) -> Result<(), Failure> {
        // A symbolic link is in the way even if it leads nowhere.
        let in_the_way: Vec<_> =
            self.files().filter(|file| fs::symlink_metadata(file.name()).is_ok()).collect();
        if !in_the_way.is_empty() {
            return Err(Failure::trouble(format_args!(
                "wrote nothing, as this folder already has {}: run it in an empty folder",
                names(in_the_way, ", ")
            )));
        }
        let _deferred = interrupt::defer();
        let mut created = Vec::new();
        for file in self.files() {
            let mut create = || -> io::Result<()> {
                let mut out = File::create_new(file.name())?;
                created.push(file.name());
                out.write_all(file.text.as_bytes())
            };
            if let Err(error) = create() {
                for name in created {
                    let _ = fs::remove_file(name);
                }
                return Err(Failure::writing(file.name(), &error));
            }
        }
        Ok(())
    }
}
