//! The commands for playing, pausing, looping and replaying.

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
    /// Runs a simulation again with the same gestures, and with the current code and values.
    Replay,
    CancelRunUp,
    SkipRunUp,
}

impl Action {
    pub(crate) fn status(&self, playback: &Playback) -> Status {
        match *self {
            Self::Speed(speed) => Status::checked_if(playback.transport.speed == speed),
            Self::ToggleLoop => Status::checked_if(playback.transport.is_looping),
            Self::Replay => Status::ready_if(playback.is_simulation()),
            Self::CancelRunUp | Self::SkipRunUp => Status::ready_if(playback.run_up_progress().is_some()),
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
            Self::Replay => playback.replay(),
            Self::CancelRunUp => playback.cancel_run_up(),
            Self::SkipRunUp => playback.skip_run_up(),
        }
    }
}
