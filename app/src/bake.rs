//! `shadepad bake`: writes a sketch as a web page, a program, or a project or one file for Shadertoy.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use shadepad_engine::bake::{self, Page, PageOptions};
use shadepad_engine::player::Loaded;
use shadepad_engine::render::Gpu;
use shadepad_sketch::error::{Error, Result, catch_panic, first_error, print_diagnostics, report_outside_files};
use shadepad_studio::program::Program;

use super::options::{PlayOptions, ReadOptions};
use super::output::deliver;
use super::planned::Planned;

#[derive(Args)]
pub(crate) struct Bake {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// Write to this file instead of standard output; .html gives a web page, .zip a program, and .json a Shadertoy project
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Leave the controls and the presets out of a page
    #[arg(long)]
    no_controls: bool,
    /// Show the GLSL source in a page
    #[arg(long)]
    source: bool,
    #[command(flatten)]
    playing: PlayOptions,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Bake {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let is_page = self.output.as_deref().is_some_and(Page::is_extension_of);
        if !is_page && (self.no_controls || self.source) {
            return Err(Error::new("`--no-controls` and `--source` are for a web page").hint("add `-o page.html`"));
        }
        let (options, is_program) = (self.page_options(), self.output.as_deref().is_some_and(Program::is_extension_of));
        let is_project = self.output.as_deref().is_some_and(bake::is_project);
        let adjust = if is_page || is_program || is_project { |_: &mut _| {} } else { bake::leave_out_sound };
        let planned = Planned::open(self.path, (&self.playing, &self.reading), adjust)?;
        let Some(Planned { request, mut files, plan, saved, controls }) = planned else { return Ok(ExitCode::FAILURE) };
        let graphics = &self.playing.graphics.adapter_options();
        if is_program {
            let sketch = Loaded::build(Gpu::headless(graphics)?, request).map_err(first_error)?;
            let program = Program::bake(&sketch, &controls, &saved)?;
            print_diagnostics(&program.warnings);
            deliver(&program.zip, self.output.as_deref(), &sketch.files)?;
            report_outside_files(&program.from_outside);
            return Ok(ExitCode::SUCCESS);
        }
        let page = Page { request: &request, controls: &controls, project: &saved, options, graphics };
        let baked = catch_panic(|| match is_page {
            true => page.bake(&mut files),
            false if is_project => bake::bake_project(&request, &plan, &controls, &mut files),
            false => bake::bake(&request, &plan, &controls, &mut files),
        })??;
        print_diagnostics(&baked.warnings);
        deliver(baked.text.as_bytes(), self.output.as_deref(), &files)?;
        report_outside_files(&baked.from_outside);
        Ok(ExitCode::SUCCESS)
    }

    fn page_options(&self) -> PageOptions {
        PageOptions {
            shows_controls: !self.no_controls,
            shows_source: self.source,
            poster_size: self.playing.size.unwrap_or(PageOptions::default().poster_size),
            poster_time: Some(self.playing.start().time).filter(|&time| time > 0.0),
        }
    }
}
