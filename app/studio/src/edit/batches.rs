//! Edits that span documents, such as a rename, or restoring an earlier build.

use ropey::Rope;
use shadepad_sketch::files::Texts;

use super::document::{Address, Document};
use super::workspace::{Batch, Workspace};

/// The undo history of edits that span documents. A batch is undone as a whole, for as long as nothing else has
/// happened to its documents.
#[derive(Default)]
pub(crate) struct Batches {
    done: Vec<Batch>,
    undone: Vec<Batch>,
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
        for (address, _) in self.done.iter_mut().chain(&mut self.undone).flatten() {
            *address = moved(address.clone());
        }
    }

    fn push(&mut self, batch: Batch) {
        self.done.push(batch);
        self.undone.clear();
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

    /// Whether the next step to undo in a document, or to redo, is part of a batch.
    pub(crate) fn is_next_in(&self, workspace: &Workspace, address: &Address, is_undo: bool) -> bool {
        let batches = if is_undo { &self.done } else { &self.undone };
        let Some(batch) = batches.last() else { return false };
        let is_untouched = |(address, texts): &(Address, [Rope; 2])| {
            let document = workspace.documents.iter().find(|document| document.address == *address);
            document.is_some_and(|document| document.buffer.text().is_instance(&texts[usize::from(is_undo)]))
        };
        batch.iter().any(|(own, _)| own == address) && batch.iter().all(is_untouched)
    }

    pub(crate) fn undo_or_redo(&mut self, workspace: &mut Workspace, is_undo: bool) {
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let Some(batch) = from.pop() else { return };
        for document in
            workspace.documents.iter_mut().filter(|it| batch.iter().any(|(address, _)| *address == it.address))
        {
            if is_undo { document.buffer.undo() } else { document.buffer.redo() }
        }
        to.push(batch);
    }
}
