//! Connections to GNU Rocket's editor, OSC and MIDI. Nothing here is opened unless the user asks for it.

pub(crate) mod inbox;
#[cfg_attr(not(feature = "devices"), path = "no_midi.rs")]
pub(crate) mod midi;
pub mod osc;
pub mod rocket;
