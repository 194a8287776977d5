//! The timeline's commands.

use shadepad_sketch::timeline::{Cues, Easing, Selection};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Toggle,
    ToggleRecording,
    /// Makes a take and keyframes of what the user has done without recording.
    Keep,
    RemoveTake,
    /// Gives the camera keyframes at the playhead.
    KeyView,
    /// Replaces the eye's keyframes with one turn around the target, over the loop or else the whole timeline.
    KeyOrbit,
    ToggleSnap,
    /// Zooms by this factor about the playhead.
    Zoom(f64),
    Fit,
    /// Holds the playhead at this time, in seconds, while the ruler is pressed.
    Scrub(f64),
    /// Gives a control keyframes at the playhead, with the value that it has now.
    AddKeyframe(String),
    /// Removes a control's keyframes at the playhead.
    RemoveKeyframe(String),
    RemoveAllKeyframes(String),
    /// Replaces the modulator of this `name` with keyframes.
    KeyModulation {
        control: String,
        name: String,
    },
    RemoveCues,
    /// Moves the selected cues, so that the first is at this beat.
    MoveCuesTo(f64),
    /// Lets an overridden control follow its keyframes again; `None` releases all controls.
    Release(Option<String>),
    /// Moves the playhead to the next keyframe, or to the previous one.
    Skip {
        is_forwards: bool,
    },
    SelectAll,
    Copy,
    Cut,
    /// Pastes keyframes from the system's clipboard, or with `None` whatever was last copied in the panel.
    Paste(Option<Selection>),
    /// Pastes cues from the system's clipboard.
    PasteCues(Cues),
    Delete,
    /// Moves the selection, or else the playhead, by this many rows.
    Nudge(f64),
    Ease(Easing),
}
