//! The thread that builds, so that the window never waits for a compiler or a driver.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::watcher::Watcher;
use super::{Build, STACK_SIZE};
use crate::dialect::Request;
use crate::fault::{Fault, Result};
use crate::files::Files;
use crate::render::{Cache, Gpu};

/// How often files are looked at where no event tells of them: on network drives, or in a folder that was replaced.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

enum Message {
    Open(Box<Request>),
    Touched(Vec<PathBuf>),
    Stop,
}

pub(crate) struct Reloader(Sender<Message>);

impl Reloader {
    /// Builds `request` now and after every change to its files. `deliver` is given each build and the path it is of.
    pub(crate) fn start(gpu: Gpu, request: Request, deliver: impl Fn(PathBuf, Build) + Send + 'static) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let events = sender.clone();
        let work = move || {
            let mut watcher = Watcher::new(move |paths| _ = events.send(Message::Touched(paths)));
            let (mut cache, mut next) = (Cache::default(), Some(request));
            while let Some(request) = next {
                let mut files = Files::new(&request.include_folders);
                deliver(request.path.clone(), Build::new(&gpu, &request, &mut files, &mut cache));
                watcher.watch(files.into_dependencies());
                next = wait(&messages, &mut watcher, request);
            }
        };
        let thread = std::thread::Builder::new().name("reloader".into()).stack_size(STACK_SIZE).spawn(work);
        thread.map(|_| Self(sender)).map_err(|error| Fault::new(format!("cannot start a thread: {error}")))
    }

    pub(crate) fn open(&self, request: Request) {
        // The thread ends only when it is told to.
        _ = self.0.send(Message::Open(Box::new(request)));
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        _ = self.0.send(Message::Stop);
    }
}

/// Blocks until there is something to build. Whatever piled up during the last build leads to one more, not many.
fn wait(messages: &Receiver<Message>, watcher: &mut Watcher, current: Request) -> Option<Request> {
    // A file may have changed between being read and being watched.
    let (mut is_suspect, mut opened, mut next_poll) = (true, None, Instant::now());
    loop {
        let timeout = if is_suspect || opened.is_some() {
            Duration::ZERO
        } else {
            next_poll.saturating_duration_since(Instant::now())
        };
        match messages.recv_timeout(timeout) {
            Ok(Message::Open(request)) => opened = Some(*request),
            Ok(Message::Touched(paths)) => is_suspect |= watcher.concerns(&paths),
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) if opened.is_some() => return opened,
            Err(RecvTimeoutError::Timeout) => {
                if (is_suspect || watcher.seems_changed()) && watcher.has_changed() {
                    return Some(current);
                }
                (is_suspect, next_poll) = (false, Instant::now() + POLL_INTERVAL);
            }
        }
    }
}
