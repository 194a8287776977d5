//! Turns each image that an atomic function touches into a storage buffer, as WebGPU has no atomics on textures.
//!
//! [`Texture::is_buffer`](crate::reflect::Texture::is_buffer) gives the buffer's layout. The image functions become plain
//! loads, stores and atomic functions on it, which later passes treat like any other.

use rustc_hash::FxHashMap;

use super::Pass;
use super::images::{has_storage_images, storage_image};
use super::texel::{self, Extent};
use crate::diagnostic::Outcome;
use crate::ir::{
    AtomicOp, Block, Buffer, Builtin, Dim, ExprId, ExprKind, Global, GlobalId, Image, ImageClass, Operands, Packing,
    Space, Stmt, StmtKind, TextureOp, Type, TypeId, Variable, visit_stmts,
};
use crate::reflect::{Access, BlockKind, Scalar, StorageImage};
use crate::source::Span;

/// Returns the image that each new buffer stands for.
pub(super) fn run(pass: &mut Pass) -> Outcome<FxHashMap<GlobalId, Image>> {
    let mut images = AtomicImages::default();
    for (id, span) in touched_images(pass) {
        images.convert(pass, id, span);
    }
    if !images.0.is_empty() {
        pass.each_block(|pass, _, block| {
            for stmt in std::mem::take(block) {
                images.rewrite_stmt(pass, stmt, block);
            }
        });
    }
    pass.context.reports.check().map(|()| images.0)
}

/// The image of each call of an atomic function, with the call's place.
fn touched_images(pass: &Pass) -> Vec<(GlobalId, Span)> {
    let (module, mut touched) = (&*pass.module, Vec::new());
    for &function in pass.functions.iter().filter(|_| has_storage_images(module)) {
        visit_stmts(&module.functions[function].body, &mut |stmt| {
            // Sequencing has given each such call a declaration of its own.
            if let StmtKind::Declare(_, Some(value)) = stmt.kind
                && let ExprKind::Builtin(Builtin::Texture(call), arguments) = module.kind(value)
                && matches!(call.op, TextureOp::Atomic(_))
            {
                touched.extend(module.root_global(module.list(arguments)[0]).map(|image| (image, stmt.span)));
            }
        });
    }
    touched
}

#[derive(Default)]
struct AtomicImages(FxHashMap<GlobalId, Image>);

impl AtomicImages {
    fn convert(&mut self, pass: &mut Pass, id: GlobalId, call: Span) {
        let Variable { name, ty, span, decorations } = pass.module.globals[id].variable;
        let Some(image) = storage_image(pass.module, ty) else { return };
        let (format, declared) = match image.scalar {
            Scalar::Int => ("r32sint", "r32i"),
            Scalar::Uint => ("r32uint", "r32ui"),
            _ => ("r32float", "r32f"),
        };
        if decorations.format.is_some_and(|given| given != format) {
            let message = format!("an atomic function needs `{}` to be `{declared}`", &pass.context.symbols[name]);
            pass.context.reports.error(call, message).related(span, "declared here");
        }
        let symbols = &mut pass.context.symbols;
        let texels = pass.module.types.intern(Type::Array(stored_type(image), None));
        let members = [("extent", TypeId::UINT.with_size(4)), ("texels", texels)];
        let members = members.map(|(name, ty)| Variable::new(symbols.intern(name), ty, span).into());
        let ty = pass.module.types.add_struct(symbols.intern("AtomicImage"), span, members.into());
        let buffer =
            Buffer { name, kind: BlockKind::Storage, packing: Packing::Std430, has_instance: true, element: None };
        pass.module.globals[id] = Global::new(Variable { name, ty, span, decorations }, Space::Buffer(buffer));
        let class = ImageClass::Storage(Some(StorageImage { format, access: Access::ReadWrite }));
        self.0.insert(id, Image { class, ..image });
    }

    /// If `id` calls an image function on a converted image: the function, the image and the other arguments.
    fn access(&self, pass: &mut Pass, id: ExprId) -> Option<(TextureOp, Target, Operands)> {
        let ExprKind::Builtin(Builtin::Texture(call), arguments) = pass.module.kind(id) else { return None };
        let (&first, rest) = pass.module.list(arguments).split_first()?;
        let (global, rest) = (pass.module.root_global(first)?, Operands::from_slice(rest));
        let image = *self.0.get(&global)?;
        Some((call.op, Target { image, buffer: pass.module.global(global) }, rest))
    }

