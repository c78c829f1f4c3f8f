//! `tiebreak rank`.

mod arguments;
mod overwriting;
mod progress;
mod wildcards;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tiebreak::rank::{Function, Inputs, Join, Rules, checks, functions, rank_all};
use tiebreak::{ErrorKind, Input};
use tiebreak_console::Source;
use tiebreak_console::destination::write_to;
use tiebreak_console::escape::file_name;
use tiebreak_console::{Failure, tell};

use super::input::{self, Io, Tuning};
use crate::allocator;
use crate::wording::{CommandLine, blame};
use arguments::Arguments;
use progress::Progress;

const EXAMPLES: &str = "\
Examples:
  tiebreak rank marks.xlsx --by score -o result.xlsx
  tiebreak rank marks.xlsx --let 'total = 0.3*coursework + 0.7*exam' --by 'total, exam' \\
      --per class --top 3
  tiebreak rank results.csv --each driver --let 'total = sum(points)' --by total
  tiebreak rank work.csv --join exam.csv --on id --by 'work + exam'
  tiebreak rank marks.csv --rules admissions.toml --set pass=65 -o result.xlsx
  tiebreak rank marks.csv --rules admissions.toml --explain 'name == \"Ada\"'";

const FORMULAS: &str = "\
Formulas have + - * /, == != < <= > >=, and, or, not, \"text\", and `Long Jump` for a name with blanks:";

fn formulas_help() -> String {
    let line = |it: &Function| match it.usage() {
        usage if usage.len() > 36 => format!("\n  {usage}\n  {:36}  {}", "", it.help()),
        usage => format!("\n  {usage:36}  {}", it.help()),
    };
    let list: String = functions().iter().map(line).collect();
    format!(
        "{FORMULAS}{list}\nWhat is known only after ranking can be used in --let and --explain.\nGiven one value, a function such as sum() takes it from many rows: sum(x) with --each, sum(x where ...), mean(x per class), max(x overall)."
    )
}

fn checks_help() -> String {
    let list = checks().map(|check| format!("\n  {:13}  {}", check.name(), check.help()));
    format!("\n\nThese checks are on, unless --allow names them:{}", String::from_iter(list))
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Rank the rows of a score sheet by its own rules, exactly
    ///
    /// Reads workbooks, CSV, Parquet, Arrow or JSON: a finished sheet, or raw results such as matches
    /// and races. Arithmetic is exact, so equal totals tie. A cell that could mean two things is refused.
    #[command(before_help = EXAMPLES, after_help = formulas_help() + &checks_help())]
    Rank(Box<Job>),
}

#[derive(clap::Args)]
pub(super) struct Job {
    /// The sheet, or several to stack; standard input when left out or `-`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    arguments: Arguments,

    #[command(flatten)]
    tuning: Tuning,
}

impl Command {
    pub(super) fn run(self) -> Result<(), Failure> {
        let Self::Rank(job) = self;
        let (rules, options) = (job.rules()?, job.tuning.options()?);
        let (stacked, joined) = (job.stacked(), job.joined(&rules));
        let rule_file = job.arguments.rule_file.clone().map(Source::at);
        let sources = stacked.iter().chain(&joined).chain(&rule_file);
        overwriting::spare_inputs(job.output(), sources, &rules)?;
        if stacked.iter().chain(&joined).filter(|it| it.path().is_none()).count() > 1 {
            return Err(Failure::trouble("standard input can be read only once"));
        }
        choose_memory(stacked.iter().chain(&joined), &rules, stacked.len() > 1);
        let (mut inputs, mut progress) = (Inputs::new(), None);
        for source in &stacked {
            let (input, bar) = open(source, job.tuning.io, stacked.len() == 1)?;
            (inputs, progress) = (inputs.stack(input), bar);
        }
        for source in &joined {
            inputs = inputs.join(open(source, job.tuning.io, false)?.0);
        }
        let standings = rank_all(inputs, &rules, &options).map_err(|error| {
            let is_of_no_one_file =
                stacked.len() + joined.len() > 1 && error.location().source().is_none();
            match is_of_no_one_file && error.kind() == ErrorKind::Data {
                true => Failure::refused(error.worded(&CommandLine)),
                false => blame(&stacked[0].name(), error),
            }
        })?;
        // The end of the process frees them faster than dropping would.
        let standings = Box::leak(Box::new(standings));
        if let Some(path) = job.output() {
            overwriting::spare_other_work(path, standings, &rules)?;
        }
        // A bar would be drawn over rows that go to the terminal, or to a pager on it.
        let progress = progress.filter(|_| job.output().is_some());
        let written = write_to(job.output(), |out| match progress {
            Some(progress) => standings.write_to(progress.writing(out)),
            None => standings.write_to(out),
        });
        // Whoever reads only the first rows through a pipe still needs the warnings.
        for note in standings.notes().iter().chain(written.iter().flatten()) {
            tell(note.worded(&CommandLine));
        }
        for total in standings.totals() {
            let _ = writeln!(io::stderr(), "{total}");
        }
        written.map(drop)
    }
}

