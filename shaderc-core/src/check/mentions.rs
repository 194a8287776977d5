//! The checker's part in finding references. In a compilation, each of these returns at once.

use super::Checker;
use super::call::Callee;
use super::scope::Binding;
use crate::Stage;
use crate::ir::{Io, Space, TypeId};
use crate::occurrence::{Meaning, SymbolKind};
use crate::syntax::ast::Name;

impl Checker<'_> {
    fn log(&mut self, name: Name, meaning: impl FnOnce(&Self) -> Meaning) {
        if self.context.mentions.is_some() {
            let meaning = meaning(self);
            self.context.log_mention(name.symbol, name.span, meaning);
        }
    }

    /// Call this before `name` is bound. The prototypes and overloads of a function count as one symbol.
    pub(super) fn log_declaration(&mut self, name: Name, binding: Binding) {
        self.log(name, |checker| match checker.scopes.entry(name.symbol) {
            Some(first) if [first.binding, binding] == [Binding::Function; 2] => Meaning::RefersTo(first.span),
            _ => Meaning::Declares(checker.kind_of(binding)),
        });
    }

    /// A variable or a type is used.
    pub(super) fn log_reference(&mut self, name: Name) {
        self.log(name, |it| {
            it.scopes.entry(name.symbol).map_or(Meaning::BuiltIn, |entry| Meaning::RefersTo(entry.span))
        });
    }

    pub(super) fn log_call(&mut self, name: Name, callee: Callee) {
        self.log(name, |checker| match callee {
            Callee::User(id) => Meaning::RefersTo(checker.module.functions[id].span),
            Callee::Builtin(_) => Meaning::BuiltIn,
        });
    }

    pub(super) fn log_member_declaration(&mut self, name: Name) {
        self.log(name, |_| Meaning::Declares(SymbolKind::Member));
    }

    /// `name` follows a dot after a value of this type.
    pub(super) fn log_member(&mut self, ty: TypeId, name: Name) {
        self.log(name, |checker| {
            let member = checker.module.types.members(ty).iter().find(|member| member.variable.name == name.symbol);
            member.map_or(Meaning::BuiltIn, |member| Meaning::RefersTo(member.variable.span))
        });
    }

    fn kind_of(&self, binding: Binding) -> SymbolKind {
        match binding {
            Binding::Global(id) => match self.module.globals[id].space {
                Space::Uniform | Space::Buffer(_) => SymbolKind::Uniform,
                Space::Io(Io { stage: Stage::Vertex, is_output: false, .. }) => SymbolKind::Attribute,
                Space::Io(_) => SymbolKind::Varying,
                _ => SymbolKind::Global,
            },
            Binding::BlockMember(..) | Binding::BlockName => SymbolKind::Uniform,
            Binding::Local(_) => SymbolKind::Local,
            _ if self.function.is_some() => SymbolKind::Local,
            Binding::Type(_) | Binding::Function | Binding::Poisoned => SymbolKind::Global,
        }
    }
}
