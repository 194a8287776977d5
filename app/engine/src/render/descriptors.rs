//! The binding types, samplers and fixed-function state that a pass asks for. Nothing here needs a device, so a baked web
//! page gets the same as the engine.

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Blend, Cull, Draw, Filter, Format, Geometry, Sampling, Topology, Wrap};
use shadepad_sketch::plan::{LinkedPass, Plan};
use shaderc_core::Stage;
use shaderc_core::reflect::{self, Access, Block, BlockKind, EntryPoint, Reflection, SampleType};
use wgpu::{
    BindingType, BlendComponent, BlendFactor, BlendOperation, BlendState, BufferBindingType, ColorWrites,
    PrimitiveTopology, SamplerBindingType, ShaderStages, StorageTextureAccess, TextureFormat, TextureSampleType,
};

use super::texture::view_dimension;

/// The stages that use the block, texture or sampler of this name.
pub(crate) fn visibility(reflection: &Reflection, name: &str) -> ShaderStages {
    let uses = |entry: &&EntryPoint| name == Block::NUMBERS || entry.resources.iter().any(|used| used == name);
    let stages = reflection.entry_points.iter().filter(uses).map(|entry| match entry.stage {
        Stage::Vertex => ShaderStages::VERTEX,
        Stage::Fragment => ShaderStages::FRAGMENT,
        Stage::Compute => ShaderStages::COMPUTE,
    });
    stages.collect()
}

pub(crate) fn block_type(block: &Block) -> BindingType {
    buffer_type(match block.kind {
        BlockKind::Uniform => BufferBindingType::Uniform,
        BlockKind::Storage => BufferBindingType::Storage { read_only: block.read_only },
    })
}

fn buffer_type(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// The types of a texture and of its sampler. An image with atomics is bound as a storage buffer.
pub(crate) fn texture_types(
    texture: &reflect::Texture,
    format: TextureFormat,
    can_filter: bool,
) -> (BindingType, SamplerBindingType) {
    let (view_dimension, multisampled) = (view_dimension(texture.dimension), texture.multisampled);
    let filterable = can_filter && !multisampled;
    let (sample_type, sampler) = match texture.sample_type {
        SampleType::Float if filterable => (TextureSampleType::Float { filterable }, SamplerBindingType::Filtering),
        SampleType::Float => (TextureSampleType::Float { filterable }, SamplerBindingType::NonFiltering),
        SampleType::Sint => (TextureSampleType::Sint, SamplerBindingType::NonFiltering),
        SampleType::Uint => (TextureSampleType::Uint, SamplerBindingType::NonFiltering),
        SampleType::Depth => (TextureSampleType::Depth, SamplerBindingType::Comparison),
    };
    let ty = match texture.storage {
        _ if texture.is_buffer => buffer_type(BufferBindingType::Storage { read_only: false }),
        Some(image) => BindingType::StorageTexture { access: storage_access(image.access), format, view_dimension },
        None => BindingType::Texture { sample_type, view_dimension, multisampled },
    };
    (ty, sampler)
}

fn storage_access(access: Access) -> StorageTextureAccess {
    match access {
        Access::Read => StorageTextureAccess::ReadOnly,
        Access::Write => StorageTextureAccess::WriteOnly,
        _ => StorageTextureAccess::ReadWrite,
    }
}

/// The type and the settings of a sampler that is declared apart from any texture, as Vulkan's GLSL allows.
pub(crate) fn separate_sampler(sampler: &reflect::Sampler) -> (SamplerBindingType, Sampling) {
    let kind = if sampler.comparison { SamplerBindingType::Comparison } else { SamplerBindingType::Filtering };
    (kind, Sampling::new(Filter::Linear, Wrap::Repeat).with_mipmaps())
}

pub(crate) fn sampler(kind: SamplerBindingType, sampling: Sampling) -> wgpu::SamplerDescriptor<'static> {
    let is_linear = |filter| filter == Filter::Linear && kind != SamplerBindingType::NonFiltering;
    let mode = |filter| if is_linear(filter) { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    let address = match sampling.wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        address_mode_w: address,
        min_filter: mode(sampling.minify),
        mag_filter: mode(sampling.magnify),
        mipmap_filter: if sampling.mipmaps.is_some_and(is_linear) {
            wgpu::MipmapFilterMode::Linear
        } else {
            wgpu::MipmapFilterMode::Nearest
        },
        compare: (kind == SamplerBindingType::Comparison).then_some(wgpu::CompareFunction::LessEqual),
        ..Default::default()
    }
}

/// The fixed-function state of a pass that draws.
pub(crate) struct DrawState {
    /// What the mesh feeds to the vertex shader.
    pub attributes: Vec<wgpu::VertexAttribute>,
    pub primitive: wgpu::PrimitiveState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
}

impl DrawState {
    pub(crate) fn new(plan: &Plan, pass: &LinkedPass, draw: &Draw) -> Result<Self> {
        let attributes = super::geometry::vertex_attributes(pass)?;
        if !pass.has_stage(Stage::Fragment) && draw.depth.is_none() {
            return Err(Error::new("a vertex shader by itself draws nothing")
                .hint("open it after a fragment shader: `shadepad a.frag a.vert`"));
        }
        // The plan has already checked that every output names a target.
        let target = |(location, name): (usize, &String)| {
            let write_mask = if pass.output_at(location).is_some() { ColorWrites::ALL } else { ColorWrites::empty() };
            Some(wgpu::ColorTargetState { format: plan.target(name)?.format.0, blend: blend(draw.blend), write_mask })
        };
        let depth_stencil = draw.depth.as_ref().map(|_| wgpu::DepthStencilState {
            format: Format::DEPTH.0,
            // Translucent geometry must not hide what is drawn behind it later.
            depth_write_enabled: Some(draw.blend == Blend::None),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let targets = draw.outputs.iter().enumerate().map(target).collect();
        Ok(Self { attributes, primitive: primitive(draw), depth_stencil, targets })
    }
}

fn primitive(draw: &Draw) -> wgpu::PrimitiveState {
    // The compiler negates clip y to get OpenGL's row order, which turns counter-clockwise into clockwise.
    let base = wgpu::PrimitiveState { front_face: wgpu::FrontFace::Cw, ..Default::default() };
    if draw.geometry == Geometry::Fullscreen {
        return base;
    }
    let topology = match draw.topology {
        Topology::Points => PrimitiveTopology::PointList,
        Topology::Lines => PrimitiveTopology::LineList,
        Topology::LineStrip => PrimitiveTopology::LineStrip,
        Topology::Triangles => PrimitiveTopology::TriangleList,
        Topology::TriangleStrip => PrimitiveTopology::TriangleStrip,
    };
    let cull_mode = match draw.cull {
        Cull::None => None,
        Cull::Back => Some(wgpu::Face::Back),
        Cull::Front => Some(wgpu::Face::Front),
    };
    let strip_index_format = topology.is_strip().then_some(wgpu::IndexFormat::Uint32);
    wgpu::PrimitiveState { topology, strip_index_format, cull_mode, ..base }
}

fn blend(blend: Blend) -> Option<BlendState> {
    let add =
        BlendComponent { src_factor: BlendFactor::One, dst_factor: BlendFactor::One, operation: BlendOperation::Add };
    match blend {
        Blend::None => None,
        Blend::Alpha => Some(BlendState::ALPHA_BLENDING),
        Blend::Premultiplied => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blend::Add => Some(BlendState { color: add, alpha: add }),
    }
}
