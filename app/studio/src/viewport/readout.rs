//! Shows the exact value of the texel under the pointer.

use egui::{Align2, Area, Id, Order, Rect, Response, RichText, Stroke, StrokeKind, Ui, Vec2, vec2};
use shadepad_engine::playback::Comparison;
use shadepad_engine::player::Player;
use shadepad_engine::render::{Texel, TexelReader};

use super::overlay::split_in;
use super::view::{DebugLayer, View};
use crate::texture_ref::TextureRef;
use crate::theme;

/// A texel of this many points gets an outline.
const OUTLINED: f32 = 6.0;
/// The room that the card needs beside the pointer. With less, it goes to the other side.
const ROOM: Vec2 = vec2(190.0, 130.0);

#[derive(Default)]
pub(super) struct Readout {
    /// If this is off, the readout shows only while the view is not the default one.
    pub is_always_on: bool,
    wanted: Option<Place>,
    /// What was last read, and the number of the frame that it was read from.
    asked: Option<(Place, u64)>,
    texel: Option<Texel>,
    reader: Option<TexelReader>,
}

#[derive(Clone, PartialEq)]
struct Place {
    texture_ref: TextureRef,
    layer: u32,
    cell: [u32; 2],
    /// The texel is on the earlier build's side of the wipe.
    is_in_earlier_build: bool,
}

impl Readout {
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        image: &Response,
        view: &View,
        player: &Player,
        comparison: Option<&Comparison>,
    ) {
        let density = ui.pixels_per_point();
        let is_on = self.is_always_on || !view.is_plain() || view.opaque_layer().is_some();
        let hover = if is_on { image.hover_pos() } else { None };
        let Some((at, cell)) = hover.and_then(|at| Some((at, view.cell_at(player, at * density)?))) else {
            self.wanted = None;
            self.asked = None;
            self.texel = None;
            return;
        };
        let is_in_earlier_build =
            comparison.is_some_and(|comparison| (at.x * density).round() < split_in(comparison, view.area));
        let opaque_layer = if is_in_earlier_build { None } else { view.opaque_layer() };
        let texture_ref = opaque_layer
            .map_or_else(|| view.texture_ref.clone(), |debug_layer| TextureRef::Target(debug_layer.target.clone()));
        self.wanted = Some(Place { texture_ref, layer: view.layer, cell, is_in_earlier_build });

        let outline = view.rect_of(player, cell).map(|rect| rect / density);
        if let Some(outline) = outline.filter(|outline| outline.size().min_elem() >= OUTLINED) {
            let painter = ui.painter_at(image.rect);
            painter.rect_stroke(outline, 0, Stroke::new(1.0, theme::WELL), StrokeKind::Inside);
            painter.rect_stroke(outline, 0, Stroke::new(1.0, theme::BRIGHT), StrokeKind::Outside);
        }
        if let Some(texel) = &self.texel {
            card(ui, at, image.rect, texel, opaque_layer);
        }
    }

    pub(super) fn forget_graphics(&mut self) {
        *self = Self { is_always_on: self.is_always_on, ..Self::default() };
    }

    /// Takes in the value that has arrived, and asks for the next. Says whether there is more to show.
    pub(super) fn update(&mut self, player: &Player, compared: Option<&Player>) -> bool {
        let gpu = &player.gpu;
        let arrived = self.reader.as_mut().and_then(|reader| reader.collect(gpu));
        if arrived.is_some() && self.asked.is_some() {
            self.texel = arrived;
        }
        if self.reader.as_ref().is_some_and(TexelReader::is_waiting) {
            return true;
        }
        let Some(place) = &self.wanted else { return false };
        let source = if place.is_in_earlier_build { compared.unwrap_or(player) } else { player };
        let question = Some((place.clone(), source.renderer.frames_drawn()));
        if question != self.asked
            && let Some(texture) = place.texture_ref.resolve(source)
        {
            self.reader = self.reader.take().or_else(|| TexelReader::new(gpu).ok());
            if let Some(reader) = &mut self.reader {
                reader.request(gpu, texture, place.layer, place.cell);
            }
            self.asked = question;
            return true;
        }
        arrived.is_some()
    }
}

fn card(ui: &Ui, pointer: egui::Pos2, image: Rect, texel: &Texel, opaque_layer: Option<&DebugLayer>) {
    let fits = [0, 1].map(|axis| pointer[axis] + ROOM[axis] < image.max[axis]);
    let pivot = Align2(fits.map(|fits| if fits { egui::Align::Min } else { egui::Align::Max }));
    let area = Area::new(Id::unique("readout")).order(Order::Tooltip).interactable(false).fade_in(false);
    area.pivot(pivot).fixed_pos(pointer - 18.0 * pivot.to_sign()).show(ui.ctx(), |ui| {
        theme::card(theme::LINE).inner_margin(vec2(10.0, 7.0)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 2.0;
            let [x, y] = texel.position;
            ui.label(RichText::new(format!("x {x}  y {y}")).monospace().color(theme::DIM));
            if opaque_layer.is_some() && texel.is_unreached() {
                ui.label(RichText::new("not computed").monospace());
                return;
            }
            let channels = opaque_layer.map_or(&["R", "G", "B", "A"][..], |debug_layer| &debug_layer.channels);
            for (channel, number) in channels.iter().zip(texel.numbers()) {
                // The text is padded, so that the card keeps still while the digits change.
                ui.label(
                    RichText::new(format!("{:<15}", format!("{channel} {number}"))).monospace().color(theme::BRIGHT),
                );
            }
        });
    });
}
