//! A fragment shader as plain GLSL ES 3.00 that can stand inside another shader.
//!
//! Includes and macros are folded in, implicit conversions are spelled out, and what `main` does not reach is left
//! out. The text has no interface of its own: its uniforms, inputs and outputs are ordinary global variables, which
//! the host's code fills before it calls [`Flat::entry`] and reads afterwards. Built-in functions and types keep their
//! names even if GLSL ES 3.00 lacks them, so the host should compile what it has put together.

mod expression;
mod function;
mod globals;
mod statement;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use self::function::Specialisation;
use crate::analysis::{self, Reach};
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::{ExprKind, FunctionId, GlobalId, LocalId, Module, StmtKind, Type};
use crate::naming::{self, Names};
use crate::reflect::ValueType;
use crate::symbol::Symbols;
use crate::{Diagnostic, Includes, Options, Shader, Version, check, limits, pipeline};

/// What the text must fit into. Start from [`Surroundings::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Surroundings {
    /// The global names of the host's code. The shader's own are changed to avoid them.
    pub names: BTreeSet<String>,
    /// By uniform or built-in input, the variable of the host that stands for it. Each sampler that is used needs one.
    pub stand_ins: BTreeMap<String, String>,
    /// The samplers that the host emulates. If the stand-in of one is `grid`, then `texture(sampler, uv)` becomes
    /// `grid_texture(uv)`, and likewise for the other texture functions. See [`Flat::emulated_calls`].
    pub emulated: BTreeSet<String>,
    /// Goes before the names of the shader's structs, global variables and functions, so that the host can hold several
    /// shaders.
    pub prefix: String,
    /// A `bool` of the host that the shader sets in place of a `discard`. The shader then leaves its loops and runs to
    /// its end, and the host decides what becomes of the pixel.
    pub discard_flag: Option<String>,
}

/// The outcome of [`flatten`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Flat {
    /// Structs, variables and functions.
    pub glsl: String,
    /// The function that runs the shader. It takes and returns nothing.
    pub entry: String,
    /// In order of declaration.
    pub slots: Vec<Slot>,
    /// The statements that give the global variables their first values again, for a host that runs the shader twice.
    pub reset: Vec<String>,
    /// The functions that the host has to define for its emulated samplers, each as the stand-in and the name of the
    /// texture function.
    pub emulated_calls: BTreeSet<(String, String)>,
    /// Whether the shader has a `discard`, which would end the host's too. See [`Surroundings::discard_flag`].
    pub discards: bool,
    /// Whether it calls `dFdx` or a function like it, and so has to run for neighbouring pixels in step.
    pub has_derivatives: bool,
}

/// A scalar, vector or matrix that was part of the shader's interface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slot {
    /// Which part.
    pub role: Role,
    /// As it is reflected, without the `[0]` of an array.
    pub name: String,
    /// Its index if it is an element of an array of a basic type, and otherwise 0.
    pub element: u32,
    /// Its type.
    pub ty: ValueType,
    /// How to write it in GLSL, such as `lights[1].colour`.
    pub place: String,
}

/// What a [`Slot`] was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A uniform, in a block or not.
    Uniform,
    /// An input from the vertex stage.
    Input,
    /// A colour output.
    Output,
}

/// Flattens a fragment shader. The options for a loop budget, a question and live numbers have no effect here.
///
/// # Errors
/// Those of [`compile`](crate::compile), and one for each resource that cannot be an ordinary variable.
pub fn flatten(
    shader: &Shader,
    options: &Options,
    includes: &mut dyn Includes,
    surroundings: &Surroundings,
) -> Result<Flat, Vec<Diagnostic>> {
    analyse(shader, options, includes, |context, module, reaches| print(context, module, reaches, surroundings))
}

/// The names of the samplers that [`flatten`] needs stand-ins for. Unlike those that reflection reports as used, they
/// include one that is read only where a constant condition rules it out, as in `false ? texture(a, p) : b`.
///
/// # Errors
/// Those of [`compile`](crate::compile).
pub fn samplers(
    shader: &Shader,
    options: &Options,
    includes: &mut dyn Includes,
) -> Result<BTreeSet<String>, Vec<Diagnostic>> {
    analyse(shader, options, includes, |context, module, reaches| {
        let variables = reaches[0].globals.iter().map(|&id| &module.globals[id].variable);
        let samplers = variables.filter(|variable| matches!(module.types[variable.ty], Type::Image(_)));
        Ok(samplers.map(|variable| context.symbols[variable.name].into()).collect())
    })
}

