//! The rows of the Passes tab that say how a texture is viewed, and how long a frame takes.

use egui::{Align, DragValue, Label, Layout, RichText, Slider, Ui, vec2};
use shadepad_engine::player::Player;
use shadepad_engine::render::{Channel, Texture};

use super::timings::Timings;
use super::view::{View, layer_name, layer_noun};
use crate::command::Command;
use crate::command::viewport::Action;
use crate::theme;
use crate::widgets::{choices, named, range_fields, row, slide};

const CHANNELS: [(Channel, &str); 5] =
    [(Channel::Rgb, "RGB"), (Channel::Red, "R"), (Channel::Green, "G"), (Channel::Blue, "B"), (Channel::Alpha, "A")];
const NUMBER_WIDTH: f32 = 56.0;

pub(super) fn show(ui: &mut Ui, player: &Player, view: &mut View, timings: &mut Timings, commands: &mut Vec<Command>) {
    ui.label(theme::section("Viewing"));
    display(ui, view, commands);
    if let Some(texture) = view.texture_ref.resolve(player).filter(|texture| texture.size()[2] > 1) {
        layer(ui, texture, &mut view.layer);
    }

    ui.add_space(theme::GAP);
    ui.horizontal(|ui| {
        ui.label(theme::section("GPU time"));
        let total = RichText::new(timings.text(None).unwrap_or_default()).monospace().color(theme::BRIGHT);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(total));
    });
    ui.scope(|ui| timings.plot(ui, player.gpu.has_timestamps()));
}

fn display(ui: &mut Ui, view: &mut View, commands: &mut Vec<Command>) {
    let display = &mut view.display;
    row(ui, "Channel", |ui, _| choices(ui, &mut display.channel, CHANNELS));
    row(ui, "Exposure", |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - theme::GAP;
        let slider = Slider::new(&mut display.exposure, -10.0..=10.0).clamping(egui::SliderClamping::Never);
        slide(ui, slider.show_value(false).trailing_fill(false)).labelled_by(label.id);
        let stops = DragValue::new(&mut display.exposure).range(-100.0..=100.0).speed(0.05).fixed_decimals(1);
        named(ui.add_sized(vec2(NUMBER_WIDTH, theme::ROW_HEIGHT), stops), "Exposure in stops");
    });
    row(ui, "Range", |ui, _| {
        _ = range_fields(ui, &mut display.range, ["Value shown as black", "Value shown as white"])
    });
    row(ui, "", |ui, _| {
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, theme::DIM.gamma_multiply(0.5));
        if ui.checkbox(&mut display.marks.is_some(), "Mark NaN and infinity").changed() {
            commands.push(Command::Viewport(Action::ToggleNanMarks));
        }
    });
}

fn layer(ui: &mut Ui, texture: &Texture, layer: &mut u32) {
    row(ui, layer_noun(texture), |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - theme::GAP;
        slide(ui, Slider::new(layer, 0..=texture.size()[2] - 1).show_value(false)).labelled_by(label.id);
        ui.add_sized(vec2(NUMBER_WIDTH, theme::ROW_HEIGHT), Label::new(layer_name(texture, *layer)).truncate());
    });
}
