//! The other files that a model names. A shader can draw their bytes, so none may lie outside the model's folder.

use std::path::{Component, Path, PathBuf};

use crate::files;

/// `None` if the name leads out of the folder.
pub(super) fn within_folder(model: &Path, name: &str) -> Option<PathBuf> {
    let name = name.replace('\\', "/");
    if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return None;
    }
    let folder = files::folder_of(model);
    let file = files::resolve(folder, &name);
    // A link could lead outside too.
    match (file.canonicalize(), folder.join(".").canonicalize()) {
        (Ok(real), Ok(folder)) if !real.starts_with(&folder) => None,
        _ => Some(file),
    }
}

/// Exporters write the paths of the machine that they run on, so a name that fails is also tried without its folders.
pub(super) fn find(model: &Path, name: &str) -> Option<PathBuf> {
    let beside = || within_folder(model, name.rsplit(['/', '\\']).next()?);
    within_folder(model, name).filter(|file| file.is_file()).or_else(beside)
}
