//! The panel beside the picture, with its tabs.

mod animation;
mod controls;
mod presets;
mod shapes;
mod textures;
mod tree;
mod uniforms;

use egui::{Margin, Panel, RichText, ScrollArea, Sense, Stroke, Ui};
use serde::{Deserialize, Serialize};

pub(crate) use controls::short;
pub(crate) use textures::{Sampler, first_sampler};

use super::command::Command;
use super::debug::Debugger;
use super::session::Session;
use super::stage::Stage;
use super::theme;
use presets::Presets;
use uniforms::Uniforms;

/// What is remembered of it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub open: bool,
    width: u16,
    tab: Tab,
}

impl Default for Layout {
    fn default() -> Self {
        Self { open: true, width: 310, tab: Tab::Controls }
    }
}

impl Layout {
    pub(crate) fn show_debugger(&mut self) {
        (self.open, self.tab) = (true, Tab::Debug);
    }

    /// Turns to that tab, but leaves a closed panel closed.
    pub(crate) fn prefer_debugger(&mut self) {
        self.tab = Tab::Debug;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Tab {
    Controls,
    Passes,
    History,
    Debug,
}

const TABS: [(Tab, &str); 4] =
    [(Tab::Controls, "Controls"), (Tab::Passes, "Passes"), (Tab::History, "History"), (Tab::Debug, "Debug")];

#[derive(Default)]
pub(crate) struct Inspector {
    /// The beat at which a key would be put.
    pub cursor: f64,
    presets: Presets,
}

impl Inspector {
    /// Returns the sampler that the pointer is over. It takes at most half of the window, so a narrow one has none.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        layout: &mut Layout,
        session: &mut Session,
        stage: &mut Stage,
        debugger: &mut Debugger,
        commands: &mut Vec<Command>,
    ) -> Option<Sampler> {
        let widths = 260.0..=(ui.available_width() / 2.0).min(560.0);
        if !layout.open || widths.is_empty() {
            return None;
        }
        let panel = Panel::right("inspector").frame(theme::panel()).default_size(layout.width.into());
        let shown = panel.size_range(widths).show(ui, |ui| {
            tabs(ui, &mut layout.tab);
            let content = |ui: &mut Ui| self.show_tab(ui, layout.tab, session, stage, debugger, commands);
            let area = ScrollArea::vertical().id_salt(layout.tab as u8).auto_shrink(false);
            area.show(ui, |ui| theme::padding().show(ui, content).inner).inner
        });
        layout.width = shown.response.rect.width().round() as u16;
        shown.inner
    }

    fn show_tab(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        session: &mut Session,
        stage: &mut Stage,
        debugger: &mut Debugger,
        commands: &mut Vec<Command>,
    ) -> Option<Sampler> {
        let plan = session.plan.as_deref()?;
        match tab {
            Tab::Controls => {
                let (tweaks, state) = (&session.tweaks, &mut stage.player.state);
                if (Uniforms { tweaks, state, cursor: self.cursor, commands }).show(ui, plan) {
                    session.tweaks.is_touched = true;
                    stage.invalidate();
                }
                let pointed_at = textures::show(ui, plan, &session.request, stage, commands);
                if plan.settings().next().is_some() {
                    self.presets.show(ui, &Vec::from_iter(session.tweaks.keeper.live.presets.keys()), commands);
                }
                return pointed_at;
            }
            Tab::Passes => stage.show_passes(ui, commands),
            Tab::History => stage.show_history(ui, commands),
            Tab::Debug => debugger.show_tab(ui, plan, commands),
        }
        None
    }
}

fn tabs(ui: &mut Ui, chosen: &mut Tab) {
    let frame = egui::Frame::new().inner_margin(Margin { left: 14, right: 14, top: 4, bottom: 4 });
    let bar = frame.show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.horizontal(|ui| TABS.map(|(tab, title)| (tab, tab_title(ui, title, tab == *chosen)))).inner
    });
    let edge = bar.response.rect;
    ui.painter().hline(edge.x_range(), edge.bottom(), Stroke::new(1.0, theme::LINE));
    for (tab, response) in bar.inner {
        if response.clicked() {
            *chosen = tab;
        }
        if tab == *chosen {
            ui.painter().hline(response.rect.x_range(), edge.bottom() - 0.5, Stroke::new(2.0, theme::ACCENT));
        }
    }
    ui.add_space(-theme::GAP);
}

fn tab_title(ui: &mut Ui, title: &str, is_chosen: bool) -> egui::Response {
    let widgets = &mut ui.visuals_mut().widgets;
    widgets.inactive.fg_stroke.color = if is_chosen { theme::BRIGHT } else { theme::DIM };
    ui.add(egui::Button::new(RichText::new(title)).frame(false).sense(Sense::click()))
}
