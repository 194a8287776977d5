//! Describes what a pass binds: each binding's layout, and the resource that fills it.

use serde_json::{Value, json};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::Result;
use shadepad_sketch::model::{Content, Filter, Format, Generated, Input, Sampling};
use shadepad_sketch::plan::{LinkedPass, Plan, base_name};
use shaderc_core::reflect::{Block, BlockKind, SampleType, Texture};
use wgpu::{BindingType, SamplerBindingType, TextureFormat};

use super::controls::scalar_name;
use super::media::Media;
use super::webgpu::{self, is_float32};
use crate::render::descriptors;

/// The largest that WebGPU lets an adapter ask for.
const UNIFORM_ALIGNMENT: usize = 256;

pub(super) struct Bindings<'a> {
    plan: &'a Plan,
    pass: &'a LinkedPass,
    pub entries: Vec<Value>,
    /// Where each texture comes from.
    pub sources: Vec<Value>,
    /// The uniforms that are used.
    pub members: Vec<Value>,
    /// The bytes that one run's uniforms take.
    pub uniform_stride: usize,
    /// The WGSL names of the textures with 32-bit floats that are filtered, which not every adapter can do.
    pub filtered_float32: Vec<String>,
}

impl<'a> Bindings<'a> {
    pub(super) fn new(plan: &'a Plan, pass: &'a LinkedPass, controls: &Controls, media: &mut Media) -> Result<Self> {
        let (entries, sources, members, filtered_float32) = Default::default();
        let mut bindings = Self { plan, pass, entries, sources, members, uniform_stride: 0, filtered_float32 };
        let reflection = &pass.program.reflection;
        for block in reflection.blocks.iter().filter(|block| block.used) {
            bindings.add_block(block, controls);
        }
        for (texture, input) in pass.textures().filter(|(texture, _)| pass.needs(texture)) {
            let format = bindings.add_source(texture, input, media)?;
            if texture.used {
                bindings.add_texture(texture, input, format);
            }
        }
        for sampler in reflection.samplers.iter().filter(|sampler| sampler.used) {
            let (kind, sampling) = descriptors::separate_sampler(sampler);
            bindings.add_sampler(&sampler.name, [sampler.group, sampler.binding], kind, sampling);
        }
        Ok(bindings)
    }

    fn add_block(&mut self, block: &Block, controls: &Controls) {
        let (size, offset) = (block.size as usize, self.uniform_stride);
        let resource = if block.kind == BlockKind::Uniform {
            self.add_members(block, controls);
            self.uniform_stride += size.next_multiple_of(UNIFORM_ALIGNMENT);
            json!({ "uniforms": [offset, size.next_multiple_of(16)] })
        } else if block.name == Block::LOOPS {
            json!({ "loops": size })
        } else {
            json!({ "buffer": self.plan.buffers.get_index_of(&block.name) })
        };
        self.add(&block.name, [block.group, block.binding], descriptors::block_type(block), resource);
    }

    fn add_members(&mut self, block: &Block, controls: &Controls) {
        // Reflection lists the members of an array of blocks once, so every element gets the same values.
        let (name, desc) = (block.name.split('[').next(), &self.pass.desc);
        for uniform in self.pass.program.reflection.uniforms.iter().filter(|it| it.used && name == Some(&it.block)) {
            let Some(control) = self.plan.control(desc.control_name(base_name(uniform))) else { continue };
            let offsets = Vec::from_iter(uniform.offsets(block.size as usize).map(|it| self.uniform_stride + it));
            let mut member = json!({ "offsets": offsets, "scalar": scalar_name(uniform.ty.scalar) });
            match desc.feeds.get(&control.name) {
                Some(feed) if controls.tweaked(control).is_none() => member["feed"] = json!(feed),
                _ => member["control"] = control.name.as_str().into(),
            }
            self.members.push(member);
        }
    }

    /// Returns the texture's format.
    fn add_source(&mut self, texture: &Texture, input: &Input, media: &mut Media) -> Result<TextureFormat> {
        let (source, format) = if let Content::Target(name) = &input.content {
            let target = self.plan.targets.get_index_of(name);
            let is_feedback = texture.storage.is_none() && self.pass.feedback.contains(name);
            let format = self.plan.target(name).map_or(Format::RGBA32F, |desc| desc.format).0;
            (json!({ "name": texture.name, "target": target, "isFeedback": is_feedback }), format)
        } else {
            let (index, format) = media.texture(texture, input).map_err(|error| error.at(input.origin.clone()))?;
            let is_nothing = matches!(&input.content, Content::Image(image) if image.generated == Generated::Nothing);
            (json!({ "name": texture.name, "texture": index, "isNothing": is_nothing }), format)
        };
        self.sources.push(source);
        Ok(format)
    }

    /// Binds the source that was added last.
    fn add_texture(&mut self, texture: &Texture, input: &Input, format: TextureFormat) {
        let (name, place, source) = (&texture.name, [texture.group, texture.binding], self.sources.len() - 1);
        // The player turns filtering off for 32-bit floats if its adapter needs that.
        let (ty, sampler) = descriptors::texture_types(texture, format, !format.has_depth_aspect());
        let is_float32 = is_float32(format) && texture.sample_type == SampleType::Float && !texture.multisampled;
        let resource = if texture.is_buffer {
            json!({ "atomicTarget": self.sources[source]["target"] })
        } else if texture.storage.is_some() {
            json!({ "source": source })
        } else {
            json!({ "source": source, "hasLevels": input.sampling.mipmaps.is_some(), "isFloat32": is_float32 })
        };
        self.add(name, place, ty, resource);
        let Some(binding) = texture.sampler_binding else { return };
        self.add_sampler(name, [texture.group, binding], sampler, input.sampling);
        if let Some(entry) = self.entries.last_mut() {
            entry["isFloat32"] = is_float32.into();
        }
        if is_float32 && input.sampling.magnify == Filter::Linear {
            self.filtered_float32.push(texture.mapped_name.clone());
        }
    }

    fn add_sampler(&mut self, name: &str, place: [u32; 2], kind: SamplerBindingType, sampling: Sampling) {
        let resource = json!({ "sampler": webgpu::sampler(&descriptors::sampler(kind, sampling)) });
        self.add(name, place, BindingType::Sampler(kind), resource);
    }

    fn add(&mut self, name: &str, [group, binding]: [u32; 2], ty: BindingType, mut resource: Value) {
        let visibility = descriptors::visibility(&self.pass.program.reflection, name);
        resource["group"] = group.into();
        resource["layout"] = webgpu::layout_entry(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
        self.entries.push(resource);
    }
}
