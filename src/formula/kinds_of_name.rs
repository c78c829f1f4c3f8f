//! What a column's name says of its numbers: that they are times, places, minutes, starts or finishes.
//!
//! A name goes by its main word, which is the last one once units and words such as `total` are left
//! aside. So `chip_time` and `Time (s)` are times, and `time_bonus` is not.

use crate::table::has;

const TIMES: &str = "time elapsed duration pace runtime laptime racetime chiptime guntime nettime \
    totaltime finish finishtime zeit laufzeit gesamtzeit endzeit temps tiempo tijd czas tid время 时间 用时 \
    時間 タイム";
/// These are times only as the main word: `min` and `s` mean too many other things.
const UNITS_OF_TIME: &str = "minute minutes mins seconds secs ms millis milliseconds";
const MINUTES: &str = "minute minutes min mins minuten minutos";
const PLACES: &str = "place placing placement position pl pos posn rank rnk ranking platz platzierung rang \
    plaats puesto posición posizione classement место 名次 排名 順位";
const STARTS: &str = "start starts started starttime startzeit begin began begun beginn depart departure \
    departed dep abfahrt départ début salida inicio partenza";
const FINISHES: &str = "finish finished finishtime end ended endtime stop stopped arrival arrive arrived \
    arr ziel zielzeit ende ankunft arrivée llegada arrivo";

/// Words that may follow the main one.
const QUALIFIERS: &str = "s sec h hr hrs hours min total sum final overall net gross best avg average \
    mean official adjusted corrected taken run race round heat lap leg stage day week r q class cat \
    category gender sex group";
/// What follows one of these says more of the word before it, as in `position in class`.
const PREPOSITIONS: &str = "in of on at per for after to by";
/// With one of these, a name is that of a count, a score or a town.
const OTHER_MEANINGS: &str = "full half part extra first second third st nd rd th top pole birth \
    work points pts score bonus";

/// In lower case and without digits. `lapTime_2` has `lap` and `time`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        follows_lower_case = letter.is_lowercase();
    }
    spaced.to_lowercase().split_whitespace().map(String::from).collect()
}

fn main_word(name: &str) -> Option<String> {
    if words(name).iter().any(|word| has(OTHER_MEANINGS, word)) {
        return None;
    }
    let outside_brackets = name.split(['(', '[']).next().unwrap_or(name);
    let words = words(outside_brackets).into_iter();
    let phrase = words.take_while(|word| !has(PREPOSITIONS, word));
    phrase.filter(|word| !has(QUALIFIERS, word)).last()
}

/// Whether a plain number in a column of this name is a time: `time`, `Chip Time`, `seconds`.
pub(crate) fn is_named_like_a_time(name: &str) -> bool {
    main_word(name).is_some_and(|word| has(TIMES, &word) || has(UNITS_OF_TIME, &word))
        || matches!(&words(name)[..], [best, lap] if has("best fastest", best) && lap == "lap")
}

/// Whether it is a place or a rank: `place`, `Pos.`, `world_rank`.
pub(crate) fn is_named_like_a_place(name: &str) -> bool {
    main_word(name).is_some_and(|word| has(PLACES, &word))
}

/// Whether it is a number of minutes: `minute`, `penalty_min`, `Handicap (mins)`, but not `min_time`.
pub(crate) fn is_named_like_minutes(name: &str) -> bool {
    let words = words(name);
    let is_unit = |(at, word): (usize, &String)| {
        let is_a_rate = at > 0 && words[at - 1] == "per";
        has(MINUTES, word) && !is_a_rate && (word != "min" || at + 1 == words.len())
    };
    words.iter().enumerate().any(is_unit)
}

/// Whether it is the moment at which something starts: `start`, `Start Time`, `check_in`.
pub(crate) fn is_named_like_a_start(name: &str) -> bool {
    words(name).iter().any(|word| has(STARTS, word))
        || matches!(&words(name)[..], [.., last] if has("in from gun", last))
}

/// Whether it is one at which something ends: `finish`, `end_time`, `arrival`.
pub(crate) fn is_named_like_a_finish(name: &str) -> bool {
    words(name).iter().any(|word| has(FINISHES, word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_tells(test: fn(&str) -> bool, like: &str, unlike: &str) {
        like.split(", ").for_each(|name| assert!(test(name), "{name}"));
        unlike.split(", ").for_each(|name| assert!(!test(name), "{name}"));
    }

    #[test]
    fn a_name_goes_by_its_main_word() {
        assert_tells(
            is_named_like_a_time,
            "time, Chip Time, lapTime2, time_s, time_ms, Time (min), time_total, time in seconds, Zeit, finish, best_lap",
            "time_bonus, times, overtime, full_time, time points, minutes_played, min, goals per minute",
        );
        assert_tells(
            is_named_like_a_place,
            "place, Pos., world_rank, rank_2, position in class, R1 place",
            "places, place of birth, first_place, 1st place, rank_points, positions gained, workplace",
        );
        assert_tells(
            is_named_like_minutes,
            "minute, penalty_min, Handicap (mins), minutes late",
            "min_time, admin, metres per minute",
        );
    }
}
