//! The panel in which keyframes, scenes and the take are edited, over the soundtrack and a grid of beats.
//!
//! Showing the panel changes nothing but its own view and selection. It sends edits and commands.

mod axis;
mod backdrop;
mod bars;
mod cues;
mod handles;
mod keyframes;
mod lane;
mod model;
mod rows;
mod scenes;
mod shortcuts;
mod take;

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Align, Context, Panel, Rect, ScrollArea, Stroke, Ui, UiBuilder, vec2};
use serde::{Deserialize, Serialize};
use shadepad_engine::Engine;
use shadepad_engine::playback::Playback;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::Camera;
use shadepad_sketch::plan::Control;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Cues, Easing, Keyframe, Selection, Take, Timeline, Track, Tracks, orbit};

use self::axis::View;
use self::cues::CueEditor;
use self::keyframes::KeyframeEditor;
use self::model::TimelineModel;
use self::rows::Rows;
use self::scenes::{SpanEditor, spans_of};
use self::take::TakeEditor;
use crate::command::timeline::Action;
use crate::command::{Command, Status};
use crate::theme::{self, timeline as look};
use crate::widgets::note;

/// The panel's settings that are remembered between runs.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub open: bool,
    height: u16,
    snaps: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self { open: false, height: 290, snaps: true }
    }
}

#[derive(Default)]
pub(crate) struct TimelinePanel {
    pub layout: Layout,
    view: View,
    keyframes: KeyframeEditor,
    spans: SpanEditor,
    take: TakeEditor,
    cues: CueEditor,
    /// The last press of the pointer was within the panel.
    has_keyboard: bool,
    /// The length that was set and the soundtrack, when the view was last fitted to them.
    fitted_to: (Option<f64>, Option<PathBuf>),
    /// The names of the tracks, when the panel was last shown.
    known_tracks: BTreeSet<String>,
}

impl TimelinePanel {
    pub(crate) fn new(layout: Layout) -> Self {
        Self { layout, ..Self::default() }
    }

    /// Forgets the sketch, before another is opened. The clipboard stays.
    pub(crate) fn clear(&mut self) {
        let clipboard = std::mem::take(&mut self.keyframes.clipboard);
        *self = Self::new(self.layout);
        self.keyframes.clipboard = clipboard;
    }

