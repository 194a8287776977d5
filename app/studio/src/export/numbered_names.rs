//! The names that are suggested for a sketch's stills and exports: `poster-001.png`, `poster-002.png` and so on.

use std::path::{Path, PathBuf};

use shadepad_sketch::files::{self, built_in};

use crate::edit::first_free;

/// The pattern that makes an image's name that of a sequence.
pub(super) const FRAME_NUMBER: &str = "-%04d";

/// In characters. File systems limit the length of a name.
const LONGEST_PRESET: usize = 32;

#[derive(Clone)]
pub(crate) struct NumberedNames {
    folder: PathBuf,
    stem: String,
}

impl NumberedNames {
    /// Names beside the sketch, or in the working folder if the sketch is built in or has been deleted.
    /// They include the name of a `preset`, with hyphens for all but its letters and digits.
    pub(crate) fn of(sketch: &Path, preset: Option<&String>) -> Self {
        let folder = if built_in::contains(sketch) || !sketch.exists() {
            Path::new("")
        } else if sketch.is_dir() {
            sketch
        } else {
            files::folder_of(sketch)
        };
        let words = preset.into_iter().flat_map(|name| name.split(|it: char| !it.is_alphanumeric()));
        let words = words.filter(|word| !word.is_empty()).flat_map(|word| ['-'].into_iter().chain(word.chars()));
        Self { folder: folder.into(), stem: files::stem(sketch) + &String::from_iter(words.take(LONGEST_PRESET)) }
    }

    /// An unused path. Each format is counted by itself.
    pub(crate) fn file(&self, extension: &str) -> PathBuf {
        self.first_free(&format!(".{extension}"))
    }

    /// The pattern of a sequence, in an unused folder of the same name.
    pub(super) fn sequence(&self, extension: &str) -> PathBuf {
        let folder = self.first_free("");
        folder.join(format!("{}{FRAME_NUMBER}.{extension}", folder.file_name().unwrap_or_default().display()))
    }

    fn first_free(&self, ending: &str) -> PathBuf {
        first_free(|number| self.folder.join(format!("{}-{number:03}{ending}", self.stem)))
    }
}
