//! Keeps unsaved text and values in the user's state folder, where they outlive a crash.
//!
//! Each window writes one `NAME.json` and holds a lock on `NAME.lock`. A draft whose lock can be taken has no window.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, built_in};
use shadepad_sketch::project::UnsavedValues;
use shadepad_sketch::threads;

use super::document::{Address, Document};
use super::workspace::Workspace;

const FORMAT: u32 = 1;
/// The pause after each write, which keeps the drag of a number from writing a draft for every frame.
const WRITE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Deserialize, Serialize)]
struct Draft {
    format: u32,
    sketch: PathBuf,
    project: Option<String>,
    /// The text that an untitled sketch began with.
    untitled: Option<String>,
    documents: Vec<Edited>,
    values: Option<UnsavedValues>,
}

#[derive(Deserialize, Serialize)]
struct Edited {
    #[serde(flatten)]
    address: Address,
    /// What the disk held, so that a later change there can be detected.
    base: String,
    text: String,
}

impl Draft {
    /// `None` if nothing is unsaved.
    fn of(workspace: &Workspace, values: Option<&UnsavedValues>) -> Option<Self> {
        let edited = |document: &Document| Edited {
            address: document.address.clone(),
            base: document.base.to_string(),
            text: document.buffer.text().into(),
        };
        let documents = Vec::from_iter(workspace.modified().map(edited));
        if documents.is_empty() && values.is_none() {
            return None;
        }
        let sketch = workspace.sketch.clone();
        let untitled = if built_in::is_untitled(&sketch) { workspace.files.get(&sketch) } else { None };
        let untitled = untitled.map(|stored| stored.text.clone());
        Some(Self {
            format: FORMAT,
            sketch,
            project: workspace.project.clone(),
            untitled,
            documents,
            values: values.cloned(),
        })
    }

    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice::<Self>(&files::Files::default().bytes(path).ok()?)
            .ok()
            .filter(|draft| draft.format == FORMAT)
    }

    fn into_recovered(self) -> Recovered {
        let mut workspace = Workspace::at(self.sketch.clone(), self.project);
        let files = Vec::from_iter(self.documents.iter().map(|edited| edited.address.file.clone()));
        for Edited { address, base, text } in self.documents {
            let mut document = Document::new(address, &base);
            document.buffer.set_text_untracked(&text);
            workspace.documents.push(document);
        }
        if let Some(text) = self.untitled {
            workspace.update_file(&self.sketch, text.into());
        }
        for file in &files {
            workspace.read_or_empty(file);
        }
        Recovered { workspace, values: self.values }
    }
}

/// What a draft held.
pub(crate) struct Recovered {
    pub workspace: Workspace,
    pub values: Option<UnsavedValues>,
}

enum Message {
    /// `None` removes the draft.
    Keep(Option<Draft>),
    /// A recovered draft, with its lock. It is removed once this window's own draft has been written.
    Supersede(PathBuf, File),
    /// The writer answers once it has handled all earlier messages.
    #[cfg(unix)]
    Flush(Sender<()>),
    Stop,
}

/// Writes drafts on a separate thread. Typing does not wait for the disk, and a draft that has been handed over is
/// written even if the window's thread never comes back from the graphics driver.
pub(crate) struct Drafts {
    folder: PathBuf,
    messages: Sender<Message>,
    writer: Option<JoinHandle<()>>,
    /// A digest of what was last handed over.
    kept: Option<u64>,
}

impl Drafts {
    /// `failed` is called when drafts can no longer be written.
    pub(crate) fn new(state_folder: &Path, failed: impl Fn(Error) + Clone + Send + 'static) -> Self {
        let folder = state_folder.join("drafts");
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let file_writer = Writer { path: folder.join(format!("{now}-{}.json", std::process::id())), lock: None };
        let (messages, received) = mpsc::channel();
        let warn = move |error: Error| {
            failed(Error::new(format!("unsaved changes would not survive a crash: {}", error.message())))
        };
        let cannot_start = warn.clone();
        let writer = threads::spawn("drafts", move || file_writer.run(&received, warn)).map_err(cannot_start).ok();
        Self { folder, messages, writer, kept: None }
    }

