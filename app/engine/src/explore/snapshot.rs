//! What an explorer on another thread needs of a sketch that is playing.

use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::files;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;

use crate::Engine;
use crate::player::{FrameInput, Player};
use crate::render::{self, FrameMode, Gpu, PendingPipeline, Renderer, Texture};

pub(super) const REFERENCE_SIZE: [u32; 2] = [128, 64];

pub struct Snapshot {
    pub(super) gpu: Gpu,
    /// It builds the texts that are playing, whatever their files hold by now.
    pub(super) request: Request,
    pub(super) plan: Arc<Plan>,
    pub(super) input: FrameInput,
    /// A copy of the render targets and buffers, if frames depend on earlier ones.
    pub(super) state: Option<Renderer>,
    /// A small copy of the frame, if the one on the screen is of this build.
    pub(super) reference: Option<Texture>,
    pub(super) pipelines: Vec<(u64, PendingPipeline)>,
}

impl Snapshot {
    /// Whether the sketch has drawn a frame, and is not stopped.
    pub fn can_be_taken(engine: &Engine) -> bool {
        engine.sketch.plan.is_some() && !engine.sketch.is_held() && engine.playback.player.renderer.frames_drawn() > 0
    }

    pub fn of(engine: &Engine) -> Option<Self> {
        if !Self::can_be_taken(engine) {
            return None;
        }
        let player = &engine.playback.player;
        let graph = player.graph()?;
        let mut request = engine.sketch.request.clone();
        request.source.unsaved = files::by_identity(&engine.sketch.texts);
        request.options.debug_views.clear();
        // If the state before the frame on the screen is gone, the frame after it is explored.
        let mode = if player.renderer.can_redraw() { FrameMode::Redraw } else { FrameMode::Next };
        let mut input = engine.playback.frame_input();
        let own = engine.project.data().timeline.overlaid(engine.external_tracks());
        input.controls.hold_cues(&graph.plan, &own, input.clock.time);
        Some(Self {
            gpu: player.gpu.clone(),
            request,
            plan: Arc::clone(&graph.plan),
            input,
            state: graph.plan.simulation.is_some().then(|| player.renderer.fork(mode)),
            reference: engine.playback.has_drawn_current_build().then(|| reference_of(player).ok()).flatten(),
            pipelines: graph.live_pipelines(),
        })
    }
}

/// A small copy of the player's last frame. It does not wait for the GPU.
pub(super) fn reference_of(player: &Player) -> Result<Texture> {
    render::scaled_copy(&player.gpu, player.screen()?, REFERENCE_SIZE)
}
