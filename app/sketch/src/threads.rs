//! Named threads, with stacks that are large enough to compile shaders.

use std::thread::{Builder, JoinHandle};

use crate::error::{Error, Result};

/// naga and the drivers recurse as deeply as a shader nests, and OSC's decoder as deeply as bundles do. Only the pages
/// that are touched cost memory.
pub const STACK_SIZE: usize = 256 << 20;

pub fn builder(name: &str) -> Builder {
    Builder::new().name(name.into()).stack_size(STACK_SIZE)
}

pub fn spawn<T: Send + 'static>(name: &str, work: impl FnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
    builder(name).spawn(work).map_err(|error| Error::new(format!("cannot start a thread: {error}")))
}
