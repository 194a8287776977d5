//! What the pointer does to keys: adding, selecting and dragging them.

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, pos2};
use shadepad_sketch::timeline::{Easing, Key, Selection, Tracks};

use super::axis::Axis;
use super::backdrop::brief;
use super::lane::Lane;
use super::{Action, Gesture, TimelinePanel};
use crate::command::Command;
use crate::theme::{self, timeline as look};

/// A drag changes neither time nor value until it has gone so many points that way.
const SLACK: f32 = 4.0;

pub(super) struct Drag {
    /// As they were when it began, so that a key that is passed over comes back.
    pub tracks: Tracks,
    keys: Selection,
    /// Of the key that was taken, which is the one that snaps.
    beat: f64,
    from: Grip,
}

/// A place that stays with the rows when they scroll or zoom.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    beat: f64,
    /// Below the top of the first lane.
    depth: f32,
}

impl Grip {
    fn new(at: Pos2, axis: Axis, top: f32) -> Self {
        Self { beat: axis.beat(at.x), depth: at.y - top }
    }

    fn place(self, axis: Axis, top: f32) -> Pos2 {
        pos2(axis.x(self.beat), top + self.depth)
    }
}

impl TimelinePanel {
    /// Answers clicks on a lane, and begins drags. `top` is that of the first lane. Gives the key that is pointed at.
    pub(super) fn point(
        &mut self,
        response: &Response,
        lane: &Lane,
        axis: Axis,
        top: f32,
        tracks: &mut Tracks,
    ) -> Option<Key> {
        let (origin, modifiers) = response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers));
        let begins = response.drag_started_by(PointerButton::Primary);
        let at = origin.filter(|_| begins).or(response.interact_pointer_pos()).or(response.hover_pos())?;
        let (key, adds) = (lane.key_near(axis, at), modifiers.shift || modifiers.command);
        if !(begins || response.clicked() || response.secondary_clicked()) {
            return key.filter(|_| self.gesture.is_none()).inspect(|key| describe(response, key));
        }
        (self.chosen, self.span) = (Some(lane.name.into()), None);
        match key {
            Some(key) if response.clicked() && adds => self.selection.toggle(lane.name, key),
            Some(key) if response.clicked() || !self.selection.contains(lane.name, key.beat) => {
                self.selection = Selection::single(lane.name, key);
            }
            Some(_) => {}
            None if response.double_clicked() => {
                let beat = axis.snap(axis.beat(at.x));
                let easing = lane.track.within([f64::MIN, beat]).last().map_or(lane.usual_easing(), |key| key.easing);
                self.selection = Selection::single(lane.name, Key { beat, value: lane.value_at(at.y), easing });
                self.selection.add_to(tracks);
            }
            None if adds || response.secondary_clicked() => {}
            None => self.selection = Selection::default(),
        }
        if begins {
            let (from, keys) = (Grip::new(at, axis, top), self.selection.clone());
            self.gesture = Some(match key {
                Some(key) => Gesture::Keys(Drag { tracks: tracks.clone(), keys, beat: key.beat, from }),
                None => Gesture::Frame(from, keys),
            });
        }
        key
    }

    /// Carries on a drag of keys, or of a frame around some.
    pub(super) fn drag_keys(&mut self, ui: &Ui, lanes: &[Lane], axis: Axis, tracks: &mut Tracks) {
        let (Some(at), Some(first)) = (ui.pointer_latest_pos(), lanes.first()) else { return };
        match &self.gesture {
            Some(Gesture::Keys(drag)) => {
                let mut way = at - drag.from.place(axis, first.rect.top());
                if ui.input(|input| input.modifiers.shift) {
                    let lesser = usize::from(way.x.abs() >= way.y.abs());
                    way[lesser] = 0.0;
                }
                let goal = axis.snap(axis.beat(axis.x(drag.beat) + way.x));
                let lift = |name: &str, key: Key| {
                    let lane = lanes.iter().find(|lane| lane.name == name).filter(|_| way.y.abs() >= SLACK);
                    let value = lane.map_or(key.value, |lane| lane.tidy(key.value - f64::from(way.y) * lane.scale()));
                    Some(Key { value, ..key })
                };
                let moved = drag.keys.shifted(if way.x.abs() < SLACK { 0.0 } else { goal - drag.beat }).map(lift);
                (self.selection, *tracks) = (drag.keys.clone(), drag.tracks.clone());
                self.selection.replace(moved, tracks);
                ui.set_cursor_icon(CursorIcon::Grabbing);
            }
            Some(Gesture::Frame(from, before)) => {
                let frame = Rect::from_two_pos(from.place(axis, first.rect.top()), at);
                self.selection = before.clone();
                for lane in lanes.iter().filter(|lane| !lane.is_foreign) {
                    self.selection.add(lane.name, lane.keys_in(axis, frame));
                }
                let painter = ui.painter_at(Rect::from_x_y_ranges(axis.across, ui.clip_rect().y_range()));
                painter.rect(frame, 0, look::FRAME, Stroke::new(1.0, theme::DIM), StrokeKind::Inside);
            }
            Some(Gesture::Span(_)) | None => {}
        }
    }

    /// The context menu of a lane and of its name.
    pub(super) fn lane_menu(&mut self, ui: &mut Ui, lane: &Lane, tracks: &mut Tracks, commands: &mut Vec<Command>) {
        let mut offer = |ui: &mut Ui, action| Command::Timeline(action).offer(ui, commands);
        ui.add_enabled_ui(!self.selection.is_empty(), |ui| {
            Easing::ALL.into_iter().for_each(|easing| offer(ui, Action::Ease(easing)));
            ui.separator();
            [Action::Cut, Action::Copy, Action::Delete].into_iter().for_each(|action| offer(ui, action));
        });
        ui.add_enabled_ui(!self.clipboard.is_empty(), |ui| offer(ui, Action::Paste(None)));
        ui.separator();
        if ui.button(format!("Delete the track {}", lane.name)).clicked() {
            tracks.remove(lane.name);
        }
    }
}

fn describe(response: &Response, key: &Key) {
    response.ctx.set_cursor_icon(CursorIcon::Grab);
    response.clone().on_hover_text_at_pointer(format!(
        "{} at beat {}, {}",
        key.value as f32,
        brief(key.beat),
        key.easing.name()
    ));
}
