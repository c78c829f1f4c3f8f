//! What the page leaves out of the rules. A filter or a test such as `name == "Bo"` may name someone who
//! is not in the standings, so its quoted texts are private, as are those of the formulas and parameters
//! that it reads.

use std::ops::Range;

use crate::table::{AppliedRule, RuleKind};

const WITHHELD: &str = "…";

/// The text of each rule, as it may be published.
pub(super) fn published(rules: &[AppliedRule]) -> Vec<String> {
    let mut private_names: Vec<String> = Vec::new();
    let is_private = |rule: &AppliedRule, read: &[String]| match &rule.kind {
        RuleKind::Filter => true,
        RuleKind::Formula(name) | RuleKind::Parameter(name) => read.contains(&folded(name)),
        RuleKind::Other => false,
    };
    // Each round follows the names one formula further.
    loop {
        let known = private_names.len();
        for rule in rules.iter().filter(|rule| !matches!(rule.kind, RuleKind::Parameter(_))) {
            let pieces = pieces(&rule.text, is_private(rule, &private_names));
            for piece in pieces.iter().filter(|piece| piece.is_private && !piece.is_quoted) {
                let name = folded(&rule.text[piece.span.clone()]);
                private_names.extend((!private_names.contains(&name)).then_some(name));
            }
        }
        if private_names.len() == known {
            break;
        }
    }
    let text = |rule: &AppliedRule| match (&rule.kind, is_private(rule, &private_names)) {
        (RuleKind::Parameter(name), true) if !is_an_amount(&rule.text) => {
            format!("{name} = {WITHHELD}")
        }
        (RuleKind::Parameter(name), _) => format!("{name} = {}", rule.text),
        (RuleKind::Formula(name), whole) => format!("{name} = {}", redacted(&rule.text, whole)),
        (_, whole) => redacted(&rule.text, whole),
    };
    rules.iter().map(text).collect()
}

pub(super) fn quotes_private_text(formula: &str) -> bool {
    redacted(formula, false) != formula
}

/// The formula without its private texts, which are all of them if it `is_private` as a whole.
fn redacted(formula: &str, is_private: bool) -> String {
    let mut shown = formula.to_owned();
    for Piece { span, is_quoted, is_private } in pieces(formula, is_private).into_iter().rev() {
        if is_quoted && is_private && span.len() > 2 {
            shown.replace_range(span, &format!("\"{WITHHELD}\""));
        }
    }
    shown
}

/// A pass mark or a time limit is a rule that readers need, and names nobody.
fn is_an_amount(value: &str) -> bool {
    let digits = value.trim().trim_start_matches('-');
    digits.chars().all(|sign| sign.is_ascii_digit() || ".,:%".contains(sign))
}

fn folded(name: &str) -> String {
    name.trim().trim_matches('`').trim().to_lowercase()
}

/// A name or a quoted text in a formula.
struct Piece {
    span: Range<usize>,
    is_quoted: bool,
    is_private: bool,
}

/// The formula, or what is within a pair of brackets.
struct Level {
    /// Whether what follows is in a filter.
    is_filter: bool,
    /// The first piece after the latest comma, `and` or `or`, and whether `=`, `!=` or `in` came since.
    clause_start: usize,
    is_a_test: bool,
}

impl Level {
    fn new(is_filter: bool, clause_start: usize) -> Self {
        Self { is_filter, clause_start, is_a_test: false }
    }

    /// Ends a clause with the last of the `pieces`.
    fn end_clause(&mut self, pieces: &mut [Piece]) {
        if self.is_filter || self.is_a_test {
            pieces[self.clause_start..].iter_mut().for_each(|piece| piece.is_private = true);
        }
        *self = Self::new(self.is_filter, pieces.len());
    }
}

fn pieces(formula: &str, is_private: bool) -> Vec<Piece> {
    let is_in_word = |sign: char| {
        sign.is_alphanumeric() || sign == '_' || !sign.is_ascii() && !sign.is_whitespace()
    };
    let (mut level, mut outer) = (Level::new(is_private, 0), Vec::new());
    let (mut pieces, mut start) = (Vec::new(), 0);
    while let Some(first) = formula[start..].chars().next() {
        let rest = &formula[start..];
        let length = match first {
            '"' | '`' => quoted_length(rest, first),
            _ if is_in_word(first) => rest.find(|sign| !is_in_word(sign)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match &*rest[..length].to_ascii_lowercase() {
            "(" => outer.push(std::mem::replace(&mut level, Level::new(false, pieces.len()))),
            ")" => {
                level.end_clause(&mut pieces);
                level = outer.pop().unwrap_or(level);
            }
            "," | "and" | "or" => level.end_clause(&mut pieces),
            "where" => {
                level.end_clause(&mut pieces);
                level.is_filter = true;
            }
            "=" | "in" => level.is_a_test |= !formula[..start].ends_with(['<', '>']),
            _ if matches!(first, '"' | '`') || is_in_word(first) => pieces.push(Piece {
                span: start..start + length,
                is_quoted: first == '"',
                is_private: false,
            }),
            _ => {}
        }
        start += length;
    }
    level.end_clause(&mut pieces);
    pieces
}

/// The length of the quoted text that opens `rest`, in which a doubled `quote` stands for itself.
fn quoted_length(rest: &str, quote: char) -> usize {
    let mut end = 0;
    while rest[end..].starts_with(quote) {
        end = rest[end + 1..].find(quote).map_or(rest.len(), |inside| end + inside + 2);
    }
    end
}
