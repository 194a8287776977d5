//! Decides when a frame is due, and moves the clock for it: playing, pausing, stepping, seeking and looping.

use shadepad_sketch::timeline::Tempo;

use crate::player::{Clock, Length};

/// The seconds of one step, at normal speed.
const STEP: f64 = 1.0 / 60.0;
/// An audio device reports its time in steps and with a delay. The clock waits rather than go back by less than this.
const JITTER: f64 = 0.25;
const MAX_QUEUED_STEPS: i32 = 3;

/// Why a frame is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameReason {
    /// Time has run on.
    Played,
    /// Time was running at the last frame, and now stands still.
    Stopped,
    Stepped {
        is_forwards: bool,
    },
    /// The playhead has been put somewhere else.
    Sought,
    /// Something else than the time has changed.
    Redraw,
}

#[derive(Clone, Debug)]
pub struct Transport {
    pub is_playing: bool,
    /// Seconds of the sketch's time for each real second.
    pub speed: f64,
    /// The start and the end of the loop, in seconds. The end is greater.
    loop_range: [f64; 2],
    /// The user has set a bound of the loop.
    has_own_loop: bool,
    /// As last given to [`Self::set_tempo`].
    tempo: Option<Tempo>,
    pub is_looping: bool,
    /// Time stands still, as while the playhead is being dragged.
    pub is_scrubbing: bool,
    /// Time stands still until a simulation has caught up with it.
    pub(super) is_waiting: bool,
    /// Something that the frame depends on has changed, so even a paused one is drawn again.
    pub(super) is_stale: bool,
    /// Another frame would be like the last, so playing only moves the time.
    pub is_idle: bool,
    /// The time of the audio that is being heard. While there is one, the clock takes it.
    pub audio_time: Option<f64>,
    /// The sketch's length, as last given to [`Self::set_length`].
    length: Option<f64>,
    /// [`Self::set_length`] has been called before.
    has_begun: bool,
    /// How often the clock has been set, by a seek or a restart.
    jumps: u64,
    /// The single steps that have been asked for and not yet taken. Steps back are negative.
    steps: i32,
    /// When the last frame began, if it was played and the clock has not been set since.
    last_frame: Option<f64>,
    /// No frame has been drawn with the clock's frame number.
    is_undrawn: bool,
    /// There has been a seek since the last frame.
    is_sought: bool,
    /// Time has passed without frames. The next frame's delta must leave that out, or a simulation would jump.
    has_skipped_frames: bool,
}

impl Default for Transport {
    fn default() -> Self {
        Self {
            is_playing: true,
            speed: 1.0,
            loop_range: [0.0, Length::SUGGESTED],
            has_own_loop: false,
            tempo: None,
            is_looping: false,
            is_scrubbing: false,
            is_waiting: false,
            is_stale: true,
            is_idle: false,
            audio_time: None,
            length: None,
            has_begun: false,
            jumps: 0,
            steps: 0,
            last_frame: None,
            is_undrawn: true,
            is_sought: false,
            has_skipped_frames: false,
        }
    }
}

impl Transport {
    /// Makes the next frame use the clock as it is, without advancing it.
    pub fn hold_clock(&mut self) {
        self.is_stale = true;
        self.is_undrawn = true;
        self.steps = 0;
        self.jumps += 1;
    }

    /// Call this after the clock has gone back to frame 0.
    pub fn restart(&mut self, clock: &mut Clock) {
        self.hold_clock();
        if self.is_looping {
            clock.jump_to(self.loop_range[0]);
        }
    }

    /// Pauses, and goes one frame on or back.
    pub fn step(&mut self, is_forwards: bool) {
        self.is_playing = false;
        // A key that is held must not run far ahead of a slow sketch.
        self.steps = (self.steps + if is_forwards { 1 } else { -1 }).clamp(-MAX_QUEUED_STEPS, MAX_QUEUED_STEPS);
    }

    pub fn seek(&mut self, clock: &mut Clock, time: f64) {
        if time.is_finite() {
            clock.time = time;
            self.is_stale = true;
            self.is_sought = true;
            self.last_frame = None;
            self.jumps += 1;
        }
    }

    /// Puts the clock back to a time that the frames have not yet passed. Audio follows once it is far ahead.
    pub(super) fn wait_at(&mut self, clock: &mut Clock, time: f64) {
        clock.time = time;
        self.jumps += u64::from(self.audio_time.is_some_and(|audio_time| audio_time - time > JITTER));
    }

    /// Stops time for as long as `is_waiting`, and leaves that time out.
    pub(super) fn set_waiting(&mut self, is_waiting: bool) {
        self.is_waiting = is_waiting;
        self.last_frame.take_if(|_| is_waiting);
    }

    /// Whether the next frame follows from the last by playing.
    pub(super) fn is_playing_on(&self) -> bool {
        self.is_running() && !self.is_sought && !self.is_undrawn
    }

    pub(crate) fn jumps(&self) -> u64 {
        self.jumps
    }

    pub fn loop_range(&self) -> [f64; 2] {
        self.loop_range
    }

