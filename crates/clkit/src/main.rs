//! Verified OpenCL kernels on the command line.

fn main() -> std::process::ExitCode {
    clkit::main()
}
