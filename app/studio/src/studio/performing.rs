//! Joins the timeline, the sound and the controllers to the sketch, and begins and ends presentations.

use egui::Ui;
use shadepad_sketch::plan::Plan;

use super::Studio;
use super::presentation::Presentation;
use crate::command::{Command, timeline};
use crate::timeline::Subject;

impl Studio {
    pub(super) fn show_timeline(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let Some(plan) = &self.session.sketch.plan else { return };
        let (foreign, playback) = (self.remote.rocket.tracks(), &mut self.playback);
        let show = |timeline: &mut _| self.timeline.show(ui, Subject { plan, timeline, foreign, playback }, commands);
        if self.session.tweaks.edit_timeline(show) {
            ui.request_repaint();
        }
    }

    pub(super) fn animate(&mut self, action: timeline::Action) {
        let Some(plan) = &self.session.sketch.plan else { return };
        let execute =
            |timeline: &mut _| self.timeline.execute(action, plan, timeline, &mut self.playback, &self.context);
        self.session.tweaks.edit_timeline(execute);
    }

    /// Before a frame: controllers move values, moves become keys, keys reach the player, and the sound follows.
    pub(super) fn perform(&mut self) {
        if let Some(plan) = &self.session.sketch.plan {
            let (tweaks, playback, recorder) =
                (&mut self.session.tweaks, &mut self.playback, &mut self.timeline.recorder);
            self.remote.update(plan, tweaks, playback, &mut self.notice);
            let (time, controls) = (playback.player.input.clock.time, &mut playback.player.input.controls);
            tweaks.is_touched |= match recorder.is_armed && playback.transport.is_running() {
                true => recorder.listen(plan, controls, time, &mut tweaks.timeline, self.is_adjusting),
                false => recorder.stop(controls, &mut tweaks.timeline),
            };
            let played = self.remote.rocket.over(&tweaks.timeline);
            controls.set_timeline(plan, played, !recorder.is_taking());
            let was_looping = playback.transport.is_looping;
            playback.transport.follow_length(playback.player.fixed_length(), time);
            // A paused playhead would stay beyond the new end, and the timeline with it.
            if playback.transport.is_looping && !was_looping && time >= playback.transport.loop_range()[1] {
                playback.seek(0.0);
            }
        }
        self.playback.is_time_shown =
            self.timeline.layout.open || self.timeline.recorder.is_armed || self.remote.rocket.is_on();
        let heard = self.sound.update(&mut self.playback);
        self.notice.complain(heard);
    }

    /// If a build has just taken the place of the `earlier` one, and is the first to listen with nothing to hear.
    pub(super) fn ask_for_sound(&mut self, earlier: Option<&Plan>) {
        let is_new = |plan: &&Plan| earlier.is_none_or(|earlier| !std::ptr::eq(earlier, *plan));
        if self.session.sketch.plan.as_deref().filter(is_new).is_some_and(Plan::listens_to_nothing)
            && !earlier.is_some_and(Plan::listens_to_nothing)
            && self.playback.player.input.microphone.is_none()
        {
            let text = "This sketch listens. Drop a sound file here, or turn on the microphone under Inputs";
            self.notice.info(text.into());
        }
    }

    pub(super) fn toggle_presenting(&mut self) {
        match self.presentation.take() {
            // Nobody may be there to answer a question. What a controller has changed is saved, or stays in the draft.
            Some(presentation) if presentation.exits => self.is_quitting = true,
            Some(presentation) => presentation.end(&self.context, &mut self.playback),
            None => {
                self.debugger.stop();
                self.presentation = Some(Presentation::new(&self.context, &self.playback, false));
            }
        }
    }

    /// After a frame. Says whether another should follow at once.
    pub(super) fn present(&mut self) -> bool {
        let Some(presentation) = &mut self.presentation else { return false };
        let goes_on = presentation.update(&self.session, &mut self.stage, &mut self.playback);
        if !goes_on {
            self.toggle_presenting();
        }
        !goes_on || self.playback.transport.is_playing
    }
}
