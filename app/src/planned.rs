//! Compiles a sketch with its values and without a GPU, for `bake` and `controls`.

use std::path::PathBuf;
use std::sync::Arc;

use shadepad_engine::player::FrameInput;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Result, print_diagnostics};
use shadepad_sketch::files::Files;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project;
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;
use shadepad_sketch::timeline::Take;

use super::options::{PlayOptions, ReadOptions};

pub(crate) struct Planned {
    pub request: Request,
    pub files: Files,
    pub plan: Plan,
    pub saved: ProjectData,
    /// As they are at the time that the options give.
    pub controls: Controls,
}

impl Planned {
    /// Prints the sketch's diagnostics, and gives `None` if it has errors.
    pub(crate) fn open(path: PathBuf, (playing, reading): (&PlayOptions, &ReadOptions)) -> Result<Option<Self>> {
        let (request, start) = (playing.request(reading, path)?, playing.start());
        let mut files = request.source.files();
        let saved = project::read(&project::values_path(&request), &mut files)?;
        let mut request = start.first_request(request, &saved);
        let (mut plan, mut diagnostics) = Plan::open(&request, &mut files, |_| {});
        let mut input = FrameInput { screen: playing.size_for(saved.shape), ..FrameInput::default() };
        if let Some(first) = &plan {
            start.apply(&request, &saved, first, &mut input)?;
            if start.mouse.is_some() {
                let take = Take::resting(&input.gestures());
                Arc::make_mut(&mut input.controls.timeline).take = take;
            }
            playing.add_rocket_tracks(first, &mut input.controls, &mut files)?;
            input.controls.animate(first, start.time);
            if input.controls.update_constants(first, &mut request.overrides.constants) {
                (plan, diagnostics) = Plan::open(&request, &mut files, |_| {});
            }
        }
        print_diagnostics(&diagnostics);
        Ok(plan.map(|plan| Self { request, files, plan, saved, controls: input.controls }))
    }
}
