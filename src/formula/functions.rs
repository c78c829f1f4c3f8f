//! The table of functions. The binder, both evaluators, the messages and the help all read it.

use super::calculations::{age, lot, of_whole_numbers};
use super::fault::Outcome;
use super::place::Standing;
use super::signature::{
    Arguments, ByColumn, Calculation, Exact, Function, Rule, Takes, TextChange,
};
use super::typing::Type;
use crate::value::{Combine, Curve, Rounding, Scalar, Summary};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function {
        name: "sum",
        usage: "sum(a, b, ...)",
        help: "the sum; p1..p6 stands for those columns and all between",
        rule: Rule::Summarise(Summary::SUM),
    },
    Function {
        name: "mean",
        usage: "mean(a, b, ...)",
        help: "the average",
        rule: Rule::Summarise(Summary { combine: Combine::Mean, ..Summary::SUM }),
    },
    Function {
        name: "median",
        usage: "median(a, b, ...)",
        help: "the middle value, or the average of the middle two",
        rule: Rule::Summarise(Summary {
            combine: Combine::Mean,
            stretch: |length, _| Some((length - 1) / 2..length / 2 + 1),
            ..Summary::SUM
        }),
    },
    Function {
        name: "min",
        usage: "min(a, b, ...)",
        help: "the lowest",
        rule: Rule::Summarise(Summary {
            skips_missing: true,
            combine: Combine::Lowest,
            stretch: |_, _| Some(0..1),
            ..Summary::SUM
        }),
    },
    Function {
        name: "max",
        usage: "max(a, b, ...)",
        help: "the highest",
        rule: Rule::Summarise(Summary {
            skips_missing: true,
            combine: Combine::Highest,
            stretch: |length, _| Some(length - 1..length),
            ..Summary::SUM
        }),
    },
    Function {
        name: "sum_highest",
        usage: "sum_highest(n, a, b, ...)",
        help: "the sum of the n highest",
        rule: Rule::Summarise(Summary {
            counts: 1,
            skips_missing: true,
            stretch: |length, [n, _]| Some(length - n..length),
            ..Summary::SUM
        }),
    },
    Function {
        name: "sum_lowest",
        usage: "sum_lowest(n, a, b, ...)",
        help: "the sum of the n lowest",
        rule: Rule::Summarise(Summary {
            counts: 1,
            stretch: |_, [n, _]| Some(0..n),
            ..Summary::SUM
        }),
    },
    Function {
        name: "trimmed_sum",
        usage: "trimmed_sum(low, high, a, b, ...)",
        help: "the sum without that many lowest and highest",
        rule: Rule::Summarise(Summary { counts: 2, stretch: trimmed, ..Summary::SUM }),
    },
    Function {
        name: "trimmed_mean",
        usage: "trimmed_mean(low, high, a, b, ...)",
        help: "the average without that many lowest and highest",
        rule: Rule::Summarise(Summary {
            counts: 2,
            combine: Combine::Mean,
            stretch: trimmed,
            ..Summary::SUM
        }),
    },
    Function {
        name: "product",
        usage: "product(a, b, ...)",
        help: "the product",
        rule: Rule::Summarise(Summary { combine: Combine::Product, ..Summary::SUM }),
    },
    Function {
        name: "stdev",
        usage: "stdev(a, b, ...)",
        help: "the standard deviation of a sample",
        rule: Rule::Summarise(Summary { combine: Combine::Deviation(1), ..Summary::SUM }),
    },
    Function {
        name: "stdevp",
        usage: "stdevp(a, b, ...)",
        help: "the standard deviation of a population",
        rule: Rule::Summarise(Summary { combine: Combine::Deviation(0), ..Summary::SUM }),
    },
    Function {
        name: "percentile",
        usage: "percentile(p, a, b, ...)",
        help: "the value that p percent of them are below, for p from 0 to 100",
        rule: Rule::Summarise(Summary { counts: 2, combine: Combine::Percentile, ..Summary::SUM }),
    },
    Function {
        name: "nth",
        usage: "nth(n, a, b, ...)",
        help: "the nth of the values",
        rule: Rule::Nth,
    },
    Function {
        name: "count_present",
        usage: "count_present(a, b, ...)",
        help: "how many are not missing",
        rule: Rule::CountPresent,
    },
    Function {
        name: "present",
        usage: "present(a, b, ...) inside a function such as mean()",
        help: "skips missing marks",
        rule: Rule::Present,
    },
    Function {
        name: "highest",
        usage: "highest(n, a, b, ...) inside a function such as mean()",
        help: "the n highest",
        rule: Rule::Pick(true),
    },
    Function {
        name: "lowest",
        usage: "lowest(n, a, b, ...) inside a function such as mean()",
        help: "the n lowest",
        rule: Rule::Pick(false),
    },
    Function {
        name: "columns",
        usage: "columns(\"Quiz *\") wherever a range may stand",
        help: "the columns whose names match; * is any text and ? one character",
        rule: Rule::Columns,
    },
    Function {
        name: "out_of",
        usage: "out_of(a, b, ...)",
        help: "the sum of the maxima of the cells that are not missing",
        rule: Rule::OutOf,
    },
    Function {
        name: "round",
        usage: "round(x) or round(x, places)",
        help: "the nearest, with halves away from zero",
        rule: rounding(
            |it| rounded(it, Rounding::HalfAwayFromZero),
            Rounding::HalfAwayFromZero,
            true,
        ),
    },
    Function {
        name: "floor",
        usage: "floor(x) or floor(x, places)",
        help: "x rounded down",
        rule: rounding(|it| rounded(it, Rounding::Floor), Rounding::Floor, false),
    },
    Function {
        name: "ceil",
        usage: "ceil(x) or ceil(x, places)",
        help: "x rounded up",
        rule: rounding(|it| rounded(it, Rounding::Ceiling), Rounding::Ceiling, false),
    },
    Function {
        name: "abs",
        usage: "abs(x)",
        help: "x without its sign",
        rule: Rule::Calculate(Calculation {
            takes: &[Takes::Amount],
            gives: Type::Quantity,
            exact: |it| Ok(Scalar::new(it.amount(0).kind, it.amount(0).amount.abs())),
            by_column: Some(ByColumn::Size),
            prints_places: false,
            is_whole: false,
        }),
    },
    Function {
        name: "sqrt",
        usage: "sqrt(x)",
        help: "the square root",
        rule: curve(Curve::Root, &[Takes::Amount], |it| {
            Ok(Scalar::number(it.amount(0).amount.square_root()?))
        }),
    },
    Function {
        name: "power",
        usage: "power(x, y)",
        help: "x to the power of y",
        rule: curve(Curve::Power, &[Takes::Amount, Takes::Amount], |it| {
            Ok(Scalar::number(it.amount(0).amount.to_the_power(&it.amount(1).amount)?))
        }),
    },
    Function {
        name: "ln",
        usage: "ln(x)",
        help: "the natural logarithm",
        rule: curve(Curve::Logarithm, &[Takes::Amount], |it| {
            Ok(Scalar::number(it.amount(0).amount.logarithm()?))
        }),
    },
    Function {
        name: "if",
        usage: "if(condition, value, ..., otherwise)",
        help: "the value after the first condition that is true",
        rule: Rule::If,
    },
    Function {
        name: "coalesce",
        usage: "coalesce(a, b, ...)",
        help: "the first that is not missing",
        rule: Rule::Coalesce,
    },
    Function {
        name: "missing",
        usage: "missing(x)",
        help: "whether x is missing; missing() is a missing value",
        rule: Rule::Missing,
    },
    Function {
        name: "lower",
        usage: "lower(text)",
        help: "the text in lower case",
        rule: Rule::ChangeText(TextChange(|text| text.to_lowercase().into())),
    },
    Function {
        name: "text",
        usage: "text(cell)",
        help: "the cell as text, whatever it holds",
        rule: Rule::ChangeText(TextChange(|text| text)),
    },
    Function {
        name: "concat",
        usage: "concat(a, b, ...)",
        help: "the values joined as one text",
        rule: Rule::Concat,
    },
    Function {
        name: "contains",
        usage: "contains(text, part)",
        help: "whether the part is in the text",
        rule: text_test(|it| Ok(Scalar::truth(it.text(0).contains(it.text(1))))),
    },
    Function {
        name: "starts_with",
        usage: "starts_with(text, part)",
        help: "whether the text starts with the part",
        rule: text_test(|it| {
            let (text, part) = (it.text(0), it.text(1));
            Ok(Scalar::truth(text.starts_with(part) || text.trim_start().starts_with(part)))
        }),
    },
    Function {
        name: "number",
        usage: "number(text, n)",
        help: "the nth number in a text such as 2-1",
        rule: Rule::NumberIn,
    },
    Function {
        name: "age",
        usage: "age(born, on)",
        help: "whole years from one date to another",
        rule: Rule::Calculate(of_whole_numbers(&[Takes::Date; 2], age)),
    },
    Function {
        name: "lottery",
        usage: "lottery(seed, id)",
        help: "a lot that anyone can check, from the SHA-256 of SEED:ID",
        rule: Rule::Calculate(of_whole_numbers(&[Takes::Printed; 2], lot)),
    },
    Function {
        name: "source",
        usage: "source()",
        help: "the name of the row's file",
        rule: Rule::Source,
    },
    Function {
        name: "count_if",
        usage: "count_if(condition)",
        help: "how many rows meet the condition",
        rule: Rule::CountIf,
    },
    Function {
        name: "count_distinct",
        usage: "count_distinct(x)",
        help: "how many different texts the rows have",
        rule: Rule::CountDistinct,
    },
    Function {
        name: "only",
        usage: "only(x where ...)",
        help: "the one value that the rows have",
        rule: Rule::Only,
    },
    Function {
        name: "list",
        usage: "list(x where ...)",
        help: "the rows' values as one text, with commas between",
        rule: Rule::ListTexts,
    },
    Function {
        name: "lookup",
        usage: "lookup(x, key = value)",
        help: "x of the competitor, or the row, whose key has this value",
        rule: Rule::Lookup,
    },
    Function {
        name: "among_highest",
        usage: "among_highest(n, x)",
        help: "whether the row is one of its competitor's n highest",
        rule: Rule::Among(true),
    },
    Function {
        name: "among_lowest",
        usage: "among_lowest(n, x)",
        help: "whether the row is one of its competitor's n lowest",
        rule: Rule::Among(false),
    },
    Function {
        name: "countback",
        usage: "countback(values) asc|desc",
        help: "as a key: most wins, then most seconds, and so on",
        rule: Rule::List { backwards: false },
    },
    Function {
        name: "backwards",
        usage: "backwards(values) asc|desc",
        help: "as a key: the last value, then the one before it",
        rule: Rule::List { backwards: true },
    },
    Function {
        name: "head_to_head",
        usage: "head_to_head(key, ...)",
        help: "as a key: these keys, from the matches among the tied",
        rule: Rule::HeadToHead { repeats: false },
    },
    Function {
        name: "head_to_head_repeated",
        usage: "head_to_head_repeated(key, ...)",
        help: "the same, again for each smaller tie",
        rule: Rule::HeadToHead { repeats: true },
    },
    Function {
        name: "row",
        usage: "row()",
        help: "the data row's number, from 1",
        rule: Rule::RowNumber,
    },
    Function {
        name: "rank",
        usage: "rank() or rank(key, ...)",
        help: "after ranking: the row's rank; with keys, its place by them",
        rule: Rule::Standing(Standing::Rank),
    },
    Function {
        name: "count",
        usage: "count() or count(condition)",
        help: "after ranking: the group's ranked rows",
        rule: Rule::Standing(Standing::Count),
    },
    Function {
        name: "ntile",
        usage: "ntile(n)",
        help: "after ranking: which of n equal parts the row is in, from 1",
        rule: Rule::Tile,
    },
    Function {
        name: "percent_rank",
        usage: "percent_rank()",
        help: "after ranking: the share of the others that are better",
        rule: Rule::Standing(Standing::PercentRank),
    },
    Function {
        name: "cume_dist",
        usage: "cume_dist()",
        help: "after ranking: the share that are better or tied",
        rule: Rule::Standing(Standing::CumeDist),
    },
];

