//! Trying the user's checker before its word is taken: it must pass the right answer, and it must be
//! able to reject an output.

use std::io::Read;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use tiebreak_console::Failure;
use tiebreak_console::escape::printable;

use crate::compare::lines;
use crate::crash::tells_of_a_crash;
use crate::excerpt::first_lines;
use crate::process::Program;
use crate::referee::{Convention, Method, Referee, Test};
use crate::text::{last_lines, last_words, shortened};
use crate::verdict::{Ruling, Verdict};

/// A checker that rejects no spoilt output on so many tests is not tried further.
const MOST_TESTS_SPOILT: usize = 40;

const LINES_SHOWN: usize = 20;

/// How a message starts when it is a verdict other than acceptance.
const REJECTIONS: [&str; 7] =
    ["wa", "wrong", "incorrect", "rejected", "partially correct", "partial", "presentation error"];

/// These say so anywhere in a message.
const WORDS_OF_REJECTION: [&str; 7] =
    ["wa", "wrong", "incorrect", "mismatch", "fail", "failed", "rejected"];

/// What one checker has shown of itself over a run.
#[derive(Default)]
pub(crate) struct CheckerAudit {
    tests_spoilt: AtomicUsize,
    has_rejected: AtomicBool,
    has_passed_a_spoilt_output: AtomicBool,
}

impl CheckerAudit {
    /// Looks into a ruling that accepts `output`. Fails if the checker's words contradict its status.
    pub(crate) fn review_pass(
        &self,
        referee: &Referee,
        test: Test<'_>,
        output: &[u8],
        ruling: &Ruling,
    ) -> Result<(), Failure> {
        if says_wrong(referee, test, &ruling.message) {
            let words = shortened(&printable(ruling.message.as_bytes()), 200);
            return Err(Failure::trouble(format_args!(
                "{} exits as if the solution were right on {}, but it says: {words}\n{}",
                name_of(test.method),
                test.name,
                advice(test.method)
            )));
        }
        self.spoil(referee, test, output, Some(&ruling.message));
        Ok(())
    }

    /// Has the checker rule on wrong outputs, until it rejects one. With its `message` on the right
    /// `output`, one that only remarks on them is told from one that has many right outputs.
    pub(crate) fn spoil(
        &self,
        referee: &Referee,
        test: Test<'_>,
        output: &[u8],
        message: Option<&str>,
    ) {
        if !test.method.has_a_program()
            || self.has_rejected.load(Relaxed)
            || self.tests_spoilt.fetch_add(1, Relaxed) >= MOST_TESTS_SPOILT
        {
            return;
        }
        if judges_outputs_alone(test.method) {
            let mut remarks = vec![message.unwrap_or_default().to_owned()];
            for spoilt in altered_copies(output) {
                let other = referee.check(&spoilt, test);
                let passed = other.as_ref().ok().filter(|it| it.accepts());
                remarks.extend(passed.map(|it| it.message.clone()));
                if self.note(other) {
                    return;
                }
            }
            let has_passed_one = message.is_some() && remarks.len() > 1;
            let own = test.answer.and_then(|answer| referee.check(answer, test).ok());
            remarks.extend(own.map(|it| it.message));
            let words = |message: &str| message.replace(|letter: char| !letter.is_alphabetic(), "");
            let only_remarks =
                has_passed_one && remarks.iter().any(|it| words(it) != words(&remarks[0]));
            // One that only remarks on a wrong output may still reject what it cannot read.
            let unreadable = [&b""[..], b"-987654321\n", b"spoilt output\n"].into_iter();
            unreadable
                .filter(|it| *it != output && !only_remarks)
                .any(|spoilt| self.note(referee.check(spoilt, test)));
        } else if lines(output)
            .any(|line| test.method.interactor.is_none() || line.starts_with(b"> "))
        {
            // The solution had something to say, so one that says nothing is wrong.
            let silent = Program::new("true", vec!["true".into()]);
            self.note(referee.judge(referee.limits, &silent, test).map(|judged| judged.ruling));
        }
    }

