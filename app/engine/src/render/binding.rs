//! A program's bind group layouts, and the bind groups that fill them.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU64;
use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::model::Sampling;
use shadepad_sketch::plan::LinkedPass;
use shaderc_core::Live;
use shaderc_core::reflect::{self, Block, BlockKind, Reflection};
use wgpu::util::DeviceExt;
use wgpu::{BindGroupLayout, BindingType, SamplerBindingType, TextureFormat};

use super::atomic_image::AtomicImage;
use super::descriptors;
use super::gpu::Gpu;
use super::report::Reporter;
use super::store::Store;
use super::texture::Texture;

/// The bind groups of one run of a pass, each with its index.
pub(super) type Groups = Vec<(u32, wgpu::BindGroup)>;

/// Where a sampler's or an image's texture comes from.
#[derive(Clone)]
pub(crate) enum TextureSource {
    Fixed(Arc<Texture>),
    Front(String),
    Back(String),
}

impl TextureSource {
    pub(crate) fn texture<'a>(&'a self, store: &'a Store) -> Option<&'a Texture> {
        match self {
            Self::Fixed(texture) => Some(texture),
            Self::Front(name) => Some(&store.target(name)?.front),
            Self::Back(name) => store.target(name)?.back.as_deref(),
        }
    }
}

/// What fills one binding.
enum Slot {
    /// A range of the pass's uniform buffer. The offset counts from the start of one run's uniforms.
    Uniforms {
        offset: u64,
        size: u64,
    },
    Storage(String),
    /// A buffer that only this pass has.
    Own(wgpu::Buffer),
    Texture {
        source: TextureSource,
        all_levels: bool,
    },
    Sampler(wgpu::Sampler),
    /// The buffer for the render target of this name, once a frame has needed it.
    AtomicImage(String, Option<AtomicImage>),
}

/// What fills one binding in one run.
#[derive(PartialEq, Eq, Hash)]
enum Resource {
    Buffer(wgpu::Buffer, u64, Option<NonZeroU64>),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

struct Group {
    layout: BindGroupLayout,
    slots: Vec<(u32, Slot)>,
    /// Feedback and repetition cycle through a few combinations, each of which is created once.
    cache: HashMap<Vec<Resource>, wgpu::BindGroup>,
}

pub(crate) struct Bindings {
    groups: BTreeMap<u32, Group>,
    /// Each uniform block that is used, and its offset within one run's uniforms.
    pub uniform_blocks: Vec<(Block, u64)>,
    /// The bytes that one run's uniforms take.
    pub uniform_stride: u64,
    /// The buffer behind [`Block::DISPATCH`], if the program uses that.
    pub dispatch_offsets: Option<wgpu::Buffer>,
    /// The buffer from which the live pipeline reads its numbers.
    pub numbers: Option<wgpu::Buffer>,
}

/// Collects the layout entries of each bind group.
struct Collector<'a> {
    gpu: &'a Gpu,
    reflection: &'a Reflection,
    entries: BTreeMap<u32, Vec<(wgpu::BindGroupLayoutEntry, Slot)>>,
}

