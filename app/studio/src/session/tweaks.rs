//! What becomes of the user's changes to one sketch: each is a step to undo, and is saved.

use std::mem::replace;
use std::path::Path;
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::files;
use shadepad_sketch::midi::{Bindings, Knob};
use shadepad_sketch::plan::{Plan, Step};
use shadepad_sketch::request::Request;
use shadepad_sketch::saved::{self, Saved, UnsavedValues, ValuesFile};
use shadepad_sketch::timeline::Timeline;
use shadepad_sketch::values::Values;
use shaderc_core::Diagnostic;

use super::undo::Undo;
use crate::command::{Sampler, Tweak};

/// What controllers change is saved no more often than this.
const REMOTE_PACE: Duration = Duration::from_secs(2);

pub(crate) struct Tweaks {
    pub(super) values_file: ValuesFile,
    /// The sketch's own, with the edits that are not yet a step.
    pub timeline: Timeline,
    history: Undo,
    /// Why the values file cannot be read.
    pub problem: Option<Diagnostic>,
    /// The user has changed something since the last step.
    pub is_touched: bool,
    /// When a controller first changed something that is still to be saved.
    remote_since: Option<Instant>,
    /// Why the last save failed.
    refusal: Option<String>,
    /// The changes that could not be saved, for the draft.
    unsaved: Option<UnsavedValues>,
    /// They are from a draft, and the user has not yet chosen whether to keep them.
    pub is_recovered: bool,
}

impl Tweaks {
    /// `recovered` is what a draft has for this sketch.
    pub(crate) fn open(request: &Request, recovered: Option<UnsavedValues>) -> Self {
        let values_file = ValuesFile::new(saved::path_for(request));
        let (timeline, history, problem, is_touched, remote_since, refusal, unsaved, is_recovered) = Default::default();
        let mut tweaks =
            Self { values_file, timeline, history, problem, is_touched, remote_since, refusal, unsaved, is_recovered };
        tweaks.refresh(&mut Values::default());
        if let Some(recovered) = recovered {
            if let Err(error) = tweaks.values_file.restore(recovered) {
                print_diagnostics(&[error.into_warning()]);
            }
            tweaks.timeline = tweaks.values_file.live.timeline.clone();
            tweaks.unsaved = tweaks.values_file.unsaved();
            tweaks.is_recovered = tweaks.unsaved.is_some();
        }
        tweaks
    }

    /// All that the user has chosen, saved or not.
    pub(crate) fn choices(&self) -> &Saved {
        &self.values_file.live
    }

    pub(crate) fn values_file(&self) -> &Path {
        &self.values_file.path
    }

    pub(crate) fn unsaved(&self) -> Option<&UnsavedValues> {
        self.unsaved.as_ref()
    }

    /// Whether leaving the sketch would lose changes.
    pub(crate) fn has_unsaved(&self) -> bool {
        self.unsaved.is_some() || self.refusal.is_some()
    }

    pub(super) fn discard_unsaved(&mut self, playing: &mut Values) {
        self.values_file.discard(playing);
        self.timeline = self.values_file.live.timeline.clone();
        (self.refusal, self.unsaved, self.is_recovered) = (None, None, false);
    }

    /// Saves the steps so far, also those from a draft.
    pub(crate) fn save(&mut self) -> Result<()> {
        self.refusal = self.values_file.save().err().map(|error| format!("changes are not saved: {}", error.message()));
        self.unsaved = self.values_file.unsaved();
        self.is_recovered &= self.unsaved.is_some();
        self.refusal.as_ref().map_or(Ok(()), |refusal| Err(Error::new(refusal)))
    }

    pub(crate) fn refresh(&mut self, playing: &mut Values) {
        let before = self.values_file.live.timeline.clone();
        let problem = self.values_file.refresh(playing).err().map(Diagnostic::from);
        self.timeline.apply_diff(&before, &self.values_file.live.timeline);
        if problem != self.problem {
            print_diagnostics(problem.as_slice());
        }
        // Changes that were held back by the problem can now be saved.
        self.is_touched |= self.problem.is_some() && problem.is_none();
        self.problem = problem;
    }

    pub(crate) fn presets(&self) -> impl Iterator<Item = &String> {
        self.values_file.live.presets.keys()
    }

    /// The MIDI knob of each track that has learnt one.
    pub(crate) fn knobs(&self) -> &Bindings {
        &self.values_file.live.midi
    }

    /// `None` unlearns it.
    pub(crate) fn bind_knob(&mut self, track: String, knob: Option<Knob>) {
        let knobs = &mut self.values_file.live.midi;
        self.is_touched |= knob != if let Some(knob) = knob { knobs.insert(track, knob) } else { knobs.remove(&track) };
    }

