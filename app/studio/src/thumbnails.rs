//! Shows small copies of the sketch's textures in egui.

use std::collections::{HashMap, HashSet};

use egui::{Color32, Rect, TextureId, Ui, Vec2, pos2, vec2};
use egui_wgpu::Renderer;
use shadepad_engine::player::{FrameInput, Player};
use shadepad_engine::render::{Gpu, Thumbnail};

use super::built_in_previews::BuiltInPreviews;
use super::texture_ref::TextureRef;

#[derive(Default)]
pub(crate) struct Thumbnails {
    pub built_in: BuiltInPreviews,
    /// The thumbnails that were painted in this frame.
    wanted: HashSet<Key>,
    shown: HashMap<Key, Shown>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// With the pass whose scene it shows, if others draw to the same target.
    Live(TextureRef, Option<String>),
    Ready(wgpu::TextureView),
}

struct Shown {
    id: TextureId,
    /// For a live thumbnail: its pixels, and the number of the frame that they show.
    live: Option<(Thumbnail, Option<u64>)>,
}

impl Thumbnails {
    /// Fits a texture of `size` into `frame`. It is filled afterwards, and so shows the frame that is about to be
    /// drawn.
    pub(crate) fn paint(&mut self, ui: &Ui, texture_ref: impl Into<TextureRef>, size: [u32; 3], frame: Rect) {
        self.paint_key(ui, Key::Live(texture_ref.into(), None), size, frame);
    }

    /// The same for a scene, which keeps its last image while another scene has its target.
    pub(crate) fn paint_scene(&mut self, ui: &Ui, (target, pass): (TextureRef, &str), size: [u32; 3], frame: Rect) {
        self.paint_key(ui, Key::Live(target, Some(pass.into())), size, frame);
    }

    /// The same for a thumbnail that has been filled already, from a texture of `size`.
    pub(crate) fn paint_ready(&mut self, ui: &Ui, thumbnail: &Thumbnail, size: [u32; 3], frame: Rect) {
        self.paint_key(ui, Key::Ready(thumbnail.view().clone()), size, frame);
    }

    fn paint_key(&mut self, ui: &Ui, key: Key, size: [u32; 3], frame: Rect) {
        let id = self.shown.get(&key).map(|shown| shown.id);
        self.wanted.insert(key);
        let Some(id) = id else { return ui.ctx().request_repaint() };
        let size = vec2(size[0] as f32, size[1] as f32);
        // A strip, such as the keyboard, is kept thick enough to see.
        let fitted = (size * (frame.size() / size).min_elem()).max(Vec2::splat(12.0));
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(id, Rect::from_center_size(frame.center(), fitted), whole, Color32::WHITE);
    }

    /// Has every thumbnail filled again, for another sketch.
    pub(crate) fn invalidate(&mut self) {
        for (_, frame) in self.shown.values_mut().flat_map(|shown| &mut shown.live) {
            *frame = None;
        }
    }

    /// Brings the thumbnails that were painted up to the last complete frame, and frees the rest.
    pub(crate) fn update(&mut self, player: &Player, painter: &mut Renderer, encoder: &mut wgpu::CommandEncoder) {
        for (_, shown) in self.shown.extract_if(|key, _| !self.wanted.contains(key)) {
            painter.free_texture(&shown.id);
        }
        for key in self.wanted.drain() {
            if !self.shown.contains_key(&key) {
                self.shown.extend(Shown::new(&player.gpu, &key, painter).map(|shown| (key.clone(), shown)));
            }
            let live = self.shown.get_mut(&key).and_then(|shown| shown.live.as_mut());
            if let (Key::Live(texture_ref, scene), Some((thumbnail, frame))) = (&key, live)
                && scene.as_ref().is_none_or(|pass| shows_scene(player, pass, frame.is_none()))
                && frame.is_none_or(|frame| frame != player.renderer.frames_drawn() && player.renderer.is_whole())
                && let Some(source) = texture_ref.resolve(player)
            {
                thumbnail.update(&player.gpu, source, encoder);
                *frame = Some(player.renderer.frames_drawn());
            }
        }
    }
}

/// Whether a scene's target holds its image now. Where scenes overlap it holds a mix, which is better only than nothing.
fn shows_scene(player: &Player, pass: &str, is_empty: bool) -> bool {
    let (Some(plan), FrameInput { controls, clock, .. }) = (player.plan(), &player.input) else { return false };
    let Some(own) = plan.passes().iter().find(|it| it.desc.name == pass) else { return false };
    let writers = plan.passes().iter().filter(|it| it.writes == own.writes && it.desc.transition_of.is_none());
    let names = writers.map(|it| it.desc.name.as_str());
    let running = Vec::from_iter(
        names.filter(|name| controls.timeline.scenes.contains_key(*name) && controls.timeline.runs(name, clock.time)),
    );
    running == [pass] || (is_empty && running.contains(&pass))
}

impl Shown {
    fn new(gpu: &Gpu, key: &Key, painter: &mut Renderer) -> Option<Self> {
        let mut register = |view: &_| painter.register_native_texture(&gpu.device, view, wgpu::FilterMode::Linear);
        match key {
            Key::Ready(view) => Some(Self { id: register(view), live: None }),
            Key::Live(..) => {
                let thumbnail = Thumbnail::new(gpu, Thumbnail::SIZE).ok()?;
                Some(Self { id: register(thumbnail.view()), live: Some((thumbnail, None)) })
            }
        }
    }
}
