//! Systems without Unix signals, where Ctrl-C ends this process at once.

/// Stands in for the guard that Unix has.
pub struct Deferred(());

/// Gives a guard that holds nothing back.
pub fn defer() -> Deferred {
    Deferred(())
}

pub(super) fn resumptions() -> usize {
    0
}

pub(super) fn is_pending() -> bool {
    false
}
