//! The rules, bound to one table's columns.

use std::ops::Range;

use super::applied::applied_rules;
use super::output::{Content, Output, Spread, SpreadColumn, hidden_columns, output};
use super::settings::{AtCutoff, Label, RankOptions, Shape, TieStyle};
use super::word_values::reader_for;
use crate::Error;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::formula::{
    Binder, Expr, Field, Formula, FormulaText, Frame, Gathered, How, Key, Names, Needs, Program,
    Target, Type, items, listed_columns,
};
use crate::table::{AppliedRule, Batch, CellReader, Schema};
use crate::value::{Kind, Number};

pub(crate) enum Top {
    Places(usize),
    Percent(Number),
    /// Each group has its own number of places.
    Formula(Formula),
}

/// A condition of `--require`, and what a rule file says where it is not met.
pub(crate) struct Requirement {
    pub(crate) message: Option<String>,
    pub(crate) condition: Formula,
}

pub(crate) struct BoundRules {
    /// The names of the checks that are turned off.
    pub(crate) allowed: Vec<&'static str>,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) program: Program,
    /// Those of `--sides`, for the checks. Each side's row still has the cells that they read.
    pub(crate) side_formulas: Vec<Formula>,
    pub(crate) reader: CellReader,
    pub(crate) by: Vec<Key>,
    pub(crate) then: Vec<Key>,
    pub(crate) filters: Vec<Formula>,
    pub(crate) unranked: Option<Formula>,
    pub(crate) per: Vec<(String, Target)>,
    pub(crate) each: Vec<(String, Target)>,
    /// The same columns as formulas, and that of `--across`.
    pub(crate) per_formulas: Vec<Formula>,
    pub(crate) each_formulas: Vec<Formula>,
    pub(crate) event: Option<Formula>,
    pub(crate) top: Option<Top>,
    pub(crate) ties: TieStyle,
    pub(crate) at_cutoff: AtCutoff,
    pub(crate) totals: Vec<Formula>,
    pub(crate) explain: Option<Formula>,
    /// The input's columns and then the derived ones, each under its name.
    pub(crate) named: Vec<(String, Target)>,
    /// By input column: whether it bears on the ranks or on a derived column.
    pub(crate) scored_columns: Vec<bool>,
    /// By input column: whether it goes into a key of `--by`, or into a side.
    pub(crate) key_inputs: Vec<bool>,
    /// By input column: whether it belongs to a competitor.
    pub(crate) competitor_columns: Vec<bool>,
    pub(crate) output: Vec<(String, Content)>,
    /// Whether `--select` chose those columns.
    pub(crate) has_selection: bool,
    /// Whether a rank is wanted for each row of the input.
    pub(crate) is_by_row: bool,
    pub(crate) spreads: Vec<Spread>,
    /// The columns that they became, spread by spread and event by event.
    pub(crate) event_columns: Vec<SpreadColumn>,
    pub(crate) labels: Vec<Label>,
    /// By column of the standings: the derived one that says whether its value is a discard.
    pub(crate) discards: Vec<Option<Target>>,
    /// It is filled in once the whole table has been gone through.
    pub(crate) gathered: Gathered,
    pub(crate) applied: Vec<AppliedRule>,
    pub(crate) notes: Vec<Note>,
}

fn source<'a>(option: &'static str, text: &'a Option<String>) -> Option<FormulaText<'a>> {
    text.as_ref().map(|text| FormulaText::new(option, text))
}

