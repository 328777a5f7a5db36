//! The file that caches one library: a hash table of all its names, then the pieces extracted so far.
//!
//! ```text
//! slot 0        number of slots, 0, 0, checksum
//! slots 1..     key (0 if empty), offset, length (0 if not extracted yet), checksum
//! then          bitcode, checksum;  bitcode, checksum;  ...
//! ```
//!
//! The table uses linear probing, so a lookup reads a few slots and one piece. It verifies the checksum of
//! all that it reads, even of empty slots. Damage and half-done writes therefore give errors and never wrong
//! answers, and readers need no lock.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const WORD_SIZE: usize = size_of::<u64>();
const SLOT_SIZE: usize = 4 * WORD_SIZE;
const EMPTY_KEY: u64 = 0;

/// A piece's name, and its bitcode.
pub type NamedBitcode = (Vec<u8>, Vec<u8>);

#[derive(PartialEq, Eq, Debug)]
pub enum Lookup {
    Piece(Vec<u8>),
    /// The library has no such symbol.
    Absent,
    /// The cache does not have the piece, so the library must be read.
    Unknown,
}

/// The hash of a name, which is never [`EMPTY_KEY`].
pub fn key(name: &[u8]) -> u64 {
    xxh3_64(name).max(1)
}

#[derive(Clone, Copy)]
struct Slot {
    key: u64,
    /// Where the piece's bitcode starts in the file.
    offset: u64,
    length: u64,
}

impl Slot {
    fn has_piece(self) -> bool {
        self.length != 0
    }
}

pub struct Table {
    file: File,
    seed: u64,
    /// Without slot 0.
    slot_count: u64,
}

impl Table {
    pub fn open(file: File, seed: u64) -> io::Result<Self> {
        let mut table = Self { file, seed, slot_count: 0 };
        table.slot_count = table.read_slot(0)?.key;
        Ok(table)
    }

    /// Writes a table that has a slot for each of `keys`, and no pieces.
    pub fn create(file: File, seed: u64, keys: &[u64]) -> io::Result<Self> {
        // A third of the slots stay empty, which keeps probe sequences short.
        let table = Self { file, seed, slot_count: keys.len() as u64 * 3 / 2 + 1 };
        let mut slot_keys = vec![EMPTY_KEY; table.slot_count as usize + 1];
        slot_keys[0] = table.slot_count;
        for &key in keys {
            let free = table.probe_sequence(key).find(|&index| slot_keys[index as usize] == EMPTY_KEY);
            let free = free.expect("there are more slots than keys");
            slot_keys[free as usize] = key;
        }

        let mut bytes = Vec::with_capacity(slot_keys.len() * SLOT_SIZE);
        for (index, key) in (0..).zip(slot_keys) {
            bytes.extend_from_slice(&table.encode_slot(index, Slot { key, offset: 0, length: 0 }));
        }
        table.file.write_all_at(&bytes, 0)?;
        Ok(table)
    }

    pub fn get(&self, name: &[u8]) -> io::Result<Lookup> {
        let Some((_, slot)) = self.find_slot(name)? else { return Ok(Lookup::Absent) };
        if !slot.has_piece() {
            return Ok(Lookup::Unknown);
        }
        let mut bitcode = vec![0; slot.length as usize + WORD_SIZE];
        self.file.read_exact_at(&mut bitcode, slot.offset)?;
        let checksum = bitcode.split_off(slot.length as usize);
        if checksum != self.piece_checksum(name, &bitcode) {
            return Err(damaged());
        }
        Ok(Lookup::Piece(bitcode))
    }

    /// Adds the pieces that the file lacks. Only one process may append at a time.
    pub fn append(&self, pieces: &[NamedBitcode]) -> io::Result<()> {
        let mut end = self.file.metadata()?.len();
        for (name, bitcode) in pieces {
            let Some((index, slot)) = self.find_slot(name)? else { continue };
            if slot.has_piece() {
                continue;
            }
            // The piece is written before its slot, so a reader that sees the slot finds the piece.
            let record = [bitcode.as_slice(), &self.piece_checksum(name, bitcode)].concat();
            self.file.write_all_at(&record, end)?;
            let slot = Slot { key: slot.key, offset: end, length: bitcode.len() as u64 };
            self.file.write_all_at(&self.encode_slot(index, slot), index * SLOT_SIZE as u64)?;
            end += record.len() as u64;
        }
        Ok(())
    }

    /// The index of every slot, in the order in which they are tried for `key`.
    fn probe_sequence(&self, key: u64) -> impl Iterator<Item = u64> {
        let first = 1 + key % self.slot_count;
        (first..=self.slot_count).chain(1..first)
    }

    /// The slot for `name`, with its index.
    fn find_slot(&self, name: &[u8]) -> io::Result<Option<(u64, Slot)>> {
        let key = key(name);
        for index in self.probe_sequence(key) {
            let slot = self.read_slot(index)?;
            if slot.key == key {
                return Ok(Some((index, slot)));
            }
            if slot.key == EMPTY_KEY {
                break;
            }
        }
        Ok(None)
    }

    fn read_slot(&self, index: u64) -> io::Result<Slot> {
        let mut bytes = [0; SLOT_SIZE];
        self.file.read_exact_at(&mut bytes, index * SLOT_SIZE as u64)?;
        let (words, _) = bytes.as_chunks::<WORD_SIZE>();
        let [key, offset, length] = [words[0], words[1], words[2]].map(u64::from_le_bytes);
        let slot = Slot { key, offset, length };
        // Encoding the slot again recomputes its checksum.
        if bytes != self.encode_slot(index, slot) {
            return Err(damaged());
        }
        Ok(slot)
    }

    /// The checksum covers `index`, so a slot is valid only at its own position.
    fn encode_slot(&self, index: u64, slot: Slot) -> [u8; SLOT_SIZE] {
        let mut bytes = [0; SLOT_SIZE];
        let (fields, checksum) = bytes.split_at_mut(SLOT_SIZE - WORD_SIZE);
        fields.copy_from_slice([slot.key, slot.offset, slot.length].map(u64::to_le_bytes).as_flattened());
        checksum.copy_from_slice(&xxh3_64_with_seed(fields, self.seed ^ index).to_le_bytes());
        bytes
    }

    /// The checksum covers the name, so two names with one key cannot be confused.
    fn piece_checksum(&self, name: &[u8], bitcode: &[u8]) -> [u8; WORD_SIZE] {
        let name_hash = xxh3_64_with_seed(name, self.seed);
        xxh3_64_with_seed(bitcode, name_hash).to_le_bytes()
    }
}

fn damaged() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the names 0 to 59, the library has those below 40, and those below 20 are cached.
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
    fn tells_cached_uncached_and_absent_names_apart() {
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
        let mut random = crate::test_seed::random(6);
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
                if let Ok(found) = table.get(&[number]) {
                    assert_eq!(found, expected(number));
                }
            }
        }
    }
}
