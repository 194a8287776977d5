//! Numbers to the bytes of a texel and back.

use half::f16;
use shaderc_core::reflect::{SampleType, Scalar, Texture};
use wgpu::TextureFormat;

#[derive(Clone, Copy)]
enum Channel {
    Float32,
    Float16,
    Sint32,
    Uint32,
    Unorm16,
    Unorm8,
}

/// A texture format that the harness can write and read.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub wgpu: TextureFormat,
    channel: Channel,
}

impl Format {
    pub(crate) const DEPTH_TARGET: Self = Self { wgpu: TextureFormat::Depth32Float, channel: Channel::Float32 };

    /// Four channels that hold any value of `scalar` exactly.
    pub(crate) fn four(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Float => Self { wgpu: TextureFormat::Rgba32Float, channel: Channel::Float32 },
            Scalar::Int => Self { wgpu: TextureFormat::Rgba32Sint, channel: Channel::Sint32 },
            Scalar::Uint | Scalar::Bool => Self { wgpu: TextureFormat::Rgba32Uint, channel: Channel::Uint32 },
        }
    }

    pub(crate) fn of(texture: &Texture) -> Self {
        let (wgpu, channel) = match (texture.storage.map(|image| image.format), texture.sample_type) {
            (None | Some("rgba32float"), SampleType::Float) => return Self::four(Scalar::Float),
            (None | Some("rgba32sint"), SampleType::Sint) => return Self::four(Scalar::Int),
            (None | Some("rgba32uint"), SampleType::Uint) => return Self::four(Scalar::Uint),
            // The only depth format that can be copied into.
            (None, SampleType::Depth) => (TextureFormat::Depth16Unorm, Channel::Unorm16),
            (Some("r32float"), _) => (TextureFormat::R32Float, Channel::Float32),
            (Some("r32sint"), _) => (TextureFormat::R32Sint, Channel::Sint32),
            (Some("r32uint"), _) => (TextureFormat::R32Uint, Channel::Uint32),
            (Some("rgba16float"), _) => (TextureFormat::Rgba16Float, Channel::Float16),
            (Some("rgba8unorm"), _) => (TextureFormat::Rgba8Unorm, Channel::Unorm8),
            (Some(format), samples) => panic!("the harness has no {samples:?} images of format {format}"),
        };
        Self { wgpu, channel }
    }

    /// The bytes of one texel.
    pub(crate) fn size(self) -> usize {
        usize::from(self.wgpu.components()) * self.channel.size()
    }

    pub(crate) fn encode(self, texel: [f64; 4]) -> impl Iterator<Item = u8> {
        let bytes = move |value| self.channel.encode(value).to_le_bytes().into_iter().take(self.channel.size());
        texel.into_iter().flat_map(bytes).take(self.size())
    }

    /// Channels that the format lacks are zero.
    pub(crate) fn decode(self, bytes: &[u8]) -> [f64; 4] {
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let mut channels = bytes.chunks(self.channel.size()).map(|bytes| self.channel.decode(bits(bytes)));
        std::array::from_fn(|_| channels.next().unwrap_or(0.0))
    }
}

impl Channel {
    fn size(self) -> usize {
        match self {
            Self::Float32 | Self::Sint32 | Self::Uint32 => 4,
            Self::Float16 | Self::Unorm16 => 2,
            Self::Unorm8 => 1,
        }
    }

    fn encode(self, value: f64) -> u32 {
        match self {
            Self::Float32 => (value as f32).to_bits(),
            Self::Float16 => f16::from_f64(value).to_bits().into(),
            Self::Sint32 => (value as i32).cast_unsigned(),
            Self::Uint32 => value as u32,
            Self::Unorm16 => (value * 65535.0).round() as u32,
            Self::Unorm8 => (value * 255.0).round() as u32,
        }
    }

    fn decode(self, bits: u32) -> f64 {
        match self {
            Self::Float32 => f32::from_bits(bits).into(),
            Self::Float16 => f16::from_bits(bits as u16).into(),
            Self::Sint32 => bits.cast_signed().into(),
            Self::Uint32 => bits.into(),
            Self::Unorm16 => f64::from(bits) / 65535.0,
            Self::Unorm8 => f64::from(bits) / 255.0,
        }
    }
}
