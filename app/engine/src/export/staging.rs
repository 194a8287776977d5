//! Writes an export in a hidden folder, so that it replaces an older file only once it is complete.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, TemporaryFolder, unwritable};

/// The hidden folder is removed when this is dropped.
pub(super) struct Staging {
    folder: TemporaryFolder,
    destination: PathBuf,
}

impl Staging {
    pub(super) fn beside(path: &Path) -> Result<Self> {
        // A link stays a link.
        let destination = path.canonicalize().unwrap_or_else(|_| files::absolute(path));
        if destination.exists() && !destination.is_file() {
            return Err(unwritable(path, "it is no ordinary file"));
        }
        let parent = files::folder_of(&destination);
        let folder = fs::create_dir_all(parent).and_then(|()| TemporaryFolder::new_in(parent));
        Ok(Self { folder: folder.map_err(|error| unwritable(path, error))?, destination })
    }

    pub(super) fn destination(&self) -> &Path {
        &self.destination
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Moves the file of this name over the destination, keeping the destination's permissions. If that cannot be
    /// replaced, the file is kept beside it under another name, which the error gives.
    pub(super) fn commit(self, name: &str) -> Result<()> {
        let file = self.file(name);
        let flushed = fs::OpenOptions::new().write(true).open(&file).and_then(|file| file.sync_all());
        flushed.map_err(|error| unwritable(&self.destination, error))?;
        if let Some(old) = self.destination.metadata().ok().filter(fs::Metadata::is_file) {
            // Some file systems have no permissions, which is no reason to lose the export.
            _ = fs::set_permissions(&file, old.permissions());
        }
        let Err(error) = rename_with_retries(&file, &self.destination) else { return Ok(()) };
        let (stem, extension) =
            (files::stem(&self.destination), self.destination.extension().unwrap_or_default().display());
        let mut others = (2..).map(|number| self.destination.with_file_name(format!("{stem} ({number}).{extension}")));
        let other = others.find(|path| path.symlink_metadata().is_err());
        Err(match other.filter(|other| fs::rename(&file, other).is_ok()) {
            Some(other) => {
                let cause = format!("cannot be replaced, so the export is kept as {}: {error}", other.display());
                Error::in_file(&self.destination, cause)
            }
            None => unwritable(&self.destination, error),
        })
    }
}

/// Writes a finished export that is in memory.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    // A device or a pipe is written to, not replaced.
    if path.exists() && !path.is_file() {
        return files::write(path, bytes);
    }
    let staging = Staging::beside(path)?;
    fs::write(staging.file("image"), bytes).map_err(|error| unwritable(path, error))?;
    staging.commit("image")
}

/// On Windows a file cannot be replaced while it is open, and a virus scanner or a thumbnailer soon lets go of it.
fn rename_with_retries(from: &Path, to: &Path) -> io::Result<()> {
    for pause in [50, 100, 200, 400, 800] {
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(pause));
    }
    fs::rename(from, to)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An export of `a.mp4` that is finished, though a folder has taken that name meanwhile.
    fn blocked(folder: &Path) -> Staging {
        let staging = Staging::beside(&folder.join("a.mp4")).unwrap();
        fs::write(staging.file("video"), "an hour of work").unwrap();
        fs::create_dir(folder.join("a.mp4")).unwrap();
        staging
    }

    #[test]
    fn an_export_that_cannot_replace_the_old_file_is_kept_under_a_free_name() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a (2).mp4"), "another").unwrap();
        let error = blocked(folder.path()).commit("video").unwrap_err();
        assert!(error.message().contains("a (3).mp4"), "{error}");
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(["a (2).mp4", "a (3).mp4"].map(read), ["another", "an hour of work"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    fn replacing_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let (staging, destination) = (blocked(folder.path()), folder.path().join("a.mp4"));
        std::thread::scope(|scope| {
            let commit = scope.spawn(|| staging.commit("video"));
            std::thread::sleep(Duration::from_millis(75));
            fs::remove_dir(&destination).unwrap();
            commit.join().unwrap().unwrap();
        });
        assert_eq!(fs::read_to_string(destination).unwrap(), "an hour of work");
    }
}
