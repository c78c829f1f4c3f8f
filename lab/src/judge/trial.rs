//! One input that a solution is tried on.

use tiebreak_data_gen::Recipe;

use super::case::Case;

/// Trials run stage by stage, so that the first failure is small and is one that a judge can test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Sample,
    Edge,
    Random,
    Largest,
    /// Inputs that the statement neither promises nor rules out.
    Open,
}

impl Stage {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Sample => "sample",
            Self::Edge => "edge",
            Self::Random => "random",
            Self::Largest => "largest",
            Self::Open => "open",
        }
    }
}

pub(crate) struct Trial {
    pub(crate) stage: Stage,
    pub(crate) name: String,
    pub(crate) rows: u64,
    source: Source,
}

enum Source {
    Built(Case),
    Generated(Recipe),
}

impl Trial {
    pub(super) fn built(stage: Stage, name: impl Into<String>, case: Case) -> Self {
        let rows = case.rows.len() as u64;
        Self { stage, name: name.into(), rows, source: Source::Built(case) }
    }

    pub(super) fn generated(stage: Stage, name: &str, rows: u64, recipe: Recipe) -> Self {
        Self { stage, name: name.to_owned(), rows, source: Source::Generated(recipe) }
    }

    pub(crate) fn text(&self) -> Vec<u8> {
        match &self.source {
            Source::Built(case) => case.text(),
            Source::Generated(recipe) => recipe.to_vec(),
        }
    }
}
