//! What the rules alone tell of the memory that a run will take.

use super::rules::Rules;

/// A formula with none of these words reads only its own row.
const WORDS_FOR_OTHER_ROWS: [&str; 8] =
    ["per", "overall", "rank", "count", "countback", "backwards", "percent_rank", "cume_dist"];

impl Rules {
    /// Whether a sheet is sure to be ranked in little memory, since the rows behind
    /// [`top`](Self::top) are dropped as they are read. A program may choose its allocator by this.
    pub fn drops_rows_early(&self) -> bool {
        let rules = &self.ranking;
        let mut words =
            rules.texts().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        rules.top.as_ref().is_some_and(|top| top.trim().parse::<usize>().is_ok())
            && rules.each.is_none()
            && rules.explain.is_none()
            && rules.sides.is_empty()
            && self.joins.is_empty()
            && !self.writing.tell_of_all_rows()
            && !words.any(|word| {
                WORDS_FOR_OTHER_ROWS.iter().any(|known| known.eq_ignore_ascii_case(word))
            })
    }
}
