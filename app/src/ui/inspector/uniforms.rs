//! The controls of a sketch, in their groups.

use egui::{Align, CollapsingHeader, Layout, RichText, Ui};

use super::controls::{self, Change};
use crate::plan::{Parameter, Plan};
use crate::player::Values;
use crate::ui::command::Command;
use crate::ui::theme;
use crate::ui::tweaks::{Tweak, Tweaks};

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
    let groups = groups(plan);
    if groups.is_empty() {
        ui.label(RichText::new("Declare a uniform, save, and its control appears here:").color(theme::DIM));
        ui.label(RichText::new("uniform float speed;\nuniform vec3 tint;").monospace());
    }
    let mut is_changed = false;
    for (name, members) in groups {
        let mut content =
            |ui: &mut Ui| members.iter().for_each(|parameter| is_changed |= control(ui, parameter, values));
        match name {
            Some(name) => _ = CollapsingHeader::new(name).default_open(true).show_unindented(ui, content),
            None => content(ui),
        }
    }
    is_changed
}

/// The controls without a group, and then each group in order of appearance.
fn groups(plan: &Plan) -> Vec<(Option<&str>, Vec<&Parameter>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for parameter in plan.parameters.iter().filter(|parameter| parameter.has_control) {
        let name = parameter.hints.group.as_deref();
        match groups.iter_mut().find(|(other, _)| *other == name) {
            Some((_, members)) => members.push(parameter),
            None => groups.push((name, vec![parameter])),
        }
    }
    groups.sort_by_key(|(name, _)| name.is_some());
    groups
}

fn control(ui: &mut Ui, parameter: &Parameter, values: &mut Values) -> bool {
    let is_tweaked = values.tweaked(parameter).is_some();
    match ui.push_id(&parameter.name, |ui| controls::show(ui, parameter, values.get(parameter), is_tweaked)).inner {
        Some(Change::Set(new)) => values.set(parameter, new),
        Some(Change::Reset) => values.reset(parameter),
        None => return false,
    }
    true
}
