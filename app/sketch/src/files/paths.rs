//! Resolves, compares and takes apart paths.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use super::built_in;

/// One path for all the ways to spell a file's, through `..` and links. The file need not exist.
pub fn identity(path: &Path) -> PathBuf {
    let built_in = built_in::inner(path).map(|inner| Path::new(built_in::ROOT).join(inner));
    if let Some(known) = built_in.or_else(|| path.canonicalize().ok()) {
        return known;
    }
    let path = absolute(path);
    let from_ancestor = |ancestor: &Path| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?));
    path.ancestors().skip(1).find_map(from_ancestor).unwrap_or(path)
}

/// Whether there is such a folder, on disk or built in.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || built_in::is_folder(path)
}

/// The folder that a file's relative paths start from.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The file that a path written inside another file means. It may have been written on Windows or macOS, where the
/// case of letters does not count.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    let written = PathBuf::from(written.replace('\\', "/"));
    let exact = folder.join(&written);
    let in_any_case = || written.iter().try_fold(folder.to_owned(), |folder, name| entry(&folder, name));
    let found = if exact.exists() { None } else { in_any_case() };
    // Joined again from its parts, the path has this system's separator throughout.
    found.unwrap_or(exact).components().collect()
}

/// The entry of that name, or else the first whose name differs only in case.
fn entry(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let names = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|other| lower(other) == lower(name)).min().map(|name| folder.join(name))
}

/// The extension in lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name of a file or folder, without its extension.
pub fn stem(path: &Path) -> String {
    absolute(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The absolute path, or the path as it is if there is no working folder.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// The absolute path without `.` and `..`, worked out from its spelling alone, so that links in it stay as they are.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in if built_in::contains(path) { path.into() } else { absolute(path) }.components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal
}

/// The path that leads from `folder` to `file`. Neither may hold `..`.
pub fn relative(folder: &Path, file: &Path) -> PathBuf {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect()
}
