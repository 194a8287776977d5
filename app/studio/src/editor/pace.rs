//! When typing leads to a build.

#[derive(Default)]
pub(super) struct Pace {
    /// Of the unsaved text that was seen last.
    stamp: Option<u64>,
    is_hurried: bool,
}

impl Pace {
    /// The next frame builds, whether or not typing does.
    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
    }

    /// Says whether to build. Every key does, as the build itself waits for a pause unless only numbers have changed.
    pub(super) fn notice(&mut self, stamp: u64, is_live: bool, is_clean: bool) -> bool {
        let is_changed = self.stamp.replace(stamp) != Some(stamp);
        std::mem::take(&mut self.is_hurried) || is_changed && (is_live || is_clean)
    }
}
