//! Draws the viewed texture into the window, beneath egui.

use egui::{Pos2, Rect};
use shadepad_engine::playback::Playback;
use shadepad_engine::render::{Gpu, Look, Placed, Viewer};
use wgpu::{RenderPass, TextureFormat};

use super::overlay::split_in;
use super::sizing::to_vec;
use super::view::View;
use crate::subject::Subject;

/// In logical pixels.
const CHECKER_SIDE: f64 = 8.0;

/// A viewer each for the current build, for the one that it is compared with, and for the debugger's image.
pub(crate) struct Painter([Viewer; 3]);

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        Self([(); 3].map(|()| Viewer::new(gpu, format)))
    }

    /// `size` is that of the target of `pass`.
    pub(super) fn draw(&mut self, view: &View, playback: &Playback, size: [u32; 2], pass: &mut RenderPass) {
        let gpu = &playback.player.gpu;
        let image = view.image(&playback.player);
        let rival = playback.history.rival().zip(playback.history.comparison.as_ref());
        let split = rival.map_or(view.area.left(), |(_, comparison)| split_in(comparison, view.area));
        let (left, right) = view.area.split_left_right_at_x(split);
        let veil = view.annotations.veil.as_ref();
        let player = &playback.player;
        let shows_alpha = view.subject == Subject::Screen && player.graph().is_some_and(|it| it.plan.is_transparent);
        let checker_side = (CHECKER_SIDE * player.input.pointer.pixel_density).round() as f32;
        let look = Look { checkerboard: shows_alpha.then_some(checker_side), ..view.look };
        let layers = [
            (view.subject.texture(player), &look, right),
            (rival.and_then(|(player, _)| view.subject.texture(player)), &look, left),
            (
                veil.and_then(|veil| playback.player.renderer.target(&veil.target)),
                veil.map_or(&view.look, |veil| &veil.look),
                right,
            ),
        ];
        for (viewer, (texture, look, side)) in self.0.iter_mut().zip(layers) {
            // If there is no texture, drawing the frame has reported why.
            let Some(texture) = texture else { continue };
            let visible = side.intersect(image).intersect(Rect::from_min_size(Pos2::ZERO, to_vec(size)));
            let (min, max) = (visible.min.round(), visible.max.round());
            if min.x < max.x && min.y < max.y {
                pass.set_scissor_rect(min.x as u32, min.y as u32, (max.x - min.x) as u32, (max.y - min.y) as u32);
                let (origin, size) = (glam::vec2(image.min.x, image.min.y), glam::vec2(image.width(), image.height()));
                viewer.draw(gpu, Placed { texture, layer: view.layer, origin, size }, look, pass);
            }
        }
    }
}
