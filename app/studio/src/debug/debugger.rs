//! The debugger's state: the probed pixel, the debug image, and the pass that they are about.

use std::ops::Range;

use egui::{Context, Rect};
use shadepad_engine::playback::Playback;
use shadepad_engine::player::Player;
use shadepad_sketch::model::DebugView;
use shadepad_sketch::plan::{LinkedPass, Plan};
use shaderc_core::inspect::{Question, Trace};
use shaderc_core::{Location, Program};

use super::debug_image::DebugImage;
use super::legend;
use super::origin_search::{OriginSearch, Outcome};
use super::trace_result::TraceResult;
use crate::command::debug::Action;
use crate::command::{Command, Status, editor};
use crate::viewport::{Annotations, Viewport};

#[derive(Default)]
pub(crate) struct Debugger {
    pub(super) is_probing: bool,
    /// The pixel that was picked, as a fraction of its pass's size, so that it keeps its place through a resize.
    pick: Option<[f64; 2]>,
    /// The latest trace of every line.
    pub(super) probe: Option<TraceResult>,
    has_new_trace: bool,
    /// The pass whose code the probe last opened in the editor.
    entered: Option<String>,
    /// The debug image that is shown in place of the sketch's, or over it.
    pub(super) debug_image: Option<DebugImage>,
    /// The pass that is being debugged, and its size.
    pub(super) pass: Option<(String, [u32; 2])>,
    /// The source in the editor's front tab in the last frame.
    editor_source: Option<String>,
    /// Whether any debug view was on in the last frame.
    was_on: bool,
    /// The sketch has errors, so no debug view can be built.
    pub has_errors: bool,
    pub(super) following: Following,
}

/// How far a NaN or an infinity has been followed back.
#[derive(Default)]
pub(super) enum Following {
    #[default]
    Off,
    Asked {
        is_nan: bool,
    },
    Searching(Box<OriginSearch>),
    /// The editor goes to the line once the pass has been traced.
    Ended {
        outcome: Outcome,
        has_shown_line: bool,
    },
}

/// A new result of the probe, for the editor to show.
pub(crate) struct ProbeUpdate<'a> {
    pub traced: Option<(&'a Program, &'a Trace)>,
    /// A place in the code of a pass that has not been traced before.
    pub entrance: Option<Location>,
}

impl Debugger {
    pub(crate) fn status(&self, action: &Action) -> Status {
        let asks = |question| self.debug_image.as_ref().is_some_and(|debug_image| debug_image.question == question);
        match action {
            Action::ToggleProbe => Status::checked_if(self.is_probing),
            Action::ToggleOrigins => Status::checked_if(asks(Question::NonFinite)),
            Action::ToggleCost => Status::checked_if(asks(Question::Cost)),
            Action::FollowBack { .. } => {
                let stats = self.debug_image.as_ref().and_then(|debug_image| debug_image.latest.as_ref());
                Status::ready_if(asks(Question::NonFinite) && stats.is_some_and(|stats| stats.counts != [0; 3]))
            }
            Action::CloseDebugView => Status::ready_if(self.debug_image.is_some()),
        }
    }

    /// Says whether a debug image has been turned on, whose details are in the Debug tab.
    pub(crate) fn execute(&mut self, action: Action) -> bool {
        let question = match action {
            Action::ToggleProbe => {
                self.is_probing ^= true;
                self.probe = None;
                self.has_new_trace = true;
                self.entered = None;
                return false;
            }
            Action::FollowBack { is_nan } => {
                self.following = Following::Asked { is_nan };
                return true;
            }
            Action::CloseDebugView => None,
            _ if self.status(&action) == Status::Checked => None,
            Action::ToggleOrigins => Some(Question::NonFinite),
            Action::ToggleCost => Some(Question::Cost),
        };
        if !self.is_probing {
            self.pick = None;
        }
        self.following = Following::Off;
        self.debug_image = question.map(DebugImage::new);
        self.debug_image.is_some()
    }

    /// Shows the value at these bytes of the named source as an image, or stops that. Says whether it has just begun.
    pub(crate) fn toggle_value_view(
        &mut self,
        place: Option<(String, Range<usize>)>,
        viewport: &mut Viewport,
        player: &Player,
    ) -> bool {
        let Some((file, bytes)) = place else {
            self.debug_image.take_if(|debug_image| matches!(debug_image.question, Question::Value { .. }));
            return false;
        };
        let question = Question::Value { file: file.clone(), bytes };
        let is_new = !self.shows_value();
        match &mut self.debug_image {
            Some(debug_image) if debug_image.question == question => return false,
            Some(debug_image) if !is_new => debug_image.question = question,
            _ => self.debug_image = Some(DebugImage::new(question)),
        }
        view_pass_of(viewport, player, &file);
        is_new
    }

