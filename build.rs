//! Links the command statically on Linux, where the system can. Loading and relocating take a
//! fifth of a whole run at the judge's sizes.
//!
//! The usual switch, `-C target-feature=+crt-static`, is a compiler flag: `cargo install` does not
//! take one from a package, and it fails the build where there is no static C library. So this asks
//! the linker instead, and only after a trial program has been linked that way and has run.
//! Setting `TIEBREAK_LINK_DYNAMICALLY` turns it off.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// rustc asks the linker for each of these as a shared library. A linker script of that name, found
/// first, answers with the archives.
const SHARED: [&str; 7] = ["c", "m", "gcc_s", "pthread", "dl", "rt", "util"];

const TRIAL: &str = "fn main() {
    let power = std::thread::spawn(|| std::hint::black_box(2f64).powf(0.5)).join();
    assert!(power.is_ok() && std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err());
}";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=TIEBREAK_LINK_DYNAMICALLY");
    let setting = |name| env::var(name).unwrap_or_default();
    let wanted = env::var_os("CARGO_FEATURE_CLI").is_some()
        && env::var_os("TIEBREAK_LINK_DYNAMICALLY").is_none()
        && setting("TARGET") == setting("HOST")
        && setting("TARGET").ends_with("-linux-gnu");
    let folder = PathBuf::from(setting("OUT_DIR"));
    let arguments = ["-static".into(), "-no-pie".into(), format!("-L{}", folder.display())];
    if wanted && links_and_runs(&folder, &arguments).unwrap_or(false) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
}

fn links_and_runs(folder: &Path, arguments: &[String]) -> io::Result<bool> {
    for name in SHARED {
        let own = if name == "gcc_s" { "gcc_eh" } else { name };
        let script = format!("GROUP(-l:lib{own}.a -l:libc.a -l:libgcc.a -l:libgcc_eh.a)\n");
        fs::write(folder.join(format!("lib{name}.so")), script)?;
    }
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, TRIAL)?;
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.arg(&source).arg("-o").arg(&program);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(rustc.output()?.status.success() && Command::new(program).output()?.status.success())
}
