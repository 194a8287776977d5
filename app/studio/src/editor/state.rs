//! The editor's state, and the commands that change it. `panel` draws it.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use egui::{Context, Id};
use serde::{Deserialize, Serialize};
use shadepad_engine::build::Build;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Texts};
use shaderc_core::inspect::Trace;
use shaderc_core::{Diagnostic, Fix, Location, Program};

use super::assistant::Topic;
use super::build_trigger::BuildTrigger;
use super::code::View;
use super::diagnostic_marks::{self, Diagnostics};
use super::find::Finder;
use super::help::Help;
use super::hits::Hit;
use super::jumps::{Jumps, Spot};
use super::naming::Naming;
use super::pick::Pick;
use super::probe::Probe;
use super::symbols::{Purpose, Symbols};
use super::wgsl::Wgsl;
use crate::command::Status;
use crate::command::editor::Action;
use crate::edit::{
    Address, Batches, Copied, Document, Extraction, FolderMove, Keystroke, Language, LiteralKind, Original, Selection,
    UndoPosition, Workspace,
};

pub(super) const FONT_SIZES: RangeInclusive<u8> = 8..=40;

/// The editor's settings that are remembered between runs.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub open: bool,
    /// The code lies over the viewport, and not beside it.
    pub overlay: bool,
    pub(super) wgsl: bool,
    /// Compile as the user types.
    pub(super) live: bool,
    pub(super) wrap: bool,
    pub(super) width: Option<u16>,
    pub(super) font_size: u8,
}

impl Default for Layout {
    fn default() -> Self {
        Self { open: false, overlay: false, wgsl: false, live: true, wrap: true, width: None, font_size: 13 }
    }
}

pub(crate) struct Editor {
    pub layout: Layout,
    pub workspace: Workspace,
    pub(super) build_trigger: BuildTrigger,
    pub(super) batches: Batches,
    /// The document in front. Until the user chooses, that is the one most likely to be wanted.
    pub(super) active: Option<Address>,
    /// The name of the source that draws the final image.
    main: Option<String>,
    /// A document that is to come to the front as soon as a build has read it.
    pub(super) awaited: Option<Address>,
    pub(super) views: HashMap<Address, View>,
    pub(super) finder: Finder,
    pub(super) wgsl: Wgsl,
    pub(super) help: Help,
    pub(super) symbols: Symbols,
    pub(super) jumps: Jumps,
    pub(super) probe: Probe,
    /// The line whose values are open as a table.
    pub(super) table: Option<(Address, usize)>,
    pick: Option<Pick>,
    pub(super) naming: Option<Naming>,
    /// The number that the pointer rests on, until that is taken.
    pub(super) hovered_number: Option<Location>,
    /// Where saving a copy, or moving the folder, has taken each file. Earlier builds know it by its old path.
    moves: BTreeMap<PathBuf, PathBuf>,
    pub(super) wants_focus: bool,
    /// The pointer is in the empty space beside the code, or its button went down there.
    pub(super) is_over_space: bool,
    /// The unsaved text is from a draft, and the banner that says so has not been answered.
    pub(super) is_recovered: bool,
}

impl Editor {
    pub(crate) fn new(layout: Layout, workspace: Workspace) -> Self {
        Self {
            layout,
            build_trigger: BuildTrigger::default(),
            workspace,
            batches: Batches::default(),
            active: None,
            main: None,
            awaited: None,
            views: HashMap::new(),
            finder: Finder::default(),
            wgsl: Wgsl::default(),
            help: Help::default(),
            symbols: Symbols::default(),
            jumps: Jumps::default(),
            probe: Probe::default(),
            table: None,
            pick: None,
            naming: None,
            hovered_number: None,
            moves: BTreeMap::new(),
            wants_focus: false,
            is_over_space: false,
            is_recovered: false,
        }
    }

    pub(super) fn id() -> Id {
        Id::unique("code")
    }

    /// Whether the code, the WGSL or the search bar has the keyboard focus.
    pub(crate) fn has_focus(&self, context: &Context) -> bool {
        let is_ours = |id| [Self::id(), Wgsl::id()].contains(&id) || Finder::owns(id);
        context.memory(|memory| memory.focused()).is_some_and(is_ours)
    }

