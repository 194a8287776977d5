//! What a run left in its targets, storage blocks and images.

use std::collections::BTreeMap;
use std::sync::mpsc;

use shaderc_core::reflect::Reflection;

use super::texels::Format;

/// Everything that a run may have written. Texels go row by row, from OpenGL's bottom row up.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// By location.
    pub colours: BTreeMap<u32, Vec<[f64; 4]>>,
    pub depth: Vec<f64>,
    pub images: BTreeMap<String, Vec<[f64; 4]>>,
    /// The storage blocks as they lie in memory.
    pub words: BTreeMap<String, Vec<u32>>,
    /// The buffer variables, read through reflection.
    pub variables: BTreeMap<String, Vec<f64>>,
}

/// Where in an [`Outcome`] a texture goes.
pub(super) enum Slot {
    Colour(u32),
    Depth,
    Image(String),
}

enum Content {
    Block(String),
    Texels { slot: Slot, format: Format, width: usize, row_size: usize },
}

/// Copies on their way to the host.
pub(super) struct Readback {
    device: wgpu::Device,
    copies: Vec<(wgpu::Buffer, Content)>,
}

impl Readback {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), copies: Vec::new() }
    }

    pub(crate) fn block(&mut self, encoder: &mut wgpu::CommandEncoder, name: &str, buffer: &wgpu::Buffer) {
        let staging = self.stage(buffer.size(), Content::Block(name.into()));
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
    }

    pub(crate) fn texture(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        slot: Slot,
        texture: &wgpu::Texture,
        format: Format,
    ) {
        let width = texture.width() as usize;
        let row_size = (width * format.size()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let size = row_size as u64 * u64::from(texture.height() * texture.depth_or_array_layers());
        let buffer = &self.stage(size, Content::Texels { slot, format, width, row_size });
        let (bytes_per_row, rows_per_image) = (Some(row_size as u32), Some(texture.height()));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image };
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    }

    fn stage(&mut self, size: u64, content: Content) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        self.copies.push((buffer.clone(), content));
        buffer
    }

    pub(crate) fn finish(self, submission: wgpu::SubmissionIndex, reflection: &Reflection) -> Result<Outcome, String> {
        let mut outcome = Outcome::default();
        for (buffer, content) in self.copies {
            let bytes = download(&self.device, &buffer, &submission).map_err(|error| format!("readback: {error}"))?;
            match content {
                Content::Block(name) => outcome.add_block(name, &bytes, reflection),
                Content::Texels { slot, format, width, row_size } => {
                    let texels = bytes.chunks(row_size).flat_map(|row| row.chunks(format.size()).take(width));
                    outcome.add_texels(slot, texels.map(|texel| format.decode(texel)).collect());
                }
            }
        }
        Ok(outcome)
    }
}

fn download(
    device: &wgpu::Device,
    buffer: &wgpu::Buffer,
    submission: &wgpu::SubmissionIndex,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let (sender, mapped) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    device.poll(wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout: None })?;
    // Another thread's poll may have taken the callback and not run it yet.
    mapped.recv()??;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}

impl Outcome {
    fn add_block(&mut self, name: String, bytes: &[u8], reflection: &Reflection) {
        let variables = reflection.buffer_variables.iter().filter(|variable| variable.block == name);
        self.variables.extend(variables.map(|variable| (variable.name.clone(), variable.read(bytes))));
        self.words.insert(name, bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect());
    }

    fn add_texels(&mut self, slot: Slot, texels: Vec<[f64; 4]>) {
        match slot {
            Slot::Colour(location) => _ = self.colours.insert(location, texels),
            Slot::Depth => self.depth = texels.iter().map(|texel| texel[0]).collect(),
            Slot::Image(name) => _ = self.images.insert(name, texels),
        }
    }
}
