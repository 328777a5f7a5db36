//! Compiles calls to OpenCL's builtins with the plugin, runs them, and compares the results with
//! references that share no code with it. Run it through `scripts/conformance`.

mod batch;
mod case;
mod composed;
mod expect;
mod export;
mod families;
mod inputs;
mod machine;
mod trial;
mod types;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::{Result, ensure};
use fastrand::Rng;

use batch::Batch;
use case::Case;
use machine::{Configuration, Machine};

const USAGE: &str = "\
usage: scripts/conformance [MAJOR] [OPTION...] [FILTER...]

A filter is a family, or the start of a case such as 'sin(' or 'pow(float4'. With none, all run.
The family 'composed' is random expressions of the others' builtins.
  --sample N   Only about N widths of each builtin and element type, each on two configurations
  --on TEXT    Only configurations whose names contain TEXT, such as haswell-O2, aarch64 or O0
  --cross      The CPUs of scripts/cross, in place of x86-64 and AArch64
  --values N   Random operands per case (default 1024)
  --seed N     Picks other cases and operands
  --keep DIR   Leaves the sources and libraries there
  --export DIR Runs nothing, and writes the cases there for scripts/spirv and scripts/gpu
  --verbose    Prints each case with its worst error";

/// Enough to hide clang's start, and few enough to keep every core busy.
const BATCH_SIZE: usize = 48;

pub struct Options {
    plugin: PathBuf,
    sample: Option<f64>,
    on: String,
    cross: bool,
    values: usize,
    seed: u64,
    keep: Option<PathBuf>,
    export: Option<PathBuf>,
    verbose: bool,
    filters: Vec<String>,
}

fn parse_options() -> Result<Options> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        std::process::exit(0);
    }
    Ok(Options {
        plugin: arguments.value_from_str("--plugin")?,
        sample: arguments.opt_value_from_str("--sample")?,
        on: arguments.opt_value_from_str("--on")?.unwrap_or_default(),
        cross: arguments.contains("--cross"),
        values: arguments.opt_value_from_str("--values")?.unwrap_or(1024),
        seed: arguments.opt_value_from_str("--seed")?.unwrap_or(0),
        keep: arguments.opt_value_from_str("--keep")?,
        export: arguments.opt_value_from_str("--export")?,
        verbose: arguments.contains("--verbose"),
        filters: arguments.finish().iter().map(|word| word.to_string_lossy().into_owned()).collect(),
    })
}

/// The cases to run, in an order that is random but keeps equal flags together.
fn select(options: &Options) -> Result<Vec<Case>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut unused: Vec<_> = options.filters.iter().collect();
    let composed = composed::cases(if options.sample.is_some() { 300 } else { 3000 }, options.seed);
    let listed = families::ALL.iter().map(|&(family, cases)| (family, cases()));
    for (family, cases) in listed.chain([("composed", composed)]) {
        for case in cases {
            let matches = |filter: &String| filter == family || case.to_string().starts_with(filter);
            unused.retain(|filter| !matches(filter));
            if options.filters.is_empty() || options.filters.iter().any(matches) {
                groups.entry(case.group()).or_default().push(case);
            }
        }
    }
    ensure!(unused.is_empty(), "no case matches {unused:?}\n\n{USAGE}");

    let mut rng = Rng::with_seed(options.seed);
    let mut selected = Vec::new();
    for mut group in groups.into_values() {
        rng.shuffle(&mut group);
        group.truncate(options.sample.map_or(usize::MAX, |mean| (mean + rng.f64()) as usize));
        selected.extend(group);
    }
    rng.shuffle(&mut selected);
    selected.sort_by_key(Case::batch_key);
    Ok(selected)
}

fn main() -> Result<()> {
    let options = parse_options()?;
    let cases = select(&options)?;
    let alike = cases.chunk_by(|a, b| a.batch_key() == b.batch_key());
    let chunks = alike.flat_map(|alike| alike.chunks(BATCH_SIZE));
    if let Some(folder) = &options.export {
        return chunks
            .enumerate()
            .try_for_each(|(number, cases)| export::write(cases, number, folder, &options));
    }
    let scratch = tempfile::tempdir()?;
    let folder = options.keep.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder)?;

    let on_each =
        |level| Machine::available(options.cross).map(move |machine| Configuration { machine, level });
    let mut configurations: Vec<_> = on_each("-O0").chain(on_each("-O2")).collect();
    configurations.retain(|configuration| configuration.to_string().contains(&options.on));
    ensure!(!configurations.is_empty(), "no configuration's name contains '{}'", options.on);
    for machine in Machine::available(options.cross) {
        if configurations.iter().any(|configuration| configuration.machine.name == machine.name) {
            machine.build_driver(folder)?;
        }
    }

    let batch = |(number, cases)| {
        let mut configurations = configurations.clone();
        let count = configurations.len();
        if options.sample.is_some() && count > 2 {
            // One from each half of the list, on different machines.
            let half = count / 2;
            configurations =
                vec![configurations[number % half], configurations[half + (number + 1) % (count - half)]];
        }
        Batch { cases, configurations }
    };
    let batches: Vec<_> = chunks.enumerate().map(batch).collect();

    let (next, failures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        loop {
            let number = next.fetch_add(1, Relaxed);
            let Some(batch) = batches.get(number) else { return };
            let outcome = batch.run(number, folder, &options).inspect_err(|error| println!("FAIL {error:#}"));
            failures.fetch_add(outcome.unwrap_or(1), Relaxed);
        }
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work))));

    let failures = failures.into_inner();
    ensure!(failures == 0, "{failures} failures in {} cases", cases.len());
    let runs: usize = batches.iter().map(|batch| batch.cases.len() * batch.configurations.len()).sum();
    println!("{} cases passed, in {runs} runs", cases.len());
    Ok(())
}
