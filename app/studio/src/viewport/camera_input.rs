//! Moves the camera with the pointer and the keyboard, by editing its controls.

use std::time::Duration;

use egui::{Key, Response, Ui};
use glam::{Vec2, Vec3};
use shadepad_engine::player::Player;
use shadepad_sketch::model::Navigation;

use crate::command::Command;

/// The direction that each key flies in: x is right, y up and z backwards.
const FLIGHT_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];
/// In distances from the eye to the target per second, without and with Shift.
const FLIGHT_SPEEDS: [f32; 2] = [0.5, 2.0];
/// The points of scrolling that bring the camera e times closer.
const SCROLL_SCALE: f32 = 400.0;
/// The wheel and the keys have no moment of release, so a move ends after so many seconds without any.
const MOVE_END: f64 = 0.4;

#[derive(Default)]
pub(super) struct CameraInput {
    pub is_flying: bool,
    /// The drags of this frame with the left button and with any other, in heights of the image with y down.
    pub turn: Vec2,
    pub pan: Vec2,
    /// What the latest build asked for.
    navigation: Navigation,
    /// When the camera last moved.
    moved_at: Option<f64>,
}

impl CameraInput {
    /// Turns on the fly mode when a sketch begins to ask for it.
    pub(super) fn sync_with_build(&mut self, navigation: Navigation) {
        if std::mem::replace(&mut self.navigation, navigation) != navigation {
            self.is_flying = navigation == Navigation::Fly;
        }
    }

    /// Whether a move is under way, which is to be one undo step.
    pub(super) fn is_moving(&self) -> bool {
        self.moved_at.is_some()
    }

    pub(super) fn apply(&mut self, ui: &Ui, response: &Response, player: &Player, commands: &mut Vec<Command>) {
        let (turn, pan) = (std::mem::take(&mut self.turn), std::mem::take(&mut self.pan));
        let now = ui.input(|input| input.time);
        self.moved_at.take_if(|moved_at| now - *moved_at > MOVE_END);
        let Some(plan) = player.plan().filter(|plan| plan.uses_camera()) else { return };
        let scroll =
            if response.hovered() { ui.input(|input| input.smooth_scroll_delta().y) / SCROLL_SCALE } else { 0.0 };
        let mut camera = player.input.controls.camera(&plan);
        match (turn != Vec2::ZERO, self.is_flying) {
            (true, _) if plan.navigation == Navigation::Flat => camera.pan(turn),
            (true, true) => camera.look_around(turn),
            (true, false) => camera.orbit(turn),
            (false, _) => {}
        }
        camera.pan(pan);
        if self.is_flying {
            let has_keys = (response.hovered() || response.dragged()) && !ui.egui_wants_keyboard_input();
            camera.fly(Vec3::NEG_Z * scroll + if has_keys { flight(ui) } else { Vec3::ZERO });
        } else if scroll != 0.0 {
            camera.dolly(scroll.exp());
        }
        let edits = player.input.controls.camera_edits(&plan, camera);
        if !edits.is_empty() {
            self.moved_at = Some(now);
        }
        commands.extend(edits.into_iter().map(Command::Edit));
        if self.is_moving() {
            ui.request_repaint_after(Duration::from_secs_f64(MOVE_END));
        }
    }
}

/// How far the keys that are held fly in this frame.
fn flight(ui: &Ui) -> Vec3 {
    ui.input(|input| {
        let held = FLIGHT_KEYS
            .iter()
            .filter(|(key, _)| input.key_down(*key) && !input.modifiers.command && !input.modifiers.alt);
        let direction: Vec3 = held.map(|(_, direction)| direction).sum();
        direction * FLIGHT_SPEEDS[usize::from(input.modifiers.shift)] * input.stable_dt.min(0.25)
    })
}
