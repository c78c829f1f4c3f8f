//! Markdown, the page and xlsx. scripts/check_published.py reads them with other programs.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

use crate::assert_says;
use crate::support::{Ran, run, tiebreak};

const CLASSES: &str =
    "class,name,score\n7A,Ada,91\n7A,Bo,97\n7B,Cy,5\n7A,Dev,91\n7A,Eli,40\n7A,Flo,\n";

/// The run, and the file that it left.
pub(crate) fn to_xlsx(sheet: &str, options: &str) -> (Ran, Option<Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["marks.csv", "result.xlsx"].map(|name| folder.path().join(name));
    std::fs::write(&input, sheet).unwrap();
    let mut command = tiebreak(shell_words::split(&format!("rank {options}")).unwrap());
    let ran = command.arg(&input).arg("-o").arg(&output).output().unwrap().into();
    (ran, std::fs::read(output).ok())
}

/// The cells of a column below its header, each as its value and its number format.
pub(crate) fn stored(book: &[u8], column: u32) -> Vec<String> {
    let mut book = Xlsx::new(Cursor::new(book)).unwrap();
    let mut cells = book.worksheet_cells_reader("Standings").unwrap();
    let mut found = Vec::new();
    while let Some((cell, style)) = cells.next_cell_with_style_id().unwrap() {
        let code = &cells.styles()[style].number_format.as_ref().unwrap().format_code;
        match (cell.get_position(), Data::from(cell.get_value().clone())) {
            ((row, at), _) if row == 0 || at != column => {}
            (_, Data::String(text)) => found.push(format!("{text:?}")),
            (_, value) => found.push(format!("{value} as {code}")),
        }
    }
    found
}

/// How `cells` are stored when they make up a column that the rules do not read.
fn stored_column(name: &str, cells: &[&str]) -> Vec<String> {
    let rows: String = cells.iter().map(|cell| format!("1,\"{cell}\"\n")).collect();
    stored(&to_xlsx(&format!("score,{name}\n{rows}"), "--by score").1.unwrap(), 2)
}

#[test]
fn markdown_is_one_padded_table() {
    let ran = run("rank --by score --to markdown", "name,score\n大雄,7.5\na|*b*,10\nx_y,\n");
    let table = "\
| rank | name  | score |
| ---: | ----- | ----: |
|    1 | a\\|\\*b\\* |    10 |
|    2 | 大雄  |   7.5 |
|      | x_y   |       |
";
    assert_eq!(ran.stdout, table);
}

