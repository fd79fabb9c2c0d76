//! Making the PTX of NVIDIA's OpenCL fit for CUDA, which passes two things differently.
//!
//! - OpenCL's driver puts facts about a launch in `%envreg` registers, which CUDA leaves undefined.
//! - It passes a `local` argument as a pointer, where CUDA has one array whose size comes with the launch.
//!
//! Anything of either kind that has not been proved on a card is refused.

use std::ffi::CString;

use crate::{Error, Result};

/// The offsets of the work-group's number and of the work-item's, along the first dimension. Ours are always zero.
const ZERO_REGISTERS: [&str; 2] = ["0", "3"];
const LOCAL_ARRAY: &str = "clkit_local_argument";
/// OpenCL C's largest type, `double16`, has this alignment.
const LOCAL_ALIGNMENT: usize = 128;

pub(super) fn for_cuda(ptx: &str) -> Result<CString> {
    if ptx.contains(".ptr .const") {
        return Err(refusal("takes a constant pointer"));
    }
    let adapted = with_local_array(&with_zero_offsets(ptx)?)?;
    CString::new(adapted).map_err(|_| refusal("is not PTX"))
}

fn with_zero_offsets(ptx: &str) -> Result<String> {
    let mut parts = ptx.split("%envreg");
    let mut adapted = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &part[..part.len() - rest.len()];
        if !ZERO_REGISTERS.contains(&number) {
            return Err(refusal(&format!("reads %envreg{number}")));
        }
        adapted.extend(["0", rest]);
    }
    Ok(adapted)
}

/// The parameter stays, so that the others keep their places, but the array's address is read instead.
fn with_local_array(ptx: &str) -> Result<String> {
    let mut adapted = String::with_capacity(ptx.len());
    // What a load of the present kernel's local argument ends with.
    let mut local_operand: Option<String> = None;
    let mut has_header = false;
    for line in ptx.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [".address_size", "64"] => {
                has_header = true;
                adapted += &format!("{line}\n.extern .shared .align {LOCAL_ALIGNMENT} .b8 {LOCAL_ARRAY}[];");
            }
            [".param", width, ".ptr", ".shared", ".align", _, name] if local_operand.is_none() => {
                local_operand = Some(format!("[{}];", name.trim_end_matches(',')));
                adapted += &format!(".param {width} {name}");
            }
            [load, register, operand] if Some(operand) == local_operand.as_deref() => {
                let width = load.strip_prefix("ld.param.").ok_or_else(|| refusal(UNKNOWN_LOCAL))?;
                adapted += &format!("mov.{width} {register} {LOCAL_ARRAY};");
            }
            _ if line.contains(".ptr .shared") || names_operand(line, local_operand.as_deref()) => {
                return Err(refusal(UNKNOWN_LOCAL));
            }
            _ => {
                local_operand.take_if(|_| words.contains(&".entry"));
                adapted += line;
            }
        }
        adapted.push('\n');
    }
    if has_header { Ok(adapted) } else { Err(refusal("is not 64-bit PTX")) }
}

const UNKNOWN_LOCAL: &str = "takes local memory other than by one plain pointer";

fn names_operand(line: &str, operand: Option<&str>) -> bool {
    let name = operand.map(|operand| operand.trim_matches(['[', ']', ';']));
    name.is_some_and(|name| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name))
}

fn refusal(fault: &str) -> Error {
    Error::unsupported(format!("the compiled kernel {fault}, so it cannot be launched through CUDA"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KERNEL: &str = ".address_size 64
.entry k(
\t.param .u64 .ptr .global .align 4 k_param_0,
\t.param .u64 .ptr .shared .align 16 k_param_1,
\t.param .u32 k_param_10
)
{
\tld.param.u64 \t%rd1, [k_param_0];
\tld.param.u64 \t%rd2, [k_param_1];
\tld.param.u32 \t%r1, [k_param_10];
\tmov.b32 \t%r2, %envreg0;
\tmov.b32 \t%r3, %envreg3;
}
";

    #[test]
    fn offsets_become_zero_and_the_local_argument_an_array() {
        let expected = KERNEL
            .replace("64\n.entry", "64\n.extern .shared .align 128 .b8 clkit_local_argument[];\n.entry")
            .replace("\t.param .u64 .ptr .shared .align 16", ".param .u64")
            .replace("\tld.param.u64 \t%rd2, [k_param_1];", "mov.u64 %rd2, clkit_local_argument;")
            .replace("%envreg0", "0")
            .replace("%envreg3", "0");
        assert_eq!(for_cuda(KERNEL).unwrap().to_str().unwrap(), expected);
    }

    #[test]
    fn what_has_not_been_proved_is_refused() {
        for (from, to, fault) in [
            ("%envreg3", "%envreg6", "%envreg6"),
            ("%envreg3", "%envreg30", "%envreg30"),
            (".ptr .global", ".ptr .const", "constant pointer"),
            (".ptr .global", ".ptr .shared", "local memory"),
            ("[k_param_1]", "[k_param_1+4]", "local memory"),
            (".address_size 64", "\x7fELF", "not 64-bit PTX"),
        ] {
            let refusal = for_cuda(&KERNEL.replace(from, to)).unwrap_err();
            assert!(refusal.to_string().contains(fault), "{to}: {refusal}");
        }
    }
}
