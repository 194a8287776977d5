//! Rewrites a module from GLSL's meaning into forms that WGSL has, one pass after another.

mod access;
mod atomic_images;
mod barriers;
mod buffers;
mod chains;
mod constants;
mod counter_abs;
mod discards;
mod entry;
mod handles;
mod helpers;
mod hoist_uniforms;
mod image_access;
mod images;
mod indices;
mod locals;
mod loops;
mod merge_calls;
mod opaque_zero;
mod parameters;
mod reserved;
mod returns;
mod roll_loops;
mod selectors;
mod sequence;
mod single_exit;
pub(crate) mod spelling;
mod stored;
mod stores;
mod switches;
mod table_selects;
mod tables;
mod texel;
mod uniform_branches;
mod values;
mod workgroup_ids;

use rustc_hash::FxHashMap;

pub(crate) use self::helpers::Helpers;
use crate::analysis::{Analysis, CallGraph, Reach, Sizes};
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::{
    Block, ExprId, ExprKind, FunctionId, GlobalId, Image, Local, LocalId, Module, Phase, Stmt, StmtKind, TypeId, dump,
    rewrite_exprs, validate, visit_blocks,
};
use crate::naming::{self, Names};
use crate::source::Span;
use crate::{Options, limits};

/// What the printer and the reflection need besides the module.
pub(crate) struct Lowered {
    pub reaches: Vec<Reach>,
    pub names: Names,
    pub helpers: Helpers,
    /// For each member of the default block, the uniform that it was.
    pub loose_uniforms: Vec<GlobalId>,
    /// The type that each buffer was declared with.
    pub declared_types: FxHashMap<GlobalId, TypeId>,
    /// The buffers that stand for images.
    pub atomic_images: FxHashMap<GlobalId, Image>,
    /// For the quick form, the estimate of its size.
    pub quick_size: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Usual,
    /// See [`Quick`](crate::Quick).
    Quick,
}

pub(crate) fn lower(
    context: &mut Context,
    module: &mut Module,
    analysis: &Analysis,
    options: &Options,
    form: Form,
) -> Outcome<Lowered> {
    let functions = analysis.reaches.iter().flat_map(|reach| &reach.functions).copied().collect();
    let pass =
        &mut Pass { context, module, functions, helpers: Helpers::default(), expansion: 0, phase: Phase::Checked };
    pass.drop_unreached();

    // These two write `?:` and assignments, so they come before those are taken apart.
    selectors::run(pass)?;
    switches::run(pass);
    // After `selectors`, which leaves no index that chooses a resource at run time.
    indices::run(pass);
    // From here on, only calls have effects inside an expression, and only `Store` assigns.
    pass.phase = Phase::Sequenced;
    let sizes = (form == Form::Quick).then(|| Sizes::new(pass.module, &analysis.reaches));
    let may_be_merged = |callee| sizes.as_ref().is_some_and(|it| it.function(callee) >= merge_calls::MIN_CALLEE_SIZE);
    sequence::run(pass, &analysis.has_effects, &may_be_merged);
    chains::run(pass);
    let loose_uniforms = handles::run(pass)?;
    // After `handles`, so that no sampler is copied into a variable.
    tables::run(pass);
    parameters::run(pass);
    hoist_uniforms::run(pass, &analysis.reaches);
    // While `pass.functions` has callees first, and before merging makes variables of parameters.
    counter_abs::run(pass);
    // Before the quick form adds loops of its own, which always end.
    discards::run(pass);
    // After the passes that look for locals that never change, since merging makes variables of them.
    let quick_size = (form == Form::Quick).then(|| make_quick(pass));
    if options.uniform_barriers {
        // While the built-in inputs are still plain globals.
        uniform_branches::run(pass);
    }
    entry::run(pass, analysis);
    workgroup_ids::run(pass);
    // After all that adds or changes parameters, since the copies of a function share its locals.
    images::run(pass)?;
    // Before `access` and `buffers`, which then find an ordinary storage buffer.
    let atomic_images = atomic_images::run(pass)?;
    access::run(pass)?;
    image_access::run(pass, !options.unguarded_images);
    barriers::run(pass);
    // After `handles` has gathered the loose uniforms into a block.
    let declared_types = buffers::run(pass)?;
    if options.tables_as_selects {
        table_selects::run(pass);
    }
    // The passes above leave GLSL's conversions and operators behind them.
    pass.phase = Phase::Lowered;
    values::run(pass, options);
    // After the last folding.
    stores::run(pass);
    constants::run(pass, &analysis.reaches);
    // These judge the final statements.
    loops::run(pass);
    returns::run(pass);
    single_exit::run(pass);
    locals::run(pass);

    let reaches = CallGraph::new(pass.module).reaches(pass.module);
    let names = naming::assign(&mut pass.context.symbols, pass.module, &reaches, &reserved::respell);
    Ok(Lowered {
        reaches,
        names,
        helpers: std::mem::take(&mut pass.helpers),
        loose_uniforms,
        declared_types,
        atomic_images,
        quick_size,
    })
}

/// Runs the passes of the quick form, and gives the size that they leave.
fn make_quick(pass: &mut Pass) -> u64 {
    // Inlining needs every way out of a function to be a `return`.
    returns::run(pass);
    // Sequencing has dropped dead code, and what only that code reads is not bound.
    let reaches = CallGraph::new(pass.module).reaches(pass.module);
    let mut sizes = Sizes::new(pass.module, &reaches);
    for reach in &reaches {
        let zero = opaque_zero::OpaqueZero::new(pass.module, reach);
        // Rolling comes first, while the loops still have the shape that they were proven in.
        roll_loops::run(pass, reach, &sizes, zero);
        merge_calls::run(pass, reach, &mut sizes, zero);
    }
    sizes.program(pass.module)
}

