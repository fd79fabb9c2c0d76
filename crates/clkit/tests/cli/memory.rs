//! An array command's peak memory, against the size of its files.

#![cfg(target_os = "linux")]

use std::process::Command;

use cl_npy::{Array, Dtype};

use crate::support::Folder;

/// The peak of the child's resident memory, in bytes.
fn peak_bytes(folder: &Folder, arguments: &str) -> u64 {
    let mut child = Command::new(env!("CARGO_BIN_EXE_clkit"));
    let mut child = child.current_dir(folder.path("")).args(arguments.split(' ')).spawn().unwrap();
    let (status, mut peak_kib) = (format!("/proc/{}/status", child.id()), 0);
    while child.try_wait().unwrap().is_none() {
        let text = std::fs::read_to_string(&status).unwrap_or_default();
        let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        peak_kib = line.map_or(peak_kib, |kib| kib.parse().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success(), "{arguments}");
    1024 * peak_kib
}

#[test]
fn array_commands_stay_within_1_3_times_their_files() {
    for (arguments, files, dtype, shape) in [
        ("add in.npy in.npy -o out.npy", 3, Dtype::F32, &[1 << 24][..]),
        ("transpose in.npy -o out.npy", 2, Dtype::F32, &[4000, 4001]),
        ("fwht in.npy -o out.npy --order sequency", 2, Dtype::F32, &[1 << 24]),
        ("fwht in.npy -o out.npy", 2, Dtype::F16, &[1 << 25]),
    ] {
        let folder = Folder::new();
        let run_on = |shape: &[usize]| {
            let array = Array::zeroed(dtype, shape).unwrap();
            folder.write_npy("in.npy", array.dtype(), array.shape(), array.values::<u8>());
            (peak_bytes(&folder, arguments), files * array.values::<u8>().len() as u64)
        };
        // The first run may compile kernels. The tiny one shows what the runtime takes for itself.
        let [_, (peak, bytes), _, (runtime, _)] = [shape, shape, &[2, 2], &[2, 2]].map(run_on);
        let share = peak.saturating_sub(runtime) as f64 / bytes as f64;
        println!("clkit {arguments} on {dtype} {shape:?}: {share:.2} times its files");
        assert!((0.2..1.3).contains(&share), "{arguments} on {dtype}: {share}");
    }
}

#[test]
fn an_array_that_fits_once_but_not_twice_is_refused_before_it_is_read() {
    let (folder, rows) = (Folder::new(), cl_npy::memory::limit() / 1024 * 6 / 10);
    let mut file = std::fs::File::create(folder.path("in.npy")).unwrap();
    cl_npy::write_header(&mut file, Dtype::U8, &[rows as usize, 1024]).unwrap();
    // The file is sparse, so it takes no room.
    file.set_len(file.metadata().unwrap().len() + rows * 1024).unwrap();
    for arguments in ["transpose in.npy -o out.npy", "add in.npy in.npy -o out.npy"] {
        folder.run(arguments).exits(2).says("of memory, and there is");
    }
}
