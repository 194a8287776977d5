//! Asks the compiler about a place in one of a sketch's texts. The built-in editor and the language server share it.

mod literals;
mod manifest_keys;
mod references;
mod signs;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

use shaderc_core::assist::{Cursor, Item};
use shaderc_core::{Fix, Source};

pub use self::literals::{Colour, Number, characters};
pub use self::manifest_keys::manifest_completions;
pub use self::references::{Reference, References, Renamed, is_name};
pub use self::signs::{signed_tokens, with_sign};
use crate::dialect;
use crate::error::catch_panic;
use crate::files::Files;
use crate::request::Request;

/// A place in a file, or in a tab of Shadertoy's JSON.
#[derive(Clone, Copy)]
pub struct SourcePosition<'a> {
    pub file: &'a Path,
    pub tab: Option<&'a str>,
    pub byte: usize,
}

/// Asks `question` of the first shader that reads the text and has an answer, with its dialect's prelude and its
/// macros.
pub fn ask<T>(
    request: &Request,
    position: SourcePosition,
    question: impl Fn(Cursor, &mut Files) -> Option<T>,
) -> Option<T> {
    let attempt = || {
        let mut files = request.source.files();
        // A file keeps the name under which it is first read.
        let whole = files.source(position.file).ok()?;
        let name = format!("{}{}", whole.name, position.tab.unwrap_or_default());
        let sketch = dialect::open(request, &mut files).ok()?;
        let shaders =
            sketch.passes.iter().flat_map(|pass| pass.shaders.iter().map(move |shader| (shader, &pass.options)));
        let own = |sources: &'_ [Source]| sources.iter().position(|source| source.name == name);
        let mut shaders = Vec::from_iter(shaders);
        shaders.sort_by_key(|(shader, _)| own(&shader.sources).is_none());
        shaders.into_iter().find_map(|(shader, options)| {
            let text = own(&shader.sources).map_or(&whole.text, |index| &shader.sources[index].text);
            question(Cursor::new(shader, options, &name, text, position.byte), &mut files)
        })
    };
    catch_panic(attempt).ok().flatten()
}

/// Keeps one completion for all overloads, and none for a built-in that the user's name hides.
pub fn first_of_each_name(mut items: Vec<Item>) -> Vec<Item> {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.name.clone()));
    items
}

pub fn fix_label(fix: &Fix) -> String {
    match (fix.location.length, fix.replacement.trim()) {
        (_, "") => "Remove it".into(),
        (0, new) => format!("Insert {new}"),
        (_, new) => format!("Change to {new}"),
    }
}
