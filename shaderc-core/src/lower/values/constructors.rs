//! Constructors of scalars, vectors and matrices, to which WGSL wants exactly the right types and counts.

use super::Values;
use crate::fold::fold;
use crate::ir::{ExprId, Operands, Swizzle, TypeId};
use crate::lower::spelling;
use crate::reflect::{Scalar, ValueType};

impl Values<'_, '_> {
    pub(super) fn constructor(&mut self, ty: TypeId, arguments: &[ExprId]) -> ExprId {
        let types: smallvec::SmallVec<[_; 4]> = arguments.iter().map(|&argument| self.ty(argument)).collect();
        let Some(target) = ty.value().filter(|_| types[..] != [ty]) else { return arguments[0] };
        let all_are = |count: usize, size| types.len() == count && types.iter().all(|it| it.rows() == size);
        let is_direct =
            !ty.is_matrix() || all_are(target.components(), 1) || all_are(target.columns.into(), target.rows);
        if !is_direct || types.iter().any(|it| it.is_matrix()) {
            let parameters: Vec<_> = (0..types.len()).map(|position| format!("a{position}")).collect();
            let body = || format!("return $R({});", components(target, &types).join(", "));
            let stem = format!("{}_from", spelling::tag(&self.pass.module.types, ty));
            return self.pass.helper(&stem, &parameters.join(", "), arguments, ty, body);
        }
        let mut room = target.columns * target.rows;
        let trim = |&argument: &ExprId| {
            let size = self.ty(argument).rows().min(room);
            room -= size;
            let is_whole = size == self.ty(argument).rows();
            let part = if is_whole { argument } else { self.pass.module.swizzle(argument, Swizzle::new(0..size)) };
            let part = fold(self.pass.module, part);
            self.cast(part, TypeId::vector(target.scalar, size))
        };
        match arguments.iter().map(trim).collect::<Operands>()[..] {
            [only] => self.cast(only, ty),
            ref parts => self.pass.module.construct(ty, parts),
        }
    }
}

/// The text of each component of `target`, made from the parameters `a0`, `a1` and so on.
fn components(target: ValueType, types: &[TypeId]) -> Vec<String> {
    let cell = |position: usize, column: u8, row: u8| {
        let (ty, letter) = (types[position], &"xyzw"[row.into()..=row.into()]);
        let text = match ty {
            _ if ty.is_scalar() => format!("a{position}"),
            _ if ty.is_vector() => format!("a{position}.{letter}"),
            _ => format!("a{position}[{column}].{letter}"),
        };
        let scalar = spelling::value(TypeId::vector(target.scalar, 1));
        if ty.scalar() == Some(target.scalar) { text } else { format!("{scalar}({text})") }
    };
    let cells = |of: ValueType| (0..of.columns).flat_map(move |column| (0..of.rows).map(move |row| (column, row)));
    let first = types[0].value().unwrap_or(ValueType { scalar: Scalar::Float, columns: 1, rows: 1 });
    if target.columns > 1 && types.len() == 1 && !types[0].is_vector() {
        let pick = |(column, row): (u8, u8)| match first.columns {
            1 if column == row => cell(0, 0, 0),
            2.. if column < first.columns && row < first.rows => cell(0, column, row),
            _ => if column == row { "1.0" } else { "0.0" }.into(),
        };
        return cells(target).map(pick).collect();
    }
    let sources = types.iter().enumerate().filter_map(|(position, ty)| Some((position, ty.value()?)));
    let all = sources.flat_map(|(position, of)| cells(of).map(move |(column, row)| cell(position, column, row)));
    all.take(target.components()).collect()
}
