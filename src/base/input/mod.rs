//! Where the bytes come from: memory, a file or a stream, all handed on as blocks of whole lines.

mod blocks;
mod decode;
mod head;
mod lines;
mod stream;

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};

pub(crate) use blocks::Block;
pub(crate) use head::Head;
pub(crate) use lines::{first_line, lines};
use stream::{Reader, Stream};

use crate::Error;

/// The data to work on. Byte slices and strings convert into it.
pub struct Input<'a> {
    source: Source<'a>,
    /// Whether the bytes were in another encoding than UTF-8.
    recoded: bool,
    name: Option<String>,
}

enum Source<'a> {
    Memory { bytes: Cow<'a, [u8]>, start: usize },
    Stream(Stream<'a>),
}

impl<'a> Input<'a> {
    /// Bytes in memory, which are parsed in place. If they are a mapped file that may change, give
    /// [`rank`](crate::rank::rank()) a [reader](Self::reader) of them, as it reads its input as `str`.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self::in_memory(bytes.into())
    }

    /// A stream, which is read block by block into reused buffers.
    pub fn reader(reader: impl Read + Send + 'a) -> Self {
        Self::new(Source::Stream(Stream::new(Reader::Other(Box::new(reader)))))
    }

    /// A file, from its current position. Several threads read a large one side by side.
    pub fn file(file: File) -> Self {
        Self::new(Source::Stream(Stream::new(Reader::File(file))))
    }

    /// Reads the input whole and decodes it from the encoding that the
    /// [WHATWG label](https://encoding.spec.whatwg.org/#names-and-labels) names, such as `utf-16`,
    /// `gbk` or `windows-1252`.
    ///
    /// # Errors
    ///
    /// The label is unknown, the input cannot be read, or some of its bytes do not decode.
    pub fn decoded(self, label: &str) -> Result<Self, Error> {
        let encoding = decode::encoding(label)?;
        let name = self.name.clone();
        let decoded =
            self.whole().map_err(Error::from).and_then(|it| decode::decode(encoding, &it));
        let (text, recoded) = decoded.map_err(|error| error.in_source(name.as_deref()))?;
        Ok(Self { recoded, name, ..Self::in_memory(text.into_bytes().into()) })
    }

    /// Gives it a name, such as its file's, which errors and notes then have as their
    /// [source](crate::Location::source).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn new(source: Source<'a>) -> Self {
        Self { source, recoded: false, name: None }
    }

    pub(crate) fn in_memory(bytes: Cow<'a, [u8]>) -> Self {
        Self::new(Source::Memory { bytes, start: 0 })
    }

    /// Whether [`Self::decoded`] found another encoding than UTF-8, or took off a byte-order mark.
    pub(crate) fn was_recoded(&self) -> bool {
        self.recoded
    }

    /// The next `count` bytes, or all that are left, without consuming them.
    pub(crate) fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        let ahead = match &mut self.source {
            Source::Memory { bytes, start } => &bytes[*start..],
            Source::Stream(stream) => stream.peek(count)?,
        };
        Ok(&ahead[..count.min(ahead.len())])
    }

    /// Consumes `count` of the bytes that [`Self::peek`] has shown.
    pub(crate) fn skip(&mut self, count: usize) {
        match &mut self.source {
            Source::Memory { start, .. } => *start += count,
            Source::Stream(stream) => stream.skip(count),
        }
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        matches!(self.source, Source::Memory { .. })
    }

    /// How many bytes are left, where that is known.
    pub(crate) fn size(&self) -> Option<u64> {
        match &self.source {
            Source::Memory { bytes, start } => Some((bytes.len() - start) as u64),
            Source::Stream(stream) => stream.span().map(|span| span.end - span.start),
        }
    }

    /// The same as [`Self::whole`], where a large file is read on several threads.
    #[cfg_attr(not(unix), allow(unused_mut, unused_variables))]
    pub(crate) fn whole_with(mut self, options: &crate::Options) -> io::Result<Cow<'a, [u8]>> {
        #[cfg(unix)]
        if let (Some(size), Source::Stream(stream)) = (self.size(), &mut self.source) {
            stream.read_ahead(options.for_sheets(1).threads_for(size))?;
        }
        self.whole()
    }

    /// All that is left, in one piece. Borrowed bytes stay where they are.
    pub(crate) fn whole(self) -> io::Result<Cow<'a, [u8]>> {
        Ok(match self.source {
            Source::Memory { bytes: Cow::Borrowed(bytes), start } => Cow::Borrowed(&bytes[start..]),
            Source::Memory { mut bytes, start } => {
                bytes.to_mut().drain(..start);
                bytes
            }
            Source::Stream(stream) => Cow::Owned(stream.whole()?),
        })
    }
}

/// The bytes that are left, after any decoding.
impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.peek(buffer.len())?.read(buffer)?;
        self.skip(count);
        Ok(count)
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Input<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::bytes(bytes.as_ref())
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Input")).field("size", &self.size()).finish_non_exhaustive()
    }
}
