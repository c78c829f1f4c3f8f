//! The stages that a plan is made of.

mod conditions;
mod derive;
mod explain;
mod filter;
mod formats;
mod grouping;
mod keep;
mod key_kinds;
mod membership;
mod read_keys;
mod require;
mod review;
mod top_places;
mod totals;
mod unranked;
mod window;

pub(crate) use conditions::CountCondition;
pub(crate) use derive::Derive;
pub(crate) use explain::{ExplainLeftOut, FindExplained};
pub(crate) use filter::Filter;
pub(crate) use formats::Formats;
pub(crate) use grouping::Grouping;
pub(crate) use keep::Keep;
pub(crate) use key_kinds::KeyKinds;
pub(crate) use membership::{Byes, Membership};
pub(crate) use read_keys::ReadKeys;
pub(crate) use require::Require;
pub(crate) use review::Review;
pub(crate) use top_places::{RequireTopPlaces, TopPlaces};
pub(crate) use totals::{FinishTotals, Totals};
pub(crate) use unranked::Unranked;
pub(crate) use window::Window;
