//! Builds the reflection of a lowered module.

mod uniforms;

use rustc_hash::FxHashSet;

use self::uniforms::{Leaves, Part};
use crate::analysis::{Interface, Port, Reach};
use crate::bindings::Bindings;
use crate::comment::declaration;
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::{self, Buffer, GlobalId, Image, Module, Space, Type, TypeId};
use crate::layout::{Layouts, Standard};
use crate::limits;
use crate::lower::{Lowered, spelling};
use crate::reflect::{Block, BlockKind, EntryPoint, Reflection, SampleType, Sampler, Scalar, Texture, Varying};

pub(crate) fn describe(
    context: &mut Context,
    module: &Module,
    lowered: &Lowered,
    interfaces: &[Interface],
    bindings: &Bindings,
    read_by_level: &FxHashSet<u32>,
) -> Outcome<Reflection> {
    let entry_point = |entry: &ir::EntryPoint| EntryPoint {
        name: context.symbols[lowered.names.function(entry.function)].to_owned(),
        stage: entry.stage,
        workgroup_size: entry.workgroup_size,
        resources: Vec::new(),
        uniforms: Vec::new(),
        builtins: Vec::new(),
    };
    let list = |ports: Option<&Vec<Port>>| ports.into_iter().flatten().map(varying).collect();
    let all = Reflection {
        entry_points: module.entry_points.iter().map(entry_point).collect(),
        inputs: list(interfaces.first().map(|it| &it.inputs)),
        varyings: list(interfaces.get(1).map(|it| &it.inputs)),
        outputs: list(interfaces.last().map(|it| &it.outputs)),
        ..Reflection::default()
    };
    let mut describer =
        Describer { context, module, lowered, bindings, read_by_level, layouts: Layouts::default(), all };
    let mut globals: Vec<_> = module.globals.ids().collect();
    // Lowering adds its globals at the end, and the host wants the order of the text.
    globals.sort_by_key(|&id| describer.context.sources.root(module.globals[id].variable.span).start);
    globals.into_iter().try_for_each(|id| describer.global(id))?;
    Ok(describer.all)
}

fn varying(port: &Port) -> Varying {
    let Port { ty, location, interpolation, used, .. } = *port;
    Varying { name: port.name.clone(), ty, array_size: port.length.unwrap_or(1), location, interpolation, used }
}

struct Describer<'a> {
    context: &'a mut Context,
    module: &'a Module,
    lowered: &'a Lowered,
    bindings: &'a Bindings,
    read_by_level: &'a FxHashSet<u32>,
    layouts: Layouts,
    all: Reflection,
}

