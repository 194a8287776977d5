//! Exports that hand over the sketch itself, as a web page, a program or code for Shadertoy.

use std::path::Path;
use std::time::Duration;

use egui::Ui;
use shadepad_engine::Engine;
use shadepad_engine::bake::{Baked, PageOptions};
use shadepad_engine::export::{Progress, Stage};
use shadepad_sketch::error::{Error, print_diagnostics, printable_path};
use shadepad_sketch::files;

use super::inputs;
use super::job::{Observer, Outcome};
use crate::handover::{Format, Handover};

pub(super) fn summary(format: Format) -> &'static str {
    match format {
        Format::Page => "One file that plays in a browser with WebGPU.",
        Format::Program => "A zip with the sketch, and a player for this system.",
        Format::ShadertoyProject | Format::ShadertoyFile => "Copy each tab to the site, or export them all as JSON.",
    }
}

/// The sketch as it plays now.
pub(crate) fn handover(engine: &Engine, format: Format, page: PageOptions) -> Handover {
    let mut request = engine.sketch.request.clone();
    request.options.debug_views.clear();
    let mut input = match format {
        // Shadertoy plays no take, so the moves that went with one would only get in a visitor's way.
        Format::ShadertoyFile | Format::ShadertoyProject => inputs::for_timeline(engine),
        Format::Page | Format::Program => inputs::for_frames(engine),
    };
    if let Some(plan) = &engine.sketch.plan {
        input.controls.update_constants(plan, &mut request.overrides.constants);
        input.keep_pointer_as_take(plan);
    }
    let graphics = engine.playback.player.gpu.options.clone();
    Handover { request, controls: input.controls, project: engine.project.data().clone(), page, graphics }
}

/// Returns what the user should know of the result.
pub(super) fn write(handover: &Handover, format: Format, file: &Path, observer: &mut Observer) -> Outcome {
    let (baked, inputs) = handover.bake(format)?;
    inputs.protect_from(file)?;
    if observer(Progress { stage: Stage::Frames, done: 1, total: 1, elapsed: Duration::ZERO }).is_break() {
        return Err(Error::new("the export was cancelled"));
    }
    files::write(file, &baked.bytes)?;
    print_diagnostics(&baked.warnings);
    Ok(remarks(&baked))
}

pub(crate) fn remarks(Baked { warnings, from_outside, .. }: &Baked) -> Vec<String> {
    let outside = from_outside.iter().map(|path| format!("it holds {}", printable_path(path)));
    warnings.iter().map(|warning| warning.message.clone()).chain(outside).collect()
}

pub(super) fn show_options(ui: &mut Ui, options: &mut PageOptions) {
    ui.checkbox(&mut options.shows_controls, "Controls and presets");
    ui.checkbox(&mut options.shows_source, "Source");
}
