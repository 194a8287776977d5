//! What the fragment stage shares with the vertex stage before it: uniforms, blocks and struct types.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::diagnostic::Outcome;
use crate::ir::{Global, GlobalId, Member, Module, Space, StructId, Type, TypeId, Variable};
use crate::symbol::Symbol;

pub(super) struct EarlierStage {
    /// Uniforms and blocks, by the name that links them and whether they are blocks.
    resources: FxHashMap<(Symbol, bool), GlobalId>,
    structs: FxHashMap<Symbol, StructId>,
    /// The loose uniform or the block without an instance name that owns each name in the reflection.
    owners: FxHashMap<Symbol, GlobalId>,
    /// Shared structs whose members have other precisions in this stage.
    other_precision: FxHashSet<TypeId>,
}

fn link_name(global: &Global) -> Option<(Symbol, bool)> {
    match global.space {
        Space::Uniform => Some((global.variable.name, false)),
        Space::Buffer(buffer) => Some((buffer.name, true)),
        _ => None,
    }
}

/// The uniforms and buffer variables of `global` that the host knows by their names alone.
fn bare_names(module: &Module, global: &Global) -> Vec<Variable> {
    match global.space {
        Space::Uniform => vec![global.variable],
        Space::Buffer(buffer) if !buffer.has_instance => {
            module.types.members(global.variable.ty).iter().map(|it| it.variable).collect()
        }
        _ => Vec::new(),
    }
}

impl EarlierStage {
    pub(super) fn new(module: &Module) -> Self {
        let mut structs = FxHashMap::default();
        for (id, definition) in module.types.structs.iter() {
            structs.entry(definition.name).or_insert(id);
        }
        let resources = module.globals.iter().filter_map(|(id, global)| Some((link_name(global)?, id))).collect();
        let owned = |(id, global)| bare_names(module, global).into_iter().map(move |it| (it.name, id));
        let owners = module.globals.iter().flat_map(owned).collect();
        Self { resources, structs, owners, other_precision: FxHashSet::default() }
    }
}

