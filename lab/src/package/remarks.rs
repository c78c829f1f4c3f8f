//! What is said of a package beside its verdicts.

#[derive(Clone, Default)]
pub(crate) struct Remarks {
    /// Departures from the format that do not stop judging.
    pub(crate) warnings: Vec<String>,
    /// What could not be run or checked, each as `name: reason`.
    pub(crate) skipped: Vec<String>,
}

impl Remarks {
    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(crate) fn skip(&mut self, name: &str, reason: &str) {
        let line = format!("{name}: {reason}");
        if !self.skipped.contains(&line) {
            self.skipped.push(line);
        }
    }
}
