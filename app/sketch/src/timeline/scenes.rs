//! What follows from the spans in which passes run: cross-fades, and render targets that hold a scene's last frame.

use super::Timeline;
use crate::model::Schedule;
use crate::plan::{LinkedPass, Plan};

/// A render target that no pass replaces at some time, because the passes that draw to it have scenes.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldTarget {
    pub name: String,
    /// The time in seconds when its last scene ended. `None` if it has had none yet, and so is empty.
    pub since: Option<f64>,
}

/// The time that two scenes on one target share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    /// From 0 where it begins to 1 where it ends.
    pub progress: f64,
    /// The scene of the pass that runs later is the one that ends.
    pub is_leaving: bool,
}

/// A stretch of time within which no scene begins or ends, and what one pass does there.
pub struct Segment {
    /// In seconds.
    pub span: [f64; 2],
    pub runs: bool,
    /// The overlap at the segment's start, and its progress in each second.
    pub overlap: Option<(Overlap, f64)>,
    /// The overlap is a cross-fade, and has no transition.
    pub fades: bool,
}

impl Timeline {
    /// The timeline as a table for one pass, for a player that has no timeline. The first and the last segment stand for
    /// all the time before and after the scenes.
    pub fn segments(&self, plan: &Plan, pass: &LinkedPass) -> Vec<Segment> {
        let edges = self.scenes.values().flat_map(|spans| spans.iter()).flatten();
        let mut edges = Vec::from_iter(edges.map(|&beat| self.tempo.seconds(beat).clamp(-1e9, 1e9)));
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        edges.insert(0, edges.first().map_or(0.0, |first| first - 1.0));
        edges.push(edges[edges.len() - 1] + 1.0);
        let name = &pass.desc.name;
        let segment = |&span @ [from, to]: &[f64; 2]| {
            // The progress is linear. It is measured away from the edges, where rounding could decide.
            let times @ [early, late] = [0.25, 0.75].map(|share| from + share * (to - from));
            let [first, second] = times.map(|time| self.overlap(plan, name, time));
            let overlap = first.zip(second).map(|(first, second)| {
                let slope = (second.progress - first.progress) / (late - early);
                (Overlap { progress: first.progress - slope * (early - from), ..first }, slope)
            });
            let runs = self.runs(name, early) && !self.is_idle_transition(plan, name, early);
            Segment { span, runs, overlap, fades: self.cross_fade(plan, pass, early).is_some() }
        };
        edges.array_windows().map(segment).collect()
    }

    /// The weight of a pass's image over that of an earlier pass, while their scenes overlap and it has no transition.
    pub fn cross_fade(&self, plan: &Plan, pass: &LinkedPass, seconds: f64) -> Option<f64> {
        let Overlap { progress, is_leaving } = self.overlap(plan, &pass.desc.name, seconds)?;
        let has_transition = plan.passes().iter().any(|it| it.desc.transition_of.as_ref() == Some(&pass.desc.name));
        (!has_transition).then_some(if is_leaving { 1.0 - progress } else { progress })
    }

    /// Two scenes overlap where one ends within the other. One that lies wholly within another is a cut.
    pub fn overlap(&self, plan: &Plan, pass: &str, seconds: f64) -> Option<Overlap> {
        let own = self.span_at(pass, seconds)?;
        let index = plan.passes().iter().position(|it| it.desc.name == pass)?;
        let (before, pass) = (&plan.passes()[..index], &plan.passes()[index]);
        let target = pass.desc.draw()?.outputs.first().filter(|it| pass.covers(it) && !pass.feedback.contains(it))?;
        let is_under = |it: &&LinkedPass| {
            it.desc.transition_of.is_none() && it.covers(target) && self.runs(&it.desc.name, seconds)
        };
        let other = self.span_at(&before.iter().rfind(is_under)?.desc.name, seconds)?;
        let is_leaving = own[0] < other[0];
        let [first, second] = if is_leaving { [own, other] } else { [other, own] };
        let progress = ((self.tempo.beat(seconds) - second[0]) / (first[1] - second[0])).clamp(0.0, 1.0);
        (first[0] < second[0] && first[1] < second[1]).then_some(Overlap { progress, is_leaving })
    }

    /// Whether a pass belongs to a transition that is not under way.
    pub fn is_idle_transition(&self, plan: &Plan, pass: &str, seconds: f64) -> bool {
        let scene = plan.passes().iter().find(|it| it.desc.name == pass).and_then(|it| it.desc.transition_of.as_ref());
        scene.is_some_and(|scene| self.overlap(plan, scene, seconds).is_none())
    }

    pub fn held_targets(&self, plan: &Plan, seconds: f64) -> Vec<HeldTarget> {
        if self.scenes.is_empty() {
            return Vec::new();
        }
        let mut held = Vec::new();
        for name in plan.targets.keys() {
            let writers =
                || plan.passes().iter().filter(|it| it.writes.contains(name) && it.desc.transition_of.is_none());
            let is_drawn =
                |pass: &LinkedPass| pass.desc.schedule == Schedule::Once || self.runs(&pass.desc.name, seconds);
            if writers().next().is_some() && !writers().any(is_drawn) {
                let spans = writers().filter_map(|pass| self.scenes.get(&pass.desc.name)).flat_map(|it| it.iter());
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
