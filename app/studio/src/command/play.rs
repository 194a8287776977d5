//! What the user can ask about how the sketch plays.

use egui::{Key, Modifiers};
use shadepad_engine::playback::Playback;

use super::{CTRL, CTRL_SHIFT, Command, Entry, Status};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Toggle,
    Restart,
    StepForwards,
    StepBack,
    Speed(f64),
    ToggleLoop,
    /// Moves the loop's start (0) or end (1) to the present time.
    MarkLoop(usize),
    ResetCamera,
}

pub(super) fn entries() -> Vec<Entry> {
    const NONE: Modifiers = Modifiers::NONE;
    const ALT: Modifiers = Modifiers::ALT;
    let entry = |menu, label: &str, action| Entry::new(menu, label, Command::Play(action));
    let mut entries = vec![
        entry("View", "Reset the camera", Action::ResetCamera).key(CTRL_SHIFT, Key::R),
        entry("Play", "Play or pause", Action::Toggle).key(NONE, Key::Space),
        entry("Play", "Restart", Action::Restart).key(CTRL, Key::R),
        entry("Play", "Step forwards", Action::StepForwards).key(NONE, Key::Period).repeating().begin_group(),
        entry("Play", "Step back", Action::StepBack).key(NONE, Key::Comma).repeating(),
    ];
    entries.extend(SPEEDS.map(|speed| entry("Play/Speed", &format!("{speed}×"), Action::Speed(speed))));
    entries.extend([
        entry("Play", "Loop", Action::ToggleLoop).key(ALT, Key::L).begin_group(),
        entry("Play", "Start the loop here", Action::MarkLoop(0)).key(ALT, Key::I),
        entry("Play", "End the loop here", Action::MarkLoop(1)).key(ALT, Key::O),
    ]);
    entries
}

impl Action {
    pub(crate) fn status(&self, playback: &Playback) -> Status {
        match *self {
            Self::Speed(speed) => Status::checked_if(playback.transport.speed == speed),
            Self::ToggleLoop => Status::checked_if(playback.transport.is_looping),
            _ => Status::ready_if(playback.player.graph().is_some()),
        }
    }

    pub(crate) fn apply(self, playback: &mut Playback) {
        let Playback { player, transport, .. } = playback;
        match self {
            Self::Toggle => transport.is_playing ^= true,
            Self::Restart => playback.restart(),
            Self::StepForwards | Self::StepBack => transport.step(self == Self::StepForwards),
            Self::Speed(speed) => transport.speed = speed,
            Self::ToggleLoop => transport.is_looping ^= true,
            Self::MarkLoop(bound) => {
                transport.set_loop_bound(bound, player.input.clock.time);
                transport.is_looping = true;
            }
            Self::ResetCamera => player.reset_camera(),
        }
    }
}
