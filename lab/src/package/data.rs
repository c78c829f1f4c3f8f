//! The tests under `data/`, in their groups.

use std::path::{Path, PathBuf};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use super::arguments::Arguments;
use super::groups::{self, Grading, Group, Item, Scoring};
use super::remarks::Remarks;
use super::settings::Settings;
use super::yaml::Node;
use crate::files;

pub(crate) struct Case {
    /// Its path under `data/`, without `.in`.
    pub(crate) name: String,
    pub(crate) input: PathBuf,
    pub(crate) arguments: Arguments,
}

impl Case {
    /// Its file or folder with this extension, if there is one.
    pub(crate) fn beside(&self, extension: &str) -> Option<PathBuf> {
        Some(self.input.with_extension(extension)).filter(|it| it.symlink_metadata().is_ok())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

pub(crate) struct Data {
    /// Those that submissions are run on, in order.
    pub(crate) cases: Vec<Case>,
    /// Those that only try the validators.
    pub(crate) examples: Vec<(Purpose, Case)>,
    pub(super) root: Group,
    /// Whether groups are graded as in the legacy format, which real drafts also do.
    pub(super) has_graders: bool,
}

struct Reader<'a> {
    settings: &'a Settings,
    remarks: &'a mut Remarks,
    cases: Vec<Case>,
    sets_grading: bool,
}

impl Data {
    pub(super) fn read(
        folder: &Path,
        settings: &Settings,
        remarks: &mut Remarks,
    ) -> Result<Self, Failure> {
        let mut reader = Reader { settings, remarks, cases: Vec::new(), sets_grading: false };
        let (mut root, arguments) =
            reader.group(folder, "", (&Grading::default(), &Arguments::default()))?;
        let mut examples = Vec::new();
        for path in files::within(folder)? {
            let name = file_name(path.file_name().unwrap_or_default());
            let purpose = match name.as_str() {
                "sample" | "secret" => None,
                "invalid_input" | "invalid_inputs" => Some(Purpose::InvalidInput),
                "invalid_output" | "invalid_outputs" => Some(Purpose::InvalidOutput),
                "valid_output" | "valid_outputs" => Some(Purpose::ValidOutput),
                _ if path.is_dir() || is_input(&path) => {
                    reader.remarks.skip(
                        &format!("data/{name}"),
                        "tests belong in data/sample or data/secret",
                    );
                    continue;
                }
                _ => continue,
            };
            let first = reader.cases.len();
            let group = reader.filled_group(&path, &name, (&root.grading, &arguments))?;
            match purpose {
                Some(purpose) => {
                    examples.extend(reader.cases.drain(first..).map(|it| (purpose, it)))
                }
                None => root.items.extend(group),
            }
        }
        if !reader.cases.iter().any(|it| it.name.starts_with("secret/")) {
            reader.remarks.warn("there are no tests in data/secret");
        }
        Ok(Self {
            has_graders: settings.is_legacy || reader.sets_grading,
            cases: reader.cases,
            examples,
            root,
        })
    }
}

fn is_input(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "in") && !path.is_dir()
}

impl Reader<'_> {
    /// A group without its items, and their arguments.
    fn group(
        &mut self,
        folder: &Path,
        name: &str,
        (grading, arguments): (&Grading, &Arguments),
    ) -> Result<(Group, Arguments), Failure> {
        let read = |file: &str| Node::read(&folder.join(file), &self.settings.constants);
        let yaml = read("test_group.yaml")?.or(read("testdata.yaml")?);
        self.remarks.warnings.extend(yaml.unknown_keys(groups::KEYS)?);
        self.sets_grading |= Grading::is_set_in(&yaml);
        let (grading, scoring) =
            (grading.changed_by(&yaml)?, Scoring::of(&yaml, name == "secret")?);
        Ok((
            Group { name: name.into(), items: Vec::new(), grading, scoring },
            arguments.changed_by(&yaml)?,
        ))
    }

    /// A folder without tests is no group.
    fn filled_group(
        &mut self,
        folder: &Path,
        name: &str,
        inherited: (&Grading, &Arguments),
    ) -> Result<Option<Item>, Failure> {
        // A link may lead back to a folder that it is in.
        let real = folder.canonicalize().ok();
        if !folder.is_dir() || folder.ancestors().skip(1).any(|it| it.canonicalize().ok() == real) {
            return Ok(None);
        }
        let (mut group, arguments) = self.group(folder, name, inherited)?;
        let stem =
            |path: &PathBuf| if is_input(path) { path.with_extension("") } else { path.clone() };
        let mut paths = files::within(folder)?;
        paths.sort_by_key(stem);
        for path in paths {
            let name = format!("{name}/{}", file_name(stem(&path).file_name().unwrap_or_default()));
            if is_input(&path) {
                let yaml = Node::read(&path.with_extension("yaml"), &Default::default())?;
                group.items.push(Item::Case(self.cases.len()));
                self.cases.push(Case {
                    name,
                    arguments: arguments.changed_by(&yaml)?,
                    input: path,
                });
            } else if path.extension().is_some_and(|it| it == "ans")
                && !path.with_extension("in").exists()
            {
                self.remarks.warn(format!("data/{name} has no .in file"));
            } else if path.extension().is_none_or(|it| it != "files") {
                group.items.extend(self.filled_group(
                    &path,
                    &name,
                    (&group.grading, &arguments),
                )?);
            }
        }
        Ok((!group.items.is_empty()).then_some(Item::Group(group)))
    }
}
