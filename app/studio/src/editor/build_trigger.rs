//! Decides when edited text is sent to be built.

#[derive(Default)]
pub(super) struct BuildTrigger {
    /// The digest of the unsaved text that was seen last.
    stamp: Option<u64>,
    is_requested: bool,
}

impl BuildTrigger {
    /// Makes the next frame build, even if compiling while typing is off.
    pub(super) fn request(&mut self) {
        self.is_requested = true;
    }

    /// Every keystroke asks for a build, as the builder itself waits for a pause where that is needed.
    pub(super) fn is_due(&mut self, stamp: u64, is_live: bool, is_clean: bool) -> bool {
        let is_changed = self.stamp.replace(stamp) != Some(stamp);
        std::mem::take(&mut self.is_requested) || is_changed && (is_live || is_clean)
    }
}
