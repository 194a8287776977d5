//! Chooses the name under which everything is printed.
//!
//! A name is kept if it can be. One that the language does not allow is respelled, and one that is taken gets a number.
//! No name hides another, so no pass before has to think about scopes.

use crate::analysis::Reach;
use crate::ir::{Block, FunctionId, GlobalId, LocalId, Module, Space, StmtKind, StructId};
use crate::symbol::{Symbol, SymbolMap, Symbols, sym};

pub(crate) struct Names {
    globals: Vec<Symbol>,
    functions: Vec<Symbol>,
    locals: Vec<Symbol>,
    structs: Vec<Symbol>,
    members: Vec<Vec<Symbol>>,
}

impl Names {
    pub(crate) fn global(&self, id: GlobalId) -> Symbol {
        self.globals[id.index()]
    }

    pub(crate) fn function(&self, id: FunctionId) -> Symbol {
        self.functions[id.index()]
    }

    pub(crate) fn local(&self, id: LocalId) -> Symbol {
        self.locals[id.index()]
    }

    pub(crate) fn structure(&self, id: StructId) -> Symbol {
        self.structs[id.index()]
    }

    /// Changes the names of the global variables, the functions and the structs.
    pub(crate) fn rename_globals(&mut self, mut rename: impl FnMut(Symbol) -> Symbol) {
        for name in self.globals.iter_mut().chain(&mut self.functions).chain(&mut self.structs) {
            *name = rename(*name);
        }
    }

    /// A struct and the stored form of it give the same answer.
    pub(crate) fn member(&self, id: StructId, index: u32) -> Symbol {
        self.members[id.index()][index as usize]
    }
}

/// What a language allows in place of a name, if not the name itself. The flag says whether the name is a member's.
pub(crate) type Respell<'a> = &'a dyn Fn(&str, bool) -> Option<String>;

pub(crate) fn assign(symbols: &mut Symbols, module: &Module, reaches: &[Reach], respell: Respell) -> Names {
    let (taken, homonyms, legal) = Default::default();
    let mut scope = Scope { symbols, respell, taken, homonyms, legal, open: Vec::new() };
    let members = module.types.structs.iter().map(|(_, it)| {
        scope.nested(|scope| it.members.iter().map(|member| scope.take(member.variable.name, true)).collect())
    });
    let members = members.collect();

    let mut functions = vec![sym::EMPTY; module.functions.len()];
    for entry in &module.entry_points {
        let name = if reaches.len() == 1 { sym::MAIN } else { scope.symbols.intern(&format!("{}_main", entry.stage)) };
        functions[entry.function.index()] = scope.take(name, false);
    }
    // Stored forms come after the structs that they are made from, and a block's is the one that is printed.
    let mut structs = vec![sym::EMPTY; module.types.structs.len()];
    for id in module.types.structs.ids().collect::<Vec<_>>().into_iter().rev() {
        structs[id.index()] = scope.take(module.types.structs[id].name, false);
    }
    let globals = module.globals.ids().map(|id| scope.global(module, id, reaches)).collect();
    let reached = || reaches.iter().flat_map(|reach| &reach.functions).map(|&id| (id, &module.functions[id]));
    for (id, function) in reached().filter(|(id, _)| module.entry_points.iter().all(|entry| entry.function != *id)) {
        let name = if function.name == sym::MAIN { scope.symbols.intern("shader_main") } else { function.name };
        functions[id.index()] = scope.take(name, false);
    }

    let mut locals = vec![sym::EMPTY; module.locals.len()];
    for (_, function) in reached() {
        scope.nested(|scope| {
            for &parameter in &function.parameters {
                locals[parameter.index()] = scope.take(module.locals[parameter].name, false);
            }
            scope.block(module, &function.body, &mut locals);
        });
    }
    Names { globals, functions, locals, structs, members }
}

struct Scope<'a> {
    symbols: &'a mut Symbols,
    respell: Respell<'a>,
    taken: SymbolMap<bool>,
    /// How many visible things wanted each name, which is where the search for a free number starts.
    homonyms: SymbolMap<u32>,
    /// What [`Self::legal`] has made of names that are no member's.
    legal: SymbolMap<Option<Symbol>>,
    /// The wanted and the given name of all that is visible.
    open: Vec<(Symbol, Symbol)>,
}

impl Scope<'_> {
    fn nested<T>(&mut self, name: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.open.len();
        let result = name(self);
        for (wanted, given) in self.open.drain(outer..) {
            *self.homonyms.entry(wanted) -= 1;
            *self.taken.entry(given) = false;
        }
        result
    }

    fn take(&mut self, name: Symbol, is_member: bool) -> Symbol {
        let wanted = self.legal.entry(name).filter(|_| !is_member).unwrap_or_else(|| self.legal(name, is_member));
        if !is_member {
            *self.legal.entry(name) = Some(wanted);
        }
        let first = (*self.homonyms.entry(wanted)).max(1);
        let (mut given, mut number) = (wanted, first);
        while *self.taken.entry(given) {
            given = self.symbols.intern(&format!("{}_{number}", self.symbols[wanted].trim_end_matches('_')));
            // A text full of names like `t_1` must not make every search long.
            number = if number < first + 8 { number + 1 } else { (number + 1).max(self.open.len() as u32) };
        }
        *self.taken.entry(given) = true;
        *self.homonyms.entry(wanted) += 1;
        self.open.push((wanted, given));
        given
    }

    /// The nearest thing to `name` that is allowed. Names that lowering made up may hold `[`, `]` and `.`.
    fn legal(&mut self, name: Symbol, is_member: bool) -> Symbol {
        let text = &self.symbols[name];
        let changed = if text.bytes().any(|byte| matches!(byte, b'[' | b'.')) {
            let flat = self.symbols.intern(&text.replace(['[', '.'], "_").replace(']', ""));
            return self.legal(flat, is_member);
        } else if text.bytes().all(|byte| byte == b'_') {
            "unnamed".into()
        } else if let Some(changed) = (self.respell)(text, is_member) {
            changed
        } else {
            return name;
        };
        self.symbols.intern(&changed)
    }

    fn global(&mut self, module: &Module, id: GlobalId, reaches: &[Reach]) -> Symbol {
        let global = &module.globals[id];
        let name = match global.space {
            // The variable has the block's own name so far, which its struct has taken.
            Space::Buffer(buffer) if global.variable.name == buffer.name && !buffer.has_instance => {
                let (first, rest) = self.symbols[buffer.name].split_at(1);
                self.symbols.intern(&(first.to_lowercase() + rest))
            }
            Space::Buffer(_) | Space::Handle | Space::SamplerOf(_) => global.variable.name,
            _ if reaches.iter().any(|reach| reach.globals.contains(&id)) => global.variable.name,
            _ => return sym::EMPTY,
        };
        self.take(name, false)
    }

    fn block(&mut self, module: &Module, block: &Block, locals: &mut [Symbol]) {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Declare(local, _) => locals[local.index()] = self.take(module.locals[*local].name, false),
                // In WGSL, a loop's step sees what its start and its body declare.
                StmtKind::Loop(_) => {
                    self.nested(|scope| stmt.blocks().into_iter().for_each(|it| scope.block(module, it, locals)))
                }
                _ if !stmt.has_blocks() => {}
                _ => {
                    stmt.blocks().into_iter().for_each(|inner| self.nested(|scope| scope.block(module, inner, locals)))
                }
            }
        }
    }
}
