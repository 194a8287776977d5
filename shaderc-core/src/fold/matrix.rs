//! Linear algebra on constants. Matrices are stored column by column.

use super::{Value, Words};

/// `left * right`, where a vector on the left is a row and one on the right a column.
pub(super) fn product(left: Value, right: Value) -> Words {
    let inner = usize::from(right.ty.rows());
    let (rows, columns) = (left.words.len() / inner, right.words.len() / inner);
    let cell = |at: usize| -> f32 {
        (0..inner).map(|k| left.float(k * rows + at % rows) * right.float(at / rows * inner + k)).sum()
    };
    (0..rows * columns).map(|at| cell(at).to_bits()).collect()
}

pub(super) fn transposed(matrix: Value, at: usize) -> f32 {
    let rows = usize::from(matrix.ty.rows());
    let columns = matrix.words.len() / rows;
    matrix.float(at % columns * rows + at / columns)
}

pub(super) fn determinant(cells: &[f32]) -> f32 {
    match cells.len().isqrt() {
        1 => cells[0],
        size => (0..size).map(|row| cells[row] * cofactor(cells, 0, row)).sum(),
    }
}

/// The inverse's cell at `at`.
pub(super) fn inverse(cells: &[f32], at: usize) -> f32 {
    let size = cells.len().isqrt();
    cofactor(cells, at % size, at / size) / determinant(cells)
}

fn cofactor(cells: &[f32], column: usize, row: usize) -> f32 {
    let size = cells.len().isqrt();
    let kept = (0..cells.len()).filter(|at| at / size != column && at % size != row);
    let minor = determinant(&kept.map(|at| cells[at]).collect::<Vec<_>>());
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}
