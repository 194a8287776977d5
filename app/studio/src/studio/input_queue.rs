//! Spreads input over frames, so that it applies in the order given however slow a frame is.
//!
//! egui gives a frame one pointer position, one set of modifiers and one focused widget, and each widget picks out its
//! own events. Of two clicks and two letters in one frame, both letters would go to the second click. So a frame gets
//! only events whose order among each other does not matter, and the others wait here.

use egui::{Context, Event, Key, LayerId, Modifiers, Plugin, Pos2, RawInput};

/// A press and its release are a click if the pointer stays within this many points. It is egui's default.
const CLICK_DISTANCE: f32 = 6.0;

/// The pointer may drift by this many points within a frame that scrolls. Further motion is for another widget.
const SCROLL_DISTANCE: f32 = 20.0;

#[derive(Default)]
pub(crate) struct InputQueue {
    waiting: Vec<Event>,
    /// Where the pointer was before the frame's action.
    pointer: Pos2,
    /// Where a button last went down.
    pressed_at: Pos2,
    /// The last frame's action, if it may have moved the focus or opened something, which takes a frame to appear.
    taking_effect: Option<Action>,
    /// The action that was taking effect in the frame before that.
    took_effect: Option<Action>,
    /// The menus, dialogs and other layers that the last frame showed.
    layers: Vec<LayerId>,
}

/// What an event does. A frame gets one kind of action.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Typing,
    /// A key that may move the focus. Its repeats go with it, or a held key would run on after its release.
    Shortcut(Key, Modifiers),
    Button {
        pressed: bool,
    },
    Scroll,
}

impl Action {
    /// `None` for what only changes a state: pointer motion, modifiers and the release of a key.
    fn of(event: &Event, previous: Option<&Event>) -> Option<Self> {
        match *event {
            Event::Key { key, .. } if (Key::ShiftLeft..=Key::SuperRight).contains(&key) => None,
            Event::Key { key: Key::ArrowLeft | Key::ArrowRight | Key::Backspace, pressed: true, .. } => {
                Some(Self::Typing)
            }
            Event::Key { key, modifiers, pressed: true, .. } => {
                let is_shortcut = modifiers.command
                    || modifiers.ctrl
                    || modifiers.alt
                    || (Key::F1..=Key::F35).contains(&key)
                    || [Key::Enter, Key::Escape, Key::Tab].contains(&key);
                Some(if is_shortcut { Self::Shortcut(key, modifiers) } else { Self::Typing })
            }
            // The text of a key is part of that key's action.
            Event::Text(_) if matches!(previous, Some(Event::Key { pressed: true, .. })) => None,
            Event::Text(_) | Event::Ime(_) | Event::Paste(_) | Event::Copy | Event::Cut => Some(Self::Typing),
            Event::PointerButton { pressed, .. } => Some(Self::Button { pressed }),
            Event::MouseWheel { .. } => Some(Self::Scroll),
            _ => None,
        }
    }
}

impl InputQueue {
    /// Whether frames have been given all input, and have had the time to show its effect.
    pub(crate) fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.taking_effect.is_none()
    }

    /// Whether a key that follows the `new` events finds the focus and the clipboard as they are now.
    pub(crate) fn is_ready_for_key(&self, new: &[Event]) -> bool {
        let changes_neither = |event: &Event| {
            !matches!(event, Event::Copy | Event::Cut) && matches!(Action::of(event, None), None | Some(Action::Typing))
        };
        self.is_idle() && new.iter().all(changes_neither)
    }

    /// The events for the next frame.
    fn take(&mut self) -> Vec<Event> {
        let taking_effect = self.taking_effect.take();
        self.took_effect = taking_effect;
        let (mut action, mut end) = (None, 0);
        let (mut has_moved, mut has_released_key) = (false, false);
        while let Some(event) = self.waiting.get(end) {
            match (Action::of(event, self.waiting[..end].last()), event) {
                (Some(Action::Button { pressed }), _) => {
                    // Widgets must see where the pointer has gone before they see the button. Otherwise the whole of
                    // a drag could come with its release, which egui takes for neither a click nor a drag.
                    let is_end_of_press = !pressed && taking_effect == Some(Action::Button { pressed: true });
                    if action.is_none() && !has_moved && (taking_effect.is_none() || is_end_of_press) {
                        end += click_length(&self.waiting[end..]).unwrap_or(1);
                        action = Action::of(&self.waiting[end - 1], None);
                    }
                    break;
                }
                (Some(next), _) if action.or(taking_effect).is_some_and(|allowed| allowed != next) => break,
                (Some(next), _) => action = Some(next),
                // A key or the wheel may act on what the pointer is over. A held key does not hold up the pointer.
                (None, &Event::PointerMoved(to))
                    if action == Some(Action::Scroll) && to.distance(self.pointer) > SCROLL_DISTANCE =>
                {
                    break;
                }
                (None, Event::PointerMoved(_)) if action.is_some() && has_released_key => break,
                (None, Event::PointerMoved(_)) if action.is_some() => has_moved = true,
                (None, &Event::PointerMoved(to)) => (has_moved, self.pointer) = (true, to),
                // Modifiers change what a drag does.
                (None, Event::ModifiersChanged(_)) if has_moved => break,
                (None, Event::Key { pressed: false, .. }) => has_released_key = true,
                (None, _) => {}
            }
            end += 1;
        }
        let events = Vec::from_iter(self.waiting.drain(..end));
        let mut ends_drag = false;
        for event in &events {
            match *event {
                Event::PointerButton { pos, pressed: true, .. } => self.pressed_at = pos,
                Event::PointerButton { pos, .. } => ends_drag = pos.distance(self.pressed_at) >= CLICK_DISTANCE,
                _ => {}
            }
        }
        // Neither typing nor the end of a drag moves the focus or opens anything.
        self.taking_effect = action.filter(|&action| action != Action::Typing && !ends_drag);
        events
    }
}

