//! The controls of a sketch, in their groups.

use egui::{Align, CollapsingHeader, Layout, RichText, Ui};
use shadepad_engine::Engine;
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::project::Edit;

use super::animation::{self, ValueSource};
use super::control::{self, Change};
use super::tree::{self, Branch, Node};
use crate::command::{Command, Status, timeline};
use crate::theme;

/// A struct, array or block with more controls than this starts folded.
const MAX_UNFOLDED: usize = 24;
/// Controls this near to the visible area are laid out, so that the keyboard focus can move on to them.
const MARGIN: f32 = 600.0;

pub(super) struct Uniforms<'a> {
    pub engine: &'a Engine,
    /// The beat at which a keyframe would be added.
    pub cursor: f64,
    pub commands: &'a mut Vec<Command>,
}

impl Uniforms<'_> {
    pub(super) fn show(mut self, ui: &mut Ui, plan: &Plan) {
        ui.horizontal(|ui| {
            ui.label(theme::section("Uniforms"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
                for edit in [Edit::RandomiseValues, Edit::ResetAllValues] {
                    if edit_status(&edit, self.engine) == Status::Ready {
                        Command::Edit(edit).button(ui, self.commands);
                    }
                }
            });
        });
        let root = tree::arrange(plan);
        if root.children.is_empty() {
            ui.label(RichText::new("Declare a uniform, and its control appears here:").color(theme::DIM));
            ui.label(RichText::new("uniform float speed;\nuniform vec3 tint;").monospace());
        }
        ui.spacing_mut().indent = 14.0;
        self.show_branch(ui, &root);
    }

    fn show_branch(&mut self, ui: &mut Ui, parent: &Branch) {
        for (index, node) in parent.children.iter().enumerate() {
            match node {
                Node::Leaf(title, control) => self.show_control(ui, title, control),
                Node::Branch(inner) => {
                    let is_open = inner.leaf_count() <= MAX_UNFOLDED && (index < 2 || !inner.title.starts_with('['));
                    let header = CollapsingHeader::new(inner.title).id_salt((inner.title, inner.is_group));
                    header.default_open(inner.is_group || is_open).show(ui, |ui| self.show_branch(ui, inner));
                }
            }
        }
    }

    fn show_control(&mut self, ui: &mut Ui, title: &str, control: &Control) {
        let controls = self.engine.controls();
        let source = ValueSource::of(control, controls, self.cursor);
        let show = |ui: &mut Ui| control::show(ui, title, control, controls.value(control), source, self.commands);
        let row = ui.push_id(&control.name, |ui| if_near(ui, show).flatten());
        let knobs = &self.engine.project.data().midi;
        row.response.container_context_menu(|ui| animation::menu(ui, control, source, knobs, self.commands));
        // Sliders answer to any button, but the one that opens the menu must not move them.
        if ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released()) {
            return;
        }
        let Some(change) = row.inner else { return };
        self.commands.push(match change {
            Change::Set(numbers) => Command::Edit(Edit::set_control(control, &numbers)),
            Change::Reset if source == ValueSource::Overridden => {
                Command::Timeline(timeline::Action::Release(Some(control.name.clone())))
            }
            Change::Reset => Command::Edit(Edit::ResetValue(control.name.clone())),
        });
    }
}

/// Whether an edit of all values, such as applying a preset, has anything to work on.
pub(crate) fn edit_status(edit: &Edit, engine: &Engine) -> Status {
    let mut settings = engine.sketch.plan.iter().flat_map(|plan| plan.settings());
    Status::ready_if(match edit {
        Edit::ResetAllValues => settings.any(|control| engine.project.data().values.tweaked(control).is_some()),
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
