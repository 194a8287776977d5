//! Lays out the browser's entries as rows of thumbnails. Only the visible rows are laid out.

use egui::{
    Button, Label, Rect, Response, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo,
    vec2,
};
use shadepad_sketch::listing::Entry;

use super::catalogue::Catalogue;
use super::thumbnails::SketchThumbnails;
use crate::command::browser::Action;
use crate::theme;
use crate::widgets::note;

const MIN_WIDTH: f32 = 130.0;
const GAP: f32 = 10.0;
const CAPTION_HEIGHT: f32 = 20.0;

pub(super) struct Grid<'a> {
    pub catalogue: &'a Catalogue,
    pub thumbnails: &'a SketchThumbnails,
    /// The open sketch's place among the entries that are shown.
    pub open: Option<usize>,
    pub scrolls_to_open: bool,
    /// The name of the sketch that an entry would be added to as a pass.
    pub receiver: &'a str,
}

pub(super) fn columns(width: f32) -> usize {
    (((width + GAP) / (MIN_WIDTH + GAP)) as usize).max(1)
}

/// What a click on an entry does.
pub(super) fn action_for(entry: &Entry) -> Action {
    if entry.is_collection {
        Action::Show(entry.path.clone())
    } else {
        Action::Open(entry.path.clone(), entry.project.clone())
    }
}

impl Grid<'_> {
    pub(super) fn show(&self, ui: &mut Ui) -> Option<Action> {
        let (entries, found) = (self.catalogue.entries()?, &self.catalogue.found);
        let columns = columns(ui.available_width());
        let width = (ui.available_width() + GAP) / columns as f32 - GAP;
        let size = vec2(width, width * 9.0 / 16.0 + CAPTION_HEIGHT).floor();
        ui.spacing_mut().item_spacing = vec2(GAP, theme::GAP);
        let mut action = None;
        let area = ScrollArea::vertical().id_salt(&self.catalogue.path).auto_shrink(false);
        area.show_rows(ui, size.y, found.len().div_ceil(columns), |ui, rows| {
            if self.scrolls_to_open
                && let Some(open) = self.open
            {
                let offset = ((open / columns) as f32 - rows.start as f32) * (size.y + theme::GAP);
                ui.scroll_to_rect(Rect::from_min_size(ui.cursor().min + vec2(0.0, offset), size), None);
            }
            for row in rows {
                ui.horizontal(|ui| {
                    for (place, &index) in found.iter().enumerate().skip(row * columns).take(columns) {
                        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                        let mut cell = ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect));
                        action = action.take().or(self.cell(&mut cell, &entries[index], place));
                    }
                });
            }
        });
        action
    }

    fn cell(&self, ui: &mut Ui, entry: &Entry, place: usize) -> Option<Action> {
        let (title, is_open) = (self.catalogue.title(self.catalogue.found[place]), self.open == Some(place));
        let rect = ui.max_rect();
        let response = ui.interact(rect, ui.scope_id().with("open"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, format!("Open {title}")));
        let (image, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
        ui.painter().rect_filled(image, theme::RADIUS, theme::WELL);
        if entry.is_collection {
            paint_folder(ui, image);
        } else if ui.is_rect_visible(image) {
            self.thumbnails.paint(ui, entry, image);
        }
        let is_pointed_at = ui.rect_contains_pointer(rect);
        if place >= self.catalogue.found_by_title {
            tag(ui, image, "in the code");
        }
        let (edge, text) = match (is_open, is_pointed_at) {
            (true, _) => (theme::ACCENT, theme::ACCENT),
            (false, true) => (theme::TEXT, theme::BRIGHT),
            (false, false) => (theme::LINE, theme::TEXT),
        };
        ui.painter().rect_stroke(image, theme::RADIUS, Stroke::new(1.5, edge), StrokeKind::Inside);
        let mut caption = ui.new_child(UiBuilder::new().max_rect(caption));
        caption.add(Label::new(RichText::new(title).small().color(text)).truncate());

        let can_be_pass = entry.project.is_none() && (is_pointed_at || is_open) && entry.path.is_file();
        if can_be_pass && self.add_button(ui, image, title).clicked() {
            return Some(Action::AddAsPass(entry.path.clone()));
        }
        response.clicked().then(|| action_for(entry))
    }

    fn add_button(&self, ui: &mut Ui, image: Rect, title: &str) -> Response {
        let size = vec2(58.0, theme::ROW_HEIGHT);
        let rect = Rect::from_min_size(image.right_top() + vec2(-size.x - 4.0, 4.0), size);
        let response = ui.place(rect, Button::new(RichText::new("+ Pass").small()));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Add {title} as a pass")));
        response.on_hover_text(format!("Add it to {} as its last pass", self.receiver))
    }
}

/// Writes a remark across the bottom of a thumbnail.
fn tag(ui: &mut Ui, image: Rect, text: &str) {
    let strip = image.with_min_y(image.bottom() - 16.0);
    ui.painter().rect_filled(strip, theme::RADIUS, theme::WELL.gamma_multiply(0.9));
    ui.place(strip, Label::new(note(text)));
}

fn paint_folder(ui: &Ui, image: Rect) {
    let body = Rect::from_center_size(image.center() + vec2(0.0, 2.0), vec2(40.0, 28.0));
    let tab = Rect::from_min_size(body.min - vec2(0.0, 5.0), vec2(17.0, 10.0));
    for part in [tab, body] {
        ui.painter().rect_filled(part, 3, theme::code::LINE_NUMBER);
    }
}
