//! Reads frames back without blocking, so that the next frame can be drawn meanwhile.

use image::{Rgba32FImage, imageops};
use shadepad_sketch::error::{Error, Result};
use wgpu::TextureFormat;

use super::averaging::Averaging;
use super::blit::Mode;
use super::gpu::Gpu;
use super::output::{canvas, needs_no_blit, visible_layer};
use super::readback::Download;
use super::texture::Texture;

/// An adapter may limit buffers to this size. A larger frame is read in bands, which blocks.
const MAX_BYTES_AT_ONCE: u64 = 256 << 20;

pub struct FrameCapture {
    size: [u32; 2],
    averaging: Averaging,
    canvas: Option<Texture>,
    download: Download,
    /// The number of the frame that is being read back.
    pending: Option<u32>,
    /// That frame is read from its own texture, and so has its bottom row first.
    is_direct: bool,
}

impl FrameCapture {
    /// A source that is a whole multiple of `size` is averaged down.
    pub fn new(size: [u32; 2], averaging: Averaging) -> Self {
        Self { size, averaging, canvas: None, download: Download::default(), pending: None, is_direct: false }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Starts to read a frame back. The one before it must have been taken with [`Self::wait`].
    pub fn request(&mut self, gpu: &Gpu, source: &Texture, number: u32) -> Result<()> {
        self.is_direct = needs_no_blit(source, self.size);
        if self.is_direct {
            self.download.request(gpu, source);
            self.pending = Some(number);
            return Ok(());
        }
        let canvas = self.canvas.take().map_or_else(|| canvas(gpu, self.size, TextureFormat::Rgba32Float), Ok)?;
        let mode = Mode::between(source.size(), self.size, self.averaging);
        let mut encoder = gpu.encoder();
        gpu.blitter.prepare(mode, visible_layer(source)?, canvas.description.format).run(&mut encoder, &canvas.base);
        encoder.submit();
        if Download::bytes(&canvas) <= MAX_BYTES_AT_ONCE {
            self.download.request(gpu, &canvas);
        }
        self.canvas = Some(canvas);
        self.pending = Some(number);
        Ok(())
    }

    /// Waits for the frame that was last requested, if there is one.
    pub fn wait(&mut self, gpu: &Gpu) -> Result<Option<(u32, Rgba32FImage)>> {
        let Some(number) = self.pending.take() else { return Ok(None) };
        if let Some(canvas) = self.canvas.as_ref().filter(|canvas| Download::bytes(canvas) > MAX_BYTES_AT_ONCE) {
            return Download::image(gpu, canvas).map(|image| Some((number, image)));
        }
        let texels = self.download.wait(gpu)?.into_flattened();
        let image = Rgba32FImage::from_raw(self.size[0], self.size[1], texels);
        let mut image = image.ok_or_else(|| Error::new("cannot read the frame back"))?;
        if self.is_direct {
            imageops::flip_vertical_in_place(&mut image);
        }
        Ok(Some((number, image)))
    }
}
