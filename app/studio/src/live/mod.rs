//! Performing: what the output window shows, cues of presets and sketches, and the live tempo.

mod cues;
mod set_list;
mod suggestion;
mod tab;
mod tempo;

use serde::{Deserialize, Serialize};
use shadepad_engine::Engine;
use shadepad_engine::mixer::Mixer;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::listing;
use shadepad_sketch::midi::Knob;

use self::cues::{Change, Cues, Timing};
use self::set_list::SetList;
use self::suggestion::TempoSuggestion;
use self::tempo::LiveTempo;
use crate::command::live::{Action, Choice, Target};
use crate::command::{Command, Status};
use crate::dialogs::Dialogs;
use crate::events::EventSender;
use crate::remote::Remote;
use crate::theme;
use crate::widgets::{Badge, Notice};

/// What is remembered between runs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Options {
    /// The name of the output's monitor. Without one, it is the first that does not have the main window.
    pub monitor: Option<String>,
    /// Without a choice, the output is full screen unless it shares the main window's monitor.
    pub full_screen: Option<bool>,
    pub shows_code: bool,
    cues: Timing,
    previous_key: Option<Knob>,
    next_key: Option<Knob>,
}

/// What the studio and the window system tell each other about the output window.
#[derive(Default)]
pub(crate) struct Output {
    pub is_wanted: bool,
    /// In pixels, while the window is open.
    pub size: Option<[u32; 2]>,
    pub is_full_screen: bool,
    pub monitors: Vec<String>,
}

pub(crate) struct Live {
    pub options: Options,
    pub output: Output,
    pub mixer: Mixer,
    pub suggestion: TempoSuggestion,
    cues: Cues,
    tempo: LiveTempo,
    /// Present once the user has chosen a set or stepped to another sketch.
    set: Option<SetList>,
    events: EventSender,
}

impl Live {
    pub(crate) fn new(options: Options, opens_output: bool, events: EventSender) -> Self {
        let output = Output { is_wanted: opens_output, ..Output::default() };
        let (mixer, suggestion, cues, tempo) = Default::default();
        Self { options, output, mixer, suggestion, cues, tempo, set: None, events }
    }

    /// Drops the cues of the open sketch, before another is opened.
    pub(crate) fn clear(&mut self) {
        self.cues = Cues::default();
    }

    pub(crate) fn status(&self, action: &Action, engine: &Engine, remote: &Remote) -> Status {
        let is_built = engine.sketch.plan.is_some();
        match action {
            Action::ToggleOutput => Status::checked_if(self.output.is_wanted),
            Action::ToggleFullScreen | Action::ToggleHold if !self.output.is_wanted => Status::Disabled,
            Action::ToggleFullScreen => Status::checked_if(self.output.is_full_screen),
            Action::ToggleCode => Status::checked_if(self.options.shows_code),
            Action::ToggleBlackout => Status::checked_if(self.mixer.is_blackout),
            Action::ToggleFreeze => Status::checked_if(self.mixer.is_frozen),
            Action::ToggleHold => Status::checked_if(self.mixer.is_held()),
            Action::Cue(Target::Preset(choice)) => Status::ready_if(is_built && preset(choice, engine).is_ok()),
            Action::Tap | Action::Nudge(_) => Status::ready_if(is_built && !remote.midi.follows_clock),
            Action::ToggleMidiClock => Status::checked_if(remote.midi.follows_clock),
            Action::DropLiveTempo => Status::ready_if(engine.live_tempo().is_some()),
            Action::FindTempo => Status::ready_if(engine.playback.player.soundtrack().is_some()),
            _ => Status::Ready,
        }
    }

