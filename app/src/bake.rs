//! `shadepad bake`: writes a sketch as one file for Shadertoy.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use shadepad_engine::bake;
use shadepad_engine::player::FrameInput;
use shadepad_sketch::error::{Error, Result, catch_panic, report_outside_files};
use shadepad_sketch::model::Work;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::{dialect, project};

use super::options::{PlayOptions, ReadOptions};
use super::output::{deliver, report};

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
        let mut request = self.playing.request(&self.reading, self.path.clone())?;
        let mut inputs = request.source.files();
        let saved = project::read(&project::values_path(&request), &mut inputs)?;
        saved.apply_to_request(&mut request);
        let (mut sketch, mut diagnostics) = (dialect::open(&request, &mut inputs)?, Vec::new());
        for sound in sketch.passes.extract_if(.., |pass| matches!(pass.work, Work::Sound)) {
            let message =
                format!("the sound shader `{}` is left out, as it has a tab of its own on Shadertoy", sound.name);
            diagnostics.push(Error::new(message).into_warning());
        }
        let plan = catch_panic(|| Plan::new(sketch, &mut inputs, &mut diagnostics))?;
        let status = report(&diagnostics);
        let Some(plan) = plan else { return Ok(status) };

        let mut input = FrameInput::default();
        self.playing.start().apply(&request, &saved, &plan, &mut input)?;
        self.playing.add_rocket_tracks(&plan, &mut input.controls, &mut inputs)?;
        let baked = catch_panic(|| bake::bake(&request, &plan, &input.controls, &mut inputs))??;
        deliver(baked.text.as_bytes(), self.output.as_deref(), &inputs)?;
        report_outside_files(&baked.from_outside);
        Ok(status)
    }
}
