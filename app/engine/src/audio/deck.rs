//! Plays a clip into an audio device's buffers, and so knows which moment of it is being heard.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clip::Clip;
use super::sample::Frame;

/// A device that has asked for no samples for this long no longer gives the time.
const STALL: Duration = Duration::from_millis(500);

/// What is to be played, and how.
#[derive(Clone)]
pub struct Cueing {
    pub clip: Arc<Clip>,
    pub speed: f64,
    /// The start and the end of a loop, in seconds.
    pub repeat: Option<[f64; 2]>,
    pub volume: f32,
}

#[derive(Default)]
pub struct Deck {
    /// `None` while playback is stopped.
    cueing: Option<Cueing>,
    /// The time in the clip of the next frame to hand over.
    position: f64,
    /// The time of the latest seek.
    start: f64,
    /// The seconds of the clip that have been handed over since, and the moment when the last of them will be heard.
    played: Option<(f64, Instant)>,
}

impl Deck {
    /// Sets what is played, or with `None` stops. Given a time it seeks there, and otherwise it plays on.
    pub fn cue(&mut self, cueing: Option<Cueing>, jump: Option<f64>) {
        if let Some(time) = jump {
            self.position = time;
            self.start = time;
            self.played = None;
        }
        self.cueing = cueing;
    }

    /// Gives `put` the next `count` frames at the device's `rate`. `heard` is when the first of them will be audible.
    pub fn fill(&mut self, count: usize, rate: u32, heard: Instant, mut put: impl FnMut(Frame)) {
        let Some(cueing) = &self.cueing else {
            for _ in 0..count {
                put([0.0; 2]);
            }
            return;
        };
        let step = cueing.speed / f64::from(rate);
        for _ in 0..count {
            put(cueing.clip.at(self.position).map(|sample| cueing.volume * sample));
            self.position = wrap(self.position + step, cueing.repeat);
        }
        let played = self.played.map_or(0.0, |(played, _)| played) + step * count as f64;
        self.played = Some((played, heard + Duration::from_secs_f64(count as f64 / f64::from(rate))));
    }

    /// The time in the clip that is being heard. `None` while playback is stopped, and if the device has stalled.
    pub fn time(&self, now: Instant) -> Option<f64> {
        let cueing = self.cueing.as_ref()?;
        let (played, end) = self.played.filter(|&(_, end)| now < end + STALL)?;
        let ahead = cueing.speed * end.saturating_duration_since(now).as_secs_f64();
        Some(if ahead < played { wrap(self.position - ahead, cueing.repeat) } else { self.start })
    }
}

fn wrap(time: f64, repeat: Option<[f64; 2]>) -> f64 {
    repeat.map_or(time, |[start, end]| start + (time - start).rem_euclid(end - start))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten frames a second, each of which holds a tenth of its time.
    fn cueing(speed: f64, repeat: Option<[f64; 2]>) -> Option<Cueing> {
        let frames = Vec::from_iter((0..100_u8).map(|index| [f32::from(index) / 100.0; 2]));
        Some(Cueing { clip: Arc::new(Clip::new(10, &frames)), speed, repeat, volume: 1.0 })
    }

    fn play(deck: &mut Deck, count: usize, heard: Instant) -> Vec<i32> {
        let mut frames = Vec::new();
        deck.fill(count, 10, heard, |frame| frames.push((100.0 * frame[0]).round() as i32));
        frames
    }

    #[test]
    fn it_plays_from_where_it_is_put_at_its_speed_and_loops_without_a_gap() {
        let (mut deck, now) = (Deck::default(), Instant::now());
        assert_eq!(play(&mut deck, 2, now), [0, 0]);
        deck.cue(cueing(2.0, Some([2.0, 3.0])), Some(2.5));
        assert_eq!(play(&mut deck, 5, now), [25, 27, 29, 21, 23]);
        deck.cue(cueing(1.0, None), None);
        assert_eq!(play(&mut deck, 2, now), [25, 26]);
    }

    #[test]
    fn its_time_is_what_is_heard_and_not_what_has_been_handed_over() {
        let (mut deck, start) = (Deck::default(), Instant::now());
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        deck.cue(cueing(1.0, None), Some(4.0));
        assert_eq!(deck.time(at(0)), None);
        play(&mut deck, 10, at(200));
        let times = [100, 700, 1400, 1800].map(|moment| deck.time(at(moment)).map(|time| (time * 10.0).round() / 10.0));
        assert_eq!(times, [Some(4.0), Some(4.5), Some(5.0), None]);
    }
}
