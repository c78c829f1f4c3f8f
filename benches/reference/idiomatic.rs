//! Each problem as a practised Rust programmer would write it: read everything, split on white
//! space, sort, and write through a buffer.
//!
//! Usage: idiomatic fame|virtue|trampoline < input

use std::cmp::Reverse;
use std::io::{self, BufWriter, Write};
use std::str::SplitAsciiWhitespace;

struct Tokens<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Tokens<'a> {
    fn word(&mut self) -> &'a str {
        self.0.next().expect("the input ends too soon")
    }

    fn number(&mut self) -> u32 {
        self.word().parse().expect("not a number")
    }
}

fn fame(mut input: Tokens, out: &mut impl Write) -> io::Result<()> {
    let (count, good, places) = (input.number(), input.number(), input.number());
    let mut students: Vec<_> = (0..count).map(|_| (input.word(), input.number())).collect();
    let voucher = |&(_, score): &(&str, u32)| match score {
        _ if score >= good => 50,
        60.. => 20,
        _ => 0,
    };
    writeln!(out, "{}", students.iter().map(voucher).sum::<u64>())?;
    students.sort_unstable_by_key(|&(account, score)| (Reverse(score), account));
    let mut rank = 1;
    for tied in students.chunk_by(|a, b| a.1 == b.1) {
        if rank > places as usize {
            break;
        }
        for (account, score) in tied {
            writeln!(out, "{rank} {account} {score}")?;
        }
        rank += tied.len();
    }
    Ok(())
}

fn virtue(mut input: Tokens, out: &mut impl Write) -> io::Result<()> {
    let (count, low, high) = (input.number(), input.number(), input.number());
    let mut admitted: Vec<_> = (0..count)
        .map(|_| (input.number(), input.number(), input.number()))
        .filter(|&(_, virtue, talent)| virtue >= low && talent >= low)
        .collect();
    admitted.sort_unstable_by_key(|&(id, virtue, talent)| {
        let class = match (virtue >= high, talent >= high) {
            (true, true) => 1,
            (true, false) => 2,
            _ if virtue >= talent => 3,
            _ => 4,
        };
        (class, Reverse(virtue + talent), Reverse(virtue), id)
    });
    writeln!(out, "{}", admitted.len())?;
    for (id, virtue, talent) in admitted {
        writeln!(out, "{id:08} {virtue} {talent}")?;
    }
    Ok(())
}

fn trampoline(mut input: Tokens, out: &mut impl Write) -> io::Result<()> {
    let mut teams: Vec<_> = (0..input.number())
        .map(|_| {
            let (code, solved) = (input.word(), input.number());
            let mut marks: [u32; 6] = std::array::from_fn(|_| input.number());
            marks.sort_unstable();
            (code, 10 * solved + marks[1..5].iter().sum::<u32>())
        })
        .collect();
    teams.sort_by_key(|&(_, score)| Reverse(score));
    for (code, score) in teams.iter().take_while(|team| team.1 >= teams[2].1) {
        writeln!(out, "{code} {score}")?;
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let input = Tokens(text.split_ascii_whitespace());
    let mut out = BufWriter::new(io::stdout().lock());
    match std::env::args().nth(1).as_deref() {
        Some("fame") => fame(input, &mut out)?,
        Some("virtue") => virtue(input, &mut out)?,
        Some("trampoline") => trampoline(input, &mut out)?,
        _ => return Err(io::Error::other("name fame, virtue or trampoline")),
    }
    out.flush()
}
