//! The key presses and clipboard events that the timeline panel takes out of the input.

use egui::{Context, Event, Key};
use shadepad_sketch::timeline::{Cues, Selection};

use crate::command::timeline::Action;

/// These keys are the panel's only while it was the last thing to be clicked.
pub(super) fn take_keys(context: &Context) -> Vec<Action> {
    take_events(context, |event| match *event {
        Event::Copy => Some(Action::Copy),
        Event::Cut => Some(Action::Cut),
        Event::Key { key, pressed: true, modifiers, .. } => match key {
            Key::A if modifiers.command => Some(Action::SelectAll),
            Key::Delete | Key::Backspace => Some(Action::Delete),
            Key::ArrowLeft => Some(Action::Nudge(-1.0)),
            Key::ArrowRight => Some(Action::Nudge(1.0)),
            _ => None,
        },
        _ => None,
    })
}

/// Pasted keyframes and cues are the panel's wherever the pointer is.
pub(super) fn take_paste(context: &Context) -> Vec<Action> {
    take_events(context, |event| match event {
        Event::Paste(text) => {
            let keyframes = Selection::from_text(text).map(|keyframes| Action::Paste(Some(keyframes)));
            keyframes.or_else(|| Cues::from_text(text).map(Action::PasteCues))
        }
        _ => None,
    })
}

fn take_events(context: &Context, action_for: impl Fn(&Event) -> Option<Action>) -> Vec<Action> {
    let mut actions = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| {
            let Some(action) = action_for(event) else { return true };
            actions.push(action);
            false
        });
    });
    actions
}
