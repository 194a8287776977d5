//! The progress bar of the commands that draw.

use std::cell::Cell;

use indicatif::{ProgressBar, ProgressStyle};
use shadepad_engine::export::Stage;

/// It shows only on a terminal, and is cleared when it is dropped.
pub(crate) struct Bar {
    bar: ProgressBar,
    stage: Cell<Option<Stage>>,
}

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left; Ctrl+C cancels");
        let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, stage: Cell::new(None) }
    }

    pub(crate) fn show(&self, stage: Stage, done: u32, total: u32) {
        if self.stage.replace(Some(stage)) != Some(stage) {
            self.bar.reset();
            self.bar.set_prefix(stage.name());
        }
        self.bar.set_length(total.into());
        self.bar.set_position(done.into());
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
