//! glslViewer, and glsl-canvas, which follows it: one file that is compiled once for each pass, with a macro set.

use std::collections::BTreeSet;
use std::path::Path;

use shaderc_core::{Shader, Source, Stage};

use super::clues::{Clues, Directive, Uniform};
use super::{glsl, parts};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::model::{Draw, Feed, Filter, Format, Input, Pass, Sampling, Size, Sketch, Target, Topology, Work, Wrap};
use crate::places::place;
use crate::request::Request;

/// How a buffer's macro and its sampler begin, in the order in which the kinds run.
const BUFFERS: [(&str, &str); 2] = [("BUFFER_", "u_buffer"), ("DOUBLE_BUFFER_", "u_doubleBuffer")];
const UNSUPPORTED_PASSES: [&str; 2] = ["PYRAMID_", "FLOOD_"];
const SCENE: &str = "u_scene";

/// The camera's uniforms that plain GLSL does not have.
const CAMERA: [(&str, Feed); 6] = [
    ("u_cameraTarget", Feed::CameraTarget),
    ("u_cameraDistance", Feed::CameraDistance),
    ("u_cameraNearClip", Feed::NearClip),
    ("u_cameraFarClip", Feed::FarClip),
    ("u_inverseViewMatrix", Feed::InverseView),
    ("u_inverseProjectionMatrix", Feed::InverseProjection),
];

/// Controls with glslViewer's defaults. Its camera is set to f/16, 1/125 s and ISO 100.
const DEFAULTS: [(&str, f64); 7] = [
    ("u_cameraAperture", 16.0),
    ("u_cameraShutterSpeed", 0.008),
    ("u_cameraSensitivity", 100.0),
    ("u_cameraEv100", 14.9658),
    ("u_cameraExposure", 2.60417e-5),
    ("u_iblLuminance", 0.78125),
    ("u_play", 1.0),
];

const UNSUPPORTED_UNIFORMS: &[&str] = &[
    "u_lightMatrix",
    "u_lightShadowMap",
    "u_cubeMap",
    "u_SH",
    "u_sceneNormal",
    "u_scenePosition",
    "u_sceneBuffer",
    "u_ssaoSamples",
    "u_ssaoNoise",
    "u_area",
    "u_cameraFov",
    "u_trails",
];

/// Uniforms that a shader for any other tool is unlikely to have.
const DISTINCTIVE: [&str; 9] = [
    SCENE,
    "u_view2d",
    "u_cameraNearClip",
    "u_cameraFarClip",
    "u_iblLuminance",
    "u_lightShadowMap",
    "u_SH",
    "u_sceneNormal",
    "u_scenePosition",
];

const PLATFORM: &str = if cfg!(target_os = "macos") {
    "PLATFORM_OSX"
} else if cfg!(windows) {
    "PLATFORM_WIN"
} else {
    "PLATFORM_LINUX"
};

/// The macros that tell a shader which varyings a mesh provides.
const MESH_MACROS: [(&str, &str); 3] =
    [("MODEL_VERTEX_NORMAL", "v_normal"), ("MODEL_VERTEX_TEXCOORD", "v_texcoord"), ("MODEL_VERTEX_COLOR", "v_color")];

/// A shader that uses none of this convention beyond its uniforms is plain GLSL.
pub(crate) fn recognise(clues: &Clues) -> bool {
    let is_distinctive = |uniform: Uniform| {
        let is_buffer = BUFFERS.iter().any(|(_, sampler)| number_after(sampler, uniform.name).is_some());
        is_buffer || DISTINCTIVE.contains(&uniform.name) || commented_image(&uniform).is_some()
    };
    let includes = || clues.directives().filter(|line| line.name == "include" || line.rest.starts_with("include"));
    let has_its_style = clues.mentions("gl_FragColor") && ["u_resolution", "u_time"].iter().any(|u| clues.mentions(u));
    clues.uniforms().any(is_distinctive)
        || includes().any(|line| has_its_style || line.rest.contains("lygia"))
        || ["GLSLVIEWER", "MODEL_VERTEX_NORMAL", "MODEL_VERTEX_TEXCOORD", "MODEL_VERTEX_COLOR"]
            .iter()
            .any(|name| clues.mentions(name))
}

pub(crate) fn read(source: &Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let mut sketch = glsl::read(source.clone(), request, files)?;
    for input in sketch.inputs.values_mut() {
        input.sampling = Sampling::new(Filter::Linear, Wrap::Repeat);
    }
    let mut reader = Reader { clues: Clues::new(&source.text), source, sketch };
    reader.bind_commented_images(files::folder_of(&request.source.path));
    if request.source.companions.iter().any(|path| files::is_mesh(path)) {
        reader.add_mesh_macros_and_background();
    } else {
        reader.sketch.passes[0].options.defines.push(("MODEL_VERTEX_TEXCOORD".into(), "v_texcoord".into()));
    }
    reader.add_postprocessing();
    reader.add_buffers();
    reader.warn_of_unsupported_passes();

    for pass in &mut reader.sketch.passes {
        pass.options.include_once = true;
        pass.options.defines.extend(["GLSLVIEWER", PLATFORM].map(|name| (name.into(), "1".into())));
        pass.feed(CAMERA);
        pass.feed([("u_view2d", Feed::identity(3))]);
        pass.host.defaults.extend(DEFAULTS.map(|(name, default)| (name.into(), vec![default])));
        pass.host.unsupported = UNSUPPORTED_UNIFORMS;
        pass.host.has_empty_unbound_textures = true;
    }
    Ok(reader.sketch)
}

/// Adds the other passes to a sketch that starts with the main pass alone.
struct Reader<'a> {
    source: &'a Source,
    clues: Clues<'a>,
    sketch: Sketch,
}

