//! Expressions, with no more parentheses than they need.

use super::Printer;
use crate::ir::{Builtin, ExprId, ExprKind, Level, List, TextureCall, TypeId};
use crate::operator::BinaryOp;
use crate::reflect::Scalar;

/// How tightly an operation binds. The binary operators lie between the conditional and the unary ones.
pub(super) type Strength = u8;
pub(super) const SEQUENCE: Strength = 0;
pub(super) const ASSIGNMENT: Strength = 1;
const CONDITIONAL: Strength = 2;
pub(super) const UNARY: Strength = 20;
const POSTFIX: Strength = 21;

impl Printer<'_> {
    /// In parentheses, unless it binds at least as tightly as `context`.
    pub(super) fn expr(&self, id: ExprId, context: Strength) -> String {
        let (text, strength) = self.operation(id);
        if strength < context { format!("({text})") } else { text }
    }

    fn operation(&self, id: ExprId) -> (String, Strength) {
        let module = self.module;
        match module.kind(id) {
            ExprKind::Constant(constant) => {
                let text = self.constant(module.words(constant, module.ty(id)), module.ty(id));
                (text, if module.ty(id).is_scalar() { UNARY } else { POSTFIX })
            }
            // `-(-x)` must not become `--x`.
            ExprKind::Unary(op, a) => (format!("{}{}", op.text(), self.expr(a, POSTFIX)), UNARY),
            ExprKind::Binary(op, a, b) => {
                let strength = CONDITIONAL + op.precedence();
                (format!("{} {} {}", self.expr(a, strength), op.text(), self.expr(b, strength + 1)), strength)
            }
            ExprKind::Conditional(condition, a, b) => {
                let [condition, a] = [condition, a].map(|part| self.expr(part, CONDITIONAL + 1));
                (format!("{condition} ? {a} : {}", self.expr(b, CONDITIONAL)), CONDITIONAL)
            }
            ExprKind::Comma(a, b) => (format!("{}, {}", self.expr(a, SEQUENCE), self.expr(b, ASSIGNMENT)), SEQUENCE),
            ExprKind::Assign(op, target, value) => {
                let (target, op) = (self.expr(target, POSTFIX), op.map_or("", BinaryOp::text));
                (format!("{target} {op}= {}", self.expr(value, ASSIGNMENT)), ASSIGNMENT)
            }
            _ => (self.postfix(id), POSTFIX),
        }
    }

    fn postfix(&self, id: ExprId) -> String {
        let (module, base) = (self.module, |base| self.expr(base, POSTFIX));
        match module.kind(id) {
            ExprKind::Local(local) => self.symbols[self.names.local(local)].into(),
            ExprKind::Global(global) => self.global_name(global).into(),
            ExprKind::Member(a, index) => format!("{}.{}", base(a), self.member_name(module.ty(a), index)),
            ExprKind::Index(a, index) => format!("{}[{}]", base(a), self.expr(index, ASSIGNMENT)),
            ExprKind::Swizzle(a, swizzle) => format!("{}.{}", base(a), String::from_iter(swizzle.letters())),
            ExprKind::Construct(list) if module.list(list).is_empty() => self.zero(module.ty(id)),
            ExprKind::Construct(list) => self.call(&self.type_name(module.ty(id)), module.list(list)),
            ExprKind::Call(function, list) => {
                self.call(&self.function_name(&self.specialise(function, module.list(list))), module.list(list))
            }
            ExprKind::Builtin(builtin, list) => self.builtin(builtin, list),
            ExprKind::PostStep(op, a) => base(a) + &op.text().repeat(2),
            ExprKind::Length(a) => base(a) + ".length()",
            kind => unreachable!("{kind:?} is an operation, or appears only after lowering"),
        }
    }

    /// An emulated sampler is no argument, but a part of `name`.
    fn call(&self, name: &str, arguments: &[ExprId]) -> String {
        let passed = arguments.iter().filter(|&&argument| self.emulated_sampler(argument).is_none());
        let arguments: Vec<_> = passed.map(|&argument| self.expr(argument, ASSIGNMENT)).collect();
        format!("{name}({})", arguments.join(", "))
    }

    /// A later version's function that differs only in accuracy becomes the plain one.
    fn builtin(&self, builtin: Builtin, list: List) -> String {
        match (builtin, self.module.list(list)) {
            (Builtin::Fma, &[a, b, c]) => {
                format!("({} * {} + {})", self.expr(a, UNARY), self.expr(b, UNARY), self.expr(c, UNARY))
            }
            (Builtin::Texture(call), arguments) if let Some(sampler) = self.emulated_sampler(arguments[0]) => {
                self.call(&format!("{}_{}", self.global_name(sampler), texture_function(call)), arguments)
            }
            (Builtin::Texture(call), arguments) => self.call(&texture_function(call), arguments),
            (_, arguments) => self.call(builtin.name().trim_end_matches("Fine").trim_end_matches("Coarse"), arguments),
        }
    }

    pub(super) fn zero(&self, ty: TypeId) -> String {
        self.constant(&vec![0; self.module.types.facts(ty).scalars as usize], ty)
    }

    pub(super) fn constant(&self, words: &[u32], ty: TypeId) -> String {
        let parts: Vec<String> = match ty.scalar() {
            Some(scalar) if ty.is_scalar() => return literal(scalar, words[0]),
            Some(scalar) if ty.is_vector() && words.iter().all(|&word| word == words[0]) => {
                vec![literal(scalar, words[0])]
            }
            Some(scalar) => words.iter().map(|&word| literal(scalar, word)).collect(),
            None => {
                let mut rest = words;
                let part = |part: TypeId| {
                    let own;
                    (own, rest) = rest.split_at(self.module.types.facts(part).scalars as usize);
                    self.constant(own, part)
                };
                self.module.types.parts(ty).into_iter().map(part).collect()
            }
        };
        format!("{}({})", self.type_name(ty), parts.join(", "))
    }
}

pub(super) fn texture_function(call: TextureCall) -> String {
    let family = Builtin::Texture(call).name();
    let level = match call.level {
        Level::Explicit if family == "texture" => "Lod",
        Level::Gradient => "Grad",
        _ => "",
    };
    let offsets = ["", "Offset", "Offsets"][usize::from(call.offsets.min(2))];
    format!("{family}{}{level}{offsets}", if call.projects { "Proj" } else { "" })
}

pub(super) fn literal(scalar: Scalar, bits: u32) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int if bits.cast_signed() == i32::MIN => format!("int({bits:#x}u)"),
        Scalar::Int => bits.cast_signed().to_string(),
        Scalar::Uint => format!("{bits}u"),
        Scalar::Float if f32::from_bits(bits).is_finite() => format!("{:?}", f32::from_bits(bits)),
        Scalar::Float => format!("uintBitsToFloat({bits:#x}u)"),
    }
}
