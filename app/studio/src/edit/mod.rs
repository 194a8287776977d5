//! The model behind the built-in editor.
//!
//! A [`Buffer`] is a text that can be edited. A [`Document`] ties one to a file, or to a tab in Shadertoy's JSON, and
//! the [`Workspace`] holds a sketch's documents. Unsaved text reaches a build in its request, never through the disk.

mod batches;
mod brackets;
mod buffer;
mod carets;
pub(crate) mod columns;
mod copy;
mod document;
mod drafts;
mod extraction;
mod folder;
mod folding;
mod free_path;
mod line_map;
mod lines;
mod literals;
mod motion;
mod search;
mod stored;
mod syntax;
#[cfg(test)]
mod tests;
mod typing;
mod undo_position;
mod workspace;
mod wrapping;

pub(crate) use shadepad_sketch::assist::{Colour, Number, is_name};

pub(crate) use self::batches::Batches;
pub(crate) use self::buffer::{Buffer, Selection, UndoGroup};
pub(crate) use self::copy::{Copied, Original};
pub(crate) use self::document::{Address, Document, Resolution};
pub(crate) use self::drafts::{Drafts, Recovered};
pub(crate) use self::extraction::{Extraction, LiteralKind};
pub(crate) use self::folder::{FolderMove, SketchFolder};
pub(crate) use self::free_path::first_free;
pub(crate) use self::line_map::LineMap;
pub(crate) use self::motion::Motion;
pub(crate) use self::search::Query;
pub(crate) use self::syntax::{Language, Token};
pub(crate) use self::typing::Keystroke;
pub(crate) use self::undo_position::UndoPosition;
pub(crate) use self::workspace::{Workspace, refuse_read_only};
pub(crate) use self::wrapping::{Piece, pieces};
