//! Plays a sketch, a frame at a time. The window and `render` both drive it, so they make the same pixels.

mod feeds;
mod input;
mod mix;
mod orbit;
mod start;
mod values;

use std::sync::Arc;

use image::Rgba32FImage;

pub(crate) use input::{Keyboard, Pointer};
pub(crate) use orbit::Orbit;
pub(crate) use start::Start;
pub(crate) use values::{Assignment, Setting, Values};

use crate::fault::{Fault, Result};
use crate::plan::Plan;
use crate::render::{self, Gpu, Graph, Store, Texture};

pub(crate) struct Player {
    pub gpu: Gpu,
    pub state: State,
    graph: Option<Graph>,
    store: Store,
}

/// All that a frame depends on besides the sketch and the frames before it. It survives reloads.
#[derive(Default)]
pub(crate) struct State {
    pub clock: Clock,
    /// The size of the picture in pixels.
    pub screen: [u32; 2],
    pub pointer: Pointer,
    pub keyboard: Keyboard,
    pub orbit: Orbit,
    pub values: Values,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub time: f64,
    pub delta: f64,
    pub frame: u32,
    pub rate: f64,
}

impl Clock {
    /// The clock at one frame of a steady run.
    pub(crate) fn steady(start: f64, rate: f64, frame: u32) -> Self {
        Self { time: start + f64::from(frame) / rate, delta: rate.recip(), frame, rate }
    }

    /// Moves on to a frame that comes `delta` seconds later.
    pub(crate) fn advance(&mut self, delta: f64) {
        // The rate is the number of frames in about the last half second, which is steady enough to read.
        let weight = (2.0 * delta).min(1.0);
        let rate = self.rate + weight * (delta.max(1e-4).recip() - self.rate);
        *self = Self { time: self.time + delta, delta, frame: self.frame.wrapping_add(1), rate };
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::steady(0.0, 60.0, 0)
    }
}

impl Player {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { gpu, state: State::default(), graph: None, store: Store::default() }
    }

    /// Swaps in a new build. Time, values and the contents of targets and buffers stay.
    pub(crate) fn install(&mut self, graph: Graph) {
        if self.plan().is_none_or(|plan| plan.camera != graph.plan.camera) {
            self.state.orbit = Orbit::new(graph.plan.camera);
        }
        self.graph = Some(graph);
    }

    /// Back to frame 0, with empty targets and buffers. Values stay.
    pub(crate) fn restart(&mut self) {
        self.state.clock = Clock { rate: self.state.clock.rate, ..Clock::default() };
        self.store = Store::default();
    }

    /// Back to where the sketch puts it.
    pub(crate) fn reset_camera(&mut self) {
        self.state.orbit = self.plan().map(|plan| Orbit::new(plan.camera)).unwrap_or_default();
    }

    /// Runs the frame that the state describes. Presses and triggers are used up by it.
    pub(crate) fn draw(&mut self) -> Vec<Fault> {
        let Some(graph) = &mut self.graph else { return Vec::new() };
        let plan = Arc::clone(&graph.plan);
        let mut faults = graph.run(&self.gpu, &mut self.store, &feeds::Feeds { state: &self.state, plan: &plan });
        if faults.is_empty() {
            faults.extend(graph.screen(&self.store).err());
        }
        self.state.pointer.end_frame();
        self.state.keyboard.end_frame();
        self.state.values.release_triggers(&plan);
        faults
    }

    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref()
    }

    pub(crate) fn plan(&self) -> Option<Arc<Plan>> {
        self.graph.as_ref().map(|graph| Arc::clone(&graph.plan))
    }

    pub(crate) fn screen(&self) -> Result<&Texture> {
        self.graph.as_ref().ok_or_else(|| Fault::new("no sketch is running"))?.screen(&self.store)
    }

    /// What a step's texture is bound to, both by their index.
    pub(crate) fn texture(&self, step: usize, texture: usize) -> Option<&Texture> {
        self.graph.as_ref()?.texture(&self.store, step, texture)
    }

    /// The last frame that was drawn.
    pub(crate) fn picture(&self) -> Result<Rgba32FImage> {
        render::read_back(&self.gpu, self.screen()?, self.state.screen)
    }
}
