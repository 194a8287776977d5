//! Builds a sketch and waits for it, for everything that draws without hot reload.

use std::sync::Arc;

use shadepad_sketch::error::{Error, Result, first_error, has_errors};
use shadepad_sketch::files::Files;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{self, Shape};
use shadepad_sketch::request::Request;
use shadepad_sketch::timeline::Take;
use shaderc_core::Diagnostic;

use super::player::Player;
use super::start::Start;
use crate::build::{Build, Usage};
use crate::render::{Cache, Gpu};

/// A sketch that has been built without errors, before its first frame.
pub struct Loaded {
    pub player: Player,
    pub request: Request,
    /// The record of every file that was read, none of which an export may replace.
    pub files: Files,
    pub warnings: Vec<Diagnostic>,
    /// The one in the values file, if that was read and has one, and otherwise [`Player::automatic_shape`].
    pub shape: Shape,
    pub(crate) cache: Cache,
    usage: Usage,
}

impl Loaded {
    /// Opens a sketch as the user has left it, with all that its values file holds.
    ///
    /// # Errors
    /// All diagnostics, if any of them is an error.
    pub fn open(gpu: Gpu, request: Request, start: &Start) -> Result<Self, Vec<Diagnostic>> {
        Self::open_for(Usage::Once, gpu, request, start)
    }

    /// Like [`Self::open`], with pipelines that read the shaders' numbers from a buffer. An
    /// [`Explorer`](crate::explore::Explorer) needs those.
    pub fn open_live(gpu: Gpu, request: Request, start: &Start) -> Result<Self, Vec<Diagnostic>> {
        Self::open_for(Usage::HotReload, gpu, request, start)
    }

    fn open_for(usage: Usage, gpu: Gpu, request: Request, start: &Start) -> Result<Self, Vec<Diagnostic>> {
        let mut files = request.source.files();
        let mut saved =
            project::read(&project::values_path(&request), &mut files).map_err(|error| vec![error.into()])?;
        if start.mouse.is_some() {
            saved.timeline.take = Take::default();
        } else if let Some(error) = saved.take_error {
            // Without its take, a painting would come out blank.
            return Err(vec![error]);
        }
        let mut loaded = Self::new(gpu, start.first_request(request, &saved), files, Cache::default(), usage)?;
        loaded.shape = saved.shape.or(loaded.shape);
        let started =
            loaded.plan().and_then(|plan| start.apply(&loaded.request, &saved, &plan, &mut loaded.player.input));
        if let Err(error) = started.and_then(|()| loaded.update_constants()) {
            loaded.warnings.push(error.into());
            return Err(loaded.warnings);
        }
        if let Some(plan) = loaded.player.plan() {
            loaded.warnings.extend(loaded.player.input.controls.modulation_warnings(&plan));
        }
        Ok(loaded)
    }

    /// Builds exactly `request`, for a caller that has the controls' values itself.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn build(gpu: Gpu, request: Request) -> Result<Self, Vec<Diagnostic>> {
        let files = request.source.files();
        Self::new(gpu, request, files, Cache::default(), Usage::Once)
    }

    pub(crate) fn new(
        gpu: Gpu,
        request: Request,
        files: Files,
        cache: Cache,
        usage: Usage,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (player, shape) = (Player::new(gpu), Shape::Automatic);
        let mut loaded = Self { player, request, files, warnings: Vec::new(), shape, cache, usage };
        loaded.rebuild()?;
        loaded.shape = loaded.player.automatic_shape();
        Ok(loaded)
    }

    pub fn plan(&self) -> Result<Arc<Plan>> {
        self.player.plan().ok_or_else(|| Error::new("no sketch is running"))
    }

    /// Builds again if the constants' values at the clock's time are not those that are compiled in. Call this before
    /// each frame, as a keyframed switch or array size changes on the way.
    pub fn update_constants(&mut self) -> Result<()> {
        let Some(plan) = self.player.plan() else { return Ok(()) };
        let input = &mut self.player.input;
        input.controls.animate(&plan, input.clock.time);
        if input.controls.update_constants(&plan, &mut self.request.overrides.constants) {
            self.rebuild().map_err(first_error)?;
        }
        Ok(())
    }

    /// Builds again after a change to the request, and reuses the media and the pipelines that are the same. A build
    /// with errors leaves the last one in place.
    pub(crate) fn rebuild(&mut self) -> Result<(), Vec<Diagnostic>> {
        // A file that is saved during an export must not change its later frames.
        self.files.freeze_texts();
        let (request, files) = (self.request.clone(), std::mem::take(&mut self.files));
        let Build { graph, diagnostics, files, .. } =
            Build::now(&self.player.gpu, request, files, &mut self.cache, self.usage);
        self.files = files;
        match graph {
            Some(graph) if self.usage == Usage::Copy || !has_errors(&diagnostics) => {
                self.player.install(graph);
                self.warnings = diagnostics;
                Ok(())
            }
            _ => Err(diagnostics),
        }
    }
}
