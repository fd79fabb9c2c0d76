//! Collecting the programs that the plans build for a GPU, by running the suite on `driver.c`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::gpus::Gpu;
use crate::run::{Run, workspace};

pub(super) struct Program {
    pub(super) path: PathBuf,
    pub(super) options: String,
    /// The first case that builds it. Cases that force no kernel come first.
    pub(super) case: String,
    /// The kernel files that it is made of.
    pub(super) files: BTreeSet<String>,
}

pub(super) struct Recorder<'a> {
    clkit: &'a Path,
    folder: &'a Path,
    driver: PathBuf,
    /// The name and the text of each.
    kernel_files: Vec<(String, String)>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(clkit: &'a Path, folder: &'a Path) -> Result<Self> {
        let (source, driver) = (workspace().join("xtask/src/portability/driver.c"), folder.join("driver.so"));
        Command::new("cc").args(["-shared", "-fPIC", "-O2", "-Wall", "-o"]).arg(&driver).arg(source).run()?;
        Ok(Self { clkit, folder, driver, kernel_files: read_kernel_files()? })
    }

    pub(super) fn kernel_files(&self) -> impl Iterator<Item = &String> {
        self.kernel_files.iter().map(|(name, _)| name)
    }

    /// The programs of the cases that match `filters`, in the order that they were built.
    pub(super) fn record(&self, gpu: &Gpu, filters: &[String]) -> Result<Vec<Program>> {
        let folder = self.folder.join(gpu.name.to_lowercase().replace(' ', "-"));
        fs::create_dir_all(&folder)?;
        let log = Command::new(self.clkit)
            .arg("rehearse")
            .args(filters)
            .env_remove("CLKIT_DEVICE")
            .env("OPENCL_DYLIB_PATH", &self.driver)
            .env("GPU", gpu.limits())
            .env("PROGRAMS", &folder)
            .read()
            .with_context(|| format!("cannot build the plans for the {}", gpu.name))?;

        let (mut programs, mut case) = (Vec::new(), "");
        for line in log.lines() {
            if let Some(id) = line.strip_prefix("case ") {
                case = id;
            } else if let Some((path, options)) = line.strip_prefix("program ").and_then(|rest| rest.split_once('\t')) {
                let text = fs::read_to_string(path)?;
                let included = self.kernel_files.iter().filter(|(_, file)| text.contains(file));
                let files = included.map(|(name, _)| name.clone()).collect();
                programs.push(Program { path: path.into(), options: options.to_owned(), case: case.to_owned(), files });
            }
        }
        ensure!(!programs.is_empty() || !filters.is_empty(), "no program was built for the {}", gpu.name);
        Ok(programs)
    }
}

fn read_kernel_files() -> Result<Vec<(String, String)>> {
    let (root, mut files) = (workspace().join("kernels"), Vec::new());
    let mut folders = vec![root.clone()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "cl") {
                files.push((path.strip_prefix(&root)?.display().to_string(), fs::read_to_string(&path)?));
            }
        }
    }
    Ok(files)
}

/// Keeps each program that has a kernel file which none before it has.
pub(super) fn keep_sample(programs: &mut Vec<Program>) {
    let mut covered = BTreeSet::new();
    programs.retain(|program| {
        let adds_a_file = !program.files.is_subset(&covered);
        covered.extend(program.files.iter().cloned());
        adds_a_file
    });
}
