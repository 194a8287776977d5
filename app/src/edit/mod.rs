//! The model behind the built-in editor.
//!
//! A [`Buffer`] is a text that can be edited. A [`Document`] ties one to a file, or to a tab in Shadertoy's JSON, and
//! the [`Workspace`] holds a sketch's documents. Unsaved text reaches a build in its request, never through the disk.

mod batches;
mod brackets;
mod buffer;
pub(crate) mod columns;
mod copy;
mod document;
mod drafts;
mod folder;
mod line_map;
mod literals;
mod motion;
mod search;
mod stored;
mod syntax;
#[cfg(test)]
mod tests;
mod typing;
mod workspace;
mod wrapping;

pub(crate) use batches::Batches;
pub(crate) use buffer::{Buffer, Run, Selection};
pub(crate) use copy::{Copied, Original, first_free};
pub(crate) use document::{Address, Document, Resolution};
pub(crate) use drafts::{Drafts, Recovered};
pub(crate) use folder::{FolderMove, SketchFolder};
pub(crate) use line_map::LineMap;
pub(crate) use literals::{Colour, Number};
pub(crate) use motion::Motion;
pub(crate) use search::Query;
pub(crate) use syntax::{Language, Token};
pub(crate) use typing::Stroke;
pub(crate) use workspace::Workspace;
pub(crate) use wrapping::{Piece, pieces};
