//! Types and global variables, and what has become of the interface.

use rustc_hash::FxHashSet;

use super::{Printer, Role, Slot, Surroundings};
use crate::analysis::Reach;
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::{FunctionId, Global, GlobalId, Module, Space, StmtKind, Type, TypeId, visit_stmts};
use crate::reflect::BlockKind;

pub(super) fn refuse_resources(
    context: &mut Context,
    module: &Module,
    reach: &Reach,
    surroundings: &Surroundings,
) -> Outcome<()> {
    for (_, global) in module.globals.iter().filter(|(id, _)| reach.globals.contains(id)) {
        let (name, ty) = (&context.symbols[global.variable.name], global.variable.ty);
        let what = match global.space {
            Space::Buffer(buffer) if buffer.kind == BlockKind::Storage => "a storage block",
            Space::Buffer(_) if module.types.is_array(ty) => "an array of blocks",
            _ if module.types.facts(ty).opaques == 0 || surroundings.stand_ins.contains_key(name) => continue,
            _ if matches!(module.types[ty], Type::Image(_)) => "a texture that nothing stands in for",
            _ => "no plain sampler",
        };
        let message = format!("`{name}` is {what}, so the shader cannot be put into another");
        context.reports.error(global.variable.span, message);
    }
    context.reports.check()
}

impl Printer<'_> {
    pub(super) fn type_name(&self, ty: TypeId) -> String {
        match self.module.types[ty] {
            Type::Struct(id) => self.symbols[self.names.structure(id)].into(),
            Type::Array(element, length) => {
                let mut name = self.type_name(element);
                name.insert_str(name.find('[').unwrap_or(name.len()), &format!("[{}]", length.unwrap_or(1)));
                name
            }
            _ => self.module.types.name(ty, self.symbols),
        }
    }

    pub(super) fn member_name(&self, ty: TypeId, index: u32) -> &str {
        let Type::Struct(id) = self.module.types[ty] else { return "" };
        &self.symbols[self.names.member(id, index)]
    }

    /// Those that `functions` mention, local ones too. A struct's id is above those of its members.
    pub(super) fn structs(&mut self, functions: &[FunctionId]) {
        let types = &self.module.types;
        let (mut open, mut used) = (self.mentioned_types(functions), FxHashSet::default());
        while let Some(ty) = open.pop().map(|ty| types.innermost(ty)) {
            if let Type::Struct(id) = types[ty]
                && used.insert(id)
            {
                open.extend(types.parts(ty));
            }
        }
        for (id, definition) in types.structs.iter().filter(|(id, _)| used.contains(id)) {
            self.gap();
            self.line(format!("struct {} {{", &self.symbols[self.names.structure(id)]));
            for (index, member) in (0..).zip(&definition.members) {
                let name = &self.symbols[self.names.member(id, index)];
                self.line(format!("    {} {name};", self.type_name(member.variable.ty)));
            }
            self.line("};");
        }
    }

    fn mentioned_types(&self, functions: &[FunctionId]) -> Vec<TypeId> {
        let (module, mut types) = (self.module, FxHashSet::default());
        for function in functions.iter().map(|&id| &module.functions[id]) {
            types.extend(function.parameters.iter().map(|&id| module.locals[id].ty).chain([function.result]));
            visit_stmts(&function.body, &mut |stmt| {
                if let StmtKind::Declare(local, _) = stmt.kind {
                    types.insert(module.locals[local].ty);
                }
                stmt.exprs().into_iter().for_each(|expr| module.visit(expr, &mut |id| _ = types.insert(module.ty(id))));
            });
        }
        types.into_iter().collect()
    }

    /// What the surroundings already have for a global.
    fn outer_name(&self, global: &Global) -> Option<&str> {
        let name = &self.symbols[global.variable.name];
        let stand_in = self.surroundings.stand_ins.get(name).map(String::as_str);
        match global.space {
            Space::Uniform => stand_in,
            Space::Io(io) if io.builtin.is_some() => stand_in.or(Some(name.trim_end_matches("EXT"))),
            _ => None,
        }
    }

    pub(super) fn global_name(&self, id: GlobalId) -> &str {
        self.outer_name(&self.module.globals[id]).unwrap_or(&self.symbols[self.names.global(id)])
    }

    pub(super) fn globals(&mut self, reach: &Reach) {
        let reached = self.module.globals.iter().filter(|(id, _)| reach.globals.contains(id));
        let own: Vec<_> = reached.filter(|(_, global)| self.outer_name(global).is_none()).collect();
        let mut slots = Vec::new();
        if !own.is_empty() {
            self.gap();
        }
        for (id, global) in own {
            let (ty, place) = (global.variable.ty, self.global_name(id).to_owned());
            let value = global.value.filter(|_| global.space != Space::Uniform);
            let value = value.map(|value| self.constant(self.module.words(value, ty), ty));
            if global.written && global.space == Space::Private {
                let first = value.clone().unwrap_or_else(|| self.zero(ty));
                self.flat.reset.push(format!("{place} = {first};"));
            }
            let value = value.map(|value| format!(" = {value}"));
            let qualifier = if global.space == Space::Constant { "const " } else { "" };
            self.line(format!("{qualifier}{} {place}{};", self.type_name(ty), value.unwrap_or_default()));
            if let Some((role, name)) = self.role(global) {
                self.add_slots(role, ty, [name, &place], &mut slots);
            }
        }
        self.flat.slots = slots;
    }

    /// With the beginning of the names of its parts.
    fn role(&self, global: &Global) -> Option<(Role, &str)> {
        let name = &self.symbols[global.variable.name];
        match global.space {
            Space::Uniform => Some((Role::Uniform, name)),
            Space::Buffer(buffer) => {
                Some((Role::Uniform, if buffer.has_instance { &self.symbols[buffer.name] } else { "" }))
            }
            Space::Io(io) if io.is_output => Some((Role::Output, name)),
            Space::Io(io) => Some((Role::Input, io.block.map_or(name, |block| &self.symbols[block]))),
            _ => None,
        }
    }

    fn add_slots(&self, role: Role, ty: TypeId, [name, place]: [&str; 2], slots: &mut Vec<Slot>) {
        let types = &self.module.types;
        let slot = |ty, element, place| Slot { role, name: name.trim_start_matches('.').into(), element, ty, place };
        match types.leaf(ty) {
            Some((leaf, None)) => slots.push(slot(leaf, 0, place.into())),
            Some((leaf, Some(length))) => slots.extend((0..length).map(|at| slot(leaf, at, format!("{place}[{at}]")))),
            None => {
                for (index, part) in (0..).zip(types.parts(ty)) {
                    let place = match types.is_array(ty) {
                        true => format!("{place}[{index}]"),
                        false => format!("{place}.{}", self.member_name(ty, index)),
                    };
                    self.add_slots(role, part, [&types.part_name(ty, index, name, self.symbols), &place], slots);
                }
            }
        }
    }
}
