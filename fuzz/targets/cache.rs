//! A cache file that is overwritten anywhere, with anything, gives right answers or none.
#![no_main]

#[path = "../../src/passes/link/cache/table.rs"]
mod table;

use std::os::unix::fs::FileExt;

use table::{Lookup, Table};

libfuzzer_sys::fuzz_target!(|writes: Vec<(u8, &[u8])>| {
    let file = tempfile::tempfile().unwrap();
    let keys = [table::key(b"cut"), table::key(b"uncut")];
    let piece = (b"cut".to_vec(), b"bitcode".to_vec());
    Table::create(file.try_clone().unwrap(), 1, &keys).unwrap().append(&[piece]).unwrap();
    for (at, bytes) in writes {
        file.write_all_at(bytes, at.into()).unwrap();
    }

    let Ok(table) = Table::open(file, 1) else { return };
    let right =
        [("cut", Lookup::Piece(b"bitcode".to_vec())), ("uncut", Lookup::Unknown), ("absent", Lookup::Absent)];
    for (name, answer) in right {
        assert!(table.get(name.as_bytes()).map_or(true, |found| found == answer));
    }
});
