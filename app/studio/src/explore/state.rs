//! The state of the Explore tab, the commands that change it, and what it does with the worker's reports.

use std::hash::{BuildHasher, RandomState};

use egui::{Context, Rect, Stroke, StrokeKind, Ui, Vec2};
use serde::{Deserialize, Serialize};
use shadepad_engine::Engine;
use shadepad_engine::explore::Number;
use shadepad_engine::render::Region;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::Texts;
use shadepad_sketch::project::Edit;
use shadepad_sketch::values::Values;

use super::images::Images;
use super::queue::{Kind, Queue};
use super::ranking::RankedList;
use super::wipe::Wipe;
use super::worker::{FitTarget, Job, Report};
use crate::command::Status;
use crate::command::explore::Action;
use crate::dialogs::Dialogs;
use crate::theme;
use crate::widgets::Notice;

/// The settings that are remembered between runs.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Options {
    /// How far Randomise and variations go, in percent.
    pub(super) amount: u8,
    /// Resting the pointer on a number highlights the pixels that it affects.
    highlight: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { amount: 20, highlight: true }
    }
}

#[derive(Default)]
pub(crate) struct Explore {
    pub options: Options,
    pub images: Images,
    /// The tab was shown in this frame.
    pub is_shown: bool,
    pub(super) queue: Queue,
    /// The region that is ranked and fitted.
    pub(super) region: Option<Region>,
    pub(super) ranked: RankedList,
    /// The colour to fit the region to. It starts as the region's own.
    pub(super) color: Option<[u8; 3]>,
    /// New variations have been asked for, and the tab has not yet scrolled to them.
    pub(super) reveals_variations: bool,
    /// Of the fit that is under way: the fraction that is done, and the lowest error so far.
    pub(super) fit_progress: Option<(f32, f64)>,
    /// The target of the latest fit, and the code that it was begun for.
    fitted_to: Option<(FitTarget, Texts)>,
    wipe: Wipe,
}

impl Explore {
    pub(crate) fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Drops all that belongs to the open sketch.
    pub(crate) fn clear(&mut self) {
        self.queue.cancel(|_| true);
        self.queue.release_if_idle();
        *self = Self { queue: std::mem::take(&mut self.queue), ..Self::new(self.options) };
    }

    pub(crate) fn status(&self, action: &Action, engine: &Engine) -> Status {
        match action {
            Action::ToggleHighlight => Status::checked_if(self.options.highlight),
            Action::Show => Status::Ready,
            _ => Status::ready_if(engine.sketch.plan.is_some()),
        }
    }

    /// Returns whether the result is to be seen in the tab.
    pub(crate) fn execute(&mut self, action: Action, engine: &mut Engine, dialogs: &Dialogs) -> Result<bool> {
        let needs_tab = matches!(action, Action::Show | Action::Vary | Action::FitImage(_));
        let amount = f64::from(self.options.amount.min(100)) / 100.0;
        match action {
            _ if self.status(&action, engine) == Status::Disabled => return Ok(false),
            Action::Show => {}
            Action::Rank(region) => {
                self.region = Some(region);
                self.color = None;
                self.ranked.clear();
                self.queue.push(Job::Rank(region));
            }
            Action::Vary => {
                let job = Job::Vary { unlocked: unlocked(engine)?, amount, seed: RandomState::new().hash_one(0) };
                self.images.variations.clear();
                self.reveals_variations = true;
                self.queue.cancel(|kind| kind == Kind::Refresh);
                self.queue.push(job);
            }
            Action::MoveTo(values) => {
                take_values(engine, &values, &unlocked(engine)?)?;
                return self.execute(Action::Vary, engine, dialogs);
            }
            Action::Randomise => unlocked(engine).and_then(|_| engine.apply(Edit::RandomiseValues(amount)))?,
            Action::FitColor(color) => {
                self.fit(FitTarget::Color(self.region.unwrap_or(Region::WHOLE), color), engine)?
            }
            Action::ChooseReference => unlocked(engine).map(|_| dialogs.choose_reference())?,
            Action::FitImage(path) => self.fit(FitTarget::File(path), engine)?,
            Action::Cancel => self.queue.cancel(|kind| matches!(kind, Kind::Rank | Kind::Vary | Kind::Fit)),
            Action::Compare(name, values) => {
                self.wipe.note_code(engine);
                self.queue.push(Job::Compare(name, values));
            }
            Action::ToggleHighlight => self.options.highlight ^= true,
        }
        Ok(needs_tab)
    }

    fn fit(&mut self, target: FitTarget, engine: &Engine) -> Result<()> {
        self.queue.push(Job::Fit { target: target.clone(), free: unlocked(engine)? });
        self.fit_progress = None;
        self.fitted_to = Some((target, engine.sketch.texts.clone()));
        Ok(())
    }

    /// Values that fit the old code may be wrong for the new.
    fn restart_fit_after_edit(&mut self, engine: &Engine) -> Result<()> {
        let is_outdated = |(_, texts): &mut (_, Texts)| self.queue.has(Kind::Fit) && *texts != engine.sketch.texts;
        let Some((target, _)) = self.fitted_to.take_if(is_outdated) else { return Ok(()) };
        self.queue.cancel(|kind| kind == Kind::Fit);
        self.fit(target, engine)
    }

