//! Building and running as the big judges do.

use std::process::Command;

use crate::folder::Folder;
use crate::programs::{TIEBREAK, installed};
use crate::support::Ran;

const SEVEN: [(&str, &str); 2] = [("1.in", "3 4\n"), ("1.ans", "7\n")];

fn folder_with(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[&SEVEN, files].concat())
}

#[test]
fn online_judge_is_defined_in_every_language() {
    let c = "#include <stdio.h>\nint main() {\n#ifdef ONLINE_JUDGE\nputs(\"7\");\n#endif\n}\n";
    let rust = r#"fn main() { if cfg!(ONLINE_JUDGE) && option_env!("ONLINE_JUDGE").is_some() { println!("7") } }"#;
    // Its file has another name than its public class, and another class has a main method too.
    let java = r#"class Main { public static void main(String[] words) {} }
        public class Sum { public static void main(String[] words) {
            if (System.getProperty("ONLINE_JUDGE") != null) System.out.println(7); } }"#;
    for (tool, name, text) in [
        ("cc", "a.c", c),
        ("c++", "a.cpp", c),
        ("rustc", "a.rs", rust),
        ("javac", "1-a.java", java),
        ("python3", "a.py", "import os\nif os.environ.get('ONLINE_JUDGE'): print(7)"),
        ("node", "a.js", "if (process.env.ONLINE_JUDGE) console.log(7)"),
        ("bash", "a.sh", "echo ${ONLINE_JUDGE:+7}"),
    ] {
        if installed(tool) {
            let verdict =
                folder_with(&[(name, text)]).verdict(&format!("--time-limit 20 -- {name}"));
            assert_eq!(verdict, "accepted", "{name}");
        }
    }
}

#[test]
fn cpp_is_built_in_the_newest_standard_that_the_compiler_has() {
    if !installed("c++") {
        return;
    }
    let source =
        "#include <cstdio>\nint main() { std::printf(\"%d\\n\", __cplusplus > 202002L ? 23 : 7); }";
    let older = "for word; do case $word in -std=gnu++2[3b] | -static-*) exit 1;; esac; done\nexec c++ \"$@\"";
    let folder = folder_with(&[
        ("a.cpp", source),
        ("older.sh", older),
        ("bad.cpp", "int main() { lost(); }"),
    ]);
    let probe = Command::new("c++")
        .args(["-std=gnu++2b", "-fsyntax-only"])
        .arg(folder.path("a.cpp"))
        .output();
    if probe.unwrap().status.success() {
        assert!(folder.run("test -- a.cpp").stdout.contains("| 23"));
    }
    let build = "bash older.sh -std={standard} {linking} -o {program} {sources}";
    folder.write("tiebreak.toml", &format!("[languages.cpp]\nbuild = '{build}'\n"));
    assert_eq!(folder.verdict("-- a.cpp"), "accepted");
    folder.assert_trouble("test -- bad.cpp", &["cannot build bad.cpp", "lost"]);
}

#[test]
fn a_build_is_made_again_when_online_judge_is_no_longer_defined() {
    if installed("cc") {
        let source = "#include <stdio.h>\nint main() { printf(\"%d\\n\", 6\n#ifdef ONLINE_JUDGE\n+ 1\n#endif\n); }";
        let folder = folder_with(&[("a.c", source)]);
        assert_eq!(folder.verdict("-- a.c"), "accepted");
        folder.write("tiebreak.toml", "[languages.c]\njudge_flags = ''\n");
        assert_eq!(folder.verdict("-- a.c"), "wrong-answer");
    }
}

