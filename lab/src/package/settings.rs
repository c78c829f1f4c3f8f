//! What `problem.yaml` says about judging.

use std::path::Path;
use std::time::Duration;

use tiebreak_console::Failure;

use super::constants::Constants;
use super::remarks::Remarks;
use super::unsupported;
use super::yaml::Node;
use crate::process::{Clock, Limits};

pub(super) const FILE: &str = "problem.yaml";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until embargo-until limits validation validator_flags scoring grading keywords languages \
    allow_file_writing constants";
const LIMIT_KEYS: &str = "time_multiplier time_safety_margin time_multipliers time_limit time_resolution memory \
    output code compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

const INCOMPATIBLE_TYPES: [[&str; 2]; 4] = [
    ["pass-fail", "scoring"],
    ["submit-answer", "interactive"],
    ["submit-answer", "multi-pass"],
    ["default", "custom"],
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    Legacy,
    /// 2023-07-draft, which changed over two years.
    Draft,
    /// 2025-09.
    Current,
}

pub(crate) struct Settings {
    pub(crate) version: Version,
    pub(crate) is_scoring: bool,
    /// Whether the lowest score is the best.
    pub(super) minimises: bool,
    pub(crate) is_interactive: bool,
    pub(crate) is_submit_answer: bool,
    /// What a legacy package says of having an output validator.
    pub(super) says_custom: Option<bool>,
    /// Whether a legacy package says that its output validator gives scores.
    pub(super) promises_scores: bool,
    /// Those that a submission may be in, unless all are allowed.
    pub(super) languages: Option<Vec<String>>,
    /// The bytes that a submission's files may have together.
    pub(super) most_code: Option<u64>,
    pub(super) allows_file_writing: bool,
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
        remarks.warnings.extend(
            limits.get("time_multipliers").unknown_keys("ac_to_time_limit time_limit_to_tle")?,
        );
        unsupported::remark_on_limits(&limits, remarks);
        let version = match version.text()?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2023-07" | "2023-07-draft") => Version::Draft,
            Some("2025-09" | "2025-09-draft" | "draft") => Version::Current,
            Some(_) => {
                return Err(
                    version.fault("the known versions are legacy, 2023-07-draft and 2025-09")
                );
            }
        };
        let (kinds, is_legacy) = (kinds(&yaml)?, version == Version::Legacy);
        let is = |kind: &str| kinds.iter().any(|it| it == kind);
        let bytes = |key: &str, usual: f64| {
            Ok::<_, Failure>(
                (limits.get(key).positive()?.unwrap_or(usual) * f64::from(1 << 20)) as u64,
            )
        };
        let validation_time =
            Duration::from_secs_f64(limits.get("validation_time").positive()?.unwrap_or(60.0));
        let passes = limits.get("validation_passes");
        if passes.is_present() && !is("multi-pass") {
            remarks.warn(format!("{} is ignored, as the type is not multi-pass", passes.place()));
        }
        let passes = match passes.positive()?.filter(|_| is("multi-pass")) {
            Some(count) if count < 2.0 || count.fract() != 0.0 => {
                return Err(passes.fault("expected a whole number, 2 or more"));
            }
            count => count.map_or(2, |it| it as usize),
        };
        let timing = timing(root, &limits, is_legacy)?;
        if version == Version::Current {
            for key in ["validation", "validator_flags", "scoring", "grading"] {
                if yaml.get(key).is_present() {
                    remarks.warn(format!(
                        "{} is of the legacy format, and a judge of 2025-09 refuses it",
                        yaml.get(key).place()
                    ));
                }
            }
            let steps = timing.fixed.unwrap_or_default().as_secs_f64() / timing.resolution;
            if (steps - steps.round()).abs() > 1e-6 {
                remarks.warn("limits.time_limit is not a multiple of limits.time_resolution");
            }
        }
        let objective = yaml.get("scoring").or(yaml.get("grading")).get("objective");
        Ok(Self {
            version,
            is_scoring: is("scoring"),
            minimises: match objective.text()?.as_deref() {
                None | Some("max") => false,
                Some("min") => true,
                Some(_) => return Err(objective.fault("expected min or max")),
            },
            is_interactive: is("interactive"),
            is_submit_answer: is("submit-answer"),
            says_custom: is_legacy.then(|| is("custom")),
            promises_scores: is("score") && is("scoring"),
            languages: yaml
                .get("languages")
                .words()?
                .filter(|names| !names.iter().any(|it| it == "all")),
            most_code: limits.get("code").positive()?.map(|kibibytes| (kibibytes * 1024.0) as u64),
            allows_file_writing: is_legacy
                || yaml.get("allow_file_writing").text()?.is_some_and(|it| it == "true"),
            passes: if is("multi-pass") { passes } else { 1 },
            validator_flags: yaml.get("validator_flags").words()?.unwrap_or_default(),
            timing,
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
            constants: constants(&yaml.get("constants"))?,
        })
    }
}

fn constants(yaml: &Node) -> Result<Constants, Failure> {
    let mut constants = Constants::default();
    for (name, node) in yaml.entries()? {
        if !Constants::is_a_name(&name) {
            return Err(
                node.fault("a name has only letters, digits and `_`, and no digit at its start")
            );
        }
        if node.is_map() && !node.get("value").is_present() {
            return Err(node.fault("a constant with variants needs the key `value`"));
        }
        let variants = if node.is_map() { node.entries()? } else { vec![("value".into(), node)] };
        for (variant, node) in variants {
            constants.define(&name, &variant, node.text()?.unwrap_or_default());
        }
    }
    Ok(constants)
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
    let has_both = |pair: &&[&str; 2]| pair.iter().all(|kind| kinds.iter().any(|it| it == kind));
    match INCOMPATIBLE_TYPES.iter().find(has_both) {
        Some([one, other]) => {
            Err(yaml.fault(format_args!("a problem cannot be both {one} and {other}")))
        }
        None => Ok(kinds),
    }
}

fn timing(root: &Path, limits: &Node, is_legacy: bool) -> Result<Timing, Failure> {
    let (multipliers, usual) =
        (limits.get("time_multipliers"), if is_legacy { [5.0, 2.0] } else { [2.0, 1.5] });
    let factor = |key: &str, legacy_key: &str| {
        let node = multipliers.get(key).or(limits.get(legacy_key));
        match node.positive()? {
            Some(factor) if factor < 1.0 => Err(node.fault("expected a number, 1 or more")),
            factor => Ok(factor),
        }
    };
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
