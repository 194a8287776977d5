//! GLSL Sandbox: a WebGL 1 shader that declares `time`, `resolution` and `mouse`.

use shaderc_core::{Shader, Source, Stage};

use super::clues::Clues;
use super::glsl;
use crate::error::Result;
use crate::files::Files;
use crate::model::{Camera, Feed, Filter, Format, Geometry, Input, Navigation, Sampling, Sketch, Work, Wrap};
use crate::request::Request;

pub(crate) const FEEDS: [(&str, Feed); 3] =
    [("time", Feed::Time), ("resolution", Feed::Resolution), ("mouse", Feed::PointerShareCentred)];

/// The surface is what the camera sees of the xy plane. At first it is centred on zero and one unit tall.
const SURFACE: &str = "attribute vec4 shadepad_position;
uniform vec2 shadepad_surface, shadepad_centre;
varying vec2 surfacePosition;
void main() {
    surfacePosition = shadepad_centre + 0.5 * shadepad_position.xy * shadepad_surface;
    gl_Position = shadepad_position;
}
";

pub(crate) fn recognise(clues: &Clues) -> bool {
    let distinctive = [("float", "time"), ("vec2", "resolution"), ("vec2", "mouse"), ("vec2", "surfaceSize")];
    // A uniform with an annotation is meant to have a control.
    let mut plain = clues.uniforms().filter(|uniform| !uniform.comment.starts_with('@'));
    plain.any(|uniform| distinctive.contains(&(uniform.ty, uniform.name))) || has_surface(clues)
}

fn has_surface(clues: &Clues) -> bool {
    clues.mentions("surfacePosition") && clues.mentions("varying")
}

pub(crate) fn read(source: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let clues = Clues::new(&source.text);
    let has_surface = has_surface(&clues);
    let has_size = clues.has_uniform("vec2", "surfaceSize");
    let has_feedback = clues.has_uniform("sampler2D", "backbuffer");
    let mut sketch = glsl::read(source, request, files)?;

    if has_surface || has_size {
        (sketch.camera, sketch.navigation) = (Camera::FLAT, Navigation::Flat);
    }
    for pass in &mut sketch.passes {
        pass.feed(FEEDS);
        pass.feed([
            ("surfaceSize", Feed::ViewSize),
            ("shadepad_surface", Feed::ViewSize),
            ("shadepad_centre", Feed::CameraTarget),
        ]);
        if let Work::Draw(draw) = &mut pass.work
            && has_surface
            && draw.geometry == Geometry::Fullscreen
        {
            draw.geometry = Geometry::QUAD;
            pass.shaders.insert(0, Shader::new(Stage::Vertex, Source::new("<Sandbox surface>", SURFACE)));
        }
    }
    if has_feedback {
        // Feedback effects rely on the rounding and clamping of 8 bits per channel.
        if let Some(screen) = sketch.targets.get_mut(Sketch::SCREEN) {
            screen.format = Some(Format::RGBA8);
        }
        let sampling = Sampling::new(Filter::Nearest, Wrap::Clamp);
        sketch.inputs.insert("backbuffer".into(), Input { sampling, ..Input::target(Sketch::SCREEN) });
    }
    Ok(sketch)
}
