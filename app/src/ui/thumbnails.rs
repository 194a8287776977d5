//! Shows in egui what samplers read.

use std::collections::{HashMap, HashSet};

use egui::{Color32, Rect, TextureId, Ui, Vec2, pos2, vec2};
use egui_wgpu::Renderer;

use crate::player::Player;
use crate::render::Thumbnail;

/// Enough for the inspector at twice the scale.
const PIXELS: [u32; 2] = [168, 112];

/// The index of a step, and of a texture in it.
pub(crate) type Binding = (usize, usize);

#[derive(Default)]
pub(crate) struct Thumbnails {
    /// What was painted in this frame.
    wanted: HashSet<Binding>,
    shown: HashMap<Binding, (Thumbnail, TextureId)>,
}

impl Thumbnails {
    /// Fits a texture of `size` into `frame`. It is filled afterwards, and so shows the frame that is about to be drawn.
    pub(crate) fn paint(&mut self, ui: &Ui, binding: Binding, size: [u32; 3], frame: Rect) {
        self.wanted.insert(binding);
        let Some((_, id)) = self.shown.get(&binding) else { return ui.ctx().request_repaint() };
        let size = vec2(size[0] as f32, size[1] as f32);
        // A strip, such as the keyboard, is kept thick enough to see.
        let fitted = (size * (frame.size() / size).min_elem()).max(Vec2::splat(12.0));
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(*id, Rect::from_center_size(frame.center(), fitted), whole, Color32::WHITE);
    }

    /// Fills those that were painted, and frees the rest.
    pub(crate) fn update(&mut self, player: &Player, painter: &mut Renderer, encoder: &mut wgpu::CommandEncoder) {
        let gpu = &player.gpu;
        let unwanted = self.shown.extract_if(|binding, _| !self.wanted.contains(binding));
        unwanted.for_each(|(_, (_, id))| painter.free_texture(&id));
        for binding in self.wanted.drain() {
            if !self.shown.contains_key(&binding)
                && let Ok(thumbnail) = Thumbnail::new(gpu, PIXELS)
            {
                let id = painter.register_native_texture(&gpu.device, thumbnail.view(), wgpu::FilterMode::Linear);
                self.shown.insert(binding, (thumbnail, id));
            }
            if let Some(((thumbnail, _), source)) =
                self.shown.get_mut(&binding).zip(player.texture(binding.0, binding.1))
            {
                thumbnail.update(gpu, source, encoder);
            }
        }
    }
}
