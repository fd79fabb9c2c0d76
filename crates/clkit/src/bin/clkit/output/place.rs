//! Where an output's path really leads.

use std::fs::{self, Metadata};
use std::io;
#[cfg(unix)]
use std::os::fd::AsFd;
use std::path::{self, Path, PathBuf};

/// Linux gives up after this many.
const MAX_LINKS: usize = 40;

/// Whether a path is `-`, which stands for standard input or output.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Tells one file from another, whatever they are called.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Identity {
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix tells a file's number"))]
    Inode {
        device: u64,
        number: u64,
    },
    Path(PathBuf),
}

pub(super) enum Place {
    StandardOutput,
    StandardError,
    /// A pipe, a device or an open descriptor: written as it is, since a rename would replace the thing itself.
    Stream,
    /// A file that may not be there yet, with no link in its path.
    File(PathBuf),
}

impl Place {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::StandardOutput);
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            other => Some(other?),
        };
        // A second handle on a standard stream's file would have an offset of its own, and the two would collide.
        let identity = existing.as_ref().and_then(inode);
        match existing {
            Some(_) if identity.is_some() && identity == standard_inode(io::stdout()) => Ok(Self::StandardOutput),
            Some(_) if identity.is_some() && identity == standard_inode(io::stderr()) => Ok(Self::StandardError),
            Some(metadata) if !metadata.is_file() => Ok(Self::Stream),
            _ => follow_links(path),
        }
    }

    /// `None` for a device such as `/dev/null`, which any number of outputs may share.
    pub(super) fn identity(&self, path: &Path) -> Option<Identity> {
        let existing = || inode(&fs::metadata(path).ok()?);
        match self {
            Self::StandardOutput => Some(Identity::Path("-".into())),
            Self::StandardError | Self::Stream => existing(),
            Self::File(target) => existing().or_else(|| Some(Identity::Path(target.clone()))),
        }
    }
}

/// Unlike `canonicalize`, this follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> io::Result<Place> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let text = path.to_string_lossy();
        let names_a_folder = text.strip_suffix('.').unwrap_or(&text).ends_with(path::is_separator);
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_a_folder) else {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "that names a folder; add a file's name"));
        };
        let folder = fs::canonicalize(folder)?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(Place::Stream);
        }
        match fs::read_link(folder.join(name)) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Place::File(folder.join(name))),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// `None` for a terminal or another device.
#[cfg(unix)]
fn inode(metadata: &Metadata) -> Option<Identity> {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    let is_device = metadata.file_type().is_char_device();
    (!is_device).then(|| Identity::Inode { device: metadata.dev(), number: metadata.ino() })
}

#[cfg(unix)]
fn standard_inode(stream: impl AsFd) -> Option<Identity> {
    inode(&metadata_of(stream)?)
}

#[cfg(unix)]
fn metadata_of(stream: impl AsFd) -> Option<Metadata> {
    fs::File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()
}

/// The file on a disk that a path leads to, where `-` is `stream`. `None` for a pipe or a device, which stores nothing.
#[cfg(unix)]
pub(super) fn stored_file(path: &Path, stream: impl AsFd) -> Option<Identity> {
    let metadata = if is_standard_stream(path) { metadata_of(stream) } else { fs::metadata(path).ok() };
    inode(&metadata.filter(Metadata::is_file)?)
}

#[cfg(not(unix))]
pub(super) fn stored_file<T>(path: &Path, _: T) -> Option<Identity> {
    fs::canonicalize(path).ok().filter(|file| file.is_file() && !is_standard_stream(path)).map(Identity::Path)
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<Identity> {
    None
}

#[cfg(not(unix))]
fn standard_inode<T>(_: T) -> Option<Identity> {
    None
}
