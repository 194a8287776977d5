//! Calls, and the choice among overloads.

use smallvec::SmallVec;

use super::scope::Binding;
use super::{Checker, all, builtins};
use crate::diagnostic::{Outcome, Reported};
use crate::ir::{Builtin, ExprId, ExprKind, FunctionId, Mode, Operands, TypeId};
use crate::language::Since;
use crate::source::Span;
use crate::symbol::sym;
use crate::syntax::ast::{ExpressionId, ExpressionKind, Name};

#[derive(Clone, Copy)]
pub(super) enum Callee {
    User(FunctionId),
    Builtin(Builtin),
}

#[derive(Clone)]
pub(super) struct Overload {
    pub callee: Callee,
    pub parameters: SmallVec<[TypeId; 4]>,
    pub result: TypeId,
    pub since: Since,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: ExpressionId, written: &[ExpressionId], span: Span) -> Outcome<ExprId> {
        let callee_span = self.tree.expressions[callee].span;
        let name = match self.tree.expressions[callee].kind {
            ExpressionKind::Field(base, Name { symbol: sym::LENGTH, .. }) if written.is_empty() => {
                return self.length(base, span);
            }
            ExpressionKind::Name(symbol) => Some(Name { symbol, span: callee_span }),
            _ => None,
        };
        let arguments: Outcome<Operands> = all(written.iter().map(|&argument| self.place(argument)));
        if let Some(name) = name.filter(|&name| self.is_function(name)) {
            return self.call_function(name, &arguments?, span);
        }
        let ty = match (self.type_expression(callee), name) {
            (Some(ty), _) => ty?,
            (None, Some(name)) => {
                return self
                    .noise(name, arguments.as_deref().unwrap_or(&[]), span)
                    .unwrap_or_else(|| self.not_a_function(name));
            }
            (None, None) => return self.error(callee_span, "this is not a function or a type").fail(),
        };
        let arguments = arguments?;
        arguments.iter().try_for_each(|&argument| self.check_readable(argument))?;
        self.construct(ty, &arguments, span)
    }

    fn is_function(&self, name: Name) -> bool {
        !matches!(self.scopes.get(name.symbol), Some(Binding::Type(_) | Binding::Poisoned))
            && (self.overloads.contains_key(&name.symbol)
                || !name.symbol.is_core_type() && builtins::is_builtin_function(self.text(name.symbol)))
    }

    /// `noise1` to `noise4`, which give zero by the desktop's specification. Shaders often take the names for their own.
    fn noise(&mut self, name: Name, arguments: &[ExprId], span: Span) -> Option<Outcome<ExprId>> {
        let size = self.text(name.symbol).strip_prefix("noise")?.parse().ok().filter(|size| (1..=4).contains(size))?;
        let &[argument] = arguments else { return None };
        if !self.language.has(Since::DESKTOP)
            || self.scopes.get(name.symbol).is_some()
            || self.declared_later(name).is_some()
        {
            return None;
        }
        self.warning(name.span, format!("the built-in `noise{size}` always gives zero"));
        let zero = self.module.number(TypeId::FLOAT.with_size(size), 0);
        Some(self.add(ExprKind::Comma(argument, zero), self.module.ty(zero), span))
    }

    fn not_a_function<T>(&mut self, name: Name) -> Outcome<T> {
        let text = self.text(name.symbol);
        if self.broken_functions.contains(&name.symbol) {
            Err(Reported)
        } else if let Some(entry) = self.scopes.entry(name.symbol) {
            self.error(name.span, format!("`{text}` is not a function")).related(entry.span, "declared here").fail()
        } else if let Some(what) = builtins::unsupported_function(text) {
            self.unsupported(name.span, format!("{what}, which `{text}` needs"))
        } else {
            self.unknown(name, "function")
        }
    }

    fn call_function(&mut self, name: Name, arguments: &[ExprId], span: Span) -> Outcome<ExprId> {
        if let Some(entry) = self.scopes.entry(name.symbol).filter(|entry| entry.binding != Binding::Function) {
            let message = format!("the function `{}` is hidden by a variable", self.text(name.symbol));
            self.breach(name.span, message).related(entry.span, "declared here");
        }
        let overload = self.resolve(name, arguments)?;
        self.survey_overload(name, |_| overload.clone());
        self.log_call(name, overload.callee);
        self.require_name(overload.since, name);
        let passed: Operands = all(arguments.iter().enumerate().map(|(position, &argument)| {
            let mode = self.parameter_mode(overload.callee, position);
            if mode != Mode::Out {
                self.check_readable(argument)?;
            }
            match mode {
                Mode::In => self.convert(argument, overload.parameters[position]),
                _ => self.check_writable(argument).map(|()| argument),
            }
        }))?;
        let list = self.module.add_list(&passed);
        match overload.callee {
            Callee::User(function) => Ok(self.module.add(ExprKind::Call(function, list), overload.result, span)),
            Callee::Builtin(builtin) => {
                self.check_builtin_arguments(builtin, &passed, span)?;
                self.add(ExprKind::Builtin(builtin, list), overload.result, span)
            }
        }
    }

    fn parameter_mode(&self, callee: Callee, position: usize) -> Mode {
        match callee {
            Callee::User(id) => {
                self.module.locals[self.module.functions[id].parameters[position]].mode.unwrap_or(Mode::In)
            }
            Callee::Builtin(builtin) => builtin.mode(position),
        }
    }

    pub(super) fn user_overload(&self, id: FunctionId) -> Overload {
        let function = &self.module.functions[id];
        let parameters = self.parameter_types(&function.parameters).collect();
        Overload { callee: Callee::User(id), parameters, result: function.result, since: Since::ALWAYS }
    }

    /// The shader's own overloads come before built-in ones, and an exact match before any conversion.
    fn resolve(&mut self, name: Name, arguments: &[ExprId]) -> Outcome<Overload> {
        let mut types = SmallVec::<[TypeId; 4]>::new();
        arguments.iter().for_each(|&argument| types.push(self.module.ty(argument)));
        let own = self.overloads.get(&name.symbol).map_or(&[][..], Vec::as_slice);
        let is_exact =
            |id: &&FunctionId| self.parameter_types(&self.module.functions[**id].parameters).eq(types.iter().copied());
        if let Some(&exact) = own.iter().find(is_exact) {
            let result = self.module.functions[exact].result;
            return Ok(Overload { callee: Callee::User(exact), parameters: types, result, since: Since::ALWAYS });
        }
        let text = &self.context.symbols[name.symbol];
        let textures = builtins::texture_family(text).zip(types.first());
        let textures =
            textures.map(|(family, &first)| family.overloads(&mut self.module.types, first)).unwrap_or_default();
        let builtin = if textures.is_empty() { builtins::overloads(text) } else { &textures }.iter();
        if let Some(exact) = builtin
            .clone()
            .find(|it| it.parameters[..].iter().eq(&types[..]) && (own.is_empty() || self.language.has(it.since)))
        {
            return Ok(Overload { parameters: types, ..*exact });
        }
        let present = builtin.filter(|it| self.language.allows(it.since)).cloned();
        let candidates: Vec<_> = own.iter().map(|&id| self.user_overload(id)).chain(present).collect();
        self.resolve_with_conversions(name, arguments, &candidates)
    }

    fn resolve_with_conversions(
        &mut self,
        name: Name,
        arguments: &[ExprId],
        candidates: &[Overload],
    ) -> Outcome<Overload> {
        let viable: Vec<_> = candidates.iter().filter_map(|it| Some((it, self.conversions(it, arguments)?))).collect();
        let no_worse = |a: &[bool], b: &[bool]| a.iter().zip(b).all(|(a, b)| a <= b);
        let best = viable.iter().filter(|(_, converted)| viable.iter().all(|other| no_worse(converted, &other.1)));
        // Between equals, drivers turn an `int` into a `float` and not into a `uint`.
        if let Some((best, _)) = best.min_by_key(|(it, _)| it.parameters.iter().filter(|ty| ty.is_integer()).count()) {
            return Ok((*best).clone());
        }
        if self.broken_functions.contains(&name.symbol) || self.tree.skipped_words.contains(&name.symbol) {
            return Err(Reported);
        }
        let types: Vec<_> = arguments.iter().map(|&argument| self.type_name(self.module.ty(argument))).collect();
        let (text, types) = (self.text(name.symbol), types.join(", "));
        if viable.is_empty() {
            self.no_overload(
                name,
                format!("no overload of `{text}` takes `({types})`"),
                arguments,
                candidates.iter().collect(),
            )
        } else {
            self.no_overload(
                name,
                format!("`{text}({types})` is ambiguous: it fits several overloads"),
                arguments,
                viable.iter().map(|it| it.0).collect(),
            )
        }
    }

    /// Whether each argument must be converted; `None` if one cannot be passed.
    fn conversions(&self, overload: &Overload, arguments: &[ExprId]) -> Option<SmallVec<[bool; 4]>> {
        let is_converted = |(position, (&argument, &wanted)): (usize, (&ExprId, &TypeId))| {
            let given = self.module.ty(argument);
            match self.parameter_mode(overload.callee, position) {
                _ if given == wanted => Some(false),
                Mode::In if self.converts(given, wanted) => Some(true),
                Mode::Out if self.converts(wanted, given) => Some(true),
                _ => None,
            }
        };
        (arguments.len() == overload.parameters.len()).then_some(())?;
        arguments.iter().zip(&overload.parameters).enumerate().map(is_converted).collect()
    }

    fn no_overload<T>(
        &mut self,
        name: Name,
        message: String,
        arguments: &[ExprId],
        mut candidates: Vec<&Overload>,
    ) -> Outcome<T> {
        const SHOWN: usize = 6;
        let differences = |overload: &Overload| -> Vec<(ExprId, TypeId)> {
            let pairs = arguments.iter().copied().zip(overload.parameters.iter().copied());
            pairs.filter(|&(argument, wanted)| self.module.ty(argument) != wanted).collect()
        };
        // A constant of the wrong kind is the likeliest slip, and a vector of the wrong size the least likely.
        let far = |&(argument, wanted): &(ExprId, TypeId)| match self.module.ty(argument).rows() == wanted.rows() {
            true if self.module.constant(argument).is_some() => 1,
            true => 4,
            false => 8,
        };
        candidates.sort_by_cached_key(|it| {
            (it.parameters.len().abs_diff(arguments.len()), differences(it).iter().map(far).sum::<usize>())
        });

        let nearest = candidates.first().filter(|it| it.parameters.len() == arguments.len());
        let fix = nearest.and_then(|it| self.all_respelled(&differences(it)));
        let mut hints: Vec<_> =
            candidates.iter().take(SHOWN).map(|it| format!("there is `{}`", self.signature(name, it))).collect();
        hints.extend(
            candidates.is_empty().then(|| "its first argument must be a sampler or image of the right kind".into()),
        );
        hints.extend((candidates.len() > SHOWN).then(|| format!("and {} more", candidates.len() - SHOWN)));
        let report = hints.into_iter().fold(self.error(name.span, message), |report, hint| report.hint(hint));
        fix.into_iter().fold(report, |report, (span, fix)| report.fix(span, fix)).fail()
    }

    fn signature(&self, name: Name, overload: &Overload) -> String {
        let parameter = |(position, &ty): (usize, &TypeId)| {
            format!("{}{}", self.parameter_mode(overload.callee, position).prefix(), self.type_name(ty))
        };
        let parameters: Vec<_> = overload.parameters.iter().enumerate().map(parameter).collect();
        format!("{} {}({})", self.type_name(overload.result), self.text(name.symbol), parameters.join(", "))
    }
}
