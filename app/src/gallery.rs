//! The `shaders` folder, built into the binary. Its files are addressed by paths under [`ROOT`].

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::sketch::manifest;

static SHADERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../shaders");

pub(crate) const ROOT: &str = "<built-in>";
const FIRST: &str = "dunes.frag";
const LIBRARY: &str = "lib";

/// The sketch that opens when none is named.
pub(crate) fn first() -> PathBuf {
    Path::new(ROOT).join(FIRST)
}

/// Every sketch: the first, then the others by name.
pub(crate) fn sketches() -> Vec<PathBuf> {
    let mut names: Vec<&Path> = SHADERS.entries().iter().map(|entry| entry.path()).collect();
    names.retain(|&name| name != Path::new(LIBRARY));
    names.sort_by_key(|&name| (name != Path::new(FIRST), name));
    names.into_iter().map(|name| Path::new(ROOT).join(name)).collect()
}

/// The comment that its file or manifest opens with, up to the first blank line.
pub(crate) fn description(sketch: &Path) -> String {
    let bytes = read(sketch).or_else(|| read(&sketch.join(manifest::FILE_NAME))).unwrap_or_default();
    let text = String::from_utf8_lossy(bytes);
    let lines = text.lines().skip_while(|line| line.starts_with("#version"));
    let comments = lines.map_while(|line| line.strip_prefix("// ").or(line.strip_prefix("# ")));
    Vec::from_iter(comments).join(" ")
}

pub(crate) fn contains(path: &Path) -> bool {
    path.starts_with(ROOT)
}

pub(crate) fn is_folder(path: &Path) -> bool {
    inner(path).is_some_and(|inner| SHADERS.get_dir(inner).is_some())
}

pub(crate) fn read(path: &Path) -> Option<&'static [u8]> {
    Some(SHADERS.get_file(inner(path)?)?.contents())
}

/// The path within the folder, with `..` worked out.
pub(crate) fn inner(path: &Path) -> Option<PathBuf> {
    let mut inner = PathBuf::new();
    for part in path.strip_prefix(ROOT).ok()? {
        if part == ".." {
            inner.pop().then_some(())?;
        } else {
            inner.push(part);
        }
    }
    Some(inner)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_sketch_describes_itself_in_whole_sentences() {
        for sketch in super::sketches() {
            assert!(super::description(&sketch).ends_with('.'), "{}", sketch.display());
        }
    }
}
