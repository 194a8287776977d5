//! Looking inside a running pass: which debug views are asked for, and what becomes of their answers.

mod finding;
mod legend;
mod painting;
mod tab;

use std::ops::Range;

use egui::{Context, Rect, Ui};
use shadepad_engine::playback::Playback;
use shadepad_engine::player::Player;
use shadepad_sketch::model::DebugView;
use shadepad_sketch::plan::{Plan, Step};
use shaderc_core::inspect::{Question, Trace};
use shaderc_core::{Location, Program};

use self::finding::Finding;
use self::painting::Painting;
use super::command::debug::Action;
use super::command::{Command, Status};
use super::stage::{Annotations, Stage};

#[derive(Default)]
pub(crate) struct Debugger {
    is_probing: bool,
    /// The pixel that was picked, as a share of its pass's size, so that it keeps its place through a resize.
    pick: Option<[f64; 2]>,
    /// The latest trace of every line.
    probe: Option<Finding>,
    has_probe_news: bool,
    /// The pass whose code the probe has last led to.
    entered: Option<String>,
    /// What is shown in place of the picture, or over it.
    painting: Option<Painting>,
    /// The pass that is looked at, and its size.
    pass: Option<(String, [u32; 2])>,
    /// The source in the editor's front tab, and whether any view was on, in the last frame.
    read: (Option<String>, bool),
    /// No debug view can be built.
    pub has_errors: bool,
}

/// What the editor is to show now.
pub(crate) struct ProbeNews<'a> {
    pub traced: Option<(&'a Program, &'a Trace)>,
    /// A place in the code of a pass that has not been traced before.
    pub entrance: Option<Location>,
}

impl Debugger {
    pub(crate) fn status(&self, action: &Action) -> Status {
        let asks = |question| self.painting.as_ref().is_some_and(|painting| painting.question == question);
        match action {
            Action::ToggleProbe => Status::checked_if(self.is_probing),
            Action::ToggleOrigins => Status::checked_if(asks(Question::NonFinite)),
            Action::ToggleCost => Status::checked_if(asks(Question::Cost)),
            Action::StopPainting => Status::ready_if(self.painting.is_some()),
        }
    }

    /// Says whether a painting has begun, whose details are in the tab.
    pub(crate) fn execute(&mut self, action: Action) -> bool {
        let question = match action {
            Action::ToggleProbe => {
                (self.is_probing, self.probe, self.has_probe_news) = (!self.is_probing, None, true);
                self.entered = None;
                return false;
            }
            Action::StopPainting => None,
            _ if self.status(&action) == Status::Checked => None,
            Action::ToggleOrigins => Some(Question::NonFinite),
            Action::ToggleCost => Some(Question::Cost),
        };
        self.pick = self.pick.filter(|_| self.is_probing);
        self.painting = question.map(Painting::new);
        self.painting.is_some()
    }

    /// Shows the value at these bytes of the source with this name, or else none. Says whether it has begun to.
    pub(crate) fn follow_value(
        &mut self,
        place: Option<(String, Range<usize>)>,
        stage: &mut Stage,
        player: &Player,
    ) -> bool {
        let Some((file, bytes)) = place else {
            self.painting.take_if(|painting| matches!(painting.question, Question::Value { .. }));
            return false;
        };
        let question = Question::Value { file: file.clone(), bytes };
        let is_new = !self.shows_value();
        match self.painting.as_mut().filter(|_| !is_new) {
            Some(painting) if painting.question == question => return false,
            Some(painting) => painting.question = question,
            None => self.painting = Some(Painting::new(question)),
        }
        turn_to_source(stage, player, &file);
        is_new
    }

    /// Views follow the source that the user turns to in the editor. At their start, a pass chosen for them goes first.
    pub(crate) fn follow_editor(&mut self, source: Option<String>, stage: &mut Stage, player: &Player) {
        let is_on = self.is_on();
        let follows = match std::mem::replace(&mut self.read, (source, is_on)) {
            (Some(before), true) => self.read.0 != Some(before),
            (None, true) => false,
            (_, false) => stage.viewed_target().is_none(),
        };
        if let Some(source) = self.read.0.as_ref().filter(|_| is_on && follows && !self.shows_value()) {
            turn_to_source(stage, player, source);
        }
    }

    /// Makes way for another sketch.
    pub(crate) fn stop(&mut self) {
        *self = Self { has_probe_news: true, ..Self::default() };
    }

