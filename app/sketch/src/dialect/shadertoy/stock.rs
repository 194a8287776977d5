//! The inputs that the site provides, and what stands in for those that are not on this machine.

use std::path::{Path, PathBuf};

use shaderc_core::reflect::ViewDimension::{self, Cube, D2, D3};

use crate::files;
use crate::model::Generated::{self, *};
use crate::model::{Content, Image, Input, Layout};

/// Each stock file's id, shape, kind of content if a generated image is like it, and name. Of one kind, the most general
/// file comes first.
const FILES: [(u32, ViewDimension, Option<Generated>, &str); 41] = [
    (30, D2, Some(Noise), "f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png"),
    (16, D2, Some(SmallNoise), "3083c722c0c738cad0f468383167a0d246f91af2bfa373e9c5c094fb8c8413e0.png"),
    (5, D2, Some(Landscape), "8de3a3924cb95bd0e95a443fff0326c869f9d4979cd1d5b6e94e2a01f5be53e9.jpg"),
    (8, D2, Some(Stone), "52d2a8f514c4fd2d9866587f4d7b2a5bfa1a11a0e772077d7682deb8b3b517e5.jpg"),
    (1, D2, Some(RockTiles), "10eb4fe0ac8a7dc348a2cc282ca5df1759ab8bf680117e4047728100969e7b43.jpg"),
    (2, D2, Some(Organic), "cd4c518bc6ef165c39d4405b347b51ba40f8d7a065ab0e8d2e4f422cbc1e8a43.jpg"),
    (3, D2, Some(Rust), "95b90082f799f48677b4f206d856ad572f1d178c676269eac6347631d4447258.jpg"),
    (4, D2, Some(Stars), "e6e5631ce1237ae4c05b3563eda686400a401df4548d0f9fad40ecac1659c46c.jpg"),
    (6, D2, Some(Wood), "1f7dca9c22f324751f2a5a59c9b181dfe3b5564a04b724c657732d0bf09c99db.jpg"),
    (7, D2, Some(Lichen), "fb918796edc3d2221218db0811e240e72e340350008338b0c07a52bd353666a6.jpg"),
    (9, D2, None, "bd6464771e47eed832c5eb2cd85cdc0bfc697786b903bfd30f890f9d4fc36657.jpg"),
    (10, D2, Some(Organic), "92d7758c402f0927011ca8d0a7e40251439fba3a1dac26f5b8b62026323501aa.jpg"),
    (11, D2, None, "c3a071ecf273428bc72fc72b2dd972671de8da420a2d4f917b75d20e1c24b34c.ogv"),
    (12, D2, None, "e81e818ac76a8983d746784b423178ee9f6cdcdf7f8e8d719341a6fe2d2ab303.webm"),
    (13, D2, None, "3c33c415862bb7964d256f4749408247da6596f2167dca2c86cc38f83c244aa6.mp3"),
    (14, D2, None, "cbcbb5a6cfb55c36f8f021fbb0e3f69ac96339a39fa85cd96f2017a2192821b5.png"),
    (15, D2, Some(SmallNoise), "0a40562379b63dfb89227e6d172f39fdce9022cba76623f1054a2c83d6c0ba5d.png"),
    (17, D2, Some(Noise), "0c7bf5fe9462d5bffbd11126e82908e39be3ce56220d900f633d58fb432e56f5.png"),
    (18, D2, None, "29de534ed5e4a6a224d2dfffab240f2e19a9d95f5e39de8898e850efdb2a99de.mp3"),
    (19, D2, None, "a6a1cf7a09adfed8c362492c88c30d74fb3d2f4f7ba180ba34b98556660fada1.mp3"),
    (20, D2, None, "894a09f482fb9b2822c093630fc37f0ce6cfec02b652e4e341323e4b6e4a4543.mp3"),
    (21, D2, None, "ec8a6ea755d34600547a5353f21f0a453f9f55ff95514383b2d80b8d71283eda.mp3"),
    (22, Cube, Some(Landscape), "585f9546c092f53ded45332b343144396c0b2d70d9965f585ebc172080d8aa58.jpg"),
    (23, Cube, None, "793a105653fbdadabdc1325ca08675e1ce48ae5f12e37973829c87bea4be3232.png"),
    (24, Cube, None, "488bd40303a2e2b9a71987e48c66ef41f5e937174bf316d3ed0e86410784b919.jpg"),
    (25, Cube, None, "550a8cce1bf403869fde66dddf6028dd171f1852f4a704a465e1b80d23955663.png"),
    (26, Cube, Some(Forest), "94284d43be78f00eb6b298e6d78656a1b34e2b91b34940d02f1ca8b22310e8a0.png"),
    (27, Cube, Some(Forest), "0681c014f6c88c356cf9c0394ffe015acc94ec1474924855f45d22c3e70b5785.png"),
    (28, D2, Some(Bayer), "85a6d68622b36995ccb98a89bbb119edf167c914660e4450d313de049320005c.png"),
    (29, D2, None, "3405e48f74815c7baa49133bdc835142948381fbe003ad2f12f5087715731153.ogv"),
    (34, D2, None, "d96b229eeb7a08d53adfcf1ff89e54c9ffeebed193d317d1a01cc8125c0f5cca.mp3"),
    (35, D2, None, "48e2d9ef22ca6673330b8c38a260c87694d2bbc94c19fec9dfa4a1222c364a99.mp3"),
    (36, D2, None, "35c87bcb8d7af24c54d41122dadb619dd920646a0bd0e477e7bdc6d12876df17.webm"),
    (39, D3, Some(Noise), "27012b4eadd0c3ce12498b867058e4f717ce79e10a99568cca461682d84a4b04.bin"),
    (40, D3, Some(Noise), "aea6b99da1d53055107966b59ac5444fc8bc7b3ce2d0bbb6a4a3cbae1d97f3aa.bin"),
    (45, D2, Some(Organic), "3871e838723dd6b166e490664eead8ec60aedd6b8d95bc8e2fe3f882f0fd90f0.jpg"),
    (46, D2, Some(Organic), "79520a3d3a0f4d3caa440802ef4362e99d54e12b1392973e4ea321840970a88a.jpg"),
    (47, D2, Some(Pebbles), "ad56fba948dfba9ae698198c109e71f118a54d209c0ea50d77ea546abad89c57.png"),
    (48, D2, None, "8979352a182bde7c3c651ba2b2f4e0615de819585cc37b7175bcefbca15a6683.jpg"),
    (49, D2, Some(Font), "08b42b43ae9d3c0605da11d0eac86618ea888e62cdd9518ee8b9097488b31560.png"),
    (14854, D2, Some(BlueNoise), "cb49c003b454385aa9975733aff4571c62182ccdda480aaba9a8d250014f00ec.png"),
];

