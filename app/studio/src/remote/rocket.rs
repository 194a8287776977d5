//! Plays GNU Rocket's tracks in place of the sketch's own, from a running editor or from a file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use shadepad_engine::Engine;
use shadepad_engine::build::FileWatcher;
use shadepad_engine::playback::Playback;
use shadepad_sketch::error::{Result, print_diagnostics};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{self, Tempo, Timeline, Tracks};
use shaderc_core::Diagnostic;

use crate::command::Command;
use crate::command::remote::Action;
use crate::controllers::rocket::{DEFAULT_ADDRESS, EditorEvent, Link, TrackSource};
use crate::events::EventSender;
use crate::theme;
use crate::widgets::{Badge, Notice};

pub(crate) struct Rocket {
    /// The address of the editor that was last asked for.
    pub(super) address: String,
    source: Source,
    events: EventSender,
    polls: bool,
}

enum Source {
    None,
    Editor(Editor),
    File(Box<Watched>),
}

struct Editor {
    link: Link,
    /// The rows per beat by which the editor's keyframes were placed.
    rows: Option<u32>,
    /// The clock's time at the previous update.
    time: Option<f64>,
}

struct Watched {
    path: PathBuf,
    /// Only the file's tracks, and its tempo or else the sketch's.
    timeline: Option<Timeline>,
    problems: Vec<Diagnostic>,
    /// The plan and the tempo that the file was read for.
    read_for: (Weak<Plan>, Tempo),
    has_changed: Arc<AtomicBool>,
    _watcher: FileWatcher,
}

impl Rocket {
    pub(super) fn new(events: EventSender, polls: bool) -> Self {
        Self { address: DEFAULT_ADDRESS.into(), source: Source::None, events, polls }
    }

    pub(super) fn connect(&mut self, origin: &TrackSource) -> Result<()> {
        self.disconnect();
        self.source = match origin {
            TrackSource::Editor(address) => {
                self.address.clone_from(address);
                Source::Editor(Editor { link: Link::open(address, self.events.waker())?, rows: None, time: None })
            }
            TrackSource::File(path) => Source::File(Box::new(Watched::open(path, self.polls, &self.events)?)),
        };
        Ok(())
    }

    pub(super) fn disconnect(&mut self) {
        self.source = Source::None;
    }

    pub(crate) fn is_on(&self) -> bool {
        !matches!(self.source, Source::None)
    }

    pub(crate) fn problems(&self) -> &[Diagnostic] {
        if let Source::File(file) = &self.source { &file.problems } else { &[] }
    }

