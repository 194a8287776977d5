//! Keeps unsaved text and values in the user's state folder, where it outlives a crash.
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
use shadepad_sketch::saved::UnsavedValues;
use shadepad_sketch::threads;

use super::{Address, Document, Workspace};

const FORMAT: u32 = 1;
/// The rest after each write, which keeps the drag of a number from writing a draft for every frame.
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
    /// What the disk held, by which a later change there is known.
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
        let (documents, sketch) = (Vec::from_iter(workspace.modified().map(edited)), workspace.sketch.clone());
        let untitled = workspace.files.get(&sketch).filter(|_| built_in::is_untitled(&sketch));
        let (untitled, project) = (untitled.map(|stored| stored.text.clone()), workspace.project.clone());
        let is_needed = !documents.is_empty() || values.is_some();
        is_needed.then(|| Self { format: FORMAT, sketch, project, untitled, documents, values: values.cloned() })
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
            document.buffer.set_text(&text);
            workspace.documents.push(document);
        }
        if let Some(text) = self.untitled {
            workspace.take_in(&self.sketch, text.into());
        }
        files.iter().for_each(|file| workspace.read_or_empty(file));
        Recovered { workspace, values: self.values }
    }
}

/// What a draft held.
pub(crate) struct Recovered {
    pub workspace: Workspace,
    pub values: Option<UnsavedValues>,
}

enum Order {
    /// `None` removes the draft.
    Keep(Option<Draft>),
    /// A draft that was recovered, with its lock. It goes once ours has been written.
    Supersede(PathBuf, File),
    /// Is answered once all earlier orders have been carried out.
    #[cfg(unix)]
    Flush(Sender<()>),
    Stop,
}

/// Writes on a thread of its own. Typing does not wait for the disk, and a draft that has been handed over is written
/// even if the window's thread never comes back from the graphics driver.
pub(crate) struct Drafts {
    folder: PathBuf,
    orders: Sender<Order>,
    writer: Option<JoinHandle<()>>,
    /// A digest of what was last handed over.
    kept: Option<u64>,
}

impl Drafts {
    /// `failed` is told when drafts can no longer be written.
    pub(crate) fn new(state_folder: &Path, failed: impl Fn(Error) + Clone + Send + 'static) -> Self {
        let folder = state_folder.join("drafts");
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let own = Own { path: folder.join(format!("{now}-{}.json", std::process::id())), lock: None };
        let (orders, received) = mpsc::channel();
        let warn = move |error: Error| {
            failed(Error::new(format!("unsaved changes would not survive a crash: {}", error.message())))
        };
        let cannot_start = warn.clone();
        let writer = threads::spawn("drafts", move || own.carry_out(&received, warn)).map_err(cannot_start).ok();
        Self { folder, orders, writer, kept: None }
    }

    /// Makes the draft what is unsaved now, which may be nothing. It is cheap if that has not changed.
    pub(crate) fn keep(&mut self, workspace: &Workspace, values: Option<&UnsavedValues>) {
        let digest = files::digest(&(&workspace.sketch, workspace.stamp(), values));
        if self.kept.replace(digest) != Some(digest) {
            self.send(Order::Keep(Draft::of(workspace, values)));
        }
    }

    /// A function for another thread, which returns once the latest draft is on disk.
    #[cfg(unix)]
    pub(crate) fn flusher(&self) -> impl Fn() + Clone + Send + use<> {
        let orders = self.orders.clone();
        move || {
            let (done, answer) = mpsc::channel();
            // If the writer has stopped, it has written everything, and `done` is dropped.
            _ = orders.send(Order::Flush(done));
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
        self.send(Order::Supersede(path, lock));
        // The crash may have come just after a save.
        Some(recovered).filter(|it| it.values.is_some() || it.workspace.modified().next().is_some())
    }

    fn send(&self, order: Order) {
        // If the writer could not be started, that has been reported.
        _ = self.orders.send(order);
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        self.send(Order::Stop);
        if let Some(writer) = self.writer.take() {
            _ = writer.join();
        }
    }
}

/// This window's draft, which exists while there is a lock.
struct Own {
    path: PathBuf,
    lock: Option<File>,
}

impl Own {
    fn carry_out(mut self, orders: &Receiver<Order>, warn: impl Fn(Error)) {
        let mut is_written = true;
        while let Ok(first) = orders.recv() {
            let batch = Vec::from_iter([first].into_iter().chain(orders.try_iter()));
            let latest = batch.iter().rev().find_map(|it| if let Order::Keep(draft) = it { Some(draft) } else { None });
            if let Some(draft) = latest {
                let outcome = self.keep(draft.as_ref());
                // A failure is reported once, and not for every key.
                if std::mem::replace(&mut is_written, outcome.is_ok()) {
                    outcome.unwrap_or_else(&warn);
                }
            }
            for order in batch {
                match order {
                    Order::Supersede(path, lock) if is_written => remove(&path, lock),
                    #[cfg(unix)]
                    Order::Flush(done) => _ = done.send(()),
                    Order::Stop => return,
                    Order::Keep(_) | Order::Supersede(..) => {}
                }
            }
            std::thread::sleep(WRITE_INTERVAL);
        }
    }

    fn keep(&mut self, draft: Option<&Draft>) -> Result<()> {
        let Some(draft) = draft else {
            self.lock.take().into_iter().for_each(|lock| remove(&self.path, lock));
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

/// What cannot be removed is at worst offered again.
fn remove(draft: &Path, lock: File) {
    _ = fs::remove_file(draft);
    drop(lock);
    _ = fs::remove_file(draft.with_extension("lock"));
}
