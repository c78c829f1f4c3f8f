//! Points; then points and goal difference among the tied; then goal difference and goals scored.

use crate::written::Written;

#[track_caller]
fn table(matches: &str, deductions: &str) -> String {
    let league = Written::example("league").with("matches.csv", matches);
    league.with("deductions.csv", deductions).standings("rank, team, points")
}

#[test]
fn its_own_sheet() {
    // Alderwick took 4 points from Brackenby. Corvale would be above Dunmarsh but for a deduction.
    assert_eq!(
        Written::example("league").standings("rank, team, played, difference, points"),
        "1,Alderwick,4,0,7 2,Brackenby,4,6,7 3,Dunmarsh,4,-3,4 4,Corvale,4,-3,3"
    );
}

#[test]
fn points_among_the_tied_come_before_goal_difference_among_them() {
    // A won two of their three matches, and lost the other 0-5.
    let matches = "B,A,5,0 A,B,1,0 B,A,0,1 B,C,1,0";
    assert_eq!(table(matches, ""), "1,A,6 2,B,6 3,C,0");
}

#[test]
fn goal_difference_among_the_tied_comes_before_that_of_all_matches() {
    assert_eq!(table("B,A,1,0 A,B,3,0 B,C,9,0 A,C,1,0", ""), "1,A,6 2,B,6 3,C,0");
}

#[test]
fn the_table_among_the_tied_is_made_only_once() {
    // Among the three, B has +2, and A and C have -1. That C beat A then counts for nothing.
    let matches = "C,A,2,0 A,B,1,0 B,C,3,0 A,D,9,0 B,D,1,0 C,D,1,0";
    assert_eq!(table(matches, ""), "1,B,6 2,A,6 3,C,6 4,D,0");
}

#[test]
fn goal_difference_comes_before_goals_scored() {
    assert_eq!(table("A,B,1,1 A,C,3,2 B,C,2,0", ""), "1,B,4 2,A,4 3,C,0");
}

#[test]
fn goals_scored_come_last() {
    assert_eq!(table("A,B,0,0 A,C,1,0 B,C,3,2", ""), "1,B,4 2,A,4 3,C,0");
}

#[test]
fn teams_that_are_still_level_share_a_place() {
    assert_eq!(table("A,B,1,1 A,C,1,0 B,C,1,0", ""), "1,A,4 1,B,4 3,C,0");
}

#[test]
fn a_deduction_does_not_count_among_the_tied() {
    // Between them A has 4 points and B has 1. Less the 6, A would be behind.
    let matches = "B,A,0,0 A,B,1,0 A,C,1,0 C,A,0,1 B,C,5,0";
    assert_eq!(table(matches, "A,6"), "1,A,4 2,B,4 3,C,0");
}

#[test]
fn a_match_that_is_still_to_be_played_is_no_draw() {
    assert_eq!(table("A,B,0,1 B,A,,", ""), "1,B,3 2,A,0");
}

#[test]
fn a_team_that_has_not_played_is_above_one_that_lost() {
    assert_eq!(table("A,B,0,1 C,A,,", ""), "1,B,3 2,C,0 3,A,0");
}
