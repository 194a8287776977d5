//! Finds out when the next frame would be the same as the last, and so need not be drawn.

use shadepad_sketch::gestures::{Keyboard, Pointer};
use shadepad_sketch::model::{Content, Feed, Motion};
use shadepad_sketch::plan::LinkedPass;

use super::input::FrameInput;
use crate::render::Graph;

#[derive(Default)]
pub(super) struct IdleDetector {
    /// What makes the graph's frames differ.
    motion: Motion,
    /// The pointer and the keyboard of the latest frame.
    latest: Option<(Pointer, Keyboard)>,
}

impl IdleDetector {
    pub(super) fn new(graph: &Graph) -> Self {
        let plan = &graph.plan;
        // A trigger is 1 for one frame, so the frame after it differs.
        let has_trigger = plan.controls.values().any(|it| it.is_used && it.is_trigger());
        // The plan takes a GIF for a still image, since making a plan reads no media.
        let has_gif = graph.stream_sources().any(|source| source.is_gif());
        let motion = if has_trigger || has_gif || plan.simulation.is_some() {
            Motion::Always
        } else {
            plan.all_passes.iter().flat_map(motions).max().unwrap_or_default()
        };
        Self { motion, latest: None }
    }

    /// Call this when a frame has been recorded, before its presses are cleared.
    pub(super) fn note_frame(&mut self, input: &FrameInput) {
        self.latest = Some((input.pointer.clone(), input.keyboard.clone()));
    }

    /// Whether a frame with this input would look like the latest, at any time.
    pub(super) fn is_still(&self, FrameInput { pointer, keyboard, controls, .. }: &FrameInput) -> bool {
        let timeline = &controls.timeline;
        let is_blank = timeline.tracks.is_empty() && timeline.scenes.is_empty() && timeline.take.is_empty();
        if timeline.length.is_some() || timeline.has_modulation() || !is_blank {
            return false;
        }
        match self.motion {
            Motion::Never => true,
            Motion::WithInput => self.latest.as_ref().is_some_and(|it| (&it.0, &it.1) == (pointer, keyboard)),
            Motion::Always => false,
        }
    }
}

/// When each of the feeds and textures that a pass reads can change.
fn motions(pass: &LinkedPass) -> impl Iterator<Item = Motion> {
    let textures = pass.textures().filter(|(texture, _)| texture.used).map(|(_, input)| match input.content {
        Content::Image(_) | Content::Target(_) => Motion::Never,
        Content::Keyboard { .. } => Motion::WithInput,
        Content::Stream(_) => Motion::Always,
    });
    pass.feeds().map(Feed::motion).chain(textures)
}
