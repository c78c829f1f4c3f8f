//! Checks that each key's values can be compared, and that times and dates have a direction.

use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::remedy::Remedy;
use crate::engine::scan::classifier::RowStatus;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::engine::standings::collector::Collector;
use crate::formula::Key;
use crate::value::{Kind, Style, Value};

pub(crate) struct KeyKinds<'r> {
    keys: &'r [Key],
    examples: SoFar<Vec<KindExample>>,
}

/// The first value of some kind that a key has.
struct KindExample {
    key: usize,
    kind: Kind,
    line: u64,
    text: String,
}

impl<'r> KeyKinds<'r> {
    pub(crate) fn new(keys: &'r [Key]) -> Self {
        Self { keys, examples: SoFar::default() }
    }

    fn admit(&self, example: KindExample) -> Result<(), Error> {
        let (key, mut kinds) = (&self.keys[example.key], self.examples.get());
        let earlier = || kinds.iter().filter(|it| it.key == example.key);
        if earlier().any(|it| it.kind == example.kind) {
            return Ok(());
        }
        let shown = |it: &KindExample| {
            message![format!("{} (", it.kind), quote(&it.text), " on ", line(it.line), ")"]
        };
        let name = key.formula.text.escape_debug();
        if let Some(other) = earlier().find(|it| it.kind.with(example.kind).is_none()) {
            let message = message![
                format!("the key {name} is "),
                shown(other),
                " and also ",
                shown(&example)
            ]
            .about(&example.text);
            return Err(Error::data(example.line, message));
        }
        if !key.is_directed && !matches!(example.kind, Kind::Number | Kind::Truth) {
            let remedy =
                Remedy::GiveDirection { key: name.to_string(), is_date: example.kind.is_date() };
            return Err(Error::rules(
                message![
                    format!("the key {name} is "),
                    shown(&example),
                    ", so it needs a direction: ",
                    remedy
                ]
                .on_line(example.line),
            ));
        }
        kinds.push(example);
        Ok(())
    }
}

impl RowStage for KeyKinds<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let examples = examples(scanner);
        in_turn(move |_, start| {
            let placed = |it: KindExample| KindExample { line: start.line + it.line, ..it };
            examples.into_iter().try_for_each(|example| self.admit(placed(example)))
        })
    }

    fn conclude(self: Box<Self>, collector: &mut Collector) -> Result<(), Error> {
        let examples = self.examples.get();
        let of = |key| {
            let kinds = examples.iter().filter(|it| it.key == key).map(|it| (it.kind, true));
            kinds
                .reduce(|a, b| (a.0.with(b.0).unwrap_or(a.0), false))
                .unwrap_or((Kind::Number, true))
        };
        collector.findings.key_kinds = (0..self.keys.len()).map(of).collect();
        Ok(())
    }
}

fn examples(scanner: &BatchScanner<'_>) -> Vec<KindExample> {
    let mut examples = Vec::new();
    for key in 0..scanner.rules.by.len() {
        let vector = scanner.key_vectors[key].as_deref();
        let mut plain =
            (0..scanner.batch.len()).filter(|&row| scanner.status(row) == RowStatus::Plain);
        let first_plain =
            vector.and_then(|vector| plain.find_map(|row| Some((row, vector.reading(row)?.ok()?))));
        let judged = scanner.judged().filter_map(|(row, keys)| match &keys[key] {
            Value::Scalar(value) => Some((row, value)),
            _ => None,
        });
        let mut seen = [false; 8];
        let firsts =
            judged.filter(|(_, value)| !std::mem::replace(&mut seen[value.kind as usize], true));
        for (row, value) in firsts.chain(first_plain.as_ref().map(|(row, value)| (*row, value))) {
            let (line, text) = (scanner.batch.offset(row).line, value.shown(Style::PLAIN));
            examples.push((row, KindExample { key, kind: value.kind, line, text }));
        }
    }
    // The sides of a match share a line.
    examples.sort_by_key(|&(row, _)| row);
    examples.into_iter().map(|(_, example)| example).collect()
}
