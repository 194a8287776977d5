//! Runs the stages in order.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::analysis::{Analysis, Sizes};
use crate::bindings::{self, Bindings};
use crate::context::Context;
use crate::describe::describe;
use crate::diagnostic::{Outcome, Reported};
use crate::inspect::Instruments;
use crate::instrument::{Legend, instrument, lift_numbers, runtime, top_down};
use crate::ir::{Module, Space};
use crate::language::Language;
use crate::lower::Form;
use crate::reflect::{Block, BlockKind, Reflection};
use crate::source::{Sources, Span};
use crate::wgsl::{self, SourceMap};
use crate::{
    Constant, Diagnostic, Includes, Live, Location, Options, Quick, Shader, Stage, analysis, check, constants, limits,
    lower, preprocess, syntax,
};

/// The outcome of [`compile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// Present unless there was an error.
    pub program: Option<Program>,
    /// Errors and warnings, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// A compiled and linked program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// One WGSL module, with an entry point for each stage.
    pub wgsl: String,
    /// What the host binds.
    pub reflection: Reflection,
    /// Present if [`Options::live_numbers`] asked for it, and some number can be live.
    pub live: Option<Live>,
    /// Present if [`Options::quick_variant`] asked for it, and a driver is likely to take long over `wgsl` and much
    /// less over this.
    pub quick: Option<Quick>,
    /// An estimate of the scalar operations in `wgsl`, once a driver has inlined every call and unrolled the short
    /// loops. Present if [`Options::quick`] or [`Options::quick_variant`] is set.
    pub code_size: Option<u64>,
    /// Empty unless [`Options::list_constants`] is set. They are in the order of their sources' text.
    pub constants: Vec<Constant>,
    /// Whether the fragment stage can reach a `discard`.
    pub discards: bool,
    /// Whether the shader measures how far each pixel or particle is from one of [`Options::pointers`], as a brush does.
    pub has_brush: bool,
    map: SourceMap,
    legend: Legend,
    sources: Arc<Sources>,
}

impl Program {
    /// The GLSL statement or declaration that gave rise to the byte at `offset` in the WGSL. The compiler's own
    /// helper functions have none.
    pub fn locate(&self, offset: usize) -> Option<Location> {
        let &(_, span) = self.map[..self.map.partition_point(|entry| entry.0 <= offset)].last()?;
        self.sources.locate_root(span).filter(|_| offset < self.wgsl.len())
    }

    /// Present if a [`Question`](crate::inspect::Question) was asked of a program with a fragment stage.
    pub fn instruments(&self) -> Option<&Instruments> {
        self.legend.instruments.as_ref()
    }

    /// The loop that ran out of budget, by the word in [`Block::LOOPS`](crate::reflect::Block::LOOPS).
    pub fn exhausted_loop(&self, word: u32) -> Option<&Location> {
        self.legend.loops.get(word.checked_sub(1)? as usize)?.locate(&self.sources)
    }

    /// An upper estimate of the operations that one invocation of `stage` may take, counting every loop to its end or
    /// to the end of its budget. Present if the program has that stage and a
    /// [`LoopBudget`](crate::inspect::LoopBudget).
    pub fn most_operations(&self, stage: Stage) -> Option<u64> {
        self.legend.operations.iter().find(|(own, _)| *own == stage).map(|&(_, operations)| operations)
    }

    /// The names of the sources and the included files. One that several stages read is given once for each.
    pub fn source_names(&self) -> impl Iterator<Item = &str> {
        self.sources.files().iter().map(|file| file.name.as_str())
    }

    /// The text of the source or included file of this name, without any byte order mark.
    pub fn source(&self, name: &str) -> Option<&str> {
        self.sources.named(name).map(|file| &*file.text)
    }
}

