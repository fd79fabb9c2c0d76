//! Installing and importing the crates as users would, outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::install::Installer;
use crate::python_package;
use crate::run::{Run, cargo, workspace};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const USES_VERIFY: &str = "
    use cl_verify::{Tolerance, compare};

    fn main() {
        assert_eq!(compare(&[0.0f32, 4.0], &[0.0f32, 5.0], Tolerance::default()).mismatches(), 1);
    }";

const USES_TRANSPOSE: &str = "
    fn main() -> Result<(), cl_transpose::Error> {
        let queue = cl_transpose::Queue::new()?;
        assert_eq!(cl_transpose::transpose(&queue, &[1u8, 2, 3, 4, 5, 6], 2, 3)?, [1, 4, 2, 5, 3, 6]);
        Ok(())
    }";

pub(crate) fn check(installer: &Installer) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let scratch = Scratch { folder: folder.path(), patches: unpack_packages(folder.path())? };

    let dependencies = scratch.import("cl-verify", USES_VERIFY)?;
    ensure!(!dependencies.contains("opencl"), "cl-verify depends on OpenCL:\n{dependencies}");
    scratch.import("cl-transpose", USES_TRANSPOSE)?;
    let dependencies = scratch.import("clkit", &readme_program()?)?;
    ensure!(!dependencies.contains("clap"), "the library depends on the command's crates:\n{dependencies}");

    let unpacked = unpacked(scratch.folder, "clkit");
    scratch.install_and_check("packaged", scratch.patched_cargo().args(["install", "--path"]).arg(unpacked))?;
    let url = format!("file://{}", workspace().display());
    scratch.install_and_check("git", scratch.cargo().args(["install", "--locked", "--git", &url, "clkit"]))?;
    python_package::check(installer, scratch.folder)?;
    println!("clkit and its Python package install from their packages and the last commit, and can be imported.");
    Ok(())
}

fn readme_program() -> Result<String> {
    let readme = fs::read_to_string(workspace().join("README.md"))?;
    let program = readme.split("```").find_map(|block| block.strip_prefix("rust"));
    Ok(program.context("the README has no Rust program")?.to_owned())
}

fn unpacked(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}-{VERSION}"))
}

/// Packages the workspace into `folder`, and returns the settings that put those packages in the registry's place.
fn unpack_packages(folder: &Path) -> Result<Vec<String>> {
    // Installing builds every package, so verifying them here would only repeat that.
    let package = "package --workspace --exclude xtask --exclude peers --exclude clkit-python --locked --allow-dirty --no-verify --target-dir";
    cargo().args(package.split(' ')).arg(folder).run()?;
    let mut patches = Vec::new();
    for entry in fs::read_dir(folder.join("package"))? {
        let archive = entry?.path();
        let file_name = archive.file_name().context("an entry has a name")?.to_string_lossy();
        let Some(name) = file_name.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        Command::new("tar").arg("-xzf").arg(&archive).current_dir(folder).run()?;
        patches.push(format!("patch.crates-io.{name}.path='{}'", unpacked(folder, name).display()));
    }
    Ok(patches)
}

struct Scratch<'a> {
    folder: &'a Path,
    patches: Vec<String>,
}

impl Scratch<'_> {
    fn cargo(&self) -> Command {
        let mut cargo = cargo();
        cargo.current_dir(self.folder).env("CARGO_TARGET_DIR", self.folder.join("target"));
        cargo
    }

    fn patched_cargo(&self) -> Command {
        let mut cargo = self.cargo();
        cargo.args(self.patches.iter().flat_map(|patch| ["--config", patch]));
        cargo
    }

    fn install_and_check(&self, name: &str, install: &mut Command) -> Result<()> {
        let root = self.folder.join(name);
        install.arg("--root").arg(&root).run()?;
        Command::new(root.join("bin/clkit")).arg("check").current_dir(root).run()
    }

    /// Runs a new crate whose only dependency is `library`, and returns its dependency tree.
    fn import(&self, library: &str, main: &str) -> Result<String> {
        let root = self.folder.join(format!("uses-{library}"));
        fs::create_dir_all(root.join("src"))?;
        fs::write(root.join("src/main.rs"), main)?;
        let dependency = format!("{library} = {{ version = '{VERSION}', default-features = false }}");
        let manifest = format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependency}\n");
        fs::write(root.join("Cargo.toml"), manifest)?;
        self.patched_cargo().args(["run", "--quiet"]).current_dir(&root).run()?;
        self.patched_cargo().args(["tree", "--quiet"]).current_dir(&root).read()
    }
}
