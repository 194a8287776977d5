//! The bar for finding, replacing and going to a line.

use std::ops::Range;

use egui::{Button, EventFilter, Id, Key, Modifiers, Response, RichText, Role, TextEdit, Ui, WidgetInfo};

use super::code::{Annotation, Annotator, Line, MarkStyle};
use super::hits::Hit;
use crate::command::editor::Mode;
use crate::edit::{Batches, Buffer, Document, Query, Selection, Workspace};
use crate::theme::{self, code};
use crate::widgets::{Icon, icon_button, select_all};

const FIND: &str = "Text to find";
const REPLACEMENT: &str = "Replace with";
const LINE: &str = "Line number";
/// The room that the controls after a field need.
const CONTROLS_WIDTH: f32 = 300.0;
/// A search of all tabs lists no more than this.
const MAX_HITS: usize = 5000;

#[derive(Default)]
pub(super) struct Finder {
    /// `None` while the bar is closed.
    pub mode: Option<Mode>,
    query: Query,
    replacement: String,
    line: String,
    matches: Vec<Range<usize>>,
    /// The revision and the query that `matches` was found for.
    searched: Option<(u64, Query)>,
    searches_all_tabs: bool,
    /// The matches in all tabs, with the revisions and the query that they were found for.
    hits: Option<(Vec<u64>, Query, Vec<Hit>)>,
    wants_focus: bool,
    wants_replacement_focus: bool,
}

impl Finder {
    pub(super) fn owns(id: Id) -> bool {
        [FIND, REPLACEMENT, LINE].map(Id::unique).contains(&id)
    }

    /// Opens the bar. A selection within one line becomes the text to find, unless it is a match.
    pub(super) fn open(&mut self, mode: Mode, buffer: &Buffer) {
        let selected = buffer.selected();
        if mode != Mode::Line
            && !selected.is_empty()
            && !selected.contains(['\n', '\r'])
            && self.current(buffer).is_none()
        {
            self.query.text = if self.query.is_regex { regex_lite::escape(&selected) } else { selected };
        }
        self.searches_all_tabs = mode == Mode::FindInAllTabs || self.searches_all_tabs && self.mode.is_some();
        self.mode = Some(mode);
        self.wants_focus = true;
        self.line.clear();
    }

    pub(super) fn close(&mut self) {
        self.mode = None;
        self.searched = None;
        self.hits = None;
        self.matches.clear();
    }

    /// The matches in all tabs, if those are being searched.
    pub(super) fn hits(&self) -> &[Hit] {
        self.hits.as_ref().map_or(&[], |(.., hits)| hits)
    }

