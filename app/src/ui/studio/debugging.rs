//! Joins the debugger to the editor and to builds, and goes on after the graphics device is lost.

use egui::{Align2, Area, Id, Order, Rect, RichText};

use super::Studio;
use crate::fault::{Fault, Result, tell};
use crate::render::Gpu;
use crate::ui::command::Command;
use crate::ui::gallery::Gallery;
use crate::ui::{debug, editor, theme};

impl Studio {
    pub(super) fn debug(&mut self, action: debug::Action) {
        if self.debugger.execute(action) {
            self.memory.now.inspector.show_debugger();
        }
        if !self.debugger.shows_value() {
            self.editor.unpick();
        }
    }

    /// Before a frame. New texts and the lenses that point into them go to one build.
    pub(super) fn revise(&mut self) {
        let unsaved = self.editor.update(&self.context);
        let picked = self.editor.picked().map(|pick| (pick.file.clone(), pick.bytes.clone()));
        if self.debugger.follow_value(picked, &mut self.stage) {
            self.memory.now.inspector.prefer_debugger();
        }
        self.debugger.prepare(&mut self.stage);
        self.session.revise(unsaved, self.debugger.lenses(&self.stage), &self.stage.player.state);
    }

    /// After a frame. Says whether there is more to show.
    pub(super) fn show_findings(&mut self) -> bool {
        let has_news = self.debugger.collect(&mut self.stage);
        let Some(news) = self.debugger.take_probe_news() else { return has_news };
        self.editor.show_trace(news.traced);
        if let Some(place) = news.entrance {
            let is_one_of_many = self.session.plan.as_ref().is_some_and(|plan| plan.passes().len() > 1);
            self.editor.layout.open = true;
            if is_one_of_many {
                self.commands.push(Command::Editor(editor::Action::Show(place)));
            }
        }
        true
    }

    /// Goes on with a new device. Everything that the user has made or chosen stays; the sketch waits to be asked.
    pub(crate) fn move_to(&mut self, gpu: Gpu) -> Result<()> {
        tell(&[Fault::new("the graphics device was lost, and has been set up again").into_warning()]);
        self.stage.move_to(gpu.clone());
        self.debugger.forget_graphics();
        self.gallery = Gallery::new(self.gallery.is_open, gpu.choice.clone());
        self.session.move_to(gpu)
    }

    /// It shows even without the panels, as nothing else would say why the picture is gone.
    pub(super) fn show_withheld(&self, picture: Rect, commands: &mut Vec<Command>) {
        if !self.session.is_held() {
            return;
        }
        let area = Area::new(Id::unique("withheld")).order(Order::Foreground).pivot(Align2::CENTER_CENTER);
        area.fixed_pos(picture.center()).show(&self.context, |ui| {
            theme::card(theme::WARNING).inner_margin(18).show(ui, |ui| {
                ui.set_width((picture.width() - 64.0).clamp(160.0, 360.0));
                ui.spacing_mut().item_spacing.y = 10.0;
                ui.label(RichText::new("The graphics device was reset").heading().color(theme::BRIGHT));
                ui.label("This sketch may have run for too long, so it is stopped. Your text and values are as you left them.");
                ui.label(RichText::new("It runs again as soon as its code changes.").color(theme::DIM));
                Command::RunAgain.offer(ui, commands);
            });
        });
    }
}
