//! Bonzomatic's OpenGL build: one shader, with its textures and MIDI controls in a `config.json` beside it.

use std::path::Path;

use shaderc_core::{Rules, Shader, Source, Stage, Version};

use super::clues::Clues;
use super::lenient_json::Document;
use super::parts;
use crate::error::Result;
use crate::files::{self, Files};
use crate::model::{Content, Draw, Feed, Format, Generated, Hints, Image, Input, Layout, Pass, Sketch, Work, Wrap};
use crate::request::Request;

const CONFIG: &str = "config.json";
const FRAME: &str = "frame";
const SPECTRA: [(&str, Layout); 3] =
    [("texFFT", Layout::Fft), ("texFFTSmoothed", Layout::FftSmoothed), ("texFFTIntegrated", Layout::FftIntegrated)];

const FEEDS: [(&str, Feed); 3] =
    [("fGlobalTime", Feed::Time), ("fFrameTime", Feed::Delta), ("v2Resolution", Feed::Resolution)];

/// The generated images that stand in for the textures that come with Bonzomatic.
const STOCK: [(&str, Generated); 6] = [
    ("texChecker", Generated::TestPattern),
    ("texNoise", Generated::Stone),
    ("texTex1", Generated::Stone),
    ("texTex2", Generated::Landscape),
    ("texTex3", Generated::Stone),
    ("texTex4", Generated::Landscape),
];

/// The number of images in `computeTex`, and in `computeTexBack`.
const COMPUTE_IMAGES: u32 = 3;

const IMAGE_WRITES: [&str; 9] = [
    "imageStore",
    "imageAtomicAdd",
    "imageAtomicMin",
    "imageAtomicMax",
    "imageAtomicAnd",
    "imageAtomicOr",
    "imageAtomicXor",
    "imageAtomicExchange",
    "imageAtomicCompSwap",
];

/// Moves what the last frame stored in one image of `computeTex` to `computeTexBack`, and clears it for this frame.
const HAND_BACK: &str = "#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32ui) uniform uimage2D computeTex[3], computeTexBack[3];
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    imageStore(computeTexBack[SHADEPAD_IMAGE], at, imageLoad(computeTex[SHADEPAD_IMAGE], at));
    imageStore(computeTex[SHADEPAD_IMAGE], at, uvec4(0));
}
";

pub(crate) fn recognise(clues: &Clues) -> bool {
    clues.has_uniform("float", "fGlobalTime") || clues.has_uniform("vec2", "v2Resolution")
}

pub(crate) fn read(source: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    request.source.refuse_companions()?;
    let mut sketch = Sketch { name: files::stem(&request.source.path), ..Sketch::default() };
    sketch
        .inputs
        .extend(SPECTRA.map(|(name, layout)| (name.into(), parts::linear(Input::audio(layout, None), Wrap::Repeat))));
    sketch.inputs.extend(STOCK.map(|(name, generated)| (name.into(), texture(Image { generated, ..srgb_image() }))));
    sketch.inputs.insert("texPreviousFrame".into(), Input::target(FRAME));

    let (folder, clues) = (files::folder_of(&request.source.path), Clues::new(&source.text));
    if files.exists(&folder.join(CONFIG)) {
        let config = files.source(&folder.join(CONFIG))?;
        configure(&mut sketch, &Document::parse(&config, 0..config.text.len())?, &clues, folder);
    }
    // An event's template declares the images for every shader, and most never touch them.
    if clues.mentions("computeTex") && IMAGE_WRITES.iter().any(|name| clues.mentions(name)) {
        sketch.passes.extend((0..COMPUTE_IMAGES).map(hand_back));
    }

    let mut pass = Pass::new("main", vec![Shader::new(Stage::Fragment, source)], Work::Draw(Draw::over(FRAME)));
    // These shaders are written live, and may rely on whatever the driver at the event accepted.
    pass.options.rules = Rules::Lenient(Version::Desktop(410));
    pass.feed(FEEDS);
    sketch.passes.push(pass);
    sketch.add_target(parts::target(FRAME, Format::RGBA8));
    parts::show_opaque(&mut sketch, FRAME);
    Ok(sketch)
}

fn hand_back(image: u32) -> Pass {
    let shader = Shader::new(Stage::Compute, Source::new("<computeTex swap>", HAND_BACK));
    let mut pass = Pass::new(format!("<computeTex swap {image}>"), vec![shader], Work::Compute(None));
    pass.options.defines.push(("SHADEPAD_IMAGE".into(), image.to_string()));
    pass
}

/// One configuration serves many shaders, so only what this one mentions is taken from it.
fn configure(sketch: &mut Sketch, config: &Document, clues: &Clues, folder: &Path) {
    let section = |key| config.root.get(key).entries().filter(|(name, _)| clues.mentions(name));
    for (name, path) in section("textures").filter_map(|(name, path)| Some((name, path.text()?))) {
        let input = texture(Image { files: vec![files::resolve(folder, &path)], ..srgb_image() });
        sketch.inputs.insert(name.into(), Input { origin: Some(config.place(&path)), ..input });
    }
    for (name, number) in section("midi") {
        let midi_control = number.number().map(|number| number as u8);
        sketch.hints.insert(name.into(), Hints { ranges: vec![[0.0, 1.0]], midi_control, ..Hints::default() });
    }
}

fn srgb_image() -> Image {
    Image { srgb: true, ..Image::default() }
}

fn texture(image: Image) -> Input {
    parts::linear(Input::new(Content::Image(Image { flip: Some(false), ..image })), Wrap::Repeat)
}
