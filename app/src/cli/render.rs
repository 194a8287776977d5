//! `shadepad render`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::run::{Run, finish};
use crate::fault::Result;
use crate::files::Files;
use crate::media::export::Destination;

#[derive(Args)]
pub(crate) struct Render {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// A .png, .jpg or .exr file for the last frame; with a number such as f%04d.png, for every frame
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(destination))]
    output: Destination,
    #[command(flatten)]
    run: Run,
}

impl Render {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let (run, output) = (&self.run, &self.output);
        let request = run.playing.request(&run.reading, self.path.clone())?;
        let mut inputs = Files::new(&request.include_folders);
        let Some(mut player) = run.start(request, &mut inputs)? else { return Ok(ExitCode::FAILURE) };
        let outputs = if output.is_sequence() { run.frames } else { 1 };
        (0..outputs).try_for_each(|frame| inputs.protect_from(&output.path(frame)))?;
        for frame in 0..run.frames {
            run.draw(&mut player, frame)?;
            if output.is_sequence() || frame + 1 == run.frames {
                finish(&mut player)?;
                output.write(frame, player.picture()?)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn destination(path: PathBuf) -> Result<Destination, String> {
    Destination::single_or_numbered(path).map_err(|fault| fault.message().into())
}
