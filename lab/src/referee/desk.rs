//! The files that a checker or an interactor works with on one test, and what it says.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use tiebreak_console::Failure;
use tiebreak_console::escape::printable;

use super::method::{Convention, Method};
use super::room::Room;
use crate::files;
use crate::process::{Ending, InputFile, Program, Run, Scratch};
use crate::text::{last_words, shortened};
use crate::trusted::TrustedRunner;
use crate::verdict::{Ruling, Verdict};

/// Of a file of feedback.
const MOST_BYTES_READ: u64 = 1 << 20;

const SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];

/// What a checker gave for a right output, in the Kattis convention.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Points {
    Score(f64),
    /// Of the most that the test can give.
    Share(f64),
}

impl Points {
    /// Where the checker wrote them.
    pub(crate) fn file(self) -> &'static str {
        match self {
            Self::Score(_) => SCORE_FILES[0],
            Self::Share(_) => SCORE_FILES[1],
        }
    }
}

/// The programs get copies, so that none can change the user's files.
pub(super) struct Desk<'a> {
    method: &'a Method,
    trusted: TrustedRunner,
    /// What messages call the test.
    test: &'a str,
    /// Where the programs run, if not in the current folder.
    room: Option<Room>,
    scratch: Scratch,
}

impl<'a> Desk<'a> {
    pub(super) fn new(
        method: &'a Method,
        trusted: TrustedRunner,
        (test, answer): (&'a str, &[u8]),
        room: Option<Room>,
    ) -> Result<Self, Failure> {
        let scratch = Scratch::new()?;
        scratch.file("answer", answer)?;
        scratch.folder("feedback")?;
        Ok(Self { method, trusted, test, room, scratch })
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.room.as_ref().map(Room::path)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub(super) fn lay_out(&self, input: &InputFile) -> Result<(), Failure> {
        self.scratch.file("input", input.rewound().map_err(Failure::trouble)?)?;
        self.scratch.file("output", &b""[..]).map(drop)
    }

    /// The command for a checker or an interactor.
    pub(super) fn command(&self, program: &Program) -> Program {
        let names = match self.method.convention {
            Convention::Testlib => ["input", "output", "answer"],
            Convention::Kattis => ["input", "answer", "feedback/"],
        };
        program.with(names.map(|it| OsString::from(self.path(it)))).with(&self.method.arguments)
    }

    /// The checkers' ruling on `output`, or else on what an interactor has written.
    pub(super) fn check(&self, output: Option<&[u8]>) -> Result<Ruling, Failure> {
        output.map(|it| self.scratch.file("output", it)).transpose()?;
        let is_piped = self.method.convention == Convention::Kattis;
        let input = InputFile::holding(output.filter(|_| is_piped).unwrap_or_default())?;
        let mut ruling = Ruling::accepting();
        for checker in &self.method.checkers {
            let blame = self.blame("checker", checker);
            let run = self.trusted.run(&self.command(checker), (&input, self.folder()), &blame)?;
            ruling = self.ruling("checker", checker, &run)?;
            if !ruling.accepts() {
                break;
            }
        }
        Ok(ruling)
    }

    pub(super) fn blame(&self, role: &str, program: &Program) -> String {
        format!("the {role} {} failed on {}", program.quoted(), self.test)
    }

    /// What a run of a checker or an interactor says of the solution.
    pub(super) fn ruling(
        &self,
        role: &str,
        program: &Program,
        run: &Run,
    ) -> Result<Ruling, Failure> {
        let (convention, feedback) = (self.method.convention, self.feedback("judgemessage.txt"));
        let is_right = match run.usage.ending {
            Ending::Status(status) if status == convention.accepting() => true,
            Ending::Status(status) if convention.rejecting().contains(&status) => {
                if could_not_run(&run.errors) {
                    let (blame, words) = (self.blame(role, program), last_words(&run.errors));
                    return Err(Failure::trouble(format_args!("{blame}: it cannot run{words}")));
                }
                false
            }
            ending => {
                let account = match ending {
                    Ending::Status(status) => {
                        let advice = convention.advice(status);
                        format!(
                            "it exited with status {status}; {advice}{}",
                            last_words(&run.errors)
                        )
                    }
                    _ => self.trusted.account_of(run),
                };
                let feedback = last_words(&feedback.unwrap_or_default());
                return Err(Failure::trouble(format_args!(
                    "{}: {account}{feedback}",
                    self.blame(role, program)
                )));
            }
        };
        let said = [
            feedback,
            self.feedback("teammessage.txt"),
            Some(run.errors.clone()),
            Some(run.output.clone()),
        ];
        let said =
            said.into_iter().flatten().find(|it| !it.trim_ascii().is_empty()).unwrap_or_default();
        let message = String::from_utf8_lossy(said.trim_ascii()).into_owned();
        let ruling = match message.lines().next_back() {
            _ if is_right => Ruling::accepting(),
            Some(line) => {
                let line = shortened(&printable(line.trim().as_bytes()), 300);
                let has_crashed = ["Traceback (most", "Exception in thread"]
                    .iter()
                    .any(|it| message.contains(it));
                let verb = if has_crashed {
                    "crashed with a status that means wrong answer"
                } else {
                    "says"
                };
                Ruling::new(Verdict::WrongAnswer, format!("the {role} {verb}: {line}"))
            }
            None => Ruling::new(
                Verdict::WrongAnswer,
                format!("the {role} rejects it, and does not say why"),
            ),
        };
        Ok(Ruling { message, ..ruling })
    }

    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        let (path, mut bytes) = (self.path("feedback").join(name), Vec::new());
        path.is_file().then_some(())?;
        fs::File::open(path).ok()?.take(MOST_BYTES_READ).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub(super) fn points(&self) -> Result<Option<Points>, Failure> {
        let number = |name: &str| {
            let parse = |text: Vec<u8>| {
                let number = String::from_utf8_lossy(&text)
                    .trim()
                    .parse()
                    .ok()
                    .filter(|it: &f64| it.is_finite());
                number.ok_or_else(|| self.fault(&format!("its {name} is not one number")))
            };
            self.feedback(name).map(parse).transpose()
        };
        match (number("score.txt")?, number("score_multiplier.txt")?) {
            (Some(_), Some(_)) => {
                Err(self.fault("it wrote both score.txt and score_multiplier.txt"))
            }
            (_, Some(share)) if !(0.0..=1.0).contains(&share) => {
                Err(self.fault("its score_multiplier.txt is not from 0 to 1"))
            }
            (score, share) => Ok(score.map(Points::Score).or(share.map(Points::Share))),
        }
    }

    pub(super) fn score_file(&self) -> Option<&'static str> {
        SCORE_FILES.into_iter().find(|name| self.path("feedback").join(name).is_file())
    }

    pub(super) fn judge_message(&self) -> String {
        String::from_utf8_lossy(&self.feedback("judgemessage.txt").unwrap_or_default()).into()
    }

    /// Takes the input that has been left for another pass.
    pub(super) fn next_input(&self) -> Result<Option<InputFile>, Failure> {
        let path = self.path("feedback").join("nextpass.in");
        if !path.is_file() {
            return Ok(None);
        }
        let input = InputFile::holding(&files::read(&path)?)?;
        fs::remove_file(&path).map_err(|error| files::unreadable(&path, error))?;
        Ok(Some(input))
    }

    pub(super) fn fault(&self, cause: &str) -> Failure {
        Failure::trouble(format_args!("the output validator failed on {}: {cause}", self.test))
    }
}

/// Interpreters end with the statuses that mean wrong answer, even for faults that no output can cause.
fn could_not_run(errors: &[u8]) -> bool {
    const FAULTS: [&str; 7] = [
        "IndentationError:",
        "TabError:",
        "ModuleNotFoundError:",
        "ImportError:",
        "NameError:",
        "ReferenceError:",
        "Error: Cannot find module",
    ];
    let errors = String::from_utf8_lossy(errors);
    // With a traceback, it was met in the output, by `eval` or the like.
    let is_unparsed =
        errors.trim_start().starts_with("File \"") && errors.contains("\nSyntaxError:");
    is_unparsed
        || errors.contains(": can't open file ")
        || errors.lines().any(|line| FAULTS.iter().any(|it| line.starts_with(it)))
            && !errors.contains("File \"<string>\"")
}