/// The stock music or video at `path` on the site, if one of the `media` folders has it.
fn find_file(path: &str, media: &[PathBuf]) -> Option<PathBuf> {
    let name = &file_names(path, D2)[0];
    media.iter().map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// The stock image, music or video at `path` on the site, from the first of the `media` folders that has it.
pub fn stock(path: &str, shape: ViewDimension, media: &[PathBuf]) -> Input {
    Input { stock: file_names(path, shape).into_iter().next(), ..file_or_stand_in(path, shape, media) }
}

/// The site's id for the stock file of this name, and its full name.
pub fn stock_file(name: &str) -> Option<(u32, &'static str)> {
    entry(name).map(|&(id, .., name)| (id, name))
}

/// The id and the name of the stock file that is most like a generated image.
pub fn stock_file_like(image: Generated, shape: ViewDimension) -> Option<(u32, &'static str)> {
    let of_shape = || FILES.iter().filter(|file| file.1 == shape);
    let wanted = if image == TestPattern { Landscape } else { image };
    let fallback = if shape == D2 { None } else { of_shape().next() };
    let found = of_shape().find(|file| file.2 == Some(wanted)).or(fallback);
    found.map(|&(id, .., name)| (id, name))
}

/// The first eight digits of a name are enough to tell the file.
fn entry(name: &str) -> Option<&'static (u32, ViewDimension, Option<Generated>, &'static str)> {
    FILES.iter().find(|file| name.starts_with(&file.3[..8]))
}

fn file_or_stand_in(path: &str, shape: ViewDimension, media: &[PathBuf]) -> Input {
    let (names, file) = (file_names(path, shape), Path::new(path));
    if files::is_audio(file) {
        return Input::audio(Layout::Shadertoy, find_file(path, media));
    } else if files::is_video(file) {
        return find_file(path, media).map_or(Input::generated(Landscape), Input::file);
    }
    let folder = media.iter().find(|folder| folder.join(&names[0]).is_file()).or(media.first());
    let stand_in = match shape {
        D3 => Noise,
        _ if let Some(&(_, _, Some(known), _)) = entry(&names[0]) => known,
        Cube => Landscape,
        _ => Stone,
    };
    let files = folder.map(|folder| names.iter().map(|name| folder.join(name)).collect()).unwrap_or_default();
    Input::new(Content::Image(Image { files, stand_in: Some(stand_in), ..Image::default() }))
}

/// The last part of `path`, which cannot lead out of a folder; for a cube map, followed by its other five faces.
pub(crate) fn file_names(path: &str, shape: ViewDimension) -> Vec<String> {
    let last = path.rsplit(['/', '\\', ':']).next().unwrap_or_default().replace(char::is_control, "");
    let name = if last.trim_matches(['.', ' ']).is_empty() { "unnamed".into() } else { last };
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let faces = if shape == Cube { 1..6 } else { 0..0 };
    [name.clone()].into_iter().chain(faces.map(|face| format!("{stem}_{face}{extension}"))).collect()
}

/// What the stock file of this name shows, such as "rock tiles", if that is known.
pub fn stock_title(name: &str) -> Option<String> {
    Some(serde_json::to_value(entry(name)?.2?).ok()?.as_str()?.replace('-', " "))
}