    /// Debugs the pass whose source the user turns to in the editor. When debugging starts, a viewed target goes first.
    pub(crate) fn sync_with_editor(&mut self, source: Option<String>, viewport: &mut Viewport, player: &Player) {
        let is_on = self.is_on();
        let before = std::mem::replace(&mut self.editor_source, source);
        let should_switch = if std::mem::replace(&mut self.was_on, is_on) {
            before.is_some() && before != self.editor_source
        } else {
            viewport.viewed_target().is_none()
        };
        if is_on
            && should_switch
            && !self.shows_value()
            && let Some(source) = &self.editor_source
        {
            view_pass_of(viewport, player, source);
        }
    }

    /// Turns every debug view off, as for another sketch.
    pub(crate) fn stop(&mut self) {
        *self = Self { has_new_trace: true, ..Self::default() };
    }

    pub(crate) fn take_probe_update(&mut self) -> Option<ProbeUpdate<'_>> {
        if !std::mem::take(&mut self.has_new_trace) {
            return None;
        }
        let Some(probe) = &self.probe else { return Some(ProbeUpdate { traced: None, entrance: None }) };
        let pass = probe.pass().debug_view.as_ref().map(|debug_view| debug_view.pass.clone());
        let is_new = std::mem::replace(&mut self.entered, pass) != self.entered;
        Some(ProbeUpdate {
            traced: Some((&probe.pass().program, &probe.trace)),
            entrance: if is_new { probe.end().cloned() } else { None },
        })
    }

    pub(crate) fn shows_value(&self) -> bool {
        self.debug_image.as_ref().is_some_and(|debug_image| matches!(debug_image.question, Question::Value { .. }))
    }

    /// The debug views that the next build should have.
    pub(crate) fn debug_views(&self, viewport: &Viewport) -> Vec<DebugView> {
        let painted = self.debug_image.iter().map(|debug_image| debug_image.question.clone());
        let questions = painted.chain(self.is_probing.then_some(Question::Lines));
        let debug_view = |question| {
            Some(DebugView { pass: self.pass.as_ref()?.0.clone(), question, layer: viewport.viewed_layer() })
        };
        questions.filter_map(debug_view).collect()
    }

    /// Call this before a frame. It aims the debug views at their pixel, and sets what the viewport shows of them.
    pub(crate) fn prepare(&mut self, viewport: &mut Viewport, playback: &mut Playback) {
        let Some(plan) = playback.player.plan() else { return };
        if !self.is_on() {
            viewport.restore_view(&playback.player);
        }
        self.follow_back(&plan, viewport, playback);
        self.pass = viewed_pass(&plan, viewport).and_then(|pass| {
            let [width, height, _] = playback.player.size_of_pass(&pass.desc.name)?;
            Some((pass.desc.name.clone(), [width, height]))
        });
        if let Some((debug_image, (pass, _))) = self.debug_image.as_mut().zip(self.pass.as_ref()) {
            debug_image.switch_to(pass);
        }
        if let Some(pixel) = viewport.take_pick() {
            self.is_probing |= !self.is_finding_nans();
            self.set_pixel(pixel);
        }
        let pixel = self.pixel();
        // A change of aim redraws a paused frame, which is needless without a debug view, and would hold up a search.
        if plan.all_passes.len() > plan.passes().len() && !matches!(self.following, Following::Searching(_)) {
            let aim = &mut playback.player.input.aim;
            aim.pixel = pixel.unwrap_or_default();
            aim.time = self.debug_image.as_ref().and_then(|debug_image| debug_image.time);
        }
        let debug_layer = self.debug_image.as_ref().and_then(|debug_image| debug_image.debug_layer(&plan));
        let is_picking = self.is_probing || self.is_finding_nans();
        viewport.annotate(Annotations { debug_layer, marker: pixel, is_picking }, &playback.player);
    }

    fn follow_back(&mut self, plan: &Plan, viewport: &mut Viewport, playback: &mut Playback) {
        if let (Following::Asked { is_nan }, Some((pass, _))) = (&self.following, &self.pass) {
            playback.transport.is_playing = false;
            self.following = Following::Searching(OriginSearch::new(&playback.player, plan, pass, *is_nan).into());
        }
        if playback.transport.is_playing || !self.is_finding_nans() {
            self.following = Following::Off;
        }
        let Following::Searching(search) = &mut self.following else { return };
        let Some(outcome) = search.proceed(plan, playback) else { return };
        if let Outcome::Found { target, .. } = &outcome {
            viewport.show_for_debugger(target, &playback.player);
            self.debug_image = Some(DebugImage::new(Question::NonFinite));
            self.pick = None;
            playback.request_redraw();
        }
        self.following = Following::Ended { outcome, has_shown_line: false };
    }

    /// The command that opens the line which has made what was followed back, once that is known.
    pub(crate) fn take_origin_line(&mut self) -> Option<Command> {
        let Following::Ended { outcome: Outcome::Found { .. }, has_shown_line: has_shown_line @ false } =
            &mut self.following
        else {
            return None;
        };
        let trace_result = self.debug_image.as_ref()?.trace_result.as_ref()?;
        let site = &trace_result.sites()[trace_result.trace.hits.last()?.site];
        *has_shown_line = true;
        Some(Command::Editor(editor::Action::Show(site.location.clone())))
    }

    /// Call this after a frame, to take in the debug views' results. Says whether there is more to show.
    pub(crate) fn collect(&mut self, playback: &mut Playback) -> bool {
        let (traces, Some(plan)) = (playback.take_traces(), playback.player.plan()) else { return false };
        let has_news = !traces.is_empty() || matches!(self.following, Following::Searching(_));
        for trace_result in traces.into_iter().map(|(pass, trace)| TraceResult::new(&plan, pass, trace)) {
            match (&trace_result.pass().debug_view, &mut self.debug_image) {
                // A build that probes the pass that was viewed before may still be playing.
                (Some(DebugView { question: Question::Lines, pass, .. }), _)
                    if self.is_probing && self.pass.as_ref().is_some_and(|(viewed, _)| viewed == pass) =>
                {
                    self.probe = Some(trace_result);
                    self.has_new_trace = true;
                }
                (Some(debug_view), Some(debug_image)) if debug_image.is_like(debug_view) => {
                    debug_image.trace_result = Some(trace_result)
                }
                _ => {}
            }
        }
        has_news
            | self.debug_image.as_mut().is_some_and(|debug_image| debug_image.update_stats(&plan, &playback.player))
    }

    pub(crate) fn forget_graphics(&mut self) {
        self.following = Following::Off;
        self.debug_image = self.debug_image.take().map(|debug_image| DebugImage::new(debug_image.question));
        self.probe = None;
        self.has_new_trace = true;
    }

    pub(crate) fn show_legend(&self, context: &Context, image: Rect, player: &Player, commands: &mut Vec<Command>) {
        if let Some((debug_image, plan)) = self.debug_image.as_ref().zip(player.plan()) {
            legend::show(context, image, debug_image, &plan, self.waiting(), commands);
        } else if self.probe.as_ref().is_some_and(|probe| probe.trace.is_cut_short) {
            legend::show_note(context, image, "The probe was cut short");
        }
    }

    pub(super) fn is_on(&self) -> bool {
        self.is_probing || self.debug_image.is_some()
    }

    /// Why a debug view has no result yet.
    pub(super) fn waiting(&self) -> &'static str {
        if self.has_errors { "Waiting for a build without errors…" } else { "Preparing…" }
    }

    fn is_finding_nans(&self) -> bool {
        self.status(&Action::ToggleOrigins) == Status::Checked
    }

    /// The pixel that is traced. Until the user picks one, it is one with a NaN or else the middle one.
    pub(super) fn pixel(&self) -> Option<[u32; 2]> {
        if !self.is_probing && !self.is_finding_nans() {
            return None;
        }
        let (_, size) = self.pass.as_ref()?;
        let at = |share: [f64; 2]| [0, 1].map(|axis| (share[axis] * f64::from(size[axis])) as u32);
        let example = self.debug_image.as_ref().and_then(|debug_image| debug_image.example);
        self.pick.map(at).or(example).or(self.is_probing.then(|| at([0.5; 2])))
    }

    pub(super) fn set_pixel(&mut self, pixel: [u32; 2]) {
        let share = |size: [u32; 2]| {
            [0, 1].map(|axis| (f64::from(pixel[axis].min(size[axis] - 1)) + 0.5) / f64::from(size[axis]))
        };
        self.pick = self.pass.as_ref().map(|&(_, size)| share(size));
    }
}

/// The last fragment pass that draws the viewed target, or else the last of all.
fn viewed_pass<'a>(plan: &'a Plan, viewport: &Viewport) -> Option<&'a LinkedPass> {
    let mut passes = plan.passes().iter().rev().filter(|pass| pass.can_be_inspected());
    let target = viewport.viewed_target().or(plan.screen.as_ref());
    passes.clone().find(|pass| target.is_some_and(|target| pass.writes.contains(target))).or_else(|| passes.next())
}

/// Views a pass that includes the source, unless the viewed one does.
fn view_pass_of(viewport: &mut Viewport, player: &Player, file: &str) {
    let Some(plan) = player.plan() else { return };
    let mut candidates = viewed_pass(&plan, viewport).into_iter().chain(plan.passes().iter().rev());
    let pass = candidates.find(|pass| pass.can_be_inspected() && pass.program.source(file).is_some());
    let shown = viewport.viewed_target().or(plan.screen.as_ref());
    if let Some(pass) = pass
        && shown.is_none_or(|target| !pass.writes.contains(target))
        && let Some(target) = pass.writes.first()
    {
        viewport.show_for_debugger(target, player);
    }
}
