//! Problem packages in the Kattis format, legacy and 2025-09: reading one, building its programs,
//! and judging its submissions.

mod arguments;
mod contents;
mod data;
mod expectations;
mod grade;
mod graders;
mod groups;
mod jury;
mod remarks;
mod scores;
mod settings;
mod trials;
mod workshop;
mod yaml;

pub(crate) use contents::Package;
pub(crate) use data::{Case, Purpose};
pub(crate) use jury::{Jury, Scope};
pub(crate) use remarks::Remarks;
pub(crate) use trials::{Standing, Trials};
