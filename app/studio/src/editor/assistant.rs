//! Asks the compiler for completions, hover text, definitions and call signatures, on a separate thread.

use egui::Context;
use shadepad_sketch::assist::{self, SourcePosition};
use shadepad_sketch::request::Request;
use shaderc_core::assist::{Call, Item};

use super::worker::Worker;
use crate::edit::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Completion,
    Hover,
    Definition,
    Call,
}

/// What was asked. It comes back with the reply, so that a late reply can be recognised.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Query {
    pub topic: Topic,
    pub address: Address,
    /// A character offset in the buffer.
    pub place: usize,
}

pub(super) enum Reply {
    Items(Vec<Item>),
    Call(Option<Call>),
}

#[derive(Default)]
pub(super) struct Assistant(Worker<(Query, Reply)>);

impl Assistant {
    /// `request` has the texts as they are now, and `byte` is the query's place.
    pub(super) fn ask(&self, query: Query, request: Request, byte: usize, context: &Context) {
        self.0.start(query.topic as u8, context, move || {
            let reply = query.answer(&request, byte);
            (query, reply)
        });
    }

    pub(super) fn reply(&self) -> Option<(Query, Reply)> {
        self.0.result()
    }
}

impl Query {
    fn answer(&self, request: &Request, byte: usize) -> Reply {
        let position = SourcePosition { file: &self.address.file, tab: self.address.tab.as_deref(), byte };
        let items = match self.topic {
            Topic::Call => {
                return Reply::Call(assist::ask(request, position, |cursor, files| cursor.call(files)).flatten());
            }
            Topic::Completion => assist::ask(request, position, |cursor, files| cursor.completions(files))
                .map(assist::first_of_each_name),
            Topic::Hover | Topic::Definition => assist::ask(request, position, |cursor, files| cursor.meaning(files)),
        };
        Reply::Items(items.unwrap_or_default())
    }
}
