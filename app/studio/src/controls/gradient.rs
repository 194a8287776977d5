//! Gradient editors, for an array of colours and for a cosine palette.

use std::f64::consts::TAU;

use egui::{Color32, CursorIcon, Mesh, Rect, Response, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::plan::Control;
use shadepad_sketch::project::Edit;

use crate::command::Command;
use crate::widgets::color_button;

const STRIP_HEIGHT: f32 = 20.0;
const STOP_HEIGHT: f32 = 14.0;
const MAX_STOP_WIDTH: f32 = 22.0;
/// The stops of a longer array would be too narrow to click.
const MAX_STOPS: usize = 16;
const SEGMENTS: u32 = 96;

/// Shows an array of colours of `width` channels as a gradient with a stop for each. Returns whether it was changed.
pub(super) fn stops(ui: &mut Ui, name: &str, width: usize, values: &mut [f64]) -> bool {
    let count = values.len() / width;
    let color = |values: &[f64], index: usize| [0, 1, 2].map(|channel| values[index * width + channel]);
    let strip = strip(ui, &format!("Gradient of {name}"), Sense::hover(), |position| {
        let at = position * (count - 1) as f64;
        let [from, to] = [at.floor(), at.ceil()].map(|index| color(values, index as usize));
        [0, 1, 2].map(|channel| egui::lerp(from[channel]..=to[channel], at.fract()))
    });
    if count > MAX_STOPS {
        return false;
    }
    let colors = Vec::from_iter((0..count).map(|index| (index as f64 / (count - 1) as f64, color(values, index))));
    let Some((index, picked)) = stop_buttons(ui, name, strip.rect, &colors) else { return false };
    values[index * width..][..3].copy_from_slice(&picked);
    true
}

/// Shows the buttons that rearrange all colours of a gradient. Returns whether one was clicked.
pub(super) fn tools(ui: &mut Ui, name: &str, width: usize, values: &mut [f64]) -> bool {
    ui.spacing_mut().button_padding.x = 4.0;
    ui.spacing_mut().item_spacing.x = 3.0;
    let mut offer = |label: &str, tip: &str| {
        ui.button(RichText::new(label).small()).accessible_name(format!("{label} {name}")).on_hover_text(tip).clicked()
    };
    let (before, last) = (values.to_vec(), values.len() / width - 1);
    let is_reversed = offer("Reverse", "Puts the last colour first");
    if is_reversed {
        values.copy_from_slice(&Vec::from_iter(before.rchunks(width)).concat());
    }
    let is_blended = offer("Blend", "Blends evenly from the first colour to the last");
    if is_blended {
        for (index, value) in values.iter_mut().enumerate() {
            let ends = before[index % width]..=before[last * width + index % width];
            *value = egui::lerp(ends, (index / width) as f64 / last as f64);
        }
    }
    is_reversed || is_blended
}

/// Shows the palette that `members` make up. Dragging it shifts its phase, and each of three stops sets a colour on it.
pub(super) fn cosine(ui: &mut Ui, members: &[&Control], controls: &Controls, commands: &mut Vec<Command>) {
    let before = Vec::from_iter(members.iter().flat_map(|control| controls.value(control)).copied());
    let wave = |channel: usize| [0, 1, 2, 3].map(|vector| before[3 * vector + channel]);
    let (name, mut waves) = (&members[0].name, [0, 1, 2].map(|channel| Wave::new(wave(channel))));
    let strip = strip(ui, &format!("Palette of {name}"), Sense::drag(), |position| waves.map(|wave| wave.at(position)));
    let strip = strip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).on_hover_text("Drag to shift the palette");
    let shift = f64::from(strip.drag_delta().x / strip.rect.width());
    let colors = Wave::STOPS.map(|position| (position, waves.map(|wave| wave.at(position))));
    let picked = stop_buttons(ui, name, strip.rect, &colors);
    if shift == 0.0 && picked.is_none() {
        return;
    }
    for (channel, wave) in waves.iter_mut().enumerate() {
        wave.phase -= wave.frequency * shift;
        if let Some((stop, color)) = picked {
            *wave = wave.through(stop, color[channel]);
        }
    }
    let vectors = [|it: Wave| it.offset, |it: Wave| it.amplitude, |it: Wave| it.frequency, |it: Wave| it.phase];
    let numbers = vectors.map(|part: fn(Wave) -> f64| waves.map(part)).concat();
    for (control, numbers) in members.iter().zip(numbers.chunks(12 / members.len())) {
        if !control.is_same(numbers, controls.value(control)) {
            commands.push(Command::Edit(Edit::set_control(control, numbers)));
        }
    }
}

