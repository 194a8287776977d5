//! The changes that can be made to a project, and what each does to its data.

use std::path::{Path, PathBuf};

use super::data::ProjectData;
use super::preset::{Look, Preset};
use super::renaming::{Renaming, forget_control};
use super::sampler::Sampler;
use super::shape::Shape;
use crate::diff::OnConflict;
use crate::error::{Error, Result};
use crate::files;
use crate::midi::Knob;
use crate::model::{StepRate, Wiring};
use crate::plan::{Control, LinkedPass, Plan, narrow};
use crate::timeline::{Cue, Modulator, Selection, Span, Take, Tempo, Tracks};
use crate::values::{self, Assignment, Values};
use crate::variation;

/// One change to a [`Project`](super::Project). Controls, presets, tracks and passes are named by strings.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Sets a control, or elements of an array from the one that is named on.
    SetValue(Assignment),
    /// Puts a control back to its default.
    ResetValue(String),
    ResetAllValues,
    ResetCamera,
    /// Gives every control the value that it has here, or else its default.
    ReplaceValues(Values),
    /// Takes over the values of controls that the next build will have.
    AddValues(Values),
    /// Moves the unlocked controls at random, by an amount from 0 to 1.
    RandomiseValues(f64),
    /// Locks these controls, or unlocks them.
    Lock(Vec<String>, bool),
    /// Forgets the values that equal their defaults, as they would hide every later edit of those defaults.
    ForgetDefaultValues,
    /// Gives the present default of each control that has a value to the presets that do not mention it, so that they
    /// stay as they are when that value becomes the default.
    KeepDefaultsInPresets,
    /// Stores the present values and modulation under a name, over any preset that has it.
    SavePreset(String),
    /// The same for another look than that of the saved values, such as a variation or what cues show.
    SaveLook(String, Look),
    ApplyPreset(String),
    DeletePreset(String),
    RenamePreset {
        from: String,
        to: String,
    },
    /// `fraction` runs from 0 at the first preset to 1 at the second.
    BlendPresets {
        presets: [String; 2],
        fraction: f64,
    },
    /// One step of a fade to the preset of this name.
    FadeToPreset {
        from: Preset,
        to: String,
        fraction: f64,
    },
    /// Binds a MIDI key or button to a preset, or unbinds it.
    BindPreset(String, Option<Knob>),
    /// Adds a cue that has just been given, in the place of any at its beat.
    AddCue(Cue),
    /// Adds copies of cues. It fails if one has no preset, or would replace another.
    PasteCues(Vec<Cue>),
    /// Puts other cues in the place of those at these beats. One that moves replaces any at its new beat.
    ChangeCues(Vec<(f64, Cue)>),
    /// Removes the cues at these beats.
    RemoveCues(Vec<f64>),
    /// Sets or removes the modulator of a control, or of the number that has this track name.
    Modulate(String, Option<Modulator>),
    /// The same while cues play, with the playhead at this beat.
    ModulateCued(String, Option<Modulator>, f64),
    /// Removes the modulator of this name, and puts these tracks in the place of any that have their names.
    ReplaceModulator(String, Tracks),
    /// Removes some keyframes, and then adds others, which replace any at their beats.
    Keyframes {
        remove: Selection,
        add: Selection,
    },
    DeleteTrack(String),
    /// Replaces the tracks of the same names, and sets the tempo that they were made for.
    ImportTracks(Tracks, Tempo),
    /// Removes some of the spans in which a pass runs, and then adds others. A pass with none left never runs.
    Spans {
        pass: String,
        remove: Vec<Span>,
        add: Vec<Span>,
    },
    /// Makes a pass run all the time, as it does before it has any span.
    AlwaysRun(String),
    /// Replaces the take, and the tracks of these names with it.
    SetTake(Take, Tracks),
    /// `None` takes the sketch's own rate.
    SetStepRate(Option<StepRate>),
    SetTempo(Tempo),
    /// In seconds. `None` takes the soundtrack's length.
    SetLength(Option<f64>),
    SetSoundtrack(Option<PathBuf>),
    /// Binds a file to a sampler. `None` goes back to what the sketch binds, and drops the sampler's wiring too.
    SetTexture(Sampler, Option<PathBuf>),
    /// Chooses a sampler's source or sampling. Whatever the wiring leaves open stays as it was chosen before.
    Wire(Sampler, Wiring),
    /// Binds a MIDI knob to the number that has this track name, or unbinds it.
    BindKnob(String, Option<Knob>),
    SetTransparent(bool),
    SetShape(Shape),
    /// Follows passes and controls that have been renamed or copied in the source.
    Rename(Renaming),
    /// Removes the value, keyframes, modulation and bindings of a control that has gone, from the presets too.
    ForgetControl(String),
    /// Makes the changes that lead from the first state to the second, except where something else has changed since.
    Merge(Box<[ProjectData; 2]>),
}

