//! Writing standings: the table of formats, with one file for each writer.

#[cfg(feature = "arrow")]
mod arrow;
mod decimals;
mod delimited;
mod discard;
mod escape;
mod glance;
mod guard;
mod html;
mod json;
mod markdown;
mod options;
mod profile;
mod terminal;
mod writer;
mod xlsx;

use std::str::FromStr;

#[cfg(feature = "arrow")]
pub use arrow::ArrowPart;
#[cfg(feature = "arrow")]
pub(crate) use arrow::{column_by_row, record_batches, record_batches_of};
pub use options::WriteOptions;
use strum::{Display, VariantArray};
pub(crate) use writer::unique_names;

use crate::Error;
use crate::base::choice::choice;
use crate::table::Separator;
use writer::Writer;

macro_rules! formats {
    ($($(#[$doc:meta])* $format:ident($name:literal, $extensions:expr) $(if $feature:literal)? => $writer:expr,)*) => {
        /// How standings are written. Without one, they are delimited as the input was.
        #[derive(Clone, Copy, Debug, Display, PartialEq, Eq, VariantArray)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $(#[cfg(feature = $feature)])? #[strum(to_string = $name)] $format,)*
        }

        impl Format {
            /// Besides its name.
            fn extensions(self) -> &'static [&'static str] {
                match self { $($(#[cfg(feature = $feature)])? Self::$format => &$extensions,)* }
            }

            fn writer(self) -> &'static dyn Writer {
                match self { $($(#[cfg(feature = $feature)])? Self::$format => &$writer,)* }
            }
        }
    };
}

formats! {
    /// Aligned columns, for a terminal.
    Table("table", []) => terminal::Terminal,
    /// Commas, and decimal points in derived numbers.
    Csv("csv", []) => delimited::Delimited::With(Separator::COMMA),
    /// The same with tabs.
    Tsv("tsv", []) => delimited::Delimited::With(Separator::TAB),
    /// An array of objects.
    Json("json", []) => json::Json::Array,
    /// An object on each line.
    JsonLines("jsonl", ["ndjson"]) => json::Json::Lines,
    /// A Markdown table.
    Markdown("markdown", ["md"]) => markdown::Markdown,
    /// A page that needs no other file.
    Html("html", ["htm"]) => html::Html,
    /// An Excel workbook.
    Xlsx("xlsx", []) => xlsx::Xlsx,
    /// A Parquet file.
    Parquet("parquet", ["pq"]) if "parquet" => arrow::Parquet,
    /// An Arrow IPC file, which is also called Feather.
    Arrow("arrow", ["feather", "ipc"]) if "arrow" => arrow::Ipc,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Ok(Self::VARIANTS[choice("to", word, Self::VARIANTS)?])
    }
}