    pub(crate) fn has_unsaved_text(&self) -> bool {
        self.workspace.modified().next().is_some()
    }

    pub(crate) fn open_and_focus(&mut self) {
        self.layout.open = true;
        self.wants_focus = true;
    }

    /// Switches to another sketch. Unsaved text is dropped.
    pub(crate) fn open(&mut self, workspace: Workspace) {
        self.workspace = workspace;
        self.build_trigger = BuildTrigger::default();
        self.active = None;
        self.main = None;
        self.awaited = None;
        self.symbols.clear();
        self.jumps = Jumps::default();
        self.views.clear();
        self.wgsl = Wgsl::default();
        self.probe = Probe::default();
        self.table = None;
        self.pick = None;
        self.naming = None;
        self.moves.clear();
        self.batches = Batches::default();
        self.is_recovered = false;
        self.help.dismiss();
        self.finder.close();
    }

    /// Switches to the workspace of a draft, and shows its unsaved text if it has any.
    pub(crate) fn recover(&mut self, workspace: Workspace) {
        self.active = workspace.modified().next().map(|document| document.address.clone());
        self.is_recovered = self.active.is_some();
        self.layout.open |= self.is_recovered;
        self.workspace = workspace;
    }

    pub(crate) fn sync_with_build(&mut self, build: &Build) {
        self.workspace.sync_with_build(&build.files.texts, &build.files.media, build.graph.is_some());
        if let Some(graph) = &build.graph {
            self.workspace.order_like(&graph.plan);
        }
        if let Some(address) = self.awaited.take() {
            self.show_tab(address);
        }
        if self.main.is_none() {
            self.main = build.graph.as_ref().and_then(|graph| graph.plan.main_source()).map(String::from);
        }
    }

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

    /// Shows the values that an instrumented program has recorded beside their lines. `None` clears them.
    pub(crate) fn show_trace(&mut self, traced: Option<(&Program, &Trace)>) {
        self.probe = traced.map(|(program, trace)| Probe::new(program, trace)).unwrap_or_default();
    }

    /// Whether the visible document has any values from the trace.
    pub(crate) fn shows_trace(&self) -> bool {
        self.visible_source().is_some_and(|source| self.probe.0.contains_key(&source))
    }

    /// The name by which builds know the visible document.
    pub(crate) fn visible_source(&self) -> Option<String> {
        if !self.layout.open {
            return None;
        }
        self.workspace.name_of(&self.workspace.documents[self.front()?].address)
    }

    /// Returns the unsaved texts when they are due to be built.
    pub(crate) fn update(&mut self) -> Option<Texts> {
        let is_clean = !self.has_unsaved_text();
        self.is_recovered &= !is_clean;
        let is_due = self.build_trigger.is_due(self.workspace.stamp(), self.layout.live, is_clean);
        if is_due || is_clean {
            self.refresh_pick();
        }
        is_due.then(|| self.workspace.unsaved())
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        self.build_trigger.request();
        let saved = self.workspace.save();
        if saved.is_err() {
            let in_conflict = self.workspace.first_conflict();
            self.active = in_conflict.map(|document| document.address.clone()).or(self.active.take());
            self.layout.open = true;
        }
        saved
    }

    /// Writes a copy, and goes on editing there with carets and undo histories as they are.
    pub(crate) fn save_copy(&mut self, original: &Original, path: &Path) -> Result<Copied> {
        let front = self.front().map(|index| self.workspace.documents[index].address.clone());
        let copied = self.workspace.move_to_copy(original, path)?;
        self.readdress(front, &copied.moves);
        Ok(copied)
    }

    pub(crate) fn apply_folder_move(&mut self, folder: &FolderMove) {
        let front = self.front().map(|index| self.workspace.documents[index].address.clone());
        let moves = self.workspace.apply_folder_move(folder);
        self.readdress(front, &moves);
    }

