//! Where things lie in a buffer, by the std140 and std430 rules.

use rustc_hash::FxHashMap;

use crate::ir::{Buffer, Packing, Type, TypeId, Types};
use crate::reflect::{BlockKind, ValueType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Standard {
    /// Arrays, structs and matrix columns are aligned to 16 bytes.
    Std140,
    /// The same as WGSL's own layout.
    Std430,
}

impl Standard {
    /// WGSL allows only std140 in a uniform buffer.
    pub(crate) fn of(buffer: Buffer) -> Self {
        if buffer.kind == BlockKind::Uniform || buffer.packing == Packing::Std140 { Self::Std140 } else { Self::Std430 }
    }

    fn least_aggregate_align(self) -> u64 {
        if self == Self::Std140 { 16 } else { 4 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// An array without a length counts as one element.
    pub size: u64,
    pub align: u64,
    /// Between an array's elements, or a matrix's columns or rows; else 0.
    pub stride: u64,
}

pub(crate) struct StructLayout {
    pub offsets: Vec<u64>,
    pub size: u64,
    pub align: u64,
    /// The first member whose explicit offset cannot be kept.
    pub misplaced: Option<usize>,
}

/// Remembers the layouts of structs, which may contain one another many times over.
#[derive(Default)]
pub(crate) struct Layouts(FxHashMap<(TypeId, Standard, bool), Layout>);

impl Layouts {
    pub(crate) fn of(&mut self, types: &Types, ty: TypeId, standard: Standard, row_major: bool) -> Layout {
        match types[ty] {
            // A sampler in a uniform struct takes no room.
            _ if types.facts(ty).scalars == 0 => Layout { size: 0, align: 1, stride: 0 },
            Type::Value(ValueType { columns: 1, rows, .. }) => vector(rows),
            Type::Value(ValueType { columns, rows, .. }) if row_major => array(vector(columns), rows.into(), standard),
            Type::Value(ValueType { columns, rows, .. }) => array(vector(rows), columns.into(), standard),
            Type::Array(element, length) => {
                array(self.of(types, element, standard, row_major), length.unwrap_or(1), standard)
            }
            _ => self.0.get(&(ty, standard, row_major)).copied().unwrap_or_else(|| {
                let StructLayout { size, align, .. } = self.of_struct(types, ty, standard, row_major);
                *self.0.entry((ty, standard, row_major)).or_insert(Layout { size, align, stride: 0 })
            }),
        }
    }

    pub(crate) fn of_struct(&mut self, types: &Types, ty: TypeId, standard: Standard, row_major: bool) -> StructLayout {
        let mut all =
            StructLayout { offsets: Vec::new(), size: 0, align: standard.least_aggregate_align(), misplaced: None };
        for (index, member) in types.members(ty).iter().enumerate() {
            let decorations = member.variable.decorations;
            let layout = self.of(types, member.variable.ty, standard, row_major || decorations.row_major);
            let start = decorations.offset.map_or(all.size, u64::from);
            if start < all.size || decorations.offset.is_some() && !start.is_multiple_of(layout.align) {
                all.misplaced.get_or_insert(index);
            }
            let offset = start.next_multiple_of(layout.align.max(decorations.align.map_or(1, u64::from)));
            all.offsets.push(offset);
            (all.size, all.align) = (offset + layout.size, all.align.max(layout.align));
        }
        all.size = all.size.next_multiple_of(all.align);
        all
    }
}

fn vector(size: u8) -> Layout {
    Layout { size: 4 * u64::from(size), align: 4 * u64::from(size.next_power_of_two()), stride: 0 }
}

fn array(element: Layout, length: u32, standard: Standard) -> Layout {
    let align = element.align.max(standard.least_aggregate_align());
    let stride = element.size.next_multiple_of(align);
    Layout { size: stride * u64::from(length), align, stride }
}
