//! p5.js: a vertex and a fragment shader, or a filter shader, which is a fragment shader that reads `tex0`.

use indexmap::IndexSet;
use shaderc_core::{Replacement, Shader, Source, Stage, Token};

use super::clues::Clues;
use super::{fitting, glsl, parts};
use crate::error::Result;
use crate::files::Files;
use crate::model::{Feed, Generated, Geometry, Input, Mesh, Pass, Sketch, Work, Wrap};
use crate::request::Request;

pub(super) const FILTER_INPUT: &str = "tex0";
const POSITION: &str = "aPosition";

/// A sketch sets these itself, so they are the names that sketches commonly choose. Only `canvasSize` is p5.js's own.
const FEEDS: [(&str, Feed); 10] = [
    ("time", Feed::Time),
    ("uTime", Feed::Time),
    ("resolution", Feed::Resolution),
    ("uResolution", Feed::Resolution),
    ("canvasSize", Feed::Resolution),
    ("mouse", Feed::PointerShare),
    ("uMouse", Feed::Pointer),
    ("frameCount", Feed::FrameCount),
    ("uFrameCount", Feed::FrameCount),
    ("uFrame", Feed::Frame),
];

const MESH_MATRICES: [(&str, Feed); 6] = [
    ("uModelMatrix", Feed::Model),
    ("uViewMatrix", Feed::View),
    ("uModelViewMatrix", Feed::ModelView),
    ("uProjectionMatrix", Feed::Projection),
    ("uModelViewProjectionMatrix", Feed::ModelViewProjection),
    ("uNormalMatrix", Feed::NormalMatrix),
];

/// p5.js sets these from `fill`, `tint`, and its lights and materials.
const UNSUPPORTED: &[&str] = &[
    "uMaterialColor",
    "uTint",
    "uUseLighting",
    "uUseVertexColor",
    "uAmbientColor",
    "uAmbientLightCount",
    "uAmbientMatColor",
    "uEmissiveMatColor",
    "uSpecularMatColor",
    "uShininess",
    "uMetallic",
    "uLightingDirection",
    "uDirectionalLightCount",
    "uDirectionalDiffuseColors",
    "uDirectionalSpecularColors",
    "uPointLightCount",
    "uPointLightLocation",
    "uPointLightDiffuseColors",
    "uPointLightSpecularColors",
    "uSpotLightCount",
    "uSpotLightLocation",
    "uSpotLightDirection",
    "uSpotLightAngle",
    "uSpotLightConc",
    "uSpotLightDiffuseColors",
    "uSpotLightSpecularColors",
    "uConstantAttenuation",
    "uLinearAttenuation",
    "uQuadraticAttenuation",
    "uModelNormalMatrix",
    "uCameraNormalMatrix",
    "uViewport",
    "uStrokeWeight",
];

