//! Where a sketch's values file and its folder are.

use std::path::{Path, PathBuf};

use crate::files;
use crate::model::manifest;
use crate::request::Request;

/// `a.frag.values.toml` for a shader, and `shadepad.values.toml` for a folder or its manifest.
pub fn values_path(request: &Request) -> PathBuf {
    let is_folder = files::is_folder(&request.source.path);
    let mut path = if is_folder { request.source.path.join(manifest::FILE_NAME) } else { request.source.path.clone() };
    if files::extension(&path) == "toml" {
        path.set_extension("");
    } else if let Some(project) = &request.source.project {
        path.add_extension(&*urlencoding::encode(project));
    }
    path.with_added_extension(manifest::VALUES_EXTENSION)
}

/// The folder that holds a sketch and its values file. What lies outside it is shared only if the sketch uses it.
pub struct Home {
    /// Its identity.
    pub folder: PathBuf,
    /// The identity of what was opened, which may be a link that leads elsewhere.
    sketch: PathBuf,
}

impl Home {
    pub fn of(request: &Request) -> Self {
        Self::around(&values_path(request), &request.source.path)
    }

    /// For a sketch that may have been deleted, so that the disk no longer tells whether it was a folder.
    pub fn around(values_file: &Path, sketch: &Path) -> Self {
        Self { folder: files::identity(&files::folder_of(values_file).join(".")), sketch: files::identity(sketch) }
    }

    /// Whether a file really lies outside, whatever links lead to it.
    pub fn excludes(&self, file: &Path) -> bool {
        let file = files::identity(file);
        !file.starts_with(&self.folder) && file != self.sketch
    }
}
