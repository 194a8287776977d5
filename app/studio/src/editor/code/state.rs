//! The code widget's inputs, and what it remembers between frames.

use std::ops::Range;

use egui::ecolor::Hsva;
use egui::{Align, Id, Pos2, Rect};

use super::annotation::Annotator;
use super::grid::{CodeStyle, Rows};
use crate::edit::{Buffer, Number, Selection};

/// What the widget remembers about one buffer.
#[derive(Default)]
pub(crate) struct View {
    /// The caret is to be scrolled into view: only just, or to the middle.
    pub(super) reveal: Option<Option<Align>>,
    pub(super) pointer: Pointer,
    pub(super) tuning: Tuning,
    pub(super) rows: Rows,
    /// Where moving up or down has left the caret, and the x that it keeps to across shorter rows.
    pub(super) goal: Option<(usize, f32)>,
    /// What an input method is composing.
    pub(super) preedit: String,
    /// The width of the widest line that has been seen, in cells.
    pub(super) width: usize,
    /// The visible part of the scrolled content.
    pub(super) visible: Option<Rect>,
    /// The revision and selection that `brackets` was found for.
    pub(super) seen: Option<(u64, Selection)>,
    pub(super) brackets: Option<[usize; 2]>,
    /// Where chips and notes were last drawn.
    pub(super) chip_rects: Vec<Rect>,
}

impl View {
    /// Call this after moving the caret from outside. If the caret is not visible, its line is scrolled to the middle.
    pub(crate) fn reveal(&mut self) {
        self.reveal = Some(Some(Align::Center));
    }

    /// Opens the picker for the colour at the caret, or for the nearest on its line.
    pub(crate) fn pick_colour(&mut self) {
        self.tuning.is_asked = true;
    }
}

pub(crate) struct Code<'a> {
    /// The id that holds the keyboard focus.
    pub id: Id,
    pub label: &'a str,
    pub buffer: &'a mut Buffer,
    pub view: &'a mut View,
    pub annotators: &'a [&'a dyn Annotator],
    pub is_read_only: bool,
    pub style: CodeStyle,
}

/// The state of selecting with the mouse.
#[derive(Default)]
pub(super) struct Pointer {
    /// When and where the button last went down, and how many times in a row.
    pub press: Option<(f64, Pos2, u32)>,
    /// The unit that a drag selects by, and the range that it began with.
    pub drag: Option<(Unit, Range<usize>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Character,
    Word,
    Line,
}

/// The state of dragging a number or picking a colour.
#[derive(Default)]
pub(super) struct Tuning {
    pub drag: Option<Drag>,
    pub picker: Option<Picker>,
    /// What a drag or a click would change, or is changing.
    pub target: Option<Range<usize>>,
    /// The colour at the caret is to be picked.
    pub is_asked: bool,
}

pub(super) struct Drag {
    /// The number as it was when the drag began.
    pub number: Number,
    pub places: Range<usize>,
    /// Any other change of the text ends the drag.
    pub revision: u64,
    /// The last frame of the drag. A frame in which the text is not shown ends the drag.
    pub frame: u64,
    pub pointer: f32,
    pub distance: f64,
    pub is_fine: bool,
}

pub(super) struct Picker {
    pub line: usize,
    /// Where the type's name starts in its line.
    pub character: usize,
    pub revision: u64,
    /// The colour is kept as HSV, so that it keeps its hue through greys.
    pub colour: Hsva,
    pub brightness: f64,
    /// The click that has opened the picker must not close it.
    pub is_new: bool,
}
