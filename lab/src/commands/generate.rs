//! `tiebreak gen`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tiebreak_console::destination;
use tiebreak_console::escape::file_name;
use tiebreak_console::{Failure, tell};
use tiebreak_data_gen::described::{Coverage, Plan};
use tiebreak_data_gen::{Recipe, Shape};

use super::stdout::print;
use super::values;
use crate::description::FormatFile;
use crate::judge::Judge;
use crate::suite;
use crate::text::grouped;

pub(super) const ABOUT: &str = "Generate an input, or a whole test suite, from a seed";

const EXAMPLES: &str = "\
Examples:
  tiebreak gen fame --rows 10 --shape ties --set K=3
  tiebreak gen virtue --rows 10M --seed 7 -o big.txt
  tiebreak gen trampoline --suite my-problem
  tiebreak gen --format input.txt --rows 10 --seed 3";

#[derive(clap::Args)]
#[command(about = ABOUT, before_help = EXAMPLES)]
pub(crate) struct Options {
    /// The problem to generate for
    #[arg(value_parser = values::problem(), required_unless_present_any = ["list_shapes", "format"])]
    problem: Option<&'static dyn Judge>,

    /// A file that describes the input of any other problem
    #[arg(long, value_name = "FILE", conflicts_with_all = ["problem", "suite"])]
    format: Option<PathBuf>,

    /// The number of rows, such as 500, 100k or 10M; with --format, a cap on every count [default: the problem's largest N]
    #[arg(long, value_name = "N", value_parser = values::count)]
    rows: Option<u64>,

    /// The same seed and options always give the same bytes
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// How scores and names are spread; see --list-shapes
    #[arg(long, value_name = "NAME", value_parser = values::shape(), default_value = "uniform", hide_possible_values = true)]
    shape: String,

    /// Set a value of the first line (G, K, L or H), or a name of the description; otherwise the seed chooses it
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting, value_delimiter = ',')]
    set: Vec<(String, String)>,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write a Kattis problem package, with .in and .ans pairs for every rule and limit
    #[arg(long, value_name = "DIR", conflicts_with_all = ["rows", "shape", "set", "output"])]
    suite: Option<PathBuf>,

    /// Describe the shapes
    #[arg(long)]
    list_shapes: bool,
}

impl Options {
    pub(super) fn run(self) -> Result<(), Failure> {
        match (self.problem, &self.suite, &self.format) {
            _ if self.list_shapes => print(|out| self.write_shapes(out)),
            (Some(judge), Some(folder), _) => write_suite(judge, self.seed, folder),
            (Some(judge), None, _) => {
                let rows = self.rows.unwrap_or(judge.most_rows());
                let recipe = recipe(judge, rows, &[], &self.set, &self.shape)?.seed(self.seed);
                destination::write_to(self.output.as_deref(), |out| recipe.write_to(out))
            }
            (None, _, path) => {
                let format =
                    FormatFile::read(path.as_deref().expect("it is required without a problem"))?;
                let plan =
                    plan(self.seed, &self.set, &self.shape)?.rows(self.rows.unwrap_or(u64::MAX));
                let input = format.generate(&plan)?;
                let text = input.to_vec();
                if let Some(shortfall) = Coverage::of(input, &plan).shortfall() {
                    tell(format_args!("warning: {}: {shortfall}", format.name));
                }
                destination::write_to(self.output.as_deref(), |out| out.write_all(&text))
            }
        }
    }

    fn write_shapes(&self, out: &mut dyn Write) -> io::Result<()> {
        let own = Shape::ALL.iter().map(|shape| (shape.name(), shape.description()));
        let shapes =
            if self.format.is_some() { Vec::from_iter(Plan::shapes()) } else { own.collect() };
        shapes
            .into_iter()
            .try_for_each(|(name, description)| writeln!(out, "{name:16}{description}"))
    }
}

pub(super) fn with_settings(plan: Plan, settings: &[(String, String)]) -> Plan {
    settings.iter().fold(plan, |plan, (name, number)| plan.set(name, number))
}

pub(super) fn plan(seed: u64, settings: &[(String, String)], shape: &str) -> Result<Plan, Failure> {
    with_settings(Plan::new(seed), settings).shape(shape).map_err(Failure::trouble)
}

/// A recipe with its usual header values and then the user's. Warns if names will repeat.
pub(super) fn recipe(
    judge: &dyn Judge,
    rows: u64,
    usual: &[(&str, u64)],
    settings: &[(String, String)],
    shape: &str,
) -> Result<Recipe, Failure> {
    let mut values = usual.to_vec();
    for (name, value) in settings {
        let unfit = |_| {
            Failure::trouble(format_args!("{name} must be a whole number, 0 or more, such as G=80"))
        };
        values.push((name, value.parse().map_err(unfit)?));
    }
    let set = |recipe: Recipe| {
        values
            .iter()
            .try_fold(recipe.shape(shape.parse()?), |it, &(name, value)| it.set(name, value))
    };
    let recipe = Recipe::new(judge.generator(), rows).and_then(set).map_err(Failure::trouble)?;
    if let Some(supply) = recipe.names_repeat_after().map(grouped) {
        tell(format_args!(
            "warning: distinct names run out after {supply} rows; later rows repeat them"
        ));
    }
    Ok(recipe)
}

fn write_suite(judge: &'static dyn Judge, seed: u64, folder: &Path) -> Result<(), Failure> {
    let pairs = suite::write(judge, seed, folder)
        .map_err(|error| Failure::writing(file_name(folder), &error))?;
    print(|out| {
        writeln!(
            out,
            "Wrote {pairs} inputs with their answers to {}",
            file_name(folder.join("data"))
        )
    })
}
