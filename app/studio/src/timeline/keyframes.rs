//! Selecting, adding and dragging keyframes.

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, pos2};
use shadepad_sketch::model::Camera;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Easing, Keyframe, Selection, Track, Tracks};

use super::axis::Axis;
use super::backdrop::two_decimals;
use super::lane::Lane;
use crate::command::Command;
use crate::command::timeline::Action;
use crate::theme::{self, timeline as look};

/// A drag changes neither time nor value until it has gone so many points along that axis.
const DEAD_ZONE: f32 = 4.0;

#[derive(Default)]
pub(super) struct KeyframeEditor {
    pub selection: Selection,
    pub clipboard: Selection,
    /// The track that was last clicked. The keyframes of a single track are pasted into it.
    pub active_track: Option<String>,
    pub gesture: Option<Gesture>,
    /// A track that has just got a keyframe, and is to be scrolled into view.
    pub track_to_reveal: Option<String>,
    covered: Covered,
}

/// The keyframes that a move has replaced. They come back if the same selection moves on.
#[derive(Default)]
struct Covered {
    keyframes: Selection,
    by: Selection,
}

pub(super) enum Gesture {
    Move(Drag),
    /// A rubber band from where the drag began, which adds to what was selected then.
    Select(Anchor, Selection),
}

pub(super) struct Drag {
    /// The tracks as they were when the drag began.
    tracks: Tracks,
    /// The dragged keyframes where they began.
    original: Selection,
    /// The beat of the keyframe under the pointer, which is the one that snaps.
    beat: f64,
    from: Anchor,
}

/// A point that stays with the rows when they scroll or zoom.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    beat: f64,
    /// The distance below the top of the first lane.
    depth: f32,
}

impl Anchor {
    fn position(self, axis: Axis, top: f32) -> Pos2 {
        pos2(axis.x(self.beat), top + self.depth)
    }
}

impl KeyframeEditor {
    /// Selects `new`, and returns the edit that puts it in place of the keyframes that were selected.
    pub(super) fn replace_selection(&mut self, new: Selection) -> Edit {
        // Keyframes that only get another value or easing go on covering the same ones.
        if self.covered.by == self.selection && !new.is_empty() {
            self.covered.by.clone_from(&new);
        }
        Edit::Keyframes { remove: std::mem::replace(&mut self.selection, new.clone()), add: new }
    }

    /// Like [`Self::replace_selection`], for a move within `tracks`. Keyframes that are only passed over are not lost.
    pub(super) fn move_selection(&mut self, moved: Selection, tracks: &Tracks) -> Edit {
        let Covered { keyframes, by } = std::mem::take(&mut self.covered);
        let mut add = if by == self.selection { keyframes } else { Selection::default() };
        let keyframes = moved.map(|name, Keyframe { beat, .. }| {
            let others = if self.selection.contains(name, beat) { add.of_track(name) } else { tracks.get(name) };
            others?.keyframe_at(beat).copied()
        });
        add.add_all(&moved);
        self.covered = Covered { keyframes, by: moved.clone() };
        Edit::Keyframes { remove: std::mem::replace(&mut self.selection, moved), add }
    }

    /// Selects `new`, and returns the edit that adds it.
    pub(super) fn insert(&mut self, new: Selection) -> Edit {
        self.selection = Selection::default();
        self.replace_selection(new)
    }

    /// A track as it was when the current drag began.
    pub(super) fn track_before_drag(&self, name: &str) -> Option<&Track> {
        if let Some(Gesture::Move(drag)) = &self.gesture { drag.tracks.get(name) } else { None }
    }

