//! Output files that appear whole or not at all.

mod place;
mod room;
mod sink;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use place::Place;
pub(crate) use place::is_standard_stream;
use room::Planned;
use sink::Sink;

/// Whether what is written to a path lands on standard output: it is `-`, or another name for the same file or pipe.
pub(crate) fn is_standard_output(path: &Path) -> bool {
    matches!(Place::of(path), Ok(Place::StandardOutput))
}

/// A path's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses a name that promises another format than `flag` writes. One with no extension promises none.
pub(crate) fn ensure_extension(flag: &str, path: &Path, extensions: &[&str]) -> Result<()> {
    let given = extension(path);
    ensure!(
        given.is_empty() || extensions.contains(&given.as_str()),
        "{flag} {}: the name must end in .{}, since that is what is written",
        path.display(),
        extensions.join(" or .")
    );
    Ok(())
}

/// Refuses an output that is one of the files to be read, by any name. An input of `-` is standard input.
pub(crate) fn ensure_apart<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Some(written) = place::stored_file(output, io::stdout()) else { return Ok(()) };
    let is_written = |input: &&Path| place::stored_file(input, io::stdin()).as_ref() == Some(&written);
    let Some(input) = inputs.into_iter().find(is_written) else { return Ok(()) };
    let alias = match input {
        _ if is_standard_stream(input) => ", on standard input".to_owned(),
        _ if input != output => format!(", as {}", input.display()),
        _ => String::new(),
    };
    bail!(
        "{} is also an input{alias}, and writing it would destroy that; give the output another name",
        output.display()
    )
}

/// A buffered file that takes its path's place on [`commit`](Self::commit). Until then, whatever is there stays as it
/// is. Its errors name the path.
///
/// Create it before long work, so that a wrong path is reported at once.
pub(crate) struct Output {
    path: PathBuf,
    writer: BufWriter<Sink>,
}

impl Output {
    /// Starts the file at `path`; `-` is standard output.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let sink = Place::of(path).and_then(|place| Sink::open(path, place)).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(sink) })
    }

    /// Starts several files, and refuses two that are one file, whatever their names.
    pub(crate) fn create_all<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<Vec<Self>> {
        let (mut outputs, mut identities) = (Vec::<Self>::new(), Vec::new());
        for path in paths {
            let identity = Place::of(path).with_context(|| cannot_write(path))?.identity(path);
            if let Some(earlier) = identities.iter().position(|other| identity.is_some() && *other == identity) {
                let earlier = &outputs[earlier].path;
                let alias = if earlier == path { String::new() } else { format!(", once as {}", earlier.display()) };
                bail!("{} is named for two outputs{alias}", path.display());
            }
            identities.push(identity);
            outputs.push(Self::create(path)?);
        }
        Ok(outputs)
    }

    /// Its name's [`extension`].
    pub(crate) fn extension(&self) -> String {
        extension(&self.path)
    }

    /// Whether its name asks for a NumPy array.
    pub(crate) fn is_npy(&self) -> bool {
        self.extension() == "npy"
    }

    /// Whether this is a pipe whose reader has had enough. What is written to it then goes nowhere, with no error.
    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.writer.get_ref(), Sink::Closed)
    }

    /// Refuses files of `rows` rows that their disks have no room for. Each comes with the least bytes in a row.
    pub(crate) fn ensure_room<'a>(outputs: impl IntoIterator<Item = (&'a Self, u64)>, rows: u64) -> Result<()> {
        let planned = |(output, row_bytes): (&'a Self, u64)| {
            let (folder, target) = output.writer.get_ref().folder_and_target()?;
            Some(Planned { name: &output.path, folder, target, rows, row_bytes })
        };
        room::ensure(&outputs.into_iter().filter_map(planned).collect::<Vec<_>>())
    }

    /// Streams contents to the file.
    pub(crate) fn fill(&mut self, contents: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
        let filled = contents(&mut self.writer).and_then(|()| Ok(self.writer.flush()?));
        filled.with_context(|| cannot_write(&self.path))
    }

    /// Puts the file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        Self::commit_all([self])
    }

    /// Puts every file in its place once all are safely on disk, so that a failure leaves no mix of old and new.
    pub(crate) fn commit_all(outputs: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut complete = Vec::new();
        for mut output in outputs {
            output.flush()?;
            let (sink, _nothing_buffered) = output.writer.into_parts();
            let staged = sink.complete().with_context(|| cannot_write(&output.path))?;
            complete.extend(staged.map(|staged| (staged, output.path)));
        }
        complete.into_iter().try_for_each(|(staged, path)| staged.put_in_place().with_context(|| cannot_write(&path)))
    }

    fn with_path(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.with_path(&error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.with_path(&error))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        fs::write(&path, "old").unwrap();
        let mut output = Output::create(&path).unwrap();
        let failure = output.fill(|writer| {
            writer.write_all(&[b'x'; 100_000])?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(format!("{:#}", failure.unwrap_err()).contains("out.txt: no storage space"));
        drop(output);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("target"), folder.path().join("link"));
        fs::write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        let mut output = Output::create(&link).unwrap();
        output.write_all(b"new").unwrap();
        output.commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
    }

    #[test]
    fn a_folder_is_refused_before_anything_is_written() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Output::create(folder.path()).is_err());
    }
}
