//! The `shaders` folder, built into the binary. Its files are addressed by paths under [`ROOT`].

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static SHADERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../shaders");

pub const ROOT: &str = "<built-in>";
const UNTITLED: &str = "untitled";

/// The files and folders at the top.
pub fn entries() -> impl Iterator<Item = PathBuf> {
    SHADERS.entries().iter().map(|entry| Path::new(ROOT).join(entry.path()))
}

/// Where a sketch that has no file is taken to be. Only unsaved text can be read there.
pub fn untitled(extension: &str) -> PathBuf {
    Path::new(ROOT).join(UNTITLED).with_extension(extension)
}

pub fn is_untitled(path: &Path) -> bool {
    contains(path) && path.file_prefix().is_some_and(|stem| stem == UNTITLED)
}

/// Whether a built-in path is of the user's own sketch, which has yet to be saved, and not of the gallery.
pub fn is_new_sketch(path: &Path) -> bool {
    is_untitled(path) || path.starts_with(templates())
}

/// Whether `path` is in the library of includes that any sketch can use.
pub fn is_library(path: &Path) -> bool {
    path.starts_with(Path::new(ROOT).join("lib"))
}

/// Where the templates for new sketches and passes are.
pub fn templates() -> PathBuf {
    Path::new(ROOT).join("templates")
}

/// The files of a folder, each with its name.
pub fn files_in(folder: &Path) -> impl Iterator<Item = (PathBuf, &'static [u8])> + use<> {
    let files = inner(folder).and_then(|inner| SHADERS.get_dir(inner)).into_iter().flat_map(Dir::files);
    files.map(|file| (file.path().file_name().unwrap_or_default().into(), file.contents()))
}

pub fn contains(path: &Path) -> bool {
    path.starts_with(ROOT)
}

pub(super) fn is_folder(path: &Path) -> bool {
    inner(path).is_some_and(|inner| SHADERS.get_dir(inner).is_some())
}

pub fn read(path: &Path) -> Option<&'static [u8]> {
    Some(SHADERS.get_file(inner(path)?)?.contents())
}

/// The path within the folder, with `..` worked out.
pub fn inner(path: &Path) -> Option<PathBuf> {
    let mut inner = PathBuf::new();
    for part in path.strip_prefix(ROOT).ok()? {
        if part == ".." {
            if !inner.pop() {
                return None;
            }
        } else {
            inner.push(part);
        }
    }
    Some(inner)
}
