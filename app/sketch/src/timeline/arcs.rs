//! Takes the eye of an orbiting camera round its target between two keyframed views. Splines of x, y and z would cut across,
//! and so rush at the subject.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::easing::Easing;
use super::track::{Keyframe, Track};

/// Over so many radians, a straight line comes 1% nearer to the target.
const SMALLEST_ARC: f32 = 0.28;
/// A target that moves by more than this share of its distance is not being orbited.
const STEADY_TARGET: f32 = 0.1;

/// The tracks of the eye's x, y and z, with keyframes added along each arc. `None` unless they are keyframed together.
pub(super) fn with_arcs(eye: [&Track; 3], target_at: impl Fn(f64) -> Vec3) -> Option<[Track; 3]> {
    let [x, y, z] = eye.map(Track::keyframes);
    let is_keyed_like_x = |other: &[Keyframe]| other.iter().map(|it| it.beat).eq(x.iter().map(|it| it.beat));
    if !is_keyed_like_x(y) || !is_keyed_like_x(z) {
        return None;
    }
    let offset = |index: usize| Vec3::from([x, y, z].map(|axis| axis[index].value as f32)) - target_at(x[index].beat);
    let spherical = spherical_tracks((0..x.len()).map(|index| (x[index], offset(index))));
    let mut tracks = eye.map(Track::clone);
    for index in 1..x.len() {
        let ([start, end], [from, to]) = ([x[index - 1].beat, x[index].beat], [offset(index - 1), offset(index)]);
        // Another easing, or a handle that was dragged, asks for a path of the user's own.
        let is_automatic = |axis: &[Keyframe]| {
            axis[index - 1].easing == Easing::Spline && axis[index - 1].slope.or(axis[index].slope).is_none()
        };
        let is_orbit = target_at(start).distance(target_at(end)) < STEADY_TARGET * from.length().min(to.length());
        if !is_orbit || ![x, y, z].into_iter().all(is_automatic) || from.angle_between(to) < SMALLEST_ARC {
            continue;
        }
        let count = (4.0 * from.angle_between(to) / SMALLEST_ARC).ceil();
        for step in 1..count as u32 {
            let beat = start + (end - start) * f64::from(step) / f64::from(count);
            let [yaw, pitch, distance] = spherical.each_ref().map(|track| track.value(beat).unwrap_or_default() as f32);
            let direction = Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
            for (track, value) in tracks.iter_mut().zip((target_at(beat) + distance * direction).to_array()) {
                track.set(Keyframe::new(beat, value.into(), Easing::Spline));
            }
        }
    }
    Some(tracks)
}

/// The yaw, the pitch and the length of each offset, at the beat of its keyframe. The yaw takes the shorter way round.
fn spherical_tracks(offsets: impl Iterator<Item = (Keyframe, Vec3)>) -> [Track; 3] {
    let (mut tracks, mut yaw) = (<[Track; 3]>::default(), 0.0);
    for (Keyframe { beat, easing, .. }, offset) in offsets {
        yaw += (offset.x.atan2(offset.z) - yaw + PI).rem_euclid(TAU) - PI;
        let pitch = offset.y.atan2(offset.x.hypot(offset.z));
        for (track, value) in tracks.iter_mut().zip([yaw, pitch, offset.length()]) {
            track.set(Keyframe::new(beat, value.into(), easing));
        }
    }
    tracks
}
