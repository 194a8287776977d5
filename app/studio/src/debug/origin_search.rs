//! Finds the frame and the pass that first made a NaN or an infinity which has since been handed on through textures.
//!
//! It rewinds by bisection. A NaN in a simulation nearly always stays, so the frame that is found is the first that has one.

use std::collections::BTreeSet;

use shadepad_engine::playback::Playback;
use shadepad_engine::player::Player;
use shadepad_engine::render::{ImageStatsReader, Survey};
use shadepad_sketch::model::Content;
use shadepad_sketch::plan::{LinkedPass, Plan};
use shaderc_core::reflect::{Scalar, ViewDimension};

pub(super) struct OriginSearch {
    is_nan: bool,
    /// The render targets that the debugged pass reads, directly or through other passes.
    targets: BTreeSet<String>,
    reader: ImageStatsReader,
    /// The latest moment that is known to have none, and the earliest that is known to have one.
    clean: Option<Moment>,
    tainted: Option<Moment>,
}

#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub time: f64,
    pub frame: u32,
}

pub(super) enum Outcome {
    /// The playback shows that moment.
    Found { moment: Moment, pass: String, target: String },
    /// No render target holds one, so it comes from an image, or from a texture that cannot be searched.
    NotFound,
}

impl OriginSearch {
    pub(super) fn new(player: &Player, plan: &Plan, pass: &str, is_nan: bool) -> Self {
        let (mut targets, mut readers) =
            (BTreeSet::new(), Vec::from_iter(plan.passes().iter().filter(|it| it.desc.name == pass)));
        while let Some(pass) = readers.pop() {
            for (texture, input) in pass.textures() {
                if let Content::Target(name) = &input.content
                    && texture.used
                    && targets.insert(name.clone())
                {
                    readers.extend(plan.passes().iter().filter(|pass| pass.writes.contains(name)));
                }
            }
        }
        let reader = ImageStatsReader::new(&player.gpu, Survey::NonFinite);
        Self { is_nan, targets, reader, clean: None, tainted: None }
    }

    /// Call this before each frame, until it gives an outcome.
    pub(super) fn proceed(&mut self, plan: &Plan, playback: &mut Playback) -> Option<Outcome> {
        if !playback.is_at_rest() {
            return None;
        }
        let clock = playback.player.input.clock;
        let culprit = self.first_tainted(plan, &playback.player);
        if culprit.is_some() {
            self.tainted = Some(Moment { time: playback.step_time().unwrap_or(clock.time), frame: clock.frame });
        } else if self.tainted.is_some_and(|tainted| clock.frame < tainted.frame) {
            self.clean = Some(Moment { time: clock.time, frame: clock.frame });
        } else {
            return Some(Outcome::NotFound);
        }
        let moment = self.tainted?;
        let is_first = !playback.is_simulation() || self.clean.map_or(0, |clean| clean.frame + 1) == moment.frame;
        match (culprit, self.clean) {
            (Some((pass, target)), _) if is_first => {
                return Some(Outcome::Found { moment, pass: pass.desc.name.clone(), target: target.clone() });
            }
            _ if is_first => playback.seek(moment.time),
            (_, Some(clean)) => playback.seek(clean.time.midpoint(moment.time)),
            (_, None) => playback.seek(playback.origin()),
        }
        None
    }

    /// The first pass of the frame whose target holds what is sought, and that target.
    fn first_tainted<'a>(&mut self, plan: &'a Plan, player: &Player) -> Option<(&'a LinkedPass, &'a String)> {
        let mut writes = plan.passes().iter().flat_map(|pass| pass.writes.iter().map(move |name| (pass, name)));
        writes.find(|(_, name)| self.targets.contains(*name) && self.is_tainted(name, player))
    }

    fn is_tainted(&mut self, target: &str, player: &Player) -> bool {
        let Some(texture) = player.renderer.target(target) else { return false };
        let description = &texture.description;
        if texture.scalar() != Scalar::Float
            || description.shape != ViewDimension::D2
            || description.format.has_depth_aspect()
        {
            return false;
        }
        self.reader.request(&player.gpu, texture);
        let stats = player.gpu.finish().ok().and_then(|()| self.reader.collect(&player.gpu));
        stats.is_some_and(|stats| stats.counts[0] > 0 || (!self.is_nan && stats.counts[1] > 0))
    }
}
