//! The controls of a sketch, under their headings and in their groups.

use egui::{CollapsingHeader, RichText, Ui};
use shadepad_engine::Engine;
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::project::Edit;

use super::animation::{self, ValueSource};
use super::control::{self, Change, Row};
use super::tree::{self, Branch, Node};
use super::{gradient, modulation};
use crate::command::{Command, Status, timeline};
use crate::theme;
use crate::widgets::{Icon, highlight_if, icon_button, is_rested_on};

/// A struct, array or block with more controls than this starts folded.
const MAX_UNFOLDED: usize = 24;
/// Controls this near to the visible area are laid out, so that the keyboard focus can move on to them.
const MARGIN: f32 = 600.0;
const INDENT: f32 = 14.0;

pub(crate) struct ControlList<'a> {
    engine: &'a Engine,
    /// The beat at which a keyframe would be added.
    cursor: f64,
    /// Where the widgets begin, so that they line up however deep in the tree their names are.
    widgets_left: f32,
    pub commands: &'a mut Vec<Command>,
    /// The control on whose name the pointer rests.
    pub hovered: Option<String>,
    pub(super) scrolls_to: Option<String>,
}

impl<'a> ControlList<'a> {
    pub(crate) fn new(ui: &Ui, engine: &'a Engine, cursor: f64, commands: &'a mut Vec<Command>) -> Self {
        let controls = engine.sketch.plan.iter().flat_map(|plan| plan.settings());
        let widgets_left = ui.cursor().left() + control::name_column_width(ui, controls, INDENT);
        Self { engine, cursor, widgets_left, commands, hovered: None, scrolls_to: None }
    }

    /// Shows the controls whose name, label, group or help has every word of `search`.
    pub(super) fn show_all(&mut self, ui: &mut Ui, plan: &Plan, search: &str) {
        let words = Vec::from_iter(search.split_whitespace().map(str::to_lowercase));
        let is_found = |control: &&Control| {
            let hints = &control.hints;
            let texts = [Some(&control.name), hints.label.as_ref(), hints.group.as_ref(), hints.help.as_ref()];
            words.iter().all(|word| texts.iter().flatten().any(|text| text.to_lowercase().contains(word)))
        };
        let found = Vec::from_iter(plan.controls.values().filter(|control| control.is_adjustable).filter(is_found));
        ui.spacing_mut().indent = INDENT;
        let (is_searching, mut own, mut by_effect) = (!words.is_empty(), Vec::new(), effects(plan));
        for &control in found.iter().filter(|control| !control.is_camera) {
            let effect = by_effect.iter_mut().find(|effect| control.name.starts_with(&effect.prefix));
            effect.map_or(&mut own, |effect| &mut effect.controls).push(control);
        }
        for heading in ["Uniforms", "Constants", "Switches"] {
            let root = tree::arrange(own.iter().copied().filter(|control| heading_of(control) == heading), "");
            if !root.children.is_empty() {
                ui.add_space(4.0);
                ui.label(theme::section(heading));
                ui.push_id(heading, |ui| self.show_branch(ui, &root, is_searching));
            }
        }
        by_effect.retain(|effect| !effect.controls.is_empty());
        if !by_effect.is_empty() {
            ui.add_space(4.0);
            ui.label(theme::section("Effects"));
        }
        for effect in &by_effect {
            self.show_effect(ui, effect, is_searching);
        }
        if found.iter().any(|control| control.is_camera) {
            ui.add_space(4.0);
            ui.label(theme::section("Camera"));
            for control in found.iter().filter(|control| control.is_camera) {
                self.show_control(ui, control.hints.label.as_ref().unwrap_or(&control.name), control);
            }
        }
        if found.is_empty() && !words.is_empty() {
            ui.label(RichText::new("No control has these words.").color(theme::DIM));
        } else if found.is_empty() {
            ui.label(theme::section("Controls"));
            ui.label(RichText::new("Declare a uniform or a constant, and its control appears here:").color(theme::DIM));
            ui.label(RichText::new("uniform vec3 tint;\n#define SPEED 0.5").monospace());
            ui.label(RichText::new("Or right-click any number in the editor.").color(theme::DIM));
        }
    }

    /// Beside its uniforms, an effect's constants are its inner workings, so they start folded.
    fn show_effect(&mut self, ui: &mut Ui, effect: &Effect, is_searching: bool) {
        let [uniforms, constants] = [false, true].map(|is_constant| {
            let controls = effect.controls.iter().copied().filter(|it| it.constant.is_some() == is_constant);
            tree::arrange(controls, &effect.prefix)
        });
        let header = |title, is_open| CollapsingHeader::new(title).id_salt((title, is_searching)).default_open(is_open);
        header(effect.name, true).show(ui, |ui| {
            self.show_branch(ui, &uniforms, is_searching);
            if uniforms.children.is_empty() {
                self.show_branch(ui, &constants, is_searching);
            } else if !constants.children.is_empty() {
                header("Constants", is_searching).show(ui, |ui| self.show_branch(ui, &constants, is_searching));
            }
        });
    }

