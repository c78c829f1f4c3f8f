//! The end of a conversation, as lines that say who spoke.

use std::collections::VecDeque;

use crate::text::counted;

const MOST_LINES: usize = 2000;
const LONGEST_LINE: usize = 500;

#[derive(Default)]
pub(super) struct Transcript {
    lines: VecDeque<Vec<u8>>,
    dropped: usize,
    /// The sign of the last line, if that has not ended.
    speaking: Option<u8>,
}

impl Transcript {
    pub(super) fn add(&mut self, sign: u8, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.speaking != Some(sign) {
                let oldest =
                    (self.lines.len() == MOST_LINES).then(|| self.lines.pop_front()).flatten();
                self.dropped += usize::from(oldest.is_some());
                self.lines.push_back(vec![sign, b' ']);
            }
            let text = piece.strip_suffix(b"\n");
            if let Some(line) = self.lines.back_mut() {
                line.extend(text.unwrap_or(piece).iter().take(LONGEST_LINE - line.len()));
            }
            self.speaking = text.is_none().then_some(sign);
        }
    }

    pub(super) fn text(self) -> Vec<u8> {
        let earlier =
            (self.dropped > 0).then(|| format!("… {}", counted(self.dropped, "earlier line")));
        let lines = earlier.map(String::into_bytes).into_iter().chain(self.lines);
        lines.flat_map(|line| line.into_iter().chain([b'\n'])).collect()
    }
}
