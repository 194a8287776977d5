//! A named set of values and modulation.

use std::collections::BTreeMap;

use crate::diff::{Group, OnConflict, merge_entries, merge_value};
use crate::midi::Knob;
use crate::timeline::Modulation;
use crate::values::Values;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    pub values: Values,
    pub modulation: Modulation,
    /// The key or button that triggers it.
    pub knob: Option<Knob>,
    /// The keys that this release does not know, with their values as TOML. They go along with a renaming or an undo.
    pub unknown: BTreeMap<String, String>,
}

/// Other values than the project's own, to be saved as a preset.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub values: Values,
    /// The modulation is that of the preset which is cued at this beat, or else the project's.
    pub beat: Option<f64>,
    /// The controls that were set for this look alone, and so are no longer adjustments of the whole piece.
    pub own_controls: Vec<String>,
}

impl Group for Preset {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn merge(&mut self, old: &Self, new: &Self, on_conflict: OnConflict) {
        self.values.merge(&old.values, &new.values, on_conflict);
        merge_entries(&mut self.modulation, &old.modulation, &new.modulation, on_conflict);
        merge_value(&mut self.knob, &old.knob, &new.knob, on_conflict);
        merge_entries(&mut self.unknown, &old.unknown, &new.unknown, on_conflict);
    }
}
