//! Telling a validator or a checker that crashed from one that said no. An interpreter ends with the
//! same status for both, and many such programs say no with a failed assertion.

use crate::process::{Ending, Run};

/// What shells, runtimes and libraries print for a mistake in the program itself.
const SIGNS: [&str; 16] = [
    ": command not found",
    ": syntax error",
    ": Syntax error",
    ": unbound variable",
    ": integer expression expected",
    ": unary operator expected",
    ": can't open file ",
    "SyntaxError:",
    "IndentationError:",
    "ReferenceError:",
    "TypeError:",
    "Cannot find module",
    "(NameError)",
    "(NoMethodError)",
    "index out of bounds",
    "an instance of 'std::out_of_range'",
];

/// The exceptions that a Java program throws to say no.
const JAVA_REFUSALS: [&str; 6] = [
    "java.lang.AssertionError",
    "java.lang.Error",
    "java.lang.Exception",
    "java.lang.IllegalArgumentException",
    "java.lang.IllegalStateException",
    "java.lang.RuntimeException",
];

/// Whether a run that did not accept broke down before it could decide.
pub(crate) fn has_crashed(run: &Run) -> bool {
    let errors = String::from_utf8_lossy(&run.errors);
    match run.usage.ending {
        // A shell's statuses for a command that is missing, or that a signal other than SIGABRT ended.
        Ending::Status(126 | 127 | 132 | 135..=137 | 139) => true,
        Ending::Status(_) | Ending::Signal(SIGABRT) => tells_of_a_crash(&errors),
        _ => true,
    }
}

/// A failed `assert` in C or C++ ends with this signal.
const SIGABRT: i32 = 6;

/// Whether a program's standard error has an exception that it did not raise on purpose.
pub(crate) fn tells_of_a_crash(errors: &str) -> bool {
    if let Some((_, traceback)) = errors.rsplit_once("Traceback (most recent call last):") {
        let last_frame = traceback.rsplit("\n  File ").next().unwrap_or_default();
        let is_in_a_library = last_frame.lines().next().is_some_and(|it| it.contains("/lib/"));
        let is_raised = |line: &str| line.split_whitespace().any(|word| word == "raise");
        let is_meant = last_frame
            .lines()
            .any(|line| line.starts_with("AssertionError") || !is_in_a_library && is_raised(line));
        return !is_meant;
    }
    if let Some((_, exception)) = errors.split_once("Exception in thread ") {
        let name = exception.split_whitespace().nth(1).unwrap_or_default().trim_end_matches(':');
        return name.starts_with("java.") && !JAVA_REFUSALS.contains(&name);
    }
    // As in `check.sh: 3: grpe: not found`.
    let lacks_a_command =
        |line: &str| line.ends_with(": not found") && line.matches(": ").count() >= 3;
    SIGNS.iter().any(|sign| errors.contains(sign)) || errors.lines().any(lacks_a_command)
}
