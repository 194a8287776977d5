//! Checks a stage's tree against the language's rules, and adds it to the module as typed IR.
//!
//! Whatever fails returns [`Reported`](crate::diagnostic::Reported), and a name whose declaration failed is poisoned,
//! so that one mistake gives one error.

mod access;
mod block;
mod builtins;
mod call;
mod constructor;
mod convert;
mod expression;
mod function;
mod interface;
mod layout;
mod library;
mod link;
mod mentions;
mod operators;
mod qualifiers;
mod scope;
mod statement;
mod survey;
mod types;
mod variable;
mod words;

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};

use self::block::BlockDefaults;
pub(crate) use self::builtins::is_builtin_function;
pub(crate) use self::library::Library;
use self::link::EarlierStage;
use self::scope::Scopes;
pub(crate) use self::words::{KEYWORDS, is_builtin_type, is_reserved};
use crate::Stage;
use crate::context::Context;
use crate::diagnostic::{Outcome, Report};
use crate::ir::{Block, FunctionId, GlobalId, Module, TypeId};
use crate::language::{Language, Since};
use crate::source::Span;
use crate::symbol::Symbol;
use crate::syntax::ast::{self, Declaration};

/// Adds the stage to `module`, linking it with the stage that is there already, and then a `library` to serve it.
pub(crate) fn check(
    context: &mut Context,
    module: &mut Module,
    tree: &ast::Tree,
    language: &Language,
    stage: Stage,
    library: Option<&(ast::Tree, Language)>,
) -> Outcome<Library> {
    module.exprs.reserve(tree.expressions.len() * 2);
    module.locals.reserve(tree.expressions.len() / 8);
    let mut checker = Checker {
        earlier: EarlierStage::new(module),
        context,
        module,
        tree,
        language,
        stage,
        scopes: Scopes::new(stage),
        overloads: FxHashMap::default(),
        broken_functions: FxHashSet::default(),
        unknown_names: FxHashSet::default(),
        builtin_variables: FxHashMap::default(),
        function: None,
        jumps: Jumps::default(),
        prologue: Block::new(),
        block_defaults: BlockDefaults::default(),
        workgroup_size: None,
        constant_scalars: 0,
        mentions_double: false,
        take_doubles: FxHashSet::default(),
        highest_indices: None,
        surveyed_function: None,
    };
    for declaration in &tree.declarations {
        _ = checker.global_declaration(declaration);
        if checker.context.reports.is_full() {
            break;
        }
    }
    checker.finish_survey();
    checker.context.reports.check()?;
    checker.check_colour_outputs()?;
    checker.entry_point()?;
    library.map_or(Ok(Library::default()), |(tree, language)| checker.library(tree, language))
}

struct Checker<'a> {
    context: &'a mut Context,
    module: &'a mut Module,
    tree: &'a ast::Tree,
    language: &'a Language,
    stage: Stage,
    earlier: EarlierStage,
    scopes: Scopes,
    overloads: FxHashMap<Symbol, Vec<FunctionId>>,
    /// Names of which an overload could not be declared, so that a call which fits no other may be right.
    broken_functions: FxHashSet<Symbol>,
    /// Those that have been reported, each with the function that it was met in.
    unknown_names: FxHashSet<(Symbol, Option<FunctionId>)>,
    /// Those that have been mentioned so far.
    builtin_variables: FxHashMap<&'static str, GlobalId>,
    /// The one whose body is being checked.
    function: Option<FunctionId>,
    jumps: Jumps,
    /// The initialisers of globals that are not constant.
    prologue: Block,
    block_defaults: BlockDefaults,
    workgroup_size: Option<[u32; 3]>,
    constant_scalars: u64,
    mentions_double: bool,
    /// The functions that were declared with a `double` parameter.
    take_doubles: FxHashSet<FunctionId>,
    /// The highest number that each name is indexed with, if with nothing else. Found when first needed.
    highest_indices: Option<FxHashMap<Symbol, Option<u32>>>,
    /// The one that an editor's cursor is on.
    surveyed_function: Option<FunctionId>,
}

/// The jumps that have somewhere to go.
#[derive(Clone, Copy, Default)]
struct Jumps {
    can_break: bool,
    can_continue: bool,
}

impl Checker<'_> {
    fn global_declaration(&mut self, declaration: &Declaration) -> Outcome<()> {
        match declaration {
            Declaration::Variables(variables) => self.global_variables(variables),
            Declaration::Function(function) => self.function(function),
            Declaration::Block(block) => self.interface_block(block),
            Declaration::Precision(ty) => self.default_precision(ty),
            Declaration::Qualifiers(qualifiers, names) if names.is_empty() => self.default_layout(qualifiers),
            Declaration::Qualifiers(qualifiers, names) => self.requalify(qualifiers, names),
        }
    }

    fn text(&self, symbol: Symbol) -> &str {
        &self.context.symbols[symbol]
    }

    fn type_name(&self, ty: TypeId) -> String {
        self.module.types.name(ty, &self.context.symbols)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.context.reports.error(span, message)
    }

    fn warning(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.context.reports.warning(span, message)
    }

    /// Reports the breach of a rule that some common driver does not enforce.
    fn breach(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.language.breach(&mut self.context.reports, span, message.into())
    }

    /// Reports a breach unless the shader's version has `feature`, which `what` describes.
    fn require(&mut self, feature: Since, span: Span, what: impl Display) -> Option<&mut Report> {
        self.language.require(&mut self.context.reports, feature, span, what)
    }

    /// Like [`Self::require`], for a feature that is used by writing `name`.
    fn require_name(&mut self, feature: Since, name: ast::Name) {
        if self.language.has(feature) {
            return;
        }
        let what = format_args!("`{}`", &self.context.symbols[name.symbol]);
        let report = self.language.require(&mut self.context.reports, feature, name.span, what);
        if let Some((report, successor)) =
            report.and_then(|it| Some((it, words::successor(&self.context.symbols[name.symbol])?)))
        {
            report.hint(format!("use {successor}"));
        }
    }

    /// Refuses valid GLSL that cannot run on WebGPU.
    fn unsupported<T>(&mut self, span: Span, what: impl Display) -> Outcome<T> {
        self.error(span, format!("WebGPU has no {what}")).fail()
    }
}

/// Collects all results, so that every item is checked even after one has failed. They are added one by one, since
/// for the few operands of a call `collect` costs more than checking them.
fn all<T, C: Default + Extend<T>>(results: impl Iterator<Item = Outcome<T>>) -> Outcome<C> {
    let (mut items, mut outcome) = (C::default(), Ok(()));
    results.for_each(|result| outcome = result.map(|item| items.extend([item])).and(outcome));
    outcome.map(|()| items)
}