    fn show_branch(&mut self, ui: &mut Ui, parent: &Branch, is_searching: bool) {
        for (index, node) in parent.children.iter().enumerate() {
            match node {
                Node::Leaf(title, control) => self.show_control(ui, title, control),
                Node::Branch(inner) => {
                    let is_open = inner.leaf_count() <= MAX_UNFOLDED && (index < 2 || !inner.title.starts_with('['));
                    // A search has fold states of its own, so that it shows all it finds and leaves the tree as it was.
                    CollapsingHeader::new(inner.title)
                        .id_salt((inner.title, inner.is_group, is_searching))
                        .default_open(inner.is_group || is_open || is_searching)
                        .show(ui, |ui| self.show_branch(ui, inner, is_searching));
                }
            }
        }
    }

    pub(crate) fn show_control(&mut self, ui: &mut Ui, title: &str, control: &Control) {
        let controls = self.engine.controls();
        if let Some(palette) = self.engine.sketch.plan.as_ref().and_then(|plan| plan.cosine_palette(control)) {
            ui.push_id((&control.name, "palette"), |ui| gradient::cosine(ui, &palette, controls, self.commands));
        }
        let source = ValueSource::of(control, self.engine, self.cursor);
        let beat = controls.timeline.tempo.beat(self.engine.playback.player.input.clock.time);
        let is_modulated = controls.timeline.is_modulated_at(control, beat);
        let modulated = if is_modulated { self.engine.playback.player.modulated.tweaked(control) } else { None };
        let row = Row { title, control, source, modulated, widgets_left: self.widgets_left };
        let show = |ui: &mut Ui| row.show(ui, controls.value(control), self.commands);
        let shown = ui.push_id(&control.name, |ui| if_near(ui, show));
        if self.scrolls_to.as_ref() == Some(&control.name) && !ui.clip_rect().contains_rect(shown.response.rect) {
            shown.response.scroll_to_me(Some(egui::Align::Center));
        }
        shown.response.container_context_menu(|ui| animation::menu(ui, control, source, self.engine, self.commands));
        if let Some(error) = control.constant.as_ref().and_then(|constant| constant.error.as_ref()) {
            ui.label(RichText::new(error).small().color(theme::ERROR));
        }
        modulation::show(ui, control, self.engine, self.commands);
        let Some((name, change)) = shown.inner else { return };
        if is_rested_on(&name) {
            self.hovered = Some(control.name.clone());
        }
        // Sliders answer to any button, but the one that opens the menu must not move them.
        if ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released()) {
            return;
        }
        self.commands.extend(change.map(|change| match change {
            Change::Set(numbers) => Command::Edit(Edit::set_control(control, &numbers)),
            Change::Reset if source == ValueSource::Overridden => {
                Command::Timeline(timeline::Action::Release(Some(control.name.clone())))
            }
            Change::Reset => Command::Edit(Edit::ResetValue(control.name.clone())),
        }));
    }
}

/// A pass that has controls of its own.
struct Effect<'a> {
    name: &'a str,
    /// What the names of its controls begin with.
    prefix: String,
    controls: Vec<&'a Control>,
}

/// In the order of the passes, and as yet without their controls.
fn effects(plan: &Plan) -> Vec<Effect<'_>> {
    let wholes =
        plan.passes().iter().map(|pass| &pass.desc).filter(|it| it.part_of.is_none() || it.transition_of.is_some());
    let effects = wholes.filter_map(|pass| {
        Some(Effect { name: &pass.name, prefix: format!("{}.", pass.control_prefix.as_ref()?), controls: Vec::new() })
    });
    effects.collect()
}

fn heading_of(control: &Control) -> &'static str {
    match control.constant {
        None => "Uniforms",
        Some(_) if control.is_switch() => "Switches",
        Some(_) => "Constants",
    }
}

/// The padlock that keeps Randomise, variations and fitting from moving a control.
pub(crate) fn lock_button(ui: &mut Ui, name: &str, is_locked: bool, commands: &mut Vec<Command>) {
    let (icon, verb) = if is_locked { (Icon::Locked, "Unlock") } else { (Icon::Unlocked, "Lock") };
    if highlight_if(ui, is_locked, |ui| icon_button(ui, icon, &format!("{verb} {name}"))).on_hover_text(verb).clicked()
    {
        commands.push(Command::Edit(Edit::Lock(vec![name.into()], !is_locked)));
    }
}

/// Whether an edit of all values, such as applying a preset, has anything to work on.
pub(crate) fn edit_status(edit: &Edit, engine: &Engine) -> Status {
    let mut settings = engine.sketch.plan.iter().flat_map(|plan| plan.settings());
    Status::ready_if(match edit {
        Edit::ResetAllValues => settings.any(|control| engine.project.data().values.tweaked(control).is_some()),
        Edit::ResetCamera => engine.sketch.plan.as_ref().is_some_and(|plan| plan.uses_camera()),
        _ => settings.next().is_some(),
    })
}

/// A row that is scrolled far out of view only takes the room that it last needed. The row must have `ui` to itself.
fn if_near<R>(ui: &mut Ui, show: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let (id, top, near) = (ui.scope_id().with("height"), ui.cursor().top(), ui.clip_rect().y_range().expand(MARGIN));
    let known: Option<f32> = ui.data(|data| data.get_temp(id));
    if let Some(height) = known.filter(|height| top > near.max || top + height < near.min) {
        ui.allocate_space(egui::vec2(0.0, height));
        return None;
    }
    let (inner, height) = (show(ui), ui.min_rect().height());
    ui.data_mut(|data| data.insert_temp(id, height));
    Some(inner)
}
