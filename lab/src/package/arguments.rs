//! The arguments that a package gives its programs on a test. A group's hold for all that is in it.

use std::collections::BTreeMap;

use tiebreak_console::Failure;

use super::yaml::Node;
use crate::compare::{Comparison, LetterCase, WordRules};

#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    pub(crate) solution: Vec<String>,
    pub(super) output_validator: Vec<String>,
    /// The only output validator to run, which the legacy format may name.
    pub(super) output_validator_name: Option<String>,
    /// Those of all input validators, and those of single ones by name.
    input_validators: (Vec<String>, BTreeMap<String, Vec<String>>),
}

impl Arguments {
    pub(super) fn changed_by(&self, yaml: &Node) -> Result<Self, Failure> {
        let either =
            |stem: &str| yaml.get(&format!("{stem}_args")).or(yaml.get(&format!("{stem}_flags")));
        let (of_input, of_output) = (either("input_validator"), either("output_validator"));
        let named = |(name, node): (String, Node)| {
            Ok::<_, Failure>((name, node.words()?.unwrap_or_default()))
        };
        let input_validators = match of_input.get("name").text()? {
            Some(name) => (Vec::new(), [named((name, of_input.get("flags")))?].into()),
            None if of_input.is_map() => {
                (Vec::new(), of_input.entries()?.into_iter().map(named).collect::<Result<_, _>>()?)
            }
            None => {
                of_input.words()?.map_or(self.input_validators.clone(), |it| (it, BTreeMap::new()))
            }
        };
        Ok(Self {
            solution: yaml.get("args").words()?.unwrap_or(self.solution.clone()),
            output_validator_name: match of_output.is_present() {
                true => of_output.get("name").text()?,
                false => self.output_validator_name.clone(),
            },
            output_validator: match of_output.is_map() {
                true => of_output.get("flags").words()?.unwrap_or_default(),
                false => of_output.words()?.unwrap_or(self.output_validator.clone()),
            },
            input_validators,
        })
    }

    pub(super) fn named_input_validators(&self) -> impl Iterator<Item = &String> {
        self.input_validators.1.keys()
    }

    /// `name` is that of the validator's file or folder.
    pub(crate) fn of_input_validator(&self, name: &str) -> Vec<String> {
        let (shared, by_name) = &self.input_validators;
        let own = by_name.get(name).or_else(|| by_name.get(name.rsplit_once('.')?.0));
        [&own.unwrap_or(shared)[..], &self.solution].concat()
    }
}

/// Whether one tolerance is given twice, which 2025-09 forbids.
pub(super) fn repeats_a_tolerance(arguments: &[String]) -> bool {
    ["float_absolute_tolerance", "float_relative_tolerance"].iter().any(|kind| {
        arguments.iter().filter(|word| word == kind || *word == "float_tolerance").count() > 1
    })
}

/// What the default output validator does with these arguments.
pub(super) fn comparison(arguments: &[String]) -> Result<Comparison, String> {
    let mut rules = WordRules { case: LetterCase::IgnoredInAscii, ..WordRules::default() };
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let mut tolerance = || {
            let number = words
                .next()
                .and_then(|it| it.parse().ok())
                .filter(|it: &f64| it.is_finite() && *it >= 0.0);
            number.map(Some).ok_or_else(|| format!("{word} needs a number, 0 or more"))
        };
        match word.as_str() {
            "case_sensitive" => rules.case = LetterCase::Counts,
            "space_change_sensitive" => rules.spaces_count = true,
            "float_absolute_tolerance" => rules.absolute = tolerance()?,
            "float_relative_tolerance" => rules.relative = tolerance()?,
            "float_tolerance" => rules = rules.within(tolerance()?),
            _ => return Err(format!("the default output validator has no argument {word}")),
        }
    }
    if rules.relative.is_some_and(|tolerance| tolerance >= 1.0) {
        return Err(
            "a relative tolerance of 1 or more passes almost any number: write 1e-6 for six digits"
                .into(),
        );
    }
    Ok(Comparison::Words(rules))
}
