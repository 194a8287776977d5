//! The debugger's commands.

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ToggleProbe,
    ToggleOrigins,
    ToggleCost,
    /// Rewinds to the frame and the pass that first made a NaN, or else an infinity, which a texture has handed on.
    FollowBack {
        is_nan: bool,
    },
    /// Shows the sketch's own output again, in place of a debug view. The probe stays.
    CloseDebugView,
}
