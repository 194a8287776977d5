//! Exports from the window: the dialog, and the progress of the export that runs.

mod baking;
mod choices;
mod form;
mod inputs;
mod job;
mod numbered_names;
mod shadertoy_tabs;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align, Align2, Area, Button, Context, Id, Label, Layout, ProgressBar, Rect, vec2};
use shadepad_engine::Engine;
use shadepad_engine::export::{Output, Progress, Settings, Stage};
use shadepad_engine::playback::Playback;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::project::Shape;

pub(crate) use self::baking::{handover, remarks};
pub(crate) use self::choices::Choices;
use self::form::{Answer, Form};
use self::job::{ExportRequest, Job};
pub(crate) use self::numbered_names::NumberedNames;
use super::command::Command;
use super::dialogs::Dialogs;
use super::events::EventSender;
use super::handover::Format;
use super::theme;
use super::widgets::{Notice, note};

/// The card of a simulation's run-up may be at the bottom of the image too.
const ABOVE_RUN_UP: f32 = 52.0;
const REFRESH: Duration = Duration::from_millis(200);

pub(crate) struct Exporter {
    /// The dialog, which keeps its settings from one export of a sketch to the next.
    form: Option<Form>,
    is_asking: bool,
    /// The export that is running, and the file that it writes.
    job: Option<(Job, PathBuf)>,
    events: EventSender,
}

impl Exporter {
    pub(crate) fn new(events: EventSender) -> Self {
        Self { form: None, is_asking: false, job: None, events }
    }

    /// Resets the dialog for another sketch. An export that is running goes on.
    pub(crate) fn clear(&mut self) {
        self.form = None;
        self.is_asking = false;
    }

    /// The file that is being written.
    pub(crate) fn running(&self) -> Option<&Path> {
        self.job.as_ref().map(|(_, file)| file.as_path())
    }

    /// Cancels the export, and returns once it has cleaned up.
    pub(crate) fn abandon(&mut self) {
        self.job = None;
    }

    pub(crate) fn ask(&mut self, names: NumberedNames, playback: &Playback, shape: Shape, last: Option<Choices>) {
        let form = self.form.get_or_insert_with(|| Form::new(names.clone(), playback, last));
        form.renew_suggestion(names);
        form.choices.adopt_shape(shape);
        form.reset_range(playback);
        form.adopt_speed(playback.transport.speed);
        form.shadertoy_tabs = None;
        self.is_asking = true;
    }

    pub(crate) fn use_path(&mut self, path: &Path) {
        if let Some(form) = &mut self.form {
            form.path = path.display().to_string();
            form.refusal = None;
        }
    }

    /// Returns the settings of an export that has begun.
    pub(crate) fn show_form(
        &mut self,
        context: &Context,
        engine: &mut Engine,
        dialogs: &Dialogs,
        commands: &mut Vec<Command>,
    ) -> Option<Choices> {
        let (Some(form), true) = (&mut self.form, self.is_asking) else { return None };
        match form.show(context, engine, commands) {
            Some(Answer::Export) => match start(form, engine, &self.events) {
                Ok(job) => {
                    self.job = Some((job, form.file()));
                    self.is_asking = false;
                    return Some(form.choices);
                }
                Err(error) => form.refusal = Some(error),
            },
            Some(Answer::Browse) => dialogs.choose_export_path(&form.file()),
            Some(Answer::Cancel) => self.is_asking = false,
            None => {}
        }
        None
    }

