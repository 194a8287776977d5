//! Follows the tempo and the beat of a MIDI clock.
//!
//! Its ticks arrive with a jitter of several milliseconds, so both come from a least-squares line through the latest.

use std::collections::VecDeque;

const TICKS_PER_BEAT: f64 = 24.0;
/// A song position counts sixteenth notes.
const TICKS_PER_SIXTEENTH: u32 = 6;
/// The line goes through a bar of ticks at most, and a beat of them at least.
const TICKS_FITTED: std::ops::RangeInclusive<usize> = 24..=96;
/// After so many seconds without a tick, the clock has stopped.
const LONGEST_GAP: f64 = 0.5;
/// The tempos that are believed. Ticks that were held up and then come all at once would give a far higher one.
const BPM: std::ops::RangeInclusive<f64> = 20.0..=400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockMessage {
    Tick,
    /// The next tick is beat 0.
    Start,
    Stop,
    Continue,
    /// The sixteenth note at which the song goes on.
    Position(u16),
}

impl ClockMessage {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0xf8] => Some(Self::Tick),
            [0xfa] => Some(Self::Start),
            [0xfb] => Some(Self::Continue),
            [0xfc] => Some(Self::Stop),
            [0xf2, low @ ..0x80, high @ ..0x80] => Some(Self::Position(u16::from(high) << 7 | u16::from(low))),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct ClockFollower {
    /// The times of the latest ticks, in seconds.
    times: VecDeque<f64>,
    /// The number that the next tick has in the song.
    next_tick: u32,
    /// Many devices go on ticking while their song stands still.
    is_stopped: bool,
}

impl ClockFollower {
    pub fn receive(&mut self, message: ClockMessage, time: f64) {
        match message {
            ClockMessage::Tick => {
                if self.times.back().is_some_and(|last| time - last > LONGEST_GAP) {
                    self.times.clear();
                } else if self.times.len() == *TICKS_FITTED.end() {
                    self.times.pop_front();
                }
                self.times.push_back(time);
                self.next_tick = self.next_tick.wrapping_add((!self.is_stopped).into());
            }
            ClockMessage::Start => (self.next_tick, self.is_stopped) = (0, false),
            ClockMessage::Stop => self.is_stopped = true,
            ClockMessage::Continue => self.is_stopped = false,
            ClockMessage::Position(sixteenths) => self.next_tick = u32::from(sixteenths) * TICKS_PER_SIXTEENTH,
        }
    }

    /// The beats in a minute, and the song's beat at `now` unless it is stopped. `None` if no clock is running.
    pub fn estimate(&self, now: f64) -> Option<(f64, Option<f64>)> {
        let last = *self.times.back()?;
        if self.times.len() < *TICKS_FITTED.start() || now - last > LONGEST_GAP {
            return None;
        }
        let count = self.times.len() as f64;
        let (middle, mean) = ((count - 1.0) / 2.0, self.times.iter().sum::<f64>() / count);
        let moment = self.times.iter().enumerate().map(|(index, time)| (index as f64 - middle) * (time - mean));
        let period = moment.sum::<f64>() / (count * (count * count - 1.0) / 12.0);
        let bpm = 60.0 / (period * TICKS_PER_BEAT);
        let tick = f64::from(self.next_tick) - 1.0 - middle + (now - mean) / period;
        BPM.contains(&bpm).then_some((bpm, (!self.is_stopped).then_some(tick / TICKS_PER_BEAT)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_with_five_milliseconds_of_jitter_is_followed_within_a_hundredth() {
        let mut random = fastrand::Rng::with_seed(21);
        let (mut follower, mut time, mut ticks) = (ClockFollower::default(), 0.0, 0);
        follower.receive(ClockMessage::Start, time);
        for bpm in [60.0, 128.0, 174.0, 90.0, 200.0] {
            for since_change in 0..24 * 32 {
                time += 60.0 / bpm / 24.0;
                follower.receive(ClockMessage::Tick, time + 0.01 * (random.f64() - 0.5));
                if since_change >= 96 {
                    let (found, beat) = follower.estimate(time).unwrap();
                    assert!((found / bpm - 1.0).abs() < 0.01, "{found} for {bpm}");
                    assert!((beat.unwrap() - f64::from(ticks) / 24.0).abs() < 0.01, "{beat:?} at tick {ticks}");
                }
                ticks += 1;
            }
        }
        assert_eq!(follower.estimate(time + 1.0), None);
    }

    #[test]
    fn a_burst_is_no_tempo_and_a_stopped_song_has_no_beat() {
        let mut follower = ClockFollower::default();
        for _ in 0..200 {
            follower.receive(ClockMessage::Tick, 5.0);
        }
        assert_eq!(follower.estimate(5.0), None);
        follower.receive(ClockMessage::Stop, 6.0);
        for tick in 0..48 {
            follower.receive(ClockMessage::Tick, 6.0 + f64::from(tick) / 48.0);
        }
        assert_eq!(follower.estimate(7.0).unwrap().1, None);
        for message in [[0xf2, 8, 0].as_slice(), &[0xfb], &[0xf8]] {
            follower.receive(ClockMessage::parse(message).unwrap(), 7.0);
        }
        assert!((follower.estimate(7.0).unwrap().1.unwrap() - 2.0).abs() < 1e-9);
    }
}
