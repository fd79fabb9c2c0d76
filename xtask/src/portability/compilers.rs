//! Running one vendor's compiler on one program, and reading what each kernel uses.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs};

use anyhow::{Context, Result};

use super::programs::Program;
use crate::install::is_on_path;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Compiler {
    /// ROCm 5 is built on LLVM 15 and 16, and later versions on LLVM 17 and up.
    Amd {
        clang: &'static str,
        chip: &'static str,
    },
    Intel {
        chip: &'static str,
    },
    /// Only clang's front end, where the vendor's own compiler is not to be had.
    FrontEnd,
    /// The same, with Apple's way of defining types.
    Apple,
    /// The same, for a target that takes inline PTX.
    Ptx,
}

/// What a compiled kernel takes for each work-item on AMD, and for each hardware thread on Intel.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Usage {
    pub(super) kernel: String,
    pub(super) registers: u32,
    pub(super) scratch_bytes: u32,
}

pub(super) enum Verdict {
    Compiled(Vec<Usage>),
    /// With the command and its first messages.
    Refused(String),
}

const MOST_LOG_LINES: usize = 12;

/// OpenCL C reserves these, but clang lets them pass.
const RESERVED_WORDS: &str = "#pragma GCC poison quad quad2 quad3 quad4 quad8 quad16 complex imaginary\n";

pub(super) fn are_installed() -> bool {
    ["clang-15", "clang-19", "ocloc"].into_iter().all(is_on_path) && amd_libraries().is_dir()
}

fn amd_libraries() -> PathBuf {
    format!("/usr/lib/{}-linux-gnu/amdgcn/bitcode", env::consts::ARCH).into()
}

/// Writes the headers that the front ends read first.
pub(super) fn write_headers(folder: &Path) -> Result<()> {
    // Apple makes each vector type a macro, so pasting `as_` to one that has been expanded names nothing.
    let mut apple = RESERVED_WORDS.to_owned();
    for scalar in ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"] {
        for vector in [2, 3, 4, 8, 16].map(|lanes| format!("{scalar}{lanes}")) {
            apple += &format!("typedef {vector} __{vector};\n#define {vector} __{vector}\n");
        }
    }
    fs::write(folder.join("apple.h"), apple)?;
    Ok(fs::write(folder.join("standard.h"), RESERVED_WORDS)?)
}

impl Compiler {
    /// `folder` holds the headers. An error means that the compiler could not be run at all.
    pub(super) fn compile(self, program: &Program, f64: bool, folder: &Path) -> Result<Verdict> {
        let scratch = tempfile::tempdir()?;
        let mut command = self.command(program, f64, folder);
        let output = command.current_dir(scratch.path()).output().with_context(|| format!("cannot start {self}"))?;
        if !output.status.success() {
            let log = [output.stdout, output.stderr].concat();
            let log = String::from_utf8_lossy(&log);
            let first_lines: Vec<_> = log.lines().take(MOST_LOG_LINES).collect();
            return Ok(Verdict::Refused(format!("{command:?}\n{}\n{}", output.status, first_lines.join("\n"))));
        }
        Ok(Verdict::Compiled(match self {
            Self::Amd { .. } => amd_usage(&String::from_utf8_lossy(&output.stdout)),
            Self::Intel { .. } => intel_usage(&String::from_utf8_lossy(&fs::read(scratch.path().join("binary"))?)),
            Self::FrontEnd | Self::Apple | Self::Ptx => Vec::new(),
        }))
    }

    fn command(self, program: &Program, f64: bool, folder: &Path) -> Command {
        let clang = |name: &str, target: &str| {
            let mut clang = Command::new(name);
            clang.args(["-x", "cl", "-target", target, "-O3", "-w", "-fno-crash-diagnostics"]).arg(&program.path);
            // Only NVIDIA's own compiler knows its options.
            clang.args(program.options.split_whitespace().filter(|option| !option.starts_with("-cl-nv-")));
            clang
        };
        let front_end = |target, header| {
            let mut clang = clang("clang-15", target);
            let extensions = format!("-cl-ext=-cl_khr_fp16,{}cl_khr_fp64", if f64 { '+' } else { '-' });
            clang.args(["-fsyntax-only", "-Xclang", &extensions, "-include"]).arg(folder.join(header));
            clang
        };
        match self {
            Self::Amd { clang: name, chip } => {
                let mut clang = clang(name, "amdgcn-amd-amdhsa");
                clang.arg(format!("--rocm-device-lib-path={}", amd_libraries().display()));
                clang.args([&format!("-mcpu={chip}"), "-S", "-o", "-"]);
                clang
            }
            Self::Intel { chip } => {
                let mut ocloc = Command::new("ocloc");
                ocloc.args(["compile", "-device", chip, "-options", &program.options, "-file"]).arg(&program.path);
                ocloc.args(["--format", "zebin", "-output", "binary", "-output_no_suffix"]);
                ocloc
            }
            Self::FrontEnd => front_end("spir64", "standard.h"),
            Self::Apple => front_end("spir64", "apple.h"),
            Self::Ptx => {
                let mut clang = front_end("nvptx64-nvidia-nvcl", "standard.h");
                clang.arg("-fasm");
                clang
            }
        }
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Amd { clang, chip } => write!(f, "{clang} for {chip}"),
            Self::Intel { chip } => write!(f, "ocloc for {chip}"),
            Self::FrontEnd => f.write_str("clang-15's front end"),
            Self::Apple => f.write_str("clang-15's front end with Apple's types"),
            Self::Ptx => f.write_str("clang-15's front end with inline PTX"),
        }
    }
}

/// Reads the directive that opens each kernel's descriptor, and the comments after it.
fn amd_usage(assembly: &str) -> Vec<Usage> {
    let kernels = assembly.split(".amdhsa_kernel ").skip(1);
    let usage = |text: &str| Usage {
        kernel: first_word(text).to_owned(),
        registers: numbers_after(text, "; NumVgprs:").next().unwrap_or_default(),
        scratch_bytes: numbers_after(text, "; ScratchSize:").next().unwrap_or_default(),
    };
    kernels.map(usage).collect()
}

/// Reads the YAML that the binary holds as plain text.
fn intel_usage(binary: &str) -> Vec<Usage> {
    let kernels = binary.split("\n  - name:").filter(|text| text.contains("execution_env:"));
    let kernels = kernels.filter(|text| !first_word(text).starts_with("Intel_Symbol_Table"));
    let usage = |text: &str| {
        let buffers = text.split_once("per_thread_memory_buffers:").map_or("", |(_, buffers)| buffers);
        Usage {
            kernel: first_word(text).to_owned(),
            registers: numbers_after(text, "grf_count:").next().unwrap_or_default(),
            scratch_bytes: numbers_after(buffers, " size:").sum(),
        }
    };
    kernels.map(usage).collect()
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

fn numbers_after(text: &str, label: &str) -> impl Iterator<Item = u32> {
    text.split(label).skip(1).filter_map(|rest| first_word(rest).parse().ok())
}