    /// Takes note of the ruling on a spoilt output, and says whether it is a rejection.
    fn note(&self, ruling: Result<Ruling, Failure>) -> bool {
        match ruling {
            Ok(ruling) if ruling.accepts() => self.has_passed_a_spoilt_output.store(true, Relaxed),
            // A checker that only prints its verdict may still crash on what it cannot read.
            Ok(ruling) if tells_of_a_crash(&ruling.message) => {}
            _ => self.has_rejected.store(true, Relaxed),
        }
        self.has_rejected.load(Relaxed)
    }

    /// Whether the checker was given wrong outputs, and passed them all.
    pub(crate) fn passes_anything(&self) -> bool {
        !self.has_rejected.load(Relaxed) && self.has_passed_a_spoilt_output.load(Relaxed)
    }

    /// Called once every output has passed. Fails if the checker would have passed any.
    pub(crate) fn require_a_rejection(&self, method: &Method) -> Result<(), Failure> {
        if !self.passes_anything() {
            return Ok(());
        }
        Err(Failure::trouble(format_args!(
            "{} also accepts outputs that were spoilt on purpose, so its verdicts show nothing.\n{}",
            name_of(method),
            advice(method)
        )))
    }
}

/// Called before a solution is accused. Fails if the checker rejects the answer too, which `whose` names.
pub(crate) fn require_fair(
    referee: &Referee,
    test: Test<'_>,
    (ruling, output): (&Ruling, &[u8]),
    whose: &str,
) -> Result<(), Failure> {
    let is_accused = ruling.verdict == Verdict::WrongAnswer && judges_outputs_alone(test.method);
    let Some(answer) = test.answer.filter(|_| is_accused) else { return Ok(()) };
    let own = referee.check(answer, test)?;
    if own.accepts() {
        return Ok(());
    }
    let mut input = Vec::new();
    test.input.rewound().and_then(|mut it| it.read_to_end(&mut input)).map_err(Failure::trouble)?;
    Err(Failure::trouble(format_args!(
        "{} rejects {whose} too, so there is no verdict on the solution. Mend the checker or that \
         answer, which must be a whole right output, and not only the best value.\nFound on {}.{}",
        name_of(test.method),
        test.name,
        shown(&[
            ("Input", &input),
            ("The answer", answer),
            ("Why that was rejected", why(&own).as_bytes()),
            ("Your output", output),
            ("Why that was rejected", why(ruling).as_bytes()),
        ])
    )))
}

/// The checker's last words, or else that it had none.
pub(crate) fn why(ruling: &Ruling) -> String {
    match last_lines(ruling.message.as_bytes(), LINES_SHOWN).join("\n") {
        words if words.is_empty() => ruling.reason.clone(),
        words => words,
    }
}

/// The start of each text under its heading, to follow a message.
pub(crate) fn shown(texts: &[(&str, &[u8])]) -> String {
    let section = |(heading, text): &(&str, &[u8])| {
        format!("\n\n{heading}\n  {}", first_lines(text, LINES_SHOWN).join("\n  "))
    };
    texts.iter().map(section).collect()
}

/// The same for a test with no answer. Fails if the checker would pass the output as its own answer.
pub(crate) fn require_no_need_of_an_answer(
    referee: &Referee,
    test: Test<'_>,
    ruling: &Ruling,
    output: &[u8],
) -> Result<(), Failure> {
    let is_accused = ruling.verdict == Verdict::WrongAnswer && judges_outputs_alone(test.method);
    if !is_accused || !referee.check(output, Test { answer: Some(output), ..test })?.accepts() {
        return Ok(());
    }
    Err(Failure::trouble(format_args!(
        "{} needs an answer to compare with, and {} has none, so there is no verdict on the solution. \
         Give a reference or the answers.",
        name_of(test.method),
        test.name
    )))
}

