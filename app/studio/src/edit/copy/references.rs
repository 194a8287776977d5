//! Finds the paths that are written in a text, other than those of `#include`.
//!
//! Manifests, ISF headers, Bonzomatic's configuration and VS Code's directives all put them in quotes, and glsl-canvas
//! in the comment on a sampler. Whether such a string is a path shows in whether it leads to a file of the sketch.

use std::ops::Range;

/// The bytes of each string that may be a path, and the path that it would be.
pub(super) fn candidates(text: &str) -> Vec<(Range<usize>, String)> {
    let (mut found, mut line_start) = (Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        for quote in ['"', '\''] {
            let marks = Vec::from_iter(line.match_indices(quote).map(|(at, _)| line_start + at));
            for &[open, close] in marks.as_chunks().0 {
                let written = &text[open + 1..close];
                // JSON and TOML have the same escapes, as far as paths need them.
                let path: String = serde_json::from_str(&text[open..=close]).unwrap_or_else(|_| written.into());
                match path.strip_prefix("file://") {
                    Some(path) if written.starts_with("file://") => {
                        found.push((open + 1 + "file://".len()..close, path.into()));
                    }
                    _ => found.push((open + 1..close, path)),
                }
            }
        }
        if let Some((code, comment)) = line.split_once("//")
            && code.contains("sampler2D")
            && let Some(path) = comment.trim().split([' ', '?']).next()
        {
            let start = line_start + line.len() - comment.trim_start().len();
            found.push((start..start + path.len(), path.into()));
        }
        line_start += line.len();
    }
    found.retain(|(_, path)| !path.is_empty());
    found
}
