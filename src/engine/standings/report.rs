//! The finished ranking, as a [`Report`].

use super::ranking::{Pages, RankedPage, Ranking, Scratch};
use crate::base::note::Note;
use crate::base::vector::{Kernel, collected};
use crate::engine::binding::disclosure::{Shown, as_written};
use crate::engine::binding::output::Content;
use crate::engine::binding::settings::TieStyle;
use crate::engine::order::sorted_rows::Selection;
use crate::formula::{Expr, Formula, Target, Type, ValueTypes};
use crate::table::{
    AppliedRule, Batch, CellReader, Column, Cursor, Group, KeyFacts, Line, Page, Picks, Report,
    ResultCodes, Role, Scores, TieBreak, Total, each_line, gathered_picks,
};
use crate::value::{Kind, Number, Style, Value, ValueType, Values, flagged_rows};

pub(crate) struct Ranked {
    pub(crate) ranking: Ranking,
    columns: Vec<Column>,
    pages: Pages,
    totals: Vec<Total>,
    pub(crate) notes: Vec<Note>,
    /// For each input, the table's column for each of its own. It may be empty if there is just one.
    pub(crate) columns_by_input: Vec<Vec<Option<usize>>>,
}

impl Ranked {
    pub(crate) fn new(mut ranking: Ranking) -> Self {
        let rules = &ranking.rules;
        let types = ValueTypes::new(&rules.program, &rules.reader, rules.ties == TieStyle::Average);
        let is_one_of = |keys: &[Formula], content: Content| {
            let own = match content {
                Content::Rank => return false,
                Content::Column(Target::Input(at)) => Expr::Column(at),
                Content::Column(Target::Derived(at)) => Expr::Derived(at),
            };
            keys.iter().any(|key| match (&key.expr, as_written(&rules.program, &own)) {
                (Expr::Column(a), Expr::Column(b)) | (Expr::Derived(a), Expr::Derived(b)) => a == b,
                _ => false,
            })
        };
        let column = |(at, (name, content)): (usize, &(String, Content))| {
            let (role, input, places) = match *content {
                Content::Rank => (Role::Rank, None, None),
                _ if ranking.respelled_part(*content).is_some() => (Role::Derived, None, None),
                Content::Column(Target::Input(at)) => (Role::Input, Some(at), None),
                Content::Column(column) => (Role::Derived, None, rules.places(column)),
            };
            // A competitor's value that is just a cell of its rows is still the input's.
            let cell = input.or_else(|| rules.steady_input(*content));
            let (role, is_read) = (
                if cell.is_some() { Role::Input } else { role },
                cell.is_some_and(|at| rules.program.read_columns[at]),
            );
            let formula = match *content {
                Content::Column(Target::Derived(at))
                    if ranking.respelled_part(*content).is_none() =>
                {
                    Some(rules.as_written(at))
                }
                _ => None,
            };
            let is_spread = |formula: &&Formula| {
                rules.spreads.iter().any(|it| std::ptr::eq(&it.value, *formula))
            };
            let copied = formula.filter(|it| !is_spread(it)).and_then(|formula| {
                match *rules.program.unnamed(&formula.expr) {
                    Expr::Column(column) => Some(column),
                    _ => None,
                }
            });
            Column {
                name: name.clone(),
                label: rules.column_label(at),
                names_group: is_one_of(&rules.per_formulas, *content),
                names_competitor: is_one_of(&rules.each_formulas, *content)
                    || rules
                        .seats
                        .as_ref()
                        .is_some_and(|seats| is_one_of(&seats.applicant_formulas, *content)),
                role,
                input,
                source: cell.or(copied),
                is_own_cell: input.or(copied).is_some() && ranking.details.unplaced.is_none(),
                value_type: match (*content, formula) {
                    (Content::Rank, _) => types.of_rank(),
                    (_, Some(formula)) if cell.is_none() => types.printed(&formula.expr),
                    _ => ValueType::Unknown,
                },
                is_quantity: formula.is_some_and(|formula| formula.gives == Type::Quantity),
                is_read,
                is_counted: is_read && cell.is_some_and(|at| rules.scored_columns[at]),
                places,
                is_known: ranking.is_known(*content),
                has_discards: rules.discards.get(at).is_some_and(Option::is_some),
            }
        };
        Self {
            columns: rules.output.iter().enumerate().map(column).collect(),
            pages: ranking.pages(Selection::Listed),
            totals: std::mem::take(&mut ranking.findings.totals),
            notes: std::mem::take(&mut ranking.findings.notes),
            columns_by_input: Vec::new(),
            ranking,
        }
    }
}

