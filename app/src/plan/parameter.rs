//! Uniforms as the user sees them: one for each name, whichever passes declare it.

use std::collections::{BTreeMap, HashMap};

use shaderc_core::reflect::{Uniform, ValueType};

use super::{Step, is_users};
use crate::sketch::Hints;

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    /// As reflected, without the `[0]` of an array.
    pub name: String,
    pub ty: ValueType,
    /// Every component of every element.
    pub default: Vec<f64>,
    pub hints: Hints,
    /// Whether it is the user's to set: it is not fed, and it is used or else declared in the user's own text.
    pub has_control: bool,
    pub is_used: bool,
}

pub(crate) fn base_name(uniform: &Uniform) -> &str {
    uniform.name.strip_suffix("[0]").unwrap_or(&uniform.name)
}

pub(crate) fn collect(steps: &[Step], hints: &BTreeMap<String, Hints>) -> Vec<Parameter> {
    let (mut parameters, mut indices) = (Vec::new(), HashMap::new());
    for step in steps {
        for uniform in &step.program.reflection.uniforms {
            let name = base_name(uniform);
            let index = *indices.entry(name).or_insert_with(|| {
                let (ty, hints) = (uniform.ty, hints.get(name).cloned().unwrap_or_default());
                let default = vec![0.0; ty.components() * uniform.array_size as usize];
                parameters.push(Parameter {
                    name: name.into(),
                    ty,
                    default,
                    hints,
                    has_control: false,
                    is_used: false,
                });
                parameters.len() - 1
            });
            let parameter = &mut parameters[index];
            let mut declared = Hints::from_comment(uniform.declaration.comment.as_deref().unwrap_or_default());
            declared.default = uniform.initial.clone().or(declared.default);
            parameter.hints = std::mem::take(&mut parameter.hints).or(declared);
            parameter.is_used |= uniform.used;
            let is_wanted = uniform.used || is_users(&uniform.declaration.file) || hints.contains_key(name);
            parameter.has_control |= is_wanted && !step.pass.feeds.contains_key(name);
        }
    }
    for parameter in &mut parameters {
        for (slot, value) in parameter.default.iter_mut().zip(parameter.hints.default.iter().flatten()) {
            *slot = *value;
        }
    }
    parameters
}
