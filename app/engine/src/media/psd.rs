//! Reads the image that Photoshop saves with all layers merged. The layers themselves are skipped.

use image::RgbaImage;

const GREY_MODE: usize = 1;
const RGB_MODE: usize = 3;

pub(super) struct Psd<'a> {
    pub size: [u32; 2],
    channels: usize,
    bytes_per_sample: usize,
    is_grey: bool,
    is_compressed: bool,
    /// One plane for each channel. Compressed planes follow a table of their rows' lengths.
    data: &'a [u8],
}

impl<'a> Psd<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, &'static str> {
        let number = |at: usize, length: usize| -> Result<usize, &'static str> {
            let field = bytes.get(at..).and_then(|rest| rest.get(..length)).ok_or("it is cut short")?;
            Ok(field.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
        };
        let (channels, depth, mode) = (number(12, 2)?, number(22, 2)?, number(24, 2)?);
        if number(4, 2)? != 1 || ![8, 16].contains(&depth) || ![GREY_MODE, RGB_MODE].contains(&mode) || channels < mode
        {
            return Err("only grey and RGB Photoshop files with 8 or 16 bits per channel are supported");
        }
        // The colour table, the resources and the layers each begin with their length.
        let mut at = 26;
        for _ in 0..3 {
            at = number(at, 4)?.saturating_add(at + 4);
        }
        let compression = number(at, 2)?;
        if compression > 1 {
            return Err("its compression is not supported");
        }
        Ok(Self {
            size: [number(18, 4)? as u32, number(14, 4)? as u32],
            channels,
            bytes_per_sample: depth / 8,
            is_grey: mode == GREY_MODE,
            is_compressed: compression == 1,
            data: &bytes[at + 2..],
        })
    }

    /// `None` if the data ends too soon.
    pub(super) fn merged_image(&self) -> Option<RgbaImage> {
        let [width, height] = self.size.map(|side| side as usize);
        let plane_bytes = width * height * self.bytes_per_sample;
        let colours = if self.is_grey { 1 } else { 3 };
        let length = plane_bytes * self.channels.min(colours + 1);
        let planes = if self.is_compressed {
            unpack_bits(self.data.get(2 * height * self.channels..)?, length)?
        } else {
            self.data.get(..length)?.to_vec()
        };
        let sample = |plane: usize, pixel: usize| planes.get(plane * plane_bytes + pixel * self.bytes_per_sample);
        let order = if self.is_grey { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
        let pixels = (0..width * height).flat_map(|pixel| order.map(|plane| *sample(plane, pixel).unwrap_or(&u8::MAX)));
        RgbaImage::from_raw(self.size[0], self.size[1], pixels.collect())
    }
}

/// Expands `length` bytes of the run-length code PackBits.
fn unpack_bits(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        match *packed.split_off_first()? {
            128 => {}
            count @ ..128 => bytes.extend(packed.split_off(..=usize::from(count))?),
            count => bytes.extend(std::iter::repeat_n(*packed.split_off_first()?, 257 - usize::from(count))),
        }
    }
    bytes.truncate(length);
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_and_compressed_planes_give_the_same_pixels_and_a_short_file_none() {
        let header = [&b"8BPS\0\x01\0\0\0\0\0\0\0\x03\0\0\0\x01\0\0\0\x02\0\x08\0\x03"[..], &[0; 12]].concat();
        let read = |data: &[u8]| Psd::parse(&[&header, data].concat()).ok()?.merged_image().map(RgbaImage::into_raw);
        let (plain, packed) = ([0, 0, 1, 2, 3, 3, 5, 6], [0, 1, 0, 3, 0, 2, 0, 3, 1, 1, 2, 255, 3, 1, 5, 6]);
        for data in [&plain[..], &packed] {
            assert_eq!(read(data), Some(vec![1, 3, 5, 255, 2, 3, 6, 255]));
            assert!((0..data.len()).all(|length| read(&data[..length]).is_none()));
        }
    }
}
