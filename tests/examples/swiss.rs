//! FIDE's C.07: Buchholz cut 1, Buchholz and Sonneborn-Berger, and the byes of Article 16.

use crate::written::Written;

const COLUMNS: &str = "rank, player, score, cut1, buchholz, sonneborn_berger";

#[track_caller]
fn crosstable(games: &str) -> String {
    Written::example("swiss").with("games.csv", games).standings(COLUMNS)
}

#[test]
fn each_tie_break_decides_in_its_own_sheet() {
    // Cut 1 puts Bo above Hal, whose Buchholz is higher. Buchholz puts Di above Ada, whose
    // Sonneborn-Berger is higher. That puts Ada above Gus.
    assert_eq!(
        Written::example("swiss").standings(COLUMNS),
        "1,Ines,3.5,6.5,8.5,7.25 2,Ed,2.5,7.5,9,5.25 3,Di,2,7,9,3.25 4,Ada,2,7,8,3.75 \
         5,Gus,2,7,8,3.25 6,Bo,2,6,7,2.5 7,Hal,2,5.5,7.5,4 8,Flo,1.5,7,9,3.5 9,Cy,1,6,8,2"
    );
}

#[test]
fn a_bye_is_a_game_against_at_most_half_a_point_a_round() {
    // A's bye counts 1.5, and not A's own 3.
    assert_eq!(
        crosstable("1,A,B,1-0 1,C,,1-0 2,A,C,1-0 2,B,,1-0 3,B,C,1/2-1/2 3,A,,1-0"),
        "1,A,3,3,4.5,4.5 2,B,1.5,4.5,6,2.25 2,C,1.5,4.5,6,2.25"
    );
}

#[test]
fn a_requested_bye_is_cut_before_a_weaker_opponent() {
    // A and C each face 1, 0 and a bye of 1.5. They played on, so their byes count as awarded.
    assert_eq!(
        crosstable("1,A,B,1-0 1,C,D,1-0 2,A,,½-½ 2,C,,0-1 2,B,D,1-0 3,A,D,1-0 3,B,C,0-1"),
        "1,A,2.5,1,2.5,1.75 2,C,2,1,2.5,1 3,B,1,4.5,4.5,0 4,D,0,4.5,5.5,0"
    );
}

#[test]
fn the_rounds_after_a_withdrawal_are_draws_to_opponents() {
    // D has 0 and counts 1 to C. B's bye counts as B's own 1.
    assert_eq!(
        crosstable("1,A,B,1-0 1,C,D,1-0 2,A,C,1-0 2,B,,1-0 3,B,C,0-1 3,A,,1-0"),
        "1,A,3,3.5,4.5,4.5 2,C,2,4,5,2 3,B,1,5,6,1 4,D,0,2,2,0"
    );
}

#[test]
fn a_forfeit_is_a_game_against_at_most_the_opponents_score() {
    // C's forfeit win counts as D's 0, and not as C's own 2. D's forfeit loss counts as D's own 0.
    assert_eq!(
        crosstable("1,A,B,1-0 1,C,D,+/- 2,A,C,0-1 2,B,D,1-0"),
        "1,C,2,1,1,1 2,A,1,2,3,1 3,B,1,1,1,0 4,D,0,1,1,0"
    );
}

#[test]
fn a_bye_may_be_written_out() {
    for bye in ["", "BYE", "Bye", "-"] {
        let rows = format!("1,A,B,1-0 1,C,{bye},1-0 2,A,C,1-0 2,B,{bye},1-0");
        let played = Written::example("swiss").with("games.csv", &rows);
        assert_eq!(played.standings("player, buchholz"), "A,2 B,3 C,3", "{bye}");
    }
}
