//! Running programs on Unix: the calling side, the launcher, and the system calls under both.

mod caller;
mod control;
mod deadline;
mod descendants;
mod dialogue;
mod launcher;
mod raw;
mod running;
mod stack;
mod stall;
mod stream;
mod transcript;

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub(super) use caller::run;
pub(super) use dialogue::converse;
pub(crate) use launcher::launch;
pub(crate) use running::dismiss_launchers;

pub(crate) fn is_executable(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
}

pub(crate) fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o700))
}
