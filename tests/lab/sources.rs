//! Source files in place of commands, and the cache of their builds.

use std::process::Stdio;

use crate::folder::Folder;
use crate::programs::installed;

const SEVEN: [(&str, &str); 2] = [("1.in", "\n"), ("1.ans", "7\n")];
const PRINTS_N: &str =
    "#include <stdio.h>\n#include \"../lib/a b.h\"\nint main(void) { printf(\"%d\\n\", N); }\n";

/// A folder whose C compiler adds a line to `$0.log` for each build.
fn counting_builds() -> Folder {
    let folder = Folder::with(&SEVEN);
    let log = folder.path("builds.log");
    let build = format!(
        r#"sh -c 'echo >> "$0"; exec cc "$@"' {} -o {{program}} {{sources}}"#,
        log.display()
    );
    folder.write("tiebreak.toml", &format!("[languages.c]\nbuild = '''{build}'''\n"));
    folder.write("src/a.c", PRINTS_N);
    folder.write("lib/a b.h", "#define N 7\n");
    folder
}

#[test]
fn a_build_is_kept_until_a_source_a_header_or_a_flag_changes() {
    if !installed("cc") {
        return;
    }
    let folder = counting_builds();
    let try_it =
        |source: &str| (folder.verdict(&format!("-- {source}")), folder.read("builds.log").len());
    assert_eq!(
        [try_it("src/a.c"), try_it("src/a.c")],
        [("accepted".into(), 1), ("accepted".into(), 1)]
    );
    folder.write("copy/a.c", PRINTS_N);
    assert_eq!(try_it("copy/a.c"), ("accepted".into(), 1));
    folder.write("lib/a b.h", "#define N 8\n");
    assert_eq!(try_it("src/a.c"), ("wrong-answer".into(), 2));
    folder.write("lib/a b.h", "#define N 7\n");
    assert_eq!(try_it("src/a.c"), ("accepted".into(), 2));
    folder.write("src/a.c", &PRINTS_N.replace("N)", "N + MORE)"));
    for (more, verdict, builds) in [(1, "wrong-answer", 3), (0, "accepted", 4)] {
        folder.write("src/tiebreak.toml", &format!("[languages.c]\nflags = '-DMORE={more}'\n"));
        assert_eq!(try_it("src/a.c"), (verdict.into(), builds));
    }
}

#[test]
fn several_runs_may_build_the_same_source_at_once() {
    if installed("cc") {
        let folder = counting_builds();
        let start = |_| folder.command("test -- src/a.c").stdout(Stdio::null()).spawn().unwrap();
        let runs = Vec::from_iter((0..4).map(start));
        assert!(runs.into_iter().all(|mut it| it.wait().unwrap().success()));
    }
}

#[test]
fn each_language_may_recurse_deeply() {
    let java = "class Solver { static int down(int n) { return n == 0 ? 7 : Math.max(down(n - 1), 0); }\n\
        public static void main(String[] words) { System.out.println(down(1000000)); } }";
    let script = "const down = n => n ? Math.max(down(n - 1), 0) : 7;\nconsole.log(down(300000));";
    let rust = "mod deep;\nfn main() { println!(\"{}\", deep::down(500_000)); }";
    let deep = "pub fn down(n: u32) -> u32 { if n == 0 { 7 } else { std::hint::black_box([down(n - 1); 8])[3] } }";
    for (tool, name, text) in
        [("javac", "a.java", java), ("node", "a.js", script), ("rustc", "my-try.1.rs", rust)]
    {
        if installed(tool) {
            let folder = Folder::with(&[SEVEN[0], SEVEN[1], (name, text), ("deep.rs", deep)]);
            assert_eq!(folder.verdict(&format!("--time-limit 20 -- {name}")), "accepted", "{name}");
        }
    }
}

#[test]
fn a_folder_of_sources_is_one_program() {
    let files = [
        (
            "c/one.c",
            "#include <stdio.h>\nint seven(void);\nint main(void) { printf(\"%d\\n\", seven()); }\n",
        ),
        ("c/more/two.c", "int seven(void) { return 7; }\n"),
        ("c/notes.txt", "not a source"),
        ("py/main.py", "import other\nprint(other.SEVEN)\n"),
        ("py/other.py", "SEVEN = 7\n"),
        ("mixed/a.c", ""),
        ("mixed/b.py", ""),
    ];
    let folder = Folder::with(&[&SEVEN[..], &files].concat());
    if installed("cc") && installed("python3") {
        assert_eq!([folder.verdict("-- c"), folder.verdict("-- py/")], ["accepted"; 2]);
    }
    folder.assert_trouble("test -- mixed", &["several languages: c, python3"]);
}

