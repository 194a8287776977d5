//! Decides when to ask for completions, hover text and call signatures, and shows the replies.

use egui::text::LayoutJob;
use egui::{Align2, Area, Context, Event, Id, Key, Modifiers, Order, Rect, RichText, TextFormat, TextStyle, Ui};
use shadepad_sketch::assist::manifest_completions;
use shadepad_sketch::request::Request;
use shaderc_core::assist::{Call, Item};
use shaderc_core::{Highlighter, Location};

use super::assistant::{Assistant, Query, Reply, Topic};
use super::code::Output;
use super::completion::Completion;
use super::popups::has_rested;
use crate::edit::{Address, Buffer, Document, Language, Workspace};
use crate::theme::{self, code};

/// Further overloads are not shown.
const MAX_OVERLOADS: usize = 6;

#[derive(Default)]
pub(super) struct Help {
    assistant: Assistant,
    /// What a command has asked for at the caret.
    pub requested: Option<Topic>,
    completion: Option<Completion>,
    /// The word under the pointer, in which revision, and what it means once that is known.
    hover: Option<(Query, u64, Vec<Item>)>,
    /// The call that is being typed, and the line that it was last seen on.
    call: Option<(usize, Option<Call>)>,
    /// The characters typed in this frame.
    typed: String,
}

impl Help {
    pub(super) fn dismiss(&mut self) {
        self.completion = None;
        self.hover = None;
        self.call = None;
    }

    pub(super) fn hovered(&self) -> &[Item] {
        self.hover.as_ref().map_or(&[], |(.., items)| items)
    }

    /// Takes the replies about a document. Returns the locations of a definition that the user has asked to go to.
    pub(super) fn take_replies(&mut self, context: &Context, address: &Address) -> Vec<Location> {
        let mut definitions = Vec::new();
        while let Some((query, reply)) = self.assistant.reply() {
            if query.address != *address {
                continue;
            }
            context.request_repaint();
            match (query.topic, reply) {
                (_, Reply::Call(None)) => self.call = None,
                (_, Reply::Call(found)) => self.call = self.call.take().map(|(line, _)| (line, found)),
                (Topic::Completion, Reply::Items(items)) => {
                    if let Some(completion) = &mut self.completion
                        && completion.start == query.place
                    {
                        completion.items = items;
                    }
                }
                (Topic::Hover, Reply::Items(items)) => {
                    if let Some((asked, _, meaning)) = &mut self.hover
                        && *asked == query
                    {
                        *meaning = items;
                    }
                }
                (_, Reply::Items(items)) => definitions = items.into_iter().filter_map(|item| item.location).collect(),
            }
        }
        definitions
    }

    /// Call this before the code is shown, so that it can consume the keys that are meant for a popup.
    pub(super) fn handle_keys(&mut self, ui: &Ui, buffer: &mut Buffer) {
        let text = |event: &Event| if let Event::Text(text) = event { text.parse::<char>().ok() } else { None };
        self.typed = ui.input(|input| input.events.iter().filter_map(text).collect());
        self.completion.take_if(|completion| !completion.handle_keys(ui, buffer));
        if matches!(self.call, Some((_, Some(_))))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        {
            self.call = None;
        }
    }

