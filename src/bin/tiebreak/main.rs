//! The `tiebreak` command: options in, one call, result out.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod allocator;
mod command;
mod example;
mod input;
mod lab;
mod manual;
mod mapping;
mod rank;
mod solve;
mod stack;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod start;
mod status;
mod wording;

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    match solve::Command::without_options(std::env::args_os().skip(1)) {
        Some(problem) => status::of(|| problem.run()).into(),
        None => status::of(command::run).into(),
    }
}