    /// Updates all addresses after files have moved. `front` is the old address of the document in front.
    fn readdress(&mut self, front: Option<Address>, moves: &BTreeMap<PathBuf, PathBuf>) {
        let moved = |file: PathBuf| moves.get(&file).map_or(file, |new| files::identity(new));
        let readdressed = |Address { file, tab }| Address { file: moved(file), tab };
        self.active = front.map(readdressed);
        self.views = self.views.drain().map(|(address, view)| (readdressed(address), view)).collect();
        self.batches.readdress(readdressed);
        self.table = self.table.take().map(|(address, line)| (readdressed(address), line));
        self.jumps = Jumps::default();
        self.symbols.clear();
        for file in self.moves.values_mut() {
            *file = moved(std::mem::take(file));
        }
        self.moves.extend(moves.keys().map(|old| (old.clone(), moved(old.clone()))));
        self.build_trigger.request();
    }

    /// Puts the texts of whole files into the buffers, as one undo step. Returns whether that changed anything.
    pub(crate) fn restore(&mut self, texts: &Texts) -> bool {
        let moved = |path: &PathBuf| self.moves.get(&files::identity(path)).unwrap_or(path).clone();
        let texts = texts.iter().map(|(path, text)| (moved(path), text.clone())).collect();
        self.build_trigger.request();
        let Some(changed) = self.batches.restore(&mut self.workspace, &texts) else { return false };
        self.active = Some(changed);
        true
    }

    pub(crate) fn discard(&mut self) {
        for document in &mut self.workspace.documents {
            document.revert();
        }
    }

    /// Tells the buffers how far the window's other histories have come.
    pub(crate) fn set_undo_position(&mut self, position: UndoPosition) {
        for document in &mut self.workspace.documents {
            document.buffer.undo_position = position;
        }
    }

    /// The document whose edit the window's Undo, or its Redo, has come to when the other histories are at `position`.
    pub(crate) fn next_document(&self, is_undo: bool, position: UndoPosition) -> Option<usize> {
        let buffers = self.workspace.documents.iter().map(|document| &document.buffer).zip(0..);
        let next = if is_undo {
            buffers.filter_map(|(buffer, index)| Some((buffer.next_undo(position)?, index))).max()
        } else {
            let last_edit = self.workspace.last_edit();
            buffers.filter_map(|(buffer, index)| Some((buffer.next_redo(position, last_edit)?, index))).min()
        };
        next.map(|(_, index)| index)
    }

    /// Undoes or redoes a document's edit, with the rest of its batch, and brings that document to the front.
    pub(crate) fn undo_or_redo(&mut self, document: usize, is_undo: bool) {
        let address = self.workspace.documents[document].address.clone();
        if self.batches.is_next_in(&self.workspace, &address, is_undo) {
            self.batches.undo_or_redo(&mut self.workspace, is_undo);
        } else {
            self.workspace.documents[document].buffer.apply(if is_undo { Keystroke::Undo } else { Keystroke::Redo });
            self.views.entry(address.clone()).or_default().reveal();
            self.active = Some(address);
        }
        self.build_trigger.request();
    }

    /// The index of the document in front.
    pub(super) fn front(&self) -> Option<usize> {
        let documents = &self.workspace.documents;
        let chosen = documents.iter().position(|document| Some(&document.address) == self.active.as_ref());
        let main = || {
            documents
                .iter()
                .position(|it| self.main.as_ref().is_some_and(|main| self.workspace.is_named(&it.address, main)))
        };
        // Of Shadertoy's tabs, Image comes last.
        let image = || documents.iter().rposition(|document| document.address.tab.is_some());
        chosen.or_else(main).or_else(image).or((!documents.is_empty()).then_some(0))
    }

    pub(crate) fn status(&self, action: &Action) -> Status {
        let front = self.front().map(|index| &self.workspace.documents[index]);
        match action {
            Action::Toggle => Status::checked_if(self.layout.open),
            Action::ToggleOverlay => Status::checked_if(self.layout.overlay),
            Action::ToggleWgsl => Status::checked_if(self.layout.wgsl),
            Action::ToggleWrap => Status::checked_if(self.layout.wrap),
            Action::ToggleLive => Status::checked_if(self.layout.live),
            Action::Revert => Status::ready_if(front.is_some_and(Document::is_modified)),
            Action::Compile | Action::Search(_) | Action::SetNumber { .. } | Action::ShowTab(_) => {
                Status::ready_if(front.is_some())
            }
            &Action::Jump { is_back } => Status::ready_if(self.layout.open && self.jumps.can_step(is_back)),
            _ => Status::ready_if(self.layout.open),
        }
    }

