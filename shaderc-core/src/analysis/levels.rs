//! Finds the textures that are read with a level of detail, for which a host needs mipmaps.

use rustc_hash::FxHashSet;

use crate::ir::{Builtin, ExprId, ExprKind, Level, LocalId, Module, TextureCall, TextureOp};

/// A sampler uniform, by the offset of its declaration, or a sampler parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sampler {
    Uniform(u32),
    Parameter(LocalId),
}

/// The offsets at which those textures are declared. Lowering keeps them, though it replaces the variables.
pub(crate) fn textures_read_by_level(module: &Module) -> FxHashSet<u32> {
    let (mut found, mut passed) = (FxHashSet::default(), Vec::new());
    for id in module.exprs.ids() {
        match module.kind(id) {
            ExprKind::Builtin(Builtin::Texture(call), list) if chooses_level(module, call, module.list(list)) => {
                found.extend(sampler(module, module.list(list)[0]));
            }
            ExprKind::Call(callee, list) => {
                for (&argument, &parameter) in module.list(list).iter().zip(&module.functions[callee].parameters) {
                    if module.types.facts(module.ty(argument)).opaques > 0 {
                        passed.extend(sampler(module, argument).map(|it| (it, Sampler::Parameter(parameter))));
                    }
                }
            }
            _ => {}
        }
    }
    while let Some(at) = passed.iter().position(|(_, parameter)| found.contains(parameter)) {
        found.insert(passed.swap_remove(at).0);
    }
    found.into_iter().filter_map(|it| if let Sampler::Uniform(offset) = it { Some(offset) } else { None }).collect()
}

/// A level or a bias of a constant zero chooses nothing. Shaders write those to do without derivatives.
fn chooses_level(module: &Module, call: TextureCall, arguments: &[ExprId]) -> bool {
    let position = match (call.op, call.level) {
        (TextureOp::Sample, Level::Gradient) => return true,
        (TextureOp::Sample, Level::Implicit) => 2 + usize::from(call.offsets),
        (TextureOp::Sample, Level::Explicit) | (TextureOp::Fetch, _) => 2,
        _ => return false,
    };
    arguments.get(position).is_some_and(|&level| module.constant_words(level) != Some(&[0]))
}

fn sampler(module: &Module, id: ExprId) -> Option<Sampler> {
    match module.kind(module.root(id)) {
        ExprKind::Global(global) => Some(Sampler::Uniform(module.globals[global].variable.span.start)),
        ExprKind::Local(local) => Some(Sampler::Parameter(local)),
        _ => None,
    }
}
