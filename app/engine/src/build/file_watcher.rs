//! A thread that reads files again whenever they change.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use shadepad_sketch::error::Result;
use shadepad_sketch::files::{Dependencies, Files};
use shadepad_sketch::threads;

use super::watcher::Watcher;

/// How long a build that is under way may hold up quitting.
const LONGEST_SHUTDOWN: Duration = Duration::from_secs(5);

/// Watches one file, which need not exist.
pub struct FileWatcher(Reloader<PathBuf>);

impl FileWatcher {
    /// Calls `changed` now and after every change to the file, on another thread.
    pub fn new(path: PathBuf, polls: bool, changed: impl Fn() + Send + 'static) -> Result<Self> {
        let read = move |path: &PathBuf| {
            let mut files = Files::default();
            // Reading the file is what gets it watched. Whoever answers `changed` reads it again and reports errors.
            _ = files.source(path);
            changed();
            files.dependencies().clone()
        };
        Reloader::start(polls, path, read).map(Self)
    }

    /// Watches another file instead, and calls `changed` for it.
    pub fn open(&self, path: PathBuf) {
        self.0.open(path);
    }
}

enum Message<T> {
    Open(T),
    Touched(notify::Event),
    Stop,
}

/// Runs a function on a request of type `T`, and again whenever a file that the function has read changes.
pub(super) struct Reloader<T> {
    sender: Sender<Message<T>>,
    thread: JoinHandle<()>,
}

impl<T: Send + 'static> Reloader<T> {
    pub(super) fn start(
        polls: bool,
        first: T,
        mut load: impl FnMut(&T) -> Dependencies + Send + 'static,
    ) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let events = sender.clone();
        let work = move || {
            let mut watcher = Watcher::new(polls, move |event| _ = events.send(Message::Touched(event)));
            let mut next = Some(first);
            while let Some(request) = next {
                watcher.watch(load(&request));
                next = wait(&messages, &mut watcher, request);
            }
        };
        Ok(Self { sender, thread: threads::spawn("reloader", work)? })
    }

    pub(super) fn open(&self, request: T) {
        // The thread ends only when it is told to.
        _ = self.sender.send(Message::Open(request));
    }
}

/// A driver may crash if the process ends while another thread is inside it, even if only to free a device.
impl<T> Drop for Reloader<T> {
    fn drop(&mut self) {
        _ = self.sender.send(Message::Stop);
        let began = Instant::now();
        while !self.thread.is_finished() && began.elapsed() < LONGEST_SHUTDOWN {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Blocks until there is something to build. Whatever piled up during the last build leads to one more, not many.
fn wait<T>(messages: &Receiver<Message<T>>, watcher: &mut Watcher, current: T) -> Option<T> {
    let mut opened = None;
    loop {
        let timeout =
            if opened.is_some() { Duration::ZERO } else { watcher.due.saturating_duration_since(Instant::now()) };
        match messages.recv_timeout(timeout) {
            Ok(Message::Open(request)) => opened = Some(request),
            Ok(Message::Touched(event)) => watcher.notice(&event),
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) if opened.is_some() => return opened,
            Err(RecvTimeoutError::Timeout) if watcher.has_changed() => return Some(current),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn its_thread_has_let_go_of_everything_when_it_is_dropped() {
        let held = Arc::new(());
        let copy = Arc::clone(&held);
        drop(FileWatcher::new("absent".into(), false, move || _ = Arc::strong_count(&copy)).unwrap());
        assert_eq!(Arc::strong_count(&held), 1);
    }
}
