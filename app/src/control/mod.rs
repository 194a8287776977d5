//! What steers a sketch from outside: GNU Rocket's editor, OSC and MIDI. Nothing here is opened unless it is asked for.

pub(crate) mod inbox;
pub(crate) mod midi;
pub(crate) mod osc;
pub(crate) mod rocket;
