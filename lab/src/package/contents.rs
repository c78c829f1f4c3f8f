//! All that is in a package, read and checked, with nothing built or run yet.

use std::path::{Path, PathBuf};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use super::data::Data;
use super::expectations::Expectation;
use super::remarks::Remarks;
use super::settings::{self, Settings};
use super::workshop::Part;
use super::yaml::{Constants, Node};
use crate::files;

pub(crate) struct Submission {
    pub(crate) part: Part,
    pub(super) expectation: Expectation,
}

impl Submission {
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
        if root.join("static_validator").exists() {
            remarks.skip(
                "static_validator",
                "static validators are not supported, and their scores are left out",
            );
        }
        let mut input_validators = Part::all_in(root, "input_validators")?;
        input_validators.extend(Part::all_in(root, "input_format_validators")?);
        Ok(Self {
            root: root.into(),
            input_validators,
            output_validators: output_validators(root, &settings, &mut remarks)?,
            graders: Part::all_in(root, "graders")?,
            submissions: submissions(root, &data, &mut remarks)?,
            settings,
            data,
            remarks,
        })
    }
}

fn output_validators(
    root: &Path,
    settings: &Settings,
    remarks: &mut Remarks,
) -> Result<Vec<Part>, Failure> {
    let single = Part { name: "output_validator".into(), path: root.join("output_validator") };
    let found = match files::within(&single.path)?.is_empty() {
        true => Part::all_in(root, "output_validators")?,
        false => vec![single],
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

fn submissions(
    root: &Path,
    data: &Data,
    remarks: &mut Remarks,
) -> Result<Vec<Submission>, Failure> {
    let yaml = Node::read(&root.join("submissions/submissions.yaml"), &Constants::default())?;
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
