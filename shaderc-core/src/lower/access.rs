//! Gives each buffer and image the least access that the code which is reached needs.
//!
//! WebGPU lets few formats be both read and written, and lets the vertex stage write nothing.

use rustc_hash::FxHashMap;

use super::Pass;
use super::images::storage_image;
use crate::Stage;
use crate::diagnostic::Outcome;
use crate::ir::{
    Builtin, ExprId, ExprKind, GlobalId, Image, ImageClass, Module, Space, StmtKind, TextureOp, Type, visit_stmts,
};
use crate::reflect::{Access, Block, BlockKind, Scalar, StorageImage};
use crate::source::Span;

/// A place where each thing is done, if it is.
#[derive(Clone, Copy, Default)]
struct Usage {
    load: Option<Span>,
    store: Option<Span>,
    in_vertex_stage: Option<Span>,
}

pub(super) fn run(pass: &mut Pass) -> Outcome<()> {
    let is_memory = |&id: &GlobalId| match pass.module.globals[id].space {
        Space::Buffer(buffer) => buffer.kind == BlockKind::Storage,
        space => space == Space::Handle && storage_image(pass.module, pass.module.globals[id].variable.ty).is_some(),
    };
    let memory: Vec<_> = pass.module.globals.ids().filter(is_memory).collect();
    let usages = if memory.is_empty() { FxHashMap::default() } else { usages(pass) };
    for id in memory {
        let usage = usages.get(&id).copied().unwrap_or_default();
        // The host has said whether its vertex stage may write to the loop budget's block.
        if !matches!(pass.module.globals[id].space, Space::Buffer(it) if &pass.context.symbols[it.name] == Block::LOOPS)
        {
            check(pass, id, usage);
        }
        pass.module.globals[id].written = usage.store.is_some();
        if let Some(image) = storage_image(pass.module, pass.module.globals[id].variable.ty) {
            settle_image(pass.module, id, image, usage);
        }
    }
    pass.context.reports.check()
}

fn usages(pass: &Pass) -> FxHashMap<GlobalId, Usage> {
    let (module, mut all) = (&*pass.module, FxHashMap::<_, Usage>::default());
    let mut note = |place: ExprId, span, field: fn(&mut Usage) -> &mut Option<Span>| {
        if let Some(global) = module.root_global(place) {
            field(all.entry(global).or_default()).get_or_insert(span);
        }
    };
    for function in pass.functions.iter().map(|&id| &module.functions[id]) {
        visit_stmts(&function.body, &mut |stmt| {
            if let StmtKind::Store(target, _) = stmt.kind {
                note(target, stmt.span, |it| &mut it.store);
            }
            let mut visit = |id| match module.kind(id) {
                ExprKind::Global(_) if function.stage == Stage::Vertex => {
                    note(id, stmt.span, |it| &mut it.in_vertex_stage)
                }
                ExprKind::AddressOf(place) => note(place, stmt.span, |it| &mut it.store),
                ExprKind::Builtin(Builtin::Texture(call), arguments) => match call.op {
                    TextureOp::Fetch => note(module.list(arguments)[0], stmt.span, |it| &mut it.load),
                    TextureOp::Store => note(module.list(arguments)[0], stmt.span, |it| &mut it.store),
                    _ => {}
                },
                _ => {}
            };
            stmt.exprs().into_iter().for_each(|expr| module.visit(expr, &mut visit));
        });
    }
    all
}

/// Only now is it known which image a function's parameter stands for.
fn check(pass: &mut Pass, id: GlobalId, usage: Usage) {
    let variable = pass.module.globals[id].variable;
    let problems = [
        (usage.load.filter(|_| variable.decorations.writeonly), "is `writeonly`, and cannot be read"),
        (usage.store.filter(|_| variable.decorations.readonly), "is `readonly`, and cannot be written"),
        (usage.store.and(usage.in_vertex_stage), "is written to, so WebGPU does not let a vertex shader use it"),
    ];
    for (span, problem) in problems.into_iter().filter_map(|(span, problem)| Some((span?, problem))) {
        let message = format!("`{}` {problem}", &pass.context.symbols[variable.name]);
        pass.context.reports.error(span, message).related(variable.span, "declared here");
    }
}

/// Adds to an image's type the format and the access that WGSL wants there.
fn settle_image(module: &mut Module, id: GlobalId, image: Image, usage: Usage) {
    let decorations = module.globals[id].variable.decorations;
    let format = decorations.format.unwrap_or(match image.scalar {
        Scalar::Int => "rgba32sint",
        Scalar::Uint => "rgba32uint",
        _ => "rgba32float",
    });
    let access = match (usage.load.or(usage.in_vertex_stage).is_some() || decorations.readonly, usage.store) {
        (true, Some(_)) => Access::ReadWrite,
        (true, None) => Access::Read,
        (false, _) => Access::Write,
    };
    let class = ImageClass::Storage(Some(StorageImage { format, access }));
    module.globals[id].variable.ty = module.types.intern(Type::Image(Image { class, ..image }));
}
