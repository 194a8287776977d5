//! The built-in sketches, as a strip of live previews.

mod previews;

use std::path::{Path, PathBuf};

use egui::{
    Align2, Image, Panel, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, TextStyle, Ui, Vec2, WidgetInfo, vec2,
};
use shadepad_engine::render::AdapterOptions;
use shadepad_sketch::{files, gallery};

use self::previews::Previews;
use super::command::Command;
use super::theme;

const IMAGE: Vec2 = vec2(144.0, 81.0);
const CAPTION_HEIGHT: f32 = 22.0;

pub(crate) struct Gallery {
    pub is_open: bool,
    graphics: AdapterOptions,
    /// The previews start when the gallery is first opened.
    previews: Option<Previews>,
    /// The sketch's time in the last frame. The previews pause when the sketch does.
    time: Option<f64>,
}

impl Gallery {
    pub(crate) fn new(is_open: bool, graphics: AdapterOptions) -> Self {
        Self { is_open, graphics, previews: None, time: None }
    }

    /// `time` is the open sketch's, and `None` while that works on its first frame, which the previews would delay.
    pub(crate) fn show(&mut self, ui: &mut Ui, open: &Path, time: Option<f64>, commands: &mut Vec<Command>) {
        if !self.is_open {
            return;
        }
        let is_playing = std::mem::replace(&mut self.time, time) != time;
        let previews = self.previews.get_or_insert_with(|| Previews::start(ui.ctx(), self.graphics.clone(), IMAGE));
        Panel::bottom("gallery").frame(theme::panel()).resizable(false).show(ui, |ui| {
            // The strip scrolls sideways, while most wheels scroll up and down.
            ui.style_mut().always_scroll_the_only_direction = true;
            ScrollArea::horizontal().show(ui, |ui| {
                let row = |ui: &mut Ui| ui.horizontal(|ui| cards(ui, previews, open, is_playing, commands)).inner;
                let wanted = theme::padding().show(ui, row).inner;
                if time.is_some() {
                    previews.ask_for(wanted);
                }
            });
        });
    }
}

/// Returns the sketches whose next frame is wanted.
fn cards(
    ui: &mut Ui,
    previews: &mut Previews,
    open: &Path,
    is_playing: bool,
    commands: &mut Vec<Command>,
) -> Vec<PathBuf> {
    ui.spacing_mut().item_spacing.x = 10.0;
    previews.collect(ui.ctx());
    let mut wanted: Vec<PathBuf> = Vec::new();
    for path in gallery::sketches() {
        let texture = previews.texture(&path);
        let response = card(ui, &files::stem(&path), texture.flatten(), path == open);
        if ui.is_rect_visible(response.rect) && (is_playing || texture.is_none() || response.hovered()) {
            wanted.push(path.clone());
        }
        if response.on_hover_text(gallery::description(&path)).clicked() {
            commands.push(Command::Open(path));
        }
    }
    wanted
}

fn card(ui: &mut Ui, name: &str, texture: Option<egui::TextureId>, is_open: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(IMAGE + vec2(0.0, CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {name}")));
    let image = Rect::from_min_size(rect.min, IMAGE);
    ui.painter().rect_filled(image, theme::RADIUS, theme::WELL);
    if let Some(texture) = texture {
        Image::new((texture, IMAGE)).corner_radius(theme::RADIUS).paint_at(ui, image);
    }
    let (edge, text) = match (is_open, response.hovered() || response.has_focus()) {
        (true, _) => (theme::ACCENT, theme::ACCENT),
        (false, true) => (theme::TEXT, theme::BRIGHT),
        (false, false) => (theme::LINE, theme::TEXT),
    };
    ui.painter().rect_stroke(image, theme::RADIUS, Stroke::new(1.5, edge), StrokeKind::Outside);
    ui.painter().text(rect.left_bottom(), Align2::LEFT_BOTTOM, name, TextStyle::Body.resolve(ui.style()), text);
    response
}
