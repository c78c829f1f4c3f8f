//! Ending the process when memory has run out. Nothing here allocates, and any thread may call it.

use std::ffi::CString;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// The temporary file that an output is being written to.
static DRAFT: Mutex<Option<CString>> = Mutex::new(None);

/// Makes the temporary file at `path` with `create`, so that it is removed if memory runs out.
pub(crate) fn watch_draft<T>(path: &Path, create: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let name = CString::new(path.as_os_str().as_encoded_bytes())?;
    let mut draft = DRAFT.lock().unwrap_or_else(PoisonError::into_inner);
    let file = create()?;
    *draft = Some(name);
    Ok(file)
}

/// Says that memory has run out, removes the temporary file, and ends the process with status 2.
pub fn end_for_lack_of_memory() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if IS_ENDING.swap(true, Ordering::SeqCst) {
        // Another thread is at it, unless this one has failed again on its way out.
        thread::sleep(Duration::from_secs(2));
        exit();
    }
    // The lock is kept, so no file is made after this. It may be this thread that holds it.
    let draft = (0..100).find_map(|_| {
        DRAFT.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(10))).ok()
    });
    if let Some(name) = draft.as_ref().and_then(|draft| draft.as_ref()) {
        #[cfg(unix)]
        let _ = rustix::fs::unlink(name.as_c_str());
        #[cfg(not(unix))]
        let _ = name.to_str().map(std::fs::remove_file);
    }
    let _ = io::stderr().write_all(
        b"tiebreak: out of memory: close other programs, or raise the limit on memory\n",
    );
    exit()
}

/// Other threads are still at work, so nothing may be cleaned up on the way.
fn exit() -> ! {
    #[cfg(unix)]
    signal_hook::low_level::exit(2);
    #[cfg(not(unix))]
    std::process::exit(2)
}
