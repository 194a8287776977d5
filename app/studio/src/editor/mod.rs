//! The built-in editor: a panel over the model in [`crate::edit`].

mod action;
mod assistant;
mod code;
mod completion;
mod diagnostic_marks;
mod find;
mod help;
mod pace;
mod panel;
mod pick;
mod popups;
mod probe;
mod tabs;
mod wgsl;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use egui::{Context, Id};
use serde::{Deserialize, Serialize};
use shadepad_engine::build::Build;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::{self, Texts};
use shaderc_core::Program;
use shaderc_core::inspect::Trace;

use self::code::View;
use self::find::Finder;
use self::help::Help;
use self::pace::Pace;
pub(crate) use self::panel::Scene;
pub(crate) use self::pick::Pick;
use self::probe::Probe;
use self::wgsl::Wgsl;
use super::command::editor::Action;
use crate::edit::{Address, Batches, Copied, Document, FolderMove, Original, Stroke, Workspace};

/// What is remembered between runs.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub open: bool,
    /// Over the picture, and not beside it.
    pub overlay: bool,
    wgsl: bool,
    /// Compile as the user types.
    live: bool,
    wrap: bool,
    width: Option<u16>,
    font_size: u8,
}

impl Default for Layout {
    fn default() -> Self {
        Self { open: false, overlay: false, wgsl: false, live: true, wrap: true, width: None, font_size: 13 }
    }
}

pub(crate) struct Editor {
    pub layout: Layout,
    pub workspace: Workspace,
    pace: Pace,
    batches: Batches,
    /// The document in front. Until the user chooses, that is the one most likely to be wanted.
    active: Option<Address>,
    /// The source that draws the picture.
    main: Option<String>,
    views: HashMap<Address, View>,
    finder: Finder,
    wgsl: Wgsl,
    help: Help,
    probe: Probe,
    /// The line whose values are open as a table.
    table: Option<(Address, usize)>,
    pick: Option<Pick>,
    /// Where saving a copy, or moving the folder, has taken each file. Earlier builds know it by its old path.
    moves: BTreeMap<PathBuf, PathBuf>,
    wants_focus: bool,
    /// The pointer is beside the code, or its button went down there.
    is_over_space: bool,
    /// The user has worked here since last changing a value, so the Edit menu means the text.
    was_used_last: bool,
    /// The unsaved text is from a draft, and the user is still to be told.
    is_recovered: bool,
}

impl Editor {
    pub(crate) fn new(layout: Layout, workspace: Workspace) -> Self {
        Self {
            layout,
            pace: Pace::default(),
            workspace,
            batches: Batches::default(),
            active: None,
            main: None,
            views: HashMap::new(),
            finder: Finder::default(),
            wgsl: Wgsl::default(),
            help: Help::default(),
            probe: Probe::default(),
            table: None,
            pick: None,
            moves: BTreeMap::new(),
            wants_focus: false,
            is_over_space: false,
            was_used_last: false,
            is_recovered: false,
        }
    }

    fn id() -> Id {
        Id::unique("code")
    }

    /// Whether the keyboard is with its code, its WGSL or its search.
    pub(crate) fn has_focus(&self, context: &Context) -> bool {
        let is_ours = |id| [Self::id(), Wgsl::id()].contains(&id) || Finder::owns(id);
        context.memory(|memory| memory.focused()).is_some_and(is_ours)
    }

    pub(crate) fn has_unsaved_text(&self) -> bool {
        self.workspace.modified().next().is_some()
    }

    /// Shows it, and gives it the keyboard.
    pub(crate) fn bring_up(&mut self) {
        (self.layout.open, self.wants_focus) = (true, true);
    }

    /// Goes on to another sketch. Whatever was unsaved is gone.
    pub(crate) fn open(&mut self, workspace: Workspace) {
        self.workspace = workspace;
        (self.pace, self.batches, self.active, self.views, self.wgsl, self.moves) = Default::default();
        (self.was_used_last, self.is_recovered) = (false, false);
        (self.probe, self.table, self.pick, self.main) = Default::default();
        self.help.dismiss();
        self.finder.close();
    }

    /// Goes on with the workspace of a draft, and shows its unsaved text if it has any.
    pub(crate) fn recover(&mut self, workspace: Workspace) {
        self.active = workspace.modified().next().map(|document| document.address.clone());
        self.is_recovered = self.active.is_some();
        self.layout.open |= self.is_recovered;
        self.workspace = workspace;
    }