    /// Reports how an export has ended. A failure brings the dialog back with its cause, as nobody may be watching.
    pub(crate) fn update(&mut self, context: &Context, notice: &mut Notice) {
        let Some((job, file)) = &self.job else { return };
        let Some(outcome) = job.outcome() else { return };
        match outcome {
            Ok(remarks) if remarks.is_empty() => notice.info(format!("Exported {}", file.display())),
            Ok(remarks) => notice.info(format!("Exported {}. Note that {}.", file.display(), remarks.join("; "))),
            Err(_) if job.is_cancelled() => notice.info("The export was cancelled".into()),
            Err(error) => {
                let failure = Error::new(format!("the export failed: {}", error.message()));
                match &mut self.form {
                    Some(form) => {
                        print_diagnostics(&[error.into()]);
                        form.refusal = Some(failure);
                        self.is_asking = true;
                    }
                    None => notice.report_prominently(Err(failure)),
                }
            }
        }
        self.job = None;
        context.request_repaint();
    }

    pub(crate) fn show_progress(&self, context: &Context, image: Rect) {
        let Some((job, file)) = &self.job else { return };
        let progress = job.progress();
        let area = Area::new(Id::unique("exporting")).pivot(Align2::RIGHT_BOTTOM);
        area.fixed_pos(image.right_bottom() - vec2(16.0, ABOVE_RUN_UP)).show(context, |ui| {
            theme::card(theme::LINE).show(ui, |ui| {
                ui.set_width(300.0);
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                ui.add(Label::new(format!("Exporting {name}")).truncate());
                let share = progress.map_or(0.0, |it| it.done as f32 / it.total.max(1) as f32);
                ui.add(ProgressBar::new(share).desired_height(6.0).fill(theme::ACCENT))
                    .accessible_name("Export's progress");
                ui.horizontal(|ui| {
                    ui.label(note(progress.map_or("building the sketch".into(), describe)));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if ui.add_enabled(!job.is_cancelled(), Button::new("Cancel the export")).clicked() {
                            job.cancel();
                        }
                    });
                });
            });
        });
        context.request_repaint_after(REFRESH);
    }
}

/// The sketch pauses, so that the export has the graphics adapter to itself.
fn start(form: &Form, engine: &mut Engine, events: &EventSender) -> Result<Job> {
    if let Some(format) = Format::of(&form.file()) {
        let (mut handover, file) = (handover(engine, format, form.page), form.file());
        // The viewport's shape may be the window's, and not the sketch's own.
        handover.project.shape = form.choices.shape;
        return Job::start(move |observer| baking::write(&handover, format, &file, observer), events.waker());
    }
    let (settings, output) = form.read(&engine.playback)?;
    let is_still = form::is_still(&output);
    let input = if is_still { inputs::for_still(&engine.playback) } else { inputs::for_frames(engine) };
    let Engine { sketch, playback, .. } = engine;
    let mut request = sketch.request.clone();
    request.options.debug_views.clear();
    let settings = Settings { is_transparent: request.overrides.saved.is_transparent, ..settings };
    let is_as_shown = form::is_as_shown(&settings, &output, playback);
    let job = match output {
        // The frame on the screen needs no build, which would fail while the code has an error.
        Output::Images(still) if is_as_shown => {
            sketch.protect_from(&still.path(0))?;
            let frame = playback.player.read_frame()?;
            Job::start(move |_| still.write(0, frame, settings.is_transparent).map(|()| Vec::new()), events.waker())?
        }
        output => {
            let export =
                ExportRequest { graphics: playback.player.gpu.options.clone(), request, input, settings, output };
            Job::start(|observer| export.run(observer), events.waker())?
        }
    };
    playback.transport.is_playing = false;
    Ok(job)
}

fn describe(progress: Progress) -> String {
    let left = progress.time_left().map(|left| left.as_secs() + 1).map(|seconds| match seconds {
        ..90 => format!(", {seconds} s left"),
        90..5400 => format!(", {} min left", seconds.div_ceil(60)),
        _ => format!(", {:.1} h left", seconds as f64 / 3600.0),
    });
    let stage = if progress.stage == Stage::Frames { String::new() } else { format!("{}: ", progress.stage.name()) };
    format!("{stage}{} of {}{}", progress.done, progress.total, left.unwrap_or_default())
}
