//! A text file as the disk holds it, and how to write new text in the same encoding.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use shadepad_sketch::dialect::{self, shadertoy};
use shadepad_sketch::files::{self, Files};
use shaderc_core::Source;

/// New text for the whole file, or for the tab of that name.
pub(super) type Change<'a> = (Option<&'a str>, String);

pub(super) struct StoredFile {
    pub bytes: Vec<u8>,
    pub digest: u64,
    pub text: String,
    /// Whether `text` encodes back to `bytes`. If not, saving would destroy the bytes that could not be decoded.
    pub is_lossless: bool,
    /// The encoding that the byte order mark names, if there is one.
    bom_encoding: Option<&'static Encoding>,
    /// The tabs of Shadertoy's JSON, each with the range of its string literal in `text`.
    tabs: Vec<(Source, Range<usize>)>,
}

impl StoredFile {
    /// `project` chooses within a bulk export.
    pub(super) fn new(bytes: Vec<u8>, project: Option<&str>) -> Self {
        let (text, _, is_damaged) = UTF_8.decode(&bytes);
        let text = text.into_owned();
        let bom_encoding = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let tabs =
            if dialect::is_json(&text) { shadertoy::tabs(&text, project).unwrap_or_default() } else { Vec::new() };
        Self { digest: files::digest(&bytes), bytes, text, is_lossless: !is_damaged, bom_encoding, tabs }
    }

    /// Reading a pipe a second time would block for ever, so only regular files are read.
    pub(super) fn read_bytes(file: &Path) -> Option<Vec<u8>> {
        if file.is_file() || !file.exists() { Files::default().bytes(file).ok() } else { None }
    }

    /// The texts that become documents: the file's tabs if it has any, or else the whole file.
    pub(super) fn parts(&self) -> Vec<(Option<&str>, &str)> {
        if self.tabs.is_empty() {
            return vec![(None, &self.text)];
        }
        self.tabs.iter().map(|(tab, _)| (Some(tab.name.as_str()), tab.text.as_str())).collect()
    }

    pub(super) fn part(&self, tab: Option<&str>) -> Option<&str> {
        let Some(name) = tab else { return Some(&self.text) };
        self.tabs.iter().find(|(tab, _)| tab.name == name).map(|(tab, _)| tab.text.as_str())
    }

    /// The whole text with `changes` made. In JSON, only the strings of the changed tabs are rewritten.
    pub(super) fn text_with(&self, changes: &[Change]) -> String {
        let change = |wanted: Option<&str>| changes.iter().find(|(tab, _)| *tab == wanted).map(|(_, text)| text);
        if let Some(whole) = change(None) {
            return whole.clone();
        }
        let mut tabs = Vec::from_iter(self.tabs.iter().filter_map(|(tab, at)| Some((at, change(Some(&tab.name))?))));
        tabs.sort_by_key(|(literal, _)| literal.start);
        let mut text = self.text.clone();
        for (literal, code) in tabs.into_iter().rev() {
            text.replace_range(literal.clone(), &serde_json::Value::from(code.as_str()).to_string());
        }
        text
    }

    /// Encodes `text` like this file, with its byte order mark.
    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.bom_encoding else { return text.into() };
        let text = format!("\u{feff}{text}");
        if encoding == UTF_8 {
            return text.into();
        }
        text.encode_utf16().flat_map(if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes }).collect()
    }
}