    /// Call this after the code is shown. Returns whether a click on a completion has taken the focus from the code.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        front: usize,
        output: &Output,
        request: &Request,
    ) -> bool {
        self.requested.take_if(|topic| *topic == Topic::Completion && workspace.documents[front].is_library());
        self.completion.take_if(|_| workspace.documents[front].is_library());
        let Document { address, buffer, .. } = &mut workspace.documents[front];
        let is_clicked = self.completion.take_if(|completion| completion.show(ui, output.caret, buffer)).is_some();
        let is_ctrl_click = output.response.clicked() && ui.input(|input| input.modifiers.command);
        let requested = self.requested.take().or(is_ctrl_click.then_some(Topic::Definition));
        let typed = if output.response.has_focus() && output.was_used {
            std::mem::take(&mut self.typed)
        } else {
            String::new()
        };
        let caret = buffer.selection().caret;
        if buffer.language() != Language::Glsl {
            let is_requested = requested == Some(Topic::Completion);
            if self.update_completion(buffer, output, &typed, is_requested).is_some()
                && let Some(completion) = &mut self.completion
            {
                completion.items = manifest_completions(&buffer.text().to_string(), buffer.text().char_to_byte(caret));
                ui.request_repaint();
            }
            self.hover = None;
            return is_clicked;
        }
        let questions = [
            (Topic::Definition, (requested == Some(Topic::Definition)).then_some(caret)),
            (Topic::Completion, self.update_completion(buffer, output, &typed, requested == Some(Topic::Completion))),
            (Topic::Call, self.update_call(ui, buffer, output, &typed)),
            (Topic::Hover, self.update_hover(ui, address, buffer, output)),
        ];
        for (topic, place) in questions {
            let Some(place) = place else { continue };
            let Document { address, buffer, .. } = &workspace.documents[front];
            let mut request = request.clone();
            request.source.unsaved = workspace.unsaved();
            let query = Query { topic, address: address.clone(), place };
            self.assistant.ask(query, request, buffer.text().char_to_byte(place), ui.ctx());
        }
        is_clicked
    }

    /// Opens or closes the list. Returns the place to ask about, if the list is new.
    fn update_completion(
        &mut self,
        buffer: &Buffer,
        output: &Output,
        typed: &str,
        is_requested: bool,
    ) -> Option<usize> {
        let word = buffer.typed_prefix();
        let has_left = !output.response.has_focus() || !buffer.selection().is_empty();
        self.completion.take_if(|completion| has_left || completion.start != word.start);
        let is_name = !word.is_empty() && !buffer.text().char(word.start).is_ascii_digit();
        let line = buffer.text().slice(buffer.place(buffer.line_of(word.end), 0)..word.end);
        let quotes = line.chars().filter(|&it| it == '"').count();
        // In GLSL, quotes hold a path. In a manifest, an opening quote asks for a value.
        let is_typed = match buffer.language() {
            Language::Glsl if quotes > 0 => false,
            _ => typed.ends_with('.') || (typed.ends_with('"') && quotes % 2 == 1) || (!typed.is_empty() && is_name),
        };
        if is_requested || is_typed && self.completion.is_none() {
            self.completion = Some(Completion::new(word.start, !is_typed));
            return Some(word.start);
        }
        if output.was_used
            && let Some(completion) = &mut self.completion
        {
            completion.choose_first();
        }
        None
    }

    /// Shows the signatures of the call that is being typed. Returns the place to ask about, if they may have changed.
    fn update_call(&mut self, ui: &Ui, buffer: &Buffer, output: &Output, typed: &str) -> Option<usize> {
        let caret = buffer.selection().caret;
        let line = buffer.line_of(caret);
        self.call.take_if(|(last_line, _)| !output.response.has_focus() || *last_line != line);
        let has_list = self.completion.as_ref().is_some_and(|completion| completion.is_visible(buffer));
        if !has_list && let Some((_, Some(call))) = &self.call {
            show_call(ui.ctx(), output.caret, call);
        }
        if typed.contains(['(', ',']) || self.call.is_some() && output.was_used {
            self.call.get_or_insert((line, None));
            return Some(caret);
        }
        None
    }

    /// Returns the place to ask about, if the pointer has come to rest on another one or the text has changed.
    fn update_hover(&mut self, ui: &Ui, address: &Address, buffer: &Buffer, output: &Output) -> Option<usize> {
        let place = match output.hovered {
            Some((line, character)) if has_rested(ui) => character.map(|character| buffer.place(line, character)),
            _ => None,
        };
        let Some(place) = place else {
            self.hover = None;
            return None;
        };
        let query = Query { topic: Topic::Hover, address: address.clone(), place };
        if self.hover.as_ref().is_some_and(|(asked, revision, _)| *asked == query && *revision == buffer.revision()) {
            return None;
        }
        self.hover = Some((query, buffer.revision(), Vec::new()));
        Some(place)
    }
}

/// Shows a call's signatures above the caret's line, with the current parameter underlined.
fn show_call(context: &Context, caret: Rect, call: &Call) {
    let area = Area::new(Id::unique("call")).order(Order::Foreground).interactable(false).fade_in(false);
    area.pivot(Align2::LEFT_BOTTOM).fixed_pos(caret.left_top() - egui::vec2(40.0, 2.0)).show(context, |ui| {
        code::popup().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let fitting =
                call.overloads.iter().filter(|item| item.parameters.len() > call.argument || call.argument == 0);
            for item in fitting.take(MAX_OVERLOADS / 2) {
                declaration(ui, item, Some(call.argument));
            }
        });
    });
}

/// Fills a tooltip.
pub(super) fn describe(ui: &mut Ui, items: &[Item]) {
    for item in items.iter().take(MAX_OVERLOADS) {
        declaration(ui, item, None);
    }
    if let Some(description) = items.first().and_then(|item| item.description.as_ref()) {
        ui.label(RichText::new(description).color(theme::TEXT));
    }
}

fn declaration(ui: &mut Ui, item: &Item, argument: Option<usize>) {
    let (font, active) =
        (TextStyle::Monospace.resolve(ui.style()), argument.and_then(|index| item.parameters.get(index)));
    let (mut job, mut end) = (LayoutJob::default(), 0);
    for (bytes, class) in Highlighter::default().line(&item.declaration) {
        let mut format = TextFormat::simple(font.clone(), code::color(class));
        job.append(&item.declaration[std::mem::replace(&mut end, bytes.end)..bytes.start], 0.0, format.clone());
        if active.is_some_and(|active| active.contains(&bytes.start)) {
            format.underline = egui::Stroke::new(1.5, theme::ACCENT);
        }
        job.append(&item.declaration[bytes], 0.0, format);
    }
    ui.add(egui::Label::new(job).wrap_mode(if argument.is_some() {
        egui::TextWrapMode::Extend
    } else {
        egui::TextWrapMode::Wrap
    }));
}
