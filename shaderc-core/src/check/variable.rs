//! Declarations of local and global variables, and their initialisers.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::qualifiers::{Class, Qualifiers};
use super::scope::Binding;
use super::{Checker, all};
use crate::Stage;
use crate::diagnostic::{Code, Outcome};
use crate::ir::{Block, ExprId, Global, GlobalId, Image, Local, LocalId, Space, StmtKind, Type, TypeId, Variable};
use crate::language::{NEVER, Since, since};
use crate::name_log::ConstantVariable;
use crate::preprocess::Number;
use crate::symbol::sym;
use crate::syntax::ast::{self, Declarator, ExpressionId, ExpressionKind};

impl Checker<'_> {
    /// The type of a declaration's line. One that declares nothing must still make sense.
    fn line_type(&mut self, line: &ast::Variables) -> Outcome<TypeId> {
        let ty = self.ty(&line.ty)?;
        if line.declarators.is_empty() && self.module.types.facts(ty).has_unsized {
            return self.storable(ty, line.ty.span);
        }
        Ok(ty)
    }

    pub(super) fn local_variables(&mut self, line: &ast::Variables, into: &mut Block) -> Outcome<()> {
        let qualifiers = self.qualifiers(&line.ty.qualifiers);
        self.allow_only(&qualifiers, &[Class::Const, Class::Precision, Class::Precise], "a local variable");
        let base = self.line_type(line);
        all(line.declarators.iter().map(|declarator| {
            let local = base.and_then(|base| self.local(&qualifiers, base, declarator, into));
            self.declare_outcome(declarator.name, local.map(Binding::Local))
        }))
    }

    fn local(&mut self, qualifiers: &Qualifiers, base: TypeId, it: &Declarator, into: &mut Block) -> Outcome<LocalId> {
        let (variable, value) = self.initialized(qualifiers, base, it)?;
        self.refuse_opaque(variable)?;
        let mut local = Local::new(variable.name, variable.ty, it.name.span);
        if qualifiers.has(Class::Const) {
            local.read_only = true;
            local.value = value.and_then(|value| self.module.constant(value));
            if local.value.is_some() {
                self.log_constant(variable, it);
            } else if let (Some(value), false) = (value, self.language.has_run_time_constants) {
                self.require(Since::PACK420, self.module.span(value), "a `const` whose value is not constant");
            }
        }
        let local = self.module.locals.add(local);
        into.push(StmtKind::Declare(local, value).at(it.span));
        Ok(local)
    }

    fn log_constant(&mut self, variable: Variable, declarator: &Declarator) {
        if let Some(names) = &mut self.context.names
            && declarator.name.span.expansion == 0
        {
            names.variables.push(ConstantVariable {
                name: variable.name,
                span: declarator.span,
                type_name: self.module.types.name(variable.ty, &self.context.symbols),
                function: self.function.map(|function| self.module.functions[function].name),
            });
        }
    }

    /// The variable and its initialiser, which may also give an array its size. After an error in the initialiser,
    /// the variable is kept if it can do without.
    fn initialized(
        &mut self,
        qualifiers: &Qualifiers,
        base: TypeId,
        declarator: &Declarator,
    ) -> Outcome<(Variable, Option<ExprId>)> {
        let mut variable = self.variable(qualifiers, base, declarator)?;
        let is_const = qualifiers.has(Class::Const);
        if !self.module.types.facts(variable.ty).has_unsized {
            self.storable(variable.ty, declarator.name.span)?;
        }
        let value = match declarator.initializer.map(|value| self.initializer(value, variable.ty)) {
            Some(Ok(value)) => Some(value),
            Some(Err(reported)) if is_const || self.module.types.facts(variable.ty).has_unsized => {
                return Err(reported);
            }
            None if is_const => {
                let message = format!("the constant `{}` needs a value", self.text(variable.name));
                return self.error(declarator.span, message).fail();
            }
            Some(Err(_)) | None => None,
        };
        let ty = value.map(|value| self.module.ty(value)).unwrap_or_else(|| self.sized_by_use(variable));
        variable.ty = self.storable(ty, declarator.name.span)?;
        value
            .filter(|&value| self.module.constant(value).is_some())
            .map(|value| self.count_constant(value))
            .transpose()?;
        Ok((variable, value))
    }

    /// Desktop GLSL makes an array without a size long enough for its indices, if all are plain numbers.
    fn sized_by_use(&mut self, variable: Variable) -> TypeId {
        let Type::Array(element, None) = self.module.types[variable.ty] else { return variable.ty };
        let (tree, symbols) = (self.tree, &self.context.symbols);
        let highest = self.highest_indices.get_or_insert_with(|| {
            let mut highest = FxHashMap::default();
            for (_, expression) in tree.expressions.iter() {
                if let ExpressionKind::Index(base, Some(index)) = expression.kind
                    && let ExpressionKind::Name(name) = tree.expressions[base].kind
                {
                    let at = match tree.expressions[index].kind {
                        ExpressionKind::Number(digits) => Number::parse(&symbols[digits]),
                        _ => None,
                    };
                    let at = if let Some(Number::Int(at) | Number::Uint(at)) = at { Some(at) } else { None };
                    highest
                        .entry(name)
                        .and_modify(|old: &mut Option<u32>| *old = old.zip(at).map(|(a, b)| a.max(b)))
                        .or_insert(at);
                }
            }
            highest
        });
        let Some(&Some(highest)) = highest.get(&variable.name) else { return variable.ty };
        self.require(Since::DESKTOP, variable.span, "an array with neither a size nor an initialiser");
        self.module.types.array(element, highest.saturating_add(1))
    }

    fn initializer(&mut self, id: ExpressionId, ty: TypeId) -> Outcome<ExprId> {
        let ast::Expression { kind, span, .. } = &self.tree.expressions[id];
        if self.module.types.is_array(ty) {
            self.require(Since::ARRAYS, *span, "an initialiser for an array");
        }
        let ExpressionKind::List(items) = kind else {
            let value = self.expression(id)?;
            return self.convert(value, self.sized_like(ty, self.module.ty(value)));
        };
        self.require(Since::PACK420, *span, "an initialiser in braces");
        let parts = match self.module.types[ty] {
            Type::Array(element, length) if length.is_none_or(|length| length as usize == items.len()) => {
                vec![element; items.len()]
            }
            Type::Array(_, Some(length)) => {
                return self
                    .error(*span, format!("the array has {length} elements, but this list has {}", items.len()))
                    .fail();
            }
            _ => self.module.types.parts(ty),
        };
        if parts.len() != items.len() {
            let message =
                format!("`{}` has {} parts, but this list has {}", self.type_name(ty), parts.len(), items.len());
            return self.error(*span, message).fail();
        }
        let values: Vec<_> = all(items.iter().zip(parts).map(|(&item, part)| self.initializer(item, part)))?;
        self.construct(ty, &values, *span)
    }

    /// `actual` if it is `declared` with the missing array sizes filled in; else `declared`.
    pub(super) fn sized_like(&self, declared: TypeId, actual: TypeId) -> TypeId {
        let fits = match (self.module.types[declared], self.module.types[actual]) {
            (Type::Array(wanted, length), Type::Array(element, found @ Some(_))) => {
                length.is_none_or(|_| length == found) && self.sized_like(wanted, element) == element
            }
            _ => false,
        };
        if fits { actual } else { declared }
    }

    pub(super) fn refuse_opaque(&mut self, variable: Variable) -> Outcome<()> {
        if self.module.types.facts(variable.ty).opaques == 0 {
            return Ok(());
        }
        let message =
            format!("`{}` can only be a uniform outside of blocks, or a parameter", self.type_name(variable.ty));
        self.error(variable.span, message).fail()
    }

    pub(super) fn global_variables(&mut self, line: &ast::Variables) -> Outcome<()> {
        let (qualifiers, base) = (self.qualifiers(&line.ty.qualifiers), self.line_type(line));
        all(line.declarators.iter().map(|declarator| {
            if self.redeclare_uniform(&qualifiers, base, declarator)
                || self.redeclare_builtin(&qualifiers, declarator.name)?
            {
                return Ok(());
            }
            let global = base.and_then(|base| self.global(&qualifiers, base, declarator));
            self.declare_outcome(declarator.name, global.map(Binding::Global))
        }))
    }

    /// Whether this only repeats a uniform of an earlier source, such as one that a host's prelude declares.
    fn redeclare_uniform(&mut self, qualifiers: &Qualifiers, base: Outcome<TypeId>, it: &Declarator) -> bool {
        let Some(Binding::Global(first)) = self.scopes.get(it.name.symbol) else { return false };
        let first = self.module.globals[first];
        let file = |span| self.context.sources.file(self.context.sources.root(span)).map(|file| file.base);
        let repeats = (first.space, qualifiers.storage(), it.initializer) == (Space::Uniform, Some(sym::UNIFORM), None)
            && file(first.variable.span) != file(it.span)
            && base.and_then(|base| self.array_of(base, &it.dimensions)).is_ok_and(|ty| ty == first.variable.ty);
        if repeats {
            self.log_reference(it.name);
            let message = format!("the uniform `{}` is declared again", self.text(it.name.symbol));
            self.breach(it.name.span, message).related(first.variable.span, "first declared here");
        }
        repeats
    }

    fn global(&mut self, qualifiers: &Qualifiers, base: TypeId, declarator: &Declarator) -> Outcome<GlobalId> {
        let (variable, value) = self.initialized(qualifiers, base, declarator)?;
        let storage = qualifiers.find(Class::Storage);
        if qualifiers.storage() == Some(sym::UNIFORM) {
            return self.uniform(qualifiers, variable, value);
        }
        self.refuse_opaque(variable)?;
        let Some(storage) = storage else {
            if value.is_some_and(|value| self.module.constant(value).is_some()) {
                self.log_constant(variable, declarator);
            }
            return Ok(self.private(qualifiers, variable, value));
        };
        if let Some(value) = value {
            let message = format!("a variable declared `{}` cannot have an initialiser", self.text(storage.symbol));
            self.error(self.module.span(value), message);
        }
        match storage.symbol {
            sym::SHARED if self.stage == Stage::Compute => {
                self.allow_only(qualifiers, &[Class::Storage, Class::Precision, Class::Memory], "a shared variable");
                Ok(self.module.globals.add(Global::new(variable, Space::Workgroup)))
            }
            sym::SHARED => self.error(storage.span, "only a compute shader has `shared` variables").fail(),
            sym::BUFFER => self.error(storage.span, "a `buffer` variable must be in a block").fail(),
            _ => self.stage_variable(qualifiers, storage, variable, None),
        }
    }

    fn private(&mut self, qualifiers: &Qualifiers, variable: Variable, value: Option<ExprId>) -> GlobalId {
        const RUN_TIME_VALUES: Since = Since::LEGACY.or(&["shader_non_constant_global_initializers"]);
        self.allow_only(
            qualifiers,
            &[Class::Const, Class::Precision, Class::Precise, Class::Hint],
            "a global variable",
        );
        let (is_const, constant) = (qualifiers.has(Class::Const), value.and_then(|value| self.module.constant(value)));
        let space = if is_const && constant.is_some() { Space::Constant } else { Space::Private };
        let global = self.module.globals.add(Global { value: constant, ..Global::new(variable, space) });
        if let (Some(value), None) = (value, constant) {
            let span = self.module.span(value);
            match (self.language.has_run_time_constants, is_const) {
                (true, _) => {}
                (false, true) => {
                    let message = format!("the value of the constant `{}` is not constant", self.text(variable.name));
                    self.breach(span, message);
                }
                (false, false) => _ = self.require(RUN_TIME_VALUES, span, "a global whose initialiser is not constant"),
            }
            self.module.globals[global].written = true;
            self.module.globals[global].variable.decorations.readonly = is_const;
            let target = self.module.global(global);
            self.prologue.push(self.module.assignment(target, value, variable.span));
        }
        global
    }

    fn uniform(&mut self, qualifiers: &Qualifiers, variable: Variable, value: Option<ExprId>) -> Outcome<GlobalId> {
        let mut allowed: SmallVec<[_; 6]> = smallvec![Class::Storage, Class::Precision, Class::Location];
        if self.module.types.facts(variable.ty).opaques > 0 {
            allowed.push(Class::Binding);
        }
        if let Type::Image(image) = self.module.types[self.module.types.innermost(variable.ty)]
            && image.is_storage()
        {
            allowed.extend([Class::Memory, Class::Format]);
            self.check_image(qualifiers, variable, image)?;
        }
        if let Some(word) = qualifiers.find(Class::Const).filter(|_| self.language.follows_nvidia()) {
            self.breach(word.span, "a uniform cannot be `const`");
            allowed.push(Class::Const);
        }
        for word in qualifiers.outside(&allowed) {
            self.misplaced(word, &format!("a uniform of type `{}`", self.type_name(variable.ty)));
        }
        if let Some(location) = qualifiers.find(Class::Location) {
            self.require(since(310, 430).or(&["explicit_uniform_location"]), location.span, "`location` on a uniform");
        }
        let mut global = Global::new(variable, Space::Uniform);
        if let Some(value) = value {
            if let Some(report) =
                self.require(since(NEVER, 120), self.module.span(value), "an initialiser for a uniform")
            {
                report.code(Code::UniformInitialiser);
            }
            global.value = self.module.constant(value);
            if global.value.is_none() {
                self.error(self.module.span(value), "a uniform's initialiser must be constant");
            }
        }
        self.add_resource(global)
    }

    fn check_image(&mut self, qualifiers: &Qualifiers, variable: Variable, image: Image) -> Outcome<()> {
        if image.multisampled {
            return self.unsupported(variable.span, "multisampled storage images");
        }
        match qualifiers.find(Class::Format) {
            Some(format) if qualifiers.format_scalar != Some(image.scalar) => {
                let message = format!("the format `{}` does not fit `{image}`", self.text(format.symbol));
                return self.error(format.span, message).fail();
            }
            None if !variable.decorations.writeonly || self.language.is_strict_es() => {
                self.breach(variable.span, "this image needs a format").hint("write one such as `layout(rgba32f)`");
            }
            _ => {}
        }
        Ok(())
    }
}
