//! The geometry of cube maps.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use image::{ColorType, DynamicImage, Rgba, Rgba32FImage, RgbaImage, imageops};

/// The six faces of an equirectangular panorama.
pub(super) fn from_panorama(panorama: &DynamicImage) -> Vec<DynamicImage> {
    let floats = panorama.to_rgba32f();
    let sample = |direction: Vec3| {
        let (u, v) = (0.5 + direction.x.atan2(-direction.z) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI);
        imageops::sample_bilinear(&floats, u.clamp(0.0, 1.0), v.clamp(0.0, 1.0)).unwrap_or(Rgba([0.0; 4]))
    };
    let side = (panorama.width() / 4).max(1);
    let face = |face| DynamicImage::from(Rgba32FImage::from_fn(side, side, |x, y| sample(direction(face, x, y, side))));
    let keep_depth = |face: DynamicImage| match panorama.color() {
        ColorType::Rgba32F => face,
        _ => RgbaImage::from(face).into(),
    };
    (0..6).map(face).map(keep_depth).collect()
}

/// The direction of a face's texel, seen from the centre of the cube.
pub(super) fn direction(face: usize, x: u32, y: u32, side: u32) -> Vec3 {
    let [s, t] = [x, y].map(|texel| (2 * texel + 1) as f32 / side as f32 - 1.0);
    Vec3::from([[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face])
        .normalize()
}
