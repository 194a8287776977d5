//! The list of completions for the word that is being typed.

use egui::{Align2, Area, Id, Key, Modifiers, Order, Rect, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use shaderc_core::TokenClass;
use shaderc_core::assist::{Item, ItemKind};

use crate::edit::{Buffer, Keystroke};
use crate::theme::{self, code};

const ROWS: usize = 8;
const ROW_HEIGHT: f32 = 20.0;
const WIDTH: f32 = 380.0;

pub(super) struct Completion {
    /// Where the word starts.
    pub start: usize,
    /// Empty until the compiler has answered.
    pub items: Vec<Item>,
    chosen: usize,
    /// The user has asked for the list or moved in it. Until then, Enter after a whole name ends the line.
    is_engaged: bool,
}

impl Completion {
    pub(super) fn new(start: usize, is_engaged: bool) -> Self {
        Self { start, items: Vec::new(), chosen: 0, is_engaged }
    }

    /// The items that start with what was typed, then those that do in another letter case, then those that contain it.
    fn matches(&self, buffer: &Buffer) -> Vec<&Item> {
        let typed = buffer.text().slice(buffer.typed_prefix()).to_string();
        let lower = typed.to_lowercase();
        let rank = |item: &Item| {
            let name = item.name.to_lowercase();
            [
                item.name == typed,
                item.name.starts_with(&typed),
                name.starts_with(&lower),
                lower.len() > 2 && name.contains(&lower),
            ]
            .iter()
            .position(|&fits| fits)
        };
        let mut matches = Vec::from_iter(self.items.iter().filter(|item| rank(item).is_some()));
        matches.sort_by_cached_key(|item| rank(item));
        // A finished word needs no list.
        if matches.len() == 1 && !self.is_engaged && matches[0].name == typed {
            matches.clear();
        }
        matches
    }

    /// Consumes the list's keys before the code sees them. Returns whether the list stays open.
    pub(super) fn handle_keys(&mut self, ui: &Ui, buffer: &mut Buffer) -> bool {
        let count = self.matches(buffer).len();
        // Arrows after text in the same frame were meant for a list that the user has not seen.
        let has_text = ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_))));
        if count == 0 || has_text || ui.input(|input| input.modifiers.any()) {
            return true;
        }
        let take = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (up, down) = (take(Key::ArrowUp), take(Key::ArrowDown));
        self.chosen = (self.chosen.min(count - 1) + down + up * (count - 1)) % count;
        self.is_engaged |= up + down > 0;
        let is_typed = buffer.text().slice(buffer.typed_prefix()) == self.matches(buffer)[self.chosen].name;
        if take(Key::Tab) > 0 || (self.is_engaged || !is_typed) && take(Key::Enter) > 0 {
            self.accept(self.chosen, buffer);
            return false;
        }
        take(Key::Escape) == 0
    }

    /// Call this after the word has changed.
    pub(super) fn choose_first(&mut self) {
        self.chosen = 0;
    }

    fn accept(&self, index: usize, buffer: &mut Buffer) {
        if let Some(name) = self.matches(buffer).get(index).map(|item| item.name.clone()) {
            buffer.apply(Keystroke::Complete(name));
        }
    }

    pub(super) fn is_visible(&self, buffer: &Buffer) -> bool {
        !self.matches(buffer).is_empty()
    }

    /// Shows the list under the caret, or over it if there is no room. Returns whether an entry was clicked.
    pub(super) fn show(&self, ui: &Ui, caret: Rect, buffer: &mut Buffer) -> bool {
        let matches = self.matches(buffer);
        let Some(chosen) = matches.get(self.chosen.min(matches.len().saturating_sub(1))) else { return false };
        let is_low = caret.bottom() + (ROWS + 3) as f32 * ROW_HEIGHT > ui.ctx().content_rect().bottom();
        let (pivot, corner) =
            if is_low { (Align2::LEFT_BOTTOM, caret.left_top()) } else { (Align2::LEFT_TOP, caret.left_bottom()) };
        let area = Area::new(Id::unique("completion")).order(Order::Foreground).fade_in(false).pivot(pivot);
        let shown = area.fixed_pos(corner).show(ui.ctx(), |ui| {
            let list = code::popup().show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 0.0;
                let rows = matches.iter().enumerate().skip(self.chosen.saturating_sub(ROWS - 1)).take(ROWS);
                let clicked = rows.filter(|(_, item)| row(ui, item, *item == chosen)).last().map(|(index, _)| index);
                if let Some(description) = chosen.description.as_ref().and_then(|text| text.lines().next()) {
                    ui.add_space(4.0);
                    ui.add(egui::Label::new(RichText::new(description).small().color(theme::TEXT)).wrap());
                }
                clicked
            });
            list.inner
        });
        let Some(index) = shown.inner else { return false };
        self.accept(index, buffer);
        true
    }
}

/// Returns whether the row was pressed.
fn row(ui: &mut Ui, item: &Item, is_chosen: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_chosen, &item.declaration));
    let painter = ui.painter_at(rect);
    if is_chosen || response.hovered() {
        painter.rect_filled(rect, theme::RADIUS, if is_chosen { code::SELECTION } else { code::CURRENT_LINE });
    }
    let class = match item.kind {
        ItemKind::Function if item.location.is_none() => TokenClass::Builtin,
        ItemKind::Function => TokenClass::Function,
        ItemKind::Macro => TokenClass::Directive,
        ItemKind::Type => TokenClass::Type,
        ItemKind::Keyword => TokenClass::Keyword,
        _ => TokenClass::Name,
    };
    let font = egui::TextStyle::Monospace.resolve(ui.style());
    let name =
        painter.text(rect.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, &item.name, font, code::color(class));
    if item.declaration != item.name {
        let at = name.right_center().max(rect.left_center() + vec2(110.0, 0.0)) + vec2(10.0, 0.0);
        painter.text(
            at,
            Align2::LEFT_CENTER,
            &item.declaration,
            egui::TextStyle::Small.resolve(ui.style()),
            if is_chosen { theme::BRIGHT } else { theme::DIM },
        );
    }
    response.contains_pointer() && ui.input(|input| input.pointer.primary_pressed())
}
