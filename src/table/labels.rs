//! The words that show a row to be no ordinary competitor: `Total`, `Class average`, `DSQ`.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::column_names::{has, words};

const TOTALS: &str = "total totals subtotal subtotals sum summe gesamt gesamtergebnis gesamtsumme \
    zwischensumme somme totale totaal итого всего 合计 总计 小计 合計 総計 小計";
const AVERAGES: &str = "average averages avg mean means durchschnitt mittelwert moyenne promedio \
    gemiddelde среднее средний 平均 平均分 平均值 平均点";
const STATISTICS: &str = "median stdev stddev deviation variance range";
const COUNTS: &str = "count";
const MAXIMA: &str = "possible";
const HIGHEST: &str = "max maximum highest";
const LOWEST: &str = "min minimum lowest";
const LABELS: [&str; 7] = [TOTALS, AVERAGES, STATISTICS, COUNTS, MAXIMA, HIGHEST, LOWEST];

/// These are surnames or clubs too, and so label a row only beside their opposites.
const HIGH: &str = "high top best slowest";
const LOW: &str = "low bottom worst fastest";

/// These may stand beside them, as may words with a digit.
const QUALIFIERS: &str = "all class cohort column course dev for grade grand group mark marks of overall \
    point points pts sample school score scores section standard std sub team the time value weighted year \
    available result per student students pupil pupils sd general général générale de la classe балл";

/// These are labels as they stand.
const PHRASES: [(&str, SummaryKind); 12] = [
    ("out of max", SummaryKind::Maxima),
    ("marks out of", SummaryKind::Maxima),
    ("mark out of", SummaryKind::Maxima),
    ("points available", SummaryKind::Maxima),
    ("available marks", SummaryKind::Maxima),
    ("perfect score", SummaryKind::Maxima),
    ("full score", SummaryKind::Maxima),
    ("out of", SummaryKind::Maxima),
    ("marks available", SummaryKind::Maxima),
    ("full marks", SummaryKind::Maxima),
    ("std dev", SummaryKind::Statistic),
    ("st dev", SummaryKind::Statistic),
];

/// A spreadsheet's subtotals end in these, after their group's name.
const ENDINGS: [&str; 2] = ["total", "average"];

/// A competitor with one of these has no result. They are written without blanks and signs.
const STATUSES: &str = "dsq dq dqb dqd disq disqual disqualified dnf dns dnc didnotfinish didnotstart \
    didnotcompete didntfinish didntstart notfinished notstarted nonstarter nonfinisher dqed dsqd \
    disqualification mispunch mispunched noshow ocs bfd ufd";
/// The same, unless they mean something else, as `Retired` does among jobs.
const WEAK_STATUSES: &str =
    "ret rtd retd retired wd wdr withdrawn withdrew mp otl dnp nsc ns nc scratched";
/// After a status, these leave it open whether it stands.
const DOUBTS: &str = "overturned rescinded reinstated reversed revoked quashed lifted cancelled canceled \
    annulled withdrawn removed appeal appealed pending review provisional protest redress last previous \
    error mistake wrongly";
/// After a status, these open its reason.
const REASONS: &str = "for due after because";
/// These mean nothing else, wherever they stand in a remark or after a name.
const STATUSES_AFTER_NAMES: [&str; 5] = ["dsq", "dq", "dnf", "dns", "disqualified"];

static KNOWN_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| LABELS.into_iter().chain([QUALIFIERS]).flat_map(words).collect());
static OPENINGS: LazyLock<HashSet<&str>> = LazyLock::new(|| first_words_of_summaries().collect());
static IS_A_SURE_STATUS: LazyLock<HashMap<&[u8], bool>> = LazyLock::new(|| {
    let sure = words(STATUSES).map(|word| (word.as_bytes(), true));
    sure.chain(words(WEAK_STATUSES).map(|word| (word.as_bytes(), false))).collect()
});

/// What a label says of its row's numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SummaryKind {
    Total,
    Average,
    Count,
    /// A median, a deviation or the like.
    Statistic,
    /// The marks that could be had.
    Maxima,
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SummaryLabel {
    pub(crate) kind: SummaryKind,
    pub(crate) certainty: Certainty,
}

