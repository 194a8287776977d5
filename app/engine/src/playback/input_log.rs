//! What the user has given a sketch while it played, by time. Rewinding replays it, and a take can be made from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::gestures::GestureUse;
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::timeline::{Clip, TIME_EPSILON, Take, Tick, Timeline};

use crate::player::{Date, FrameInput};

/// The date is logged again once it is so many seconds away from what the last entry implies.
const DATE_TOLERANCE: f64 = 0.05;

/// So many changes of each control are kept, however small the budget of memory.
const FEW_VALUES: usize = 4096;

/// A value that changes now and then. The first entry holds for all earlier times.
pub(super) struct Changes<T>(Vec<(f64, T)>);

impl<T> Default for Changes<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Changes<T> {
    pub(super) fn entries(&self) -> &[(f64, T)] {
        &self.0
    }

    fn at(&self, time: f64) -> Option<&T> {
        self.0[..self.0.partition_point(|(since, _)| *since <= time + TIME_EPSILON)].last().map(|(_, value)| value)
    }

    /// Says whether the value at `time` was another. If so, all later entries are dropped.
    fn set(&mut self, time: f64, value: T) -> bool {
        if self.at(time) == Some(&value) {
            return false;
        }
        let is_first = self.0.is_empty();
        self.forget_from(time);
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((if is_first { f64::MIN } else { time }, value));
        }
        !is_first
    }

    /// Says whether there were such entries.
    fn forget_from(&mut self, time: f64) -> bool {
        self.0.drain(self.0.partition_point(|(since, _)| *since < time - TIME_EPSILON)..).count() > 0
    }

    fn forget_before(&mut self, time: f64) {
        self.0.drain(..self.0.partition_point(|(since, _)| *since <= time).saturating_sub(1));
        if let Some((since, _)) = self.0.first_mut() {
            *since = f64::MIN;
        }
    }
}

/// A value that the user has given a control.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LoggedValue {
    pub numbers: Vec<f64>,
    /// It has taken the place of the control's keyframes.
    pub is_override: bool,
}

impl LoggedValue {
    /// `None` if the control has its default, or follows its keyframes. Neither is logged, so that edits to them apply.
    fn of(control: &Control, controls: &Controls) -> Option<Self> {
        let is_override = controls.overridden.contains(&control.name);
        let numbers = controls.without_keyframes(control)?;
        (is_override || !controls.timeline.has_keyframes(control))
            .then(|| Self { numbers: numbers.into(), is_override })
    }
}

#[derive(Default)]
pub(super) struct InputLog {
    /// The steps that were played with the real pointer and keyboard.
    pub gestures: Take,
    /// By control.
    pub values: BTreeMap<String, Changes<Option<LoggedValue>>>,
    pub(super) screens: Changes<[u32; 2]>,
    /// The user has chosen a size. Any other change is that of a window which has only just opened.
    pub has_chosen_size: bool,
    /// The date that time 0 would have had.
    dates: Changes<Date>,
    /// The timeline when it was last compared.
    timeline: Arc<Timeline>,
    /// Up to this time the user has taken over from the saved take.
    pub taken_over_until: Option<f64>,
}

/// How much of the saved take the user's gestures replace.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// Only the step that is logged in its place.
    Step,
    /// All up to this time.
    Until(f64),
    /// The rest of the clip that is playing.
    Clip,
}

/// How the timeline differs from what it was.
#[derive(Default)]
pub(super) struct TimelineChange {
    /// The time after which the gestures are others.
    pub gestures_after: Option<f64>,
    pub has_other_edits: bool,
}

impl InputLog {
    /// Forgets all input.
    pub(super) fn clear(&mut self) {
        *self =
            Self { timeline: Arc::clone(&self.timeline), taken_over_until: self.taken_over_until, ..Self::default() };
    }

    /// The gestures that [`Self::sync_with`] will leave. The log learns of a new take only with the next frame.
    pub(super) fn gestures_beside(&self, timeline: &Timeline) -> Take {
        let mut gestures = self.gestures.clone();
        for clip in timeline.take.clips_not_in(&self.timeline.take) {
            gestures.remove(clip.span());
        }
        gestures
    }

    /// Where the saved take has gained a clip, that replaces the logged gestures.
    pub(super) fn sync_with(&mut self, timeline: &Arc<Timeline>) -> TimelineChange {
        if Arc::ptr_eq(&self.timeline, timeline) {
            return TimelineChange::default();
        }
        let left = self.gestures_beside(timeline);
        let old = std::mem::replace(&mut self.timeline, Arc::clone(timeline));
        let has_other_edits = Timeline { take: timeline.take.clone(), ..Timeline::clone(&old) } != **timeline;
        if old.take == timeline.take {
            return TimelineChange { gestures_after: None, has_other_edits };
        }
        let before = old.take.overlaid(&self.gestures);
        self.gestures = left;
        let after = timeline.take.overlaid(&self.gestures);
        let changed = before.clips_not_in(&after).chain(after.clips_not_in(&before));
        TimelineChange { gestures_after: changed.map(Clip::start).reduce(f64::min), has_other_edits }
    }

