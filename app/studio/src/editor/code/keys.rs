//! Keys, the clipboard and input methods.

use egui::output::IMEOutput;
use egui::{Event, IMEPurpose, ImeEvent, Key, Modifiers, Ui, pos2};

use super::{Code, Grid};
use crate::edit::{Motion, Selection, Stroke};

impl Code<'_> {
    /// Takes the events that it understands out of the input.
    pub(super) fn follow_keys(&mut self, ui: &Ui, grid: &mut Grid) {
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| !self.follow(ui, event, grid));
        grid.follow(self.buffer);
        ui.input_mut(|input| input.events = events);
        if !self.is_read_only {
            let (rect, cursor_rect) = (grid.caret(self.buffer), grid.caret(self.buffer));
            let ime = IMEOutput { purpose: IMEPurpose::Normal, rect, cursor_rect, should_interrupt_composition: false };
            ui.output_mut(|output| output.ime = Some(ime));
        }
    }

    fn follow(&mut self, ui: &Ui, event: &Event, grid: &mut Grid) -> bool {
        let page = (grid.text.height() / grid.cell.y - 1.0).max(1.0).floor();
        let stroke = match event {
            Event::Ime(ImeEvent::Preedit { text, .. }) => {
                self.view.preedit.clone_from(text);
                None
            }
            Event::Text(text) | Event::Ime(ImeEvent::Commit(text)) => {
                self.view.preedit.clear();
                (!text.trim_matches(['\n', '\r']).is_empty()).then(|| Stroke::Type(text.clone()))
            }
            Event::Paste(text) => Some(Stroke::Paste(text.clone())),
            Event::Copy | Event::Cut => Some(self.copy(ui)).filter(|_| *event == Event::Cut),
            // They belong to the input method.
            Event::Key { .. } if !self.view.preedit.is_empty() => None,
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                match self.buffer.selection() {
                    selection if selection.is_empty() => ui.memory_mut(|memory| memory.surrender_focus(self.id)),
                    selection => self.buffer.select(Selection::at(selection.caret)),
                }
                None
            }
            Event::Key { key, pressed: true, modifiers, .. } => {
                match stroke(*key, *modifiers, page, |rows| self.down(grid, rows)) {
                    None => return false,
                    stroke => stroke,
                }
            }
            _ => return false,
        };
        if let Some(stroke) = stroke.filter(|stroke| !(self.is_read_only && stroke.changes_text())) {
            if stroke != Stroke::SelectAll {
                self.view.reveal = Some(None);
            }
            self.buffer.apply(stroke);
        }
        true
    }

    fn down(&mut self, grid: &mut Grid, rows: f32) -> Motion {
        grid.follow(self.buffer);
        let (caret, left) = (grid.caret(self.buffer).center(), grid.rect(0, 0..0).left());
        let goal = self.view.goal.filter(|(place, _)| *place == self.buffer.selection().caret);
        let (x, y) = (goal.map_or(caret.x - left, |(_, x)| x), caret.y + rows * grid.cell.y);
        let y = y + if grid.has_no_text_at(self.buffer, y) { rows.signum() * grid.cell.y } else { 0.0 };
        let place = if y < grid.rect(0, 0..0).top() { 0 } else { grid.place(self.buffer, pos2(left + x, y)) };
        self.view.goal = Some((place, x));
        Motion::To(place)
    }

    /// Copies the selection, or without one the line. Gives what would delete the same.
    fn copy(&self, ui: &Ui) -> Stroke {
        let is_line = self.buffer.selection().is_empty();
        let line = || self.buffer.line(self.buffer.selected_lines().start) + "\n";
        ui.ctx().copy_text(if is_line { line() } else { self.buffer.selected() });
        if is_line { Stroke::DeleteLines } else { Stroke::Delete(Motion::Left) }
    }
}

/// `down` gives the motion by so many rows, of which a page has `page`.
fn stroke(key: Key, modifiers: Modifiers, page: f32, down: impl FnOnce(f32) -> Motion) -> Option<Stroke> {
    let Modifiers { alt, shift, command, mac_cmd, .. } = modifiers;
    let by_word = if cfg!(target_os = "macos") { alt } else { command };
    let (left, right) = match (mac_cmd, by_word) {
        (true, _) => (Motion::LineStart, Motion::LineEnd),
        (_, true) => (Motion::WordLeft, Motion::WordRight),
        _ => (Motion::Left, Motion::Right),
    };
    let go = if shift { Stroke::Extend } else { Stroke::Go };
    // On Windows, Ctrl with Alt stands for AltGr, which writes brackets on many keyboards.
    let command = command && !alt;
    Some(match key {
        Key::ArrowLeft => go(left),
        Key::ArrowRight => go(right),
        Key::ArrowUp if alt => Stroke::MoveLinesUp,
        Key::ArrowDown if alt => Stroke::MoveLinesDown,
        Key::ArrowUp => go(if mac_cmd { Motion::Start } else { down(-1.0) }),
        Key::ArrowDown => go(if mac_cmd { Motion::End } else { down(1.0) }),
        Key::PageUp => go(down(-page)),
        Key::PageDown => go(down(page)),
        Key::Home => go(if command { Motion::Start } else { Motion::LineStart }),
        Key::End => go(if command { Motion::End } else { Motion::LineEnd }),
        Key::Backspace => Stroke::Delete(left),
        Key::Delete => Stroke::Delete(right),
        Key::Enter if !command && !alt => Stroke::NewLine,
        Key::Tab if shift => Stroke::Outdent,
        Key::Tab => Stroke::Indent,
        _ if !command => return None,
        Key::A => Stroke::SelectAll,
        Key::D => Stroke::DuplicateLines,
        Key::B => go(Motion::Bracket),
        Key::Slash => Stroke::ToggleComment,
        Key::Z if !shift => Stroke::Undo,
        Key::Z | Key::Y => Stroke::Redo,
        _ => return None,
    })
}
