//! Opens an audio device again when its stream ends.
//!
//! A stream ends without anything being broken: Windows invalidates it when the default device changes, and macOS when
//! the device's sample rate does, as a headset's does when its microphone is opened.

use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result};

/// A stream that lasts this long shows that the device works.
const PROVEN_AFTER: Duration = Duration::from_secs(2);
/// After so many streams in a row that did not last, the device counts as broken.
const MAX_ATTEMPTS: u32 = 4;

pub(super) struct Reopening<T> {
    pub device: T,
    opened: Instant,
    attempts: u32,
}

impl<T> Reopening<T> {
    pub(super) fn new(device: T, now: Instant) -> Self {
        Self { device, opened: now, attempts: 1 }
    }

    /// Replaces a stream that has ended. The old one is closed first, as a device may allow only one.
    pub(super) fn reopen(self, now: Instant, open: impl FnOnce() -> Result<T>) -> Result<Self> {
        let Self { device, opened, attempts } = self;
        drop(device);
        let attempts = if now - opened < PROVEN_AFTER { attempts + 1 } else { 1 };
        if attempts > MAX_ATTEMPTS {
            return Err(Error::new("the audio device keeps failing"));
        }
        Ok(Self { device: open()?, opened: now, attempts })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many streams there have been after failures at these seconds, or `None` if it gave up.
    fn streams(failures: &[f64]) -> Option<usize> {
        let start = Instant::now();
        let mut open = Reopening::new(1, start);
        for &seconds in failures {
            let next = open.device + 1;
            open = open.reopen(start + Duration::from_secs_f64(seconds), || Ok(next)).ok()?;
        }
        Some(open.device)
    }

    #[test]
    fn a_stream_is_rebuilt_however_soon_it_ends_unless_it_keeps_ending() {
        assert_eq!(streams(&[0.1]), Some(2));
        assert_eq!(streams(&[0.1, 0.2, 0.3, 10.0, 10.1, 10.2, 20.0]), Some(8));
        assert_eq!(streams(&[0.1, 0.2, 0.3, 0.4]), None);
    }
}
