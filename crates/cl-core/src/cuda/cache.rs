//! Compiled programs on disk: a folder for each kind of card and driver, and in it a file for each source.
//!
//! A file is a line with a checksum, and then the PTX. It is written whole or not at all, so any number of processes
//! may share the folder. One that is missing, damaged or cannot be written only costs a compilation.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use atomic_write_file::AtomicWriteFile;
use twox_hash::XxHash3_128;

use crate::Source;

const FOLDER_VARIABLE: &str = "CLKIT_CACHE_DIR";

#[derive(Debug)]
pub(super) struct Cache {
    /// `None` where the user has no folder for caches.
    folder: Option<PathBuf>,
}

impl Cache {
    /// The user's cache for the card and driver that `target` describes.
    pub(super) fn for_target(target: &str) -> Self {
        let named = env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let root = named.or_else(|| Some(dirs::cache_dir()?.join("clkit")));
        Self { folder: root.map(|root| root.join("ptx").join(hash(target))) }
    }

    /// Whether anything has been compiled for this card and driver.
    pub(super) fn has_entries(&self) -> bool {
        self.folder.iter().flat_map(fs::read_dir).flatten().next().is_some()
    }

    pub(super) fn read(&self, source: &Source) -> Option<String> {
        let (name, folder) = (file_name(source), self.folder.as_ref()?);
        let contents = fs::read_to_string(folder.join(&name)).ok()?;
        let (first_line, ptx) = contents.split_once('\n')?;
        (first_line == checksum_line(&name, ptx)).then(|| ptx.to_owned())
    }

    pub(super) fn write(&self, source: &Source, ptx: &str) -> io::Result<()> {
        let (name, folder) = (file_name(source), self.folder.as_ref().ok_or(io::ErrorKind::NotFound)?);
        fs::create_dir_all(folder)?;
        let mut file = AtomicWriteFile::open(folder.join(&name))?;
        write!(file, "{}\n{ptx}", checksum_line(&name, ptx))?;
        file.commit()
    }
}

fn file_name(source: &Source) -> String {
    format!("{}.ptx", hash(&format!("{}\n{}", source.options(), source.whole_text())))
}

/// It covers the name too, so that no file can stand in for another.
fn checksum_line(name: &str, ptx: &str) -> String {
    format!("// {name} {}", hash(ptx))
}

fn hash(text: &str) -> String {
    format!("{:032x}", XxHash3_128::oneshot(text.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_file_of_the_same_source_and_options_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: Some(folder.path().join("new")) };
        let (source, ptx) = (Source::new("a"), ".version 9.0\n.entry a() {}\n");
        assert!(!cache.has_entries());
        cache.write(&source, ptx).unwrap();
        assert!(cache.has_entries());
        assert_eq!(cache.read(&source).as_deref(), Some(ptx));

        let path = |source: &Source| folder.path().join("new").join(file_name(source));
        let whole = fs::read(path(&source)).unwrap();
        for other in [Source::new("b"), source.clone().with_options("-w"), source.clone().with_flag("F", true)] {
            assert_eq!(cache.read(&other), None);
            fs::write(path(&other), &whole).unwrap();
            assert_eq!(cache.read(&other), None);
        }
        for len in 0..whole.len() {
            fs::write(path(&source), &whole[..len]).unwrap();
            assert_eq!(cache.read(&source), None, "cut to {len} bytes");
        }
    }

    #[test]
    fn a_reader_among_writers_always_gets_a_whole_file() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, source) = (Cache { folder: Some(folder.path().into()) }, Source::new("a"));
        let texts = ["a", "b", "c", "d"].map(|letter| letter.repeat(100_000));
        std::thread::scope(|scope| {
            for text in &texts {
                scope.spawn(|| {
                    for _ in 0..5 {
                        cache.write(&source, text).unwrap();
                        assert!(texts.contains(&cache.read(&source).unwrap()));
                    }
                });
            }
        });
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
