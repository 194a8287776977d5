//! Handles the keyboard, the clipboard and input methods in the code widget.

use egui::output::IMEOutput;
use egui::{Event, IMEPurpose, Id, ImeEvent, Key, Modifiers, Ui, pos2};

use super::grid::Grid;
use super::state::Code;
use crate::edit::{Keystroke, Motion, Selection};

impl Code<'_> {
    /// Handles the events that the widget understands, and takes them out of the input.
    pub(super) fn handle_keys(&mut self, ui: &Ui, grid: &mut Grid) {
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| !self.handle_event(ui, event, grid));
        grid.update_rows(self.buffer);
        ui.input_mut(|input| input.events = events);
        if !self.is_read_only {
            let (rect, cursor_rect) = (grid.caret(self.buffer), grid.caret(self.buffer));
            let ime = IMEOutput { purpose: IMEPurpose::Normal, rect, cursor_rect, should_interrupt_composition: false };
            ui.output_mut(|output| output.ime = Some(ime));
        }
    }

    fn handle_event(&mut self, ui: &Ui, event: &Event, grid: &mut Grid) -> bool {
        let page = (grid.text.height() / grid.cell.y - 1.0).max(1.0).floor();
        let keystroke = match event {
            Event::Ime(ImeEvent::Preedit { text, .. }) => {
                self.view.preedit.clone_from(text);
                None
            }
            Event::Text(text) | Event::Ime(ImeEvent::Commit(text)) => {
                self.view.preedit.clear();
                (!text.trim_matches(['\n', '\r']).is_empty()).then(|| Keystroke::Type(text.clone()))
            }
            Event::Paste(text) if ui.data(|data| data.get_temp::<String>(copied_lines_id())).as_ref() == Some(text) => {
                Some(Keystroke::PasteLines(text.clone()))
            }
            Event::Paste(text) => Some(Keystroke::Paste(text.clone())),
            Event::Cut => Some(self.copy(ui)),
            Event::Copy => {
                self.copy(ui);
                None
            }
            // While the input method is composing, keys belong to it.
            Event::Key { .. } if !self.view.preedit.is_empty() => None,
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                match self.buffer.selection() {
                    selection if !self.buffer.other_selections().is_empty() => self.buffer.select(selection),
                    selection if selection.is_empty() => ui.memory_mut(|memory| memory.surrender_focus(self.id)),
                    selection => self.buffer.select(Selection::at(selection.caret)),
                }
                None
            }
            Event::Key { key, pressed: true, modifiers, .. } => {
                match keystroke(*key, *modifiers, page, |rows| self.down(grid, rows)) {
                    None => return false,
                    keystroke => keystroke,
                }
            }
            _ => return false,
        };
        if let Some(keystroke) = keystroke.filter(|keystroke| !(self.is_read_only && keystroke.changes_text())) {
            if keystroke != Keystroke::SelectAll {
                self.view.reveal = Some(None);
            }
            self.buffer.apply(keystroke);
        }
        true
    }

    fn down(&mut self, grid: &mut Grid, rows: f32) -> Motion {
        if !self.buffer.other_selections().is_empty() {
            return Motion::Lines(rows as isize);
        }
        grid.update_rows(self.buffer);
        let (caret, left) = (grid.caret(self.buffer).center(), grid.rect(0, 0..0).left());
        let goal = self.view.goal.filter(|(place, _)| *place == self.buffer.selection().caret);
        let (x, y) = (goal.map_or(caret.x - left, |(_, x)| x), caret.y + rows * grid.cell.y);
        let y = y + if grid.has_no_text_at(self.buffer, y) { rows.signum() * grid.cell.y } else { 0.0 };
        let place = if y < grid.rect(0, 0..0).top() { 0 } else { grid.place(self.buffer, pos2(left + x, y)) };
        self.view.goal = Some((place, x));
        Motion::To(place)
    }

    /// Copies the selections, or without any the carets' lines. Returns the keystroke that would delete the same text.
    fn copy(&self, ui: &Ui) -> Keystroke {
        let selections = self.buffer.selections();
        if selections.iter().all(|selection| selection.is_empty()) {
            let lines = self.buffer.selected_blocks().into_iter().flatten();
            let text = String::from_iter(lines.map(|line| self.buffer.line(line) + "\n"));
            ui.data_mut(|data| data.insert_temp(copied_lines_id(), text.clone()));
            ui.ctx().copy_text(text);
            return Keystroke::DeleteLines;
        }
        ui.data_mut(|data| data.remove::<String>(copied_lines_id()));
        let texts = selections.iter().map(|selection| self.buffer.text().slice(selection.range()).to_string());
        ui.ctx().copy_text(Vec::from_iter(texts).join("\n"));
        Keystroke::Paste(String::new())
    }
}

