//! What one compiler made of one GPU's programs.

use std::collections::BTreeMap;

use super::compilers::{Compiler, Usage, Verdict};
use super::gpus::Gpu;
use super::programs::Program;

/// Further refusals are only named, since one fault breaks many programs.
const MOST_LOGS: usize = 2;

/// Prints a line for each kernel and each refusal, and returns how many programs were refused.
pub(super) fn print(gpu: &Gpu, compiler: Compiler, verdicts: &[(&Program, Verdict)]) -> usize {
    let mut refusals = Vec::new();
    let mut builds = BTreeMap::<_, Vec<_>>::new();
    for (program, verdict) in verdicts {
        match verdict {
            Verdict::Refused(log) => refusals.push((program, log)),
            Verdict::Compiled(kernels) => {
                let algorithm = program.case.split('/').next().unwrap_or_default();
                for usage in kernels {
                    builds.entry(format!("{algorithm} {}", usage.kernel)).or_default().push((*program, usage));
                }
            }
        }
    }

    println!("\n{}, {compiler}: {} compiled, {} failed", gpu.name, verdicts.len() - refusals.len(), refusals.len());
    if !builds.is_empty() {
        println!("  {:28} {:>6} {:>14}  scratch memory", "kernel", "builds", "most registers");
    }
    for (kernel, builds) in &builds {
        let registers = builds.iter().map(|(_, usage)| usage.registers).max().unwrap_or_default();
        println!("  {kernel:28} {:6} {registers:14}  {}", builds.len(), scratch_summary(builds));
    }
    for (index, (program, log)) in refusals.iter().enumerate() {
        println!("FAILED: {}, in {}", program.case, program.path.display());
        if index < MOST_LOGS {
            println!("{log}\n");
        }
    }
    refusals.len()
}

/// Names the worst build. One that a plan chooses by itself matters more than any that a case forces.
fn scratch_summary(builds: &[(&Program, &Usage)]) -> String {
    let spilling: Vec<_> = builds.iter().filter(|(_, usage)| usage.scratch_bytes > 0).collect();
    let worst = spilling.iter().max_by_key(|(program, usage)| (!program.case.contains("kernel="), usage.scratch_bytes));
    match worst {
        Some((program, usage)) => {
            format!("in {}, such as {} bytes in {}", spilling.len(), usage.scratch_bytes, program.case)
        }
        None => "none".to_owned(),
    }
}
