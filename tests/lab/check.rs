//! `tiebreak check`.

use crate::support::{assert_cases_hold, run};

#[test]
fn each_fault_is_named_with_its_line() {
    assert_cases_hold(include_str!("check.toml"));
}

#[test]
fn kattis_statuses_replace_only_0_and_1() {
    assert_eq!(run("check fame", "1 61 1\n~ 0\n").status, Some(0));
    assert_eq!(run("check fame --kattis", "1 99 1\n!!!!!!!!!!!!!!! 100\n").status, Some(42));
    assert_eq!(run("check virtue --kattis", "1 100 1\n00000000 0 100\n").status, Some(42));
    assert_eq!(run("check fame --kattis", "1 100 1\na 0\n").status, Some(43));
    assert_eq!(run("check fame --kattis no-such-file", "").status, Some(2));
}

#[test]
fn the_1001st_medallist_is_named() {
    let teams = |count: usize| {
        let letter = |number: usize| char::from(b'A' + (number % 26) as u8);
        let row =
            |at| format!("AA{}{}{} 1 0 0 0 0 0 0\n", letter(at / 676), letter(at / 26), letter(at));
        format!("{}\nLOSER 0 0 0 0 0 0 0\n{}", count + 1, (0..count).map(row).collect::<String>())
    };
    assert_eq!(run("check trampoline", teams(1_000)).status, Some(0));
    let refused = run("check trampoline", teams(1_002));
    assert_eq!(refused.status, Some(1));
    assert!(refused.stderr.contains("line 1003: this is medallist 1,001 of 1,002"), "{refused:?}");
}

#[test]
fn a_named_encoding_is_decoded_first() {
    let text: Vec<u8> =
        "\u{FEFF}1 80 1\na 90\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(run("check fame", &text).stderr.contains("--encoding"));
    assert_eq!(run("check fame --encoding utf-16", &text).status, Some(0));
}

#[test]
#[cfg(unix)]
fn an_endless_input_is_refused() {
    let ran = run("check fame /dev/zero", "");
    assert!(
        ran.status == Some(1) && ran.stderr.contains("line 1") && ran.stderr.len() < 400,
        "{ran:?}"
    );
}