#[test]
fn a_program_that_reads_a_file_in_place_of_its_input_gets_no_verdict() {
    if !installed("c++") || !installed("python3") {
        return;
    }
    let cpp = |start: &str| {
        format!(
            "#include <cstdio>\nint main() {{\n{start}\nint a = 0, b = 0; std::scanf(\"%d %d\", &a, &b); std::printf(\"%d\\n\", a + b); }}"
        )
    };
    let reopening = "std::freopen(\"input.txt\", \"r\", stdin);";
    let folder = folder_with(&[
        ("input.txt", "3 4\n"),
        ("f.txt", "int(1, 9), int(1, 9)\n"),
        ("always.cpp", &cpp(reopening)),
        ("guarded.cpp", &cpp(&format!("#ifndef ONLINE_JUDGE\n{reopening}\n#endif"))),
        (
            "always.py",
            "import sys\nsys.stdin = open('input.txt')\nprint(sum(map(int, input().split())))",
        ),
        ("device.py", "print(sum(map(int, open('/dev/stdin').read().split())))"),
        ("zero.py", "print(sum(map(int, open(0).read().split())))"),
    ]);
    let stress = "stress -j1 --cases 5 --format f.txt --reference";
    for (arguments, culprit) in [
        (format!("{stress} guarded.cpp -- always.cpp"), "always.cpp"),
        (format!("{stress} always.py -- guarded.cpp"), "always.py"),
        ("test -- python3 always.py".into(), "always.py"),
    ] {
        folder.assert_trouble(&arguments, &["never read", culprit, "ONLINE_JUDGE"]);
    }
    for innocent in ["guarded.cpp", "device.py", "zero.py"] {
        assert_eq!(folder.verdict(&format!("-- {innocent}")), "accepted");
    }
}

#[test]
fn a_source_that_does_not_parse_fails_to_build() {
    for (tool, name, text) in [("python3", "old.py", "print 7\n"), ("node", "a.js", "let = = 7")] {
        if installed(tool) {
            let words = ["cannot build", name, "SyntaxError"];
            folder_with(&[(name, text)]).assert_trouble(&format!("test -- {name}"), &words);
        }
    }
}

#[test]
fn sanitize_is_refused_where_it_would_do_nothing() {
    let folder = folder_with(&[("a.sh", "echo 7"), ("f.txt", "int(1, 9)")]);
    for arguments in [
        "test --sanitize -- echo 7",
        "stress --sanitize --format f.txt -- a.sh",
        "bench --sanitize --format f.txt a.sh",
    ] {
        folder.assert_trouble(arguments, &["--sanitize", "source file"]);
    }
}

#[test]
fn the_stack_is_as_large_as_the_system_allows_and_a_crash_says_if_that_is_less() {
    if !installed("cc") {
        return;
    }
    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
        int down(int n) { volatile char pad[1000]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 7; }\n\
        int main(int count, char **words) { printf(\"%d\\n\", down(atoi(words[1]))); }";
    let folder = folder_with(&[("deep.c", source)]);
    let run = |depth: &str| {
        let mut command = Command::new("bash");
        command.args(["-c", "ulimit -s 32768 && ulimit -Ss 8192 && exec \"$@\"", "-", TIEBREAK]);
        folder.settle(command.args(["test", "--", "deep.c", depth]));
        Ran::from(command.output().unwrap())
    };
    let (within, beyond) = (run("25000"), run("50000"));
    assert_eq!((within.status, within.stderr.as_str()), (Some(0), ""), "{within:?}");
    assert!(beyond.status == Some(1) && beyond.stderr.contains("only 32 MiB"), "{beyond:?}");
}

#[test]
fn with_one_job_nothing_runs_beside_the_solution() {
    let marked = |name: &str, work: &str| {
        format!("mkdir {name}.busy || exit 9\nsleep 0.02\n{work}\nrmdir {name}.busy")
    };
    let folder = Folder::with(&[
        ("gen.sh", &marked("gen", "sleep 0.03; echo $1; echo $1 >> seeds")),
        ("reference.sh", &marked("reference", "cat")),
        ("alone.sh", "cat; sleep 0.01; [ ! -e gen.busy ] && [ ! -e reference.busy ]"),
    ]);
    let ran = folder
        .run("stress -j1 --cases 6 --gen 'gen.sh {seed}' --reference reference.sh -- alone.sh");
    assert_eq!(
        (ran.status, folder.read("seeds").as_str()),
        (Some(0), "1\n2\n3\n4\n5\n6\n"),
        "{ran:?}"
    );
}
