//! Records that are kept, so that their text is never split again.

use super::{BEFORE_START, Records};

pub(crate) struct Segment {
    text: String,
    ends: Vec<u32>,
    /// All but the text and the ends.
    shape: Records<'static>,
}

impl Segment {
    pub(in crate::table) fn of(records: &Records<'_>) -> Self {
        let ends = &records.ends[..records.rows * records.stride + 1];
        let text = &records.text[..ends[ends.len() - 1].wrapping_add(1) as usize];
        Self {
            text: text.into(),
            ends: ends.into(),
            shape: Records { text: "", ends: &[], ..*records },
        }
    }

    /// A copy of some rows.
    pub(in crate::table) fn only(&self, rows: &[u32]) -> Self {
        let (mut text, mut ends, stride) = (String::new(), vec![BEFORE_START], self.shape.stride);
        for &row in rows {
            let own = &self.ends[row as usize * stride..][..stride + 1];
            let start = own[0].wrapping_add(1);
            ends.extend(own[1..].iter().map(|end| end - start + text.len() as u32));
            text += &self.text[start as usize..=own[stride] as usize];
        }
        Self { text, ends, shape: Records { rows: rows.len(), ..self.shape } }
    }

    #[inline(always)]
    pub(in crate::table) fn records(&self) -> Records<'_> {
        Records { text: &self.text, ends: &self.ends, ..self.shape }
    }
}
