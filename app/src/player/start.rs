//! How playing begins, as given on the command line.

use super::{Assignment, Clock, Player};
use crate::dialect::Request;
use crate::fault::{Fault, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Start {
    pub time: f64,
    /// The left button is held here.
    pub mouse: Option<[f64; 2]>,
    pub assignments: Vec<Assignment>,
}

impl Start {
    /// For a player that has just got its first build of `request`. A name that the sketch lacks is a fault.
    pub(crate) fn apply(&self, request: &Request, player: &mut Player) -> Result<()> {
        let Some(plan) = player.plan() else { return Ok(()) };
        player.state.clock = Clock { time: self.time, ..Clock::default() };
        if let Some(position) = self.mouse {
            player.state.pointer.press(position);
        }
        self.assignments.iter().try_for_each(|assignment| player.state.values.assign(&plan, assignment))?;

        let textures = plan.steps.iter().flat_map(|step| step.textures()).map(|(texture, _)| texture);
        let samplers: Vec<&str> =
            textures.filter(|texture| texture.storage.is_none()).map(|texture| texture.name.as_str()).collect();
        match request.textures.iter().map(|choice| choice.sampler.as_str()).find(|name| !samplers.contains(name)) {
            Some(name) => Err(Fault::new(format!("there is no sampler `{name}`")).suggest(name, samplers)),
            None => Ok(()),
        }
    }
}
