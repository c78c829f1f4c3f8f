//! Finding the few of many hashes that may be there twice, in a sixteenth of the memory of a table.

use super::vector::{collected, places_of, widest};

/// Two bits for each hash, in one word.
struct Sieve(Vec<u64>);

impl Sieve {
    fn new(words: usize) -> Self {
        Self(vec![0; (words + 1).next_power_of_two()])
    }

    #[inline(always)]
    fn slot(words: usize, hash: u64) -> (usize, u64) {
        ((hash >> 12) as usize & (words - 1), 1 << (hash & 63) | 1 << (hash >> 6 & 63))
    }

    #[inline(always)]
    fn has(&self, hash: u64) -> bool {
        let (word, bits) = Self::slot(self.0.len(), hash);
        self.0[word] & bits == bits
    }

    /// Adds the hashes, and lists those that it seemed to have already.
    fn add(&mut self, hashes: &[u64], known: &mut Vec<u64>) {
        let words = &mut self.0[..];
        widest(
            #[inline(always)]
            move || {
                for &hash in hashes {
                    let (word, bits) = Self::slot(words.len(), hash);
                    let before = words[word];
                    words[word] = before | bits;
                    if before & bits == bits {
                        known.push(hash);
                    }
                }
            },
        );
    }
}

/// What finds, in any of the lists, the places of the hashes that are there twice among all, and of a few others.
pub(crate) fn may_repeat<'h>(lists: &[&'h [u64]]) -> impl Fn(&'h [u64]) -> Vec<usize> + use<'h> {
    let words = lists.iter().map(|list| list.len()).sum::<usize>() / 4;
    let (mut sieve, mut suspects) = (Sieve::new(words), Vec::new());
    lists.iter().for_each(|list| sieve.add(list, &mut suspects));
    // Most often it stays in the nearest cache.
    sieve = Sieve::new(words.min(2 * suspects.len()));
    sieve.add(&suspects, &mut Vec::new());
    move |list| places_of(&collected(list.iter().map(|&hash| sieve.has(hash))))
}