/// Compiles one shader, or links a vertex shader with a fragment shader.
///
/// No input makes it panic or take unbounded time, and it can be called on any thread: it brings its own stack.
pub fn compile(shaders: &[Shader], options: &Options, includes: &mut dyn Includes) -> Compilation {
    let mut context = Context { names: options.list_constants.then(Box::default), ..Context::default() };
    let outcome = limits::with_stack(|| translate(&mut context, shaders, options, includes));
    let Context { sources, symbols, reports, .. } = context;
    let diagnostics = reports.resolve(&sources, &symbols);
    let program =
        outcome.ok().map(|Translation { code, reflection, legend, live, constants, discards, has_brush }| Program {
            constants,
            discards,
            has_brush,
            wgsl: code.wgsl,
            reflection,
            live,
            quick: code.quick,
            code_size: code.size,
            map: code.map,
            legend,
            sources: sources.into(),
        });
    Compilation { program, diagnostics }
}

/// A program without its sources.
struct Translation {
    code: Code,
    reflection: Reflection,
    legend: Legend,
    live: Option<Live>,
    constants: Vec<Constant>,
    discards: bool,
    has_brush: bool,
}

/// The WGSL of a program or of its live variant.
struct Code {
    wgsl: String,
    map: SourceMap,
    size: Option<u64>,
    quick: Option<Quick>,
}

fn translate(
    context: &mut Context,
    shaders: &[Shader],
    options: &Options,
    includes: &mut dyn Includes,
) -> Outcome<Translation> {
    let (mut module, ordered) = (Module::default(), in_order(context, shaders)?);
    let add = |shader| add_stage(context, &mut module, shader, options, includes);
    let stages: Vec<_> = ordered.into_iter().map(add).collect();
    context.reports.check()?;
    let (languages, libraries): (Vec<_>, Vec<_>) = stages.into_iter().collect::<Outcome<_>>()?;
    let language = languages.last().ok_or(Reported)?;
    let mut analysis = analysis::analyse(context, &module, language)?;
    let constants = constants::list(context, &module, &analysis.reaches);
    let discards = analysis.reaches.iter().any(|reach| reach.discards(&module));
    let has_brush = !options.pointers.is_empty() && analysis::has_brush(&module, &context.symbols, &options.pointers);
    let read_by_level = analysis::textures_read_by_level(&module);
    let legend = instrument(context, &mut module, &analysis.reaches, &libraries, options);
    if legend.instruments.is_some() || !legend.loops.is_empty() || options.partial_dispatch {
        analysis = analysis::renew(context, &module, language)?;
    }
    let variant = options.live_numbers.then(|| module.clone());
    let (size, copy) = weigh(&mut module, &analysis, options);
    let lowered = lower::lower(context, &mut module, &analysis, options, Form::Usual)?;
    let bindings = bindings::assign(&module, &context.symbols);
    let reflection = describe(context, &module, &lowered, &analysis.interfaces, &bindings, &read_by_level)?;
    let (wgsl, map) = wgsl::print(context, &module, &lowered, &bindings)?;
    let mut code = Code { wgsl, map, size, quick: None };
    if let Some(copy) = copy {
        add_quick_form(context, &mut code, copy, &analysis, options, |_| {});
    }
    let live = variant.and_then(|variant| {
        unreported(context, |context| {
            translate_live_variant(context, variant, &analysis, &libraries, language, options, &bindings)
        })
    });
    Ok(Translation { code, reflection, legend, live, constants, discards, has_brush })
}

/// A limit that only a variant passes leaves the program without that variant, and is nothing to report.
fn unreported<T>(context: &mut Context, translate: impl FnOnce(&mut Context) -> T) -> T {
    let reported = std::mem::take(&mut context.reports);
    let variant = translate(context);
    context.reports = reported;
    variant
}

/// Gives the size of the code if the options need it, and a copy of the module if its quick form is to be made.
fn weigh(module: &mut Module, analysis: &Analysis, options: &Options) -> (Option<u64>, Option<Module>) {
    if !options.quick && !options.quick_variant {
        return (None, None);
    }
    // The budget may have dropped its proofs, and those of a live variant must not depend on its numbers.
    analysis.reaches.iter().for_each(|reach| analysis::prove_trips(module, reach));
    let size = Sizes::new(module, &analysis.reaches).program(module);
    (Some(size), (options.quick || Quick::may_pay(size)).then(|| module.clone()))
}

