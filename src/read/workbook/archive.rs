//! Checks the zip archive of an xlsx or ods workbook before it is read. calamine takes a
//! text of any length, and stops short of the checksum that would show a changed mark.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Cursor, Read};

use zip::{ZipArchive, ZipWriter};

use super::refusal::{LARGEST_UNPACKED, damaged, locked, too_large};
use crate::Error;
use crate::Options;
use crate::base::parallel;
use crate::table::LONGEST_CELL;

/// XML may spend seven bytes on one character, as in `_x000D_`.
const LONGEST_TEXT: usize = 7 * LONGEST_CELL;
const CHUNK: u64 = 1 << 16;

pub(super) struct Archive<'a> {
    bytes: Cow<'a, [u8]>,
    zip: ZipArchive<Cursor<Cow<'a, [u8]>>>,
    options: Options,
}

impl<'a> Archive<'a> {
    pub(super) fn open(bytes: Cow<'a, [u8]>, options: &Options) -> Result<Self, Error> {
        let mut zip = ZipArchive::new(Cursor::new(bytes.clone())).map_err(damaged)?;
        let mut unpacked = 0_u64;
        for index in 0..zip.len() {
            let part = zip.by_index_raw(index).map_err(damaged)?;
            if part.encrypted() {
                return Err(locked());
            }
            unpacked = unpacked.saturating_add(part.size());
        }
        if unpacked > LARGEST_UNPACKED {
            return Err(too_large());
        }
        Ok(Self { bytes, zip, options: *options })
    }

    /// Another archive, which is read with the same options.
    pub(super) fn reopened(&self, bytes: Vec<u8>) -> Result<Self, Error> {
        Self::open(bytes.into(), &self.options)
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.index_of(part).is_ok()
    }

    pub(super) fn whole(&self) -> Cursor<Cow<'a, [u8]>> {
        Cursor::new(self.bytes.clone())
    }

    /// Copies a part as it is packed, with its checksum.
    pub(super) fn copy_part(
        &mut self,
        part: &str,
        copy: &mut ZipWriter<Cursor<Vec<u8>>>,
        new_name: &str,
    ) -> Result<(), Error> {
        let packed = self.zip.by_index_raw(self.index_of(part)?).map_err(damaged)?;
        copy.raw_copy_file_rename(packed, new_name).map_err(damaged)
    }

    /// Writers differ in the letter case of a name, and in the direction of its slashes.
    pub(super) fn index_of(&self, part: &str) -> Result<usize, Error> {
        let folded = |name: &str| name.to_ascii_lowercase().replace('\\', "/");
        let wanted = folded(part);
        let index = (0..self.zip.len()).rfind(|&index| folded(&self.name(index)) == wanted);
        index.ok_or_else(|| damaged(format_args!("its part {part} is missing")))
    }

    fn name(&self, index: usize) -> Cow<'_, str> {
        self.zip.name_for_index(index).and_then(Result::ok).unwrap_or_default()
    }

    pub(super) fn part(&mut self, name: &str) -> Result<impl BufRead + use<'_, 'a>, Error> {
        self.zip.by_index(self.index_of(name)?).map(BufReader::new).map_err(damaged)
    }

    /// The largest part, if it is a large sheet that starts with over so many `cells`. To read those before
    /// it is verified takes little memory.
    pub(super) fn large_sheet(&mut self, cells: usize) -> Option<usize> {
        let count = self.zip.len();
        let size = |index: &usize| self.zip.by_index_raw(*index).map_or(0, |part| part.size());
        let index = (0..count).max_by_key(size)?;
        self.name(index).starts_with("xl/worksheets/sheet").then_some(())?;
        let mut start = Vec::new();
        self.zip
            .by_index(index)
            .ok()
            .filter(|part| part.size() > 16 * CHUNK)?
            .take(8 * CHUNK)
            .read_to_end(&mut start)
            .ok()?;
        let is_plain = memchr::memmem::find(&start, b"<!").is_none();
        memchr::memmem::find_iter(&start, b"</c>").nth(cells).filter(|_| is_plain).map(|_| index)
    }

    /// Verifies each part that is named as XML, but for the one that is `put_off`. `see` is given the part's
    /// index too.
    pub(super) fn verify(
        &mut self,
        put_off: Option<usize>,
        mut see: impl FnMut(usize, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for index in (0..self.zip.len()).filter(|&index| Some(index) != put_off) {
            let name = self.name(index).to_ascii_lowercase();
            if name.ends_with(".xml") || name.ends_with(".rels") {
                self.verify_part(index, |xml| see(index, xml))?;
            }
        }
        Ok(())
    }

    /// Unpacks a part to check its size, its checksum and the length of its texts. `see` is shown
    /// all of it once, in pieces that end before a tag.
    pub(super) fn verify_part(
        &mut self,
        index: usize,
        mut see: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.verify_part_with(index, (|_| Ok(()), |_, _| ()), |piece, ()| see(piece))
    }

    /// The same, and shows each piece to `peek` first, on the thread that unpacks it. Then `scan` is given it on any
    /// thread, with whether it is the first, and `see` gets what that made of it too.
    pub(super) fn verify_part_with<T: Send>(
        &mut self,
        index: usize,
        (mut peek, scan): (
            impl FnMut(&[u8]) -> Result<(), Error> + Send,
            impl Fn(&[u8], bool) -> T + Sync,
        ),
        mut see: impl FnMut(&[u8], T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // The zip reader fails as soon as a part outgrows its stated size, and on a wrong checksum.
        let mut part = self.zip.by_index(index).map_err(damaged)?;
        // One thread unpacks while another looks.
        let threads = self.options.threads_for(part.size()).min(2);
        let (mut rest, mut since_tag, mut has_ended) = (Vec::new(), 0, false);
        let mut has_begun = false;
        let next_piece = |(piece, is_first, _): &mut (Vec<u8>, bool, Option<T>)| {
            if has_ended {
                return Ok(false);
            }
            *is_first = !std::mem::replace(&mut has_begun, true);
            rest.clone_into(piece);
            loop {
                let kept = piece.len();
                let read = part.by_ref().take(CHUNK).read_to_end(piece).map_err(damaged)?;
                if read == 0 {
                    has_ended = true;
                    return peek(piece).map(|()| true);
                }
                let fresh = &piece[kept..];
                since_tag = memchr::memrchr(b'<', fresh).map_or(since_tag + read, |at| read - at);
                if since_tag > LONGEST_TEXT {
                    return Err(Error::data(None, "a cell of the workbook is over 1 MiB"));
                }
                // A piece ends before an xlsx cell if one is near, so that a cell is seen whole.
                let mut tags = memchr::memrchr_iter(b'<', fresh).take(16).peekable();
                let last = tags.peek().copied();
                if let Some(end) = tags.find(|&at| fresh[at..].starts_with(b"<c ")).or(last) {
                    rest = piece.split_off(kept + end);
                    return peek(piece).map(|()| true);
                }
            }
        };
        parallel::ordered(
            &mut vec![(); threads],
            next_piece,
            |(), (piece, is_first, scanned)| *scanned = Some(scan(piece, *is_first)),
            |(piece, _, scanned)| scanned.take().map_or(Ok(()), |scanned| see(piece, scanned)),
        )
    }
}
