//! Shares out the draws of a frame among Shadertoy's tabs.
//!
//! Each draw gets a tab while there are enough. After that, a draw becomes a function that its readers call for each
//! texel that they read. That gives the same values, at the price of computing some of them several times.

use std::ops::Range;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Blend, Content, Draw, Feed, Schedule, Size};
use shadepad_sketch::plan::{LinkedPass, TargetDesc, base_name};
use shaderc_core::reflect::ViewDimension;

use super::json::BUFFERS;
use super::refusals::{self, refusal, screen_filler};
use super::subject::Subject;
use super::target;

/// One draw of a pass. A pass that repeats has several.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub pass: &'a LinkedPass,
    pub iteration: u32,
    pub target: &'a TargetDesc,
    /// Whether the pass runs only once, or only in its scenes.
    pub is_intermittent: bool,
}

impl Run<'_> {
    /// Whether what the target held before shows in the result.
    pub(super) fn draws_over(&self) -> bool {
        let LinkedPass { desc, program, shares_outputs, .. } = self.pass;
        let lets_through = |draw: &Draw| draw.blend != Blend::None || (program.discards && *shares_outputs);
        self.is_intermittent || desc.draw().is_some_and(|draw| lets_through(draw) && draw.clear.is_none())
    }

    /// Whether a discarded pixel has to get something else than the tab's earlier frame, which the site would keep.
    pub(super) fn emulates_discard(&self) -> bool {
        self.pass.shows_clear_color() || (self.pass.program.discards && self.draws_over())
    }

    fn samples(&self, target: &str) -> bool {
        let mut used = self.pass.textures().filter(|(texture, _)| texture.used);
        used.any(|(_, input)| matches!(&input.content, Content::Target(name) if name == target))
    }
}

/// Where a run finds what a render target holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Location {
    /// In the buffer with this index.
    Buffer(usize),
    /// It calls the function of the run with this index.
    Computed(usize),
}

pub(super) struct Layout<'a> {
    /// In the order of the frame.
    pub runs: Vec<Run<'a>>,
    /// The runs of each tab. A tab holds the result of its last one. Runs that are in no tab are computed by any.
    pub tabs: Vec<Range<usize>>,
    /// Whether the last tab is Image. Otherwise all are buffers, and the Image tab has to show one of them.
    pub has_image: bool,
}

impl<'a> Layout<'a> {
    /// For a pass that draws the screen, and nothing else does.
    pub(super) fn single(subject: Subject<'a>) -> Self {
        let run = |pass: &'a LinkedPass| {
            let target = subject.plan.target(pass.desc.draw()?.outputs.first()?)?;
            Some(Run { pass, iteration: 0, target, is_intermittent: false })
        };
        let runs = Vec::from_iter(subject.plan.passes().iter().filter_map(run));
        Self { tabs: std::iter::once(0..runs.len()).collect(), runs, has_image: true }
    }

    pub(super) fn new(subject: Subject<'a>) -> Result<Self> {
        let mut runs = Vec::new();
        let passes = subject.plan.passes().iter().filter(|pass| pass.is_in_frame());
        for (pass, target) in refusals::all(passes.map(|pass| Ok((pass, only_target(subject, pass)?))))? {
            let schedule = pass.desc.schedule;
            let is_intermittent =
                schedule == Schedule::Once || subject.controls.timeline.scenes.contains_key(&pass.desc.name);
            let iterations = if let Schedule::EachFrame(count) = schedule { count } else { 1 };
            runs.extend((0..iterations).map(|iteration| Run { pass, iteration, target, is_intermittent }));
        }
        // The Image tab runs last, and nothing can read it.
        let has_image = runs.last().is_some_and(|last| {
            let first = runs.iter().find(|run| run.target.name == last.target.name);
            subject.plan.is_only_shown(last.pass) && !first.is_some_and(Run::draws_over)
        });
        let tabs = Vec::from_iter((0..runs.len()).map(|index| index..index + 1));
        let mut layout = Self { runs, tabs, has_image };
        while layout.buffer_count() > BUFFERS {
            if !(layout.join_tabs(0) || layout.drop_constant_tab(subject) || layout.join_tabs(1)) {
                return Err(layout.too_many_buffers());
            }
        }
        Ok(layout)
    }

    pub(super) fn buffer_count(&self) -> usize {
        self.tabs.len() - usize::from(self.has_image)
    }

    /// The target of each tab.
    pub(super) fn stored_targets(&self) -> impl Iterator<Item = &'a TargetDesc> {
        self.tabs.iter().map(|runs| self.runs[runs.start].target)
    }

    /// Where the run with the index `reader` finds a target. `None` if nothing draws to it.
    pub(super) fn locate(&self, target: &str, reader: usize) -> Option<Location> {
        // With no writer before the reader, it gets the last frame's image. That is what a buffer gives on the site.
        let writers = || (0..self.runs.len()).filter(|&index| self.runs[index].target.name == target);
        let writer = writers().rfind(|&index| index < reader).or_else(|| writers().next_back())?;
        Some(match self.tabs.iter().position(|runs| runs.end == writer + 1) {
            Some(tab) => Location::Buffer(tab),
            None => Location::Computed(writer),
        })
    }

    /// Joins two tabs that draw to one target, since only the second reads the first. The cost of a tab multiplies with
    /// each run that samples the one before it, so at most `sampling_runs` may.
    fn join_tabs(&mut self, sampling_runs: usize) -> bool {
        let can_join = |[first, second]: &[Range<usize>; 2]| {
            let (target, later) = (&self.runs[first.start].target.name, &self.runs[first.start + 1..second.end]);
            later.iter().all(|run| run.target.name == *target)
                && later.iter().filter(|run| run.samples(target)).count() <= sampling_runs
        };
        let Some(index) = self.tabs.array_windows().position(can_join) else { return false };
        self.tabs[index].end = self.tabs.remove(index + 1).end;
        true
    }

    /// A pass that runs once, and would draw the same in any frame, needs no buffer.
    fn drop_constant_tab(&mut self, subject: Subject) -> bool {
        let Some(tab) = self.tabs.iter().position(|runs| is_constant(subject, self.runs[runs.start].pass)) else {
            return false;
        };
        self.runs[self.tabs.remove(tab).start].is_intermittent = false;
        true
    }

    fn too_many_buffers(&self) -> Error {
        let mut names = Vec::from_iter(self.tabs.iter().map(|runs| self.runs[runs.start].pass.desc.name.as_str()));
        names.truncate(self.buffer_count());
        let counted = names.chunk_by(|a, b| a == b).map(|same| format!("{} for `{}`", same.len(), same[0]));
        Error::new(format!("the sketch needs {} buffers, and Shadertoy has four", self.buffer_count()))
            .hint(format!("they are {}; a buffer holds two iterations", Vec::from_iter(counted).join(", ")))
    }
}

