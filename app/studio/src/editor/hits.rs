//! A list of places in the sketch's tabs, as a search or Find references gives it.

use std::ops::Range;

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui, vec2};

use crate::edit::{Address, Document};
use crate::theme;
use crate::widgets::{Icon, icon_button, note};

/// A longer list scrolls.
const MAX_ROWS: f32 = 6.5;
/// The characters of a line that are shown before a hit, and in all.
const EXCERPT: [usize; 2] = [30, 140];

#[derive(Clone)]
pub(super) struct Hit {
    pub address: Address,
    /// The line from 0, and the characters in it. Those outlast an edit of another line's length.
    pub line: usize,
    pub characters: Range<usize>,
    place: String,
    excerpt: String,
}

impl Hit {
    pub(super) fn new(document: &Document, places: Range<usize>) -> Self {
        let (line, character) = document.buffer.position(places.start);
        let (range, start) = (document.buffer.line_range(line), places.start - character.min(EXCERPT[0]));
        let excerpt = document.buffer.text().slice(start..range.end.clamp(start, start + EXCERPT[1])).to_string();
        Self {
            address: document.address.clone(),
            line,
            characters: character..character + places.len(),
            place: format!("{}:{}", document.title(), line + 1),
            excerpt: excerpt.trim().into(),
        }
    }
}

/// Returns the hit that was clicked.
pub(super) fn show<'a>(ui: &mut Ui, hits: &'a [Hit]) -> Option<&'a Hit> {
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = (hits.len() as f32).min(MAX_ROWS) * theme::ROW_HEIGHT;
    let area = ScrollArea::vertical().id_salt("hits").max_height(height).min_scrolled_height(height);
    let shown = area.auto_shrink([false, true]).show_rows(ui, theme::ROW_HEIGHT, hits.len(), |ui, rows| {
        let is_clicked = |hit: &&Hit| {
            let button = Button::new(RichText::new(&hit.excerpt).monospace()).right_text(note(&hit.place)).truncate();
            ui.add(button.frame_when_inactive(false).min_size(vec2(ui.available_width(), theme::ROW_HEIGHT))).clicked()
        };
        Vec::from_iter(hits[rows].iter().filter(is_clicked)).pop()
    });
    shown.inner
}

/// Shows the line above a list. Returns whether the list is to be closed.
pub(super) fn header(ui: &mut Ui, title: &str) -> bool {
    let row = |ui: &mut Ui| {
        ui.label(RichText::new(title).color(theme::BRIGHT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| icon_button(ui, Icon::Delete, "Close the list")).inner
    };
    ui.horizontal(row).inner.clicked()
}
