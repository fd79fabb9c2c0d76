//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

use crate::exit;

/// Writes a whole file atomically.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut output = Output::create(path)?;
    output.fill(|writer| Ok(writer.write_all(contents.as_ref())?))?;
    output.commit()
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file that takes its path's place on [`commit`](Self::commit). Until then, whatever is there stays as it is.
///
/// Create it before long work, so that a wrong path is reported at once.
pub struct Output {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    File(AtomicWriteFile),
    /// Standard output, a pipe or a device: written as it is, since a rename would replace the thing itself.
    Stream(Box<dyn Write + Send>),
}

impl Output {
    /// Starts the file at `path`; `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = Sink::open(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), sink })
    }

    /// Streams contents to the file, through a buffer.
    pub fn fill(&mut self, contents: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
        let mut writer = BufWriter::new(match &mut self.sink {
            Sink::File(file) => file,
            Sink::Stream(stream) => stream.as_mut(),
        });
        contents(&mut writer).and_then(|()| Ok(writer.flush()?)).with_context(|| cannot_write(&self.path))
    }

    /// Fills every output before it commits any, so that a failure leaves no mix of old and new. One reader that closes
    /// its pipe does not stop the other outputs.
    pub fn fill_all<K: Copy>(
        mut outputs: Vec<(K, Self)>,
        contents: impl Fn(K, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        for (key, output) in &mut outputs {
            match output.fill(|writer| contents(*key, writer)) {
                Err(error) if !exit::is_closed_pipe(&error) => return Err(error),
                _ => {}
            }
        }
        outputs.into_iter().try_for_each(|(_, output)| output.commit())
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        match self.sink {
            Sink::File(file) => file.commit().with_context(|| cannot_write(&self.path)),
            Sink::Stream(_) => Ok(()),
        }
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::Stream(Box::new(io::stdout())));
        }
        if !path.exists() {
            return AtomicWriteFile::open(path).map(Self::File);
        }
        // Opening to append changes nothing, and refuses a folder or a read-only file.
        let existing = File::options().append(true).open(path)?;
        let names_a_descriptor = path == Path::new("/dev/stdout") || path.starts_with("/dev/fd");
        if existing.metadata()?.is_file() && !names_a_descriptor {
            // Replace what a link points to, not the link.
            AtomicWriteFile::open(fs::canonicalize(path)?).map(Self::File)
        } else {
            Ok(Self::Stream(Box::new(existing)))
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write(&path, "old").unwrap();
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
        write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        write(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
    }

    #[test]
    fn a_folder_is_refused_before_anything_is_written() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Output::create(folder.path()).is_err());
    }
}