    /// Call this in each frame, with the number that the pointer rests on.
    pub(crate) fn hover(&mut self, number: Option<Number>) {
        self.images.hovered = if self.options.highlight { number } else { None };
    }

    /// Takes in the worker's results and gives it its next job. Returns whether there is anything new to show.
    pub(crate) fn update(&mut self, engine: &mut Engine, context: &Context, notice: &mut Notice) -> bool {
        notice.report(self.restart_fit_after_edit(engine));
        let reports = self.queue.take_reports();
        let has_news = !reports.is_empty();
        for report in reports {
            let result = self.take_report(report, engine, context, notice);
            notice.report(result);
        }
        // A drag would otherwise cancel each build before it ends.
        if !self.queue.has(Kind::Compare)
            && let Some(job) = self.wipe.next_job(engine)
        {
            self.queue.push(job);
        }
        notice.report(self.queue.advance(engine, context, || self.images.next_job(engine)));
        self.images.end_frame();
        has_news
    }

    /// Ranks again if the code has changed. This has to come before the list is shown, as its rows refer to places
    /// in the code.
    pub(super) fn sync_ranking_with_build(&mut self, engine: &Engine) {
        if let (Some(region), Some(plan)) = (self.region, &engine.sketch.plan)
            && !self.ranked.sync_with_build(plan)
        {
            self.ranked.clear();
            self.queue.push(Job::Rank(region));
        }
    }

    fn take_report(
        &mut self,
        report: Report,
        engine: &mut Engine,
        context: &Context,
        notice: &mut Notice,
    ) -> Result<()> {
        match report {
            Report::Ranking(ranking, plan) => {
                self.color.get_or_insert(ranking.color.to_array().map(|value| (value * 255.0).round() as u8));
                self.ranked.set(ranking, &plan);
            }
            Report::Variation(index, values, image) => self.images.set_variation(context, index, values, &image),
            Report::FitProgress(fraction, error) => self.fit_progress = Some((fraction, error)),
            Report::Fitted(fitted, free) => {
                let before = engine.project.data().values.clone();
                take_values(engine, &fitted.values, &free)?;
                let is_same =
                    engine.sketch.plan.as_ref().is_some_and(|plan| before.matches(plan, &engine.project.data().values));
                let outcome = if is_same { "No better values were found" } else { "Fitted" };
                notice.info(format!("{outcome}, with an error of {:.1}%", 100.0 * fitted.error));
            }
            Report::Graph(with, graph) => {
                engine.playback.history.compare_with(with, *graph);
                engine.playback.request_redraw();
            }
            Report::Rebuilt(with, graph) => {
                engine.playback.history.update_compared(&with, *graph);
                engine.playback.request_redraw();
            }
            Report::Mask(number, mask) => self.images.set_highlight(context, number, &mask),
            Report::PresetImage(name, image) => self.images.set_preset(context, name, &image),
            Report::Done(result) => result?,
        }
        Ok(())
    }

    /// Draws the highlight and the region over the sketch's image. `dragged` is a region that is being selected.
    pub(crate) fn paint_over(&self, ui: &Ui, [image, viewport]: [Rect; 2], dragged: Option<Region>) {
        let painter = ui.painter_at(viewport);
        if let Some(texture) = self.images.highlight() {
            let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            painter.image(texture.id(), image, whole, egui::Color32::WHITE);
            let response = ui.interact(
                Rect::from_min_size(image.min, Vec2::ZERO),
                egui::Id::unique("highlight"),
                egui::Sense::hover(),
            );
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The pixels that it affects"));
        }
        let Some(region) = dragged.or(self.region).filter(|region| self.is_shown && *region != Region::WHOLE) else {
            return;
        };
        let [a, b] = [region.min, region.max].map(|corner| image.lerp_inside(egui::vec2(corner.x, 1.0 - corner.y)));
        let rect = Rect::from_two_pos(a, b);
        let rect = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(9.0)));
        for stroke in [Stroke::new(3.0, theme::WELL), Stroke::new(1.0, theme::BRIGHT)] {
            painter.rect_stroke(rect, 0, stroke, StrokeKind::Middle);
        }
    }
}

/// The names of the controls that may be moved. It fails if there are none.
fn unlocked(engine: &Engine) -> Result<Vec<String>> {
    let controls = engine.sketch.plan.iter().flat_map(|plan| engine.project.data().unlocked(plan));
    let names = Vec::from_iter(controls.filter(|control| control.is_used).map(|control| control.name.clone()));
    if engine.sketch.plan.iter().all(|plan| plan.settings().next().is_none()) {
        return Err(Error::new("the sketch has no controls: right-click a number to make one"));
    }
    if names.is_empty() {
        return Err(Error::new(
            "no control is free to move: each is locked, has keyframes, or is a switch or a count. \
            Right-click a number or a colour in the code to make another",
        ));
    }
    Ok(names)
}

/// Gives the named controls their values in `from`, as one undo step. Others may have been changed in the meantime.
fn take_values(engine: &mut Engine, from: &Values, names: &[String]) -> Result<()> {
    let mut values = engine.project.data().values.clone();
    for control in engine.sketch.plan.iter().flat_map(|plan| names.iter().filter_map(|name| plan.control(name))) {
        values.set_or_reset(control, from.get(control).into());
    }
    engine.apply(Edit::ReplaceValues(values))
}
