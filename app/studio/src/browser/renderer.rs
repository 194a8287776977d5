//! Renders the thumbnails of sketches, and keeps them on disk.
//!
//! Each is rendered by a `shadepad render` process of its own. A shader that hangs a driver's compiler, or crashes it,
//! then costs only that process.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use egui::ColorImage;
use shadepad_sketch::dialect;
use shadepad_sketch::files::{self, Files, Stamp};
use shadepad_sketch::listing::Entry;

use crate::Launch;

const OPTIONS: [&str; 4] = ["--size", "256x144", "--time", "2"];
/// How many processes may run that are not slow yet, and how many in all.
const MAX_PROCESSES: [usize; 2] = [2, 6];
/// A process that has run this long lets the next one start.
const SLOW: Duration = Duration::from_secs(2);
/// A thumbnail that scrolls past within this time gets no process, which would only slow the window down.
const SETTLING_TIME: Duration = Duration::from_millis(250);
const TIME_LIMIT: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(15);
/// The oldest files beyond this number are deleted.
const MAX_CACHED: usize = 20_000;

pub(super) enum Outcome {
    Image(ColorImage),
    Failed,
    TooSlow,
}

#[derive(Clone)]
pub(super) struct Renderer {
    program: PathBuf,
    /// What the window's own command line says about includes and the adapter.
    options: Vec<OsString>,
    include_folders: Vec<PathBuf>,
    cache: PathBuf,
}

/// A thumbnail that is in view and not in the cache.
#[derive(Clone)]
struct Wanted {
    entry: Entry,
    file: PathBuf,
    since: Instant,
}

struct Job {
    wanted: Wanted,
    process: Child,
    began: Instant,
}

impl Drop for Job {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Renderer {
    pub(super) fn new(launch: &Launch) -> Option<Self> {
        let include_folders = launch.request.source.include_folders.clone();
        let includes = include_folders.iter().flat_map(|folder| ["-I".into(), folder.into()]);
        let adapter = launch.graphics.adapter.iter().map(|name| format!("--adapter={name}").into());
        let backend = launch.graphics.backend.iter().map(|backend| format!("--backend={backend}").into());
        let options = includes.chain(adapter).chain(backend).collect();
        Some(Self {
            program: launch.program.clone()?,
            options,
            include_folders,
            cache: launch.state_folder.join("thumbnails"),
        })
    }

