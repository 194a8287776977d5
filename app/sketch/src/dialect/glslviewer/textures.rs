//! The samplers of images and videos, and those that glslViewer derives from them.

use std::path::Path;

use super::shader::Code;
use crate::dialect::clues::Uniform;
use crate::files;
use crate::model::{Content, Filter, Image, ImagePart, Input, Sampling, Sketch, Stream, Wrap};
use crate::request::Request;

/// Each earlier frame takes a decoder, and one of a shader's 16 textures.
const MAX_EARLIER_FRAMES: u32 = 15;

pub(super) fn bind(sketch: &mut Sketch, code: &Code, request: &Request) {
    for input in sketch.inputs.values_mut() {
        input.sampling = Sampling::new(Filter::Linear, Wrap::Repeat);
    }
    bind_commented_images(sketch, code, files::folder_of(&request.source.path));
}

/// Gives a photo its depth map, and a video its earlier frames. Call this when the user's choices have been bound.
pub(crate) fn derive_textures(sketch: &mut Sketch) {
    for pass in sketch.passes.iter_mut().filter(|pass| pass.host.derives_textures) {
        let count = pass.options.defines.iter().rfind(|(name, _)| name == "STREAMS_PREVS");
        let earlier_frames = count.and_then(|(_, count)| count.parse().ok()).unwrap_or(0).min(MAX_EARLIER_FRAMES);
        let mut bound = sketch.inputs.clone();
        bound.extend(pass.inputs.clone());
        for (name, input) in &bound {
            for (suffix, content) in derived_from(&input.content, earlier_frames) {
                let name = format!("{name}{suffix}");
                if !bound.contains_key(&name) {
                    pass.inputs.insert(name, Input { sampling: input.sampling, ..Input::new(content) });
                }
            }
        }
    }
}

/// Each with the suffix of its sampler's name.
fn derived_from(content: &Content, earlier_frames: u32) -> Vec<(String, Content)> {
    match content.clone() {
        Content::Image(image) if !image.files.is_empty() => {
            vec![("Depth".into(), Content::Image(Image { part: Some(ImagePart::Depth), ..image }))]
        }
        Content::Stream(Stream::Video { file, flip, srgb, red_only, .. }) => {
            let video = |frames_behind| Stream::Video { file: file.clone(), flip, srgb, red_only, frames_behind };
            (0..earlier_frames).map(|index| (format!("Prev[{index}]"), Content::Stream(video(index + 1)))).collect()
        }
        _ => Vec::new(),
    }
}

/// Binds the images that are named in samplers' comments. Images from the command line take precedence.
fn bind_commented_images(sketch: &mut Sketch, code: &Code, folder: &Path) {
    for uniform in code.clues.uniforms() {
        let Some(((path, filter), origin)) = commented_image(&uniform).zip(code.place_of(&uniform)) else { continue };
        let sampling = Sampling::new(filter, Wrap::Repeat);
        let input = Input { sampling, origin: Some(origin), ..Input::file(files::resolve(folder, path)) };
        sketch.inputs.entry(uniform.name.into()).or_insert(input);
    }
}

/// glsl-canvas names an image in the comment on its sampler: `// photo.png?filtering=nearest`.
pub(super) fn commented_image<'a>(uniform: &Uniform<'a>) -> Option<(&'a str, Filter)> {
    let (path, query) = uniform.comment.split_once('?').unwrap_or((uniform.comment, ""));
    let is_path = files::is_image(Path::new(path)) && !path.contains([' ', ':']);
    let filter = if query.contains("filtering=nearest") { Filter::Nearest } else { Filter::Linear };
    (is_path && uniform.ty == "sampler2D" && uniform.name.starts_with("u_tex")).then_some((path, filter))
}
