//! Every read and write of the user's files. Reads are recorded, which is how the watcher knows what to watch.

pub mod built_in;
mod kinds;
pub mod lygia;
mod paths;
mod record;
mod writing;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderc_core::{Includes, Source};

pub use self::kinds::{AUDIO_EXTENSIONS, IMAGE_EXTENSIONS, VIDEO_EXTENSIONS, is_audio, is_image, is_mesh, is_video};
pub use self::paths::{absolute, extension, folder_of, identity, is_folder, normalised, relative, resolve, stem};
use self::record::FileRecord;
pub use self::record::{Dependencies, Stamp, all_unchanged, digest};
#[cfg(unix)]
pub use self::writing::clean_up_and_exit;
pub use self::writing::{
    FileContent, TemporaryFolder, already_exists, create_all, rename, require_folder, save, unwritable, write,
};
use crate::error::{Error, Result};

const TEXT_LIMIT: u64 = 128 << 20;
const MEDIA_LIMIT: u64 = 1 << 30;

/// Texts by the path of their file.
pub type Texts = BTreeMap<PathBuf, Arc<str>>;

/// A value that was made from media files, with a record of their content at the time.
#[derive(Clone)]
pub struct Derived<T> {
    pub value: T,
    dependencies: Dependencies,
    media: BTreeSet<PathBuf>,
}

/// Reads files, on disk or built in, for one build.
#[derive(Default)]
pub struct Files {
    include_folders: Vec<PathBuf>,
    dependencies: Dependencies,
    /// Every text that has been read.
    pub texts: Texts,
    /// Every other file that has been read.
    pub media: BTreeSet<PathBuf>,
    /// What is read in place of a file's content, by the file's [`identity`].
    unsaved: Texts,
    /// The file behind each source's name.
    paths: HashMap<String, PathBuf>,
    /// The name under which each file was first read, so that `#pragma once` sees through `..` and links.
    names: HashMap<PathBuf, String>,
    /// By name, what `#include` gets in place of a file's own text.
    substitutes: HashMap<String, Source>,
}

impl Files {
    pub fn new(include_folders: &[PathBuf]) -> Self {
        Self { include_folders: include_folders.to_vec(), ..Self::default() }
    }

    pub fn with_unsaved(self, unsaved: Texts) -> Self {
        Self { unsaved, ..self }
    }

    /// Makes every text that has been read keep its content, whatever happens to its file.
    pub fn freeze_texts(&mut self) {
        self.unsaved.extend(by_identity(&self.texts));
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.record(path, MEDIA_LIMIT).map_err(|error| unreadable(path, &error))?;
        self.media.insert(path.into());
        Ok(bytes)
    }

    /// Records a file that is too large to read for each build. It counts as changed when its stamp does.
    pub fn stamp(&mut self, path: &Path) -> Result<Stamp> {
        let stamp = if self.exists(path) { Stamp::of(path) } else { None };
        let stamp = stamp.ok_or_else(|| unreadable(path, &io::ErrorKind::NotFound.into()))?;
        self.dependencies.entry(path.into()).or_insert(FileRecord::unread(stamp));
        record::refuse_special(path).map_err(|error| unreadable(path, &error))?;
        self.media.insert(path.into());
        Ok(stamp)
    }

