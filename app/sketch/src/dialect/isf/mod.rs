//! The Interactive Shader Format, versions 1 and 2: a fragment shader that opens with a description in JSON.

mod header;

use std::fmt::Write;
use std::path::Path;

use shaderc_core::{Shader, Source, Stage};

use self::header::{Buffer, Header, Import, Kind};
use super::clues::Clues;
use super::{parts, stage_of};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::model::{
    Content, Draw, Feed, Format, Generated, Geometry, Image, Input, Layout, Pass, Schedule, Sketch, Target, Work, Wrap,
};
use crate::request::Request;

const KEYS: [&str; 5] = ["ISFVSN", "INPUTS", "PASSES", "CATEGORIES", "IMPORTED"];
const HOST_NAMES: [&str; 3] = ["RENDERSIZE", "isf_FragNormCoord", "vv_FragNormCoord"];
const VERTEX_EXTENSIONS: [&str; 4] = ["vs", "vert", "VS", "VERT"];
/// The pictures that a filter or a transition works on.
const SUBJECTS: [&str; 3] = ["inputImage", "startImage", "endImage"];

const FEEDS: [(&str, Feed); 5] = [
    ("RENDERSIZE", Feed::Resolution),
    ("TIME", Feed::Time),
    ("TIMEDELTA", Feed::DeltaAfterFirst),
    ("DATE", Feed::CalendarDate),
    ("FRAMEINDEX", Feed::Frame),
];

const PRELUDE: &str = include_str!("prelude.glsl");
const VERTEX_PRELUDE: &str = "attribute vec4 shadepad_position;
void isf_vertShaderInit() {
    gl_Position = shadepad_position;
    isf_FragNormCoord = 0.5 * shadepad_position.xy + 0.5;
}
";
const USUAL_VERTEX: &str = "void main() { isf_vertShaderInit(); }\n";

pub(crate) fn recognise(text: &str, clues: &Clues) -> bool {
    header::find(text).is_some_and(|span| {
        let json = text[span].to_uppercase();
        KEYS.iter().any(|key| json.contains(key)) || HOST_NAMES.iter().any(|name| clues.expects(name))
    })
}

/// The pictures among its companions are its image inputs, in order.
pub(crate) fn read(fragment: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let header = Header::read(&fragment)?;
    let mut sketch = Sketch { name: files::stem(&request.source.path), ..Sketch::default() };
    bind_inputs(&mut sketch, &header, request)?;
    for name in
        SUBJECTS.into_iter().filter(|&name| request.overrides.textures.iter().all(|choice| choice.sampler != name))
    {
        fit_to_screen(&mut sketch, name);
    }
    for buffer in &header.buffers {
        sketch.add_target(target(buffer));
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
    let mut companions = request.source.companions.iter().filter(|path| !is_vertex(path));
    for port in &header.inputs {
        let input = match port.kind {
            Kind::Value(_) => {
                sketch.hints.insert(port.name.clone(), port.hints.clone());
                continue;
            }
            Kind::Image => companions.next().map(|path| image(path)).transpose()?.or(stand_ins.next()),
            Kind::Spectrum => Some(Input::audio(Layout::Spectrum(port.width), None)),
            Kind::Waveform => Some(Input::audio(Layout::Waveform(port.width), None)),
        };
        sketch.inputs.extend(input.map(|input| (port.name.clone(), parts::linear(input, Wrap::Clamp))));
    }
    let folder = files::folder_of(&request.source.path);
    sketch.inputs.extend(header.imports.iter().map(|import| (import.name.clone(), imported(import, folder))));
    companions.next().map_or(Ok(()), |extra| Err(Error::in_file(extra, "the shader has no image input left for it")))
}

/// Hosts draw a filter at the size of its picture, and many shaders count on that when they read it by the pixel.
fn fit_to_screen(sketch: &mut Sketch, name: &str) {
    let Some(input) = sketch.inputs.get_mut(name) else { return };
    let fitted = format!("<fitted {name}>");
    let image = std::mem::replace(input, Input::target(&fitted));

    let shader = Shader::new(Stage::Fragment, Source::new("<ISF picture>", include_str!("fit.glsl")));
    let mut pass = Pass::new(&fitted, vec![shader], Work::Draw(Draw::over(&fitted)));
    pass.schedule = Schedule::Once;
    pass.feed(FEEDS);
    pass.inputs.insert("picture".into(), Input { sampling: image.sampling.with_mipmaps(), ..image });
    sketch.passes.push(pass);
    sketch.add_target(parts::target(fitted, Format::RGBA16F));
}

fn image(path: &Path) -> Result<Input> {
    parts::media(path).ok_or_else(|| Error::in_file(path, "is not a picture"))
}

fn imported(import: &Import, folder: &Path) -> Input {
    let files = import.paths.iter().map(|path| files::resolve(folder, path)).collect();
    let input = Input::new(Content::Image(Image { files, ..Image::default() }));
    Input { origin: Some(import.origin.clone()), ..parts::linear(input, Wrap::Clamp) }
}

fn is_vertex(path: &Path) -> bool {
    stage_of(path).is_ok_and(|stage| stage == Stage::Vertex)
}

/// Unless one is given, the vertex shader has the name of the fragment shader.
fn vertex_source(request: &Request, files: &mut Files) -> Result<Source> {
    let given = request.source.companions.iter().find(|path| is_vertex(path)).cloned();
    let mut usual = VERTEX_EXTENSIONS.iter().map(|extension| request.source.path.with_extension(extension));
    match given.or_else(|| usual.find(|path| *path != request.source.path && files.exists(path))) {
        Some(path) => files.source(&path),
        None => Ok(Source::new("<ISF vertex shader>", USUAL_VERTEX)),
    }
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
    for port in &header.inputs {
        if let Kind::Value(ty) = port.kind {
            _ = writeln!(text, "uniform {ty} {};", port.name);
        }
    }
    for (ty, name) in samplers(header) {
        _ = writeln!(text, "uniform {ty} {name};");
        _ = writeln!(text, "uniform vec4 _{name}_imgRect;\nuniform vec2 _{name}_imgSize;\nuniform bool _{name}_flip;");
    }
    text
}

/// The type and the name of each.
fn samplers(header: &Header) -> impl Iterator<Item = (&str, &String)> {
    let inputs = header.inputs.iter().filter(|port| !matches!(port.kind, Kind::Value(_))).map(|port| &port.name);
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
