//! The content of a project, as plain data.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use shaderc_core::Diagnostic;

use super::cue_curves::{self, CuedLooks};
use super::cue_keyframes;
use super::preset::{Look, Preset};
use super::shape::Shape;
use crate::diff::{Group, OnConflict, merge_entries, merge_groups, merge_value};
use crate::error::{Error, Result};
use crate::midi;
use crate::model::Wiring;
use crate::plan::{Control, Plan};
use crate::request::{Request, SavedOverrides, TextureChoice};
use crate::timeline::{Cue, Modulation, Modulator, Selection, Timeline, modulation};
use crate::values::{self, Assignment, Values};
use crate::variation;

/// All that the user can change outside the source text, and so all that a values file holds.
///
/// A new field needs a line in [`Self::merge`], in `schema` and in `document`. Undo, saving and drafts then cover it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProjectData {
    pub values: Values,
    /// Files by pass and sampler. A choice for every pass has no pass, so it sorts first and the others override it.
    pub textures: BTreeMap<(Option<String>, String), PathBuf>,
    /// By pass and sampler.
    pub wiring: BTreeMap<(String, String), Wiring>,
    pub presets: BTreeMap<String, Preset>,
    /// The look from which the timeline's cues begin. Without one, that is the current look.
    pub opening: Option<Preset>,
    /// Values that were set after the cues were recorded, for controls that none of those changed. They hold throughout.
    pub adjustments: Values,
    /// The controls that Randomise, variations and fitting leave alone.
    pub locked: BTreeSet<String>,
    pub timeline: Timeline,
    /// Why the file's take cannot be read. The rest of the file works, and that take is never written over.
    pub take_error: Option<Diagnostic>,
    pub midi: midi::Bindings,
    /// The frame's alpha is shown and exported.
    pub is_transparent: bool,
    pub shape: Shape,
}

