//! When the editor asks the assistant, and how it shows the replies.

use egui::text::LayoutJob;
use egui::{Align2, Area, Context, Event, Id, Order, Rect, RichText, TextFormat, TextStyle, Ui};
use shadepad_sketch::request::{Request, SketchSource};
use shaderc_core::Highlighter;
use shaderc_core::assist::{Call, Item};

use super::Editor;
use super::assistant::{Assistant, Inquiry, Reply, Topic};
use super::code::Output;
use super::completion::{Completion, stem};
use crate::edit::{Language, Selection};
use crate::theme::{self, code};

/// More overloads than this are not spelled out.
const MOST_OVERLOADS: usize = 6;

#[derive(Default)]
pub(super) struct Help {
    assistant: Assistant,
    /// What a command has asked for, about the caret.
    pub wish: Option<Topic>,
    completion: Option<Completion>,
    /// The word under the pointer, in which revision, and what it means once that is known.
    hover: Option<(Inquiry, u64, Vec<Item>)>,
    /// The call that is being typed, and the line that it was last seen on.
    call: Option<(usize, Option<Call>)>,
    /// In this frame.
    typed: String,
}

impl Help {
    pub(super) fn dismiss(&mut self) {
        (self.completion, self.hover, self.call) = (None, None, None);
    }

    pub(super) fn hovered(&self) -> &[Item] {
        self.hover.as_ref().map_or(&[], |(.., items)| items)
    }
}

impl Editor {
    /// Comes before the code, to take the keys that are meant for a list.
    pub(super) fn prepare_help(&mut self, ui: &Ui, front: usize) {
        while let Some((inquiry, reply)) = self.help.assistant.reply() {
            if inquiry.address == self.workspace.documents[front].address {
                self.take_reply(&inquiry, reply);
                ui.ctx().request_repaint();
            }
        }
        let text = |event: &Event| if let Event::Text(text) = event { text.parse::<char>().ok() } else { None };
        self.help.typed = ui.input(|input| input.events.iter().filter_map(text).collect());
        let buffer = &mut self.workspace.documents[front].buffer;
        self.help.completion.take_if(|completion| !completion.follow_keys(ui, buffer));
        let is_shown = |(_, call): &mut (usize, Option<Call>)| call.is_some();
        self.help.call.take_if(|call| {
            is_shown(call) && ui.input_mut(|input| input.consume_key(Default::default(), egui::Key::Escape))
        });
    }

    fn take_reply(&mut self, inquiry: &Inquiry, reply: Reply) {
        let Help { completion, hover, call, .. } = &mut self.help;
        match (inquiry.topic, reply) {
            (_, Reply::Call(found)) => *call = call.take().filter(|_| found.is_some()).map(|(line, _)| (line, found)),
            (Topic::Completion, Reply::Items(items)) => {
                if let Some(completion) = completion.as_mut().filter(|completion| completion.start == inquiry.place) {
                    completion.items = items;
                }
            }
            (Topic::Hover, Reply::Items(items)) => {
                if let Some((.., meaning)) = hover.as_mut().filter(|(asked, ..)| asked == inquiry) {
                    *meaning = items;
                }
            }
            (_, Reply::Items(items)) => {
                let went =
                    items.iter().filter_map(|item| item.location.as_ref()).any(|place| self.go_to(place).is_some());
                self.wants_focus |= went;
            }
        }
    }

    /// Comes after the code.
    pub(super) fn show_help(&mut self, ui: &Ui, front: usize, output: &Output, request: &Request) {
        let document = &mut self.workspace.documents[front];
        if document.buffer.language() != Language::Glsl {
            return self.help.dismiss();
        }
        if self
            .help
            .completion
            .as_ref()
            .is_some_and(|completion| completion.show(ui, output.caret, &mut document.buffer))
        {
            (self.help.completion, self.wants_focus) = (None, true);
        }
        let is_ctrl_click = output.response.clicked() && ui.input(|input| input.modifiers.command);
        let wish = self.help.wish.take().or(is_ctrl_click.then_some(Topic::Definition));
        let (help, buffer) = (&mut self.help, &mut document.buffer);
        let (Selection { caret, .. }, word) = (buffer.selection(), stem(buffer));
        let (has_focus, line) = (output.response.has_focus(), buffer.line_of(caret));
        let typed = if has_focus && output.was_used { std::mem::take(&mut help.typed) } else { String::new() };
        let mut asked = Vec::from_iter(wish.filter(|&topic| topic == Topic::Definition).map(|topic| (topic, caret)));

        help.completion
            .take_if(|completion| !has_focus || completion.start != word.start || !buffer.selection().is_empty());
        let is_name =
            !buffer.text().get_char(word.start).is_some_and(|first| !word.is_empty() && first.is_ascii_digit());
        let is_typed = typed.ends_with('.') || !typed.is_empty() && !word.is_empty() && is_name;
        if wish == Some(Topic::Completion) || is_typed && help.completion.is_none() {
            help.completion = Some(Completion::new(word.start, !is_typed));
            asked.push((Topic::Completion, word.start));
        }
        help.completion.iter_mut().filter(|_| output.was_used).for_each(Completion::choose_first);

        help.call.take_if(|(was, _)| !has_focus || *was != line);
        if typed.contains(['(', ',']) || help.call.is_some() && output.was_used {
            help.call.get_or_insert((line, None));
            asked.push((Topic::Call, caret));
        }
        let has_list = help.completion.as_ref().is_some_and(|completion| completion.is_visible(buffer));
        if let Some((_, Some(call))) = help.call.as_ref().filter(|_| !has_list) {
            show_call(ui.ctx(), output.caret, call);
        }

        let pointed_at = output
            .hovered
            .filter(|_| super::popups::has_rested(ui))
            .and_then(|(line, character)| Some(buffer.place(line, character?)));
        let inquiry = |(topic, place)| Inquiry { topic, address: document.address.clone(), place };
        let hover = pointed_at.map(|place| (inquiry((Topic::Hover, place)), buffer.revision()));
        if help.hover.as_ref().map(|(asked, revision, _)| (asked, revision))
            != hover.as_ref().map(|(asked, revision)| (asked, revision))
        {
            asked.extend(pointed_at.map(|place| (Topic::Hover, place)));
            help.hover = hover.map(|(asked, revision)| (asked, revision, Vec::new()));
        }
        for inquiry in Vec::from_iter(asked.into_iter().map(inquiry)) {
            let byte = self.workspace.documents[front].buffer.text().char_to_byte(inquiry.place);
            self.help.assistant.ask(
                inquiry,
                Request {
                    source: SketchSource { unsaved: self.workspace.unsaved(), ..request.source.clone() },
                    ..request.clone()
                },
                byte,
                ui.ctx(),
            );
        }
    }
}

/// Over the caret's line, with the parameter that is being written underlined.
fn show_call(context: &Context, caret: Rect, call: &Call) {
    let area = Area::new(Id::unique("call")).order(Order::Foreground).interactable(false).fade_in(false);
    area.pivot(Align2::LEFT_BOTTOM).fixed_pos(caret.left_top() - egui::vec2(40.0, 2.0)).show(context, |ui| {
        code::popup().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let fitting =
                call.overloads.iter().filter(|item| item.parameters.len() > call.argument || call.argument == 0);
            fitting.take(MOST_OVERLOADS / 2).for_each(|item| declaration(ui, item, Some(call.argument)));
        });
    });
}

/// For a tooltip.
pub(super) fn describe(ui: &mut Ui, items: &[Item]) {
    items.iter().take(MOST_OVERLOADS).for_each(|item| declaration(ui, item, None));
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
