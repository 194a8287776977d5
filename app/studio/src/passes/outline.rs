//! The passes as the manifest has them, with the menu that changes one.

use egui::{DragValue, ScrollArea, Ui};
use shadepad_sketch::authoring::{PassEdit, PassSize, TransitionTemplate};
use shadepad_sketch::model::manifest::{Manifest, REPEAT_LIMIT};
use shadepad_sketch::model::{Format, Size};
use shaderc_core::Source;

use crate::command::passes::Action;
use crate::widgets::{named, note};

const FRACTIONS: [(f64, &str); 5] =
    [(2.0, "Double"), (1.0, "Full"), (0.5, "Half"), (0.25, "Quarter"), (0.125, "Eighth")];
const USUAL_FORMATS: [&str; 5] = ["rgba8", "rgba16f", "rgba32f", "r16f", "r32f"];
const USUAL_REPEATS: [u32; 5] = [1, 2, 4, 8, 16];
const MAX_SIDE: u32 = 16_384;

pub(super) struct PassOutline {
    pub name: String,
    pub is_bypassed: bool,
    /// It is the first to name its render target, and so decides that target's size and format.
    has_own_target: bool,
    /// Its size is its number of invocations.
    is_compute: bool,
    size: Option<Size>,
    format: Option<Format>,
    repeat: u32,
    transition: Option<String>,
}

/// `None` while the manifest has errors.
pub(super) fn read(text: String) -> Option<Vec<PassOutline>> {
    let (manifest, mut targets) = (Manifest::parse(&Source::new("", text)).ok()?, Vec::new());
    let outlines = manifest.passes.iter().map(|entry| {
        let (entry, outputs) = (entry.get_ref(), entry.get_ref().outputs());
        let has_own_target = outputs.first().is_some_and(|first| !targets.contains(first));
        targets.extend(outputs);
        PassOutline {
            name: entry.name(),
            is_bypassed: entry.bypass,
            has_own_target,
            is_compute: entry.compute.is_some(),
            transition: entry.transition.as_ref().map(|file| file.get_ref().clone()),
            size: entry.size.as_ref().map(|size| size.get_ref().clone()),
            format: entry.format.as_ref().map(|format| *format.get_ref()),
            repeat: entry.repeat.as_ref().map_or(1, |repeat| *repeat.get_ref()),
        }
    });
    Some(outlines.collect())
}

impl PassOutline {
    /// The commands that need no value, with their labels. The pass is at `index` among `count`, which may rule out a move.
    pub(super) fn actions(&self, index: usize, count: usize) -> Vec<(&'static str, Option<Action>)> {
        let moved = |to| Action::Edit(PassEdit::Move(self.name.clone(), to));
        let (bypass_label, bypass) = self.toggle_bypass();
        let mut actions = vec![
            (bypass_label, Some(bypass)),
            ("Move up", index.checked_sub(1).map(moved)),
            ("Move down", (index + 1 < count).then(|| moved(index + 1))),
        ];
        actions.extend(Action::all_for(&self.name).into_iter().map(|(label, action)| (label, Some(action))));
        actions
    }

    pub(super) fn toggle_bypass(&self) -> (&'static str, Action) {
        let label = if self.is_bypassed { "Stop bypassing" } else { "Bypass" };
        (label, Action::Edit(PassEdit::Bypass(self.name.clone(), !self.is_bypassed)))
    }

    /// The usual sizes, formats and repeats that the pass does not have already, with their labels for the palette.
    pub(super) fn settings(&self) -> Vec<(String, PassEdit)> {
        let (name, mut settings) = (|| self.name.clone(), Vec::new());
        for (fraction, label) in self.fractions().filter(|&(fraction, _)| !self.has_fraction(fraction)) {
            settings.push((format!("{label} size"), PassEdit::SetSize(name(), PassSize::Fraction(fraction))));
        }
        if self.has_own_target {
            for format in ["default"].into_iter().chain(USUAL_FORMATS).filter(|it| Format::named(it) != self.format) {
                settings.push((format!("Format {format}"), PassEdit::SetFormat(name(), Format::named(format))));
            }
        }
        for times in USUAL_REPEATS.into_iter().filter(|&times| times != self.repeat) {
            settings.push((format!("Repeat {times}"), PassEdit::SetRepeat(name(), times)));
        }
        settings
    }

    /// The sizes to offer. A fraction of 1 is left out of the manifest, and a compute pass then follows what it writes.
    fn fractions(&self) -> impl Iterator<Item = (f64, &'static str)> {
        let offered = if self.has_own_target || self.is_compute { &FRACTIONS[..] } else { &[] };
        offered
            .iter()
            .map(|&(fraction, label)| (fraction, if self.is_compute && fraction == 1.0 { "Default" } else { label }))
    }

