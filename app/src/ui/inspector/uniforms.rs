//! The controls of a sketch, in their groups.

use egui::{Align, CollapsingHeader, Layout, RichText, Ui};

use super::controls::{self, Change};
use super::tree::{self, Branch, Node};
use crate::plan::{Parameter, Plan};
use crate::player::Values;
use crate::ui::command::Command;
use crate::ui::theme;
use crate::ui::tweaks::{Tweak, Tweaks};

/// A struct, array or block with more controls than this starts folded.
const MOST_UNFOLDED: usize = 24;

/// Says whether a value was changed.
pub(super) fn show(
    ui: &mut Ui,
    plan: &Plan,
    tweaks: &Tweaks,
    values: &mut Values,
    commands: &mut Vec<Command>,
) -> bool {
    ui.horizontal(|ui| {
        ui.label(theme::section("Uniforms"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
            for tweak in
                [Tweak::Randomise, Tweak::ResetAll].into_iter().filter(|tweak| tweaks.allows(tweak, plan, values))
            {
                Command::Tweak(tweak).offer(ui, commands);
            }
        });
    });
    let root = tree::arrange(plan);
    if root.children.is_empty() {
        ui.label(RichText::new("Declare a uniform, and its control appears here:").color(theme::DIM));
        ui.label(RichText::new("uniform float speed;\nuniform vec3 tint;").monospace());
    }
    ui.spacing_mut().indent = 14.0;
    branch(ui, &root, values)
}

fn branch(ui: &mut Ui, parent: &Branch, values: &mut Values) -> bool {
    let mut is_changed = false;
    for (index, node) in parent.children.iter().enumerate() {
        is_changed |= match node {
            Node::Leaf(title, parameter) => control(ui, title, parameter, values),
            Node::Branch(inner) => {
                let is_open = inner.leaf_count() <= MOST_UNFOLDED && (index < 2 || !inner.title.starts_with('['));
                let header = CollapsingHeader::new(inner.title).id_salt((inner.title, inner.is_group));
                header.default_open(inner.is_group || is_open).show(ui, |ui| branch(ui, inner, values)).body_returned
                    == Some(true)
            }
        };
    }
    is_changed
}

fn control(ui: &mut Ui, title: &str, parameter: &Parameter, values: &mut Values) -> bool {
    let is_tweaked = values.tweaked(parameter).is_some();
    match ui
        .push_id(&parameter.name, |ui| controls::show(ui, title, parameter, values.get(parameter), is_tweaked))
        .inner
    {
        Some(Change::Set(new)) => values.set(parameter, new),
        Some(Change::Reset) => values.reset(parameter),
        None => return false,
    }
    true
}
