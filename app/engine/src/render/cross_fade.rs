//! Blends what a pass draws with what was in its target. The two are copied and mixed by a shader, as not every adapter
//! can blend 32-bit floats.

use std::sync::Arc;

use shadepad_sketch::error::Result;
use shaderc_core::reflect::{Scalar, ViewDimension};

use super::blit::Blit;
use super::gpu::Gpu;
use super::texture::{Texture, TextureDesc};

/// The copies for one render target.
pub(super) struct CrossFade {
    /// What the target held before the pass, and after it.
    pub under: Arc<Texture>,
    pub over: Arc<Texture>,
    pub mix: Blit,
}

impl CrossFade {
    /// Integers and layered targets are not mixed.
    pub(super) fn is_possible(target: &Texture) -> bool {
        target.scalar() == Scalar::Float && target.description.shape == ViewDimension::D2
    }

    pub(super) fn new(gpu: &Gpu, target: &Texture) -> Result<Self> {
        let description = TextureDesc::new(target.size(), ViewDimension::D2, target.description.format);
        let [under, over] = [Texture::new(gpu, description)?, Texture::new(gpu, description)?].map(Arc::new);
        Ok(Self { mix: gpu.blitter.prepare_mix([&under.base, &over.base], description.format), under, over })
    }
}
