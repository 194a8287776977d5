//! Tells when the files of a build no longer hold what it read.
//!
//! Events and modification times only raise the suspicion. Content decides, so it does not matter how an editor
//! saves: in place, by truncating first, by renaming over the file or by deleting it for a moment.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use shadepad_sketch::files::{self, Dependencies, Stamp};

/// Where the system does not tell that a file was closed, a save counts as finished after this long without a write.
const QUIET: Duration = Duration::from_millis(8);
/// How long a file may be missing, empty or growing before that is taken to be meant.
const PATIENCE: Duration = Duration::from_millis(500);
/// How often files are looked at where no event tells of them: on network drives, or in a folder that was replaced.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Watcher {
    /// `None` if none are wanted, or the system has none to give. Then every poll reads the files.
    events: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    /// The files as events will name them: for a link, both it and its target.
    spellings: HashSet<PathBuf>,
    dependencies: Dependencies,
    /// As the files were last seen.
    stamps: Vec<Option<Stamp>>,
    suspect_since: Option<Instant>,
    /// When [`Self::has_changed`] is to be asked next.
    pub due: Instant,
}

impl Watcher {
    pub(crate) fn new(polls: bool, touched: impl Fn(Event) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<Event>| touched(event.unwrap_or_default());
        // The default mask includes opening a file, which every build does.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let events = (!polls).then(|| RecommendedWatcher::new(handler, config));
        let events = events.and_then(|it| it.inspect_err(|error| log::warn!("files will be polled: {error}")).ok());
        let (folders, spellings, dependencies, stamps) = Default::default();
        Self { events, folders, spellings, dependencies, stamps, suspect_since: None, due: Instant::now() }
    }

    /// Watches folders and not files, as a watch on a file would follow the old one through a rename.
    pub(crate) fn watch(&mut self, dependencies: Dependencies) {
        self.spellings = dependencies.keys().flat_map(|path| spellings(path)).collect();
        self.dependencies = dependencies;
        let folders: HashSet<PathBuf> = self.spellings.iter().map(|path| files::folder_of(path).into()).collect();
        if let Some(events) = &mut self.events {
            self.folders.difference(&folders).for_each(|folder| _ = events.unwatch(folder));
            // Also those that are watched already: one may have been replaced by another of its name.
            for folder in &folders {
                _ = events.watch(folder, RecursiveMode::NonRecursive).inspect_err(|error| log::debug!("{error}"));
            }
        }
        self.folders = folders;
        // A file may have changed between being read and being watched.
        self.suspect_since = None;
        self.suspect(QUIET);
    }

    /// An event without paths means that events were lost.
    pub(crate) fn notice(&mut self, event: &Event) {
        let is_finished = matches!(
            event.kind,
            EventKind::Access(AccessKind::Close(AccessMode::Write)) | EventKind::Modify(ModifyKind::Name(_))
        );
        if event.paths.is_empty() || event.paths.iter().any(|path| self.spellings.contains(path)) {
            self.suspect(if is_finished { Duration::ZERO } else { QUIET });
        }
    }

    fn suspect(&mut self, delay: Duration) {
        let now = Instant::now();
        self.due = (now + delay).min(*self.suspect_since.get_or_insert(now) + PATIENCE);
        self.stamps = self.stamp();
    }

    /// False while a save is under way.
    pub(crate) fn has_changed(&mut self) -> bool {
        let (now, stamps) = (Instant::now(), self.stamp());
        let is_empty = |stamp: &Option<Stamp>| stamp.is_none_or(|stamp| stamp.length == 0);
        let is_torn = self.dependencies.values().zip(&stamps).any(|(read, stamp)| is_empty(stamp) && !read.was_empty());
        if (is_torn || stamps != self.stamps) && self.suspect_since.is_none_or(|since| now - since < PATIENCE) {
            self.suspect(QUIET);
            return false;
        }
        (self.stamps, self.due) = (stamps, now + POLL_INTERVAL);
        (self.suspect_since.take().is_some() || self.events.is_none()) && !files::all_hold(&mut self.dependencies)
    }

    fn stamp(&self) -> Vec<Option<Stamp>> {
        self.dependencies.keys().map(|path| Stamp::of(path)).collect()
    }
}

fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = files::folder_of(path).join(".").canonicalize().ok();
    let itself = folder.zip(path.file_name()).map(|(folder, name)| folder.join(name));
    itself.into_iter().chain(path.canonicalize().ok())
}
