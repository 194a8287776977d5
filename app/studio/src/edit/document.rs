//! A buffer, and how its text relates to the file on disk.

use std::path::PathBuf;

use ropey::Rope;
use serde::{Deserialize, Serialize};
use shadepad_sketch::files::built_in;

use super::buffer::Buffer;
use super::syntax::Language;

/// Identifies a document.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(crate) struct Address {
    /// As `files::identity` spells it.
    pub file: PathBuf,
    /// Within Shadertoy's JSON, such as `#Buffer A`.
    pub tab: Option<String>,
}

/// How to resolve a conflict, in which a text has changed both in the editor and on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    Mine,
    Theirs,
    /// The editor's version goes to a new file, and the buffer takes the disk's.
    Both,
}

pub(crate) struct Document {
    pub address: Address,
    pub buffer: Buffer,
    /// The disk's text, when the buffer last agreed with it.
    pub(super) base: Rope,
    /// The disk's text, if both it and the buffer have changed since.
    theirs: Option<String>,
}

impl Document {
    pub(super) fn new(address: Address, text: &str) -> Self {
        let language = if address.tab.is_some() { Language::Glsl } else { Language::of(&address.file) };
        let buffer = Buffer::new(text, language);
        Self { address, base: buffer.text().clone(), buffer, theirs: None }
    }

    pub(crate) fn title(&self) -> String {
        match &self.address.tab {
            Some(tab) => tab.rsplit(['#', '/']).next().unwrap_or_default().into(),
            None => self.address.file.file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }

    /// Whether the buffer holds text that the disk does not.
    pub(crate) fn is_modified(&self) -> bool {
        self.theirs.is_some() || !self.base.is_instance(self.buffer.text()) && self.base != *self.buffer.text()
    }

    pub(crate) fn has_conflict(&self) -> bool {
        self.theirs.is_some()
    }

    /// The built-in library is shared by all sketches, so it cannot be edited.
    pub(crate) fn is_library(&self) -> bool {
        built_in::is_library(&self.address.file)
    }

    /// Takes what the disk holds now. An unmodified buffer is updated, in a step that can be undone. A modified one
    /// gets a conflict.
    pub(super) fn sync_with_disk(&mut self, disk: &str) {
        self.theirs = None;
        if self.base == disk {
            return;
        }
        if self.is_modified() && self.buffer.text() != disk {
            self.theirs = Some(disk.into());
        } else {
            self.buffer.set_text_untracked(disk);
            self.base = self.buffer.text().clone();
        }
    }

    /// The version that loses is one step back in the buffer's history.
    pub(super) fn resolve(&mut self, keeps_mine: bool) {
        let Some(theirs) = self.theirs.take() else { return };
        let mine = self.buffer.text().to_string();
        self.take_disk_text(&theirs);
        if keeps_mine {
            self.buffer.set_text(&mine);
        }
    }

    /// Goes back to the disk's text, in a step that can be undone.
    pub(crate) fn revert(&mut self) {
        let disk = self.theirs.take().unwrap_or_else(|| self.base.to_string());
        self.take_disk_text(&disk);
    }

    /// Ties the document to another file, which already holds the buffer's text.
    pub(super) fn move_to(&mut self, file: PathBuf) {
        self.address.file = file;
        self.base = self.buffer.text().clone();
        self.theirs = None;
    }

    fn take_disk_text(&mut self, disk: &str) {
        self.buffer.set_text(disk);
        self.buffer.end_undo_group();
        self.base = self.buffer.text().clone();
    }
}
