//! What one build hands to the next, so that a save pays only for what it changed.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use super::pictures;
use super::pipeline::Pipeline;
use crate::media::video::Film;
use crate::sound::Clip;

#[derive(Default)]
pub(crate) struct Cache {
    pub(super) pictures: Generations<pictures::Key, pictures::Entry>,
    /// By a digest of all that went into them.
    pub(super) pipelines: Generations<u64, Pipeline>,
    pub(super) clips: Generations<u64, Arc<Clip>>,
    pub(super) films: Generations<u64, Arc<Film>>,
}

impl Cache {
    /// Starts a build. What the last one did not use is dropped.
    pub(super) fn advance(&mut self) {
        self.pictures.advance();
        self.pipelines.advance();
        self.clips.advance();
        self.films.advance();
    }
}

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

    /// Marks it as used by this build.
    pub(super) fn keep(&mut self, key: K, value: V) {
        self.current.insert(key, value);
    }
}

impl<K, V> Default for Generations<K, V> {
    fn default() -> Self {
        Self { current: HashMap::new(), previous: HashMap::new() }
    }
}
