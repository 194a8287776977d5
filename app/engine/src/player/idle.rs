//! Finds out when the next frame would be the same as the last, and so need not be drawn.

use shadepad_sketch::model::{Content, Feed, Motion, Style};
use shadepad_sketch::plan::{Plan, Step};

use super::{Keyboard, Player, Pointer, State};
use crate::render::{Checkpoint, Graph, StreamSource};

#[derive(Default)]
pub(super) struct IdleDetector {
    motion: Motion,
    /// As the latest frame had them.
    inputs: Option<(Pointer, Keyboard)>,
}

impl IdleDetector {
    pub(super) fn new(plan: &Plan) -> Self {
        // The frame after a trigger's is without it.
        let has_trigger = plan.controls.iter().any(|it| it.is_used && it.hints.style == Some(Style::Trigger));
        let read = plan.steps.iter().flat_map(motions).max().unwrap_or_default();
        Self { motion: if has_trigger || Checkpoint::is_needed_by(plan) { Motion::Always } else { read }, inputs: None }
    }

    /// When a frame has been recorded, and before presses are used up.
    pub(super) fn note_frame(&mut self, state: &State) {
        self.inputs = Some((state.pointer.clone(), state.keyboard.clone()));
    }
}

/// Of all that a step reads.
fn motions(step: &Step) -> impl Iterator<Item = Motion> {
    let textures = step.textures().filter(|(texture, _)| texture.used).map(|(_, input)| match input.content {
        Content::Image(_) | Content::Target(_) => Motion::Never,
        Content::Keyboard { .. } => Motion::WithInput,
        Content::Stream(_) => Motion::Always,
    });
    step.feeds().map(Feed::motion).chain(textures)
}

impl Player {
    /// Whether time can pass without any change to what it shows or sounds. Values, the size and the camera are left
    /// to whoever changes them.
    pub fn is_still(&self) -> bool {
        let State { pointer, keyboard, timeline, .. } = &self.state;
        let is_same = match self.idle.motion {
            Motion::Never => true,
            Motion::WithInput => self.idle.inputs.as_ref().is_some_and(|it| (&it.0, &it.1) == (pointer, keyboard)),
            Motion::Always => false,
        };
        let has_plot = timeline.length.is_some() || !timeline.tracks.is_empty() || !timeline.scenes.is_empty();
        // The plan takes a GIF for a still image, as it reads no media.
        let has_gif = self.graph.iter().flat_map(Graph::stream_sources).any(StreamSource::is_gif);
        is_same && !has_plot && !has_gif && self.soundtrack().is_none() && self.timer.is_none()
    }
}
