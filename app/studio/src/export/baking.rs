//! Exports that hand over the sketch itself, as a web page or as a program.

use std::path::{Path, PathBuf};

use egui::Ui;
use shadepad_engine::Engine;
use shadepad_engine::bake::{Page, PageOptions};
use shadepad_engine::player::Loaded;
use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Result, first_error, print_diagnostics, printable_path};
use shadepad_sketch::files;
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;

use super::inputs;
use crate::program::Program;

/// What a file of this name would be. `None` unless it is one that is baked.
pub(super) fn summary(file: &Path) -> Option<&'static str> {
    let page = Page::is_extension_of(file).then_some("One file that plays in a browser with WebGPU.");
    page.or(Program::is_extension_of(file).then_some("A zip with the sketch, and a player for this system."))
}

pub(super) struct BakeRequest {
    graphics: AdapterOptions,
    request: Request,
    controls: Controls,
    project: ProjectData,
    options: PageOptions,
    file: PathBuf,
}

impl BakeRequest {
    pub(super) fn new(engine: &Engine, options: PageOptions, file: PathBuf) -> Self {
        let mut request = engine.sketch.request.clone();
        request.options.debug_views.clear();
        let controls = inputs::for_frames(&engine.playback).controls;
        if let Some(plan) = &engine.sketch.plan {
            controls.update_constants(plan, &mut request.overrides.constants);
        }
        let graphics = engine.playback.player.gpu.options.clone();
        Self { graphics, request, controls, project: engine.project.data().clone(), options, file }
    }

    /// Returns what the user should know of the result.
    pub(super) fn run(self) -> Result<Vec<String>> {
        let Self { graphics, request, controls, project, options, file } = &self;
        let (inputs, bytes, warnings, from_outside) = if Program::is_extension_of(file) {
            let sketch = Loaded::build(Gpu::headless(graphics)?, request.clone()).map_err(first_error)?;
            let Program { zip, warnings, from_outside } = Program::bake(&sketch, controls, project)?;
            (sketch.files, zip, warnings, from_outside)
        } else {
            let mut inputs = request.source.files();
            let baked = Page { request, controls, project, options: *options, graphics }.bake(&mut inputs)?;
            (inputs, baked.text.into_bytes(), baked.warnings, baked.from_outside)
        };
        inputs.protect_from(file)?;
        files::write(file, &bytes)?;
        print_diagnostics(&warnings);
        let outside = from_outside.iter().map(|path| format!("it holds {}", printable_path(path)));
        Ok(warnings.into_iter().map(|warning| warning.message).chain(outside).collect())
    }
}

pub(super) fn show_options(ui: &mut Ui, options: &mut PageOptions) {
    ui.checkbox(&mut options.shows_controls, "Controls and presets");
    ui.checkbox(&mut options.shows_source, "Source");
}
