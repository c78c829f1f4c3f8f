//! The words under the rows that were level, and the sentence on the order of the keys.

use crate::page::{between, notes, page, ranks};

const LEAGUE: &str = "\
team,points,wins,goals
Ash,9,3,1
Birch,7,2,1
Cedar,7,1,5
Dale,7,1,5
Elm,7,1,
Fir,2,0,0
Gum,,0,0
";

fn example(folder: &str, rules: &str, sheet: &str) -> String {
    page(&format!("examples/{folder}/{sheet}.csv --rules examples/{folder}/{rules}.toml"), "")
}

#[test]
fn both_rows_of_a_broken_tie_have_the_deciding_figures() {
    let page = page("--by 'points, wins desc, goals'", LEAGUE);
    assert_eq!(ranks(&page), ["1", "2", "3=", "3=", "5", "6", ""]);
    let shared = "Level with Birch on 7 points. Behind on wins, 1 to 2. \
        Level with Elm on 7 points and 1 win. Ahead on goals, 5 against no result.";
    let wanted = [
        "Level with Cedar on 7 points. Ahead on wins, 2 to 1.",
        shared,
        shared,
        "Level with Dale on 7 points and 1 win. Behind on goals, no result against 5.",
    ];
    assert_eq!(notes(&page), wanted);
}

#[test]
fn a_tie_that_is_broken_at_the_cutoff_is_told_without_the_losers_name() {
    let page = page("--by 'points, wins' --top 2", LEAGUE);
    let note = "Level with the next in line (not listed) on 7 points. Ahead on wins, 2 to 1.";
    assert_eq!(notes(&page), [note]);
    assert!(!page.contains("Cedar"));
}

#[test]
fn the_order_of_listing_breaks_a_tie_only_where_it_gives_places() {
    assert_eq!(notes(&page("--by points --then wins", LEAGUE)), [""; 0]);
    let sheet = "name,mark\nAda,5\nBo,5\n";
    let ordinal = page("--by mark --ties ordinal", sheet);
    assert_eq!(ranks(&ordinal), ["1", "2"]);
    assert_eq!(notes(&ordinal)[1], "Level with Ada on mark (5). Behind by the order of listing.");
    let split = notes(&page("--by mark --top 1 --at-cutoff split", sheet));
    assert!(split[0].ends_with("(not listed) on mark (5). Ahead by the order of listing."));
}

