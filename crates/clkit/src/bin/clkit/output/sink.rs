//! What an output's bytes go to.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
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

/// A short name, usually beside the target, since the target's own may leave no room for a suffix. It is removed when dropped.
pub(super) struct Staged {
    path: TempPath,
    target: PathBuf,
}

impl Staged {
    pub(super) fn put_in_place(self) -> io::Result<()> {
        match self.path.persist(&self.target) {
            // A file that can be written cannot always be replaced: it may be mounted, or its folder may be closed.
            Err(refused) if self.target.is_file() => overwrite(&self.target, &refused.path),
            result => Ok(result?),
        }
    }
}

/// Copies a file over another. The part beyond the old end goes first, so that a full disk leaves the old contents.
fn overwrite(target: &Path, contents: &Path) -> io::Result<()> {
    let (mut old, mut new) = (File::options().write(true).open(target)?, File::open(contents)?);
    let (old_length, new_length) = (old.metadata()?.len(), new.metadata()?.len());
    new.seek(SeekFrom::Start(old_length))?;
    old.seek(SeekFrom::Start(old_length))?;
    if let Err(error) = io::copy(&mut new, &mut old).and_then(|_| old.sync_data()) {
        old.set_len(old_length)?;
        return Err(error);
    }
    new.rewind()?;
    old.rewind()?;
    io::copy(&mut new.take(old_length), &mut old)?;
    old.set_len(new_length)?;
    old.sync_data()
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
        let old = target.exists().then(|| open_existing()?.metadata()).transpose()?;
        let (file, staged_path) = match (stage_in(target.parent().unwrap_or(&target)), old) {
            (Ok((file, staged_path)), Some(old)) => {
                copy_permissions(&old, file.as_file()).map(|()| (file, staged_path))?
            }
            // The folder is closed to us, but the file is not, so it will be overwritten.
            (Err(_), Some(_)) => stage_privately()?,
            (staged, None) => staged?,
        };
        Ok(Self::File { file, staged: Staged { path: staged_path, target } })
    }

    /// The folder that a file is written in first, and the file that it will replace. `None` for a stream.
    pub(super) fn folder_and_target(&self) -> Option<(&Path, &Path)> {
        let Self::File { staged, .. } = self else { return None };
        Some((staged.path.parent()?, &staged.target))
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

fn stage_in(folder: &Path) -> io::Result<(AtomicWriteFile, TempPath)> {
    Ok(tempfile::Builder::new().prefix(".clkit-").make_in(folder, |path| AtomicWriteFile::open(path))?.into_parts())
}

/// In the folder for temporary files, which others share.
fn stage_privately() -> io::Result<(AtomicWriteFile, TempPath)> {
    let (file, path) = stage_in(&std::env::temp_dir())?;
    #[cfg(unix)]
    file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    Ok((file, path))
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_that_cannot_be_replaced_is_overwritten_with_more_or_less() {
        let folder = tempfile::tempdir().unwrap();
        let (target, contents) = (folder.path().join("target"), folder.path().join("contents"));
        fs::write(&target, "old").unwrap();
        for new in ["new, and longer", "short", ""] {
            fs::write(&contents, new).unwrap();
            overwrite(&target, &contents).unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), new);
        }
    }
}
