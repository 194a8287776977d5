//! Builds a sketch and waits for it, for everything that draws without hot reload.

use shadepad_sketch::error::{Error, has_errors};
use shadepad_sketch::files::Files;
use shadepad_sketch::project;
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

use super::player::Player;
use super::start::Start;
use crate::build::Build;
use crate::render::{Cache, Gpu};

/// A sketch that has been built without errors, before its first frame.
pub struct Loaded {
    pub player: Player,
    pub request: Request,
    /// The record of every file that was read, none of which an export may replace.
    pub files: Files,
    pub warnings: Vec<Diagnostic>,
    cache: Cache,
}

impl Loaded {
    /// Opens a sketch as the user has left it, with all that its values file holds.
    ///
    /// # Errors
    /// All diagnostics, if any of them is an error.
    pub fn open(gpu: Gpu, mut request: Request, start: &Start) -> Result<Self, Vec<Diagnostic>> {
        let mut files = request.source.files();
        let saved = project::read(&project::values_path(&request), &mut files).map_err(|error| vec![error.into()])?;
        saved.apply_to_request(&mut request);
        let mut loaded = Self::build_with(Player::new(gpu), request, files, Cache::default())?;
        let started = match loaded.player.plan() {
            Some(plan) => start.apply(&loaded.request, &saved, &plan, &mut loaded.player.input),
            None => Err(Error::new("no sketch is running")),
        };
        if let Err(error) = started {
            loaded.warnings.push(error.into());
            return Err(loaded.warnings);
        }
        Ok(loaded)
    }

    /// Builds exactly `request`, for a caller that has the controls' values itself.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn build(gpu: Gpu, request: Request) -> Result<Self, Vec<Diagnostic>> {
        let files = request.source.files();
        Self::build_with(Player::new(gpu), request, files, Cache::default())
    }

    /// Builds again after a change to the request, and reuses the media and the pipelines that are the same.
    pub(crate) fn rebuild(self) -> Result<Self, Vec<Diagnostic>> {
        Self::build_with(self.player, self.request, self.files, self.cache)
    }

    fn build_with(
        mut player: Player,
        request: Request,
        files: Files,
        mut cache: Cache,
    ) -> Result<Self, Vec<Diagnostic>> {
        let Build { request, graph, diagnostics, files } = Build::now(&player.gpu, request, files, &mut cache);
        match graph {
            Some(graph) if !has_errors(&diagnostics) => {
                player.install(graph);
                Ok(Self { player, request, files, warnings: diagnostics, cache })
            }
            _ => Err(diagnostics),
        }
    }
}