impl Bindings {
    /// `textures` has the source and the format of each texture in the pass's reflection.
    pub(crate) fn new(
        gpu: &Gpu,
        pass: &LinkedPass,
        textures: &[(TextureSource, TextureFormat)],
        reporter: &Reporter,
    ) -> Self {
        let reflection = &pass.program.reflection;
        let mut collector = Collector { gpu, reflection, entries: BTreeMap::new() };
        let (mut uniform_blocks, mut uniform_stride) = (Vec::new(), 0);
        let alignment = u64::from(gpu.device.limits().min_uniform_buffer_offset_alignment);
        let mut dispatch_offsets = None;
        for block in reflection.blocks.iter().filter(|block| block.used) {
            if block.name == Block::DISPATCH {
                let buffer = gpu.buffer(block.size.into(), wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
                collector.add_block(block, Slot::Own(dispatch_offsets.insert(buffer).clone()));
                continue;
            }
            let slot = match (block.kind, reporter.buffer(&block.name)) {
                (BlockKind::Uniform, _) => {
                    Slot::Uniforms { offset: uniform_stride, size: u64::from(block.size).next_multiple_of(16) }
                }
                (_, Some(buffer)) => Slot::Own(buffer.clone()),
                _ if pass.copies.contains(&block.name) => Slot::Storage(pass.copy_name(&block.name)),
                _ => Slot::Storage(block.name.clone()),
            };
            collector.add_block(block, slot);
            if block.kind == BlockKind::Uniform {
                uniform_blocks.push((block.clone(), uniform_stride));
                uniform_stride += u64::from(block.size).next_multiple_of(alignment);
            }
        }
        let numbers = live_variant(gpu, pass).map(|Live { block, numbers, .. }| {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
            let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents: numbers, usage };
            let buffer = gpu.device.create_buffer_init(&descriptor);
            collector.add_block(block, Slot::Own(buffer.clone()));
            buffer
        });
        for ((texture, input), (source, format)) in
            pass.textures().zip(textures).filter(|((texture, _), _)| texture.used)
        {
            collector.add_texture(texture, source, *format, input.sampling);
        }
        for sampler in reflection.samplers.iter().filter(|sampler| sampler.used) {
            let (kind, sampling) = descriptors::separate_sampler(sampler);
            collector.add_sampler(&sampler.name, [sampler.group, sampler.binding], kind, sampling);
        }

        let group = |(index, entries): (u32, Vec<(wgpu::BindGroupLayoutEntry, Slot)>)| {
            let (entries, slots): (Vec<_>, Vec<_>) =
                entries.into_iter().map(|(entry, slot)| (entry, (entry.binding, slot))).unzip();
            let layout = gpu
                .device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
            (index, Group { layout, slots, cache: HashMap::new() })
        };
        Self {
            groups: collector.entries.into_iter().map(group).collect(),
            uniform_blocks,
            uniform_stride,
            dispatch_offsets,
            numbers,
        }
    }

    pub(crate) fn pipeline_layout(&self, gpu: &Gpu) -> wgpu::PipelineLayout {
        // One past the limit is enough for wgpu to refuse, whatever number a shader has written.
        let count = self.groups.keys().last().map_or(0, |&last| last.min(gpu.device.limits().max_bind_groups) + 1);
        let layouts: Vec<_> = (0..count).map(|index| self.groups.get(&index).map(|group| &group.layout)).collect();
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts,
            immediate_size: 0,
        })
    }

    /// The bind groups for the run with this index, or `None` if the store lacks a resource.
    pub(crate) fn groups(&mut self, gpu: &Gpu, store: &Store, uniforms: &wgpu::Buffer, run: u32) -> Option<Groups> {
        let run_offset = u64::from(run) * self.uniform_stride;
        let resource = |(_, slot): &(u32, Slot)| {
            Some(match slot {
                Slot::Uniforms { offset, size } => {
                    Resource::Buffer(uniforms.clone(), run_offset + offset, NonZeroU64::new(*size))
                }
                Slot::Storage(name) => Resource::Buffer(store.buffer(name)?.clone(), 0, None),
                Slot::Own(buffer) => Resource::Buffer(buffer.clone(), 0, None),
                Slot::Texture { source, all_levels: true } => Resource::View(source.texture(store)?.whole.clone()),
                Slot::Texture { source, all_levels: false } => Resource::View(source.texture(store)?.base.clone()),
                Slot::AtomicImage(_, image) => Resource::Buffer(image.as_ref()?.buffer.clone(), 0, None),
                Slot::Sampler(sampler) => Resource::Sampler(sampler.clone()),
            })
        };
        let bind = |(&index, Group { layout, slots, cache }): (&u32, &mut Group)| {
            let resources = slots.iter().map(resource).collect::<Option<Vec<_>>>()?;
            let group = cache.entry(resources).or_insert_with_key(|resources| {
                let entries: Vec<_> =
                    slots.iter().zip(resources).map(|((binding, _), resource)| resource.entry(*binding)).collect();
                gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
            });
            Some((index, group.clone()))
        };
        self.groups.iter_mut().map(bind).collect()
    }

    /// The images with atomics, each with a buffer of its size. Call this before [`Self::groups`].
    pub(super) fn atomic_images(&mut self, gpu: &Gpu, store: &Store) -> Result<Vec<AtomicImage>> {
        let mut images = Vec::new();
        for (_, slot) in self.groups.values_mut().flat_map(|group| &mut group.slots) {
            let Slot::AtomicImage(name, known) = slot else { continue };
            let Some(texture) = store.target(name).map(|target| Arc::clone(&target.front)) else { continue };
            let image = match known.take().filter(|image| image.texture.size() == texture.size()) {
                Some(image) => AtomicImage { texture, ..image },
                None => AtomicImage::new(gpu, texture)?,
            };
            images.push(known.insert(image).clone());
        }
        Ok(images)
    }

    /// Drops the cached bind groups, which would keep replaced resources alive.
    pub(crate) fn clear_cache(&mut self) {
        for group in self.groups.values_mut() {
            group.cache.clear();
            for (_, slot) in &mut group.slots {
                if let Slot::AtomicImage(_, image) = slot {
                    *image = None;
                }
            }
        }
    }
}

