//! The names of the uniforms and samplers that are not tied to one dialect.

use crate::model::{Feed, Input, Layout, MediaValue, SAMPLE_RATE, SamplerValue, Sketch};

pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/// The sampler of a manifest's pass that reads the pass before it.
pub const PREVIOUS: &str = "u_previous";
/// The input that makes an ISF shader a filter.
pub(crate) const ISF_INPUT: &str = "inputImage";
/// The sampler of plain GLSL that reads the first image on the command line.
pub const FIRST_IMAGE: &str = "u_tex0";
/// The names that a filter's input may have.
pub(super) const FILTER_INPUTS: [&str; 4] = [PREVIOUS, ISF_INPUT, FIRST_IMAGE, CHANNELS[0]];

/// The uniforms of plain GLSL.
pub(super) const FEEDS: [(&str, Feed); 18] = [
    ("u_time", Feed::Time),
    ("u_delta", Feed::Delta),
    ("u_frame", Feed::Frame),
    ("u_date", Feed::Date),
    ("u_resolution", Feed::Resolution),
    ("u_screenResolution", Feed::ScreenResolution),
    ("u_pixelDensity", Feed::PixelDensity),
    ("u_mouse", Feed::Pointer),
    ("u_buttons", Feed::Buttons),
    ("u_iteration", Feed::Iteration),
    ("u_layer", Feed::Layer),
    ("u_camera", Feed::Eye),
    ("u_cameraRays", Feed::CameraRays),
    ("u_modelMatrix", Feed::Model),
    ("u_viewMatrix", Feed::View),
    ("u_projectionMatrix", Feed::Projection),
    ("u_modelViewProjectionMatrix", Feed::ModelViewProjection),
    ("u_normalMatrix", Feed::NormalMatrix),
];

/// The controls of glslViewer's light, with its defaults for a model of radius 1.
pub(super) const LIGHT: [(&str, &[f64]); 3] =
    [("u_light", &[0.0, 10.0, 10.0]), ("u_lightColor", &[1.0; 3]), ("u_lightIntensity", &[1.0])];

/// A shader of any dialect may declare these.
const MUSIC: [(&str, Feed); 4] =
    [("u_beat", Feed::Beat), ("u_bpm", Feed::Tempo), ("u_audioLevel", Feed::Level), ("u_audioBands", Feed::Bands)];

/// `vec2 photoResolution` is the size of `sampler2D photo`, and `float clipTime` the position of the video in `clip`.
const SAMPLER_SUFFIXES: [(&str, SamplerValue); 6] = [
    ("Resolution", SamplerValue::Size),
    ("Time", SamplerValue::Media(MediaValue::Time)),
    ("Duration", SamplerValue::Media(MediaValue::Duration)),
    ("Fps", SamplerValue::Media(MediaValue::FrameRate)),
    ("CurrentFrame", SamplerValue::Media(MediaValue::CurrentFrame)),
    ("TotalFrames", SamplerValue::Media(MediaValue::TotalFrames)),
];

/// Shadertoy's uniforms. Plain GLSL gets them too, as shaders that were ported from the site declare them.
pub fn shadertoy_feeds() -> [(&'static str, Feed); 12] {
    [
        ("iResolution", Feed::Resolution),
        ("iTime", Feed::Time),
        ("iTimeDelta", Feed::Delta),
        ("iFrame", Feed::Frame),
        ("iFrameRate", Feed::FrameRate),
        ("iMouse", Feed::Drag),
        ("iDate", Feed::Date),
        ("iSampleRate", Feed::constant(&[SAMPLE_RATE.into()])),
        ("iChannelTime", Feed::List(CHANNELS.map(|name| Feed::Media(name.into(), MediaValue::Time)).into())),
        ("iChannelResolution", Feed::List(CHANNELS.map(|name| Feed::TextureSize(name.into())).into())),
        ("iGlobalTime", Feed::Time),
        ("iGlobalFrame", Feed::Frame),
    ]
}

/// Adds the names that work in every dialect. The sketch's soundtrack must be set already.
pub(super) fn add_common_names(sketch: &mut Sketch) {
    for pass in &mut sketch.passes {
        for (name, feed) in MUSIC {
            pass.feeds.entry(name.into()).or_insert(feed);
        }
    }
    sketch.sampler_suffixes = &SAMPLER_SUFFIXES;
    sketch.fallback_inputs.insert("u_audio".into(), Input::audio(Layout::Shadertoy, None));
    // A first channel that nothing is bound to reads the soundtrack, in the layout of the tool that its name is from.
    if sketch.soundtrack.is_some() {
        sketch.fallback_inputs.insert(CHANNELS[0].into(), Input::audio(Layout::Shadertoy, None));
        sketch.fallback_inputs.insert(FIRST_IMAGE.into(), Input::audio(Layout::Glslviewer, None));
    }
}