/// Called when the checker has passed no output at all, not even an answer. Its crash is then no verdict.
pub(crate) fn require_no_crash(
    method: &Method,
    ruling: &Ruling,
    test: &str,
) -> Result<(), Failure> {
    if ruling.verdict != Verdict::WrongAnswer || !tells_of_a_crash(&ruling.message) {
        return Ok(());
    }
    Err(Failure::trouble(format_args!(
        "{} crashed on {test} and has accepted no output, so there is no verdict on the solution. \
         Mend it, or make it reject an output that it cannot read.{}",
        name_of(method),
        last_words(ruling.message.as_bytes())
    )))
}

/// Whether an output can be put before the checker with no solution running.
pub(crate) fn judges_outputs_alone(method: &Method) -> bool {
    !method.checkers.is_empty() && method.interactor.is_none() && method.further_passes == 0
}

/// What a message has of a verdict other than acceptance, and whether it starts with that.
fn sign_of_rejection(message: &str) -> Option<(String, bool)> {
    let lower = message.to_lowercase();
    let starts_with = |words: &&str| {
        lower.strip_prefix(words).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    if let ["points", points, ref rest @ ..] = Vec::from_iter(lower.split_whitespace())[..] {
        let is_a_score = points.parse::<f64>().is_ok() && rest.first() != Some(&"and");
        return is_a_score.then(|| (format!("points {points}"), true));
    } else if starts_with(&"ok") {
        return None;
    }
    let mut words = lower.split(|letter: char| !letter.is_alphanumeric());
    let within =
        || words.find(|word| WORDS_OF_REJECTION.contains(word)).map(|word| (word.into(), false));
    REJECTIONS.into_iter().find(starts_with).map(|start| (start.into(), true)).or_else(within)
}

/// The words may be an echo of the output, but then the checker says the same of the answer.
fn says_wrong(referee: &Referee, test: Test<'_>, message: &str) -> bool {
    let of_the_answer = || {
        let answer = test.answer.filter(|_| judges_outputs_alone(test.method))?;
        Some(referee.check(answer, test).ok()?.message)
    };
    if ["no", "0", "false"].contains(&message.to_lowercase().as_str()) {
        let is_a_yes = |said: String| {
            ["yes", "ok", "1", "100", "true"].contains(&said.to_lowercase().as_str())
        };
        return of_the_answer().is_some_and(is_a_yes);
    }
    sign_of_rejection(message).is_some_and(|sign| match of_the_answer() {
        Some(said) => {
            sign.0.starts_with("points")
                || sign.0 == "partially correct"
                || sign_of_rejection(&said) != Some(sign)
        }
        None => sign.1,
    })
}

/// Outputs that are almost surely wrong. They keep the form of `output`, so that they can be read.
fn altered_copies(output: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let changes: [fn(u8) -> Vec<u8>; 2] = [
        |byte| match byte {
            b'9' => vec![b'1'],
            b'z' | b'Z' => vec![byte - 25],
            _ if byte.is_ascii_alphanumeric() => vec![byte + 1],
            _ => vec![byte],
        },
        |byte| if byte.is_ascii_digit() { b"73".into() } else { vec![byte] },
    ];
    let changed =
        changes.into_iter().map(|change| output.iter().copied().flat_map(change).collect());
    changed.filter(move |it: &Vec<u8>| it != output)
}

pub(crate) fn name_of(method: &Method) -> String {
    match (method.checkers.first(), &method.interactor) {
        (Some(checker), _) => format!("the checker {}", checker.quoted()),
        (_, Some(interactor)) => format!("the interactor {}", interactor.quoted()),
        _ => "the comparison".into(),
    }
}

fn advice(method: &Method) -> String {
    let (status, files) = match method.convention {
        Convention::Testlib => (1, "input output answer"),
        Convention::Kattis => (43, "input answer feedback/ < output"),
    };
    let checker = match method.convention {
        Convention::Testlib if method.checkers.is_empty() => {
            " If it leaves the verdict to a checker, add --checker."
        }
        _ => "",
    };
    format!(
        "It is called with `{files}`, and must exit with status {status} for an output that is not \
         wholly right. A printed verdict or score does not count.{checker}"
    )
}
