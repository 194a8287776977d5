//! The export of a web page: its rows in the dialog, and the work.

use std::path::PathBuf;

use egui::Ui;
use shadepad_engine::Engine;
use shadepad_engine::bake::{Page, PageOptions};
use shadepad_engine::render::AdapterOptions;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Result, print_diagnostics, printable_path};
use shadepad_sketch::files;
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;

use super::inputs;

pub(super) struct PageRequest {
    graphics: AdapterOptions,
    request: Request,
    controls: Controls,
    project: ProjectData,
    options: PageOptions,
    file: PathBuf,
}

impl PageRequest {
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

    /// Returns what the user should know of the page.
    pub(super) fn run(self) -> Result<Vec<String>> {
        let Self { graphics, request, controls, project, options, file } = &self;
        let mut inputs = request.source.files();
        let baked = Page { request, controls, project, options: *options, graphics }.bake(&mut inputs)?;
        inputs.protect_from(file)?;
        files::write(file, baked.text.as_bytes())?;
        print_diagnostics(&baked.warnings);
        let outside = baked.from_outside.iter().map(|path| format!("it holds {}", printable_path(path)));
        Ok(baked.warnings.into_iter().map(|warning| warning.message).chain(outside).collect())
    }
}

pub(super) fn show_options(ui: &mut Ui, options: &mut PageOptions) {
    ui.checkbox(&mut options.shows_controls, "Controls and presets");
    ui.checkbox(&mut options.shows_source, "Source");
}