impl Ranked {
    /// A calculated column's value in each row of the input, given their
    /// [positions](Ranking::positions_by_row).
    #[cfg(feature = "arrow")]
    pub(crate) fn values_by_row(
        &self,
        column: usize,
        positions: &[u32],
    ) -> Result<Values, crate::Error> {
        match self.ranking.rules.output[column].1 {
            Content::Column(Target::Derived(at)) => self.ranking.values_by_row(at, positions),
            _ => unreachable!("the column is calculated"),
        }
    }
}

impl Report for Ranked {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn len(&self) -> usize {
        self.ranking.sorted.len(Selection::Listed)
    }

    fn pages(&self) -> (usize, usize) {
        (self.pages.len(), self.pages.threads)
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        Box::new(PageCursor {
            ranking: &self.ranking,
            pages: &self.pages,
            scratch: Scratch::for_printing(),
        })
    }

    fn reader(&self) -> &CellReader {
        &self.ranking.rules.reader
    }

    fn decimal_mark(&self) -> u8 {
        if self.ranking.findings.has_decimal_comma { b',' } else { b'.' }
    }

    fn row_of_the_input(&self, row: u32) -> u32 {
        let program = &self.ranking.rules.program;
        let sides = 1 + u32::from(program.has_sides);
        match program.files.unpivoted_rows {
            Some(_) => row / program.files.rows_a_line() as u32 * sides + row % sides,
            None => row,
        }
    }

    fn group_count(&self) -> usize {
        self.ranking.sorted.groups.len()
    }

    fn group(&self, number: usize) -> Group {
        let Ranking { rules, sorted, findings, .. } = &self.ranking;
        let range = &sorted.groups[number];
        Group {
            name: if rules.per.is_empty() {
                Vec::new()
            } else {
                findings.group_parts(number as u32)
            },
            is_without_seats: self
                .ranking
                .details
                .unplaced
                .as_ref()
                .is_some_and(|unplaced| unplaced.group as usize == number),
            listed: range.listed as usize,
            is_cut: findings.is_pruned || range.listed < range.len,
            ranked: (!findings.is_pruned).then_some(range.ranked as usize),
        }
    }

    fn scores(&self, group: usize) -> Option<Scores> {
        let Ranking { sorted, findings, .. } = &self.ranking;
        let range = &sorted.groups[group];
        let score = |position: u32| self.ranking.key(0, sorted.id(position));
        let last = (0..range.ranked)
            .rfind(|at| score(range.start + at).is_some())
            .filter(|_| !findings.is_pruned)?;
        let last_in = range.listed.checked_sub(1).filter(|_| range.listed < range.ranked);
        Some(Scores {
            ties: sorted
                .ties_of(range)
                .filter_map(|tie| Some((score(tie.start)?.amount.approximate(), tie.len())))
                .collect(),
            best: score(range.start)?,
            last: score(range.start + last)?,
            cutoff: last_in.and_then(|it| score(range.start + it)),
        })
    }

    fn group_headings(&self) -> Vec<String> {
        let rules = &self.ranking.rules;
        rules.per.iter().map(|(name, _)| rules.label(name).unwrap_or(name.trim()).into()).collect()
    }

    fn keys(&self) -> Vec<KeyFacts> {
        let Ranking { rules, findings, .. } = &self.ranking;
        let shown = Shown::new(rules);
        let kind = |at: usize| findings.key_kinds.get(at).map_or(Kind::Number, |kind| kind.0);
        rules
            .by
            .iter()
            .enumerate()
            .map(|(at, key)| rules.key_facts(key, kind(at), &shown))
            .collect()
    }

    fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.ranking.rules.label(name).unwrap_or(name)
    }

    fn shares_places(&self) -> bool {
        self.ranking.rules.ties != TieStyle::Ordinal
    }

    fn result_codes(&self) -> ResultCodes {
        self.ranking.result_codes()
    }

    fn kernel(&self) -> Kernel {
        self.ranking.options.kernel
    }

    fn totals(&self) -> &[Total] {
        &self.totals
    }

    fn rules(&self) -> &[AppliedRule] {
        &self.ranking.rules.applied
    }
}

struct PageCursor<'a> {
    ranking: &'a Ranking,
    pages: &'a Pages,
    scratch: Scratch,
}