    /// Takes in what the editor has sent or the file now holds, and gives the tracks to the engine.
    pub(super) fn update(&mut self, engine: &mut Engine, notice: &mut Notice) -> Result<()> {
        let Some(plan) = &engine.sketch.plan else { return Ok(()) };
        let tempo = engine.project.data().timeline.tempo;
        match &mut self.source {
            Source::None => engine.set_external_tracks(&Tracks::new(), None),
            Source::File(file) => {
                file.refresh(plan, tempo);
                match &file.timeline {
                    Some(timeline) => engine.set_external_tracks(&timeline.tracks, Some(timeline.tempo)),
                    None => engine.set_external_tracks(&Tracks::new(), None),
                }
            }
            Source::Editor(editor) => {
                let wants_save = editor.update(plan, tempo, &mut engine.playback);
                engine.set_external_tracks(&editor.link.tracks, None);
                if wants_save {
                    keep_tracks(engine, notice)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn badge(&self) -> Option<Badge> {
        let (text, color, state) = match &self.source {
            Source::None => return None,
            Source::File(file) if file.timeline.is_some() => {
                ("Rocket file", theme::GOOD, file.path.display().to_string())
            }
            Source::File(file) => ("Rocket file", theme::ERROR, format!("{} cannot be read", file.path.display())),
            Source::Editor(Editor { link, .. }) if link.is_connected() => {
                ("Rocket connected", theme::GOOD, format!("The editor at {}", link.address))
            }
            Source::Editor(Editor { link, .. }) => {
                let cause = link.last_error.as_deref().unwrap_or("no answer yet");
                ("Waiting for Rocket", theme::WARNING, format!("No editor at {}: {cause}", link.address))
            }
        };
        let command = Some(Command::Remote(Action::DisconnectRocket));
        Some(Badge { text: text.into(), color, tip: format!("{state}. Click to disconnect."), command })
    }
}

impl Editor {
    /// Returns whether the editor wants its tracks saved.
    fn update(&mut self, plan: &Plan, tempo: Tempo, playback: &mut Playback) -> bool {
        if let Some(rows) = self.rows.replace(tempo.rows_per_beat).filter(|&rows| rows != tempo.rows_per_beat) {
            self.link.regrid(Tempo { rows_per_beat: rows, ..tempo }, tempo);
        }
        let (was_connected, mut saves) = (self.link.is_connected(), false);
        let has_moved = self.time.is_some_and(|time| time != playback.player.input.clock.time);
        for event in self.link.poll(plan, tempo) {
            match event {
                EditorEvent::Seek(time) => playback.seek(time),
                EditorEvent::Pause(is_paused) => playback.transport.is_playing = !is_paused,
                EditorEvent::Save => saves = true,
                EditorEvent::TracksChanged => {}
            }
        }
        // An editor that has just answered is about to say where it is.
        let time = *self.time.insert(playback.player.input.clock.time);
        if has_moved && was_connected {
            self.link.send_time(time, tempo);
        }
        saves
    }
}

impl Watched {
    fn open(path: &Path, polls: bool, events: &EventSender) -> Result<Self> {
        Files::default().source(path)?;
        let (has_changed, wake) = (Arc::new(AtomicBool::new(false)), events.waker());
        let flag = Arc::clone(&has_changed);
        let watcher = FileWatcher::new(path.into(), polls, move || {
            flag.store(true, Ordering::Relaxed);
            wake();
        })?;
        Ok(Self {
            path: path.into(),
            timeline: None,
            problems: Vec::new(),
            read_for: Default::default(),
            has_changed,
            _watcher: watcher,
        })
    }

    /// A file that now has errors leaves its last good tracks playing.
    fn refresh(&mut self, plan: &Arc<Plan>, tempo: Tempo) {
        let (old_plan, old_tempo) = std::mem::replace(&mut self.read_for, (Arc::downgrade(plan), tempo));
        if !self.has_changed.swap(false, Ordering::Relaxed) && old_plan.ptr_eq(&self.read_for.0) && old_tempo == tempo {
            return;
        }
        let mut problems = Vec::new();
        match read(&self.path, plan, tempo, &mut problems) {
            Ok(timeline) => self.timeline = Some(timeline),
            Err(error) => problems.push(error.into()),
        }
        if problems != self.problems {
            print_diagnostics(&problems);
            self.problems = problems;
        }
    }
}

/// The file's tracks, with its tempo or else with `tempo`.
fn read(path: &Path, plan: &Plan, tempo: Tempo, warnings: &mut Vec<Diagnostic>) -> Result<Timeline> {
    timeline::rocket::read(&Files::default().source(path)?, plan, &Timeline { tempo, ..Timeline::default() }, warnings)
}

/// Stores Rocket's tracks in the project.
pub(super) fn keep_tracks(engine: &mut Engine, notice: &mut Notice) -> Result<()> {
    engine.apply(Edit::ImportTracks(engine.external_tracks().clone(), engine.controls().timeline.tempo))?;
    notice.info("Rocket's tracks are now the sketch's".into());
    Ok(())
}

pub(super) fn import(path: &Path, engine: &mut Engine, notice: &mut Notice) -> Result<()> {
    let Some(plan) = &engine.sketch.plan else { return Ok(()) };
    let mut warnings = Vec::new();
    let Timeline { tracks, tempo, .. } = read(path, plan, engine.project.data().timeline.tempo, &mut warnings)?;
    engine.apply(Edit::ImportTracks(tracks, tempo))?;
    print_diagnostics(&warnings);
    let rest = match &warnings[..] {
        [] => String::new(),
        [only] => format!(", but {}", only.message),
        [first, others @ ..] => format!(", but {}, nor {} more", first.message, others.len()),
    };
    notice.info(format!("Imported {}{rest}", path.display()));
    Ok(())
}

/// The name gets Rocket's extension, so that it cannot be that of one of the sketch's files.
pub(super) fn export(mut path: PathBuf, timeline: &Timeline, notice: &mut Notice) -> Result<()> {
    if files::extension(&path) != "rocket" {
        path = crate::dialogs::with_added_extension(path, "rocket")?;
    }
    files::write(&path, timeline::rocket::write(timeline).as_bytes())?;
    notice.info(format!("Saved {}", path.display()));
    Ok(())
}
