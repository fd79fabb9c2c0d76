//! The programs that the plans would build on other vendors' GPUs, through those vendors' compilers. It needs no GPU.

mod compilers;
mod gpus;
mod planted;
mod programs;
mod report;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use self::gpus::Gpu;
use self::programs::Recorder;
use crate::install::{GPU_COMPILERS, Installer};
use crate::run::{build_clkit_in, workspace};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Take the programs of the cases whose id contains one of these, such as `fwht` or `apsp/f32`
    filters: Vec<String>,
    /// Compile only enough programs to cover every kernel file, for one GPU of each vendor
    #[arg(long)]
    sample: bool,
    /// Imitate only the GPUs whose name contains this, such as `amd`, `radeon`, `intel` or `apple`
    #[arg(long, value_name = "NAME")]
    gpu: Vec<String>,
    /// Use this binary, and build none
    #[arg(long, value_name = "FILE")]
    clkit: Option<PathBuf>,
}

impl Args {
    fn gpus(&self) -> Result<Vec<&'static Gpu>> {
        let is_wanted = |gpu: &&Gpu| match self.gpu.is_empty() {
            true => gpu.in_sample || !self.sample,
            false => self.gpu.iter().any(|part| gpu.name.to_lowercase().contains(&part.to_lowercase())),
        };
        let gpus: Vec<_> = gpus::ALL.iter().filter(is_wanted).collect();
        let names: Vec<_> = gpus::ALL.iter().map(|gpu| gpu.name).collect();
        ensure!(!gpus.is_empty(), "no GPU matches; there are {}", names.join(", "));
        Ok(gpus)
    }
}

pub(crate) fn check(installer: &Installer, args: &Args) -> Result<()> {
    let gpus = args.gpus()?;
    if !compilers::are_installed() {
        installer.install("the compilers for AMD's and Intel's GPUs", GPU_COMPILERS)?;
    }
    let clkit = args.clkit.clone().map_or_else(|| build_clkit_in("dev"), Ok)?;
    // Kept after the run, so that a failure can be looked into.
    let folder = workspace().join("target/portability");
    fs::create_dir_all(&folder)?;
    compilers::write_headers(&folder)?;
    let recorder = Recorder::new(&clkit, &folder)?;
    let recordings: Vec<_> = gpus.par_iter().map(|gpu| recorder.record(gpu, &args.filters)).collect::<Result<_>>()?;

    let (mut attempts, mut failures, mut covered) = (0, 0, BTreeSet::new());
    for (gpu, mut programs) in gpus.into_iter().zip(recordings) {
        if args.sample {
            programs::keep_sample(&mut programs);
        }
        for &compiler in gpu.compilers {
            planted::require_noticed(compiler, gpu.f64, &folder)?;
            let compile = |program| Ok((program, compiler.compile(program, gpu.f64, &folder)?));
            let verdicts: Vec<_> = programs.par_iter().with_max_len(1).map(compile).collect::<Result<_>>()?;
            attempts += verdicts.len();
            failures += report::print(gpu, compiler, &verdicts);
        }
        covered.extend(programs.into_iter().flat_map(|program| program.files));
    }

    println!("\nPlanted faults are found.\nPortability: {} compiled, {failures} failed", attempts - failures);
    ensure!(attempts > 0, "those cases build no program on those GPUs");
    ensure!(failures == 0, "not every program compiled");
    if args.filters.is_empty() && args.gpu.is_empty() {
        let missed: Vec<_> = recorder.kernel_files().filter(|file| !covered.contains(*file)).collect();
        ensure!(missed.is_empty(), "no case builds {missed:?}, or {} is older than they are", clkit.display());
    }
    Ok(())
}
