//! Small controls that several panels use.

use std::path::{Path, PathBuf};

use egui::{
    Align, Button, Color32, Context, Id, Layout, Modal, ModalResponse, Rect, Response, RichText, Role, Sense, Stroke,
    StrokeKind, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};

use crate::ui::command::Command;
use crate::ui::theme;

const THUMBNAIL: Vec2 = vec2(84.0, 48.0);
const LABEL_WIDTH: f32 = 64.0;
const MODAL_WIDTH: f32 = 440.0;
const CARD_MARGIN: f32 = 4.0;

/// egui's sliders sense only drags, so they miss a click that begins and ends within one frame.
pub(crate) fn slide(ui: &mut Ui, slider: egui::Slider) -> Response {
    let response = ui.add(slider);
    _ = response.interact(Sense::click());
    response
}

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

/// A sign in the title bar that something is open or connected.
pub(crate) struct Badge {
    pub text: String,
    pub color: Color32,
    pub tip: String,
    /// What a click does.
    pub command: Option<Command>,
}

impl Badge {
    pub(crate) fn show(self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let button =
            Button::new(RichText::new(self.text).small().color(self.color)).fill(self.color.gamma_multiply(0.14));
        if ui.add(button).on_hover_text(self.tip).clicked() {
            commands.extend(self.command);
        }
        ui.add_space(2.0);
    }
}

/// A dialog in the middle of the window, which has to be answered first.
pub(crate) fn modal<R>(context: &Context, name: &str, content: impl FnOnce(&mut Ui) -> R) -> ModalResponse<R> {
    let frame = theme::card(theme::LINE).fill(theme::PANEL).inner_margin(18);
    Modal::new(Id::unique(name)).frame(frame).show(context, |ui| {
        ui.set_width(MODAL_WIDTH.min(context.content_rect().width() - 64.0).max(0.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        content(ui)
    })
}

/// With `~` for the home folder.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let typed = Path::new(text.trim());
    typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest))
}

/// A dialog's buttons, from the right. The first is the usual answer.
pub(crate) fn answers<A, const N: usize>(ui: &mut Ui, answers: [(&str, A); N], takes_focus: bool) -> Option<A> {
    let size = egui::vec2(ui.available_width(), theme::ROW_HEIGHT);
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let mut chosen = None;
        for (index, (label, answer)) in answers.into_iter().enumerate() {
            let text = if index == 0 { RichText::new(label).color(theme::ACCENT) } else { label.into() };
            let response = ui.add(Button::new(text));
            if index == 0 && takes_focus {
                response.request_focus();
            }
            chosen = chosen.or(response.clicked().then_some(answer));
        }
        chosen
    });
    row.inner
}
