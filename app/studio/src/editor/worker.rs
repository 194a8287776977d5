//! A thread for work that the editor must not wait for.

use std::sync::mpsc::{self, Receiver, Sender};

use egui::Context;
use shadepad_sketch::threads;

struct Job<T> {
    /// Of several waiting jobs with one topic, only the last is still wanted.
    topic: u8,
    work: Box<dyn FnOnce() -> T + Send>,
    context: Context,
}

pub(super) struct Worker<T> {
    jobs: Sender<Job<T>>,
    results: Receiver<T>,
}

impl<T: Send + 'static> Default for Worker<T> {
    fn default() -> Self {
        let ((jobs, inbox), (outbox, results)) = (mpsc::channel::<Job<T>>(), mpsc::channel());
        // If the thread cannot start, no results come, and the editor works without this help.
        _ = threads::spawn("assistant", move || {
            while let Ok(first) = inbox.recv() {
                let mut waiting = Vec::from_iter(std::iter::once(first).chain(inbox.try_iter())).into_iter();
                while let Some(job) = waiting.next() {
                    if waiting.as_slice().iter().all(|later| later.topic != job.topic) {
                        _ = outbox.send((job.work)());
                        job.context.request_repaint();
                    }
                }
            }
        });
        Self { jobs, results }
    }
}

impl<T> Worker<T> {
    pub(super) fn start(&self, topic: u8, context: &Context, work: impl FnOnce() -> T + Send + 'static) {
        _ = self.jobs.send(Job { topic, work: Box::new(work), context: context.clone() });
    }

    pub(super) fn result(&self) -> Option<T> {
        self.results.try_recv().ok()
    }
}
