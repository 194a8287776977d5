//! The dialog that asks for the name of a new control.

use egui::{Context, RichText};
use shadepad_sketch::plan::Plan;
use shaderc_core::Tokens;

use crate::edit::{Address, Document, Extraction, Workspace, is_name};
use crate::theme;
use crate::widgets::{answer_field, answers, modal, select_all};

pub(super) struct Naming {
    address: Address,
    /// The buffer's revision, to which the extraction's places refer.
    revision: u64,
    extraction: Extraction,
    /// `None` until the dialog is first shown.
    name: Option<String>,
    refusal: Option<String>,
}

impl Naming {
    pub(super) fn new(address: Address, revision: u64, extraction: Extraction) -> Self {
        Self { address, revision, extraction, name: None, refusal: None }
    }

    /// Makes the edit once a name is accepted. Returns whether the dialog stays open.
    pub(super) fn show(&mut self, context: &Context, workspace: &mut Workspace, plan: Option<&Plan>) -> bool {
        let is_current = |it: &&Document| it.address == self.address && it.buffer.revision() == self.revision;
        let Some(document) = workspace.documents.iter().find(is_current) else { return false };
        let is_new = self.name.is_none();
        let name = self.name.get_or_insert_with(|| {
            self.extraction.likely_name(&document.buffer, |name| !is_in_use(name, workspace, plan))
        });
        let shown = modal(context, "name a control", |ui| {
            ui.label(theme::heading("Make a control"));
            ui.label(RichText::new(format!("#define {} {}", name.trim(), self.extraction.value)).monospace());
            let is_entered = answer_field(ui, "Name of the control", name, self.refusal.as_deref(), is_new);
            answers(ui, [("Make it", true), ("Cancel", false)], false).or(is_entered.then_some(true))
        });
        if is_new {
            select_all(context, name);
        }
        if shown.inner != Some(true) {
            return shown.inner.is_none() && !shown.should_close();
        }
        let name = name.trim();
        if !is_name(name) {
            self.refusal = Some(format!("`{name}` cannot be a name in GLSL"));
        } else if is_in_use(name, workspace, plan) {
            self.refusal = Some(format!("the sketch already has a `{name}`"));
        } else if let Some(document) = workspace.document(&self.address) {
            self.extraction.apply(&mut document.buffer, name);
            return false;
        }
        true
    }
}

/// A macro would replace every other use of its name, in the user's files and in what a dialect adds.
fn is_in_use(name: &str, workspace: &Workspace, plan: Option<&Plan>) -> bool {
    let has_name = |text: &str| text.contains(name) && Tokens::new(text).any(|token| token.text == name);
    let mut sources = plan.into_iter().flat_map(|plan| &plan.steps).flat_map(|step| step.pass.sources());
    workspace.documents.iter().any(|document| has_name(&document.buffer.text().to_string()))
        || sources.any(|source| has_name(&source.text))
}
