//! The progress bar, which shows only when standard error is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that clears itself when it is dropped.
pub(crate) fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30.cyan/dim} {pos}/{len} {wide_msg}")
        .expect("the template is well formed")
        .progress_chars("━╸─");
    ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Starts `bar` afresh for a stage of `steps` steps.
pub(crate) fn begin(bar: &ProgressBar, stage: impl Into<String>, steps: usize) {
    bar.update(|state| {
        state.set_pos(0);
        state.set_len(steps as u64);
    });
    bar.set_message(stage.into());
}
