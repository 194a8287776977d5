//! `shadepad bake`: writes a sketch as a web page, a program, or a project or one file for Shadertoy.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use shadepad_engine::bake::PageOptions;
use shadepad_sketch::error::{Error, Result, print_diagnostics, report_outside_files};
use shadepad_studio::handover::{Format, Handover};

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
        let format = self.output.as_deref().and_then(Format::of).unwrap_or(Format::ShadertoyFile);
        if format != Format::Page && (self.no_controls || self.source) {
            return Err(Error::new("`--no-controls` and `--source` are for a web page").hint("add `-o page.html`"));
        }
        let (page, graphics) = (self.page_options(), self.playing.graphics.adapter_options());
        let planned = Planned::open(self.path, (&self.playing, &self.reading))?;
        let Some(Planned { request, files, saved, controls, .. }) = planned else { return Ok(ExitCode::FAILURE) };
        let (baked, inputs) = Handover { request, controls, project: saved, page, graphics }.bake(format)?;
        // The values file and Rocket's tracks are among the files that only the first reading knows.
        self.output.as_deref().map_or(Ok(()), |output| files.protect_from(output))?;
        print_diagnostics(&baked.warnings);
        deliver(&baked.bytes, self.output.as_deref(), &inputs)?;
        report_outside_files(&baked.from_outside);
        Ok(ExitCode::SUCCESS)
    }

    fn page_options(&self) -> PageOptions {
        PageOptions {
            shows_controls: !self.no_controls,
            shows_source: self.source,
            poster_size: self.playing.size,
            poster_time: Some(self.playing.start().time).filter(|&time| time > 0.0),
        }
    }
}