    pub(crate) fn follow(&mut self, build: &Build) {
        self.workspace.follow(&build.files.texts, &build.files.media, build.graph.is_some());
        if self.main.is_none() {
            self.main = build.graph.as_ref().and_then(|graph| graph.plan.main_source()).map(String::from);
        }
    }

    /// Shows beside the lines what a program that was asked about them has recorded, until it is given `None`.
    pub(crate) fn show_trace(&mut self, traced: Option<(&Program, &Trace)>) {
        self.probe = traced.map(|(program, trace)| Probe::new(program, trace)).unwrap_or_default();
    }

    /// Whether the code in sight has any of the trace.
    pub(crate) fn shows_trace(&self) -> bool {
        self.source_on_show().is_some_and(|source| self.probe.0.contains_key(&source))
    }

    /// Its name, as builds have it.
    pub(crate) fn source_on_show(&self) -> Option<String> {
        self.workspace.name_of(&self.workspace.documents[self.front().filter(|_| self.layout.open)?].address)
    }

    /// Gives the unsaved texts when they are due to be built.
    pub(crate) fn update(&mut self) -> Option<Texts> {
        let is_clean = !self.has_unsaved_text();
        self.is_recovered &= !is_clean;
        let is_due = self.pace.notice(self.workspace.stamp(), self.layout.live, is_clean);
        if is_due || is_clean {
            self.refresh_pick();
        }
        is_due.then(|| self.workspace.unsaved())
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        self.pace.hurry();
        let saved = self.workspace.save();
        if saved.is_err() {
            let in_conflict = self.workspace.modified().find(|document| document.has_conflict());
            self.active = in_conflict.map(|document| document.address.clone()).or(self.active.take());
            self.layout.open = true;
        }
        saved
    }

    /// Writes a copy, and goes on there with carets and histories as they are.
    pub(crate) fn save_copy(&mut self, original: &Original, path: &Path) -> Result<Copied> {
        let front = self.front().map(|index| self.workspace.documents[index].address.clone());
        let copied = self.workspace.move_to_copy(original, path)?;
        self.readdress(front, &copied.moves);
        Ok(copied)
    }

    pub(crate) fn follow_folder(&mut self, folder: &FolderMove) {
        let front = self.front().map(|index| self.workspace.documents[index].address.clone());
        let moves = self.workspace.follow_folder(folder);
        self.readdress(front, &moves);
    }

    /// After files have got new paths. `front` is the old address of the document in front.
    fn readdress(&mut self, front: Option<Address>, moves: &BTreeMap<PathBuf, PathBuf>) {
        let moved = |file: PathBuf| moves.get(&file).map_or(file, |new| files::identity(new));
        let readdressed = |Address { file, tab }| Address { file: moved(file), tab };
        self.active = front.map(readdressed);
        self.views = self.views.drain().map(|(address, view)| (readdressed(address), view)).collect();
        self.moves.values_mut().for_each(|file| *file = moved(std::mem::take(file)));
        self.moves.extend(moves.keys().map(|old| (old.clone(), moved(old.clone()))));
        self.pace.hurry();
    }

    /// Puts texts of whole files into the buffers, as one step to undo. Says whether that changed anything.
    pub(crate) fn restore(&mut self, texts: &Texts) -> bool {
        let moved = |path: &PathBuf| self.moves.get(&files::identity(path)).unwrap_or(path).clone();
        let texts = texts.iter().map(|(path, text)| (moved(path), text.clone())).collect();
        let changed = self.batches.restore(&mut self.workspace, &texts);
        self.pace.hurry();
        changed.map(|address| self.active = Some(address)).is_some()
    }

    pub(crate) fn discard(&mut self) {
        self.workspace.documents.iter_mut().for_each(Document::revert);
    }

    /// The user has changed a value, which is now what Undo means.
    pub(crate) fn yield_undo(&mut self) {
        (self.batches, self.was_used_last) = Default::default();
    }

    /// Whether the Edit menu's Undo, or its Redo, has a text to work on.
    pub(crate) fn can_step(&self, is_back: bool) -> bool {
        let buffer = self.front().map(|index| &self.workspace.documents[index].buffer);
        let has_own = buffer.is_some_and(|buffer| if is_back { buffer.can_undo() } else { buffer.can_redo() });
        self.batches.can_step(&self.workspace, is_back) || self.layout.open && self.was_used_last && has_own
    }

    pub(crate) fn step(&mut self, is_back: bool) {
        self.pace.hurry();
        if !self.batches.step(&mut self.workspace, is_back) {
            self.strike(if is_back { Stroke::Undo } else { Stroke::Redo });
        }
    }

    /// The index of the document in front.
    fn front(&self) -> Option<usize> {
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
}