    /// Says whether `edit` changed it.
    pub(crate) fn edit_timeline(&mut self, edit: impl FnOnce(&mut Timeline)) -> bool {
        let before = self.timeline.clone();
        edit(&mut self.timeline);
        let is_changed = before != self.timeline;
        self.is_touched |= is_changed;
        is_changed
    }

    pub(crate) fn note_remote_change(&mut self) {
        self.remote_since.get_or_insert_with(Instant::now);
    }

    /// How long it is until what controllers have changed is to be saved.
    pub(crate) fn remote_delay(&self) -> Option<Duration> {
        self.remote_since.map(|since| REMOTE_PACE.saturating_sub(since.elapsed()))
    }

    /// Whether it would do anything now.
    pub(crate) fn allows(&self, tweak: &Tweak, plan: &Plan, playing: &Values) -> bool {
        match tweak {
            Tweak::Undo => self.history.can_undo() || self.remote_since.is_some(),
            Tweak::Redo => self.history.can_redo(),
            Tweak::ResetAll => plan.settings().any(|control| playing.tweaked(control).is_some()),
            _ => plan.settings().next().is_some(),
        }
    }

    pub(crate) fn execute(&mut self, tweak: Tweak, plan: &Plan, playing: &mut Values) -> Result<()> {
        // What was being typed or dragged is a step of its own, unless this is a further move of the blend's slider.
        if !matches!(tweak, Tweak::Blend(..)) {
            self.record(playing);
        }
        self.is_touched = true;
        let live = &mut self.values_file.live;
        match tweak {
            Tweak::Undo => {
                self.history.undo(playing, &mut self.timeline);
                (live.values, live.timeline) = (playing.clone(), self.timeline.clone());
            }
            Tweak::Redo => {
                self.history.redo(playing, &mut self.timeline);
                (live.values, live.timeline) = (playing.clone(), self.timeline.clone());
            }
            Tweak::ResetAll => playing.reset_all(plan),
            Tweak::Randomise => playing.randomise(plan),
            Tweak::SavePreset(name) => live.presets.entry(name).or_default().capture(plan, playing),
            Tweak::ApplyPreset(name) => playing.adopt(plan, live.preset(&name)?),
            Tweak::DeletePreset(name) => _ = live.presets.remove(&name),
            Tweak::Blend([from, to], share) => playing.blend(plan, [live.preset(&from)?, live.preset(&to)?], share),
        }
        Ok(())
    }

    /// The choice names its passes only if others have a sampler of the same name.
    pub(crate) fn choose_image(&mut self, plan: &Plan, sampler: &Sampler, file: Option<&Path>) {
        self.is_touched = true;
        let textures = &mut self.values_file.live.textures;
        let has_it = |step: &&Step| step.textures().any(|(texture, _)| texture.used && texture.name == sampler.name);
        let users = plan.passes().iter().filter(has_it).map(|step| &step.pass.name);
        let others = Vec::from_iter(users.filter(|pass| !sampler.passes.contains(pass)));
        if let Some(shared) = textures.get(&(None, sampler.name.clone())).cloned() {
            for &pass in &others {
                textures.entry((Some(pass.clone()), sampler.name.clone())).or_insert_with(|| shared.clone());
            }
        }
        textures.retain(|(pass, name), _| !sampler.is(pass.as_ref(), name));
        let Some(file) = file.map(files::absolute) else { return };
        let passes = if others.is_empty() { vec![None] } else { sampler.passes.iter().cloned().map(Some).collect() };
        textures.extend(passes.into_iter().map(|pass| ((pass, sampler.name.clone()), file.clone())));
    }

    /// Ends a step and saves it, with any that could not be saved before. A failure is returned once, and not again
    /// for every further change.
    pub(crate) fn settle(&mut self, playing: &Values) -> Option<Error> {
        if self.remote_since.take().is_none() && !self.is_touched && self.refusal.is_none() {
            return None;
        }
        self.record(playing);
        self.is_touched = false;
        let earlier = self.refusal.take();
        let error = self.save().err().filter(|error| earlier.as_deref() != Some(error.message()))?;
        print_diagnostics(&[error.clone().into_warning()]);
        Some(error)
    }

    fn record(&mut self, playing: &Values) {
        let live = &mut self.values_file.live;
        let before = (replace(&mut live.values, playing.clone()), replace(&mut live.timeline, self.timeline.clone()));
        self.history.record(before, (playing.clone(), self.timeline.clone()), !self.is_touched);
    }
}
