//! Undo, saving and reloading, on real values files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::{Edit, EditSource, Project, ProjectData, Sampler};
use crate::dialect;
use crate::files::Files;
use crate::midi::{Kind, Knob};
use crate::model::Wiring;
use crate::plan::{Plan, Programs};
use crate::request::Request;
use crate::timeline::{Easing, Keyframe, Selection, Tempo};
use crate::values::{Assignment, Values};

const CONTROLS: [&str; 2] = ["a", "b"];

/// A plan with the controls `a` and `b`, whose defaults are 0.
pub(super) fn plan(folder: &Path) -> Arc<Plan> {
    let path = folder.join("a.frag");
    fs::write(&path, "uniform float a = 0.0, b = 0.0;\nvoid main() { gl_FragColor = vec4(a, b, 0, 1); }").unwrap();
    let mut files = Files::default();
    let sketch = dialect::open(&Request::new(path), &mut files).unwrap();
    Arc::new(Plan::unvalidated(sketch, &mut files, &mut Programs::default(), &mut Vec::new()).unwrap())
}

fn open(folder: &Path, plan: &Arc<Plan>) -> Project {
    let mut project = Project::open(folder.join("a.frag.values.toml"));
    project.set_plan(Arc::clone(plan));
    project
}

fn set(name: &str, value: f64) -> Edit {
    Edit::SetValue(Assignment { name: name.into(), values: vec![value] })
}

fn keyframe(track: &str, beat: f64, value: f64) -> Selection {
    Selection::single(track, Keyframe::new(beat, value, Easing::Linear))
}

fn add_keyframe(beat: f64) -> Edit {
    Edit::Keyframes { remove: Selection::default(), add: keyframe("a", beat, 1.0) }
}

