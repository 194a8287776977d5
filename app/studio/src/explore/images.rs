//! The images that are kept up to date in the background: the highlight, and the thumbnails of presets and variations.

use std::collections::HashMap;

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};
use shadepad_engine::Engine;
use shadepad_engine::explore::{Mask, Number, Pixels};
use shadepad_sketch::files::Texts;
use shadepad_sketch::values::Values;

use super::worker::Job;
use crate::controls::PresetImages;
use crate::theme;

/// How opaque the highlight's veil is over pixels that are not affected, and its tint over those that are.
const VEIL: f32 = 0.8;
const TINT: f32 = 0.18;

pub(super) struct Variation {
    pub values: Values,
    pub texture: TextureHandle,
}

/// A frame is known by the number of frames that the playback had drawn.
#[derive(Default)]
pub(crate) struct Images {
    pub presets: PresetImages,
    pub(super) variations: Vec<Variation>,
    /// The grid was visible in this frame.
    pub(super) shows_variations: bool,
    /// The number that the pointer rests on.
    pub(super) hovered: Option<Number>,
    highlight: Option<(Number, TextureHandle)>,
    /// What the latest job of each kind was for.
    highlighted: Option<(Number, u64)>,
    variations_frame: u64,
    /// By preset: its values, the code and the frame. A build's number would not do, as typing reuses that.
    drawn_presets: HashMap<String, (Values, Texts, u64)>,
}

impl Images {
    /// The most urgent job, if any image is out of date.
    pub(super) fn next_job(&mut self, engine: &Engine) -> Option<Job> {
        let (frame, texts) = (engine.playback.player.renderer.frames_drawn(), &engine.sketch.texts);
        if let Some(number) = &self.hovered
            && self.highlighted.replace((number.clone(), frame)) != self.highlighted
        {
            return Some(Job::Mask(number.clone()));
        }
        let data = engine.project.data();
        let presets = &data.presets;
        self.drawn_presets.retain(|name, _| presets.contains_key(name));
        self.presets.textures.retain(|name, _| presets.contains_key(name));
        for (name, is_hovered) in &self.presets.visible {
            let (Some(preset), Some(plan)) = (presets.get(name), &engine.sketch.plan) else { continue };
            let values = &data.adjusted(preset.values.clone(), plan);
            // A thumbnail moves only while the pointer is over it.
            let is_current =
                |it: &(Values, Texts, u64)| (&it.0, &it.1) == (values, texts) && (it.2 == frame || !is_hovered);
            if !self.drawn_presets.get(name).is_some_and(is_current) {
                self.drawn_presets.insert(name.clone(), (values.clone(), texts.clone(), frame));
                return Some(Job::PresetImage(name.clone(), values.clone()));
            }
        }
        let is_due = self.shows_variations && !self.variations.is_empty() && self.variations_frame != frame;
        is_due.then(|| {
            self.variations_frame = frame;
            Job::RedrawVariations
        })
    }

    /// Call this after each frame. The panels say again what is visible.
    pub(super) fn end_frame(&mut self) {
        self.presets.visible.clear();
        self.shows_variations = false;
        if self.hovered.is_none() {
            (self.highlight, self.highlighted) = (None, None);
        }
    }

    /// The highlight for the number that the pointer rests on, once that is drawn.
    pub(super) fn highlight(&self) -> Option<&TextureHandle> {
        self.highlight.as_ref().filter(|(number, _)| Some(number) == self.hovered.as_ref()).map(|(_, texture)| texture)
    }

    pub(super) fn set_highlight(&mut self, context: &Context, number: Number, mask: &Mask) {
        let (veil, tint) = (Color32::BLACK.gamma_multiply(VEIL), theme::ACCENT.gamma_multiply(TINT));
        let colors = mask.weights.iter().map(|&weight| veil.lerp_to_gamma(tint, weight.sqrt()));
        let image = ColorImage::new(mask.size.map(|side| side as usize), colors.collect());
        self.highlight = Some((number, context.load_texture("highlight", image, TextureOptions::LINEAR)));
    }

    pub(super) fn set_variation(&mut self, context: &Context, index: usize, values: Values, image: &Pixels) {
        match self.variations.get_mut(index) {
            Some(known) if known.values == values => known.texture.set(color_image(image), TextureOptions::LINEAR),
            Some(_) => {}
            None => self.variations.push(Variation { values, texture: load(context, image) }),
        }
    }

    pub(super) fn set_preset(&mut self, context: &Context, name: String, image: &Pixels) {
        self.presets.textures.insert(name, load(context, image));
    }
}

fn load(context: &Context, image: &Pixels) -> TextureHandle {
    context.load_texture("thumbnail", color_image(image), TextureOptions::LINEAR)
}

fn color_image(image: &Pixels) -> ColorImage {
    let colors = image.colors.iter().map(|color| {
        let [red, green, blue] = color.to_array().map(|value| (value * 255.0).round() as u8);
        Color32::from_rgb(red, green, blue)
    });
    ColorImage::new(image.size.map(|side| side as usize), colors.collect())
}