#[test]
fn no_tie_is_broken_against_another_group_or_a_guest() {
    let sheet = "class,name,a,b\nX,Ada,5,9\nY,Bo,5,8\nY,Cy,5,7\nY,Guest,5,6\n";
    let page = page(r#"--by 'a, b' --per class --unranked 'name == "Guest"'"#, sheet);
    let wanted = [
        "Level with Cy on a (5). Ahead on b, 8 to 7.",
        "Level with Bo on a (5). Behind on b, 7 to 8.",
    ];
    assert_eq!(notes(&page), wanted);
}

#[test]
fn deciding_figures_never_look_equal() {
    let sheet = "name,a,b\nAda,1,1.0000001\nBo,1,1\n";
    let note = &notes(&page("--by 'a, b / 3' --top 1", sheet))[0];
    assert!(note.ends_with("Ahead on b / 3, 0.3333334 to 0.3333333."), "{note}");
}

#[test]
fn a_head_to_head_tells_the_key_and_the_round_that_decided() {
    let league = example("league", "league-rules", "matches");
    assert_eq!(
        notes(&league)[0],
        "Level with Brackenby on 7 points. Ahead on head-to-head points, 4 to 1."
    );
    let order = "Places go by points (highest first), and ties are broken by head-to-head points, \
        then head-to-head goal difference, then goal difference, then goals scored. \
        Those who are still level share a place.";
    assert_eq!(between(&league, "How places are decided</h2>\n<p>", "</p>\n<details>"), [order]);

    // All have 3 points and a difference of 0. C scores the least, and then B has beaten A.
    let matches = "home,away,hg,ag\nB,A,3,2\nA,C,1,0\nC,B,1,0\n";
    let rules = "--sides 'team = home, away' --sides 'goals = hg, ag' --each team \
        --let 'points = 3 * count_if(goals > opponent.goals)' --let 'scored = sum(goals)' \
        --by 'points, head_to_head_repeated(points, scored)' --select 'team, points'";
    let wanted = "Level with B and C on 3 points. Behind B on head-to-head points among the 2 who were still level, 0 to 3. \
        Ahead of C on head-to-head scored among the 3 who were level, 3 to 1.";
    let repeated = page(rules, matches);
    assert_eq!(notes(&repeated)[1], wanted);
    assert!(repeated.contains("scored, then the same again among any who are left level."));
    let label = "--label 'head_to_head_repeated(points, scored) = Direct encounter'";
    let labelled = notes(&page(&format!("{rules} {label}"), matches));
    assert!(labelled[0].contains("Ahead on points in direct encounter among"), "{labelled:?}");
}

#[test]
fn a_countback_tells_the_result_that_decided() {
    let series = notes(&example("sailing", "sailing", "finishes"));
    let first = "Level with Gull on 5 nett points. Ahead on countback of race scores \
        (2nd best result, without discards), 1 to 2 (lower is better).";
    assert_eq!(series[0], first);
    assert!(series[3].ends_with("Behind on the last result (R4), 4 to 3 (lower is better)."));

    let sheet = "name,best,j1,j2,j3\nAda,9,9,7,1\nBo,9,8,,1\n";
    for (key, reason) in [
        ("countback(j3, j2) desc", "countback (best result), 7 to 1."),
        ("backwards(j1..j3) desc", "the 2nd last result (j2), 7 against no result."),
    ] {
        let note = &notes(&page(&format!("--by 'best, {key}'"), sheet))[0];
        assert_eq!(*note, format!("Level with Bo on best (9). Ahead on {reason}"));
    }
}

#[test]
fn a_countback_that_passes_over_results_says_so() {
    let sheet = "race,name,place,sprint\n1,Ada,1,no\n1,Bo,2,no\n2,Ada,2,yes\n2,Bo,1,yes\n";
    for (function, reason) in [
        ("backwards", "the last result that counts"),
        ("countback", "countback of place (best result that counts)"),
    ] {
        let keys = format!("sum(place) asc, {function}(place where not sprint) asc");
        let page = page(&format!("--each name --across race --by '{keys}'"), sheet);
        let wanted = format!("Ahead on {reason}, 1 to 2 (lower is better).");
        assert!(notes(&page)[0].ends_with(&wanted), "{:?}", notes(&page));
        assert!(page.contains("among those that count (lowest first)."));
    }
}

#[test]
fn a_label_reads_well_in_a_sentence() {
    for (label, wanted) in [
        ("Total Points", "3 total points"),
        ("Total Buchholz", "Total Buchholz (3)"),
        ("Round 3 points", "round 3 points (3)"),
        ("Total GPA", "Total GPA (3)"),
    ] {
        let page =
            page(&format!("--by 'a, b' --label 'a = {label}'"), "name,a,b\nAda,3,2\nBo,3,1\n");
        assert_eq!(notes(&page)[0], format!("Level with Bo on {wanted}. Ahead on b, 2 to 1."));
    }
}

#[test]
fn a_rival_is_not_called_by_a_verdict() {
    let sheet = "a,b,outcome\n3,2,pass\n3,1,pass\n2,1,pass\n";
    for options in ["", r#"--let 'band = if(b > 1, "high", "low")' --select 'band, a, b' --top 2"#]
    {
        let note = &notes(&page(&format!("--by 'a, b' {options}"), sheet))[0];
        assert_eq!(note, "Level with the place below on a (3). Ahead on b, 2 to 1.");
    }
}

#[test]
fn every_row_of_a_long_table_names_its_own_neighbours() {
    let rows = 12_000;
    let sheet = String::from_iter((0..rows).map(|row| format!("N{row},1,{}\n", rows - row)));
    let found = notes(&page("--by 'a, b'", &format!("name,a,b\n{sheet}")));
    assert_eq!(found.len(), rows);
    for (row, note) in found[..rows - 1].iter().enumerate().skip(1) {
        let (above, below, own) = (row - 1, row + 1, rows - row);
        let wanted = format!(
            "Level with N{above} and N{below} on a (1). Behind N{above} on b, {own} to {}. \
            Ahead of N{below} on b, {own} to {}.",
            own + 1,
            own - 1
        );
        assert_eq!(*note, wanted);
    }
}
