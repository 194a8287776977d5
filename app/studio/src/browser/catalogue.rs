//! The entries of one folder or bulk export, and those of them that a search finds. Files are read on other threads.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

use egui::Context;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::listing::{self, Entry};
use shadepad_sketch::threads;

/// How often the window shows what a thread has found so far.
const REFRESH: Duration = Duration::from_millis(100);

pub(super) struct Catalogue {
    pub path: PathBuf,
    pub error: Option<Error>,
    /// `None` until they have been listed.
    entries: Option<Arc<[Entry]>>,
    /// For each entry its title if it has one, and otherwise its name.
    titles: Vec<String>,
    /// The indices of the entries to show. Those whose title matches come first, and the others as they are found.
    pub found: Vec<usize>,
    /// How many of them are found by their title.
    pub found_by_title: usize,
    words: Vec<String>,
    /// Dropping a receiver ends its thread.
    listing: Receiver<Listed>,
    search: Option<Receiver<Option<usize>>>,
    context: Context,
}

enum Listed {
    Entries(Result<Arc<[Entry]>>),
    Title(usize, String),
}

impl Catalogue {
    pub(super) fn new(path: PathBuf, context: &Context) -> Self {
        let (sender, listing) = mpsc::channel();
        let (listed, waker) = (path.clone(), context.clone());
        let error = threads::spawn("listing", move || list(&listed, &sender, &waker)).err();
        let (titles, found, found_by_title, words) = Default::default();
        Self {
            path,
            error,
            entries: None,
            titles,
            found,
            found_by_title,
            words,
            listing,
            search: None,
            context: context.clone(),
        }
    }

    /// `None` until they have been listed.
    pub(super) fn entries(&self) -> Option<&[Entry]> {
        self.entries.as_deref()
    }

    pub(super) fn title(&self, index: usize) -> &str {
        &self.titles[index]
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Takes in what the threads have found, and begins another search if the query has changed.
    pub(super) fn update(&mut self, query: &str) {
        let words = Vec::from_iter(query.split_whitespace().map(str::to_lowercase));
        let mut is_stale = words != self.words;
        self.words = words;
        for listed in self.listing.try_iter() {
            match listed {
                Listed::Entries(Ok(entries)) => {
                    self.titles = entries.iter().map(|entry| entry.name.clone()).collect();
                    self.entries = Some(entries);
                    is_stale = true;
                }
                Listed::Entries(Err(error)) => self.error = Some(error),
                Listed::Title(index, title) => self.titles[index] = title,
            }
        }
        if is_stale {
            self.begin_search();
        }
        while let Some(search) = &self.search {
            match search.try_recv() {
                Ok(found) => self.found.extend(found),
                Err(TryRecvError::Empty) => return self.context.request_repaint_after(REFRESH),
                Err(TryRecvError::Disconnected) => self.search = None,
            }
        }
    }

    fn begin_search(&mut self) {
        let Some(entries) = self.entries.clone() else { return };
        let has_words = |index: &usize| {
            let title = self.titles[*index].to_lowercase();
            self.words.iter().all(|word| title.contains(word))
        };
        let others: Vec<usize>;
        (self.found, others) = (0..entries.len()).partition(has_words);
        self.found_by_title = self.found.len();
        let ((sender, results), words) = (mpsc::channel(), self.words.clone());
        let search = move || {
            others.into_iter().try_for_each(|index| sender.send(entries[index].contains_all(&words).then_some(index)))
        };
        self.search = threads::spawn("search", search).ok().map(|_| results);
    }
}

fn list(path: &std::path::Path, sender: &Sender<Listed>, context: &Context) -> Option<()> {
    let entries = listing::list(path).map(Arc::<[Entry]>::from);
    sender.send(Listed::Entries(entries.clone())).ok()?;
    context.request_repaint();
    for (index, entry) in entries.ok()?.iter().enumerate() {
        if let Some(title) = entry.read_title() {
            sender.send(Listed::Title(index, title)).ok()?;
            context.request_repaint_after(REFRESH);
        }
    }
    Some(())
}
