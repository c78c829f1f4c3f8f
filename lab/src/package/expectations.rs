//! What a submission must get, by its folder and by `submissions.yaml`.

use fast_glob::glob_match;
use tiebreak_console::Failure;

use super::data::Case;
use super::grade::{Codes, Grade, Mark, Marks, is_within};
use super::remarks::Remarks;
use super::yaml::Node;
use crate::text::trimmed_number;
use crate::verdict::Verdict;

const PARTIAL: &str = "partially_accepted";
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// Each folder with what it requires, what it permits, and what the legacy format permits besides.
const FOLDERS: [(&str, Codes, Codes, Codes); 7] = [
    ("accepted", Codes::all(), Codes::AC, Codes::empty()),
    (PARTIAL, Codes::all(), Codes::all(), Codes::empty()),
    ("rejected", Codes::AC.complement(), Codes::all(), Codes::empty()),
    ("wrong_answer", Codes::WA, Codes::AC.union(Codes::WA), Codes::empty()),
    ("time_limit_exceeded", Codes::TLE, Codes::AC.union(Codes::TLE), Codes::WA),
    ("run_time_error", Codes::RTE, Codes::AC.union(Codes::RTE), Codes::all()),
    ("brute_force", Codes::TLE.union(Codes::RTE), Codes::WA.complement(), Codes::empty()),
];

#[derive(Clone)]
struct Rule {
    /// A pattern for the tests that it is about, unless it is about all.
    tests: Option<String>,
    /// Every test must get one of these,
    permitted: Codes,
    /// and some test one of these.
    required: Codes,
    score: Option<[f64; 2]>,
    message: Option<String>,
    sets_time_limit: bool,
    /// With a grader, its verdict on the whole is enough if it is a required one. Where none is
    /// required, it must have accepted, with no points lost.
    heeds_grader: bool,
}

#[derive(Default)]
pub(super) struct Expectation {
    rules: Vec<Rule>,
    /// Whether it must get some of the points, and not all.
    is_partial: bool,
    /// Whether it is in `submissions/accepted`.
    pub(super) is_model: bool,
    pub(super) language: Option<String>,
    pub(super) entry_point: Option<String>,
}

/// Whether the pattern matches the path, or a folder that it is in.
fn matches(pattern: &str, path: &str) -> bool {
    let ends = path.match_indices('/').map(|it| it.0).chain([path.len()]);
    ends.into_iter().any(|end| glob_match(pattern.trim_end_matches('/'), &path[..end]))
}

/// The keys of `submissions.yaml` that are about none of these submissions. One that is about the
/// whole of a usual folder needs none.
pub(super) fn idle_patterns(yaml: &Node, paths: &[String]) -> Result<Vec<Node>, Failure> {
    let is_idle = |pattern: &str| {
        let folder = pattern.trim_end_matches(['*', '/']);
        !FOLDERS.iter().any(|it| it.0 == folder) && !paths.iter().any(|path| matches(pattern, path))
    };
    Ok(yaml.entries()?.into_iter().filter(|it| is_idle(&it.0)).map(|it| it.1).collect())
}

impl Rule {
    const ANYTHING: Self = Self {
        tests: None,
        permitted: Codes::all(),
        required: Codes::all(),
        score: None,
        message: None,
        sets_time_limit: false,
        heeds_grader: false,
    };

    fn changed_by(self, yaml: &Node) -> Result<Self, Failure> {
        let codes = |key: &str| {
            let code = |name: String| {
                Codes::from_name(&name)
                    .ok_or_else(|| yaml.get(key).fault("the verdicts are AC, WA, TLE and RTE"))
            };
            yaml.get(key)
                .words()?
                .map(|names| names.into_iter().map(code).collect::<Result<Codes, _>>())
                .transpose()
        };
        let (permitted, required, timing) =
            (codes("permitted")?, codes("required")?, yaml.get("use_for_time_limit"));
        let mut rule = Self {
            permitted: permitted.unwrap_or(self.permitted),
            required: required.unwrap_or(self.required),
            score: match yaml.get("score").numbers()?[..] {
                [] => None,
                [low @ high] | [low, high] => Some([low, high]),
                _ => return Err(yaml.get("score").fault("expected a number, or a list of two")),
            },
            message: yaml.get("message").text()?,
            sets_time_limit: permitted.map_or(self.sets_time_limit, |it| !it.contains(Codes::TLE)),
            heeds_grader: self.heeds_grader && permitted.is_none() && required.is_none(),
            ..self
        };
        match timing.text()?.as_deref() {
            None | Some("true") => {}
            Some("false") => rule.sets_time_limit = false,
            Some("lower") => {
                (rule.sets_time_limit, rule.permitted) = (true, rule.permitted - Codes::TLE)
            }
            Some("upper") => rule.required = Codes::TLE,
            Some(_) => return Err(timing.fault("expected true, false, lower or upper")),
        }
        Ok(rule)
    }