/// How far a label's words alone show that its row is a summary.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Certainty {
    /// It starts or ends with such a word, as `Blue Total` does, but so may a club's name.
    Partial,
    /// Max and Min are first names, and Best and Low are surnames.
    FirstName,
    /// A firm may be called Total, and a pupil Sum.
    Word,
    /// Nobody is called `Class average`.
    Phrase,
}

/// What a cell says of a competitor's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    /// There is none: `DSQ`, `D.N.F.`, `Did not start`, `DQ (false start)`.
    Out,
    /// The same among statuses, and else a job or initials: `Retired`, `WD`.
    MaybeOut,
    /// `DSQ overturned`.
    Doubtful,
}

/// Everything that a label can start with, in lower case.
pub(super) fn first_words() -> impl Iterator<Item = &'static str> {
    first_words_of_summaries().chain([STATUSES, WEAK_STATUSES].into_iter().flat_map(words))
}

fn first_words_of_summaries() -> impl Iterator<Item = &'static str> {
    let listed = LABELS.into_iter().chain([HIGH, LOW, QUALIFIERS]).flat_map(words);
    listed.chain(PHRASES.into_iter().filter_map(|(phrase, _)| words(phrase).next()))
}

/// What a label may end with, whatever it starts with.
pub(super) fn last_words() -> impl Iterator<Item = &'static str> {
    ENDINGS.into_iter().chain(STATUSES_AFTER_NAMES)
}

/// Whether a cell announces a summary, opens with a status or has one after a name.
pub(crate) fn is_a_label(cell: &str) -> bool {
    summary_label(cell).is_some() || status_in(cell).is_some() || has_status_after_name(cell)
}

/// What sort of summary a cell announces, if it is just such a word or phrase.
pub(crate) fn summary_label(cell: &str) -> Option<SummaryLabel> {
    let is_telling = |word: &str| OPENINGS.contains(word) || ENDINGS.contains(&word);
    let cell = (cell.len() <= 80 && !cell.starts_with('=')).then(|| cell.to_lowercase())?;
    (words(&cell).next().is_some_and(is_telling)
        || words(&cell).next_back().is_some_and(is_telling))
    .then_some(())?;
    let words: Vec<&str> = words(&cell).collect();
    let is_known = |word: &&str| KNOWN_WORDS.contains(word);
    let is_code =
        |word: &&str| word.len() == 1 || word.contains(|letter: char| letter.is_ascii_digit());
    let any = |list| words.iter().any(|word| has(list, word));
    let label = |kind, certainty| Some(SummaryLabel { kind, certainty });
    if let Some(&(_, kind)) =
        PHRASES.iter().find(|(phrase, _)| phrase.split(' ').eq(words.iter().copied()))
    {
        return label(kind, Certainty::Phrase);
    }
    if let [word] | [word, "score" | "mark" | "time"] = words[..]
        && (has(HIGH, word) || has(LOW, word))
    {
        let kind = if has(HIGH, word) { SummaryKind::Highest } else { SummaryKind::Lowest };
        return label(kind, Certainty::FirstName);
    }
    let (first, last) = (words.first()?, words.last()?);
    // `Sum41` and `total@example.org` are no words of these lists.
    if !((is_known(first) || ENDINGS.contains(last))
        && words.iter().all(|word| is_known(word) || is_code(word)))
    {
        let ending = [first, last].into_iter().find(|word| ENDINGS.contains(word))?;
        let kind = if has(TOTALS, ending) { SummaryKind::Total } else { SummaryKind::Average };
        return label(kind, Certainty::Partial).filter(|_| cell.contains(' '));
    }
    let is_phrase = words.len() > 1
        && (words.iter().all(is_known) || ENDINGS.iter().any(|word| words.contains(word)))
        && *first != "the"
        && *last != "team"
        || first.starts_with("subtotal");
    let certainty = if is_phrase { Certainty::Phrase } else { Certainty::Word };
    let kinds = [
        (MAXIMA, SummaryKind::Maxima),
        (STATISTICS, SummaryKind::Statistic),
        (AVERAGES, SummaryKind::Average),
        (COUNTS, SummaryKind::Count),
        (TOTALS, SummaryKind::Total),
    ];
    if let Some((_, kind)) = kinds.into_iter().find(|(list, _)| any(list)) {
        return label(
            if any("max maximum available") { SummaryKind::Maxima } else { kind },
            certainty,
        );
    }
    // Max B. is a pupil.
    (any(HIGHEST) != any(LOWEST) && words.iter().all(is_known)).then_some(())?;
    match words[..] {
        ["max"] => label(SummaryKind::Highest, Certainty::FirstName),
        ["min"] => label(SummaryKind::Lowest, Certainty::FirstName),
        _ if any(LOWEST) => label(SummaryKind::Lowest, certainty),
        _ if any("highest") => label(SummaryKind::Highest, certainty),
        _ => label(SummaryKind::Maxima, certainty),
    }
}

