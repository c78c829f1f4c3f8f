//! The signal handlers. They are installed at the first need, so other subcommands never pay for them.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// How many [`Deferred`] live.
static GUARDS: Mutex<usize> = Mutex::new(0);
/// Whether that count is 0, in a form that a handler may read.
static UNGUARDED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The signal that has come, or 0.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// While one of these lives, a fatal signal waits. Dropping the last one then ends the process.
pub struct Deferred(());

/// Makes fatal signals wait until the guard is dropped.
pub fn defer() -> Deferred {
    static HANDLERS: Once = Once::new();
    let mut guards = guards();
    *guards += 1;
    UNGUARDED.store(false, SeqCst);
    HANDLERS.call_once(install_handlers);
    if *guards == 1 {
        // A handler may have seen no guard, and be ending the process on another thread.
        end_if_pending();
    }
    Deferred(())
}

/// Whether a signal is waiting.
pub(super) fn is_pending() -> bool {
    PENDING.load(SeqCst) != 0
}

/// A handler first records its signal and then reads `UNGUARDED`; the last guard does the reverse.
/// So at least one of the two sees the other, and ends the process.
fn install_handlers() {
    for signal in [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)) {
        // With no handler the signal ends this process at once, and the launchers still clean up.
        let _ = flag::register_usize(signal, Arc::clone(&PENDING), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, Arc::clone(&UNGUARDED)));
    }
}

/// Whether this process ignores `signal`, as it does SIGHUP under `nohup`.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only fills it
    // in. This is libc's call because neither rustix nor signal-hook tells the present action.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

fn guards() -> MutexGuard<'static, usize> {
    GUARDS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Deferred {
    fn drop(&mut self) {
        let mut guards = guards();
        *guards -= 1;
        if *guards == 0 {
            UNGUARDED.store(true, SeqCst);
            end_if_pending();
        }
    }
}

fn end_if_pending() {
    if is_pending() {
        // It does not return for any of the three signals.
        let _ = low_level::emulate_default_handler(PENDING.load(SeqCst) as c_int);
    }
}

/// How often this process has been told to go on after Ctrl-Z, since the first call.
pub(super) fn resumptions() -> usize {
    static SEEN: LazyLock<(Arc<AtomicBool>, Mutex<usize>)> = LazyLock::new(|| {
        let resumed = Arc::default();
        // With no handler, the time of a suspension counts.
        let _ = flag::register(SIGCONT, Arc::clone(&resumed));
        (resumed, Mutex::new(0))
    });
    let mut count = SEEN.1.lock().unwrap_or_else(PoisonError::into_inner);
    *count += usize::from(SEEN.0.swap(false, SeqCst));
    *count
}