fn only_target<'a>(subject: Subject<'a>, pass: &LinkedPass) -> Result<&'a TargetDesc> {
    screen_filler(pass)?;
    let (plan, outputs) = (subject.plan, pass.desc.draw().map_or(&[][..], |draw| &draw.outputs));
    let desc = if let [output] = outputs { plan.target(output) } else { None };
    let desc = desc.ok_or_else(|| refusal(pass, "it has several outputs"))?;
    let is_resized = desc.size != Size::relative(1.0);
    let has_scenes = subject.controls.timeline.scenes.contains_key(&pass.desc.name);
    let obstacles = [
        (pass.desc.transition_of.is_some(), "it has a GL Transition"),
        (desc.shape != ViewDimension::D2, "it draws to a cube map, a volume or an array"),
        (target::stored(desc.format, "").is_none(), "its format has no counterpart on Shadertoy"),
        (is_resized && desc.has_mipmaps, "it has both mipmaps and a size of its own"),
        (is_resized && plan.screen.as_ref() == Some(&desc.name), "it does not draw the screen at full size"),
        (has_scenes && pass.desc.schedule != Schedule::EachFrame(1), "it has scenes and does not run once in a frame"),
    ];
    obstacles.into_iter().find(|(holds, _)| *holds).map_or(Ok(desc), |(_, cause)| Err(refusal(pass, cause)))
}

fn is_constant(Subject { plan, controls, .. }: Subject, pass: &LinkedPass) -> bool {
    let is_fixed_feed = |feed: &Feed| matches!(feed, Feed::Resolution | Feed::TexelSize | Feed::TextureSize(_));
    let uniforms = pass.program.reflection.uniforms.iter().filter(|uniform| uniform.used);
    let mut own_controls = uniforms.filter_map(|uniform| plan.control(pass.desc.control_name(base_name(uniform))));
    pass.desc.schedule == Schedule::Once
        && !pass.shares_outputs
        && plan.screen.as_ref().is_none_or(|screen| !pass.writes.contains(screen))
        && pass.desc.draw().is_some_and(|draw| draw.blend == Blend::None)
        && pass.feeds().all(is_fixed_feed)
        && pass.textures().all(|(texture, input)| !texture.used || matches!(input.content, Content::Image(_)))
        && !own_controls.any(|control| controls.timeline.moves(control))
}
