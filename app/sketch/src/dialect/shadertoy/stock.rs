//! The inputs that the site provides, and what stands in for those that are not on this machine.

use std::path::{Path, PathBuf};

use shaderc_core::reflect::ViewDimension;

use crate::files;
use crate::model::{Content, Generated, Image, Input, Layout};

/// The kind of content that each stock file has, by the start of its name.
const STAND_INS: [(&str, Generated); 20] = [
    ("0a405623", Generated::SmallNoise),
    ("3083c722", Generated::SmallNoise),
    ("0c7bf5fe", Generated::Noise),
    ("f735bee5", Generated::Noise),
    ("cb49c003", Generated::BlueNoise),
    ("85a6d686", Generated::Bayer),
    ("08b42b43", Generated::Font),
    ("8de3a392", Generated::Landscape),
    ("1f7dca9c", Generated::Wood),
    ("95b90082", Generated::Rust),
    ("10eb4fe0", Generated::RockTiles),
    ("ad56fba9", Generated::Pebbles),
    ("fb918796", Generated::Lichen),
    ("e6e5631c", Generated::Stars),
    ("cd4c518b", Generated::Organic),
    ("92d7758c", Generated::Organic),
    ("79520a3d", Generated::Organic),
    ("3871e838", Generated::Organic),
    ("94284d43", Generated::Forest),
    ("0681c014", Generated::Forest),
];

/// The id of each stock file, by the start of its name.
#[rustfmt::skip]
const IDS: [(&str, u32); 41] = [
    ("10eb4fe0", 1), ("cd4c518b", 2), ("95b90082", 3), ("e6e5631c", 4), ("8de3a392", 5), ("1f7dca9c", 6),
    ("fb918796", 7), ("52d2a8f5", 8), ("bd646477", 9), ("92d7758c", 10), ("c3a071ec", 11), ("e81e818a", 12),
    ("3c33c415", 13), ("cbcbb5a6", 14), ("0a405623", 15), ("3083c722", 16), ("0c7bf5fe", 17), ("29de534e", 18),
    ("a6a1cf7a", 19), ("894a09f4", 20), ("ec8a6ea7", 21), ("585f9546", 22), ("793a1056", 23), ("488bd403", 24),
    ("550a8cce", 25), ("94284d43", 26), ("0681c014", 27), ("85a6d686", 28), ("3405e48f", 29), ("f735bee5", 30),
    ("d96b229e", 34), ("48e2d9ef", 35), ("35c87bcb", 36), ("27012b4e", 39), ("aea6b99d", 40), ("3871e838", 45),
    ("79520a3d", 46), ("ad56fba9", 47), ("8979352a", 48), ("08b42b43", 49), ("cb49c003", 14854),
];

/// The stock music or video at `path` on the site, if one of the `media` folders has it.
fn find_file(path: &str, media: &[PathBuf]) -> Option<PathBuf> {
    let name = &file_names(path, ViewDimension::D2)[0];
    media.iter().map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// The stock image, music or video at `path` on the site, from the first of the `media` folders that has it.
pub fn stock(path: &str, shape: ViewDimension, media: &[PathBuf]) -> Input {
    Input { stock: file_names(path, shape).into_iter().next(), ..file_or_stand_in(path, shape, media) }
}

/// The site's id for the stock file of this name.
pub fn stock_id(name: &str) -> Option<u32> {
    IDS.iter().find(|(start, _)| name.starts_with(start)).map(|&(_, id)| id)
}

fn file_or_stand_in(path: &str, shape: ViewDimension, media: &[PathBuf]) -> Input {
    let (names, file) = (file_names(path, shape), Path::new(path));
    if files::is_audio(file) {
        return Input::audio(Layout::Shadertoy, find_file(path, media));
    } else if files::is_video(file) {
        return find_file(path, media).map_or(Input::generated(Generated::Landscape), Input::file);
    }
    let folder = media.iter().find(|folder| folder.join(&names[0]).is_file()).or(media.first());
    let stand_in = match shape {
        ViewDimension::D3 => Generated::Noise,
        _ if let Some((_, known)) = STAND_INS.iter().find(|(start, _)| names[0].starts_with(start)) => *known,
        ViewDimension::Cube => Generated::Landscape,
        _ => Generated::Stone,
    };
    let files = folder.map(|folder| names.iter().map(|name| folder.join(name)).collect()).unwrap_or_default();
    Input::new(Content::Image(Image { files, stand_in: Some(stand_in), ..Image::default() }))
}

/// The last part of `path`, which cannot lead out of a folder; for a cube map, followed by its other five faces.
pub(crate) fn file_names(path: &str, shape: ViewDimension) -> Vec<String> {
    let last = path.rsplit(['/', '\\', ':']).next().unwrap_or_default().replace(char::is_control, "");
    let name = if last.trim_matches(['.', ' ']).is_empty() { "unnamed".into() } else { last };
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let faces = if shape == ViewDimension::Cube { 1..6 } else { 0..0 };
    [name.clone()].into_iter().chain(faces.map(|face| format!("{stem}_{face}{extension}"))).collect()
}
