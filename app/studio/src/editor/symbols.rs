//! What the editor does with the symbol at the caret: highlights it, lists its references, and renames it.

use std::ops::Range;

use egui::Context;
use shadepad_sketch::assist::{self, Reference, References, Renamed, SourcePosition};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::request::Request;
use shaderc_core::assist::Item;

use super::code::{Annotation, Annotator, Line, MarkStyle};
use super::hits::Hit;
use super::worker::Worker;
use crate::edit::{Batches, Buffer, Document, Language, Workspace};
use crate::theme::code;
use crate::widgets::{Prompt, Reply, counted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Highlight,
    List,
    Rename,
    /// Lists all that the document declares, wherever the caret is.
    Outline,
}

enum Found {
    References(Purpose, Option<Box<References>>),
    Checked(Box<References>, String, Result<Renamed>),
    Outline(Vec<Item>),
}

/// What the rest of the window has to do with a result.
pub(super) enum Outcome {
    Failed(Error),
    Outline(Vec<Item>),
    Renamed(Renamed),
}

#[derive(Default)]
pub(super) struct Symbols {
    /// Each result comes with the [`version`] of the texts that it is about.
    worker: Worker<(u64, Found)>,
    /// What a command has asked for.
    pub requested: Option<Purpose>,
    /// The revision and the caret that were last looked at.
    seen: Option<(u64, usize)>,
    /// The places of the symbol at the caret, in the document in front.
    highlights: Vec<Range<usize>>,
    /// The references that are listed under the code, with their title.
    pub listed: Option<(String, Vec<Hit>)>,
    renaming: Option<RenameDialog>,
}

struct RenameDialog {
    /// `None` while a name is being checked.
    references: Option<Box<References>>,
    version: u64,
    prompt: Prompt,
}

impl Symbols {
    pub(super) fn clear(&mut self) {
        self.highlights.clear();
        self.listed = None;
        self.renaming = None;
    }

    /// Call this once a frame, before the code is shown.
    pub(super) fn update(
        &mut self,
        context: &Context,
        (workspace, batches): (&mut Workspace, &mut Batches),
        front: usize,
        request: &Request,
    ) -> Option<Outcome> {
        self.ask(context, workspace, front, request);
        self.show_rename_dialog(context);
        let (asked, found) = self.worker.result()?;
        context.request_repaint();
        if asked != version(workspace) {
            let was_renaming = matches!(found, Found::Checked(..)) && self.renaming.take().is_some();
            return was_renaming.then(|| Outcome::Failed(Error::new("the text has changed, so nothing was renamed")));
        }
        match found {
            Found::Outline(items) => return Some(Outcome::Outline(items)),
            Found::References(Purpose::Highlight, references) => {
                self.highlights = references.map(|it| places_in(&it, workspace, front)).unwrap_or_default();
            }
            Found::References(_, None) => return Some(Outcome::Failed(Error::new("there is no symbol at the caret"))),
            Found::References(Purpose::Rename, Some(references)) => match references.check_is_renamable() {
                Ok(()) => self.renaming = Some(RenameDialog::new(references, asked)),
                Err(error) => return Some(Outcome::Failed(error)),
            },
            Found::References(_, Some(references)) => self.listed = Some(list(&references, workspace)),
            Found::Checked(references, name, Ok(renamed)) => {
                self.renaming.take()?;
                rename(&references, &name, workspace, batches);
                return Some(Outcome::Renamed(renamed));
            }
            Found::Checked(references, _, Err(error)) => {
                let dialog = self.renaming.as_mut()?;
                dialog.references = Some(references);
                dialog.prompt.refusal = Some(error.message().into());
            }
        }
        None
    }