impl Edit {
    /// Sets every number of a control, to the nearest that its type can hold.
    pub fn set_control(control: &Control, numbers: &[f64]) -> Self {
        let values = numbers.iter().map(|&number| narrow(control.ty.scalar, number)).collect();
        Self::SetValue(Assignment { name: control.name.clone(), values })
    }

    /// Whether a drag sends this edit again and again. Any other edit begins an undo step of its own.
    pub(super) fn is_continuous(&self) -> bool {
        matches!(
            self,
            Self::SetValue(_)
                | Self::BlendPresets { .. }
                | Self::FadeToPreset { .. }
                | Self::Modulate(_, Some(_))
                | Self::ModulateCued(_, Some(_), _)
                | Self::Keyframes { .. }
                | Self::ChangeCues(_)
                | Self::Spans { .. }
                | Self::SetStepRate(_)
                | Self::SetTempo(_)
                | Self::SetLength(_)
        )
    }

    /// An edit that fails leaves `data` as it was.
    pub(super) fn apply_to(self, data: &mut ProjectData, plan: Option<&Plan>) -> Result<()> {
        let plan = || plan.ok_or_else(|| Error::new("the sketch has not compiled yet"));
        match self {
            Self::SetValue(assignment) => data.set_value(&assignment, plan()?)?,
            Self::ResetValue(name) => data.reset_value(values::find(plan()?, &name)?.0),
            Self::ResetAllValues => data.reset_all_values(plan()?),
            Self::ResetCamera => {
                for control in plan()?.camera_controls().into_iter().flatten() {
                    data.values.reset(control);
                }
            }
            Self::ReplaceValues(values) => data.values.copy_from(plan()?, &values),
            Self::AddValues(mut values) => data.values.entries_mut().append(values.entries_mut()),
            Self::RandomiseValues(amount) => {
                let unlocked = Vec::from_iter(data.unlocked(plan()?));
                variation::vary(&mut data.values, unlocked, amount, &mut fastrand::Rng::new());
            }
            Self::Lock(names, true) => data.locked.extend(names),
            Self::Lock(names, false) => data.locked.retain(|name| !names.contains(name)),
            Self::Merge(states) => data.merge(&states[0], &states[1], OnConflict::Keep),
            Self::ForgetDefaultValues => data.values.copy_from(plan()?, &data.values.clone()),
            Self::KeepDefaultsInPresets => keep_defaults_in_presets(data, plan()?),
            Self::SavePreset(name) => data.save_preset(name, data.current(), plan()?),
            Self::SaveLook(name, look) => data.save_look(name, look, plan()?),
            Self::ApplyPreset(name) => data.apply_preset(&name, plan()?)?,
            Self::DeletePreset(name) => data.delete_preset(&name, plan()?),
            Self::RenamePreset { from, to } => rename_preset(data, &from, to)?,
            Self::BlendPresets { presets: [from, to], fraction } => {
                let presets = [data.applied_preset(&from, plan()?)?, data.applied_preset(&to, plan()?)?];
                data.blend(plan()?, presets.each_ref(), fraction);
            }
            Self::FadeToPreset { from, to, fraction } => {
                let to = data.applied_preset(&to, plan()?)?;
                data.blend(plan()?, [&from, &to], fraction);
            }
            Self::BindPreset(name, knob) => {
                _ = data.presets.insert(name.clone(), Preset { knob, ..data.preset(&name)?.clone() })
            }
            Self::AddCue(cue) => data.add_cue(cue, plan()?),
            Self::PasteCues(cues) => data.paste_cues(cues, plan()?)?,
            Self::ChangeCues(changes) => data.change_cues(changes, plan()?),
            Self::RemoveCues(beats) => data.remove_cues(&beats, plan()?),
            Self::Modulate(name, modulator) => data.modulate(&name, modulator),
            Self::ModulateCued(name, modulator, beat) => data.modulate_cued(&name, modulator, beat, plan()?),
            Self::ReplaceModulator(name, tracks) => {
                data.remove_modulator(&name, plan()?);
                data.timeline.tracks.extend(tracks);
            }
            Self::Keyframes { remove, add } => {
                remove.remove_from(&mut data.timeline.tracks);
                add.add_to(&mut data.timeline.tracks);
            }
            Self::DeleteTrack(name) => _ = data.timeline.tracks.remove(&name),
            Self::ImportTracks(tracks, tempo) => {
                data.timeline = data.timeline.overlaid(&tracks);
                data.timeline.tempo = tempo;
            }
            Self::Spans { pass, remove, add } => data.timeline.replace_spans(pass, &remove, &add),
            Self::AlwaysRun(pass) => _ = data.timeline.scenes.remove(&pass),
            Self::SetTake(take, tracks) => set_take(data, take, tracks)?,
            Self::SetStepRate(rate) => data.timeline.step_rate = rate,
            Self::SetTempo(tempo) => data.timeline.set_tempo(tempo),
            Self::SetLength(length) => data.timeline.length = length,
            Self::SetSoundtrack(file) => set_soundtrack(data, plan().ok(), file.as_deref()),
            Self::SetTexture(sampler, file) => {
                set_texture(data, plan()?, &sampler, file.as_deref());
                if file.is_none() {
                    data.wiring.retain(|(pass, name), _| !sampler.matches(Some(pass), name));
                }
            }
            Self::Wire(sampler, wiring) => wire(data, plan()?, &sampler, &wiring),
            Self::BindKnob(track, Some(knob)) => _ = data.midi.insert(track, knob),
            Self::BindKnob(track, None) => _ = data.midi.remove(&track),
            Self::SetTransparent(is_transparent) => data.is_transparent = is_transparent,
            Self::SetShape(shape) => data.shape = shape,
            Self::Rename(renaming) => renaming.apply_to(data),
            Self::ForgetControl(name) => forget_control(data, plan()?, &name),
        }
        Ok(())
    }
}

