//! Turns every 2D texture over for the shader that reads it. See [`Options::top_down_textures`](crate::Options).

use crate::Stage;
use crate::ir::{
    Builtin, Dim, ExprId, ExprKind, Global, Level, Module, Space, Swizzle, TextureCall, TextureOp, Type, TypeId,
    Variable, rewrite_exprs,
};
use crate::operator::BinaryOp;
use crate::symbol::Symbols;

pub(crate) fn run(module: &mut Module, symbols: &mut Symbols, stage: Stage) {
    let functions = Vec::from_iter(module.functions.ids().filter(|&it| module.functions[it].stage == stage));
    let mut rewrite = Rewrite { module, symbols };
    for function in functions {
        let mut body = std::mem::take(&mut rewrite.module.functions[function].body);
        rewrite_exprs(&mut body, |expr| rewrite.expr(expr));
        rewrite.module.functions[function].body = body;
    }
}

struct Rewrite<'a> {
    module: &'a mut Module,
    symbols: &'a mut Symbols,
}

impl Rewrite<'_> {
    fn expr(&mut self, id: ExprId) -> ExprId {
        let mut operands = self.module.operands(self.module.kind(id));
        if operands.is_empty() {
            return id;
        }
        operands.iter_mut().for_each(|operand| *operand = self.expr(*operand));
        let is_flipped_gather = match self.module.kind(id) {
            ExprKind::Builtin(Builtin::Texture(call), _) => {
                self.flip_y(call, &mut operands) && call.op == TextureOp::Gather
            }
            _ => false,
        };
        let id = self.module.with_operands(id, &operands);
        // The two rows that are gathered have changed places.
        if is_flipped_gather { self.module.swizzle(id, Swizzle::new([3, 2, 1, 0])) } else { id }
    }

    /// Returns whether the call is one that reads a flipped texture.
    fn flip_y(&mut self, call: TextureCall, arguments: &mut [ExprId]) -> bool {
        let Type::Image(image) = self.module.types[self.module.ty(arguments[0])] else { return false };
        if image.dim != Dim::D2 || image.arrayed || image.shadow || !image.has_levels() {
            return false;
        }
        match call.op {
            TextureOp::Sample => arguments[1] = self.coordinate(arguments[1]),
            TextureOp::Gather if call.offsets == 0 => arguments[1] = self.coordinate(arguments[1]),
            TextureOp::Fetch => [arguments[1], arguments[2]] = self.texel(arguments),
            _ => return false,
        }
        if call.level == Level::Gradient {
            [arguments[2], arguments[3]] = [arguments[2], arguments[3]].map(|gradient| self.negate_y(gradient));
        }
        if let Some(position) = call.offset_position(image)
            && let Some(&[x, y]) = self.module.constant_words(arguments[position])
        {
            arguments[position] = self.module.literal(self.module.ty(arguments[position]), &[x, y.wrapping_neg()]);
        }
        true
    }

    /// Takes y to 1 - y, or for a projection to q - y, where q is the last component. It evaluates `point` once.
    fn coordinate(&mut self, point: ExprId) -> ExprId {
        let ty = self.module.ty(point);
        let size = ty.rows();
        if size == 2 {
            let (negated, top) = (self.negate_y(point), self.module.literal(ty, &[0.0, 1.0].map(f32::to_bits)));
            return self.module.binary(BinaryOp::Add, negated, top, ty);
        }
        let element = |(column, row)| match row {
            1 if column == 1 => -1.0,
            1 => f32::from(column == size - 1),
            _ => f32::from(column == row),
        };
        let elements = (0..size).flat_map(|column| (0..size).map(move |row| (column, row))).map(element);
        let matrix = self.module.literal(TypeId::matrix(size, size), &Vec::from_iter(elements.map(f32::to_bits)));
        self.module.binary(BinaryOp::Multiply, matrix, point, ty)
    }

    /// The texel and the level for a `texelFetch`. The level is needed twice, so a variable keeps it.
    fn texel(&mut self, arguments: &[ExprId]) -> [ExprId; 2] {
        let (ty, span) = (self.module.ty(arguments[1]), self.module.span(arguments[2]));
        let [mut first_use, mut level] = [arguments[2]; 2];
        if self.module.constant(level).is_none() {
            let variable = Variable::new(self.symbols.intern("fetched_level"), TypeId::INT, span);
            let global = self.module.globals.add(Global { written: true, ..Global::new(variable, Space::Private) });
            level = self.module.global(global);
            first_use = self.module.add(ExprKind::Assign(None, level, arguments[2]), TypeId::INT, span);
        }
        let size_of = TextureCall { op: TextureOp::Size, level: Level::Implicit, projects: false, offsets: 0 };
        let negated = self.negate_y(arguments[1]);
        let module = &mut *self.module;
        let asked = module.add_list(&[arguments[0], first_use]);
        let size = module.add(ExprKind::Builtin(Builtin::Texture(size_of), asked), ty, span);
        let (height, [zero, one]) = (module.part(size, 1), [0, 1].map(|it| module.number(TypeId::INT, it)));
        let last_row = module.binary(BinaryOp::Subtract, height, one, TypeId::INT);
        let top = module.construct(ty, &[zero, last_row]);
        [module.binary(BinaryOp::Add, negated, top, ty), level]
    }

    fn negate_y(&mut self, vector: ExprId) -> ExprId {
        let ty = self.module.ty(vector);
        let signs = if ty.is_integer() { [1, -1].map(i32::cast_unsigned) } else { [1.0, -1.0].map(f32::to_bits) };
        let signs = self.module.literal(ty, &signs);
        self.module.binary(BinaryOp::Multiply, vector, signs, ty)
    }
}
