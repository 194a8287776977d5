//! Small controls that several panels use.

use egui::{
    Align, Button, Color32, Layout, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2,
    WidgetInfo, vec2,
};

use crate::ui::theme;

const THUMBNAIL: Vec2 = vec2(84.0, 48.0);
const LABEL_WIDTH: f32 = 64.0;
const CARD_MARGIN: f32 = 4.0;

/// Gives a control that has no text, or only its value, a name for screen readers and as its tooltip.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response.on_hover_text(name)
}

/// One of several, of which one is chosen.
pub(crate) fn choice(ui: &mut Ui, text: &str, is_chosen: bool) -> Response {
    ui.add(Button::new(text).selected(is_chosen).wrap_mode(egui::TextWrapMode::Extend))
}

/// Gives the icons of `content` the accent while what they switch is on.
pub(crate) fn lit_if<R>(ui: &mut Ui, is_on: bool, content: impl FnOnce(&mut Ui) -> R) -> R {
    let lit = |ui: &mut Ui| {
        if is_on {
            let widgets = &mut ui.visuals_mut().widgets;
            (widgets.inactive.fg_stroke.color, widgets.hovered.fg_stroke.color) = (theme::ACCENT, theme::ACCENT);
        }
        content(ui)
    };
    ui.scope(lit).inner
}

pub(crate) fn swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(8.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, color);
}

pub(crate) fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::DIM)
}

/// A name, and beside it controls that start at the same place in every row.
pub(crate) fn row(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui, &Response)) {
    ui.horizontal(|ui| {
        let label = ui.label(name);
        ui.add_space(LABEL_WIDTH - label.rect.width());
        content(ui, &label);
    });
}

/// The two ends of a range, in the width that is left. Says whether one was changed.
pub(crate) fn range_fields(ui: &mut Ui, range: &mut [f32; 2], names: [&str; 2]) -> bool {
    let size = vec2((ui.available_width() - theme::GAP) / 2.0, theme::ROW_HEIGHT);
    let speed = ((f64::from(range[1]) - f64::from(range[0])).abs() / 200.0).max(1e-9);
    range.iter_mut().zip(names).fold(false, |is_changed, (end, name)| {
        let field = egui::DragValue::new(end).range(f32::MIN..=f32::MAX).speed(speed).clip_text(true);
        is_changed | named(ui.add_sized(size, field.update_while_editing(false)), name).changed()
    })
}

/// A row of a list that is one button: a thumbnail, with lines of text beside it.
pub(crate) struct Card {
    pub response: Response,
    pub thumbnail: Rect,
    pub text: Ui,
}

impl Card {
    pub(crate) fn new(ui: &mut Ui, label: &str, is_enabled: bool, is_chosen: bool) -> Self {
        let sense = if is_enabled { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), THUMBNAIL.y + CARD_MARGIN), sense);
        response.widget_info(|| WidgetInfo::selected(Role::Button, is_enabled, is_chosen, label));
        if is_enabled && (response.hovered() || response.has_focus()) {
            let fill = ui.visuals().widgets.inactive.bg_fill;
            ui.painter().rect_filled(rect.expand2(vec2(CARD_MARGIN, CARD_MARGIN / 2.0)), theme::RADIUS, fill);
        }
        let thumbnail = Rect::from_min_size(rect.min + vec2(0.0, CARD_MARGIN / 2.0), THUMBNAIL);
        let edge = Stroke::new(1.0, if is_chosen { theme::ACCENT } else { theme::LINE });
        ui.painter().rect(thumbnail, 0, theme::WELL, edge, StrokeKind::Outside);
        let room = rect.with_min_x(thumbnail.right() + 10.0).with_min_y(thumbnail.top() + 4.0);
        let mut text =
            ui.new_child(UiBuilder::new().id_salt(label).max_rect(room).layout(Layout::top_down(Align::Min)));
        text.spacing_mut().item_spacing.y = 1.0;
        text.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        Self { response, thumbnail, text }
    }

    /// The first line. What `end` adds is at its right end, and the title gets the room that is left.
    pub(crate) fn title(&mut self, title: RichText, end: impl FnOnce(&mut Ui)) {
        self.text.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                end(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.label(title));
            });
        });
    }
}