impl ProjectData {
    /// The paths of all image, video and audio files that the project names.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.textures.values_mut().chain(&mut self.timeline.soundtrack)
    }

    /// Every set of values, and every set of modulators, for a change to all that name a control.
    pub(super) fn looks_mut(&mut self) -> (Vec<&mut Values>, Vec<&mut Modulation>) {
        let mut looks = (vec![&mut self.values, &mut self.adjustments], vec![&mut self.timeline.modulation]);
        let presets = self.presets.values_mut().chain(&mut self.opening);
        looks.extend(presets.map(|preset| (&mut preset.values, &mut preset.modulation)));
        looks
    }

    pub fn preset(&self, name: &str) -> Result<&Preset> {
        self.presets.get(name).ok_or_else(|| {
            Error::new(format!("there is no preset `{name}`")).suggest(name, self.presets.keys().map(String::as_str))
        })
    }

    /// The first of `STEM 1`, `STEM 2` and so on that no preset has.
    pub fn free_preset_name(&self, stem: &str) -> String {
        let mut names = (1..).map(|number| format!("{stem} {number}"));
        names.find(|name| !self.presets.contains_key(name)).unwrap_or_default()
    }

    /// The values and the modulation as they are now.
    pub fn current(&self) -> Preset {
        Preset { values: self.values.clone(), modulation: self.timeline.modulation.clone(), ..Preset::default() }
    }

    /// Whether applying a preset would change nothing that is seen.
    pub fn is_at(&self, preset: &Preset, plan: &Plan) -> bool {
        let applied = self.resolve(preset, (&self.values, &self.timeline.modulation), plan);
        let mut unkeyed = plan.settings().filter(|control| !self.timeline.has_keyframes(control));
        unkeyed.all(|it| it.is_same(applied.values.get(it), self.values.get(it)))
            && applied.modulation == self.timeline.modulation
    }

    /// `values` with the adjustments on top. Those count only while there are cues.
    pub fn adjusted(&self, mut values: Values, plan: &Plan) -> Values {
        if self.timeline.has_cues() {
            for control in plan.settings().filter(|control| self.adjustments.tweaked(control).is_some()) {
                values.copy_control_from(control, &self.adjustments);
            }
        }
        values
    }

    /// The look that a preset gives in place of the one before it. Adjustments and shared modulators stay, and so does a
    /// camera that it does not set.
    fn resolve(&self, preset: &Preset, (values, modulation): (&Values, &Modulation), plan: &Plan) -> Preset {
        Preset {
            values: self.adjusted(preset.values.or_camera_of(plan, values), plan),
            modulation: self.with_shared_modulators(&preset.modulation, modulation),
            ..preset.clone()
        }
    }

    /// Whether a modulator of this name is shared by all looks, which it is unless a preset has one.
    fn is_shared(&self, modulator: &str) -> bool {
        !self.presets.values().any(|preset| preset.modulation.contains_key(modulator))
    }

    /// A preset's `own` modulators, and the shared ones of the look `before` it.
    pub fn with_shared_modulators(&self, own: &Modulation, before: &Modulation) -> Modulation {
        let shared = before.iter().filter(|(name, _)| self.is_shared(name));
        shared.chain(own).map(|(name, modulator)| (name.clone(), *modulator)).collect()
    }

    /// Whether the current look has other shared modulators than the cues play.
    pub fn differs_from_cues_in_shared_modulators(&self) -> bool {
        let shared = |modulation| self.with_shared_modulators(&Modulation::new(), modulation);
        self.opening.as_ref().is_some_and(|opening| shared(&opening.modulation) != shared(&self.timeline.modulation))
    }

    /// Whether two looks have the same values and modulators of their own, wherever their cameras are.
    pub fn look_alike(&self, [a, b]: [&Preset; 2], plan: &Plan) -> bool {
        let mut modulators = a.modulation.keys().chain(b.modulation.keys());
        let mut controls = plan.settings().filter(|control| !control.is_camera);
        modulators.all(|name| a.modulation.get(name) == b.modulation.get(name) || self.is_shared(name))
            && controls.all(|control| control.is_same(a.values.get(control), b.values.get(control)))
    }

    /// What applying a preset gives now.
    pub fn applied_preset(&self, name: &str, plan: &Plan) -> Result<Preset> {
        Ok(self.resolve(self.preset(name)?, (&self.values, &self.timeline.modulation), plan))
    }

    pub fn apply_preset(&mut self, name: &str, plan: &Plan) -> Result<()> {
        let preset = self.applied_preset(name, plan)?;
        self.values.copy_from(plan, &preset.values);
        self.timeline.modulation = preset.modulation;
        Ok(())
    }

    /// The opening is a copy of a look. If that was this preset's, it follows.
    pub(super) fn save_preset(&mut self, name: String, look: Preset, plan: &Plan) {
        self.keep_in_cued_looks(&look.modulation, plan);
        let former = self.presets.get(&name).map(|old| old.modulation.clone()).unwrap_or_default();
        let is_its_copy =
            |opening: &Preset| self.presets.get(&name).is_some_and(|old| self.look_alike([old, opening], plan));
        let following = self.opening.as_ref().filter(|opening| is_its_copy(opening));
        let modulation = following.map(|opening| self.with_shared_modulators(&look.modulation, &opening.modulation));
        let preset = (self.presets.entry(name).or_default(), look.modulation);
        for (preset, modulation) in self.opening.as_mut().zip(modulation).into_iter().chain([preset]) {
            preset.values.capture(plan, &look.values);
            preset.modulation = modulation;
        }
        self.keep_from_spreading(&former);
    }

    pub(super) fn delete_preset(&mut self, name: &str, plan: &Plan) {
        self.edit_cues(plan, &[], |data| {
            let deleted = data.presets.remove(name).unwrap_or_default();
            data.keep_from_spreading(&deleted.modulation);
        });
    }

    /// Call this with the modulators that a preset had until now. If no other has one, the opening's copy would reach
    /// every cue.
    fn keep_from_spreading(&mut self, former: &Modulation) {
        let orphans = Vec::from_iter(former.keys().filter(|name| self.is_shared(name)));
        if let Some(opening) = &mut self.opening {
            opening.modulation.retain(|name, _| !orphans.contains(&name));
        }
    }

    /// Call this before a preset gets the modulators of `saved`. Those are then no longer shared, so the looks that have
    /// been recorded with them get copies.
    fn keep_in_cued_looks(&mut self, saved: &Modulation, plan: &Plan) {
        let Some(opening) = &self.opening else { return };
        let mut shared = opening.modulation.clone();
        shared.retain(|name, _| saved.contains_key(name) && self.is_shared(name));
        for (_, modulation) in self.cued_modulations_mut(plan) {
            modulation.extend(shared.clone());
        }
    }

    pub(super) fn save_look(&mut self, name: String, look: Look, plan: &Plan) {
        let modulation = match look.beat {
            // The cues play a shared modulator in every look, so it does not become this one's own.
            Some(beat) => self.modulation_cued_at(beat).into_iter().filter(|(name, _)| !self.is_shared(name)).collect(),
            None => self.timeline.modulation.clone(),
        };
        self.save_preset(name, Preset { values: look.values, modulation, ..Preset::default() }, plan);
        for control in look.own_controls.iter().filter_map(|name| plan.control(name)) {
            self.adjustments.reset(control);
        }
    }

    /// The preset of the last cue up to `beat`, or else the opening.
    pub fn look_cued_at(&self, beat: f64) -> Option<&Preset> {
        self.preset_cued_at(beat).map_or(self.opening.as_ref(), |name| self.presets.get(name))
    }

    /// The modulators that the cues give at `beat`.
    pub fn modulation_cued_at(&self, beat: f64) -> Modulation {
        let first = self.opening.as_ref().map_or(&self.timeline.modulation, |opening| &opening.modulation);
        self.with_shared_modulators(self.look_cued_at(beat).map_or(first, |preset| &preset.modulation), first)
    }

    fn preset_cued_at(&self, beat: f64) -> Option<&String> {
        self.timeline.cues.up_to(beat).iter().map(|cue| &cue.preset).rfind(|name| self.presets.contains_key(*name))
    }

    /// The curves that cues give a control, as keyframes of its own. Empty unless cues change it.
    pub fn cues_as_keyframes(&self, control: &Control, plan: &Plan) -> Selection {
        if !self.timeline.has_cues() || self.timeline.has_keyframes(control) {
            return Selection::default();
        }
        cue_curves::as_keyframes(&self.played_timeline(plan), control)
    }

    /// `fraction` runs from 0 at `from` to 1 at `to`.
    pub fn blend(&mut self, plan: &Plan, [from, to]: [&Preset; 2], fraction: f64) {
        self.values.blend(plan, [&from.values, &to.values], fraction);
        self.timeline.modulation = modulation::blend([&from.modulation, &to.modulation], fraction);
    }

    /// The timeline with its cues as curves.
    pub fn played_timeline(&self, plan: &Plan) -> Timeline {
        let mut timeline = self.timeline.with_camera_arcs(plan, &self.values);
        if timeline.has_cues() {
            self.cued_looks(plan).add_to(&mut timeline, plan, &self.values);
        }
        timeline
    }

    /// A cue whose preset has been deleted does nothing.
    fn cued_looks(&self, plan: &Plan) -> CuedLooks {
        let mut first = self.opening.clone().unwrap_or_else(|| self.current());
        first.values = self.adjusted(first.values, plan);
        let look =
            |cue: &Cue| Some(self.resolve(self.presets.get(&cue.preset)?, (&first.values, &first.modulation), plan));
        let cues = self.timeline.cues.all().iter().filter_map(|cue| Some((cue.clone(), look(cue)?))).collect();
        CuedLooks { first, cues }
    }

    /// If cues would hide the value, but none of them changes the control, it also becomes an adjustment.
    pub(super) fn set_value(&mut self, assignment: &Assignment, plan: &Plan) -> Result<()> {
        self.values.assign(plan, assignment)?;
        let (control, _) = values::find(plan, &assignment.name)?;
        let (Some(opening), true) = (&self.opening, self.timeline.has_cues()) else { return Ok(()) };
        let mut cued = self.timeline.cues.all().iter().filter_map(|cue| self.presets.get(&cue.preset));
        let is_steady = cued.all(|preset| control.is_same(preset.values.get(control), opening.values.get(control)));
        let is_free = is_steady && !control.is_camera && !self.timeline.has_keyframes(control);
        if is_free || self.adjustments.tweaked(control).is_some() {
            self.adjustments.set(control, self.values.get(control).into());
        }
        Ok(())
    }

    pub(super) fn reset_value(&mut self, control: &Control) {
        self.values.reset(control);
        self.adjustments.reset(control);
    }

    pub(super) fn reset_all_values(&mut self, plan: &Plan) {
        self.values.reset_all(plan);
        self.adjustments.reset_all(plan);
    }

    /// Sets or removes a modulator of the current look.
    pub(super) fn modulate(&mut self, name: &str, modulator: Option<Modulator>) {
        set_modulator(&mut self.timeline.modulation, name, modulator);
    }

    /// Sets or removes a modulator while cues play. A shared one stays shared. Any other changes in all cued looks if those
    /// agree on it, and otherwise in the one at `beat`.
    pub(super) fn modulate_cued(&mut self, name: &str, modulator: Option<Modulator>, beat: f64, plan: &Plan) {
        if !self.is_shared(name) {
            let cued = self.preset_cued_at(beat).or(self.preset_of_opening(plan)).cloned();
            let mut looks = self.cued_modulations_mut(plan);
            let is_steady = looks.array_windows().all(|[(_, a), (_, b)]| a.get(name) == b.get(name));
            for (_, modulation) in looks.iter_mut().filter(|(preset, _)| is_steady || *preset == cued) {
                set_modulator(modulation, name, modulator);
            }
        }
        // Once the last preset has lost a modulator, a copy that was left here would reach every look.
        if self.is_shared(name) {
            self.modulate(name, modulator);
            if let Some(opening) = &mut self.opening {
                set_modulator(&mut opening.modulation, name, modulator);
            }
        }
    }

    /// Removes a modulator from the current look and from all that cues play.
    pub(super) fn remove_modulator(&mut self, name: &str, plan: &Plan) {
        self.timeline.modulation.remove(name);
        for (_, modulation) in self.cued_modulations_mut(plan) {
            modulation.remove(name);
        }
    }

    /// The preset that the opening is a copy of.
    fn preset_of_opening(&self, plan: &Plan) -> Option<&String> {
        let opening = self.opening.as_ref()?;
        self.presets.iter().find(|(_, preset)| self.look_alike([preset, opening], plan)).map(|(name, _)| name)
    }

    /// The modulation of each preset that is cued, with its name. The opening and its preset count as one, and stay alike.
    fn cued_modulations_mut(&mut self, plan: &Plan) -> Vec<(Option<String>, &mut Modulation)> {
        let first = self.preset_of_opening(plan).cloned();
        let Timeline { cues, modulation, .. } = &mut self.timeline;
        let opening = self.opening.as_mut().map_or(modulation, |opening| &mut opening.modulation);
        let is_cued = |name: &String| cues.all().iter().map(|cue| &cue.preset).chain(&first).any(|it| it == name);
        let presets = self.presets.iter_mut().filter(|(name, _)| is_cued(name));
        let presets = presets.map(|(name, preset)| (Some(name.clone()), &mut preset.modulation));
        presets.chain([(first.clone(), opening)]).collect()
    }

    /// Also stores the look that the timeline begins with, which a preset that is applied later would otherwise change.
    pub(super) fn add_cue(&mut self, cue: Cue, plan: &Plan) {
        self.forget_opening_without_cues();
        self.opening = Some(self.opening.take().unwrap_or_else(|| self.current()));
        self.edit_cues(plan, &[], |data| data.timeline.cues.insert(cue));
    }

    pub(super) fn paste_cues(&mut self, cues: Vec<Cue>, plan: &Plan) -> Result<()> {
        for cue in &cues {
            self.preset(&cue.preset)?;
            self.timeline.cues.check_is_free(cue.beat)?;
        }
        for cue in cues {
            self.add_cue(cue, plan);
        }
        Ok(())
    }

    pub(super) fn change_cues(&mut self, changes: Vec<(f64, Cue)>, plan: &Plan) {
        let moves = Vec::from_iter(changes.iter().map(|(beat, cue)| [*beat, cue.beat]));
        self.edit_cues(plan, &moves, |Self { timeline, .. }| {
            for (beat, _) in &changes {
                timeline.cues.remove(*beat);
            }
            for (_, cue) in changes {
                timeline.cues.insert(cue);
            }
        });
    }

    pub(super) fn remove_cues(&mut self, beats: &[f64], plan: &Plan) {
        self.edit_cues(plan, &[], |Self { timeline, .. }| {
            for &beat in beats {
                timeline.cues.remove(beat);
            }
        });
        self.forget_opening_without_cues();
    }

    /// Makes an edit of the cues, and brings along the keyframes that stand for them.
    fn edit_cues(&mut self, plan: &Plan, moves: &[[f64; 2]], edit: impl FnOnce(&mut Self)) {
        let old = self.cued_looks(plan);
        edit(self);
        let new = self.cued_looks(plan);
        cue_keyframes::update(&mut self.timeline, plan, [&old, &new], moves);
    }

    /// The opening and the adjustments belong to one recording, and must not reach the next.
    fn forget_opening_without_cues(&mut self) {
        if !self.timeline.has_cues() {
            (self.opening, self.adjustments) = Default::default();
        }
    }

    /// The controls that Randomise, variations and fitting may move. Keyframes count as a lock.
    pub fn unlocked<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = &'a Control> {
        let is_locked = |control: &Control| self.locked.contains(&control.name) || self.timeline.has_keyframes(control);
        plan.settings().filter(move |control| variation::can_vary(control) && !is_locked(control))
    }

    /// The values of the controls that have no keyframes. That of any other is not the one in effect.
    pub fn unkeyed_values(&self, plan: &Plan) -> Values {
        let mut values = self.values.clone();
        let is_keyed =
            |control: &&Control| (0..control.default.len()).all(|at| self.timeline.track(control, at).is_some());
        for control in plan.settings().filter(is_keyed) {
            values.reset(control);
        }
        values
    }

    /// Fails if a new take would replace one that could not be read.
    pub(super) fn check_take_is_replaceable(&self) -> Result<()> {
        let Some(error) = &self.take_error else { return Ok(()) };
        Err(Error::new(format!("{}; repair or delete `[take]` in the values file before recording", error.message)))
    }

    /// Puts the part of the project that a build depends on into `request`. Returns whether that has changed it.
    pub fn apply_to_request(&self, request: &mut Request) -> bool {
        let textures = self.textures.clone().into_iter();
        let overrides = SavedOverrides {
            textures: textures.map(|((pass, sampler), file)| TextureChoice { pass, sampler, file }).collect(),
            wiring: self.wiring.clone(),
            soundtrack: self.timeline.soundtrack.clone(),
            is_transparent: self.is_transparent,
        };
        std::mem::replace(&mut request.overrides.saved, overrides) != request.overrides.saved
    }

    /// What differs from `old`, in a few words for a menu.
    pub(super) fn describe_change(&self, old: &Self) -> String {
        let (timeline, old_timeline) = (&self.timeline, &old.timeline);
        let parts = [
            (timeline.take != old_timeline.take, "the take"),
            (timeline.tracks != old_timeline.tracks, "keyframes"),
            (timeline.scenes != old_timeline.scenes, "scenes"),
            (timeline.cues != old_timeline.cues, "cues"),
            (self.presets != old.presets, "presets"),
            (self.textures != old.textures || self.wiring != old.wiring, "textures"),
            (timeline.soundtrack != old_timeline.soundtrack, "the soundtrack"),
            (self.locked != old.locked, "locks"),
            (self.midi != old.midi, "MIDI bindings"),
            (self.is_transparent != old.is_transparent, "transparency"),
        ];
        if let Some((_, part)) = parts.into_iter().find(|(differs, _)| *differs) {
            return part.into();
        }
        match Vec::from_iter(old.values.changes_to(&self.values))[..] {
            [] if timeline.modulation != old_timeline.modulation => "modulation".into(),
            [] => "the timeline".into(),
            [(name, _)] => name.clone(),
            ref several => format!("{} values", several.len()),
        }
    }

    /// Makes the changes that lead from `old` to `new`, down to the single value, keyframe and span.
    pub(super) fn merge(&mut self, old: &Self, new: &Self, on_conflict: OnConflict) {
        let Self {
            values,
            textures,
            wiring,
            presets,
            opening,
            adjustments,
            locked,
            timeline,
            take_error,
            midi,
            is_transparent,
            shape,
        } = self;
        values.merge(&old.values, &new.values, on_conflict);
        merge_entries(textures, &old.textures, &new.textures, on_conflict);
        merge_entries(wiring, &old.wiring, &new.wiring, on_conflict);
        merge_groups(presets, &old.presets, &new.presets, on_conflict);
        merge_value(opening, &old.opening, &new.opening, on_conflict);
        adjustments.merge(&old.adjustments, &new.adjustments, on_conflict);
        locked.retain(|name| new.locked.contains(name) || !old.locked.contains(name));
        locked.extend(new.locked.difference(&old.locked).cloned());
        timeline.merge(&old.timeline, &new.timeline, on_conflict);
        merge_value(take_error, &old.take_error, &new.take_error, on_conflict);
        merge_entries(midi, &old.midi, &new.midi, on_conflict);
        merge_value(is_transparent, &old.is_transparent, &new.is_transparent, on_conflict);
        merge_value(shape, &old.shape, &new.shape, on_conflict);
    }
}

fn set_modulator(modulation: &mut Modulation, name: &str, modulator: Option<Modulator>) {
    match modulator {
        Some(modulator) => modulation.insert(name.into(), modulator),
        None => modulation.remove(name),
    };
}
