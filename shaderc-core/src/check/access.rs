//! Members, swizzles and elements, and what may be read, written or copied.

use super::Checker;
use crate::diagnostic::{Outcome, nearest};
use crate::ir::{Decorations, ExprId, ExprKind, Space, Swizzle, Type, TypeId, Variable};
use crate::language::{Since, since};
use crate::limits;
use crate::reflect::BlockKind;
use crate::source::Span;
use crate::syntax::ast::{ExpressionId, Name};

const SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];

/// Up to four letters, and whether they are all of one set.
fn read_swizzle(text: &str) -> Option<(Swizzle, bool)> {
    let mut swizzle =
        Swizzle::new(text.chars().map_while(|letter| Some(SETS.iter().find_map(|set| set.find(letter))? as u8)));
    let set = SETS.into_iter().find(|set| text.chars().all(|letter| set.contains(letter)));
    swizzle.is_colour = set == Some("rgba");
    (usize::from(swizzle.size()) == text.len()).then_some((swizzle, set.is_some()))
}

impl Checker<'_> {
    pub(super) fn field(&mut self, base: ExpressionId, name: Name, span: Span) -> Outcome<ExprId> {
        let base = self.place(base)?;
        let ty = self.module.ty(base);
        if ty.is_vector() && self.text(name.symbol) == "length" && self.language.follows_nvidia() {
            self.breach(name.span, "`.length` is the number of components, and needs `()` on most drivers");
            return Ok(self.literal(TypeId::INT, ty.rows().into(), span));
        }
        self.survey_members(ty, name);
        self.log_member(ty, name);
        if ty.is_vector() || ty.is_scalar() {
            return self.swizzle(base, name, span);
        }
        let members = self.module.types.members(ty);
        if let Some(index) = members.iter().position(|member| member.variable.name == name.symbol) {
            return self.add(ExprKind::Member(base, index as u32), members[index].variable.ty, span);
        }
        let text = self.text(name.symbol);
        let spelling = nearest(text, members.iter().map(|member| self.text(member.variable.name)));
        let spelling = spelling.or((text == "length").then(|| "length()".into()));
        self.error(name.span, format!("`{}` has no member `{text}`", self.type_name(ty))).suggest(spelling).fail()
    }

    fn swizzle(&mut self, base: ExprId, name: Name, span: Span) -> Outcome<ExprId> {
        let (ty, text) = (self.module.ty(base), self.text(name.symbol));
        let Some((swizzle, is_one_set)) = read_swizzle(text).filter(|it| it.1 || self.language.follows_nvidia()) else {
            let message = format!("`{}` has no component `{text}`", self.type_name(ty));
            return self
                .error(name.span, message)
                .hint("a swizzle has up to four of `xyzw`, of `rgba` or of `stpq`")
                .fail();
        };
        if let Some(at) = swizzle.components().iter().position(|&pick| pick >= ty.rows()) {
            let message = format!("`{}` has no component `{}`", self.type_name(ty), &text[at..=at]);
            return self.error(name.span, message).fail();
        }
        if !is_one_set {
            self.breach(name.span, "a swizzle cannot mix the letters of `xyzw`, `rgba` and `stpq`");
        }
        if ty.is_vector() {
            return self.add(ExprKind::Swizzle(base, swizzle), ty.with_size(swizzle.size()), span);
        }
        self.require(Since::PACK420, name.span, "a swizzle of a scalar");
        if swizzle.size() == 1 { Ok(base) } else { self.construct(ty.with_size(swizzle.size()), &[base], span) }
    }

    pub(super) fn index(&mut self, base: ExpressionId, index: Option<ExpressionId>, span: Span) -> Outcome<ExprId> {
        let (base, index) = (self.place(base), index.map(|index| self.expression(index)).transpose());
        let (base, Some(index)) = (base?, index?) else { return self.error(span, "an index is missing").fail() };
        let (ty, index_span) = (self.module.ty(base), self.module.span(index));
        let Some((element, length)) = self.module.types.indexed(ty) else {
            return self.error(span, format!("`{}` cannot be indexed", self.type_name(ty))).fail();
        };
        if !matches!(self.module.ty(index), TypeId::INT | TypeId::UINT) {
            return self.convert(index, TypeId::INT);
        }
        match self.module.constant_integer(index) {
            Some(at) if at < 0 || at >= length.map_or(i32::MAX.into(), i64::from) => {
                let message = format!("the index {at} lies outside of `{}`", self.type_name(ty));
                return self.error(index_span, message).fail();
            }
            Some(_) => {}
            None => self.check_varying_index(base, index_span),
        }
        self.add(ExprKind::Index(base, index), element, span)
    }

    fn check_varying_index(&mut self, base: ExprId, span: Span) {
        let is_block_array = matches!(self.module.kind(base), ExprKind::Global(id) if matches!(self.module.globals[id].space, Space::Buffer(_)));
        let ty = self.module.types.innermost(self.module.ty(base));
        // GLSL ES 1.00 and the first desktop versions allow a loop's counter, which is not told apart here.
        let is_old = !self.language.has(since(300, 130));
        if (is_block_array || matches!(self.module.types[ty], Type::Image(_))) && !is_old {
            self.require(Since::SHADER5, span, "an index that is not constant into an array of samplers or blocks");
        }
    }

    /// `base.length()`
    pub(super) fn length(&mut self, base: ExpressionId, span: Span) -> Outcome<ExprId> {
        let base = self.place(base)?;
        let ty = self.module.ty(base);
        let Some((_, length)) = self.module.types.indexed(ty) else {
            return self.error(span, format!("`{}` has no `length()`", self.type_name(ty))).fail();
        };
        let feature = if self.module.types.is_array(ty) { Since::ARRAYS } else { Since::BINDINGS };
        self.require(feature, span, format!("`length()` on `{}`", self.type_name(ty)));
        let Some(length) = length else { return Ok(self.module.add(ExprKind::Length(base), TypeId::INT, span)) };
        let length = self.literal(TypeId::INT, length, span);

        // The length is known, but calls and assignments on the way to the array must still happen.
        let mut acts = false;
        self.module.visit(base, &mut |id| {
            acts |= matches!(self.module.kind(id), ExprKind::Call(..) | ExprKind::Assign(..) | ExprKind::PostStep(..));
        });
        Ok(if acts { self.module.add(ExprKind::Comma(base, length), TypeId::INT, span) } else { length })
    }

    /// The block member or else the global that `place` lies in.
    fn named_variable(&self, place: ExprId) -> Option<Variable> {
        match self.module.kind(place) {
            ExprKind::Global(id) => Some(self.module.globals[id].variable),
            ExprKind::Member(base, index) if self.is_whole_block(base) => {
                Some(self.module.types.members(self.module.ty(base))[index as usize].variable)
            }
            kind => self.named_variable(kind.base()?),
        }
    }

    /// The memory qualifiers of the block member or the image that `place` lies in.
    pub(super) fn memory(&self, place: ExprId) -> Decorations {
        self.named_variable(place).map(|variable| variable.decorations).unwrap_or_default()
    }

    fn is_whole_block(&self, id: ExprId) -> bool {
        let is_block = |global| {
            let global = &self.module.globals[global];
            let types = &self.module.types;
            matches!(global.space, Space::Buffer(_))
                && types.innermost(global.variable.ty) == types.innermost(self.module.ty(id))
        };
        self.module.ty(id).value().is_none() && self.module.root_global(id).is_some_and(is_block)
    }

    pub(super) fn check_readable(&mut self, value: ExprId) -> Outcome<()> {
        let in_buffer =
            self.module.root_global(value).is_some_and(|id| matches!(self.module.globals[id].space, Space::Buffer(_)));
        let problem = match in_buffer {
            true if self.is_whole_block(value) => "a block can only be used through its members",
            true if self.memory(value).writeonly => "this is `writeonly`, and cannot be read",
            _ => return Ok(()),
        };
        self.error(self.module.span(value), problem).fail()
    }

    /// Checks that `value` can be assigned, compared or chosen as a whole.
    pub(super) fn check_copyable(&mut self, value: ExprId) -> Outcome<()> {
        let (ty, span) = (self.module.ty(value), self.module.span(value));
        let facts = self.module.types.facts(ty);
        if facts.opaques > 0
            || facts.has_unsized
            || facts.scalars > limits::VARIABLE_SCALARS
            || self.is_whole_block(value)
        {
            return self.error(span, format!("`{}` cannot be assigned, compared or chosen", self.type_name(ty))).fail();
        }
        if facts.has_array {
            self.require(Since::ARRAYS, span, "using an array as a whole");
        }
        Ok(())
    }

    /// Checks that `place` can be assigned, and notes that its variable is.
    pub(super) fn check_writable(&mut self, place: ExprId) -> Outcome<()> {
        let (span, root) = (self.module.span(place), self.module.root(place));
        let repeats = |id: ExprId| match self.module.kind(id) {
            ExprKind::Swizzle(_, swizzle) => {
                let picks = swizzle.components();
                (1..picks.len()).any(|at| picks[..at].contains(&picks[at]))
            }
            _ => false,
        };
        if std::iter::successors(Some(place), |&id| self.module.kind(id).base()).any(repeats) {
            return self.error(span, "a swizzle that repeats a component cannot be assigned").fail();
        }
        let (name, declared, what) = match self.module.kind(root) {
            ExprKind::Local(id) => {
                let local = &mut self.module.locals[id];
                local.written |= !local.read_only;
                (local.name, local.span, local.read_only.then_some("is a constant"))
            }
            ExprKind::Global(id) => {
                self.module.globals[id].written = true;
                let variable = self.named_variable(place).unwrap_or(self.module.globals[id].variable);
                (variable.name, variable.span, self.why_read_only(place, self.module.globals[id].space))
            }
            _ => return self.error(span, "only a variable can be assigned, or passed as `out` or `inout`").fail(),
        };
        let Some(what) = what else { return Ok(()) };
        let message = format!("`{}` {what}, and cannot be assigned", self.text(name));
        self.error(span, message).related(declared, "declared here").fail()
    }

    fn why_read_only(&self, place: ExprId, space: Space) -> Option<&'static str> {
        match space {
            Space::Constant => Some("is a constant"),
            Space::Private if self.memory(place).readonly => Some("is a constant"),
            Space::Io(io) if !io.is_output => Some("is an input"),
            Space::Uniform => Some("is a uniform"),
            Space::Buffer(buffer) if buffer.kind == BlockKind::Uniform => Some("is in a uniform block"),
            Space::Buffer(_) if self.memory(place).readonly => Some("is `readonly`"),
            _ => None,
        }
    }
}
