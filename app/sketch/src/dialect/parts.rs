//! Pieces of a sketch that several dialects need.

use std::path::{Path, PathBuf};

use shaderc_core::{Shader, Source, Stage};

use super::uniforms::PREVIOUS;
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::model::{Draw, Feed, Filter, Format, Generated, Input, Layout, Pass, Sampling, Sketch, Target, Work, Wrap};

pub(super) const OPAQUE_COPY: &str = "<show>";

const SHOW: &str = "uniform sampler2D picture;
void main() {
    gl_FragColor = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
#ifndef SHADEPAD_TRANSPARENT
    gl_FragColor.a = 1.0;
#endif
}
";

const COPY: &str = "uniform sampler2D u_previous;
uniform vec2 u_resolution;
void main() {
    gl_FragColor = texelFetch(u_previous, ivec2(gl_FragCoord.xy * vec2(textureSize(u_previous, 0)) / u_resolution), 0);
}
";

/// Linear filtering without mipmaps, which is what most hosts give a texture.
pub(crate) fn linear(input: Input, wrap: Wrap) -> Input {
    Input { sampling: Sampling::new(Filter::Linear, wrap), ..input }
}

/// An image, a video, or audio in glslViewer's layout. Missing audio or video gets a stand-in.
pub(crate) fn media(path: &Path) -> Option<Input> {
    match (files::is_audio(path), files::is_video(path), path.exists()) {
        (true, _, exists) => Some(Input::audio(Layout::Glslviewer, exists.then(|| path.into()))),
        (_, true, false) => Some(Input::generated(Generated::Landscape)),
        (_, is_video, _) => (is_video || files::is_image(path)).then(|| Input::file(path.into())),
    }
}

/// The companion files that are not shaders or meshes, each bound to the next of `samplers`.
pub(crate) fn bind_in_order<'a>(
    samplers: impl IntoIterator<Item = &'a str>,
    companions: &[PathBuf],
) -> Result<Vec<(String, Input)>> {
    let mut samplers = samplers.into_iter();
    let bind = |path: &PathBuf| {
        let input = media(path).ok_or_else(|| Error::in_file(path, "is not an image"))?;
        let sampler = samplers.next().ok_or_else(|| Error::in_file(path, "the shader has no sampler left for it"))?;
        Ok((sampler.into(), input))
    };
    companions.iter().filter(|path| !is_vertex(path) && !files::is_mesh(path)).map(bind).collect()
}

/// The warning for an audio or video file that is missing.
pub(crate) fn missing_media(path: &Path, files: &mut Files) -> Option<Error> {
    let is_missing = (files::is_audio(path) || files::is_video(path)) && !files.exists(path);
    is_missing.then(|| Error::in_file(path, "there is no such file, so a stand-in plays"))
}

/// The stage that a file's extension stands for.
pub(crate) fn stage_of(path: &Path) -> Result<Stage> {
    let lacking = |stage: &str| Err(Error::in_file(path, format_args!("WebGPU has no {stage} stage")));
    match files::extension(path).as_str() {
        "vert" | "vs" => Ok(Stage::Vertex),
        "comp" => Ok(Stage::Compute),
        "geom" => lacking("geometry"),
        "tesc" | "tese" => lacking("tessellation"),
        _ => Ok(Stage::Fragment),
    }
}

pub(crate) fn is_vertex(path: &Path) -> bool {
    stage_of(path).is_ok_and(|stage| stage == Stage::Vertex)
}

pub(crate) fn target(name: impl Into<String>, format: Format) -> Target {
    Target { format: Some(format), ..Target::new(name) }
}

/// Takes the place of a pass that is bypassed, so that whatever reads its target gets the image before it.
pub(crate) fn bypass(name: String, target: &str, has_previous: bool) -> Pass {
    let input = if has_previous { Input::target(Target::PREVIOUS) } else { Input::generated(Generated::Nothing) };
    copy(name, input, target)
}

/// A pass that stretches `input` over `target`.
pub(super) fn copy(name: String, input: Input, target: &str) -> Pass {
    let shader = Shader::new(Stage::Fragment, Source::new("<copy>", COPY));
    let mut pass = Pass::new(name, vec![shader], Work::Draw(Draw::over(target)));
    pass.feed([("u_resolution", Feed::Resolution)]);
    pass.inputs.insert(PREVIOUS.into(), input);
    pass.chained_inputs = &[PREVIOUS];
    pass
}

/// A pass that fills `target` with zeros.
pub(super) fn clear(target: &str) -> Pass {
    let shader = Shader::new(Stage::Fragment, Source::new("<clear>", "void main() { gl_FragColor = vec4(0.0); }\n"));
    Pass::new(format!("<clear {target}>"), vec![shader], Work::Draw(Draw::over(target)))
}

/// Ends a sketch with an opaque copy of a target, for hosts whose canvas ignores the alpha that feedback keeps.
pub(crate) fn show_opaque(sketch: &mut Sketch, target: &str) {
    let shader = Shader::new(Stage::Fragment, Source::new("<opaque copy>", SHOW));
    let mut pass = Pass::new(OPAQUE_COPY, vec![shader], Work::Draw(Draw::over(Sketch::SCREEN)));
    pass.inputs.insert("picture".into(), Input::target(target));
    sketch.passes.push(pass);
    let mut screen = Target::new(Sketch::SCREEN);
    if let Some(original) = sketch.targets.get(target) {
        screen.size = original.size.clone();
    }
    sketch.add_target(screen);
    sketch.screen = Some(Sketch::SCREEN.into());
}
