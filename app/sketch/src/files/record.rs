//! Records what a file held when it was read, and checks whether it has changed since.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A file up to this many bytes is simply read again.
const SMALL_FILE: u64 = 256 << 10;
/// The coarsest timestamps of any common file system. A file younger than this may change again and keep its stamp.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// A record of each file that a build has asked for, whether or not it exists.
pub type Dependencies = BTreeMap<PathBuf, FileRecord>;

/// A file's length and modification time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self { length: file.len(), modified: file.modified().ok() })
    }

    /// Whether an equal stamp can be taken to mean equal content.
    fn identifies_content(&self) -> bool {
        self.length > SMALL_FILE
            && self.modified.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > TIMESTAMP_RESOLUTION)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FileRecord {
    /// The content's length and digest, or the error from reading it. A different error counts as a change too.
    content: Result<(usize, u64), io::ErrorKind>,
    stamp: Option<Stamp>,
    /// The most bytes that may be read. `None` if the file is never read, and only its stamp is compared.
    limit: Option<u64>,
}

impl FileRecord {
    pub(super) fn take(path: &Path, limit: u64) -> (Self, io::Result<Vec<u8>>) {
        let stamp = Stamp::of(path).filter(Stamp::identifies_content);
        let bytes = read_at_most(path, limit);
        let content = bytes.as_deref().map(|bytes| (bytes.len(), digest(bytes))).map_err(io::Error::kind);
        (Self { content, stamp: if content.is_ok() { stamp } else { None }, limit: Some(limit) }, bytes)
    }

    /// The record of a path at which no file was found. A file that has appeared since must count as a change.
    pub(super) fn absent(path: &Path, limit: u64) -> Self {
        Self {
            content: Self::take(path, limit).0.content.and(Err(io::ErrorKind::NotFound)),
            stamp: None,
            limit: Some(limit),
        }
    }

    pub(super) fn unread(stamp: Stamp) -> Self {
        Self { content: Ok((stamp.length as usize, 0)), stamp: Some(stamp), limit: None }
    }

    pub fn was_empty(&self) -> bool {
        !self.content.is_ok_and(|(length, _)| length > 0)
    }

    fn is_unchanged(&mut self, path: &Path) -> bool {
        if self.stamp.is_some() && self.stamp == Stamp::of(path) {
            return true;
        }
        let Some(limit) = self.limit else { return false };
        let (now, _) = Self::take(path, limit);
        let is_unchanged = now.content == self.content;
        self.stamp = if is_unchanged { now.stamp } else { None };
        is_unchanged
    }
}

/// Whether no file has changed. A large file is read only if its stamp has changed.
pub fn all_unchanged(dependencies: &mut Dependencies) -> bool {
    dependencies.iter_mut().all(|(path, record)| record.is_unchanged(path))
}

pub fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Opening a named pipe waits for a writer, and a device may never end, so neither is opened.
pub(super) fn refuse_special(path: &Path) -> io::Result<()> {
    let metadata = path.metadata()?;
    if metadata.is_file() || metadata.is_dir() {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::InvalidInput, "it is a pipe, a device or a socket, not a regular file"))
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20));
    refuse_special(path)?;
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    // The file may be growing.
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}
