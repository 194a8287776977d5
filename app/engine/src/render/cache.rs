//! What one build keeps for the next, so that a save recompiles and reloads only what has changed.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::files::{Derived, Files};
use shadepad_sketch::model::{Image, Mesh};
use shadepad_sketch::plan::Programs;

use super::geometry::MeshBuffers;
use super::images;
use super::pipeline_cache::{PendingPipeline, PipelineCache};
use super::texture::Texture;
use crate::audio::Clip;
use crate::media::video::VideoInfo;

#[derive(Default)]
pub struct Cache {
    pub programs: Programs,
    pub(super) pipelines: PipelineCache,
    pub(super) images: Generations<images::Key, Derived<Arc<Texture>>>,
    pub(super) harmonics: Generations<Image, Derived<Vec<f32>>>,
    pub(super) meshes: Generations<Mesh, Derived<MeshBuffers>>,
    pub(super) clips: Generations<PathBuf, Derived<Arc<Clip>>>,
    pub(super) videos: Generations<u64, Arc<VideoInfo>>,
    /// `None` for a GIF that is not animated.
    pub(super) gifs: Generations<PathBuf, Derived<Option<Arc<VideoInfo>>>>,
}

impl Cache {
    /// Lets builds use these pipelines of a graph on the same device, by their keys.
    pub(crate) fn adopt(&mut self, pipelines: Vec<(u64, PendingPipeline)>) {
        for (key, pending) in pipelines {
            self.pipelines.adopt(key, pending);
        }
    }

    /// Drops the pipelines that only earlier builds have used.
    pub(crate) fn drop_spare_pipelines(&mut self) {
        self.pipelines.drop_spares();
    }

    /// Starts a build. Media that the last one did not use are dropped.
    pub(super) fn advance(&mut self) {
        self.images.advance();
        self.pipelines.advance();
        self.harmonics.advance();
        self.meshes.advance();
        self.clips.advance();
        self.videos.advance();
        self.gifs.advance();
    }
}

/// A cache that keeps what the current build or the one before it has used.
pub(super) struct Generations<K, V> {
    current: HashMap<K, V>,
    previous: HashMap<K, V>,
}

impl<K: Eq + Hash, V: Clone> Generations<K, V> {
    fn advance(&mut self) {
        self.previous = std::mem::take(&mut self.current);
    }

    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.current.get(key).or(self.previous.get(key)).cloned()
    }

    /// Marks the entry as used by the current build.
    pub(super) fn keep(&mut self, key: K, value: V) {
        self.current.insert(key, value);
    }
}

impl<K: Eq + Hash + Clone, T: Clone> Generations<K, Derived<T>> {
    /// Calls `make` only if nothing is cached for `key`, or a file that the cached value was made from has changed.
    pub(super) fn derive(
        &mut self,
        key: &K,
        files: &mut Files,
        make: impl FnOnce(&mut Files) -> Result<T>,
    ) -> Result<T> {
        let derived = files.derive(self.get(key), make)?;
        self.keep(key.clone(), derived.clone());
        Ok(derived.value)
    }
}

impl<K, V> Default for Generations<K, V> {
    fn default() -> Self {
        Self { current: HashMap::new(), previous: HashMap::new() }
    }
}
