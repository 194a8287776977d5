//! The debugger's commands.

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ToggleProbe,
    ToggleOrigins,
    ToggleCost,
    /// Shows the sketch's own output again, in place of a debug view. The probe stays.
    CloseDebugView,
}
