//! Turns the input log into a take and keyframes, after the fact.

use shadepad_sketch::plan::{Control, Plan, Simulation};
use shadepad_sketch::timeline::{Easing, Keyframe, Timeline, Tracks};

use super::input_log::{InputLog, Setting};

/// Between changes that are further apart than so many seconds, the control has stood still.
const LONGEST_GLIDE: f64 = 0.2;
/// How far the simplified curve may lie from the logged values, as a fraction of the control's range.
const TOLERANCE: f64 = 1e-4;

/// The controls that have moved. In a simulation, whose log spans the whole run, the moves of a control that only changes
/// the look were the search for a value, and no performance.
pub(super) fn moved_controls<'a>(log: &'a InputLog, plan: &'a Plan) -> impl Iterator<Item = &'a Control> {
    let moved = log.values.iter().filter(|(_, changes)| changes.entries().len() > 1);
    moved.filter_map(|(name, _)| plan.control(name)).filter(|control| {
        let is_performed =
            |it: &Simulation| control.is_camera || (it.has_control(&control.name) && !control.is_compiled_in());
        plan.simulation.as_ref().is_none_or(is_performed)
    })
}

/// The tracks of the controls that have moved, with keyframes from each one's first move to its last.
pub(super) fn tracks(log: &InputLog, plan: &Plan, timeline: &Timeline) -> Tracks {
    let (mut tracks, step) = (Tracks::new(), timeline.step_rate(plan).nominal().recip());
    for control in moved_controls(log, plan) {
        let numbers = |setting: &Option<Setting>, time: f64| match setting {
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
