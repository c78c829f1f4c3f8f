//! A group of tests, and how its verdict and its score are to be found.

use tiebreak_console::Failure;

use super::yaml::Node;

pub(super) const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range input_validator_flags \
    output_validator_flags max_score score_aggregation static_validation_score require_pass args input_validator_args \
    static_validator_args output_validator_args input_visualizer_args output_visualizer_args full_feedback scoring";
/// Those under the draft's `scoring`.
pub(super) const NESTED_KEYS: &str = "score aggregation require_pass require-pass";

pub(super) struct Group {
    /// Its path under `data/`, which for that folder itself is empty.
    pub(super) name: String,
    pub(super) items: Vec<Item>,
    /// Whether it has a `test_group.yaml` or a `testdata.yaml`.
    pub(super) has_settings: bool,
    pub(super) grading: Grading,
    pub(super) scoring: Scoring,
}

impl Group {
    pub(super) fn cases(&self) -> Vec<usize> {
        self.items.iter().flat_map(Item::cases).collect()
    }

    /// Those directly in it.
    pub(super) fn groups(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::Group(group) => Some(group),
            Item::Case(_) => None,
        })
    }

    /// The groups at any depth, each before those in it.
    pub(super) fn descendants(&self) -> Vec<&Self> {
        self.groups().flat_map(|group| [group].into_iter().chain(group.descendants())).collect()
    }
}

pub(super) enum Item {
    /// Its place among all cases.
    Case(usize),
    Group(Group),
}

impl Item {
    pub(super) fn cases(&self) -> Vec<usize> {
        match self {
            Self::Case(at) => vec![*at],
            Self::Group(group) => group.cases(),
        }
    }
}

/// The legacy format's way. A group has its parent's values unless it gives its own.
#[derive(Clone)]
pub(super) struct Grading {
    pub(super) stops_at_a_failure: bool,
    pub(super) is_custom: bool,
    pub(super) flags: Vec<String>,
    pub(super) accept_score: f64,
    pub(super) reject_score: f64,
    pub(super) range: [f64; 2],
}

impl Default for Grading {
    fn default() -> Self {
        let range = [f64::NEG_INFINITY, f64::INFINITY];
        Self {
            stops_at_a_failure: true,
            is_custom: false,
            flags: Vec::new(),
            accept_score: 1.0,
            reject_score: 0.0,
            range,
        }
    }
}

impl Grading {
    pub(super) fn is_set_in(yaml: &Node) -> bool {
        ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"]
            .iter()
            .any(|key| yaml.get(key).is_present())
    }

    pub(super) fn changed_by(&self, yaml: &Node) -> Result<Self, Failure> {
        let choice = |key: &str, [yes, no]: [&str; 2]| match yaml.get(key).text()? {
            Some(word) if word != yes && word != no => {
                Err(yaml.get(key).fault(format_args!("expected {yes} or {no}")))
            }
            word => Ok(word.map(|it| it == yes)),
        };
        let range = match yaml.get("range").numbers()?[..] {
            [] => self.range,
            [low, high] if low <= high => [low, high],
            _ => return Err(yaml.get("range").fault("expected two numbers, the lower first")),
        };
        Ok(Self {
            stops_at_a_failure: choice("on_reject", ["break", "continue"])?
                .unwrap_or(self.stops_at_a_failure),
            is_custom: choice("grading", ["custom", "default"])?.unwrap_or(self.is_custom),
            flags: yaml.get("grader_flags").words()?.unwrap_or(self.flags.clone()),
            accept_score: yaml.get("accept_score").number()?.unwrap_or(self.accept_score),
            reject_score: yaml.get("reject_score").number()?.unwrap_or(self.reject_score),
            range,
        })
    }
}

/// The way of 2025-09, and of the draft, which had these under the key `scoring`.
pub(super) struct Scoring {
    pub(super) maximum: Maximum,
    pub(super) aggregation: Aggregation,
    /// The groups that must be passed for this one to be run.
    pub(super) required: Vec<String>,
    /// Whether any of these is given.
    pub(super) is_set: bool,
    /// Whether they are given in the draft's way, in which every folder is a group.
    pub(super) is_nested_form: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Maximum {
    Unstated,
    Unbounded,
    Of(f64),
}

impl Maximum {
    /// `None` is unbounded.
    pub(super) fn or(self, usual: Option<f64>) -> Option<f64> {
        match self {
            Self::Unstated => usual,
            Self::Unbounded => None,
            Self::Of(most) => Some(most),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aggregation {
    PassFail,
    Sum,
    Min,
}

impl Scoring {
    pub(super) fn of(yaml: &Node, is_secret: bool) -> Result<Self, Failure> {
        let nested = yaml.get("scoring");
        let most = yaml.get("max_score").or(nested.get("score"));
        let aggregation = yaml.get("score_aggregation").or(nested.get("aggregation"));
        let required =
            yaml.get("require_pass").or(nested.get("require_pass")).or(nested.get("require-pass"));
        Ok(Self {
            is_set: [&most, &aggregation, &required].iter().any(|node| node.is_present()),
            is_nested_form: nested.is_present(),
            maximum: match most.text()?.as_deref() {
                Some("unbounded") => Maximum::Unbounded,
                _ => match most.number()? {
                    None => Maximum::Unstated,
                    Some(number) if number >= 0.0 => Maximum::Of(number),
                    Some(_) => {
                        return Err(most.fault("expected unbounded, or a number that is 0 or more"));
                    }
                },
            },
            aggregation: match aggregation.text()?.as_deref() {
                None if is_secret => Aggregation::Sum,
                None | Some("pass-fail") => Aggregation::PassFail,
                Some("sum") => Aggregation::Sum,
                Some("min") => Aggregation::Min,
                Some(_) => return Err(aggregation.fault("expected pass-fail, sum or min")),
            },
            required: required.words()?.unwrap_or_default(),
        })
    }
}
