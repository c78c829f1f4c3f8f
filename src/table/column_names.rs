//! What a column's name tells of its cells.

/// A column with one of these in its name says who a row is about.
const NAMING: &str = "name names surname student pupil candidate player team athlete runner driver rider \
    diver swimmer skater gymnast golfer helm skipper competitor applicant id email nom nombre nome naam schüler élève alumno фио имя 姓名 氏名";
const EVENTS: &str = "round rd rnd race stage leg heat hole event match game meet regatta tournament week \
    gameweek matchday runde manche";
const TEAMS: &str = "team club house school class country nation constructor squad crew";
const IDS: &str = "id uuid guid bib email username login sail roll no nr";
const DATES: &str = "date day datetime timestamp datum fecha";
const REMARKS: &str = "note notes remark remarks comment comments reason info bemerkung remarque";
/// These may follow what a column names, as in `race no`.
const NUMBERING: &str = "id no nr num number name code";

/// Whether the word is one of those in a list, which has blanks between them.
pub(crate) fn has(list: &str, word: &str) -> bool {
    list.contains(word) && list.split_ascii_whitespace().any(|known| known == word)
}

pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The words of a name, in lower case. `raceId` and `race_id` have two each.
pub(crate) fn name_words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_small) = (String::new(), false);
    for letter in name.chars() {
        if std::mem::replace(&mut follows_small, letter.is_lowercase()) && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    words(&spaced).map(String::from).collect()
}

/// Whether a column of this name says who each row is about.
pub(crate) fn names_competitors(column: &str) -> bool {
    name_words(column).iter().any(|word| has(NAMING, word) || word.ends_with("name"))
}

/// Whether it says for whom several may take part.
pub(crate) fn names_teams(column: &str) -> bool {
    name_words(column).iter().any(|word| has(TEAMS, word))
}

/// Whether its cells are rounds, races or stages. `round 1` and `race time` hold results.
pub(crate) fn names_events(column: &str) -> bool {
    let words = name_words(column);
    words.split_first().is_some_and(|(first, rest)| {
        let is_joined_id = first.strip_suffix("id").is_some_and(|stem| has(EVENTS, stem));
        (has(EVENTS, first) || is_joined_id) && rest.iter().all(|word| has(NUMBERING, word))
    })
}

/// Whether its cells are ids, such as `id`, `Student ID`, `bib` or `candidate number`.
pub(crate) fn names_ids(column: &str) -> bool {
    match &name_words(column)[..] {
        [.., owner, last] if last == "number" => {
            has(NAMING, owner) || has(IDS, owner) || has("start entry", owner)
        }
        [.., last] => {
            has(IDS, last) || last.strip_suffix("id").is_some_and(|stem| has(NAMING, stem))
        }
        [] => column.trim() == "#",
    }
}

/// Whether its cells say when a row happened, which a date of birth does not.
pub(crate) fn names_dates(column: &str) -> bool {
    let words = name_words(column);
    words.iter().any(|word| has(DATES, word))
        && !words.iter().any(|word| word.starts_with("birth"))
        && !words.iter().any(|word| word.starts_with(|letter: char| letter.is_ascii_digit()))
}

/// Whether its cells are notes or comments.
pub(crate) fn names_remarks(column: &str) -> bool {
    name_words(column).last().is_some_and(|word| has(REMARKS, word))
}
