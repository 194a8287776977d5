//! The documents of one sketch.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Texts, built_in};
use shadepad_sketch::request::Request;

use super::stored::{Change, Stored};
use super::{Address, Document, FolderMove, Resolution, first_free};

pub(crate) struct Workspace {
    /// In the order of their tabs.
    pub documents: Vec<Document>,
    /// The identity of what was opened.
    pub(super) sketch: PathBuf,
    pub(super) project: Option<String>,
    /// By identity. A file that has vanished stays as it was last seen.
    pub(super) files: BTreeMap<PathBuf, Stored>,
    pub(super) media: BTreeSet<PathBuf>,
    /// The identity behind each name that diagnostics may give a file.
    pub(super) names: BTreeMap<String, PathBuf>,
}

impl Workspace {
    /// It is empty until it has followed a build.
    pub(crate) fn new(request: &Request) -> Self {
        Self::at(files::identity(&request.source.path), request.source.project.clone())
    }

    pub(super) fn at(sketch: PathBuf, project: Option<String>) -> Self {
        let (documents, files, media, names) = Default::default();
        Self { documents, sketch, project, files, media, names }
    }

    /// A sketch that has no file. It passes for one of the gallery, so nothing is ever written beside it.
    pub(crate) fn untitled(text: &str, extension: &str) -> Self {
        let mut workspace = Self::at(built_in::untitled(extension), None);
        workspace.take_in(&workspace.sketch.clone(), text.into());
        workspace
    }

    pub(crate) fn sketch(&self) -> &Path {
        &self.sketch
    }

    pub(crate) fn project(&self) -> Option<&str> {
        self.project.as_deref()
    }

    pub(crate) fn document(&mut self, address: &Address) -> Option<&mut Document> {
        self.documents.iter_mut().find(|document| document.address == *address)
    }

    /// Whether `name`, from a diagnostic, means this document.
    pub(crate) fn is_named(&self, address: &Address, name: &str) -> bool {
        let file = name.strip_suffix(address.tab.as_deref().unwrap_or_default());
        file.and_then(|file| self.names.get(file)) == Some(&address.file)
    }

