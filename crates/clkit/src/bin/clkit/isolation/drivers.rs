//! The drivers that the system's OpenCL loader is told of. It loads them all into one process, so the only way past one
//! that crashes there is to show it a folder without that driver.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use tempfile::TempDir;

/// Names the loader's folder of drivers.
pub(super) const FOLDER_VARIABLE: &str = "OCL_ICD_VENDORS";
const DEFAULT_FOLDER: &str = "/etc/OpenCL/vendors";

/// One file a driver; none on a system that lists them in another way.
pub(super) fn installed() -> Vec<PathBuf> {
    let folder = env::var_os(FOLDER_VARIABLE).unwrap_or_else(|| DEFAULT_FOLDER.into());
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|end| end == "icd")).collect();
    files.sort();
    files
}

/// A folder with just these drivers.
pub(super) fn folder_of(files: &[impl AsRef<Path>]) -> io::Result<TempDir> {
    let folder = TempDir::new()?;
    for file in files.iter().map(AsRef::as_ref) {
        fs::copy(file, folder.path().join(file.file_name().unwrap_or_default()))?;
    }
    Ok(folder)
}
