//! Joins the debugger to the editor and to builds.

use super::Studio;
use crate::command::{Command, debug, editor};

impl Studio {
    pub(super) fn debug(&mut self, action: debug::Action) {
        if self.debugger.execute(action) {
            self.memory.now.inspector.show_debugger();
        }
        if !self.debugger.shows_value() {
            self.editor.unpick();
        }
    }

    /// Before a frame. New texts and the debug views that point into them go to one build.
    pub(super) fn revise(&mut self) {
        let unsaved = self.editor.update();
        let picked = self.editor.picked().map(|pick| (pick.file.clone(), pick.bytes.clone()));
        if self.debugger.follow_value(picked, &mut self.stage, &self.playback.player) {
            self.memory.now.inspector.prefer_debugger();
        }
        self.debugger.follow_editor(self.editor.visible_source(), &mut self.stage, &self.playback.player);
        self.debugger.has_errors = self.session.sketch.is_out_of_date;
        self.debugger.prepare(&mut self.stage, &mut self.playback);
        self.session.revise(unsaved, self.debugger.debug_views(&self.stage));
    }

    /// After a frame. Says whether there is more to show.
    pub(super) fn show_findings(&mut self) -> bool {
        let has_news = self.debugger.collect(&mut self.playback);
        let Some(news) = self.debugger.take_probe_news() else { return has_news };
        self.editor.show_trace(news.traced);
        if let Some(place) = news.entrance.filter(|_| !self.editor.shows_trace()) {
            let is_one_of_many = self.session.sketch.plan.as_ref().is_some_and(|plan| plan.passes().len() > 1);
            self.editor.layout.open = true;
            if is_one_of_many {
                self.commands.push(Command::Editor(editor::Action::Show(place)));
            }
        }
        true
    }
}
