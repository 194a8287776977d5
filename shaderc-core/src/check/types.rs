//! Types as they are written: names, structs, array dimensions and precisions.

use rustc_hash::FxHashMap;

use super::qualifiers::{Class, Qualifiers};
use super::scope::Binding;
use super::{Checker, all, words};
use crate::diagnostic::{Outcome, Reported};
use crate::ir::{Decorations, Dim, Image, ImageClass, Member, Type, TypeId, Variable};
use crate::language::{Since, since};
use crate::reflect::{Precision, Scalar};
use crate::source::Span;
use crate::syntax::ast::{self, BaseType, Declarator, Dimension, ExpressionId, ExpressionKind, Name};
use crate::{Version, limits};

impl Checker<'_> {
    pub(super) fn ty(&mut self, ty: &ast::Type) -> Outcome<TypeId> {
        let base = match &ty.base {
            BaseType::Named(name) => match self.type_named(*name) {
                Some(found) => found?,
                None => return self.not_a_type(*name),
            },
            BaseType::Struct { name, members } => self.struct_type(*name, members, ty.span)?,
        };
        if let Some(first) = ty.dimensions.first() {
            self.require(Since::ARRAYS, first.span, "an array size after a type");
        }
        self.array_of(base, &ty.dimensions)
    }

    /// `None` if `name` is no type.
    pub(super) fn type_named(&mut self, name: Name) -> Option<Outcome<TypeId>> {
        match self.scopes.get(name.symbol) {
            Some(Binding::Type(ty)) => {
                self.log_reference(name);
                return Some(Ok(ty));
            }
            Some(Binding::Poisoned) => return Some(Err(Reported)),
            Some(_) => return None,
            None => {}
        }
        let (ty, feature) = words::builtin_type(self.text(name.symbol))?;
        self.require_name(feature, name);
        if words::is_double(self.text(name.symbol)) {
            self.note_double(name.span);
        }
        Some(Ok(self.module.types.intern(ty)))
    }

    /// The type that `id` spells, as the callee of a constructor does; `None` if it spells none.
    pub(super) fn type_expression(&mut self, id: ExpressionId) -> Option<Outcome<TypeId>> {
        let (mut id, mut sizes) = (id, Vec::new());
        loop {
            let span = self.tree.expressions[id].span;
            match self.tree.expressions[id].kind {
                ExpressionKind::Index(base, size) => {
                    sizes.push((size, span));
                    id = base;
                }
                ExpressionKind::Name(symbol) => {
                    let base = self.type_named(Name { symbol, span })?;
                    let wrap = |base| sizes.iter().try_fold(base, |ty, &(size, span)| self.array_type(ty, size, span));
                    return Some(base.and_then(wrap));
                }
                _ => return None,
            }
        }
    }

    pub(super) fn note_double(&mut self, span: Span) {
        if !std::mem::replace(&mut self.mentions_double, true) {
            self.warning(span, "`double` runs as `float`, since WebGPU has no 64-bit floats");
        }
    }

    fn not_a_type<T>(&mut self, name: Name) -> Outcome<T> {
        match (self.scopes.entry(name.symbol), self.text(name.symbol)) {
            (Some(entry), text) => {
                self.error(name.span, format!("`{text}` is not a type")).related(entry.span, "declared here").fail()
            }
            (None, "atomic_uint") => {
                self.unsupported(name.span, "atomic counters; use `atomicAdd` on a buffer's member")
            }
            (None, _) => self.unknown(name, "type"),
        }
    }

    pub(super) fn array_of(&mut self, element: TypeId, dimensions: &[Dimension]) -> Outcome<TypeId> {
        dimensions.iter().rev().try_fold(element, |element, it| self.array_type(element, it.size, it.span))
    }

    pub(super) fn array_type(&mut self, element: TypeId, size: Option<ExpressionId>, span: Span) -> Outcome<TypeId> {
        if element == TypeId::VOID {
            return self.error(span, "there are no arrays of `void`").fail();
        }
        if self.module.types.is_array(element) {
            self.require(since(310, 430).or(&["arrays_of_arrays"]), span, "arrays of arrays");
        }
        let length = size.map(|size| self.constant_integer(size, "an array's size")).transpose()?;
        if let Some(length @ ..=0) = length {
            return self.error(span, format!("an array's size must be at least 1, not {length}")).fail();
        }
        let ty = self.module.types.intern(Type::Array(element, length.map(|length| length as u32)));
        self.within_limits(ty, span)
    }

    pub(super) fn within_limits(&mut self, ty: TypeId, span: Span) -> Outcome<TypeId> {
        let (facts, reports) = (self.module.types.facts(ty), &mut self.context.reports);
        if facts.depth > limits::TYPE_DEPTH {
            reports.limit(span, "arrays and structs inside one another", limits::TYPE_DEPTH)
        } else if facts.scalars > limits::TYPE_SCALARS {
            reports.limit(span, "scalars in one type", limits::TYPE_SCALARS)
        } else if facts.opaques > limits::RESOURCES {
            reports.limit(span, "samplers and images", limits::RESOURCES)
        } else {
            Ok(ty)
        }
    }

    /// Checks that a variable, parameter or result can have this type.
    pub(super) fn storable(&mut self, ty: TypeId, span: Span) -> Outcome<TypeId> {
        let facts = self.module.types.facts(ty);
        if ty == TypeId::VOID {
            self.error(span, "only a function's result can be `void`").fail()
        } else if facts.has_unsized {
            self.error(span, "this array needs a size").fail()
        } else if facts.scalars > limits::VARIABLE_SCALARS {
            self.context.reports.limit(span, "scalars in one variable", limits::VARIABLE_SCALARS)
        } else {
            Ok(ty)
        }
    }

    fn struct_type(&mut self, name: Option<Name>, members: &[ast::Variables], span: Span) -> Outcome<TypeId> {
        let symbol = name.map_or_else(|| self.context.symbols.intern("Anonymous"), |name| name.symbol);
        let members = self.members(members, |checker, qualifiers, variable| {
            checker.allow_only(qualifiers, &[Class::Precision, Class::Precise], "a struct's member");
            checker.storable(variable.ty, variable.span).map(|_| variable)
        });
        let span = name.map_or(span, |name| name.span);
        let ty = members.and_then(|members| {
            let ty = self.same_struct_in_earlier_stage(symbol, &members);
            let ty = ty.unwrap_or_else(|| self.module.types.add_struct(symbol, span, members));
            self.within_limits(ty, span)
        });
        if let Some(name) = name {
            self.declare_outcome(name, ty.map(Binding::Type))?;
        }
        ty
    }

    /// The members of a struct or block, each as `finish` leaves it.
    pub(super) fn members(
        &mut self,
        lines: &[ast::Variables],
        mut finish: impl FnMut(&mut Self, &Qualifiers, Variable) -> Outcome<Variable>,
    ) -> Outcome<Vec<Member>> {
        if let Some(beyond) = lines.iter().flat_map(|line| &line.declarators).nth(limits::MEMBERS) {
            return self.context.reports.limit(beyond.span, "members", limits::MEMBERS);
        }
        let (mut members, mut seen) = (Vec::new(), FxHashMap::default());
        for line in lines {
            if matches!(line.ty.base, BaseType::Struct { .. }) {
                self.require(Since::LEGACY, line.ty.span, "a struct defined inside a struct or block");
            }
            let (qualifiers, base) = (self.qualifiers(&line.ty.qualifiers), self.ty(&line.ty));
            members.extend(line.declarators.iter().map(|declarator| {
                let Name { symbol, span } = declarator.name;
                self.check_member_name(declarator);
                if let Some(first) = seen.insert(symbol, span) {
                    let message = format!("there is already a member named `{}`", self.text(symbol));
                    return self.error(span, message).related(first, "first declared here").fail();
                }
                let variable = self.variable(&qualifiers, base?, declarator)?;
                self.survey_member(declarator.name, variable);
                self.log_member_declaration(declarator.name);
                finish(self, &qualifiers, variable).map(Member::from)
            }));
        }
        all(members.into_iter())
    }

    fn check_member_name(&mut self, declarator: &Declarator) {
        self.check_name(declarator.name);
        if declarator.initializer.is_some() {
            self.error(declarator.span, "a member cannot have an initialiser");
        }
    }

    /// What `declarator` declares, leaving its initialiser aside.
    pub(super) fn variable(&mut self, qualifiers: &Qualifiers, base: TypeId, it: &Declarator) -> Outcome<Variable> {
        let ty = self.array_of(base, &it.dimensions)?;
        let precision = self.precision(qualifiers, ty, it.name.span);
        let decorations = Decorations { precision, ..qualifiers.decorations };
        Ok(Variable { name: it.name.symbol, ty, span: it.span, decorations })
    }

    /// The type whose default precision holds for `ty`, if it has a precision.
    fn precision_class(&self, ty: TypeId) -> Option<TypeId> {
        let ty = self.module.types.innermost(ty);
        match self.module.types[ty] {
            Type::Value(_) if ty.is_integer() => Some(TypeId::INT),
            Type::Value(value) if value.scalar == Scalar::Float => Some(TypeId::FLOAT),
            Type::Image(_) | Type::Sampler { .. } => Some(ty),
            _ => None,
        }
    }

    /// The precision of something that is being declared. Only GLSL ES has defaults, and it demands one.
    pub(super) fn precision(&mut self, qualifiers: &Qualifiers, ty: TypeId, span: Span) -> Option<Precision> {
        let Some(class) = self.precision_class(ty) else {
            let word = qualifiers.find(Class::Precision)?;
            self.breach(word.span, format!("`{}` has no precision", self.type_name(ty)));
            return None;
        };
        let is_desktop = matches!(self.language.version, Some(Version::Desktop(_)));
        if qualifiers.decorations.precision.is_some() || is_desktop {
            return qualifiers.decorations.precision;
        }
        let precision = self.scopes.precision(class).or(match self.module.types[class] {
            Type::Image(Image {
                class: ImageClass::Combined,
                scalar: Scalar::Float,
                dim: Dim::D2 | Dim::Cube,
                arrayed: false,
                multisampled: false,
                shadow: false,
            }) => Some(Precision::Lowp),
            _ => None,
        });
        if precision.is_none() && self.language.is_strict_es() {
            let name = self.type_name(class);
            self.error(span, format!("no precision is set for `{name}`"))
                .hint(format!("write `precision highp {name};` near the top"));
            // One report for each type is enough.
            self.scopes.set_precision(class, Precision::Highp);
        }
        precision
    }

    pub(super) fn default_precision(&mut self, written: &ast::Type) -> Outcome<()> {
        let (qualifiers, ty) = (self.qualifiers(&written.qualifiers), self.ty(written)?);
        self.allow_only(&qualifiers, &[Class::Precision], "a precision statement");
        if self.precision_class(ty) != Some(ty) {
            let message =
                format!("a default precision is for `float`, `int` or a sampler, not `{}`", self.type_name(ty));
            self.breach(written.span, message);
        } else if let Some(precision) = qualifiers.decorations.precision {
            self.scopes.set_precision(ty, precision);
        }
        Ok(())
    }
}
