//! Builds an earlier version of the sketch again, so that a wipe can show it with the constants' current values.

use shadepad_sketch::error::{Error, Result, first_error};
use shadepad_sketch::files::{self, Texts};
use shadepad_sketch::model::ConstantValues;

use super::snapshot::Snapshot;
use crate::build::Usage;
use crate::player::Loaded;
use crate::render::{Cache, Graph};

/// It keeps pipelines and media from one build to the next, as a drag asks for many.
#[derive(Default)]
pub struct EarlierBuilds {
    cache: Cache,
}

impl EarlierBuilds {
    /// A render graph of `texts`, which a player on the snapshot's device can run.
    pub fn build(&mut self, snapshot: Snapshot, texts: &Texts, constants: ConstantValues) -> Result<Graph> {
        let Snapshot { gpu, mut request, .. } = snapshot;
        request.source.unsaved = files::by_identity(texts);
        request.overrides.constants = constants;
        let (files, cache) = (request.source.files(), std::mem::take(&mut self.cache));
        let mut sketch = Loaded::new(gpu, request, files, cache, Usage::Copy).map_err(first_error)?;
        self.cache = sketch.cache;
        sketch.player.take_graph().ok_or_else(|| Error::new("no sketch is running"))
    }
}
