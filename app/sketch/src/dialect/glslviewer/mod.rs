//! glslViewer, and glsl-canvas, which follows it: one file that is compiled once for each pass, with a macro set.

mod buffers;
mod environment;
mod scene;
mod shader;
mod textures;
mod uniforms;

use shaderc_core::Source;

pub use self::environment::{CUBE_MAP, SKYBOX};
use self::shader::{Code, number_after};
pub(super) use self::textures::derive_textures;
use super::clues::{Clues, Uniform};
use super::glsl;
use crate::error::Result;
use crate::files::Files;
use crate::model::{Input, Sketch, Target, Work};
use crate::request::Request;

const SCENE: &str = "u_scene";

/// Uniforms that a shader for any other tool is unlikely to have. A number follows those of the second kind.
const DISTINCTIVE: [&str; 15] = [
    SCENE,
    "u_view2d",
    "u_inverseViewMatrix",
    "u_inverseProjectionMatrix",
    "u_lightMatrix",
    "u_ssaoSamples",
    "u_cameraNearClip",
    "u_cameraFarClip",
    "u_iblLuminance",
    "u_lightShadowMap",
    "u_SH",
    "u_sceneNormal",
    "u_scenePosition",
    "u_sceneDepth",
    "u_tex0Depth",
];
const NUMBERED: [&str; 5] = ["u_buffer", "u_doubleBuffer", "u_pyramid", "u_flood", "u_sceneBuffer"];
const MACROS: [&str; 9] = [
    "GLSLVIEWER",
    "MODEL_VERTEX_NORMAL",
    "MODEL_VERTEX_TEXCOORD",
    "MODEL_VERTEX_COLOR",
    "MATERIAL_BASECOLOR",
    "MATERIAL_BASECOLORMAP",
    "SCENE_CUBEMAP",
    "STREAMS_PREVS",
    "PLATFORM_LINUX",
];

/// A shader that uses none of this convention beyond its uniforms is plain GLSL.
pub(crate) fn recognise(clues: &Clues) -> bool {
    let is_distinctive = |uniform: Uniform| {
        let is_buffer = NUMBERED.iter().any(|sampler| number_after(sampler, uniform.name).is_some());
        is_buffer || DISTINCTIVE.contains(&uniform.name) || textures::commented_image(&uniform).is_some()
    };
    let has_its_style = clues.mentions("gl_FragColor") && ["u_resolution", "u_time"].iter().any(|u| clues.mentions(u));
    clues.uniforms().any(is_distinctive)
        || shader::includes(clues).any(|path| has_its_style || path.contains("lygia"))
        || MACROS.iter().any(|name| clues.mentions(name))
}

pub(crate) fn read(source: &Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let mut sketch = glsl::read(source.clone(), request, files)?;
    let text = files.scanning(|files| shader::with_includes(source, files));
    let code = Code { source, clues: Clues::new(&text) };
    textures::bind(&mut sketch, &code, request);
    let light = scene::add(&mut sketch, &code, request, files);
    if light.is_some() {
        environment::add_background(&mut sketch, &code, request);
    }
    add_postprocessing(&mut sketch, &code);
    buffers::add(&mut sketch, &code);
    environment::supply(&mut sketch, &code, request);
    for pass in &mut sketch.passes {
        uniforms::supply(pass);
        if let Some(light) = &light {
            scene::supply(pass, light);
        }
    }
    Ok(sketch)
}

fn add_postprocessing(sketch: &mut Sketch, code: &Code) {
    if !code.tests("POSTPROCESSING") {
        return;
    }
    for pass in &mut sketch.passes {
        if let Work::Draw(draw) = &mut pass.work
            && draw.outputs == [Sketch::SCREEN]
        {
            draw.outputs = vec![SCENE.into()];
            sketch.inputs.extend(draw.depth.iter().map(|depth| ("u_sceneDepth".into(), Input::target(depth))));
        }
    }
    sketch.add_target(Target::new(SCENE));
    sketch.passes.push(code.pass("POSTPROCESSING", Sketch::SCREEN));
}
