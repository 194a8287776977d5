//! The picture, and what the pointer does over it.

use egui::emath::GuiRounding;
use egui::{PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2};

use super::Stage;
use crate::player::{Orbit, Pointer};

const BUTTONS: [PointerButton; 3] = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];

/// Gives the picture the space that is left, and returns it. The window draws the picture there, beneath egui.
pub(crate) fn show(ui: &mut Ui, stage: &mut Stage) -> Rect {
    let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let response = ui.allocate_rect(rect, Sense::DRAG);
    let to_pixels = |points: Vec2| [points.x, points.y].map(|points| (points * ui.pixels_per_point()).round() as u32);
    stage.picture_corner = to_pixels(rect.min.to_vec2());
    stage.is_pointed_at = response.hovered();

    let state = &mut stage.player.state;
    let before = (state.screen, state.pointer.drag(), state.orbit);
    state.screen = to_pixels(rect.size()).map(|pixels| pixels.max(1));
    point(ui, &response, &mut state.pointer, &mut state.orbit);
    if response.hovered() {
        state.orbit.approach(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 400.0).exp()));
    }
    stage.is_stale |= before != (state.screen, state.pointer.drag(), state.orbit);
    rect
}

/// Goes event by event: a slow frame may hold the way to a press, the drag and the way onwards.
fn point(ui: &Ui, response: &Response, pointer: &mut Pointer, orbit: &mut Orbit) {
    let (rect, density) = (response.rect, ui.pixels_per_point());
    pointer.pixel_density = density.into();
    // The position of an event is the top left corner of its pixel, and this is the centre.
    let to_pixels = |at: Pos2| {
        [(at.x - rect.left()) * density, (rect.bottom() - at.y) * density - 1.0]
            .map(|value| f64::from(value.round()) + 0.5)
    };
    let is_ours = response.hovered() || response.is_pointer_button_down_on() || response.drag_stopped();
    for event in ui.input(|input| input.events.clone()).into_iter().filter(|_| is_ours) {
        match event {
            egui::Event::PointerMoved(at) => {
                steer(orbit, pointer, to_pixels(at), rect.height() * density);
                pointer.move_to(to_pixels(at));
            }
            egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                pointer.press(to_pixels(pos).map(f64::floor));
                pointer.move_to(to_pixels(pos));
            }
            egui::Event::PointerButton { button, pressed, .. } => {
                pointer
                    .buttons
                    .iter_mut()
                    .zip(BUTTONS)
                    .filter(|(_, other)| *other == button)
                    .for_each(|(held, _)| *held = pressed);
            }
            _ => {}
        }
    }
}

/// `to` and `height` are in pixels.
fn steer(orbit: &mut Orbit, pointer: &Pointer, to: [f64; 2], height: f32) {
    let Some(from) = pointer.hover else { return };
    let drag = glam::vec2((to[0] - from[0]) as f32, (from[1] - to[1]) as f32) / height.max(1.0);
    if pointer.buttons[0] {
        orbit.turn(drag);
    } else if pointer.buttons.contains(&true) {
        orbit.pan(drag);
    }
}
