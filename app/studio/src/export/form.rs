//! The dialog that asks what to export.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, DragValue, Grid, Key, RichText, TextEdit, Ui};
use shadepad_engine::Engine;
use shadepad_engine::bake::PageOptions;
use shadepad_engine::export::{Output, Settings};
use shadepad_engine::playback::Playback;
use shadepad_engine::player::{Length, Timing};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;
use shadepad_sketch::timeline::Timeline;

use super::choices::{Choices, GIF_SIZE, IMAGES};
use super::numbered_names::{FRAME_NUMBER, NumberedNames};
use super::shadertoy_tabs::{ShadertoyTabs, show_refusal};
use super::{baking, inputs};
use crate::command::Command;
use crate::command::viewport::EXPORT_SIZE;
use crate::handover::Format;
use crate::theme;
use crate::widgets::{answers, choice, modal, named, note, typed_path};

/// Each format's label and extension.
const FORMATS: [(&str, &str); 6] =
    [("MP4", "mp4"), ("WebM", "webm"), ("GIF", "gif"), ("PNG", "png"), ("EXR", "exr"), ("WAV", "wav")];
const BAKED_FORMATS: [(&str, &str); 3] = [("Web page", "html"), ("Program", "zip"), ("Shadertoy", "json")];
const SIZES: [(&str, [u32; 2]); 3] = [("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160])];
const GIF_SIZES: [(&str, [u32; 2]); 3] = [("360p", GIF_SIZE), ("540p", [960, 540]), SIZES[0]];
/// The longest label's, so that the buttons stay in place when a format has fewer rows.
const LABEL_WIDTH: f32 = 89.0;
const LONGEST_SIDE: u32 = 65_535;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Export,
    Browse,
    Cancel,
}

pub(super) struct Form {
    /// The path as it is being typed. Its extension is the format.
    pub path: String,
    /// The path that was last suggested. Any other is the user's own.
    suggestion: PathBuf,
    names: NumberedNames,
    /// Why the last answer did not work.
    pub refusal: Option<Error>,
    pub choices: Choices,
    /// The timeline that the range was last fitted to.
    timeline: Arc<Timeline>,
    speed: f64,
    /// The playback's speed when the dialog was last opened.
    playback_speed: f64,
    pub page: PageOptions,
    /// Baked when they are first shown.
    pub shadertoy_tabs: Option<Result<ShadertoyTabs>>,
}

impl Form {
    pub(super) fn new(names: NumberedNames, playback: &Playback, last: Option<Choices>) -> Self {
        let is_still = playback.transport.is_idle && !playback.logged_input().has_gestures();
        let suggestion = files::absolute(&names.file(if is_still { "png" } else { "mp4" }));
        Self {
            path: suggestion.display().to_string(),
            suggestion,
            names,
            refusal: None,
            choices: last.unwrap_or_default().fitted_to(&playback.player),
            timeline: Arc::default(),
            speed: 1.0,
            playback_speed: 1.0,
            page: PageOptions::default(),
            shadertoy_tabs: None,
        }
    }

    /// Suggests a free path for the sketch, in the format that is chosen. It never replaces a name that the user gave.
    pub(super) fn renew_suggestion(&mut self, names: NumberedNames) {
        self.names = names;
        if self.is_suggested() {
            self.rename(&files::extension(&self.file()), files::stem(&self.file()).ends_with(FRAME_NUMBER));
        }
    }

    fn is_suggested(&self) -> bool {
        self.file().with_extension("") == self.suggestion.with_extension("")
    }

    /// Sets the time range to the loop, or else to the whole sketch. While those stay the same, so does a typed range.
    pub(super) fn reset_range(&mut self, playback: &Playback) {
        self.timeline.clone_from(&playback.player.input.controls.timeline);
        let usual = if playback.transport.is_looping { playback.transport.loop_range() } else { whole_range(playback) };
        if self.choices.usual_range.replace(usual) != Some(usual) {
            self.choices.range = usual;
        }
        self.refusal = None;
    }

    /// Takes the playback's speed if that is new. Otherwise a speed that was typed stays.
    pub(super) fn adopt_speed(&mut self, speed: f64) {
        if std::mem::replace(&mut self.playback_speed, speed) != speed {
            self.speed = speed;
        }
    }

    pub(super) fn file(&self) -> PathBuf {
        typed_path(&self.path)
    }

    pub(super) fn read(&self, playback: &Playback) -> Result<(Settings, Output)> {
        let ([start, end], output) = (self.choices.range, Output::new(self.file())?);
        let chosen = self.choices.settings(&files::extension(&self.file()));
        if is_still(&output) {
            let input = &playback.player.input;
            let rate = playback.player.plan().map(|plan| input.controls.timeline.step_rate(&plan)).unwrap_or_default();
            let timing = Timing { start: input.clock.time, fps: rate.nominal(), is_cold: false };
            return Ok((Settings { timing, frames: 1, is_loop: false, cross_fade: 0.0, ..chosen }, output));
        }
        if !(start < end && (end - start).is_finite()) {
            return Err(Error::new("the end must come after the start"));
        }
        let fps = output.frame_rate(self.choices.frame_rate) / self.speed;
        let cross_fade = if matches!(output, Output::Audio(_)) { 0.0 } else { self.choices.cross_fade };
        // A cross-fade needs what follows the last frame, and nothing follows the sketch's end.
        let end = if playback.player.length().to_export() == Some(end) { end - cross_fade } else { end };
        let (timing, frames) = (Timing { start, fps, is_cold: false }, Settings::frames_in(end - start, fps)?);
        let settings = Settings { timing, speed: self.speed, frames, cross_fade, ..chosen };
        settings.cross_fade_frames().map(|_| (settings, output))
    }

    pub(super) fn show(&mut self, context: &Context, engine: &Engine, commands: &mut Vec<Command>) -> Option<Answer> {
        let playback = &engine.playback;
        if self.timeline != engine.controls().timeline {
            self.reset_range(playback);
        }
        let response = modal(context, "export", |ui| {
            ui.label(theme::heading("Export the sketch"));
            // A field that has the focus takes Enter for itself.
            let is_free = ui.memory(|memory| memory.focused().is_none());
            Grid::new("settings")
                .min_col_width(LABEL_WIDTH)
                .spacing([14.0, 8.0])
                .show(ui, |ui| self.rows(ui, playback));
            let field = ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY).margin(6.0));
            self.refusal.take_if(|_| field.changed());
            let is_entered = (is_free || field.lost_focus()) && ui.input(|input| input.key_pressed(Key::Enter));
            named(field, "File to export to");
            if Format::of(&self.file()) == Some(Format::ShadertoyProject) {
                match self.shadertoy_tabs.get_or_insert_with(|| ShadertoyTabs::bake(engine)) {
                    Ok(tabs) => tabs.show(ui),
                    Err(error) => {
                        show_refusal(ui, error);
                        return answers(ui, [("Cancel", Answer::Cancel)], false);
                    }
                }
            }
            let read = self.read(playback);
            ui.label(self.summary(&read));
            for text in inputs::warnings(engine, Format::of(&self.file()).is_some()) {
                ui.label(note(text).color(theme::WARNING));
            }
            if read.is_ok_and(|(settings, output)| !is_as_shown(&settings, &output, playback)) {
                inputs::describe_resizes(ui, playback, commands);
            }
            match Output::new(self.file()) {
                Ok(output) if !is_still(&output) => {
                    inputs::describe(ui, engine, &output, &mut self.choices.is_muted);
                    inputs::describe_overrides(ui, engine);
                    inputs::describe_gestures(ui, engine, commands);
                }
                _ if matches!(Format::of(&self.file()), Some(Format::Page | Format::Program)) => {
                    inputs::describe_overrides(ui, engine);
                    inputs::describe_gestures(ui, engine, commands);
                }
                _ => {}
            }
            let all = [("Export", Answer::Export), ("Cancel", Answer::Cancel), ("Browse…", Answer::Browse)];
            answers(ui, all, false).or(is_entered.then_some(Answer::Export))
        });
        response.inner.or(response.should_close().then_some(Answer::Cancel))
    }

    fn rows(&mut self, ui: &mut Ui, playback: &Playback) {
        let extension = files::extension(&self.file());
        for (name, formats) in [("Format", &FORMATS[..]), ("Hand over", &BAKED_FORMATS)] {
            row(ui, name, true, |ui| {
                for &(label, wanted) in formats {
                    if choice(ui, label, extension == wanted).clicked() {
                        let is_moving = playback.transport.is_playing && !playback.transport.is_idle;
                        self.rename(wanted, IMAGES.contains(&wanted) && is_moving);
                    }
                }
            });
        }
        match Format::of(&self.file()) {
            Some(Format::Page) => row(ui, "Show", true, |ui| baking::show_options(ui, &mut self.page)),
            Some(_) => {}
            None => self.frame_rows(ui, &extension, playback),
        }
    }

    /// Gives the path another format.
    fn rename(&mut self, extension: &str, is_sequence: bool) {
        let path = if self.is_suggested() {
            let free = if is_sequence { self.names.sequence(extension) } else { self.names.file(extension) };
            self.suggestion = files::absolute(&free);
            self.suggestion.clone()
        } else {
            let (file, number) = (self.file(), if is_sequence { FRAME_NUMBER } else { "" });
            file.with_file_name(format!("{}{number}.{extension}", files::stem(&file).trim_end_matches(FRAME_NUMBER)))
        };
        self.path = path.display().to_string();
        self.refusal = None;
    }

    fn frame_rows(&mut self, ui: &mut Ui, extension: &str, playback: &Playback) {
        if let Ok(Output::Images(images)) = Output::new(self.file()) {
            row(ui, "Images", true, |ui| {
                for (label, is_sequence) in [("Still", false), ("Sequence", true)] {
                    if choice(ui, label, images.is_sequence() == is_sequence).clicked()
                        && images.is_sequence() != is_sequence
                    {
                        self.rename(extension, is_sequence);
                    }
                }
            });
        }
        let output = Output::new(self.file());
        let rate_for = |wanted: Option<f64>| match &output {
            Ok(output) => output.frame_rate(wanted),
            Err(_) => wanted.unwrap_or(Timing::default().fps),
        };
        let has_image = extension != "wav";
        row(ui, "Size", has_image, |ui| self.size_fields(ui, extension, playback));
        let size = self.choices.size(extension);
        let Choices { frame_rate, range, is_loop, cross_fade, supersample, motion_blur, .. } = &mut self.choices;
        let has_time = !output.as_ref().is_ok_and(is_still);
        row(ui, "Frame rate", has_image && has_time, |ui| {
            let (shown, mut typed) = (rate_for(*frame_rate), rate_for(*frame_rate));
            field(ui, DragValue::new(&mut typed).range(0.1..=1000.0).speed(0.2).max_decimals(3), "Frames per second");
            if typed != shown {
                *frame_rate = Some(typed);
            }
            for fps in [24.0, 25.0, 30.0, 50.0, 60.0].into_iter().filter(|&fps| rate_for(Some(fps)) == fps) {
                if choice(ui, &fps.to_string(), shown == fps).clicked() {
                    *frame_rate = Some(fps);
                }
            }
        });
        row(ui, "Time", has_time, |ui| {
            for (time, (word, name)) in
                range.iter_mut().zip([("from", "Start of the export"), ("to", "End of the export")])
            {
                ui.label(note(word));
                field(ui, DragValue::new(time).speed(0.05).fixed_decimals(2).suffix(" s"), name);
            }
            let (whole, looped) = (whole_range(playback), playback.transport.loop_range());
            if playback.transport.is_looping && looped != whole {
                for (label, offered) in [("All", whole), ("Looped part", looped)] {
                    if choice(ui, label, *range == offered).clicked() {
                        *range = offered;
                    }
                }
            }
        });
        row(ui, "Speed", has_time, |ui| {
            let speed = DragValue::new(&mut self.speed).range(Settings::SPEEDS).speed(0.01).max_decimals(3);
            field(ui, speed.suffix("×"), "Speed of the export");
            if self.speed != 1.0 && choice(ui, "Normal", false).clicked() {
                self.speed = 1.0;
            }
        });
        row(ui, "Loop", has_image && has_time, |ui| {
            ui.label(note("cross-fade"));
            let seconds = DragValue::new(cross_fade).range(0.0..=60.0).speed(0.02).fixed_decimals(2);
            field(ui, seconds.suffix(" s"), "Seconds in which the end fades into the start");
            if playback.is_simulation() {
                ui.checkbox(is_loop, "Warm up")
                    .on_hover_text("Plays this time once before, so that trails go on across the seam");
            }
        });
        row(ui, "Supersampling", has_image, |ui| {
            field(ui, DragValue::new(supersample).range(1..=16).speed(0.05), "Samples each way");
            let [width, height] = size.map(|side| side * *supersample);
            let effect =
                if *supersample > 1 { format!(", so the shader sees {width} × {height}") } else { String::new() };
            ui.label(note(format!("each way{effect}")));
        });
        row(ui, "Motion blur", has_image, |ui| {
            field(ui, DragValue::new(motion_blur).range(1..=1024).speed(0.1), "Samples in a frame");
            ui.label(note("samples in a frame"));
        });
    }

    fn size_fields(&mut self, ui: &mut Ui, extension: &str, playback: &Playback) {
        let screen = playback.player.input.screen;
        // Fewer players can read H.264 with an odd side.
        let screen = if extension == "mp4" { screen.map(|side| side.next_multiple_of(2)) } else { screen };
        let sizes = if extension == "gif" { GIF_SIZES } else { SIZES }
            .map(|(label, it)| (label, self.choices.shape.reshape(it)));
        let (shown, shape) = (self.choices.size(extension), self.choices.shape);
        let mut size = shown;
        for (side, name) in size.iter_mut().zip(["Width to export", "Height to export"]) {
            field(ui, DragValue::new(side).range(1..=LONGEST_SIDE), name);
        }
        // The height follows the width, and can then be typed over. In an MP4 it is even, as H.264 needs.
        if size[0] != shown[0] {
            let [across, up] = shape.ratio().or(playback.player.footage_size()).unwrap_or(EXPORT_SIZE);
            let height = f64::from(size[0]) * f64::from(up) / f64::from(across);
            let step = if extension == "mp4" { 2.0 } else { 1.0 };
            size[1] = (step * (height / step).round()).clamp(step, LONGEST_SIDE.into()) as u32;
        }
        let photo = playback.player.photo_size().filter(|_| IMAGES.contains(&extension)).map(|size| ("Photo", size));
        for (label, offered) in sizes.into_iter().chain([("As shown", screen)]).chain(photo) {
            if choice(ui, label, size == offered).clicked() {
                size = offered;
            }
        }
        if size != shown {
            self.choices.set_size(extension, size);
        }
    }

    fn summary(&self, read: &Result<(Settings, Output)>) -> RichText {
        if let (Some(format), None) = (Format::of(&self.file()), &self.refusal) {
            return with_warning(baking::summary(format), self.file().exists());
        }
        let (settings, output) = match self.refusal.as_ref().map_or(read.as_ref(), Err) {
            Ok(read) => read,
            Err(error) => return RichText::new(error.message()).color(theme::ERROR),
        };
        let (frames, seconds) = (settings.frames, f64::from(settings.frames) / settings.frame_rate());
        let what = match output {
            _ if is_still(output) => "The frame on the screen, drawn again at this size.".into(),
            Output::Images(_) if output.has_leftovers(frames) => {
                format!("{frames} numbered images. The later ones of an older sequence are deleted.")
            }
            Output::Images(_) => format!("{frames} numbered images."),
            Output::Video(..)
                if files::extension(&self.file()) == "mp4" && settings.size.iter().any(|side| side % 2 == 1) =>
            {
                format!("{frames} frames, {seconds:.2} s. With an odd side, many players cannot read it.")
            }
            Output::Video(..) => format!("{frames} frames, {seconds:.2} s."),
            Output::Audio(_) => format!("{seconds:.2} s of audio."),
        };
        with_warning(&what, output.files(0..1).any(|file| file.exists()))
    }
}

