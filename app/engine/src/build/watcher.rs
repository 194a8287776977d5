//! Detects when the files of a build no longer hold what it read.
//!
//! Events and modification times only prompt a check. The content decides, so it does not matter how an editor
//! saves: in place, by truncating first, by renaming over the file or by deleting it for a moment.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use shadepad_sketch::files::{self, Dependencies, Stamp};

/// Where the system does not report that a file was closed, a save counts as finished after this long without a write.
const QUIET: Duration = Duration::from_millis(8);
/// How long a file may be missing, empty or growing before that is taken to be intended.
const LONGEST_SAVE: Duration = Duration::from_millis(500);
/// How often files are checked for changes that raise no event, as on network drives or in a folder that was replaced.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Watcher {
    /// `None` if the user has asked for polling, or the system has no events. Then every poll reads the files.
    events: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    /// The files as events will name them: for a link, both it and its target.
    event_paths: HashSet<PathBuf>,
    dependencies: Dependencies,
    /// The length and modification time that each file last had.
    stamps: Vec<Option<Stamp>>,
    unchecked_since: Option<Instant>,
    /// When [`Self::has_changed`] is to be called next.
    pub due: Instant,
}

impl Watcher {
    pub(crate) fn new(polls: bool, touched: impl Fn(Event) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<Event>| touched(event.unwrap_or_default());
        // The default mask includes opening a file, which every build does.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let events = if polls {
            None
        } else {
            RecommendedWatcher::new(handler, config)
                .inspect_err(|error| log::warn!("files will be polled: {error}"))
                .ok()
        };
        Self {
            events,
            folders: HashSet::new(),
            event_paths: HashSet::new(),
            dependencies: Dependencies::new(),
            stamps: Vec::new(),
            unchecked_since: None,
            due: Instant::now(),
        }
    }

    /// Watches folders and not files, as a watch on a file would follow the old one through a rename.
    pub(crate) fn watch(&mut self, dependencies: Dependencies) {
        self.event_paths = dependencies.keys().flat_map(|path| event_paths(path)).collect();
        self.dependencies = dependencies;
        let folders: HashSet<PathBuf> = self.event_paths.iter().map(|path| files::folder_of(path).into()).collect();
        if let Some(events) = &mut self.events {
            for folder in self.folders.difference(&folders) {
                _ = events.unwatch(folder);
            }
            // A folder that is watched already is watched again, as it may have been replaced by another of its name.
            for folder in &folders {
                _ = events.watch(folder, RecursiveMode::NonRecursive).inspect_err(|error| log::debug!("{error}"));
            }
        }
        self.folders = folders;
        // A file may have changed between being read and being watched.
        self.unchecked_since = None;
        self.schedule_check(QUIET);
    }

    /// An event without paths means that events were lost.
    pub(crate) fn notice(&mut self, event: &Event) {
        let is_finished = matches!(
            event.kind,
            EventKind::Access(AccessKind::Close(AccessMode::Write)) | EventKind::Modify(ModifyKind::Name(_))
        );
        if event.paths.is_empty() || event.paths.iter().any(|path| self.event_paths.contains(path)) {
            self.schedule_check(if is_finished { Duration::ZERO } else { QUIET });
        }
    }

    fn schedule_check(&mut self, delay: Duration) {
        let now = Instant::now();
        self.due = (now + delay).min(*self.unchecked_since.get_or_insert(now) + LONGEST_SAVE);
        self.stamps = self.stamp();
    }

    /// Whether any file's content has changed. It is false while a save is under way.
    pub(crate) fn has_changed(&mut self) -> bool {
        let (now, stamps) = (Instant::now(), self.stamp());
        let is_empty = |stamp: &Option<Stamp>| stamp.is_none_or(|stamp| stamp.length == 0);
        let is_mid_save =
            self.dependencies.values().zip(&stamps).any(|(read, stamp)| is_empty(stamp) && !read.was_empty());
        if (is_mid_save || stamps != self.stamps) && self.unchecked_since.is_none_or(|since| now - since < LONGEST_SAVE)
        {
            self.schedule_check(QUIET);
            return false;
        }
        self.stamps = stamps;
        self.due = now + POLL_INTERVAL;
        (self.unchecked_since.take().is_some() || self.events.is_none())
            && !files::all_unchanged(&mut self.dependencies)
    }

    fn stamp(&self) -> Vec<Option<Stamp>> {
        self.dependencies.keys().map(|path| Stamp::of(path)).collect()
    }
}

fn event_paths(path: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = files::folder_of(path).join(".").canonicalize().ok();
    let itself = folder.zip(path.file_name()).map(|(folder, name)| folder.join(name));
    itself.into_iter().chain(path.canonicalize().ok())
}
