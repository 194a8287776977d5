//! All that a frame takes from outside the sketch.

use std::sync::Arc;

use shadepad_sketch::controls::Controls;
use shaderc_core::inspect::Aim;

use super::clock::Clock;
use super::date::Date;
use super::keyboard::Keyboard;
use super::orbit::Orbit;
use super::pointer::Pointer;
use crate::audio::Recording;
use crate::media::video::Frame;
use crate::render::Region;

/// The same input, on the same state, gives the same frame. The window, an export and a thumbnail differ only in where
/// they get it from.
#[derive(Clone, Default)]
pub struct FrameInput {
    pub clock: Clock,
    pub date: Date,
    /// The size of the image in pixels.
    pub screen: [u32; 2],
    /// If the screen is one tile of a larger image, the size of that image.
    pub tiled_image: Option<[u32; 2]>,
    /// If only a part of the screen is going to be read, the rest need not be drawn.
    pub region: Option<Region>,
    pub pointer: Pointer,
    pub keyboard: Keyboard,
    pub orbit: Orbit,
    pub controls: Controls,
    /// The pixel that debug views trace.
    pub aim: Aim,
    /// While the microphone is on, shaders hear it in place of the soundtrack.
    pub microphone: Option<Arc<Recording>>,
    /// The webcam's latest frame, while that is on.
    pub webcam: Option<Frame>,
}

impl FrameInput {
    /// Clears what lasts for one frame only: presses, releases and triggers.
    pub(super) fn end_frame(&mut self) {
        self.pointer.end_frame();
        self.keyboard.end_frame();
        self.controls.release_triggers();
    }

    /// Whether the two differ in something that calls for redrawing a paused frame. Time is left to the transport, and
    /// a pointer that only hovers does not count.
    pub(crate) fn differs_while_paused(&self, other: &Self) -> bool {
        let view = |input: &Self| (input.screen, input.pointer.drag(), input.orbit, input.aim);
        let devices = |input: &Self| (input.microphone.is_some(), input.webcam.is_some());
        view(self) != view(other)
            || devices(self) != devices(other)
            || !self.controls.has_same_values_as(&other.controls)
    }
}