    /// Handles clicks on a lane, and begins drags. `top` is that of the first lane. Returns the keyframe under the
    /// pointer.
    pub(super) fn handle_pointer(
        &mut self,
        response: &Response,
        lane: &Lane,
        (axis, top): (Axis, f32),
        tracks: &Tracks,
        commands: &mut Vec<Command>,
    ) -> Option<Keyframe> {
        let (origin, modifiers) = response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers));
        let begins = response.drag_started_by(PointerButton::Primary);
        let at = if begins { origin } else { None }.or(response.interact_pointer_pos()).or(response.hover_pos())?;
        let keyframe = lane.keyframe_near(axis, at);
        if !is_pressed(response) {
            return if self.gesture.is_none() {
                keyframe.inspect(|keyframe| describe(response, keyframe))
            } else {
                None
            };
        }
        self.active_track = Some(lane.name.into());
        let extends = modifiers.shift || modifiers.command;
        match keyframe {
            Some(keyframe) if response.clicked() && extends => self.selection.toggle(lane.name, keyframe),
            Some(keyframe) if response.clicked() || !self.selection.contains(lane.name, keyframe.beat) => {
                self.selection = Selection::single(lane.name, keyframe);
            }
            Some(_) => {}
            None if response.double_clicked() => {
                let beat = axis.snap(axis.beat(at.x));
                let easing = lane.track.easing_at(beat).unwrap_or(lane.default_easing());
                let new = Selection::single(lane.name, Keyframe::new(beat, lane.value_at(at.y), easing));
                commands.push(Command::Edit(self.insert(new)));
            }
            None if extends || response.secondary_clicked() => {}
            None => self.selection = Selection::default(),
        }
        if begins {
            let from = Anchor { beat: axis.beat(at.x), depth: at.y - top };
            let original = self.selection.clone();
            self.gesture = Some(match keyframe {
                Some(Keyframe { beat, .. }) => Gesture::Move(Drag { tracks: tracks.clone(), original, beat, from }),
                None => Gesture::Select(from, original),
            });
        }
        keyframe
    }

    pub(super) fn continue_drag(
        &mut self,
        ui: &Ui,
        (lanes, tracks): (&[Lane], &Tracks),
        axis: Axis,
        commands: &mut Vec<Command>,
    ) {
        let (Some(at), Some(first)) = (ui.pointer_latest_pos(), lanes.first()) else { return };
        match &mut self.gesture {
            Some(Gesture::Move(drag)) => {
                let mut offset = at - drag.from.position(axis, first.rect.top());
                // Keyframes of several tracks, such as a view's, are ruined if retiming them also shifts their values.
                let has_several_tracks =
                    lanes.iter().filter(|lane| drag.original.of_track(lane.name).is_some()).count() > 1;
                if has_several_tracks || ui.input(|input| input.modifiers.shift) {
                    let lesser = usize::from(offset.x.abs() >= offset.y.abs());
                    offset[lesser] = 0.0;
                }
                let goal = axis.snap(axis.beat(axis.x(drag.beat) + offset.x));
                let lift = |name: &str, mut keyframe: Keyframe| {
                    if offset.y.abs() >= DEAD_ZONE
                        && let Some(lane) = lanes.iter().find(|lane| lane.name == name)
                    {
                        keyframe.value = lane.round_value(keyframe.value - f64::from(offset.y) * lane.scale());
                    }
                    Some(keyframe)
                };
                let beats = if offset.x.abs() < DEAD_ZONE { 0.0 } else { goal - drag.beat };
                let moved = drag.original.shifted(beats).map(lift);
                if moved != self.selection {
                    commands.push(Command::Edit(self.move_selection(moved, tracks)));
                }
                ui.set_cursor_icon(CursorIcon::Grabbing);
            }
            Some(Gesture::Select(from, before)) => {
                let band = Rect::from_two_pos(from.position(axis, first.rect.top()), at);
                self.selection = before.clone();
                for lane in lanes.iter().filter(|lane| !lane.is_external) {
                    self.selection.add(lane.name, lane.keyframes_in(axis, band));
                }
                select_whole_views(&mut self.selection, lanes);
                let painter = ui.painter_at(Rect::from_x_y_ranges(axis.x_range, ui.clip_rect().y_range()));
                painter.rect(band, 0, look::FRAME, Stroke::new(1.0, theme::DIM), StrokeKind::Inside);
            }
            None => {}
        }
    }

    /// The context menu of a lane and of its name.
    pub(super) fn show_menu(&self, ui: &mut Ui, lane: &Lane, commands: &mut Vec<Command>) {
        let mut offer = |ui: &mut Ui, action| Command::Timeline(action).button(ui, commands);
        ui.add_enabled_ui(!self.selection.is_empty(), |ui| {
            for easing in Easing::ALL {
                offer(ui, Action::Ease(easing));
            }
            ui.separator();
            for action in [Action::Cut, Action::Copy, Action::Delete] {
                offer(ui, action);
            }
        });
        ui.add_enabled_ui(!self.clipboard.is_empty(), |ui| offer(ui, Action::Paste(None)));
        ui.separator();
        if ui.button(format!("Delete the track {}", lane.name)).clicked() {
            commands.push(Command::Edit(Edit::DeleteTrack(lane.name.into())));
        }
    }
}

/// A view has more lanes than fit on the screen. So where a selection has keyframes of two of the camera's controls, it gets
/// those of all.
fn select_whole_views(selection: &mut Selection, lanes: &[Lane]) {
    let control_of = |track: &str| Camera::CONTROLS.into_iter().find(|control| track.starts_with(control));
    let selected = selection.keyframes().filter_map(|(track, keyframe)| Some((keyframe.beat, control_of(track)?)));
    let mut selected = Vec::from_iter(selected);
    selected.sort_by(|a, b| a.0.total_cmp(&b.0));
    let views = selected.array_windows().filter(|[a, b]| a.0 == b.0 && a.1 != b.1).map(|[(beat, _), _]| *beat);
    for lane in lanes.iter().filter(|lane| control_of(lane.name).is_some() && !lane.is_external) {
        selection.add(lane.name, views.clone().filter_map(|beat| lane.track.keyframe_at(beat).copied()));
    }
}

/// Whether a click or the start of a drag has landed on a row.
pub(super) fn is_pressed(response: &Response) -> bool {
    response.drag_started_by(PointerButton::Primary) || response.clicked() || response.secondary_clicked()
}

fn describe(response: &Response, keyframe: &Keyframe) {
    response.ctx.set_cursor_icon(CursorIcon::Grab);
    let Keyframe { beat, value, easing, .. } = *keyframe;
    let text = format!("{} at beat {}, {}", value as f32, two_decimals(beat), easing.name());
    response.clone().on_hover_text_at_pointer(text);
}
