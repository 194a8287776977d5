//! What a file held when it was read, and whether it still does.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A file up to this many bytes is simply read again.
const SMALL_FILE: u64 = 256 << 10;
/// The coarsest clock of a common file system. A file younger than this may change again and keep its stamp.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// Each file that was asked for.
pub type Dependencies = BTreeMap<PathBuf, FileRecord>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self { length: file.len(), modified: file.modified().ok() })
    }

    /// Whether it can stand for the content.
    fn identifies_content(&self) -> bool {
        self.length > SMALL_FILE
            && self.modified.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > TIMESTAMP_RESOLUTION)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FileRecord {
    /// Its length and its digest, or why there were none: a folder where nothing was is a change too.
    content: Result<(usize, u64), io::ErrorKind>,
    stamp: Option<Stamp>,
    /// The most bytes that may be read. Without it none are, and the stamp stands for them.
    limit: Option<u64>,
}

impl FileRecord {
    pub(super) fn take(path: &Path, limit: u64) -> (Self, io::Result<Vec<u8>>) {
        let (stamp, bytes) = (Stamp::of(path).filter(Stamp::identifies_content), read_at_most(path, limit));
        let content = bytes.as_deref().map(|bytes| (bytes.len(), digest(bytes))).map_err(io::Error::kind);
        (Self { content, stamp: stamp.filter(|_| content.is_ok()), limit: Some(limit) }, bytes)
    }

    /// Of a path that was found to be no file. One that has come since must count as a change.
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
        self.stamp = now.stamp.filter(|_| is_unchanged);
        is_unchanged
    }
}

/// Whether no file has changed. A large one is read only if its length or its time has.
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