/// The times of the whole sketch, with any gestures that are not saved.
fn whole_range(playback: &Playback) -> [f64; 2] {
    let logged = if playback.has_unsaved_painting() { playback.logged_input().gestures().span() } else { None };
    let end = playback.player.length().to_export().into_iter().chain(logged.map(|[_, end]| end)).reduce(f64::max);
    // Without a simulation or a length, nothing of interest comes before the take.
    let begins_with_take = !playback.is_simulation() && playback.player.length().fixed().is_none();
    let start = if begins_with_take { playback.player.input.controls.timeline.take.span() } else { None };
    [start.map_or(0.0, |[start, _]| start.max(0.0)), end.unwrap_or(Length::SUGGESTED)]
}

fn with_warning(summary: &str, replaces: bool) -> RichText {
    if replaces {
        RichText::new(format!("{summary} It replaces what is there.")).color(theme::WARNING)
    } else {
        RichText::new(summary).color(theme::DIM)
    }
}

pub(super) fn is_still(output: &Output) -> bool {
    matches!(output, Output::Images(images) if !images.is_sequence())
}

/// Whether the export is the very frame on the screen.
pub(super) fn is_as_shown(settings: &Settings, output: &Output, playback: &Playback) -> bool {
    is_still(output)
        && (settings.size, settings.supersample, settings.motion_blur) == (playback.player.input.screen, 1, 1)
}

/// A setting that does not apply to the format is left out.
fn row(ui: &mut Ui, name: &str, applies: bool, content: impl FnOnce(&mut Ui)) {
    if !applies {
        return;
    }
    ui.label(name);
    ui.push_id(name, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal(content)
    });
    ui.end_row();
}

fn field(ui: &mut Ui, field: DragValue, name: &str) {
    named(ui.add(field.min_size(egui::vec2(48.0, theme::ROW_HEIGHT))), name);
}