    /// Carries out a command. Returns a notice for the user, if there is one.
    pub(crate) fn execute(&mut self, action: Action, problems: &[Diagnostic]) -> Result<Option<String>> {
        match action {
            _ if self.status(&action) == Status::Disabled && !matches!(action, Action::Show(_) | Action::Fix(_)) => {}
            Action::Toggle if self.layout.open => self.layout.open = false,
            Action::Toggle => self.open_and_focus(),
            Action::ToggleOverlay => {
                self.layout.overlay = !(self.layout.overlay && self.layout.open);
                self.open_and_focus();
            }
            Action::ToggleWgsl => {
                self.layout.wgsl = !(self.layout.wgsl && self.layout.open);
                self.open_and_focus();
            }
            Action::ToggleWrap => self.layout.wrap ^= true,
            Action::ToggleLive => {
                self.layout.live ^= true;
                self.build_trigger.request();
            }
            Action::Compile => self.build_trigger.request(),
            Action::ResizeText(step) => self.resize_text(step),
            Action::SwitchTab(step) => self.switch_tab(step),
            Action::ShowTab(address) => self.show_tab(address),
            Action::Jump { is_back } => self.step_through_jumps(is_back),
            Action::FindReferences => self.symbols.requested = Some(Purpose::List),
            Action::Rename => self.symbols.requested = Some(Purpose::Rename),
            Action::GoToSymbol => self.symbols.requested = Some(Purpose::Outline),
            Action::Search(mode) => {
                self.layout.open = true;
                self.wants_focus = false;
                self.note_jump();
                if let Some(front) = self.front() {
                    self.finder.open(mode, &self.workspace.documents[front].buffer);
                }
            }
            Action::Keystroke(keystroke) => self.apply_keystroke(keystroke),
            Action::Revert => {
                if let Some(front) = self.front() {
                    self.workspace.documents[front].revert();
                }
            }
            Action::Resolve(address, resolution) => {
                let aside = self.workspace.resolve(&address, resolution)?;
                self.build_trigger.request();
                // Undo is the way back to the other version.
                self.wants_focus = true;
                return Ok(aside.map(|name| format!("Your version is in {}", name.display())));
            }
            Action::Show(place) => {
                self.note_jump();
                self.go_to(&place)
                    .ok_or_else(|| Error::new(format!("{} is not among the editor's tabs", place.file)))?;
                self.open_and_focus();
            }
            Action::Complete => {
                self.help.requested = Some(Topic::Completion);
                self.wants_focus = true;
            }
            Action::GoToDefinition => self.help.requested = Some(Topic::Definition),
            Action::ShowValue => self.pick_at_caret(),
            Action::PickColour => self.pick_colour(),
            Action::MakeControl(kind) => self.ask_for_name(kind)?,
            Action::SetNumber { place, value, begins_drag } => self.set_number(&place, value, begins_drag)?,
            Action::Fix(fix) => self.fix(&fix)?,
            Action::FixAtCaret => {
                if let Some(fix) = self.fix_at_caret(problems) {
                    self.fix(fix)?;
                }
            }
        }
        Ok(None)
    }

    pub(super) fn resize_text(&mut self, step: i8) {
        self.layout.font_size =
            self.layout.font_size.saturating_add_signed(step).clamp(*FONT_SIZES.start(), *FONT_SIZES.end());
    }

    pub(super) fn apply_keystroke(&mut self, keystroke: Keystroke) {
        let Some(document) = self.front().map(|index| &mut self.workspace.documents[index]) else { return };
        if !(document.is_library() && keystroke.changes_text()) {
            document.buffer.apply(keystroke);
            self.views.entry(document.address.clone()).or_default().reveal();
            self.wants_focus = true;
        }
    }

