//! Why a recipe was refused.

use std::fmt;

/// A name that is unknown, or a value that the judge does not allow. Its text says which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Finds the member of `all` called `name`, or lists the names that there are.
pub(crate) fn by_name<T: Copy>(
    kind: &str,
    all: &[T],
    name_of: fn(T) -> &'static str,
    name: &str,
) -> Result<T, Error> {
    let found = all.iter().copied().find(|&member| name_of(member) == name);
    found.ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name_of).collect();
        Error(format!("no {kind} is called {name:?}; choose from {}", names.join(", ")))
    })
}
