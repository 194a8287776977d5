//! Finds the folder of the open sketch again after it has been renamed or moved.

use std::fs::File;
use std::path::{Path, PathBuf};

use filepath::FilePath;
use shadepad_sketch::model::manifest;
use shadepad_sketch::request::Request;
use shadepad_sketch::{files, project};

pub(crate) struct SketchFolder {
    path: PathBuf,
    /// The name of the sketch's file; `None` if the sketch was opened as a folder.
    file_name: Option<PathBuf>,
    /// The system knows where an open folder is, wherever it moves within its volume. A built-in folder has no handle.
    handle: Option<File>,
}

impl SketchFolder {
    pub(crate) fn of(request: &Request) -> Self {
        let path = project::Home::of(request).folder;
        let file_name =
            if request.source.path.is_dir() { None } else { request.source.path.file_name().map(PathBuf::from) };
        Self { handle: open(&path), path, file_name }
    }

    /// Returns the move if the folder has moved. If another folder with such a sketch has taken its place, that one is
    /// used instead.
    pub(crate) fn find_move(&mut self) -> Option<FolderMove> {
        if self.holds_sketch(&self.path) {
            self.handle = open(&self.path);
            return None;
        }
        let found = self.handle.as_ref()?.path().ok()?.canonicalize().ok()?;
        if !self.holds_sketch(&found) {
            return None;
        }
        let sketch = self.file_name.as_ref().map_or_else(|| found.clone(), |name| found.join(name));
        let (mut from, mut to) = (std::mem::replace(&mut self.path, found.clone()), found);
        // A folder further up may be the one that has moved, along with the libraries beside the sketch.
        while from.file_name() == to.file_name() && from.parent().is_some_and(|parent| !parent.exists()) {
            from.pop();
            to.pop();
        }
        Some(FolderMove { sketch, from, to })
    }

    /// A link counts even if it is broken, as moving it may have done that.
    fn holds_sketch(&self, folder: &Path) -> bool {
        let main_file = match &self.file_name {
            Some(name) => folder.join(name),
            None => files::resolve(folder, manifest::FILE_NAME),
        };
        main_file.symlink_metadata().is_ok()
    }
}

fn open(folder: &Path) -> Option<File> {
    let mut options = File::options();
    // Windows opens a folder only with FILE_FLAG_BACKUP_SEMANTICS.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::custom_flags(&mut options, 0x0200_0000);
    options.read(true).open(folder).ok()
}

pub(crate) struct FolderMove {
    /// The path that opens the sketch now.
    pub sketch: PathBuf,
    from: PathBuf,
    to: PathBuf,
}

impl FolderMove {
    /// The present path of the file that was at `path`.
    pub(crate) fn new_path(&self, path: &Path) -> PathBuf {
        match files::identity(path).strip_prefix(&self.from) {
            Ok(inner) => self.to.join(inner).components().collect(),
            Err(_) => path.into(),
        }
    }
}
