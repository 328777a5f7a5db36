//! Runs cases that share one source file, and judges their results.

use std::path::Path;

use anyhow::{Context, Result};

use crate::Options;
use crate::case::Case;
use crate::machine::Configuration;
use crate::trial::Trial;

/// Cases with the same flags.
pub struct Batch<'a> {
    pub cases: &'a [Case],
    pub configurations: Vec<Configuration>,
}

impl Batch<'_> {
    /// Prints the failures, and returns their number.
    pub fn run(&self, number: usize, folder: &Path, options: &Options) -> Result<usize> {
        let mut text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".to_owned();
        text += "#define PLACE(pointer) (size_t)(pointer)\n";
        for (index, case) in self.cases.iter().enumerate() {
            text += &case.source(index)?;
        }
        let source = folder.join(format!("batch{number}.cl"));
        std::fs::write(&source, text)?;
        let mut drivers = Vec::new();
        for configuration in &self.configurations {
            let library = configuration.compile(&options.plugin, &source, self.cases[0].flags)?;
            drivers.push(configuration.start(folder, &library)?);
        }

        let mut failures = 0;
        for (index, case) in self.cases.iter().enumerate() {
            let trial = Trial::new(case, options);
            let mut worst = 0f64;
            for (configuration, driver) in self.configurations.iter().zip(&mut drivers) {
                let mut buffers = trial.buffers();
                driver
                    .call(index, trial.samples, &mut buffers)
                    .with_context(|| format!("{case} on {configuration}"))?;
                match trial.judge(&buffers[case.inputs.len()..], configuration.machine) {
                    Ok(error) => worst = worst.max(error),
                    Err(report) => {
                        println!("FAIL {case} on {configuration}: {}\n  {report}", case.code);
                        failures += 1;
                    }
                }
            }
            if options.verbose {
                println!("{case}: {} samples, worst {worst:.2} ULP", trial.samples);
            }
        }
        Ok(failures)
    }
}
