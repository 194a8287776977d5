//! Atomic writes, which leave either all of the new content or all of the old, even if a signal ends the process.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use atomic_write_file::AtomicWriteFile;
use tempfile::TempDir;

use super::folder_of;
use crate::error::{Error, Result};

/// Each write holds a read lock on this, so that [`clean_up_and_exit`] can wait for all writes and block new ones.
static WRITING: RwLock<()> = RwLock::new(());
/// The path of every [`TemporaryFolder`].
static TEMPORARY_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Writes a file so that it holds either all of the old content or all of the new. Missing folders are created.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(|error| unwritable(path, error))?;
    save(path, bytes)
}

/// Like [`write`], for a file of an open sketch: a folder that the user has moved or deleted must not come back.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    require_folder(path)?;
    let attempt = || {
        // Renaming over a device, a pipe or a link would replace it instead of writing to it.
        if path.exists() && !path.is_file() {
            return fs::write(path, bytes);
        }
        let _writing = WRITING.read();
        let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or_else(|_| path.into()))?;
        file.write_all(bytes)?;
        file.commit()
    };
    attempt().map_err(|error| unwritable(path, error))
}

/// Fails if the folder that `file` belongs in does not exist.
pub fn require_folder(file: &Path) -> Result<()> {
    if folder_of(file).join(".").is_dir() { Ok(()) } else { Err(unwritable(file, "its folder no longer exists")) }
}

/// What a new file is filled with.
pub trait FileContent {
    fn write_to(&self, file: &mut File) -> io::Result<()>;
}

impl FileContent for Vec<u8> {
    fn write_to(&self, file: &mut File) -> io::Result<()> {
        file.write_all(self)
    }
}

/// Creates files under `folder`. If any of them exists or cannot be written, none is left.
pub fn create_all(folder: &Path, files: &[(PathBuf, impl FileContent)]) -> Result<()> {
    let mut paths = files.iter().map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(already_exists(&taken));
    }
    let _writing = WRITING.read();
    let mut made = Vec::new();
    let outcome = files.iter().try_for_each(|(name, content)| {
        let path = folder.join(name);
        let file = fs::create_dir_all(folder_of(&path)).and_then(|()| File::create_new(&path));
        let file = file.inspect(|_| made.push(path.clone()));
        file.and_then(|mut file| content.write_to(&mut file)).map_err(|error| unwritable(&path, error))
    });
    if outcome.is_err() {
        for path in made {
            _ = fs::remove_file(path);
        }
    }
    outcome
}

/// Gives a file a name that nothing has yet.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(Error::in_file(to, "already exists"));
    }
    fs::rename(from, to).map_err(|error| unwritable(to, error))
}

pub fn already_exists(path: &Path) -> Error {
    Error::in_file(path, "already exists").hint("nothing was written; name a new or empty folder")
}

pub fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::in_file(path, format_args!("cannot be written: {cause}"))
}

/// A hidden folder that is removed when it is dropped, or by [`clean_up_and_exit`].
pub struct TemporaryFolder(TempDir);

impl TemporaryFolder {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let _writing = WRITING.read();
        let folder = tempfile::Builder::new().prefix(".shadepad-").tempdir_in(parent)?;
        TEMPORARY_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).push(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        // The folder stays on the list until it is gone, in case a signal comes in between.
        _ = fs::remove_dir_all(self.path());
        TEMPORARY_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).retain(|path| path != self.path());
    }
}

/// Waits for the writes under way, removes every [`TemporaryFolder`], and calls `exit`, which is to end the process.
/// It needs nothing from other threads, which may be stuck in a driver.
#[cfg(unix)]
pub fn clean_up_and_exit(exit: impl FnOnce()) {
    let _no_more_writes = WRITING.write();
    for folder in TEMPORARY_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        // ffmpeg may create its file just after the folder has been listed.
        _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    exit();
}
