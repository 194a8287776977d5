//! Makes controls of a sketch's constants and switches, and compiles the passes with the values that they are given.
//!
//! The source is never changed. The compiler reads each value in place of the text that it replaces, so constants that
//! are derived from it follow, and the result is the same as after an edit by hand.

mod collect;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use shaderc_core::reflect::Scalar;
use shaderc_core::{Diagnostic, Location, Program, Source};

use super::control::Control;
use super::literals;
use super::programs::Programs;
use crate::error::{Error, first_error};
use crate::files::Files;
use crate::model::{ConstantValues, Pass, Sketch};

/// A switch can bring further switches into the code. This many levels of that are followed.
const MAX_SWITCH_LEVELS: usize = 8;
/// The source that declares the uniforms of keyframed constants.
const UNIFORMS_SOURCE: &str = "<keyframed constants>";

/// Compiles the sketch's passes, and leaves them with the options that they were compiled with. Returns their programs
/// and the controls of their constants, or `None` if the source as it is written has an error.
///
/// A value that does not compile adds an error to `diagnostics` and to its control, and the last good one is used.
pub(super) fn compile(
    sketch: &mut Sketch,
    files: &mut Files,
    known: &mut Programs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Vec<Program>, IndexMap<String, Control>)> {
    known.advance();
    for pass in &mut sketch.passes {
        pass.options.list_constants = true;
    }
    let mut warnings = Vec::new();
    let Some(programs) = known.compile(&sketch.passes, files, &mut warnings) else {
        add_new(diagnostics, warnings);
        return None;
    };
    let mut compiler = Compiler {
        written: &sketch.passes,
        values: &sketch.constants,
        files,
        known,
        accepted: Vec::new(),
        errors: BTreeMap::new(),
        result: Compiled { passes: None, programs, warnings },
    };
    let mut controls = compiler.apply_switches();
    compiler.apply(controls.values().filter(|control| !control.selects_code()));

    let Compiler { accepted, errors, result, .. } = compiler;
    add_new(diagnostics, result.warnings);
    known.last_good.clear();
    for Substitution { control, value } in accepted {
        match value {
            Value::Numbers(numbers) => _ = known.last_good.insert(control.name, numbers),
            Value::Uniform => {
                if let Some(constant) = controls.get_mut(&control.name).and_then(|it| it.constant.as_mut()) {
                    constant.is_uniform = true;
                }
            }
        }
    }
    for (name, error) in errors {
        if let Some(constant) = controls.get_mut(&name).and_then(|control| control.constant.as_mut()) {
            constant.error = Some(error.message().into());
            diagnostics.push(error.into());
        }
    }
    if let Some(passes) = result.passes {
        sketch.passes = passes;
    }
    Some((result.programs, controls))
}

/// The projects of a bulk export share one list of diagnostics.
fn add_new(diagnostics: &mut Vec<Diagnostic>, mut more: Vec<Diagnostic>) {
    more.retain(|diagnostic| !diagnostics.contains(diagnostic));
    diagnostics.append(&mut more);
}

/// What is compiled in place of one constant's value.
#[derive(Clone)]
struct Substitution {
    control: Control,
    value: Value,
}

#[derive(Clone)]
enum Value {
    Numbers(Vec<f64>),
    Uniform,
}

struct Compiled {
    /// `None` while they are the passes as written.
    passes: Option<Vec<Pass>>,
    programs: Vec<Program>,
    warnings: Vec<Diagnostic>,
}

struct Compiler<'a> {
    written: &'a [Pass],
    values: &'a ConstantValues,
    files: &'a mut Files,
    known: &'a mut Programs,
    /// The substitutions that `result` was compiled with.
    accepted: Vec<Substitution>,
    /// By control, why its value was refused.
    errors: BTreeMap<String, Error>,
    result: Compiled,
}