    fn has_fraction(&self, fraction: f64) -> bool {
        self.size.as_ref().map_or(fraction == 1.0, |size| *size == Size::relative(fraction))
    }

    /// Only scenes that share a render target can overlap, so any other pass has none to choose from.
    pub(super) fn transitions(&self) -> Vec<(&'static str, Action)> {
        if self.has_own_target && self.transition.is_none() {
            return Vec::new();
        }
        let name = || self.name.clone();
        let built_in = TransitionTemplate::ALL.map(|it| (it.title, Action::Edit(PassEdit::AddTransition(name(), it))));
        let choices = [("Cross-fade", Action::Edit(PassEdit::SetTransition(name(), None)))].into_iter().chain(built_in);
        choices.chain([("GL Transition file…", Action::ChooseTransition(name()))]).collect()
    }

    pub(super) fn show_transitions(&self, ui: &mut Ui) -> Option<Action> {
        let choices = Some(self.transitions()).filter(|choices| !choices.is_empty())?.into_iter();
        let list = |ui: &mut Ui| {
            ui.label(note(format!(
                "Where it overlaps a scene: {}",
                self.transition.as_deref().unwrap_or("a cross-fade")
            )));
            Vec::from_iter(choices.filter(|(label, _)| ui.button(*label).clicked())).pop()
        };
        Some(ui.menu_button("Transition", list).inner??.1)
    }

    /// `pixels` is the size that the pass's target has now.
    pub(super) fn show_settings(&self, ui: &mut Ui, pixels: [u32; 2]) -> Option<PassEdit> {
        let name = || self.name.clone();
        let mut edit = None;
        if self.has_own_target || self.is_compute {
            let size = ui.menu_button("Size", |ui| self.show_sizes(ui, pixels)).inner.flatten();
            edit = size.map(|it| PassEdit::SetSize(name(), it));
        }
        if self.has_own_target {
            let format = ui.menu_button("Format", |ui| self.show_formats(ui)).inner.flatten();
            edit = edit.or(format.map(|it| PassEdit::SetFormat(name(), it)));
        }
        let repeat = |ui: &mut Ui| {
            ui.label("Repeat")
                .on_hover_text("More runs change the image only if the pass reads its own output or `u_iteration`");
            settled_number(ui, self.repeat, REPEAT_LIMIT, "Times in a row")
        };
        edit.or(ui.horizontal(repeat).inner.map(|times| PassEdit::SetRepeat(name(), times)))
    }

    fn show_sizes(&self, ui: &mut Ui, [width, height]: [u32; 2]) -> Option<PassSize> {
        let mut chosen = None;
        for (fraction, label) in self.fractions() {
            if ui.selectable_label(self.has_fraction(fraction), label).clicked() {
                chosen = Some(PassSize::Fraction(fraction));
                ui.close();
            }
        }
        let pixels = |ui: &mut Ui| {
            let wide = settled_number(ui, width, MAX_SIDE, "Width in pixels").map(|width| [width, height]);
            ui.label("×");
            wide.or(settled_number(ui, height, MAX_SIDE, "Height in pixels").map(|height| [width, height]))
        };
        chosen.or(ui.horizontal(pixels).inner.map(PassSize::Pixels))
    }

    /// The inner `None` is the default format.
    fn show_formats(&self, ui: &mut Ui) -> Option<Option<Format>> {
        let others = Format::names().filter(|name| !USUAL_FORMATS.contains(name));
        let names = ["Default"].into_iter().chain(USUAL_FORMATS).chain(others);
        let list = |ui: &mut Ui| {
            let clicked = names.filter(|name| ui.selectable_label(Format::named(name) == self.format, *name).clicked());
            clicked.last().map(Format::named)
        };
        ScrollArea::vertical().max_height(260.0).show(ui, list).inner.inspect(|_| ui.close())
    }
}

/// Shows a field for a number from 1. Returns its new value once the drag or the typing has ended, as each change of the
/// manifest is a build and an undo step.
fn settled_number(ui: &mut Ui, now: u32, most: u32, label: &str) -> Option<u32> {
    let id = ui.scope_id().with(label);
    let mut value = ui.data(|data| data.get_temp(id)).unwrap_or(now);
    let response = named(ui.add(DragValue::new(&mut value).range(1..=most).update_while_editing(false)), label);
    if response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, value));
        return None;
    }
    ui.data_mut(|data| data.remove::<u32>(id));
    (value != now && (response.changed() || response.drag_stopped())).then_some(value)
}
