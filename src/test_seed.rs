//! Random numbers for the unit tests. They are the same in every run, unless `OCL_TEST_SEED` is set, as
//! `scripts/test-long` does.

/// `stream` keeps apart the tests that would otherwise draw the same numbers.
pub fn random(stream: u64) -> fastrand::Rng {
    let seed: u64 = match std::env::var("OCL_TEST_SEED") {
        Ok(text) => text.parse().expect("OCL_TEST_SEED is a whole number"),
        Err(_) => 0,
    };
    fastrand::Rng::with_seed(seed.wrapping_add(stream))
}
