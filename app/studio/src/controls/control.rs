//! The widgets for one control, chosen from its type, its name and its hints.

use std::f64::consts::TAU;

use egui::collapsing_header::CollapsingState;
use egui::{
    Align, Align2, ComboBox, DragValue, Label, Layout, Response, RichText, Role, Sense, Slider, SliderClamping, Stroke,
    TextStyle, Ui, Vec2, WidgetInfo, vec2,
};
use shadepad_sketch::model::Style;
use shadepad_sketch::plan::Control;
use shadepad_sketch::values::position_of;
use shaderc_core::reflect::Scalar;

use super::animation::{self, ValueSource};
use super::{gradient, shapes};
use crate::command::Command;
use crate::theme::{self, GAP, ROW_HEIGHT};
use crate::widgets::{Icon, color_button, icon_button, short, slide};

const NUMBER_WIDTH: f32 = 56.0;
/// A slider and its number need this much, with the gap before them.
const MIN_WIDGET_WIDTH: f32 = 130.0;
const PAD_HEIGHT: f32 = 72.0;
/// The rest of a long array can be set with `--set` or in the manifest.
const MAX_ELEMENTS: usize = 256;

pub(super) enum Change {
    Set(Vec<f64>),
    Reset,
}

/// One control's row: its name with its buttons, and its widget.
pub(super) struct Row<'a> {
    /// The last part of the control's name.
    pub title: &'a str,
    pub control: &'a Control,
    pub source: ValueSource,
    /// The numbers with their modulation, which sliders mark beside the value that is set.
    pub modulated: Option<&'a [f64]>,
    /// The x at which the widget begins.
    pub widgets_left: f32,
}

impl Row<'_> {
    /// Returns the name's label, and what the user has done.
    pub(super) fn show(&self, ui: &mut Ui, current: &[f64], commands: &mut Vec<Command>) -> (Response, Option<Change>) {
        let (control, mut values) = (self.control, current.to_vec());
        let name = control.hints.label.as_deref().unwrap_or(self.title);
        let column_width = (self.widgets_left - ui.cursor().left()).max(2.0 * ROW_HEIGHT);
        let mut show_name = |ui: &mut Ui, width: f32| column(ui, width, |ui| self.show_name(ui, name, commands));
        // A name that is too long for its column gets a line of its own, so that it is never cut off.
        let above = (needed_width(ui, name) > column_width).then(|| {
            let shown = show_name(ui, ui.available_width());
            ui.add_space(-GAP);
            shown
        });
        let row = ui.horizontal_top(|ui| {
            let (label, is_reset) = match above {
                Some(shown) => column(ui, ROW_HEIGHT / 2.0, |_| shown),
                None => show_name(ui, column_width),
            };
            let is_changed = if values.len() > control.ty.components() {
                array(ui, control, &mut values, &label)
            } else {
                element(ui, control, (&mut values, self.modulated), &label)
            };
            (is_changed, label, is_reset)
        });
        let (is_changed, label, is_reset) = row.inner;
        (label, if is_reset { Some(Change::Reset) } else { is_changed.then_some(Change::Set(values)) })
    }

    /// Returns the label, and whether the reset button was clicked.
    fn show_name(&self, ui: &mut Ui, name: &str, commands: &mut Vec<Command>) -> (Response, bool) {
        ui.spacing_mut().item_spacing.x = 0.0;
        let is_reset = reset_button(ui, &self.control.name, self.source);
        let label = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            animation::keyframe_button(ui, self.control, self.source, commands);
            title(ui, name, self.control, self.source)
        });
        (label.inner, is_reset)
    }
}

/// The room that a name takes with its keyframe button and its reset button.
fn needed_width(ui: &Ui, name: &str) -> f32 {
    let galley = ui.painter().layout_no_wrap(name.into(), TextStyle::Body.resolve(ui.style()), theme::TEXT);
    galley.size().x.ceil() + 17.0 + ROW_HEIGHT
}

