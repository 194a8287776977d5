//! A distant light, and the matrices with which it draws and reads a shadow map.

use glam::camera::rh::proj::opengl;
use glam::camera::rh::view;
use glam::{Mat4, Vec3};
use serde::{Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Light {
    /// The control that has its position, and the position if no shader declares that.
    pub control: String,
    #[serde(serialize_with = "as_array")]
    pub default: Vec3,
    /// The radius around the origin within which the model lies.
    pub reach: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LightMatrix {
    View,
    Projection,
    ModelViewProjection,
    /// From the world to the shadow map's texture coordinates and depth.
    Shadow,
}

impl Light {
    pub fn matrix(&self, which: LightMatrix, position: Vec3, model: Mat4) -> Mat4 {
        let direction = position.normalize_or(Vec3::Y);
        let up = if direction.cross(Vec3::Y).length_squared() < 1e-8 { Vec3::Z } else { Vec3::Y };
        let (view, side) = (view::look_at_mat4(direction, Vec3::ZERO, up), 2.0 * self.reach);
        let projection = opengl::orthographic(-side, side, -side, side, -2.0 * side, 4.0 * side);
        let half = Vec3::splat(0.5);
        match which {
            LightMatrix::View => view,
            LightMatrix::Projection => projection,
            LightMatrix::ModelViewProjection => projection * view * model,
            LightMatrix::Shadow => Mat4::from_translation(half) * Mat4::from_scale(half) * projection * view,
        }
    }
}

fn as_array<S: Serializer>(vector: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
    vector.to_array().serialize(serializer)
}
