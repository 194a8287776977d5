//! The panel beside the viewport. It has the tabs, and other modules fill them.

use egui::{Margin, Panel, RichText, ScrollArea, Sense, Stroke, Ui};
use serde::{Deserialize, Serialize};

use super::theme;

/// The inspector's layout, as it is remembered between runs.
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
    pub(crate) fn shows(&self, tab: Tab) -> bool {
        self.open && self.tab == tab
    }

    pub(crate) fn show_debugger(&mut self) {
        self.open = true;
        self.tab = Tab::Debug;
    }

    pub(crate) fn show_explorer(&mut self) {
        self.open = true;
        self.tab = Tab::Explore;
    }

    /// Selects the Debug tab, but leaves a closed panel closed.
    pub(crate) fn prefer_debugger(&mut self) {
        self.tab = Tab::Debug;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tab {
    Controls,
    Explore,
    Passes,
    Live,
    History,
    Debug,
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Controls, "Controls"),
    (Tab::Explore, "Explore"),
    (Tab::Passes, "Passes"),
    (Tab::Live, "Live"),
    (Tab::History, "History"),
    (Tab::Debug, "Debug"),
];

const TITLE_SIZE: f32 = 12.0;
/// The width of all titles together.
const TITLES_WIDTH: f32 = 224.0;

/// The inspector takes at most half of the window, so a narrow window has none.
pub(crate) fn show(ui: &mut Ui, layout: &mut Layout, content: impl FnOnce(&mut Ui, Tab)) {
    let widths = 284.0..=(ui.available_width() / 2.0).min(560.0);
    if !layout.open || widths.is_empty() {
        return;
    }
    let panel = Panel::right("inspector").frame(theme::panel()).default_size(layout.width.into());
    let shown = panel.size_range(widths).show(ui, |ui| {
        tabs(ui, &mut layout.tab);
        let area = ScrollArea::vertical().id_salt(layout.tab as u8).auto_shrink(false);
        area.show(ui, |ui| theme::padding().show(ui, |ui| content(ui, layout.tab)));
    });
    layout.width = shown.response.rect.width().round() as u16;
}

fn tabs(ui: &mut Ui, chosen: &mut Tab) {
    let frame = egui::Frame::new().inner_margin(Margin { left: 14, right: 10, top: 4, bottom: 4 });
    let bar = frame.show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.x = ((ui.available_width() - TITLES_WIDTH) / 5.0).clamp(1.0, 20.0).floor();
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
    ui.add(egui::Button::new(RichText::new(title).size(TITLE_SIZE)).frame(false).sense(Sense::click()))
}
