//! The machine that a benchmark ran on, as far as the system tells.

use std::fmt;
use std::fs::read_to_string;

#[derive(serde::Serialize)]
pub(super) struct Machine {
    cpu: Option<String>,
    cores: usize,
    memory_bytes: Option<u64>,
    os: &'static str,
    arch: &'static str,
}

impl Machine {
    pub(super) fn this() -> Self {
        let kibibytes = |text: String| text.strip_suffix(" kB")?.parse::<u64>().ok();
        Self {
            cpu: entry("/proc/cpuinfo", "model name"),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory_bytes: entry("/proc/meminfo", "MemTotal")
                .and_then(kibibytes)
                .map(|size| size * 1024),
            os: std::env::consts::OS,
            arch: std::env::consts::ARCH,
        }
    }
}

/// The value of the first `key: value` line in a file.
fn entry(path: &str, key: &str) -> Option<String> {
    let text = read_to_string(path).ok()?;
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().to_owned())
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cores = crate::text::counted(self.cores, "core");
        write!(f, "{}, {cores}, {}", self.cpu.as_deref().unwrap_or(self.arch), self.os)
    }
}
