//! A camera that circles a point, with OpenGL's conventions.

use std::f32::consts::FRAC_PI_2;

use glam::camera::rh::proj::opengl;
use glam::camera::rh::view;
use glam::{Mat4, Vec2, Vec3, vec3};
use shadepad_sketch::model::Camera;

/// Straight up or down, the view would have no left and right.
const PITCH_LIMIT: f32 = FRAC_PI_2 - 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    target: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
    fov: f32,
}

impl Orbit {
    pub fn new(camera: Camera) -> Self {
        let offset = Vec3::from(camera.eye) - Vec3::from(camera.target);
        let pitch = offset.y.atan2(offset.x.hypot(offset.z)).clamp(-PITCH_LIMIT, PITCH_LIMIT);
        let (yaw, distance) = (offset.x.atan2(offset.z), offset.length());
        Self { target: camera.target.into(), yaw, pitch, distance, fov: camera.fov.to_radians() }
    }

    /// `drag` is in heights of the image, with y down. The scene follows the pointer.
    pub fn rotate(&mut self, drag: Vec2) {
        self.yaw -= 4.0 * drag.x;
        self.pitch = (self.pitch + 4.0 * drag.y).clamp(-PITCH_LIMIT, PITCH_LIMIT);
    }

    pub fn pan(&mut self, drag: Vec2) {
        let height = 2.0 * self.distance * (self.fov / 2.0).tan();
        self.target += self.view().inverse().transform_vector3(vec3(-drag.x, drag.y, 0.0) * height);
    }

    pub fn dolly(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(1e-3, 1e6);
    }

    pub(crate) fn eye(&self) -> Vec3 {
        let (sin, cos) = self.pitch.sin_cos();
        self.target + self.distance * vec3(self.yaw.sin() * cos, sin, self.yaw.cos() * cos)
    }

    pub fn view(&self) -> Mat4 {
        view::look_at_mat4(self.eye(), self.target, Vec3::Y)
    }

    pub(crate) fn projection(&self, aspect: f32) -> Mat4 {
        opengl::perspective(self.fov, aspect, self.distance / 50.0, self.distance * 200.0)
    }
}

impl Default for Orbit {
    fn default() -> Self {
        Self::new(Camera::default())
    }
}