/// Ranking frees most of what it takes, so only a tiny sheet stays in the allocator's region.
fn choose_memory<'a>(sources: impl Iterator<Item = &'a Source>, rules: &Rules, is_stack: bool) {
    const TINY: u64 = 16 << 10;
    const LARGE: u64 = 1 << 20;
    const HUGE: u64 = 16 << 20;
    let size = |source: &Source| {
        let facts = source.path().map_or_else(|| source.open_file()?.metadata(), fs::metadata);
        facts.ok().filter(fs::Metadata::is_file).map_or(TINY, |facts| facts.len())
    };
    let is_packed = |source: &Source| {
        let ending = source.path().and_then(|path| path.extension());
        ending.is_some_and(|ending| {
            ["parquet", "arrow", "feather"].iter().any(|it| ending.eq_ignore_ascii_case(it))
        })
    };
    let (bytes, has_packed) =
        sources.fold((0, false), |(bytes, any), it| (bytes + size(it), any || is_packed(it)));
    match bytes {
        ..TINY => return,
        // Such a file is unpacked whole, to many times its size.
        _ if has_packed && bytes >= LARGE / 8 => allocator::leave_the_region(),
        LARGE.. if is_stack || !rules.drops_rows_early() => allocator::leave_the_region(),
        _ => return allocator::stay_small(),
    }
    if bytes < if has_packed { HUGE / 4 } else { HUGE } {
        allocator::use_few_sizes();
    }
}

/// A file is mapped only on request, as it would count towards the memory in use, beside the rows
/// that are kept.
fn open(
    source: &Source,
    io: Io,
    may_show_progress: bool,
) -> Result<(Input<'static>, Option<Progress>), Failure> {
    if io == Io::Mmap {
        return Ok((input::open(source, io)?, None));
    }
    let file = source.open_file().map_err(|error| blame(&source.name(), error))?;
    #[cfg(target_os = "linux")]
    if file.metadata().is_ok_and(|facts| !facts.is_file()) {
        super::mapping::widen_pipe(&file);
    }
    let progress = may_show_progress.then(|| Progress::of(&file)).flatten();
    let input = match &progress {
        Some(progress) => Input::reader(progress.reading(Input::file(file))),
        None => Input::file(file),
    };
    Ok((input.named(source.name()), progress))
}

impl Job {
    fn output(&self) -> Option<&Path> {
        self.arguments.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    fn stacked(&self) -> Vec<Source> {
        let named = self.files.iter().flat_map(|file| wildcards::expanded(file)).map(Source::at);
        named.chain(self.files.is_empty().then(Source::default)).collect()
    }

    /// Those of a rule file lie beside it.
    fn joined(&self, rules: &Rules) -> Vec<Source> {
        let rule_file =
            self.arguments.rule_file.as_ref().filter(|_| self.arguments.joins[0].is_empty());
        let folder = rule_file.and_then(|it| it.parent()).unwrap_or(Path::new(""));
        rules.joins().iter().map(|join| Source::at(folder.join(join.file()))).collect()
    }

    fn rules(&self) -> Result<Rules, Failure> {
        let rules = match &self.arguments.rule_file {
            Some(path) => {
                let name = file_name(path);
                let unread = |error| Failure::unreadable(&name, error);
                let bytes = fs::read(path).map_err(unread)?;
                // This goes by a byte-order mark, if there is one.
                let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
                if is_malformed {
                    return Err(unread(io::Error::other("it is not UTF-8 text: save it as UTF-8")));
                }
                let rules = Rules::from_toml(&text);
                let unfit =
                    |error: tiebreak::Error| format!("{name}: {}", error.worded(&CommandLine));
                rules.map_err(unfit).map_err(Failure::trouble)?
            }
            None => Rules::new(),
        };
        let [files, keys] = &self.arguments.joins;
        if keys.len() > 1 && keys.len() != files.len() {
            return Err(Failure::trouble("give one --on for all joins, or one for each --join"));
        }
        let rules = if files.is_empty() { rules } else { rules.without_joins() };
        let rules = files
            .iter()
            .zip(keys.iter().cycle())
            .fold(rules, |rules, (file, on)| rules.join(Join::new(file, on)));
        self.over(rules).map_err(|error| Failure::trouble(error.worded(&CommandLine)))
    }

    /// The options, on top of the rule file's.
    fn over(&self, mut rules: Rules) -> Result<Rules, tiebreak::Error> {
        for (name, value) in &self.arguments.options {
            rules = rules.option(name, value)?;
        }
        match self.output() {
            Some(path) if self.arguments.options.iter().all(|it| it.0 != "to") => {
                rules.to_file(path)
            }
            None if io::stdout().is_terminal() => {
                let color = anstream::AutoStream::choice(&io::stdout());
                let is_colored = color != anstream::ColorChoice::Never;
                #[cfg(windows)]
                let is_colored =
                    is_colored && anstyle_query::windows::enable_ansi_colors() == Some(true);
                rules.to_terminal(is_colored)
            }
            _ => Ok(rules),
        }
    }
}
