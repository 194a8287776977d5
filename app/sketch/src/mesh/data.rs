//! A triangle mesh in memory, and the normals and tangents that are computed for it.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3};

use crate::model::Image;

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub texcoord: [f32; 2],
    pub color: [f32; 4],
    /// Along u, with the handedness in w.
    pub tangent: [f32; 4],
}

impl Vertex {
    pub fn at(position: Vec3) -> Self {
        Self { position: position.into(), normal: [0.0; 3], texcoord: [0.0; 2], color: [1.0; 4], tangent: [0.0; 4] }
    }
}

/// Triangles that are counter-clockwise from the front, or points. Every index is in range.
#[derive(Debug, Default)]
pub struct MeshData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The transform that takes a file's mesh, whatever its units, into the unit sphere.
    pub fit: Mat4,
    pub outline: Outline,
}

/// What is known of a mesh besides its vertices.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The least and the greatest corner of its bounding box.
    pub bounds: [Vec3; 2],
    /// Whether each index is a point of its own.
    pub is_point_cloud: bool,
    /// Together they cover all indices, unless the file's format has no materials.
    pub materials: Vec<Material>,
    pub attributes: Attributes,
}

/// Which attributes hold more than their defaults.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    pub has_normals: bool,
    pub has_texcoords: bool,
    pub has_colors: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Material {
    pub name: String,
    pub color: Option<[f32; 4]>,
    pub image: Option<Image>,
    /// The part of the mesh's indices that has this material.
    pub indices: Range<u32>,
}

impl MeshData {
    pub fn append(&mut self, vertices: Vec<Vertex>, indices: impl IntoIterator<Item = u32>) {
        let base = self.vertices.len() as u32;
        self.indices.extend(indices.into_iter().map(|index| base + index));
        self.vertices.extend(vertices);
    }

    /// Gives a material to all that has been appended since the last one.
    pub(super) fn assign(&mut self, material: Material) {
        let indices = self.outline.materials.last().map_or(0, |last| last.indices.end)..self.indices.len() as u32;
        if !indices.is_empty() {
            self.outline.materials.push(Material { indices, ..material });
        }
    }

    /// Checks a mesh from a file, and completes its outline and its `fit`.
    pub(super) fn fitted(mut self) -> Result<Self, String> {
        let positions = || self.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        if self.indices.is_empty() {
            return Err("it has no triangles".into());
        }
        if !positions().all(Vec3::is_finite) {
            return Err("a position is not a finite number".into());
        }
        let bounds = [positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max)];
        let centre = bounds[0].midpoint(bounds[1]);
        let radius = positions().map(|position| position.distance(centre)).fold(f32::MIN_POSITIVE, f32::max);
        self.fit = Mat4::from_scale(Vec3::splat(radius.recip())) * Mat4::from_translation(-centre);
        self.outline.bounds = bounds;
        let (vertices, plain) = (&self.vertices, Vertex::at(Vec3::ZERO));
        self.outline.attributes = Attributes {
            // Triangles get the normals that they lack.
            has_normals: !self.outline.is_point_cloud || vertices.iter().any(|it| it.normal != plain.normal),
            has_texcoords: vertices.iter().any(|it| it.texcoord != plain.texcoord),
            has_colors: vertices.iter().any(|it| it.color != plain.color),
        };
        Ok(self)
    }

    /// Computes the normals that are missing, and all tangents.
    pub(super) fn compute_tangent_frames(&mut self) {
        let mut sums = vec![[Vec3::ZERO; 3]; self.vertices.len()];
        let triangles = if self.outline.is_point_cloud { &[] } else { &self.indices[..] };
        for triangle in triangles.chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| self.vertices[triangle[corner] as usize]);
            let [p, q] = [b, c].map(|vertex| Vec3::from(vertex.position) - Vec3::from(a.position));
            let [s, t] = [b, c].map(|vertex| Vec2::from(vertex.texcoord) - Vec2::from(a.texcoord));
            let winding = s.perp_dot(t).signum();
            let axes = [p.cross(q), (p * t.y - q * s.y) * winding, (q * s.x - p * t.x) * winding];
            for &index in triangle {
                for (sum, axis) in sums[index as usize].iter_mut().zip(axes) {
                    *sum += axis;
                }
            }
        }
        for (vertex, [area, along_u, along_v]) in self.vertices.iter_mut().zip(sums) {
            let normal = Vec3::from(vertex.normal).try_normalize().or(area.try_normalize()).unwrap_or(Vec3::Z);
            let tangent = along_u.reject_from_normalized(normal).try_normalize();
            let tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector());
            vertex.normal = normal.into();
            vertex.tangent = tangent.extend(normal.cross(tangent).dot(along_v).signum()).into();
        }
    }
}