impl BoundRules {
    pub(crate) fn bind(rules: &RankOptions, schema: &Schema, shape: &Shape) -> Result<Self, Error> {
        let by = source("by", &rules.by).ok_or_else(|| Error::rules(Remedy::NameKeys))?;
        let names = Names::new(&schema.names, schema.header_line);
        let reader = reader_for(rules, schema, &names)?;
        let mut binder = Binder::new(names, &reader);
        (binder.program.files, binder.program.has_sides) =
            (shape.files.clone(), !shape.sides.is_empty());
        mark_competitors(&mut binder, rules, shape)?;
        binder.strings = rules.strings();
        (rules.parameters.iter()).try_for_each(|(name, value)| binder.set(name, value))?;
        (rules.derived.iter()).try_for_each(|(name, formula)| binder.derive(name, formula))?;
        let mut filters = Vec::new();
        for source in rules.filters.iter().map(|text| FormulaText::new("where", text)) {
            let filter =
                binder.of_the_ranked(|it| it.gathers, |binder| binder.condition(source))?;
            filters.push(before_order(filter, source, source.whole())?);
        }
        filters.sort_by_key(|filter| filter.gathers);
        let [per, each, across] =
            [("per", &rules.per), ("each", &rules.each), ("across", &rules.across)].map(
                |(option, text)| {
                    source(option, text)
                        .map_or(Ok(Default::default()), |it| key_columns(&mut binder, it))
                },
            );

        let condition = |binder: &mut Binder<'_>, source| {
            binder.of_the_ranked(|_| true, |it| it.condition(source))
        };
        let unranked = source("unranked", &rules.unranked)
            .map(|it| before_order(condition(&mut binder, it)?, it, it.whole()))
            .transpose()?;
        let late = filters.iter().filter(|it| it.gathers).map(|it| (it.clone(), true));
        let field = Field {
            filters: late.chain(unranked.iter().map(|it| (it.clone(), false))).collect(),
            per: per.as_ref().map(|it| it.1.clone()).unwrap_or_default(),
        };
        let by = binder.keys(by, Some(&field))?;
        let ((per, per_formulas), (each, each_formulas), (_, mut events)) = (per?, each?, across?);
        if events.len() > usize::from(!each.is_empty()) {
            return Err(Error::rules(message![
                option("across"),
                " takes one column, and needs ",
                option("each")
            ]));
        }
        let top = source("top", &rules.top).map(|it| top(&mut binder, it, rules)).transpose()?;
        let totals = rules.totals.iter().map(|text| total(&mut binder, text));
        let totals: Vec<Formula> = totals.collect::<Result<_, _>>()?;
        let scored_columns = binder.program.used_columns.clone();
        let mut requirements = Vec::new();
        for (message, text) in &rules.requirements {
            let source = FormulaText::new("require", text);
            let condition = binder.condition(source)?;
            let condition = before_order(condition, source, source.whole())?;
            requirements.push(Requirement { message: message.clone(), condition });
        }
        let then = source("then", &rules.then).map(|it| binder.keys(it, None)).transpose()?;
        let explain =
            source("explain", &rules.explain).map(|it| condition(&mut binder, it)).transpose()?;

        let Output { columns, spreads } = output(&mut binder, rules, &[&per[..], &each].concat())?;
        binder.check_parameters(&shape.side_parameters, &rules.filed_parameters);
        // A header that is only being tried has no sample of its rows. It fits, and the fault is told later.
        if let Some(error) = binder.misstatement.take().filter(|_| schema.locale.is_some()) {
            return Err(error);
        }
        let side_formulas = side_formulas(rules, schema, shape, &reader);
        let mut notes = Vec::new();
        for note in binder.warnings {
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        let is_plain = |key: &&Key| binder.program.is_one_value(&key.formula);
        let mut key_inputs = shape.side_inputs.clone();
        key_inputs.resize(scored_columns.len(), false);
        for expr in binder.program.sources(by.iter().map(|key| &key.formula.expr)) {
            if let Expr::Column(at) = *expr {
                key_inputs[at] = true;
            }
        }
        let bound = Self {
            allowed: rules.allowed.clone(),
            requirements,
            side_formulas,
            key_inputs,
            applied: applied_rules(
                rules,
                &shape.joins_told,
                by.iter().filter(is_plain).map(|key| key.is_descending),
            ),
            named: binder.names.columns().to_vec(),
            program: binder.program,
            competitor_columns: binder.competitor_columns,
            reader,
            by,
            then: then.unwrap_or_default(),
            filters,
            unranked,
            per,
            each,
            per_formulas,
            each_formulas,
            event: events.pop(),
            top,
            ties: rules.ties,
            at_cutoff: rules.at_cutoff,
            totals,
            explain,
            scored_columns,
            output: columns,
            has_selection: rules.select.is_some(),
            is_by_row: rules.is_by_row,
            spreads,
            event_columns: Vec::new(),
            labels: rules.labels.clone(),
            discards: Vec::new(),
            gathered: Gathered::default(),
            notes,
        };
        let keys = bound.per_formulas.iter().chain(&bound.each_formulas).chain(&bound.event);
        let flags = [&bound.program.used_columns, &shape.side_inputs];
        let used = flags.into_iter().flat_map(|flags| (0..flags.len()).filter(|&at| flags[at]));
        schema.require_readable(used.chain(bound.inputs_of(keys)))?;
        Ok(bound)
    }

    /// Whether the whole table has to be at hand before any row can be ranked.
    pub(crate) fn needs_table(&self) -> bool {
        self.program.has_competitors
            || self.program.has_sides
            || !self.program.gatherings.is_empty()
    }

