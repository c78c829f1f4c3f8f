//! Choosing the stages that some rules need, and running them.

use std::sync::Arc;

use super::binding::rules::{BoundRules, Requirement, Top};
use super::checks;
use super::group::competitors::KnownNames;
use super::pass::scan;
use super::scan::stage::{RankedStage, RowStage, Stage};
use super::stages::{
    Allocate, Byes, Choices, CountCondition, Derive, ExplainLeftOut, Filter, FindExplained,
    FinishTotals, Formats, Grouping, Keep, KeyKinds, Membership, NoCourse, NoteSummaryRows,
    ReadKeys, Require, RequireTopPlaces, Review, RowsAfter, TopPlaces, Totals, Unranked, Window,
};
use super::standings::collector::{Collector, Findings};
use super::standings::details::Details;
use super::standings::ranking::Ranking;
use super::standings::report::Ranked;
use crate::formula::Needs;
use crate::table::{Source, Table};
use crate::{Error, Options};

/// What the passes over a whole table found before its rows, or its competitors, are ranked.
#[derive(Default)]
pub(super) struct Earlier {
    pub(super) findings: Findings,
    pub(super) details: Details,
}

/// Ranks the rows of a source. Unless `keeps_all_rows`, those behind the cutoff may be dropped.
pub(super) fn rank_rows(
    source: impl Source,
    mut rules: BoundRules,
    earlier: Earlier,
    options: &Options,
    keeps_all_rows: bool,
) -> Result<Ranked, Error> {
    // A rank for each row is no table for readers.
    if !rules.is_by_row {
        let notes = rules.check_labels(&earlier.details.events)?;
        rules.notes.extend(notes);
    }
    let (rules, mut earlier) = (Arc::new(rules), Some(earlier));
    let options = source.schema().with_its_blocks(*options);
    let (mut source, mut pass, mut ranking) = (Some(source), Vec::new(), None);
    for stage in plan(&rules, options, keeps_all_rows) {
        match stage {
            Stage::Row(stage) => pass.push(stage),
            Stage::Order => {
                let source = source.take().expect("a plan orders its rows once");
                let Earlier { mut findings, details } = earlier.take().unwrap_or_default();
                findings.notes.extend_from_slice(&rules.notes);
                let mut collector =
                    scan(source, std::mem::take(&mut pass), &rules, &findings.notes, &options)?;
                collector.findings.counters.absorb(findings.counters);
                if rules.program.has_competitors || rules.is_unpivoted() {
                    collector.findings.set_aside_lines = findings.set_aside_lines;
                }
                collector.findings.has_decimal_comma |= findings.has_decimal_comma;
                ranking =
                    Some(Ranking { details, ..Ranking::new(rules.clone(), collector, options) });
            }
            Stage::Ranked(stage) => {
                stage.run(ranking.as_mut().expect("it is planned after the order"))?
            }
        }
    }
    Ok(Ranked::new(ranking.expect("every plan orders its rows")))
}

/// Checks a sheet's own rows, before `--unpivot` makes several of each. The `rules` are those
/// [for the sheet](BoundRules::for_the_sheet).
pub(super) fn check_own_rows(
    sheet: &Table,
    rules: &BoundRules,
    options: &Options,
) -> Result<Findings, Error> {
    let (mut pass, mut rows) = (checks::on_sheet_rows(rules), sheet.clone());
    pass.push(Box::new(NoteSummaryRows));
    pass.extend(rules.filters.iter().map(|filter| Box::new(Filter(filter)) as Box<dyn RowStage>));
    rows.notes.clear();
    Ok(scan(&rows, pass, rules, &[], options)?.findings)
}

/// Finds which rows count, and with `--each` whose they are. It then also checks them, as the
/// ranking will see only one row of each competitor.
pub(super) fn find_competitors(
    source: impl Source,
    after: RowsAfter<'_>,
    rules: &BoundRules,
    known: &KnownNames,
    options: &Options,
) -> Result<Collector, Error> {
    let mut pass: Vec<Box<dyn RowStage + '_>> = Vec::new();
    if !rules.gathered.byes.is_empty() {
        pass.push(Box::new(Byes));
    }
    pass.extend(checks::on_first_rows(rules));
    if rules.program.has_competitors {
        pass.push(Box::new(Formats::new(rules)));
        pass.extend(checks::on_rows(rules));
    }
    pass.extend(
        rules
            .filters
            .iter()
            .filter(|it| !it.gathers)
            .map(|it| Box::new(Filter(it)) as Box<dyn RowStage>),
    );
    pass.extend(checks::on_places(rules));
    let of_rows = rules
        .requirements
        .iter()
        .filter(|it| rules.program.has_competitors && !it.condition.gathers);
    pass.extend(of_rows.map(|it| Box::new(Require(it)) as Box<dyn RowStage>));
    pass.push(Box::new(Membership::new(rules, (after, *options), known)));
    scan(source, pass, rules, &[], options)
}

