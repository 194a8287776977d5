//! Draws frames one at a time, to measure how long each takes.

use std::time::Instant;

use serde::Serialize;
use shadepad_sketch::error::Result;

use super::settings::Settings;
use crate::player::{Loaded, Run};
use crate::render::Timer;

#[derive(Serialize)]
pub struct Timings {
    /// The adapter's name, with its driver.
    adapter: String,
    frames: Vec<FrameTime>,
}

#[derive(Serialize)]
struct FrameTime {
    /// The time from the start of the frame's recording until the GPU has finished it.
    milliseconds: f64,
    /// Times by the GPU's own clock. It is empty if the adapter has no timestamp queries.
    passes: Vec<PassTime>,
}

#[derive(Serialize)]
struct PassTime {
    name: String,
    milliseconds: f64,
}

pub fn time_frames(mut sketch: Loaded, settings: Settings) -> Result<Timings> {
    let mut run = Run::new(&mut sketch, settings.timing)?;
    run.seek(&mut sketch, 0, &mut |_, _| Ok(()))?;
    let player = &mut sketch.player;
    let names =
        Vec::from_iter(player.plan().iter().flat_map(|plan| &plan.all_passes).map(|pass| pass.desc.name.clone()));
    player.renderer.timer = Timer::new(&player.gpu, names.len());
    player.gpu.finish()?;
    let mut times = Vec::new();
    for frame in 0..settings.frames {
        let began = Instant::now();
        if frame > 0 {
            run.seek(&mut sketch, frame, &mut |_, _| Ok(()))?;
        }
        run.draw(&mut sketch, &mut || Ok(()))?;
        let player = &mut sketch.player;
        player.gpu.finish()?;
        let milliseconds = rounded(began.elapsed().as_secs_f64() * 1e3);

        player.renderer.await_reports()?.check()?;
        let mut passes = Vec::new();
        while let Some(timer) = player.renderer.timer.as_mut().filter(|timer| timer.is_waiting()) {
            passes = timer.collect(&player.gpu).pop().unwrap_or(passes);
            player.gpu.finish()?;
        }
        // A keyframed switch brings a new build, which has no timer.
        if player.renderer.timer.is_none() {
            player.renderer.timer = Timer::new(&player.gpu, names.len());
        }
        let pass = |(name, time): (&String, f64)| PassTime { name: name.clone(), milliseconds: rounded(time) };
        times.push(FrameTime { milliseconds, passes: names.iter().zip(passes).map(pass).collect() });
    }
    let info = sketch.player.gpu.adapter.get_info();
    Ok(Timings { adapter: format!("{} {}", info.name, info.driver_info).trim_end().into(), frames: times })
}

/// Rounds to a microsecond.
fn rounded(milliseconds: f64) -> f64 {
    (milliseconds * 1e3).round() / 1e3
}
