//! The records of an xls file: each is a kind, a length and that many bytes. The kinds have the
//! names that Microsoft's specification, MS-XLS, gives them.

use crate::Error;
use crate::read::workbook::refusal::damaged;

pub(super) const FORMULA: u16 = 0x0006;
pub(super) const EOF: u16 = 0x000A;
pub(super) const CALC_MODE: u16 = 0x000D;
pub(super) const EXTERN_SHEET: u16 = 0x0017;
pub(super) const LBL: u16 = 0x0018;
pub(super) const FILE_PASS: u16 = 0x002F;
pub(super) const CONTINUE: u16 = 0x003C;
pub(super) const WRITE_ACCESS: u16 = 0x005C;
pub(super) const UNCALCED: u16 = 0x005E;
pub(super) const CALC_SAVE_RECALC: u16 = 0x005F;
pub(super) const COL_INFO: u16 = 0x007D;
pub(super) const BOUND_SHEET: u16 = 0x0085;
pub(super) const MUL_RK: u16 = 0x00BD;
pub(super) const XF: u16 = 0x00E0;
pub(super) const MERGE_CELLS: u16 = 0x00E5;
pub(super) const LABEL_SST: u16 = 0x00FD;
pub(super) const NUMBER: u16 = 0x0203;
pub(super) const STRING: u16 = 0x0207;
pub(super) const ROW: u16 = 0x0208;
pub(super) const ARRAY: u16 = 0x0221;
pub(super) const RK: u16 = 0x027E;
pub(super) const FORMAT: u16 = 0x041E;
pub(super) const SHR_FMLA: u16 = 0x04BC;
pub(super) const BOF: u16 = 0x0809;
/// No record is of this kind, so a reader passes over it.
const UNKNOWN: u16 = 0xFFFF;

pub(super) struct Record<'a> {
    kind: &'a mut [u8; 2],
    pub(super) body: &'a mut [u8],
}

impl<'a> Record<'a> {
    /// The record at `offset`, which is moved past it.
    pub(super) fn next(stream: &'a mut [u8], offset: &mut usize) -> Result<Self, Error> {
        let record = stream.get_mut(*offset..).and_then(|rest| {
            let (kind, rest) = rest.split_first_chunk_mut()?;
            let (length, rest) = rest.split_first_chunk_mut()?;
            Some(Self { kind, body: rest.get_mut(..u16::from_le_bytes(*length).into())? })
        });
        let record = record.ok_or_else(|| damaged("a part of it ends too early"))?;
        *offset += 4 + record.body.len();
        Ok(record)
    }

    pub(super) fn kind(&self) -> u16 {
        u16::from_le_bytes(*self.kind)
    }

    pub(super) fn strike_out(&mut self) {
        *self.kind = UNKNOWN.to_le_bytes();
    }

    pub(super) fn bytes<const N: usize>(&self, at: usize) -> Result<[u8; N], Error> {
        let bytes = self.body.get(at..).and_then(<[u8]>::first_chunk);
        bytes.copied().ok_or_else(|| damaged("a part of it is shorter than it says"))
    }

    pub(super) fn word(&self, at: usize) -> Result<u16, Error> {
        self.bytes(at).map(u16::from_le_bytes)
    }

    /// The row and the column that a cell's record starts with.
    pub(super) fn cell(&self) -> Result<(u32, u32), Error> {
        Ok((self.word(0)?.into(), self.word(2)?.into()))
    }
}
