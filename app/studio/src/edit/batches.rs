//! Edits that span documents and come from outside the editor, such as restoring an earlier build.

use std::collections::BTreeMap;
use std::path::Path;

use ropey::Rope;
use shadepad_sketch::files::{self, Texts};

use super::stored::{Change, Stored};
use super::{Address, Document, Workspace};

/// Each document that an edit changed, with its text before and after.
type Batch = Vec<(Address, [Rope; 2])>;

/// A batch is undone as a whole, for as long as nothing else has happened to its documents.
#[derive(Default)]
pub(crate) struct Batches {
    done: Vec<Batch>,
    undone: Vec<Batch>,
}

impl Batches {
    /// Gives the first document that has changed.
    pub(crate) fn restore(&mut self, workspace: &mut Workspace, texts: &Texts) -> Option<Address> {
        let batch = workspace.restore(texts);
        let first = batch.first()?.0.clone();
        self.done.push(batch);
        self.undone.clear();
        Some(first)
    }

    pub(crate) fn can_step(&self, workspace: &Workspace, is_back: bool) -> bool {
        let is_untouched = |(address, texts): &(Address, [Rope; 2])| {
            let document = workspace.documents.iter().find(|document| document.address == *address);
            document.is_some_and(|document| document.buffer.text().is_instance(&texts[usize::from(is_back)]))
        };
        if is_back { &self.done } else { &self.undone }.last().is_some_and(|batch| batch.iter().all(is_untouched))
    }

    /// Says whether there was a batch to undo, or to redo.
    pub(crate) fn step(&mut self, workspace: &mut Workspace, is_back: bool) -> bool {
        let can_step = self.can_step(workspace, is_back);
        let (from, to) = if is_back { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let Some(batch) = from.pop_if(|_| can_step) else { return false };
        for document in
            workspace.documents.iter_mut().filter(|it| batch.iter().any(|(address, _)| *address == it.address))
        {
            if is_back { document.buffer.undo() } else { document.buffer.redo() }
        }
        to.push(batch);
        true
    }
}

impl Workspace {
    /// Puts texts of whole files into the buffers, as one step in each.
    fn restore(&mut self, texts: &Texts) -> Batch {
        let mut batch = Batch::new();
        for (path, text) in texts {
            let (file, wanted) = (files::identity(path), Stored::new(text.as_bytes().into(), self.project()));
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

    /// The whole texts that `rewrite` makes of the documents', which it is given by the names that diagnostics use.
    /// `None` unless the documents hold just what was `built`.
    pub(crate) fn rewritten(
        &self,
        built: &Texts,
        rewrite: impl FnOnce(&mut BTreeMap<String, String>),
    ) -> Option<Texts> {
        let now = |file: &Path| Some(self.files.get(file)?.text_with(&self.changes(file)));
        built.iter().all(|(path, text)| now(&files::identity(path)).is_some_and(|now| now == **text)).then_some(())?;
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
