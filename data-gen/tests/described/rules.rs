//! Rules between rows and cells, picks, groups, paths and primes. Each description is with an input that
//! it allows and one that it does not, where `/` ends a line, and the first number of its largest input.

use tiebreak_data_gen::described::{Answer, Coverage, Description, Plan, Trial};

const RULES: &[(&str, &str, &str, u64)] = &[
    (
        "n = int(1, 200)\nrepeat n:\n  w = word(\"[A-Z][a-z]{1,9}|Here!\")\nrequire all(i in 2..n: w[i] != \"Here!\" or w[i-1] != \"Here!\")\nrequire all(i in 1..n, j in 1..i-1: w[i] == \"Here!\" or w[j] == \"Here!\" or w[j] < w[i])",
        "2/Al/Here!/",
        "2/Here!/Here!/",
        200,
    ),
    (
        "n = int(1, 200)\nrepeat n:\n  w = word(\"[a-z]{1,9}|-\")\nrequire all(i in 1..n, j in 1..i-1: w[i] == \"-\" or w[j] == \"-\" or w[j] < w[i])",
        "3/a/-/b/",
        "3/b/-/a/",
        200,
    ),
    (
        "n = int(1, 5000)\ns = string(n, \"01\")\nk = int(0, n)\nrequire count(i in 1..n: s[i] == \"1\") == k",
        "3/101/2/",
        "3/101/1/",
        5000,
    ),
    (
        "n = int(1, 300)\nrepeat n:\n  x = int(0, 10^4), y = int(0, 10^4)\nrequire all(i in 1..n, j in 1..i-1: (x[i] - x[j])^2 + (y[i] - y[j])^2 >= 100)",
        "2/0 0/6 8/",
        "2/0 0/6 7/",
        300,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  l = int(0, 10^9), r = int(l, 10^9)\nrequire all(i in 2..n: r[i - 1] < l[i])",
        "2/1 2/3 3/",
        "2/1 3/3 4/",
        5000,
    ),
    (
        "n = int(1, 200)\nrepeat n:\n  l = int(0, 10^6), r = int(l, 10^6)\nrequire all(i in 1..n, j in 1..i-1: r[i] < l[j] or r[j] < l[i])",
        "2/3 4/1 2/",
        "2/3 4/1 3/",
        200,
    ),
    (
        "n = int(1, 60)\nrepeat n:\n  d = ints(n, 0, 10^6)\nrequire all(i in 1..n: d[i][i] == 0)\nrequire all(i in 1..n, j in 1..n: d[i][j] == d[j][i])",
        "2/0 5/5 0/",
        "2/0 5/4 0/",
        60,
    ),
    (
        "n = int(1, 5000)\ns = string(n, lowercase)\nrequire all(i in 1..n: s[i] == s[n + 1 - i])",
        "3/aba/",
        "3/abb/",
        5000,
    ),
    (
        "n = int(1, 5000)\ns = string(n, \"ab\")\nrequire all(i in 2..n: not (s[i] == \"a\" and s[i - 1] == \"a\"))",
        "3/aba/",
        "3/aab/",
        5000,
    ),
    (
        "h = int(3, 60), w = int(3, 60)\ng = grid(h, w, \".#\", once(\"S\"))\nrequire all(i in 1..h: g[i][1] == \"#\" and g[i][w] == \"#\")\nrequire all(j in 1..w: g[1][j] == \"#\" and g[h][j] == \"#\")",
        "3 3/###/#S#/###/",
        "3 3/#.#/#S#/###/",
        60,
    ),
    (
        "n = int(1, 5000), k = int(0, n)\ns = string(n, \"01\")\nrequire count(i in 1..n: s[i] == \"1\") == k",
        "3 2/101/",
        "3 1/101/",
        5000,
    ),
    (
        "n = int(2, 200)\nrequire n % 2 == 0\ns = string(n, \"()\")\nrequire all(i in 1..n: 2 * count(j in 1..i: s[j] == \"(\") >= i)\nrequire 2 * count(j in 1..n: s[j] == \"(\") == n",
        "4/(())/",
        "4/())(/",
        200,
    ),
    (
        "n = int(1, 5000)\na = ints(n, 1, 10^9)\nrequire all(i in 2..n: abs(a[i] - a[i - 1]) <= 3)",
        "2/5 8/",
        "2/5 9/",
        5000,
    ),
    (
        "n = int(2, 5000)\np = permutation(n)\nrequire all(i in 1..n: p[i] != i)",
        "2/2 1/",
        "2/1 2/",
        5000,
    ),
    (
        "n = int(3, 30)\nrepeat n:\n  x = int(0, 1000), y = int(0, 1000)\nrequire all(i in 1..n, j in 1..i-1, k in 1..j-1: (x[j] - x[i]) * (y[k] - y[i]) != (x[k] - x[i]) * (y[j] - y[i]))",
        "3/0 0/1 1/2 3/",
        "3/0 0/1 1/2 2/",
        30,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  w = word(\"[a-z]{1,10}\")\nrequire all(i in 2..n: w[i - 1] < w[i])",
        "2/ab/b/",
        "2/b/ab/",
        5000,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  a = word(\"[a-z]{1,5}\"), b = word(\"[a-z]{1,5}\")\n  require a < b",
        "1/a ab/",
        "1/a a/",
        5000,
    ),
    (
        "n = int(2, 5000), q = int(1, 5000)\nnames = words(n, \"[a-z]{1,8}\", distinct)\nrepeat q:\n  a = pick(names), b = pick(names)\n  require a != b",
        "2 1/x y/y x/",
        "2 1/x y/y z/",
        5000,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  id = int(1, 10^9, distinct), int(0, 9)\nrepeat n:\n  pick(id)",
        "2/7 0/9 0/9/9/",
        "2/7 0/9 0/9/8/",
        5000,
    ),
    ("k = int(1, 5000), k times (word(\"[A-Z]\"), int(1, 9))", "2 A 1 B 2/", "2 A 1 B/", 5000),
    (
        "n = int(1, 5000)\nrepeat n:\n  int(0, 23, width(2)), int(0, 59, width(2))",
        "1/07 00/",
        "1/7 00/",
        5000,
    ),
    (
        "n = int(2, 5000), m = int(1, 5000)\ng = graph(n, m, directed)\nrequire reaches(g, 1, n)",
        "3 2/1 2/2 3/",
        "3 2/1 2/3 2/",
        5000,
    ),
    (
        "n = int(2, 5000), m = int(1, 2000), q = int(1, 100)\ng = graph(n, m)\nrepeat q:\n  s = int(1, n), t = int(1, n)\n  require reaches(g, s, t)",
        "3 1 1/1 2/2 1/",
        "3 1 1/1 2/3 1/",
        5000,
    ),
    (
        "n = int(1, 5000)\nints(n, 2, 10^18, prime, distinct)",
        "2/2 999999999999999989/",
        "2/2 3215031751/",
        5000,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  a = int(1, 10^9), b = int(1, 10^9)\n  require gcd(a, b) == 1",
        "1/9 10/",
        "1/9 12/",
        5000,
    ),
    (
        "n = int(1, 100)\na = ints(n, 1, 10^9)\nrequire all(i in 1..n, j in 1..i-1: gcd(a[i], a[j]) == 1)",
        "2/9 10/",
        "2/9 12/",
        100,
    ),
    (
        "n = int(2, 5000), m = int(2, 8000)\ng = graph(n, m, directed)\nrequire all(i in 2..n: reaches(g, 1, i) and reaches(g, i, 1))",
        "2 2/1 2/2 1/",
        "3 2/1 2/2 1/",
        5000,
    ),
    (
        "n = int(2, 5000), m = int(1, 8000)\ng = graph(n, m, directed, acyclic)\nrequire all(i in 1..n: reaches(g, i, n))",
        "2 1/1 2/",
        "2 1/2 1/",
        5000,
    ),
    (
        "n = int(2, 5000), m = int(1, 5000)\ng = graph(n, m)\nrequire all(i in 2..n: reaches(g, 1, i))",
        "2 1/2 1/",
        "3 1/1 2/",
        5000,
    ),
    (
        "m = int(1, 5000), n = int(3, 200)\ng = graph(n, m)\nrequire not reaches(g, 1, n)",
        "1 3/1 2/",
        "2 3/1 2/2 3/",
        5000,
    ),
    (
        "m = int(1, 5000), n = int(3, 200)\ng = graph(n, m, directed)\nrequire not reaches(g, 1, n)",
        "1 3/3 1/",
        "1 3/1 3/",
        5000,
    ),
    (
        "n = int(2, 20000)\na = ints(n, 2, 10^9)\nrequire all(i in 2..n: gcd(a[i - 1], a[i]) > 1)",
        "2/6 9/",
        "2/8 9/",
        20000,
    ),
    (
        "n = int(2, 5000), d = int(2, 10^6)\na = ints(n, 1, 10^9)\nrequire all(i in 1..n: a[i] % d == 0)",
        "2 3/6 9/",
        "2 3/6 8/",
        5000,
    ),
    (
        "k = int(1, 1000), n = int(k, 1000)\nw = words(n, \"[a-z]{3}\")\nk times (pick(w, distinct, sorted))",
        "2 2/xyz abc/abc xyz/",
        "2 2/xyz abc/xyz abc/",
        1000,
    ),
    (
        "k = int(1, 1000), n = int(k, 1000)\nrepeat n:\n  x = int(1, 10^4)\nrepeat k:\n  pick(x, distinct)",
        "1 2/5/6/6/",
        "2 2/5/5/5/5/",
        1000,
    ),
    (
        "n = int(1, 60)\nrepeat n:\n  q = int(0, 150), wanted = words(q, \"[a-z]{1,8}\", distinct)\np = int(1, 5000)\nrepeat p:\n  name = word(\"[a-z]{1,8}\", distinct)\nrequire subset(wanted, name)",
        "1/1 b/2/a/b/",
        "1/1 c/2/a/b/",
        60,
    ),
    (
        "n = int(1, 5000), m = int(1, 100)\na = ints(n, 1, 10^9)\nb = ints(m, 1, 10^9, distinct, sorted)\nrequire subset(a, b)",
        "3 2/7 7 5/5 7/",
        "3 2/7 6 5/5 7/",
        5000,
    ),
    (
        "n = int(1, 5000), m = int(1, n)\na = ints(n, 1, 10^9, distinct)\nb = ints(m, 1, 10^9, distinct)\nrequire subset(b, a)",
        "2 1/5 7/7/",
        "2 1/5 7/6/",
        5000,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  s = word(\"[a-z]{1,10}\"), u = word(\"[a-z]{1,10}\")\n  require \"zzy\" < s < u",
        "1/zzz zzza/",
        "1/zzy zzz/",
        5000,
    ),
    ("n = int(1, 5000)\nreals(n, -1, 1, 2, minus_zero)", "2/-0.00 -0.01/", "1/-0.0/", 5000),
    (
        "n = int(1, 5000), word(\"[LR]{0,9}\", trailing_space)\nstring(n, \"a\")",
        "2 /aa/",
        "2 L /aa/",
        5000,
    ),
    (
        "n = int(1, 5000)\ns = string(n, \"01\")\nt = string(n, \"01\")\nrequire count(i in 1..n: s[i] == \"1\") == count(i in 1..n: t[i] == \"1\")",
        "2/01/10/",
        "2/01/11/",
        5000,
    ),
    (
        "n = int(1, 5000)\ns = string(n, \"RGB\")\nrequire n == 1 or all(i in 2..n: s[i] != s[i - 1]) and s[1] != s[n]",
        "3/RGB/",
        "3/RGR/",
        5000,
    ),
    (
        "n = int(1, 5000)\nw = words(n, \"[a-z]{1,6}\")\nrequire all(i in 2..n: w[i - 1][len(w[i - 1])] == w[i][1])",
        "2/ab bc/",
        "2/ab cb/",
        5000,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  w = word(\"[a-z]{1,6}\")\nrequire all(i in 2..n: w[i - 1][len(w[i - 1])] == w[i][1])",
        "2/ab/bc/",
        "2/ab/cb/",
        5000,
    ),
    (
        "n = int(1, 5000)\na = ints(n, 1, 10^9, distinct)\nb = ints(n, 1, 10^9, distinct)\nrequire subset(a, b) and subset(b, a)",
        "2/5 7/7 5/",
        "2/5 7/7 6/",
        5000,
    ),
    (
        "n = int(1, 5000)\na = ints(n, 1, 10^9)\nb = ints(n, 1, 10^9)\nrequire subset(a, b) and subset(b, a)",
        "3/5 5 7/7 7 5/",
        "2/5 7/7 7/",
        5000,
    ),
    (
        "n = int(1, 5000)\nrepeat n:\n  a = int(1, 10^9, distinct)\nm = int(1, n)\nrepeat m:\n  b = int(1, 10^9, sorted)\nrequire subset(b, a)",
        "2/7/5/2/5/7/",
        "2/7/5/2/5/6/",
        5000,
    ),
    (
        "n = int(1, 5000)\na = ints(n, 1, 10^6)\nb = ints(n, 1, 100)\nrequire subset(b, a)",
        "2/500 7/7 7/",
        "2/500 7/7 6/",
        5000,
    ),
    (
        "n = int(1, 5000)\na = ints(n, 1, 10^6)\nb = ints(n, 1, 100)\nrequire subset(a, b)",
        "2/7 7/7 6/",
        "2/500 7/7 6/",
        5000,
    ),
    (
        "n = int(1, 500)\na = ints(n, 1, 10^9)\nb = ints(n, 1, 10^9)\nc = ints(n, 1, 10^9)\nrequire subset(a, b) and subset(b, c)",
        "2/1 1/1 2/2 1/",
        "2/1 1/1 2/3 1/",
        500,
    ),
    (
        "n = int(1, 500)\na = ints(n, 1, 10^9)\nb = ints(n, 1, 10^9)\nc = ints(n, 1, 10^9)\nrequire subset(c, a) and subset(c, b)",
        "2/1 3/1 2/1 1/",
        "2/1 3/1 2/1 2/",
        500,
    ),
    (
        "n = int(1, 5000)\na = ints(n, 1, 10^9)\nrepeat n:\n  x = int(0, 10^9)\n  require x == 0 or subset(x, a)",
        "2/5 7/0/7/",
        "2/5 7/0/6/",
        5000,
    ),
    (
        "n = int(1, 5000)\nword(\"[LR]*\", trailing_space)\nstring(n, \"a\")",
        "2/ /aa/",
        "2/  /aa/",
        5000,
    ),
];

fn shown(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into()
}

fn parsed(text: &str) -> Description {
    Description::parse(text).unwrap_or_else(|fault| panic!("{fault}"))
}

#[test]
fn a_rule_tells_a_legal_input_from_one_that_breaks_it() {
    for (text, legal, illegal, _) in RULES {
        let description = parsed(text);
        let is_legal = |input: &str| description.read(input.replace('/', "\n").as_bytes()).is_ok();
        assert!(is_legal(legal) && !is_legal(illegal), "{text}");
    }
}

#[test]
fn the_largest_size_is_reached_under_a_rule() {
    let mut short = Vec::new();
    for &(text, .., largest) in RULES {
        let description = parsed(text);
        let input = description.generate(&Plan::new(1)).unwrap().to_vec();
        assert!(description.read(&input).is_ok(), "{text}");
        let size = shown(&input).split_whitespace().next().unwrap().parse::<u64>().unwrap();
        short.extend((size != largest).then_some((text, size)));
    }
    assert_eq!(short, []);
}

#[test]
fn small_inputs_and_all_that_shrinking_tries_keep_a_rule() {
    for (text, ..) in RULES {
        let description = parsed(text);
        let trials = Trial::all(1, 10, 8).into_iter().filter(|it| !it.is_large).step_by(3);
        for trial in trials {
            let input = description.generate(&trial.plan.clone().rows(8));
            let input = input.unwrap_or_else(|fault| panic!("{fault}\n{text}\n{trial:?}"));
            assert!(description.read(&input.to_vec()).is_ok(), "{text}");
        }
        let input = description.generate(&Plan::new(2).rows(12)).unwrap();
        let before = input.to_vec().len();
        let shrunk = input.shrink(1, |candidates| {
            let illegal = candidates.iter().find(|it| description.read(it).is_err());
            assert_eq!(illegal.map(|it| shown(it)), None, "{text}");
            if candidates.is_empty() { Answer::Passes } else { Answer::Fails(0) }
        });
        let after = shrunk.to_vec();
        assert!(2 * after.len() <= before && after.len() <= 24, "{text}\n{}", shown(&after));
    }
}

#[test]
fn a_damaged_rule_is_refused_or_works() {
    let (mut dice, mut outcomes) = (crate::random::Writer::new(1), [0; 2]);
    for seed in 0..400 {
        let mut text = dice.pick(RULES).0.to_owned();
        let at = dice.below(text.len());
        let patch =
            dice.pick(&["", "0", "-", "n", "i", "[1]", "[0]", "..", "not ", " + 1", "\n", ", "]);
        text.replace_range(at..(at + dice.below(3)).min(text.len()), patch);
        let description = Description::parse(&text);
        outcomes[usize::from(description.is_ok())] += 1;
        for description in description.iter() {
            let input = description.generate(&Plan::new(seed).rows(4));
            assert!(input.iter().all(|it| description.read(&it.to_vec()).is_ok()), "{text}");
        }
    }
    assert!(outcomes.iter().all(|&it| it > 15), "{outcomes:?}");
}

#[test]
fn fewer_rows_are_written_where_the_most_cannot_be() {
    let text = "n = int(1, 10^5)\nrepeat n:\n  w = word(\"[a-z]+\", distinct)\nrequire sum(len(w)) <= 10^5";
    let description = parsed(text);
    let input = description.generate(&Plan::new(1)).unwrap().to_vec();
    assert!(description.read(&input).is_ok() && input.len() > 4000, "{}", input.len());
}

#[test]
fn small_inputs_differ_under_a_tight_rule() {
    let description = parsed(RULES.iter().find(|it| it.0.contains("\"()\"")).unwrap().0);
    let input = |seed| description.generate(&Plan::new(seed).rows(20)).unwrap().to_vec();
    let different = std::collections::HashSet::<_>::from_iter((0..10).map(input));
    assert!(different.len() >= 8, "{}", different.len());
}

#[test]
fn a_repeated_group_grows_to_the_length_that_is_asked_for() {
    let description = parsed(
        "n = int(10^5, 2 * 10^5)\ns = word(\"[1-9]([+*][1-9])+\")\nrequire len(s) == 2 * n - 1",
    );
    let input = description.generate(&Plan::new(1)).unwrap().to_vec();
    assert!(input.len() > 200_000 && description.read(&input).is_ok());
}

#[test]
fn a_rule_goes_through_the_rounds_of_a_repeat_that_has_no_count() {
    let description = parsed(
        "repeat 1 to 5000:\n  x = int(0, 10^9)\nrequire all(i in 2..rounds(x): x[i - 1] < x[i])",
    );
    assert!(description.read(b"1\n2\n").is_ok() && description.read(b"1\n2\n2\n").is_err());
    let input = description.generate(&Plan::new(1)).unwrap();
    let numbers =
        Vec::from_iter(shown(&input.to_vec()).lines().map(|it| it.parse::<u64>().unwrap()));
    assert!(numbers.len() == 5000 && numbers.is_sorted_by(|a, b| a < b));
    let has_three = |text: &Vec<u8>| shown(text).lines().count() >= 3;
    let shrunk = input
        .shrink(1, |texts| texts.iter().position(has_three).map_or(Answer::Passes, Answer::Fails));
    assert_eq!(shown(&shrunk.to_vec()), "0\n1\n2\n");
}

#[test]
fn a_value_that_the_whole_lacks_is_named() {
    let description =
        parsed("a = words(2, \"[a-z]\")\nb = words(2, \"[a-z]\")\nrequire subset(a, b)");
    let fault = description.read(b"x y\nx z\n").map(drop).unwrap_err().to_string();
    assert!(fault.contains("\"y\" is not among the values of b"), "{fault}");
}

#[test]
fn the_rule_that_cannot_be_met_is_the_one_that_is_blamed() {
    let description = parsed("a = ints(3, 1, 2)\nrequire all(i in 2..3: a[i - 1] < a[i])");
    let fault = description.generate(&Plan::new(1)).map(drop).unwrap_err().to_string();
    assert!(fault.contains("line 2") && fault.contains("ints(3, 1, 2)"), "{fault}");
}

#[test]
fn a_subset_with_an_exception_is_checked_for_many_rounds() {
    let description = parsed(
        "a = ints(20000, 1, 10^9)\nrepeat 20000:\n  x = int(0, 9)\n  require x == 0 or subset(x, a)",
    );
    let whole = Vec::from_iter((1..=20_000).map(|it| it.to_string())).join(" ");
    assert!(description.read(format!("{whole}\n{}", "5\n".repeat(20_000)).as_bytes()).is_ok());
}

#[test]
fn a_count_that_is_just_out_of_reach_is_halved() {
    let description = parsed(
        "n = int(1, 1000)\nrepeat n:\n  x = int(1, 999)\nrequire all(i in 2..n: x[i - 1] < x[i])",
    );
    let input = description.generate(&Plan::new(1)).unwrap().to_vec();
    assert_eq!(shown(&input).lines().next(), Some("500"));
}

#[test]
fn the_smallest_inputs_stay_small_if_the_lowest_counts_break_a_rule() {
    let description = parsed(
        "n = int(2, 10^5), m = int(1, 10^5)\ng = graph(n, m, directed)\nrequire all(i in 1..n: reaches(g, 1, i) and reaches(g, i, 1))",
    );
    for trial in Trial::all(1, 0, 10).iter().filter(|trial| trial.label == "smallest") {
        let input = shown(&description.generate(&trial.plan).unwrap().to_vec());
        assert!(input.lines().count() < 10, "{input}");
    }
}

#[test]
fn pairs_of_two_lists_are_kept_to_the_steps_that_a_rule_may_take() {
    let description = parsed(
        "n = int(1, 10^5)\na = ints(n, 1, 10^9)\nm = int(1, 10^5)\nb = ints(m, 1, 10^9)\nrequire all(i in 1..n, j in 1..m: a[i] != b[j])",
    );
    let plan = Trial::all(1, 0, 10).into_iter().find(|trial| trial.is_largest).unwrap().plan;
    let shortfall = Coverage::of(description.generate(&plan).unwrap(), &plan).shortfall().unwrap();
    assert!(shortfall.contains("too many steps"), "{shortfall}");
}
