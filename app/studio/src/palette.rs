//! The command palette, which finds any command, tab, sketch or preset by a few letters of its name.

use std::cmp::Reverse;
use std::path::PathBuf;

use egui::{Button, Context, Id, Key, Modal, Modifiers, RichText, ScrollArea, TextEdit, Ui, WidgetInfo, vec2};
use shadepad_sketch::project::Edit;
use shadepad_sketch::{files, gallery};
use shaderc_core::assist;

use super::command::{Command, ENTRIES, editor, passes};
use super::edit::{Document, Workspace};
use super::theme;

const WIDTH: f32 = 480.0;
const HEIGHT: f32 = 340.0;
const TAB: &str = "Tab";

pub(crate) struct Item {
    pub command: Command,
    label: String,
    /// The item's menu, or what kind of thing it is. It is searched too.
    kind: String,
    keys: Option<String>,
}

/// Everything that the palette can find.
pub(crate) fn items<'a>(context: &Context, recent: &[PathBuf], presets: impl Iterator<Item = &'a String>) -> Vec<Item> {
    let item = |kind: &str, label, command| Item { command, label, kind: kind.into(), keys: None };
    let commands = ENTRIES.iter().filter(|entry| entry.command != Command::ShowPalette).map(|entry| Item {
        keys: entry.shortcut_text(context),
        ..item(entry.menu.rsplit('/').next().unwrap_or_default(), entry.label.clone(), entry.command.clone())
    });
    let presets = presets.map(|name| item("Preset", name.clone(), Command::Edit(Edit::ApplyPreset(name.clone()))));
    let recent = recent.iter().map(|path| item("Recent", path.display().to_string(), Command::Open(path.clone())));
    let gallery = gallery::sketches().into_iter().map(|path| item("Gallery", files::stem(&path), Command::Open(path)));
    commands.chain(presets).chain(recent).chain(gallery).collect()
}

/// The open sketch's tabs, and the labelled commands of its passes.
pub(crate) fn sketch_items(workspace: &Workspace, passes: Vec<(String, passes::Action)>) -> Vec<Item> {
    let item = |kind: &str, label, command| Item { command, label, kind: kind.into(), keys: None };
    let show = |it: &Document| item(TAB, it.title(), Command::Editor(editor::Action::ShowTab(it.address.clone())));
    let passes = passes.into_iter().map(|(label, action)| item("Pass", label, Command::Passes(action)));
    workspace.documents.iter().map(show).chain(passes).collect()
}

/// The palette's state, which exists only while it is open.
#[derive(Default)]
pub(crate) struct Palette {
    /// What it offers in place of the usual items.
    symbols: Option<Vec<Item>>,
    query: String,
    chosen: usize,
}

impl Palette {
    /// A palette that goes to one of these declarations.
    pub(crate) fn of_symbols(symbols: Vec<assist::Item>) -> Self {
        let item = |symbol: assist::Item| {
            let place = symbol.location?;
            let (keys, kind) = (Some(format!("line {}", place.line)), symbol.name);
            Some(Item { command: Command::Editor(editor::Action::Show(place)), label: symbol.declaration, kind, keys })
        };
        Self { symbols: Some(symbols.into_iter().filter_map(item).collect()), ..Self::default() }
    }

    /// Says whether the palette stays open.
    pub(crate) fn show(&mut self, context: &Context, items: &[Item], commands: &mut Vec<Command>) -> bool {
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, vec2(0.0, 72.0));
        let modal = Modal::new(id).area(area).frame(theme::card(theme::LINE).fill(theme::PANEL));
        let response = modal.show(context, |ui| self.content(ui, items));
        let stays = response.inner.is_none() && !response.should_close();
        commands.extend(response.inner);
        stays
    }

    fn content(&mut self, ui: &mut Ui, items: &[Item]) -> Option<Command> {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 48.0).max(0.0));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let hint = if self.symbols.is_some() { "Find a symbol" } else { "Find a command, tab, sketch or preset" };
        let field = TextEdit::singleline(&mut self.query).hint_text(hint);
        let field = ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0)));
        field.widget_info(|| WidgetInfo::labeled(egui::Role::TextInput, true, "Find a command"));
        field.request_focus();
        if field.changed() {
            self.chosen = 0;
        }

        let found = search(self.symbols.as_deref().unwrap_or(items), &self.query);
        if found.is_empty() {
            ui.label(RichText::new("Nothing of that name is available now.").color(theme::DIM));
            return None;
        }
        self.chosen = (self.chosen as isize + down as isize - up as isize).rem_euclid(found.len() as isize) as usize;
        let mut picked = (enter > 0).then_some(found[self.chosen]);
        ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, &item) in found.iter().enumerate() {
                let response = row(ui, item, index == self.chosen);
                if index == self.chosen && (up + down > 0 || field.changed()) {
                    response.scroll_to_me(None);
                }
                picked = picked.or(response.clicked().then_some(item));
            }
        });
        picked.map(|item| item.command.clone())
    }
}

fn row(ui: &mut Ui, item: &Item, is_chosen: bool) -> egui::Response {
    let aside = RichText::new(item.keys.as_ref().unwrap_or(&item.kind)).color(theme::DIM);
    let button = Button::new(&item.label).right_text(aside).truncate().frame_when_inactive(is_chosen);
    ui.add(button.min_size(vec2(ui.available_width(), 26.0)))
}

/// The items that have every word of the query. First come those whose label begins with it, then those with a word
/// that does, and then those whose menu or symbol does. Among equals, tabs come first, since showing one changes nothing.
fn search<'a>(items: &'a [Item], query: &str) -> Vec<&'a Item> {
    let query = query.to_lowercase();
    let has_all = |item: &&Item| {
        let text = format!("{} {}", item.label, item.kind).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<&Item> = items.iter().filter(has_all).collect();
    found.sort_by_cached_key(|item| {
        let [label, kind] = [&item.label, &item.kind].map(|text| text.to_lowercase());
        let has_word = label.split(|it: char| !it.is_alphanumeric()).any(|word| word.starts_with(query.trim()));
        let begins = [label.starts_with(query.trim()), has_word, kind.starts_with(query.trim())];
        Reverse((begins, item.kind == TAB && !query.is_empty()))
    });
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_comes_before_a_command_and_a_label_before_a_menu() {
        let item = |label: &str, kind: &str| Item {
            command: Command::Undo,
            label: label.into(),
            kind: kind.into(),
            keys: None,
        };
        let items = [item("Scene", "Add pass"), item("old scene.frag", TAB), item("scene.frag", TAB)];
        let found = Vec::from_iter(search(&items, "scene").into_iter().map(|item| item.label.as_str()));
        assert_eq!(found, ["scene.frag", "Scene", "old scene.frag"]);
        let items = [item("1280 × 720", "Size"), item("blur: Half size", "Pass")];
        assert_eq!(search(&items, "size")[0].kind, "Pass");
    }
}
