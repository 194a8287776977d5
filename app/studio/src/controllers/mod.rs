//! What steers a sketch from outside: GNU Rocket's editor, OSC and MIDI. Nothing here is opened unless it is asked for.

pub(crate) mod inbox;
#[cfg_attr(not(feature = "devices"), path = "no_midi.rs")]
pub(crate) mod midi;
pub mod osc;
pub mod rocket;
