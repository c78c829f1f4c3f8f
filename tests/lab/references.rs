//! `stress` accuses no right solution, and the references that `bench` races are right.

use std::process::Command;

use crate::programs::{Built, installed, stress_json};

fn assert_accepted(command: &[&str]) {
    for problem in ["fame", "virtue", "trampoline"] {
        // The limit is long, so that a busy machine cannot fail the test.
        let options = format!("{problem} --strict --cases 40 --time-limit 60");
        let report = stress_json(&options, &[command, &[problem]].concat());
        assert_eq!(report["verdict"], "accepted", "{problem}: {report:#}");
        assert!(report["cases"].as_u64().unwrap() > 80);
    }
}

fn assert_compiled_is_accepted(file: &str) {
    if let Some(built) = Built::from_file(&format!("benches/reference/{file}")) {
        assert_accepted(&[built.path()]);
    }
}

#[test]
fn the_usual_cpp_is_accepted() {
    assert_compiled_is_accepted("plain.cpp");
}

#[test]
fn tuned_c_is_accepted() {
    assert_compiled_is_accepted("tuned.c");
}

#[test]
fn idiomatic_rust_is_accepted() {
    assert_compiled_is_accepted("idiomatic.rs");
}

#[test]
fn idiomatic_python_is_accepted() {
    if installed("python3") {
        // The interpreter itself, since a version manager's wrapper is slow to start.
        let asked =
            Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
        let python = String::from_utf8(asked.unwrap().stdout).unwrap();
        assert_accepted(&[python.trim(), "-I", "-S", "benches/reference/idiomatic.py"]);
    }
}
