//! The tabs of a Shadertoy project in the Export dialog. The site takes no files, so each is copied by hand.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use shadepad_engine::Engine;
use shadepad_engine::bake::{PageOptions, ProjectTab};
use shadepad_sketch::error::{Error, Result};
use shaderc_core::Diagnostic;

use super::baking;
use crate::handover::Format;
use crate::theme;
use crate::widgets::{brief_place, choice, counted, note};

const CODE_HEIGHT: f32 = 150.0;

pub(super) struct ShadertoyTabs {
    tabs: Vec<ProjectTab>,
    remarks: Vec<String>,
    shown: usize,
    copied: Option<usize>,
}

impl ShadertoyTabs {
    pub(super) fn bake(engine: &Engine) -> Result<Self> {
        let (baked, _) = baking::handover(engine, Format::ShadertoyProject, PageOptions::default())
            .bake(Format::ShadertoyProject)?;
        Ok(Self { tabs: ProjectTab::all(&baked.bytes), remarks: baking::remarks(&baked), shown: 0, copied: None })
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (index, tab) in self.tabs.iter().enumerate() {
                if choice(ui, &tab.name, index == self.shown).clicked() {
                    self.shown = index;
                }
            }
        });
        let Some(ProjectTab { name, code, channels }) = self.tabs.get(self.shown) else { return };
        let lines = Vec::from_iter(code.lines());
        egui::Frame::new().fill(theme::WELL).inner_margin(6).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::both().id_salt(self.shown).auto_shrink(false).max_height(CODE_HEIGHT);
            let row_height = ui.text_style_height(&egui::TextStyle::Monospace);
            area.min_scrolled_height(CODE_HEIGHT).show_rows(ui, row_height, lines.len(), |ui, rows| {
                for &line in &lines[rows] {
                    ui.add(Label::new(RichText::new(line).monospace()).extend());
                }
            });
        });
        ui.horizontal(|ui| {
            ui.label(note(if self.copied == Some(self.shown) {
                "Copied".into()
            } else {
                counted(lines.len(), "line")
            }));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button(format!("Copy {name}'s code")).clicked() {
                    ui.copy_text(code.clone());
                    self.copied = Some(self.shown);
                }
            });
        });
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for [channel, content, settings] in channels {
                ui.add(Label::new(format!("{channel}: {content} ({settings})")).truncate());
            }
            for remark in &self.remarks {
                ui.label(RichText::new(format!("Note that {remark}.")).color(theme::WARNING));
            }
        });
    }
}

/// Why the sketch cannot be a project, with the place and the remedies.
pub(super) fn show_refusal(ui: &mut Ui, error: &Error) {
    let Diagnostic { message, location, hints, .. } = error.clone().into();
    let place = location.map(|place| format!("{}: ", brief_place(&place))).unwrap_or_default();
    ui.label(RichText::new(place + &message).color(theme::ERROR));
    for hint in hints {
        ui.label(note(hint));
    }
}
