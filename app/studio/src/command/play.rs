//! The commands for playing, pausing and looping.

use shadepad_engine::playback::Playback;

use super::status::Status;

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
