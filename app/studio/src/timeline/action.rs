//! Carries out the timeline's commands, and finds those that its own keys give.

use egui::{Context, Event, Key as Button};
use shadepad_engine::playback::Playback;
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::timeline::{Easing, Key, Selection, Timeline};

use super::{Action, TimelinePanel, scenes};
use crate::command::Status;

/// Takes the key presses that are the panel's while it was the last thing to be clicked.
pub(super) fn from_keys(context: &Context) -> Vec<Action> {
    let meaning = |event: &Event| match *event {
        Event::Copy => Some(Action::Copy),
        Event::Cut => Some(Action::Cut),
        Event::Key { key, pressed: true, modifiers, .. } => match key {
            Button::A if modifiers.command => Some(Action::SelectAll),
            Button::Delete | Button::Backspace => Some(Action::Delete),
            Button::ArrowLeft => Some(Action::Nudge(-1.0)),
            Button::ArrowRight => Some(Action::Nudge(1.0)),
            _ => None,
        },
        _ => None,
    };
    take_events(context, meaning)
}

/// Keys that are pasted are the panel's wherever the pointer is.
pub(super) fn from_clipboard(context: &Context) -> Vec<Action> {
    take_events(context, |event| match event {
        Event::Paste(text) => Selection::from_text(text).map(|keys| Action::Paste(Some(keys))),
        _ => None,
    })
}

fn take_events(context: &Context, meaning: impl Fn(&Event) -> Option<Action>) -> Vec<Action> {
    let mut actions = Vec::new();
    context.input_mut(|input| input.events.retain(|event| meaning(event).map(|it| actions.push(it)).is_none()));
    actions
}

impl TimelinePanel {
    pub(crate) fn status(&self, action: &Action, playback: &Playback) -> Status {
        let state = &playback.player.input.controls;
        match action {
            Action::Toggle => Status::checked_if(self.layout.open),
            Action::ToggleRecording => Status::checked_if(self.recorder.is_armed),
            Action::ToggleSnap => Status::checked_if(self.layout.snaps),
            Action::Release(_) => Status::ready_if(!state.overridden.is_empty()),
            Action::Skip { .. } | Action::SelectAll => Status::ready_if(!state.timeline.tracks.is_empty()),
            Action::Copy | Action::Cut | Action::Ease(_) => Status::ready_if(!self.selection.is_empty()),
            Action::Delete => Status::ready_if(!self.selection.is_empty() || self.span.is_some()),
            Action::Paste(None) => Status::ready_if(!self.clipboard.is_empty()),
            _ => Status::Ready,
        }
    }

    /// The beat at which a key would be put now.
    pub(crate) fn cursor(&self, playback: &Playback) -> f64 {
        let (tempo, time) = (playback.player.input.controls.timeline.tempo, playback.player.input.clock.time);
        if self.layout.snaps { tempo.beat_of_row(tempo.row(tempo.beat(time)).round()) } else { tempo.beat(time) }
    }

