//! A row of a list of textures or builds.

use egui::{
    Align, Layout, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};

use crate::theme;

const THUMBNAIL: Vec2 = vec2(84.0, 48.0);
const MARGIN: f32 = 4.0;

/// A row of a list that is one button: a thumbnail, with lines of text beside it.
pub(crate) struct Card {
    pub response: Response,
    pub thumbnail: Rect,
    pub text: Ui,
}

impl Card {
    pub(crate) fn new(ui: &mut Ui, label: &str, is_enabled: bool, is_chosen: bool) -> Self {
        let sense = if is_enabled { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), THUMBNAIL.y + MARGIN), sense);
        response.widget_info(|| WidgetInfo::selected(Role::Button, is_enabled, is_chosen, label));
        if is_enabled && (response.hovered() || response.has_focus()) {
            let fill = ui.visuals().widgets.inactive.bg_fill;
            ui.painter().rect_filled(rect.expand2(vec2(MARGIN, MARGIN / 2.0)), theme::RADIUS, fill);
        }
        let thumbnail = Rect::from_min_size(rect.min + vec2(0.0, MARGIN / 2.0), THUMBNAIL);
        let edge = Stroke::new(1.0, if is_chosen { theme::ACCENT } else { theme::LINE });
        ui.painter().rect(thumbnail, 0, theme::WELL, edge, StrokeKind::Outside);
        let room = rect.with_min_x(thumbnail.right() + 10.0).with_min_y(thumbnail.top() + 4.0);
        let mut text =
            ui.new_child(UiBuilder::new().id_salt(label).max_rect(room).layout(Layout::top_down(Align::Min)));
        text.spacing_mut().item_spacing.y = 1.0;
        text.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        Self { response, thumbnail, text }
    }

    /// Shows the first line. What `end` adds is at its right end, and the title gets the room that is left.
    pub(crate) fn title(&mut self, title: RichText, end: impl FnOnce(&mut Ui)) {
        self.text.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                end(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.label(title));
            });
        });
    }
}
