//! Any problem's input, from a description of a few lines: generating, checking and shrinking it.
//!
//! ```
//! use tiebreak_data_gen::described::{Answer, Description, Plan};
//!
//! let description = Description::parse("n = int(1, 1000)\nints(n, -99, 99)")?;
//! let input = description.generate(&Plan::new(7).rows(50))?;
//! assert!(description.read(&input.to_vec()).is_ok());
//!
//! // A test that fails whenever there is a negative number.
//! let smallest = input.shrink(1, |texts| match texts.iter().position(|it| it.contains(&b'-')) {
//!     Some(at) => Answer::Fails(at),
//!     None => Answer::Passes,
//! });
//! assert_eq!(smallest.to_vec(), b"1\n-1\n");
//! # Ok::<(), tiebreak_data_gen::described::Fault>(())
//! ```

mod adjacency;
mod agenda;
mod chooser;
mod coverage;
mod draw;
mod edges;
mod equalities;
mod expr;
mod fault;
mod forecast;
mod generate;
mod graphs;
mod input;
mod interval;
mod maker;
mod mend;
mod model;
mod parse;
mod past;
mod paths;
mod pattern;
mod plan;
mod primes;
mod read;
mod recall;
mod scope;
mod settle;
mod shrink;
mod subsets;
mod trials;
mod words;

pub use coverage::Coverage;
pub use fault::Fault;
pub use input::Input;
pub use model::Description;
pub use plan::Plan;
pub use shrink::Answer;
pub use trials::Trial;
