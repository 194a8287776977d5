//! Plays a clip into an audio device's buffers, and so knows which moment of it is being heard.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clip::Clip;
use super::sample::Frame;

/// A device that has asked for no samples for this long no longer gives the time.
const STALL: Duration = Duration::from_millis(500);

/// What is to be played, and how.
#[derive(Clone)]
pub struct PlaySettings {
    pub clip: Arc<Clip>,
    pub speed: f64,
    /// The start and the end of a loop, in seconds.
    pub repeat: Option<[f64; 2]>,
    pub volume: f32,
}

#[derive(Default)]
pub struct ClipPlayer {
    /// `None` while playback is stopped.
    settings: Option<PlaySettings>,
    /// The time in the clip of the next frame to hand over.
    position: f64,
    /// The time of the latest seek.
    start: f64,
    /// The seconds of the clip that have been handed over since, and the moment when the last of them will be heard.
    played: Option<(f64, Instant)>,
}

impl ClipPlayer {
    /// Sets what is played, or with `None` stops. Given a time it seeks there, and otherwise it plays on.
    pub fn configure(&mut self, settings: Option<PlaySettings>, jump: Option<f64>) {
        if let Some(time) = jump {
            self.position = time;
            self.start = time;
            self.played = None;
        }
        self.settings = settings;
    }

    /// Gives `put` the next `count` frames at the device's `rate`. `heard` is when the first of them will be audible.
    pub fn fill(&mut self, count: usize, rate: u32, heard: Instant, mut put: impl FnMut(Frame)) {
        let Some(settings) = &self.settings else {
            for _ in 0..count {
                put([0.0; 2]);
            }
            return;
        };
        let step = settings.speed / f64::from(rate);
        for _ in 0..count {
            put(settings.clip.at(self.position).map(|sample| settings.volume * sample));
            self.position = wrap(self.position + step, settings.repeat);
        }
        let played = self.played.map_or(0.0, |(played, _)| played) + step * count as f64;
        self.played = Some((played, heard + Duration::from_secs_f64(count as f64 / f64::from(rate))));
    }

    /// The time in the clip that is being heard. `None` while playback is stopped, and if the device has stalled.
    pub fn time(&self, now: Instant) -> Option<f64> {
        let settings = self.settings.as_ref()?;
        let (played, end) = self.played.filter(|&(_, end)| now < end + STALL)?;
        let ahead = settings.speed * end.saturating_duration_since(now).as_secs_f64();
        Some(if ahead < played { wrap(self.position - ahead, settings.repeat) } else { self.start })
    }
}

fn wrap(time: f64, repeat: Option<[f64; 2]>) -> f64 {
    repeat.map_or(time, |[start, end]| start + (time - start).rem_euclid(end - start))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten frames a second, each of which holds a tenth of its time.
    fn settings(speed: f64, repeat: Option<[f64; 2]>) -> Option<PlaySettings> {
        let frames = Vec::from_iter((0..100_u8).map(|index| [f32::from(index) / 100.0; 2]));
        Some(PlaySettings { clip: Arc::new(Clip::new(10, &frames)), speed, repeat, volume: 1.0 })
    }

    fn play(clip_player: &mut ClipPlayer, count: usize, heard: Instant) -> Vec<i32> {
        let mut frames = Vec::new();
        clip_player.fill(count, 10, heard, |frame| frames.push((100.0 * frame[0]).round() as i32));
        frames
    }

    #[test]
    fn it_plays_from_where_it_is_put_at_its_speed_and_loops_without_a_gap() {
        let (mut clip_player, now) = (ClipPlayer::default(), Instant::now());
        assert_eq!(play(&mut clip_player, 2, now), [0, 0]);
        clip_player.configure(settings(2.0, Some([2.0, 3.0])), Some(2.5));
        assert_eq!(play(&mut clip_player, 5, now), [25, 27, 29, 21, 23]);
        clip_player.configure(settings(1.0, None), None);
        assert_eq!(play(&mut clip_player, 2, now), [25, 26]);
    }

    #[test]
    fn its_time_is_what_is_heard_and_not_what_has_been_handed_over() {
        let (mut clip_player, start) = (ClipPlayer::default(), Instant::now());
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        clip_player.configure(settings(1.0, None), Some(4.0));
        assert_eq!(clip_player.time(at(0)), None);
        play(&mut clip_player, 10, at(200));
        let times =
            [100, 700, 1400, 1800].map(|moment| clip_player.time(at(moment)).map(|time| (time * 10.0).round() / 10.0));
        assert_eq!(times, [Some(4.0), Some(4.5), Some(5.0), None]);
    }
}