/// The width of the column of names: enough for the longest that leaves the widgets their room.
pub(super) fn name_column_width<'a>(ui: &Ui, controls: impl Iterator<Item = &'a Control>, indent: f32) -> f32 {
    /// Measuring takes time in every frame, so the rest of a very long list is left out.
    const MEASURED: usize = 100;
    let most = ui.available_width() - MIN_WIDGET_WIDTH;
    let widths = controls.take(MEASURED).map(|control| {
        let name = control.hints.label.as_deref().or(control.name.rsplit('.').next()).unwrap_or_default();
        let depth = usize::from(control.hints.group.is_some() || control.block.is_some())
            + control.name.matches(['.', '[']).count();
        needed_width(ui, name) + indent * depth as f32
    });
    widths.filter(|&width| width <= most).fold((0.3 * ui.available_width()).floor(), f32::max)
}

fn reset_button(ui: &mut Ui, name: &str, source: ValueSource) -> bool {
    let (label, tip) = match source {
        ValueSource::Tweaked => (format!("Reset {name}"), "Reset"),
        ValueSource::Overridden => (format!("Release the override of {name}"), "Follow the keyframes again"),
        _ => return false,
    };
    icon_button(ui, Icon::Reset, &label).on_hover_text(tip).clicked()
}

fn array(ui: &mut Ui, control: &Control, values: &mut [f64], label: &Response) -> bool {
    let (width, mut is_changed) = (control.ty.components(), false);
    let count = values.len() / width;
    let elements = |ui: &mut Ui, values: &mut [f64]| {
        let mut is_changed = false;
        for (index, values) in values.chunks_exact_mut(width).enumerate().take(MAX_ELEMENTS) {
            let row = ui.push_id(index, |ui| ui.horizontal_top(|ui| element(ui, control, (values, None), label)).inner);
            is_changed |= row.inner;
            let place = row.response.rect.left_top() + vec2(-GAP, ROW_HEIGHT / 2.0);
            let font = TextStyle::Monospace.resolve(ui.style());
            ui.painter().text(place, Align2::RIGHT_CENTER, format!("[{index}]"), font, theme::DIM);
        }
        is_changed
    };
    ui.vertical(|ui| {
        if control.is_color() {
            is_changed |= gradient::stops(ui, &control.name, width, values);
        }
        let summary = |ui: &mut Ui| match control.is_color() {
            true => is_changed |= gradient::tools(ui, &control.name, width, values),
            false => _ = ui.label(RichText::new(format!("{}[{count}]", control.ty)).color(theme::DIM)),
        };
        if fold(ui, &format!("Elements of {}", control.name), count <= 4 && !control.is_color(), summary) {
            is_changed |= elements(ui, values);
        }
    });
    is_changed
}

/// A row that ends in a toggle for what lies below it. Returns whether that is unfolded.
fn fold(ui: &mut Ui, label: &str, starts_open: bool, row: impl FnOnce(&mut Ui)) -> bool {
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(label), starts_open);
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let switch = state.show_toggle_button(ui, egui::collapsing_header::paint_default_icon);
        switch.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        ui.with_layout(Layout::left_to_right(Align::Center), row);
    });
    state.store(ui.ctx());
    state.is_open()
}

/// The part of a row that holds its name, filled from the right.
fn column<R>(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui) -> R) -> R {
    // The column is allocated apart from its content, so that a button that comes and goes there changes no widget's
    // id.
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    content(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center))))
}

fn title(ui: &mut Ui, name: &str, control: &Control, source: ValueSource) -> Response {
    let color = if control.is_used { source.color() } else { theme::DIM };
    ui.add(Label::new(RichText::new(name).color(color)).truncate().show_tooltip_when_elided(false)).on_hover_ui(|ui| {
        ui.monospace(if control.is_switch() {
            format!("#define {}", control.name)
        } else {
            format!("{} {}", control.ty, control.name)
        });
        if let Some(help) = &control.hints.help {
            ui.label(help);
        }
        if control.selects_code() {
            ui.label(RichText::new("A change recompiles the shader.").color(theme::DIM));
        }
        if !control.is_used {
            ui.label("No shader uses this uniform yet.");
        }
    })
}