    /// The panel leaves a part of the window to the viewport, so a very low window has no timeline.
    pub(crate) fn show(&mut self, ui: &mut Ui, engine: &Engine, commands: &mut Vec<Command>) {
        let Some(model) = TimelineModel::of(engine) else { return };
        let heights = look::MIN_HEIGHT..=0.75 * ui.available_height();
        if !self.layout.open || heights.is_empty() || ui.available_width() < 2.0 * look::NAME_WIDTH {
            return self.end_drag();
        }
        self.forget_what_is_gone(&model);
        self.reveal_recorded_track(&model);
        let panel =
            Panel::bottom("timeline").frame(theme::panel()).resizable(true).default_size(self.layout.height.into());
        let rect = panel.size_range(heights).show(ui, |ui| self.show_parts(ui, &model, commands)).response.rect;
        self.layout.height = rect.height().round() as u16;
        if !ui.input(|input| input.pointer.primary_down()) {
            self.end_drag();
        }
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_keyboard = ui.rect_contains_pointer(rect);
        }
        if !ui.egui_wants_keyboard_input() && !self.is_dragging() {
            let pressed = if self.has_keyboard { shortcuts::take_keys(ui) } else { Vec::new() };
            commands.extend(pressed.into_iter().chain(shortcuts::take_paste(ui)).map(Command::Timeline));
        }
    }

    fn is_dragging(&self) -> bool {
        self.keyframes.gesture.is_some() || self.spans.drag.is_some() || self.take.trim.is_some()
    }

    fn end_drag(&mut self) {
        self.keyframes.gesture = None;
        self.spans.drag = None;
        self.take.trim = None;
    }

    /// Undo and the values file change the timeline too, and may remove what is selected.
    fn forget_what_is_gone(&mut self, TimelineModel { timeline, plan, .. }: &TimelineModel) {
        let selection = &mut self.keyframes.selection;
        *selection = selection.map(|name, keyframe| timeline.tracks.get(name)?.keyframe_at(keyframe.beat).copied());
        self.spans.selected.take_if(|(pass, span)| !spans_of(timeline, pass).contains(span));
        self.take.selected.take_if(|time| timeline.take.clip_at(*time).is_none());
        self.cues.selected = self.cues.selection(&timeline.cues).iter().map(|cue| cue.beat).collect();
        let extent = (timeline.length, plan.soundtrack.clone());
        if self.fitted_to != extent {
            self.fitted_to = extent;
            self.view.refit();
        }
    }

    /// Scrolls to a track that a recording has just begun.
    fn reveal_recorded_track(&mut self, model: &TimelineModel) {
        let names = model.timeline.tracks.keys();
        if names.clone().eq(&self.known_tracks) {
            return;
        }
        if model.is_recording {
            self.keyframes.track_to_reveal = names.clone().find(|name| !self.known_tracks.contains(*name)).cloned();
        }
        self.known_tracks = names.cloned().collect();
    }

    fn show_parts(&mut self, ui: &mut Ui, model: &TimelineModel, commands: &mut Vec<Command>) {
        let (_, whole) = ui.allocate_space(ui.available_size());
        let (toolbar, rest) = whole.split_top_bottom_at_y(whole.top() + look::BAR_HEIGHT);
        let (middle, footer) = rest.split_top_bottom_at_y(rest.bottom() - look::BAR_HEIGHT);
        bars::show_toolbar(&mut bar(ui, "tools", toolbar), model, self.layout.snaps, commands);

        let area = middle.with_min_x(middle.left() + look::NAME_WIDTH);
        let (ruler, canvas) = area.split_top_bottom_at_y(area.top() + theme::ROW_HEIGHT);
        let (tempo, time) = (model.controls().timeline.tempo, model.time());
        self.view.keep_playhead_visible(time, model.timeline.length.unwrap_or(model.duration()), !self.is_dragging());
        self.view.handle_scrolling(ui, area, ruler);
        let axis = self.view.axis(area.x_range(), tempo, self.layout.snaps != ui.input(|input| input.modifiers.alt));
        backdrop::show_ruler(ui, ruler, axis, model.playback, commands);
        backdrop::paint_background(&ui.painter_at(canvas), axis, model.playback);

        let rows = &mut ui.new_child(UiBuilder::new().id_salt("rows").max_rect(canvas.with_min_x(whole.left())));
        rows.shrink_clip_rect(rows.max_rect());
        let Self { keyframes, spans, take, cues, .. } = self;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(rows, |ui| {
            Rows { model, axis, keyframes, spans, take, commands }.show(ui, canvas.height());
        });
        let is_pressed = ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(middle);
        if cues.show(ui, (canvas, axis), model, commands) {
            (keyframes.selection, spans.selected, take.selected) = Default::default();
        } else if is_pressed || !keyframes.selection.is_empty() {
            cues.selected.clear();
        }
        backdrop::paint_playhead(&ui.painter_at(area), axis.x_of_time(time), model.is_recording);
        let position = Rect::from_x_y_ranges(whole.left()..=ruler.left(), ruler.y_range());
        bar(ui, "position", position).label(note(format!("beat {:.2}", tempo.beat(time))).monospace());
        for y in [ruler.top(), canvas.top(), footer.top()] {
            ui.painter().hline(whole.x_range(), y, Stroke::new(1.0, theme::LINE));
        }
        bars::show_footer(&mut bar(ui, "selected", footer), (keyframes, spans, take, cues), model, commands);
    }

    /// The beat at which a keyframe would be added now.
    pub(crate) fn cursor(&self, playback: &Playback) -> f64 {
        let input = &playback.player.input;
        let tempo = input.controls.timeline.tempo;
        let beat = tempo.beat(input.clock.time);
        if self.layout.snaps { tempo.beat_of_row(tempo.row(beat).round()) } else { beat }
    }

    pub(crate) fn status(&self, action: &Action, engine: &Engine) -> Status {
        let has_selection = !self.keyframes.selection.is_empty();
        match action {
            Action::Toggle => Status::checked_if(self.layout.open),
            Action::ToggleRecording => Status::checked_if(engine.recorder.is_armed),
            Action::Keep => Status::ready_if(engine.has_logged_input()),
            Action::RemoveTake => Status::ready_if(!engine.project.data().timeline.take.is_empty()),
            Action::KeyView | Action::KeyOrbit => {
                Status::ready_if(engine.sketch.plan.as_ref().is_some_and(|plan| plan.uses_camera()))
            }
            Action::ToggleSnap => Status::checked_if(self.layout.snaps),
            Action::Release(_) => {
                Status::ready_if(!engine.controls().overridden.is_empty() || engine.shown_look().overrides_cues())
            }
            Action::RemoveCues => Status::ready_if(engine.project.data().timeline.has_cues()),
            Action::SelectAll if engine.project.data().timeline.has_cues() => Status::Ready,
            Action::Skip { .. } | Action::SelectAll => Status::ready_if(!engine.controls().timeline.tracks.is_empty()),
            Action::Copy | Action::Cut => Status::ready_if(has_selection || !self.cues.selected.is_empty()),
            Action::Ease(_) => Status::ready_if(has_selection),
            Action::Delete => {
                let has_other = self.spans.selected.is_some() || self.take.selected.is_some();
                Status::ready_if(has_selection || has_other || !self.cues.selected.is_empty())
            }
            Action::Paste(None) => {
                Status::ready_if(!self.keyframes.clipboard.is_empty() || !self.cues.clipboard.all().is_empty())
            }
            _ => Status::Ready,
        }
    }

    pub(crate) fn execute(&mut self, action: Action, engine: &mut Engine, context: &Context) -> Result<()> {
        let Some(model) = TimelineModel::of(engine) else { return Ok(()) };
        let (cursor, tempo) = (self.cursor(model.playback), model.controls().timeline.tempo);
        let editor = &mut self.keyframes;
        match action {
            Action::Toggle => self.layout.open ^= true,
            Action::ToggleRecording => {
                engine.recorder.is_armed ^= true;
                self.layout.open |= engine.recorder.is_armed;
            }
            Action::Keep if !engine.has_logged_input() => {
                return Err(Error::new("nothing has been done that could be kept"));
            }
            Action::Keep => {
                engine.keep_logged_input()?;
                self.layout.open = true;
                self.view.refit();
            }
            Action::RemoveTake => engine.apply(Edit::SetTake(Take::default(), Tracks::new()))?,
            Action::KeyView => self.key_view(engine)?,
            Action::KeyOrbit => self.key_orbit(engine)?,
            Action::ToggleSnap => self.layout.snaps ^= true,
            Action::Zoom(factor) => self.view.zoom(factor, model.time()),
            Action::Fit => self.view.refit(),
            Action::Scrub(time) => scrub(&mut engine.playback, time),
            Action::Skip { is_forwards } => skip(&mut engine.playback, is_forwards),
            Action::AddKeyframe(name) => self.add_keyframe(&name, engine)?,
            Action::RemoveKeyframe(name) => engine.apply(removal(&model, &name, [cursor; 2]))?,
            Action::KeyModulation { control, name } => engine.turn_modulation_into_keyframes(&control, &name)?,
            Action::RemoveCues => {
                engine.apply(Edit::RemoveCues(model.timeline.cues.all().iter().map(|cue| cue.beat).collect()))?
            }
            Action::RemoveAllKeyframes(name) => engine.apply(removal(&model, &name, [f64::MIN, f64::MAX]))?,
            Action::Release(name) => engine.release_override(name.as_deref()),
            Action::MoveCuesTo(beat) => engine.apply(self.cues.move_to(beat, &model.timeline.cues)?)?,
            Action::SelectAll => self.select_all(model.timeline),
            Action::Copy => self.copy(model.timeline, context),
            Action::Cut => {
                self.copy(model.timeline, context);
                let keyframes = || self.keyframes.replace_selection(Selection::default());
                engine.apply(self.cues.delete_selected().unwrap_or_else(keyframes))?;
            }
            Action::PasteCues(cues) => self.paste_cues(&cues, engine)?,
            Action::Paste(None) if !self.cues.clipboard.all().is_empty() => {
                self.paste_cues(&self.cues.clipboard.clone(), engine)?
            }
            Action::Paste(pasted) => {
                let mut pasted = pasted.unwrap_or_else(|| editor.clipboard.clone());
                pasted = pasted.shifted(cursor - pasted.first_beat().unwrap_or(0.0));
                if let Some(track) = &editor.active_track {
                    pasted = pasted.moved_to_track(track);
                }
                engine.apply(editor.insert(pasted))?;
            }
            Action::Delete => {
                let clip = self.take.delete_selected(&model.timeline.take);
                engine.apply(editor.replace_selection(Selection::default()))?;
                if let Some(edit) = self.spans.delete_selected().or(clip).or(self.cues.delete_selected()) {
                    engine.apply(edit)?;
                }
            }
            Action::Nudge(rows) => self.nudge(tempo.beat_of_row(rows), engine)?,
            Action::Ease(easing) => {
                let eased = editor.selection.map(|_, keyframe| Some(Keyframe { easing, ..keyframe }));
                engine.apply(editor.replace_selection(eased))?;
            }
        }
        Ok(())
    }

    fn copy(&mut self, timeline: &Timeline, context: &Context) {
        let Self { keyframes, cues, .. } = self;
        if !keyframes.selection.is_empty() {
            (keyframes.clipboard, cues.clipboard) = (keyframes.selection.clone(), Cues::default());
            context.copy_text(keyframes.clipboard.to_text());
        } else if !cues.selected.is_empty() {
            cues.clipboard = cues.selection(&timeline.cues).into_iter().cloned().collect();
            context.copy_text(cues.clipboard.to_text());
        }
    }

    fn paste_cues(&mut self, cues: &Cues, engine: &mut Engine) -> Result<()> {
        (self.keyframes.selection, self.spans.selected, self.take.selected) = Default::default();
        engine.apply(self.cues.paste(cues, self.cursor(&engine.playback)))
    }

    /// Selects all cues if one is selected or there are no keyframes, and otherwise all keyframes.
    fn select_all(&mut self, timeline: &Timeline) {
        if !self.cues.selected.is_empty() || timeline.tracks.is_empty() {
            self.cues.selected = timeline.cues.all().iter().map(|cue| cue.beat).collect();
            return;
        }
        for (name, track) in &timeline.tracks {
            self.keyframes.selection.add(name, track.keyframes().iter().copied());
        }
    }

    /// Moves the selected cues or keyframes, or else the playhead.
    fn nudge(&mut self, beats: f64, engine: &mut Engine) -> Result<()> {
        let timeline = &engine.project.data().timeline;
        let edit = if !self.keyframes.selection.is_empty() {
            Some(self.keyframes.move_selection(self.keyframes.selection.shifted(beats), &timeline.tracks))
        } else if !self.cues.selected.is_empty() {
            self.cues.nudge(beats, &timeline.cues)
        } else {
            let time = engine.controls().timeline.tempo.seconds(self.cursor(&engine.playback) + beats);
            engine.playback.seek(time.max(0.0));
            None
        };
        edit.map_or(Ok(()), |edit| engine.apply(edit))
    }

    fn key_view(&mut self, engine: &mut Engine) -> Result<()> {
        // The timeline scrolls to the control that comes last, and the eye is what moves most.
        let mut view = Selection::default();
        for name in Camera::CONTROLS.into_iter().rev() {
            self.add_keyframe(name, engine)?;
            view.add_all(&self.keyframes.selection);
        }
        self.keyframes.selection = view;
        Ok(())
    }

    fn key_orbit(&mut self, engine: &mut Engine) -> Result<()> {
        let Some(model @ TimelineModel { plan, timeline, playback, .. }) = TimelineModel::of(engine) else {
            return Ok(());
        };
        let [Some(eye), ..] = plan.camera_controls() else { return Ok(()) };
        let transport = &playback.transport;
        let seconds = if transport.is_looping { transport.loop_range() } else { [0.0, model.duration()] };
        let has_later_content = timeline.end_of_content().is_some_and(|end| end > seconds[1]);
        let tracks = orbit(&model.controls().camera(plan), seconds.map(|time| timeline.tempo.beat(time)));
        let tracks = (0..).map(|axis| timeline.name_of(eye, axis)).take(tracks.len()).zip(tracks).collect();
        // Without a length nothing loops, and the camera would stand still after one turn.
        let length = (playback.player.length().fixed().is_none() && seconds[0] == 0.0 && !has_later_content)
            .then_some(seconds[1]);
        self.layout.open = true;
        engine.apply(Edit::ImportTracks(tracks, engine.project.data().timeline.tempo))?;
        if length.is_some() {
            engine.apply(Edit::SetLength(length))?;
        }
        engine.release_override(Some(Camera::CONTROLS[0]));
        Ok(())
    }

    /// Gives each number of a control a keyframe at the playhead, with the value that it has now.
    fn add_keyframe(&mut self, name: &str, engine: &mut Engine) -> Result<()> {
        let Some(model @ TimelineModel { plan, timeline, .. }) = TimelineModel::of(engine) else { return Ok(()) };
        let Some(control) = plan.control(name) else { return Ok(()) };
        let beat = self.cursor(model.playback);
        let new = keyframes_at(beat, control, model.controls(), timeline);
        // A control with keyframes ignores cues, so its first one brings along what those did to it.
        let cued = engine.project.data().cues_as_keyframes(control, plan);
        let new = new.map(|name, keyframe| {
            let Some(track) = cued.of_track(name) else { return Some(keyframe) };
            let easing = if jumps_after(track, beat) { Easing::Step } else { keyframe.easing };
            Some(Keyframe { easing, is_cued: track.keyframe_at(beat).is_some(), ..keyframe })
        });
        self.layout.open |= timeline.tracks.is_empty();
        (self.spans.selected, self.take.selected) = (None, None);
        self.keyframes.active_track = None;
        self.keyframes.track_to_reveal = Some(timeline.name_of(control, 0));
        engine.apply(Edit::Keyframes { remove: Selection::default(), add: cued })?;
        engine.apply(self.keyframes.insert(new))?;
        engine.release_override(Some(name));
        // Unless the playhead snaps to the keyframe too, the frame would not show the value that was just set.
        if !engine.playback.transport.is_playing {
            engine.playback.seek(engine.controls().timeline.tempo.seconds(beat));
        }
        Ok(())
    }
}