    /// For [`Action::Switch`], this prepares the cross-fade, and the caller opens the sketch.
    pub(crate) fn execute(
        &mut self,
        action: Action,
        engine: &mut Engine,
        remote: &mut Remote,
        dialogs: &Dialogs,
    ) -> Result<()> {
        let fade = self.options.cues.fade();
        match action {
            Action::Cue(target) => {
                let change = self.resolve(target, engine)?;
                self.cues.give(change, self.options.cues, engine)?;
            }
            _ if self.status(&action, engine, remote) == Status::Disabled => {}
            Action::ToggleOutput => self.output.is_wanted ^= true,
            Action::ToggleFullScreen => self.options.full_screen = Some(!self.output.is_full_screen),
            Action::ToggleCode => self.options.shows_code ^= true,
            Action::ToggleBlackout => self.mixer.is_blackout ^= true,
            Action::ToggleFreeze => self.mixer.is_frozen ^= true,
            Action::ToggleHold if self.mixer.is_held() => self.mixer.release(fade),
            Action::ToggleHold => self.mixer.hold(engine),
            Action::Switch(_) => self.mixer.cross_fade(fade),
            Action::ChooseSet => dialogs.choose_set(),
            Action::UseSet(folder) => self.set = Some(SetList::of_folder(&folder)?),
            Action::BindStep { is_forwards: true, knob } => self.options.next_key = knob,
            Action::BindStep { is_forwards: false, knob } => self.options.previous_key = knob,
            Action::Tap => self.tempo.tap(engine)?,
            Action::Nudge(seconds) => self.tempo.nudge(seconds, engine)?,
            Action::ToggleMidiClock => remote.midi.follows_clock ^= true,
            Action::DropLiveTempo => {
                remote.midi.follows_clock = false;
                self.tempo.drop_live_tempo(engine);
            }
            Action::FindTempo => self.suggestion.find(engine, true, &self.events)?,
        }
        Ok(())
    }

    fn resolve(&mut self, target: Target, engine: &mut Engine) -> Result<Change> {
        if let Target::Preset(choice) = &target {
            return preset(choice, engine).map(Change::Preset);
        }
        let set = self.set.take().map_or_else(|| SetList::around(&engine.sketch.request.source.path), Ok)?;
        let set = self.set.insert(set);
        set.update(engine)?;
        let index = match target {
            Target::Step { is_forwards } => {
                // Two steps before the beat lead two sketches on.
                let is_waiting = |entry: &listing::Entry| matches!(self.cues.waiting(), Some(Change::Sketch(it)) if *it == entry.path);
                set.step(set.entries.iter().position(is_waiting).or(set.current()), is_forwards)
            }
            Target::Sketch(choice) | Target::Preset(choice) => {
                let names = Vec::from_iter(set.entries.iter().map(|entry| entry.name.as_str()));
                choice.find(&names).ok_or_else(|| Error::new(format!("the set has no sketch {choice}")))?
            }
        };
        Ok(Change::Sketch(set.entries[index].path.clone()))
    }

    /// Call this before each frame. Says whether another should follow at once.
    pub(crate) fn update(
        &mut self,
        engine: &mut Engine,
        remote: &mut Remote,
        notice: &mut Notice,
        commands: &mut Vec<Command>,
    ) -> bool {
        if !self.output.is_wanted && self.mixer.is_held() {
            self.mixer.release(0.0);
        }
        remote.midi.step_knobs =
            if self.set.is_some() { [self.options.previous_key, self.options.next_key] } else { [None; 2] };
        self.tempo.update(engine, remote.midi.clock());
        if remote.midi.follows_clock {
            self.events.context().request_repaint_after_secs(0.1);
        }
        let outcome = self.suggestion.update(engine, &self.events, notice);
        notice.report(outcome.and(self.set.as_mut().map_or(Ok(()), |set| set.update(engine))));
        match self.cues.update(self.options.cues, engine) {
            Ok(sketch) => commands.extend(sketch.map(|path| Command::Live(Action::Switch(path)))),
            Err(error) => notice.report(Err(error)),
        }
        self.cues.is_busy()
    }

    /// The signs that the audience does not see what the viewport shows.
    pub(crate) fn badges(&self) -> impl Iterator<Item = Badge> + use<> {
        let states = [
            (self.mixer.is_blackout, "Blackout on", Action::ToggleBlackout),
            (self.mixer.is_frozen, "Frozen", Action::ToggleFreeze),
            (self.mixer.is_held(), "Held", Action::ToggleHold),
        ];
        states.into_iter().filter(|(is_on, ..)| *is_on).map(|(_, text, action)| Badge {
            text: text.into(),
            color: theme::WARNING,
            tip: "The output does not show this image. Click to end that.".into(),
            command: Some(Command::Live(action)),
        })
    }
}

fn preset(choice: &Choice, engine: &Engine) -> Result<String> {
    let names = Vec::from_iter(engine.project.data().presets.keys().map(String::as_str));
    choice
        .find(&names)
        .map(|index| names[index].into())
        .ok_or_else(|| Error::new(format!("there is no preset {choice}")))
}