    fn pick_colour(&mut self) {
        if let Some(front) = self.front() {
            self.views.entry(self.workspace.documents[front].address.clone()).or_default().pick_colour();
        }
    }

    /// The literal at the caret, if it can be made a control.
    pub(super) fn extraction(&mut self, kind: LiteralKind) -> Option<Extraction> {
        let document = self.front().map(|index| &mut self.workspace.documents[index])?;
        let is_editable = !document.is_library() && document.buffer.language() == Language::Glsl;
        if is_editable { Extraction::at_caret(&mut document.buffer, kind) } else { None }
    }

    fn ask_for_name(&mut self, kind: LiteralKind) -> Result<()> {
        let noun = if kind == LiteralKind::Colour { "colour" } else { "number" };
        let found = self.extraction(kind).zip(self.front());
        let (extraction, front) = found.ok_or_else(|| Error::new(format!("there is no {noun} at the caret")))?;
        let Document { address, buffer, .. } = &self.workspace.documents[front];
        self.naming = Some(Naming::new(address.clone(), buffer.revision(), extraction));
        Ok(())
    }

    fn set_number(&mut self, place: &Location, value: f64, begins_drag: bool) -> Result<()> {
        let document = self.workspace.index_of(&place.file).map(|index| &mut self.workspace.documents[index]);
        let stale = || Error::new("the number's line has changed, or cannot be edited");
        let document = document.filter(|document| !document.is_library()).ok_or_else(stale)?;
        if begins_drag {
            document.buffer.end_undo_group();
        }
        document.buffer.set_number(place, value).ok_or_else(stale)?;
        self.active = Some(document.address.clone());
        self.build_trigger.request();
        Ok(())
    }

    /// The number that the pointer has rested on in this frame.
    pub(crate) fn take_hovered_number(&mut self) -> Option<Location> {
        self.hovered_number.take()
    }

    fn fix_at_caret<'a>(&self, problems: &'a [Diagnostic]) -> Option<&'a Fix> {
        let buffer = &self.workspace.documents[self.front()?].buffer;
        self.diagnostics(self.front()?, problems).fix_on(buffer.line_of(buffer.selection().caret))
    }

    pub(super) fn diagnostics<'a>(&self, index: usize, problems: &'a [Diagnostic]) -> Diagnostics<'a> {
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
        self.build_trigger.request();
        self.open_and_focus();
        Ok(())
    }

    /// The pick changes in the same frame as the text that builds are given, and ends when its text is deleted.
    pub(crate) fn picked(&self) -> Option<&Pick> {
        self.pick.as_ref()
    }

    pub(crate) fn unpick(&mut self) {
        for document in &mut self.workspace.documents {
            document.buffer.pin = None;
        }
        self.pick = None;
    }

    /// Picks the selection or the word at the caret. Picking the same range again ends the pick.
    pub(super) fn pick_at_caret(&mut self) {
        let Some(front) = self.front() else { return };
        let buffer = &mut self.workspace.documents[front].buffer;
        let selection = buffer.selection();
        let range = if selection.is_empty() { buffer.word_at(selection.caret) } else { selection.range() };
        let text = buffer.text().slice(range.clone()).to_string();
        // The whitespace and semicolon that come with a selected line are no part of the expression.
        let (lead, core) = (text.len() - text.trim_start().len(), text.trim().trim_end_matches(';'));
        let start = range.start + text[..lead].chars().count();
        let pin = Some(start..start + core.chars().count()).filter(|pin| buffer.pin.as_ref() != Some(pin));
        self.unpick();
        self.workspace.documents[front].buffer.pin = pin;
        self.build_trigger.request();
    }

    /// Call this only when the buffers hold what builds are given.
    pub(super) fn refresh_pick(&mut self) {
        self.pick = self.workspace.documents.iter().find_map(|document| {
            let (pin, text) = (document.buffer.pin.clone().filter(|pin| !pin.is_empty())?, document.buffer.text());
            let bytes = text.char_to_byte(pin.start)..text.char_to_byte(pin.end);
            Some(Pick { file: self.workspace.name_of(&document.address)?, bytes })
        });
    }
}
