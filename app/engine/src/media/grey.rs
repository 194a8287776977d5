//! OpenEXR and TIFF files with one channel of floats, such as heights and depths, which the image crate refuses.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Text, Vec2};
use image::{Rgba, Rgba32FImage};
use tiff::decoder::{Decoder, DecodingResult, Limits};

/// The header of an OpenEXR file with one channel, and perhaps alpha.
pub(super) struct GreyExr {
    channel: Text,
    header: Header,
}

impl GreyExr {
    /// `None` for any other file.
    pub(super) fn recognise(bytes: &[u8]) -> Option<Self> {
        let mut headers = MetaData::read_from_buffered(bytes, false).ok()?.headers;
        let (Some(header), None) = (headers.pop(), headers.pop()) else { return None };
        let names = Vec::from_iter(header.channels.list.iter().map(|it| &it.name).filter(|name| *name != "A"));
        let [channel] = names[..] else { return None };
        Some(Self { channel: channel.clone(), header })
    }

    pub(super) fn size(&self) -> [u32; 2] {
        let size = self.header.shared_attributes.display_window.size;
        [size.width() as u32, size.height() as u32]
    }

    /// The channel goes to red, green and blue. What lies outside the data window is transparent black.
    pub(super) fn decode(&self, bytes: &[u8]) -> exr::error::Result<Rgba32FImage> {
        let [width, height] = self.size();
        let offset = self.header.own_attributes.layer_position - self.header.shared_attributes.display_window.position;
        let put = move |image: &mut Rgba32FImage, position: Vec2<usize>, (grey, alpha): (f32, f32)| {
            let Vec2(x, y) = position.to_i32() + offset;
            if let (Ok(x), Ok(y)) = (x.try_into(), y.try_into())
                && let Some(pixel) = image.get_pixel_mut_checked(x, y)
            {
                *pixel = Rgba([grey, grey, grey, alpha]);
            }
        };
        let channels = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
        let channels = channels.required(self.channel.clone()).optional("A", 1.0_f32);
        let layer = channels.collect_pixels(move |_, _| Rgba32FImage::new(width, height), put).first_valid_layer();
        Ok(layer.all_attributes().from_buffered(Cursor::new(bytes))?.layer_data.channel_data.pixels)
    }
}

pub(super) struct GreyTiff<'a> {
    decoder: Decoder<Cursor<&'a [u8]>>,
    pub size: [u32; 2],
}

impl<'a> GreyTiff<'a> {
    /// `None` for any other file.
    pub(super) fn recognise(bytes: &'a [u8]) -> Option<Self> {
        let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?;
        let size = decoder.dimensions().ok()?.into();
        (decoder.colortype().ok()? == tiff::ColorType::Gray(32)).then_some(Self { decoder, size })
    }

    /// The caller checks the size first.
    pub(super) fn decode(self) -> Result<Rgba32FImage, String> {
        let mut limits = Limits::default();
        limits.intermediate_buffer_size = limits.decoding_buffer_size;
        let samples = self.decoder.with_limits(limits).read_image().map_err(|error| error.to_string())?;
        let DecodingResult::F32(samples) = samples else { return Err("its samples are 32-bit integers".into()) };
        let pixels = samples.into_iter().flat_map(|grey| [grey, grey, grey, 1.0]).collect();
        Rgba32FImage::from_raw(self.size[0], self.size[1], pixels).ok_or_else(|| "it lacks pixels".into())
    }
}
