//! Shows the WGSL that was generated from the GLSL. Each view highlights the lines that match the other's caret.

use std::sync::Arc;

use egui::{ComboBox, Id, RichText, Ui};
use shadepad_sketch::plan::{LinkedPass, Plan, is_user_defined};
use shaderc_core::{Location, Program};

use super::code::{Annotation, Annotator, Code, CodeStyle, Line, View};
use crate::edit::{Buffer, Language, Selection};
use crate::theme::{self, code};

pub(super) struct Wgsl {
    /// The pass that is shown, by name.
    pass: String,
    /// The build and the pass that `buffer` is from.
    shown: Option<(Arc<Plan>, String)>,
    buffer: Buffer,
    view: View,
    /// For each line, the user's statement that it was made from.
    origins: Vec<Option<Location>>,
    /// The lines that come from the line of the GLSL's caret.
    highlighted: Vec<usize>,
    /// The GLSL that `highlighted` was found for: its title, and the line of its caret.
    glsl_caret: Option<(String, usize)>,
}

impl Default for Wgsl {
    fn default() -> Self {
        Self {
            pass: String::new(),
            shown: None,
            buffer: Buffer::new("", Language::Wgsl),
            view: View::default(),
            origins: Vec::new(),
            highlighted: Vec::new(),
            glsl_caret: None,
        }
    }
}

/// The GLSL document beside the WGSL.
pub(super) struct GlslDocument<'a> {
    pub title: String,
    /// The caret's line, from 0.
    pub line: usize,
    /// Whether a source's name refers to this document.
    pub is_named: &'a dyn Fn(&str) -> bool,
}

impl Wgsl {
    pub(super) fn id() -> Id {
        Id::unique("wgsl")
    }

    /// If the user has moved the caret in the WGSL, returns the matching location in the GLSL.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        plan: &Arc<Plan>,
        glsl: &GlslDocument,
        is_out_of_date: bool,
        style: CodeStyle,
    ) -> Option<Location> {
        let passes = Vec::from_iter(plan.all_passes.iter().filter(|pass| is_user_defined(&pass.desc.name)));
        let has_glsl = |pass: &LinkedPass| pass.desc.sources().any(|source| (glsl.is_named)(&source.name));
        let mut pass = *passes.iter().find(|pass| pass.desc.name == self.pass).or(passes.last())?;
        if self.glsl_caret.as_ref().is_none_or(|(title, _)| *title != glsl.title) && !has_glsl(pass) {
            pass = passes.iter().find(|pass| has_glsl(pass)).unwrap_or(&pass);
        }
        self.pass.clone_from(&pass.desc.name);
        let is_new = self.load(plan, pass);
        let caret = Some((glsl.title.clone(), glsl.line));
        if std::mem::replace(&mut self.glsl_caret, caret) != self.glsl_caret || is_new {
            self.highlight(glsl, !ui.memory(|memory| memory.has_focus(Self::id())));
        }
        theme::code::header(style.is_overlay)
            .show(ui, |ui| ui.horizontal(|ui| self.header(ui, &passes, is_out_of_date)));

        let annotators: [&dyn Annotator; 1] = [&Origins { origins: &self.origins, highlighted: &self.highlighted }];
        let (buffer, view) = (&mut self.buffer, &mut self.view);
        let code = Code {
            id: Self::id(),
            label: "Generated WGSL",
            buffer,
            view,
            annotators: &annotators,
            is_read_only: true,
            style,
        };
        if !code.show(ui).was_used {
            return None;
        }
        self.origins.get(self.buffer.line_of(self.buffer.selection().caret))?.clone()
    }

    fn header(&mut self, ui: &mut Ui, passes: &[&LinkedPass], is_out_of_date: bool) {
        ui.label(theme::section("WGSL"));
        if passes.len() > 1 {
            let menu = ComboBox::from_id_salt("pass").selected_text(&self.pass).show_ui(ui, |ui| {
                for pass in passes {
                    ui.selectable_value(&mut self.pass, pass.desc.name.clone(), &pass.desc.name);
                }
            });
            menu.response.accessible_name("Pass");
        }
        if is_out_of_date {
            ui.add(
                egui::Label::new(RichText::new("of the last version that worked").small().color(theme::DIM)).truncate(),
            );
        }
        ui.take_available_width();
    }

    /// Returns whether the text was replaced.
    fn load(&mut self, plan: &Arc<Plan>, pass: &LinkedPass) -> bool {
        let is_new = self.shown.as_ref().is_none_or(|(shown, pass)| !Arc::ptr_eq(shown, plan) || *pass != self.pass);
        if is_new {
            self.shown = Some((Arc::clone(plan), self.pass.clone()));
            self.buffer = Buffer::new(&pass.program.wgsl, Language::Wgsl);
            self.origins = origins(&pass.program);
        }
        is_new
    }

    fn highlight(&mut self, glsl: &GlslDocument, scrolls: bool) {
        let is_from_caret = |place: &Location| place.line as usize == glsl.line + 1 && (glsl.is_named)(&place.file);
        self.highlighted =
            (0..self.origins.len()).filter(|&line| self.origins[line].as_ref().is_some_and(is_from_caret)).collect();
        if scrolls && let Some(&first) = self.highlighted.first() {
            self.buffer.select(Selection::at(self.buffer.place(first, 0)));
            self.view.reveal();
        }
    }
}

/// A line that is blank or only closes a block belongs to no statement.
fn origins(program: &Program) -> Vec<Option<Location>> {
    let mut end = 0;
    let origin = |line: &str| {
        end += line.len();
        let place = program.locate(end - line.trim_start().len());
        place.filter(|place| is_user_defined(&place.file) && !matches!(line.trim(), "" | "}"))
    };
    program.wgsl.split_inclusive('\n').map(origin).collect()
}

struct Origins<'a> {
    origins: &'a [Option<Location>],
    highlighted: &'a [usize],
}

impl Annotator for Origins<'_> {
    /// What the compiler or the dialect has added is dimmed.
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        annotation.is_dimmed = self.origins.get(line.index).is_none_or(Option::is_none);
        annotation.tint = self.highlighted.binary_search(&line.index).ok().map(|_| code::LINKED_LINE);
    }
}

/// Highlights the GLSL's line while the caret is in the WGSL.
pub(super) struct Linked(pub Option<usize>);

impl Annotator for Linked {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        if self.0 == Some(line.index) {
            annotation.tint = Some(code::LINKED_LINE);
        }
    }
}
