//! Tells when the files of a build no longer hold what it read.
//!
//! Events and modification times only raise the suspicion. Content decides, so it does not matter how an editor
//! saves: in place, by truncating first, by renaming over the file or by deleting it for a moment.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::{self, Dependencies};

/// A save counts as finished when nothing has been written for this long.
const QUIET: Duration = Duration::from_millis(8);
/// How long a file may be missing, empty or growing before that is taken to be meant.
const PATIENCE: Duration = Duration::from_millis(500);

/// Length and modification time; `None` for a missing file.
type Stamp = Option<(u64, Option<SystemTime>)>;

pub(crate) struct Watcher {
    /// `None` if the system has none to give, which leaves polling.
    events: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    /// The files as events will name them: for a link, both it and its target.
    spellings: HashSet<PathBuf>,
    dependencies: Dependencies,
    stamps: Vec<Stamp>,
}

impl Watcher {
    pub(crate) fn new(touched: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let handler =
            move |event: notify::Result<notify::Event>| touched(event.map(|event| event.paths).unwrap_or_default());
        // The default mask includes opening a file, which every build does.
        let events = RecommendedWatcher::new(handler, notify::Config::default().with_event_kinds(EventKindMask::CORE));
        let events = events.inspect_err(|error| log::warn!("files will be polled: {error}")).ok();
        Self {
            events,
            folders: HashSet::new(),
            spellings: HashSet::new(),
            dependencies: Dependencies::new(),
            stamps: Vec::new(),
        }
    }

    /// Watches folders and not files, as a watch on a file would follow the old one through a rename.
    pub(crate) fn watch(&mut self, dependencies: Dependencies) {
        self.spellings = dependencies.keys().flat_map(|path| spellings(path)).collect();
        self.dependencies = dependencies;
        self.stamps = self.stamp();
        let folders: HashSet<PathBuf> = self.spellings.iter().map(|path| files::folder_of(path).into()).collect();
        if let Some(events) = &mut self.events {
            self.folders.difference(&folders).for_each(|folder| _ = events.unwatch(folder));
            // Also those that are watched already: one may have been replaced by another of its name.
            for folder in &folders {
                _ = events.watch(folder, RecursiveMode::NonRecursive).inspect_err(|error| log::debug!("{error}"));
            }
        }
        self.folders = folders;
    }

    /// An event without paths means that events were lost.
    pub(crate) fn concerns(&self, paths: &[PathBuf]) -> bool {
        paths.is_empty() || paths.iter().any(|path| self.spellings.contains(path))
    }

    /// Cheap, but it may be wrong either way.
    pub(crate) fn seems_changed(&self) -> bool {
        self.stamp() != self.stamps
    }

    /// Waits for a save that is under way, and then compares content.
    pub(crate) fn has_changed(&mut self) -> bool {
        let (start, before) = (Instant::now(), self.stamps.clone());
        let has_content = |stamp: &Stamp| stamp.is_some_and(|(length, _)| length > 0);
        self.stamps = self.stamp();
        while start.elapsed() < PATIENCE {
            std::thread::sleep(QUIET);
            let now = self.stamp();
            let is_whole = before.iter().zip(&now).all(|(before, now)| has_content(now) || !has_content(before));
            if std::mem::replace(&mut self.stamps, now) == self.stamps && is_whole {
                break;
            }
        }
        self.dependencies.iter().any(|(path, digest)| files::current_digest(path) != *digest)
    }

    fn stamp(&self) -> Vec<Stamp> {
        let stamp = |path: &PathBuf| path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        self.dependencies.keys().map(stamp).collect()
    }
}

fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = files::folder_of(path).join(".").canonicalize().ok();
    let itself = folder.zip(path.file_name()).map(|(folder, name)| folder.join(name));
    itself.into_iter().chain(path.canonicalize().ok())
}
