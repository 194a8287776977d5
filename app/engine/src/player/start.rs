//! How playing begins, as given on the command line.

use shadepad_sketch::dialect::Request;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::saved::Saved;
use shadepad_sketch::values::Assignment;

use super::{Clock, Player, State};

#[derive(Clone, Debug, Default)]
pub struct Start {
    pub time: f64,
    /// The left button is held here.
    pub mouse: Option<[f64; 2]>,
    pub preset: Option<String>,
    /// A second preset, and its share.
    pub blend: Option<(String, f64)>,
    pub assignments: Vec<Assignment>,
    /// Tracks from elsewhere are still to come, and the assignments are to override those too.
    pub expects_tracks: bool,
}

impl Start {
    /// For a player that has just got its first build of `request`. A name that the sketch lacks is an error.
    pub fn apply(&self, request: &Request, saved: &Saved, player: &mut Player) -> Result<()> {
        player.plan().map_or(Ok(()), |plan| self.settle(request, saved, &plan, &mut player.state))
    }

    /// The same for a state that no player holds.
    pub fn settle(&self, request: &Request, saved: &Saved, plan: &Plan, state: &mut State) -> Result<()> {
        state.clock = Clock { time: self.time, ..Clock::default() };
        if let Some(position) = self.mouse {
            state.pointer.press(position);
        }
        let values = &mut state.values;
        *values = saved.values.clone();
        match (&self.preset, &self.blend) {
            (Some(from), Some((to, share))) => values.blend(plan, [saved.preset(from)?, saved.preset(to)?], *share),
            (Some(name), None) => values.adopt(plan, saved.preset(name)?),
            (None, _) => {}
        }
        state.timeline = saved.timeline.clone().into();
        self.assignments.iter().try_for_each(|assignment| state.assign(plan, assignment, self.expects_tracks))?;

        let textures = plan.steps.iter().flat_map(|step| step.textures()).map(|(texture, _)| texture);
        let samplers: Vec<&str> =
            textures.filter(|texture| texture.storage.is_none()).map(|texture| texture.name.as_str()).collect();
        match request.textures.iter().map(|choice| choice.sampler.as_str()).find(|name| !samplers.contains(name)) {
            Some(name) => Err(Error::new(format!("there is no sampler `{name}`")).suggest(name, samplers)),
            None => Ok(()),
        }
    }
}
