//! A camera that looks at a point with y up, in OpenGL's conventions, and the moves that the pointer makes with it.

use std::f32::consts::FRAC_PI_2;

use glam::camera::rh::proj::opengl;
use glam::{Mat3, Mat4, Vec2, Vec3, vec3};
use serde::Deserialize;

/// Straight up or down, the view would have no left and right.
const PITCH_LIMIT: f32 = FRAC_PI_2 - 1e-3;
/// The angle that a drag over the whole height of the image orbits by.
const ORBIT_ANGLE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub eye: [f32; 3],
    pub target: [f32; 3],
    /// The vertical field of view, in degrees.
    pub fov: f32,
}

/// What a drag over the image does to the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Navigation {
    #[default]
    Orbit,
    /// It starts in the fly mode.
    Fly,
    /// It pans and zooms over a flat surface.
    Flat,
}

impl Camera {
    /// It sees one unit of the xy plane from top to bottom.
    pub(crate) const FLAT: Self = Self { eye: [0.0, 0.0, 1.0], target: [0.0; 3], fov: 53.130_104 };

    /// The names of the controls for `eye`, `target` and `fov`.
    pub const CONTROLS: [&'static str; 3] = ["camera.eye", "camera.target", "camera.fov"];

    /// The values of the [`Self::CONTROLS`].
    pub fn numbers(&self) -> [&[f32]; 3] {
        [&self.eye, &self.target, std::slice::from_ref(&self.fov)]
    }

    pub fn numbers_mut(&mut self) -> [&mut [f32]; 3] {
        [&mut self.eye, &mut self.target, std::slice::from_mut(&mut self.fov)]
    }

    pub fn is_usable(&self) -> bool {
        self.offset().try_normalize().is_some() && self.fov > 0.0 && self.fov < 180.0
    }

    pub fn distance(&self) -> f32 {
        self.offset().length().max(1e-6)
    }

    /// The directions right, up and backwards. A camera whose eye is at its target looks along -z.
    fn basis(&self) -> Mat3 {
        let back = self.offset().normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        Mat3::from_cols(right, back.cross(right), back)
    }

    pub fn view(&self) -> Mat4 {
        Mat4::from_mat3(self.basis().transpose()) * Mat4::from_translation(-Vec3::from(self.eye))
    }

    pub fn projection(&self, aspect: f32) -> Mat4 {
        opengl::perspective(self.fov_in_radians(), aspect, self.near_clip(), self.far_clip())
    }

    pub fn near_clip(&self) -> f32 {
        self.distance() / 50.0
    }

    pub fn far_clip(&self) -> f32 {
        self.distance() * 200.0
    }

    /// Takes `(x, y, 1)` to the direction of the ray through a point of the image, whose y runs from -1 to 1.
    pub fn rays(&self) -> Mat3 {
        let reach = (self.fov_in_radians() / 2.0).tan();
        self.basis() * Mat3::from_diagonal(vec3(reach, reach, -1.0))
    }

    /// The height of what is seen at the target's distance.
    pub fn view_height(&self) -> f32 {
        2.0 * self.distance() * (self.fov_in_radians() / 2.0).tan()
    }

    /// Circles the target. Every `drag` is in heights of the image, with y down, and the scene follows it.
    pub fn orbit(&mut self, drag: Vec2) {
        self.eye = (Vec3::from(self.target) + self.turned_offset(ORBIT_ANGLE * drag)).into();
    }

    /// Turns on the spot, towards where the pointer goes.
    pub fn look_around(&mut self, drag: Vec2) {
        self.target = (Vec3::from(self.eye) - self.turned_offset(2.0 * self.fov_in_radians() * drag)).into();
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.fly(vec3(-drag.x, drag.y, 0.0) * 2.0 * (self.fov_in_radians() / 2.0).tan());
    }

    /// Moves the eye and the target right, up and backwards, in units of the distance between them.
    pub fn fly(&mut self, motion: Vec3) {
        let shift = self.basis() * motion * self.distance();
        self.eye = (Vec3::from(self.eye) + shift).into();
        self.target = (Vec3::from(self.target) + shift).into();
    }

    /// Comes so many times closer to the target.
    pub fn dolly(&mut self, factor: f32) {
        let distance = (self.distance() / factor).clamp(1e-3, 1e6);
        self.eye = (Vec3::from(self.target) + distance * self.basis().z_axis).into();
    }

    fn offset(&self) -> Vec3 {
        Vec3::from(self.eye) - Vec3::from(self.target)
    }

    fn turned_offset(&self, angles: Vec2) -> Vec3 {
        let back = self.basis().z_axis;
        let yaw = back.x.atan2(back.z) - angles.x;
        let pitch = (back.y.atan2(back.x.hypot(back.z)) + angles.y).clamp(-PITCH_LIMIT, PITCH_LIMIT);
        self.distance() * vec3(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos())
    }

    fn fov_in_radians(&self) -> f32 {
        self.fov.clamp(0.01, 179.99).to_radians()
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { eye: [0.0, 0.0, 3.0], target: [0.0; 3], fov: 45.0 }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn the_ray_through_a_point_of_the_image_projects_back_to_that_point() {
        let camera = Camera { eye: [1.0, 2.0, 3.0], target: [-2.0, 0.5, 0.0], fov: 70.0 };
        let point = Vec3::from(camera.eye) + 2.0 * (camera.rays() * vec3(0.8, -0.5, 1.0));
        let projected = (camera.projection(2.0) * camera.view()).project_point3(point);
        assert!(projected.truncate().abs_diff_eq(vec2(0.4, -0.5), 1e-5), "{projected}");
    }

    #[test]
    fn orbiting_keeps_the_target_and_looking_around_keeps_the_eye() {
        let [mut orbited, mut turned, mut flown] = [Camera::default(); 3];
        orbited.orbit(vec2(-FRAC_PI_2 / ORBIT_ANGLE, 0.0));
        turned.look_around(vec2(1.0, 0.0));
        flown.fly(vec3(1.0, 0.0, -1.0));
        let wanted =
            [[[3.0, 0.0, 0.0], [0.0; 3]], [[0.0, 0.0, 3.0], [3.0, 0.0, 3.0]], [[3.0, 0.0, 0.0], [3.0, 0.0, -3.0]]];
        for (camera, [eye, target]) in [orbited, turned, flown].into_iter().zip(wanted) {
            let is_near = |a: [f32; 3], b: [f32; 3]| Vec3::from(a).abs_diff_eq(b.into(), 1e-5);
            assert!(is_near(camera.eye, eye) && is_near(camera.target, target), "{camera:?}");
        }
    }

    #[test]
    fn any_finite_values_give_finite_matrices() {
        for (eye, fov) in [([0.0; 3], 45.0), ([0.0, 5.0, 0.0], 0.0), ([1.0; 3], 400.0)] {
            let camera = Camera { eye, target: [0.0; 3], fov };
            assert!(camera.view().is_finite() && camera.projection(1.0).is_finite() && camera.rays().is_finite());
        }
    }
}
