//! Keeps every submission short. A long one freezes the window, which shares the queue, and makes Windows and macOS
//! reset the GPU.
//!
//! A frame is submitted whole, and nobody waits for it, only if the last one was fast and the compiler's estimate says
//! that this one cannot be very slow. Any other is submitted in slices, and each slice is waited for. A pass starts
//! with what is safe by that estimate, which may be a few pixels, and the measured times size the slices that follow.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use shadepad_sketch::error::Result;

use super::gpu::{Gpu, log_driver_time};
use super::job::Job;
use super::timer::Timer;

/// A frame that takes longer is sliced.
const SLOW: Duration = Duration::from_millis(50);
/// When fast frames come slowly, the cause may lie elsewhere. They are timed again no more often than this.
const RECHECK: Duration = Duration::from_millis(500);
/// In seconds: the most that a frame which is submitted whole may take, by the estimate.
const LONGEST_WHOLE_FRAME: f64 = 0.5;
/// In seconds: slices are not grown beyond this, however long their shortest one takes.
const LONGEST_SLICE: f64 = 1.0;
/// In seconds: a shorter slice is mostly overhead, and predicts nothing.
const MEASURABLE: f64 = 0.005;
/// A forecast needs so many slices, as any one may include a wait for the driver's compiler.
const SLICES_FOR_A_FORECAST: usize = 3;

pub struct Pacer {
    hardware: Hardware,
    /// The slices of the pass that is under way.
    pass: Option<PassSlices>,
    /// What the slices of the current frame have taken.
    frame_time: Duration,
    /// `None` while frames are slow or have not been timed.
    fast: Option<Fast>,
}

/// What is assumed of an adapter before anything is measured.
#[derive(Clone, Copy)]
struct Hardware {
    /// The speed of a slow adapter of this kind.
    operations_a_second: f64,
    /// A slice of fewer pieces would take just as long, since they run in parallel.
    fewest_pieces: usize,
    /// A slice has at most so many times the pieces of the largest before it.
    growth: usize,
}

impl Hardware {
    const CPU: Self = Self { operations_a_second: 5e9, fewest_pieces: 1, growth: 8 };
    const GPU: Self = Self { operations_a_second: 5e11, fewest_pieces: 64, growth: 16 };
}

struct Fast {
    timed: Instant,
    last_frame: Instant,
}

struct PassSlices {
    index: usize,
    /// The pieces and the seconds of the latest few slices, with the newest first.
    recent: VecDeque<(usize, f64)>,
    most_pieces: usize,
    least_seconds: f64,
}

/// How a slow pass is going to continue.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The pass's index in the plan.
    pub pass: usize,
    pub time_left: Duration,
    /// How long each slice holds up the queue.
    pub slice_time: Duration,
}

impl Pacer {
    pub fn new(gpu: &Gpu) -> Self {
        let hardware = if gpu.is_software() { Hardware::CPU } else { Hardware::GPU };
        Self { hardware, pass: None, frame_time: Duration::ZERO, fast: None }
    }

    /// Drops the measurements, after a change that may have made frames much slower.
    pub fn forget(&mut self) {
        self.fast = None;
    }

    /// Whether the frame that begins `now` is expected to be fast.
    pub(crate) fn expects_fast(&mut self, now: Instant) -> bool {
        let Some(fast) = &mut self.fast else { return false };
        if now - std::mem::replace(&mut fast.last_frame, now) > SLOW && now - fast.timed > RECHECK {
            self.forget();
        }
        self.fast.is_some()
    }

    /// Whether no value, input or time could make `job` slow enough to do harm.
    pub(crate) fn fits_one_submission(&self, job: &Job) -> bool {
        job.most_operations() <= LONGEST_WHOLE_FRAME * self.hardware.operations_a_second
    }

    /// Runs as much of `job` as fits in `budget`, and at least one slice.
    pub fn run(&mut self, gpu: &Gpu, job: &mut Job, budget: Duration, mut timer: Option<&mut Timer>) -> Result<()> {
        let first = job.rest().start;
        if first == 0 {
            self.pass = None;
            self.frame_time = Duration::ZERO;
        }
        // What is already in the queue does not count against the budget.
        gpu.finish()?;
        let began = Instant::now();
        while let Some((pass, pieces_left)) = job.next_pass() {
            self.pass.take_if(|slices| slices.index != pass);
            let left = budget.saturating_sub(began.elapsed());
            let safe = job.pieces_within(left.as_secs_f64() * self.hardware.operations_a_second);
            let count = self.measured_count(left.as_secs_f64()).min(pieces_left).max(safe);
            // The end of the budget would only be spent on ever smaller slices.
            if job.rest().start > first && (left.is_zero() || (left < budget / 4 && count < pieces_left)) {
                return Ok(());
            }
            let submitted = Instant::now();
            job.submit(gpu, count, timer.as_deref_mut(), gpu.encoder());
            gpu.finish()?;
            self.record(pass, count, submitted.elapsed());
        }
        log_driver_time(self.frame_time, "a frame");
        let now = Instant::now();
        self.fast = (self.frame_time < SLOW).then_some(Fast { timed: now, last_frame: now });
        Ok(())
    }