    /// Updates the draft to what is unsaved now, which may be nothing. The call is cheap if that has not changed.
    pub(crate) fn keep(&mut self, workspace: &Workspace, values: Option<&UnsavedValues>) {
        let digest = files::digest(&(&workspace.sketch, workspace.stamp(), values));
        if self.kept.replace(digest) != Some(digest) {
            self.send(Message::Keep(Draft::of(workspace, values)));
        }
    }

    /// A function for another thread, which returns once the latest draft is on disk.
    #[cfg(unix)]
    pub(crate) fn flusher(&self) -> impl Fn() + Clone + Send + use<> {
        let messages = self.messages.clone();
        move || {
            let (done, answer) = mpsc::channel();
            // If the writer has stopped, it has written everything, and `done` is dropped.
            _ = messages.send(Message::Flush(done));
            _ = answer.recv();
        }
    }

    /// Takes over the newest draft that a window has left behind: for the sketch of `wanted`, or else for any.
    pub(crate) fn recover(&mut self, wanted: Option<&Workspace>) -> Option<Recovered> {
        let entries = self.folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let mut paths = Vec::from_iter(entries.filter(|path| files::extension(path) == "json"));
        paths.sort();
        let is_wanted =
            |draft: &Draft| wanted.is_none_or(|it| it.sketch == draft.sketch && it.project == draft.project);
        let (path, lock, draft) = paths.into_iter().rev().find_map(|path| {
            let lock = take_lock(&path).ok()?;
            Draft::read(&path).filter(is_wanted).map(|draft| (path, lock, draft))
        })?;
        let recovered = draft.into_recovered();
        self.keep(&recovered.workspace, recovered.values.as_ref());
        self.send(Message::Supersede(path, lock));
        // The crash may have come just after a save.
        Some(recovered).filter(|it| it.values.is_some() || it.workspace.modified().next().is_some())
    }

    fn send(&self, message: Message) {
        // If the writer could not be started, that has been reported.
        _ = self.messages.send(message);
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        self.send(Message::Stop);
        if let Some(writer) = self.writer.take() {
            _ = writer.join();
        }
    }
}

/// Writes this window's draft, which exists while the lock is held.
struct Writer {
    path: PathBuf,
    lock: Option<File>,
}

impl Writer {
    fn run(mut self, messages: &Receiver<Message>, warn: impl Fn(Error)) {
        let mut is_written = true;
        while let Ok(first) = messages.recv() {
            let batch = Vec::from_iter([first].into_iter().chain(messages.try_iter()));
            let latest =
                batch.iter().rev().find_map(|it| if let Message::Keep(draft) = it { Some(draft) } else { None });
            if let Some(draft) = latest {
                let outcome = self.keep(draft.as_ref());
                // A failure is reported once, and not for every keystroke.
                if std::mem::replace(&mut is_written, outcome.is_ok()) {
                    outcome.unwrap_or_else(&warn);
                }
            }
            for message in batch {
                match message {
                    Message::Supersede(path, lock) if is_written => remove(&path, lock),
                    #[cfg(unix)]
                    Message::Flush(done) => _ = done.send(()),
                    Message::Stop => return,
                    Message::Keep(_) | Message::Supersede(..) => {}
                }
            }
            std::thread::sleep(WRITE_INTERVAL);
        }
    }

    fn keep(&mut self, draft: Option<&Draft>) -> Result<()> {
        let Some(draft) = draft else {
            if let Some(lock) = self.lock.take() {
                remove(&self.path, lock);
            }
            return Ok(());
        };
        if self.lock.is_none() {
            self.lock =
                Some(take_lock(&self.path).map_err(|error| Error::in_file(files::folder_of(&self.path), error))?);
        }
        files::write(&self.path, &serde_json::to_vec(draft).map_err(|error| Error::in_file(&self.path, error))?)
    }
}

fn take_lock(draft: &Path) -> std::io::Result<File> {
    fs::create_dir_all(files::folder_of(draft))?;
    let lock = File::options().create(true).write(true).truncate(false).open(draft.with_extension("lock"))?;
    lock.try_lock()?;
    Ok(lock)
}

/// Errors are ignored: a draft that cannot be removed is at worst offered again.
fn remove(draft: &Path, lock: File) {
    _ = fs::remove_file(draft);
    drop(lock);
    _ = fs::remove_file(draft.with_extension("lock"));
}
