//! The inputs that the site provides, and what stands in for those that are not on this machine.

use std::path::{Path, PathBuf};

use shaderc_core::reflect::ViewDimension;

use crate::files;
use crate::model::{Content, Generated, Image, Input, Layout};

/// The stock files whose exact kind of content shaders rely on, by the start of their names.
const STAND_INS: [(&str, Generated); 8] = [
    ("0a405623", Generated::SmallNoise),
    ("3083c722", Generated::SmallNoise),
    ("0c7bf5fe", Generated::Noise),
    ("f735bee5", Generated::Noise),
    ("cb49c003", Generated::BlueNoise),
    ("85a6d686", Generated::Bayer),
    ("08b42b43", Generated::Font),
    ("8de3a392", Generated::Landscape),
];

/// The stock music or video at `path` on the site, if one of the `media` folders has it.
fn find_file(path: &str, media: &[PathBuf]) -> Option<PathBuf> {
    let name = &file_names(path, ViewDimension::D2)[0];
    media.iter().map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// The stock image, music or video at `path` on the site, from the first of the `media` folders that has it.
pub fn stock(path: &str, shape: ViewDimension, media: &[PathBuf]) -> Input {
    let (names, file) = (file_names(path, shape), Path::new(path));
    if files::is_audio(file) {
        return Input::audio(Layout::Shadertoy, find_file(path, media));
    } else if files::is_video(file) {
        return find_file(path, media).map_or(Input::generated(Generated::Landscape), Input::file);
    }
    let folder = media.iter().find(|folder| folder.join(&names[0]).is_file()).or(media.first());
    let stand_in = match shape {
        ViewDimension::Cube => Generated::Landscape,
        ViewDimension::D3 => Generated::Noise,
        _ => STAND_INS.iter().find(|(start, _)| names[0].starts_with(start)).map_or(Generated::Stone, |entry| entry.1),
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
