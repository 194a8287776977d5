//! The built-in meshes.

use std::f32::consts::{PI, TAU};

use crate::model::Shape;
use glam::{Vec2, Vec3, vec2, vec3};

use super::data::{MeshData, Vertex};

const TORUS_MAJOR_RADIUS: f32 = 0.7;
const TORUS_MINOR_RADIUS: f32 = 0.3;

pub(crate) fn build(shape: Shape) -> MeshData {
    let mut mesh = MeshData::default();
    match shape {
        Shape::Quad => add_grid(&mut mesh, [1, 1], |uv| ((2.0 * uv - 1.0).extend(0.0), Vec3::Z)),
        Shape::Plane => add_grid(&mut mesh, [128, 128], |uv| (vec3(2.0 * uv.x - 1.0, 0.0, 1.0 - 2.0 * uv.y), Vec3::Y)),
        Shape::Cube => {
            for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
                let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
                let right = up.cross(normal);
                add_grid(&mut mesh, [1, 1], |uv| {
                    (normal + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0), normal)
                });
            }
        }
        Shape::Sphere => add_grid(&mut mesh, [96, 48], |uv| {
            let normal = direction(uv.x, PI * (uv.y - 0.5));
            (normal, normal)
        }),
        Shape::Torus => add_grid(&mut mesh, [96, 48], |uv| {
            let normal = direction(uv.x, TAU * (uv.y - 0.5));
            (TORUS_MAJOR_RADIUS * direction(uv.x, 0.0) + TORUS_MINOR_RADIUS * normal, normal)
        }),
    }
    mesh
}

/// `elevation` is in radians. `azimuth` goes once around from 0 to 1, and 0.5 is +Z, so a texture's seam is at the back.
fn direction(azimuth: f32, elevation: f32) -> Vec3 {
    let (sin, cos) = (TAU * (azimuth - 0.5)).sin_cos();
    vec3(sin * elevation.cos(), elevation.sin(), cos * elevation.cos())
}

/// Tessellates `surface`, a function from texture coordinates to a position and a normal.
fn add_grid(mesh: &mut MeshData, [columns, rows]: [u32; 2], surface: impl Fn(Vec2) -> (Vec3, Vec3)) {
    let stride = columns + 1;
    let vertex = |index: u32| {
        let uv = vec2((index % stride) as f32 / columns as f32, (index / stride) as f32 / rows as f32);
        let (position, normal) = surface(uv);
        Vertex { normal: normal.into(), texcoord: uv.into(), ..Vertex::at(position) }
    };
    let cell = |index: u32| {
        // Two counter-clockwise triangles.
        let first_vertex = index / columns * stride + index % columns;
        [0, 1, stride + 1, 0, stride + 1, stride].map(|offset| first_vertex + offset)
    };
    mesh.append((0..stride * (rows + 1)).map(vertex).collect(), (0..columns * rows).flat_map(cell));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_are_counter_clockwise_from_outside() {
        for shape in [Shape::Quad, Shape::Plane, Shape::Cube, Shape::Sphere, Shape::Torus] {
            let mesh = build(shape);
            for triangle in mesh.indices.chunks(3) {
                let corners = [0, 1, 2].map(|corner| mesh.vertices[triangle[corner] as usize]);
                let [a, b, c] = corners.map(|vertex| Vec3::from(vertex.position));
                // The tolerance allows the degenerate triangles at the poles.
                assert!((b - a).cross(c - a).dot(corners[0].normal.into()) > -1e-7, "{shape:?}");
            }
        }
    }
}