/// A keyframe for each number of a control, with the value that it has now.
pub(crate) fn keyframes_at(beat: f64, control: &Control, controls: &Controls, timeline: &Timeline) -> Selection {
    let default = if control.is_camera { Easing::Spline } else { Easing::default_for(control) };
    let mut keyframes = Selection::default();
    for (index, &value) in controls.value(control).iter().enumerate() {
        let track = timeline.track(control, index);
        let easing = track.and_then(|track| track.easing_at(beat)).unwrap_or(default);
        // A cue's keyframe that only gets another value stays the cue's.
        let is_cued = track.and_then(|track| track.keyframe_at(beat)).is_some_and(|old| old.is_cued);
        keyframes.add(&timeline.name_of(control, index), [Keyframe { is_cued, ..Keyframe::new(beat, value, easing) }]);
    }
    keyframes
}

/// Whether the track's next keyframe after `beat` is reached by a jump.
fn jumps_after(track: &Track, beat: f64) -> bool {
    let passed = track.within([f64::MIN, beat]);
    let ends = passed.last().zip(track.keyframes().get(passed.len()));
    ends.is_some_and(|(last, next)| last.easing == Easing::Step && last.value != next.value)
}

/// A line of widgets that is cut off at its end.
fn bar(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let builder = UiBuilder::new().id_salt(name).max_rect(rect.shrink2(vec2(10.0, 0.0)));
    let mut bar = ui.new_child(builder.layout(egui::Layout::left_to_right(Align::Center)));
    bar.shrink_clip_rect(rect);
    bar
}

