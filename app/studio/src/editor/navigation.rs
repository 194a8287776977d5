//! Moves the caret between tabs and places, and remembers the way back.

use shaderc_core::Location;

use super::diagnostic_marks;
use super::hits::Hit;
use super::jumps::Spot;
use super::state::Editor;
use crate::edit::{Address, Document, Selection};

impl Editor {
    pub(super) fn switch_tab(&mut self, step: isize) {
        let (Some(front), documents) = (self.front(), &self.workspace.documents) else { return };
        let next = (front as isize + step).rem_euclid(documents.len() as isize) as usize;
        self.active = Some(documents[next].address.clone());
        self.wants_focus = true;
    }

    /// Brings the location's document to the front, with the caret there.
    pub(super) fn go_to(&mut self, place: &Location) -> Option<&mut Document> {
        let index = self.workspace.index_of(&place.file)?;
        let document = &mut self.workspace.documents[index];
        let reported =
            document.buffer.place(place.line.saturating_sub(1) as usize, place.column.saturating_sub(1) as usize);
        let caret = diagnostic_marks::find(&document.buffer, place).map_or(reported, |range| range.start);
        document.buffer.select(Selection::at(caret));
        self.active = Some(document.address.clone());
        self.views.entry(document.address.clone()).or_default().reveal();
        Some(document)
    }

    /// Opens the editor at a document. If no build has read that yet, the next one is waited for.
    pub(crate) fn show_tab(&mut self, address: Address) {
        if self.workspace.document(&address).is_none() {
            self.awaited = Some(address);
            return;
        }
        self.note_jump();
        self.active = Some(address);
        self.open_and_focus();
    }

    pub(super) fn go_to_hit(&mut self, hit: &Hit) {
        self.note_jump();
        let Some(Document { buffer, .. }) = self.workspace.document(&hit.address) else { return };
        buffer.select(buffer.place(hit.line, hit.characters.start)..buffer.place(hit.line, hit.characters.end));
        self.reveal(hit.address.clone());
    }

    fn reveal(&mut self, address: Address) {
        self.views.entry(address.clone()).or_default().reveal();
        self.active = Some(address);
        self.wants_focus = true;
    }

    fn here(&self) -> Option<Spot> {
        let Document { address, buffer, .. } = &self.workspace.documents[self.front()?];
        Some((address.clone(), buffer.position(buffer.selection().caret)))
    }

    /// Call this before the caret jumps.
    pub(super) fn note_jump(&mut self) {
        if let Some(here) = self.here() {
            self.jumps.leave(here);
        }
    }

    pub(super) fn step_through_jumps(&mut self, is_back: bool) {
        let Some((address, (line, character))) = self.here().and_then(|here| self.jumps.step(is_back, here)) else {
            return;
        };
        if let Some(Document { buffer, .. }) = self.workspace.document(&address) {
            buffer.select(Selection::at(buffer.place(line, character)));
            self.reveal(address);
        }
    }

    pub(crate) fn front_address(&self) -> Option<Address> {
        self.here().map(|(address, _)| address)
    }
}
