//! `shadepad bake`: writes a sketch as one file for Shadertoy.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use shadepad_engine::bake;
use shadepad_sketch::error::{Result, catch_panic, report_outside_files};

use super::options::{PlayOptions, ReadOptions};
use super::output::deliver;
use super::planned::Planned;

#[derive(Args)]
pub(crate) struct Bake {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    playing: PlayOptions,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Bake {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let planned = Planned::open(self.path, (&self.playing, &self.reading), bake::leave_out_sound)?;
        let Some(Planned { request, mut files, plan, controls }) = planned else { return Ok(ExitCode::FAILURE) };
        let baked = catch_panic(|| bake::bake(&request, &plan, &controls, &mut files))??;
        deliver(baked.text.as_bytes(), self.output.as_deref(), &files)?;
        report_outside_files(&baked.from_outside);
        Ok(ExitCode::SUCCESS)
    }
}
