//! The panel in which keys and scenes are edited, over the soundtrack and a grid of beats.
//!
//! It changes the sketch's timeline in place. What was changed between two rests of the pointer is one step to undo.

mod action;
mod axis;
mod backdrop;
mod bars;
mod keys;
mod lane;
mod rows;
mod scenes;

use egui::{Align, Panel, Rect, ScrollArea, Stroke, Ui, UiBuilder, vec2};
use serde::{Deserialize, Serialize};
use shadepad_engine::playback::Playback;
use shadepad_sketch::controls::Recorder;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::timeline::{Selection, Timeline, Tracks};

use self::axis::View;
use super::command::Command;
use super::command::timeline::Action;
use super::theme::{self, timeline as look};

/// The seconds on show while the sketch has no length, or only that of a few keys.
const USUAL_SECONDS: f64 = 16.0;

/// What is remembered of it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub open: bool,
    height: u16,
    snaps: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self { open: false, height: 270, snaps: true }
    }
}

/// What the panel shows and changes.
pub(crate) struct Subject<'a> {
    pub plan: &'a Plan,
    /// The sketch's own.
    pub timeline: &'a mut Timeline,
    /// GNU Rocket's, which lie over it.
    pub foreign: &'a Tracks,
    pub playback: &'a mut Playback,
}

impl Subject<'_> {
    /// Those that get a row. Spans of a pass that has gone are shown too, so that they can be deleted.
    fn passes(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.plan.passes().iter().map(|step| step.pass.name.clone()));
        let gone = Vec::from_iter(self.timeline.scenes.keys().filter(|name| !names.contains(name)).cloned());
        names.extend(gone);
        if names.len() > 1 || !self.timeline.scenes.is_empty() { names } else { Vec::new() }
    }

    /// The seconds that a fitted view shows.
    fn whole(&self) -> f64 {
        let player = &self.playback.player;
        player.fixed_length().unwrap_or(player.length().unwrap_or(0.0).max(USUAL_SECONDS))
    }
}

enum Gesture {
    Keys(keys::Drag),
    /// From where it began, adding to what was selected then.
    Frame(keys::Grip, Selection),
    Span(scenes::Drag),
}

#[derive(Default)]
pub(crate) struct TimelinePanel {
    pub layout: Layout,
    pub recorder: Recorder,
    view: View,
    selection: Selection,
    span: Option<scenes::Span>,
    /// The track that was last clicked, to which the keys of a single track are pasted.
    chosen: Option<String>,
    clipboard: Selection,
    gesture: Option<Gesture>,
    /// The last press of the pointer was within it.
    has_keyboard: bool,
    /// The length that was set and the soundtrack, when the view was last fitted to them.
    fitted_to: (Option<f64>, Option<std::path::PathBuf>),
}

impl TimelinePanel {
    pub(crate) fn new(layout: Layout) -> Self {
        Self { layout, ..Self::default() }
    }

    /// Makes way for another sketch.
    pub(crate) fn clear(&mut self) {
        *self = Self { clipboard: std::mem::take(&mut self.clipboard), ..Self::new(self.layout) };
    }

    /// It leaves the picture a part of the window, so a very low one has no timeline.
    pub(crate) fn show(&mut self, ui: &mut Ui, mut subject: Subject, commands: &mut Vec<Command>) {
        let heights = look::LEAST_HEIGHT..=0.75 * ui.available_height();
        if !self.layout.open || heights.is_empty() || ui.available_width() < 2.0 * look::NAME_WIDTH {
            self.gesture = None;
            return;
        }
        self.forget_what_is_gone(&subject);
        let panel =
            Panel::bottom("timeline").frame(theme::panel()).resizable(true).default_size(self.layout.height.into());
        let rect = panel.size_range(heights).show(ui, |ui| self.show_parts(ui, &mut subject, commands)).response.rect;
        self.layout.height = rect.height().round() as u16;
        self.gesture.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_keyboard = ui.rect_contains_pointer(rect);
        }
        if !ui.egui_wants_keyboard_input() && self.gesture.is_none() {
            let pressed = if self.has_keyboard { action::from_keys(ui) } else { Vec::new() };
            commands.extend(pressed.into_iter().chain(action::from_clipboard(ui)).map(Command::Timeline));
        }
    }

    /// Undo and the values file change the timeline too.
    fn forget_what_is_gone(&mut self, Subject { timeline, plan, .. }: &Subject) {
        self.selection = self.selection.map(|name, key| timeline.tracks.get(name)?.key(key.beat).copied());
        self.span.take_if(|span| !timeline.scenes.get(&span.pass).is_some_and(|spans| spans.contains(&span.beats)));
        let extent = (timeline.length, plan.soundtrack.clone());
        if std::mem::replace(&mut self.fitted_to, extent) != self.fitted_to {
            self.view.forget();
        }
    }

    fn show_parts(&mut self, ui: &mut Ui, subject: &mut Subject, commands: &mut Vec<Command>) {
        let (_, whole) = ui.allocate_space(ui.available_size());
        let (tools, rest) = whole.split_top_bottom_at_y(whole.top() + look::BAR_HEIGHT);
        let (middle, footer) = rest.split_top_bottom_at_y(rest.bottom() - look::BAR_HEIGHT);
        self.show_tools(&mut bar(ui, "tools", tools), subject, commands);

        let area = middle.with_min_x(middle.left() + look::NAME_WIDTH);
        let (ruler, canvas) = area.split_top_bottom_at_y(area.top() + theme::ROW_HEIGHT);
        let (state, is_free) = (&subject.playback.player.input, ui.input(|input| input.modifiers.alt));
        let (tempo, may_turn) = (state.controls.timeline.tempo, self.gesture.is_none());
        self.view.follow(state.clock.time, subject.whole(), may_turn);
        self.view.steer(ui, area, ruler);
        let axis = self.view.axis(area.x_range(), tempo, self.layout.snaps != is_free);
        backdrop::ruler(ui, ruler, axis, subject.playback);
        backdrop::ground(&ui.painter_at(canvas), axis, subject.playback);

        let rows = &mut ui.new_child(UiBuilder::new().id_salt("rows").max_rect(canvas.with_min_x(whole.left())));
        rows.shrink_clip_rect(rows.max_rect());
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(rows, |ui| {
            self.show_rows(ui, subject, axis, canvas.height(), commands);
        });
        let time = subject.playback.player.input.clock.time;
        backdrop::playhead(&ui.painter_at(area), axis.x_of_time(time), self.recorder.is_armed);
        let position = Rect::from_x_y_ranges(whole.left()..=ruler.left(), ruler.y_range());
        bar(ui, "position", position).label(super::widgets::note(format!("beat {:.2}", tempo.beat(time))).monospace());
        for y in [ruler.top(), canvas.top(), footer.top()] {
            ui.painter().hline(whole.x_range(), y, Stroke::new(1.0, theme::LINE));
        }
        self.show_selected(&mut bar(ui, "selected", footer), subject.timeline, commands);
    }
}

/// A line of controls that is cut off at its end.
fn bar(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let builder = UiBuilder::new().id_salt(name).max_rect(rect.shrink2(vec2(10.0, 0.0)));
    let mut bar = ui.new_child(builder.layout(egui::Layout::left_to_right(Align::Center)));
    bar.shrink_clip_rect(rect);
    bar
}
