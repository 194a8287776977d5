//! The expression whose value is shown as the picture.

use std::ops::Range;

use super::Editor;
use super::code::{Annotation, Annotator, Line, Mark, MarkStyle};
use crate::theme;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pick {
    /// The source's name.
    pub file: String,
    /// In the text that builds are given.
    pub bytes: Range<usize>,
}

impl Editor {
    /// It changes in the same frame as the text that builds are given, and ends when its text is deleted.
    pub(crate) fn picked(&self) -> Option<&Pick> {
        self.pick.as_ref()
    }

    pub(crate) fn unpick(&mut self) {
        self.workspace.documents.iter_mut().for_each(|document| document.buffer.pin = None);
        self.pick = None;
    }

    /// Takes the selection or the word at the caret. Taking the same again ends it.
    pub(super) fn pick_at_caret(&mut self) {
        let Some(front) = self.front() else { return };
        let buffer = &mut self.workspace.documents[front].buffer;
        let selection = buffer.selection();
        let range = if selection.is_empty() { buffer.word_at(selection.caret) } else { selection.range() };
        let text = buffer.text().slice(range.clone()).to_string();
        // What is selected with a whole line is no part of an expression.
        let (lead, core) = (text.len() - text.trim_start().len(), text.trim().trim_end_matches(';'));
        let start = range.start + text[..lead].chars().count();
        let pin = Some(start..start + core.chars().count()).filter(|pin| buffer.pin.as_ref() != Some(pin));
        self.unpick();
        self.workspace.documents[front].buffer.pin = pin;
        self.pace.hurry();
    }

    /// For when the buffers are what builds are given.
    pub(super) fn refresh_pick(&mut self) {
        self.pick = self.workspace.documents.iter().find_map(|document| {
            let (pin, text) = (document.buffer.pin.clone().filter(|pin| !pin.is_empty())?, document.buffer.text());
            let bytes = text.char_to_byte(pin.start)..text.char_to_byte(pin.end);
            Some(Pick { file: self.workspace.name_of(&document.address)?, bytes })
        });
    }
}

pub(super) struct Pinned(pub Option<Range<usize>>);

impl Annotator for Pinned {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        let Some(pin) = &self.0 else { return };
        let (start, end) = (pin.start.max(line.range.start), pin.end.min(line.range.end));
        if start < end {
            let characters = start - line.range.start..end - line.range.start;
            annotation.marks.push(Mark { characters, color: theme::ACCENT, style: MarkStyle::Outline });
        }
    }
}
