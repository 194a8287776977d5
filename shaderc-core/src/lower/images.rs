//! Makes every use of a storage image name the image itself.
//!
//! An image's format and access are part of its WGSL type, and naga stores only to globals. So a function that takes
//! images is copied for each set of them that it is called with.

use rustc_hash::FxHashMap;

use super::Pass;
use crate::diagnostic::Outcome;
use crate::ir::{
    ExprId, ExprKind, Function, FunctionId, GlobalId, Image, LocalId, Module, Operands, Type, TypeId, visit_blocks,
};

pub(super) fn run(pass: &mut Pass) -> Outcome<()> {
    if !has_storage_images(pass.module) {
        return Ok(());
    }
    let module = &*pass.module;
    let takes_images =
        |id| module.functions[id].parameters.iter().any(|&it| storage_image(module, module.locals[it].ty).is_some());
    pass.functions.retain(|&function| !takes_images(function));

    // A copy joins the list when it is first called, and has its own calls redirected in its turn.
    let mut copies = Copies::default();
    pass.each_expr(|pass, function, id| copies.rewrite(pass, function, id));
    pass.context.reports.check()
}

pub(super) fn has_storage_images(module: &Module) -> bool {
    module.globals.iter().any(|(_, global)| storage_image(module, global.variable.ty).is_some())
}

pub(super) fn storage_image(module: &Module, ty: TypeId) -> Option<Image> {
    match module.types[ty] {
        Type::Image(image) if image.is_storage() => Some(image),
        _ => None,
    }
}

#[derive(Default)]
struct Copies {
    made: FxHashMap<(FunctionId, Vec<GlobalId>), FunctionId>,
    /// The image that a parameter stands for in a copy.
    bound: FxHashMap<(FunctionId, LocalId), GlobalId>,
}

impl Copies {
    fn rewrite(&mut self, pass: &mut Pass, within: FunctionId, id: ExprId) -> ExprId {
        let id = pass.map_operands(id, |pass, operand| self.rewrite(pass, within, operand));
        match pass.module.kind(id) {
            ExprKind::Local(local) => self.bound.get(&(within, local)).map_or(id, |&image| pass.module.global(image)),
            ExprKind::Call(callee, arguments) => {
                let module = &*pass.module;
                let image =
                    |&argument: &ExprId| storage_image(module, module.ty(argument)).and(module.root_global(argument));
                let images: Vec<_> = module.list(arguments).iter().filter_map(image).collect();
                let rest: Operands = module.list(arguments).iter().filter(|it| image(it).is_none()).copied().collect();
                if images.is_empty() {
                    return id;
                }
                let kind = ExprKind::Call(self.copy(pass, callee, images), pass.module.add_list(&rest));
                pass.module.add(kind, pass.module.ty(id), pass.module.span(id))
            }
            _ => id,
        }
    }

    fn copy(&mut self, pass: &mut Pass, original: FunctionId, images: Vec<GlobalId>) -> FunctionId {
        *self.made.entry((original, images)).or_insert_with_key(|(_, images)| {
            let (module, function) = (&*pass.module, &pass.module.functions[original]);
            let is_image = |&parameter: &LocalId| storage_image(module, module.locals[parameter].ty).is_some();
            let (replaced, parameters): (Vec<_>, _) = function.parameters.iter().copied().partition(is_image);
            let mut copy = Function { parameters, body: function.body.clone(), ..*function };
            let mut fits = true;
            visit_blocks(&mut copy.body, &mut |block| {
                let mut size = block.len();
                block.iter().flat_map(|stmt| stmt.exprs()).for_each(|expr| pass.module.visit(expr, &mut |_| size += 1));
                fits &= (0..size).all(|_| pass.may_expand(copy.span));
            });
            let copy = pass.module.functions.add(copy);
            self.bound.extend(replaced.into_iter().zip(images).map(|(parameter, &image)| ((copy, parameter), image)));
            pass.functions.extend(fits.then_some(copy));
            copy
        })
    }
}
