//! What `problem.yaml` says about judging.

use std::path::Path;
use std::time::Duration;

use tiebreak_console::Failure;

use super::remarks::Remarks;
use super::yaml::{Constants, Node};
use crate::process::{Clock, Limits};

pub(super) const FILE: &str = "problem.yaml";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until embargo-until limits validation validator_flags scoring grading keywords languages \
    allow_file_writing constants";
const LIMIT_KEYS: &str = "time_multiplier time_safety_margin time_multipliers time_limit time_resolution memory \
    output code compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

pub(crate) struct Settings {
    pub(super) is_legacy: bool,
    pub(crate) is_scoring: bool,
    /// Whether the lowest score is the best.
    pub(super) minimises: bool,
    pub(crate) is_interactive: bool,
    pub(crate) is_submit_answer: bool,
    /// What a legacy package says of having an output validator.
    pub(super) says_custom: Option<bool>,
    /// More than one for a multi-pass problem.
    pub(crate) passes: usize,
    pub(super) validator_flags: Vec<String>,
    pub(crate) timing: Timing,
    /// A submission's, but for the time.
    pub(super) limits: Limits,
    pub(super) validation_limits: Limits,
    pub(super) constants: Constants,
}

pub(crate) struct Timing {
    pub(crate) fixed: Option<Duration>,
    /// What a contest system was told, in `.timelimit`.
    pub(crate) noted: Option<Duration>,
    /// The limit is this many times the slowest accepted run, rounded up to a multiple of the resolution.
    pub(crate) multiplier: f64,
    resolution: f64,
    /// A submission that is too slow should take this many times the limit.
    pub(crate) margin: f64,
}

impl Timing {
    pub(crate) fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::from_millis((1000.0 * steps * self.resolution).round() as u64)
    }
}

impl Settings {
    pub(super) fn read(root: &Path, remarks: &mut Remarks) -> Result<Self, Failure> {
        let yaml = Node::read(&root.join(FILE), &Constants::default())?;
        let (limits, version) = (yaml.get("limits"), yaml.get("problem_format_version"));
        remarks
            .warnings
            .extend([yaml.unknown_keys(KEYS)?, limits.unknown_keys(LIMIT_KEYS)?].concat());
        let is_legacy = match version.text()?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft" | "draft") => false,
            Some(_) => {
                return Err(
                    version.fault("the known versions are legacy, 2023-07-draft and 2025-09")
                );
            }
        };
        let kinds = kinds(&yaml)?;
        let is = |kind: &str| kinds.iter().any(|it| it == kind);
        let bytes = |key: &str, usual: f64| {
            Ok::<_, Failure>(
                (limits.get(key).positive()?.unwrap_or(usual) * f64::from(1 << 20)) as u64,
            )
        };
        let validation_time =
            Duration::from_secs_f64(limits.get("validation_time").positive()?.unwrap_or(60.0));
        let passes =
            limits.get("validation_passes").positive()?.map_or(2, |it| (it as usize).max(2));
        let constant = |(name, node): (String, Node)| {
            Ok((name, node.get("value").or(node).text()?.unwrap_or_default()))
        };
        let objective = yaml.get("scoring").or(yaml.get("grading")).get("objective");
        Ok(Self {
            is_legacy,
            is_scoring: is("scoring"),
            minimises: objective.text()?.is_some_and(|it| it == "min"),
            is_interactive: is("interactive"),
            is_submit_answer: is("submit-answer"),
            says_custom: is_legacy.then(|| is("custom")),
            passes: if is("multi-pass") { passes } else { 1 },
            validator_flags: yaml.get("validator_flags").words()?.unwrap_or_default(),
            timing: timing(root, &limits, is_legacy)?,
            limits: Limits {
                time: Duration::MAX,
                clock: Clock::CPU,
                memory: Some(bytes("memory", 2048.0)?),
                output: bytes("output", 8.0)? as usize,
            },
            validation_limits: Limits {
                time: validation_time,
                clock: Clock::Wall,
                memory: Some(bytes("validation_memory", 2048.0)?),
                output: bytes("validation_output", 8.0)? as usize,
            },
            constants: Constants(
                yaml.get("constants")
                    .entries()?
                    .into_iter()
                    .map(constant)
                    .collect::<Result<_, Failure>>()?,
            ),
        })
    }
}

/// The words of `type`, and of legacy's `validation`.
fn kinds(yaml: &Node) -> Result<Vec<String>, Failure> {
    let mut kinds = Vec::new();
    for (key, known) in [
        ("type", "pass-fail scoring interactive multi-pass submit-answer"),
        ("validation", "default custom interactive multi-pass score"),
    ] {
        for word in yaml.get(key).words()?.unwrap_or_default() {
            if !known.split(' ').any(|it| it == word) {
                return Err(yaml.get(key).fault(format_args!("expected some of: {known}")));
            }
            kinds.push(word);
        }
    }
    Ok(kinds)
}

fn timing(root: &Path, limits: &Node, is_legacy: bool) -> Result<Timing, Failure> {
    let (multipliers, usual) =
        (limits.get("time_multipliers"), if is_legacy { [5.0, 2.0] } else { [2.0, 1.5] });
    let factor =
        |key: &str, legacy_key: &str| multipliers.get(key).or(limits.get(legacy_key)).positive();
    let noted =
        std::fs::read_to_string(root.join(".timelimit")).ok().and_then(|it| it.trim().parse().ok());
    Ok(Timing {
        fixed: limits.get("time_limit").positive()?.map(Duration::from_secs_f64),
        noted: noted.filter(|it| (1e-3..=1e6).contains(it)).map(Duration::from_secs_f64),
        multiplier: factor("ac_to_time_limit", "time_multiplier")?.unwrap_or(usual[0]),
        resolution: limits.get("time_resolution").positive()?.unwrap_or(1.0),
        margin: factor("time_limit_to_tle", "time_safety_margin")?.unwrap_or(usual[1]),
    })
}
