//! The browser, which shows the sketches of a folder or the projects of a bulk export as thumbnails.

mod catalogue;
mod grid;
mod renderer;
mod thumbnails;

use std::path::{Path, PathBuf};

use egui::{Align, Button, Context, Key, Label, Layout, Modifiers, Panel, RichText, TextEdit, Ui};
use shadepad_engine::hot_reload::OpenSketch;
use shadepad_sketch::files::{self, built_in};
use shadepad_sketch::request::Request;

use self::catalogue::Catalogue;
use self::grid::Grid;
use self::renderer::Renderer;
pub(crate) use self::thumbnails::SketchThumbnails;
use crate::command::Command;
use crate::command::browser::Action;
use crate::widgets::{Icon, counted, icon_button, named, note, short_path, typed_path};
use crate::{Launch, theme};

const DEFAULT_WIDTH: f32 = 320.0;

pub(crate) struct Browser {
    pub is_open: bool,
    pub thumbnails: SketchThumbnails,
    /// The sketch that the user is working on, with all that it was opened with. One that has no file cannot be opened again.
    pub working_sketch: Option<Request>,
    /// Its name as the title bar had it, which for Shadertoy's JSON is not that of its file.
    pub working_name: String,
    /// The time at which it was paused when the user turned to another.
    pub working_pause: Option<f64>,
    /// The open sketch was chosen here, so it is only being looked at.
    pub is_previewing: bool,
    /// The image or video that each filter is shown with.
    pub photo: Option<PathBuf>,
    catalogue: Option<Catalogue>,
    /// A JSON file that is being listed, and is shown if it has several projects.
    offered: Option<Catalogue>,
    typed_path: String,
    query: String,
    /// The last click was in the browser, so the arrow keys step through its entries.
    has_arrows: bool,
    scrolls_to_open: bool,
    context: Context,
}

impl Browser {
    pub(crate) fn new(launch: &Launch, context: &Context) -> Self {
        Self {
            is_open: false,
            thumbnails: SketchThumbnails::new(Renderer::new(launch)),
            working_sketch: None,
            working_name: String::new(),
            working_pause: None,
            is_previewing: false,
            photo: None,
            catalogue: None,
            offered: None,
            typed_path: String::new(),
            query: String::new(),
            has_arrows: false,
            scrolls_to_open: false,
            context: context.clone(),
        }
    }

    /// The first time, it lists the folder that holds the open sketch.
    pub(crate) fn toggle(&mut self, sketch: &Path) {
        let beside = if built_in::contains(sketch) { ".".into() } else { files::normalised(&sketch.join("..")) };
        match &self.catalogue {
            _ if self.is_open => self.is_open = false,
            Some(catalogue) => self.show_path(catalogue.path.clone()),
            None => self.show_path(beside),
        }
    }

    /// Lists a folder or a bulk export anew.
    pub(crate) fn show_path(&mut self, path: PathBuf) {
        self.adopt(Catalogue::new(files::normalised(&path), &self.context));
    }

    fn adopt(&mut self, catalogue: Catalogue) {
        self.typed_path = short_path(&catalogue.path);
        self.catalogue = Some(catalogue);
        self.query.clear();
        self.thumbnails.forget_all();
        self.is_open = true;
        self.has_arrows = true;
    }

    /// Shows a sketch's projects if it turns out to be a bulk export.
    pub(crate) fn offer(&mut self, sketch: &Path) {
        let is_json = files::extension(sketch) == "json" && !built_in::contains(sketch);
        self.offered = is_json.then(|| Catalogue::new(files::normalised(sketch), &self.context));
    }

    /// Call this with a sketch that the user has opened, or changed the passes of.
    pub(crate) fn set_working_sketch(&mut self, request: &Request) {
        let path = &request.source.path;
        self.working_sketch =
            (!built_in::contains(path) || path.starts_with(built_in::templates())).then(|| request.clone());
        self.is_previewing = false;
    }

    /// The user's own sketch, while another is being looked at.
    pub(crate) fn sketch_to_return_to(&self) -> Option<&Request> {
        if self.is_previewing { self.working_sketch.as_ref() } else { None }
    }

    /// Call this at the end of each frame, whether the panel is open or not.
    pub(crate) fn update(&mut self) {
        if let Some(offered) = &mut self.offered {
            offered.update("");
        }
        if let Some(listed) = self.offered.take_if(|offered| offered.entries().is_some())
            && listed.found.len() > 1
        {
            self.adopt(listed);
        }
        self.thumbnails.update(&self.context);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, sketch: &OpenSketch, commands: &mut Vec<Command>) {
        let widths = 170.0..=0.7 * ui.available_width();
        if !self.is_open || widths.is_empty() {
            return;
        }
        let panel = Panel::left("browser").frame(theme::padding().fill(theme::PANEL)).default_size(DEFAULT_WIDTH);
        let shown = panel.size_range(widths).show(ui, |ui| self.content(ui, sketch, commands));
        if let (true, Some(click)) = ui.input(|input| (input.pointer.any_pressed(), input.pointer.interact_pos())) {
            self.has_arrows = shown.response.rect.contains(click);
        }
    }

