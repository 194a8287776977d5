//! Names in scope, and default precisions, which follow the same scopes.

use super::{Checker, builtins, words};
use crate::Stage;
use crate::diagnostic::{Code, Outcome, Reported, nearest};
use crate::ir::{GlobalId, LocalId, TypeId};
use crate::reflect::Precision;
use crate::source::Span;
use crate::symbol::{Symbol, SymbolMap, core_type_names};
use crate::syntax::ast::Name;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binding {
    Local(LocalId),
    Global(GlobalId),
    /// A member of a block that has no instance name.
    BlockMember(GlobalId, u32),
    Type(TypeId),
    Function,
    BlockName,
    /// Its declaration failed. Uses of it fail too, in silence.
    Poisoned,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub binding: Binding,
    pub span: Span,
    depth: usize,
}

struct Scope {
    hidden: usize,
    precisions: usize,
    /// Whether the specification counts it as part of the scope around it, as it does a loop's or function's body.
    joined: bool,
}

pub(super) struct Scopes {
    visible: SymbolMap<Option<Entry>>,
    /// What each declaration in an open scope hides.
    hidden: Vec<(Symbol, Option<Entry>)>,
    precisions: Vec<(TypeId, Precision)>,
    open: Vec<Scope>,
}

impl Scopes {
    pub(super) fn new(stage: Stage) -> Self {
        let precisions = match stage {
            Stage::Fragment => vec![(TypeId::INT, Precision::Mediump)],
            Stage::Vertex | Stage::Compute => vec![(TypeId::INT, Precision::Highp), (TypeId::FLOAT, Precision::Highp)],
        };
        Self { visible: SymbolMap::default(), hidden: Vec::new(), precisions, open: Vec::new() }
    }

    pub(super) fn entry(&self, name: Symbol) -> Option<Entry> {
        *self.visible.get(name)?
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Symbol, Entry)> {
        self.visible.iter().filter_map(|(name, entry)| Some((name, (*entry)?)))
    }

    pub(super) fn get(&self, name: Symbol) -> Option<Binding> {
        self.entry(name).map(|entry| entry.binding)
    }

    pub(super) fn bind(&mut self, name: Name, binding: Binding) {
        let entry = Entry { binding, span: name.span, depth: self.open.len() };
        self.hidden.push((name.symbol, self.visible.entry(name.symbol).replace(entry)));
    }

    pub(super) fn precision(&self, ty: TypeId) -> Option<Precision> {
        self.precisions.iter().rfind(|entry| entry.0 == ty).map(|entry| entry.1)
    }

    pub(super) fn set_precision(&mut self, ty: TypeId, precision: Precision) {
        let own = self.open.last().map_or(0, |scope| scope.precisions);
        match self.precisions[own..].iter_mut().find(|entry| entry.0 == ty) {
            Some(entry) => entry.1 = precision,
            None => self.precisions.push((ty, precision)),
        }
    }

    fn close(&mut self) {
        let Some(scope) = self.open.pop() else { return };
        for (name, entry) in self.hidden.drain(scope.hidden..).rev() {
            *self.visible.entry(name) = entry;
        }
        self.precisions.truncate(scope.precisions);
    }
}

