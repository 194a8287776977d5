//! The WGSL that was made from the GLSL. Each follows the other's caret.

use std::sync::Arc;

use egui::{ComboBox, Id, RichText, Ui};
use shadepad_sketch::plan::{Plan, Step, is_users};
use shaderc_core::{Location, Program};

use super::code::{Annotation, Annotator, Code, Line, Look, View};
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
    lit: Vec<usize>,
    /// The GLSL that was followed last: its title, and the line of its caret.
    followed: Option<(String, usize)>,
}

impl Default for Wgsl {
    fn default() -> Self {
        let (pass, shown, view, origins, lit, followed) = Default::default();
        Self { pass, shown, buffer: Buffer::new("", Language::Wgsl), view, origins, lit, followed }
    }
}

/// The GLSL beside it.
pub(super) struct Beside<'a> {
    pub title: String,
    /// Of the caret, from 0.
    pub line: usize,
    /// Whether a source's name means it.
    pub is_named: &'a dyn Fn(&str) -> bool,
}

impl Wgsl {
    pub(super) fn id() -> Id {
        Id::unique("wgsl")
    }

    /// Gives the place in the GLSL that the user has gone to here.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        plan: &Arc<Plan>,
        glsl: &Beside,
        is_stale: bool,
        look: Look,
    ) -> Option<Location> {
        let steps = Vec::from_iter(plan.steps.iter().filter(|step| is_users(&step.pass.name)));
        let has_glsl = |step: &Step| step.pass.sources().any(|source| (glsl.is_named)(&source.name));
        let mut step = *steps.iter().find(|step| step.pass.name == self.pass).or(steps.last())?;
        if self.followed.as_ref().is_none_or(|(title, _)| *title != glsl.title) && !has_glsl(step) {
            step = steps.iter().find(|step| has_glsl(step)).unwrap_or(&step);
        }
        self.pass.clone_from(&step.pass.name);
        let is_new = self.load(plan, step);
        let caret = Some((glsl.title.clone(), glsl.line));
        if std::mem::replace(&mut self.followed, caret) != self.followed || is_new {
            self.light(glsl, !ui.memory(|memory| memory.has_focus(Self::id())));
        }
        theme::code::header(look.is_overlay).show(ui, |ui| ui.horizontal(|ui| self.header(ui, &steps, is_stale)));

        let annotators: [&dyn Annotator; 1] = [&Origins { origins: &self.origins, lit: &self.lit }];
        let (buffer, view) = (&mut self.buffer, &mut self.view);
        let code = Code {
            id: Self::id(),
            label: "Generated WGSL",
            buffer,
            view,
            annotators: &annotators,
            is_read_only: true,
            look,
        };
        let was_used = code.show(ui).was_used;
        self.origins.get(self.buffer.line_of(self.buffer.selection().caret)).filter(|_| was_used)?.clone()
    }

    fn header(&mut self, ui: &mut Ui, steps: &[&Step], is_stale: bool) {
        ui.label(theme::section("WGSL"));
        if steps.len() > 1 {
            let menu = ComboBox::from_id_salt("pass").selected_text(&self.pass).show_ui(ui, |ui| {
                for step in steps {
                    ui.selectable_value(&mut self.pass, step.pass.name.clone(), &step.pass.name);
                }
            });
            menu.response.accessible_name("Pass");
        }
        if is_stale {
            ui.add(
                egui::Label::new(RichText::new("of the last version that worked").small().color(theme::DIM)).truncate(),
            );
        }
        ui.take_available_width();
    }

    /// Says whether anything was new.
    fn load(&mut self, plan: &Arc<Plan>, step: &Step) -> bool {
        let is_new = self.shown.as_ref().is_none_or(|(shown, pass)| !Arc::ptr_eq(shown, plan) || *pass != self.pass);
        if is_new {
            self.shown = Some((Arc::clone(plan), self.pass.clone()));
            (self.buffer, self.origins) = (Buffer::new(&step.program.wgsl, Language::Wgsl), origins(&step.program));
        }
        is_new
    }

    fn light(&mut self, glsl: &Beside, scrolls: bool) {
        let is_from_caret = |place: &Location| place.line as usize == glsl.line + 1 && (glsl.is_named)(&place.file);
        self.lit =
            (0..self.origins.len()).filter(|&line| self.origins[line].as_ref().is_some_and(is_from_caret)).collect();
        if let Some(&first) = self.lit.first().filter(|_| scrolls) {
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
        place.filter(|place| is_users(&place.file) && !matches!(line.trim(), "" | "}"))
    };
    program.wgsl.split_inclusive('\n').map(origin).collect()
}

struct Origins<'a> {
    origins: &'a [Option<Location>],
    lit: &'a [usize],
}

impl Annotator for Origins<'_> {
    /// What the compiler or the dialect has added is dimmed.
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        annotation.is_dimmed = self.origins.get(line.index).is_none_or(Option::is_none);
        annotation.tint = self.lit.binary_search(&line.index).ok().map(|_| code::LINKED_LINE);
    }
}

/// Lights the GLSL's line while the caret is in the WGSL.
pub(super) struct Linked(pub Option<usize>);

impl Annotator for Linked {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        if self.0 == Some(line.index) {
            annotation.tint = Some(code::LINKED_LINE);
        }
    }
}
