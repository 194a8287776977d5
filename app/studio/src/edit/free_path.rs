//! Finds names for new files.

use std::path::{Path, PathBuf};

/// Whether nothing is at the path, not even a broken link.
pub(super) fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// The first path that does not exist, counting from 1.
pub(crate) fn first_free(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..u32::MAX).map(numbered).find(|path| is_free(path)).unwrap_or_default()
}
