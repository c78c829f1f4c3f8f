//! The parts of the format that are not carried out. A package that uses one is told so.

use std::path::Path;

use super::remarks::Remarks;
use super::yaml::Node;

const FOLDERS: [(&str, &str); 4] = [
    ("static_validator", "static validators are not supported, so it rejects and scores nothing"),
    ("input_visualizer", "visualizers are not run"),
    ("output_visualizer", "visualizers are not run"),
    ("answer_validators", "validators of answer files are not run"),
];

pub(super) fn remark_on_folders(root: &Path, remarks: &mut Remarks) {
    for (name, reason) in FOLDERS.into_iter().filter(|it| root.join(it.0).exists()) {
        remarks.skip(name, reason);
    }
}

pub(super) fn remark_on_limits(limits: &Node, remarks: &mut Remarks) {
    for key in ["compilation_time", "compilation_memory"] {
        if limits.get(key).is_present() {
            remarks.skip(&format!("limits.{key}"), "a compiler is not held to this limit");
        }
    }
}
