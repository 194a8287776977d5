//! Finds a local copy of LYGIA, the library that glslViewer has built in. It is never downloaded.

use std::path::{Path, PathBuf};

use super::{absolute, resolve};

const NAME: &str = "lygia";

pub(super) const ADVICE: &str = "no copy of LYGIA has it; run `git clone https://github.com/patriciogonzalezvivo/lygia` \
    in the shader's folder or one above it, or give a copy with `-I`";

/// Whether an `#include` of this path is meant for LYGIA.
pub(super) fn owns(path: &str) -> bool {
    path.trim_start_matches(['.', '/']).starts_with("lygia/")
}

/// The copy that is one of the `include_folders` or in one of them, or else in the shader's folder or one above it.
pub fn find(shader: &Path, include_folders: &[PathBuf]) -> Option<PathBuf> {
    let shader = absolute(shader);
    let parents = include_folders.iter().map(PathBuf::as_path).chain(shader.ancestors().skip(1));
    let named = include_folders.iter().filter(|folder| folder.ends_with(NAME)).cloned();
    named.chain(parents.map(|parent| resolve(parent, NAME))).find(|folder| folder.is_dir())
}

/// The file that an `#include` names, in that copy.
pub(super) fn file(copy: &Path, path: &str) -> PathBuf {
    resolve(copy, &path.trim_start_matches(['.', '/'])[NAME.len() + 1..])
}
