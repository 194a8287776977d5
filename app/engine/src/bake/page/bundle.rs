//! The data in a page: the length of the show's JSON, that JSON, and the bytes that it refers to, all in gzip.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use shadepad_sketch::error::{Error, Result};

/// A browser holds the page's data as one string, and the longest has about twice as many characters.
const BYTE_LIMIT: usize = 256 << 20;

/// The offset and the length of some bytes in a bundle.
pub(super) type Bytes = [usize; 2];

#[derive(Default)]
pub(super) struct Bundle(Vec<u8>);

impl Bundle {
    pub(super) fn add(&mut self, bytes: &[u8]) -> Result<Bytes> {
        let offset = self.0.len();
        if offset + bytes.len() > BYTE_LIMIT {
            let message = format!("the sketch's media are beyond a page's limit of {} MiB", BYTE_LIMIT >> 20);
            return Err(Error::new(message).hint("use smaller images or shorter clips, or bake a program"));
        }
        self.0.extend(bytes);
        Ok([offset, bytes.len()])
    }

    /// Stores each byte as its difference from the same channel of the texel before, which compresses better.
    pub(super) fn add_texels(&mut self, mut texels: Vec<u8>) -> Result<Bytes> {
        for index in (4..texels.len()).rev() {
            texels[index] = texels[index].wrapping_sub(texels[index - 4]);
        }
        self.add(&texels)
    }

    /// Where the bytes that are added next will begin.
    pub(super) fn end(&self) -> usize {
        self.0.len()
    }

    pub(super) fn pack(&self, show: &Value) -> Result<Vec<u8>> {
        let (json, mut packer) = (show.to_string(), GzEncoder::new(Vec::new(), Compression::default()));
        let parts = [&(json.len() as u32).to_le_bytes(), json.as_bytes(), &self.0];
        let packed = parts.into_iter().try_for_each(|part| packer.write_all(part)).and_then(|()| packer.finish());
        packed.map_err(|error| Error::new(format!("cannot compress the page: {error}")))
    }
}
