//! One GPU command with all the resources that it needs, so that it can be encoded later, whole or in parts.

use std::ops::Range;
use std::sync::Arc;

use super::atomic_image::AtomicImage;
use super::blit::Blit;
use super::dispatch::Dispatch;
use super::drawing::Drawing;
use super::encoder::Encoder;
use super::store::copy_buffer;
use super::texture::Texture;
use super::timer::Stamps;

pub(super) enum Op {
    Copy { from: Arc<Texture>, to: Arc<Texture> },
    CopyBuffer { from: wgpu::Buffer, to: wgpu::Buffer },
    Clear { buffer: wgpu::Buffer, from: u64 },
    Blit { blit: Blit, to: Arc<Texture> },
    Mipmaps(Arc<Texture>),
    LoadAtomics(AtomicImage),
    StoreAtomics(AtomicImage),
    Draw(Box<Drawing>),
    Dispatch(Dispatch),
}

impl Op {
    /// The number of pieces that it can be encoded in.
    pub(super) fn pieces(&self) -> usize {
        match self {
            Self::Draw(drawing) => drawing.pieces(),
            Self::Dispatch(dispatch) => dispatch.pieces(),
            _ => 1,
        }
    }

    /// An upper estimate of its work, in shader operations. Moving a byte counts as one.
    pub(super) fn most_operations(&self) -> f64 {
        match self {
            Self::Copy { to: texture, .. } | Self::Blit { to: texture, .. } | Self::Mipmaps(texture) => {
                texture.description.bytes() as f64
            }
            Self::CopyBuffer { to: buffer, .. } | Self::Clear { buffer, .. } => buffer.size() as f64,
            Self::LoadAtomics(image) | Self::StoreAtomics(image) => image.buffer.size() as f64,
            Self::Draw(drawing) => drawing.most_operations,
            Self::Dispatch(dispatch) => dispatch.most_operations(),
        }
    }

    /// Only what runs a sketch's shader writes timestamps.
    pub(super) fn is_timed(&self) -> bool {
        matches!(self, Self::Draw(_) | Self::Dispatch(_))
    }

    pub(super) fn encode(&self, pieces: Range<usize>, stamps: Stamps, encoder: &mut Encoder) {
        match self {
            Self::Copy { from, to } => to.copy_from(from, encoder),
            Self::CopyBuffer { from, to } => copy_buffer(from, to, encoder),
            Self::Clear { buffer, from } => encoder.clear_buffer(buffer, *from, None),
            Self::Blit { blit, to } => blit.run(encoder.for_pass(), &to.base),
            Self::Mipmaps(texture) => texture.make_mipmaps(encoder),
            Self::LoadAtomics(image) => image.load(encoder),
            Self::StoreAtomics(image) => image.store(encoder),
            Self::Draw(drawing) => drawing.encode(pieces, stamps, encoder),
            Self::Dispatch(dispatch) => dispatch.encode(pieces, stamps, encoder),
        }
    }
}