#[test]
fn the_page_has_groups_ties_cutoff_and_rules() {
    let page = run("rank --by score --per class --top 2 --total score --to html", CLASSES).stdout;
    for part in [
        "7A</h2>\n<p class=\"count\">The first 3 of 4 ranked.</p>",
        r#"<tr><td class="rank">1</td><td class="name">Bo</td>"#,
        r#"<tr class="tied"><td class="rank">2<abbr class="hang" title="tied">=</abbr></td><td class="name">Dev</td>"#,
        "= marks a tie.",
        "7B</h2>\n<p class=\"count\">1 ranked.</p>",
        "<dt>score</dt>\n<dd>324</dd>",
        "<dt>Places listed</dt>\n<dd><code>2</code></dd>",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    assert!(!page.contains("Eli"));
}

#[test]
fn the_page_without_top_lists_all() {
    let page = run("rank --by score --to html --title 'A <final>'", CLASSES).stdout;
    assert!(page.contains("<h1>A &lt;final&gt;</h1>"));
    assert!(page.contains("5 ranked, and 1 without a rank."));
    assert!(page.contains(
        r#"<tr class="unranked"><td class="rank"></td><td>7A</td><td class="name">Flo</td>"#
    ));
}

#[test]
fn standings_without_rows_can_be_written() {
    let options = "--by score --where 'score > 100'";
    let markdown = run(&format!("rank {options} --to markdown"), CLASSES);
    assert_eq!(markdown.stdout.lines().count(), 2);
    assert!(run(&format!("rank {options} --to html"), CLASSES).stdout.ends_with("</html>\n"));
    assert_eq!(stored(&to_xlsx(CLASSES, options).1.unwrap(), 0), [""; 0]);
}

#[test]
fn xlsx_numbers_show_the_places_that_were_typed() {
    let cells = ["7", "7.50", "0.000", "1,234", "1,234.5", "−3", "57.5%", "1.5e3", "absent"];
    let wanted = [
        "7 as 0",
        "7.5 as 0.00",
        "0 as 0.000",
        "1234 as 0",
        "1234.5 as 0.0",
        "-3 as 0",
        "0.575 as 0.0%",
        "1500 as General",
        "\"absent\"",
    ];
    assert_eq!(stored_column("mark", &cells), wanted);
    let book = to_xlsx("name;score\nAda;12,5\nBo;1,250\n", "--by score").1.unwrap();
    assert_eq!(stored(&book, 2), ["12.5 as 0.0", "1.25 as 0.000"]);
}

#[test]
fn xlsx_keeps_as_text_what_a_number_would_change() {
    let cells = [
        "192.168.100.200",
        "555 123 456",
        "1'234",
        "05.10",
        "3.",
        "-0",
        "１２",
        "0.12345678901234567891",
    ];
    assert_eq!(stored_column("code", &cells), cells.map(|cell| format!("{cell:?}")));
    let listed = to_xlsx("s,ip\n1,192.168.100.200\n", "--by s --then ip").1.unwrap();
    assert_eq!(stored(&listed, 2), ["\"192.168.100.200\""]);
    let counted = to_xlsx("s\n1.234.567\n", "--by s").1.unwrap();
    assert_eq!(stored(&counted, 1), ["1234567 as 0"]);
}

#[test]
fn a_large_workbook_has_the_cells_of_a_small_one() {
    let row = format!("7.50, =a<b>_x000D_ ,1:00:02{}\n", ",".repeat(397));
    let header = format!("s,name,time{}\n", ",x".repeat(397));
    let [small, large] =
        [1, 501].map(|rows| to_xlsx(&(header.clone() + &row.repeat(rows)), "--by s").1.unwrap());
    for column in 0..4 {
        assert_eq!(stored(&large, column), vec![stored(&small, column).concat(); 501]);
    }
}

#[test]
fn xlsx_ids_are_text_in_their_whole_column() {
    for (name, id) in [
        ("bib", "007"),
        ("card", "1234567890123456"),
        ("seat", "12E3"),
        ("phone", "+15550100"),
        ("Student ID", "7"),
        ("entrantId", "7"),
    ] {
        assert_eq!(stored_column(name, &[id, "12"]), [format!("{id:?}"), "\"12\"".into()]);
    }
    assert_eq!(
        stored_column("PAID", &["123456789012345", "0"]),
        ["123456789012345 as 0", "0 as 0"]
    );
    let book = to_xlsx("id\n07\n1234567890123456\n", "--by id").1.unwrap();
    assert_eq!(stored(&book, 1), ["\"1234567890123456\"", "7 as 0"]);
}

#[test]
fn xlsx_times_are_days_unless_excel_cannot_show_them() {
    let cells = [
        "36:00:00",
        "22:30.00",
        "-0:30",
        "31 Jan 2024",
        "2024-01-31 06:00",
        "1899-01-01",
        "2024-01-31T06:00+02:00",
    ];
    let wanted = [
        "1.5 as [h]:mm:ss",
        "0.015625 as [m]:ss.00",
        "\"-0:30\"",
        "45322 as yyyy-mm-dd",
        "45322.25 as yyyy-mm-dd hh:mm:ss",
        "\"1899-01-01\"",
        "\"2024-01-31T06:00+02:00\"",
    ];
    assert_eq!(stored_column("when", &cells), wanted);
}

#[test]
fn xlsx_derived_values_are_typed() {
    let options = "--by score --let 'third = score / 3' --let 'mark = round(score, 2)' --let 'pass = score > 1'";
    let book = to_xlsx("score\n2\n", options).1.unwrap();
    let row = [2, 3, 4].map(|column| stored(&book, column).remove(0));
    assert_eq!(row, ["0.6666666666666666 as 0.000000", "2 as 0.00", "true as General"]);
}

#[test]
fn xlsx_reads_back_as_it_was_written() {
    let sheet = "id,name,share,time,born\n007,=1+1,85%,1:00:02.5,2001-12-31\n12,\"a\nb\",7.5%,0:04:36,1985-03-04\n";
    let options = "rank --by share --verbatim";
    let expected = "rank,id,name,share,time,born\n1,007,=1+1,85%,1:00:02.5,2001-12-31\n2,12,\"a\nb\",7.5%,0:04:36,1985-03-04\n";
    assert_eq!(run(options, to_xlsx(sheet, "--by share").1.unwrap()).stdout, expected);
}

#[test]
fn past_excels_limits_nothing_is_written() {
    let with_text = |text: &str| to_xlsx(&format!("score,note\n1,{text}\n"), "--by score");
    assert!(with_text(&"é".repeat(32_767)).1.is_some());
    let names: Vec<String> = (0..16_384).map(|number| format!("c{number}")).collect();
    let wide = format!("{}\n{}\n", names.join(","), ["1"; 16_384].join(","));
    let long = format!("score\n{}", "1\n".repeat(1 << 20));
    for ((ran, file), words) in [
        (with_text(&"😀".repeat(16_384)), "\"note\" has 32768 characters"),
        (to_xlsx(&wide, "--by c0"), "columns, and xlsx holds 16384"),
        (to_xlsx(&long, "--by score"), "rows, and xlsx holds 1048575"),
    ] {
        assert_eq!((ran.status, file), (Some(2), None));
        assert_says(&ran, &[words]);
    }
}
