//! The difference between two maps.

use std::collections::BTreeMap;

/// Each key whose value differs, with its new value; `None` if it is gone.
pub fn changes<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a K, Option<&'a V>)> {
    let set = new.iter().filter(|&(key, value)| old.get(key) != Some(value)).map(|(key, value)| (key, Some(value)));
    set.chain(old.keys().filter(|key| !new.contains_key(key)).map(|key| (key, None)))
}

/// Makes in `map` the changes that lead from `old` to `new`.
pub fn apply_diff<K: Ord + Clone, V: PartialEq + Clone>(
    map: &mut BTreeMap<K, V>,
    old: &BTreeMap<K, V>,
    new: &BTreeMap<K, V>,
) {
    for (key, value) in changes(old, new) {
        match value {
            Some(value) => map.insert(key.clone(), value.clone()),
            None => map.remove(key),
        };
    }
}
