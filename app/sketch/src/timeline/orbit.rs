//! Keyframes that take the camera once around its target.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::easing::Easing;
use super::track::{Keyframe, Track};
use crate::model::Camera;

/// With so many splines, the radius is within 0.01% of a circle's.
const SEGMENTS: u8 = 16;

/// The tracks of the eye's x, y and z, for one turn at a steady speed that begins and ends at the camera's view.
pub fn orbit(camera: &Camera, [start, end]: [f64; 2]) -> [Track; 3] {
    let [eye, target] = [camera.eye, camera.target].map(Vec3::from);
    let mut tracks = <[Track; 3]>::default();
    for index in 0..=SEGMENTS {
        let turns = f32::from(index) / f32::from(SEGMENTS);
        let offset = Quat::from_rotation_y(TAU * turns.fract()) * (eye - target);
        let (beat, per_turn) = (start + f64::from(turns) * (end - start), TAU * Vec3::Y.cross(offset));
        for (axis, track) in tracks.iter_mut().enumerate() {
            let keyframe = Keyframe::new(beat, (target + offset)[axis].into(), Easing::Spline);
            track.set(Keyframe { slope: Some(f64::from(per_turn[axis]) / (end - start)), ..keyframe });
        }
    }
    tracks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_eye_goes_round_a_circle_at_a_steady_speed() {
        let [x, y, z] = orbit(&Camera { eye: [1.0, 2.0, 3.0], target: [1.0, 0.0, 0.0], fov: 40.0 }, [2.0, 10.0]);
        for step in 0..=100_u8 {
            let turns = f32::from(step) / 100.0;
            let eye = Vec3::from([&x, &y, &z].map(|track| track.value(2.0 + 8.0 * f64::from(turns)).unwrap() as f32));
            let (sine, cosine) = (TAU * turns).sin_cos();
            assert!(eye.distance(Vec3::new(1.0 + 3.0 * sine, 2.0, 3.0 * cosine)) < 3e-4, "{eye} at {turns}");
        }
    }
}
