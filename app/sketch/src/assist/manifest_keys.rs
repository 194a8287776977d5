//! Completes the keys of a manifest, and the values of those that have a fixed choice.

use shaderc_core::assist::{Item, ItemKind};

use crate::model::Format;

/// A key, what it means, and the words that it can have as its value.
type Key = (&'static str, &'static str, &'static str);

const KINDS: &str = "flat cube volume array";
const FLAGS: &str = "true false";

pub(super) const TOP_LEVEL: &[Key] = &[
    ("format", "The manifest's format, which is 1", ""),
    ("name", "The sketch's title", ""),
    ("common", "A file that is read before every shader", ""),
    ("screen", "The render target to show", ""),
    ("step_rate", "The steps that a simulation takes in a second", "unlimited"),
    ("pass", "A pass, which begins with [[pass]]", ""),
    ("author", "Who made the sketch, for a baked page", ""),
    ("license", "The sketch's licence, for a baked page", ""),
    ("camera", "The camera's default eye, target and fov", ""),
    ("textures", "What samplers read, in all passes", ""),
    ("images", "The sizes of storage images", ""),
    ("buffers", "The lengths of storage buffers", ""),
    ("values", "Default values of uniforms", ""),
    ("feeds", "Connects uniforms to built-in values", ""),
];

pub(super) const PASS: &[Key] = &[
    ("fragment", "The fragment shader's file", ""),
    ("vertex", "The vertex shader's file", ""),
    ("compute", "The compute shader's file", ""),
    ("name", "The name of the pass and of its render target", ""),
    (
        "dialect",
        "The fragment shader's convention",
        "glsl shadertoy isf glslviewer vscode bonzomatic sandbox twigl p5 transition kodelife",
    ),
    ("size", "A fraction of the final image, or [width, height] in pixels", ""),
    ("format", "The render target's image format", ""),
    ("kind", "The render target's shape", KINDS),
    ("outputs", "The render targets that the pass draws to", ""),
    ("once", "Runs the pass on frame 0, and when it changes", FLAGS),
    ("repeat", "Runs the pass this many times in a row", ""),
    (
        "transition",
        "A GL Transition that takes the place of the cross-fade where the pass's scene overlaps another",
        "",
    ),
    ("sound", "Plays the shader's `mainSound`, even if it also has `mainImage`", FLAGS),
    ("bypass", "Skips the pass: its readers get the image of the pass before", FLAGS),
    ("standalone", "The pass reads no common file, and shares no control", FLAGS),
    ("defines", "Macros for this pass", ""),
    ("textures", "What samplers read, in this pass", ""),
    ("vertices", "The number of vertices", ""),
    ("shape", "A built-in mesh", "quad plane cube sphere torus"),
    ("mesh", "A mesh file", ""),
    ("instances", "The number of instances", ""),
    ("topology", "What the vertices form", "triangles triangle-strip lines line-strip points"),
    ("cull", "The faces that are left out", "none back front"),
    ("blend", "How the output combines with the render target", "none alpha premultiplied add"),
    ("depth", "Whether to use a depth buffer", FLAGS),
    ("clear", "A colour to clear to, or false", FLAGS),
];

pub(super) const TEXTURE: &[Key] = &[
    ("file", "An image, video or audio file", ""),
    ("files", "One image for each layer or cube face", ""),
    ("pass", "A render target or a storage image", ""),
    (
        "builtin",
        "A built-in input",
        "keyboard audio webcam silence test-pattern noise small-noise blue-noise bayer font stone wood rust rock-tiles pebbles lichen organic stars forest landscape nothing",
    ),
    ("stock", "One of Shadertoy's stock files", ""),
    ("kind", "The texture's shape", KINDS),
    ("filter", "How texels are interpolated", "linear nearest"),
    ("wrap", "What lies beyond the edges", "repeat clamp mirror"),
    ("mipmaps", "Whether the texture has mipmaps", FLAGS),
    ("flip", "Whether the image's top row is at v = 1", FLAGS),
    ("srgb", "Decodes sRGB to linear", FLAGS),
    ("red_only", "Green and blue read as 0", FLAGS),
];

pub(super) const CAMERA: &[Key] = &[
    ("eye", "Where the camera is", ""),
    ("target", "The point that it looks at", ""),
    ("fov", "The vertical field of view, in degrees", ""),
];

/// What could stand in place of the word that ends at `byte`.
pub fn manifest_completions(text: &str, byte: usize) -> Vec<Item> {
    let before = &text[..text.floor_char_boundary(byte)];
    let (earlier, line) = before.rsplit_once('\n').unwrap_or(("", before));
    let header = earlier.lines().rev().map(str::trim).find(|line| line.starts_with('['));
    let mut path = Vec::from_iter(header.into_iter().flat_map(|it| it.split(']').take(1)).flat_map(names));

    // The keys that lead to the cursor: one list for each inline table that is open, and then the one being typed.
    let (mut open, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, character) in line.char_indices() {
        match character {
            '"' | '\'' if quote.is_none_or(|open| open == character) => quote = quote.xor(Some(character)),
            _ if quote.is_some() => {}
            '#' => return Vec::new(),
            '{' => open.push(&line[std::mem::replace(&mut start, at + 1)..at]),
            '}' => _ = open.pop(),
            ',' => start = at + 1,
            _ => {}
        }
    }
    if line.trim_start().starts_with('[') {
        path.clear();
    }
    let (key, is_value) = line[start..].split_once('=').map_or((&line[start..], false), |(key, _)| (key, true));
    path.extend(
        open.into_iter().flat_map(|entry| entry.split('=').take(1)).flat_map(names).filter(|it| !it.is_empty()),
    );
    path.extend(names(key));
    let last = path.pop().unwrap_or_default();
    let keys = match path[..] {
        [] => TOP_LEVEL,
        ["pass"] => PASS,
        ["camera"] => CAMERA,
        ["textures", _] | ["pass", "textures", _] => TEXTURE,
        _ => &[],
    };
    if !is_value {
        let item = |&(name, meaning, _): &Key| Item::new(ItemKind::Member, name, meaning);
        return keys.iter().map(item).collect();
    }
    let words = match keys.iter().find(|key| key.0 == last) {
        Some(("format", ..)) if path == ["pass"] => Format::names().collect(),
        Some(&(.., words)) if (words == FLAGS) == quote.is_none() => words.split_whitespace().collect(),
        _ => Vec::new(),
    };
    words.into_iter().map(|word| Item::new(ItemKind::Keyword, word, word)).collect()
}

/// The parts of a dotted key or of a header.
fn names(key: &str) -> impl Iterator<Item = &str> {
    key.split('.').map(|name| name.trim_matches(|c: char| c.is_whitespace() || "[]\"'".contains(c)))
}