#[test]
fn a_shebang_is_obeyed_and_what_is_missing_or_broken_is_named() {
    let settings = "[languages.odd]\nextensions = ['odd']\nrun = 'false {main}'\n\n\
        [languages.shell]\nextensions = ['dash']\nrun = 'sh {main}'\ntrial = '-c :'\n\n\
        [languages.c]\nbuild = 'no-such-cc {sources}'\n";
    let files = [
        ("a.py", "#!/usr/bin/env sh\necho 7\n"),
        ("b.py", "#!/opt/none/python9\n"),
        ("a.odd", ""),
        ("a.dash", "echo $1"),
        ("a.c", ""),
    ];
    let folder = Folder::with(&[&SEVEN[..], &files, &[("tiebreak.toml", settings)]].concat());
    assert_eq!([folder.verdict("-- a.py"), folder.verdict("-- a.dash 7")], ["accepted"; 2]);
    folder.assert_trouble("test -- b.py", &["python9 is not installed"]);
    folder.assert_trouble("test -- a.odd", &["false fails a trial run"]);
    folder.assert_trouble("test -- a.c", &["no-such-cc is not installed"]);
    folder.write("tiebreak.toml", "[languages.c]\nflag = '-O3'\n");
    folder.assert_trouble("test -- a.c", &["tiebreak.toml", "[languages.c]", "flag"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_sanitizers_find_an_overflow_and_forgive_a_leak() {
    if installed("cc") {
        let source = |at: &str| {
            format!(
                "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) {{ volatile char *p = malloc(8 * n); p[{at}] = 7; printf(\"%d\\n\", p[{at}]); }}\n"
            )
        };
        let folder = Folder::with(&[
            SEVEN[0],
            SEVEN[1],
            ("inside.c", &source("7")),
            ("past.c", &source("8")),
        ]);
        assert_eq!(
            [folder.verdict("-- past.c"), folder.verdict("--sanitize -- inside.c")],
            ["accepted"; 2]
        );
        let ran = folder.run("test --sanitize -- past.c");
        assert!(ran.status == Some(1) && ran.stdout.contains("past.c:3"), "{ran:?}");
    }
}

#[test]
fn a_header_that_appears_or_a_linked_file_that_changes_makes_a_new_build() {
    if !installed("cc") {
        return;
    }
    let source = "#include <stdio.h>\n#if __has_include(\"n.h\")\n#include \"n.h\"\n#else\n#define N 0\n#endif\n\
        extern int more;\nint main(void) { printf(\"%d\\n\", N + more); }\n";
    let folder = Folder::with(&[
        SEVEN[0],
        SEVEN[1],
        ("a.c", source),
        ("tiebreak.toml", "[languages.c]\nflags = 'more.o'\n"),
    ]);
    let link = |more: u32| {
        folder.write("more.c", &format!("int more = {more};"));
        let compiled = std::process::Command::new("cc")
            .args(["-c", "more.c"])
            .current_dir(folder.path(""))
            .status();
        assert!(compiled.unwrap().success());
    };
    link(7);
    assert_eq!(folder.verdict("-- a.c"), "accepted");
    folder.write("n.h", "#define N 1\n");
    assert_eq!(folder.verdict("-- a.c"), "wrong-answer");
    link(6);
    assert_eq!(folder.verdict("-- a.c"), "accepted");
}

#[test]
fn an_interpreter_gets_its_flags_and_its_environment() {
    let settings = "[languages.bash]\nflags = '-f'\nenvironment = 'N=7'\n";
    let script = "set -- *; [ \"$1\" = '*' ] && echo $N";
    let folder = Folder::with(&[SEVEN[0], SEVEN[1], ("a.sh", script), ("tiebreak.toml", settings)]);
    assert_eq!(folder.verdict("-- a.sh"), "accepted");
}

#[test]
fn a_checker_that_cannot_run_gives_no_verdict() {
    if installed("python3") {
        let files =
            [("unparsed.py", "if"), ("misspelt.py", "pritn(1)"), ("asserts.py", "assert False")];
        let folder = Folder::with(&[&SEVEN[..], &files].concat());
        folder.assert_trouble("test --checker unparsed.py -- echo 7", &["cannot build"]);
        for checker in ["'python3 unparsed.py'", "misspelt.py", "'python3 absent.py'"] {
            folder.assert_trouble(&format!("test --checker {checker} -- echo 7"), &["cannot run"]);
        }
        folder
            .assert_trouble("test --checker asserts.py -- echo 7", &["rejects the stored answer"]);
    }
}

#[test]
fn what_may_not_be_meant_is_told() {
    let folder =
        Folder::with(&[SEVEN[0], SEVEN[1], ("a.sh", "echo 7"), ("sort/main.sh", "echo 7")]);
    assert!(folder.run("test -- a.sh --checker false").stderr.contains("--checker comes after --"));
    folder.assert_trouble("test -- sort", &["both a command and a folder"]);
    folder.write("2.in", "");
    assert!(folder.run("test -- a.sh").stderr.contains("2.in has no .ans"));
}

#[test]
fn a_crash_is_told_though_the_interactor_has_closed_its_output() {
    let files = [
        ("ask.sh", "echo 1; exec >&-; read -r answer || exit 1"),
        ("crash.sh", "cat >/dev/null; exit 3"),
    ];
    let folder = Folder::with(&[&SEVEN[..], &files].concat());
    assert_eq!(folder.verdict("--interactor ask.sh -- crash.sh"), "runtime-error");
}
