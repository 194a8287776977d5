//! Carries out the editor's commands.

use std::ops::RangeInclusive;

use shadepad_sketch::error::{Error, Result};
use shaderc_core::{Diagnostic, Fix, Location};

use super::assistant::Topic;
use super::diagnostic_marks::{self, Diagnostics};
use super::{Action, Editor};
use crate::command::Status;
use crate::edit::{Address, Document, Selection, Stroke};

pub(super) const FONT_SIZES: RangeInclusive<u8> = 8..=40;

impl Editor {
    pub(crate) fn status(&self, action: &Action) -> Status {
        let front = self.front().map(|index| &self.workspace.documents[index]);
        match action {
            Action::Toggle => Status::checked_if(self.layout.open),
            Action::ToggleOverlay => Status::checked_if(self.layout.overlay),
            Action::ToggleWgsl => Status::checked_if(self.layout.wgsl),
            Action::ToggleWrap => Status::checked_if(self.layout.wrap),
            Action::ToggleLive => Status::checked_if(self.layout.live),
            Action::Revert => Status::ready_if(front.is_some_and(Document::is_modified)),
            Action::Compile | Action::Search(_) => Status::ready_if(front.is_some()),
            _ => Status::ready_if(self.layout.open),
        }
    }

    /// May give something to tell the user.
    pub(crate) fn execute(&mut self, action: Action, problems: &[Diagnostic]) -> Result<Option<String>> {
        match action {
            _ if self.status(&action) == Status::Idle && !matches!(action, Action::Show(_) | Action::Fix(_)) => {}
            Action::Toggle if self.layout.open => self.layout.open = false,
            Action::Toggle => self.bring_up(),
            Action::ToggleOverlay => {
                self.layout.overlay = !(self.layout.overlay && self.layout.open);
                self.bring_up();
            }
            Action::ToggleWgsl => {
                self.layout.wgsl = !(self.layout.wgsl && self.layout.open);
                self.bring_up();
            }
            Action::ToggleWrap => self.layout.wrap ^= true,
            Action::ToggleLive => {
                self.layout.live ^= true;
                self.pace.hurry();
            }
            Action::Compile => self.pace.hurry(),
            Action::ResizeText(step) => self.resize_text(step),
            Action::Turn(step) => self.turn(step),
            Action::Search(mode) => {
                (self.layout.open, self.wants_focus) = (true, false);
                self.front()
                    .into_iter()
                    .for_each(|index| self.finder.open(mode, &self.workspace.documents[index].buffer));
            }
            Action::Strike(stroke) => self.strike(stroke),
            Action::Revert => self.front().into_iter().for_each(|index| self.workspace.documents[index].revert()),
            Action::Resolve(address, resolution) => {
                let aside = self.workspace.resolve(&address, resolution)?;
                self.pace.hurry();
                // Undo is the way back to the other version.
                (self.wants_focus, self.was_used_last) = (true, true);
                return Ok(aside.map(|name| format!("Your version is in {}", name.display())));
            }
            Action::Show(place) => {
                self.go_to(&place)
                    .ok_or_else(|| Error::new(format!("{} is not among the editor's tabs", place.file)))?;
                self.bring_up();
            }
            Action::Complete => (self.help.wish, self.wants_focus) = (Some(Topic::Completion), true),
            Action::GoToDefinition => self.help.wish = Some(Topic::Definition),
            Action::ShowValue => self.pick_at_caret(),
            Action::PickColour => self.pick_colour(),
            Action::Fix(fix) => self.fix(&fix)?,
            Action::FixAtCaret => self.fix_at_caret(problems).map_or(Ok(()), |fix| self.fix(fix))?,
        }
        Ok(None)
    }

    pub(super) fn resize_text(&mut self, step: i8) {
        self.layout.font_size =
            self.layout.font_size.saturating_add_signed(step).clamp(*FONT_SIZES.start(), *FONT_SIZES.end());
    }

    pub(super) fn strike(&mut self, stroke: Stroke) {
        let Some(document) = self.front().map(|index| &mut self.workspace.documents[index]) else { return };
        if !(document.is_library() && stroke.changes_text()) {
            document.buffer.apply(stroke);
            self.views.entry(document.address.clone()).or_default().reveal();
            self.wants_focus = true;
        }
    }

    fn pick_colour(&mut self) {
        if let Some(front) = self.front() {
            self.views.entry(self.workspace.documents[front].address.clone()).or_default().pick_colour();
        }
    }

    fn turn(&mut self, step: isize) {
        let (Some(front), documents) = (self.front(), &self.workspace.documents) else { return };
        let next = (front as isize + step).rem_euclid(documents.len() as isize) as usize;
        (self.active, self.wants_focus) = (Some(documents[next].address.clone()), true);
    }

    /// Brings the place's document to the front, with the caret there.
    pub(super) fn go_to(&mut self, place: &Location) -> Option<&mut Document> {
        let index = self.workspace.index_of(&place.file)?;
        let document = &mut self.workspace.documents[index];
        let as_told =
            document.buffer.place(place.line.saturating_sub(1) as usize, place.column.saturating_sub(1) as usize);
        let caret = diagnostic_marks::find(&document.buffer, place).map_or(as_told, |range| range.start);
        document.buffer.select(Selection::at(caret));
        self.active = Some(document.address.clone());
        self.views.entry(document.address.clone()).or_default().reveal();
        Some(document)
    }

    fn fix_at_caret<'a>(&self, problems: &'a [Diagnostic]) -> Option<&'a Fix> {
        let buffer = &self.workspace.documents[self.front()?].buffer;
        self.errors(self.front()?, problems).fix_on(buffer.line_of(buffer.selection().caret))
    }

    pub(super) fn errors<'a>(&self, index: usize, problems: &'a [Diagnostic]) -> Diagnostics<'a> {
        let Document { address, buffer, .. } = &self.workspace.documents[index];
        Diagnostics::new(buffer, problems.iter().filter(|problem| self.is_about(address, problem)))
    }

    pub(super) fn is_about(&self, address: &Address, problem: &Diagnostic) -> bool {
        problem.location.as_ref().is_some_and(|place| self.workspace.is_named(address, &place.file))
    }

    fn fix(&mut self, fix: &Fix) -> Result<()> {
        let document = self.go_to(&fix.location).filter(|document| !document.is_library());
        let found =
            document.and_then(|document| Some((diagnostic_marks::find(&document.buffer, &fix.location)?, document)));
        let (range, document) = found.ok_or_else(|| Error::new("the line has changed, or cannot be edited"))?;
        document.buffer.replace(range, &document.buffer.with_own_line_ends(&fix.replacement), None);
        self.pace.hurry();
        self.bring_up();
        Ok(())
    }
}
