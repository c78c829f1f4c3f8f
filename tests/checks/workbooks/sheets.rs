//! Which of a workbook's sheets is read.

use super::model::{Book, Sheet, assert_prints, assert_refused, rank_files};

fn marks(name: &str) -> Sheet {
    Sheet::of(&format!("name,mark\n{name} winner,7")).named(name)
}

#[test]
fn two_sheets_that_fit_are_an_error() {
    let book = Book::of([marks("Mock"), Sheet::of("name\nAda").named("Names"), marks("Final")]);
    assert_refused(book.rank("--by mark"), 2, &["(\"Mock\", \"Final\")", "--sheet"]);
    assert_prints(book.rank("--by mark --sheet final --select name"), "name\nFinal winner\n");
    let other = marks("Other").book();
    let ran = rank_files(&[("a", &other), ("b", &book)], "a b --by mark");
    assert_refused(ran, 2, &["sheet of b", "\"Mock\", \"Final\""]);
}

#[test]
fn the_only_sheet_that_fits_is_read_wherever_it_is() {
    for other in [
        Sheet { is_hidden: true, ..marks("Mock") },
        Sheet::of(""),
        Sheet::of("name,mark"),
        Sheet::of("name,room\nAda,4"),
        Sheet::of("column,meaning\nmark,name\nclass,the form"),
    ] {
        for sheets in [[other.clone(), marks("Final")], [marks("Final"), other]] {
            assert_prints(Book::of(sheets).rank("--by mark --select name"), "name\nFinal winner\n");
        }
    }
}

#[test]
fn a_sheet_with_the_names_and_a_fault_is_not_passed_over() {
    let book = Book::of([Sheet::of("name,mark,mark\nAda,1,2"), marks("Final")]);
    assert_refused(book.rank("--by mark"), 2, &["\"Marks\", \"Final\""]);
}

#[test]
fn of_one_of_several_files_the_sheet_with_the_named_columns_is_read() {
    let first = marks("Ada").book();
    let names = Sheet::of("name,room\nAda winner,4").named("Rooms");
    let stacked = Book::of([names.clone(), Sheet::of("name,mark\nBo,9")]);
    let joined = Book::of([names, Sheet::of("name,bonus\nAda winner,2")]);
    let files = [("a", &first), ("b", &stacked), ("c", &joined)];
    assert_prints(rank_files(&files, "a b --by mark --select name"), "name\nBo\nAda winner\n");
    assert_prints(
        rank_files(&files, "a --join c --on name --by bonus --select bonus"),
        "bonus\n2\n",
    );
}
