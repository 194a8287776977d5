//! Measures what performing costs: the time that the output adds to a frame, and the memory over a set of two hours with
//! 200 changes of sketch. The clock is simulated.
//!
//! `cargo run --release --example live_bench`. Memory is read as Linux reports it.

use std::time::{Duration, Instant};

use glam::Vec2;
use shadepad_engine::mixer::{Mixer, MixerView};
use shadepad_engine::render::{self, AdapterOptions, Texture};
use shadepad_engine::{Engine, Gpu, Result};
use shadepad_sketch::gallery;
use shadepad_sketch::project::{self, Project};
use shadepad_sketch::request::Request;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const CHANGES: usize = 200;
const SET_SECONDS: f64 = 7200.0;
/// Few and small frames make two hours bearable on a software renderer. A simulation leaves out the steps between them.
const SET_FRAME_SECONDS: f64 = 3.0;
const SET_SIZE: [u32; 2] = [320, 180];
const FADE_SECONDS: f64 = 9.0;

fn main() -> Result<()> {
    let gpu = Gpu::headless(&AdapterOptions::default())?;
    println!("{}", gpu.adapter.get_info().name);
    compare_frame_times(&gpu)?;
    play_set(&gpu)
}

/// An engine with its output, as the window has them.
struct Stage {
    engine: Engine,
    mixer: Mixer,
    view: MixerView,
    output: Texture,
    now: f64,
}

impl Stage {
    fn open(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let (engine, output) = (Engine::open(gpu.clone(), gallery::first())?, render::canvas(gpu, size, FORMAT)?);
        let mut stage = Self { engine, mixer: Mixer::default(), view: MixerView::new(gpu, FORMAT), output, now: 0.0 };
        stage.wait_for(|engine| engine.sketch.plan.is_some());
        Ok(stage)
    }

    fn wait_for(&mut self, is_ready: fn(&Engine) -> bool) {
        loop {
            while let Some(build) = self.engine.sketch.poll() {
                self.engine.sketch.offer(build);
            }
            self.mixer.install_builds(&mut self.engine);
            if is_ready(&self.engine) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn draw(&mut self, seconds: f64, has_output: bool) -> Result<()> {
        self.wait_for(|_| true);
        let ([width, height, _], playback) = (self.output.size(), &mut self.engine.playback);
        self.now += seconds;
        playback.player.input.screen = [width, height];
        playback.tick(self.now, false);
        playback.update(None);
        while playback.is_busy() {
            playback.proceed();
        }
        self.mixer.update(playback, has_output);
        let gpu = &playback.player.gpu;
        if has_output {
            let (mut encoder, area) = (gpu.encoder(), [Vec2::ZERO, Vec2::new(width as f32, height as f32)]);
            self.view.draw(gpu, &self.mixer, area, &mut render::begin_on_black(&mut encoder, &self.output.base, None));
            encoder.submit();
        }
        gpu.finish()
    }
}

/// The two take turns, so that a change in the machine's load affects both.
fn compare_frame_times(gpu: &Gpu) -> Result<()> {
    const FRAMES: u32 = 60;
    let mut stage = Stage::open(gpu, [1280, 720])?;
    let (mut times, mut renders) = ([Duration::ZERO; 2], [0; 2]);
    let count = |stage: &Stage| stage.engine.playback.player.renderer.frames_drawn() + stage.mixer.frames_drawn();
    for frame in 0..2 * FRAMES {
        let (side, began, before) = ((frame / 10 % 2) as usize, Instant::now(), count(&stage));
        stage.draw(1.0 / 60.0, side == 1)?;
        times[side] += began.elapsed();
        renders[side] += count(&stage) - before;
    }
    for (side, name) in ["without the output", "with the output"].into_iter().enumerate() {
        println!("{FRAMES} frames at 720p {name}: {} renders, {:.1?} a frame", renders[side], times[side] / FRAMES);
    }
    Ok(())
}

fn play_set(gpu: &Gpu) -> Result<()> {
    let (mut stage, set) = (Stage::open(gpu, SET_SIZE)?, gallery::sketches());
    for change in 1..=CHANGES {
        let request = Request::new(&set[change % set.len()]);
        stage.engine.build_ahead(request.source.clone())?;
        for _ in 0..(SET_SECONDS / CHANGES as f64 / SET_FRAME_SECONDS) as u32 {
            stage.draw(SET_FRAME_SECONDS, true)?;
        }
        stage.wait_for(|engine| engine.sketch.has_built_ahead().is_some());
        // Each round of the set ends with the same sketch, so these are comparable.
        if change % set.len() == 0 {
            println!("{:3.0} minutes, {change} changes: {}", stage.now / 60.0, resident_memory());
        }
        stage.mixer.cross_fade(FADE_SECONDS);
        let project = Project::open(project::values_path(&request));
        stage.engine.open_another(request, project);
    }
    Ok(())
}

/// The system may drop the pages of the program and its libraries at any time, so the rest is given too.
fn resident_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name)).map_or("unknown", str::trim);
    format!("{}, of which {} are not from files", field("VmRSS:"), field("RssAnon:"))
}