    fn rewrite_stmt(&self, pass: &mut Pass, mut stmt: Stmt, into: &mut Block) {
        stmt.exprs_mut().for_each(|expr| *expr = self.rewrite(pass, *expr));
        let (result, access) = match stmt.kind {
            StmtKind::Declare(local, Some(call)) => (Some(local), self.access(pass, call)),
            StmtKind::Evaluate(call) => (None, self.access(pass, call)),
            _ => (None, None),
        };
        let (span, Some((op, target, arguments))) = (stmt.span, access) else { return into.push(stmt) };
        let mut declare = |pass: &mut Pass, name, value| {
            let local = pass.new_local(name, pass.module.ty(value), span);
            into.push(StmtKind::Declare(local, Some(value)).at(span));
            pass.module.local(local)
        };
        let p = declare(pass, "position", arguments[0]);
        let body = match (op, result) {
            (TextureOp::Atomic(op), Some(result)) => {
                let zero = pass.module.zero(pass.module.locals[result].ty);
                into.push(StmtKind::Declare(result, Some(zero)).at(span));
                pass.module.locals[result].written = true;
                let result = pass.module.local(result);
                target.atomic(pass, op, p, &arguments[1..], result, span)
            }
            _ => {
                let texel = declare(pass, "texel", arguments[1]);
                let red = pass.module.part(texel, 0);
                vec![StmtKind::Store(target.texel(pass, p), target.encode(pass, red)).at(span)]
            }
        };
        into.push(StmtKind::If(target.holds(pass, p), body, Block::new()).at(span));
    }

    fn rewrite(&self, pass: &mut Pass, id: ExprId) -> ExprId {
        let (id, result) = (pass.map_operands(id, |pass, operand| self.rewrite(pass, operand)), pass.module.ty(id));
        match self.access(pass, id) {
            Some((TextureOp::Size, it, _)) => it.helper(pass, "size", None, result, texel::size(it.image, it.extent())),
            // Sequencing has given the coordinate a name, so it can be used twice.
            Some((TextureOp::Fetch, it, arguments)) => {
                let (stored, scalar) = (it.texel(pass, arguments[0]), result.with_size(1));
                let [red, zero, one] =
                    [it.decode(pass, stored), pass.module.zero(scalar), pass.module.number(scalar, 1)];
                let choices = [pass.module.zero(result), pass.module.construct(result, &[red, zero, zero, one])];
                let holds = it.holds(pass, arguments[0]);
                pass.native("select", &[choices[0], choices[1], holds], result)
            }
            _ => id,
        }
    }
}

/// WGSL has no atomic floats, so a float is stored as its bits.
fn stored_type(image: Image) -> TypeId {
    if image.scalar == Scalar::Int { TypeId::INT } else { TypeId::UINT }
}

#[derive(Clone, Copy)]
struct Target {
    image: Image,
    buffer: ExprId,
}

impl Target {
    /// The statements that apply `op` to the texel at `p`, and store its former value in `result`.
    fn atomic(self, pass: &mut Pass, op: AtomicOp, p: ExprId, values: &[ExprId], result: ExprId, span: Span) -> Block {
        let (texel, ty) = (self.texel(pass, p), stored_type(self.image));
        let mut arguments = vec![pass.address_of(texel)];
        arguments.extend(values.iter().map(|&value| self.encode(pass, value)));
        let kind = ExprKind::Builtin(Builtin::Atomic(op), pass.module.add_list(&arguments));
        let (call, former) = (pass.module.add(kind, ty, span), pass.new_local("former", ty, span));
        let value = pass.module.local(former);
        vec![StmtKind::Declare(former, Some(call)).at(span), StmtKind::Store(result, self.decode(pass, value)).at(span)]
    }

    fn encode(self, pass: &mut Pass, value: ExprId) -> ExprId {
        if self.image.scalar == Scalar::Float { pass.native("bitcast<u32>", &[value], TypeId::UINT) } else { value }
    }

    fn decode(self, pass: &mut Pass, value: ExprId) -> ExprId {
        if self.image.scalar == Scalar::Float { pass.native("bitcast<f32>", &[value], TypeId::FLOAT) } else { value }
    }

    fn extent(self) -> Extent {
        Extent { size: if self.image.dim == Dim::D3 { "extent.xyz" } else { "extent.xy" }, layers: "extent.z" }
    }

    /// The buffer's element for the texel at `p`.
    fn texel(self, pass: &mut Pass, p: ExprId) -> ExprId {
        let texel = texel::locate(self.image, self.extent(), false);
        let slice = match texel.layer {
            Some(layer) => format!("u32(p[{layer}])"),
            None => if self.image.dim == Dim::D3 { "at.z" } else { "0u" }.into(),
        };
        let body = format!("let at = {};\nreturn at.x + extent.w * (at.y + extent.y * {slice});", texel.at);
        let (index, texels) =
            (self.helper(pass, "index", Some(p), TypeId::UINT, body), pass.module.member(self.buffer, 1));
        pass.module.index(texels, index)
    }

    /// Whether there is a texel at `p`.
    fn holds(self, pass: &mut Pass, p: ExprId) -> ExprId {
        self.helper(pass, "holds", Some(p), TypeId::BOOL, texel::holds(self.image, self.extent()))
    }

    fn helper(self, pass: &mut Pass, stem: &str, p: Option<ExprId>, result: TypeId, body: String) -> ExprId {
        let arguments = Vec::from_iter([pass.module.member(self.buffer, 0)].into_iter().chain(p));
        pass.helper(&format!("buffer_{stem}_{}", self.image), "extent, p", &arguments, result, || body)
    }
}
