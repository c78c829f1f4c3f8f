//! How large a program's stack may grow.

use std::sync::Once;

use rustix::process::{Resource, Rlimit, getrlimit};
use signal_hook::consts::{SIGABRT, SIGBUS, SIGSEGV};
use tiebreak_console::tell;

use crate::process::job::{Ending, Run};

/// As on a judge, the stack may take all of the memory, if the system's hard limit allows that. On
/// macOS that is about 64 MiB. `None` is no limit.
pub(super) fn limit(memory: Option<u64>) -> Rlimit {
    let maximum = getrlimit(Resource::Stack).maximum;
    Rlimit { current: memory.into_iter().chain(maximum).min(), maximum }
}

/// Says, once, that the stack was smaller than a judge's, if the run may have ended for that reason.
pub(super) fn warn_if_it_was_short(run: &Run, memory: Option<u64>) {
    static TOLD: Once = Once::new();
    let may_have_overflowed = match run.usage.ending {
        Ending::Signal(signal) => [SIGSEGV, SIGBUS, SIGABRT].contains(&signal),
        // A shell reports its child's signal so, and a sanitizer has words for it.
        Ending::Status(status @ 1..) => {
            status == 128 + SIGSEGV
                || memchr::memmem::find(&run.first_errors, b"stack-overflow").is_some()
        }
        _ => false,
    };
    if let Some(wanted) = memory.filter(|_| may_have_overflowed)
        && let Some(allowed) = limit(memory).current.filter(|&allowed| allowed < wanted)
    {
        let [allowed, wanted] = [allowed, wanted].map(|bytes| bytes.div_ceil(1 << 20));
        TOLD.call_once(|| {
            tell(format_args!(
                "warning: this system allows a stack of only {allowed} MiB (see `ulimit -Hs`), which \
                 is less than the memory limit of {wanted} MiB; a crash from deep recursion may not \
                 happen on a judge"
            ));
        });
    }
}