    pub(crate) fn take_probe_news(&mut self) -> Option<ProbeNews<'_>> {
        if !std::mem::take(&mut self.has_probe_news) {
            return None;
        }
        let Some(probe) = &self.probe else { return Some(ProbeNews { traced: None, entrance: None }) };
        let pass = probe.step().debug_view.as_ref().map(|debug_view| debug_view.pass.clone());
        let is_new = std::mem::replace(&mut self.entered, pass) != self.entered;
        Some(ProbeNews {
            traced: Some((&probe.step().program, &probe.trace)),
            entrance: probe.end().filter(|_| is_new).cloned(),
        })
    }

    pub(crate) fn shows_value(&self) -> bool {
        self.painting.as_ref().is_some_and(|painting| matches!(painting.question, Question::Value { .. }))
    }

    /// What the next build should have.
    pub(crate) fn debug_views(&self, stage: &Stage) -> Vec<DebugView> {
        let painted = self.painting.iter().map(|painting| painting.question.clone());
        let questions = painted.chain(self.is_probing.then_some(Question::Lines));
        let debug_view =
            |question| Some(DebugView { pass: self.pass.as_ref()?.0.clone(), question, layer: stage.viewed_layer() });
        questions.filter_map(debug_view).collect()
    }

    /// Before a frame: aims the debug views, and tells the stage what to show of them.
    pub(crate) fn prepare(&mut self, stage: &mut Stage, playback: &mut Playback) {
        let Some(plan) = playback.player.plan() else { return };
        if !self.is_on() {
            stage.end_visit(&playback.player);
        }
        self.pass = viewed_pass(&plan, stage).and_then(|step| {
            let [width, height, _] = playback.player.size_of_pass(&step.pass.name)?;
            Some((step.pass.name.clone(), [width, height]))
        });
        if let Some((painting, (pass, _))) = self.painting.as_mut().zip(self.pass.as_ref()) {
            painting.turn_to(pass);
        }
        if let Some(pixel) = stage.take_pick() {
            self.is_probing |= !self.seeks_origins();
            self.set_pixel(pixel);
        }
        let pixel = self.pixel();
        // A change of aim redraws a paused frame, which is needless without a debug view.
        if plan.steps.len() > plan.passes().len() {
            let aim = &mut playback.player.input.aim;
            aim.pixel = pixel.unwrap_or_default();
            aim.time = self.painting.as_ref().and_then(|painting| painting.time);
        }
        let veil = self.painting.as_ref().and_then(|painting| painting.veil(&plan));
        let is_picking = self.is_probing || self.seeks_origins();
        stage.annotate(Annotations { veil, marker: pixel, is_picking }, &playback.player);
    }

    /// After a frame: takes in what the debug views have found. Says whether there is more to show.
    pub(crate) fn collect(&mut self, playback: &mut Playback) -> bool {
        let (traces, Some(plan)) = (playback.take_traces(), playback.player.plan()) else { return false };
        let has_news = !traces.is_empty();
        for finding in traces.into_iter().map(|(step, trace)| Finding::new(&plan, step, trace)) {
            match (&finding.step().debug_view, &mut self.painting) {
                (Some(DebugView { question: Question::Lines, .. }), _) if self.is_probing => {
                    (self.probe, self.has_probe_news) = (Some(finding), true)
                }
                (Some(debug_view), Some(painting)) if painting.is_like(debug_view) => painting.finding = Some(finding),
                _ => {}
            }
        }
        has_news | self.painting.as_mut().is_some_and(|painting| painting.survey(&plan, &playback.player))
    }

    pub(crate) fn forget_graphics(&mut self) {
        self.painting = self.painting.take().map(|painting| Painting::new(painting.question));
        (self.probe, self.has_probe_news) = (None, true);
    }

    /// What lies over the picture.
    pub(crate) fn show_legend(&self, context: &Context, image: Rect, player: &Player, commands: &mut Vec<Command>) {
        if let Some((painting, plan)) = self.painting.as_ref().zip(player.plan()) {
            legend::show(context, image, painting, &plan, self.waiting(), commands);
        } else if self.probe.as_ref().is_some_and(|probe| probe.trace.is_cut_short) {
            legend::remark(context, image, "The probe was cut short");
        }
    }

    /// A tab of the inspector, which scrolls and pads it.
    pub(crate) fn show_tab(&mut self, ui: &mut Ui, plan: &Plan, commands: &mut Vec<Command>) {
        tab::show(ui, self, plan, commands);
    }

    fn is_on(&self) -> bool {
        self.is_probing || self.painting.is_some()
    }

    /// Why a debug view has no answer yet.
    fn waiting(&self) -> &'static str {
        if self.has_errors { "Waiting for a build without errors…" } else { "Preparing…" }
    }

    fn seeks_origins(&self) -> bool {
        self.status(&Action::ToggleOrigins) == Status::Checked
    }

    /// The one that is traced. Until one is picked, it is one with a NaN or else the middle one.
    fn pixel(&self) -> Option<[u32; 2]> {
        let (_, size) = self.pass.as_ref().filter(|_| self.is_probing || self.seeks_origins())?;
        let at = |share: [f64; 2]| [0, 1].map(|axis| (share[axis] * f64::from(size[axis])) as u32);
        let example = self.painting.as_ref().and_then(|painting| painting.example);
        self.pick.map(at).or(example).or(self.is_probing.then(|| at([0.5; 2])))
    }

    fn set_pixel(&mut self, pixel: [u32; 2]) {
        let share = |size: [u32; 2]| {
            [0, 1].map(|axis| (f64::from(pixel[axis].min(size[axis] - 1)) + 0.5) / f64::from(size[axis]))
        };
        self.pick = self.pass.as_ref().map(|&(_, size)| share(size));
    }
}

/// The last fragment pass that draws what is on show, or else the last of all.
fn viewed_pass<'a>(plan: &'a Plan, stage: &Stage) -> Option<&'a Step> {
    let mut passes = plan.passes().iter().rev().filter(|step| step.can_be_inspected());
    let target = stage.viewed_target().or(plan.screen.as_ref());
    passes.clone().find(|step| target.is_some_and(|target| step.writes.contains(target))).or_else(|| passes.next())
}

/// Views a pass that has the source, unless the one on show does.
fn turn_to_source(stage: &mut Stage, player: &Player, file: &str) {
    let Some(plan) = player.plan() else { return };
    let mut candidates = viewed_pass(&plan, stage).into_iter().chain(plan.passes().iter().rev());
    let step = candidates.find(|step| step.can_be_inspected() && step.program.source(file).is_some());
    let shown = stage.viewed_target().or(plan.screen.as_ref());
    if let Some(step) = step.filter(|step| shown.is_none_or(|target| !step.writes.contains(target))) {
        step.writes.first().into_iter().for_each(|target| stage.visit(target, player));
    }
}
