//! A second player that runs beside the current one, for a wipe between the two.

use shadepad_sketch::values::Values;

use super::draw::Draw;
use crate::player::Player;
use crate::render::{FrameMode, Graph, Passes};

/// What the current frame is compared with.
#[derive(Clone, Debug, PartialEq)]
pub enum Compared {
    /// An earlier build, by its number, with the current values.
    Build(u32),
    /// The current code with other values, such as a preset's.
    Values { name: String, values: Values },
}

pub struct Comparison {
    pub with: Compared,
    /// The fraction of the width that shows the other side.
    pub split: f32,
    /// The other side's graph, until the next frame begins and gives it to the player.
    graph: Option<Graph>,
    player: Option<Player>,
}

impl Comparison {
    pub(super) fn new(with: Compared, graph: Graph, split: f32) -> Self {
        Self { with, split, graph: Some(graph), player: None }
    }

    pub fn label(&self) -> String {
        match &self.with {
            Compared::Build(number) => format!("Build {number}"),
            Compared::Values { name, .. } => name.clone(),
        }
    }

    pub(super) fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    pub(super) fn player_mut(&mut self) -> Option<&mut Player> {
        self.player.as_mut()
    }

    pub(super) fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref().or_else(|| self.player.as_ref()?.graph())
    }

    /// The other side keeps its state.
    pub(super) fn replace_graph(&mut self, graph: Graph) {
        self.graph = Some(graph);
    }

    pub(super) fn into_graph(self) -> Option<Graph> {
        self.graph.or_else(|| self.player?.take_graph())
    }

    /// Begins what `current` is about to begin, with the same time and input but for the `values`.
    pub(super) fn begin(&mut self, current: &Player, draw: &Draw, values: Values) {
        match (self.graph.take(), &mut self.player) {
            (Some(graph), Some(player)) => _ = player.install(graph),
            (Some(graph), None) => {
                let mode = if draw.input.passes == Passes::Display { FrameMode::Next } else { draw.mode };
                self.player = Some(current.fork(graph, mode));
            }
            (None, _) => {}
        }
        let Some(player) = &mut self.player else { return };
        player.input = draw.input.clone();
        player.input.controls.values = values;
        if let Some(reset) = &draw.reset {
            player.renderer.reset(reset.clone());
        }
        player.renderer.watched.clone_from(&current.renderer.watched);
        // The same errors are reported for the current build, or were when this was the current one.
        player.begin(draw.mode, draw.purpose);
    }
}
