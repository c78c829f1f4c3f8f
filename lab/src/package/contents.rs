//! All that is in a package, read and checked, with nothing built or run yet.

use std::path::{Path, PathBuf};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use super::constants::Constants;
use super::data::Data;
use super::expectations::{Expectation, idle_patterns};
use super::remarks::Remarks;
use super::settings::{self, Settings};
use super::workshop::Part;
use super::yaml::Node;
use super::{names, unsupported};
use crate::files;

pub(crate) struct Submission {
    pub(crate) part: Part,
    pub(super) expectation: Expectation,
}

impl Submission {
    /// Whether it is in `submissions/accepted`.
    pub(crate) fn is_model(&self) -> bool {
        self.expectation.is_model
    }

    /// Under `submissions/`.
    pub(crate) fn path(&self) -> &str {
        self.part.name.trim_start_matches("submissions/")
    }
}

pub(crate) struct Package {
    pub(super) root: PathBuf,
    pub(crate) settings: Settings,
    pub(crate) data: Data,
    pub(super) input_validators: Vec<Part>,
    pub(super) output_validators: Vec<Part>,
    pub(super) graders: Vec<Part>,
    pub(super) submissions: Vec<Submission>,
    pub(crate) remarks: Remarks,
}

impl Package {
    /// Whether it has files that are added to each submission.
    pub(crate) fn includes_files(&self) -> bool {
        self.root.join("include").is_dir()
    }

    pub(crate) fn is_at(folder: &Path) -> bool {
        folder.join(settings::FILE).is_file()
    }

    pub(crate) fn read(root: &Path) -> Result<Self, Failure> {
        root.metadata().map_err(|error| files::unreadable(root, error))?;
        let mut remarks = Remarks::default();
        if !Self::is_at(root) {
            if !root.join("data").is_dir() {
                let advice = if root.is_dir() {
                    "it has no problem.yaml and no data folder"
                } else {
                    "give its folder, and unpack an archive first"
                };
                return Err(Failure::trouble(format_args!(
                    "{} is not a problem package: {advice}",
                    file_name(root)
                )));
            }
            remarks.warn("there is no problem.yaml, so the legacy format's defaults hold");
        }
        let settings = Settings::read(root, &mut remarks)?;
        let data = Data::read(&root.join("data"), &settings, &mut remarks)?;
        if data.cases.is_empty() {
            return Err(Failure::trouble(format_args!(
                "{} has no .in file in data/sample or data/secret",
                file_name(root)
            )));
        }
        names::remark_on(root, &mut remarks)?;
        unsupported::remark_on_folders(root, &mut remarks);
        let mut input_validators = Part::all_in(root, "input_validators")?;
        input_validators.extend(Part::all_in(root, "input_format_validators")?);
        for name in data.cases.iter().flat_map(|case| case.arguments.named_input_validators()) {
            if !input_validators.iter().any(|part| part.is_called(name)) {
                remarks.warn(format!(
                    "arguments are given for {name}, but no input validator has that name"
                ));
            }
        }
        let graders = Part::all_in(root, "graders")?;
        for part in graders.iter().skip(1) {
            remarks.skip(&part.name, "a package may have only one grader");
        }
        Ok(Self {
            root: root.into(),
            input_validators,
            output_validators: output_validators(root, &settings, &mut remarks)?,
            graders,
            submissions: submissions(root, &data, &mut remarks)?,
            settings,
            data,
            remarks,
        })
    }

    /// Fails if `submissions.yaml` has a rule that nothing would be held to.
    pub(crate) fn require_rules_to_apply(&self) -> Result<(), Failure> {
        let mut on_disk = Vec::new();
        for folder in Part::all_in(&self.root, "submissions")? {
            let parts = Part::all_in(&self.root, &folder.name)?;
            on_disk
                .extend(parts.iter().map(|it| it.name.trim_start_matches("submissions/").into()));
        }
        match idle_patterns(&rules(&self.root)?, &on_disk)?.first() {
            Some(node) => Err(node.fault("no submission has this path under submissions/")),
            None => Ok(()),
        }
    }
}

fn output_validators(
    root: &Path,
    settings: &Settings,
    remarks: &mut Remarks,
) -> Result<Vec<Part>, Failure> {
    let single = Part { name: "output_validator".into(), path: root.join("output_validator") };
    let found = match names::within(&single.path)?.is_empty() {
        true => Part::all_in(root, "output_validators")?,
        false => {
            for part in Part::all_in(root, "output_validators")? {
                remarks.skip(&part.name, "output_validator is used in its place");
            }
            vec![single]
        }
    };
    let is_needed =
        settings.says_custom == Some(true) || settings.is_interactive || settings.passes > 1;
    match (found.len(), is_needed) {
        (0, true) => Err(Failure::trouble(
            "problem.yaml calls for an output validator, but the package has none",
        )),
        (2.., _) if settings.is_interactive => {
            Err(Failure::trouble("an interactive problem can have only one output validator"))
        }
        (1.., false) if settings.says_custom == Some(false) => {
            remarks.skip(&found[0].name, "problem.yaml does not say `validation: custom`");
            Ok(Vec::new())
        }
        _ => Ok(found),
    }
}

fn rules(root: &Path) -> Result<Node, Failure> {
    Node::read(&root.join("submissions/submissions.yaml"), &Constants::default())
}

fn submissions(
    root: &Path,
    data: &Data,
    remarks: &mut Remarks,
) -> Result<Vec<Submission>, Failure> {
    let yaml = rules(root)?;
    let mut found = Vec::new();
    for folder in Part::all_in(root, "submissions")?
        .into_iter()
        .filter(|it| it.own_name() != "submissions.yaml")
    {
        if !folder.path.is_dir() {
            remarks.skip(&folder.name, "it is in no folder such as submissions/accepted");
        }
        for part in Part::all_in(root, &folder.name)? {
            let path = part.name.trim_start_matches("submissions/");
            match Expectation::of(path, &yaml, (data.has_graders, &data.cases), remarks)? {
                Some(expectation) => found.push(Submission { part, expectation }),
                None => remarks
                    .skip(&part.name, "nothing says what a submission in this folder must get"),
            }
        }
    }
    Ok(found)
}
