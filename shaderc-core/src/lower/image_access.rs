//! `imageLoad`, `imageStore` and `imageSize`.
//!
//! Outside of the image, GLSL loads zero and stores nothing, where WGSL may use any texel. The guards are written in
//! place and no helper is given an image: naga counts passing one as reading it, and cannot write such MSL.

use super::Pass;
use super::images::{has_storage_images, storage_image};
use super::texel::{self, Extent};
use crate::ir::{Block, Builtin, Dim, ExprId, ExprKind, Image, Operands, StmtKind, TextureOp, TypeId};
use crate::source::Span;

pub(super) fn run(pass: &mut Pass) {
    if !has_storage_images(pass.module) {
        return;
    }
    pass.each_block(|pass, _, block| {
        for stmt in block {
            stmt.exprs_mut().for_each(|expr| *expr = rewrite(pass, *expr));
            if let StmtKind::Evaluate(call) = stmt.kind
                && let Some((TextureOp::Store, image, arguments)) = access(pass, call)
            {
                stmt.kind = image.store(pass, arguments[1], arguments[2], stmt.span);
            }
        }
    });
}

fn access(pass: &Pass, id: ExprId) -> Option<(TextureOp, Target, Operands)> {
    let kind @ ExprKind::Builtin(Builtin::Texture(call), _) = pass.module.kind(id) else { return None };
    let arguments = pass.module.operands(kind);
    let image = storage_image(pass.module, pass.module.ty(arguments[0]))?;
    Some((call.op, Target { image, variable: arguments[0] }, arguments))
}

fn rewrite(pass: &mut Pass, id: ExprId) -> ExprId {
    let (id, result) = (pass.map_operands(id, rewrite), pass.module.ty(id));
    match access(pass, id) {
        Some((TextureOp::Size, it, _)) => it.helper(pass, "size", None, result, texel::size(it.image, Extent::GIVEN)),
        // Sequencing has given the coordinate a name, so it can be used twice.
        Some((TextureOp::Fetch, it, arguments)) => {
            let (place, holds) = it.locate(pass, arguments[1]);
            let (zero, texel) = (pass.module.zero(result), pass.native("textureLoad", &place, result));
            pass.native("select", &[zero, texel, holds], result)
        }
        _ => id,
    }
}

#[derive(Clone, Copy)]
struct Target {
    image: Image,
    variable: ExprId,
}

impl Target {
    fn store(self, pass: &mut Pass, p: ExprId, value: ExprId, span: Span) -> StmtKind {
        let mut block = Block::new();
        let [p, value] = [("position", p), ("texel", value)].map(|(name, value)| {
            let local = pass.new_local(name, pass.module.ty(value), span);
            block.push(StmtKind::Declare(local, Some(value)).at(span));
            pass.module.local(local)
        });
        let (mut arguments, holds) = self.locate(pass, p);
        arguments.push(value);
        let store = StmtKind::Evaluate(pass.native("textureStore", &arguments, TypeId::VOID));
        block.push(StmtKind::If(holds, vec![store.at(span)], Block::new()).at(span));
        StmtKind::Block(block)
    }

    /// The arguments by which WGSL names the texel at `p`, and whether there is such a texel.
    fn locate(self, pass: &mut Pass, p: ExprId) -> (Operands, ExprId) {
        let texel = texel::locate(self.image, Extent::GIVEN, false);
        let at = match self.image.dim {
            Dim::D2 | Dim::D3 if !self.image.arrayed => p,
            _ => self.helper(pass, "texel_at", Some(p), TypeId::UINT.with_size(2), format!("return {};", texel.at)),
        };
        let layer = texel.layer.map(|layer| pass.module.part(p, layer.into()));
        let test = format!("let at = {};\nreturn !({});", texel.at, texel.outside);
        (
            [self.variable, at].into_iter().chain(layer).collect(),
            self.helper(pass, "holds", Some(p), TypeId::BOOL, test),
        )
    }

    /// Calls a helper that is given the image's [`Extent`], and perhaps a coordinate `p`.
    fn helper(self, pass: &mut Pass, stem: &str, p: Option<ExprId>, result: TypeId, body: String) -> ExprId {
        let Self { image, variable } = self;
        let sides = TypeId::UINT.with_size(if image.dim == Dim::D3 { 3 } else { 2 });
        let size = pass.native("textureDimensions", &[variable], sides);
        let layers = texel::is_layered(image).then(|| pass.native("textureNumLayers", &[variable], TypeId::UINT));
        let given = [(Extent::GIVEN.size, Some(size)), (Extent::GIVEN.layers, layers), ("p", p)];
        let (names, arguments): (Vec<_>, Vec<_>) = given.into_iter().filter_map(|(name, it)| Some((name, it?))).unzip();
        pass.helper(&format!("{stem}_{image}"), &names.join(", "), &arguments, result, || body)
    }
}