impl Compiler<'_> {
    /// Applies the values that select which code is compiled, and returns the controls of that code.
    fn apply_switches(&mut self) -> IndexMap<String, Control> {
        let mut tried = HashSet::new();
        let mut controls = collect::controls(self.written, &self.result.programs, []);
        for _ in 0..MAX_SWITCH_LEVELS {
            let count = self.accepted.len();
            self.apply(controls.values().filter(|it| it.selects_code() && tried.insert(it.name.clone())));
            if self.accepted.len() == count {
                break;
            }
            // The compiler does not list a switch that a replacement has flipped.
            let applied = self.accepted.iter().map(|substitution| &substitution.control);
            controls = collect::controls(self.written, &self.result.programs, applied);
        }
        controls
    }

    /// Compiles with the values that these controls have been given. If that fails, they are added one at a time.
    fn apply<'c>(&mut self, controls: impl Iterator<Item = &'c Control>) {
        let wanted = Vec::from_iter(controls.filter_map(|control| {
            let value = if self.may_be_uniform(control) { Value::Uniform } else { self.numbers(control)? };
            Some(Substitution { control: control.clone(), value })
        }));
        if wanted.is_empty() || self.try_with(&wanted).is_ok() {
            return;
        }
        for Substitution { control, value } in wanted {
            self.apply_one(&control, matches!(value, Value::Uniform));
        }
    }

    fn apply_one(&mut self, control: &Control, tries_uniform: bool) {
        let with = |value| [Substitution { control: control.clone(), value }];
        if tries_uniform && self.try_with(&with(Value::Uniform)).is_ok() {
            return;
        }
        let Some(Value::Numbers(numbers)) = self.numbers(control) else { return };
        let Err(cause) = self.try_with(&with(Value::Numbers(numbers.clone()))) else { return };
        self.errors.insert(control.name.clone(), self.refusal(control, &numbers, &cause));
        if let Some(last_good) = self.known.last_good.get(&control.name).filter(|numbers| control.fits(numbers)) {
            // If that no longer compiles either, the source's own value stays.
            _ = self.try_with(&with(Value::Numbers(last_good.clone())));
        }
    }

    fn may_be_uniform(&self, control: &Control) -> bool {
        self.values.keyframed.contains(&control.name) && !control.selects_code()
    }

    /// `None` if the source's own text gives the control's value.
    fn numbers(&self, control: &Control) -> Option<Value> {
        let numbers = self.values.numbers.get(&control.name)?;
        (control.fits(numbers) && !control.is_default(numbers)).then(|| Value::Numbers(numbers.clone()))
    }

    /// Compiles with further substitutions, and keeps them unless there is an error.
    fn try_with(&mut self, more: &[Substitution]) -> Result<(), Error> {
        let is_finite = |it: &Substitution| match &it.value {
            Value::Numbers(numbers) => numbers.iter().all(|&number| (number as f32).is_finite()),
            Value::Uniform => true,
        };
        if !more.iter().all(is_finite) {
            return Err(Error::new("a constant must be a finite number"));
        }
        let mut passes = self.written.to_vec();
        for (index, substitution) in self.accepted.iter().chain(more).enumerate() {
            for (pass, program) in passes.iter_mut().zip(&self.result.programs) {
                substitution.apply_to(pass, program, index);
            }
        }
        let mut diagnostics = Vec::new();
        let Some(programs) = self.known.compile(&passes, self.files, &mut diagnostics) else {
            return Err(first_error(diagnostics));
        };
        self.accepted.extend_from_slice(more);
        self.result = Compiled { passes: Some(passes), programs, warnings: diagnostics };
        Ok(())
    }

    fn refusal(&self, control: &Control, numbers: &[f64], cause: &Error) -> Error {
        let value = if control.is_switch() {
            if numbers[0] == 0.0 { "off" } else { "on" }.into()
        } else {
            literals::list(control.ty.scalar, numbers)
        };
        let declaration = &control.declaration;
        let text = self.result.programs.iter().find_map(|program| program.source(&declaration.file));
        let error = Error::new(format!("`{}` cannot be {value}: {}", control.name, cause.message()))
            .at(text.map(|text| Location::new(&declaration.file, text, declaration.bytes.clone())));
        match Diagnostic::from(cause.clone()).location {
            Some(place) => error.hint(format!("the error is at {}:{}", place.file, place.line)),
            None => error,
        }
    }
}

impl Substitution {
    /// Changes the pass if its `program` has read a file that declares the constant. `index` names the uniform.
    fn apply_to(&self, pass: &mut Pass, program: &Program, index: usize) {
        let (control, uniform) = (&self.control, format!("shadepad_constant_{index}"));
        let text = match &self.value {
            Value::Numbers(numbers) => control.source_text(numbers),
            Value::Uniform => Some(uniform.clone()),
        };
        let mut replacements = text.map(|text| control.replacements(&text)).unwrap_or_default();
        replacements.retain(|replacement| program.source(&replacement.file).is_some());
        if !replacements.is_empty() && matches!(self.value, Value::Uniform) {
            for shader in &mut pass.shaders {
                shader.sources.insert(0, Source::new(UNIFORMS_SOURCE, uniform_declaration(control, &uniform)));
            }
            pass.options.run_time_constants = true;
            pass.constant_uniforms.insert(uniform, control.name.clone());
        }
        pass.options.replacements.append(&mut replacements);
    }
}

/// The declaration comes before the shader's own default precision, so it needs one of its own.
fn uniform_declaration(control: &Control, name: &str) -> String {
    let ty = control.ty;
    let is_array = control.constant.as_ref().is_some_and(|constant| constant.is_array);
    let length = if is_array { format!("[{}]", control.default.len() / ty.components()) } else { String::new() };
    let precision = if ty.scalar == Scalar::Bool { "" } else { "highp" };
    format!("uniform\n#ifdef GL_ES\n{precision}\n#endif\n{ty} {name}{length};\n")
}
