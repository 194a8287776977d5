//! A value that was set earlier would hide an edit of a constant in the source, so it is put aside until that edit is undone.

use std::collections::HashMap;

use shadepad_sketch::plan::Control;
use shadepad_sketch::project::{Edit, EditSource};
use shadepad_sketch::values::Values;

/// By the constant's name.
#[derive(Default)]
pub(super) struct DisplacedValues(HashMap<String, Displaced>);

/// A constant before its default was edited.
struct Displaced {
    default: Vec<f64>,
    value: Vec<f64>,
}

impl DisplacedValues {
    /// The edit of the saved `values` that follows from a constant's change in the source.
    pub(super) fn edit_for_new_default(&mut self, [old, new]: [&Control; 2], values: &Values) -> (Edit, EditSource) {
        let value = values.tweaked(old);
        // A value that the text now holds anyway does not stand in the way of an earlier one.
        let is_kept = value.is_none_or(|value| new.is_default(value));
        let earlier = self.0.get(&old.name).filter(|earlier| is_kept && earlier.default == new.default);
        let restore = earlier.map(|earlier| Edit::set_control(new, &earlier.value));
        if let Some(value) = value {
            self.0.insert(old.name.clone(), Displaced { default: old.default.clone(), value: value.to_vec() });
        } else if restore.is_some() {
            self.0.remove(&old.name);
        }
        // The edit may be another editor's, so the window's Undo must be able to bring any other value back too.
        let source = if is_kept { EditSource::Text } else { EditSource::Controller };
        (restore.unwrap_or_else(|| Edit::ResetValue(old.name.clone())), source)
    }
}
