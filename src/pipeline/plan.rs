//! Works out, from the [`Role`]s of a pipeline's passes, what each must do.
//!
//! Users list each pass once, but a lowering pass may have to run again: after a link, for what the library
//! lacked, and after the middle stage, for what it held back.

use std::sync::Arc;

use crate::pass_api::{Pass, PassInfo, Phase, Plan, Role};

/// A pass as the user listed it.
pub struct Entry {
    pub info: &'static PassInfo,
    pub pass: Arc<dyn Pass>,
    pub role: Role,
    /// `passes.toml` names a kernel library. If no pass here links it, another command will.
    pub has_configured_library: bool,
    pub is_in_linker: bool,
}

impl Entry {
    fn task(&self, job: Job, plan: Plan) -> Task {
        Task { info: self.info, pass: Arc::clone(&self.pass), job, plan }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    CheckTarget,
    CheckSource,
    Transform,
}

/// One run of a pass.
#[derive(Clone)]
pub struct Task {
    pub info: &'static PassInfo,
    pub pass: Arc<dyn Pass>,
    pub job: Job,
    pub plan: Plan,
}

/// For each entry, the tasks to run in its place: its own, any repeats of earlier entries, and any checks for later ones.
pub fn make_tasks(entries: &[&Entry]) -> Vec<Vec<Task>> {
    let mut tasks = vec![Vec::new(); entries.len()];
    let exports: Vec<_> = entries.iter().flat_map(|entry| entry.role.exports.clone()).collect();
    let mut replaced_later = Vec::new();
    let runs = list_runs(entries);
    let internalizing_run = choose_internalizing_run(entries, &runs);
    for (index, run) in runs.into_iter().enumerate().rev() {
        let entry = entries[run.entry];
        let plan = Plan {
            leaves_to_library: is_library_pending(entries, run.position),
            phase: run.phase,
            replaced_later: replaced_later.clone(),
            forms_work_groups: entries.iter().any(|other| other.role.is_runtime),
            exports: exports.clone(),
            internalizes: internalizing_run == Some(index),
            is_in_linker: entry.is_in_linker,
        };
        tasks[run.position].insert(0, entry.task(Job::Transform, plan));
        replaced_later.extend(entry.role.replaces.clone());
    }

    // Only the middle stage runs far from where the pipeline starts.
    let start_length = entries.iter().take_while(|entry| !entry.role.is_middle).count();
    for entry in entries.iter().filter(|entry| start_length > 0 && entry.role.is_middle) {
        tasks[0].insert(0, entry.task(Job::CheckTarget, Plan::default()));
        tasks[start_length - 1].push(entry.task(Job::CheckSource, Plan::default()));
    }
    tasks
}

/// A run of the pass of `entry`, in the place of the entry at `position`.
#[derive(Clone, Copy)]
struct PlannedRun {
    entry: usize,
    position: usize,
    phase: Phase,
}

fn list_runs(entries: &[&Entry]) -> Vec<PlannedRun> {
    let last_middle = entries.iter().rposition(|entry| entry.role.is_middle);
    let mut runs = Vec::new();
    let mut held_back = Vec::new();
    for position in 0..entries.len() {
        for entry in [Some(position), repeat_after_link(entries, position)].into_iter().flatten() {
            // A library would define what is held back, in place of the pass's own expansion.
            let holds_back = entries[entry].role.splits_around_middle
                && last_middle.is_some_and(|middle| position < middle)
                && !is_library_pending(entries, position);
            if holds_back {
                held_back.push(entry);
            }
            let phase = if holds_back { Phase::BeforeMiddle } else { Phase::Whole };
            runs.push(PlannedRun { entry, position, phase });
        }
        if last_middle == Some(position) {
            runs.extend(held_back.iter().map(|&entry| PlannedRun {
                entry,
                position,
                phase: Phase::AfterMiddle,
            }));
        }
    }
    runs
}

/// The earliest run that can internalise, if the program is whole. A linker has done that itself.
fn choose_internalizing_run(entries: &[&Entry], runs: &[PlannedRun]) -> Option<usize> {
    let is_requested = entries.iter().any(|entry| entry.role.is_whole_program);
    let is_implied = entries.iter().any(|entry| entry.role.is_runtime);
    runs.iter().position(|run| {
        let Entry { role, is_in_linker, .. } = entries[run.entry];
        // A library may call any of the program's functions, so unless the user says otherwise it is linked first.
        let precedes_link = role.links_library || is_library_pending(entries, run.position);
        role.can_internalize && !is_in_linker && (is_requested || is_implied && !precedes_link)
    })
}

/// If the entry at `position` links a library: the pass that left work to it, unless a later one does that work.
fn repeat_after_link(entries: &[&Entry], position: usize) -> Option<usize> {
    let defers = |entry: &&Entry| entry.role.defers_to_library;
    if !entries[position].role.links_library || entries[position + 1..].iter().any(defers) {
        return None;
    }
    entries[..position].iter().rposition(defers)
}

/// Whether a kernel library of the user's is linked after the entry at `position`.
fn is_library_pending(entries: &[&Entry], position: usize) -> bool {
    match entries.iter().rposition(|entry| entry.role.links_library) {
        Some(last_link) => position < last_link,
        None => entries[position].has_configured_library,
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::config::syntax;
    use crate::pipeline::registry::REGISTRY;

    /// `cg-order` stands for the middle stage.
    fn describe(pipeline: &str) -> String {
        let text = pipeline.replace("lower", "replace-opencl-builtin").replace("link", "pocl-link");
        let mut entries = Vec::new();
        for invocation in REGISTRY.parse_all(syntax::split_list(&text), Path::new("")).unwrap() {
            let (info, pass) = (invocation.pass, (invocation.pass.build)(&invocation.options).unwrap());
            let role = Role { is_middle: info.name() == "cg-order", ..pass.role() };
            entries.push(Entry {
                info,
                pass: pass.into(),
                role,
                has_configured_library: false,
                is_in_linker: false,
            });
        }
        let mut words = Vec::new();
        for task in make_tasks(&Vec::from_iter(&entries)).concat() {
            if task.job != Job::Transform {
                continue;
            }
            let name = task.info.name().replace("replace-opencl-builtin", "lower").replace("pocl-", "");
            let library = if task.plan.leaves_to_library { ":leaves" } else { "" };
            let phase = match task.plan.phase {
                Phase::Whole => "",
                Phase::BeforeMiddle => ":before",
                Phase::AfterMiddle => ":after",
            };
            words.push(format!("{name}{library}{phase}"));
        }
        words.join(" ")
    }

    #[test]
    fn a_lowering_runs_again_after_the_last_library() {
        assert_eq!(describe("lower,link"), "lower link");
        assert_eq!(describe("lower,link<lib=a>"), "lower:leaves link lower");
        assert_eq!(describe("lower,link<lib=a>,lower"), "lower:leaves link lower");
        assert_eq!(describe("lower<math=keep>,link<lib=a>"), "lower:leaves link");
        assert_eq!(describe("link<lib=a>,lower"), "link lower");
    }

    #[test]
    fn what_is_held_back_is_lowered_after_the_middle() {
        assert_eq!(describe("lower,link,cg-order"), "lower:before link cg-order lower:after");
        assert_eq!(describe("lower,cg-order,cg-order"), "lower:before cg-order cg-order lower:after");
        assert_eq!(
            describe("lower,link<lib=a>,cg-order"),
            "lower:leaves link lower:before cg-order lower:after"
        );
        assert_eq!(describe("cg-order,lower"), "cg-order lower");
        assert_eq!(describe("lower<mode=clspv>,cg-order"), "lower cg-order");
    }
}
