//! The option that would accept an output which differs from the answer only in its form.

use super::Comparison;
use super::words::{Decimal, LetterCase, WordRules};

/// In ascending order.
const TOLERANCES: [&str; 6] = ["1e-9", "1e-6", "1e-4", "1e-3", "1e-2", "1e-1"];

impl Comparison {
    /// A sentence, for outputs that differ under this comparison.
    pub(crate) fn hint(self, expected: &[u8], actual: &[u8]) -> Option<String> {
        let accepts = |rules: WordRules| rules.clashes(expected, actual).next().is_none();
        let say = |what: &str, advice: &str| {
            Some(format!("Only {what}. If the judge allows that, {advice}."))
        };
        let rules = match self {
            Self::Words(rules) => rules,
            Self::Strict if Self::Forgiving.first_difference(expected, actual).is_none() => {
                return say("the ends of lines differ", "leave out --strict");
            }
            _ => WordRules::default(),
        };
        let any_case = WordRules { case: LetterCase::Ignored, ..rules };
        if accepts(rules) {
            return say("blanks and line breaks differ", "use --tokens");
        }
        if accepts(any_case) {
            return say("letter case differs", "use --ignore-case");
        }
        let are_rounded =
            any_case.clashes(expected, actual).all(|it| differ_by_rounding(it) == Some(true));
        (rules.absolute.is_none() && are_rounded).then_some(())?;
        let tolerance =
            TOLERANCES.into_iter().find(|it| accepts(any_case.within(it.parse().ok())))?;
        let case =
            if accepts(rules.within(tolerance.parse().ok())) { "" } else { " --ignore-case" };
        say(
            "the way of writing or rounding numbers differs",
            &format!("use --tolerance {tolerance}{case}, or the statement's own tolerance"),
        )
    }
}

/// Two whole numbers that differ never do, however close they are.
fn differ_by_rounding(words: [&[u8]; 2]) -> Option<bool> {
    let [a, b] = [Decimal::of(words[0])?, Decimal::of(words[1])?];
    let (powers, error) = ([a.parts()?.1, b.parts()?.1], (a.float - b.float).abs());
    let (finer, coarser) = (powers[0].min(powers[1]), powers[0].max(powers[1]));
    let is_rounded = finer < coarser && coarser < 0 && error <= 0.51 * 10f64.powi(coarser);
    let is_noise = finer < 0 && error <= 1e-6 * a.float.abs().max(1.0);
    Some(is_rounded || is_noise || error == 0.0 && a.float.abs() < 1e15)
}