    /// Sets the start (0) or the end (1). If that passes the other, the loop keeps its length.
    pub fn set_loop_bound(&mut self, bound: usize, time: f64) {
        let [start, end] = self.loop_range;
        let range = match bound {
            0 if time < end => [time, end],
            0 => [time, time + (end - start)],
            _ if time > start => [start, time],
            _ => [time - (end - start), time],
        };
        if range[0] < range[1] && range.iter().all(|time| time.is_finite()) {
            self.loop_range = range;
            self.has_own_loop = true;
        }
    }

    /// Keeps the loop in step with the sketch's length and tempo. Call this before each update.
    pub(super) fn fit_loop(&mut self, length: Length, clock: &mut Clock) {
        let was_looping = self.is_looping;
        self.set_tempo(length.timeline.last_beat().map(|_| length.timeline.tempo));
        self.set_length(length.fixed(), clock.time);
        if !self.is_looping && !self.has_own_loop {
            // This is the loop that the user gets by turning it on.
            self.loop_range = [0.0, length.to_export().filter(|&end| end > 0.0).unwrap_or(Length::SUGGESTED)];
        }
        // A paused playhead would stay beyond the new end, and the timeline with it.
        if self.is_looping && !was_looping && clock.time >= self.loop_range[1] {
            self.seek(clock, 0.0);
        }
    }

    /// Makes the loop span the sketch's length, unless the user has set a loop or has opened the sketch at a later
    /// `time`.
    fn set_length(&mut self, length: Option<f64>, time: f64) {
        let had_begun = std::mem::replace(&mut self.has_begun, true);
        match (std::mem::replace(&mut self.length, length), length) {
            (None, Some(new)) if !self.is_looping || !self.has_own_loop => {
                self.loop_range = [0.0, new];
                self.is_looping = had_begun || time < new;
            }
            (Some(old), Some(new)) if self.loop_range == [0.0, old] => self.loop_range[1] = new,
            (Some(old), None) if self.loop_range == [0.0, old] => self.is_looping = false,
            _ => {}
        }
    }

    /// Keeps a loop that the user has set on its beats. `None` is for a sketch that has nothing placed in beats.
    fn set_tempo(&mut self, tempo: Option<Tempo>) {
        if let (Some(old), Some(new)) = (std::mem::replace(&mut self.tempo, tempo), tempo)
            && self.has_own_loop
            && old != new
        {
            self.loop_range = self.loop_range.map(|time| new.seconds(old.beat(time)));
        }
    }

    /// Whether [`Self::next`] would give a frame.
    pub fn is_due(&self) -> bool {
        self.is_stale || self.steps != 0 || if self.is_running() { !self.is_idle } else { self.last_frame.is_some() }
    }

    /// Advances the clock to `now` without a frame, as for a sketch that is still or hidden.
    pub fn advance_idle(&mut self, clock: &mut Clock, now: f64) {
        self.has_skipped_frames = true;
        if let Some(elapsed) = self.take_elapsed(now)
            && self.is_running()
        {
            clock.time = self.time_after(clock.time, elapsed);
        }
    }

    /// The seconds since the last call, if playback was running then.
    fn take_elapsed(&mut self, now: f64) -> Option<f64> {
        let running_since = self.is_running().then_some(now);
        std::mem::replace(&mut self.last_frame, running_since).map(|last| (now - last).max(0.0))
    }

    /// Moves the clock for the frame that is due at `now`, in real seconds, if there is one.
    pub fn next(&mut self, clock: &mut Clock, now: f64) -> Option<FrameReason> {
        let is_stale = std::mem::take(&mut self.is_stale);
        let elapsed = self.take_elapsed(now);
        let is_undrawn = std::mem::take(&mut self.is_undrawn);
        if std::mem::take(&mut self.is_sought) {
            return Some(FrameReason::Sought);
        } else if is_undrawn {
            return Some(FrameReason::Redraw);
        } else if self.is_running() {
            self.steps = 0;
            let time = elapsed.map_or(clock.time, |elapsed| self.time_after(clock.time, elapsed));
            let has_skipped_frames = std::mem::replace(&mut self.has_skipped_frames, self.is_idle);
            let is_drawn = is_stale || !self.is_idle;
            if is_drawn {
                clock.advance_at(if has_skipped_frames { STEP } else { elapsed.unwrap_or(STEP) }, self.speed);
            }
            clock.time = time;
            return is_drawn.then_some(FrameReason::Played);
        } else if elapsed.is_some() {
            self.is_stale = is_stale;
            return Some(FrameReason::Stopped);
        } else if self.steps == 0 {
            return is_stale.then_some(FrameReason::Redraw);
        }
        let direction = self.steps.signum();
        self.steps -= direction;
        clock.delta = STEP * self.speed;
        let time = self.wrap(clock.time + f64::from(direction) * clock.delta);
        clock.time = if clock.time >= 0.0 && !self.is_looping { time.max(0.0) } else { time };
        clock.frame = clock.frame.saturating_add_signed(direction);
        Some(FrameReason::Stepped { is_forwards: direction > 0 })
    }

    pub fn is_running(&self) -> bool {
        self.is_playing && !self.is_scrubbing && !self.is_waiting
    }

