//! The real `clkit` on a pretend NVIDIA card (see `card.h`), on a machine with no OpenCL loader.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::support::{Folder, Run};

const NEW_CONTEXT: &str = "a new OpenCL context";

fn with_a_card() -> Folder {
    let folder = Folder::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/pretend_card/build.sh");
    assert!(Command::new("sh").arg(script).arg(folder.path("")).status().unwrap().success());
    folder
}

fn command(folder: &Folder, arguments: &str) -> assert_cmd::Command {
    let mut command = folder.command(arguments);
    command.env("LD_LIBRARY_PATH", folder.path("")).env("CLKIT_CACHE_DIR", folder.path("cache"));
    command.env_remove("OCL_ICD_VENDORS").env_remove("CLKIT_DEVICE");
    command
}

fn run(folder: &Folder, arguments: &str) -> Run {
    Run::of(&mut command(folder, arguments))
}

#[test]
fn an_unregistered_driver_is_used_unless_the_drivers_are_chosen() {
    let folder = with_a_card();
    let devices = run(&folder, "devices").exits(0).prints("0: Pretend card (gpu, NVIDIA CUDA");
    assert!(!devices.stdout.contains("passed over") && !devices.stderr.contains(NEW_CONTEXT));
    for arguments in ["devices", "check add"] {
        let chosen = Run::of(command(&folder, arguments).env("OCL_ICD_VENDORS", folder.path("cache")));
        chosen.exits(3).says("Pretend card is passed over: OCL_ICD_VENDORS chooses");
    }
}

#[test]
fn a_card_without_nvidias_opencl_is_named_with_the_reason() {
    let folder = with_a_card();
    folder.write("libnvidia-opencl.so.1", "");
    run(&folder, "check add").exits(3).says("Pretend card is passed over: NVIDIA's OpenCL library");

    fs::remove_file(folder.path("libOpenCL.so.1")).unwrap();
    let listing = run(&folder, "devices --json").exits(0).json();
    assert_eq!(listing["passed_over"][0]["name"], "Pretend card");
}

#[test]
fn the_check_launches_each_algorithm_through_cuda() {
    let folder = with_a_card();
    let listed = run(&folder, "check --list /cuda").exits(0);
    listed.prints("add/").prints("transpose/").prints("fwht/");
    // The last two have a table, a local argument, and scratch memory between their passes.
    let cases = "add/f32/1100/offset=1/cuda transpose/u8/35x33/offset=1/kernel=plain/cuda \
                 fwht/f32/3x8/signs/in-place/kernel=plain/cuda fwht/f16/3x96/offset=1/kernel=plain/cuda";
    run(&folder, &format!("check {cases}")).exits(0).prints("4 passed, 0 failed");
}

#[test]
fn a_cuda_case_is_unsupported_on_any_other_device() {
    Folder::new().run("check add/f32/9/cuda --device cpu").exits(1).prints("no card that CUDA shows");
}