    /// Whether the real pointer and keyboard should replace what was recorded after `time`.
    ///
    /// A press does that. Hovering does only if no press would be lost, as the pointer also crosses the image by chance.
    pub(super) fn is_interrupted(&self, time: f64, live: &Interaction, used: GestureUse) -> bool {
        let is_saved = self.timeline.take.clip_at(time).is_some() && !live.is_recording;
        let has_presses = || self.gestures.has_activity(time, used.presses());
        (used.buttons && live.is_pressing)
            || (used.keyboard && live.is_typing)
            || (used.hover && live.has_moved && !is_saved && !has_presses())
    }

    /// Whether the steps from `time` on hold nothing but their times. Presses count even if the present code reads none,
    /// and an idle step counts if it overrides the saved take.
    pub(super) fn is_idle_from(&self, time: f64, plan: &Plan) -> bool {
        let used = GestureUse { hover: plan.gesture_use().hover, ..GestureUse::ALL };
        let is_held = self.gestures.gestures(Tick::new(time, 0.0)).is_some_and(|it| it != it.at_rest());
        let mut triggers = self.values.iter().filter(|(name, _)| plan.control(name).is_some_and(Control::is_trigger));
        let has_fired = triggers.any(|(_, changes)| {
            changes.entries().iter().any(|(since, value)| value.is_some() && *since >= time - TIME_EPSILON)
        });
        !(is_held
            || has_fired
            || self.gestures.has_activity(time, used)
            || self.timeline.take.clip_after(time).is_some())
    }

    /// Drops the logged gestures from `time` on, and gives the user the saved take's place for `extent`. While
    /// recording, that lasts until the recording ends.
    pub(super) fn take_over(&mut self, time: f64, extent: Extent, live: &Interaction) {
        self.gestures.remove([time, f64::MAX]);
        let earlier = self.taken_over_until;
        self.taken_over_until = match extent {
            _ if live.is_recording => Some(f64::MAX),
            Extent::Step => earlier,
            Extent::Until(end) => Some(earlier.map_or(end, |earlier| earlier.max(end))),
            Extent::Clip => {
                let clip = self.timeline.take.clip_after(time).filter(|clip| clip.start() <= time + TIME_EPSILON);
                clip.map(Clip::end).or(earlier)
            }
        };
    }

    /// The time from which recorded gestures play, of those that end after `time`.
    pub(super) fn next_recording(&self, time: f64) -> f64 {
        let until = self.taken_over_until.unwrap_or(f64::MIN);
        let saved = self.timeline.take.clip_after(until.max(time)).map(|clip| clip.start().max(until));
        self.gestures.clip_after(time).map(Clip::start).into_iter().chain(saved).fold(f64::MAX, f64::min)
    }

    /// Beyond the length that a take may have, the older half of the log is dropped.
    pub(super) fn add_gestures(&mut self, clip: Clip) {
        self.gestures.insert(clip);
        if self.gestures.step_count() >= Take::MAX_STEPS
            && let Some([start, end]) = self.gestures.span()
        {
            self.forget_before(start.midpoint(end));
        }
    }

    pub(super) fn forget_before(&mut self, time: f64) {
        self.gestures.remove([f64::MIN, time]);
        self.dates.forget_before(time);
        for changes in self.values.values_mut() {
            changes.forget_before(time);
        }
    }

    /// Drops the older half of the values if the log takes more than `budget`, as under a controller that never rests.
    pub(super) fn keep_within(&mut self, budget: u64) {
        let longest = self.values.values().map(Changes::entries).max_by_key(|entries| entries.len());
        if let Some(entries) = longest.filter(|entries| entries.len() > FEW_VALUES && self.bytes() > budget) {
            let middle = entries[entries.len() / 2].0;
            for changes in self.values.values_mut() {
                changes.forget_before(middle);
            }
        }
    }

    /// Logs the controls that `is_wanted`, from `time` on. Says whether that changes one that the state depends on.
    pub(super) fn note_values(
        &mut self,
        time: f64,
        (plan, controls): (&Plan, &Controls),
        is_wanted: impl Fn(&Control) -> bool,
    ) -> bool {
        let mut has_changed = false;
        for control in plan.controls.values().filter(|control| control.is_adjustable && is_wanted(control)) {
            if !self.values.contains_key(&control.name) {
                // A trigger has not been firing since the start.
                let first = if control.is_trigger() { vec![(f64::MIN, None)] } else { Vec::new() };
                self.values.insert(control.name.clone(), Changes(first));
            }
            if let Some(changes) = self.values.get_mut(&control.name) {
                has_changed |= changes.set(time, LoggedValue::of(control, controls)) && is_replayed(control, plan);
            }
        }
        has_changed
    }

