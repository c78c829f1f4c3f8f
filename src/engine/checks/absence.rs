//! `absence`: a missing result that gains a place, or that costs one at the cutoff.

use super::{Check, Look};
use crate::Error;
use crate::base::message::{message, option};
use crate::base::text::{counted, one_line};
use crate::engine::gather::World;
use crate::engine::rules::BoundRules;
use crate::formula::{Expr, Gathering, How, Level, Reducer, Reduction};
use crate::value::{Combine, Operator, Summary};

pub(crate) static CHECK: Check = Check {
    name: "absence",
    help: "A missing result that gains a place, or that costs one at the cutoff",
    looks: &[Look::Gathered(staying_away)],
};

/// Where the lowest sum wins, a competitor with fewer rows has an edge.
fn staying_away(world: &mut World<'_>) -> Result<(), Error> {
    let Some((Reduction { counts, picks, .. }, summary)) = lowest_sum(world.rules) else {
        return Ok(());
    };
    // Of the best five, a sixth row changes no count.
    let limits = picks.iter().map(|it| &it.1).chain(counts.iter().filter(|_| summary.counts == 1));
    let most = limits
        .filter_map(|it| if let Expr::Constant(n) = &it.expr { n.as_count() } else { None })
        .min()
        .unwrap_or(usize::MAX);
    let (rows, groups) = (
        world.tables.competitors.rows(),
        world.named_groups(Level::Competitor, &world.rules.per_formulas)?.0,
    );
    let mut counts = vec![None; groups.count];
    let differs = |(competitor, &group): (usize, &u32)| {
        let own = rows.get(competitor).len();
        Some([*counts[group as usize].get_or_insert(own), own])
            .filter(|it| it[0].min(most) != it[1].min(most))
    };
    groups.of.iter().enumerate().find_map(differs).map_or(Ok(()), |[a, b]| {
        let opening = format!(
            "the lowest {} wins, but one competitor has {} and another {b}, so staying away pays: ",
            one_line(&world.rules.by[0].formula.text),
            counted(a, "row")
        );
        Err(CHECK.refusal(
            None,
            message![
                opening,
                option("across"),
                " adds the rows that are lacking, for coalesce() to score"
            ],
        ))
    })
}

/// The sum of each competitor's rows that decides the ranks, if the lowest wins and rows may be lacking.
/// Such rules keep the whole table.
pub(in crate::engine) fn lowest_sum(rules: &BoundRules) -> Option<(&Reduction, &'static Summary)> {
    let (key, program) = (&rules.by[0], &rules.program);
    // A penalty that is added changes nothing.
    let is_a_penalty = |(operator, term): &(Operator, Expr)| {
        let is_gathered = |part: &&Expr| matches!(part, Expr::Held(slot) if !matches!(program.gatherings[*slot].how, How::Steady(_)));
        matches!(operator, Operator::Add | Operator::Subtract)
            && !program.own_parts(term).iter().any(is_gathered)
    };
    let first = match program.unnamed(&key.formula.expr) {
        Expr::Arithmetic(first, steps) if steps.iter().all(is_a_penalty) => program.unnamed(first),
        whole => whole,
    };
    let Expr::Held(slot) = first else { return None };
    let Gathering {
        how: How::Reduce(reduction @ Reduction { function: Reducer::Summary(summary), .. }),
        per: None,
        ..
    } = &program.gatherings[*slot]
    else {
        return None;
    };
    if summary.combine != Combine::Sum || key.is_descending || rules.event.is_some() {
        return None;
    }
    Some((reduction, summary))
}
