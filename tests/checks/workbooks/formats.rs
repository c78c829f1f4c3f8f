//! Values as other programs store them.

use tiebreak::Options;
use tiebreak::rank::{ReadOptions, Rules, Table};

use super::model::{Sheet, assert_prints, assert_refused};
use super::writers;
use crate::support::{assert_cases_say, run};

#[test]
fn cases_hold() {
    assert_cases_say(include_str!("formats.toml"));
}

#[test]
fn a_percentage_reads_alike_in_every_format() {
    let book = Sheet::of("name,exam\nAda,85.5%\nBo,7%").book();
    assert_prints(book.rank("--by exam --where 'exam > 50'"), "rank,name,exam\n1,Ada,85.5%\n");
}

#[test]
fn a_decimal_comma_is_for_text_and_leaves_stored_numbers_alone() {
    let book = Sheet::of("name,mark\nAda,1.234\nBo,2\nCy,'1.100").book();
    assert_prints(book.rank("--by mark --decimal comma --select name"), "name\nCy\nBo\nAda\n");

    let (bytes, options) = (writers::ods(&book), Options::default());
    let table = Table::read(&bytes[..], &ReadOptions::new(), &options).unwrap();
    let rules = Rules::new().by("mark").option("decimal", "comma").unwrap();
    assert!(table.rank(&rules, &options).unwrap_err().to_string().contains("read it again"));
}

#[test]
fn big_endian_arrow_is_refused() {
    let file: &[u8] = include_bytes!("files/big-endian.arrow");
    for bytes in [file, include_bytes!("files/big-endian.arrows")] {
        assert_refused(run("rank --by s", bytes), 1, &["big-endian"]);
    }
}
