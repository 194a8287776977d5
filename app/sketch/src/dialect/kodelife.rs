//! The text of a KodeLife fragment shader, with the parameters that a new project has.

use shaderc_core::Source;

use super::clues::Clues;
use super::{glsl, parts};
use crate::error::Result;
use crate::files::{self, Files};
use crate::model::{Feed, Format, Generated, Input, Sketch};
use crate::request::Request;

const TEXTURES: [&str; 4] = ["texture0", "texture1", "texture2", "texture3"];

const FEEDS: [(&str, Feed); 4] =
    [("time", Feed::Time), ("resolution", Feed::Resolution), ("mouse", Feed::PointerShare), ("spectrum", Feed::Bands)];

pub(crate) fn recognise(clues: &Clues) -> bool {
    let has_samplers = clues.has_uniform("sampler2D", "prevFrame") && clues.has_uniform("sampler2D", "prevPass");
    let has_parameters = has_samplers || clues.has_uniform("vec3", "spectrum");
    has_parameters && (clues.mentions("inData") || clues.has_uniform("float", "time"))
}

pub(crate) fn read(source: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let mut sketch = glsl::read(source, request, files)?;
    sketch.inputs.extend(parts::bind_in_order(TEXTURES, &request.source.companions)?);
    sketch.inputs.insert("prevFrame".into(), Input::target(Sketch::SCREEN));
    // The shader is the first pass of its project.
    sketch.inputs.insert("prevPass".into(), Input::generated(Generated::Nothing));
    sketch.passes[0].feed(FEEDS);
    let has_mesh = request.source.companions.iter().any(|path| files::is_mesh(path));
    sketch.passes[0].feed([("mvp", if has_mesh { Feed::ModelViewProjection } else { Feed::identity(4) })]);
    // Feedback effects rely on the rounding and clamping of 8 bits per channel.
    sketch.targets[Sketch::SCREEN].format = Some(Format::RGBA8);
    Ok(sketch)
}