    /// How many pieces of the current pass are likely to run within so many seconds.
    fn measured_count(&self, seconds: f64) -> usize {
        let Hardware { fewest_pieces, growth, .. } = self.hardware;
        let Some(slices) = &self.pass else { return fewest_pieces };
        // On a GPU, one long invocation takes as long as many thousands. Slices have to be allowed more than that
        // time, or they would stay tiny and the frame would never end.
        let seconds = seconds.max((2.0 * slices.least_seconds).min(LONGEST_SLICE));
        let (pieces, time) = slices.recent[0];
        ((pieces as f64 * seconds / time) as usize).min(growth * slices.most_pieces).max(fewest_pieces)
    }

    fn record(&mut self, pass: usize, pieces: usize, time: Duration) {
        self.frame_time += time;
        let new = || PassSlices { index: pass, recent: VecDeque::new(), most_pieces: 0, least_seconds: f64::MAX };
        let (slices, seconds) = (self.pass.get_or_insert_with(new), time.as_secs_f64().max(1e-9));
        slices.recent.push_front((pieces, seconds));
        slices.recent.truncate(SLICES_FOR_A_FORECAST);
        slices.most_pieces = slices.most_pieces.max(pieces);
        slices.least_seconds = slices.least_seconds.min(seconds);
    }

    /// `None` until the slices of the job's current pass are long enough to measure, and have stopped growing.
    pub fn forecast(&self, job: &Job) -> Option<Forecast> {
        if job.rest().start == 0 {
            return None;
        }
        let (pass, pieces_left) = job.next_pass()?;
        self.pass.as_ref().filter(|slices| slices.index == pass)?.forecast(pieces_left)
    }
}

impl PassSlices {
    fn forecast(&self, pieces_left: usize) -> Option<Forecast> {
        let shortest = self.recent.iter().map(|&(_, seconds)| seconds).fold(f64::MAX, f64::min);
        let is_growing = self.recent[0].0 > self.recent.get(SLICES_FOR_A_FORECAST - 1)?.0;
        if is_growing || shortest < MEASURABLE {
            return None;
        }
        let each = self.recent.iter().map(|&(pieces, seconds)| seconds / pieces as f64).fold(f64::MAX, f64::min);
        let [time_left, slice_time] = [each * pieces_left as f64, shortest].map(Duration::from_secs_f64);
        Some(Forecast { pass: self.index, time_left, slice_time })
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    const BUDGET: f64 = 0.02;

    fn pacer(hardware: Hardware) -> Pacer {
        Pacer { hardware, pass: None, frame_time: Duration::ZERO, fast: None }
    }

    /// The seconds of each slice of a pass, and the first forecast of its time, if a slice really takes `cost`.
    fn simulate(hardware: Hardware, pieces: usize, cost: impl Fn(Range<usize>) -> f64) -> (Vec<f64>, Option<f64>) {
        let (mut pacer, mut start, mut times, mut forecast) = (pacer(hardware), 0, Vec::new(), None);
        while start < pieces {
            let slice = start..(start + pacer.measured_count(BUDGET)).min(pieces);
            times.push(cost(slice.clone()));
            pacer.record(0, slice.len(), Duration::from_secs_f64(cost(slice.clone())));
            start = slice.end;
            let latest = pacer.pass.as_ref().and_then(|pass| pass.forecast(pieces - start));
            forecast = forecast.or(latest.map(|forecast| forecast.time_left.as_secs_f64()));
        }
        (times, forecast)
    }

    #[test]
    fn a_cheap_step_takes_a_few_slices() {
        let counts = [Hardware::CPU, Hardware::GPU].map(|it| simulate(it, 57_600, |slice| 1e-7 * slice.len() as f64));
        assert_eq!(counts.map(|(times, forecast)| (times.len(), forecast)), [(7, None), (4, None)]);
    }

    #[test]
    fn a_slow_step_never_overruns_the_budget() {
        let (times, _) = simulate(Hardware::CPU, 64, |slice| 0.006 * slice.len() as f64);
        assert!(times.iter().all(|&time| time <= BUDGET) && times.len() == 22, "{times:?}");
    }

    #[test]
    fn a_step_that_would_take_an_hour_is_known_after_a_few_tiles() {
        let (times, forecast) = simulate(Hardware::CPU, 36_000, |slice| 0.1 * slice.len() as f64);
        assert!(times.iter().all(|&time| time <= 0.2));
        assert_eq!(forecast.map(|seconds| (seconds / 60.0).round()), Some(60.0));
    }

    #[test]
    fn long_invocations_on_a_gpu_still_fill_it() {
        // It runs 4,096 tiles at once, in 0.15 s.
        let (times, _) = simulate(Hardware::GPU, 57_600, |slice| 0.15 * slice.len().div_ceil(4096) as f64);
        assert!(times.iter().all(|&time| time <= 0.3) && times.iter().sum::<f64>() < 3.5, "{times:?}");
    }

    #[test]
    fn a_wait_for_the_drivers_compiler_gives_no_forecast() {
        for stalled in [0, 1, 9, 73] {
            let cost =
                |slice: Range<usize>| if slice.start == stalled { 3.0 } else { 2e-4 + 1e-7 * slice.len() as f64 };
            assert_eq!(simulate(Hardware::CPU, 57_600, cost).1, None, "at piece {stalled}");
        }
    }

    #[test]
    fn fast_frames_are_timed_again_only_when_they_come_slowly() {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let mut pacer = Pacer { fast: Some(Fast { timed: start, last_frame: start }), ..pacer(Hardware::GPU) };
        assert!(pacer.expects_fast(at(200)));
        assert!((13..100).all(|frame| pacer.expects_fast(at(16 * frame))));
        assert!(!pacer.expects_fast(at(2000)));
    }
}
