//! The transport bar: play, pause, step, the time, the loop and the speed.

use egui::{Align, DragValue, Layout, RichText, Ui, vec2};
use shadepad_engine::playback::{Playback, Transport};
use shadepad_engine::player::{Clock, Player};

use super::position;
use crate::command::play::Action;
use crate::command::{Command, debug};
use crate::theme;
use crate::widgets::{Icon, highlight_if, named};

/// Controls that would not leave the scrubber this much room are left out. All of them are in the menus too.
const SHORTEST_LINE: f32 = 60.0;

pub(super) fn show(
    ui: &mut Ui,
    playback: &mut Playback,
    show_size: impl FnOnce(&mut Ui, &mut Vec<Command>),
    is_probing: bool,
    commands: &mut Vec<Command>,
) {
    let cached = playback.cached_spans();
    let Playback { transport, player, .. } = playback;
    let play = if transport.is_playing { Icon::Pause } else { Icon::Play };
    ui.spacing_mut().item_spacing.x = 2.0;
    for (action, icon) in [
        (Action::Restart, Icon::Restart),
        (Action::StepBack, Icon::StepBack),
        (Action::Toggle, play),
        (Action::StepForwards, Icon::StepForwards),
    ] {
        Command::Play(action).icon_button(icon, ui, commands);
    }
    ui.spacing_mut().item_spacing.x = theme::GAP;
    // Numbers look like text until they are pointed at.
    ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::PANEL;
    ui.spacing_mut().button_padding.x = 5.0;
    if ui.available_width() > 80.0 {
        time(ui, transport, &mut player.input.clock);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let room = ui.available_width() - SHORTEST_LINE - if transport.is_looping { 120.0 } else { 0.0 };
        if room > 0.0 {
            highlight_if(ui, is_probing, |ui| {
                Command::Debug(debug::Action::ToggleProbe).icon_button(Icon::Probe, ui, commands)
            });
        }
        if room > 250.0 {
            Command::SaveStill.icon_button(Icon::Camera, ui, commands);
            show_size(ui, commands);
        }
        if room > 320.0 {
            frame_rate(ui, transport, player, room > 430.0);
        }
        if room > 120.0 {
            speed_and_loop(ui, transport, commands);
        }
        if ui.available_width() >= SHORTEST_LINE {
            let length = player.length().fixed();
            position::show(ui, transport, &mut player.input.clock, length, &cached);
        }
    });
}

fn time(ui: &mut Ui, transport: &mut Transport, clock: &mut Clock) {
    let mut time = clock.time;
    let field = seconds(&mut time).suffix(" s").min_size(vec2(76.0, theme::ROW_HEIGHT));
    let response = named(ui.add(field), "Time");
    transport.is_scrubbing |= response.dragged() || response.has_focus();
    if response.changed() {
        transport.seek(clock, time);
    }
}

/// Shows the speed and the loop, from the right.
fn speed_and_loop(ui: &mut Ui, transport: &mut Transport, commands: &mut Vec<Command>) {
    let speed = DragValue::new(&mut transport.speed).range(0.01..=100.0).speed(0.01).max_decimals(2).suffix("×");
    named(ui.add(speed.update_while_editing(false)), "Speed");
    if transport.is_looping {
        for (bound, name) in [(1, "Loop end"), (0, "Loop start")] {
            let mut time = transport.loop_range()[bound];
            if named(ui.add(seconds(&mut time)), name).changed() {
                transport.set_loop_bound(bound, time);
            }
        }
    }
    highlight_if(ui, transport.is_looping, |ui| {
        Command::Play(Action::ToggleLoop).icon_button(Icon::Loop, ui, commands)
    });
}

fn seconds(time: &mut f64) -> DragValue<'_> {
    DragValue::new(time).speed(0.02).fixed_decimals(2).update_while_editing(false)
}

fn frame_rate(ui: &mut Ui, transport: &Transport, player: &Player, has_frame: bool) {
    let clock = player.input.clock;
    let rate = match player.graph() {
        Some(_) if transport.is_playing && transport.is_idle => "  still".into(),
        Some(_) if transport.is_playing => format!("{:3.*} fps", usize::from(clock.rate < 9.95), clock.rate),
        Some(_) => " paused".into(),
        None => "waiting".into(),
    };
    let text = if has_frame { format!("frame {:<6} {rate}", clock.frame) } else { rate };
    ui.label(RichText::new(text).monospace().color(theme::DIM));
}