impl Describer<'_> {
    fn global(&mut self, id: GlobalId) -> Outcome<()> {
        let (global, symbols) = (&self.module.globals[id], &self.context.symbols);
        let name = symbols[global.variable.name].to_owned();
        match (global.space, self.module.types[global.variable.ty]) {
            _ if let Some(&image) = self.lowered.atomic_images.get(&id) => self.texture(id, name, image),
            (Space::Buffer(buffer), _) => self.block(id, buffer)?,
            (Space::Handle, Type::Image(image)) => self.texture(id, name, image),
            (Space::Handle, Type::Sampler { comparison }) => {
                let ((group, binding), used) = (self.bindings[&id], self.note_resource(id, &name));
                self.all.samplers.push(Sampler {
                    name,
                    mapped_name: self.mapped_name(id),
                    comparison,
                    group,
                    binding,
                    used,
                });
            }
            (Space::Io(_), _) if name.starts_with("gl_") => {
                for (entry, reach) in self.all.entry_points.iter_mut().zip(&self.lowered.reaches) {
                    entry.builtins.extend(reach.globals.contains(&id).then(|| name.clone()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn mapped_name(&self, id: GlobalId) -> String {
        self.context.symbols[self.lowered.names.global(id)].to_owned()
    }

    /// Lists it with each entry point that reaches it, and returns whether there is one.
    fn note_resource(&mut self, id: GlobalId, name: &str) -> bool {
        let entries = self.all.entry_points.iter_mut().zip(&self.lowered.reaches);
        entries
            .filter(|(_, reach)| reach.globals.contains(&id))
            .map(|(entry, _)| entry.resources.push(name.into()))
            .count()
            > 0
    }

    fn texture(&mut self, id: GlobalId, name: String, image: Image) {
        let ((group, binding), used) = (self.bindings[&id], self.note_resource(id, &name));
        let sampler = self.module.globals.iter().nth(id.index() + 1).filter(|it| it.1.space == Space::SamplerOf(id));
        self.all.textures.push(Texture {
            name,
            mapped_name: self.mapped_name(id),
            ty: Image { shadow: image.shadow && sampler.is_some(), ..image }.to_string(),
            dimension: spelling::view(image),
            sample_type: match image.scalar {
                _ if image.shadow => SampleType::Depth,
                Scalar::Int => SampleType::Sint,
                Scalar::Uint => SampleType::Uint,
                Scalar::Float | Scalar::Bool => SampleType::Float,
            },
            multisampled: image.multisampled,
            storage: image.storage(),
            is_buffer: self.lowered.atomic_images.contains_key(&id),
            group,
            binding,
            sampler_binding: sampler.map(|(sampler, _)| self.bindings[&sampler].1),
            used,
            is_read_by_level: self.read_by_level.contains(&self.module.globals[id].variable.span.start),
            declaration: declaration(&self.context.sources, self.module.globals[id].variable.span),
        });
    }

    fn block(&mut self, id: GlobalId, buffer: Buffer) -> Outcome<()> {
        let (types, global) = (&self.module.types, &self.module.globals[id]);
        let (ty, standard) = (self.lowered.declared_types[&id], Standard::of(buffer));
        let layout = self.layouts.of_struct(types, ty, standard, false);
        if layout.size > limits::BLOCK_BYTES {
            return self.context.reports.limit(global.variable.span, "bytes in one block", limits::BLOCK_BYTES);
        }
        let tail = types.members(ty).last().map(|it| it.variable).filter(|it| types.facts(it.ty).has_unsized);
        let runtime_stride =
            tail.map_or(0, |it| self.layouts.of(types, it.ty, standard, it.decorations.row_major).stride as u32);
        let index = buffer.element.map(|element| format!("[{element}]")).unwrap_or_default();
        let name = format!("{}{index}", &self.context.symbols[buffer.name]);
        let ((group, binding), used) = (self.bindings[&id], self.note_resource(id, &name));
        let (mapped_name, kind, size) = (self.mapped_name(id), buffer.kind, layout.size as u32);
        let read_only = !global.written;
        self.all.blocks.push(Block { name, mapped_name, kind, size, runtime_stride, read_only, group, binding, used });
        match buffer.element {
            _ if &self.context.symbols[buffer.name] == Block::DISPATCH => Ok(()),
            None | Some(0) => {
                (0..).zip(layout.offsets).try_for_each(|(index, offset)| self.member(id, buffer, ty, index, offset))
            }
            Some(_) => Ok(()),
        }
    }

    /// For each entry point, whether it reaches this member of this block, or of a later element of its array.
    fn reached_by(&self, id: GlobalId, buffer: Buffer, index: u32) -> Vec<bool> {
        let is_sibling = |space| matches!(space, Space::Buffer(it) if it.name == buffer.name && it.element > Some(0));
        let siblings =
            || self.module.globals.iter().skip(id.index() + 1).take_while(|it| is_sibling(it.1.space)).map(|it| it.0);
        let reaches = |reach: &Reach| [id].into_iter().chain(siblings()).any(|it| reach.members.contains(&(it, index)));
        self.lowered.reaches.iter().map(reaches).collect()
    }

    fn member(&mut self, id: GlobalId, buffer: Buffer, ty: TypeId, index: u32, offset: u64) -> Outcome<()> {
        let (module, names, symbols) = (self.module, &self.lowered.names, &self.context.symbols);
        let Type::Struct(definition) = module.types[ty] else { return Ok(()) };
        let (member, block) = (module.types.members(ty)[index as usize].variable, symbols[buffer.name].to_owned());
        let loose = self.lowered.loose_uniforms.get(index as usize).filter(|_| block == Block::DEFAULT);
        let part = Part {
            name: if buffer.has_instance {
                module.types.part_name(ty, index, &block, symbols)
            } else {
                symbols[member.name].into()
            },
            mapped_name: format!("{}.{}", self.mapped_name(id), &symbols[names.member(definition, index)]),
            ty: member.ty,
            offset,
            row_major: member.decorations.row_major,
            precision: member.decorations.precision,
            initial: loose.and_then(|&uniform| module.globals[uniform].value),
            member: None,
        };
        let (reached, is_uniform) = (self.reached_by(id, buffer, index), buffer.kind == BlockKind::Uniform);
        let (first, declaration) = (self.all.uniforms.len(), declaration(&self.context.sources, member.span));
        let into = if is_uniform { &mut self.all.uniforms } else { &mut self.all.buffer_variables };
        let (context, layouts, standard, used) =
            (&mut *self.context, &mut self.layouts, Standard::of(buffer), reached.contains(&true));
        Leaves { context, module, names, layouts, standard, block: &block, used, span: member.span, declaration, into }
            .add(&part, !is_uniform)?;
        for (entry, _) in self.all.entry_points.iter_mut().zip(reached).filter(|it| it.1) {
            entry.uniforms.extend(self.all.uniforms[first..].iter().map(|uniform| uniform.name.clone()));
        }
        Ok(())
    }
}
