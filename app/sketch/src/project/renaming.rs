//! Carries values, keyframes, wiring and scenes over to the new names of passes and controls.

use std::collections::BTreeMap;

use super::data::ProjectData;
use crate::model::{control_prefix, nested_name, transition_prefix};
use crate::plan::Plan;

/// Old and new names. A name also stands for all that begin with it: `tint` for `tint.r`, and `blur` for `blur.pass0`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renaming {
    /// Of passes and their render targets. The first that fits counts.
    pub passes: Vec<[String; 2]>,
    pub controls: Vec<[String; 2]>,
    /// The entries under the old names stay, for a copy.
    pub keeps_old: bool,
}

impl Renaming {
    /// For a pass of a manifest, with its own controls and the passes that are parts of it.
    pub fn of_pass(old: &str, new: &str, plan: Option<&Plan>) -> Self {
        let added = [old, new].map(|name| nested_name(name, "<").trim_end_matches('.').to_owned());
        let prefixes = [old, new].map(control_prefix);
        let mut controls = match plan.filter(|plan| plan.control(&prefixes[0]).is_some()) {
            // The prefix would also stand for a uniform that happens to have the pass's name.
            Some(plan) => {
                let own = plan.controls.keys().filter_map(|name| name.strip_prefix(&prefixes[0])?.strip_prefix('.'));
                own.map(|name| prefixes.each_ref().map(|prefix| format!("{prefix}.{name}"))).collect()
            }
            None => vec![prefixes],
        };
        controls.push([old, new].map(transition_prefix));
        Self { passes: vec![[old.into(), new.into()], added], controls, keeps_old: false }
    }

    pub fn apply_to(&self, data: &mut ProjectData) {
        let pass = |name: &String| renamed(name, &self.passes);
        let control = |name: &String| renamed(name, &self.controls);
        let (all_values, all_modulation) = data.looks_mut();
        for values in all_values {
            self.rekey(values.entries_mut(), control);
        }
        for modulation in all_modulation {
            self.rekey(modulation, control);
        }
        let ProjectData { textures, wiring, locked, timeline, midi, .. } = data;
        self.rekey(&mut timeline.tracks, control);
        self.rekey(midi, control);
        self.rekey(&mut timeline.scenes, pass);
        self.rekey(textures, |(name, sampler)| Some((Some(pass(name.as_ref()?)?), sampler.clone())));
        self.rekey(wiring, |(name, sampler)| Some((pass(name)?, sampler.clone())));
        let newly_locked = Vec::from_iter(locked.iter().filter_map(control));
        if !self.keeps_old {
            locked.retain(|name| control(name).is_none());
            for source in wiring.values_mut().filter_map(|wiring| wiring.pass.as_mut()) {
                *source = pass(source).unwrap_or_else(|| source.clone());
            }
        }
        locked.extend(newly_locked);
    }

    fn rekey<K: Ord, V: Clone>(&self, map: &mut BTreeMap<K, V>, new_key: impl Fn(&K) -> Option<K>) {
        let moved = Vec::from_iter(map.iter().filter_map(|(key, value)| Some((new_key(key)?, value.clone()))));
        map.retain(|key, _| self.keeps_old || new_key(key).is_none());
        map.extend(moved);
    }
}

/// Removes all that the project has for a control that has gone. `bloom` leaves the plan's `bloom.strength` alone.
pub(super) fn forget_control(data: &mut ProjectData, plan: &Plan, control: &str) {
    let is_in_plan = |name: &str| plan.controls.keys().any(|present| part_after(name, present).is_some());
    let is_other = |name: &String| part_after(name, control).is_none() || is_in_plan(name);
    let (all_values, all_modulation) = data.looks_mut();
    for values in all_values {
        values.entries_mut().retain(|name, _| is_other(name));
    }
    for modulation in all_modulation {
        modulation.retain(|name, _| is_other(name));
    }
    let ProjectData { locked, timeline, midi, .. } = data;
    timeline.tracks.retain(|name, _| is_other(name));
    midi.retain(|name, _| is_other(name));
    locked.retain(is_other);
}

/// What follows `whole` in a name that is the same or stands for a part of it.
fn part_after<'a>(name: &'a str, whole: &str) -> Option<&'a str> {
    name.strip_prefix(whole).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn renamed(name: &str, pairs: &[[String; 2]]) -> Option<String> {
    pairs.iter().find_map(|[old, new]| Some(format!("{new}{}", part_after(name, old)?)))
}
