//! Measures what rewinding costs in the gallery's `coral`: the time that the log and the snapshots add to a frame, the
//! steps of a seek, and the memory over half an hour. The clock is simulated, so each frame has exactly one step.
//!
//! `cargo run --release --example rewind_bench`. The argument `memory` measures only that.

use std::time::{Duration, Instant};

use shadepad_engine::playback::Playback;
use shadepad_engine::player::{Loaded, Run, Start, Timing};
use shadepad_engine::render::AdapterOptions;
use shadepad_engine::{Engine, Gpu, Result};
use shadepad_sketch::error::first_error;
use shadepad_sketch::gallery;
use shadepad_sketch::request::Request;

/// The size of its grid. A larger image would make the cost of rewinding look smaller.
const SIZE: [u32; 2] = [456, 256];
/// Its grid has 28 by 256 cells, which makes half an hour bearable on a software renderer.
const NARROW_SIZE: [u32; 2] = [14, 128];
const MINUTE: u32 = 60 * 60;
/// The two players take turns of so many frames, so that a change in the machine's load affects both.
const TURN: u32 = 60;

fn main() -> Result<()> {
    let gpu = Gpu::headless(&AdapterOptions::default())?;
    println!("{}", gpu.adapter.get_info().name);
    if std::env::args().nth(1).as_deref() != Some("memory") {
        let mut rewindable = Rewindable::open(&gpu, SIZE)?;
        compare_frame_times(&gpu, &mut rewindable)?;
        count_steps_of_seeks(&mut rewindable)?;
    }
    follow_memory(&mut Rewindable::open(&gpu, NARROW_SIZE)?)
}

/// `coral` as the window plays it, with a pointer that never rests.
struct Rewindable {
    playback: Playback,
    frame: u32,
}

impl Rewindable {
    fn open(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let mut engine = Engine::open(gpu.clone(), gallery::first().with_file_name("coral"))?;
        while engine.sketch.plan.is_none() {
            std::thread::sleep(Duration::from_millis(10));
            if let Some(build) = engine.sketch.poll() {
                engine.sketch.offer(build);
                engine.install_builds();
            }
        }
        engine.playback.player.input.screen = size;
        Ok(Self { playback: engine.playback, frame: 0 })
    }

    fn draw(&mut self) -> Result<()> {
        self.playback.player.input.pointer.move_to([f64::from(self.frame % 13), 5.0]);
        self.playback.tick(f64::from(self.frame) / 60.0, false);
        self.frame += 1;
        self.playback.update(None);
        while self.playback.is_busy() {
            self.playback.proceed();
        }
        self.playback.player.gpu.finish()
    }
}

fn compare_frame_times(gpu: &Gpu, rewindable: &mut Rewindable) -> Result<()> {
    let request = Request::new(gallery::first().with_file_name("coral"));
    let mut plain = Loaded::open(gpu.clone(), request, &Start::default()).map_err(first_error)?;
    plain.player.input.screen = SIZE;
    let (mut run, mut turns) = (Run::new(&mut plain, Timing::default())?, Vec::new());
    for first in (0..MINUTE).step_by(TURN as usize) {
        let began = Instant::now();
        for frame in first..first + TURN {
            run.seek(&mut plain, frame, &mut |_, _| Ok(()))?;
            run.draw(&mut plain, &mut || Ok(()))?;
            gpu.finish()?;
        }
        let without = began.elapsed();
        for _ in 0..TURN {
            rewindable.draw()?;
        }
        turns.push([without, began.elapsed() - without].map(|time| 1e3 * time.as_secs_f64() / f64::from(TURN)));
    }
    turns.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    let [without, with] = turns[turns.len() / 2];
    println!(
        "The median turn: {without:.2} ms a frame without rewinding, {with:.2} ms with it, {:+.1}%",
        100.0 * (with / without - 1.0)
    );
    Ok(())
}

fn count_steps_of_seeks(rewindable: &mut Rewindable) -> Result<()> {
    rewindable.playback.transport.is_playing = false;
    rewindable.draw()?;
    let (mut rng, mut steps) = (fastrand::Rng::with_seed(0), Vec::new());
    for _ in 0..200 {
        let before = rewindable.playback.player.renderer.steps_taken();
        rewindable.playback.seek(60.0 * rng.f64());
        rewindable.draw()?;
        steps.push(rewindable.playback.player.renderer.steps_taken() - before);
    }
    steps.sort_unstable();
    println!("200 seeks within a minute: {} steps at the median, {} at most", steps[100], steps[199]);
    Ok(())
}

fn follow_memory(rewindable: &mut Rewindable) -> Result<()> {
    for minute in 1..=30 {
        for _ in 0..MINUTE {
            rewindable.draw()?;
        }
        if [1, 3, 10, 20, 30].contains(&minute) {
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim();
            let used = rewindable.playback.rewind_bytes_used() as f64 / f64::from(1 << 20);
            println!("After {minute} min: {used:.1} MiB of snapshots and log; the process has {resident}");
        }
    }
    Ok(())
}