impl Checker<'_> {
    /// Runs `check` in a new scope. In a `joined` one, hiding a name of the scope just outside is a breach.
    pub(super) fn scoped<T>(&mut self, joined: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let Scopes { hidden, precisions, open, .. } = &mut self.scopes;
        open.push(Scope { hidden: hidden.len(), precisions: precisions.len(), joined });
        let result = check(self);
        self.scopes.close();
        result
    }

    pub(super) fn declare(&mut self, name: Name, binding: Binding) {
        self.check_name(name);
        self.survey_binding(name, binding);
        self.log_declaration(name, binding);
        let (depth, joined) = (self.scopes.open.len(), self.scopes.open.last().is_some_and(|scope| scope.joined));
        let clashes = |old: &Entry| old.depth == depth || joined && old.depth + 1 == depth;
        if let Some(old) = self.scopes.entry(name.symbol).filter(clashes) {
            // Calls and block names are looked up apart from other names, so drivers can tell these pairs apart.
            let kept_apart = [old.binding, binding].map(|it| matches!(it, Binding::Function | Binding::BlockName));
            let told_apart = kept_apart.contains(&true) && old.binding != binding;
            let message = format!("`{}` is already declared in this scope", self.text(name.symbol));
            let report = match (old.binding, binding) {
                (Binding::Function, Binding::Function) => return,
                (Binding::Poisoned, _) => return self.scopes.bind(name, binding),
                _ if old.depth < depth || told_apart => self.breach(name.span, message),
                _ => self.error(name.span, message),
            };
            report.related(old.span, "first declared here");
            if kept_apart[1] {
                return;
            }
        }
        self.scopes.bind(name, binding);
    }

    /// Declares `name` as what it turned out to be, or as poisoned.
    pub(super) fn declare_outcome(&mut self, name: Name, binding: Outcome<Binding>) -> Outcome<()> {
        self.declare(name, binding.unwrap_or(Binding::Poisoned));
        binding.map(drop)
    }

    /// Checks that `name` is not kept for the language's own use.
    pub(super) fn check_name(&mut self, name: Name) {
        let text = self.text(name.symbol);
        if name.symbol.is_core_type() {
            self.error(name.span, format!("`{text}` is a type, and cannot be a name"));
        } else if text.starts_with("gl_") {
            self.breach(name.span, format!("`{text}` is reserved, like every name that starts with `gl_`"));
        } else if let Some(version) = self.language.version.filter(|&version| words::is_reserved(text, version)) {
            self.breach(name.span, format!("`{text}` is a reserved word in {version}"));
        }
    }

    /// Reports that there is no `what` of this name: once in a function, and not if it may have been declared in
    /// text that was skipped.
    pub(super) fn unknown<T>(&mut self, name: Name, what: &str) -> Outcome<T> {
        let is_new = self.unknown_names.insert((name.symbol, self.function));
        if !is_new || self.tree.skipped_words.contains(&name.symbol) || self.context.reports.is_full() {
            return Err(Reported);
        }
        let text = self.text(name.symbol);
        let fits = |binding| match binding {
            Binding::Type(_) => what != "variable",
            Binding::Function => what == "function",
            _ => what == "variable",
        };
        let declared = self.scopes.visible.iter().filter(|(_, entry)| entry.is_some_and(|entry| fits(entry.binding)));
        let mut known: Vec<&str> = declared.map(|(symbol, _)| self.text(symbol)).collect();
        match what {
            "variable" => known.extend(builtins::variable_names()),
            "function" => known.extend(builtins::function_names().chain(core_type_names())),
            _ => known.extend(core_type_names()),
        }
        let spelling = words::from_other_language(text).map(str::to_owned).or_else(|| nearest(text, known));
        let message = format!("there is no {what} named `{text}` here");
        let code = match what {
            "variable" => Some(Code::UnknownVariable(text.into())),
            "function" => Some(Code::UnknownFunction(text.into())),
            _ => None,
        };
        let later = self.declared_later(name);
        let report = self.error(name.span, message);
        if let Some(code) = code {
            report.code(code);
        }
        match later {
            Some(span) => report.related(span, "it is declared only here, after its use").fail(),
            None => report.suggest(spelling).fail(),
        }
    }

    pub(super) fn declared_later(&self, name: Name) -> Option<Span> {
        use crate::syntax::ast::Declaration;
        let root = |span| self.context.sources.root(span).start;
        let is_later = |other: &Name| other.symbol == name.symbol && root(other.span) > root(name.span);
        let found = self.tree.declarations.iter().find_map(|declaration| match declaration {
            Declaration::Function(function) => Some(function.name).filter(is_later),
            Declaration::Variables(variables) => variables.declarators.iter().map(|it| it.name).find(is_later),
            _ => None,
        });
        found.map(|later| later.span)
    }
}
