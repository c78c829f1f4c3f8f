//! Standings as Arrow record batches, and the formats that hold those.

mod batches;
mod by_row;
mod column_type;
mod draft;
mod ipc;
#[cfg(feature = "parquet")]
mod parquet;
mod picked;

pub use batches::ArrowPart;
pub(crate) use batches::{record_batches, record_batches_of};
pub(crate) use by_row::column_by_row;
pub(super) use ipc::Ipc;
#[cfg(feature = "parquet")]
pub(super) use parquet::Parquet;