/// Of two faults in one row, the earlier stage's is told. Notes come in this order too.
fn plan(rules: &BoundRules, options: Options, keeps_all_rows: bool) -> Vec<Stage<'_>> {
    fn row<'r>(stage: impl RowStage + 'r) -> Stage<'r> {
        Stage::Row(Box::new(stage))
    }
    fn ranked<'r>(stage: impl RankedStage + 'r) -> Stage<'r> {
        Stage::Ranked(Box::new(stage))
    }
    let top_formula = match &rules.top {
        Some(Top::Formula(formula)) => Some(formula),
        _ => None,
    };
    let has_totals = |needs| rules.totals.iter().any(|total| total.needs == needs);
    let explains = rules.explain.is_some();
    let needs_all_rows =
        keeps_all_rows || explains || rules.program.needs_whole_group || has_totals(Needs::Order);
    let prunes = matches!(rules.top, Some(Top::Places(_) | Top::Formula(_))) && !needs_all_rows;

    let are_rows = !rules.program.has_competitors;
    let filters = || rules.filters.iter().filter(move |it| are_rows || it.gathers);
    let mut stages = Vec::new();
    if are_rows {
        stages.extend((!rules.gathered.byes.is_empty()).then(|| row(Byes)));
        stages.extend(checks::on_first_rows(rules).into_iter().map(Stage::Row));
        stages.push(row(Formats::new(rules)));
    }
    stages.extend(filters().map(|it| row(Filter(it))));
    let requirements = rules.requirements.iter().filter(|Requirement { condition, .. }| {
        are_rows || condition.gathers && rules.program.is_of_the_ranked(condition)
    });
    stages.extend(requirements.map(|it| row(Require(it))));
    stages.extend(rules.derives(Needs::Row).then(|| row(Derive)));
    stages.extend((!rules.per.is_empty()).then(|| row(Grouping::new(rules))));
    stages.push(row(KeyKinds::new(&rules.by)));
    stages.extend(top_formula.map(|it| row(TopPlaces::of_top(it))));
    if let Some(seats) = &rules.seats {
        stages.extend([
            row(NoCourse(seats)),
            row(TopPlaces::of_seats(&seats.count)),
            row(Choices::new(rules, seats)),
        ]);
    }
    stages.extend(rules.unranked.as_ref().map(|it| row(Unranked(it))));
    stages.extend(checks::on_places(rules).into_iter().map(Stage::Row));
    stages.push(row(ReadKeys));
    stages.extend(are_rows.then(|| checks::on_rows(rules)).into_iter().flatten().map(Stage::Row));
    stages.extend(checks::on_keys(rules).into_iter().map(Stage::Row));
    stages.extend(has_totals(Needs::Row).then(|| row(Totals(&rules.totals))));
    stages.extend((explains && filters().next().is_some()).then(|| row(ExplainLeftOut)));
    stages.extend([row(Keep::new(rules, options, prunes)), Stage::Order]);
    stages.extend(rules.seats.as_ref().map(|seats| ranked(Allocate(seats))));
    stages.extend(top_formula.map(|it| ranked(RequireTopPlaces(it))));
    stages.extend((0..rules.program.conditions.len()).map(|at| ranked(CountCondition(at))));
    stages
        .extend((rules.derives(Needs::Order) || has_totals(Needs::Order)).then(|| ranked(Window)));
    stages.extend((!rules.totals.is_empty()).then(|| ranked(FinishTotals)));
    stages.push(ranked(Review));
    stages.extend(explains.then(|| ranked(FindExplained)));
    stages
}

#[cfg(test)]
mod tests {
    use super::{BoundRules, Stage, plan};
    use crate::Options;
    use crate::engine::binding::settings::{RankOptions, Shape};
    use crate::table::{Dialect, Schema};

    fn stages(rules: &RankOptions) -> String {
        let schema = Schema {
            names: vec!["a".into()],
            header_line: None,
            dialect: Dialect::PLAIN,
            locale: None,
            columns: None,
            workbook: Default::default(),
            unpivot: None,
        };
        let rules = BoundRules::bind(rules, &schema, &Shape::default()).unwrap();
        let name = |stage: &Stage<'_>| match stage {
            Stage::Row(stage) => stage.name(),
            Stage::Order => "Order",
            Stage::Ranked(stage) => stage.name(),
        };
        let short =
            |name: &'static str| name.split('<').next().unwrap().rsplit(':').next().unwrap();
        plan(&rules, Options::default(), false)
            .iter()
            .map(name)
            .map(short)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn a_formula_goes_in_the_earliest_stage_that_has_what_it_needs() {
        let deriving = |formula: &str| {
            let (derived, totals) = (vec![("b".into(), formula.into())], vec!["b".into()]);
            stages(&RankOptions { by: Some("a".into()), derived, totals, ..Default::default() })
        };
        let [before, after] = ["2 * a", "count(a > 1)"].map(deriving);
        let [(before, none), (_, after)] =
            [&before, &after].map(|it| it.split_once(" Order ").unwrap());
        assert!(before.contains("Derive") && before.contains("Totals") && !none.contains("Window"));
        assert!(after.starts_with("CountCondition Window"), "{after}");
    }
}
