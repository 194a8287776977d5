//! `imageLoad`, `imageStore` and `imageSize`.
//!
//! Outside of the image, GLSL loads zero and stores nothing, where WGSL may use any texel. The guards are written in
//! place and no helper is given an image: naga counts passing one as reading it, and cannot write such MSL.

use super::Pass;
use super::images::{has_storage_images, storage_image};
use super::texel::{self, Extent};
use crate::ir::{Block, Builtin, Dim, ExprId, ExprKind, Image, Operands, StmtKind, TextureOp, TypeId};
use crate::source::Span;

pub(super) fn run(pass: &mut Pass, guards: bool) {
    if !has_storage_images(pass.module) {
        return;
    }
    pass.each_block(|pass, _, block| {
        for stmt in block {
            stmt.exprs_mut().for_each(|expr| *expr = rewrite(pass, *expr, guards));
            if let StmtKind::Evaluate(call) = stmt.kind
                && let Some((TextureOp::Store, image, arguments)) = access(pass, call)
            {
                stmt.kind = image.store(pass, arguments[1], arguments[2], guards, stmt.span);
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

fn rewrite(pass: &mut Pass, id: ExprId, guards: bool) -> ExprId {
    let (id, result) = (pass.map_operands(id, |pass, operand| rewrite(pass, operand, guards)), pass.module.ty(id));
    match access(pass, id) {
        Some((TextureOp::Size, it, _)) => it.helper(pass, "size", None, result, texel::size(it.image, Extent::GIVEN)),
        // Sequencing has given the coordinate a name, so it can be used twice.
        Some((TextureOp::Fetch, it, arguments)) => {
            let place = it.place(pass, arguments[1]);
            let texel = pass.native("textureLoad", &place, result);
            if !guards {
                return texel;
            }
            let (zero, holds) = (pass.module.zero(result), it.holds(pass, arguments[1]));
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
    fn store(self, pass: &mut Pass, p: ExprId, value: ExprId, guards: bool, span: Span) -> StmtKind {
        let mut block = Block::new();
        let [p, value] = [("position", p), ("texel", value)].map(|(name, value)| {
            let local = pass.new_local(name, pass.module.ty(value), span);
            block.push(StmtKind::Declare(local, Some(value)).at(span));
            pass.module.local(local)
        });
        let mut arguments = self.place(pass, p);
        arguments.push(value);
        let store = StmtKind::Evaluate(pass.native("textureStore", &arguments, TypeId::VOID));
        let store = if guards { StmtKind::If(self.holds(pass, p), vec![store.at(span)], Block::new()) } else { store };
        block.push(store.at(span));
        StmtKind::Block(block)
    }

    /// The arguments by which WGSL names the texel at `p`.
    fn place(self, pass: &mut Pass, p: ExprId) -> Operands {
        let (texel, position) = (texel::locate(self.image, Extent::GIVEN, false), TypeId::UINT.with_size(2));
        let body = format!("return {};", texel.at);
        let at = match self.image.dim {
            Dim::D2 | Dim::D3 if !self.image.arrayed => p,
            Dim::Buffer => self.helper(pass, "texel_at", Some(p), position, body),
            _ => pass.helper(&format!("texel_at_{}", self.image), "p", &[p], position, || body),
        };
        [self.variable, at].into_iter().chain(texel.layer.map(|layer| pass.module.part(p, layer.into()))).collect()
    }

    /// Whether there is a texel at `p`.
    fn holds(self, pass: &mut Pass, p: ExprId) -> ExprId {
        self.helper(pass, "holds", Some(p), TypeId::BOOL, texel::holds(self.image, Extent::GIVEN))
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
