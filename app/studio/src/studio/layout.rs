//! Lays out the panels, and gives each the state that it shows.

use egui::{Align, CentralPanel, CursorIcon, Layout, Panel, Ui};
use shadepad_engine::hot_reload::OpenSketch;
use shaderc_core::Diagnostic;

use super::Studio;
use crate::bars::{self, TitleBar};
use crate::command::{Command, Sampler, Status, debug};
use crate::editor::{self, SketchInfo};
use crate::inspector::{self, Tab};
use crate::{palette, problems, theme};

impl Studio {
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let (now, has_input) = ui.input(|input| (input.time, !input.events.is_empty() || input.pointer.any_down()));
        self.playback.tick(now, has_input);
        if let Some(presentation) = &mut self.presentation {
            (self.is_typing, self.is_adjusting) = (false, false);
            presentation.show(ui, &mut self.stage, &mut self.playback, &mut self.commands);
            ui.set_cursor_icon(if self.question.is_some() { CursorIcon::Default } else { CursorIcon::None });
            return self.show_question();
        }
        let mut commands = std::mem::take(&mut self.commands);
        self.is_typing = ui.ctx().egui_wants_keyboard_input();
        let pressed =
            Command::from_shortcuts(ui.ctx(), self.is_typing || self.stage.has_keys(&self.playback.player)).into_iter();
        let is_editing = self.editor.has_focus(ui.ctx()) || self.editor.has_unsaved_text();
        commands.extend(pressed.map(|command| if is_editing { command.in_editor() } else { command }));
        let problems = self.all_problems();
        let drop_target = self.shows_ui.then(|| self.show_panels(ui, &problems, &mut commands)).flatten();
        self.show_middle(ui, &problems, &mut commands);
        self.show_palette(&mut commands);
        self.commands = commands;
        self.take_paste();
        self.remote.show_prompt(ui.ctx());
        self.sound.show_chooser(ui.ctx(), &mut self.commands);
        self.exporter.show_form(ui.ctx(), &self.session.sketch.request, &mut self.playback, &self.dialogs);
        self.show_question();
        let is_in_field = ui.ctx().text_edit_focused() && !self.editor.has_focus(ui.ctx());
        self.is_adjusting = ui.input(|input| input.pointer.any_down()) || is_in_field;
        self.take_drop(drop_target);
    }

    /// The picture and the editor. Code that lies over the picture stays when the panels are hidden.
    fn show_middle(&mut self, ui: &mut Ui, problems: &[Diagnostic], commands: &mut Vec<Command>) {
        let (listed, OpenSketch { plan, is_out_of_date, .. }) = (&self.problems.listed(problems), &self.session.sketch);
        let sketch = SketchInfo {
            request: &self.session.sketch.request,
            problems,
            listed,
            plan: plan.as_ref(),
            is_out_of_date: *is_out_of_date,
        };
        let editor::Layout { open, overlay, .. } = self.editor.layout;
        if open && !overlay && self.shows_ui {
            self.editor.show_beside(ui, &sketch, commands);
        }
        let image = CentralPanel::no_frame()
            .show(ui, |ui| self.stage.show(ui, &mut self.playback, self.shows_ui, commands))
            .inner;
        self.debugger.show_legend(ui.ctx(), image, &self.playback.player, commands);
        self.show_withheld(image, commands);
        self.exporter.show_progress(ui.ctx(), image);
        self.remote.midi.show_learning(ui.ctx(), image, commands);
        let shows_overlay = open && overlay && (self.shows_ui || !self.is_bare);
        if shows_overlay {
            self.editor.show_over(ui, image, &sketch, commands);
        } else if self.shows_ui {
            let has_stand_ins = self.playback.player.graph().is_some_and(|graph| graph.has_stand_ins);
            problems::cards(ui.ctx(), image, if open { &[] } else { listed }, &self.session, has_stand_ins, commands);
        }
        self.show_recovered_values(image);
        self.notice.show(ui.ctx(), image, self.shows_ui || shows_overlay);
    }

    /// Returns the sampler that the pointer is over.
    fn show_panels(&mut self, ui: &mut Ui, problems: &[Diagnostic], commands: &mut Vec<Command>) -> Option<Sampler> {
        Panel::top("title").frame(theme::bar()).show(ui, |ui| {
            let status = &|command: &Command| self.status(command);
            let badges = self.sound.badges().chain(self.remote.badges()).collect();
            let (name, path) = (&self.session.sketch.name(), &self.session.sketch.request.source.path);
            TitleBar { name, path, badges, recent: &self.memory.now.recent, status, commands }.show(ui);
        });
        let is_probing = self.debugger.status(&debug::Action::ToggleProbe) == Status::Checked;
        Panel::bottom("transport").frame(theme::bar()).show(ui, |ui| {
            let status = |ui: &mut Ui| self.problems.status(ui, problems, &self.session);
            bars::bottom(ui, status, |ui| {
                if self.playback.player.soundtrack().is_some() {
                    self.sound.show_volume(ui, commands);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    self.stage.show_transport(ui, &mut self.playback, is_probing, commands)
                });
            });
        });
        let pointed_at = self.show_inspector(ui, commands);
        let has_begun = self.playback.player.renderer.frames_drawn() > 0 || self.session.sketch.is_out_of_date;
        let time = has_begun.then_some(self.playback.player.input.clock.time);
        self.gallery.show(ui, &self.session.sketch.request.source.path, time, commands);
        self.show_timeline(ui, commands);
        pointed_at
    }

    /// Returns the sampler that the pointer is over.
    fn show_inspector(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> Option<Sampler> {
        let Self { session, playback, stage, .. } = self;
        let mut pointed_at = None;
        inspector::show(ui, &mut self.memory.now.inspector, |ui, tab| match (tab, &session.sketch.plan) {
            (_, None) => {}
            (Tab::Controls, _) => {
                let cursor = self.timeline.cursor(playback);
                pointed_at = self.controls.show(ui, session, playback, &mut stage.thumbnails, cursor, commands);
            }
            (Tab::Passes, _) => stage.show_passes(ui, &playback.player, commands),
            (Tab::History, _) => stage.show_history(ui, playback, commands),
            (Tab::Debug, Some(plan)) => crate::debug::show_tab(ui, &mut self.debugger, plan, commands),
        });
        pointed_at
    }

    fn show_palette(&mut self, commands: &mut Vec<Command>) {
        let Some(mut palette) = self.palette.take() else { return };

        let mut items = palette::items(&self.context, &self.memory.now.recent, self.session.tweaks.presets());
        items.retain(|item| self.status(&item.command) != Status::Idle);
        self.palette = palette.show(&self.context, &items, commands).then_some(palette);
        if self.palette.is_none() && std::mem::take(&mut self.was_in_editor) {
            self.editor.open_and_focus();
        }
    }
}