/// The widget for one scalar, vector or matrix. Returns whether the value was changed.
fn element(
    ui: &mut Ui,
    control: &Control,
    (values, modulated): (&mut [f64], Option<&[f64]>),
    label: &Response,
) -> bool {
    let before = values.to_vec();
    match (&control.hints.style, control.ty.scalar, &mut *values) {
        (Some(Style::Trigger), _, [value]) => {
            *value = value.max(ui.button("Trigger").labelled_by(label.id).clicked().into());
        }
        (Some(Style::Menu(entries)), _, [value]) => menu(ui, entries, value, label),
        (_, Scalar::Bool, flags) => {
            for flag in flags {
                checkbox(ui, flag, label);
            }
        }
        (Some(Style::Color), _, values) => color(ui, control, values, label),
        (Some(Style::Pad), _, [x, y]) => [*x, *y] = point(ui, control, [*x, *y], label),
        (Some(Style::Radians | Style::Degrees), _, values) => {
            ui.vertical(|ui| {
                for value in values {
                    ui.horizontal(|ui| angle(ui, control, value, label));
                }
            });
        }
        (_, Scalar::Int | Scalar::Uint, [value]) if control.hints.ranges.is_empty() => {
            stepper(ui, control, value, label)
        }
        (_, _, [value]) => slider(ui, control, 0, (value, modulated), label),
        (_, _, values) if control.ty.columns == 1 && !control.hints.ranges.is_empty() => {
            ui.vertical(|ui| {
                for (component, value) in values.iter_mut().enumerate() {
                    ui.horizontal(|ui| slider(ui, control, component, (value, modulated), label));
                }
            });
        }
        (_, _, values) => numbers(ui, control, values, label),
    }
    // Comparing bits keeps a NaN from counting as a change in every frame.
    values.iter().zip(before).any(|(now, before)| now.to_bits() != before.to_bits())
}

fn checkbox(ui: &mut Ui, value: &mut f64, label: &Response) {
    ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, theme::DIM.gamma_multiply(0.5));
    let mut flag = *value != 0.0;
    if ui.checkbox(&mut flag, "").labelled_by(label.id).changed() {
        *value = flag.into();
    }
}

fn menu(ui: &mut Ui, entries: &[(f64, String)], value: &mut f64, label: &Response) {
    let chosen =
        entries.iter().find(|(other, _)| other == value).map_or_else(|| value.to_string(), |(_, label)| label.clone());
    ComboBox::from_id_salt("menu")
        .selected_text(chosen)
        .width(ui.available_width())
        .truncate()
        .show_ui(ui, |ui| {
            for (entry, label) in entries {
                ui.selectable_value(value, *entry, label);
            }
        })
        .response
        .labelled_by(label.id);
}

/// The slider keeps to the range, and the number beside it can go beyond.
fn slider(
    ui: &mut Ui,
    control: &Control,
    component: usize,
    (value, modulated): (&mut f64, Option<&[f64]>),
    label: &Response,
) {
    let [low, high] = control.range(component);
    let step = control.hints.step.unwrap_or(if control.ty.scalar == Scalar::Float { 0.0 } else { 1.0 });
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH - GAP).max(0.0);
    let mut slid = *value;
    let slider = Slider::new(&mut slid, low..=high).clamping(SliderClamping::Never).step_by(step).show_value(false);
    let is_logarithmic = control.hints.is_logarithmic;
    let response = slide(ui, slider.logarithmic(is_logarithmic)).labelled_by(label.id);
    if response.changed() {
        *value = slid;
    }
    if let Some(modulated) = modulated {
        // The handle stops this far from the ends.
        let rail = response.rect.shrink2(vec2(0.16 * response.rect.height(), 0.0));
        let position = position_of(control, component, modulated[component]) as f32;
        ui.painter().circle(rail.lerp_inside(vec2(position, 0.5)), 3.5, theme::GOOD, Stroke::new(1.0, theme::PANEL));
    }
    let speed = if is_logarithmic && *value != 0.0 { value.abs() / 100.0 } else { (high - low) / 300.0 };
    number(ui, control.ty.scalar, value, speed, NUMBER_WIDTH).labelled_by(label.id);
}

fn stepper(ui: &mut Ui, control: &Control, value: &mut f64, label: &Response) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let step = control.hints.step.unwrap_or(1.0).max(1.0).round();
    shapes::nudge(ui, value, -step, &control.name);
    let width = ui.available_width() - ROW_HEIGHT - 2.0;
    number(ui, control.ty.scalar, value, step / 10.0, width).labelled_by(label.id);
    shapes::nudge(ui, value, step, &control.name);
}

