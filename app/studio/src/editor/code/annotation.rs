//! What is shown among the text.

use std::ops::Range;

use egui::Color32;

/// Is asked about each line that is in sight, in every frame.
pub(crate) trait Annotator {
    fn annotate(&self, line: &Line, annotation: &mut Annotation);

    /// The lines that may have chips. One that is too long for them gets a row more.
    fn lines_with_chips(&self) -> Vec<usize> {
        Vec::new()
    }

    /// Lines to mark beside the scroll bar.
    fn landmarks(&self) -> Vec<(usize, Color32)> {
        Vec::new()
    }
}

pub(crate) struct Line {
    /// From 0.
    pub index: usize,
    /// Its places in the buffer, without its line end.
    pub range: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Annotation {
    pub marks: Vec<Mark>,
    /// Behind the whole row.
    pub tint: Option<Color32>,
    pub is_dimmed: bool,
    /// A dot in the gutter.
    pub sign: Option<Color32>,
    /// After the line's end.
    pub note: Option<(String, Color32)>,
    /// The label of a button before the note.
    pub button: Option<String>,
    /// After the line's end, unless it has a note.
    pub chips: Vec<Chip>,
}

/// A value.
pub(crate) struct Chip {
    pub name: String,
    pub value: String,
    pub swatch: Option<Color32>,
    /// How it went, for each component.
    pub curves: Vec<Vec<f32>>,
    pub count: u32,
    pub is_alarming: bool,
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
