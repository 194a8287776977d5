//! Exports that hand over the sketch itself, as a web page, a program or a Shadertoy project.

use std::path::{Path, PathBuf};

use egui::Ui;
use shadepad_engine::Engine;
use shadepad_engine::bake::{self, Baked, Page, PageOptions};
use shadepad_engine::player::Loaded;
use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect;
use shadepad_sketch::error::{Result, catch_panic, first_error, print_diagnostics, printable_path};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

use super::inputs;
use crate::program::Program;

/// What a file of this name would be. `None` unless it is one that is baked.
pub(super) fn summary(file: &Path) -> Option<&'static str> {
    let forms = [
        (Page::is_extension_of(file), "One file that plays in a browser with WebGPU."),
        (Program::is_extension_of(file), "A zip with the sketch, and a player for this system."),
        (bake::is_project(file), "Copy each tab to the site, or export them all as JSON."),
    ];
    forms.into_iter().find_map(|(is_it, summary)| is_it.then_some(summary))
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
            let baked = if bake::is_project(file) {
                self.shadertoy_project(&mut inputs)?
            } else {
                Page { request, controls, project, options: *options, graphics }.bake(&mut inputs)?
            };
            (inputs, baked.text.into_bytes(), baked.warnings, baked.from_outside)
        };
        inputs.protect_from(file)?;
        files::write(file, &bytes)?;
        print_diagnostics(&warnings);
        Ok(remarks(warnings, &from_outside))
    }

    pub(super) fn shadertoy_project(&self, files: &mut Files) -> Result<Baked> {
        catch_panic(|| {
            let (sketch, mut diagnostics) = (dialect::open(&self.request, files)?, Vec::new());
            let plan = Plan::new(sketch, files, &mut diagnostics).ok_or_else(|| first_error(diagnostics))?;
            bake::bake_project(&self.request, &plan, &self.controls, files)
        })?
    }
}

pub(super) fn remarks(warnings: Vec<Diagnostic>, from_outside: &[PathBuf]) -> Vec<String> {
    let outside = from_outside.iter().map(|path| format!("it holds {}", printable_path(path)));
    warnings.into_iter().map(|warning| warning.message).chain(outside).collect()
}

pub(super) fn show_options(ui: &mut Ui, options: &mut PageOptions) {
    ui.checkbox(&mut options.shows_controls, "Controls and presets");
    ui.checkbox(&mut options.shows_source, "Source");
}
