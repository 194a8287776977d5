//! The dialog that asks for the name of a new control.

use egui::{Context, RichText};
use shadepad_sketch::plan::Plan;
use shaderc_core::Tokens;

use crate::edit::{Address, Document, Extraction, Workspace, is_name};
use crate::widgets::{Prompt, Reply};

pub(super) struct Naming {
    address: Address,
    /// The buffer's revision, to which the extraction's places refer.
    revision: u64,
    extraction: Extraction,
    /// `None` until the dialog is first shown.
    prompt: Option<Prompt>,
}

impl Naming {
    pub(super) fn new(address: Address, revision: u64, extraction: Extraction) -> Self {
        Self { address, revision, extraction, prompt: None }
    }

    /// Makes the edit once a name is accepted. Returns whether the dialog stays open.
    pub(super) fn show(&mut self, context: &Context, workspace: &mut Workspace, plan: Option<&Plan>) -> bool {
        let is_current = |it: &&Document| it.address == self.address && it.buffer.revision() == self.revision;
        let Some(document) = workspace.documents.iter().find(is_current) else { return false };
        let prompt = self.prompt.get_or_insert_with(|| {
            let name = self.extraction.likely_name(&document.buffer, |name| !is_in_use(name, workspace, plan));
            Prompt::new("Make a control", "Name of the control", "Make it", &name)
        });
        let reply = prompt.show_with_preview(context, |ui, name| {
            ui.label(RichText::new(format!("#define {name} {}", self.extraction.value)).monospace());
        });
        let Some(Reply::Accepted(name)) = &reply else { return reply.is_none() };
        if !is_name(name) {
            prompt.refusal = Some(format!("`{name}` cannot be a name in GLSL"));
        } else if is_in_use(name, workspace, plan) {
            prompt.refusal = Some(format!("the sketch already has a `{name}`"));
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
    let mut sources = plan.into_iter().flat_map(|plan| &plan.all_passes).flat_map(|pass| pass.desc.sources());
    workspace.documents.iter().any(|document| has_name(&document.buffer.text().to_string()))
        || sources.any(|source| has_name(&source.text))
}