/// The smallest thing that can change on its own. The numbers are beats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Value(&'static str),
    PresetValue(&'static str, &'static str),
    Keyframe(&'static str, u8),
    Span(&'static str, u8),
    Knob(&'static str),
    Mipmaps(&'static str),
    Bpm,
    Transparent,
}

/// A project as the model sees it: a flat map, with no groups that could be merged wrongly.
type Flat = BTreeMap<Slot, u8>;

fn all_slots() -> Vec<Slot> {
    let mut slots = vec![Slot::Bpm, Slot::Transparent];
    for name in CONTROLS {
        slots.extend([Slot::Value(name), Slot::Knob(name), Slot::Mipmaps(name)]);
        slots.extend(CONTROLS.map(|control| Slot::PresetValue(name, control)));
        slots.extend((0..3).flat_map(|beat| [Slot::Keyframe(name, beat), Slot::Span(name, beat)]));
    }
    slots
}

fn flatten(data: &ProjectData, plan: &Plan) -> Flat {
    let value = |values: &Values, name| Some(values.tweaked(plan.control(name)?)?[0] as u8);
    let read = |slot| match slot {
        Slot::Value(name) => value(&data.values, name),
        Slot::PresetValue(preset, name) => value(&data.presets.get(preset)?.values, name),
        Slot::Keyframe(track, beat) => Some(data.timeline.tracks.get(track)?.keyframe_at(beat.into())?.value as u8),
        Slot::Span(pass, beat) => data.timeline.scenes.get(pass)?.contains(&span(beat)).then_some(1),
        Slot::Knob(track) => match data.midi.get(track)?.kind {
            Kind::Control(number) => Some(number),
            _ => None,
        },
        Slot::Mipmaps(sampler) => data.wiring.get(&("pass".into(), sampler.into()))?.mipmaps.map(u8::from),
        Slot::Bpm => Some(data.timeline.tempo.bpm as u8).filter(|&bpm| bpm != 120),
        Slot::Transparent => data.is_transparent.then_some(1),
    };
    all_slots().into_iter().filter_map(|slot| Some((slot, read(slot)?))).collect()
}

fn span(beat: u8) -> [f64; 2] {
    [beat.into(), f64::from(beat) + 0.5]
}

/// The values file as somebody would write it by hand, with a comment and a key of a later release.
fn hand_written(flat: &Flat) -> String {
    let mut text = String::from("# mine\nformat = 1\nlater = 7\n");
    let mut lists: BTreeMap<String, String> = BTreeMap::new();
    for (slot, value) in flat {
        match *slot {
            Slot::Value(name) => text += &format!("values.{name} = {value}\n"),
            Slot::PresetValue(preset, name) => text += &format!("presets.{preset}.values.{name} = {value}\n"),
            Slot::Keyframe(track, beat) => {
                *lists.entry(format!("tracks.{track}")).or_default() += &format!("[{beat}, {value}], ");
            }
            Slot::Span(pass, beat) => {
                *lists.entry(format!("scenes.{pass}")).or_default() += &format!("{:?}, ", span(beat))
            }
            Slot::Knob(track) => text += &format!("midi.{track} = {{ control = {value} }}\n"),
            Slot::Mipmaps(sampler) => {
                text += &format!("passes.pass.wiring.{sampler} = {{ mipmaps = {} }}\n", *value == 1)
            }
            Slot::Bpm => text += &format!("timeline.bpm = {value}\n"),
            Slot::Transparent => text += "transparent = true\n",
        }
    }
    for (name, list) in lists {
        text += &format!("timeline.{name} = [{list}]\n");
    }
    text
}

fn put(flat: &mut Flat, slot: Slot, value: Option<u8>) {
    match value {
        Some(value) => flat.insert(slot, value),
        None => flat.remove(&slot),
    };
}

fn differing(a: &Flat, b: &Flat) -> BTreeSet<Slot> {
    a.keys().chain(b.keys()).copied().filter(|slot| a.get(slot) != b.get(slot)).collect()
}

/// The rules that a project is to keep, slot by slot.
#[derive(Default)]
struct Model {
    window: Flat,
    file: Flat,
    /// The file as the window last saw or wrote it.
    seen: Flat,
    is_damaged: bool,
    /// Each step is the window before and after an edit.
    done: Vec<[Flat; 2]>,
    undone: Vec<[Flat; 2]>,
}

impl Model {
    /// Returns the edit that sets or clears a slot, and makes the same change here.
    fn edit(&mut self, slot: Slot, value: Option<u8>) -> Edit {
        let before = self.window.clone();
        put(&mut self.window, slot, value);
        let edit = match (slot, value) {
            (Slot::Value(name), Some(value)) => set(name, value.into()),
            (Slot::Value(name), None) => Edit::ResetValue(name.into()),
            (Slot::PresetValue(preset, _), _) => {
                for name in CONTROLS {
                    let current = before.get(&Slot::Value(name)).copied().unwrap_or(0);
                    put(&mut self.window, Slot::PresetValue(preset, name), value.and(Some(current)));
                }
                if value.is_some() { Edit::SavePreset(preset.into()) } else { Edit::DeletePreset(preset.into()) }
            }
            (Slot::Keyframe(track, beat), _) => Edit::Keyframes {
                remove: keyframe(track, beat.into(), 0.0),
                add: value.map(|value| keyframe(track, beat.into(), value.into())).unwrap_or_default(),
            },
            (Slot::Span(pass, beat), _) => Edit::Spans {
                pass: pass.into(),
                remove: vec![span(beat)],
                add: Vec::from_iter(value.and(Some(span(beat)))),
            },
            (Slot::Knob(track), _) => {
                Edit::BindKnob(track.into(), value.map(|number| Knob::new(None, Kind::Control(number))))
            }
            (Slot::Mipmaps(name), _) => {
                let sampler = Sampler { name: name.into(), passes: vec!["pass".into()] };
                match value {
                    Some(value) => Edit::Wire(sampler, Wiring { mipmaps: Some(value == 1), ..Wiring::default() }),
                    None => Edit::SetTexture(sampler, None),
                }
            }
            (Slot::Bpm, _) => Edit::SetTempo(Tempo { bpm: value.unwrap_or(120).into(), ..Tempo::default() }),
            (Slot::Transparent, _) => Edit::SetTransparent(value.is_some()),
        };
        if before != self.window {
            self.done.push([before, self.window.clone()]);
            self.undone.clear();
        }
        edit
    }

    fn reload(&mut self) {
        if !self.is_damaged {
            for slot in differing(&self.seen, &self.file) {
                put(&mut self.window, slot, self.file.get(&slot).copied());
            }
            self.seen = self.file.clone();
        }
    }

    fn save(&mut self) {
        if !self.is_damaged {
            for slot in differing(&self.seen, &self.window) {
                put(&mut self.file, slot, self.window.get(&slot).copied());
            }
            self.seen = self.window.clone();
        }
    }

    /// Only the slots that the step changed go back or forth, and only if nobody else has changed them since.
    fn step(&mut self, is_undo: bool) {
        self.reload();
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let Some([wanted, expected]) = from.pop() else { return };
        for slot in differing(&wanted, &expected) {
            if self.window.get(&slot) == expected.get(&slot) {
                put(&mut self.window, slot, wanted.get(&slot).copied());
            }
        }
        to.push([expected, wanted]);
    }
}

/// A linear congruential generator, so that a seed gives the same run everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    /// A slot, and a value that it can hold or none.
    fn change(&mut self) -> (Slot, Option<u8>) {
        let slots = all_slots();
        let slot = slots[self.below(slots.len())];
        let value = match slot {
            Slot::Span(..) | Slot::Transparent => 1,
            Slot::Mipmaps(_) => self.below(2),
            _ => 1 + self.below(5),
        };
        (slot, (self.below(3) > 0).then_some(value as u8))
    }
}

#[test]
fn random_edits_undos_redos_and_outside_changes_lose_nothing() {
    const DAMAGED: &str = "format = 1\n[values\n";
    let folder = tempfile::tempdir().unwrap();
    let (plan, path) = (plan(folder.path()), folder.path().join("a.frag.values.toml"));
    for seed in 0..12 {
        let (mut random, mut model) = (Random(seed), Model::default());
        fs::write(&path, hand_written(&model.file)).unwrap();
        let mut project = open(folder.path(), &plan);
        for round in 0..150 {
            let (revision, before) = (project.revision(), project.data().clone());
            let action = random.below(20);
            match action {
                0..7 => {
                    let (slot, value) = random.change();
                    project.apply(model.edit(slot, value)).unwrap();
                }
                7..10 => {
                    project.undo();
                    model.step(true);
                }
                10..12 => {
                    project.redo();
                    model.step(false);
                }
                12..14 => {
                    project.reload();
                    model.reload();
                }
                14 => {
                    model.is_damaged = true;
                    fs::write(&path, DAMAGED).unwrap();
                }
                _ => {
                    let (slot, value) = random.change();
                    put(&mut model.file, slot, value);
                    model.is_damaged = false;
                    fs::write(&path, hand_written(&model.file)).unwrap();
                }
            }
            if action < 12 {
                assert!(project.save().is_ok() || model.is_damaged);
                model.save();
            }

            let (case, text) = (format!("seed {seed}, round {round}"), fs::read_to_string(&path).unwrap());
            assert_eq!(flatten(project.data(), &plan), model.window, "{case}");
            assert!(*project.data() == before || project.revision() > revision, "{case}");
            if model.is_damaged {
                assert_eq!(text, DAMAGED, "{case}");
            } else {
                assert_eq!(flatten(&super::read(&path, &mut Files::default()).unwrap(), &plan), model.file, "{case}");
                assert!(text.contains("# mine\n") && text.contains("later = 7\n"), "{case}: {text}");
            }
        }
    }
}

#[test]
fn undoing_a_keyframe_keeps_those_of_a_second_window() {
    let folder = tempfile::tempdir().unwrap();
    let plan = plan(folder.path());
    let [mut first, mut second] = [(); 2].map(|()| open(folder.path(), &plan));
    for (project, beat) in [(&mut first, 1.0), (&mut second, 2.0)] {
        project.apply(add_keyframe(beat)).unwrap();
        project.commit().unwrap();
    }
    let saved = || Vec::from_iter(flatten(open(folder.path(), &plan).data(), &plan).into_keys());
    assert_eq!(saved(), [Slot::Keyframe("a", 1), Slot::Keyframe("a", 2)]);
    first.undo();
    first.commit().unwrap();
    assert_eq!(saved(), [Slot::Keyframe("a", 2)]);
}

#[test]
fn a_presets_unknown_keys_survive_its_renaming_and_the_undoing_of_its_deletion() {
    let folder = tempfile::tempdir().unwrap();
    let preset = "note = 'dusk'\nmade = 2026-01-02\nvalues.a = 1\nfade = { beats = [2, inf] }";
    let path = folder.path().join("a.frag.values.toml");
    fs::write(&path, format!("format = 1\n[presets.old]\n{preset}")).unwrap();
    let mut project = open(folder.path(), &plan(folder.path()));
    for edit in [Edit::RenamePreset { from: "old".into(), to: "new".into() }, Edit::DeletePreset("new".into())] {
        project.apply(edit).unwrap();
        project.commit().unwrap();
    }
    assert!(!fs::read_to_string(&path).unwrap().contains("dusk"));
    project.undo();
    project.commit().unwrap();
    let saved: toml::Table = fs::read_to_string(&path).unwrap().parse().unwrap();
    assert_eq!(saved["presets"]["new"].as_table(), Some(&preset.parse().unwrap()));
}

#[test]
fn a_drag_and_a_stream_are_one_step_each_and_spare_what_the_file_gained_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let plan = plan(folder.path());
    let mut project = open(folder.path(), &plan);
    project.apply(set("a", 1.0)).unwrap();
    fs::write(project.path(), "format = 1\nvalues.b = 9").unwrap();
    project.reload();
    project.apply(set("a", 2.0)).unwrap();
    project.commit().unwrap();
    for value in [3.0, 4.0] {
        project.apply_from(set("a", value), EditSource::Controller).unwrap();
        project.commit().unwrap();
    }
    project.undo();
    assert_eq!(flatten(project.data(), &plan), Flat::from([(Slot::Value("a"), 2), (Slot::Value("b"), 9)]));
    project.undo();
    assert_eq!(flatten(project.data(), &plan), Flat::from([(Slot::Value("b"), 9)]));
    assert!(!project.can_undo());
}

#[test]
fn start_values_are_saved_only_once_they_change() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = open(folder.path(), &plan(folder.path()));
    project.set_start_values(
        CONTROLS.into_iter().map(|name| (name.to_owned(), vec![5.0].into())).collect(),
        Default::default(),
    );
    project.apply(set("b", 1.0)).unwrap();
    project.commit().unwrap();
    assert_eq!(fs::read_to_string(project.path()).unwrap(), "format = 1\n\n[values]\nb = 1\n");
}

#[test]
fn undo_after_a_move_names_the_files_where_they_are_now() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    fs::create_dir(&old).unwrap();
    let mut project = Project::open(old.join("a.frag.values.toml"));
    for file in [Some(old.join("tune.wav")), None] {
        project.apply(Edit::SetSoundtrack(file)).unwrap();
        project.commit().unwrap();
    }
    fs::rename(&old, &new).unwrap();
    project.move_to(new.join("a.frag.values.toml"), |path| new.join(path.strip_prefix(&old).unwrap()));
    project.undo();
    project.commit().unwrap();
    assert!(fs::read_to_string(project.path()).unwrap().contains("soundtrack = \"tune.wav\""));
}
