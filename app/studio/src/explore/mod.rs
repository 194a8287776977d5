//! Exploring a sketch's numbers: what controls a part of the image, variations, and fitting. The work is done by the
//! engine's explorer on another thread.

mod images;
mod queue;
mod ranking;
mod state;
mod tab;
mod wipe;
mod worker;

pub(crate) use self::state::{Explore, Options};
