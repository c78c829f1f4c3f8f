//! `--label`: the words that readers see in place of a name.

use super::output::Content;
use super::rules::BoundRules;
use super::settings::Label;
use crate::Error;
use crate::base::message::{message, option, quote};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::base::text::{folded, nearest};

impl BoundRules {
    /// Letter case and blanks count only where another column has just the label's name.
    pub(crate) fn label(&self, name: &str) -> Option<&str> {
        let is_taken = |label: &Label| self.named.iter().any(|own| own.0.trim() == label.name);
        let fits = |label: &&Label| {
            label.name == name.trim() || folded(&label.name) == folded(name) && !is_taken(label)
        };
        let words = self.labels.iter().rev().find(fits)?.words.as_str();
        (!words.is_empty()).then_some(words)
    }

    /// That of a column of the standings. One of several `across()` is named for its event and its value.
    pub(crate) fn column_label(&self, column: usize) -> Option<String> {
        self.label(&self.output[column].0).map(Into::into).or_else(|| {
            (self.spreads.len() > 1).then_some(())?;
            let own = self.event_columns.binary_search_by_key(&column, |own| own.column).ok()?;
            let own = &self.event_columns[own];
            let value = self.spreads[own.spread].value.text.trim_matches('`');
            let event = self.output[column].0.strip_suffix(value)?.trim_end();
            let [event, value] = [event, value].map(|name| self.label(name).unwrap_or(name));
            Some(format!("{event} {value}"))
        })
    }

    /// Fails if a label names nothing, or warns if it is a rule file's. The `events` must be known.
    pub(crate) fn check_labels(&self, events: &[String]) -> Result<Vec<Note>, Error> {
        let is_ranked = self.output.iter().any(|column| column.1 == Content::Rank);
        let names = || {
            let columns = self.named.iter().map(|column| column.0.as_str());
            let columns = columns.chain(self.output.iter().map(|column| column.0.as_str()));
            let keys = self.by.iter().map(|key| key.formula.text.as_str());
            let parts = self.program.gatherings.iter().map(|gathering| gathering.text.as_str());
            let others = events.iter().map(String::as_str).chain((!is_ranked).then_some("rank"));
            columns.chain(keys).chain(parts).chain(others)
        };
        let mut notes = Vec::new();
        for label in self.labels.iter().filter(|label| !label.words.is_empty()) {
            let own = folded(&label.name);
            // A rule file's label for the rank has no use once the rank is renamed.
            if names().any(|name| folded(name) == own) || label.is_filed && own == "rank" {
                continue;
            }
            let advice = nearest(&label.name, names())
                .map(|near| message![": ", Remedy::UseName(near.trim().into())]);
            let cause =
                message![option("label"), ": no column or key is called ", quote(&label.name)];
            let cause = advice.into_iter().fold(cause, |cause, advice| message![cause, advice]);
            if !label.is_filed {
                return Err(Error::rules(cause));
            }
            notes.push(Note::warning(cause));
        }
        Ok(notes)
    }
}