const fn rounding(exact: Exact, rounding: Rounding, prints_places: bool) -> Rule {
    let (takes, gives) = (&[Takes::Amount, Takes::Places], Type::Quantity);
    Rule::Calculate(Calculation {
        takes,
        gives,
        exact,
        by_column: Some(ByColumn::Rounded(rounding)),
        prints_places,
        is_whole: false,
    })
}

const fn curve(curve: Curve, takes: &'static [Takes], exact: Exact) -> Rule {
    Rule::Calculate(Calculation {
        takes,
        gives: Type::Quantity,
        exact,
        by_column: Some(ByColumn::Approximated(curve)),
        prints_places: false,
        is_whole: false,
    })
}

const fn text_test(exact: Exact) -> Rule {
    let (takes, gives) = (&[Takes::Text, Takes::Text], Type::Truth);
    Rule::Calculate(Calculation {
        takes,
        gives,
        exact,
        by_column: None,
        prints_places: false,
        is_whole: false,
    })
}

fn rounded(arguments: Arguments<'_>, rounding: Rounding) -> Outcome<Scalar> {
    let Scalar { kind, amount } = arguments.amount(0);
    Ok(Scalar::new(*kind, amount.rounded(rounding, arguments.places(1)?)?))
}

fn trimmed(length: usize, [low, high]: [usize; 2]) -> Option<std::ops::Range<usize>> {
    Some(low..length - high).filter(|kept| !kept.is_empty())
}