    /// `timeline` is the sketch's own, which is what can be changed.
    pub(crate) fn execute(
        &mut self,
        action: Action,
        plan: &Plan,
        timeline: &mut Timeline,
        playback: &mut Playback,
        context: &Context,
    ) {
        let (cursor, tempo) = (self.cursor(playback), playback.player.input.controls.timeline.tempo);
        match action {
            Action::Toggle => self.layout.open ^= true,
            Action::ToggleRecording => {
                self.recorder.is_armed ^= true;
                self.layout.open |= self.recorder.is_armed;
            }
            Action::ToggleSnap => self.layout.snaps ^= true,
            Action::Zoom(factor) => self.view.zoom(factor, playback.player.input.clock.time),
            Action::Fit => self.view.forget(),
            Action::Key(name) => plan.control(&name).into_iter().for_each(|it| self.key(it, timeline, playback)),
            Action::Unkey(name) => keys_of(plan, &name, timeline, [cursor; 2]).remove_from(&mut timeline.tracks),
            Action::Clear(name) => {
                keys_of(plan, &name, timeline, [f64::MIN, f64::MAX]).remove_from(&mut timeline.tracks)
            }
            Action::Release(name) => {
                playback
                    .player
                    .input
                    .controls
                    .overridden
                    .retain(|other| name.as_ref().is_some_and(|name| name != other));
            }
            Action::Skip { is_forwards } => skip(playback, is_forwards),
            Action::SelectAll => {
                timeline.tracks.iter().for_each(|(name, it)| self.selection.add(name, it.keys().to_vec()))
            }
            Action::Copy | Action::Cut if self.selection.is_empty() => {}
            Action::Copy | Action::Cut => {
                self.clipboard = self.selection.clone();
                context.copy_text(self.clipboard.to_text());
                if action == Action::Cut {
                    self.selection.replace(Selection::default(), &mut timeline.tracks);
                }
            }
            Action::Paste(keys) => {
                let keys = keys.unwrap_or_else(|| self.clipboard.clone());
                let keys = keys.shifted(cursor - keys.first_beat().unwrap_or(0.0));
                self.selection = if let Some(name) = &self.chosen { keys.redirected(name) } else { keys };
                self.selection.add_to(&mut timeline.tracks);
            }
            Action::Delete => {
                self.selection.replace(Selection::default(), &mut timeline.tracks);
                self.span.take().into_iter().for_each(|span| scenes::remove(timeline, &span));
            }
            Action::Nudge(rows) if self.selection.is_empty() => {
                playback.seek(tempo.seconds(cursor + tempo.beat_of_row(rows)).max(0.0));
            }
            Action::Nudge(rows) => {
                self.selection.replace(self.selection.shifted(tempo.beat_of_row(rows)), &mut timeline.tracks)
            }
            Action::Ease(easing) => {
                self.selection.replace(self.selection.map(|_, key| Some(Key { easing, ..key })), &mut timeline.tracks);
            }
        }
    }

    fn key(&mut self, control: &Control, timeline: &mut Timeline, playback: &mut Playback) {
        let beat = self.cursor(playback);
        (self.selection, self.span, self.chosen) = Default::default();
        self.layout.open |= timeline.tracks.is_empty();
        for (index, &value) in playback.player.input.controls.value(control).iter().enumerate() {
            let earlier = timeline.track(control, index).and_then(|track| track.within([f64::MIN, beat]).last());
            let easing = earlier.map_or(Easing::usual_for(control), |key| key.easing);
            self.selection.add(&timeline.name_of(control, index), [Key { beat, value, easing }]);
        }
        self.selection.add_to(&mut timeline.tracks);
        playback.player.input.controls.overridden.remove(&control.name);
        // Beside the key, the picture would not be the one that was keyed.
        if !playback.transport.is_playing {
            playback.seek(playback.player.input.controls.timeline.tempo.seconds(beat));
        }
    }
}

fn keys_of(plan: &Plan, name: &str, timeline: &Timeline, beats: [f64; 2]) -> Selection {
    let mut keys = Selection::default();
    for (control, index) in plan.numbers().filter(|(control, _)| control.name == name) {
        let within = timeline.track(control, index).map_or(&[][..], |track| track.within(beats));
        keys.add(&timeline.name_of(control, index), within.iter().copied());
    }
    keys
}

fn skip(playback: &mut Playback, is_forwards: bool) {
    let timeline = &playback.player.input.controls.timeline;
    let (now, way) = (timeline.tempo.beat(playback.player.input.clock.time), if is_forwards { 1.0 } else { -1.0 });
    let beats = timeline.tracks.values().flat_map(|track| track.keys()).map(|key| way * key.beat);
    if let Some(beat) = beats.filter(|&beat| beat > way * now + 1e-6).reduce(f64::min) {
        playback.seek(timeline.tempo.seconds(way * beat));
    }
}