    fn covers(&self, case: &Case) -> bool {
        self.tests.as_ref().is_none_or(|pattern| matches(pattern, &case.name))
    }

    fn permits(&self, mark: &Mark) -> bool {
        self.permitted.admits(mark.ruling.verdict) || mark.is_barred && self.permitted != Codes::AC
    }

    fn is_settled_by_grader(&self, results: &[(&Case, &Mark)], grade: &Grade) -> bool {
        let is_full = || match grade.score().zip(grade.best_score) {
            Some((score, best)) => is_within(score, [best; 2]),
            None => results.iter().all(|it| it.1.ruling.accepts() || matches("sample", &it.0.name)),
        };
        self.heeds_grader
            && match self.required.is_all() {
                true => grade.verdict == Verdict::Accepted && is_full(),
                false => self.required.admits(grade.verdict),
            }
    }

    /// Why the results do not meet it.
    fn breach(&self, results: &[(&Case, &Mark)], grade: &Grade) -> Option<String> {
        let own = Vec::from_iter(results.iter().filter(|it| self.covers(it.0)));
        let on = self.tests.as_ref().map(|it| format!(" on {it}")).unwrap_or_default();
        if !self.is_settled_by_grader(results, grade) {
            if let Some((case, mark)) = own.iter().find(|it| !self.permits(it.1)) {
                let (got, reason) =
                    (mark.ruling.verdict.title().to_lowercase(), &mark.ruling.reason);
                let reason = if reason.is_empty() { String::new() } else { format!(": {reason}") };
                return Some(format!(
                    "expected {}{on}, but {} gives {got}{reason}",
                    self.permitted.listed(),
                    case.name
                ));
            }
            if !self.required.is_all()
                && !own.iter().any(|it| self.required.admits(it.1.ruling.verdict))
            {
                return Some(format!(
                    "expected {}{on}, but no test gives that",
                    self.required.listed()
                ));
            }
        }
        if let Some(text) = self
            .message
            .as_ref()
            .filter(|text| !own.iter().any(|it| it.1.judge_message.contains(*text)))
        {
            return Some(format!(
                "expected the message {text:?} in judgemessage.txt{on}, but no test gives that"
            ));
        }
        let range = self.score?;
        let is_meant =
            |name: &str| self.tests.as_ref().map_or(name.is_empty(), |it| glob_match(it, name));
        let scores =
            Vec::from_iter(grade.scores.iter().filter(|it| is_meant(it.0)).map(|it| *it.1));
        let found = match scores.iter().find(|&&it| !is_within(it, range)) {
            Some(&score) => trimmed_number(score),
            None => scores.is_empty().then_some("none")?.into(),
        };
        let wanted = if range[0] == range[1] {
            trimmed_number(range[0])
        } else {
            range.map(trimmed_number).join(" to ")
        };
        Some(format!("expected a score of {wanted}{on}, but it gets {found}"))
    }
}

