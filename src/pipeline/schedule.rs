//! The passes that the host holds, in pipeline order.
//!
//! The host asks for one pass at a time, and builds some only to try their names. So the pipeline is known
//! only when its first pass runs, and that is when it is planned.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::plan::{Entry, Task, make_tasks};

#[derive(Default)]
pub struct Schedule(Mutex<State>);

#[derive(Default)]
struct State {
    /// By position. Positions grow along the pipeline, and may have gaps.
    entries: BTreeMap<usize, Entry>,
    /// By position too. Empty until the entries are planned.
    tasks: BTreeMap<usize, Vec<Task>>,
    last_failure: Option<Failure>,
}

#[derive(Clone, Copy)]
struct Failure {
    module_address: usize,
    position: usize,
}

impl Schedule {
    pub fn add(self: &Arc<Self>, entry: Entry) -> Slot {
        let mut state = self.lock();
        let position = state.entries.last_key_value().map_or(0, |(last, _)| last + 1);
        state.entries.insert(position, entry);
        state.tasks.clear();
        Slot { schedule: Arc::clone(self), position }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An entry's place in the schedule. Dropping it removes the entry.
pub struct Slot {
    schedule: Arc<Schedule>,
    position: usize,
}

impl Slot {
    pub fn tasks(&self) -> Vec<Task> {
        let mut state = self.schedule.lock();
        if state.tasks.is_empty() {
            let tasks = make_tasks(&Vec::from_iter(state.entries.values()));
            state.tasks = state.entries.keys().copied().zip(tasks).collect();
        }
        state.tasks[&self.position].clone()
    }

    pub fn record_failure(&self, module_address: usize) {
        self.schedule.lock().last_failure = Some(Failure { module_address, position: self.position });
    }

    /// Whether an earlier pass has failed on this module.
    pub fn follows_failure(&self, module_address: usize) -> bool {
        let mut state = self.schedule.lock();
        // A position that is not later means that the host has begun anew, maybe at the same address.
        let is_current =
            |failure: &Failure| failure.module_address == module_address && failure.position < self.position;
        state.last_failure = state.last_failure.filter(is_current);
        state.last_failure.is_some()
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut state = self.schedule.lock();
        state.entries.remove(&self.position);
        state.tasks.clear();
    }
}
