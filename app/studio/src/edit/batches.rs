//! Edits that span documents, such as a rename, or restoring an earlier build.

use ropey::Rope;
use shadepad_sketch::files::Texts;

use super::document::{Address, Document};
use super::workspace::{Batch, Workspace};

/// The undo history of edits that span documents, or that another panel has made. A batch is undone as a whole, for as
/// long as nothing else has happened to its documents.
#[derive(Default)]
pub(crate) struct Batches {
    done: Vec<(Batch, UndoPosition)>,
    undone: Vec<(Batch, UndoPosition)>,
    /// Where a batch that is made now belongs.
    pub position: UndoPosition,
}

/// How far the window's other histories have come. It puts a batch in order among their steps.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct UndoPosition {
    pub project_step: u64,
    pub pass_steps: usize,
}

impl Batches {
    /// Puts whole files' texts into the documents as one batch. Returns the first document that has changed.
    pub(crate) fn restore(&mut self, workspace: &mut Workspace, texts: &Texts) -> Option<Address> {
        let batch = workspace.restore(texts);
        let first = batch.first()?.0.clone();
        self.push(batch);
        Some(first)
    }

    /// Follows the documents to their new addresses.
    pub(crate) fn readdress(&mut self, moved: impl Fn(Address) -> Address) {
        for (address, _) in self.done.iter_mut().chain(&mut self.undone).flat_map(|(batch, _)| batch) {
            *address = moved(address.clone());
        }
    }

    fn push(&mut self, batch: Batch) {
        self.done.push((batch, self.position));
        self.undone.clear();
    }

    /// Makes the step that a drag has just taken in a document a batch, or with `continues` a part of the last one.
    pub(crate) fn add_drag(&mut self, document: &Document, before: Rope, continues: bool) {
        let after = document.buffer.text().clone();
        match self.done.last_mut().map(|(batch, _)| &mut batch[..]) {
            _ if after.is_instance(&before) => {}
            Some([(address, [_, last])]) if continues && *address == document.address && last.is_instance(&before) => {
                *last = after;
            }
            _ => self.push(vec![(document.address.clone(), [before, after])]),
        }
    }

    /// Whether Undo, or Redo, has come to a batch when the other histories are at `position`.
    pub(crate) fn is_next(&self, workspace: &Workspace, is_undo: bool, position: UndoPosition) -> bool {
        let last = if is_undo { &self.done } else { &self.undone }.last();
        last.is_some_and(|(_, own)| *own == position) && self.can_undo_or_redo(workspace, is_undo)
    }

    /// Calls `edit` for each document that can be edited, and makes the one step that it may take there a part of a batch.
    pub(crate) fn edit(&mut self, workspace: &mut Workspace, mut edit: impl FnMut(&mut Document)) {
        let mut batch = Batch::new();
        for document in workspace.documents.iter_mut().filter(|document| !document.is_library()) {
            let (before, revision) = (document.buffer.text().clone(), document.buffer.revision());
            edit(document);
            if document.buffer.revision() != revision {
                batch.push((document.address.clone(), [before, document.buffer.text().clone()]));
            }
        }
        if !batch.is_empty() {
            self.push(batch);
        }
    }

    pub(crate) fn can_undo_or_redo(&self, workspace: &Workspace, is_undo: bool) -> bool {
        let is_untouched = |(address, texts): &(Address, [Rope; 2])| {
            let document = workspace.documents.iter().find(|document| document.address == *address);
            document.is_some_and(|document| document.buffer.text().is_instance(&texts[usize::from(is_undo)]))
        };
        if is_undo { &self.done } else { &self.undone }.last().is_some_and(|(batch, _)| batch.iter().all(is_untouched))
    }

    /// Returns whether there was a batch to undo or redo.
    pub(crate) fn undo_or_redo(&mut self, workspace: &mut Workspace, is_undo: bool) -> bool {
        let can_undo_or_redo = self.can_undo_or_redo(workspace, is_undo);
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let Some((batch, position)) = from.pop_if(|_| can_undo_or_redo) else { return false };
        for document in
            workspace.documents.iter_mut().filter(|it| batch.iter().any(|(address, _)| *address == it.address))
        {
            if is_undo { document.buffer.undo() } else { document.buffer.redo() }
        }
        to.push((batch, position));
        true
    }
}