/// One channel of a cosine palette.
#[derive(Clone, Copy, Debug)]
struct Wave {
    offset: f64,
    amplitude: f64,
    frequency: f64,
    phase: f64,
}

impl Wave {
    const STOPS: [f64; 3] = [1.0 / 6.0, 0.5, 5.0 / 6.0];

    fn new([offset, amplitude, frequency, phase]: [f64; 4]) -> Self {
        Self { offset, amplitude, frequency, phase }
    }

    fn at(self, position: f64) -> f64 {
        self.offset + self.amplitude * (TAU * (self.frequency * position + self.phase)).cos()
    }

    /// The wave of the same frequency that has `value` at one stop, and is as before at the other two.
    fn through(self, stop: usize, value: f64) -> Self {
        let change = value - self.at(Self::STOPS[stop]);
        let angle = |stop: usize| TAU * self.frequency * Self::STOPS[stop % 3];
        // `cos(x - middle) - floor` is zero at the other two stops.
        let middle = angle(stop + 1).midpoint(angle(stop + 2));
        let floor = (angle(stop + 1) - middle).cos();
        let height = (angle(stop) - middle).cos() - floor;
        // At a frequency near 0 or 3 the stops cannot differ, so all move together.
        if height.abs() < 0.1 {
            return Self { offset: self.offset + change, ..self };
        }
        let (scale, phase) = (change / height, TAU * self.phase);
        let real = self.amplitude * phase.cos() + scale * middle.cos();
        let imaginary = self.amplitude * phase.sin() - scale * middle.sin();
        let phase = (imaginary.atan2(real) / TAU).rem_euclid(1.0);
        Self { offset: self.offset - scale * floor, amplitude: real.hypot(imaginary), phase, ..self }
    }
}

/// Fills the width with the colours from position 0 to 1.
fn strip(ui: &mut Ui, label: &str, sense: Sense, color_at: impl Fn(f64) -> [f64; 3]) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, label));
    let mut mesh = Mesh::default();
    for index in 0..=SEGMENTS {
        let position = f64::from(index) / f64::from(SEGMENTS);
        let [red, green, blue] = bytes(color_at(position));
        for y in [rect.top(), rect.bottom()] {
            mesh.colored_vertex(
                pos2(egui::lerp(rect.x_range(), position as f32), y),
                Color32::from_rgb(red, green, blue),
            );
        }
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(mesh);
    response
}

/// Shows a colour button below the strip at each position. Returns the index and the colour of one that was changed.
fn stop_buttons(ui: &mut Ui, name: &str, strip: Rect, colors: &[(f64, [f64; 3])]) -> Option<(usize, [f64; 3])> {
    ui.add_space(-ui.spacing().item_spacing.y + 2.0);
    let (row, _) = ui.allocate_exact_size(vec2(strip.width(), STOP_HEIGHT), Sense::hover());
    let size = vec2((row.width() / colors.len() as f32 - 1.0).min(MAX_STOP_WIDTH), STOP_HEIGHT);
    let mut picked = None;
    for (index, &(position, color)) in colors.iter().enumerate() {
        let centre = pos2(egui::lerp(row.x_range().shrink(size.x / 2.0), position as f32), row.center().y);
        let mut cell = ui.new_child(UiBuilder::new().id_salt(index).max_rect(Rect::from_center_size(centre, size)));
        cell.spacing_mut().interact_size = size;
        let mut rgb = bytes(color);
        if color_button(&mut cell, &mut rgb).accessible_name(format!("Colour {} of {name}", index + 1)).changed() {
            picked = Some((index, rgb.map(|byte| f64::from(byte) / 255.0)));
        }
    }
    picked
}

fn bytes(color: [f64; 3]) -> [u8; 3] {
    color.map(|value| (value * 255.0).round() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn setting_one_stop_of_a_cosine_palette_leaves_the_other_two() {
        for (frequency, stop) in [0.5, 1.0, 2.0].into_iter().flat_map(|it| [0, 1, 2].map(|stop| (it, stop))) {
            let wave = Wave::new([0.5, 0.3, frequency, 0.2]);
            let mut wanted = Wave::STOPS.map(|position| wave.at(position));
            wanted[stop] = 0.9;
            let changed = wave.through(stop, 0.9);
            assert!(
                Wave::STOPS.iter().zip(wanted).all(|(&at, value)| (changed.at(at) - value).abs() < 1e-9),
                "{changed:?}"
            );
        }
        assert_eq!(Wave::new([0.5, 0.25, 0.0, 0.0]).through(1, 1.0).at(0.0), 1.0);
    }
}
