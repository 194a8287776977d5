//! The render targets, storage images and buffers that the passes of a plan share.

use shaderc_core::Location;
use shaderc_core::reflect::{SampleType, Texture, ViewDimension};
use wgpu_types::TextureSampleType;

use crate::model::{Format, Formula, Scope, Size};

/// A target, with all that its readers and writers need of it.
#[derive(Clone, Debug)]
pub struct TargetDesc {
    pub name: String,
    pub size: Size,
    pub shape: ViewDimension,
    pub format: Format,
    pub is_drawn: bool,
    pub is_stored: bool,
    pub has_mipmaps: bool,
    pub has_feedback: bool,
    pub origin: Option<Location>,
}

impl TargetDesc {
    /// A 2D target that is only drawn to.
    pub(super) fn attachment(name: String, size: Size, format: Format) -> Self {
        Self {
            name,
            size,
            shape: ViewDimension::D2,
            format,
            is_drawn: true,
            is_stored: false,
            has_mipmaps: false,
            has_feedback: false,
            origin: None,
        }
    }

    /// Width, height, and layers or faces.
    pub fn extent(&self, scope: &dyn Scope) -> [u32; 3] {
        let [width, height, depth] = self.size.value(scope);
        match self.shape {
            ViewDimension::D2 => [width, height, 1],
            ViewDimension::Cube | ViewDimension::CubeArray => [width, width, 6],
            ViewDimension::D3 | ViewDimension::D2Array => [width, height, depth],
        }
    }

    /// Whether a sampler or image of this type can be bound to the target.
    pub fn fits(&self, texture: &Texture) -> bool {
        let types = (self.sample_type(), texture.sample_type);
        let types_fit = types.0 == types.1 || types == (SampleType::Depth, SampleType::Float);
        types_fit && texture.dimension == self.shape && !texture.multisampled
    }

    pub(super) fn sample_type(&self) -> SampleType {
        match self.format.0.sample_type(None, None) {
            Some(TextureSampleType::Sint) => SampleType::Sint,
            Some(TextureSampleType::Uint) => SampleType::Uint,
            Some(TextureSampleType::Depth) => SampleType::Depth,
            Some(TextureSampleType::Float { .. }) | None => SampleType::Float,
        }
    }
}

/// A storage buffer, shared by all blocks of its name.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: String,
    /// The size in bytes, counting one element of a final unsized array.
    pub size: u32,
    /// The bytes of each further element.
    pub stride: u32,
    pub elements: Formula,
    pub origin: Option<Location>,
}

impl Buffer {
    pub fn bytes(&self, scope: &dyn Scope) -> u64 {
        u64::from(self.size) + u64::from(self.stride) * u64::from(self.elements.count(scope).saturating_sub(1))
    }
}
