//! Reads many frames back. Small ones are stacked in one texture first, as a readback costs more than drawing them.

use image::{Rgba32FImage, imageops};
use shadepad_sketch::error::Result;
use shaderc_core::reflect::ViewDimension;

use super::pixels::shrunk;
use crate::render::{Averaging, FrameCapture, Gpu, Region, Texture, TextureDesc};

/// The least limit on a texture's side that an adapter may have.
const MAX_STACK_HEIGHT: u32 = 2048;

/// What is drawn and read back.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    pub screen: [u32; 2],
    pub region: Region,
    pub max_pixels: u32,
}

/// Frames are told apart by an index that the caller gives each.
#[derive(Default)]
pub(super) struct FrameReader {
    stack: Option<Stack>,
    capture: Option<FrameCapture>,
    /// The indices of the frames that `capture` is reading, and how many their stack had room for.
    requested: (Vec<usize>, u32),
    arrived: Vec<(usize, Rgba32FImage)>,
}

/// Frames of one size and format, each above the one before it.
struct Stack {
    texture: Texture,
    capacity: u32,
    /// The size at which the whole stack is read back.
    read_size: [u32; 2],
    indices: Vec<usize>,
}

impl FrameReader {
    /// Takes the view's region of a frame, which is one of at most `count`. It may wait for earlier frames, but never for
    /// this one.
    pub(super) fn add(&mut self, gpu: &Gpu, frame: &Texture, view: View, index: usize, count: usize) -> Result<()> {
        let region = view.region.pixels([frame.size()[0], frame.size()[1]]);
        let [width, height] = region.clone().map(|range| range.len() as u32);
        let room = (view.max_pixels / width.saturating_mul(height).max(1)).min(MAX_STACK_HEIGHT / height.max(1));
        let capacity = room.min(count as u32).max(1);
        let size = [width, height * capacity];
        let description = TextureDesc::new([width, size[1], 1], ViewDimension::D2, frame.description.format);
        let read_size = shrunk(size, view.max_pixels);

        let fits =
            |it: &Stack| (it.texture.description, it.capacity, it.read_size) == (description, capacity, read_size);
        if !self.stack.as_ref().is_some_and(fits) {
            self.request(gpu)?;
            let texture = Texture::new(gpu, description)?;
            self.stack = Some(Stack { texture, capacity, read_size, indices: Vec::new() });
        }
        let Some(stack) = &mut self.stack else { return Ok(()) };
        stack.texture.copy_region_from(gpu, frame, region, [0, height * stack.indices.len() as u32]);
        stack.indices.push(index);
        if stack.indices.len() == capacity as usize { self.request(gpu) } else { Ok(()) }
    }

    /// The frames that have been read back since the last call, with their top rows first.
    pub(super) fn take_arrived(&mut self) -> Vec<(usize, Rgba32FImage)> {
        std::mem::take(&mut self.arrived)
    }

    /// Waits for all frames that have not been taken yet.
    pub(super) fn finish(&mut self, gpu: &Gpu) -> Result<Vec<(usize, Rgba32FImage)>> {
        self.request(gpu)?;
        self.wait(gpu)?;
        Ok(self.take_arrived())
    }

    fn request(&mut self, gpu: &Gpu) -> Result<()> {
        self.wait(gpu)?;
        let Some(stack) = self.stack.as_mut().filter(|stack| !stack.indices.is_empty()) else { return Ok(()) };
        self.requested = (std::mem::take(&mut stack.indices), stack.capacity);
        self.capture.take_if(|capture| capture.size() != stack.read_size);
        let capture = self.capture.get_or_insert_with(|| FrameCapture::new(stack.read_size, Averaging::Clamped));
        capture.request(gpu, &stack.texture, 0)
    }

    fn wait(&mut self, gpu: &Gpu) -> Result<()> {
        let Some(capture) = &mut self.capture else { return Ok(()) };
        let Some((_, image)) = capture.wait(gpu)? else { return Ok(()) };
        let (indices, capacity) = std::mem::take(&mut self.requested);
        let height = image.height() / capacity;
        // The first frame is at the bottom.
        for (index, slot) in indices.into_iter().zip((0..capacity).rev()) {
            self.arrived.push((index, imageops::crop_imm(&image, 0, slot * height, image.width(), height).to_image()));
        }
        Ok(())
    }
}