impl Expectation {
    /// `path` is under `submissions/`. There is none for an unknown folder that no rule is about.
    pub(super) fn of(
        path: &str,
        yaml: &Node,
        (has_graders, cases): (bool, &[Case]),
        remarks: &mut Remarks,
    ) -> Result<Option<Self>, Failure> {
        let (folder, mut expectation) =
            (path.split('/').next().unwrap_or_default(), Self::default());
        let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
        let mut own_rule = None;
        if let Some(&(name, required, permitted, besides)) =
            FOLDERS.iter().find(|it| letters(it.0) == letters(folder))
        {
            if name != folder {
                remarks.warn(format!("submissions/{folder} is taken as submissions/{name}"));
            }
            let permitted = if has_graders { permitted | besides } else { permitted };
            let sets_time_limit =
                if has_graders { permitted == Codes::AC } else { !permitted.contains(Codes::TLE) };
            let heeds_grader = has_graders;
            own_rule =
                Some(Rule { permitted, required, sets_time_limit, heeds_grader, ..Rule::ANYTHING });
            expectation.is_partial = name == PARTIAL;
            expectation.is_model = name == "accepted";
        }
        for (pattern, node) in yaml.entries()?.into_iter().filter(|it| matches(&it.0, path)) {
            expectation.language = node.get("language").text()?.or(expectation.language);
            expectation.entry_point = node.get("entrypoint").text()?.or(expectation.entry_point);
            if RULE_KEYS.iter().any(|key| node.get(key).is_present()) {
                // The folder's own name changes its rule, and any other pattern adds one.
                let earlier = own_rule.take_if(|_| pattern == folder).unwrap_or(Rule::ANYTHING);
                expectation.rules.push(earlier.changed_by(&node)?);
            }
            for (tests, node) in node.entries()? {
                if !RULE_KEYS.iter().chain(&OTHER_KEYS).any(|it| *it == tests) {
                    if !cases.iter().any(|it| matches(&tests, &it.name)) {
                        return Err(
                            node.fault("this is no known key, and no test or group has that name")
                        );
                    }
                    remarks.warnings.extend(node.unknown_keys(&RULE_KEYS.join(" "))?);
                    expectation
                        .rules
                        .push(Rule { tests: Some(tests), ..Rule::ANYTHING }.changed_by(&node)?);
                }
            }
        }
        expectation.rules.splice(..0, own_rule);
        Ok(Some(expectation).filter(|it| !it.rules.is_empty()))
    }

    /// Whether its time on this test bounds the time limit from below.
    pub(super) fn sets_time_limit(&self, case: &Case) -> bool {
        self.rules.iter().any(|it| it.sets_time_limit && it.covers(case))
    }

    pub(super) fn permits_wrong_answer(&self, case: &Case) -> bool {
        self.rules.iter().all(|it| it.permitted.contains(Codes::WA) || !it.covers(case))
    }

    pub(super) fn permits_timeout(&self, case: &Case) -> bool {
        self.rules.iter().all(|it| it.permitted.contains(Codes::TLE) || !it.covers(case))
    }

    pub(super) fn requires_timeout(&self) -> bool {
        self.rules.iter().any(|it| it.required == Codes::TLE)
    }

    /// The verdict that sums up the results, and why they are not as expected, if they are not.
    pub(super) fn assess(
        &self,
        cases: &[Case],
        marks: &Marks<'_>,
        grade: &Grade,
        has_graders: bool,
    ) -> (Verdict, Option<String>) {
        let results =
            Vec::from_iter(grade.counted.iter().filter_map(|&at| Some((&cases[at], marks[at]?))));
        let breach = self.rules.iter().find_map(|rule| rule.breach(&results, grade));
        let mut failures =
            results.iter().map(|it| it.1.ruling.verdict).filter(|&it| it != Verdict::Accepted);
        if !self.is_partial {
            if self.rules[0].required.is_all()
                && self.rules[0].is_settled_by_grader(&results, grade)
            {
                return (grade.verdict, breach);
            }
            let wanted =
                failures.clone().find(|&it| breach.is_none() && self.rules[0].required.admits(it));
            return (wanted.or(failures.next()).unwrap_or(grade.verdict), breach);
        }
        let is_accepted = if has_graders {
            grade.verdict == Verdict::Accepted
        } else {
            grade.score() > Some(0.0)
        };
        let is_whole = |score| {
            grade.best_score.map_or(failures.next().is_none(), |best| is_within(score, [best; 2]))
        };
        let shortfall = match grade.score().map(is_whole) {
            None => Some("the problem has no scores"),
            Some(true) => Some("it gets all"),
            Some(false) => (!is_accepted).then_some("it is rejected"),
        };
        let breach =
            breach.or(shortfall.map(|it| format!("expected some of the points, but {it}")));
        (if is_accepted { Verdict::Accepted } else { grade.verdict }, breach)
    }
}
