//! Pieces of a sketch that several conventions need.

use std::ops::Range;
use std::path::Path;

use shaderc_core::{Location, Shader, Source, Stage};

use crate::files;
use crate::sketch::{Draw, Filter, Format, Generated, Input, Pass, Sampling, Sketch, Target, Work, Wrap};

const AUDIO_EXTENSIONS: [&str; 7] = ["mp3", "wav", "ogg", "flac", "m4a", "aac", "opus"];
const VIDEO_EXTENSIONS: [&str; 7] = ["mp4", "mov", "webm", "mkv", "avi", "mpg", "m4v"];

const SHOW: &str = "uniform sampler2D picture;
void main() { gl_FragColor = vec4(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, 1.0); }
";

pub(crate) fn place(source: &Source, span: Range<usize>) -> Location {
    Location::new(&source.name, &source.text, span)
}

/// Linear filtering without mipmaps, which is what most hosts give a texture.
pub(crate) fn linear(input: Input, wrap: Wrap) -> Input {
    Input { sampling: Sampling::new(Filter::Linear, wrap), ..input }
}

pub(crate) fn silence(width: u32, spectra: u32, waveforms: u32) -> Input {
    linear(Input::generated(Generated::Silence { width, spectra, waveforms }), Wrap::Clamp)
}

pub(crate) fn is_audio(path: &Path) -> bool {
    AUDIO_EXTENSIONS.contains(&files::extension(path).as_str())
}

pub(crate) fn is_video(path: &Path) -> bool {
    VIDEO_EXTENSIONS.contains(&files::extension(path).as_str())
}

/// A picture file as it is, a still for a video, and silence for a sound.
pub(crate) fn media(path: &Path) -> Option<Input> {
    if is_video(path) {
        Some(Input::generated(Generated::Landscape))
    } else if is_audio(path) {
        Some(silence(256, 1, 0))
    } else {
        crate::media::is_picture(path).then(|| Input::file(path.into()))
    }
}

pub(crate) fn target(name: impl Into<String>, format: Format) -> Target {
    Target { format: Some(format), ..Target::new(name) }
}

/// Ends a sketch with an opaque copy of a target, for hosts whose canvas ignores the alpha that feedback keeps.
pub(crate) fn show_opaque(sketch: &mut Sketch, target: &str) {
    let shader = Shader::new(Stage::Fragment, Source::new("<opaque copy>", SHOW));
    let mut pass = Pass::new("<show>", vec![shader], Work::Draw(Draw::over(Sketch::SCREEN)));
    pass.inputs.insert("picture".into(), Input::target(target));
    sketch.passes.push(pass);
    sketch.targets.push(Target::new(Sketch::SCREEN));
    sketch.screen = Some(Sketch::SCREEN.into());
}