impl Checker<'_> {
    /// A struct that both stages define alike is one type, so that they can share a uniform of it.
    pub(super) fn same_struct_in_earlier_stage(&mut self, name: Symbol, members: &[Member]) -> Option<TypeId> {
        let id = *self.earlier.structs.get(&name)?;
        let theirs = &self.module.types.structs[id].members;
        let shape = |member: &Member| (member.variable.name, member.variable.ty);
        if !theirs.iter().map(shape).eq(members.iter().map(shape)) {
            return None;
        }
        let differs = theirs.iter().zip(members).any(|(a, b)| self.precision_differs(a.variable, b.variable));
        let ty = self.module.types.intern(Type::Struct(id));
        self.earlier.structs.remove(&name);
        self.earlier.other_precision.extend(differs.then_some(ty));
        Some(ty)
    }

    fn precision_differs(&self, a: Variable, b: Variable) -> bool {
        self.language.is_strict_es()
            && (a.decorations.precision != b.decorations.precision
                || self.earlier.other_precision.contains(&self.module.types.innermost(a.ty)))
    }

    /// Adds a uniform or a block, unless the earlier stage has declared it.
    pub(super) fn add_resource(&mut self, global: Global) -> Outcome<GlobalId> {
        let earlier = link_name(&global).and_then(|key| Some((key.0, self.earlier.resources.remove(&key)?)));
        let Some((name, id)) = earlier else { return self.add_new_resource(global) };
        let earlier = self.module.globals[id];
        if let Some(difference) = self.difference(&earlier, &global) {
            if let Some(own) = self.as_own_block(&earlier, global) {
                return self.add_new_resource(own);
            }
            let message = format!("`{}` differs between the stages: {difference}", self.text(name));
            let report = self.error(global.variable.span, message);
            return report.related(earlier.variable.span, "the vertex shader declares it here").fail();
        }
        let merged = &mut self.module.globals[id];
        merged.value = earlier.value.or(global.value);
        let (ours, merged) = (global.variable.decorations, &mut merged.variable.decorations);
        (merged.set, merged.binding) = (merged.set.or(ours.set), merged.binding.or(ours.binding));
        // What this stage may do with the memory is its own affair.
        (merged.readonly, merged.writeonly) = (ours.readonly, ours.writeonly);
        if let (Space::Buffer(_), Type::Struct(block)) =
            (global.space, self.module.types[self.module.types.innermost(earlier.variable.ty)])
        {
            let types = &mut self.module.types;
            types.structs[block].members = types.members(types.innermost(global.variable.ty)).to_vec();
        }
        Ok(id)
    }

    /// Vulkan tells blocks apart by their bindings, and gives each stage its own part of the push constants.
    fn as_own_block(&mut self, earlier: &Global, global: Global) -> Option<Global> {
        let Space::Buffer(mut buffer) = global.space else { return None };
        let (theirs, ours) = (earlier.variable.decorations, global.variable.decorations);
        let is_bound_apart =
            theirs.binding.and(ours.binding).is_some() && (theirs.set, theirs.binding) != (ours.set, ours.binding);
        if self.language.is_strict_es() || !(is_bound_apart || ours.is_push_constant) {
            return None;
        }
        buffer.name = self.context.symbols.intern(&format!("{}_fragment", self.text(buffer.name)));
        Some(Global { space: Space::Buffer(buffer), ..global })
    }

    fn add_new_resource(&mut self, global: Global) -> Outcome<GlobalId> {
        let taken = |variable: Variable| Some((variable, *self.earlier.owners.get(&variable.name)?));
        let clash =
            (!self.earlier.owners.is_empty()).then(|| bare_names(self.module, &global).into_iter().find_map(taken));
        if let Some((variable, owner)) = clash.flatten() {
            let (name, span) = (self.text(variable.name), self.module.globals[owner].variable.span);
            let message = format!("`{name}` belongs to another block in the vertex shader, or to none");
            return self.error(variable.span, message).related(span, "the vertex shader declares it here").fail();
        }
        Ok(self.module.globals.add(global))
    }

    fn difference(&self, earlier: &Global, global: &Global) -> Option<String> {
        let (a, b, types) = (earlier.variable, global.variable, &self.module.types);
        let clash = |a: Option<u32>, b: Option<u32>| a.zip(b).is_some_and(|(a, b)| a != b);
        if clash(a.decorations.set, b.decorations.set) || clash(a.decorations.binding, b.decorations.binding) {
            return Some("it has two bindings".into());
        }
        let (Space::Buffer(first), Space::Buffer(second)) = (earlier.space, global.space) else {
            let words = |it: &Global| it.value.map(|value| self.module.words(value, it.variable.ty));
            let two_values = words(earlier).zip(words(global)).is_some_and(|(a, b)| a != b);
            let other = self.precision_differs(a, b).then_some("precisions").or(two_values.then_some("initial values"));
            return self.variable_difference(a, b).or(other.map(|what| format!("it has two {what}")));
        };
        let length = |ty| types.indexed(ty).map(|(_, length)| length);
        let (theirs, ours) = (types.members(types.innermost(a.ty)), types.members(types.innermost(b.ty)));
        let difference = if (first.kind, first.packing) != (second.kind, second.packing) {
            "it has two layouts"
        } else if first.has_instance != second.has_instance || length(a.ty) != length(b.ty) {
            "its instances are not alike"
        } else if !theirs.iter().map(|it| it.variable.name).eq(ours.iter().map(|it| it.variable.name)) {
            "it has other members"
        } else {
            return theirs.iter().zip(ours).find_map(|(a, b)| self.variable_difference(a.variable, b.variable));
        };
        Some(difference.into())
    }

    fn variable_difference(&self, a: Variable, b: Variable) -> Option<String> {
        let name = self.text(a.name);
        let placement = |it: Variable| (it.decorations.row_major, it.decorations.offset, it.decorations.format);
        if a.ty != b.ty {
            let (theirs, ours) = (self.type_name(a.ty), self.type_name(b.ty));
            let same_name = format!("`{ours}` has other members");
            Some(if theirs == ours { same_name } else { format!("`{name}` is `{ours}` here and `{theirs}` there") })
        } else {
            (placement(a) != placement(b)).then(|| format!("`{name}` has two layouts"))
        }
    }
}
