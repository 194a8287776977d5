//! Keeps a speaker open for as long as the sketch has audio, and plays in silence if there is none.

use std::time::Instant;

use shadepad_engine::playback::{AudioClock, Playback};
use shadepad_sketch::error::{Error, Result, print_diagnostics};

use super::reopening::Reopening;
use crate::audio_devices::Speaker;

#[derive(Default)]
pub(super) struct Output {
    open: Option<Reopening<(Speaker, AudioClock)>>,
    is_missing: bool,
    /// The user has been told that there is no device.
    has_warned: bool,
}

impl Output {
    pub(super) fn is_missing(&self) -> bool {
        self.is_missing
    }

    pub(super) fn try_again(&mut self) {
        self.is_missing = false;
    }

    pub(super) fn play(&mut self, playback: &mut Playback, gain: f32) -> Result<()> {
        playback.transport.audio_time = None;
        let Some(clip) = playback.player.soundtrack() else {
            self.open = None;
            return Ok(());
        };
        let connect = || Ok((Speaker::open()?, AudioClock::default()));
        let opened = match self.open.take() {
            Some(open) if open.device.0.has_failed() => open.reopen(Instant::now(), connect),
            Some(open) => Ok(open),
            None if self.is_missing => return Ok(()),
            None => connect().map(|device| Reopening::new(device, Instant::now())),
        };
        match opened {
            Ok(open) => self.open = Some(open),
            Err(error) => return self.give_up(&error),
        }
        if let Some(Reopening { device: (speaker, audio_clock), .. }) = &mut self.open {
            let time = playback.player.input.clock.time;
            audio_clock.sync(&mut speaker.clip_player(), (clip, gain), &mut playback.transport, time, Instant::now());
        }
        Ok(())
    }

    fn give_up(&mut self, cause: &Error) -> Result<()> {
        self.is_missing = true;
        if std::mem::replace(&mut self.has_warned, true) {
            return Ok(());
        }
        let error = Error::new("no audio device answers, so the sketch plays in silence");
        print_diagnostics(&[error.clone().hint(cause.message()).into_warning()]);
        Err(error)
    }
}