impl Resource {
    fn entry(&self, binding: u32) -> wgpu::BindGroupEntry<'_> {
        let resource = match self {
            Self::Buffer(buffer, offset, size) => {
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: *offset, size: *size })
            }
            Self::View(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        };
        wgpu::BindGroupEntry { binding, resource }
    }
}

impl Collector<'_> {
    fn add_block(&mut self, block: &Block, slot: Slot) {
        self.add(&block.name, [block.group, block.binding], descriptors::block_type(block), slot);
    }

    fn add_texture(
        &mut self,
        texture: &reflect::Texture,
        source: &TextureSource,
        format: TextureFormat,
        sampling: Sampling,
    ) {
        let (ty, sampler) = descriptors::texture_types(texture, format, self.gpu.can_filter(format));
        let all_levels = sampling.mipmaps.is_some() && texture.storage.is_none();
        let slot = match source {
            TextureSource::Front(target) if texture.is_buffer => Slot::AtomicImage(target.clone(), None),
            _ => Slot::Texture { source: source.clone(), all_levels },
        };
        self.add(&texture.name, [texture.group, texture.binding], ty, slot);
        if let Some(binding) = texture.sampler_binding {
            self.add_sampler(&texture.name, [texture.group, binding], sampler, sampling);
        }
    }

    fn add_sampler(&mut self, name: &str, place: [u32; 2], kind: SamplerBindingType, sampling: Sampling) {
        let sampler = self.gpu.device.create_sampler(&descriptors::sampler(kind, sampling));
        self.add(name, place, BindingType::Sampler(kind), Slot::Sampler(sampler));
    }

    fn add(&mut self, name: &str, [group, binding]: [u32; 2], ty: BindingType, slot: Slot) {
        let visibility = descriptors::visibility(self.reflection, name);
        let entry = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        self.entries.entry(group).or_default().push((entry, slot));
    }
}

/// The live variant of the pass's program, if the device has room for its block.
pub(super) fn live_variant<'a>(gpu: &Gpu, pass: &'a LinkedPass) -> Option<&'a Live> {
    let (live, limits) = (pass.program.live.as_ref()?, gpu.device.limits());
    let others = pass.program.reflection.blocks.iter().filter(|block| block.used && block.kind == live.block.kind);
    let room = match live.block.kind {
        BlockKind::Uniform => limits.max_uniform_buffers_per_shader_stage,
        BlockKind::Storage => limits.max_storage_buffers_per_shader_stage,
    };
    let images =
        pass.program.reflection.textures.iter().filter(|it| it.is_buffer && live.block.kind == BlockKind::Storage);
    let fits = others.count() + images.count() < room as usize
        && u64::from(live.block.size) <= limits.max_uniform_buffer_binding_size;
    fits.then_some(live)
}
