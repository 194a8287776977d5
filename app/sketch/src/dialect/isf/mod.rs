//! The Interactive Shader Format, versions 1 and 2: a fragment shader that opens with a description in JSON.

mod header;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use shaderc_core::{Shader, Source, Stage};

use self::header::{Buffer, Header, Import, Kind, PRELUDE};
use super::clues::Clues;
use super::fitting;
use super::parts;
use super::uniforms::ISF_INPUT;
use crate::error::Result;
use crate::files::{self, Files};
use crate::model::{
    Content, Draw, Feed, Format, Generated, Geometry, Image, Input, Layout, Pass, Sketch, Target, Work, Wrap,
};
use crate::request::Request;

const KEYS: [&str; 5] = ["ISFVSN", "INPUTS", "PASSES", "CATEGORIES", "IMPORTED"];
const HOST_NAMES: [&str; 3] = ["RENDERSIZE", "isf_FragNormCoord", "vv_FragNormCoord"];
const VERTEX_EXTENSIONS: [&str; 4] = ["vs", "vert", "VS", "VERT"];
/// The images that a filter or a transition works on.
const FILTER_INPUTS: [&str; 3] = [ISF_INPUT, "startImage", "endImage"];

const FEEDS: [(&str, Feed); 5] = [
    ("RENDERSIZE", Feed::Resolution),
    ("TIME", Feed::Time),
    ("TIMEDELTA", Feed::DeltaAfterFirst),
    ("DATE", Feed::CalendarDate),
    ("FRAMEINDEX", Feed::Frame),
];

const VERTEX_PRELUDE: &str = "attribute vec4 shadepad_position;
void isf_vertShaderInit() {
    gl_Position = shadepad_position;
    isf_FragNormCoord = 0.5 * shadepad_position.xy + 0.5;
}
";
const DEFAULT_VERTEX: &str = "void main() { isf_vertShaderInit(); }\n";

pub(crate) fn recognise(text: &str, clues: &Clues) -> bool {
    header::find(text).is_some_and(|span| {
        let json = text[span].to_uppercase();
        KEYS.iter().any(|key| json.contains(key)) || HOST_NAMES.iter().any(|name| clues.expects(name))
    })
}

/// The images among the companion files are the shader's image inputs, in order.
pub(crate) fn read(fragment: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let header = Header::read(&fragment)?;
    let mut sketch = Sketch { name: files::stem(&request.source.path), ..Sketch::default() };
    sketch.credits.extend(header.credit.as_ref().map(|credit| format!("{}: {credit}", sketch.name)));
    bind_inputs(&mut sketch, &header, request)?;
    for name in FILTER_INPUTS {
        if request.overrides.textures.iter().all(|choice| choice.sampler != name) {
            fitting::fit_to_screen(&mut sketch, name);
        }
    }
    for buffer in &header.buffers {
        sketch.add_target(target(buffer));
        // Every pass is compiled from the same code, so each might read what a later one drew in the last frame.
        sketch.passes.extend((!buffer.is_persistent).then(|| parts::clear(&buffer.name)));
    }
    if header.passes.iter().any(|entry| entry.buffer.is_none()) {
        sketch.add_target(Target::new(Sketch::SCREEN));
    }

    let shaders = shaders(&header, vertex_source(request, files)?, fragment);
    for (index, entry) in (0..).zip(&header.passes) {
        let buffer = entry.buffer.map(|index| &header.buffers[index]);
        let output = buffer.map_or(Sketch::SCREEN, |buffer| &buffer.name);
        let draw = Draw {
            geometry: Geometry::QUAD,
            clear: buffer.is_none_or(|buffer| !buffer.is_persistent).then_some([0.0; 4]),
            ..Draw::over(output)
        };
        let mut pass = Pass::new(format!("pass{index}"), shaders.clone(), Work::Draw(draw));
        feed(&mut pass, index, &header);
        sketch.passes.push(pass);
        sketch.screen = Some(output.into());
    }
    Ok(sketch)
}

fn target(buffer: &Buffer) -> Target {
    let format = if buffer.is_float { Format::RGBA32F } else { Format::RGBA8 };
    Target { size: buffer.size.clone(), origin: Some(buffer.origin.clone()), ..parts::target(&buffer.name, format) }
}

