//! Draws the viewed texture into the window, beneath egui.

use egui::{Pos2, Rect};
use shadepad_engine::mixer::{Mixer, MixerView};
use shadepad_engine::playback::Playback;
use shadepad_engine::render::{DisplayOptions, Gpu, Placement, Viewer};
use wgpu::{RenderPass, TextureFormat};

use super::overlay::split_in;
use super::sizing::{letterbox, to_vec};
use super::view::View;
use crate::texture_ref::TextureRef;

/// In logical pixels.
const CHECKER_SIDE: f64 = 8.0;

pub(crate) struct Painter {
    /// One each for the current build, for the one that it is compared with, and for the debugger's image.
    viewers: [Viewer; 3],
    cross_fade: MixerView,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        Self { viewers: [(); 3].map(|()| Viewer::new(gpu, format)), cross_fade: MixerView::new(gpu, format) }
    }

    pub(super) fn draw_mixer(
        &mut self,
        view: &View,
        (gpu, mixer): (&Gpu, &Mixer),
        size: [u32; 2],
        pass: &mut RenderPass,
    ) {
        let area = view.area.intersect(Rect::from_min_size(Pos2::ZERO, to_vec(size)));
        if area.is_positive() {
            let area = [area.min.to_vec2(), area.size()].map(|it| glam::vec2(it.x, it.y));
            self.cross_fade.draw(gpu, mixer, area, pass);
        }
    }

    /// `size` is that of the target of `pass`.
    pub(super) fn draw(&mut self, view: &View, playback: &Playback, size: [u32; 2], pass: &mut RenderPass) {
        let gpu = &playback.player.gpu;
        let mut image = view.image(&playback.player);
        // A slow sketch takes a while to catch up with a new size, and its old frame keeps its proportions until then.
        if view.texture_ref == TextureRef::Screen
            && let Some(shown) =
                playback.player.renderer.shown_screen().filter(|it| *it != playback.player.input.screen)
        {
            image = letterbox(image, to_vec(shown));
        }
        let compared = playback.history.compared().zip(playback.history.comparison.as_ref());
        let split = compared.map_or(view.area.left(), |(_, comparison)| split_in(comparison, view.area));
        let (left, right) = view.area.split_left_right_at_x(split);
        let debug_layer = view.annotations.debug_layer.as_ref();
        let player = &playback.player;
        let shows_alpha =
            view.texture_ref == TextureRef::Screen && player.graph().is_some_and(|it| it.plan.is_transparent);
        let checker_side = (CHECKER_SIDE * player.input.pixel_density).round() as f32;
        let display = DisplayOptions { checkerboard: shows_alpha.then_some(checker_side), ..view.display };
        let layers = [
            (view.texture_ref.resolve(player), &display, right),
            (compared.and_then(|(player, _)| view.texture_ref.resolve(player)), &display, left),
            (
                debug_layer.and_then(|debug_layer| playback.player.renderer.target(&debug_layer.target)),
                debug_layer.map_or(&view.display, |debug_layer| &debug_layer.display),
                right,
            ),
        ];
        for (viewer, (texture, display, side)) in self.viewers.iter_mut().zip(layers) {
            // If there is no texture, drawing the frame has reported why.
            let Some(texture) = texture else { continue };
            let visible = side.intersect(image).intersect(Rect::from_min_size(Pos2::ZERO, to_vec(size)));
            let (min, max) = (visible.min.round(), visible.max.round());
            if min.x < max.x && min.y < max.y {
                pass.set_scissor_rect(min.x as u32, min.y as u32, (max.x - min.x) as u32, (max.y - min.y) as u32);
                let (origin, size) = (glam::vec2(image.min.x, image.min.y), glam::vec2(image.width(), image.height()));
                let placement = Placement { texture, layer: view.layer, origin, size };
                viewer.draw(gpu, placement, display, pass);
                // Any frame may turn out slow, and then the screen's copy is shown.
                if player.screen().is_ok_and(|screen| std::ptr::eq(screen, texture))
                    && let Some(copy) = player.renderer.replaced_screen().filter(|copy| copy.size() == texture.size())
                {
                    viewer.prepare(gpu, Placement { texture: copy, ..placement }, display);
                }
            }
        }
    }
}