    /// Returns whether the selection or the text has changed in the document in front.
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, batches: &mut Batches, front: usize) -> bool {
        let state = |document: &Document| (document.buffer.revision(), document.buffer.selection());
        let document = &mut workspace.documents[front];
        let before = state(document);
        if self.mode == Some(Mode::Line) {
            ui.horizontal(|ui| self.line_row(ui, &mut document.buffer));
        } else {
            ui.horizontal(|ui| self.find_row(ui, document));
        }
        let can_replace = self.mode == Some(Mode::Replace) && !document.is_library();
        if can_replace && ui.horizontal(|ui| self.replace_row(ui, document)).inner {
            let address = document.address.clone();
            batches.edit(workspace, |Document { address: own, buffer, .. }| {
                if self.searches_all_tabs || *own == address {
                    buffer.edit(&buffer.replacements(&self.query, &self.replacement), None);
                }
            });
        }
        self.search_all_tabs(workspace);
        before != state(&workspace.documents[front])
    }

    fn search_all_tabs(&mut self, workspace: &Workspace) {
        let revisions = Vec::from_iter(workspace.documents.iter().map(|document| document.buffer.revision()));
        if !self.searches_all_tabs || self.mode.is_none_or(|mode| mode == Mode::Line) {
            self.hits = None;
        } else if self.hits.as_ref().is_none_or(|(seen, query, _)| (seen, query) != (&revisions, &self.query)) {
            let documents = workspace.documents.iter();
            let hits =
                documents.flat_map(|it| it.buffer.find(&self.query).into_iter().map(|places| Hit::new(it, places)));
            self.hits = Some((revisions, self.query.clone(), hits.take(MAX_HITS).collect()));
        }
    }

    fn line_row(&mut self, ui: &mut Ui, buffer: &mut Buffer) {
        let (response, enter) = field(ui, LINE, &mut self.line, std::mem::take(&mut self.wants_focus));
        if response.changed()
            && let Ok(line) = self.line.trim().parse::<usize>()
        {
            buffer.select(Selection::at(buffer.place(line.saturating_sub(1), 0)));
        }
        ui.label(RichText::new(format!("of {}", buffer.line_count())).color(theme::DIM));
        if icon_button(ui, Icon::Delete, "Close the search").clicked() || enter.is_some() {
            self.close();
        }
    }

    fn find_row(&mut self, ui: &mut Ui, document: &mut Document) {
        let before = self.query.clone();
        let (response, enter) = field(ui, FIND, &mut self.query.text, std::mem::take(&mut self.wants_focus));
        // Tab goes to the replacement, and not to the switches that lie between.
        if self.mode == Some(Mode::Replace) && !document.is_library() && response.has_focus() {
            let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: false };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
            self.wants_replacement_focus = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
        }
        ui.spacing_mut().item_spacing.x = 2.0;
        switch(ui, &mut self.query.matches_case, "Aa", "Match case");
        switch(ui, &mut self.query.is_whole_word, "Word", "Whole words only");
        switch(ui, &mut self.query.is_regex, ".*", "Regular expression");
        switch(ui, &mut self.searches_all_tabs, "Tabs", "Search all tabs");
        let previous = arrow(ui, "↑", "Previous match").on_hover_text("Previous (Shift+Enter)");
        let next = arrow(ui, "↓", "Next match").on_hover_text("Next (Enter)");

        self.search(document);
        let (range, buffer) = (document.buffer.selection().range(), &mut document.buffer);
        if previous.clicked() || enter.is_some_and(|modifiers| modifiers.shift) {
            self.select_from(buffer, range.start, -1);
        } else if next.clicked() || enter.is_some() {
            self.select_from(buffer, range.end, 0);
        } else if self.query != before {
            self.select_from(buffer, range.start, 0);
        }
        let tally = match self.current(buffer) {
            _ if let Some(error) = self.query.error() => error,
            _ if !self.hits().is_empty() => format!("{} found", self.hits().len()),
            Some(index) => format!("{} of {}", index + 1, self.matches.len()),
            None if self.query.text.is_empty() => String::new(),
            None if self.matches.is_empty() => "No match".into(),
            None => format!("{} found", self.matches.len()),
        };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if icon_button(ui, Icon::Delete, "Close the search").clicked() {
                self.close();
            }
            ui.add(egui::Label::new(RichText::new(tally).small().color(theme::DIM)).truncate());
        });
    }

    /// Returns whether all matches are to be replaced.
    fn replace_row(&mut self, ui: &mut Ui, document: &mut Document) -> bool {
        let (_, enter) =
            field(ui, REPLACEMENT, &mut self.replacement, std::mem::take(&mut self.wants_replacement_focus));
        let has_matches = !(self.matches.is_empty() && self.hits().is_empty());
        let mut button = |label| ui.add_enabled(has_matches, Button::new(label)).clicked();
        let (one, all) = (button("Replace"), button("Replace all"));
        if one || enter.is_some() {
            let replacements = document.buffer.replacements(&self.query, &self.replacement);
            if let Some((places, new)) = self.current(&document.buffer).and_then(|index| replacements.get(index)) {
                document.buffer.replace(places.clone(), new, None);
            }
            self.search(document);
            let from = document.buffer.selection().range().start;
            self.select_from(&mut document.buffer, from, 0);
        }
        all
    }

    fn search(&mut self, document: &Document) {
        let wanted = Some((document.buffer.revision(), self.query.clone()));
        if self.searched != wanted {
            self.matches = document.buffer.find(&self.query);
            self.searched = wanted;
        }
    }

    fn current(&self, buffer: &Buffer) -> Option<usize> {
        let range = buffer.selection().range();
        self.matches.binary_search_by_key(&(range.start, range.end), |found| (found.start, found.end)).ok()
    }

    /// Selects the first match from `place` on, or the one `step` matches after that. The search wraps around.
    fn select_from(&self, buffer: &mut Buffer, place: usize, step: isize) {
        let index = self.matches.partition_point(|found| found.start < place) as isize + step;
        if let Some(index) = index.checked_rem_euclid(self.matches.len() as isize) {
            buffer.select(self.matches[index as usize].clone());
        }
    }
}

impl Annotator for Finder {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        annotation.marks.extend(line.marks(&self.matches, code::MATCH, MarkStyle::Fill));
    }
}

/// A text field that keeps the focus when Enter is pressed. Returns the modifiers of that Enter, if there was one.
fn field(ui: &mut Ui, label: &str, text: &mut String, takes_focus: bool) -> (Response, Option<Modifiers>) {
    let id = Id::unique(label);
    if takes_focus {
        select_all(ui.ctx(), id, text);
    }
    let width = (ui.available_width() - CONTROLS_WIDTH).clamp(60.0, 320.0);
    let edit = TextEdit::singleline(text).id(id).hint_text(label).font(egui::TextStyle::Monospace).return_key(None);
    let response = ui.add_sized([width, theme::ROW_HEIGHT], edit.align(egui::Align2::LEFT_CENTER));
    let response = response.accessible_name(label);
    let take_enter = |modifiers: &Modifiers| ui.input_mut(|input| input.consume_key(*modifiers, Key::Enter));
    let enter =
        if response.has_focus() { [Modifiers::SHIFT, Modifiers::NONE].into_iter().find(take_enter) } else { None };
    (response, enter)
}

fn arrow(ui: &mut Ui, sign: &str, label: &str) -> Response {
    let response = ui.add(Button::new(RichText::new(sign).monospace()).frame_when_inactive(false));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    response
}

fn switch(ui: &mut Ui, is_on: &mut bool, text: &str, label: &str) {
    let response = ui.toggle_value(is_on, RichText::new(text).small()).on_hover_text(label);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, *is_on, label));
}