/// The status that a cell opens with, however it is dotted, hyphenated or run together.
pub(crate) fn status_in(cell: &str) -> Option<Status> {
    let cell = cell.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    let (mut squeezed, mut length, mut found) = ([0; 24], 0, None);
    for (at, letter) in cell.char_indices().take(squeezed.len()) {
        match letter {
            'a'..='z' | 'A'..='Z' => (squeezed[length], length) = (letter as u8 | 0x20, length + 1),
            // No status has a digit or another letter.
            _ if letter.is_alphanumeric() => break,
            _ => continue,
        }
        let rest = &cell[at + 1..];
        if length > 1
            && !rest.starts_with(char::is_alphabetic)
            && let Some(&is_sure) = IS_A_SURE_STATUS.get(&squeezed[..length])
        {
            found = Some((is_sure, rest));
        }
    }
    let (is_sure, rest) = found?;
    // Skiing numbers the run: DNF2.
    let rest = rest.strip_prefix(['1', '2']).unwrap_or(rest).to_lowercase();
    let has_a_rule =
        words(&rest).take(2).any(|word| word.contains(|letter: char| letter.is_ascii_digit()));
    let is_reason = words(&rest).next().is_none()
        || rest.trim_start_matches([' ', '.']).starts_with(['(', '[', ':', ',', '–', '/'])
        || words(&rest).next().is_some_and(|word| has(REASONS, word))
        || rest.starts_with(" -")
        || rest.starts_with([' ', '-']) && has_a_rule;
    let is_a_year = |word: &str| word.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
    let is_doubted =
        rest.contains('?') || words(&rest).any(|word| has(DOUBTS, word) || is_a_year(word));
    match (is_sure, is_reason && !is_doubted) {
        (true, true) => Some(Status::Out),
        (false, true) => Some(Status::MaybeOut),
        // A whole sentence, as one about DNS servers, says nothing of a result.
        (true, false)
            if is_doubted || rest.starts_with([' ', '-']) && words(&rest).count() <= 2 =>
        {
            Some(Status::Doubtful)
        }
        _ => None,
    }
}

/// Whether a remark has a status anywhere in it, as `fell - DNF` has. `DNS` may be about servers.
pub(crate) fn mentions_a_status(cell: &str) -> bool {
    let is_one = |word: &str| {
        STATUSES_AFTER_NAMES
            .iter()
            .any(|status| *status != "dns" && status.eq_ignore_ascii_case(word))
    };
    words(cell).any(is_one) || has_status_after_name(cell)
}

/// Whether a name has a status beside it, as in `Bo (D.N.F.)` or `Bo - DSQ`.
pub(crate) fn has_status_after_name(cell: &str) -> bool {
    if let Some((before, rest)) = cell.split_once(['(', '['])
        && let Some((inner, after)) = rest.split_once([')', ']'])
        // Other statuses, such as OCS, may be a school's initials.
        && inner.starts_with(['d', 'D'])
        && status_in(inner) == Some(Status::Out)
        && (before.contains(char::is_alphabetic) || after.contains(char::is_alphabetic))
    {
        return true;
    }
    let Some(last) = words(cell).next_back() else { return false };
    if !STATUSES_AFTER_NAMES.iter().any(|status| status.eq_ignore_ascii_case(last)) {
        return false;
    }
    let before = cell[..cell.rfind(last).unwrap_or(0)].trim_end();
    // A team may be called `Never DNF`.
    let ends_in_a_name = words(before).next_back().is_some_and(|word| {
        !word.starts_with(char::is_lowercase)
            && !has("no not never or before the team", &word.to_lowercase())
    });
    before.contains(char::is_alphabetic)
        && (before.ends_with(['(', '[', '-', '–', '*'])
            || ["DSQ", "DNF"].contains(&last) && ends_in_a_name)
}
