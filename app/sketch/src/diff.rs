//! Three-way merges: making in one piece of data the changes that lead from a second to a third.
//!
//! Undo, saving and reloading are all such merges. Each touches only the entries that differ, so it keeps whatever
//! somebody else has changed in the meantime.

use std::collections::BTreeMap;

/// What a merge does with an entry that no longer holds the old value, because somebody else has changed it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnConflict {
    Overwrite,
    Keep,
}

impl OnConflict {
    /// Whether an entry that holds `current` takes a change that began at `old`.
    pub(crate) fn allows<T: PartialEq>(self, current: T, old: T) -> bool {
        self == Self::Overwrite || current == old
    }
}

/// A collection whose entries merge one by one, such as the values of a preset or the keyframes of a track.
pub(crate) trait Group: Default + PartialEq {
    fn is_empty(&self) -> bool;

    /// Makes the changes that lead from `old` to `new`.
    fn merge(&mut self, old: &Self, new: &Self, on_conflict: OnConflict);
}

/// Each key whose value differs, with its new value, or with `None` if the key is gone.
pub(crate) fn changes<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a K, Option<&'a V>)> {
    let set = new.iter().filter(|&(key, value)| old.get(key) != Some(value)).map(|(key, value)| (key, Some(value)));
    let removed = old.keys().filter(|key| !new.contains_key(key)).map(|key| (key, None));
    set.chain(removed)
}

pub(crate) fn merge_value<T: Clone + PartialEq>(value: &mut T, old: &T, new: &T, on_conflict: OnConflict) {
    if old != new && on_conflict.allows(&*value, old) {
        value.clone_from(new);
    }
}

/// Merges a map whose values are taken whole.
pub(crate) fn merge_entries<K: Ord + Clone, V: PartialEq + Clone>(
    map: &mut BTreeMap<K, V>,
    old: &BTreeMap<K, V>,
    new: &BTreeMap<K, V>,
    on_conflict: OnConflict,
) {
    for (key, value) in changes(old, new) {
        if on_conflict.allows(map.get(key), old.get(key)) {
            match value {
                Some(value) => map.insert(key.clone(), value.clone()),
                None => map.remove(key),
            };
        }
    }
}

/// Merges a map of groups, entry by entry. A deleted group stays if somebody else has put entries into it.
pub(crate) fn merge_groups<G: Group>(
    map: &mut BTreeMap<String, G>,
    old: &BTreeMap<String, G>,
    new: &BTreeMap<String, G>,
    on_conflict: OnConflict,
) {
    let empty = G::default();
    for (name, new_group) in changes(old, new) {
        let (old_group, current) = (old.get(name), map.remove(name));
        // An empty group has a meaning: a preset of defaults, or a pass that never runs.
        let stays_if_empty = new_group.is_some() && (current.is_some() || old_group.is_none());
        let mut group = current.unwrap_or_default();
        group.merge(old_group.unwrap_or(&empty), new_group.unwrap_or(&empty), on_conflict);
        if stays_if_empty || !group.is_empty() {
            map.insert(name.clone(), group);
        }
    }
}
