//! The initial state of playback, as given on the command line.

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{ConstantValues, Feed};
use shadepad_sketch::plan::{LinkedPass, Plan};
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::{Request, TextureChoice};
use shadepad_sketch::values::Assignment;

use super::clock::Timing;
use super::input::FrameInput;

#[derive(Clone, Debug, Default)]
pub struct Start {
    pub time: f64,
    /// See [`Timing::is_cold`].
    pub is_cold: bool,
    /// Starts paused, where the sketch plays in real time.
    pub is_paused: bool,
    /// Starts with the left button down at this position, in pixels from the bottom left.
    pub mouse: Option<[f64; 2]>,
    pub preset: Option<String>,
    /// A preset to blend towards, and the weight: 0 gives `preset`, and 1 gives this one.
    pub blend: Option<(String, f64)>,
    pub assignments: Vec<Assignment>,
    /// Rocket tracks will be loaded later, and `assignments` must override them too.
    pub expects_tracks: bool,
}

impl Start {
    /// The request for a sketch's first build, with what has been saved for it.
    pub fn first_request(&self, mut request: Request, saved: &ProjectData) -> Request {
        saved.apply_to_request(&mut request);
        request.overrides.constants = self.likely_constants(saved);
        request
    }

    /// The constants' values for the first build. Without a plan this is only a guess, but one that nearly always saves a
    /// second build.
    fn likely_constants(&self, saved: &ProjectData) -> ConstantValues {
        let named = |name: &String| saved.presets.get(name);
        let preset = self.preset.as_ref().and_then(named);
        let mut numbers = preset.map_or(&saved.values, |preset| &preset.values).by_name();
        numbers.extend(self.assignments.iter().map(|it| (it.name.clone(), it.values.clone())));
        let current = &saved.timeline.modulation;
        let modulation = saved.with_shared_modulators(preset.map_or(current, |preset| &preset.modulation), current);
        let tracks = saved.timeline.tracks.keys().chain(modulation.keys());
        let controls = tracks.filter_map(|track| track.split(['.', ':', '[']).next());
        ConstantValues { numbers, keyframed: controls.map(String::from).collect() }
    }

    /// Sets up the input for a sketch's first frame. It fails if the options name something that the sketch lacks.
    pub fn apply(&self, request: &Request, saved: &ProjectData, plan: &Plan, input: &mut FrameInput) -> Result<()> {
        input.clock = Timing { start: self.time, is_cold: self.is_cold, ..Timing::default() }.clock(0);
        if let Some(position) = self.mouse {
            input.pointer.press(position);
        }
        let mut data = saved.clone();
        match (&self.preset, &self.blend) {
            (Some(from), Some((to, fraction))) => {
                data.blend(plan, [&saved.applied_preset(from, plan)?, &saved.applied_preset(to, plan)?], *fraction);
            }
            (Some(name), None) => data.apply_preset(name, plan)?,
            (None, _) => {}
        }
        let controls = &mut input.controls;
        controls.timeline = data.played_timeline(plan).into();
        controls.values = data.values;
        // One wrong name must not keep the other values from a sketch that plays in spite of it.
        let assigned = Vec::from_iter(self.assignments.iter().map(|it| controls.assign(plan, it, self.expects_tracks)));
        Result::<()>::from_iter(assigned).and_then(|()| check_texture_overrides(request, plan))
    }
}

fn check_texture_overrides(request: &Request, plan: &Plan) -> Result<()> {
    let textures = plan.all_passes.iter().flat_map(|pass| pass.textures()).map(|(texture, _)| texture);
    let samplers: Vec<&str> =
        textures.filter(|texture| texture.storage.is_none()).map(|texture| texture.name.as_str()).collect();
    for TextureChoice { sampler, .. } in &request.overrides.textures {
        // An environment map may be given to a shader that takes only its harmonics, or nothing of it.
        let lights_a_pass = |pass: &LinkedPass| {
            pass.desc.feeds.values().any(|it| matches!(it, Feed::Harmonics(name) if name == sampler))
        };
        if !samplers.contains(&sampler.as_str()) && !plan.all_passes.iter().any(lights_a_pass) {
            return Err(Error::new(format!("there is no sampler `{sampler}`")).suggest(sampler, samplers));
        }
    }
    Ok(())
}
