//! Asks the compiler for completions, hover text, definitions and call signatures, on a separate thread.

use std::sync::mpsc::{self, Receiver, Sender};

use egui::Context;
use shadepad_sketch::assist::{self, SourcePosition};
use shadepad_sketch::request::Request;
use shadepad_sketch::threads;
use shaderc_core::assist::{Call, Item};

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

struct Job {
    query: Query,
    request: Request,
    byte: usize,
    context: Context,
}

pub(super) struct Assistant {
    jobs: Sender<Job>,
    replies: Receiver<(Query, Reply)>,
}

impl Default for Assistant {
    fn default() -> Self {
        let ((jobs, inbox), (outbox, replies)) = (mpsc::channel::<Job>(), mpsc::channel());
        // If the thread cannot start, no replies come, and the editor works without this help.
        _ = threads::spawn("assistant", move || {
            while let Ok(first) = inbox.recv() {
                let waiting = Vec::from_iter(std::iter::once(first).chain(inbox.try_iter()));
                for (index, job) in waiting.iter().enumerate() {
                    // Of several jobs on one topic, only the last is still wanted.
                    if waiting[index + 1..].iter().all(|later| later.query.topic != job.query.topic) {
                        _ = outbox.send((job.query.clone(), job.run()));
                        job.context.request_repaint();
                    }
                }
            }
        });
        Self { jobs, replies }
    }
}

impl Assistant {
    /// `request` has the texts as they are now, and `byte` is the query's place.
    pub(super) fn ask(&self, query: Query, request: Request, byte: usize, context: &Context) {
        _ = self.jobs.send(Job { query, request, byte, context: context.clone() });
    }

    pub(super) fn reply(&self) -> Option<(Query, Reply)> {
        self.replies.try_recv().ok()
    }
}

impl Job {
    fn run(&self) -> Reply {
        let Query { topic, address, .. } = &self.query;
        let position = SourcePosition { file: &address.file, tab: address.tab.as_deref(), byte: self.byte };
        let items = match topic {
            Topic::Call => {
                return Reply::Call(assist::ask(&self.request, position, |cursor, files| cursor.call(files)).flatten());
            }
            Topic::Completion => assist::ask(&self.request, position, |cursor, files| cursor.completions(files))
                .map(assist::first_of_each_name),
            Topic::Hover | Topic::Definition => {
                assist::ask(&self.request, position, |cursor, files| cursor.meaning(files))
            }
        };
        Reply::Items(items.unwrap_or_default())
    }
}
