//! The start of an input, set aside in case it is needed after it has been consumed.

use std::borrow::Cow;
use std::io;

use super::Input;

pub(crate) enum Head {
    Copied(Vec<u8>),
    /// A file can be read again, so nothing is spent on it until then.
    #[cfg(unix)]
    InFile(std::fs::File, std::ops::Range<u64>),
}

impl Input<'_> {
    /// Sets aside the next `count` bytes, or all that are left, without consuming them.
    pub(crate) fn head(&mut self, count: usize) -> io::Result<Head> {
        if let Some(head) = self.head_in_file(count)? {
            return Ok(head);
        }
        Ok(Head::Copied(self.peek(count)?.to_vec()))
    }

    /// Sets them aside only if that costs nothing, as a file can be read again.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub(crate) fn head_in_file(&self, count: usize) -> io::Result<Option<Head>> {
        #[cfg(unix)]
        if let super::Source::Stream(stream) = &self.source
            && let (Some(file), Some(span)) = (stream.file(), stream.span())
        {
            let end = span.end.min(span.start.saturating_add(count as u64));
            return Ok(Some(Head::InFile(file.try_clone()?, span.start..end)));
        }
        Ok(None)
    }
}

impl Head {
    /// The same bytes, whatever becomes of the file.
    pub(crate) fn copied(&self) -> io::Result<Self> {
        Ok(Self::Copied(self.bytes(usize::MAX)?.into_owned()))
    }

    /// Its first bytes, up to so many.
    pub(crate) fn bytes(&self, most: usize) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Copied(bytes) => Ok(bytes[..most.min(bytes.len())].into()),
            #[cfg(unix)]
            Self::InFile(file, span) => {
                let mut bytes = vec![0; most.min((span.end - span.start) as usize)];
                super::Stream::read_at(file, &mut bytes, span.start)?;
                Ok(bytes.into())
            }
        }
    }
}
