//! The groups, numbered in order of first appearance.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::base::text::excerpt;

/// Ends each part of a group's name. No UTF-8 text holds it.
pub(super) const PART_END: u8 = 0xFF;

/// Names, each with the number that it came in with.
#[derive(Default)]
pub(crate) struct GroupNames {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    table: HashTable<u32>,
    hasher: RandomState,
}

fn name_in<'a>(bytes: &'a [u8], ends: &[usize], group: u32) -> &'a [u8] {
    let start = group.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &bytes[start..ends[group as usize]]
}

impl GroupNames {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn name(&self, group: u32) -> &[u8] {
        name_in(&self.bytes, &self.ends, group)
    }

    /// The group's value in each column of `--per`.
    pub(crate) fn parts(&self, group: u32) -> Vec<String> {
        let parts = self.name(group).split_inclusive(|&byte| byte == PART_END);
        parts.map(|part| String::from_utf8_lossy(&part[..part.len() - 1]).into()).collect()
    }

    pub(crate) fn shown(&self, group: u32) -> String {
        excerpt(self.parts(group).join(", ").as_bytes())
    }

    #[inline]
    pub(super) fn find(&self, name: &[u8]) -> Option<u32> {
        let hash = self.hasher.hash_one(name);
        self.table.find(hash, |&group| self.name(group) == name).copied()
    }

    pub(super) fn number(&mut self, name: &[u8]) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let Self { bytes, ends, table, hasher } = self;
            let group = ends.len() as u32;
            bytes.extend_from_slice(name);
            ends.push(bytes.len());
            table.insert_unique(hasher.hash_one(name), group, |&it| {
                hasher.hash_one(name_in(bytes, ends, it))
            });
            group
        })
    }
}
