//! The legend, which says what the colours of a debug image mean.

use egui::{
    Align, Align2, Area, Color32, Context, Id, Label, LayerId, Layout, Mesh, Order, Rect, RichText, Sense, Ui, vec2,
};
use shadepad_engine::render::DisplayOptions;
use shadepad_sketch::plan::Plan;
use shaderc_core::inspect::Question;

use super::debug_image::{COMPONENTS, DebugImage, MEASURES};
use crate::command::Command;
use crate::command::debug::Action;
use crate::theme;
use crate::viewport::MARKS;
use crate::widgets::{Icon, note, swatch};

const WIDTH: f32 = 210.0;
const MARGIN: f32 = 10.0;
const BAR_HEIGHT: f32 = 10.0;

pub(super) fn show(
    context: &Context,
    image: Rect,
    debug_image: &DebugImage,
    plan: &Plan,
    waiting: &str,
    commands: &mut Vec<Command>,
) {
    card(context, image, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 3.0;
        ends(ui, theme::ROW_HEIGHT, RichText::new(title(debug_image, plan)).color(theme::BRIGHT), |ui| {
            Command::Debug(Action::CloseDebugView).icon_button(Icon::Delete, ui, commands);
        });
        key(ui, debug_image, plan, waiting);
    });
}

pub(super) fn show_note(context: &Context, image: Rect, text: &str) {
    card(context, image, |ui| _ = ui.add(Label::new(note(text).color(theme::WARNING)).extend()));
}

/// The part of the image that lies above the legend, if that is shown.
pub(crate) fn area_above(context: &Context, image: Rect) -> Rect {
    let layer = layer();
    let legend =
        context.memory(|memory| if memory.areas().is_visible(&layer) { memory.area_rect(layer.id) } else { None });
    legend.map_or(image, |legend| image.with_max_y(legend.top()))
}

fn layer() -> LayerId {
    LayerId::new(Order::Foreground, Id::unique("legend"))
}

fn card(context: &Context, image: Rect, content: impl FnOnce(&mut Ui)) {
    let area = Area::new(layer().id).pivot(Align2::RIGHT_BOTTOM).order(layer().order);
    area.fixed_pos(image.right_bottom() - vec2(MARGIN, MARGIN)).show(context, |ui| {
        theme::card(theme::LINE).inner_margin(vec2(10.0, 6.0)).show(ui, content);
    });
}

fn title(debug_image: &DebugImage, plan: &Plan) -> String {
    let name =
        |names: &[(_, &'static str)]| names.iter().find(|(channel, _)| *channel == debug_image.channel).map(|it| it.1);
    match (&debug_image.question, debug_image.variable(plan)) {
        (Question::NonFinite, _) => "Where NaN and infinity arise".into(),
        (Question::Cost, _) => format!("{} for each pixel", name(&MEASURES).unwrap_or_default()),
        (_, None) => "Value".into(),
        (_, Some(variable)) => match name(&COMPONENTS) {
            Some(component) if debug_image.width(plan) > 1 => format!("{component} of {}", variable.name),
            _ => variable.name.clone(),
        },
    }
}

fn key(ui: &mut Ui, debug_image: &DebugImage, plan: &Plan, waiting: &str) {
    let display = debug_image.display(plan);
    if debug_image.debug_layer(plan).is_none() {
        let is_built = debug_image.pass(plan).is_some();
        ui.label(note(if is_built { "This pass has no number or vector there." } else { waiting }));
    } else if debug_image.question == Question::NonFinite {
        marks(ui, &[MARKS[0], ("Infinity", MARKS[1].1)]);
        ui.label(note("Striped where the output is finite."));
    } else {
        bar(ui, &display);
        let [low, high] = display.range.map(|end| RichText::new(figure(end)).monospace());
        ends(ui, 0.0, low, |ui| _ = ui.label(high));
        if debug_image.question != Question::Cost {
            marks(ui, &MARKS);
            let colours = if display.ramp.is_none() { "x is red, y green, z blue. " } else { "" };
            ui.label(note(format!("{colours}Hatched where it is not computed.")));
        }
    }
}

/// Shows a row with something at each end. `left` gets the room that `right` leaves.
fn ends(ui: &mut Ui, height: f32, left: RichText, right: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(WIDTH, height), Layout::right_to_left(Align::Center), |ui| {
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(left).truncate()));
    });
}

fn marks(ui: &mut Ui, marks: &[(&str, Color32)]) {
    ui.horizontal(|ui| {
        for (name, color) in marks {
            swatch(ui, *color);
            ui.label(RichText::new(*name).small());
        }
    });
}

fn bar(ui: &mut Ui, display: &DisplayOptions) {
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, BAR_HEIGHT), Sense::hover());
    let stops = display.ramp.map_or(vec![Color32::BLACK, Color32::WHITE], |ramp| {
        ramp.map(|[r, g, b, _]| Color32::from_rgb(r, g, b)).into()
    });
    let mut mesh = Mesh::default();
    for (color, index) in stops.iter().zip(0..) {
        let x = egui::lerp(rect.x_range(), index as f32 / (stops.len() - 1) as f32);
        mesh.colored_vertex(egui::pos2(x, rect.top()), *color);
        mesh.colored_vertex(egui::pos2(x, rect.bottom()), *color);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(mesh);
}

/// Formats a number briefly, even if it is very large or very small.
fn figure(number: f32) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}
