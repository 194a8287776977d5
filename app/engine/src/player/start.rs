//! How playing begins, as given on the command line.

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;
use shadepad_sketch::values::Assignment;

use super::clock::Clock;
use super::input::FrameInput;

#[derive(Clone, Debug, Default)]
pub struct Start {
    pub time: f64,
    /// The left button is held here.
    pub mouse: Option<[f64; 2]>,
    pub preset: Option<String>,
    /// A second preset, and its fraction of the blend.
    pub blend: Option<(String, f64)>,
    pub assignments: Vec<Assignment>,
    /// Tracks from elsewhere are still to come, and the assignments are to override those too.
    pub expects_tracks: bool,
}

impl Start {
    /// Sets up the input for a sketch's first frame. It fails if the options name something that the sketch lacks.
    pub fn apply(&self, request: &Request, saved: &ProjectData, plan: &Plan, input: &mut FrameInput) -> Result<()> {
        input.clock = Clock { time: self.time, ..Clock::default() };
        if let Some(position) = self.mouse {
            input.pointer.press(position);
        }
        let controls = &mut input.controls;
        controls.values = saved.values.clone();
        match (&self.preset, &self.blend) {
            (Some(from), Some((to, fraction))) => {
                controls.values.blend(plan, [saved.preset(from)?, saved.preset(to)?], *fraction);
            }
            (Some(name), None) => controls.values.copy_from(plan, saved.preset(name)?),
            (None, _) => {}
        }
        controls.timeline = saved.timeline.clone().into();
        for assignment in &self.assignments {
            controls.assign(plan, assignment, self.expects_tracks)?;
        }

        let textures = plan.steps.iter().flat_map(|step| step.textures()).map(|(texture, _)| texture);
        let samplers: Vec<&str> =
            textures.filter(|texture| texture.storage.is_none()).map(|texture| texture.name.as_str()).collect();
        match request
            .overrides
            .textures
            .iter()
            .map(|choice| choice.sampler.as_str())
            .find(|name| !samplers.contains(name))
        {
            Some(name) => Err(Error::new(format!("there is no sampler `{name}`")).suggest(name, samplers)),
            None => Ok(()),
        }
    }
}
