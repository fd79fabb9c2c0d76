//! What an output's bytes go to.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use tempfile::TempPath;

use super::place::Place;

pub(super) enum Sink {
    /// On Linux the file has no name until it is complete, so a killed process leaves nothing behind.
    File {
        file: AtomicWriteFile,
        staged: Staged,
    },
    Stream(Box<dyn Write + Send>),
    /// A pipe whose reader has had enough. That is no failure, and must not stop the other outputs.
    Closed,
}

/// A short name beside the target, since the target's own may leave no room for a suffix. It is removed when dropped.
pub(super) struct Staged {
    path: TempPath,
    target: PathBuf,
}

impl Staged {
    pub(super) fn put_in_place(self) -> io::Result<()> {
        Ok(self.path.persist(self.target)?)
    }
}

impl Sink {
    pub(super) fn open(path: &Path, place: Place) -> io::Result<Self> {
        // Opening to append changes nothing, and refuses a folder or a read-only file.
        let open_existing = || File::options().append(true).open(path);
        let target = match place {
            Place::StandardOutput => return Ok(Self::Stream(Box::new(io::stdout()))),
            Place::StandardError => return Ok(Self::Stream(Box::new(io::stderr()))),
            Place::Stream => return Ok(Self::Stream(Box::new(open_existing()?))),
            Place::File(target) => target,
        };
        let folder = target.parent().unwrap_or(&target);
        let staging = tempfile::Builder::new().prefix(".clkit-").make_in(folder, |path| AtomicWriteFile::open(path))?;
        let (file, staged_path) = staging.into_parts();
        if target.exists() {
            copy_permissions(&open_existing()?.metadata()?, file.as_file())?;
        }
        Ok(Self::File { file, staged: Staged { path: staged_path, target } })
    }

    /// The bytes that are free where a file goes. `None` for a stream, or if the file system does not say.
    pub(super) fn free_space(&self) -> Option<u64> {
        let Self::File { staged, .. } = self else { return None };
        fs4::statvfs(staged.path.parent()?)
            .ok()
            .filter(|disk| disk.total_space() > 0)
            .map(|disk| disk.available_space())
    }

    /// Does all that can fail for lack of space, short of replacing the target.
    pub(super) fn complete(self) -> io::Result<Option<Staged>> {
        match self {
            Self::File { file, staged } => file.commit().map(|()| Some(staged)),
            Self::Stream(_) | Self::Closed => Ok(None),
        }
    }

    fn attempt<T>(&mut self, if_closed: T, action: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let result = match self {
            Self::File { file, .. } => action(file),
            Self::Stream(stream) => action(stream),
            Self::Closed => return Ok(if_closed),
        };
        if result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            *self = Self::Closed;
            return Ok(if_closed);
        }
        result
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(bytes.len(), |writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt((), |writer| writer.flush())
    }
}

fn copy_permissions(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only a member may choose its group, so either may fail.
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    // Some file systems refuse any change of mode, and give every file the same.
    if new.metadata()?.permissions() == old.permissions() { Ok(()) } else { new.set_permissions(old.permissions()) }
}