    /// A caret that has moved without typing asks for highlights.
    fn ask(&mut self, context: &Context, workspace: &Workspace, front: usize, request: &Request) {
        let Document { address, buffer, .. } = &workspace.documents[front];
        let (revision, caret) = (buffer.revision(), buffer.selection().range().start);
        let before = self.seen.replace((revision, caret));
        let is_same_text = before.is_some_and(|(seen, _)| seen == revision);
        let is_highlighted = is_same_text && self.highlights.iter().any(|it| (it.start..=it.end).contains(&caret));
        if !is_highlighted {
            self.highlights.clear();
        }
        let wants_highlights = is_same_text && before != self.seen && !is_highlighted && is_beside_name(buffer, caret);
        let purpose = self.requested.take().or(wants_highlights.then_some(Purpose::Highlight));
        let (Some(purpose), Language::Glsl) = (purpose, buffer.language()) else { return };

        let (address, byte, version) = (address.clone(), buffer.text().char_to_byte(caret), version(workspace));
        let mut request = request.clone();
        request.source.unsaved = workspace.unsaved();
        self.worker.start(purpose as u8, context, move || {
            let position = SourcePosition { file: &address.file, tab: address.tab.as_deref(), byte };
            let outline = || assist::ask(&request, position, |cursor, files| cursor.symbols(files)).unwrap_or_default();
            match purpose {
                Purpose::Outline => (version, Found::Outline(outline())),
                _ => (version, Found::References(purpose, References::find(&request, position).map(Box::new))),
            }
        });
    }

    fn show_rename_dialog(&mut self, context: &Context) {
        let Some(dialog) = &mut self.renaming else { return };
        match dialog.prompt.show(context) {
            Some(Reply::Cancelled) => self.renaming = None,
            Some(Reply::Accepted(name)) => {
                let Some(references) = dialog.references.take() else { return };
                let version = dialog.version;
                self.worker.start(Purpose::Rename as u8, context, move || {
                    let checked = references.check_rename(&name);
                    (version, Found::Checked(references, name, checked))
                });
            }
            None => {}
        }
    }

    pub(super) fn is_renaming(&self) -> bool {
        self.renaming.is_some()
    }
}

impl RenameDialog {
    fn new(references: Box<References>, version: u64) -> Self {
        let heading = format!("Rename {} in {}", references.name, counted(references.places.len(), "place"));
        let prompt = Prompt::new(heading, "New name", "Rename", &references.name);
        Self { references: Some(references), version, prompt }
    }
}

impl Annotator for Symbols {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        if self.highlights.len() > 1 {
            annotation.marks.extend(line.marks(&self.highlights, code::OCCURRENCE, MarkStyle::Fill));
        }
    }
}

/// A number that changes whenever a document's text does.
fn version(workspace: &Workspace) -> u64 {
    workspace.documents.iter().map(|document| document.buffer.revision()).max().unwrap_or(0)
}

fn is_beside_name(buffer: &Buffer, caret: usize) -> bool {
    let beside = [caret.saturating_sub(1), caret].map(|place| buffer.text().get_char(place));
    beside.into_iter().flatten().any(|character| character.is_ascii_alphanumeric() || character == '_')
}

/// The places of the references that are in one document. Any that do not hold the name are left out.
fn places_in(references: &References, workspace: &Workspace, document: usize) -> Vec<Range<usize>> {
    let text = workspace.documents[document].buffer.text();
    let sources = Vec::from_iter(references.texts.keys().filter(|source| workspace.index_of(source) == Some(document)));
    let places = |Reference { bytes, .. }: &Reference| {
        let is_there = text.get_byte_slice(bytes.clone())? == references.name;
        is_there.then(|| text.byte_to_char(bytes.start)..text.byte_to_char(bytes.end))
    };
    references.places.iter().filter(|place| sources.contains(&&place.source)).filter_map(places).collect()
}

fn list(references: &References, workspace: &Workspace) -> (String, Vec<Hit>) {
    let mut hits = Vec::new();
    for (index, document) in workspace.documents.iter().enumerate() {
        hits.extend(places_in(references, workspace, index).into_iter().map(|places| Hit::new(document, places)));
    }
    (format!("{} to {}", counted(hits.len(), "reference"), references.name), hits)
}

fn rename(references: &References, name: &str, workspace: &mut Workspace, batches: &mut Batches) {
    let places = |index: usize| (workspace.documents[index].address.clone(), places_in(references, workspace, index));
    let places = Vec::from_iter((0..workspace.documents.len()).map(places));
    batches.edit(workspace, |document| {
        let own = places.iter().filter(|(address, _)| *address == document.address).flat_map(|(_, places)| places);
        document.buffer.edit(&Vec::from_iter(own.map(|places| (places.clone(), name))), None);
    });
}
