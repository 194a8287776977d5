//! The least and the greatest value that a scalar expression can have.

use rustc_hash::FxHashMap;

use crate::ir::{Builtin, ExprId, ExprKind, LocalId, Module, Space, TypeId};
use crate::operator::{BinaryOp, UnaryOp};

/// Both ends are included. A float that lies in a range is no NaN.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub(super) fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// Every value of an integer type. A float might be NaN, so it has no range.
    pub(super) fn whole(ty: TypeId) -> Option<Self> {
        match ty {
            TypeId::INT => Some(Self { low: i32::MIN.into(), high: i32::MAX.into() }),
            TypeId::UINT => Some(Self { low: 0.0, high: u32::MAX.into() }),
            _ => None,
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    fn magnitude(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.high.max(-self.low) }
    }

    /// Whether `ty` holds all of it without overflow.
    pub(super) fn fits(self, ty: TypeId) -> bool {
        let floats = (ty == TypeId::FLOAT).then_some(Self { low: f32::MIN.into(), high: f32::MAX.into() });
        Self::whole(ty).or(floats).is_some_and(|all| all.low <= self.low && self.high <= all.high)
    }

    /// Rounding to 32 bits can move an end outwards, and a GPU may flush a subnormal one to zero.
    fn as_floats(self) -> Self {
        let rounded = self.map(|end| f64::from(end as f32));
        rounded.union(rounded.map(|end| if (end as f32).is_subnormal() { 0.0 } else { end }))
    }

    /// For an operation that is monotonic in each operand.
    fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        let with = |end| Self::exactly(operation(end, other.low)).union(Self::exactly(operation(end, other.high)));
        with(self.low).union(with(self.high))
    }

    pub(super) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { low: rising(self.low), high: rising(self.high) }
    }
}

/// What is known of locals at one point of a function.
pub(super) type Known = FxHashMap<LocalId, Range>;

pub(super) fn range(module: &Module, known: &Known, id: ExprId) -> Option<Range> {
    let ty = module.ty(id);
    let narrow = ty.is_scalar().then(|| derive(module, known, id)).flatten();
    let rounded = narrow.map(|range| if ty == TypeId::FLOAT { range.as_floats() } else { range });
    rounded.filter(|range| range.fits(ty)).or(Range::whole(ty))
}

fn derive(module: &Module, known: &Known, id: ExprId) -> Option<Range> {
    let (ty, of) = (module.ty(id), |operand| range(module, known, operand));
    let exactly = |constant| Some(Range::exactly(ty.scalar()?.number(module.words(constant, ty)[0])));
    let whole = |range: Range| if ty.is_integer() { range.map(f64::trunc) } else { range };
    if let Some(constant) = module.constant(id) {
        return exactly(constant);
    }
    match module.kind(id) {
        ExprKind::Local(local) => known.get(&local).copied(),
        ExprKind::Global(global) => {
            let global = &module.globals[global];
            exactly(global.value.filter(|_| global.space == Space::Private && !global.written)?)
        }
        ExprKind::Unary(UnaryOp::Negate, operand) => Some(of(operand)?.negated()),
        ExprKind::Construct(list) if let &[operand] = module.list(list) => of(operand).map(whole),
        ExprKind::Conditional(_, accept, reject) => Some(of(accept)?.union(of(reject)?)),
        ExprKind::Binary(op, left, right) | ExprKind::Assign(Some(op), left, right) => {
            binary(op, of(left)?, of(right)?).map(whole)
        }
        ExprKind::Builtin(builtin, list) => match (builtin, module.list(list)) {
            (Builtin::Min, &[a, b]) => Some(of(a)?.combine(of(b)?, f64::min)),
            (Builtin::Max, &[a, b]) => Some(of(a)?.combine(of(b)?, f64::max)),
            (Builtin::Clamp, &[x, low, high]) => Some(of(x)?.combine(of(low)?, f64::max).combine(of(high)?, f64::min)),
            (Builtin::Abs, &[x]) => Some(of(x)?.magnitude()),
            (Builtin::Step, _) => Some(Range { low: 0.0, high: 1.0 }),
            (Builtin::Floor, &[x]) => Some(of(x)?.map(f64::floor)),
            (Builtin::Ceil, &[x]) => Some(of(x)?.map(f64::ceil)),
            _ => None,
        },
        _ => None,
    }
}

fn binary(op: BinaryOp, left: Range, right: Range) -> Option<Range> {
    match op {
        BinaryOp::Add => Some(left.combine(right, |a, b| a + b)),
        BinaryOp::Subtract => Some(left.combine(right, |a, b| a - b)),
        BinaryOp::Multiply => Some(left.combine(right, |a, b| a * b)),
        BinaryOp::Divide if right.low > 0.0 => Some(left.combine(right, |a, b| a / b)),
        BinaryOp::Remainder if right.low > 0.0 => {
            Some(Range { low: if left.low < 0.0 { 1.0 - right.high } else { 0.0 }, high: right.high - 1.0 })
        }
        BinaryOp::BitAnd if right.low >= 0.0 => Some(Range { low: 0.0, high: right.high }),
        _ => None,
    }
}
