//! The sketches among the built-in files.

use std::path::{Path, PathBuf};

use crate::files::built_in::{self, ROOT, read};
use crate::model::manifest;

const FIRST: &str = "dunes.frag";

/// The sketch that opens when none is named.
pub fn first() -> PathBuf {
    Path::new(ROOT).join(FIRST)
}

/// Every built-in sketch: the default one, then the others by name.
pub fn sketches() -> Vec<PathBuf> {
    let is_sketch = |path: &PathBuf| !built_in::is_library(path) && *path != built_in::templates();
    let mut sketches = Vec::from_iter(built_in::entries().filter(is_sketch));
    sketches.sort_by_key(|path| (*path != first(), path.clone()));
    sketches
}

/// The comment that a sketch's file or manifest opens with, up to the first blank line.
pub fn description(sketch: &Path) -> String {
    let bytes = read(sketch).or_else(|| read(&sketch.join(manifest::FILE_NAME))).unwrap_or_default();
    let text = String::from_utf8_lossy(bytes);
    let lines = text.lines().skip_while(|line| line.starts_with("#version"));
    let comments = lines.map_while(|line| line.strip_prefix("// ").or(line.strip_prefix("# ")));
    Vec::from_iter(comments).join(" ")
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