/// `adjust` does to the lowered module what was done to that of `code`.
fn add_quick_form(
    context: &mut Context,
    code: &mut Code,
    mut module: Module,
    analysis: &Analysis,
    options: &Options,
    adjust: impl FnOnce(&mut Module),
) {
    let translated = unreported(context, |context| {
        let lowered = lower::lower(context, &mut module, analysis, options, Form::Quick).ok()?;
        adjust(&mut module);
        let bindings = bindings::assign(&module, &context.symbols);
        let (wgsl, map) = wgsl::print(context, &module, &lowered, &bindings).ok()?;
        Some((Quick { wgsl, code_size: lowered.quick_size? }, map))
    });
    let Some((quick, map)) = translated else { return };
    if options.quick {
        *code = Code { wgsl: quick.wgsl, map, size: Some(quick.code_size), quick: None };
    } else if code.size.is_some_and(|size| quick.pays(size)) {
        code.quick = Some(quick);
    }
}

/// `taken` are the bindings of the program itself.
fn translate_live_variant(
    context: &mut Context,
    mut module: Module,
    analysis: &Analysis,
    libraries: &[check::Library],
    language: &Language,
    options: &Options,
    taken: &Bindings,
) -> Option<Live> {
    let taken: FxHashSet<_> = taken.values().collect();
    let binding = (0..u32::MAX).find(|&binding| !taken.contains(&(0, binding)))?;
    let is_stored = options.live_numbers_in_storage;
    let (global, numbers) =
        lift_numbers(&mut context.symbols, &mut module, &analysis.reaches, libraries, binding, is_stored)?;
    let analysis = analysis::renew(context, &module, language).ok()?;
    let (size, copy) = weigh(&mut module, &analysis, options);
    let lowered = lower::lower(context, &mut module, &analysis, options, Form::Usual).ok()?;
    let kind = if is_stored { BlockKind::Storage } else { BlockKind::Uniform };
    let set_kind = |module: &mut Module| {
        if let Space::Buffer(buffer) = &mut module.globals[global].space {
            buffer.kind = kind;
        }
    };
    set_kind(&mut module);
    let bindings = bindings::assign(&module, &context.symbols);
    let (wgsl, map) = wgsl::print(context, &module, &lowered, &bindings).ok()?;
    let mut code = Code { wgsl, map, size, quick: None };
    if let Some(copy) = copy {
        add_quick_form(context, &mut code, copy, &analysis, options, set_kind);
    }
    let block = Block {
        name: Block::NUMBERS.into(),
        mapped_name: context.symbols[lowered.names.global(global)].into(),
        kind,
        size: numbers.len() as u32,
        runtime_stride: 0,
        read_only: true,
        group: 0,
        binding,
        used: true,
    };
    Some(Live { wgsl: code.wgsl, block, numbers, quick: code.quick })
}

fn in_order<'a>(context: &mut Context, shaders: &'a [Shader]) -> Outcome<Vec<&'a Shader>> {
    let mut ordered: Vec<_> = shaders.iter().collect();
    ordered.sort_by_key(|shader| shader.stage != Stage::Vertex);
    match ordered[..] {
        [_] | [Shader { stage: Stage::Vertex, .. }, Shader { stage: Stage::Fragment, .. }] => Ok(ordered),
        _ => {
            context.reports.error(Span::default(), "a program is one shader, or a vertex and a fragment shader").fail()
        }
    }
}

pub(crate) fn add_stage(
    context: &mut Context,
    module: &mut Module,
    shader: &Shader,
    options: &Options,
    includes: &mut dyn Includes,
) -> Outcome<(Language, check::Library)> {
    let (tokens, language) = preprocess::preprocess(context, &shader.sources, options, includes)?;
    let tree = syntax::parse(context, &tokens)?;
    drop(tokens);
    let runtime = runtime::parse(context, options, shader.stage)?;
    let library = check::check(context, module, &tree, &language, shader.stage, runtime.as_ref())?;
    if options.top_down_textures && !context.reports.has_errors() {
        top_down::run(module, &mut context.symbols, shader.stage);
    }
    Ok((language, library))
}
