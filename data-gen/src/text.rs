//! The text of a batch of rows. Pieces go in as copies of a fixed size, of which only a part may
//! count: with random lengths, a branch on each would be mispredicted.

/// No line is longer, the spare bytes of its last copy included.
const LINE_BYTES: usize = 32;

/// For each number up to 100: a space and its digits, and how many bytes those are.
static FIELDS: [([u8; 4], u8); 128] = {
    let mut fields = [(*b" 100", 4); 128];
    let mut number = 0;
    while number < 100 {
        let (tens, ones) = (b'0' + number / 10, b'0' + number % 10);
        fields[number as usize] = match tens {
            b'0' => ([b' ', ones, 0, 0], 2),
            _ => ([b' ', tens, ones, 0], 3),
        };
        number += 1;
    }
    fields
};

pub(crate) struct Text {
    bytes: Vec<u8>,
    used: usize,
}

impl Text {
    pub(crate) fn with_room_for(lines: u64) -> Self {
        // `end_line` looks more than a line ahead.
        let bytes = vec![0; (lines as usize + 2) * LINE_BYTES];
        Self { bytes, used: 0 }
    }

    #[inline]
    pub(crate) fn put(&mut self, piece: &[u8]) {
        self.put_start(piece, piece.len());
    }

    /// Adds the first `length` bytes of `piece`.
    #[inline]
    pub(crate) fn put_start(&mut self, piece: &[u8], length: usize) {
        self.bytes[self.used..][..piece.len()].copy_from_slice(piece);
        self.used += length;
    }

    /// Adds each number after a space, and then a newline.
    #[inline]
    pub(crate) fn end_line(&mut self, numbers: &[u8]) {
        let (line, mut end) = (&mut self.bytes[self.used..][..LINE_BYTES + 4], 0);
        for &number in numbers {
            // Neither mask changes a value; both spare a bounds check.
            let (field, length) = &FIELDS[usize::from(number) % 128];
            line[end % LINE_BYTES..][..4].copy_from_slice(field);
            end += usize::from(*length);
        }
        line[end] = b'\n';
        self.used += end + 1;
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.used);
        self.bytes
    }
}
