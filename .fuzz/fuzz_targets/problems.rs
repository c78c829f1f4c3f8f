//! Compares every kernel with the careful parser.

use tiebreak::{Kernel, Options, Problem};

fn outcome(problem: Problem, text: &[u8], kernel: Kernel) -> Result<Vec<u8>, String> {
    let answer = problem.solve(text, &Options::default().kernel(kernel));
    let mut report = Vec::new();
    let written = answer.map_err(|error| error.to_string())?.write_to(&mut report);
    written.map(|()| report).map_err(|error| error.to_string())
}

/// Two bytes of `data` are the header's settings, and the rest is rows. N is counted here, as a
/// fuzzer would seldom keep it right, and every run would end with the same error.
pub fn compare(problem: Problem, data: &[u8]) {
    let [first, second, rows @ ..] = data else {
        return;
    };
    let lines = rows.split(|byte| b"\r\n".contains(byte));
    let count = lines.filter(|line| !line.trim_ascii().is_empty()).count();
    let header = match problem {
        Problem::Trampoline => format!("{count}\n"),
        _ => format!("{count} {} {}\n", first % 101, second % 101),
    };
    let text = [header.as_bytes(), rows].concat();
    let mut outcomes = Kernel::available().map(|kernel| (kernel, outcome(problem, &text, kernel)));
    let (fastest, expected) = outcomes.next().expect("there is a kernel");
    for (kernel, found) in outcomes {
        assert_eq!(found, expected, "{kernel} against {fastest}");
    }
}
