//! What follows from the spans in which passes run: cross-fades, and render targets that hold a scene's last frame.

use super::Timeline;
use crate::model::Schedule;
use crate::plan::{Plan, Step};

/// A render target that no pass replaces at some time, because the passes that draw to it have scenes.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldTarget {
    pub name: String,
    /// The time in seconds when its last scene ended. `None` if it has had none yet, and so is empty.
    pub since: Option<f64>,
}

impl Timeline {
    /// The weight of a pass's image over that of an earlier pass, while their scenes cross-fade on one target.
    ///
    /// Two scenes cross-fade where one ends within the other. One that lies wholly within another is a cut.
    pub fn cross_fade(&self, plan: &Plan, step: &Step, seconds: f64) -> Option<f64> {
        let own = self.span_at(&step.pass.name, seconds)?;
        let target = step.pass.draw()?.outputs.first().filter(|it| step.replaces(it) && !step.feedback.contains(it))?;
        let before = plan.passes().iter().take_while(|other| other.pass.name != step.pass.name);
        let under = before.filter(|other| other.replaces(target) && self.runs(&other.pass.name, seconds)).last()?;
        let other = self.span_at(&under.pass.name, seconds)?;
        let progress = |from: f64, to: f64| ((self.tempo.beat(seconds) - from) / (to - from)).clamp(0.0, 1.0);
        if other[0] < own[0] && other[1] < own[1] {
            Some(progress(own[0], other[1]))
        } else if own[0] < other[0] && own[1] < other[1] {
            Some(1.0 - progress(other[0], own[1]))
        } else {
            None
        }
    }

    pub fn held_targets(&self, plan: &Plan, seconds: f64) -> Vec<HeldTarget> {
        if self.scenes.is_empty() {
            return Vec::new();
        }
        let mut held = Vec::new();
        for name in plan.targets.keys() {
            let writers = || plan.passes().iter().filter(|step| step.writes.contains(name));
            let is_drawn = |step: &Step| step.pass.schedule == Schedule::Once || self.runs(&step.pass.name, seconds);
            if writers().next().is_some() && !writers().any(is_drawn) {
                let spans = writers().filter_map(|step| self.scenes.get(&step.pass.name)).flat_map(|it| it.iter());
                let ends = spans.map(|&[_, to]| self.tempo.seconds(to)).filter(|&end| end <= seconds + 1e-9);
                held.push(HeldTarget { name: name.clone(), since: ends.reduce(f64::max) });
            }
        }
        held
    }

    /// Whether a pass runs at the first time and not at the second.
    pub fn has_scene_end(&self, [from, to]: [f64; 2]) -> bool {
        self.scenes.keys().any(|pass| self.runs(pass, from) && !self.runs(pass, to))
    }
}