/// The edit that removes a control's keyframes from one beat to another.
fn removal(TimelineModel { plan, timeline, .. }: &TimelineModel, name: &str, beats: [f64; 2]) -> Edit {
    let mut remove = Selection::default();
    for (control, index) in plan.numbers().filter(|(control, _)| control.name == name) {
        if let Some(track) = timeline.track(control, index) {
            remove.add(&timeline.name_of(control, index), track.within(beats).iter().copied());
        }
    }
    Edit::Keyframes { remove, add: Selection::default() }
}

/// Holds the playhead at a time for this frame.
fn scrub(playback: &mut Playback, time: f64) {
    playback.transport.is_scrubbing = true;
    if time != playback.player.input.clock.time {
        playback.seek(time);
    }
}

/// Moves the playhead to the next keyframe, or to the previous one.
fn skip(playback: &mut Playback, is_forwards: bool) {
    let input = &playback.player.input;
    let tempo = input.controls.timeline.tempo;
    let sign = if is_forwards { 1.0 } else { -1.0 };
    let now = sign * tempo.beat(input.clock.time);
    let keyframes = input.controls.timeline.tracks.values().flat_map(|track| track.keyframes());
    if let Some(beat) =
        keyframes.map(|keyframe| sign * keyframe.beat).filter(|&beat| beat > now + 1e-6).reduce(f64::min)
    {
        playback.seek(tempo.seconds(sign * beat));
    }
}
