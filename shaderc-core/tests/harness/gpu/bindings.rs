//! The buffers, textures and samplers of one draw or dispatch.

use shaderc_core::reflect::{Block, BlockKind, Reflection, SampleType, Uniform};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use super::outcome::{Readback, Slot};
use super::texels::Format;
use super::{Gpu, Inputs, Layout, textures};

pub(super) struct Bindings {
    pub groups: Vec<wgpu::BindGroup>,
    storage_blocks: Vec<(String, wgpu::Buffer)>,
    images: Vec<(String, wgpu::Texture, Format)>,
}

enum Resource {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Bindings {
    pub(crate) fn new(gpu: &Gpu, reflection: &Reflection, layout: &Layout, inputs: &Inputs) -> Result<Self, String> {
        if let Some(name) = inputs.values.keys().find(|&name| variables(reflection).all(|it| it.name != *name)) {
            return Err(format!("reflection lists no `{name}`"));
        }
        let mut resources: Vec<Vec<_>> = layout.groups.iter().map(|_| Vec::new()).collect();
        let mut add = |group: u32, binding: u32, resource| resources[group as usize].push((binding, resource));
        let (mut storage_blocks, mut images) = (Vec::new(), Vec::new());

        for block in reflection.blocks.iter().filter(|block| block.used) {
            let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            let buffer = gpu.buffer(&contents(block, reflection, inputs), usage);
            if block.kind == BlockKind::Storage {
                storage_blocks.push((block.name.clone(), buffer.clone()));
            }
            add(block.group, block.binding, Resource::Buffer(buffer));
        }
        for texture in reflection.textures.iter().filter(|texture| texture.used) {
            let name = &texture.name;
            let image = inputs.images.get(name).ok_or_else(|| format!("no image is given for `{name}`"))?;
            let view = textures::upload(gpu, texture, image);
            if texture.storage.is_some() {
                images.push((name.clone(), view.texture().clone(), Format::of(texture)));
            }
            add(texture.group, texture.binding, Resource::View(view));
            if let Some(binding) = texture.sampler_binding {
                add(texture.group, binding, sampler(gpu, name, texture.sample_type == SampleType::Depth, inputs));
            }
        }
        for separate in reflection.samplers.iter().filter(|sampler| sampler.used) {
            add(separate.group, separate.binding, sampler(gpu, &separate.name, separate.comparison, inputs));
        }
        let groups = layout.groups.iter().zip(&resources).map(|(layout, it)| bind_group(gpu, layout, it)).collect();
        Ok(Self { groups, storage_blocks, images })
    }

    /// Asks for everything that the program may have written.
    pub(crate) fn read_back(&self, encoder: &mut wgpu::CommandEncoder, readback: &mut Readback) {
        for (name, buffer) in &self.storage_blocks {
            readback.block(encoder, name, buffer);
        }
        for (name, texture, format) in &self.images {
            readback.texture(encoder, Slot::Image(name.clone()), texture, *format);
        }
    }
}

impl Gpu {
    pub(super) fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }
}

fn variables(reflection: &Reflection) -> impl Iterator<Item = &Uniform> {
    reflection.uniforms.iter().chain(&reflection.buffer_variables)
}

fn contents(block: &Block, reflection: &Reflection, inputs: &Inputs) -> Vec<u8> {
    let mut bytes = inputs.blocks.get(&block.name).cloned().unwrap_or_default();
    bytes.resize(bytes.len().max(block.size as usize), 0);
    let name_without_index = block.name.split('[').next();
    for variable in variables(reflection).filter(|it| Some(it.block.as_str()) == name_without_index) {
        let Some(values) = inputs.values.get(&variable.name).or(variable.initial.as_ref()) else { continue };
        if variable.array_size == 0 {
            let further_elements = values.len() / variable.ty.components() - 1;
            bytes.resize(block.size as usize + further_elements * block.runtime_stride as usize, 0);
        }
        variable.write(&mut bytes, values);
    }
    bytes
}

/// A sampler that repeats, and that passes a comparison when the reference is at most the texel.
fn sampler(gpu: &Gpu, name: &str, comparison: bool, inputs: &Inputs) -> Resource {
    let (filter, mipmap_filter) = if inputs.linear_samplers.iter().any(|linear| linear == name) {
        (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear)
    } else {
        (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest)
    };
    Resource::Sampler(gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        address_mode_w: wgpu::AddressMode::Repeat,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter,
        compare: comparison.then_some(wgpu::CompareFunction::LessEqual),
        ..Default::default()
    }))
}

fn bind_group(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: &[(u32, Resource)]) -> wgpu::BindGroup {
    let entries = resources.iter().map(|(binding, resource)| wgpu::BindGroupEntry {
        binding: *binding,
        resource: match resource {
            Resource::Buffer(buffer) => buffer.as_entire_binding(),
            Resource::View(view) => BindingResource::TextureView(view),
            Resource::Sampler(sampler) => BindingResource::Sampler(sampler),
        },
    });
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries.collect::<Vec<_>>(),
    })
}
