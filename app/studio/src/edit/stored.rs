//! A text file as the disk holds it, and how to write it again with other text in it.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use shadepad_sketch::dialect::{self, shadertoy};
use shadepad_sketch::files::{self, Files};
use shaderc_core::Source;

/// New text for the whole file, or for the tab of that name.
pub(super) type Change<'a> = (Option<&'a str>, String);

pub(super) struct Stored {
    pub bytes: Vec<u8>,
    pub digest: u64,
    pub text: String,
    /// Whether `text` leads back to `bytes`. If not, writing it would destroy what could not be read.
    pub is_faithful: bool,
    /// What its byte order mark says, if it has one.
    marked: Option<&'static Encoding>,
    /// Of Shadertoy's JSON, with the place of each in `text`.
    tabs: Vec<(Source, Range<usize>)>,
}

impl Stored {
    /// `project` chooses within a bulk export.
    pub(super) fn new(bytes: Vec<u8>, project: Option<&str>) -> Self {
        let (text, _, is_damaged) = UTF_8.decode(&bytes);
        let text = text.into_owned();
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let tabs = dialect::is_json(&text).then(|| shadertoy::tabs(&text, project)).flatten().unwrap_or_default();
        Self { digest: files::digest(&bytes), bytes, text, is_faithful: !is_damaged, marked, tabs }
    }

    /// Reading a pipe a second time would wait for ever, so only plain files are read.
    pub(super) fn read_bytes(file: &Path) -> Option<Vec<u8>> {
        (file.is_file() || !file.exists()).then(|| Files::default().bytes(file).ok())?
    }

    /// What is edited: its tabs if it has any, or else the whole.
    pub(super) fn parts(&self) -> Vec<(Option<&str>, &str)> {
        let tabs = self.tabs.iter().map(|(tab, _)| (Some(tab.name.as_str()), tab.text.as_str()));
        tabs.chain(self.tabs.is_empty().then_some((None, self.text.as_str()))).collect()
    }

    pub(super) fn part(&self, tab: Option<&str>) -> Option<&str> {
        let Some(name) = tab else { return Some(&self.text) };
        self.tabs.iter().find(|(tab, _)| tab.name == name).map(|(tab, _)| tab.text.as_str())
    }

    /// Of JSON, only the strings of the changed tabs are written anew.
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

    /// In this file's encoding, with its byte order mark.
    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked else { return text.into() };
        let text = format!("\u{feff}{text}");
        if encoding == UTF_8 {
            return text.into();
        }
        text.encode_utf16().flat_map(if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes }).collect()
    }
}
