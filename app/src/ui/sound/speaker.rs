//! Has a speaker open for as long as the sketch has sound, and gets by without one.

use std::time::Instant;

use super::reopening::Reopening;
use crate::fault::{Fault, Result, tell};
use crate::player::Accompanist;
use crate::sound::Speaker;
use crate::ui::playback::Playback;

#[derive(Default)]
pub(super) struct Output {
    open: Option<Reopening<(Speaker, Accompanist)>>,
    is_missing: bool,
    /// The user knows that there is no device.
    has_told: bool,
}

impl Output {
    pub(super) fn is_missing(&self) -> bool {
        self.is_missing
    }

    pub(super) fn try_again(&mut self) {
        self.is_missing = false;
    }

    pub(super) fn play(&mut self, playback: &mut Playback, gain: f32) -> Result<()> {
        playback.transport.heard = None;
        let Some(clip) = playback.player.soundtrack() else {
            self.open = None;
            return Ok(());
        };
        let connect = || Ok((Speaker::open()?, Accompanist::default()));
        let opened = match self.open.take() {
            Some(open) if open.device.0.has_failed() => open.reopen(Instant::now(), connect),
            Some(open) => Ok(open),
            None if self.is_missing => return Ok(()),
            None => connect().map(|device| Reopening::new(device, Instant::now())),
        };
        match opened {
            Ok(open) => self.open = Some(open),
            Err(fault) => return self.give_up(&fault),
        }
        if let Some(Reopening { device: (speaker, accompanist), .. }) = &mut self.open {
            let time = playback.player.state.clock.time;
            accompanist.follow(&mut speaker.deck(), (clip, gain), &mut playback.transport, time, Instant::now());
        }
        Ok(())
    }

    fn give_up(&mut self, cause: &Fault) -> Result<()> {
        self.is_missing = true;
        if std::mem::replace(&mut self.has_told, true) {
            return Ok(());
        }
        let fault = Fault::new("no sound device answers, so the sketch plays in silence");
        tell(&[fault.clone().hint(cause.message()).into_warning()]);
        Err(fault)
    }
}