fn keep_defaults_in_presets(data: &mut ProjectData, plan: &Plan) {
    for control in plan.settings().filter(|it| !it.is_camera && data.values.tweaked(it).is_some()) {
        for preset in
            data.presets.values_mut().chain(&mut data.opening).filter(|preset| !preset.values.mentions(&control.name))
        {
            preset.values.set(control, control.default.clone());
        }
    }
}

fn rename_preset(data: &mut ProjectData, from: &str, to: String) -> Result<()> {
    let preset = data.preset(from)?.clone();
    if to != from && data.presets.contains_key(&to) {
        return Err(Error::new(format!("there is already a preset `{to}`")));
    }
    data.presets.remove(from);
    data.timeline.cues.rename_preset(from, &to);
    data.presets.insert(to, preset);
    Ok(())
}

fn set_soundtrack(data: &mut ProjectData, plan: Option<&Plan>, file: Option<&Path>) {
    // The length was that of the sound shader's music, and the file that takes its place has its own.
    if file.is_some() && plan.is_some_and(|plan| plan.soundtrack.is_none() && plan.has_sound_shader()) {
        data.timeline.length = None;
    }
    data.timeline.soundtrack = file.map(files::absolute);
}

fn set_take(data: &mut ProjectData, take: Take, tracks: Tracks) -> Result<()> {
    data.check_take_is_replaceable()?;
    if take.step_count() > Take::MAX_STEPS {
        return Err(Error::new(format!("the take would be beyond the limit of {} steps", Take::MAX_STEPS)));
    }
    data.timeline.take = take;
    data.timeline.tracks.extend(tracks);
    Ok(())
}

fn wire(data: &mut ProjectData, plan: &Plan, sampler: &Sampler, wiring: &Wiring) {
    if wiring.has_source() {
        set_texture(data, plan, sampler, None);
    }
    for key in sampler.wiring_keys() {
        let chosen = data.wiring.entry(key).or_default();
        *chosen = wiring.after(chosen);
    }
}

/// The stored choice names its passes only if other passes have a sampler of the same name.
fn set_texture(data: &mut ProjectData, plan: &Plan, sampler: &Sampler, file: Option<&Path>) {
    let has_sampler =
        |pass: &&LinkedPass| pass.textures().any(|(texture, _)| texture.used && texture.name == sampler.name);
    let is_chained = |pass: &LinkedPass| pass.desc.chained_inputs.contains(&sampler.name.as_str());
    let passes = plan.passes().iter().filter(has_sampler);
    let other_passes = Vec::from_iter(passes.filter(|pass| !sampler.passes.contains(&pass.desc.name)));
    let key = |pass: Option<&String>| (pass.cloned(), sampler.name.clone());

    // The other passes keep a file that was chosen for every pass, if that has reached them.
    if let Some(shared) = data.textures.get(&key(None)).cloned() {
        for pass in other_passes.iter().filter(|pass| !is_chained(pass)) {
            data.textures.entry(key(Some(&pass.desc.name))).or_insert_with(|| shared.clone());
        }
    }
    data.textures.retain(|(pass, name), _| !sampler.matches(pass.as_ref(), name));

    let Some(file) = file.map(files::absolute) else { return };
    if other_passes.is_empty() && !plan.passes().iter().any(is_chained) {
        data.textures.insert(key(None), file);
    } else {
        data.textures.extend(sampler.passes.iter().map(|pass| (key(Some(pass)), file.clone())));
    }
}
