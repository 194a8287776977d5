//! The controls of a sketch, in their groups.

use egui::{Align, CollapsingHeader, Layout, RichText, Ui};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::plan::{Control, Plan};

use super::animation::{self, Standing};
use super::control::{self, Change};
use super::tree::{self, Branch, Node};
use crate::command::{Command, Tweak, timeline};
use crate::session::Tweaks;
use crate::theme;

/// A struct, array or block with more controls than this starts folded.
const MOST_UNFOLDED: usize = 24;
/// Controls this near to what is on show are laid out, so that the keyboard's focus can move on to them.
const MARGIN: f32 = 600.0;

pub(super) struct Uniforms<'a> {
    pub tweaks: &'a Tweaks,
    pub controls: &'a mut Controls,
    /// The beat at which a key would be put.
    pub cursor: f64,
    pub commands: &'a mut Vec<Command>,
}

impl Uniforms<'_> {
    /// Says whether a value was changed.
    pub(super) fn show(mut self, ui: &mut Ui, plan: &Plan) -> bool {
        ui.horizontal(|ui| {
            ui.label(theme::section("Uniforms"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
                let is_allowed = |tweak: &Tweak| self.tweaks.allows(tweak, plan, &self.controls.values);
                for tweak in [Tweak::Randomise, Tweak::ResetAll].into_iter().filter(is_allowed) {
                    Command::Tweak(tweak).offer(ui, self.commands);
                }
            });
        });
        let root = tree::arrange(plan);
        if root.children.is_empty() {
            ui.label(RichText::new("Declare a uniform, and its control appears here:").color(theme::DIM));
            ui.label(RichText::new("uniform float speed;\nuniform vec3 tint;").monospace());
        }
        ui.spacing_mut().indent = 14.0;
        self.branch(ui, &root)
    }

    fn branch(&mut self, ui: &mut Ui, parent: &Branch) -> bool {
        let mut is_changed = false;
        for (index, node) in parent.children.iter().enumerate() {
            is_changed |= match node {
                Node::Leaf(title, control) => self.control(ui, title, control),
                Node::Branch(inner) => {
                    let is_open = inner.leaf_count() <= MOST_UNFOLDED && (index < 2 || !inner.title.starts_with('['));
                    let header = CollapsingHeader::new(inner.title).id_salt((inner.title, inner.is_group));
                    header.default_open(inner.is_group || is_open).show(ui, |ui| self.branch(ui, inner)).body_returned
                        == Some(true)
                }
            };
        }
        is_changed
    }

    fn control(&mut self, ui: &mut Ui, title: &str, control: &Control) -> bool {
        let (standing, value) = (Standing::of(control, self.controls, self.cursor), self.controls.value(control));
        let show = |ui: &mut Ui| control::show(ui, title, control, value, standing, self.commands);
        let row = ui.push_id(&control.name, |ui| if_near(ui, show).flatten());
        let knobs = self.tweaks.knobs();
        row.response.container_context_menu(|ui| animation::menu(ui, control, standing, knobs, self.commands));
        // Sliders answer to any button, but the one that opens the menu must not move them.
        let is_for_menu = ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
        match row.inner.filter(|_| !is_for_menu) {
            Some(Change::Set(new)) => self.controls.set_override(control, new),
            Some(Change::Reset) if standing == Standing::Seized => {
                self.commands.push(Command::Timeline(timeline::Action::Release(Some(control.name.clone()))));
            }
            Some(Change::Reset) => self.controls.values.reset(control),
            None => return false,
        }
        true
    }
}

/// A row that is scrolled far out of sight only takes the room that it last needed. It must have `ui` to itself.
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
