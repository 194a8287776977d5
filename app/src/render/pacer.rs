//! Keeps a slow frame from holding up the one queue, which the interface needs too.
//!
//! A frame that is known to be fast is submitted whole, and nobody waits for it. Any other is submitted a slice at a
//! time, and each slice is waited for: that times it on every adapter, and the times size the slices that follow.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Gpu, Job, Timer, log_driver_time};
use crate::fault::Result;

/// A frame that takes longer is sliced.
const SLOW: Duration = Duration::from_millis(50);
/// When fast frames come slowly, the cause may lie elsewhere. They are timed again no more often than this.
const RECHECK: Duration = Duration::from_millis(500);
/// Where nothing is known, a slice has at most so many times the pieces of the one before it.
const GROWTH: usize = 4;

#[derive(Default)]
pub(crate) struct Pacer {
    costs: Costs,
    /// `None` while frames are slow or have not been timed.
    fast: Option<Fast>,
}

struct Fast {
    timed: Instant,
    last_frame: Instant,
}

/// In seconds.
#[derive(Default)]
struct Costs {
    /// Of each piece, when it last ran.
    pieces: Vec<Option<f32>>,
    /// The length of the last slice of the step that is under way, and the cost of each of its pieces.
    recent: Option<(usize, f32)>,
}

impl Pacer {
    /// After a change that may have made frames much slower.
    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }

    /// Whether the frame that begins `now` can be submitted whole.
    pub(crate) fn admits_whole(&mut self, now: Instant) -> bool {
        let Some(fast) = &mut self.fast else { return false };
        if now - std::mem::replace(&mut fast.last_frame, now) > SLOW && now - fast.timed > RECHECK {
            self.forget();
        }
        self.fast.is_some()
    }

    /// Runs as much of `job` as fits in `budget`, and at least one piece.
    pub(crate) fn run(
        &mut self,
        gpu: &Gpu,
        job: &mut Job,
        budget: Duration,
        mut timer: Option<&mut Timer>,
    ) -> Result<()> {
        if job.rest().start == 0 {
            self.costs.begin(job.rest().end);
        }
        // What is already in the queue is not the job's time.
        gpu.finish()?;
        let (began, first) = (Instant::now(), job.rest().start);
        while !job.rest().is_empty() {
            let step = job.rest_of_step();
            let count = self.costs.fitting(step.clone(), budget.saturating_sub(began.elapsed()).as_secs_f32());
            if count == 0 && step.start > first {
                return Ok(());
            }
            let (slice, submitted) = (step.start..step.start + count.max(1), Instant::now());
            let mut encoder = gpu.encoder();
            job.encode(gpu, slice.len(), timer.as_deref_mut(), &mut encoder);
            gpu.queue.submit([encoder.finish()]);
            gpu.finish()?;
            self.costs.record(slice.clone(), submitted.elapsed().as_secs_f32(), slice.end == step.end);
        }
        log_driver_time(Duration::from_secs_f32(self.costs.total()), "a frame");
        let now = Instant::now();
        self.fast = (self.costs.total() < SLOW.as_secs_f32()).then_some(Fast { timed: now, last_frame: now });
        Ok(())
    }
}

impl Costs {
    fn begin(&mut self, pieces: usize) {
        if self.pieces.len() != pieces {
            self.pieces = vec![None; pieces];
        }
        self.recent = None;
    }

    /// How many of `pieces` are likely to run within `time`.
    fn fitting(&self, pieces: Range<usize>, mut time: f32) -> usize {
        let (most_unknown, recent_cost) = self.recent.map_or((1, 0.0), |(length, cost)| (GROWTH * length, cost));
        let fits = |(index, cost): &(usize, &Option<f32>)| {
            time -= cost.unwrap_or(0.0).max(recent_cost);
            time > 0.0 && (cost.is_some() || *index < most_unknown)
        };
        self.pieces[pieces].iter().enumerate().take_while(fits).count()
    }

    /// The time is shared out as it was before, which keeps what is known about cheap and costly parts of the picture.
    fn record(&mut self, slice: Range<usize>, time: f32, ends_step: bool) {
        let mean = time / slice.len() as f32;
        self.recent = (!ends_step).then_some((slice.len(), mean));
        let costs = &mut self.pieces[slice];
        let before = costs.iter().copied().sum::<Option<f32>>().filter(|&sum| sum > 0.0);
        for cost in costs {
            *cost = Some(cost.zip(before).map_or(mean, |(cost, before)| time * cost / before));
        }
    }

    fn total(&self) -> f32 {
        self.pieces.iter().flatten().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of each slice of a frame of one step, whose pieces really cost `truth`.
    fn slices(costs: &mut Costs, truth: &[f32], budget: f32) -> Vec<f32> {
        costs.begin(truth.len());
        let (mut start, mut times) = (0, Vec::new());
        while start < truth.len() {
            let end = start + costs.fitting(start..truth.len(), budget).max(1);
            let time = truth[start..end].iter().sum();
            costs.record(start..end, time, end == truth.len());
            times.push(time);
            start = end;
        }
        times
    }

    #[test]
    fn a_cheap_frame_takes_a_few_slices_and_then_one() {
        let mut costs = Costs::default();
        assert_eq!([(); 2].map(|()| slices(&mut costs, &[1e-5; 64], 0.02).len()), [4, 1]);
    }

    #[test]
    fn a_slow_frame_never_overruns_the_budget() {
        let times = slices(&mut Costs::default(), &[0.006; 64], 0.02);
        assert!(times.iter().all(|&time| time <= 0.02) && times.len() == 22, "{times:?}");
    }

    #[test]
    fn a_costly_part_after_a_cheap_one_is_learnt() {
        let (mut costs, truth) = (Costs::default(), [[1e-4; 32], [0.015; 32]].concat());
        let longest = [(); 4].map(|()| slices(&mut costs, &truth, 0.02).into_iter().fold(0.0, f32::max));
        assert!(longest[0] > 0.1 && longest[3] <= 0.02, "{longest:?}");
    }

    #[test]
    fn fast_frames_are_timed_again_only_when_they_come_slowly() {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let mut pacer = Pacer { fast: Some(Fast { timed: start, last_frame: start }), ..Pacer::default() };
        assert!(pacer.admits_whole(at(200)));
        assert!((13..100).all(|frame| pacer.admits_whole(at(16 * frame))));
        assert!(!pacer.admits_whole(at(2000)));
    }
}
