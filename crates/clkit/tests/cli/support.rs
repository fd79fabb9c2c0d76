//! A scratch folder to run `clkit` in, and small files to put there.

#![allow(dead_code, reason = "each command's tests use a part")]

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use bytemuck::Pod;
use cl_npy::{Array, Dtype};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write_npy<T: Pod>(&self, name: &str, dtype: Dtype, shape: &[usize], values: &[T]) {
        let mut file = Vec::new();
        cl_npy::write_header(&mut file, dtype, shape).unwrap();
        self.write(name, [&file, bytemuck::cast_slice(values)].concat());
    }

    pub(crate) fn npy(&self, name: &str) -> Array {
        read_npy(&self.path(name))
    }

    /// `clkit` in this folder, with arguments that are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clkit"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

/// What a finished command left.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    /// Asserts that standard error has `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in standard error: {self:#?}");
        self
    }

    /// Asserts that standard output has `text`.
    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in standard output: {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        let object: Value = serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"));
        assert_eq!(object["schema"], 1);
        object
    }
}

pub(crate) fn read_npy(path: &Path) -> Array {
    cl_npy::read_from(&mut fs::File::open(path).unwrap(), None).unwrap()
}

/// A `.npy` file put together byte by byte, for headers that our own writer never makes.
pub(crate) fn raw_npy(version: u8, descr: &str, fortran_order: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran_order { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let length = (header.len() as u32).to_le_bytes();
    [b"\x93NUMPY", &[version, 0][..], &length[..if version == 1 { 2 } else { 4 }], header.as_bytes(), data].concat()
}

/// The folder of public files and their `expected.json`. Mark a test that needs it `#[ignore]`: `cargo xtask test` runs
/// those where the variable is set.
pub(crate) fn real_data() -> PathBuf {
    std::env::var_os("CLKIT_TEST_DATA")
        .and_then(|folder| fs::canonicalize(folder).ok())
        .expect("CLKIT_TEST_DATA names a folder")
}
