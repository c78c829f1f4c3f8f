//! An id with a digit in each half-byte: `12345678` is `0x1234_5678`. It sorts as its number does,
//! and turns into text and back with no multiplication.

pub(super) type Id = u32;

pub(super) const DIGITS: usize = 8;

pub(super) fn parse(text: &[u8]) -> Option<Id> {
    let is_id = text.len() == DIGITS && text.iter().all(u8::is_ascii_digit);
    is_id.then(|| {
        text.iter()
            .fold(0, |id, digit| id << 4 | Id::from(digit - b'0'))
    })
}

#[inline]
pub(super) fn text(id: Id) -> [u8; DIGITS] {
    // 0x12345678 -> 0x0000_1234_0000_5678 -> 0x0012_0034_0056_0078 -> 0x0102_0304_0506_0708
    let id = u64::from(id);
    let fours = (id | id << 16) & 0x0000_FFFF_0000_FFFF;
    let twos = (fours | fours << 8) & 0x00FF_00FF_00FF_00FF;
    let ones = (twos | twos << 4) & 0x0F0F_0F0F_0F0F_0F0F;
    (ones | u64::from_be_bytes([b'0'; DIGITS])).to_be_bytes()
}

pub(super) fn number(id: Id) -> u32 {
    let digits = text(id).into_iter().map(|digit| u32::from(digit - b'0'));
    digits.fold(0, |number, digit| 10 * number + digit)
}
