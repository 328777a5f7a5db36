//! The file that holds one library's pieces: a hash table of all its names, then the pieces cut so far.
//!
//! ```text
//! slot 0        number of slots, 0, 0, checksum
//! slots 1..     key (0 if empty), offset, length (0 if not cut yet), checksum
//! then          bitcode, checksum;  bitcode, checksum;  ...
//! ```
//!
//! A lookup reads a few slots and one piece. It checks all it reads, empty slots too, so damage
//! and half-done writes are errors and never wrong answers. Readers therefore need no lock.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const WORD: usize = size_of::<u64>();
const SLOT: usize = 4 * WORD;

#[derive(PartialEq, Eq, Debug)]
pub enum Lookup {
    Piece(Vec<u8>),
    /// The library has no such symbol.
    Absent,
    /// Only the library can say.
    Unknown,
}

pub fn key(name: &[u8]) -> u64 {
    xxh3_64(name).max(1)
}

pub struct Table {
    file: File,
    seed: u64,
    slots: u64,
}

impl Table {
    pub fn open(file: File, seed: u64) -> io::Result<Self> {
        let mut table = Self { file, seed, slots: 0 };
        [table.slots, _, _] = table.read_slot(0)?;
        Ok(table)
    }

    pub fn create(file: File, seed: u64, keys: &[u64]) -> io::Result<Self> {
        let table = Self { file, seed, slots: keys.len() as u64 * 3 / 2 + 1 };
        let mut first_words = vec![0; table.slots as usize + 1];
        first_words[0] = table.slots;
        for &key in keys {
            let free = table.probes(key).find(|&index| first_words[index as usize] == 0);
            first_words[free.expect("there are more slots than keys") as usize] = key;
        }
        let slots: Vec<_> = first_words
            .into_iter()
            .zip(0..)
            .map(|(word, index)| table.encode_slot(index, [word, 0, 0]))
            .collect();
        table.file.write_all_at(slots.as_flattened(), 0)?;
        Ok(table)
    }

    pub fn get(&self, name: &[u8]) -> io::Result<Lookup> {
        let Some((_, [_, offset, length])) = self.find(name)? else { return Ok(Lookup::Absent) };
        if length == 0 {
            return Ok(Lookup::Unknown);
        }
        let mut piece = vec![0; length as usize + WORD];
        self.file.read_exact_at(&mut piece, offset)?;
        let checksum = piece.split_off(length as usize);
        if checksum == self.piece_checksum(name, &piece) { Ok(Lookup::Piece(piece)) } else { Err(damaged()) }
    }

    /// Only one process may append at a time.
    pub fn append(&self, pieces: &[(Vec<u8>, Vec<u8>)]) -> io::Result<()> {
        let mut end = self.file.metadata()?.len();
        for (name, piece) in pieces {
            if let Some((index, [key, _, 0])) = self.find(name)? {
                self.file.write_all_at(&[piece, &self.piece_checksum(name, piece)[..]].concat(), end)?;
                self.file.write_all_at(
                    &self.encode_slot(index, [key, end, piece.len() as u64]),
                    index * SLOT as u64,
                )?;
                end += (piece.len() + WORD) as u64;
            }
        }
        Ok(())
    }

    fn probes(&self, key: u64) -> impl Iterator<Item = u64> {
        let home = 1 + key % self.slots;
        (home..=self.slots).chain(1..home)
    }

    fn find(&self, name: &[u8]) -> io::Result<Option<(u64, [u64; 3])>> {
        let key = key(name);
        for index in self.probes(key) {
            match self.read_slot(index)? {
                [0, ..] => break,
                slot if slot[0] == key => return Ok(Some((index, slot))),
                _ => {}
            }
        }
        Ok(None)
    }

    fn read_slot(&self, index: u64) -> io::Result<[u64; 3]> {
        let mut bytes = [0; SLOT];
        self.file.read_exact_at(&mut bytes, index * SLOT as u64)?;
        let words = std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]));
        if bytes == self.encode_slot(index, words) { Ok(words) } else { Err(damaged()) }
    }

    fn encode_slot(&self, index: u64, words: [u64; 3]) -> [u8; SLOT] {
        let mut bytes = [0; SLOT];
        let (fields, checksum) = bytes.split_at_mut(SLOT - WORD);
        fields.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        checksum.copy_from_slice(&xxh3_64_with_seed(fields, self.seed ^ index).to_le_bytes());
        bytes
    }

    /// Covers the name, so that two names with one key cannot be confused.
    fn piece_checksum(&self, name: &[u8], piece: &[u8]) -> [u8; WORD] {
        xxh3_64_with_seed(piece, xxh3_64_with_seed(name, self.seed)).to_le_bytes()
    }
}

fn damaged() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the names 0 to 59, the library has those below 40, and those below 20 are cut.
    fn expected(number: u8) -> Lookup {
        match number {
            0..20 => Lookup::Piece(vec![number; 1 + usize::from(number)]),
            20..40 => Lookup::Unknown,
            _ => Lookup::Absent,
        }
    }

    fn filled() -> File {
        let keys = Vec::from_iter((0..40).map(|number| key(&[number])));
        let table = Table::create(tempfile::tempfile().unwrap(), 7, &keys).unwrap();
        for numbers in [0..12, 8..20] {
            let pieces = numbers.map(|number: u8| (vec![number], vec![number; 1 + usize::from(number)]));
            table.append(&Vec::from_iter(pieces)).unwrap();
        }
        table.file
    }

    #[test]
    fn tells_cut_uncut_and_absent_names_apart() {
        let table = Table::open(filled(), 7).unwrap();
        for number in 0..60 {
            assert_eq!(table.get(&[number]).unwrap(), expected(number));
        }
    }

    #[test]
    fn a_file_with_another_seed_does_not_open() {
        assert!(Table::open(filled(), 8).is_err());
    }

    #[test]
    fn damage_never_gives_a_wrong_answer() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..300 {
            let file = filled();
            let at = random.u64(..file.metadata().unwrap().len());
            match random.u32(0..3) {
                0 => file.set_len(at),
                1 => file.write_all_at(&[0; 64], at),
                _ => file.write_all_at(&[random.u8(..)], at),
            }
            .unwrap();
            let Ok(table) = Table::open(file, 7) else { continue };
            for number in 0..60 {
                assert!(table.get(&[number]).map_or(true, |found| found == expected(number)));
            }
        }
    }
}
