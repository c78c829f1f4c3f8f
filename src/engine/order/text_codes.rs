//! Integers that sort as the starts of a key's texts do.
//!
//! What all texts start with is left out, and each byte after it takes only as many bits as the bytes
//! that occur need: four in an id of digits. Most ids and names so fit a code whole.

/// No more bytes of a text than this go into its code.
pub(crate) const MOST_CODED: usize = 32;

#[derive(Clone, Copy, Default)]
pub(crate) struct ByteSet([u64; 4]);

impl ByteSet {
    fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    pub(crate) fn extend(&mut self, bytes: impl Iterator<Item = u8>) {
        bytes.for_each(|byte| self.0[usize::from(byte / 64)] |= 1 << (byte % 64));
    }
}

/// What is known of some texts.
#[derive(Clone, Copy)]
pub(crate) struct Texts<'a> {
    /// All start with this.
    pub(crate) start: &'a [u8],
    /// Those among the [`MOST_CODED`] after it.
    pub(crate) bytes: ByteSet,
    pub(crate) longest: usize,
}

impl Texts<'_> {
    pub(crate) fn with(mut self, other: Self) -> Self {
        let alike = common_length(self.start, other.start);
        self.bytes.0.iter_mut().zip(other.bytes.0).for_each(|(own, other)| *own |= other);
        self.bytes.extend(self.start[alike..].iter().chain(&other.start[alike..]).copied());
        Self { start: &self.start[..alike], longest: self.longest.max(other.longest), ..self }
    }
}

pub(crate) struct TextCodes {
    skipped: usize,
    /// By byte: its place among those that occur, from 1. A text that has ended has 0.
    digits: Box<[u8; 256]>,
    digit_bits: u32,
    length: usize,
    /// Whether only equal texts have equal codes.
    pub(crate) is_exact: bool,
}

impl TextCodes {
    pub(crate) fn new(texts: Texts<'_>, most_bits: u32) -> Self {
        // UTF-8 never has some bytes, so the count fits.
        let (mut digits, mut count) = (Box::new([0; 256]), 0u8);
        for byte in (0..=u8::MAX).filter(|&it| texts.bytes.has(it)) {
            count += 1;
            digits[usize::from(byte)] = count;
        }
        let (digit_bits, rest) = (count.max(1).ilog2() + 1, texts.longest - texts.start.len());
        let length = rest.min(MOST_CODED).min((most_bits / digit_bits) as usize);
        Self { skipped: texts.start.len(), digits, digit_bits, length, is_exact: length == rest }
    }

    pub(crate) fn bits(&self) -> u32 {
        self.length as u32 * self.digit_bits
    }

    #[inline]
    pub(crate) fn code(&self, text: &[u8], is_descending: bool) -> u64 {
        let text = &text[self.skipped..text.len().min(self.skipped + self.length)];
        let append = |code: u64, &byte: &u8| {
            code << self.digit_bits | u64::from(self.digits[usize::from(byte)])
        };
        let code =
            text.iter().fold(0, append) << ((self.length - text.len()) as u32 * self.digit_bits);
        if is_descending { (1 << self.bits()) - 1 - code } else { code }
    }
}

/// The first eight bytes, as an integer of the same order.
pub(crate) fn first_bytes(text: &[u8], is_descending: bool) -> u64 {
    let code = match text.first_chunk() {
        Some(start) => u64::from_be_bytes(*start),
        None => text
            .iter()
            .zip((0..8).rev())
            .fold(0, |code, (&byte, at)| code | u64::from(byte) << (8 * at)),
    };
    if is_descending { !code } else { code }
}

/// How many bytes two texts start with alike.
#[inline]
pub(crate) fn common_length(start: &[u8], text: &[u8]) -> usize {
    match text.starts_with(start) {
        true => start.len(),
        false => start.iter().zip(text).take_while(|(a, b)| a == b).count(),
    }
}
