//! Plays a sketch whose frames do not depend on each other. Each is drawn for the playhead's time, with the real pointer
//! and keyboard unless a take plays.

use shadepad_sketch::model::StepRate;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::timeline::{Clip, HeldTarget, TIME_EPSILON, Tick, recordable};

use super::draw::Draw;
use super::input_log::{Extent, InputLog, Interaction};
use super::transport::FrameReason;
use crate::player::FrameInput;
use crate::render::{FrameMode, Passes, Purpose, Reset};

/// The log holds what the user has done since a pause of so many seconds.
const LONGEST_PAUSE: f64 = 10.0;
/// This holds an hour and a half of one slider that never rests.
const LOG_BYTES: u64 = 16 << 20;
const RATE: f64 = StepRate::DEFAULT;

#[derive(Default)]
pub(super) struct Stateless {
    pub log: InputLog,
    /// The time of the latest frame.
    time: Option<f64>,
    /// The time of the latest frame that was logged, unless the playhead has jumped since.
    logged: Option<f64>,
    held: Vec<HeldTarget>,
    /// What remains to be drawn for the frame, with the last first.
    pub queue: Vec<Draw>,
}

impl Stateless {
    /// Queues the frame that `reason` asks for. `before` is what the `live` input was after the last frame.
    pub(super) fn plan_frame(
        &mut self,
        reason: FrameReason,
        plan: &Plan,
        (before, live): (&FrameInput, &mut FrameInput),
        interaction: &Interaction,
    ) {
        let time = live.clock.time;
        let previous = self.time.replace(time);
        let has_jumped = reason == FrameReason::Sought || previous.is_none_or(|previous| time < previous);
        let has_other_take = self.log.sync_with(&live.controls.timeline).gestures_after.is_some();
        if has_jumped {
            (self.logged, self.log.taken_over_until) = (None, None);
            if previous.is_some() && matches!(reason, FrameReason::Sought | FrameReason::Played) {
                live.clock.jump_to(time);
            }
        }
        let mut input = live.clone();
        let take = &live.controls.timeline.take.clone();
        if take.clip_at(time).is_some() && self.log.is_interrupted(time, interaction, plan.gesture_use()) {
            self.log.take_over(time - 2.0 * TIME_EPSILON, Extent::Clip, interaction);
        }
        let is_in_take = take.clip_at(time).is_some() && self.log.taken_over_until.is_none_or(|until| time > until);
        let is_released =
            (has_jumped || has_other_take) && !live.pointer.is_pressed() && self.log.taken_over_until.is_none();
        if (is_in_take || is_released)
            && let Some(gestures) = take.held_gestures(Tick::new(time, live.clock.delta))
        {
            input.set_gestures(&gestures);
            live.continue_from(&gestures);
        }
        if reason == FrameReason::Played
            && !has_jumped
            && let Some(previous) = previous
        {
            self.log_frame(plan, previous, [before, live], (is_in_take, interaction.is_recording));
        }
        live.end_frame();

        let mode = if reason == FrameReason::Played { FrameMode::Next } else { FrameMode::Redraw };
        self.queue = vec![Draw { input, mode, purpose: Purpose::Display, reset: None }];
        let held = live.controls.timeline.held_targets(plan, time);
        let has_other_scenes = std::mem::replace(&mut self.held, held) != self.held;
        if has_other_scenes && (has_jumped || reason != FrameReason::Played) {
            self.queue_held_scenes(live);
        }
    }

    /// Logs a frame if the user has done something in it. `previous` is the time of the frame before it.
    fn log_frame(
        &mut self,
        plan: &Plan,
        previous: f64,
        [before, live]: [&FrameInput; 2],
        (is_in_take, is_recording): (bool, bool),
    ) {
        // A still sketch draws no frames, so the last may be long ago.
        let previous = previous.max(live.clock.time - live.clock.delta);
        let [previous, time] = [previous, live.clock.time].map(|time| recordable(time, RATE));
        let has_gestures = !is_in_take && plan.gesture_use().distinguishes(&before.gestures(), &live.gestures());
        if time <= previous || (!has_gestures && before.controls.has_same_values_as(&live.controls)) {
            return;
        }
        if !is_recording && self.logged.is_none_or(|logged| time - logged > LONGEST_PAUSE) {
            self.log.clear();
        }
        self.log.note_values(previous, (plan, &before.controls), |_| true);
        self.log.note_values(time, (plan, &live.controls), |_| true);
        if !is_recording {
            self.log.keep_within(LOG_BYTES);
        }
        let logged = self.logged.replace(time);
        if !has_gestures {
            return;
        }
        // The pointer has stood still since the last logged frame, and must not glide from there.
        let last_end = if logged.is_some() { self.log.gestures.clip_before(time).map(Clip::end) } else { None };
        let still_since = last_end.filter(|&end| end <= previous).unwrap_or(previous - RATE.recip());
        for (from, to, input) in [(still_since, previous, before), (previous, time, live)] {
            if from < to {
                let mut clip = Clip::new(RATE, from, Tick::new(to, to - from), input.gestures());
                clip.is_even = true;
                self.log.add_gestures(clip);
            }
        }
    }

    /// After a jump, draws the last frame of each scene that its render target still holds, and clears the targets whose
    /// scenes are still to come.
    fn queue_held_scenes(&mut self, live: &FrameInput) {
        let mut ends = Vec::from_iter(self.held.iter().filter_map(|held| held.since));
        ends.sort_by(|a, b| b.total_cmp(a));
        ends.dedup();
        for end in ends {
            let mut input = FrameInput { passes: Passes::Unseen, ..live.clone() };
            input.clock.jump_to(((end - TIME_EPSILON) * RATE).floor() / RATE);
            self.queue.push(Draw { input, mode: FrameMode::Redraw, purpose: Purpose::Seek, reset: None });
        }
        let empty = Vec::from_iter(self.held.iter().filter(|held| held.since.is_none()).map(|held| held.name.clone()));
        if !empty.is_empty()
            && let Some(first) = self.queue.last_mut()
        {
            first.reset = Some(Reset::Clear(empty));
        }
    }
}
