//! A texture with every view of it that a frame may need, so that a frame creates none.

use std::ops::Range;

use shadepad_sketch::error::{Error, Result};
use shaderc_core::reflect::{Scalar, ViewDimension};
use wgpu::{TextureDimension, TextureFormat, TextureSampleType, TextureUsages, TextureView, TextureViewDimension};

use super::blit::{Blit, Mode};
use super::encoder::Encoder;
use super::gpu::Gpu;

/// The most memory that one texture may take.
const BYTE_LIMIT: u64 = 2 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    /// The third is the depth, or the number of layers or faces.
    pub size: [u32; 3],
    pub shape: ViewDimension,
    pub format: TextureFormat,
    pub has_mipmaps: bool,
    pub samples: u32,
    /// The usage that is needed besides sampling and copying.
    pub usage: TextureUsages,
}

impl TextureDesc {
    pub fn new(size: [u32; 3], shape: ViewDimension, format: TextureFormat) -> Self {
        Self { size, shape, format, has_mipmaps: false, samples: 1, usage: TextureUsages::empty() }
    }

    /// The faces of a cube do not count as depth.
    pub(crate) fn size_in_shader(&self) -> [u32; 3] {
        if self.shape == ViewDimension::Cube { [self.size[0], self.size[1], 1] } else { self.size }
    }

    /// The bytes of the first mip level.
    pub fn bytes(&self) -> u64 {
        let texel = u64::from(self.format.block_copy_size(None).unwrap_or(4));
        self.size.map(u64::from).into_iter().fold(texel, u64::saturating_mul)
    }

    fn dimension(&self) -> TextureDimension {
        view_dimension(self.shape).compatible_texture_dimension()
    }

    pub(super) fn check(&self, limits: &wgpu::Limits) -> Result<()> {
        let [width, height, depth] = self.size;
        let (side, layers) = match self.dimension() {
            TextureDimension::D3 => (limits.max_texture_dimension_3d, limits.max_texture_dimension_3d),
            _ => (limits.max_texture_dimension_2d, limits.max_texture_array_layers),
        };
        let size = if depth == 1 { format!("{width}x{height}") } else { format!("{width}x{height}x{depth}") };
        let excess = if width.max(height) > side {
            format!("this graphics adapter's limit of {side} pixels a side")
        } else if depth > layers {
            format!("this graphics adapter's limit of {layers} layers")
        } else if self.bytes() > BYTE_LIMIT {
            format!("the limit of {} MiB for one texture", BYTE_LIMIT >> 20)
        } else {
            return Ok(());
        };
        Err(Error::new(format!("a size of {size} is beyond {excess}")))
    }
}

pub struct Texture {
    pub description: TextureDesc,
    pub raw: wgpu::Texture,
    /// A view of all mip levels.
    pub whole: TextureView,
    /// A view of the first mip level.
    pub base: TextureView,
    /// A 2D view of the first level of each layer. A volume has none.
    pub layers: Vec<TextureView>,
    mipmap_steps: Vec<(Blit, TextureView)>,
}

impl Texture {
    pub fn new(gpu: &Gpu, description: TextureDesc) -> Result<Self> {
        description.check(&gpu.device.limits())?;
        gpu.with_error_scope(|| Self::create(gpu, description))
    }