    pub(crate) fn frame<'a>(&'a self, batch: &'a Batch<'a>) -> Frame<'a> {
        Frame {
            program: &self.program,
            reader: &self.reader,
            gathered: &self.gathered,
            batch,
            places: &[],
        }
    }

    /// The input column that a column of the standings takes from a competitor's rows as it is.
    pub(crate) fn steady_input(&self, content: Content) -> Option<usize> {
        let Content::Column(Target::Derived(at)) = content else { return None };
        let Expr::Held(slot) = self.program.derived[at].expr else { return None };
        match self.program.gatherings.get(slot)?.how {
            How::Steady(Formula { expr: Expr::Column(column), .. }) => Some(column),
            _ => None,
        }
    }

    /// Whether a workbook hides this input column, which then is published only if it is selected.
    pub(crate) fn hides(&self, column: usize) -> bool {
        self.reader.schema.workbook.hidden_columns.contains(&column)
            && !self.allowed.contains(&hidden_columns::CHECK_NAME)
    }

    /// Whether the working of a gathered value is kept: for `--explain`, or for the notes on ties.
    pub(crate) fn tells_of(&self, slot: usize) -> bool {
        self.explain.is_some()
            || self.by.iter().any(|key| matches!(key.formula.expr, Expr::Held(own) if own == slot))
    }

    /// The formula of a derived column, which for one of `across()` is that of the value it spreads.
    pub(crate) fn as_written(&self, at: usize) -> &Formula {
        let own = &self.program.derived[at];
        let is_spread =
            matches!(own.expr, Expr::Held(slot) if slot >= self.program.gatherings.len());
        let mut spread = self.spreads.iter().map(|spread| &spread.value);
        spread.find(|value| is_spread && value.text == own.text).unwrap_or(own)
    }

    /// The input columns that go into these formulas.
    pub(crate) fn inputs_of<'a>(
        &'a self,
        formulas: impl IntoIterator<Item = &'a Formula>,
    ) -> Vec<usize> {
        let column = |expr: &Expr| if let Expr::Column(at) = *expr { Some(at) } else { None };
        self.program
            .sources(formulas.into_iter().map(|it| &it.expr))
            .into_iter()
            .filter_map(column)
            .collect()
    }

    /// Whether some derived column has just these needs.
    pub(crate) fn derives(&self, needs: Needs) -> bool {
        self.program
            .derived
            .iter()
            .any(|formula| formula.needs == needs && self.program.is_of_the_ranked(formula))
    }

    /// Whether a kept row must remember its line and its number.
    pub(crate) fn needs_origins(&self) -> bool {
        self.derives(Needs::Order)
            || self.program.numbers_rows
            || self.explain.is_some()
            || !self.gathered.held.is_empty()
    }

    /// The key of `--by` that is just this column, if it gives scalars.
    pub(crate) fn key_for(&self, column: Target) -> Option<usize> {
        let is_it = |key: &Key| {
            matches!((&key.formula.expr, column), (Expr::Derived(a), Target::Derived(b)) if *a == b)
                && matches!(key.formula.gives, Type::Quantity | Type::Truth)
        };
        self.by.iter().position(is_it)
    }

    pub(crate) fn places(&self, column: Target) -> Option<u32> {
        match column {
            Target::Input(_) => None,
            Target::Derived(at) => self.program.derived[at].places,
        }
    }
}

/// Tells the binder which columns belong to a competitor, before any formula is bound: those of
/// `--each` and `--per`, and those that are joined on them alone.
fn mark_competitors(
    binder: &mut Binder<'_>,
    rules: &RankOptions,
    shape: &Shape,
) -> Result<(), Error> {
    let Some(each) = source("each", &rules.each) else { return Ok(()) };
    let mut names = Names::new(&[], binder.names.header_line());
    let is_derived = |name: &str| rules.derived.iter().any(|it| it.0 == name.trim());
    for (name, target) in binder.names.columns() {
        names.push(name, if is_derived(name) { Target::Derived(0) } else { *target });
    }
    for (name, _) in &rules.derived {
        if names.exactly(name).is_none() {
            names.push(name, Target::Derived(0));
        }
    }
    let each = listed_columns(&names, each)?;
    let per = source("per", &rules.per).map(|it| listed_columns(&names, it)).transpose()?;
    for (name, target, _) in each.into_iter().chain(per.into_iter().flatten()) {
        if let Target::Input(column) = target {
            binder.competitor_columns[column] = true;
        }
        binder.competitor_names.push(name);
    }
    for (keys, added) in &shape.joins {
        if keys.iter().all(|&key| binder.competitor_columns[key]) {
            binder.competitor_columns[added.clone()].fill(true);
        }
    }
    binder.program.has_competitors = true;
    Ok(())
}

