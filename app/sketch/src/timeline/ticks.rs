//! The times of a clip's steps. A run of regular steps takes no more memory than one.

/// Times this close, in seconds, count as the same.
pub const TIME_EPSILON: f64 = 1e-6;
/// Recorded times are rounded to this many parts of a step, so that they can be written exactly.
const SUBSTEPS: f64 = 1000.0;

/// When a step of a simulation, or a frame of any other sketch, takes place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    pub time: f64,
    /// The seconds that the step covers, as the shader gets them.
    pub delta: f32,
}

impl Tick {
    pub fn new(time: f64, delta: f64) -> Self {
        Self { time, delta: delta as f32 }
    }

    /// The first tick after `time`, of those that come `rate` times a second from time 0.
    pub fn regular_after(time: f64, rate: f64) -> Self {
        let next = (steps_up_to(time, rate) + 1.0) / rate;
        let is_whole_step = ((next - time) * rate - 1.0).abs() < 1.0 / SUBSTEPS;
        Self::new(next, if is_whole_step { rate.recip() } else { next - time })
    }
}

/// The number of the last regular step at or before `time`.
fn steps_up_to(time: f64, rate: f64) -> f64 {
    ((time + TIME_EPSILON) * rate).floor()
}

/// A time in steps of `rate`, as a take holds it.
pub(super) fn position(time: f64, rate: f64) -> f64 {
    (time * rate * SUBSTEPS).round() / SUBSTEPS + 0.0
}

/// The nearest time that a take with this rate can hold.
pub fn recordable(time: f64, rate: f64) -> f64 {
    position(time, rate) / rate
}

/// Ticks in order of time. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ticks {
    /// The step rate when they were recorded.
    pub rate: f64,
    /// The index and the first tick of each run. Its other ticks follow at the rate.
    runs: Vec<(usize, Tick)>,
    count: usize,
}

impl Ticks {
    pub(super) fn new(rate: f64, first: Tick) -> Self {
        Self { rate, runs: vec![(0, first)], count: 1 }
    }

    pub(super) fn push(&mut self, tick: Tick) {
        if self.at(self.count) != tick {
            self.runs.push((self.count, tick));
        }
        self.count += 1;
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.runs[..])
    }

    pub(super) fn get(&self, index: usize) -> Option<Tick> {
        (index < self.count).then(|| self.at(index))
    }

    /// Beyond the end, the last run goes on.
    pub(super) fn at(&self, index: usize) -> Tick {
        let (start, first) = self.runs[self.runs.partition_point(|(start, _)| *start <= index) - 1];
        match index - start {
            0 => first,
            later => Tick::new((steps_up_to(first.time, self.rate) + later as f64) / self.rate, self.rate.recip()),
        }
    }

    /// The number of ticks at or before `time`.
    pub(super) fn count_up_to(&self, time: f64) -> usize {
        let begun = self.runs.partition_point(|(_, first)| first.time <= time + TIME_EPSILON);
        let Some((start, first)) = self.runs[..begun].last() else { return 0 };
        let later = steps_up_to(time, self.rate) - steps_up_to(first.time, self.rate);
        (start + 1).saturating_add(later as usize).min(self.runs.get(begun).map_or(self.count, |(next, _)| *next))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_come_back_as_they_were_given_and_are_found_by_time() {
        for seed in 0..30 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let rate = [60.0, 29.97, 1000.0][rng.usize(..3)];
            let mut given = vec![Tick::new(recordable(rng.f64() - 0.5, rate), 0.01)];
            let mut ticks = Ticks::new(rate, given[0]);
            for index in 0..300 {
                let time = given[index].time;
                let irregular = Tick::new(recordable(time + 0.002 + rng.f64() / 9.0, rate), rng.f64());
                given.push(if rng.u8(..20) == 0 { irregular } else { Tick::regular_after(time, rate) });
                ticks.push(given[index + 1]);
            }
            assert_eq!(Vec::from_iter((0..).map_while(|index| ticks.get(index))), given, "seed {seed}");
            for (index, tick) in given.iter().enumerate() {
                let counts = [tick.time - 2.0 * TIME_EPSILON, tick.time].map(|time| ticks.count_up_to(time));
                assert_eq!(counts, [index, index + 1], "seed {seed}");
            }
            assert_eq!([f64::MIN, f64::MAX].map(|time| ticks.count_up_to(time)), [0, given.len()]);
        }
    }
}