/// The number is in the shader's own unit.
fn angle(ui: &mut Ui, control: &Control, value: &mut f64, label: &Response) {
    let turn = if control.hints.style == Some(Style::Degrees) { 360.0 } else { TAU };
    let mut turns = *value / turn;
    shapes::dial(ui, &mut turns, &control.name);
    if turns.to_bits() != (*value / turn).to_bits() {
        let [low, high] = control.hints.ranges.first().copied().unwrap_or([f64::MIN, f64::MAX]);
        *value = (turns * turn).clamp(low, high);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        number(ui, Scalar::Float, value, turn / 720.0, NUMBER_WIDTH).labelled_by(label.id);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(format!("{:.0}°", turns * 360.0)).color(theme::DIM)).truncate());
        });
    });
}

fn point(ui: &mut Ui, control: &Control, mut point: [f64; 2], label: &Response) -> [f64; 2] {
    let ranges = [0, 1].map(|axis| control.range(axis));
    let size = vec2((ui.available_width() - NUMBER_WIDTH - GAP).max(ROW_HEIGHT), PAD_HEIGHT);
    shapes::pad(ui, &mut point, ranges, size, &control.name);
    ui.vertical(|ui| {
        for (value, [low, high]) in point.iter_mut().zip(ranges) {
            number(ui, Scalar::Float, value, (high - low) / 300.0, NUMBER_WIDTH).labelled_by(label.id);
        }
    });
    point
}

/// The numbers are the colour as it is displayed, as nothing converts it before the screen. The picker has 8 bits, so
/// exact and brighter values are typed into the numbers, which a click beside the picker unfolds.
fn color(ui: &mut Ui, control: &Control, values: &mut [f64], label: &Response) {
    ui.vertical(|ui| {
        if fold(ui, &format!("Numbers of {}", control.name), false, |ui| picker(ui, values, label)) {
            numbers(ui, control, values, label);
        }
    });
}

fn picker(ui: &mut Ui, values: &mut [f64], label: &Response) {
    ui.spacing_mut().interact_size.x = ui.available_width();
    let mut bytes = Vec::from_iter(values.iter().take(4).map(|value| (value * 255.0).round() as u8));
    if color_button(ui, &mut bytes).labelled_by(label.id).changed() {
        for (value, byte) in values.iter_mut().zip(bytes) {
            // Three decimals tell all bytes apart, and read well once they are written into the source.
            *value = (f64::from(byte) / 0.255).round() / 1000.0;
        }
    }
}

/// A vector as one row, or as two where that has no room, and a matrix as it is written in mathematics.
fn numbers(ui: &mut Ui, control: &Control, values: &mut [f64], label: &Response) {
    /// It holds a sign and four digits.
    const NARROWEST_NUMBER: f32 = 48.0;
    let ty = control.ty;
    let is_narrow = ui.available_width() < 4.0 * NARROWEST_NUMBER;
    let (across, down) = match (ty.columns, ty.rows) {
        (1, 4) if is_narrow => (2, 2),
        (1, components) => (components, 1),
        shape => shape,
    };
    let width = (ui.available_width() + 2.0) / f32::from(across) - 2.0;
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for row in 0..usize::from(down) {
            ui.horizontal(|ui| {
                let (first, stride) = if ty.columns == 1 { (row * usize::from(across), 1) } else { (row, down.into()) };
                for (component, value) in values.iter_mut().enumerate().skip(first).step_by(stride).take(across.into())
                {
                    number(ui, ty.scalar, value, control.range(component)[1] / 200.0, width).labelled_by(label.id);
                }
            });
        }
    });
}

fn number(ui: &mut Ui, scalar: Scalar, value: &mut f64, speed: f64, width: f32) -> Response {
    ui.spacing_mut().button_padding.x = 2.0;
    let mut edited = *value;
    let field = DragValue::new(&mut edited).speed(speed).clip_text(true).min_size(vec2(width, ROW_HEIGHT));
    let field = match scalar {
        Scalar::Float => field.custom_formatter(|value, _| short(value, if speed < 1e-3 { 5 } else { 3 })),
        Scalar::Int => field.fixed_decimals(0).range(i32::MIN..=i32::MAX),
        Scalar::Uint | Scalar::Bool => field.fixed_decimals(0).range(0..=u32::MAX),
    };
    // A number that is too long is cut off. If it took more room, the panel would grow in every frame.
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    let mut cell = ui.new_child(egui::UiBuilder::new().max_rect(rect));
    cell.shrink_clip_rect(rect.expand(1.0));
    let response = cell.add_sized(rect.size(), field.update_while_editing(false));
    if response.changed() {
        *value = if scalar == Scalar::Float { edited } else { edited.round() };
    }
    response
}
