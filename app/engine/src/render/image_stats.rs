//! Statistics of a debug view's image, computed on the GPU and read back without blocking.

use wgpu::{BindingResource, BufferUsages, ComputePipeline};

use super::gpu::Gpu;
use super::readback::Readback;
use super::texture::Texture;

/// These constants must match those in `image_stats.wgsl`.
const SIDE: u32 = 64;
const WORKGROUP_SIDE: u32 = 8;
const BYTES: u64 = 16 * (1 + SIDE * SIDE) as u64;
const INDEX_BITS: u32 = (1 << 30) - 1;

#[derive(Clone, Debug, Default)]
pub struct ImageStats {
    /// An even grid of texels. A search for NaNs leaves it empty.
    pub samples: Vec<[f32; 4]>,
    /// From a search: the pixels where a NaN arose, those where only an infinity did, and those whose output has
    /// either.
    pub counts: [u32; 3],
    /// One of those pixels, counted from the bottom left. One whose NaN reaches the output is preferred.
    pub example: Option<[u32; 2]>,
}

/// What an [`ImageStatsReader`] looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Survey {
    /// An even grid of texels.
    Samples,
    /// Every texel of a debug view of where NaNs and infinities arose.
    Origins,
    /// Every texel of any image, for the NaNs and infinities that it holds.
    NonFinite,
}

impl Survey {
    fn bytes(self) -> u64 {
        if self == Self::Samples { BYTES } else { 16 }
    }
}

/// Computes one [`ImageStats`] at a time.
pub struct ImageStatsReader {
    pipeline: ComputePipeline,
    buffer: wgpu::Buffer,
    survey: Survey,
    /// For the latest three textures: the front and back of a target with feedback, and the copy shown during a sliced
    /// frame.
    groups: Vec<(wgpu::TextureView, wgpu::BindGroup)>,
    readback: Readback,
    /// The width of the texture that was last requested.
    width: u32,
}

impl ImageStatsReader {
    pub fn new(gpu: &Gpu, survey: Survey) -> Self {
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &gpu.device.create_shader_module(wgpu::include_wgsl!("image_stats.wgsl")),
            entry_point: Some(["sample", "search", "search_non_finite"][survey as usize]),
            compilation_options: Default::default(),
            cache: None,
        });
        let buffer = gpu.buffer(BYTES, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        Self { pipeline, buffer, survey, groups: Vec::new(), readback: Readback::idle(gpu, survey.bytes()), width: 1 }
    }

    pub fn is_waiting(&self) -> bool {
        self.readback.is_pending()
    }

    /// Makes what a request for this texture needs, unless that is there.
    pub fn prepare(&mut self, gpu: &Gpu, texture: &Texture) -> wgpu::BindGroup {
        if let Some((_, group)) = self.groups.iter().find(|(view, _)| *view == texture.base) {
            return group.clone();
        }
        let resources = [(0, BindingResource::TextureView(&texture.base)), (1, self.buffer.as_entire_binding())];
        let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let layout = &self.pipeline.get_bind_group_layout(0);
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        self.groups.truncate(2);
        self.groups.insert(0, (texture.base.clone(), group.clone()));
        group
    }

    /// Stops keeping the latest textures alive.
    pub fn release_textures(&mut self) {
        self.groups.clear();
    }

    /// The texture must be 2D and hold floats. An earlier request that is still under way is forgotten.
    pub fn request(&mut self, gpu: &Gpu, texture: &Texture) {
        let (group, [width, height, _], bytes) = (self.prepare(gpu, texture), texture.size(), self.survey.bytes());
        let [x, y] = if self.survey == Survey::Samples { [SIDE; 2] } else { [width, height] };
        if self.is_waiting() {
            self.readback = Readback::idle(gpu, bytes);
        }

        let mut encoder = gpu.encoder();
        encoder.clear_buffer(&self.buffer, 0, Some(16));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(x.div_ceil(WORKGROUP_SIDE), y.div_ceil(WORKGROUP_SIDE), 1);
        drop(pass);
        let copy =
            |encoder: &mut wgpu::CommandEncoder, to: &_| encoder.copy_buffer_to_buffer(&self.buffer, 0, to, 0, bytes);
        self.readback.request(&mut encoder, copy);
        self.width = width;
        encoder.submit();
    }

    /// The statistics that were last requested, once they have arrived.
    pub fn collect(&mut self, gpu: &Gpu) -> Option<ImageStats> {
        let (slots, width) = (self.readback.take::<[u32; 4]>(gpu)?, self.width);
        let (&[nans, infinities, outputs, best], samples) = slots.split_first()?;
        Some(ImageStats {
            samples: samples.iter().map(|bits| bits.map(f32::from_bits)).collect(),
            counts: [nans, infinities, outputs],
            example: (best & INDEX_BITS).checked_sub(1).map(|index| [index % width, index / width]),
        })
    }
}