    /// Serves until `requests` closes. Each request lists all that is wanted now, and replaces the one before it.
    pub(super) fn serve(&self, requests: &Receiver<Vec<Entry>>, deliver: impl Fn(&Entry, Outcome)) {
        self.prune_cache();
        let (mut waiting, mut running) = (Vec::<Wanted>::new(), Vec::<Job>::new());
        // The thumbnails whose slow process has given way to another. They go last, and displace none in turn.
        let mut displaced = HashSet::new();
        loop {
            let timeout = if waiting.is_empty() && running.is_empty() { Duration::MAX } else { POLL_INTERVAL };
            match requests.recv_timeout(timeout) {
                Ok(first) => {
                    let mut entries = requests.try_iter().last().unwrap_or(first);
                    entries.retain(|entry| !running.iter().any(|job| job.wanted.entry.is_same_sketch(entry)));
                    waiting = self.look_up(entries, &waiting, &deliver);
                    waiting.sort_by_key(|wanted| displaced.contains(&wanted.file));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            running.retain_mut(|job| job.outcome().map(|outcome| deliver(&job.wanted.entry, outcome)).is_none());
            while let Some(next) = waiting.first().filter(|next| next.since.elapsed() >= SETTLING_TIME)
                && running.iter().filter(|job| !job.is_slow()).count() < MAX_PROCESSES[0]
            {
                if running.len() == MAX_PROCESSES[1] {
                    // The latest of the slow processes has the least work to lose.
                    let Some(latest) = running.iter().rposition(Job::is_slow) else { break };
                    if displaced.contains(&next.file) {
                        break;
                    }
                    let wanted = running.remove(latest).wanted.clone();
                    displaced.insert(wanted.file.clone());
                    waiting.push(wanted);
                }
                let wanted = waiting.remove(0);
                match self.command(&wanted.entry, &wanted.file).spawn() {
                    Ok(process) => running.push(Job { wanted, process, began: Instant::now() }),
                    Err(_) => deliver(&wanted.entry, Outcome::Failed),
                }
            }
        }
    }

    /// Delivers the thumbnails that are cached, and returns the others. Finding a thumbnail's file reads its sketch, so
    /// those that are `waiting` already are not looked up again.
    fn look_up(&self, entries: Vec<Entry>, waiting: &[Wanted], deliver: &impl Fn(&Entry, Outcome)) -> Vec<Wanted> {
        let mut missing = Vec::new();
        for entry in entries {
            if let Some(known) = waiting.iter().find(|known| known.entry.is_same_sketch(&entry)) {
                missing.push(known.clone());
                continue;
            }
            let file = self.file_for(&entry);
            match load(&file) {
                Some(outcome) => deliver(&entry, outcome),
                None => missing.push(Wanted { entry, file, since: Instant::now() }),
            }
        }
        missing
    }

    /// Another version of the program may be able to draw what this one could not.
    fn file_for(&self, entry: &Entry) -> PathBuf {
        let digest = files::digest(&(entry.version(&self.include_folders), Stamp::of(&self.program), &self.options));
        self.cache.join(format!("{digest:016x}.jpg"))
    }

    fn command(&self, entry: &Entry, file: &Path) -> Command {
        let mut command = at_low_priority(&self.program);
        let path = files::absolute(&entry.path);
        command.arg("render").arg(&path).args(dialect::p5_partner(&path, &mut Files::default()));
        command.arg("-o").arg(file).args(OPTIONS).args(&self.options);
        command.args(entry.project.iter().map(|project| format!("--project={project}")));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn prune_cache(&self) {
        _ = fs::create_dir_all(&self.cache);
        let mut cached = Vec::from_iter(self.cache.read_dir().into_iter().flatten().flatten());
        if let Some(excess) = cached.len().checked_sub(MAX_CACHED) {
            cached.sort_by_cached_key(|file| file.metadata().and_then(|metadata| metadata.modified()).ok());
            for file in &cached[..excess] {
                _ = fs::remove_file(file.path());
            }
        }
    }
}

impl Job {
    fn is_slow(&self) -> bool {
        self.began.elapsed() >= SLOW
    }

    /// A failure is not cached, as its cause may pass: a busy machine, a full GPU, or a missing ffmpeg.
    fn outcome(&mut self) -> Option<Outcome> {
        match self.process.try_wait() {
            Ok(None) => (self.began.elapsed() > TIME_LIMIT).then_some(Outcome::TooSlow),
            _ => Some(load(&self.wanted.file).unwrap_or(Outcome::Failed)),
        }
    }
}

/// `None` if the thumbnail has not been made yet.
fn load(file: &Path) -> Option<Outcome> {
    let bytes = fs::read(file).ok()?;
    let Ok(image) = image::load_from_memory(&bytes).map(|image| image.into_rgb8()) else {
        return Some(Outcome::Failed);
    };
    Some(Outcome::Image(ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image)))
}

#[cfg(unix)]
fn at_low_priority(program: &Path) -> Command {
    let mut command = Command::new("nice");
    command.arg(program);
    command
}

#[cfg(windows)]
fn at_low_priority(program: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let mut command = Command::new(program);
    command.creation_flags(BELOW_NORMAL_PRIORITY_CLASS | CREATE_NO_WINDOW);
    command
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn more_slow_shaders_than_processes_hold_up_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("render");
        fs::write(&program, "#!/bin/sh\ncase $2 in *slow*) exec sleep 100;; esac\n").unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        let renderer =
            Renderer { program, options: Vec::new(), include_folders: Vec::new(), cache: folder.path().join("cache") };
        let names = (0..=MAX_PROCESSES[1]).map(|index| format!("slow{index}.frag")).chain(["quick.frag".into()]);
        let ((request, requests), (delivery, deliveries)) = (mpsc::channel(), mpsc::channel());
        request.send(names.map(|name| Entry::new(folder.path().join(name))).collect()).unwrap();
        let server =
            std::thread::spawn(move || renderer.serve(&requests, |entry, _| _ = delivery.send(entry.name.clone())));
        assert_eq!(deliveries.recv().unwrap(), "quick");
        drop(request);
        server.join().unwrap();
    }
}
