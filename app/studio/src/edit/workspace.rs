//! The documents of one sketch.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ropey::Rope;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files, Texts, built_in};
use shadepad_sketch::model::manifest;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;

use super::document::{Address, Document, Resolution};
use super::folder::FolderMove;
use super::free_path::first_free;
use super::stored::{Change, StoredFile};

/// Each document that an edit changed, with its text before and after.
pub(super) type Batch = Vec<(Address, [Rope; 2])>;

pub(crate) struct Workspace {
    /// In the order of their tabs.
    pub documents: Vec<Document>,
    /// The identity of what was opened.
    pub(super) sketch: PathBuf,
    pub(super) project: Option<String>,
    /// By identity. A file that has vanished stays as it was last seen.
    pub(super) files: BTreeMap<PathBuf, StoredFile>,
    pub(super) media: BTreeSet<PathBuf>,
    /// The identity behind each name that diagnostics may give a file.
    pub(super) names: BTreeMap<String, PathBuf>,
    /// The identities of the passes' own files, in the order in which the passes run.
    pass_order: Vec<PathBuf>,
}

impl Workspace {
    /// The workspace is empty until [`Self::sync_with_build`] has said which files the sketch has.
    pub(crate) fn new(request: &Request) -> Self {
        Self::at(files::identity(&request.source.path), request.source.project.clone())
    }

    pub(super) fn at(sketch: PathBuf, project: Option<String>) -> Self {
        Self {
            documents: Vec::new(),
            sketch,
            project,
            files: BTreeMap::new(),
            media: BTreeSet::new(),
            names: BTreeMap::new(),
            pass_order: Vec::new(),
        }
    }

    /// A sketch that has no file. Its path counts as built in, so nothing is ever written beside it.
    pub(crate) fn untitled(text: &str, extension: &str) -> Self {
        let mut workspace = Self::at(built_in::untitled(extension), None);
        workspace.update_file(&workspace.sketch.clone(), text.into());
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

    /// The name by which diagnostics and the compiler know a document.
    pub(crate) fn name_of(&self, address: &Address) -> Option<String> {
        let names = self.names.iter().filter(|(_, file)| **file == address.file).map(|(name, _)| name);
        names.min_by_key(|name| name.len()).map(|name| format!("{name}{}", address.tab.as_deref().unwrap_or_default()))
    }

    pub(crate) fn modified(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| document.is_modified())
    }

    /// A cheap digest that changes whenever [`Workspace::unsaved`] does.
    pub(crate) fn stamp(&self) -> u64 {
        let states = self.modified().map(|document| (&document.address, document.buffer.revision()));
        // JSON's unsaved text also has what the disk holds around the edited tabs.
        let tabs = self.modified().filter(|document| document.address.tab.is_some());
        let json_digests = tabs.map(|document| self.files.get(&document.address.file).map(|stored| stored.digest));
        files::digest(&(Vec::from_iter(states), Vec::from_iter(json_digests)))
    }

