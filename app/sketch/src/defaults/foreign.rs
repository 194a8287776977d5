//! Defaults that stand outside the GLSL: in a manifest, an ISF header or an `#iUniform` line.

use std::ops::Range;
use std::path::Path;

use super::{Change, Sources, constructor, list};
use crate::files;

/// Says whether it found a place.
pub(super) fn write(change: Change, sources: &mut Sources) -> bool {
    // A manifest overrides the shaders that it names.
    let (manifests, shaders): (Vec<_>, Vec<_>) =
        sources.iter_mut().partition(|(name, _)| files::extension(Path::new(name)) == "toml");
    let in_manifest = manifests.into_iter().map(|(_, text)| (manifest(text, change), text));
    let in_shader = shaders.into_iter().map(|(_, text)| (directive(text, change).or_else(|| isf(text, change)), text));
    let found = in_manifest.chain(in_shader).find_map(|(edit, text)| Some((edit?, text)));
    found.map(|((bytes, new), text)| text.replace_range(bytes, &new)).is_some()
}

type Edit = (Range<usize>, String);

/// As TOML and JSON write it.
fn plain((control, numbers): Change) -> String {
    let list = list(control.ty.scalar, numbers);
    if numbers.len() == 1 { list } else { format!("[{list}]") }
}

fn manifest(text: &str, change: Change) -> Option<Edit> {
    let document = toml_edit::Document::parse(text).ok()?;
    Some((document.get("values")?.get(&change.0.name)?.span()?, plain(change)))
}

/// `#iUniform TYPE NAME [= VALUE] [in { LOW, HIGH }] [step VALUE]`
fn directive(text: &str, (control, numbers): Change) -> Option<Edit> {
    text.match_indices("#iUniform").find_map(|(start, _)| {
        let is_first_on_line = text[..start].rsplit('\n').next()?.trim().is_empty();
        let line = text[start..].lines().next().filter(|_| is_first_on_line)?.split("//").next()?;
        let mut tokens = tokens(line).map(|bytes| (&line[bytes.clone()], bytes)).skip(2);
        let ((ty, _), (_, name)) = (tokens.next()?, tokens.next().filter(|(name, _)| *name == control.name)?);
        let old = tokens.take_while(|(token, _)| !["in", "step", ";"].contains(token)).last();
        let value = constructor(control.ty, numbers).replace(&control.ty.to_string(), ty);
        Some((start + name.end..start + old.map_or(name.end, |(_, last)| last.end), format!(" = {value}")))
    })
}

/// Sets `DEFAULT` in the header's object that has this `NAME`.
fn isf(text: &str, change: Change) -> Option<Edit> {
    let start = text.find("/*")? + 2;
    let header = &text[start..start + text[start..].find("*/")?];
    let is = |bytes: &Range<usize>, word: &str| header[bytes.clone()].trim_matches(['"', '\'']) == word;
    let inputs = members(header, header.find('{')?).into_iter().find(|(key, _)| is(key, "INPUTS"))?.1;
    members(header, inputs.start).into_iter().find_map(|(_, input)| {
        let members = members(header, input.start);
        let value = |wanted: &str| members.iter().find(|(key, _)| is(key, wanted)).map(|(_, value)| value.clone());
        let name = value("NAME").filter(|name| is(name, &change.0.name))?;
        let (bytes, key) = value("DEFAULT").map_or((name.end..name.end, ", \"DEFAULT\": "), |old| (old, ""));
        Some((start + bytes.start..start + bytes.end, format!("{key}{}", plain(change))))
    })
}

/// The keys and values of the JSON object that opens at `start`. The items of an array have empty keys.
fn members(json: &str, start: usize) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut members, mut depth, mut key, mut value) = (Vec::new(), 0, 0..0, None::<Range<usize>>);
    for bytes in tokens(&json[start..]).skip(1).map(|bytes| start + bytes.start..start + bytes.end) {
        match (&json[bytes.clone()], depth) {
            (":", 0) => key = value.take().unwrap_or_default(),
            (token @ ("," | "}" | "]"), 0) => {
                members.extend(value.take().map(|value| (std::mem::take(&mut key), value)));
                if token != "," {
                    break;
                }
            }
            (token, _) => {
                depth += i32::from(matches!(token, "{" | "[")) - i32::from(matches!(token, "}" | "]"));
                value = Some(value.map_or(bytes.start, |value| value.start)..bytes.end);
            }
        }
    }
    members
}

/// Strings, words and single signs.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut is_escaped = false;
        let length = match rest.chars().next()? {
            '"' => {
                rest[1..].find(|c| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = c == '\\';
                        c == '"'
                    }
                })? + 2
            }
            first if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            first => first.len_utf8(),
        };
        at = text.len() - rest.len() + length;
        Some(at - length..at)
    })
}
