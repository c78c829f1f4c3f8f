//! The tests under `data/`, in their groups.

use std::path::{Path, PathBuf};

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;

use super::arguments::Arguments;
use super::dependencies::Dependencies;
use super::graders::DEFAULT_FLAGS;
use super::groups::{self, Grading, Group, Item, Scoring};
use super::names;
use super::remarks::Remarks;
use super::settings::{Settings, Version};
use super::yaml::Node;

const CASE_KEYS: &str = "args input_validator_args output_validator_args input_visualizer_args \
    output_visualizer_args input_validator_flags output_validator_flags full_feedback hint description";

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
    pub(super) dependencies: Dependencies,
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
        for path in names::within(folder)? {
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
        let has_graders = settings.version == Version::Legacy || reader.sets_grading;
        remark_on_groups(&root, settings, has_graders, reader.remarks);
        let dependencies = match settings.is_scoring && !has_graders {
            true => Dependencies::of(&root)?,
            false => Dependencies::default(),
        };
        Ok(Self { has_graders, dependencies, cases: reader.cases, examples, root })
    }
}

/// Warns of settings that have no effect, and of groups that 2025-09 does not allow.
fn remark_on_groups(root: &Group, settings: &Settings, has_graders: bool, remarks: &mut Remarks) {
    let is_current = settings.version == Version::Current;
    if is_current && has_graders {
        remarks.warn("the groups have keys of the legacy format, such as on_reject, and so are graded in its way");
    }
    for group in [root].into_iter().chain(root.descendants()) {
        let name = &group.name;
        let why_ignored = match name.starts_with("secret") {
            _ if !settings.is_scoring => Some("the type of the problem is not scoring"),
            _ if has_graders => Some("the groups are graded as in the legacy format"),
            false => Some("only data/secret is scored"),
            true => None,
        };
        if let Some(why) = why_ignored.filter(|_| group.scoring.is_set) {
            remarks.warn(format!(
                "data/{name}: max_score, score_aggregation and require_pass are ignored, as {why}"
            ));
        }
        for flag in group.grading.flags.iter().filter(|_| !group.grading.is_custom) {
            if !DEFAULT_FLAGS.contains(&flag.as_str()) {
                remarks.warn(format!("the default grader has no flag {flag}, so that is ignored"));
            }
        }
        if is_current && group.scoring.is_nested_form {
            remarks.warn("the key `scoring` of a group is the draft's; 2025-09 has max_score, score_aggregation and require_pass");
        }
        let depth = name.matches('/').count();
        if is_current && group.has_settings && depth > usize::from(name.starts_with("secret")) {
            remarks.warn(format!(
                "data/{name} is a group, and 2025-09 allows those only directly in data/secret"
            ));
        }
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
        self.remarks.warnings.extend(yaml.get("scoring").unknown_keys(groups::NESTED_KEYS)?);
        for node in ["static_validation_score", "static_validator_args"].map(|key| yaml.get(key)) {
            if node.is_present() {
                self.remarks.skip(&node.place(), "static validators are not supported");
            }
        }
        let has_settings =
            ["test_group.yaml", "testdata.yaml"].iter().any(|it| folder.join(it).exists());
        self.sets_grading |= Grading::is_set_in(&yaml);
        let (grading, scoring) =
            (grading.changed_by(&yaml)?, Scoring::of(&yaml, name == "secret")?);
        Ok((
            Group { name: name.into(), items: Vec::new(), has_settings, grading, scoring },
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
        let mut paths = names::within(folder)?;
        paths.sort_by_key(stem);
        for path in paths {
            let name = format!("{name}/{}", file_name(stem(&path).file_name().unwrap_or_default()));
            if is_input(&path) {
                let yaml = Node::read(&path.with_extension("yaml"), &Default::default())?;
                self.remarks.warnings.extend(yaml.unknown_keys(CASE_KEYS)?);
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
