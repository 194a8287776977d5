//! The inputs that change with time: audio and video.

use std::path::PathBuf;

use wgpu_types::TextureFormat;

/// In hertz, for sound shaders and for the analysis of audio.
pub const SAMPLE_RATE: u32 = 44_100;
/// A sound shader computes its samples as the pixels of square blocks with this side.
pub const SOUND_BLOCK_SIDE: u32 = 256;

/// How audio is laid out in a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// A row of spectrum in decibels, and a row of waveform.
    Shadertoy,
    /// Spectrum, waveform and past peaks in red, green and blue.
    Glslviewer,
    /// One row of spectrum, which is raw, smoothed or summed over time, as in Bonzomatic.
    Fft,
    FftSmoothed,
    FftIntegrated,
    /// A spectrum or waveform of this width, with a row for each stereo channel, as in ISF.
    Spectrum(u32),
    Waveform(u32),
}

impl Layout {
    pub fn shape(self) -> ([u32; 2], TextureFormat) {
        match self {
            Self::Shadertoy => ([512, 2], TextureFormat::R8Unorm),
            Self::Glslviewer => ([256, 1], TextureFormat::Rgba8Unorm),
            Self::Fft | Self::FftSmoothed | Self::FftIntegrated => ([1024, 1], TextureFormat::R32Float),
            Self::Spectrum(width) | Self::Waveform(width) => ([width, 2], TextureFormat::Rgba16Float),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    /// Audio from the file. Without a file, it is from the microphone while that is on, and otherwise the soundtrack.
    Audio { layout: Layout, file: Option<PathBuf> },
    /// Video from the file, or else from the webcam while that is on. With `flip`, the top row is at v = 1. `srgb` and
    /// `red_only` are as for an image.
    Video {
        file: Option<PathBuf>,
        flip: bool,
        srgb: bool,
        red_only: bool,
        /// It shows the frame that came so many before the current one.
        frames_behind: u32,
    },
}