/// Takes the rectangle to the whole image. In p5.js, y runs down.
const RECTANGLE_TO_CLIP: [[f64; 4]; 4] =
    [[2.0, 0.0, 0.0, 0.0], [0.0, -2.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [-1.0, 1.0, 0.0, 1.0]];

const FILTER_VERTEX: &str = "attribute vec4 shadepad_position;
varying vec2 vTexCoord;
void main() {
    vTexCoord = 0.5 + vec2(0.5, -0.5) * shadepad_position.xy;
    gl_Position = shadepad_position;
}
";

pub(crate) fn is_filter(clues: &Clues) -> bool {
    clues.has_uniform("sampler2D", FILTER_INPUT) && clues.mentions("vTexCoord")
}

/// A shader with glslViewer's matrices has only borrowed the attribute's name.
pub(crate) fn is_vertex_shader(text: &str) -> bool {
    let clues = Clues::new(text);
    let is_foreign = ["u_modelViewProjectionMatrix", "u_projectionMatrix"].iter().any(|name| clues.mentions(name));
    clues.statements().any(|statement| position_declaration(statement).is_some()) && !is_foreign
}

pub(crate) fn read(fragment: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let clues = Clues::new(&fragment.text);
    let mut sketch = glsl::read(fragment.clone(), request, files)?;
    let vertex = sketch.passes[0].shaders.iter().find(|shader| shader.stage == Stage::Vertex);
    let vertex = vertex.map(|shader| shader.sources[0].text.clone()).unwrap_or_default();
    let mut samplers = IndexSet::<_>::from_iter(clues.samplers().chain(Clues::new(&vertex).samplers()));
    samplers.sort_by_key(|name| *name != FILTER_INPUT);
    // A shader that names its images as plain GLSL does gets them as plain GLSL does.
    let has_own_names = samplers.contains(FILTER_INPUT)
        || !samplers.iter().any(|name| name.trim_end_matches(char::is_numeric) == "u_tex");
    if has_own_names {
        let inputs = parts::bind_in_order(samplers, &request.source.companions)?;
        sketch.inputs = inputs.into_iter().map(|(name, input)| (name, parts::linear(input, Wrap::Clamp))).collect();
    }

    let pass = &mut sketch.passes[0];
    pass.options.top_down_textures = has_own_names;
    pass.host.unsupported = UNSUPPORTED;
    pass.feed(FEEDS);
    pass.feed([("texelSize", Feed::TexelSize)]);
    let Work::Draw(draw) = &mut pass.work else { return Ok(sketch) };
    match draw.geometry {
        Geometry::Fullscreen => {
            draw.geometry = Geometry::QUAD;
            pass.shaders.insert(0, Shader::new(Stage::Vertex, Source::new("<p5.js filter>", FILTER_VERTEX)));
            add_filter_input(&mut sketch, &clues, request);
        }
        Geometry::Mesh(Mesh::Shape(_)) => {
            draw_rectangle(pass);
            // Without an image of its own, the pair is a filter too.
            if has_own_names && !sketch.inputs.contains_key(FILTER_INPUT) {
                add_filter_input(&mut sketch, &clues, request);
            }
        }
        _ => pass.feed(MESH_MATRICES),
    }
    Ok(sketch)
}

/// A filter reads the canvas, so its image has the size of the output.
fn add_filter_input(sketch: &mut Sketch, clues: &Clues, request: &Request) {
    let is_chosen = request.overrides.textures.iter().any(|choice| choice.sampler == FILTER_INPUT);
    if clues.mentions(FILTER_INPUT) && !is_chosen {
        let stand_in = parts::linear(Input::generated(Generated::Landscape), Wrap::Clamp);
        sketch.inputs.entry(FILTER_INPUT.into()).or_insert(stand_in);
        fitting::fit_to_screen(sketch, FILTER_INPUT);
    }
}

/// Makes `aPosition` a variable and renames `main`, so that an added `main` can choose the corners.
fn draw_rectangle(pass: &mut Pass) {
    let to_clip = Feed::constant(RECTANGLE_TO_CLIP.as_flattened());
    pass.feed(["uModelMatrix", "uModelViewMatrix", "uModelViewProjectionMatrix"].map(|name| (name, to_clip.clone())));
    pass.feed(
        [("uViewMatrix", 4), ("uProjectionMatrix", 4), ("uNormalMatrix", 3)]
            .map(|(name, side)| (name, Feed::identity(side))),
    );

    let vertex = &pass.shaders[0].sources[0];
    let clues = Clues::new(&vertex.text);
    let replace = |token: &Token, text: &str| Replacement::new(&vertex.name, token.span(), text);
    let mut replacements = Vec::new();
    for [ty, name, end] in clues.statements().filter_map(position_declaration) {
        replacements.extend([replace(name, "shadepad_position"), replace(end, &format!("; {} {POSITION};", ty.text))]);
    }
    if replacements.is_empty() {
        return;
    }
    let mains = clues.statements().flatten().filter(|token| token.text == "main");
    replacements.extend(mains.map(|token| replace(token, "shadepad_main")));
    pass.options.replacements = replacements;
    pass.shaders[0].sources.push(Source::new("<p5.js rectangle>", include_str!("rectangle.glsl")));
}

/// The type, the name and the `;` of a statement that declares the attribute `aPosition`.
fn position_declaration<'a, 'b>(statement: &'a [Token<'b>]) -> Option<[&'a Token<'b>; 3]> {
    let start = statement.iter().rposition(|token| ["attribute", "in"].contains(&token.text))?;
    let rest = Some(&statement[start..]).filter(|rest| rest.iter().all(|token| token.text != ")"))?;
    let ty = rest.iter().find(|token| token.text.starts_with("vec"))?;
    Some([ty, rest.iter().find(|token| token.text == POSITION)?, rest.last().filter(|token| token.text == ";")?])
}