/// A formula that cannot be bound here is left out, as the sides themselves tell its fault.
fn side_formulas(
    rules: &RankOptions,
    schema: &Schema,
    shape: &Shape,
    reader: &CellReader,
) -> Vec<Formula> {
    let names = Names::new(&schema.names[..shape.sides.start], schema.header_line);
    let (mut binder, mut formulas) = (Binder::new(names, reader), Vec::new());
    if rules.parameters.iter().all(|(name, value)| binder.set(name, value).is_ok()) {
        for source in rules.sides.iter().map(|(_, text)| FormulaText::new("sides", text)) {
            let items = items(source, &binder.names).unwrap_or_default();
            formulas
                .extend(items.into_iter().filter_map(|item| binder.item(source, item.span).ok()));
        }
    }
    formulas.retain(|formula| !formula.gathers);
    formulas
}

type KeyColumns = (Vec<(String, Target)>, Vec<Formula>);

/// The columns of `--per`, `--each` or `--across`. To be named there is not to be scored.
fn key_columns(binder: &mut Binder<'_>, source: FormulaText<'_>) -> Result<KeyColumns, Error> {
    let (used, mut columns) = (binder.program.used_columns.clone(), KeyColumns::default());
    for (name, target, span) in listed_columns(&binder.names, source)? {
        let formula = before_order(binder.column(&name, target)?, source, span.clone())?;
        let is_opponents = binder
            .program
            .sources([&formula.expr])
            .iter()
            .any(|it| matches!(it, Expr::Opponent(_)));
        if binder.program.has_competitors && (formula.gathers || is_opponents) {
            return Err(source
                .fault(span, "this says whose a row is, so it can use only that row's own cells"));
        }
        columns.0.push((name, target));
        columns.1.push(formula);
    }
    binder.program.used_columns = used;
    Ok(columns)
}

fn before_order(
    formula: Formula,
    source: FormulaText<'_>,
    span: Range<usize>,
) -> Result<Formula, Error> {
    if formula.needs == Needs::Order {
        return Err(source.needs_order(span));
    }
    Ok(formula)
}

fn top(
    binder: &mut Binder<'_>,
    source: FormulaText<'_>,
    rules: &RankOptions,
) -> Result<Top, Error> {
    let text = source.text.trim();
    if let Ok(places) = text.parse() {
        return Ok(Top::Places(places));
    }
    let share = text.strip_suffix('%').filter(|_| !binder.names.knows(text));
    // A parameter of `50%` is the number 50 in a formula, but on its own here it is a share.
    let is_share = |(name, value): &(String, String)| name == text && value.ends_with('%');
    let share = share.or(rules.parameters.iter().any(is_share).then_some(text));
    let source = FormulaText::new(source.option, share.unwrap_or(text));
    let formula = before_order(
        binder.of_the_ranked(|_| true, |it| it.quantity(source))?,
        source,
        source.whole(),
    )?;
    let percents = Number::whole(0)..=Number::whole(100);
    let top = match (&formula.expr, share) {
        (Expr::Constant(it), Some(_))
            if it.kind == Kind::Number && percents.contains(&it.amount) =>
        {
            Some(Top::Percent(it.amount.clone()))
        }
        (Expr::Constant(it), None) => it.as_count().map(Top::Places),
        (_, None) if formula.reads_row => Some(Top::Formula(formula)),
        _ => None,
    };
    let message = "expected a whole number of places, 0 or more, or a share from 0% to 100%";
    top.ok_or_else(|| source.fault(source.whole(), message))
}

fn total(binder: &mut Binder<'_>, text: &str) -> Result<Formula, Error> {
    let source = FormulaText::new("total", text);
    let formula = binder.item(source, source.whole())?;
    if !matches!(
        formula.expr,
        Expr::Column(_) | Expr::Derived(_) | Expr::Constant(_) | Expr::Parameter(_) | Expr::Held(_)
    ) {
        return Err(source
            .fault(source.whole(), message!["expected a column's name: ", Remedy::NameFormula]));
    }
    let formula = binder.of_the_ranked(|_| true, |_| Ok(formula.clone()))?;
    if formula.gives == Type::Truth {
        return Err(source.fault(source.whole(), "this is true or false: if(..., 1, 0) counts it"));
    }
    binder.will_read(&formula.expr);
    Ok(formula)
}
