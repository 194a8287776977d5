//! Small copies of the built-in images, for the menu that offers them.

use std::sync::mpsc::{self, Receiver};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use image::imageops;
use shadepad_engine::media::flat_image;
use shadepad_sketch::model::Generated;
use shadepad_sketch::threads;

pub(crate) const OFFERED: [Generated; 12] = {
    use Generated::*;
    [Noise, SmallNoise, BlueNoise, Bayer, Font, Stone, Wood, Rust, Pebbles, Stars, Landscape, Nothing]
};
const SIDE: u32 = 64;

#[derive(Default)]
pub(crate) struct BuiltInPreviews {
    /// In the order of [`OFFERED`], as far as they have been made.
    textures: Vec<TextureHandle>,
    /// The images take too long to make within a frame, so a thread starts when they are first wanted.
    made: Option<Receiver<ColorImage>>,
}

impl BuiltInPreviews {
    pub(crate) fn get(&mut self, context: &Context, image: Generated) -> Option<&TextureHandle> {
        let made = self.made.get_or_insert_with(|| start(context.clone()));
        self.textures.extend(made.try_iter().map(|it| context.load_texture("built-in", it, TextureOptions::LINEAR)));
        self.textures.get(OFFERED.iter().position(|offered| *offered == image)?)
    }
}

/// If no thread can start, the menu goes without images.
fn start(context: Context) -> Receiver<ColorImage> {
    let (sender, made) = mpsc::channel();
    _ = threads::spawn("previews", move || {
        for image in OFFERED {
            _ = sender.send(preview(image));
            context.request_repaint();
        }
    });
    made
}

fn preview(what: Generated) -> ColorImage {
    let mut image = flat_image(what);
    // Scaled down, these would be an even grey or black.
    if matches!(what, Generated::Noise | Generated::BlueNoise | Generated::Stars | Generated::Font) {
        let side = if what == Generated::Font { image.width() / 4 } else { SIDE };
        image = imageops::crop_imm(&image, 0, image.height() / 4, side, side).to_image();
    }
    let small = image::DynamicImage::from(imageops::resize(&image, SIDE, SIDE, imageops::Nearest)).into_rgb8();
    ColorImage::from_rgb([SIDE as usize; 2], &small)
}