    fn content(&mut self, ui: &mut Ui, sketch: &OpenSketch, commands: &mut Vec<Command>) {
        let mut action = self.path_row(ui);
        let search = TextEdit::singleline(&mut self.query).hint_text("Search names and code");
        let search = named(ui.add(search.desired_width(f32::INFINITY).margin(4.0)), "Search the sketches");
        let can_return = self.sketch_to_return_to().is_some();
        let receiver = if can_return { self.working_name.clone() } else { sketch.name() };
        let open = &sketch.request.source;
        let Some(catalogue) = &mut self.catalogue else { return };
        catalogue.update(&self.query);
        // The row has one height with and without the button, so that no thumbnail moves under the pointer.
        ui.horizontal(|ui| {
            if can_return && ui.add(Button::new(format!("Back to {receiver}")).truncate()).clicked() {
                commands.push(Command::Browser(Action::Back));
            }
            ui.add(Label::new(summary(catalogue)).truncate());
        });

        let (entries, path) = (catalogue.entries().unwrap_or_default(), files::normalised(&open.path));
        let is_open = |&index: &usize| {
            let entry = &entries[index];
            entry.path == path && (entry.project == open.project || open.project.is_none() && index == 0)
        };
        let place = catalogue.found.iter().position(is_open);
        let has_arrows = self.has_arrows && !ui.ctx().text_edit_focused();
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let step = if has_arrows { arrow_step(ui, grid::columns(ui.available_width())) } else { 0 };
        let first_sketch = catalogue.found.iter().position(|&index| !entries[index].is_collection);
        let next = match place {
            Some(place) if step != 0 => place.checked_add_signed(step),
            _ if is_entered || step != 0 => first_sketch,
            _ => None,
        };
        let next = next.and_then(|next| catalogue.found.get(next)).map(|&index| &entries[index]);
        let stepped = next.filter(|entry| !entry.is_collection).map(grid::action_for);

        let scrolls_to_open = std::mem::replace(&mut self.scrolls_to_open, stepped.is_some());
        let grid = Grid { catalogue, thumbnails: &self.thumbnails, open: place, scrolls_to_open, receiver: &receiver };
        action = action.or(grid.show(ui)).or(stepped);
        commands.extend(action.map(Command::Browser));
    }

    fn path_row(&mut self, ui: &mut Ui) -> Option<Action> {
        let parent = self.catalogue.as_ref().and_then(|catalogue| catalogue.path.parent());
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let button = |ui: &mut Ui, icon, label| icon_button(ui, icon, label).on_hover_text(label).clicked();
            let closes = button(ui, Icon::Delete, "Close the browser").then_some(Action::Toggle);
            let chooses = button(ui, Icon::More, "Choose a folder").then_some(Action::ChooseFolder);
            let goes_up = match parent {
                Some(parent) if button(ui, Icon::Up, "Go to the folder above") => Some(Action::Show(parent.into())),
                _ => None,
            };
            let field = TextEdit::singleline(&mut self.typed_path).desired_width(f32::INFINITY).margin(4.0);
            let field = named(ui.add(field), "Folder to browse");
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            closes.or(chooses).or(goes_up).or(is_entered.then(|| Action::Show(typed_path(&self.typed_path))))
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
    }
}

fn summary(catalogue: &Catalogue) -> RichText {
    match (&catalogue.error, catalogue.entries()) {
        (Some(error), _) => RichText::new(error.message()).small().color(theme::ERROR),
        (_, None) => note("Listing…"),
        (_, Some([])) => note("There are no shaders here."),
        (_, Some(entries)) if entries.len() == catalogue.found_by_title => note(counted(entries.len(), "item")),
        (_, Some(entries)) => {
            let (by_name, progress) = (catalogue.found_by_title, if catalogue.is_searching() { " so far" } else { "" });
            let by_code = catalogue.found.len() - by_name;
            note(format!("Of {}, {by_name} found by name and {by_code} by code{progress}", entries.len()))
        }
    }
}

/// By how many entries the arrow keys have moved in this frame.
fn arrow_step(ui: &Ui, columns: usize) -> isize {
    let row = columns as isize;
    let steps = [(Key::ArrowLeft, -1), (Key::ArrowRight, 1), (Key::ArrowUp, -row), (Key::ArrowDown, row)];
    let taken = |(key, step)| step * ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
    steps.into_iter().map(taken).sum()
}
