//! Turns the moves of controls into keys while the sketch plays, whatever it is that moves them.
//!
//! A take lasts from a number's first move to its last, and replaces only the keys in between.

use std::collections::BTreeMap;

use super::state::Controls;
use crate::plan::{Control, Plan};
use crate::timeline::{Easing, Key, Timeline};

/// A knob has no moment of release, so a take ends when it has rested for so many seconds.
const REST: f64 = 1.0;
/// How far the thinned curve may lie from the moves, as a share of the control's range.
const TOLERANCE: f64 = 0.005;

#[derive(Default)]
pub struct Recorder {
    pub is_armed: bool,
    /// By track.
    takes: BTreeMap<String, Take>,
    last: Option<Glimpse>,
}

/// The controls at the last look.
struct Glimpse {
    beat: f64,
    controls: Controls,
}

struct Take {
    control: String,
    /// The beats of its first key and its last.
    span: [f64; 2],
    tolerance: f64,
}

impl Recorder {
    pub fn is_taking(&self) -> bool {
        !self.takes.is_empty()
    }

    /// Before each frame. `is_held` says that a control may be in the user's hand. Says whether it changed keys.
    pub fn listen(
        &mut self,
        plan: &Plan,
        controls: &mut Controls,
        time: f64,
        timeline: &mut Timeline,
        is_held: bool,
    ) -> bool {
        let beat = controls.timeline.tempo.beat(time);
        let mut has_changed = false;
        match self.last.take().filter(|last| last.beat <= beat) {
            Some(last) => {
                for control in plan.controls.iter().filter(|control| control.is_adjustable) {
                    let keyed = controls.keyed_value(control, &last.controls.overridden);
                    let pairs = keyed
                        .or(last.controls.without_keyframes(control))
                        .unwrap_or(&control.default)
                        .iter()
                        .zip(controls.value(control));
                    let has_moved =
                        |(_, (a, b)): &(usize, (&f64, &f64))| **a as f32 != **b as f32 && (*a + *b).is_finite();
                    for (index, (&before, &now)) in pairs.enumerate().filter(has_moved) {
                        self.note(control, index, [(last.beat, before), (beat, now)], timeline);
                        has_changed = true;
                    }
                }
            }
            None => has_changed = self.stop(controls, timeline),
        }
        let rested = beat - controls.timeline.tempo.beat(REST);
        has_changed |= self.finish(controls, timeline, |take| take.span[1] < rested && !is_held);
        self.last = Some(Glimpse { beat, controls: controls.clone() });
        has_changed
    }

    /// Ends every take. Says whether there was one.
    pub fn stop(&mut self, controls: &mut Controls, timeline: &mut Timeline) -> bool {
        self.last = None;
        self.finish(controls, timeline, |_| true)
    }

    /// A move is from one beat and value to another.
    fn note(&mut self, control: &Control, index: usize, motion: [(f64, f64); 2], timeline: &mut Timeline) {
        let (name, easing) = (timeline.name_of(control, index), Easing::usual_for(control));
        let ([from, to], [low, high]) = (motion.map(|(beat, value)| Key { beat, value, easing }), control.reach(index));
        let take = self.takes.entry(name.clone()).or_insert_with(|| Take {
            control: control.name.clone(),
            span: [from.beat; 2],
            tolerance: TOLERANCE * (high - low).abs(),
        });
        let track = timeline.tracks.entry(name).or_default();
        let latest = track.key(take.span[1]).copied();
        track.replace([take.span[1], to.beat], latest.into_iter().chain([from, to]));
        take.span[1] = to.beat;
    }

    fn finish(&mut self, controls: &mut Controls, timeline: &mut Timeline, is_over: impl Fn(&Take) -> bool) -> bool {
        let over = Vec::from_iter(self.takes.extract_if(.., |_, take| is_over(take)));
        for (name, take) in &over {
            timeline.tracks.get_mut(name).into_iter().for_each(|track| track.thin(take.span, take.tolerance));
            controls.overridden.remove(&take.control);
        }
        // A new track would otherwise take the control out of the user's hand.
        controls.overridden.extend(self.takes.values().map(|take| take.control.clone()));
        !over.is_empty()
    }
}
