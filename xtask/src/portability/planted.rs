//! Proof that each compiler's check can fail.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::compilers::{Compiler, Verdict};
use super::programs::Program;

const SOUND: &str = "kernel void planted(global float4 *data) { *data = as_float4(as_uint4(*data) + 1); }";
const MISSPELT: &str = "kernel void planted(global float *data) { *data = misspelt; }";
const DOUBLE: &str = "kernel void planted(global double *data) { *data += 1; }";
const RESERVED_WORD: &str = "kernel void planted(global float *quad) { *quad = 1; }";
const PASTED_TYPE: &str = "
    #define PASTE(a, b) a##b
    #define AS(Type) PASTE(as_, Type)
    kernel void planted(global float4 *data) { *data = AS(float4)(as_uint4(*data) + 1); }";
const LARGE_PRIVATE_ARRAY: &str = "
    kernel void planted(global uint *data) {
        uint held[4000];
        for (uint i = 0; i < data[0]; i++) held[data[i] % 4000] = i;
        data[0] = held[data[1] % 4000];
    }";

/// Fails unless `compiler` takes a sound kernel, refuses faulty ones, and shows the use of scratch memory.
pub(super) fn require_noticed(compiler: Compiler, f64: bool, folder: &Path) -> Result<()> {
    let compile = |text: &str| {
        let file = tempfile::NamedTempFile::with_suffix(".cl")?;
        fs::write(&file, text)?;
        let (path, options) = (file.path().to_owned(), "-cl-std=CL1.2".to_owned());
        compiler.compile(&Program { path, options, case: String::new(), files: [].into() }, f64, folder)
    };
    if let Verdict::Refused(log) = compile(SOUND)? {
        anyhow::bail!("{compiler} refuses a sound kernel: {log}");
    }

    let has_back_end = matches!(compiler, Compiler::Amd { .. } | Compiler::Intel { .. });
    let faults =
        [(MISSPELT, true), (DOUBLE, !f64), (RESERVED_WORD, !has_back_end), (PASTED_TYPE, compiler == Compiler::Apple)];
    for (text, _) in faults.into_iter().filter(|&(_, applies)| applies) {
        ensure!(matches!(compile(text)?, Verdict::Refused(_)), "{compiler} takes a planted fault:\n{text}");
    }

    if has_back_end {
        let is_reported = match compile(LARGE_PRIVATE_ARRAY)? {
            Verdict::Compiled(kernels) => kernels.iter().any(|usage| usage.scratch_bytes > 0 && usage.registers > 0),
            Verdict::Refused(_) => false,
        };
        ensure!(is_reported, "{compiler} does not report a planted use of scratch memory");
    }
    Ok(())
}
