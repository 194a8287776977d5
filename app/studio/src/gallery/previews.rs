//! Draws the gallery's previews on a thread and a device of its own, so that the open sketch never waits for them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use egui::{Color32, ColorImage, Context, TextureHandle, TextureId, TextureOptions, Vec2};
use shadepad_engine::player::{Loaded, Player, Start};
use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::request::Request;
use shadepad_sketch::threads;
use shadepad_sketch::timeline::Tick;

const SHORTEST_ROUND: Duration = Duration::from_millis(33);
const LONGEST_IDLE: Duration = Duration::from_secs(60);
/// The thread rests this many times as long as it has worked.
const REST: u32 = 2;
/// Frames that are drawn before the first preview, so that a simulation has something to show.
const WARM_UP: u32 = 30;

/// A sketch and its preview, which is `None` if this adapter cannot play it.
type Image = (PathBuf, Option<ColorImage>);

pub(super) struct Previews {
    textures: HashMap<PathBuf, Option<TextureHandle>>,
    /// `None` only while the previews are being dropped.
    channels: Option<(SyncSender<Vec<PathBuf>>, Receiver<Image>)>,
    thread: Option<JoinHandle<()>>,
}

impl Previews {
    /// `size` is in points.
    pub(super) fn start(context: &Context, graphics: AdapterOptions, size: Vec2) -> Self {
        let (requests, requested) = mpsc::sync_channel(1);
        let (drawn, images) = mpsc::channel();
        let size = [size.x, size.y].map(|side| (side * context.pixels_per_point()).round() as u32);
        let context = context.clone();
        let deliver = move |image| drawn.send(image).inspect(|()| context.request_repaint()).is_ok();
        let thread = threads::spawn("gallery", move || serve(&graphics, &requested, size, deliver)).ok();
        Self { textures: HashMap::new(), channels: Some((requests, images)), thread }
    }

    /// `None` until the sketch has been tried, and `Some(None)` if it cannot be played.
    pub(super) fn texture(&self, sketch: &Path) -> Option<Option<TextureId>> {
        self.textures.get(sketch).map(|texture| texture.as_ref().map(TextureHandle::id))
    }

    /// Asks for the next frame of these sketches, unless the thread has enough to do.
    pub(super) fn ask_for(&self, sketches: Vec<PathBuf>) {
        if let Some((requests, _)) = &self.channels
            && !sketches.is_empty()
        {
            _ = requests.try_send(sketches);
        }
    }

    pub(super) fn collect(&mut self, context: &Context) {
        for (sketch, image) in self.channels.iter().flat_map(|(_, images)| images.try_iter()) {
            match (self.textures.entry(sketch).or_default(), image) {
                (Some(texture), Some(image)) => texture.set(image, TextureOptions::LINEAR),
                (slot, image) => {
                    *slot = image.map(|image| context.load_texture("preview", image, TextureOptions::LINEAR))
                }
            }
        }
    }
}

/// A driver may crash if the process ends while another thread is inside it.
impl Drop for Previews {
    fn drop(&mut self) {
        self.channels = None;
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}

/// Draws previews until nobody takes them. The device is given up while none are asked for.
fn serve(
    graphics: &AdapterOptions,
    requests: &Receiver<Vec<PathBuf>>,
    size: [u32; 2],
    deliver: impl Fn(Image) -> bool,
) {
    for first in requests {
        let Ok(gpu) = Gpu::headless(graphics) else { return };
        let mut players: HashMap<PathBuf, Option<Preview>> = HashMap::new();
        for sketches in [first].into_iter().chain(std::iter::from_fn(|| requests.recv_timeout(LONGEST_IDLE).ok())) {
            let mut work = Duration::ZERO;
            for sketch in sketches {
                let preview = players.entry(sketch.clone()).or_insert_with_key(|path| Preview::new(&gpu, path, size));
                let began = Instant::now();
                let image = preview.as_mut().and_then(Preview::next);
                work += began.elapsed();
                if !deliver((sketch, image)) {
                    return;
                }
            }
            std::thread::park_timeout((REST * work).max(SHORTEST_ROUND.saturating_sub(work)));
        }
    }
}

struct Preview {
    player: Player,
    last_frame: Instant,
}

impl Preview {
    fn new(gpu: &Gpu, path: &Path, size: [u32; 2]) -> Option<Self> {
        let mut player = Loaded::open(gpu.clone(), Request::new(path), &Start::default()).ok()?.player;
        let is_simulation = player.plan()?.simulation.is_some();
        player.input.screen = size;
        // A demo is likely to begin in the dark.
        player.input.clock.time = player.length().of_content().map_or(0.0, |length| length / 6.0);
        for _ in 0..if is_simulation { WARM_UP } else { 1 } {
            draw(&mut player);
            player.input.clock.advance(1.0 / 60.0);
        }
        gpu.finish().ok()?;
        Some(Self { player, last_frame: Instant::now() })
    }

    fn next(&mut self) -> Option<ColorImage> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.player.input.clock.advance(elapsed.as_secs_f64().min(0.25));
        self.player.input.clock.time %= self.player.length().of_content().unwrap_or(f64::INFINITY);
        self.player.synthesise().ok()?;
        draw(&mut self.player);
        let image = self.player.read_frame().ok()?;
        let byte = |value: f32| (value * 255.0).round() as u8;
        let pixels = image.pixels().map(|pixel| Color32::from_rgb(byte(pixel[0]), byte(pixel[1]), byte(pixel[2])));
        Some(ColorImage::new([image.width() as usize, image.height() as usize], pixels.collect()))
    }
}

/// Draws a frame with the gestures of the sketch's take.
fn draw(player: &mut Player) {
    let input = &mut player.input;
    let gestures = input.controls.timeline.take.gestures(Tick::new(input.clock.time, input.clock.delta));
    input.set_gestures(&gestures.unwrap_or_default());
    player.draw();
}
