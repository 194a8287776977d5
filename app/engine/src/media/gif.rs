//! Animated GIFs, which play like videos but need no ffmpeg. Frames are decoded as they are needed, because a screen
//! recording of a few megabytes can have gigabytes of them.

use std::io::Cursor;
use std::sync::Arc;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Frames};

/// Browsers show a frame with a shorter delay for [`DEFAULT_DELAY`], and files rely on that. In hundredths of a second.
const SHORTEST_DELAY: u16 = 2;
const DEFAULT_DELAY: u16 = 10;

#[derive(Debug)]
pub(super) struct Animation {
    bytes: Arc<[u8]>,
    pub size: [u32; 2],
    /// When each frame ends, in hundredths of a second.
    ends: Vec<u64>,
}

impl Animation {
    /// `None` unless the bytes are a GIF with several frames. A truncated file has the frames that came before the cut.
    pub(super) fn read(bytes: Vec<u8>) -> Option<Self> {
        let mut options = gif::DecodeOptions::new();
        options.skip_frame_decoding(true);
        let mut decoder = options.read_info(&bytes[..]).ok()?;
        let size = [decoder.width(), decoder.height()].map(u32::from);
        let (mut ends, mut end) = (Vec::new(), 0);
        while let Ok(Some(frame)) = decoder.read_next_frame() {
            end += u64::from(if frame.delay < SHORTEST_DELAY { DEFAULT_DELAY } else { frame.delay });
            ends.push(end);
        }
        (ends.len() > 1).then(|| Self { bytes: bytes.into(), size, ends })
    }

    pub(super) fn frame_count(&self) -> u64 {
        self.ends.len() as u64
    }

    pub(super) fn seconds(&self) -> f64 {
        self.ends.last().map_or(0.0, |&end| end as f64 / 100.0)
    }

    /// When each frame ends, in seconds.
    pub(super) fn ends(&self) -> impl Iterator<Item = f64> {
        self.ends.iter().map(|&end| end as f64 / 100.0)
    }

    /// The number of the frame that is shown at a time within the animation's duration.
    pub(super) fn frame_at(&self, seconds: f64) -> u64 {
        self.ends.partition_point(|&end| end as f64 <= 100.0 * seconds).min(self.ends.len() - 1) as u64
    }

    /// Whole RGBA frames from the first on, up to any that is damaged.
    pub(super) fn frames(&self) -> impl Iterator<Item = Vec<u8>> + use<> {
        let decode = || -> image::ImageResult<Frames<'static>> {
            let mut decoder = GifDecoder::new(Cursor::new(Arc::clone(&self.bytes)))?;
            image::ImageDecoder::set_limits(&mut decoder, super::images::decoding_limits())?;
            Ok(decoder.into_frames())
        };
        decode().into_iter().flatten().map_while(Result::ok).map(|frame| frame.into_buffer().into_raw())
    }
}
