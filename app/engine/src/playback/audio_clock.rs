//! Keeps audio playback in step with the transport, and makes the audio device the clock while it plays.

use std::sync::Arc;
use std::time::Instant;

use super::transport::Transport;
use crate::audio::{Clip, ClipPlayer, PlaySettings};

#[derive(Default)]
pub struct AudioClock {
    /// While audio plays, the transport's count of seeks when the audio was last moved to its time.
    jumps: Option<u64>,
}

impl AudioClock {
    /// Call this before each frame, with the clock's `time`.
    pub fn sync(
        &mut self,
        clip_player: &mut ClipPlayer,
        (clip, volume): (Arc<Clip>, f32),
        transport: &mut Transport,
        time: f64,
        now: Instant,
    ) {
        let jumps = transport.is_running().then_some(transport.jumps());
        let has_jumped = std::mem::replace(&mut self.jumps, jumps) != jumps;
        let repeat = transport.is_looping.then(|| transport.loop_range());
        let settings = jumps.map(|_| PlaySettings { clip, speed: transport.speed, repeat, volume });
        // A device that has stalled resumes at the time that the frames have reached.
        let jump = (has_jumped || clip_player.time(now).is_none()).then_some(time);
        clip_player.configure(settings, jump);
        transport.audio_time = clip_player.time(now);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::player::Clock;

    struct Rig {
        audio_clock: AudioClock,
        clip_player: ClipPlayer,
        transport: Transport,
        clock: Clock,
        now: Instant,
        seconds: f64,
    }

    impl Rig {
        /// The device plays half a second while the window's clock advances by 0.6. Returns the first sample and the
        /// time.
        fn play(&mut self) -> (i32, f64) {
            let frames = Vec::from_iter((0..100_u8).map(|index| [f32::from(index) / 100.0; 2]));
            let sound = (Arc::new(Clip::new(10, &frames)), 0.5);
            self.audio_clock.sync(&mut self.clip_player, sound, &mut self.transport, self.clock.time, self.now);
            self.transport.next(&mut self.clock, self.seconds);
            let mut samples = Vec::new();
            self.clip_player.fill(5, 10, self.now, |frame| samples.push((200.0 * frame[0]).round() as i32));
            (self.now, self.seconds) = (self.now + Duration::from_millis(500), self.seconds + 0.6);
            (samples[0], (self.clock.time * 100.0).round() / 100.0)
        }
    }

    #[test]
    fn the_sound_is_the_clock_and_follows_pauses_seeks_speed_and_the_loop() {
        let (audio_clock, clip_player, transport, clock) = Default::default();
        let mut rig = Rig { audio_clock, clip_player, transport, clock, now: Instant::now(), seconds: 0.0 };
        assert_eq!([rig.play(), rig.play(), rig.play()], [(0, 0.0), (5, 0.5), (10, 1.0)]);
        rig.transport.is_playing = false;
        assert_eq!([rig.play(), rig.play()], [(0, 1.0); 2]);
        rig.transport.is_playing = true;
        assert_eq!([rig.play(), rig.play()], [(10, 1.0), (15, 1.5)]);
        rig.transport.seek(&mut rig.clock, 8.5);
        (rig.transport.speed, rig.transport.is_looping) = (2.0, true);
        assert_eq!([rig.play(), rig.play(), rig.play()], [(85, 8.5), (95, 9.5), (5, 0.5)]);
    }
}
