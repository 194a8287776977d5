//! `shadepad influence` and `shadepad fit`: rank a sketch's numbers, and fit its controls to an image.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;
use serde::Serialize;
use shadepad_engine::explore::{self, Explorer, Number, Pixels, Target};
use shadepad_engine::player::Loaded;
use shadepad_engine::render::Region;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::values;

use super::options::position;
use super::output::print_json;
use super::run::RunOptions;

#[derive(Args)]
pub(crate) struct Influence {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// The pixel, counted from the bottom left [default: the whole image]
    #[arg(long, value_name = "X,Y", value_parser = position, allow_hyphen_values = true)]
    pixel: Option<[f64; 2]>,
    /// Also give the milliseconds that the ranking takes once the driver has compiled the shader
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Serialize)]
struct Ranked {
    numbers: Vec<Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    milliseconds: Option<f64>,
}

#[derive(Serialize)]
struct Entry {
    /// `None` for a literal.
    name: Option<String>,
    file: String,
    line: u32,
    column: u32,
    value: Vec<f64>,
    influence: f32,
}

impl Influence {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let Some(sketch) = load(&self.run, self.path.clone())? else { return Ok(ExitCode::FAILURE) };
        let region = self.region(sketch.player.input.screen)?;
        let mut explorer = explorer(&self.run, sketch)?;
        let began = Instant::now();
        let ranking = explore::rank(&mut explorer, region, &mut |_| {})?;
        let milliseconds = self.timings.then(|| began.elapsed().as_micros() as f64 / 1e3);
        let entry = |it: explore::Influence| {
            let place = it.number.locate(explorer.plan()).map(|place| (place.file, place.line, place.column));
            let (file, line, column) = place.unwrap_or_else(|| (self.path.display().to_string(), 1, 1));
            let name = if let Number::Control(name) = it.number { Some(name) } else { None };
            Entry { name, file, line, column, value: it.value, influence: it.change as f32 }
        };
        print_json(&Ranked { numbers: ranking.numbers.into_iter().map(entry).collect(), milliseconds })?;
        Ok(ExitCode::SUCCESS)
    }

    fn region(&self, [width, height]: [u32; 2]) -> Result<Region> {
        let Some([x, y]) = self.pixel.map(|pixel| pixel.map(f64::floor)) else {
            return Ok(Region::WHOLE);
        };
        if !(0.0..width.into()).contains(&x) || !(0.0..height.into()).contains(&y) {
            let message = format!("the pixel {x},{y} is outside the {width}x{height} pixels of the image");
            return Err(Error::new(message).hint("pixels count from 0,0 at the bottom left"));
        }
        Ok(Region::pixel([x as u32, y as u32], [width, height]))
    }
}

#[derive(Args)]
pub(crate) struct Fit {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// The image to come near to. The sketch is drawn at its size, unless --size is given
    #[arg(long, value_name = "IMAGE")]
    target: PathBuf,
    /// The controls that may change
    #[arg(long, value_name = "NAME[,NAME...]", value_delimiter = ',', required = true)]
    free: Vec<String>,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Serialize)]
struct Solution<'a> {
    values: BTreeMap<&'a str, &'a [f64]>,
    error: f32,
}

impl Fit {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let image = Pixels::read(&self.target)?;
        let size = self.run.playing.size.unwrap_or(image.size);
        let Some(mut sketch) = load(&self.run, self.path.clone())? else { return Ok(ExitCode::FAILURE) };
        sketch.player.input.screen = size;
        let mut explorer = explorer(&self.run, sketch)?;
        let free = Vec::from_iter(self.free.iter().map(|name| name.trim().to_owned()));
        let fitted = explore::fit(&mut explorer, &Target::Image(image), &free, &mut |_, _| {})?;
        let mut solution = Solution { values: BTreeMap::new(), error: fitted.error as f32 };
        for name in &free {
            let (control, _) = values::find(explorer.plan(), name)?;
            solution.values.insert(&control.name, fitted.values.get(control));
        }
        print_json(&solution).map(|()| ExitCode::SUCCESS)
    }
}

/// `None` if the sketch has errors.
fn load(run: &RunOptions, path: PathBuf) -> Result<Option<Loaded>> {
    run.load_with(Loaded::open_live, run.playing.request(&run.reading, path)?)
}

/// Explores the last of the frames that the options ask for.
fn explorer(run: &RunOptions, mut sketch: Loaded) -> Result<Explorer> {
    run.run_up(&mut sketch)?;
    let mut explorer = Explorer::new(sketch)?;
    explorer.check_frame()?;
    Ok(explorer)
}
