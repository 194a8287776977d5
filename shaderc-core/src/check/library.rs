//! GLSL of the compiler's own that joins a stage. It shares the stage's built-in variables, and no other name.

use rustc_hash::FxHashMap;

use super::Checker;
use super::block::BlockDefaults;
use super::scope::Scopes;
use crate::diagnostic::Outcome;
use crate::ir::{FunctionId, GlobalId};
use crate::language::Language;
use crate::symbol::Symbol;
use crate::syntax::ast;

#[derive(Default)]
pub(crate) struct Library {
    pub functions: FxHashMap<Symbol, FunctionId>,
    pub globals: FxHashMap<Symbol, GlobalId>,
}

impl<'a> Checker<'a> {
    pub(super) fn library(mut self, tree: &'a ast::Tree, language: &'a Language) -> Outcome<Library> {
        (self.tree, self.language, self.scopes) = (tree, language, Scopes::new(self.stage));
        (self.block_defaults, self.highest_indices) = (BlockDefaults::default(), None);
        self.overloads.clear();
        let first_global = self.module.globals.len();
        tree.declarations.iter().try_for_each(|declaration| self.global_declaration(declaration))?;
        self.context.reports.check()?;
        let globals = self.module.globals.iter().skip(first_global);
        Ok(Library {
            functions: self.overloads.iter().map(|(&name, overloads)| (name, overloads[0])).collect(),
            globals: globals.map(|(id, global)| (global.variable.name, id)).collect(),
        })
    }
}