    /// Returns `known` if none of its files has changed, and otherwise calls `make`. Either way the files count as
    /// read.
    pub fn derive<T>(
        &mut self,
        known: Option<Derived<T>>,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Derived<T>> {
        let (value, dependencies, media) =
            match known.and_then(|mut it| all_unchanged(&mut it.dependencies).then_some(it)) {
                Some(Derived { value, dependencies, media }) => (Ok(value), dependencies, media),
                None => {
                    let mut own = Self::default();
                    (make(&mut own), own.dependencies, own.media)
                }
            };
        for (path, &record) in &dependencies {
            self.dependencies.entry(path.clone()).or_insert(record);
        }
        self.media.extend(media.iter().cloned());
        Ok(Derived { value: value?, dependencies, media })
    }

    /// A text file, named by its path.
    pub fn source(&mut self, path: &Path) -> Result<Source> {
        // The file is read, and so watched, even if unsaved text stands in for it.
        let bytes = self.record(path, TEXT_LIMIT);
        let identity = identity(path);
        let text = match self.unsaved.get(&identity) {
            Some(text) => text.to_string(),
            None => decode(&bytes.map_err(|error| unreadable(path, &error))?),
        };
        let name = self.names.entry(identity).or_insert_with(|| path.display().to_string());
        self.paths.insert(name.clone(), path.into());
        self.texts.insert(path.into(), text.as_str().into());
        Ok(Source::new(name.as_str(), text))
    }

    /// Lets `scan` follow includes whatever their conditions. Its files are watched, but stay out of [`Self::texts`], so
    /// that no copy takes them for a part of the sketch.
    pub fn scanning<T>(&mut self, scan: impl FnOnce(&mut Self) -> T) -> T {
        let texts = self.texts.clone();
        let found = scan(self);
        self.texts = texts;
        found
    }

    /// Whether there is such a file. If not, its appearance will count as a change.
    pub fn exists(&mut self, path: &Path) -> bool {
        if built_in::contains(path) {
            return built_in::read(path).is_some() || self.unsaved.contains_key(&identity(path));
        }
        let exists = path.exists() && !path.is_dir();
        if !exists {
            self.dependencies.insert(path.into(), FileRecord::absent(path, MEDIA_LIMIT));
        }
        exists || !self.unsaved.is_empty() && self.unsaved.contains_key(&identity(path))
    }

    /// Makes `#include` read `source` in place of its file, for a dialect that has taken its own directives out of it.
    pub(crate) fn substitute(&mut self, source: Source) {
        self.substitutes.insert(source.name.clone(), source);
    }

    /// Refuses an output that would replace a file that has been read.
    pub fn protect_from(&self, output: &Path) -> Result<()> {
        let Some(real) = output.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
        if self.dependencies.keys().chain(&self.media).any(|read| read.canonicalize().is_ok_and(|read| read == real)) {
            return Err(Error::in_file(output, "is an input, which the output would replace").hint("name another file"));
        }
        Ok(())
    }

    pub fn dependencies(&self) -> &Dependencies {
        &self.dependencies
    }

    fn record(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if built_in::contains(path) {
            return built_in::read(path).map(Vec::from).ok_or(io::ErrorKind::NotFound.into());
        }
        let (record, bytes) = FileRecord::take(path, limit);
        // If a file changes between two reads of one build, the first makes the watcher build again.
        self.dependencies.entry(path.into()).or_insert(record);
        bytes
    }
}

impl Includes for Files {
    /// Looks beside the including file, then in the `-I` folders, then in the built-in library.
    fn read(&mut self, path: &str, from: &str) -> Result<Source, String> {
        let including = self.paths.get(from).cloned().unwrap_or_else(|| from.into());
        let link_target = if including.is_symlink() { including.canonicalize().ok() } else { None };
        let lygia = lygia::owns(path).then(|| lygia::find(&including, &self.include_folders));
        let mut folders: Vec<PathBuf> =
            [including].iter().chain(&link_target).map(|file| folder_of(file).into()).collect();
        folders.extend(self.include_folders.iter().cloned());
        folders.push(built_in::ROOT.into());
        let in_lygia = lygia.iter().flatten().map(|copy| lygia::file(copy, path));
        let found = folders.iter().map(|folder| resolve(folder, path)).chain(in_lygia).find(|it| self.exists(it));
        let found = found.ok_or(match lygia {
            Some(_) => lygia::ADVICE,
            None => "it is not beside this file, in an `-I` folder or in the built-in library",
        })?;
        let source = self.source(&found).map_err(|error| error.message().to_owned())?;
        Ok(self.substitutes.get(&source.name).cloned().unwrap_or(source))
    }
}

/// The same texts by the [`identity`] of their files, which is how unsaved texts are looked up.
pub fn by_identity(texts: &Texts) -> Texts {
    texts.iter().map(|(path, text)| (identity(path), Arc::clone(text))).collect()
}

pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::in_file(path, "there is no such file"),
        _ => Error::in_file(path, format_args!("cannot be read: {error}")),
    }
}
