//! The texts that the editor has open, and the sketch that each belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Uri};
use shadepad_sketch::assist::{self, References, SourcePosition};
use shadepad_sketch::dialect;
use shadepad_sketch::files::{self, Files, built_in};
use shadepad_sketch::request::Request;
use shadepad_studio::settings;
use shaderc_core::assist::Cursor;

use super::owner::Owner;
use super::places::{byte_at, path_of, uri_of};

pub(super) struct OpenTexts {
    /// The command line's options, with the open texts as the unsaved ones.
    base: Request,
    /// Each open file's URI as the editor spells it, by the file's identity path.
    uris: BTreeMap<PathBuf, Uri>,
    owners: BTreeMap<PathBuf, Owner>,
}

impl OpenTexts {
    pub(super) fn new(base: Request) -> Self {
        Self { base, uris: BTreeMap::new(), owners: BTreeMap::new() }
    }

    pub(super) fn set(&mut self, uri: Uri, text: &str) {
        // The compiler would drop a byte order mark, and the editor counts it.
        let text = text.strip_prefix('\u{feff}').map_or(text.into(), |rest| format!(" {rest}"));
        let file = files::identity(&path_of(&uri));
        self.base.source.unsaved.insert(file.clone(), text.into());
        // Typing may have given a stray file an entry point.
        self.owners.retain(|other, owner| *other != file || !owner.is_stray);
        self.uris.insert(file, uri);
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        let file = files::identity(&path_of(uri));
        self.base.source.unsaved.remove(&file);
        self.uris.remove(&file);
    }

    /// Call this when files may have been created or deleted.
    pub(super) fn forget_owners(&mut self) {
        self.owners.clear();
    }

    pub(super) fn open_files(&self) -> Vec<PathBuf> {
        self.uris.keys().cloned().collect()
    }

    pub(super) fn owner(&mut self, file: &Path) -> (Owner, Request) {
        let owner = self.owners.entry(file.into()).or_insert_with(|| Owner::of(file, &self.base)).clone();
        let request = owner.request(&self.base);
        (owner, request)
    }

    pub(super) fn ask<T>(
        &mut self,
        uri: &Uri,
        at: Position,
        question: impl Fn(Cursor, &mut Files) -> Option<T>,
    ) -> Option<T> {
        let file = files::identity(&path_of(uri));
        let byte = byte_at(self.base.source.unsaved.get(&file)?, at);
        assist::ask(&self.owner(&file).1, SourcePosition { file: &file, tab: None, byte }, question)
    }

    /// The text of an open file, if that is a manifest or else if it is GLSL.
    pub(super) fn text(&self, uri: &Uri, is_manifest: bool) -> Option<&str> {
        let file = files::identity(&path_of(uri));
        let text = self.base.source.unsaved.get(&file)?;
        ((files::extension(&file) == "toml") == is_manifest && (is_manifest || !dialect::is_json(text))).then_some(text)
    }

    pub(super) fn references(&mut self, uri: &Uri, at: Position) -> Option<References> {
        let (file, byte) = (files::identity(&path_of(uri)), byte_at(self.text(uri, false)?, at));
        References::find(&self.owner(&file).1, SourcePosition { file: &file, tab: None, byte })
    }

    /// The URI of the source of this name, if it is open or on disk.
    pub(super) fn uri(&self, source: &str) -> Option<Uri> {
        let file = files::identity(Path::new(source));
        self.uris.get(&file).cloned().or_else(|| file.is_file().then(|| uri_of(&file)))
    }

    /// A file of the built-in library is written to the state folder, as an editor can only open what is on disk.
    pub(super) fn uri_to_read(&self, source: &str) -> Option<Uri> {
        self.uri(source).or_else(|| {
            let (inner, bytes) = built_in::inner(Path::new(source)).zip(built_in::read(Path::new(source)))?;
            let copy = settings::state_folder().ok()?.join("built-in").join(inner);
            files::write(&copy, bytes).ok().map(|()| uri_of(&copy))
        })
    }
}