/// Checks a shader as it is written, with nothing lowered, and hands it to `finish`.
fn analyse<T>(
    shader: &Shader,
    options: &Options,
    includes: &mut dyn Includes,
    finish: impl FnOnce(&mut Context, &Module, &[Reach]) -> Outcome<T>,
) -> Result<T, Vec<Diagnostic>> {
    let mut context = Context::default();
    let options = Options { loop_budget: None, question: None, live_numbers: false, ..options.clone() };
    let outcome = limits::with_stack(|| {
        let mut module = Module::default();
        let (language, _) = pipeline::add_stage(&mut context, &mut module, shader, &options, includes)?;
        let reaches = analysis::analyse(&mut context, &module, &language)?.reaches;
        finish(&mut context, &module, &reaches)
    });
    outcome.map_err(|_| context.reports.resolve(&context.sources, &context.symbols))
}

fn print(context: &mut Context, module: &Module, reaches: &[Reach], surroundings: &Surroundings) -> Outcome<Flat> {
    globals::refuse_resources(context, module, &reaches[0], surroundings)?;
    let mut names = naming::assign(&mut context.symbols, module, reaches, &|name, is_member| {
        respell(name, is_member, surroundings)
    });
    names.rename_globals(|name| {
        let own = &context.symbols[name];
        // Two underscores in a row are reserved.
        let gap = if surroundings.prefix.ends_with('_') && own.starts_with('_') { "x" } else { "" };
        context.symbols.intern(&format!("{}{gap}{own}", surroundings.prefix))
    });
    let mut functions = &reaches[0].functions[..];
    if let [rest @ .., entry] = functions
        && only_calls_main(module, *entry)
    {
        functions = rest;
    }
    let mut printer = Printer::new(module, &context.symbols, names, surroundings);
    printer.structs(functions);
    printer.globals(&reaches[0]);
    if let Some(&function) = functions.last() {
        let entry = Specialisation { function, samplers: Vec::new() };
        printer.flat.entry = printer.function_name(&entry);
        printer.function(entry);
    }
    Ok(printer.flat)
}

fn only_calls_main(module: &Module, entry: FunctionId) -> bool {
    let is_call = |call| matches!(module.kind(call), ExprKind::Call(..));
    matches!(&module.functions[entry].body[..], [only] if matches!(only.kind, StmtKind::Evaluate(call) if is_call(call)))
}

/// WebGL keeps a few more names for itself than GLSL ES does.
fn respell(name: &str, is_member: bool, surroundings: &Surroundings) -> Option<String> {
    if let Some(rest) = ["gl_", "webgl_", "_webgl_", "GL_"].iter().find_map(|prefix| name.strip_prefix(prefix)) {
        return Some(format!("the_{}", rest.trim_start_matches('_')));
    }
    if name.contains("__") {
        return Some(name.split('_').filter(|part| !part.is_empty()).fold("my".into(), |all, part| all + "_" + part));
    }
    let is_global = || check::is_builtin_function(name) || name == "main" || surroundings.names.contains(name);
    (check::is_reserved(name, Version::Es(300)) || !is_member && is_global()).then(|| format!("{name}_"))
}

struct Printer<'a> {
    module: &'a Module,
    symbols: &'a Symbols,
    names: Names,
    surroundings: &'a Surroundings,
    flat: Flat,
    depth: usize,
    printed: FxHashSet<Specialisation>,
    /// The emulated sampler that each such parameter of the current function stands for.
    samplers: Vec<(LocalId, GlobalId)>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, symbols: &'a Symbols, names: Names, surroundings: &'a Surroundings) -> Self {
        let (flat, depth, printed, samplers) = Default::default();
        Self { module, symbols, names, surroundings, flat, depth, printed, samplers }
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.flat.glsl.extend(std::iter::repeat_n("    ", self.depth).chain([line.as_ref(), "\n"]));
    }

    /// Sets the next declaration apart from those before it.
    fn gap(&mut self) {
        if !self.flat.glsl.is_empty() {
            self.flat.glsl.push('\n');
        }
    }
}