    /// The document that a source's name means, however it spells the path.
    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.documents.iter().position(|Document { address, .. }| {
            let path = name.strip_suffix(address.tab.as_deref().unwrap_or_default());
            path.is_some_and(|path| files::identity(Path::new(path)) == address.file)
        })
    }

    /// What diagnostics and questions call a document.
    pub(crate) fn name_of(&self, address: &Address) -> Option<String> {
        let names = self.names.iter().filter(|(_, file)| **file == address.file).map(|(name, _)| name);
        names.min_by_key(|name| name.len()).map(|name| format!("{name}{}", address.tab.as_deref().unwrap_or_default()))
    }

    pub(crate) fn modified(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| document.is_modified())
    }

    /// Changes whenever [`Workspace::unsaved`] does, and is cheap.
    pub(crate) fn stamp(&self) -> u64 {
        let states = self.modified().map(|document| (&document.address, document.buffer.revision()));
        // JSON's unsaved text also has what the disk holds around the edited tabs.
        let frames = self.modified().filter(|document| document.address.tab.is_some());
        let frames = frames.map(|document| self.files.get(&document.address.file).map(|stored| stored.digest));
        files::digest(&(Vec::from_iter(states), Vec::from_iter(frames)))
    }

    /// The whole text of each file that a build must not take from the disk.
    pub(crate) fn unsaved(&self) -> Texts {
        let text = |(file, stored): (&PathBuf, &Stored)| {
            let changes = self.changes(file);
            (!changes.is_empty() || built_in::is_untitled(file))
                .then(|| (file.clone(), stored.text_with(&changes).into()))
        };
        self.files.iter().filter_map(text).collect()
    }

    pub(super) fn changes(&self, file: &Path) -> Vec<Change<'_>> {
        let own = self.modified().filter(|document| document.address.file == file);
        own.map(|document| (document.address.tab.as_deref(), document.buffer.text().into())).collect()
    }

    /// Takes in which files a build has read, and what they hold now. One that failed may have stopped early, so only
    /// one that `is_complete` closes documents.
    pub(crate) fn follow(&mut self, texts: &Texts, media: &BTreeSet<PathBuf>, is_complete: bool) {
        let names = Vec::from_iter(texts.keys().map(|path| (path.display().to_string(), files::identity(path))));
        if is_complete {
            let is_read = |file: &PathBuf| names.iter().any(|(_, read)| read == file);
            self.documents.retain(|document| is_read(&document.address.file) || document.is_modified());
            self.files.retain(|file, _| self.documents.iter().any(|document| document.address.file == *file));
            self.media.clear();
        }
        self.media.extend(media.iter().cloned());
        let all = BTreeSet::from_iter(names.iter().map(|(_, file)| file).chain(self.files.keys()).cloned());
        all.iter().for_each(|file| self.read(file));
        self.names.extend(names);
    }

    /// Gives the files their new paths, with unsaved text and conflicts as they are. Returns the new path of each.
    pub(crate) fn follow_folder(&mut self, folder: &FolderMove) -> BTreeMap<PathBuf, PathBuf> {
        let moves = BTreeMap::from_iter(self.files.keys().map(|file| (file.clone(), folder.new_path(file))));
        self.sketch = folder.new_path(&self.sketch);
        let addresses = self.documents.iter_mut().map(|document| &mut document.address.file);
        for file in addresses.chain(self.names.values_mut()) {
            *file = folder.new_path(file);
        }
        self.files = std::mem::take(&mut self.files).into_iter().map(|(old, it)| (folder.new_path(&old), it)).collect();
        self.media = self.media.iter().map(|path| folder.new_path(path)).collect();
        moves
    }

    /// For a file that there is text for, though it may be gone.
    pub(super) fn read_or_empty(&mut self, file: &Path) {
        self.read(file);
        if !self.files.contains_key(file) {
            self.take_in(file, Vec::new());
        }
    }

    fn read(&mut self, file: &Path) {
        let is_news = |bytes: &Vec<u8>| self.files.get(file).is_none_or(|stored| stored.bytes != *bytes);
        if let Some(bytes) = Stored::read_bytes(file).filter(is_news) {
            self.take_in(file, bytes);
        }
    }

    pub(super) fn take_in(&mut self, file: &Path, bytes: Vec<u8>) {
        let stored = Stored::new(bytes, self.project());
        let parts = stored.parts();
        self.documents.retain_mut(|document| {
            if document.address.file != file {
                return true;
            }
            let (tab, was_modified) = (document.address.tab.clone(), document.is_modified());
            document.follow(stored.part(tab.as_deref()).unwrap_or_default());
            was_modified && document.is_modified() || parts.iter().any(|(part, _)| *part == tab.as_deref())
        });
        for (tab, text) in parts {
            let address = Address { file: file.into(), tab: tab.map(String::from) };
            if self.document(&address).is_none() {
                self.documents.push(Document::new(address, text));
            }
        }
        self.files.insert(file.into(), stored);
        self.documents.sort_by_cached_key(|document| {
            let file = document.address.file.clone();
            (document.is_library(), files::extension(&file) == "toml", file != self.sketch, file)
        });
    }

    /// Why a document's file is never written, if that is so.
    pub(crate) fn damage(&self, address: &Address) -> Option<&'static str> {
        let is_damaged = self.files.get(&address.file).is_some_and(|stored| !stored.is_faithful);
        is_damaged.then_some("has bytes that are not UTF-8, so it is never rewritten")
    }

    /// Saves every file that can be, and gives the first reason why one could not.
    pub(crate) fn save(&mut self) -> Result<()> {
        let files = BTreeSet::from_iter(self.modified().map(|document| document.address.file.clone()));
        Vec::from_iter(files.iter().map(|file| self.save_file(file))).into_iter().collect()
    }

    fn save_file(&mut self, file: &Path) -> Result<()> {
        let refuse = |cause: &str| Err(Error::in_file(file.file_name().map_or(file, Path::new), cause));
        if built_in::contains(file) {
            return refuse("is built in; save a copy instead");
        }
        if file.exists() && Stored::read_bytes(file).is_none() {
            return refuse("can no longer be read, so it is not replaced; save a copy instead");
        }
        self.read(file);
        let (changes, Some(stored)) = (self.changes(file), self.files.get(file)) else { return Ok(()) };
        let Some(first) = self.modified().find(|document| document.address.file == file) else { return Ok(()) };
        if self.modified().any(|document| document.address.file == file && document.has_conflict()) {
            return refuse("has also changed on disk; choose which version to keep");
        }
        if let Some(damage) = self.damage(&first.address) {
            return refuse(&format!("{damage}; save a copy instead"));
        }
        if changes.iter().any(|(tab, _)| stored.part(*tab).is_none()) {
            return refuse("no longer has the tab that was edited");
        }
        // An atomic write renames, which the file's own permissions would not stop.
        if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return refuse("is read-only; save a copy instead");
        }
        let bytes = stored.encode(&stored.text_with(&changes));
        files::save(file, &bytes)?;
        self.take_in(file, bytes);
        Ok(())
    }

    /// Gives the file that was written, if any.
    pub(crate) fn resolve(&mut self, address: &Address, resolution: Resolution) -> Result<Option<PathBuf>> {
        let Some(document) = self.document(address) else { return Ok(None) };
        let aside = (resolution == Resolution::Both).then(|| set_aside(document)).transpose()?;
        document.resolve(resolution == Resolution::Mine);
        Ok(aside)
    }
}

/// Writes the buffer beside its file, as `a.mine-1.frag`.
fn set_aside(document: &Document) -> Result<PathBuf> {
    let Address { file, tab } = &document.address;
    let extension = if tab.is_some() { format!("{}.glsl", document.title()) } else { files::extension(file) };
    let path = first_free(|number| {
        file.with_file_name(format!("{}.mine-{number}", files::stem(file))).with_added_extension(&extension)
    });
    let name = PathBuf::from(path.file_name().unwrap_or_default());
    files::require_folder(file)?;
    files::create_all(files::folder_of(file), &[(name.clone(), document.buffer.text().to_string().into_bytes())])?;
    Ok(name)
}
