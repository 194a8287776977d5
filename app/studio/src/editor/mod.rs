//! The built-in editor: a panel over the model in [`crate::edit`].

mod assistant;
mod audience;
mod build_trigger;
mod code;
mod completion;
mod diagnostic_marks;
mod find;
mod help;
mod hits;
mod jumps;
mod naming;
mod panel;
mod pick;
mod popups;
mod probe;
mod state;
mod symbols;
mod tabs;
mod wgsl;
mod worker;

pub(crate) use self::panel::SketchInfo;
pub(crate) use self::state::{Editor, Layout};
