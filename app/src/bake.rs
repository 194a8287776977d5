//! `shadepad bake`: writes a sketch as one file for Shadertoy.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use shadepad_engine::bake;
use shadepad_sketch::error::{Error, Result, catch_panic, report_outside_files};
use shadepad_sketch::model::{Sketch, Work};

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
        let planned = Planned::open(self.path, (&self.playing, &self.reading), leave_out_sound)?;
        let Some(Planned { request, mut files, plan, controls }) = planned else { return Ok(ExitCode::FAILURE) };
        let baked = catch_panic(|| bake::bake(&request, &plan, &controls, &mut files))??;
        deliver(baked.text.as_bytes(), self.output.as_deref(), &files)?;
        report_outside_files(&baked.from_outside);
        Ok(ExitCode::SUCCESS)
    }
}

fn leave_out_sound(sketch: &mut Sketch) {
    for sound in sketch.passes.extract_if(.., |pass| matches!(pass.work, Work::Sound)) {
        let message = format!("the sound shader `{}` is left out, as it has a tab of its own on Shadertoy", sound.name);
        sketch.warnings.push(Error::new(message).into_warning());
    }
}
