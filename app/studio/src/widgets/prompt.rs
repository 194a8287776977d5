//! A dialog that asks for one line of text.

use egui::{Context, Ui};

use super::modal::{answer_field, answers, modal};
use super::select_all;
use crate::theme;

pub(crate) struct Prompt {
    heading: String,
    label: &'static str,
    /// The label of the button that accepts the text.
    verb: &'static str,
    text: String,
    /// Why the last answer did not work.
    pub refusal: Option<String>,
    is_new: bool,
}

pub(crate) enum Reply {
    /// The text comes without the spaces around it.
    Accepted(String),
    Cancelled,
}

impl Prompt {
    /// `suggestion` is selected at first, so that typing replaces it.
    pub(crate) fn new(heading: impl Into<String>, label: &'static str, verb: &'static str, suggestion: &str) -> Self {
        Self { heading: heading.into(), label, verb, text: suggestion.into(), refusal: None, is_new: true }
    }

    pub(crate) fn show(&mut self, context: &Context) -> Option<Reply> {
        self.show_with_preview(context, |_, _| {})
    }

    /// `preview` shows what the text would come to, above the field.
    pub(crate) fn show_with_preview(
        &mut self,
        context: &Context,
        preview: impl FnOnce(&mut Ui, &str),
    ) -> Option<Reply> {
        let shown = modal(context, "prompt", |ui| {
            ui.label(theme::heading(&self.heading));
            preview(ui, self.text.trim());
            // The first frame of a modal only measures it.
            let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            let is_entered = answer_field(ui, self.label, &mut self.text, self.refusal.as_deref(), takes_focus);
            if takes_focus && let Some(field) = context.memory(|memory| memory.focused()) {
                select_all(context, field, &self.text);
            }
            answers(ui, [(self.verb, true), ("Cancel", false)], false).or(is_entered.then_some(true))
        });
        let is_accepted = shown.inner.or(shown.should_close().then_some(false))?;
        Some(if is_accepted { Reply::Accepted(self.text.trim().into()) } else { Reply::Cancelled })
    }
}
