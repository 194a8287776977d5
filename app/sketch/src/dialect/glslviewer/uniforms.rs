//! The uniforms and macros that every pass gets.

use glam::{Vec3, vec3};

use crate::model::{Feed, Pass};

/// Those that plain GLSL does not have.
const FEEDS: [(&str, Feed); 7] = [
    ("u_cameraTarget", Feed::CameraTarget),
    ("u_cameraDistance", Feed::CameraDistance),
    ("u_cameraNearClip", Feed::NearClip),
    ("u_cameraFarClip", Feed::FarClip),
    ("u_inverseViewMatrix", Feed::InverseView),
    ("u_inverseProjectionMatrix", Feed::InverseProjection),
    ("u_sceneFps", Feed::FrameRate),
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

/// A warning is given where nothing supplies one of these. Those from `u_area` on come with a mesh.
const UNSUPPORTED: &[&str] = &[
    "u_cameraFov",
    "u_cameraChange",
    "u_sceneMs",
    "u_lightDirection",
    "u_lightFalloff",
    "u_trails",
    "u_tile",
    "u_viewport",
    "u_area",
    "u_lightMatrix",
    "u_lightShadowMap",
    "u_sceneNormal",
    "u_scenePosition",
    "u_sceneBuffer",
    "u_sceneDepth",
];

const PLATFORM: &str = if cfg!(target_os = "macos") {
    "PLATFORM_OSX"
} else if cfg!(windows) {
    "PLATFORM_WIN"
} else {
    "PLATFORM_LINUX"
};

pub(super) fn supply(pass: &mut Pass) {
    pass.options.include_once = true;
    pass.define("GLSLVIEWER", "1");
    pass.define(PLATFORM, "1");
    pass.feed(FEEDS);
    pass.feed([("u_view2d", Feed::identity(3)), ("u_model", Feed::constant(&[0.0; 3]))]);
    pass.feed(occlusion_kernels());
    pass.host.defaults.extend(DEFAULTS.map(|(name, default)| (name.into(), vec![default])));
    pass.host.unsupported = UNSUPPORTED;
    pass.host.has_empty_unbound_textures = true;
    pass.host.derives_textures = true;
}

/// For ambient occlusion: points in a hemisphere that crowd towards its centre, and directions to turn them by.
fn occlusion_kernels() -> [(&'static str, Feed); 2] {
    let mut random = fastrand::Rng::with_seed(0);
    let mut point = |height: f32| vec3(2.0 * random.f32() - 1.0, 2.0 * random.f32() - 1.0, height * random.f32());
    let sample = |index: u8| point(1.0).normalize() * (0.1 + 0.9 * (f32::from(index) / 64.0).powi(2));
    let samples = Vec::from_iter((0..64).map(sample));
    let turns = Vec::from_iter((0..16).map(|_| point(0.0)));
    let feed =
        |points: Vec<Vec3>| Feed::constant(&Vec::from_iter(points.iter().flat_map(Vec3::to_array).map(f64::from)));
    [("u_ssaoSamples", feed(samples)), ("u_ssaoNoise", feed(turns))]
}
