//! Plays a sketch, a frame at a time. The window and `render` both drive it, so they make the same pixels.

mod animation;
mod audio_clock;
mod date;
mod feeds;
mod frame;
mod idle;
mod input;
mod media_inputs;
mod orbit;
mod recorder;
mod reports;
mod soundtrack;
mod start;
mod synth;
#[cfg(test)]
mod tests;
mod transport;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use image::Rgba32FImage;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::timeline::Timeline;
use shadepad_sketch::values::Values;
use shaderc_core::inspect::Aim;

pub use self::audio_clock::AudioClock;
pub use self::date::Date;
pub use self::frame::FrameMode;
use self::idle::IdleDetector;
pub use self::input::{Keyboard, Pointer};
pub use self::media_inputs::MediaInputs;
pub use self::orbit::Orbit;
pub use self::recorder::Recorder;
pub use self::start::Start;
use self::synth::Synth;
pub use self::transport::Transport;
use crate::audio::Levels;
use crate::render::{self, Checkpoint, Gpu, Graph, Job, Pacer, Store, Texture, Timer};

pub struct Player {
    pub gpu: Gpu,
    pub state: State,
    /// A target that is kept whole during a slow frame, as the screen is.
    pub watched: Option<String>,
    /// For the steps of the present plan, if they are to be timed.
    pub timer: Option<Timer>,
    pub media_inputs: MediaInputs,
    graph: Option<Graph>,
    synth: Option<Synth>,
    store: Store,
    /// The store as it was before the latest frame, if that frame can be drawn again.
    checkpoint: Checkpoint,
    /// Those of the frames before it that were held, with the latest first.
    earlier: VecDeque<Checkpoint>,
    pacer: Pacer,
    /// The frame that is being drawn in slices.
    job: Option<Job>,
    /// The store holds a part of a frame.
    is_torn: bool,
    /// What is shown while it does: copies of targets from the last complete frame.
    stills: HashMap<String, Texture>,
    /// The next frame starts with an empty store.
    is_restarting: bool,
    /// The size of the picture that the pacer knows.
    paced_screen: [u32; 2],
    /// The latest frame could not have been very slow, whatever its inputs.
    was_harmless: bool,
    frames_drawn: u64,
    idle: IdleDetector,
}

/// All that a frame depends on besides the sketch and the frames before it. It survives reloads.
#[derive(Clone, Default)]
pub struct State {
    pub clock: Clock,
    pub date: Date,
    /// The size of the picture in pixels.
    pub screen: [u32; 2],
    /// If the screen is one tile of a larger image, the size of that image.
    pub tiled_image: Option<[u32; 2]>,
    pub pointer: Pointer,
    pub keyboard: Keyboard,
    pub orbit: Orbit,
    pub values: Values,
    pub aim: Aim,
    pub timeline: Arc<Timeline>,
    /// The parameters that have been taken in hand, so that their values hold in spite of their keys.
    pub overridden: BTreeSet<String>,
    /// What the timeline and the sound gave the latest frame.
    keyed: Values,
    levels: Levels,
    /// Triggers that were pulled during a slow frame. They wait here, so as not to be taken for settings and saved.
    triggers: Vec<(String, Vec<f64>)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub time: f64,
    /// For a sample of motion blur, how far `time` lies after the frame's own time.
    pub shutter_offset: f64,
    pub delta: f64,
    pub frame: u32,
    pub rate: f64,
}

impl Clock {
    /// The clock at one frame of a steady run.
    pub fn steady(start: f64, rate: f64, frame: u32) -> Self {
        Self { time: start + f64::from(frame) / rate, shutter_offset: 0.0, delta: rate.recip(), frame, rate }
    }

    /// The time that audio and video are read at. A video frame has its own motion blur, and blending it with its
    /// neighbour would only show both.
    pub(crate) fn media_time(&self) -> f64 {
        self.time - self.shutter_offset
    }

    /// Moves on to a frame that comes `delta` seconds later.
    pub fn advance(&mut self, delta: f64) {
        self.advance_at(delta, 1.0);
    }

