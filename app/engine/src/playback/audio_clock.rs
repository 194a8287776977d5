//! Keeps a deck in step with the transport, and lets what is heard tell the time.

use std::sync::Arc;
use std::time::Instant;

use super::transport::Transport;
use crate::audio::{Clip, Cueing, Deck};

#[derive(Default)]
pub struct AudioClock {
    /// While the deck plays: the transport's count of jumps when it was last put in its place.
    jumps: Option<u64>,
}

impl AudioClock {
    /// Before each frame. `time` is the clock's.
    pub fn follow(
        &mut self,
        deck: &mut Deck,
        (clip, volume): (Arc<Clip>, f32),
        transport: &mut Transport,
        time: f64,
        now: Instant,
    ) {
        let jumps = transport.is_running().then_some(transport.jumps());
        let has_jumped = std::mem::replace(&mut self.jumps, jumps) != jumps;
        let repeat = transport.is_looping.then(|| transport.loop_range());
        let cueing = jumps.map(|_| Cueing { clip, speed: transport.speed, repeat, volume });
        // A device that has stalled takes up again where the picture has got to.
        let jump = (has_jumped || deck.time(now).is_none()).then_some(time);
        deck.cue(cueing, jump);
        transport.heard = deck.time(now);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::player::Clock;

    struct Band {
        audio_clock: AudioClock,
        deck: Deck,
        transport: Transport,
        clock: Clock,
        now: Instant,
        seconds: f64,
    }

    impl Band {
        /// The device plays half a second while the window's clock tells 0.6. Gives its first sample and the time.
        fn play(&mut self) -> (i32, f64) {
            let frames = Vec::from_iter((0..100_u8).map(|index| [f32::from(index) / 100.0; 2]));
            let sound = (Arc::new(Clip::new(10, &frames)), 0.5);
            self.audio_clock.follow(&mut self.deck, sound, &mut self.transport, self.clock.time, self.now);
            self.transport.next(&mut self.clock, self.seconds, true);
            let mut samples = Vec::new();
            self.deck.fill(5, 10, self.now, |frame| samples.push((200.0 * frame[0]).round() as i32));
            (self.now, self.seconds) = (self.now + Duration::from_millis(500), self.seconds + 0.6);
            (samples[0], (self.clock.time * 100.0).round() / 100.0)
        }
    }

    #[test]
    fn the_sound_is_the_clock_and_follows_pauses_seeks_speed_and_the_loop() {
        let (audio_clock, deck, transport, clock) = Default::default();
        let mut band = Band { audio_clock, deck, transport, clock, now: Instant::now(), seconds: 0.0 };
        assert_eq!([band.play(), band.play(), band.play()], [(0, 0.0), (5, 0.5), (10, 1.0)]);
        band.transport.is_playing = false;
        assert_eq!([band.play(), band.play()], [(0, 1.0); 2]);
        band.transport.is_playing = true;
        assert_eq!([band.play(), band.play()], [(10, 1.0), (15, 1.5)]);
        band.transport.seek(&mut band.clock, 8.5);
        (band.transport.speed, band.transport.is_looping) = (2.0, true);
        assert_eq!([band.play(), band.play(), band.play()], [(85, 8.5), (95, 9.5), (5, 0.5)]);
    }
}
