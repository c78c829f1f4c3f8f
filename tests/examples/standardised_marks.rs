//! Z-scores within each class.

use crate::written::Written;

/// Pupils 1 to 9, three in each class. The file of 10B has the mark first.
fn year([a, b, c]: [&str; 3]) -> Written {
    let roster: String = (1..=9).map(|id| format!("{id},p{id} ")).collect();
    let marks = Written::example("standardised-marks").with("roster.csv", &roster);
    marks.with("10A.csv", a).with("10B.csv", b).with("10C.csv", c)
}

#[test]
fn its_own_sheets() {
    // Cy is 15 / sqrt(414 / 3) above the mean, and Lea 35 / sqrt(2254 / 3), which is the same.
    // Di was absent, and does not count in the mean.
    assert_eq!(
        Written::example("standardised-marks").standings("rank, name, z"),
        "1,Cy,1.277 1,Lea,1.277 3,Gus,1.157 4,Jun,0.780 5,Mo,0.292 6,Ada,0.255 7,Hal,0.025 \
         8,Ed,-0.511 9,Kai,-0.620 10,Flo,-0.730 11,Nia,-0.949 12,Bo,-1.022 13,Ines,-1.233 ,Di,"
    );
}

#[test]
fn the_same_marks_on_three_scales_tie() {
    // Each class is 1 2 4, stretched and shifted, with a deviation of sqrt(7 / 3) of its steps.
    assert_eq!(
        year(["1,1 2,2 3,4", "53;4 56;5 62;6", "7,0.7 8,1.4 9,2.8"]).standings("rank, name, z"),
        "1,p3,1.091 1,p6,1.091 1,p9,1.091 4,p2,-0.218 4,p5,-0.218 4,p8,-0.218 \
         7,p1,-0.873 7,p4,-0.873 7,p7,-0.873"
    );
}

#[test]
fn a_pupil_with_no_row_gets_a_warning() {
    let ran = year(["1,1 2,2 3,4", "1;4 2;5 4;6", "7,1 8,2"]).run("--strict");
    assert!(ran.status == Some(1) && ran.stderr.contains("roster.csv"), "{ran:?}");
}

#[test]
fn a_class_of_equal_marks_is_refused() {
    let ran = year(["1,1 2,2 3,4", "1;4 2;5 4;6", "7,5 8,5 9,5"]).run("");
    assert!(ran.status == Some(1) && ran.stderr.contains("10C.csv"), "{ran:?}");
}