    fn create(gpu: &Gpu, description: TextureDesc) -> Self {
        let (size, dimension) = (extent(description.size), description.dimension());
        let mut usage =
            description.usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        if description.has_mipmaps || description.samples > 1 {
            usage |= TextureUsages::RENDER_ATTACHMENT;
        }
        let raw = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: if description.has_mipmaps { size.max_mips(dimension) } else { 1 },
            sample_count: description.samples,
            dimension,
            format: description.format,
            usage,
            view_formats: &[],
        });
        let view = |mip_level_count| {
            let dimension = Some(view_dimension(description.shape));
            raw.create_view(&wgpu::TextureViewDescriptor { dimension, mip_level_count, ..Default::default() })
        };
        let layers = if dimension == TextureDimension::D3 { 0 } else { size.depth_or_array_layers };
        Self {
            whole: view(None),
            base: view(Some(1)),
            layers: (0..layers).map(|layer| part(&raw, 0, layer)).collect(),
            mipmap_steps: (1..raw.mip_level_count()).flat_map(|level| halvings(gpu, &raw, level)).collect(),
            description,
            raw,
        }
    }

    pub fn size(&self) -> [u32; 3] {
        self.description.size
    }

    /// The scalar type that a shader reads from the texture.
    pub fn scalar(&self) -> Scalar {
        match self.description.format.sample_type(None, None) {
            Some(TextureSampleType::Sint) => Scalar::Int,
            Some(TextureSampleType::Uint) => Scalar::Uint,
            _ => Scalar::Float,
        }
    }

    /// The faces of a cube have their top row first.
    pub fn is_cube(&self) -> bool {
        matches!(self.description.shape, ViewDimension::Cube | ViewDimension::CubeArray)
    }

    /// A copy of the first level. It is made in `spare` if that has the right form.
    pub(crate) fn duplicate(&self, gpu: &Gpu, spare: Option<Self>, encoder: &mut wgpu::CommandEncoder) -> Result<Self> {
        let description = TextureDesc { has_mipmaps: false, ..self.description };
        let spare = spare.filter(|spare| spare.description == description);
        let copy = spare.map_or_else(|| Self::new(gpu, description), Ok)?;
        copy.copy_from(self, encoder);
        Ok(copy)
    }

    /// Copies some columns and rows of the first layer of `other`, which has the same format, to a corner of this one.
    pub(crate) fn copy_region_from(&self, gpu: &Gpu, other: &Self, [columns, rows]: [Range<u32>; 2], to: [u32; 2]) {
        let mut encoder = gpu.encoder();
        encoder.copy_texture_to_texture(
            other.at_corner([columns.start, rows.start]),
            self.at_corner(to),
            extent([columns.len() as u32, rows.len() as u32, 1]),
        );
        encoder.submit();
    }

    pub(super) fn at_corner(&self, [x, y]: [u32; 2]) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..self.raw.as_image_copy() }
    }

    pub(super) fn has_mipmaps(&self) -> bool {
        !self.mipmap_steps.is_empty()
    }

    /// What to draw to for one layer: a view, and for a volume the slice of it.
    pub(crate) fn attachment(&self, layer: u32) -> (&TextureView, Option<u32>) {
        self.layers.get(layer as usize).map_or((&self.base, Some(layer)), |view| (view, None))
    }

    /// Fills the first level.
    pub(crate) fn upload(&self, gpu: &Gpu, bytes: &[u8]) {
        let [width, height, _] = self.size();
        let bytes_per_row = self.description.format.block_copy_size(None).map(|texel| texel * width);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(height) };
        gpu.queue.write_texture(self.raw.as_image_copy(), bytes, layout, extent(self.size()));
    }

    pub(crate) fn make_mipmaps(&self, encoder: &mut Encoder) {
        for (blit, target) in &self.mipmap_steps {
            blit.run(encoder.for_pass(), target);
        }
    }

    /// Copies as much as fits, unscaled and from the bottom left, if the two hold the same kind of texel.
    pub(crate) fn copy_from(&self, other: &Self, encoder: &mut wgpu::CommandEncoder) {
        let (ours, theirs) = (&self.description, &other.description);
        // Depth can only be copied whole.
        let can_copy = ours.size == theirs.size || !ours.format.is_depth_stencil_format();
        if can_copy && (ours.format, ours.shape) == (theirs.format, theirs.shape) {
            let shared = extent([0, 1, 2].map(|axis| ours.size[axis].min(theirs.size[axis])));
            encoder.copy_texture_to_texture(other.raw.as_image_copy(), self.raw.as_image_copy(), shared);
        }
    }
}

pub(super) fn wgsl_scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "f32",
        Scalar::Int => "i32",
        Scalar::Uint | Scalar::Bool => "u32",
    }
}

pub(crate) fn view_dimension(shape: ViewDimension) -> TextureViewDimension {
    match shape {
        ViewDimension::D2 => TextureViewDimension::D2,
        ViewDimension::D2Array => TextureViewDimension::D2Array,
        ViewDimension::D3 => TextureViewDimension::D3,
        ViewDimension::Cube => TextureViewDimension::Cube,
        ViewDimension::CubeArray => TextureViewDimension::CubeArray,
    }
}

pub(crate) fn extent([width, height, depth_or_array_layers]: [u32; 3]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers }
}

/// One level of one layer; of a volume, the whole level.
fn part(texture: &wgpu::Texture, level: u32, layer: u32) -> TextureView {
    let is_volume = texture.dimension() == TextureDimension::D3;
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(if is_volume { TextureViewDimension::D3 } else { TextureViewDimension::D2 }),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: if is_volume { 0 } else { layer },
        array_layer_count: Some(1),
        ..Default::default()
    })
}

/// The blits that make each layer of `level` from the level above it, each with its target.
fn halvings(gpu: &Gpu, texture: &wgpu::Texture, level: u32) -> impl Iterator<Item = (Blit, TextureView)> {
    let layers = texture.size().mip_level_size(level, texture.dimension()).depth_or_array_layers;
    (0..layers).map(move |layer| {
        let mode = if texture.dimension() == TextureDimension::D3 { Mode::HalveVolume(layer) } else { Mode::Scale };
        let blit = gpu.blitter.prepare(mode, &part(texture, level - 1, layer), texture.format());
        (blit, part(texture, level, layer))
    })
}
