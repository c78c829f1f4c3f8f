//! How a job runs. No setting here changes a result or an error.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::thread;

use crate::Kernel;

/// Work on fewer blocks than this (4 MiB) is over before a second thread has paid for itself.
const PARALLEL_FROM_BLOCKS: u64 = 64;
/// A sheet's bytes take far longer, and go through several passes that share the threads.
const SHEETS_PARALLEL_FROM_BLOCKS: u64 = 8;

/// Each thread holds buffers of its own, so a mistyped count must not exhaust memory.
const MOST_THREADS: usize = 256;

/// How a job runs: on how many threads, and with which instructions.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    threads: Option<NonZeroUsize>,
    pub(crate) kernel: Kernel,
    /// Small enough to be parsed while still in cache. Tests shrink it to get many block edges.
    pub(crate) block_bytes: usize,
    parallel_from_blocks: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: None,
            kernel: Kernel::best(),
            block_bytes: 64 << 10,
            parallel_from_blocks: PARALLEL_FROM_BLOCKS,
        }
    }
}

impl Options {
    /// Sets the number of threads for large inputs, up to 256. The default is one for each core.
    #[must_use]
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Sets the parsing kernel. The default is [`Kernel::best`].
    #[must_use]
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernel = kernel;
        self
    }

    /// Sheets have blocks `scale` times half the usual size, as their rows leave more in cache beside them.
    pub(crate) fn for_sheets(self, scale: usize) -> Self {
        Self {
            block_bytes: self.block_bytes.div_ceil(2) * scale,
            parallel_from_blocks: SHEETS_PARALLEL_FROM_BLOCKS / scale.min(2) as u64,
            ..self
        }
    }

    /// For blocks that are kept. With the rest of its last line, each still fits the size that an allocator gives.
    pub(crate) fn for_keeping(self) -> Self {
        Self { block_bytes: self.block_bytes - self.block_bytes / 64, ..self }
    }

    /// For `bytes` that are parsed where they lie. A block starts with nothing fetched ahead, and
    /// needs no room in cache, so a large input has longer ones.
    pub(crate) fn for_memory(self, bytes: u64) -> Self {
        let scale = (bytes / (128 * self.block_bytes as u64)).clamp(1, 16);
        Self { block_bytes: self.block_bytes * scale as usize, ..self }
    }

    /// The size from which work is shared between threads.
    pub(crate) fn parallel_from(&self) -> u64 {
        self.parallel_from_blocks * self.block_bytes as u64
    }

    /// How many threads to use for work that is like parsing `bytes` of input.
    pub(crate) fn threads_for(&self, bytes: u64) -> usize {
        if bytes < self.parallel_from() {
            return 1;
        }
        // The system reads several files to answer.
        static CORES: LazyLock<Option<NonZeroUsize>> =
            LazyLock::new(|| thread::available_parallelism().ok());
        let threads = self.threads.or_else(|| *CORES);
        threads.map_or(1, |threads| threads.get().min(MOST_THREADS))
    }
}