    /// Moves on to a frame that is drawn `elapsed` seconds later, in which time passes at `speed`.
    fn advance_at(&mut self, elapsed: f64, speed: f64) {
        // The rate is the number of frames in about the last half second, which is steady enough to read.
        let weight = (2.0 * elapsed).min(1.0);
        let rate = self.rate + weight * (elapsed.max(1e-4).recip() - self.rate);
        let delta = elapsed * speed;
        *self = Self { time: self.time + delta, delta, frame: self.frame.wrapping_add(1), rate, ..*self };
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::steady(0.0, 60.0, 0)
    }
}

impl Player {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            pacer: Pacer::new(&gpu),
            gpu,
            state: State::default(),
            watched: None,
            timer: None,
            media_inputs: MediaInputs::default(),
            graph: None,
            synth: None,
            store: Store::default(),
            checkpoint: Checkpoint::default(),
            earlier: VecDeque::new(),
            job: None,
            is_torn: false,
            stills: HashMap::new(),
            is_restarting: false,
            paced_screen: [0; 2],
            was_harmless: false,
            frames_drawn: 0,
            idle: IdleDetector::default(),
        }
    }

    /// Swaps in a new build, and returns the old one. Time, values and the contents of targets and buffers stay.
    pub fn install(&mut self, mut graph: Graph) -> Option<Graph> {
        if self.plan().is_none_or(|plan| plan.camera != graph.plan.camera) {
            self.state.orbit = Orbit::new(graph.plan.camera);
        }
        let old = self.eject();
        let (former, sound) = (self.synth.take(), graph.sound.take());
        self.synth = sound.map(|sound| Synth::new(Self::new(self.gpu.clone()), *sound, former));
        self.idle = IdleDetector::new(&graph.plan);
        self.graph = Some(graph);
        old
    }

    /// Takes the build out, giving up a frame that is under way.
    pub fn eject(&mut self) -> Option<Graph> {
        self.abandon();
        self.pacer.forget();
        self.timer = None;
        let mut graph = self.graph.take()?;
        graph.release_store();
        graph.sound = self.synth.as_mut().and_then(Synth::eject).map(Box::new);
        Some(graph)
    }

    /// Back to frame 0, with empty targets and buffers. Values stay.
    pub fn restart(&mut self) {
        self.state.clock = Clock { rate: self.state.clock.rate, ..Clock::default() };
        self.abandon();
        self.pacer.forget();
        self.is_restarting = true;
    }

    /// Back to where the sketch puts it.
    pub fn reset_camera(&mut self) {
        self.state.orbit = self.plan().map(|plan| Orbit::new(plan.camera)).unwrap_or_default();
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref()
    }

    pub fn plan(&self) -> Option<Arc<Plan>> {
        self.graph.as_ref().map(|graph| Arc::clone(&graph.plan))
    }

    /// From the last complete frame.
    pub fn screen(&self) -> Result<&Texture> {
        let graph = self.graph.as_ref().ok_or_else(|| Error::new("no sketch is running"))?;
        let live = graph.screen(&self.store)?;
        Ok(graph.plan.screen.as_ref().and_then(|name| self.target(name)).unwrap_or(live))
    }

    /// The screen and the watched target are from the last complete frame. Others may be half drawn.
    pub fn target(&self, name: &str) -> Option<&Texture> {
        self.stills.get(name).filter(|_| self.is_torn).or_else(|| Some(&self.store.target(name)?.front))
    }

    /// Width, height and layers of what a pass draws to.
    pub fn size_of_pass(&self, name: &str) -> Option<[u32; 3]> {
        let plan = &self.graph.as_ref()?.plan;
        let desc = plan.target(plan.steps.iter().find(|step| step.pass.name == name)?.writes.first()?)?;
        Some(desc.extent(&feeds::Feeds { state: &self.state, plan }))
    }

    /// What a step's texture is bound to, both by their index.
    pub fn texture(&self, step: usize, texture: usize) -> Option<&Texture> {
        self.graph.as_ref()?.texture(&self.store, step, texture)
    }

    /// The last frame that was drawn.
    pub fn read_frame(&self) -> Result<Rgba32FImage> {
        render::read_back(&self.gpu, self.screen()?, self.state.screen)
    }
}