    /// Logs the controls that differ between two inputs.
    pub(super) fn note_edits(&mut self, time: f64, plan: &Plan, [old, new]: [&Controls; 2]) -> bool {
        !old.has_same_values_as(new)
            && self.note_values(time, (plan, new), |control| {
                LoggedValue::of(control, old) != LoggedValue::of(control, new)
            })
    }

    /// Says whether that changes a size that the state depends on.
    pub(super) fn note_screen(&mut self, time: f64, plan: &Plan, screen: [u32; 2]) -> bool {
        plan.simulation.as_ref().is_some_and(|it| it.depends_on_screen) && self.screens.set(time, screen)
    }

    pub(super) fn note_date(&mut self, time: f64, date: Date) {
        let at_zero = date.after(-time);
        if self.dates.at(time).is_none_or(|known| known.seconds_since(at_zero).abs() > DATE_TOLERANCE) {
            self.dates.set(time, at_zero);
        }
    }

    /// Says whether the size has changed at or after `time`.
    pub(super) fn forget_screens_from(&mut self, time: f64) -> bool {
        self.screens.forget_from(time)
    }

    /// Forgets the sizes, and the values but for those that count as gestures: the camera's moves, and triggers.
    pub(super) fn forget_settings(&mut self, plan: &Plan) {
        self.values.retain(|name, _| plan.control(name).is_some_and(|it| it.is_camera || it.is_trigger()));
        self.screens = Changes::default();
    }

    /// Gives `input` the size, the date and the values that the state had at `time`. Says whether a value was another.
    pub(super) fn apply(&self, time: f64, plan: &Plan, input: &mut FrameInput) -> bool {
        if plan.simulation.as_ref().is_some_and(|simulation| simulation.depends_on_screen) {
            input.screen = self.screens.at(time).copied().unwrap_or(input.screen);
        }
        input.date = self.dates.at(time).map_or(input.date, |at_zero| at_zero.after(input.clock.time));
        let (controls, mut has_other_values) = (&mut input.controls, false);
        controls.release_triggers();
        for (name, changes) in &self.values {
            let Some(control) = plan.control(name).filter(|control| is_replayed(control, plan)) else { continue };
            let is_valid = |it: &&LoggedValue| {
                control.fits(&it.numbers) && (it.is_override || !controls.timeline.has_keyframes(control))
            };
            let logged = changes.at(time).and_then(Option::as_ref).filter(is_valid);
            if logged == LoggedValue::of(control, controls).as_ref() {
                continue;
            }
            has_other_values |= !control.is_trigger();
            match logged {
                Some(setting) if control.is_trigger() => controls.fire(control, setting.numbers.clone()),
                Some(setting) => controls.override_with(control, setting.numbers.clone()),
                None => {
                    controls.values.reset(control);
                    controls.overridden.remove(name);
                }
            }
        }
        has_other_values
    }

    /// The memory that the steps, the gestures and the values take.
    pub(super) fn bytes(&self) -> u64 {
        let values = self.values.values().map(Changes::entries).map(|entries| {
            let numbers =
                entries.last().and_then(|(_, value)| value.as_ref()).map_or(0, |it| size_of_val(&it.numbers[..]));
            size_of_val(entries) + entries.len() * numbers
        });
        self.gestures.clips().map(Clip::bytes).chain(values).sum::<usize>() as u64
    }
}

/// Whether a control's logged values apply when a step is taken again. One that only changes how the state is shown
/// keeps its current value, and one that is compiled in counts as code.
fn is_replayed(control: &Control, plan: &Plan) -> bool {
    !control.is_compiled_in()
        && (control.is_trigger() || plan.simulation.as_ref().is_some_and(|it| it.has_control(&control.name)))
}

/// What the user is doing with the real pointer and keyboard.
pub(super) struct Interaction {
    pub is_pressing: bool,
    pub is_typing: bool,
    pub has_moved: bool,
    pub is_recording: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_never_rest_stay_within_the_budget_and_keep_their_latest_changes() {
        let (mut log, budget) = (InputLog::default(), 1 << 20);
        let value = |number: u32| Some(LoggedValue { numbers: vec![number.into()], is_override: false });
        for frame in 0..100_000 {
            log.values.entry("gain".into()).or_default().set(frame.into(), value(frame));
            log.keep_within(budget);
        }
        assert!((budget / 3..=budget).contains(&log.bytes()), "{}", log.bytes());
        assert_eq!(log.values["gain"].at(99_000.0), Some(&value(99_000)));
    }
}
