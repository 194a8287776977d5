//! What one build hands to the next, so that a save pays only for what it changed.

use std::collections::HashMap;
use std::hash::Hash;

use super::pictures;
use super::pipeline::Pipeline;

#[derive(Default)]
pub(crate) struct Cache {
    pub(super) pictures: Generations<pictures::Key, pictures::Entry>,
    /// By a digest of all that went into them.
    pub(super) pipelines: Generations<u64, Pipeline>,
}

impl Cache {
    /// Starts a build. What the last one did not use is dropped.
    pub(super) fn advance(&mut self) {
        self.pictures.previous = std::mem::take(&mut self.pictures.current);
        self.pipelines.previous = std::mem::take(&mut self.pipelines.current);
    }
}

pub(super) struct Generations<K, V> {
    current: HashMap<K, V>,
    previous: HashMap<K, V>,
}

impl<K: Eq + Hash, V: Clone> Generations<K, V> {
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