    fn time_after(&self, time: f64, elapsed: f64) -> f64 {
        let slack = JITTER.min((self.loop_range[1] - self.loop_range[0]) / 2.0);
        match self.audio_time {
            Some(audio_time) if (0.0..slack).contains(&(time - audio_time)) => time,
            Some(audio_time) => audio_time,
            None => self.wrap(time + elapsed * self.speed),
        }
    }

    fn wrap(&self, time: f64) -> f64 {
        let [start, end] = self.loop_range;
        if self.is_looping { start + (time - start).rem_euclid(end - start) } else { time }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reason, the time and the frame number at each of these moments.
    fn play<const N: usize>(
        transport: &mut Transport,
        clock: &mut Clock,
        moments: [f64; N],
    ) -> [(Option<FrameReason>, f64, u32); N] {
        moments.map(|now| (transport.next(clock, now), clock.time, clock.frame))
    }

    #[test]
    fn time_passes_at_its_speed_and_not_during_a_pause() {
        let (mut transport, mut clock) = (Transport { speed: 2.0, ..Transport::default() }, Clock::default());
        let (held, next) = (Some(FrameReason::Redraw), Some(FrameReason::Played));
        assert_eq!(play(&mut transport, &mut clock, [5.0, 5.5]), [(held, 0.0, 0), (next, 1.0, 1)]);
        transport.is_playing = false;
        assert_eq!(
            play(&mut transport, &mut clock, [6.0, 7.0]),
            [(Some(FrameReason::Stopped), 1.0, 1), (None, 1.0, 1)]
        );
        assert!(!transport.is_due());
        transport.is_playing = true;
        assert_eq!(play(&mut transport, &mut clock, [90.0, 91.0]), [(next, 1.0, 2), (next, 3.0, 3)]);
    }

    #[test]
    fn time_passes_without_frames_and_the_next_frame_is_an_ordinary_step() {
        let (mut transport, mut clock) = (Transport { is_idle: true, ..Transport::default() }, Clock::default());
        assert_eq!(
            play(&mut transport, &mut clock, [0.0, 30.0]),
            [(Some(FrameReason::Redraw), 0.0, 0), (None, 30.0, 0)]
        );
        assert!(!transport.is_due());
        transport.is_idle = false;
        assert_eq!(
            (play(&mut transport, &mut clock, [60.0]), clock.delta),
            ([(Some(FrameReason::Played), 60.0, 1)], STEP)
        );
        transport.advance_idle(&mut clock, 75.0);
        assert_eq!(clock.time, 75.0);
        assert_eq!(
            (play(&mut transport, &mut clock, [90.0]), clock.delta),
            ([(Some(FrameReason::Played), 90.0, 2)], STEP)
        );
        assert_eq!(
            (play(&mut transport, &mut clock, [90.5]), clock.delta),
            ([(Some(FrameReason::Played), 90.5, 3)], 0.5)
        );
    }

    #[test]
    fn the_loop_follows_the_length_until_the_user_moves_it() {
        let mut transport = Transport::default();
        let mut follow = |length, time| {
            transport.set_length(length, time);
            transport.is_looping.then_some(transport.loop_range()[1])
        };
        let seen = [follow(Some(30.0), 0.0), follow(Some(40.0), 0.0), follow(None, 0.0), follow(Some(5.0), 9.0)];
        assert_eq!(seen, [Some(30.0), Some(40.0), None, Some(5.0)]);
        transport.set_loop_bound(0, 1.0);
        transport.set_length(Some(8.0), 0.0);
        assert_eq!(transport.loop_range(), [1.0, 5.0]);

        let mut opened_late = Transport::default();
        opened_late.set_length(Some(5.0), 9.0);
        assert!(!opened_late.is_looping);
    }

    #[test]
    fn a_loop_keeps_its_beats_at_another_tempo() {
        let mut transport = Transport::default();
        transport.set_tempo(Some(Tempo::default()));
        transport.set_loop_bound(0, 6.0);
        transport.set_tempo(Some(Tempo { bpm: 60.0, first_beat: 1.0, ..Tempo::default() }));
        assert_eq!(transport.loop_range(), [13.0, 21.0]);
    }

    #[test]
    fn a_loop_wraps_both_ways_and_keeps_its_length_when_a_bound_passes_the_other() {
        let (mut transport, mut clock) = (Transport { is_looping: true, ..Transport::default() }, Clock::default());
        transport.set_loop_bound(1, 2.0);
        transport.set_loop_bound(0, 4.0);
        transport.set_loop_bound(0, f64::NAN);
        assert_eq!(transport.loop_range(), [4.0, 6.0]);
        transport.restart(&mut clock);
        assert_eq!(play(&mut transport, &mut clock, [0.0, 1.5, 2.0]).map(|(_, time, _)| time), [4.0, 5.5, 4.0]);
        transport.step(false);
        let [_, (reason, time, frame)] = play(&mut transport, &mut clock, [3.0, 3.1]);
        assert!(
            (reason, frame) == (Some(FrameReason::Stepped { is_forwards: false }), 241)
                && (time - (6.0 - STEP)).abs() < 1e-12
        );
    }
}
