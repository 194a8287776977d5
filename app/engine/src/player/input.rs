//! All that a frame takes from outside the sketch.

use std::sync::Arc;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::gestures::{Gestures, Keyboard, Pointer};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::timeline::{Canvases, Take};
use shaderc_core::inspect::Aim;

use super::clock::Clock;
use super::date::Date;
use crate::audio::Recording;
use crate::media::video::Frame;
use crate::render::{Passes, Region};

/// The same input, on the same state, gives the same frame. The window, an export and a thumbnail differ only in where
/// they get it from.
#[derive(Clone)]
pub struct FrameInput {
    pub clock: Clock,
    pub date: Date,
    /// The size of the image in pixels.
    pub screen: [u32; 2],
    /// If the screen is one tile of a larger image, the size of that image.
    pub tiled_image: Option<[u32; 2]>,
    /// If only a part of the screen is going to be read, the rest need not be drawn.
    pub region: Option<Region>,
    pub passes: Passes,
    /// Physical pixels for each logical pixel.
    pub pixel_density: f64,
    pub pointer: Pointer,
    pub keyboard: Keyboard,
    pub controls: Controls,
    /// The pixel that debug views trace.
    pub aim: Aim,
    /// While the microphone is on, shaders hear it in place of the soundtrack.
    pub microphone: Option<Arc<Recording>>,
    /// The webcam's latest frame, while that is on.
    pub webcam: Option<Frame>,
}

impl Default for FrameInput {
    fn default() -> Self {
        Self {
            clock: Clock::default(),
            date: Date::now(),
            screen: [0; 2],
            tiled_image: None,
            region: None,
            passes: Passes::All,
            pixel_density: 1.0,
            pointer: Pointer::default(),
            keyboard: Keyboard::default(),
            controls: Controls::default(),
            aim: Aim::default(),
            microphone: None,
            webcam: None,
        }
    }
}

impl FrameInput {
    /// The size of the image as shaders get it.
    pub(crate) fn image_size(&self) -> [u32; 2] {
        self.tiled_image.unwrap_or(self.screen)
    }

    pub fn gestures(&self) -> Gestures {
        Gestures { screen: self.image_size(), pointer: self.pointer.clone(), keyboard: self.keyboard.clone() }
    }

    /// Keeps where the pointer was last dragged, which in many shaders sets the view, for a player that has no other
    /// way to know. A take that is there already has the pointer.
    pub fn keep_pointer_as_take(&mut self, plan: &Plan) {
        if plan.gesture_use().buttons && self.pointer.drag() != [0.0; 4] && self.controls.timeline.take.is_empty() {
            let take = Take::resting(&self.gestures());
            Arc::make_mut(&mut self.controls.timeline).take = take;
        }
    }

    /// The gestures may have been made on an image of another size.
    pub fn set_gestures(&mut self, gestures: &Gestures) {
        self.pointer = gestures.pointer_on(self.image_size());
        self.keyboard.clone_from(&gestures.keyboard);
    }

    /// Like [`Self::set_gestures`], for those that were recorded. The strokes of a brush keep their proportions.
    pub(crate) fn replay_gestures(&mut self, gestures: Gestures, canvases: Option<&Canvases>) {
        match canvases {
            Some(canvases) => self.set_gestures(&canvases.outermost(gestures).letterboxed(self.image_size())),
            None => self.set_gestures(&gestures),
        }
    }

    /// Gives the image another size, with the pointer over the same point of it, so that a view that was dragged stays.
    pub fn resize(&mut self, screen: [u32; 2]) {
        if !self.screen.contains(&0) {
            self.pointer.resize(self.screen, screen);
        }
        self.screen = screen;
    }

    /// See [`Gestures::continue_from`].
    pub(crate) fn continue_from(&mut self, recorded: &Gestures) {
        let mut gestures = self.gestures();
        gestures.continue_from(recorded);
        self.set_gestures(&gestures);
    }

    /// Clears what lasts for one frame only: presses, releases and triggers.
    pub(crate) fn end_frame(&mut self) {
        self.pointer.end_frame();
        self.keyboard.end_frame();
        self.controls.release_triggers();
    }

    /// Whether the two differ in something that calls for redrawing a paused frame. Time is left to the transport, and
    /// a pointer that only hovers does not count.
    pub(crate) fn differs_while_paused(&self, other: &Self) -> bool {
        let view = |input: &Self| (input.screen, input.pointer.drag(), input.aim);
        let devices = |input: &Self| (input.microphone.is_some(), input.webcam.is_some());
        view(self) != view(other)
            || devices(self) != devices(other)
            || !self.controls.has_same_values_as(&other.controls)
    }
}
