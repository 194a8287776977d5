//! A pipeline layout made from reflection. wgpu holds it against the WGSL, so every run also tests the reflection.

use shaderc_core::Stage;
use shaderc_core::reflect::{Access, Block, BlockKind, Reflection, SampleType, Texture};
use wgpu::{BindingType, SamplerBindingType, ShaderStages, StorageTextureAccess, TextureSampleType};

use super::textures::view_dimension;
use super::{Gpu, texels};

pub(super) struct Layout {
    pub groups: Vec<wgpu::BindGroupLayout>,
    pub pipeline: wgpu::PipelineLayout,
}

impl Layout {
    pub(crate) fn new(gpu: &Gpu, reflection: &Reflection) -> Self {
        let group = |entries: &Vec<_>| {
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let groups: Vec<_> = entries(reflection).iter().map(group).collect();
        let pipeline = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            ..Default::default()
        });
        Self { groups, pipeline }
    }
}

/// The entries of each group, from group 0 to the last that is used.
fn entries(reflection: &Reflection) -> Vec<Vec<wgpu::BindGroupLayoutEntry>> {
    let mut groups = Vec::new();
    let mut add = |name: &str, group: u32, binding, ty| {
        groups.resize(groups.len().max(group as usize + 1), Vec::new());
        let visibility = visibility(reflection, name);
        groups[group as usize].push(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
    };
    for block in reflection.blocks.iter().filter(|block| block.used) {
        add(&block.name, block.group, block.binding, block_type(block));
    }
    for texture in reflection.textures.iter().filter(|texture| texture.used) {
        add(&texture.name, texture.group, texture.binding, texture_type(texture));
        if let Some(binding) = texture.sampler_binding {
            add(&texture.name, texture.group, binding, sampler_type(texture.sample_type));
        }
    }
    for sampler in reflection.samplers.iter().filter(|sampler| sampler.used) {
        let samples = if sampler.comparison { SampleType::Depth } else { SampleType::Float };
        add(&sampler.name, sampler.group, sampler.binding, sampler_type(samples));
    }
    groups
}

fn visibility(reflection: &Reflection, resource: &str) -> ShaderStages {
    let users = reflection.entry_points.iter().filter(|entry| entry.resources.iter().any(|name| name == resource));
    let stages = users.map(|entry| match entry.stage {
        Stage::Vertex => ShaderStages::VERTEX,
        Stage::Fragment => ShaderStages::FRAGMENT,
        Stage::Compute => ShaderStages::COMPUTE,
    });
    stages.collect()
}

fn block_type(block: &Block) -> BindingType {
    let ty = match block.kind {
        BlockKind::Uniform => wgpu::BufferBindingType::Uniform,
        BlockKind::Storage => wgpu::BufferBindingType::Storage { read_only: block.read_only },
    };
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: wgpu::BufferSize::new(block.size.into()) }
}

fn texture_type(texture: &Texture) -> BindingType {
    let (view_dimension, multisampled) = (view_dimension(texture), texture.multisampled);
    if let Some(image) = texture.storage {
        let access = match image.access {
            Access::Read => StorageTextureAccess::ReadOnly,
            Access::Write => StorageTextureAccess::WriteOnly,
            Access::ReadWrite => StorageTextureAccess::ReadWrite,
        };
        return BindingType::StorageTexture { access, format: texels::Format::of(texture).wgpu, view_dimension };
    }
    let sample_type = match texture.sample_type {
        SampleType::Float => TextureSampleType::Float { filterable: !multisampled },
        SampleType::Sint => TextureSampleType::Sint,
        SampleType::Uint => TextureSampleType::Uint,
        SampleType::Depth => TextureSampleType::Depth,
    };
    BindingType::Texture { sample_type, view_dimension, multisampled }
}

fn sampler_type(samples: SampleType) -> BindingType {
    BindingType::Sampler(match samples {
        SampleType::Float => SamplerBindingType::Filtering,
        SampleType::Sint | SampleType::Uint => SamplerBindingType::NonFiltering,
        SampleType::Depth => SamplerBindingType::Comparison,
    })
}
