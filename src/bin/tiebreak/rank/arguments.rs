//! The options of `tiebreak rank`, built from the library's table of them.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use tiebreak::rank::{RuleOption, options};

pub(super) struct Arguments {
    /// Each option that was given, with its value, in the order of the table.
    pub(super) options: Vec<(&'static str, String)>,
    /// The files of `--join`, and the keys of `--on`.
    pub(super) joins: [Vec<String>; 2],
    pub(super) rule_file: Option<PathBuf>,
    pub(super) output: Option<PathBuf>,
}

fn argument(option: &RuleOption) -> Arg {
    let argument = Arg::new(option.name())
        .long(option.name())
        .help(option.help())
        .help_heading(option.heading());
    let Some(value_name) = option.value_name() else {
        return argument.action(ArgAction::SetTrue);
    };
    (argument.value_name(value_name))
        .action(if option.is_repeatable() { ArgAction::Append } else { ArgAction::Set })
        .allow_hyphen_values(option.may_start_with_minus())
        .allow_negative_numbers(option.takes_a_number())
}

/// Only the command opens files, so these are not in the table.
fn file(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("FILE").value_parser(value_parser!(PathBuf)).help(help)
}

impl Args for Arguments {
    fn augment_args(command: Command) -> Command {
        options().iter().fold(command, |command, option| match (option.name(), argument(option)) {
            ("by", by) => command.arg(by.required_unless_present("rules")),
            ("value", value) => {
                command.arg(value).arg(file("rules", "Take these options from a TOML file; the command line wins"))
            }
            ("across", across) => command.arg(across).args([
                Arg::new("join").long("join").value_name("FILE").action(ArgAction::Append).requires("on").help("Add the columns of this file's row with the same keys; book.xlsx#Sheet picks a sheet; may be repeated"),
                Arg::new("on").long("on").value_name("KEYS").action(ArgAction::Append).requires("join").help("The keys of --join: id, or 'id = Student ID' if its file names it otherwise; one for all joins, or one for each"),
            ]),
            ("to", to) => {
                let help = "Write to this file, in the format of its extension; a failure leaves an earlier one whole";
                command.arg(to).arg(file("output", help).short('o').help_heading(option.heading()))
            }
            (_, argument) => command.arg(argument),
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Arguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for (name, value_name) in options().iter().map(|it| (it.name(), it.value_name())) {
            if value_name.is_some() {
                let values = matches.get_many::<String>(name).into_iter().flatten();
                given.extend(values.map(|value| (name, value.clone())));
            } else if matches.get_flag(name) {
                given.push((name, "true".into()));
            }
        }
        let path = |name| matches.get_one::<PathBuf>(name).cloned();
        let joins = ["join", "on"]
            .map(|name| matches.get_many(name).into_iter().flatten().cloned().collect());
        Ok(Self { options: given, joins, rule_file: path("rules"), output: path("output") })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|found| *self = found)
    }
}