impl Reader<'_> {
    /// Binds the images that are named in samplers' comments. Images from the command line take precedence.
    fn bind_commented_images(&mut self, folder: &Path) {
        for uniform in self.clues.uniforms() {
            let Some((path, filter)) = commented_image(&uniform) else { continue };
            let input = Input {
                sampling: Sampling::new(filter, Wrap::Repeat),
                origin: Some(place(self.source, uniform.span)),
                ..Input::file(files::resolve(folder, path))
            };
            self.sketch.inputs.entry(uniform.name.into()).or_insert(input);
        }
    }

    fn add_mesh_macros_and_background(&mut self) {
        let background = self.tests("BACKGROUND").then(|| self.pass("BACKGROUND", Sketch::SCREEN));
        for pass in &mut self.sketch.passes {
            pass.options.defines.extend(MESH_MACROS.map(|(name, value)| (name.into(), value.into())));
            let has_points = pass.draw().is_some_and(|draw| draw.topology == Topology::Points);
            let primitive = if has_points { "MODEL_PRIMITIVE_POINTS" } else { "MODEL_PRIMITIVE_TRIANGLES" };
            pass.options.defines.push((primitive.into(), "1".into()));
            if let (Work::Draw(draw), Some(_)) = (&mut pass.work, &background) {
                draw.clear = None;
            }
        }
        self.sketch.passes.splice(..0, background);
    }

    fn add_postprocessing(&mut self) {
        if !self.tests("POSTPROCESSING") {
            return;
        }
        for pass in &mut self.sketch.passes {
            if let Work::Draw(draw) = &mut pass.work {
                draw.outputs = vec![SCENE.into()];
            }
        }
        let depth = self.sketch.passes.iter().find_map(|pass| pass.draw()?.depth.clone());
        if let Some(depth) = depth {
            self.sketch.inputs.insert("u_sceneDepth".into(), Input::target(depth));
        }
        self.sketch.add_target(Target::new(SCENE));
        self.sketch.passes.push(self.pass("POSTPROCESSING", Sketch::SCREEN));
    }

    fn add_buffers(&mut self) {
        let mut passes = Vec::new();
        for (prefix, sampler) in BUFFERS {
            let numbers: BTreeSet<u32> = self.tested().filter_map(|(name, _)| number_after(prefix, name)).collect();
            for number in numbers {
                let target = self.buffer(format!("{sampler}{number}"));
                passes.push(self.pass(&format!("{prefix}{number}"), &target.name));
                self.sketch.add_target(target);
            }
        }
        self.sketch.passes.splice(..0, passes);
    }

    /// A buffer's target. The comment on its sampler may give its size.
    fn buffer(&self, name: String) -> Target {
        let declaration = self.clues.uniforms().find(|uniform| uniform.name == name);
        let size = declaration.as_ref().and_then(|uniform| commented_size(uniform.comment));
        let origin = declaration.map(|uniform| place(self.source, uniform.span));
        Target { size: size.unwrap_or(Size::relative(1.0)), origin, ..parts::target(name, Format::RGBA32F) }
    }

    fn warn_of_unsupported_passes(&mut self) {
        let is_unsupported = |name| UNSUPPORTED_PASSES.iter().any(|prefix| number_after(prefix, name).is_some());
        let Some((name, line)) = self.tested().find(|(name, _)| is_unsupported(name)) else { return };
        let error = Error::new(format!("the pass `{name}` is not run: pyramids and floods are not supported"));
        self.sketch.warnings.push(error.at(place(self.source, line)).into_warning());
    }

    /// A pass that draws the file over the whole of `target`, with the macro `name` defined.
    fn pass(&self, name: &str, target: &str) -> Pass {
        let shader = Shader::new(Stage::Fragment, self.source.clone());
        let mut pass = glsl::pass(name.to_lowercase(), vec![shader], Work::Draw(Draw::over(target)));
        pass.options.defines.push((name.into(), "1".into()));
        pass
    }

    fn tests(&self, name: &str) -> bool {
        self.tested().any(|(tested, _)| tested == name)
    }

    /// The words in every condition, each with the span of its line.
    fn tested(&self) -> impl Iterator<Item = (&str, std::ops::Range<usize>)> {
        let conditions = self.clues.directives().filter(|line| ["if", "ifdef", "elif"].contains(&line.name));
        conditions.flat_map(|Directive { rest, span, .. }| {
            rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(move |word| (word, span.clone()))
        })
    }
}

fn number_after(prefix: &str, name: &str) -> Option<u32> {
    name.strip_prefix(prefix)?.parse().ok()
}

/// `512x256` is in pixels, and `0.5` is a fraction of the screen.
fn commented_size(comment: &str) -> Option<Size> {
    let word = comment.split_whitespace().next()?;
    match word.split_once(['x', 'X']) {
        Some((width, height)) => Some(Size::fixed(width.parse().ok()?, height.parse().ok()?)),
        None => word.parse().ok().filter(|&fraction| word.contains('.') && fraction > 0.0).map(Size::relative),
    }
}

/// glsl-canvas names an image in the comment on its sampler: `// photo.png?filtering=nearest`.
fn commented_image<'a>(uniform: &Uniform<'a>) -> Option<(&'a str, Filter)> {
    let (path, query) = uniform.comment.split_once('?').unwrap_or((uniform.comment, ""));
    let is_path = files::is_image(Path::new(path)) && !path.contains([' ', ':']);
    let filter = if query.contains("filtering=nearest") { Filter::Nearest } else { Filter::Linear };
    (is_path && uniform.ty == "sampler2D" && uniform.name.starts_with("u_tex")).then_some((path, filter))
}
