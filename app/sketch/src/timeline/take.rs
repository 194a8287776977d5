//! A take: recorded input that plays in place of the pointer and the keyboard.

use std::sync::Arc;

use super::clip::Clip;
use super::ticks::{TIME_EPSILON, Tick};
use crate::gestures::{GestureUse, Gestures};
use crate::model::StepRate;

/// Clips in order of time, which do not overlap. Copies share their clips, so a take is cheap to copy and to compare.
#[derive(Clone, Debug, Default)]
pub struct Take(Vec<Arc<Clip>>);

impl PartialEq for Take {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| is_same(a, b))
    }
}

fn is_same(a: &Arc<Clip>, b: &Arc<Clip>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}

impl Take {
    /// This is over nine hours at 60 steps a second.
    pub const MAX_STEPS: usize = 2_000_000;

    /// A take that only puts the pointer where `gestures` has left it, from time 0 on.
    pub fn resting(gestures: &Gestures) -> Self {
        let rate = StepRate::DEFAULT;
        Self(vec![Clip::new(rate, -rate.recip(), Tick::new(0.0, rate.recip()), gestures.at_rest()).into()])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it goes on after time 0.
    pub fn has_length(&self) -> bool {
        self.span().is_some_and(|[_, end]| end > 0.0)
    }

    pub fn clips(&self) -> impl DoubleEndedIterator<Item = &Clip> {
        self.0.iter().map(|clip| &**clip)
    }

    pub fn span(&self) -> Option<[f64; 2]> {
        Some([self.0.first()?.start(), self.0.last()?.end()])
    }

    pub fn step_count(&self) -> usize {
        self.clips().map(Clip::step_count).sum()
    }

    pub fn clip_at(&self, time: f64) -> Option<&Clip> {
        self.clip_before(time).filter(|clip| clip.contains(time))
    }

    /// The last clip that starts before `time`.
    pub fn clip_before(&self, time: f64) -> Option<&Clip> {
        self.0[..self.0.partition_point(|clip| clip.start() + TIME_EPSILON < time)].last().map(|clip| &**clip)
    }

    /// The first clip that ends after `time`.
    pub fn clip_after(&self, time: f64) -> Option<&Clip> {
        self.0.get(self.0.partition_point(|clip| clip.end() <= time + TIME_EPSILON)).map(|clip| &**clip)
    }

    /// The step after the one at `time`, in a simulation that runs at `rate` and would otherwise take `own`.
    pub fn tick_after(&self, time: f64, own: Tick, rate: f64) -> Tick {
        let clip = self.clip_after(time).filter(|clip| clip.start() + TIME_EPSILON < own.time && clip.sets_steps(rate));
        clip.and_then(|clip| clip.tick_after(time)).unwrap_or(own)
    }

    /// The gestures for a step. After a clip they stay where it left them, with nothing held. `None` before the first.
    pub fn gestures(&self, tick: Tick) -> Option<Gestures> {
        let clip = self.clip_before(tick.time)?;
        Some(if clip.contains(tick.time) { clip.gestures(tick) } else { clip.last_gestures().at_rest() })
    }

    /// The same, and before the first clip the gestures are where it begins, as with keyframes. A simulation gets none
    /// there, since a pointer that rests may still paint.
    pub fn held_gestures(&self, tick: Tick) -> Option<Gestures> {
        self.gestures(tick).or_else(|| Some(self.0.first()?.first_gestures().at_rest()))
    }

    /// Whether anything that the sketch would notice happens after `time`.
    pub fn has_activity(&self, time: f64, used: GestureUse) -> bool {
        self.clips().any(|clip| clip.activity(time, used).next().is_some())
    }

    /// Puts a clip in place of whatever the take has in its span, and joins it to a clip that it continues.
    pub fn insert(&mut self, clip: impl Into<Arc<Clip>>) {
        let clip = clip.into();
        self.remove(clip.span());
        let index = self.0.partition_point(|other| other.start() < clip.start());
        self.0.insert(index, clip);
        for first in (index.saturating_sub(1)..=index).rev() {
            if self.0.get(first + 1).is_some_and(|next| self.0[first].is_continued_by(next)) {
                let next = self.0.remove(first + 1);
                Arc::make_mut(&mut self.0[first]).append(&next);
            }
        }
    }

    /// Removes the time after `from`, up to `to`.
    pub fn remove(&mut self, [from, to]: [f64; 2]) {
        let overlaps = |clip: &Clip| clip.start() + TIME_EPSILON < to && from + TIME_EPSILON < clip.end();
        let Some(first) = self.0.iter().position(|clip| overlaps(clip)) else { return };
        let cut = Vec::from_iter(self.0.extract_if(first.., |clip| overlaps(clip)));
        let rests = cut.iter().flat_map(|clip| [[f64::MIN, from], [to, f64::MAX]].map(|span| clip.slice(span)));
        self.0.splice(first..first, rests.flatten().map(Arc::new));
    }

    /// A copy in which `other` replaces whatever it overlaps.
    pub fn overlaid(&self, other: &Self) -> Self {
        let mut take = self.clone();
        for clip in &other.0 {
            take.insert(Arc::clone(clip));
        }
        take
    }

    /// The clips that `other` lacks.
    pub fn clips_not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Clip> {
        self.0.iter().filter(|clip| !other.0.iter().any(|it| is_same(it, clip))).map(|clip| &**clip)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A drag at 10 steps a second, whose x is the step's number. It begins with a press.
    pub(in crate::timeline) fn drag(steps: std::ops::RangeInclusive<u32>, y: f64) -> Take {
        let (mut take, mut gestures) = (Take::default(), Gestures { screen: [100, 100], ..Gestures::default() });
        gestures.pointer.press([f64::from(*steps.start()), y]);
        for step in steps.map(f64::from) {
            gestures.pointer.move_to([step, y]);
            take.insert(Clip::new(10.0, (step - 1.0) / 10.0, Tick::new(step / 10.0, 0.1), gestures.clone()));
            gestures.end_frame();
        }
        take
    }

    fn drag_at(take: &Take, time: f64, delta: f64) -> Option<[f64; 4]> {
        let drag = take.gestures(Tick::new(time, delta))?.pointer_on([200, 100]).drag();
        Some(drag.map(|number| (number * 1e6).round() / 1e6))
    }

    #[test]
    fn a_take_plays_at_any_rate_and_size_with_each_press_once_and_then_lets_go() {
        let take = drag(10..=20, 7.0);
        assert_eq!(take.clips().count(), 1);
        let played = [(0.5, 0.1), (1.0, 0.1), (1.05, 0.05), (1.2, 0.3), (1.5, 0.3), (9.0, 0.1)];
        let wanted =
            [[20., 7., 20., 7.], [21., 7., 20., -7.], [24., 7., 20., 7.], [30., 7., 20., -7.], [40., 7., -20., -7.]];
        let [before, rest @ ..] = played.map(|(time, delta)| drag_at(&take, time, delta));
        assert_eq!((before, rest), (None, wanted.map(Some)));
    }

    #[test]
    fn a_step_takes_16_bytes_if_the_pointer_moves_and_none_if_it_rests() {
        let bytes = |take: &Take| take.clips().map(Clip::bytes).sum::<usize>();
        let mut take = drag(1..=1100, 7.0);
        assert_eq!(bytes(&take) - bytes(&drag(1..=100, 7.0)), 16_000);
        let (before, last) = (bytes(&take), take.clips().last().unwrap().last_gestures());
        for step in (1101..2000).map(f64::from) {
            take.insert(Clip::new(10.0, (step - 1.0) / 10.0, Tick::new(step / 10.0, 0.1), last.clone()));
        }
        assert_eq!((bytes(&take), take.step_count()), (before, 1999));
    }

    #[test]
    fn recording_over_a_take_replaces_only_that_time() {
        let mut take = drag(10..=40, 7.0).overlaid(&drag(20..=29, 50.0));
        let heights = |take: &Take| [1.9, 2.0, 2.9, 3.0].map(|time| drag_at(take, time, 0.1).unwrap()[1]);
        assert_eq!((heights(&take), take.step_count()), ([7.0, 50.0, 50.0, 7.0], 31));
        take.remove([1.9, 2.9]);
        assert_eq!(Vec::from_iter(take.clips().map(Clip::span)), [[0.9, 1.9], [2.9, 4.0]]);
        assert_eq!(heights(&take), [7.0; 4]);
    }

    #[test]
    fn interrupting_an_even_clip_between_its_ticks_leaves_its_drag_held_up_to_there() {
        let (mut take, mut gestures) = (Take::default(), Gestures { screen: [100, 100], ..Gestures::default() });
        gestures.pointer.press([0.0, 7.0]);
        for step in [4.0, 8.0, 12.0, 16.0] {
            gestures.pointer.move_to([step, 7.0]);
            let clip = Clip::new(10.0, (step - 4.0) / 10.0, Tick::new(step / 10.0, 0.4), gestures.clone());
            take.insert(clip.even_if(true));
            gestures.end_frame();
        }
        let interrupted = take.overlaid(&drag(11..=20, 50.0));
        for time in [0.8, 0.9, 1.0] {
            assert_eq!(drag_at(&interrupted, time, 0.1), drag_at(&take, time, 0.1), "at {time} s");
        }
        assert_eq!(drag_at(&interrupted, 1.1, 0.1).unwrap()[1], 50.0);
    }

    #[test]
    fn a_simulation_takes_the_recorded_steps_unless_its_own_are_nearly_the_same() {
        let times = |take: &Take, rate: f64| {
            let next = |&time: &f64| Some(take.tick_after(time, Tick::regular_after(time, rate), rate).time);
            Vec::from_iter(std::iter::successors(Some(0.0), next).take_while(|&time| time < 0.7))
        };
        let mut slow = Take::default();
        for [start, time] in [[0.1, 0.2], [0.2, 0.5]] {
            slow.insert(Clip::new(10.0, start, Tick::new(time, time - start), Gestures::default()));
        }
        assert_eq!(times(&slow, 10.0), [0.0, 0.1, 0.2, 0.5, 0.6]);
        assert_eq!(times(&slow, 8.0), [0.0, 0.2, 0.5, 0.625]);
        assert_eq!(times(&drag(1..=9, 0.0), 8.0), [0.0, 0.125, 0.25, 0.375, 0.5, 0.625]);
    }
}
