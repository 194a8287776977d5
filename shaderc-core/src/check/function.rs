//! Prototypes and definitions of functions.

use super::qualifiers::Class;
use super::scope::Binding;
use super::{Checker, all, builtins, words};
use crate::diagnostic::{Outcome, Reported};
use crate::ir::{Block, Function, FunctionId, Local, LocalId, Mode, TypeId};
use crate::language::{NEVER, Since, since};
use crate::source::Span;
use crate::symbol::sym;
use crate::syntax::ast::{self, BaseType, Name};
use crate::{Version, limits};

impl Checker<'_> {
    pub(super) fn function(&mut self, function: &ast::Function) -> Outcome<()> {
        let result = self.result_type(&function.result);
        let parameters: Outcome<Vec<_>> = all(function.parameters.iter().map(|it| self.parameter(it)));
        let declared = result.and_then(|result| self.declare_function(function, result, parameters?));
        let Ok(id) = declared else {
            self.broken_functions.insert(function.name.symbol);
            return Err(Reported);
        };
        id.into_iter().for_each(|id| self.survey_overload(function.name, |checker| checker.user_overload(id)));
        if let (Some(id), Some(body)) = (id, &function.body) {
            // The text of a function that a macro makes is shared with whatever else the macro makes.
            if let (Some(names), [0, 0]) =
                (&mut self.context.names, [function.name.span.expansion, function.end.expansion])
            {
                names.functions.push((id.index(), Span { end: function.end.end, ..function.name.span }));
            }
            self.module.functions[id].body = self.scoped(false, |checker| checker.body(id, &function.parameters, body));
        }
        Ok(())
    }

    fn body(&mut self, id: FunctionId, parameters: &[ast::Parameter], statements: &[ast::Statement]) -> Block {
        for (parameter, local) in parameters.iter().zip(self.module.functions[id].parameters.clone()) {
            if let Some(name) = parameter.name {
                self.declare(name, Binding::Local(local));
            }
        }
        self.function = Some(id);
        let joined = self.language.version != Some(Version::Es(100));
        let body = self.scoped(joined, |checker| checker.statements(statements));
        self.function = None;
        body
    }

    fn result_type(&mut self, written: &ast::Type) -> Outcome<TypeId> {
        let qualifiers = self.qualifiers(&written.qualifiers);
        self.allow_only(&qualifiers, &[Class::Precision, Class::Precise, Class::Const], "a function's result");
        if let Some(word) = qualifiers.find(Class::Const) {
            self.breach(word.span, "`const` cannot stand on a function's result");
        }
        if matches!(written.base, BaseType::Struct { .. }) {
            self.require(Since::LEGACY, written.span, "a struct defined in a function's result");
        }
        let ty = self.ty(written)?;
        self.precision(&qualifiers, ty, written.span);
        if self.module.types.facts(ty).opaques > 0 {
            return self.error(written.span, format!("a function cannot return `{}`", self.type_name(ty))).fail();
        }
        if ty == TypeId::VOID { Ok(ty) } else { self.storable(ty, written.span) }
    }

    fn parameter(&mut self, parameter: &ast::Parameter) -> Outcome<LocalId> {
        const ALLOWED: [Class; 6] =
            [Class::Const, Class::Storage, Class::Precision, Class::Precise, Class::Memory, Class::Format];
        let Name { symbol, span } = parameter.name.unwrap_or(Name { symbol: sym::EMPTY, span: parameter.ty.span });
        let qualifiers = self.qualifiers(&parameter.ty.qualifiers);
        self.allow_only(&qualifiers, &ALLOWED, "a parameter");
        let mode = match qualifiers.find(Class::Storage) {
            None | Some(Name { symbol: sym::IN, .. }) => Mode::In,
            Some(Name { symbol: sym::OUT, .. }) => Mode::Out,
            Some(Name { symbol: sym::INOUT, .. }) => Mode::InOut,
            Some(word) => return self.misplaced(word, "a parameter").fail(),
        };
        let base = self.ty(&parameter.ty)?;
        let ty = self.array_of(base, &parameter.dimensions)?;
        self.storable(ty, span)?;
        self.precision(&qualifiers, ty, span);
        let read_only = qualifiers.has(Class::Const);
        if mode.writes() && (read_only || self.module.types.facts(ty).opaques > 0) {
            let what = if read_only { "const".into() } else { self.type_name(ty) };
            return self.error(span, format!("a `{what}` parameter cannot be `out` or `inout`")).fail();
        }
        Ok(self.module.locals.add(Local { mode: Some(mode), read_only, ..Local::new(symbol, ty, span) }))
    }

    pub(super) fn parameter_types(&self, parameters: &[LocalId]) -> impl Iterator<Item = TypeId> {
        parameters.iter().map(|&parameter| self.module.locals[parameter].ty)
    }

    /// The function that this declares; `None` if its body is to be left out.
    fn declare_function(
        &mut self,
        written: &ast::Function,
        result: TypeId,
        parameters: Vec<LocalId>,
    ) -> Outcome<Option<FunctionId>> {
        let Name { symbol, span } = written.name;
        if parameters.len() > limits::PARAMETERS {
            return self.context.reports.limit(span, "parameters", limits::PARAMETERS);
        }
        if symbol == sym::MAIN && (result != TypeId::VOID || !parameters.is_empty()) {
            return self.error(span, "`main` takes no parameters and returns `void`").fail();
        }
        self.check_against_builtins(written.name, &parameters);
        self.declare(written.name, Binding::Function);

        let (stage, defined) = (self.stage, written.body.is_some());
        let new = Function { name: symbol, span, stage, parameters, result, body: Block::new(), defined };
        let is_double = |it: &ast::Parameter| matches!(it.ty.base, BaseType::Named(name) if words::is_double(self.text(name.symbol)));
        let takes_double = written.parameters.iter().any(is_double);
        let overloads = self.overloads.get(&symbol).map_or(&[][..], Vec::as_slice);
        let matches = |id: &&FunctionId| {
            self.parameter_types(&self.module.functions[**id].parameters).eq(self.parameter_types(&new.parameters))
        };
        if let Some(&id) = overloads.iter().find(matches) {
            // Overloads for `float` and for `double` are one function here, and the first body serves both.
            let is_twin =
                new.defined && self.module.functions[id].defined && takes_double != self.take_doubles.contains(&id);
            return if is_twin { Ok(None) } else { self.declare_again(id, new).map(Some) };
        }
        if overloads.len() == limits::OVERLOADS {
            return self.context.reports.limit(span, "overloads of one function", limits::OVERLOADS);
        }
        let id = self.module.functions.add(new);
        self.take_doubles.extend(takes_double.then_some(id));
        self.overloads.entry(symbol).or_default().push(id);
        Ok(Some(id))
    }

    fn declare_again(&mut self, id: FunctionId, new: Function) -> Outcome<FunctionId> {
        let (old, locals) = (&self.module.functions[id], &self.module.locals);
        let (first, name) = (old.span, self.text(new.name).to_owned());
        let pairs = || old.parameters.iter().zip(&new.parameters).map(|(&a, &b)| (&locals[a], &locals[b]));
        let problem = if old.defined && new.defined {
            "is defined twice"
        } else if old.result != new.result {
            "was declared with another result type"
        } else if pairs().any(|(a, b)| a.mode != b.mode) {
            "was declared with other `in` and `out` qualifiers"
        } else {
            if pairs().any(|(a, b)| a.read_only != b.read_only) {
                let message = format!("`{name}` was declared with other `const` parameters");
                self.breach(new.span, message).related(first, "first declared here");
            } else if !old.defined && !new.defined {
                self.require(since(300, 110), new.span, "the same prototype twice");
            }
            if new.defined {
                self.module.functions[id] = new;
            }
            return Ok(id);
        };
        self.error(new.span, format!("`{name}` {problem}")).related(first, "first declared here").fail()
    }

    fn check_against_builtins(&mut self, name: Name, parameters: &[LocalId]) {
        let Some(version @ Version::Es(_)) = self.language.version else { return };
        if !builtins::is_builtin_function(self.text(name.symbol)) {
            return;
        }
        let text = self.text(name.symbol).to_owned();
        let mut present = builtins::overloads(&text).iter().filter(|it| it.since.includes(version)).peekable();
        let is_builtin =
            present.peek().is_some() || builtins::texture_family(&text).is_some_and(|it| it.since.includes(version));
        if present.any(|it| it.parameters.iter().copied().eq(self.parameter_types(parameters))) {
            self.require(since(NEVER, 110), name.span, format_args!("redefining the built-in `{text}`"));
        } else if is_builtin {
            self.require(Since::LEGACY, name.span, format_args!("overloading the built-in `{text}`"));
        }
    }
}
