//! Shows the renderer's textures in egui: the picture itself, and thumbnails.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use egui::{Color32, Rect, TextureId, Ui, pos2};
use egui_wgpu::Renderer;

use crate::fault::{Fault, Result};
use crate::player::Player;
use crate::render::{Gpu, Preview, Texture};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Screen,
    /// What a step's texture is bound to, both by their index.
    Binding {
        step: usize,
        texture: usize,
    },
}

impl Subject {
    fn texture(self, player: &Player) -> Option<&Texture> {
        match self {
            Self::Screen => player.screen().ok(),
            Self::Binding { step, texture } => player.texture(step, texture),
        }
    }
}

#[derive(Default)]
pub(crate) struct Previews {
    /// What was painted in this frame, and at how many pixels.
    wanted: HashMap<Subject, [u32; 2]>,
    shown: HashMap<Subject, (Preview, TextureId)>,
}

impl Previews {
    /// The texture is filled afterwards, by [`Previews::update`], and so shows the frame that is about to be drawn.
    pub(crate) fn paint(&mut self, ui: &Ui, subject: Subject, rect: Rect) {
        self.wanted.insert(subject, pixels(ui, rect));
        if let Some((_, id)) = self.shown.get(&subject) {
            ui.painter().image(*id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
    }

    /// Fills what was painted and frees the rest. Says whether there is a texture that has not been painted yet.
    pub(crate) fn update(
        &mut self,
        player: &Player,
        painter: &mut Renderer,
        has_drawn: bool,
        faults: &mut Vec<Fault>,
    ) -> bool {
        let mut encoder = player.gpu.encoder();
        let (mut filled, mut has_new) = (HashSet::new(), false);
        for (subject, size) in std::mem::take(&mut self.wanted) {
            let Some(source) = subject.texture(player) else { continue };
            let is_new = !self.shown.contains_key(&subject);
            let outcome = self.sized(subject, size, &player.gpu, painter).and_then(|(preview, is_empty)| {
                if has_drawn || is_empty { preview.update(&player.gpu, source, &mut encoder) } else { Ok(()) }
            });
            filled.insert(subject);
            has_new |= is_new && outcome.is_ok();
            // A thumbnail that cannot be shown is simply left empty.
            faults.extend(outcome.err().filter(|_| subject == Subject::Screen));
        }
        self.shown
            .extract_if(|subject, _| !filled.contains(subject))
            .for_each(|(_, (_, id))| painter.free_texture(&id));
        player.gpu.queue.submit([encoder.finish()]);
        has_new
    }

    /// The subject's preview at this size, and whether it is new. Its id stays, as that may be painted already.
    fn sized(
        &mut self,
        subject: Subject,
        size: [u32; 2],
        gpu: &Gpu,
        painter: &mut Renderer,
    ) -> Result<(&mut Preview, bool)> {
        let filter = wgpu::FilterMode::Nearest;
        match self.shown.entry(subject) {
            Entry::Occupied(entry) if entry.get().0.size() == size => Ok((&mut entry.into_mut().0, false)),
            Entry::Occupied(entry) => {
                let (preview, id) = entry.into_mut();
                *preview = Preview::new(gpu, size)?;
                painter.update_egui_texture_from_wgpu_texture(&gpu.device, preview.view(), filter, *id);
                Ok((preview, true))
            }
            Entry::Vacant(entry) => {
                let preview = Preview::new(gpu, size)?;
                let id = painter.register_native_texture(&gpu.device, preview.view(), filter);
                Ok((&mut entry.insert((preview, id)).0, true))
            }
        }
    }
}

pub(crate) fn pixels(ui: &Ui, rect: Rect) -> [u32; 2] {
    [rect.width(), rect.height()].map(|points| ((points * ui.pixels_per_point()).round() as u32).max(1))
}