    /// The whole text of each file that a build must not take from the disk.
    pub(crate) fn unsaved(&self) -> Texts {
        let text = |(file, stored): (&PathBuf, &StoredFile)| {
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

    /// Opens the files that a build has read, and reads them again. A failed build may have stopped early, so only a
    /// build that `is_complete` closes documents.
    pub(crate) fn sync_with_build(&mut self, texts: &Texts, media: &BTreeSet<PathBuf>, is_complete: bool) {
        let names = Vec::from_iter(texts.keys().map(|path| (path.display().to_string(), files::identity(path))));
        if is_complete {
            let is_read = |file: &PathBuf| names.iter().any(|(_, read)| read == file);
            self.documents.retain(|document| is_read(&document.address.file) || document.is_modified());
            self.files.retain(|file, _| self.documents.iter().any(|document| document.address.file == *file));
            self.media.clear();
        }
        self.media.extend(media.iter().cloned());
        let all = BTreeSet::from_iter(names.iter().map(|(_, file)| file).chain(self.files.keys()).cloned());
        for file in &all {
            self.read(file);
        }
        self.names.extend(names);
    }

    /// Gives the files their new paths, with unsaved text and conflicts as they are. Returns the new path of each.
    pub(crate) fn apply_folder_move(&mut self, folder: &FolderMove) -> BTreeMap<PathBuf, PathBuf> {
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

    /// Reads a file for which there is unsaved text. If the file is gone, it counts as empty.
    pub(super) fn read_or_empty(&mut self, file: &Path) {
        self.read(file);
        if !self.files.contains_key(file) {
            self.update_file(file, Vec::new());
        }
    }

    /// Takes in whatever has changed on disk.
    pub(crate) fn read_all(&mut self) {
        for file in Vec::from_iter(self.files.keys().cloned()) {
            self.read(&file);
        }
    }

    fn read(&mut self, file: &Path) {
        let is_changed = |bytes: &Vec<u8>| self.files.get(file).is_none_or(|stored| stored.bytes != *bytes);
        if let Some(bytes) = StoredFile::read_bytes(file).filter(is_changed) {
            self.update_file(file, bytes);
        }
    }

    pub(super) fn update_file(&mut self, file: &Path, bytes: Vec<u8>) {
        let stored = StoredFile::new(bytes, self.project());
        let parts = stored.parts();
        self.documents.retain_mut(|document| {
            if document.address.file != file {
                return true;
            }
            let (tab, was_modified) = (document.address.tab.clone(), document.is_modified());
            document.sync_with_disk(stored.part(tab.as_deref()).unwrap_or_default());
            was_modified && document.is_modified() || parts.iter().any(|(part, _)| *part == tab.as_deref())
        });
        for (tab, text) in parts {
            let address = Address { file: file.into(), tab: tab.map(String::from) };
            if self.document(&address).is_none() {
                self.documents.push(Document::new(address, text));
            }
        }
        self.files.insert(file.into(), stored);
        self.sort_documents();
    }

    /// Puts the tabs in the order of the plan's passes. Includes follow, then the manifest, and then the library.
    pub(crate) fn order_like(&mut self, plan: &Plan) {
        let sources = plan.passes().iter().flat_map(|pass| pass.desc.sources());
        let mut order = Vec::from_iter(sources.filter_map(|source| self.names.get(&source.name).cloned()));
        // The plan lacks the files of a bypassed pass, whose tabs stay after the one that they followed.
        for (index, file) in self.pass_order.iter().enumerate() {
            if !order.contains(file) && self.documents.iter().any(|document| document.address.file == *file) {
                let before =
                    self.pass_order[..index].iter().rev().find_map(|file| order.iter().position(|it| it == file));
                order.insert(before.map_or(0, |at| at + 1), file.clone());
            }
        }
        self.pass_order = order;
        self.sort_documents();
    }

    fn sort_documents(&mut self) {
        let is_manifest = |file: &Path| files::extension(file) == "toml";
        self.documents.sort_by_cached_key(|document| {
            let file = document.address.file.clone();
            let pass = self.pass_order.iter().position(|other| *other == file).unwrap_or(usize::MAX);
            // Shadertoy's JSON lists its tabs in the order in which they run.
            let parts = self.files.get(&file).map(StoredFile::parts).unwrap_or_default();
            let tab = parts.iter().position(|(tab, _)| *tab == document.address.tab.as_deref());
            (document.is_library(), is_manifest(&file), pass, file != self.sketch, file, tab)
        });
    }

    /// The manifest's identity, if the sketch has one.
    pub(crate) fn manifest(&self) -> Option<PathBuf> {
        let in_folder = |folder| files::identity(&files::resolve(folder, manifest::FILE_NAME));
        if files::extension(self.sketch()) == "toml" { Some(self.sketch.clone()) } else { self.folder().map(in_folder) }
    }

    /// Whether the sketch is Shadertoy's JSON.
    pub(crate) fn is_json(&self) -> bool {
        self.documents.iter().any(|Document { address, .. }| address.file == self.sketch && address.tab.is_some())
    }

    /// A file's whole text, with any unsaved changes.
    pub(crate) fn text_of(&self, file: &Path) -> Option<String> {
        Some(self.files.get(file)?.text_with(&self.changes(file)))
    }

    /// Gives a file a new text, and saves it unless it has unsaved changes that would be saved with it.
    pub(crate) fn rewrite(&mut self, file: &Path, text: &str) -> Result<()> {
        self.read_or_empty(file);
        let is_clean = self.changes(file).is_empty();
        if let Some(document) = self.document(&Address { file: file.into(), tab: None }) {
            document.buffer.set_text_untracked(text);
            return if is_clean { self.save_file(file) } else { Ok(()) };
        }
        // In JSON only the tabs are documents, so the text around them cannot wait to be saved.
        let stored = self.files.get(file).filter(|stored| is_clean && stored.is_lossless);
        let bytes = stored.ok_or_else(|| Error::in_file(file, "has to be saved first"))?.encode(text);
        refuse_read_only(file)?;
        files::save(file, &bytes)?;
        self.update_file(file, bytes);
        Ok(())
    }

    /// The revision of the latest edit in any document.
    pub(crate) fn last_edit(&self) -> u64 {
        self.documents.iter().map(|document| document.buffer.last_edit()).max().unwrap_or(0)
    }

    /// Whether the edit with this revision is in effect.
    pub(crate) fn has_edit(&self, revision: u64) -> bool {
        self.documents.iter().any(|document| document.buffer.has_edit(revision))
    }

    /// Why a document's file is never written, if that is so.
    pub(crate) fn unwritable_reason(&self, address: &Address) -> Option<&'static str> {
        let is_damaged = self.files.get(&address.file).is_some_and(|stored| !stored.is_lossless);
        is_damaged.then_some("has bytes that are not UTF-8, so it is never rewritten")
    }

    pub(crate) fn first_conflict(&self) -> Option<&Document> {
        self.modified().find(|document| document.has_conflict())
    }

    /// Saves every file that can be saved, and returns the first error.
    pub(crate) fn save(&mut self) -> Result<()> {
        let files = BTreeSet::from_iter(self.modified().map(|document| document.address.file.clone()));
        let mut result = Ok(());
        for file in &files {
            result = result.and(self.save_file(file));
        }
        result
    }

    fn save_file(&mut self, file: &Path) -> Result<()> {
        let refuse = |cause: &str| Err(Error::in_file(file.file_name().map_or(file, Path::new), cause));
        if built_in::contains(file) {
            return refuse("is built in; save a copy instead");
        }
        if file.exists() && StoredFile::read_bytes(file).is_none() {
            return refuse("can no longer be read, so it is not replaced; save a copy instead");
        }
        self.read(file);
        let (changes, Some(stored)) = (self.changes(file), self.files.get(file)) else { return Ok(()) };
        let Some(first) = self.modified().find(|document| document.address.file == file) else { return Ok(()) };
        if self.modified().any(|document| document.address.file == file && document.has_conflict()) {
            return refuse("has also changed on disk; choose which version to keep");
        }
        if let Some(damage) = self.unwritable_reason(&first.address) {
            return refuse(&format!("{damage}; save a copy instead"));
        }
        if changes.iter().any(|(tab, _)| stored.part(*tab).is_none()) {
            return refuse("no longer has the tab that was edited");
        }
        refuse_read_only(file)?;
        let bytes = stored.encode(&stored.text_with(&changes));
        files::save(file, &bytes)?;
        self.update_file(file, bytes);
        Ok(())
    }

    /// Resolves a conflict. Returns the name of the new file, if one was written.
    pub(crate) fn resolve(&mut self, address: &Address, resolution: Resolution) -> Result<Option<PathBuf>> {
        let Some(document) = self.document(address) else { return Ok(None) };
        let aside = if resolution == Resolution::Both { Some(set_aside(document)?) } else { None };
        document.resolve(resolution == Resolution::Mine);
        Ok(aside)
    }

    /// The path by which builds have read a file, which may lead through a link.
    pub(super) fn spelling(&self, file: &Path) -> PathBuf {
        self.names.keys().map(PathBuf::from).find(|path| files::identity(path) == file).unwrap_or(file.into())
    }

    /// A text file as saving would write it. One that has no document is read from the disk.
    pub(super) fn with_edits(&self, file: &Path) -> Result<StoredFile> {
        let (Some(stored), changes) = (self.files.get(file), self.changes(file)) else {
            return Ok(StoredFile::new(Files::default().bytes(file)?, None));
        };
        if changes.iter().any(|(tab, _)| stored.part(*tab).is_none()) {
            return Err(Error::in_file(file, "no longer has the tab that was edited"));
        }
        let bytes = if changes.is_empty() { stored.bytes.clone() } else { stored.encode(&stored.text_with(&changes)) };
        Ok(StoredFile::new(bytes, self.project()))
    }

    /// The sketch's folder if it has a manifest; `None` for a single file.
    pub(super) fn folder(&self) -> Option<&Path> {
        let sketch = self.sketch();
        if files::extension(sketch) == "toml" {
            return Some(files::folder_of(sketch));
        }
        // A sketch that is none of its own files is a folder, even if that has been deleted.
        let has_manifest = !self.files.contains_key(sketch) && self.files.keys().any(|it| it.starts_with(sketch));
        (has_manifest || files::is_folder(sketch)).then_some(sketch)
    }

    /// Puts the texts of whole files into the buffers, as one undo step in each.
    pub(super) fn restore(&mut self, texts: &Texts) -> Batch {
        let mut batch = Batch::new();
        for (path, text) in texts {
            let (file, wanted) = (files::identity(path), StoredFile::new(text.as_bytes().into(), self.project()));
            self.read_or_empty(&file);
            for document in self.documents.iter_mut().filter(|document| document.address.file == file) {
                let before = document.buffer.text().clone();
                if let Some(text) = wanted.part(document.address.tab.as_deref()).filter(|text| before != *text) {
                    document.buffer.set_text(text);
                    batch.push((document.address.clone(), [before, document.buffer.text().clone()]));
                }
            }
        }
        batch
    }

    /// Whether the documents hold exactly these texts.
    pub(crate) fn holds(&self, texts: &Texts) -> bool {
        let now = |file: &Path| Some(self.files.get(file)?.text_with(&self.changes(file)));
        texts.iter().all(|(path, text)| now(&files::identity(path)).is_some_and(|now| now == **text))
    }

    /// Lets `rewrite` edit copies of the documents, by the names that diagnostics use, and returns the whole text of
    /// each changed file. Returns `None` unless the documents hold exactly what was `built`.
    pub(crate) fn rewritten(
        &self,
        built: &Texts,
        rewrite: impl FnOnce(&mut BTreeMap<String, String>),
    ) -> Option<Texts> {
        if !self.holds(built) {
            return None;
        }
        let mut named = Vec::new();
        for (name, file) in &self.names {
            let own = self.documents.iter().filter(|document| document.address.file == *file && !document.is_library());
            named.extend(own.map(|it| (format!("{name}{}", it.address.tab.as_deref().unwrap_or_default()), it)));
        }
        let mut sources = named.iter().map(|(name, document)| (name.clone(), document.buffer.text().into())).collect();
        rewrite(&mut sources);

        let mut changes = BTreeMap::<&Path, Vec<Change>>::new();
        for (name, Document { address, buffer, .. }) in named {
            if let Some(text) = sources.remove(&name).filter(|text| buffer.text() != text) {
                changes.entry(&address.file).or_default().push((address.tab.as_deref(), text));
            }
        }
        let whole = |(file, new): (&Path, Vec<Change>)| {
            Some((file.into(), self.files.get(file)?.text_with(&[new, self.changes(file)].concat()).into()))
        };
        changes.into_iter().map(whole).collect()
    }
}

/// An atomic write renames, which the file's own permissions would not stop.
pub(crate) fn refuse_read_only(file: &Path) -> Result<()> {
    if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(Error::in_file(file.file_name().map_or(file, Path::new), "is read-only; save a copy instead"));
    }
    Ok(())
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
