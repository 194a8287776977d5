//! The types of values that a host exchanges with a program, and their bytes in a buffer.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Uniform;

/// The type of one component. `double` is `Float` here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    /// `bool`, stored as a 32-bit 0 or 1.
    Bool,
    /// `int`.
    Int,
    /// `uint`.
    Uint,
    /// `float`.
    Float,
}

impl Scalar {
    /// The value of a component with these bits. Every one is exact as an `f64`.
    pub(crate) fn number(self, bits: u32) -> f64 {
        match self {
            Self::Bool => (bits != 0).into(),
            Self::Int => bits.cast_signed().into(),
            Self::Uint => bits.into(),
            Self::Float => f32::from_bits(bits).into(),
        }
    }
}

/// A scalar, vector or matrix type. `Display` gives its GLSL name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    /// The type of each component.
    pub scalar: Scalar,
    /// 1 for anything but a matrix.
    pub columns: u8,
    /// The size of a vector or of a matrix's column; 1 for a scalar.
    pub rows: u8,
}

impl ValueType {
    /// The number of components.
    pub fn components(self) -> usize {
        usize::from(self.columns * self.rows)
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = match self.scalar {
            Scalar::Bool => ("bool", "b"),
            Scalar::Int => ("int", "i"),
            Scalar::Uint => ("uint", "u"),
            Scalar::Float => ("float", ""),
        };
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(name),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "mat{rows}"),
            (columns, rows) => write!(f, "mat{columns}x{rows}"),
        }
    }
}

impl Serialize for ValueType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Uniform {
    /// Writes `values` into the bytes of this uniform's block, from its first component on: element by element, and
    /// a matrix column by column. Values beyond its last component, or beyond `block`, are left out.
    pub fn write(&self, block: &mut [u8], values: &[f64]) {
        for (offset, &value) in self.offsets(block.len()).zip(values) {
            let bits = match self.ty.scalar {
                Scalar::Bool => u32::from(value != 0.0),
                Scalar::Int => (value as i32).cast_unsigned(),
                Scalar::Uint => value as u32,
                Scalar::Float => (value as f32).to_bits(),
            };
            block[offset..offset + 4].copy_from_slice(&bits.to_le_bytes());
        }
    }

    /// Reads all of its components from the bytes of its block, in the order that [`Uniform::write`] takes.
    pub fn read(&self, block: &[u8]) -> Vec<f64> {
        let bits = |at: usize| u32::from_le_bytes([block[at], block[at + 1], block[at + 2], block[at + 3]]);
        self.offsets(block.len()).map(|at| self.ty.scalar.number(bits(at))).collect()
    }

    /// The offset of each component that lies within a block of `size` bytes.
    pub fn offsets(&self, size: usize) -> impl Iterator<Item = usize> {
        let (rows, components) = (usize::from(self.ty.rows), self.ty.components());
        let matrix_stride = self.matrix_stride as usize;
        let (column_step, row_step) = if self.row_major { (4, matrix_stride) } else { (matrix_stride, 4) };
        let elements = if self.array_size == 0 { size / 4 } else { self.array_size as usize };
        (0..elements * components)
            .map(move |index| {
                let (element, within) = (index / components, index % components);
                let start = self.offset as usize + element * self.array_stride as usize;
                start + within / rows * column_step + within % rows * row_step
            })
            .take_while(move |offset| offset + 4 <= size)
    }
}
