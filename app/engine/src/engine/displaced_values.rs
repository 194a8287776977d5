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
        let reset = Edit::ResetValue(old.name.clone());
        match (values.tweaked(old), self.0.get(&old.name)) {
            (Some(value), _) => {
                self.0.insert(old.name.clone(), Displaced { default: old.default.clone(), value: value.to_vec() });
                // The edit may be another editor's, so the window's Undo must be able to bring another value back too.
                (reset, if new.is_default(value) { EditSource::Text } else { EditSource::Controller })
            }
            (None, Some(displaced)) if displaced.default == new.default => {
                let restore = Edit::set_control(new, &displaced.value);
                self.0.remove(&old.name);
                (restore, EditSource::Text)
            }
            _ => (reset, EditSource::Text),
        }
    }
}
