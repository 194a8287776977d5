//! The marks, notes and values that are shown among the code.

use std::ops::Range;

use egui::Color32;

/// An annotator is asked about each visible line, in every frame.
pub(crate) trait Annotator {
    fn annotate(&self, line: &Line, annotation: &mut Annotation);

    /// The lines that may have chips. A line that is too long for them gets an extra row.
    fn lines_with_chips(&self) -> Vec<usize> {
        Vec::new()
    }

    /// Lines to mark beside the scroll bar.
    fn scrollbar_marks(&self) -> Vec<(usize, Color32)> {
        Vec::new()
    }
}

pub(crate) struct Line {
    /// From 0.
    pub index: usize,
    /// The line's places in the buffer, without its line end.
    pub range: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Annotation {
    pub marks: Vec<Mark>,
    /// The colour behind the whole row.
    pub tint: Option<Color32>,
    pub is_dimmed: bool,
    /// A dot in the gutter.
    pub sign: Option<Color32>,
    /// A message after the line's end.
    pub note: Option<(String, Color32)>,
    /// The label of a button before the note.
    pub button: Option<String>,
    /// Values after the line's end, unless the line has a note.
    pub chips: Vec<Chip>,
}

/// A small box that shows a variable's value.
pub(crate) struct Chip {
    pub name: String,
    pub value: String,
    pub swatch: Option<Color32>,
    /// The value over the iterations, for each component.
    pub curves: Vec<Vec<f32>>,
    pub count: u32,
    pub has_non_finite: bool,
}

pub(crate) struct Mark {
    /// Counted from the line's start.
    pub characters: Range<usize>,
    pub color: Color32,
    pub style: MarkStyle,
}

#[derive(Clone, Copy)]
pub(crate) enum MarkStyle {
    Fill,
    Outline,
    Squiggle,
    /// A thick line below.
    Bar,
}

impl Line {
    /// Marks for those of the sorted `ranges` that lie within this line.
    pub(crate) fn marks(&self, ranges: &[Range<usize>], color: Color32, style: MarkStyle) -> Vec<Mark> {
        /// A minified shader has all its matches on one line.
        const MAX_MARKS: usize = 200;
        let Range { start, end } = self.range;
        let rest = &ranges[ranges.partition_point(|range| range.start < start)..];
        let within = rest.iter().take_while(|range| range.end <= end).take(MAX_MARKS);
        within.map(|range| Mark { characters: range.start - start..range.end - start, color, style }).collect()
    }
}
