//! What the page leaves out of the rules. A filter may name someone who was taken out of the standings,
//! so its quoted texts are not shown, nor those of the formulas and parameters that it reads.

use std::ops::Range;

use crate::table::{AppliedRule, RuleKind};

const WITHHELD: &str = "…";

/// The text of each rule, as it may be published.
pub(super) fn published(rules: &[AppliedRule]) -> Vec<String> {
    let mut read_by_filters: Vec<String> = Vec::new();
    let is_private = |rule: &AppliedRule, read: &[String]| match &rule.kind {
        RuleKind::Filter => true,
        RuleKind::Formula(name) | RuleKind::Parameter(name) => read.contains(&folded(name)),
        RuleKind::Other => false,
    };
    // Each round follows the names one formula further.
    loop {
        let known = read_by_filters.len();
        for rule in rules.iter().filter(|rule| !matches!(rule.kind, RuleKind::Parameter(_))) {
            let pieces = pieces(&rule.text, is_private(rule, &read_by_filters));
            for piece in pieces.iter().filter(|piece| piece.is_in_a_filter && !piece.is_quoted) {
                let name = folded(&rule.text[piece.span.clone()]);
                read_by_filters.extend((!read_by_filters.contains(&name)).then_some(name));
            }
        }
        if read_by_filters.len() == known {
            break;
        }
    }
    let text = |rule: &AppliedRule| match (&rule.kind, is_private(rule, &read_by_filters)) {
        (RuleKind::Parameter(name), true) if !is_an_amount(&rule.text) => {
            format!("{name} = {WITHHELD}")
        }
        (RuleKind::Parameter(name), _) => format!("{name} = {}", rule.text),
        (RuleKind::Formula(name), whole) => format!("{name} = {}", redacted(&rule.text, whole)),
        (_, whole) => redacted(&rule.text, whole),
    };
    rules.iter().map(text).collect()
}

/// The formula without the quoted texts after each `where`, or with none if it `is_a_filter`.
pub(super) fn redacted(formula: &str, is_a_filter: bool) -> String {
    let mut shown = formula.to_owned();
    for Piece { span, is_quoted, is_in_a_filter } in pieces(formula, is_a_filter).into_iter().rev()
    {
        if is_quoted && is_in_a_filter && span.len() > 2 {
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
    is_in_a_filter: bool,
}

fn pieces(formula: &str, is_a_filter: bool) -> Vec<Piece> {
    let is_in_word = |sign: char| {
        sign.is_alphanumeric() || sign == '_' || !sign.is_ascii() && !sign.is_whitespace()
    };
    // For each open bracket: whether what stands there now is within a filter.
    let (mut levels, mut pieces, mut start) = (vec![is_a_filter], Vec::new(), 0);
    while let Some(first) = formula[start..].chars().next() {
        let (rest, is_in_a_filter) = (&formula[start..], levels.last() == Some(&true));
        let length = match first {
            '"' | '`' => quoted_length(rest, first),
            _ if is_in_word(first) => rest.find(|sign| !is_in_word(sign)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match first {
            '(' => levels.push(is_in_a_filter),
            ')' if levels.len() > 1 => _ = levels.pop(),
            _ if rest[..length].eq_ignore_ascii_case("where") && levels.len() > 1 => {
                levels.pop();
                levels.push(true);
            }
            _ if matches!(first, '"' | '`') || is_in_word(first) => pieces.push(Piece {
                span: start..start + length,
                is_quoted: first == '"',
                is_in_a_filter,
            }),
            _ => {}
        }
        start += length;
    }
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