impl Cursor for PageCursor<'_> {
    fn turn_to(&mut self, page: usize) {
        self.ranking.select(Selection::Listed, self.pages.range(page), &mut self.scratch);
    }

    fn read(&mut self, work: &mut dyn FnMut(&mut dyn Page<'_>)) {
        self.ranking.page(&mut self.scratch, |page| work(page));
    }

    fn lines(&self, take: &mut dyn FnMut(&[Line<'_>])) -> bool {
        let Ranking { options, store, .. } = self.ranking;
        !options.kernel.is_careful()
            && !store.has_cut_lines
            && !self.ranking.has_blanks(&self.scratch.rows)
            && each_line(&self.scratch.rows, |row| store.cells(row.id), |_, lines| take(lines))
    }

    fn picks(&self) -> Option<Picks> {
        gathered_picks(&self.scratch.rows, |row| self.ranking.store.cells(row.id))
    }

    fn changes(&self, columns: &mut dyn Iterator<Item = usize>) -> Vec<u32> {
        let (rules, rows) = (&self.ranking.rules, &self.scratch.rows);
        let is_by_tie = |column: usize| match rules.output[column].1 {
            Content::Rank => rules.ties != TieStyle::Ordinal,
            Content::Column(column) if self.ranking.is_by_place(column) => {
                rules.ties != TieStyle::Ordinal
            }
            Content::Column(column) => self.ranking.key_for(column).is_some(),
        };
        let all = Vec::from_iter(0..=rows.len() as u32);

        match columns.fold(!self.ranking.has_blanks(rows), |all, column| all & is_by_tie(column)) {
            true if !rows.is_empty() => {
                let differ = rows
                    .iter()
                    .zip(&rows[1..])
                    .map(|(a, b)| a.tie.unwrap_or(u32::MAX) != b.tie.unwrap_or(u32::MAX));
                flagged_rows(&all, &[&[true], &collected(differ)[..], &[true]].concat())
            }
            _ => all,
        }
    }

    fn known(&self, column: usize, rows: &[u32]) -> Option<Values> {
        let rows = rows.iter().map(|&row| &self.scratch.rows[row as usize]);
        self.ranking.known(self.ranking.rules.output[column].1, rows)
    }
}

impl<'a> Page<'a> for RankedPage<'a> {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn value(&mut self, column: usize, row: usize) -> Value<'a> {
        let rules = &self.ranking.rules;
        match rules.output.get(column) {
            Some(&(_, content)) => self.value(content, row),
            None => self.key_value(column - rules.output.len(), row),
        }
    }

    fn values(&mut self, column: usize) -> Values {
        self.values(self.ranking.rules.output[column].1)
    }

    fn is_discarded(&mut self, column: usize, row: usize) -> bool {
        self.is_discard(column, row)
    }

    fn rank(&self, row: usize) -> Option<Number> {
        self.ranking.place(&self.rows[row]).map(|place| place.rank())
    }

    fn is_tied(&self, row: usize) -> bool {
        self.ranking.is_tied(&self.rows[row])
    }

    fn group(&self, row: usize) -> usize {
        self.rows[row].group as usize
    }

    fn place_in_group(&self, row: usize) -> usize {
        let ranked = &self.rows[row];
        (ranked.position - self.ranking.sorted.groups[ranked.group as usize].start) as usize
    }

    fn competitor(&self, row: usize) -> usize {
        self.ranking.member_at(self.rows[row].position)
    }

    fn rivals(&self, row: usize) -> [Option<u32>; 2] {
        self.ranking.rivals(&self.rows[row])
    }

    fn tie_break(&self, row: usize, rival: u32) -> TieBreak {
        self.ranking.tie_break([self.rows[row].position, rival])
    }

    fn rivals_text(&mut self, column: usize, row: usize, rival: u32) -> Option<String> {
        let (ranking, own) = (self.ranking, &self.rows[row]);
        let group = &ranking.sorted.groups[own.group as usize];
        (rival < group.start + group.listed).then_some(())?;
        let text =
            |page: &mut RankedPage<'_>, row| Page::value(page, column, row).shown(Style::PLAIN);
        let on_this_page = (row + rival as usize).checked_sub(own.position as usize);
        Some(on_this_page.filter(|&at| at < self.rows.len()).map_or_else(
            || {
                let (mut scratch, rival) = (Scratch::for_printing(), rival as usize);
                ranking.select(Selection::All, rival..rival + 1, &mut scratch);
                ranking.page(&mut scratch, |page| text(page, 0))
            },
            |at| text(self, at),
        ))
    }

    fn cells(&self) -> Option<&'a Batch<'a>> {
        Some(self.values.frame.batch).filter(|_| {
            !self.ranking.options.kernel.is_careful() && !self.ranking.has_blanks(self.rows)
        })
    }
}
