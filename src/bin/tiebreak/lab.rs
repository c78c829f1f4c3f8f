//! The subcommands that try other programs, and the solvers that they are lent.

use std::io::Read;

use tiebreak::{Error, Input, Options, Problem};
use tiebreak_console::{Failure, Source};
use tiebreak_lab::{Command, Solvers};

use crate::allocator;
use crate::input::{self, Io};
use crate::wording::blame;

pub(crate) fn run(command: Command) -> Result<(), Failure> {
    // The system charges a program with the memory of the launcher that starts it.
    if matches!(command, Command::Launch) {
        allocator::stay_small();
    }
    command.run(Solvers { solve, open })
}

fn solve(problem: &str, input: &mut (dyn Read + Send), name: &str) -> Result<Vec<u8>, Failure> {
    let solved = || -> Result<_, Error> {
        let (problem, mut output) = (problem.parse::<Problem>()?, Vec::new());
        problem.solve(Input::reader(input), &Options::default())?.write_to(&mut output)?;
        Ok(output)
    };
    solved().map_err(|error| blame(name, error))
}

fn open(source: &Source) -> Result<Box<dyn Read>, Failure> {
    Ok(Box::new(input::open(source, Io::Read)?))
}