/// What every pass works on.
struct Pass<'a> {
    context: &'a mut Context,
    module: &'a mut Module,
    /// Those that an entry point reaches; until images are bound, callees first.
    functions: Vec<FunctionId>,
    helpers: Helpers,
    /// The operations that have been added by spelling something out.
    expansion: usize,
    /// What the functions are held to once the running pass has been over them.
    phase: Phase,
}

impl Pass<'_> {
    fn drop_unreached(&mut self) {
        let mut reached = vec![false; self.module.functions.len()];
        self.functions.iter().for_each(|function| reached[function.index()] = true);
        for function in self.module.functions.ids().filter(|function| !reached[function.index()]) {
            self.module.functions[function].body.clear();
        }
    }

    /// Also visits the functions that `change` adds to the list.
    fn each_body(&mut self, mut change: impl FnMut(&mut Self, FunctionId, &mut Block)) {
        let mut next = 0;
        while let Some(&function) = self.functions.get(next) {
            next += 1;
            let mut body = std::mem::take(&mut self.module.functions[function].body);
            change(self, function, &mut body);
            self.module.functions[function].body = body;
        }
        self.validate();
    }

    /// In debug builds, stops at the first pass that breaks one of the IR's rules.
    fn validate(&self) {
        for &function in self.functions.iter().filter(|_| cfg!(debug_assertions) && !self.context.reports.has_errors())
        {
            if let Err(rule) = validate(self.module, function, self.phase) {
                panic!("this breaks the rule that {rule}:\n{}", dump(self.module, &self.context.symbols, function));
            }
        }
    }

    /// Calls `change` on every block, inner ones first.
    fn each_block(&mut self, mut change: impl FnMut(&mut Self, FunctionId, &mut Block)) {
        self.each_body(|pass, function, body| visit_blocks(body, &mut |block| change(pass, function, block)));
    }

    /// Replaces the expressions of every statement.
    fn each_expr(&mut self, mut rewrite: impl FnMut(&mut Self, FunctionId, ExprId) -> ExprId) {
        self.each_body(|pass, function, body| rewrite_exprs(body, |expr| rewrite(pass, function, expr)));
    }

    /// `id` with each operand replaced.
    fn map_operands(&mut self, id: ExprId, mut rewrite: impl FnMut(&mut Self, ExprId) -> ExprId) -> ExprId {
        let (mut operands, mut is_changed) = (self.module.operands(self.module.kind(id)), false);
        for operand in &mut operands {
            let new = rewrite(self, *operand);
            is_changed |= std::mem::replace(operand, new) != new;
        }
        if is_changed { self.module.with_operands(id, &operands) } else { id }
    }

    fn new_local(&mut self, name: &str, ty: TypeId, span: Span) -> LocalId {
        self.module.locals.add(Local::new(self.context.symbols.intern(name), ty, span))
    }

    /// A local that will be assigned after its declaration.
    fn new_variable(&mut self, name: &str, ty: TypeId, span: Span) -> LocalId {
        let local = self.new_local(name, ty, span);
        self.module.locals[local].written = true;
        local
    }

    /// If `stmt` is a declaration, moves it to `declarations`, which lie in an outer scope. Gives what is left of it.
    fn hoist_declaration(&mut self, stmt: Stmt, declarations: &mut Block) -> Option<Stmt> {
        let StmtKind::Declare(local, value) = stmt.kind else { return Some(stmt) };
        let module = &mut *self.module;
        let Local { ty, written, value: constant, .. } = module.locals[local];
        // A constant moves with its value, so that the driver can still fold it.
        if !written && let Some(constant) = constant.or(value.and_then(|value| module.constant(value))) {
            let value = module.add(ExprKind::Constant(constant), ty, stmt.span);
            declarations.push(StmtKind::Declare(local, Some(value)).at(stmt.span));
            return None;
        }
        module.locals[local].written = true;
        declarations.push(StmtKind::Declare(local, None).at(stmt.span));
        let value = value.unwrap_or_else(|| module.zero(ty));
        Some(StmtKind::Store(module.local(local), value).at(stmt.span))
    }

    /// A call of WGSL's own function `name`.
    fn native(&mut self, name: &str, arguments: &[ExprId], result: TypeId) -> ExprId {
        let span = arguments.first().map(|&first| self.module.span(first)).unwrap_or_default();
        let kind = ExprKind::Native(self.context.symbols.intern(name), self.module.add_list(arguments));
        self.module.add(kind, result, span)
    }

    fn address_of(&mut self, place: ExprId) -> ExprId {
        self.module.add(ExprKind::AddressOf(place), self.module.ty(place), self.module.span(place))
    }

    /// Counts one operation of a copy or choice that is being spelled out. False, with an error, past the limit.
    fn may_expand(&mut self, span: Span) -> bool {
        self.expansion += 1;
        if self.expansion == limits::EXPANSION {
            let what = "operations spent on copying whole parts of blocks and on choosing among resources";
            self.context.reports.limit::<()>(span, what, limits::EXPANSION).ok();
        }
        self.expansion < limits::EXPANSION
    }
}