fn bind_inputs(sketch: &mut Sketch, header: &Header, request: &Request) -> Result<()> {
    // The two ends of a transition must differ for it to show.
    let mut stand_ins = [Generated::Landscape, Generated::TestPattern].into_iter().cycle().map(Input::generated);
    let images = header.inputs.iter().filter(|entry| entry.kind == Kind::Image).map(|entry| entry.name.as_str());
    let mut given = parts::bind_in_order(images, &request.source.companions)?.into_iter();
    for entry in &header.inputs {
        let input = match entry.kind {
            Kind::Value(_) => {
                sketch.hints.insert(entry.name.clone(), entry.hints.clone());
                sketch.default_sites.insert(entry.name.clone(), entry.default_site.clone());
                continue;
            }
            Kind::Image => given.next().map(|(_, input)| input).or(stand_ins.next()),
            Kind::Spectrum => Some(Input::audio(Layout::Spectrum(entry.audio_width), None)),
            Kind::Waveform => Some(Input::audio(Layout::Waveform(entry.audio_width), None)),
        };
        if let Some(input) = input {
            sketch.inputs.insert(entry.name.clone(), parts::linear(input, Wrap::Clamp));
        }
    }
    let folder = files::folder_of(&request.source.path);
    sketch.inputs.extend(header.imports.iter().map(|import| (import.name.clone(), imported(import, folder))));
    Ok(())
}

/// Whether a shader has an input for the image that it works on.
pub(super) fn is_filter(source: &Source) -> bool {
    let is_input =
        |entry: &header::InputEntry| entry.kind == Kind::Image && FILTER_INPUTS.contains(&entry.name.as_str());
    Header::read(source).is_ok_and(|header| header.inputs.iter().any(is_input))
}

fn imported(import: &Import, folder: &Path) -> Input {
    let files = import.paths.iter().map(|path| files::resolve(folder, path)).collect();
    let input = Input::new(Content::Image(Image { files, ..Image::default() }));
    Input { origin: Some(import.origin.clone()), ..parts::linear(input, Wrap::Clamp) }
}

/// Unless one is given, the vertex shader has the name of the fragment shader.
fn vertex_source(request: &Request, files: &mut Files) -> Result<Source> {
    let given = request.source.companions.iter().find(|path| parts::is_vertex(path)).cloned();
    match given.or_else(|| vertex_beside(&request.source.path, files)) {
        Some(path) => files.source(&path),
        None => Ok(Source::new("<ISF vertex shader>", DEFAULT_VERTEX)),
    }
}

pub(crate) fn vertex_beside(fragment: &Path, files: &mut Files) -> Option<PathBuf> {
    let mut paths = VERTEX_EXTENSIONS.iter().map(|extension| fragment.with_extension(extension));
    paths.find(|path| path != fragment && files.exists(path))
}

fn shaders(header: &Header, vertex: Source, fragment: Source) -> Vec<Shader> {
    let prelude = Source::new("<ISF prelude>", PRELUDE.to_owned() + &declarations(header));
    let start = Source::new("<ISF vertex prelude>", VERTEX_PRELUDE);
    vec![
        Shader { stage: Stage::Vertex, sources: vec![prelude.clone(), start, vertex] },
        Shader { stage: Stage::Fragment, sources: vec![prelude, fragment] },
    ]
}

fn declarations(header: &Header) -> String {
    let mut text = String::new();
    for entry in &header.inputs {
        if let Kind::Value(ty) = entry.kind {
            _ = writeln!(text, "uniform {ty} {};", entry.name);
        }
    }
    for (ty, name) in samplers(header) {
        _ = writeln!(text, "uniform {ty} {name};");
        _ = writeln!(text, "uniform vec4 _{name}_imgRect;\nuniform vec2 _{name}_imgSize;\nuniform bool _{name}_flip;");
    }
    text
}

/// The GLSL type and the name of each sampler.
fn samplers(header: &Header) -> impl Iterator<Item = (&str, &String)> {
    let inputs = header.inputs.iter().filter(|entry| !matches!(entry.kind, Kind::Value(_))).map(|entry| &entry.name);
    let flat = inputs.chain(header.buffers.iter().map(|buffer| &buffer.name)).map(|name| ("sampler2D", name));
    let ty = |import: &Import| if import.is_cube { "samplerCube" } else { "sampler2D" };
    flat.chain(header.imports.iter().map(move |import| (ty(import), &import.name)))
}

fn feed(pass: &mut Pass, index: u32, header: &Header) {
    pass.feed(FEEDS);
    pass.feed([("PASSINDEX", Feed::constant(&[index.into()]))]);
    for (_, name) in samplers(header) {
        let size = Feed::TextureSize(name.clone());
        pass.feeds.extend([
            (format!("_{name}_imgRect"), Feed::List(vec![Feed::constant(&[0.0; 2]), size.clone()])),
            (format!("_{name}_imgSize"), size),
            (format!("_{name}_flip"), Feed::constant(&[0.0])),
        ]);
    }
}
