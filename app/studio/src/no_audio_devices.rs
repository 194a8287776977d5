//! Takes the place of `audio_devices.rs` in a build without the `devices` feature. Neither device can be opened.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shadepad_engine::audio::{ClipPlayer, Recording};
use shadepad_sketch::error::{Error, Result};

const MISSING: &str = "this shadepad was built without audio devices";

pub(crate) struct Speaker(Mutex<ClipPlayer>);

impl Speaker {
    pub(crate) fn open() -> Result<Self> {
        Err(Error::new(MISSING))
    }

    pub(crate) fn clip_player(&self) -> MutexGuard<'_, ClipPlayer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn has_failed(&self) -> bool {
        true
    }
}

pub(crate) struct Microphone {
    pub recording: Arc<Recording>,
}

impl Microphone {
    pub(crate) fn names() -> Vec<String> {
        Vec::new()
    }

    pub(crate) fn open(_: Option<&str>) -> Result<Self> {
        Err(Error::new(MISSING))
    }

    pub(crate) fn has_failed(&self) -> bool {
        true
    }
}
