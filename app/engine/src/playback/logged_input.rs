//! What the user has done lately, from which a take and keyframes can be made after the fact.

use shadepad_sketch::gestures::GestureUse;
use shadepad_sketch::plan::{Control, Plan, Simulation};
use shadepad_sketch::timeline::{Easing, Keyframe, Take, Timeline, Tracks};

use super::input_log::{InputLog, LoggedValue};

/// Between changes that are further apart than so many seconds, the control has stood still.
const LONGEST_GLIDE: f64 = 0.2;
/// How far the simplified curve may lie from the logged values, as a fraction of the control's range.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct LoggedInput<'a> {
    pub(super) log: &'a InputLog,
    pub(super) plan: Option<&'a Plan>,
    pub(super) timeline: &'a Timeline,
}

impl<'a> LoggedInput<'a> {
    /// The steps that were played with the real pointer and keyboard, and are in no take.
    pub fn gestures(self) -> &'a Take {
        &self.log.gestures
    }

    /// The take as the window plays it: with the gestures on top, and without the rest of a clip that they interrupted.
    pub fn laid_over(self, take: &Take) -> Take {
        let mut take = take.overlaid(self.gestures());
        if let Some(rest) = self.interrupted_rest() {
            take.remove(rest);
        }
        take
    }

    /// The span from the last of the gestures to the end of the saved clip that they have interrupted.
    fn interrupted_rest(self) -> Option<[f64; 2]> {
        // A recording takes over for as long as it lasts, and the old take goes on after it.
        let ([_, end], until) = self.gestures().span().zip(self.log.taken_over_until)?;
        (end < until && until < f64::MAX).then_some([end, until])
    }

    /// The time of the saved take's first gesture, other than hovering, that [`Self::laid_over`] leaves out.
    pub fn first_displaced_press(self) -> Option<f64> {
        let (presses, gestures) = (self.plan?.gesture_use().presses(), self.log.gestures_beside(self.timeline));
        let [from, to] = self.interrupted_rest().unwrap_or_default();
        let mut saved = self.timeline.take.clips().flat_map(|clip| clip.activity(f64::MIN, presses));
        saved.find(|time| gestures.clip_at(*time).is_some() || (from..to).contains(time))
    }

    /// Whether a simulation has run at another size before the user chose its present one.
    pub fn has_resizes(self) -> bool {
        self.log.has_chosen_size && self.log.screens.entries().len() > 1
    }

    /// Whether the sketch reads any of the gestures.
    pub fn has_gestures(self) -> bool {
        self.plan.is_some_and(|plan| self.gestures().has_activity(f64::MIN, plan.gesture_use()))
    }

    /// Like [`Self::has_gestures`], without mere hovering.
    pub fn has_presses(self) -> bool {
        let presses = self.plan.map(Plan::gesture_use).map(GestureUse::presses);
        presses.is_some_and(|presses| self.log.gestures_beside(self.timeline).has_activity(f64::MIN, presses))
    }

    /// Whether controls have moved in a way that [`Self::tracks`] would keep.
    pub fn has_moves(self) -> bool {
        self.moved_controls().next().is_some()
    }

    /// A simulation's log spans its whole run. There, moves of a control that only changes the display count as tuning,
    /// and are left out.
    pub fn moved_controls(self) -> impl Iterator<Item = &'a Control> {
        let moved = self.log.values.iter().filter_map(move |(name, changes)| {
            let control = self.plan?.control(name)?;
            // That a control has begun to follow keyframes or cues is no move of the user's.
            let is_move =
                |(_, value): &(f64, Option<LoggedValue>)| value.is_some() || !self.timeline.has_keyframes(control);
            changes.entries().iter().skip(1).any(is_move).then_some(control)
        });
        moved.filter(move |control| {
            let is_performed =
                |it: &Simulation| control.is_camera || (it.has_control(&control.name) && !control.is_compiled_in());
            self.plan.and_then(|plan| plan.simulation.as_ref()).is_none_or(is_performed)
        })
    }

    /// The tracks of the controls that have moved, with keyframes from each one's first move to its last.
    pub fn tracks(self) -> Tracks {
        let Self { log, plan: Some(plan), timeline } = self else { return Tracks::new() };
        let (mut tracks, step) = (Tracks::new(), timeline.step_rate(plan).nominal().recip());
        for control in self.moved_controls() {
            let numbers = |setting: &Option<LoggedValue>, time: f64| match setting {
                Some(setting) if control.fits(&setting.numbers) => setting.numbers.clone(),
                _ => timeline.animate(control, &control.default, time).unwrap_or_else(|| control.default.clone()),
            };
            let mut points = Vec::new();
            for [(since, old), (time, new)] in log.values[&control.name].entries().array_windows() {
                if time - since > LONGEST_GLIDE.max(step) {
                    points.push((time - step, numbers(old, time - step)));
                }
                points.push((*time, numbers(new, *time)));
            }
            for index in 0..control.default.len() {
                let keyframe = |(time, numbers): &(f64, Vec<f64>)| {
                    Keyframe::new(timeline.tempo.beat(*time), numbers[index], Easing::default_for(control))
                };
                let keyframes = Vec::from_iter(points.iter().map(keyframe));
                let [first, .., last] = keyframes[..] else { continue };
                if keyframes.iter().all(|keyframe| keyframe.value == first.value) {
                    continue;
                }
                let ([low, high], beats) = (control.reach(index), [first.beat, last.beat]);
                let mut track = timeline.track(control, index).cloned().unwrap_or_default();
                track.replace(beats, keyframes);
                track.simplify(beats, TOLERANCE * (high - low).abs());
                tracks.insert(timeline.name_of(control, index), track);
            }
        }
        tracks
    }
}
