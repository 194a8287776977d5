//! What surrounds a scene: the background, and the cube map that lights it.

use shaderc_core::{Shader, Source, Stage};

use super::shader::Code;
use crate::dialect::glsl;
use crate::error::Error;
use crate::model::{Draw, Feed, Generated, Input, Sketch, Work};
use crate::request::Request;

pub const CUBE_MAP: &str = "u_cubeMap";
/// The macro that has the cube map shown behind the mesh.
pub const SKYBOX: &str = "SHADEPAD_SKYBOX";

const SKYBOX_SHADER: &str = "uniform samplerCube u_cubeMap;
uniform mat3 u_cameraRays;
uniform vec2 u_resolution;
void main() {
    vec3 ray = u_cameraRays * vec3((2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y, 1.0);
    gl_FragColor = vec4(pow(textureLod(u_cubeMap, ray, 0.0).rgb, vec3(1.0 / 2.2)), 1.0);
}
";

/// Draws the shader's own background behind the mesh, or else the cube map if that is asked for.
pub(super) fn add_background(sketch: &mut Sketch, code: &Code, request: &Request) {
    let mut background = if code.tests("BACKGROUND") {
        code.pass("BACKGROUND", Sketch::SCREEN)
    } else if request.overrides.defines.iter().any(|(name, _)| name == SKYBOX) {
        let shader = Shader::new(Stage::Fragment, Source::new("<skybox>", SKYBOX_SHADER));
        glsl::pass("<skybox>", vec![shader], Work::Draw(Draw::over(Sketch::SCREEN)))
    } else {
        return;
    };
    let first = sketch.passes.iter().position(|pass| pass.draw().is_some_and(|draw| draw.outputs == [Sketch::SCREEN]));
    let Some(first) = first else { return };
    if let (Work::Draw(draw), Work::Draw(behind)) = (&mut sketch.passes[first].work, &mut background.work) {
        behind.clear = draw.clear.take();
    }
    sketch.passes.insert(first, background);
}

/// Without a file, the shader is not told that there is an environment. If it reads one anyway, it gets a generated sky.
pub(super) fn supply(sketch: &mut Sketch, code: &Code, request: &Request) {
    let is_given = request.overrides.texture_choices().any(|choice| choice.sampler == CUBE_MAP);
    for pass in &mut sketch.passes {
        pass.inputs.insert(CUBE_MAP.into(), Input::generated(Generated::Landscape));
        pass.feed([("u_SH", Feed::Harmonics(CUBE_MAP.into()))]);
        if is_given {
            pass.define("SCENE_CUBEMAP", CUBE_MAP);
            pass.define("SCENE_SH_ARRAY", "u_SH");
        }
    }
    let is_optional = code.tests("SCENE_CUBEMAP") || code.tests("SCENE_SH_ARRAY");
    let declared = [CUBE_MAP, "u_SH"].into_iter().find_map(|name| code.uniform(name));
    if !is_given
        && !is_optional
        && let Some(uniform) = declared
    {
        let warning = Error::new(format!("no environment map is given, so `{}` has a generated sky", uniform.name));
        let hint = format!("`--texture {CUBE_MAP}=FILE` binds a panorama");
        sketch.warnings.push(warning.at(code.place_of(&uniform)).hint(hint).into_warning());
    }
}