/// If `events` begin with a click, how many they are up to its release. A click goes to one frame, as slow frames
/// between its halves would make it a long press.
fn click_length(events: &[Event]) -> Option<usize> {
    let Some(&Event::PointerButton { pos: start, button, pressed: true, .. }) = events.first() else { return None };
    for (index, event) in events.iter().enumerate().skip(1) {
        match *event {
            Event::PointerButton { button: released, pressed: false, .. } if released == button => {
                return Some(index + 1);
            }
            Event::PointerMoved(position) if position.distance(start) < CLICK_DISTANCE => {}
            Event::MiddleClickPaste { .. } | Event::Touch { .. } => {}
            _ => break,
        }
    }
    None
}

impl Plugin for InputQueue {
    fn debug_name(&self) -> &'static str {
        "input queue"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        // Commands are carried out only after a frame's last pass.
        if context.current_pass_index() != 0 {
            return;
        }
        // egui spreads a notch of the wheel over several frames. A click that is queued behind it was meant for where
        // the scrolling ends.
        let awaits_scrolling = self.taking_effect == Some(Action::Scroll)
            && self.waiting.iter().find_map(|event| Action::of(event, None)).is_some_and(|next| next != Action::Scroll)
            && context.input(|input| input.is_scrolling());
        self.waiting.append(&mut input.events);
        if !awaits_scrolling {
            input.events = self.take();
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        // The first frame of a dialog only measures it. It takes another before it can be clicked or typed into.
        let layers = Vec::from_iter(ui.memory(|memory| memory.areas().visible_layer_ids()));
        if self.taking_effect.is_none() && layers.iter().any(|layer| !self.layers.contains(layer)) {
            self.taking_effect = self.took_effect;
        }
        self.layers = layers;
        if !self.is_idle() {
            ui.request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(modifiers: Modifiers, key: Key) -> Event {
        Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
    }

    /// How many of the events each frame gets.
    fn events_per_frame(waiting: Vec<Event>) -> Vec<usize> {
        let mut queue = InputQueue { waiting, ..InputQueue::default() };
        std::iter::from_fn(|| (!queue.waiting.is_empty()).then(|| queue.take().len())).collect()
    }

    #[test]
    fn typing_and_repeats_share_a_frame_and_what_follows_a_shortcut_waits() {
        let [a, undo, alt] = [(Modifiers::NONE, Key::A), (Modifiers::COMMAND, Key::Z), (Modifiers::ALT, Key::L)]
            .map(|(modifiers, key)| press(modifiers, key));
        let text = Event::Text("a".into());
        assert_eq!(events_per_frame(vec![a.clone(), text.clone(), a.clone(), text.clone()]), [4]);
        assert_eq!(events_per_frame(vec![undo.clone(); 9]), [9]);
        let held = [Key::ControlLeft, Key::ShiftRight].map(|key| press(Modifiers::COMMAND, key));
        assert_eq!(events_per_frame([&held[..], std::slice::from_ref(&undo)].concat()), [3]);
        assert_eq!(events_per_frame(vec![a.clone(), undo, Event::PointerGone, alt, text, a]), [1, 2, 0, 2, 0, 1]);
    }

    fn motion(x: f32) -> Event {
        Event::PointerMoved(egui::pos2(x, 0.0))
    }

    fn button(x: f32, pressed: bool) -> Event {
        let (pos, button) = (egui::pos2(x, 0.0), egui::PointerButton::Primary);
        Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
    }

    #[test]
    fn a_click_has_a_frame_to_itself_and_a_drag_has_three() {
        let text = Event::Text("a".into());
        let click = [motion(0.0), button(0.0, true), motion(2.0), button(2.0, false), text];
        assert_eq!(events_per_frame([click.clone(), click].concat()), [1, 3, 0, 2, 3, 0, 1]);
        let drag = vec![button(0.0, true), motion(20.0), motion(40.0), button(40.0, false), motion(90.0)];
        assert_eq!(events_per_frame(drag), [1, 2, 1, 1]);
    }

    #[test]
    fn a_held_key_and_a_moving_pointer_do_not_hold_each_other_up() {
        let repeats = (0..50).flat_map(|x| [press(Modifiers::NONE, Key::W), motion(x as f32)]);
        assert_eq!(events_per_frame(repeats.collect()), [100]);
    }
}
