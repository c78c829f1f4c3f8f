//! Parquet and Arrow files, which are told by their first bytes.

#[cfg(feature = "arrow")]
mod batches;
mod failure;
#[cfg(feature = "parquet")]
mod footer;
#[cfg(feature = "arrow")]
mod ipc;
#[cfg(feature = "arrow")]
mod long_integers;
#[cfg(feature = "parquet")]
mod pages;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "arrow")]
mod readable;

#[cfg(feature = "arrow")]
pub(crate) use batches::table_of;

use crate::base::stop::unless_it_panics;
use crate::table::Table;
use crate::{Error, Input, Options};
use failure::Failure;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub(crate) enum Columnar {
    Parquet,
    Arrow,
}

impl Columnar {
    /// A header may start with PAR1 too, but goes on as text.
    pub(super) fn of(opening: &[u8]) -> Option<Self> {
        let is_text = |next: &u8| *next >= b' ' || next.is_ascii_whitespace();
        match opening {
            [b'P', b'A', b'R', b'1' | b'E', rest @ ..] if !rest.first().is_some_and(is_text) => {
                Some(Self::Parquet)
            }
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xFF, 0xFF, 0xFF, 0xFF, ..] => {
                Some(Self::Arrow)
            }
            _ => None,
        }
    }

    #[cfg_attr(not(feature = "arrow"), allow(unused_variables))]
    pub(super) fn read(self, input: Input<'_>, options: &Options) -> Result<Table, Error> {
        let bytes = input.whole_with(options)?;
        let read = || match self {
            #[cfg(feature = "parquet")]
            Self::Parquet => parquet::read(bytes.into_owned().into(), options),
            #[cfg(feature = "arrow")]
            Self::Arrow => ipc::read(bytes, options),
            #[cfg(not(feature = "parquet"))]
            _ => Err(Failure::Refused(not_built_in(&self.to_string()))),
        };
        // The crates panic on some damage.
        let outcome = unless_it_panics(read)
            .unwrap_or(Err(Failure::Damaged("a part of it cannot be read".into())));
        outcome.map_err(|failure| match failure {
            Failure::Refused(error) => error,
            Failure::Damaged(cause) => {
                Error::data(None, format!("the {self} file is damaged or cut short: {cause}"))
            }
        })
    }
}

#[cfg(not(all(feature = "json", feature = "parquet")))]
pub(super) fn not_built_in(format: &str) -> Error {
    let feature = format.to_lowercase();
    Error::data(
        None,
        format!("this build reads no {format}: it was made without the cargo feature {feature}"),
    )
}