/// Where egui keeps the clipboard's text while that is whole lines, for any tab to paste.
fn copied_lines_id() -> Id {
    Id::unique("copied lines")
}

/// `down` gives the motion by a number of rows. A page has `page` rows.
fn keystroke(key: Key, modifiers: Modifiers, page: f32, down: impl FnOnce(f32) -> Motion) -> Option<Keystroke> {
    let Modifiers { alt, shift, command, mac_cmd, .. } = modifiers;
    let by_word = if cfg!(target_os = "macos") { alt } else { command };
    let (left, right) = match (mac_cmd, by_word) {
        (true, _) => (Motion::LineStart, Motion::LineEnd),
        (_, true) => (Motion::WordLeft, Motion::WordRight),
        _ => (Motion::Left, Motion::Right),
    };
    let go = if shift { Keystroke::Extend } else { Keystroke::Go };
    let adds_caret = command && (alt || shift && !mac_cmd);
    // On Windows, Ctrl with Alt stands for AltGr, which writes brackets on many keyboards.
    let command = command && !alt;
    Some(match key {
        Key::ArrowLeft => go(left),
        Key::ArrowRight => go(right),
        Key::ArrowUp if adds_caret => Keystroke::AddCaret(-1),
        Key::ArrowDown if adds_caret => Keystroke::AddCaret(1),
        Key::ArrowUp if alt && shift => Keystroke::CopyLinesUp,
        Key::ArrowDown if alt && shift => Keystroke::CopyLinesDown,
        Key::ArrowUp if alt => Keystroke::MoveLinesUp,
        Key::ArrowDown if alt => Keystroke::MoveLinesDown,
        Key::ArrowUp => go(if mac_cmd { Motion::Start } else { down(-1.0) }),
        Key::ArrowDown => go(if mac_cmd { Motion::End } else { down(1.0) }),
        Key::PageUp => go(down(-page)),
        Key::PageDown => go(down(page)),
        Key::Home => go(if command { Motion::Start } else { Motion::LineStart }),
        Key::End => go(if command { Motion::End } else { Motion::LineEnd }),
        Key::Backspace => Keystroke::Delete(left),
        Key::Delete => Keystroke::Delete(right),
        Key::Enter if !command && !alt => Keystroke::NewLine,
        Key::Tab if shift => Keystroke::Outdent,
        Key::Tab => Keystroke::Indent,
        _ if !command => return None,
        Key::A => Keystroke::SelectAll,
        Key::D if !shift => Keystroke::SelectNextMatch,
        Key::L if shift => Keystroke::SelectAllMatches,
        Key::K if shift => Keystroke::DeleteLines,
        Key::OpenBracket | Key::OpenCurlyBracket if shift => Keystroke::Fold,
        Key::CloseBracket | Key::CloseCurlyBracket if shift => Keystroke::Unfold,
        Key::B => go(Motion::Bracket),
        Key::Slash => Keystroke::ToggleComment,
        Key::Z if !shift => Keystroke::Undo,
        Key::Z | Key::Y => Keystroke::Redo,
        _ => return None,
    })
}
