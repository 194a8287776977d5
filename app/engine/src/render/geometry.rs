//! What feeds the first stage of a drawing pass: a mesh's attributes, or a triangle that covers the target.

use std::fmt::Write;
use std::mem::offset_of;
use std::ops::Range;

use glam::Mat4;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::mesh::{MeshData, Vertex};
use shadepad_sketch::model::{Draw, Geometry, Tile};
use shadepad_sketch::plan::LinkedPass;
use shaderc_core::reflect::{Interpolation, Scalar, ValueType, Varying};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, VertexFormat};

use super::gpu::Gpu;
use super::texture::wgsl_scalar;

/// The vertex attribute that a shader's input stands for, judging by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Semantic {
    Position,
    Normal,
    Texcoord,
    Color,
    Tangent,
}

impl Semantic {
    /// Parts of names. The first match counts, so this order reads `vertexNormal` and `vertTexCoord` correctly.
    const PARTS: [(&str, Self); 8] = [
        ("norm", Self::Normal),
        ("tang", Self::Tangent),
        ("coord", Self::Texcoord),
        ("col", Self::Color),
        ("uv", Self::Texcoord),
        ("pos", Self::Position),
        ("vert", Self::Position),
        ("tex", Self::Texcoord),
    ];

    fn of(name: &str, ty: ValueType) -> Option<Self> {
        let (name, is_vector) = (name.to_lowercase(), ty.scalar == Scalar::Float && ty.columns == 1);
        Self::PARTS.into_iter().find(|(part, _)| is_vector && name.contains(part)).map(|(_, semantic)| semantic)
    }
}

#[derive(Clone)]
pub(crate) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The indices that are drawn.
    pub range: Range<u32>,
    pub model: Mat4,
    /// The indices of each material.
    materials: Vec<Range<u32>>,
}

impl MeshBuffers {
    pub(crate) fn new(gpu: &Gpu, mesh: &MeshData) -> Result<Self> {
        let buffer = |contents: &[u8], usage| {
            let limit = gpu.device.limits().max_buffer_size;
            if contents.len() as u64 > limit {
                return Err(Error::new(format!("the mesh is beyond this graphics adapter's limit of {limit} bytes")));
            }
            gpu.with_error_scope(|| {
                gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
            })
        };
        Ok(Self {
            vertices: buffer(bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX)?,
            indices: buffer(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX)?,
            range: 0..mesh.indices.len() as u32,
            model: mesh.fit,
            materials: mesh.outline.materials.iter().map(|material| material.indices.clone()).collect(),
        })
    }

    /// The part of the mesh that a pass draws, in the place that it gives it.
    pub(super) fn for_draw(self, draw: &Draw) -> Self {
        let range = draw.material.and_then(|index| self.materials.get(index)).unwrap_or(&self.range).clone();
        Self { range, model: draw.placement.unwrap_or(self.model), ..self }
    }
}

/// Where in a mesh's vertex each input of the pass's own vertex shader lies. It fails for one that nothing feeds.
pub fn vertex_attributes(pass: &LinkedPass) -> Result<Vec<wgpu::VertexAttribute>> {
    let has_mesh = match pass.desc.draw().map(|draw| &draw.geometry) {
        None | Some(Geometry::Fullscreen) => return Ok(Vec::new()),
        Some(geometry) => matches!(geometry, Geometry::Mesh(_)),
    };
    let attribute = |input: &Varying| {
        let semantic = if has_mesh && input.array_size == 1 { Semantic::of(&input.name, input.ty) } else { None };
        let (format, offset) = match semantic {
            Some(Semantic::Position) => (VertexFormat::Float32x3, offset_of!(Vertex, position)),
            Some(Semantic::Normal) => (VertexFormat::Float32x3, offset_of!(Vertex, normal)),
            Some(Semantic::Texcoord) => (VertexFormat::Float32x2, offset_of!(Vertex, texcoord)),
            Some(Semantic::Color) => (VertexFormat::Float32x4, offset_of!(Vertex, color)),
            Some(Semantic::Tangent) => (VertexFormat::Float32x4, offset_of!(Vertex, tangent)),
            None => {
                let hint = match has_mesh {
                    true => "a mesh has float vectors named after position, normal, texcoord, color and tangent",
                    false => "give the pass a `shape` or a `mesh`, or work from `gl_VertexID`",
                };
                return Err(Error::new(format!("nothing feeds the attribute `{}`", input.name)).hint(hint));
            }
        };
        Ok(wgpu::VertexAttribute { format, offset: offset as u64, shader_location: input.location })
    };
    pass.program.reflection.inputs.iter().filter(|input| input.used).map(attribute).collect()
}

/// The value that a full-screen quad would give a fragment shader's input, or texture coordinates if the name is not
/// recognised. The result is a `vec4` expression of `uv` that is valid in both GLSL and WGSL.
pub(crate) fn fullscreen_varying(name: &str, ty: ValueType) -> &'static str {
    match Semantic::of(name, ty) {
        Some(Semantic::Position) => "vec4(2.0 * uv - 1.0, 0.0, 1.0)",
        Some(Semantic::Normal) => "vec4(0.0, 0.0, 1.0, 0.0)",
        Some(Semantic::Tangent) => "vec4(1.0, 0.0, 0.0, 1.0)",
        Some(Semantic::Color) => "vec4(1.0)",
        Some(Semantic::Texcoord) | None => "vec4(uv, 0.0, 1.0)",
    }
}

/// A vertex shader that covers the target.
pub(crate) fn fullscreen_vertex_shader(inputs: &[Varying], tile: Option<Tile>) -> String {
    let [[x, y], [width, height]] = tile.map_or([[0.0; 2], [1.0; 2]], Tile::fractions);
    let (mut members, mut values) = (String::new(), String::new());
    for input in inputs.iter().filter(|input| input.used) {
        let interpolation = match input.interpolation {
            Interpolation::Smooth => "",
            Interpolation::Flat => "@interpolate(flat) ",
            Interpolation::NoPerspective => "@interpolate(linear) ",
        };
        let scalar = wgsl_scalar(input.ty.scalar);
        let rows = usize::from(input.ty.rows);
        let ty = if rows == 1 { scalar.to_owned() } else { format!("vec{rows}<{scalar}>") };
        let value = fullscreen_varying(&input.name, input.ty);
        for location in (input.location..).take(input.array_size as usize * usize::from(input.ty.columns)) {
            _ = write!(members, "@location({location}) {interpolation}input{location}: {ty}, ");
            _ = write!(values, "{ty}({value}.{}), ", &"xyzw"[..rows]);
        }
    }
    format!(
        "struct Corner {{ @builtin(position) position: vec4f, {members}}}
         @vertex fn cover(@builtin(vertex_index) index: u32) -> Corner {{
             let at = vec2f(vec2(index & 1, index >> 1)) * 2;
             let uv = vec2f({x}, {y}) + vec2f({width}, {height}) * at;
             return Corner(vec4(2 * at.x - 1, 1 - 2 * at.y, 0.5, 1), {values});
         }}"
    )
}
