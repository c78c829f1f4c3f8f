//! Workbooks as their writers save them.

use rust_xlsxwriter::Workbook;

use crate::support::run;
use crate::{assert_refused, assert_says, rank, workbook};

const SCHOOLS: [&str; 4] = ["school.xlsx", "school-openpyxl.xlsx", "school.xls", "school.ods"];

const MARKS: &str = "\
rank,id,name,coursework,exam,total,attendance
1,0103,Cléo,9.449,6.2,15.649,100%
2,0007,Ada,7.1,8.2,15.3,85%
2,0012,\"Bo, Jr.\",7,8.3,15.3,57.5%
4,0004,大雄,1.234,2.07,3.304,7%
";

const RACE: &str = "\
rank,name,lap,overall,born,entered,member
1,Bo,0:04:36.1,1:00:02,2001-12-31,2024-01-02T23:59:00,false
2,Ada,0:04:36.11,25:10:10,1985-03-04,2024-01-31T10:30:00,true
";

#[test]
fn xlsx_gives_stored_values_with_percentages_and_leading_zeros() {
    let ran = rank("school.xlsx", "--by total");
    assert_eq!(ran.stdout, MARKS);
    assert!(!ran.stderr.contains("0.85"), "{ran:?}");
    assert_eq!(run("rank --by total", workbook("school.xlsx")).stdout, MARKS);
    let regular = rank("school.xlsx", "--by total --where 'attendance >= 85' --select name");
    assert_eq!(regular.stdout, "name\nCléo\nAda\n");
}

#[test]
fn xls_and_ods_give_the_same_as_xlsx() {
    for name in ["school.xls", "school.ods"] {
        assert_eq!(rank(name, "--by total").stdout, MARKS, "{name}");
    }
}

#[test]
fn what_libreoffice_hides_is_known_in_each_format() {
    for name in ["hidden.xlsx", "hidden.xls", "hidden.ods"] {
        assert_refused(&rank(name, "--by share"), &["line 3", "hidden"]);
        let rows = "rank,name,share,took\n1,Ada,85%,30:00:00\n2,Cy,0%,21:00:00\n";
        assert_eq!(rank(name, "--by share --skip-hidden").stdout, rows, "{name}");
    }
}

#[test]
fn a_stored_number_keeps_its_point_under_decimal_comma() {
    let ran = rank("school.xlsx", "--by coursework --decimal comma --select name --top 2");
    assert_eq!(ran.stdout, "name\nCléo\nAda\n");
}

#[test]
fn times_and_dates_read_alike_in_both_date_systems() {
    for name in SCHOOLS.into_iter().chain(["from-1904.xlsx", "from-1904.xls", "from-1904.ods"]) {
        for key in ["lap asc", "overall asc", "born desc", "entered asc", "member asc"] {
            assert_eq!(rank(name, &format!("--sheet Race --by '{key}'")).stdout, RACE, "{name}");
        }
    }
}

#[test]
fn a_merged_cell_counts_in_each_of_its_rows() {
    for name in SCHOOLS {
        let ran = rank(name, "--sheet Classes --by score --per class --allow placeholder");
        let rows = "1,7A,\"Bo \"\"the Bold\"\"\nSecond line\",75,north\n2,7A,Ada,61,north\n\
                    1,7B,Dev,90,\n2,7B,Cléo,58,north\n1,,Eli,40,\n";
        assert_eq!(ran.stdout, format!("rank,class,name,score,room\n{rows}"), "{name}");
        assert_says(&ran, &["merged cell", "A3 and 3 more"]);
    }
}

#[test]
fn the_sheet_that_is_read_is_told_with_the_others() {
    for name in SCHOOLS {
        let others = r#"read the sheet "Marks"; --sheet picks another: "Lookup" (hidden), "Race""#;
        assert_says(&rank(name, "--by exam"), &[others]);
        assert_says(&rank(name, "--by height"), &[others]);
        assert_says(&rank(name, "--by 'lap asc'"), &[r#"read the sheet "Race""#]);
        let hidden = rank(name, "--by points --sheet ' lookup'");
        assert_eq!(hidden.stdout, "rank,grade,points\n1,A,4\n");
        assert!(!hidden.stderr.contains("--sheet"), "{hidden:?}");
    }
}

#[test]
fn an_unknown_sheet_is_shown_with_the_nearest() {
    for name in SCHOOLS {
        let ran = rank(name, "--by score --sheet Clases");
        assert_eq!(ran.status, Some(2));
        assert_says(&ran, &[r#"the nearest is "Classes""#]);
        assert_refused(&rank(name, "--by score --sheet Blank"), &[r#""Blank" is empty"#]);
    }
}

#[test]
fn an_error_cell_is_refused_with_its_row_where_it_is_used() {
    for name in ["school.xlsx", "school.xls", "school.ods"] {
        assert_refused(&rank(name, "--sheet Faults --by ratio"), &["line 4", "#DIV/0!"]);
        let ran = rank(name, "--sheet Faults --by ratio --value '#DIV/0!=' --select 'rank, bonus'");
        assert_eq!(ran.stdout, "rank,bonus\n1,\n,1\n", "{name}");
        assert!(!ran.stderr.contains("never calculated"), "{ran:?}");
    }
}

#[test]
fn a_formula_without_a_value_is_no_empty_mark() {
    let name = "school-openpyxl.xlsx";
    assert_refused(&rank(name, "--by total"), &["line 4", "never calculated"]);
    assert_says(&rank(name, "--by exam"), &[r#"the column "total" was never calculated"#]);
    assert_eq!(rank(name, "--let 'total = coursework + exam' --by total").stdout, MARKS);
}

#[test]
fn a_placeholder_zero_is_no_mark() {
    let with_result = |result: &str| {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet();
        sheet.write(0, 0, "score").unwrap();
        sheet.write_formula(1, 0, "=1-1").unwrap();
        sheet.write_formula(2, 0, "=1+1").unwrap().set_formula_result(2, 0, result);
        run("rank --by score", book.save_to_buffer().unwrap())
    };
    assert_refused(&with_result("0"), &["line 2", "never calculated"]);
    assert_eq!(with_result("2").stdout, "rank,score\n1,2\n2,0\n");
}

#[test]
fn text_that_may_be_thousands_gets_a_note() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_column(0, 0, ["score", "0.125", "1.234"]).unwrap();
    sheet.write(3, 0, 2.345).unwrap();
    let ran = run("rank --by score", book.save_to_buffer().unwrap());
    assert_eq!(ran.stdout, "rank,score\n1,2.345\n2,1.234\n3,0.125\n");
    assert_says(&ran, &["decimal point (A3):"]);
}
