//! How a draw call or a dispatch is divided into numbered pieces, and what a range of those pieces covers.

use std::ops::Range;

use shadepad_sketch::model::Topology;

/// In pixels. It is even, so no tile cuts through the 2x2 blocks that derivatives are taken over.
const TILE_SIDE: u32 = 4;
/// A prime above any number of cells in a row, so stepping by it visits every cell, each far from the last.
const CELL_STRIDE: usize = 37;

/// Columns and rows.
pub(super) type Rectangle = [Range<u32>; 2];

/// Small tiles of a rectangle, numbered so that any range of them is spread over the whole.
///
/// The rectangle is a grid of cells, and consecutive tiles lie in different cells, starting with the one in the middle.
/// The time that one range took therefore predicts the next, even if only a part of the image is costly.
#[derive(Clone, Debug)]
pub(super) struct Tiles {
    area: Rectangle,
    cells: [u32; 2],
    /// In tiles.
    cell_size: [u32; 2],
}

impl Tiles {
    /// Each cell costs up to three draw calls in a slice.
    pub(super) const MAX_CELLS_A_SIDE: u32 = 8;

    pub(super) fn new(area: Rectangle, most_cells_a_side: u32) -> Self {
        let tiles = area.each_ref().map(|side| (side.len() as u32).div_ceil(TILE_SIDE).max(1));
        let cells = tiles.map(|tiles| (tiles / 4).clamp(1, most_cells_a_side));
        Self { area, cells, cell_size: [0, 1].map(|axis| tiles[axis].div_ceil(cells[axis])) }
    }

    pub(super) fn count(&self) -> usize {
        self.cells.iter().chain(&self.cell_size).map(|&length| length as usize).product()
    }

    pub(super) fn rectangles(&self, tiles: Range<usize>) -> Vec<Rectangle> {
        if tiles.len() == self.count() {
            return vec![self.area.clone()];
        }
        let [columns, rows] = self.cells.map(|count| count as usize);
        let (cell_count, middle) = (columns * rows, rows / 2 * columns + columns / 2);
        let mut found = Vec::new();
        for rank in 0..cell_count {
            let cell = (middle + rank * CELL_STRIDE) % cell_count;
            let place = [cell % columns, cell / columns].map(|index| index as u32);
            let [first, end] = [tiles.start, tiles.end].map(|tile| tile.saturating_sub(rank).div_ceil(cell_count));
            for within in rectangles(first..end, self.cell_size[0]) {
                let pixels = [0, 1].map(|axis| {
                    let side = &self.area[axis];
                    let pixel = |tile| side.start + (place[axis] * self.cell_size[axis] + tile) * TILE_SIDE;
                    pixel(within[axis].start).min(side.end)..pixel(within[axis].end).min(side.end)
                });
                if pixels.iter().all(|side| !side.is_empty()) {
                    found.push(pixels);
                }
            }
        }
        found
    }
}

/// The primitives of a draw call, in order, so that blending gives the same result. A piece is two of them, which
/// keeps the winding of a triangle strip.
#[derive(Clone, Copy, Debug)]
pub(super) struct Primitives {
    vertices: u32,
    instances: u32,
    /// The vertices from one piece to the next, and those that a strip shares with the next.
    stride: u32,
    overlap: u32,
}

impl Primitives {
    pub(super) fn new(topology: Topology, vertices: u32, instances: u32) -> Self {
        let (stride, overlap) = match topology {
            Topology::Points => (2, 0),
            Topology::Lines => (4, 0),
            Topology::LineStrip => (2, 1),
            Topology::Triangles => (6, 0),
            Topology::TriangleStrip => (2, 2),
        };
        Self { vertices, instances, stride, overlap }
    }

    fn pieces_an_instance(self) -> u32 {
        self.vertices.saturating_sub(self.overlap).div_ceil(self.stride).max(1)
    }

    pub(super) fn count(self) -> usize {
        self.pieces_an_instance() as usize * self.instances.max(1) as usize
    }

    /// The vertices and the instances of each draw call.
    pub(super) fn ranges(self, pieces: Range<usize>) -> impl Iterator<Item = [Range<u32>; 2]> {
        rectangles(pieces, self.pieces_an_instance()).map(move |[pieces, instances]| {
            let vertices = pieces.start * self.stride..(pieces.end * self.stride + self.overlap).min(self.vertices);
            [vertices, instances.start..instances.end.min(self.instances)]
        })
    }
}

/// The boxes that hold a range of a grid's workgroups, which are numbered along x, then y, then z.
pub(super) fn boxes(workgroups: Range<usize>, [width, height, _]: [u32; 3]) -> impl Iterator<Item = [Range<u32>; 3]> {
    rectangles(workgroups, width).flat_map(move |[x, rows]| {
        rectangles(rows.start as usize..rows.end as usize, height).map(move |[y, z]| [x.clone(), y, z])
    })
}

/// A range of items that lie in rows of `width`, in order: the end of a row, whole rows, and the start of a row.
fn rectangles(items: Range<usize>, width: u32) -> impl Iterator<Item = Rectangle> {
    let (mut next, width) = (items.start, width as usize);
    std::iter::from_fn(move || {
        let left = items.end.checked_sub(next).filter(|&left| left > 0)?;
        let (column, row) = (next % width, next / width);
        let [columns, rows] =
            if column == 0 && left >= width { [width, left / width] } else { [left.min(width - column), 1] };
        next += columns * rows;
        Some([column as u32..(column + columns) as u32, row as u32..(row + rows) as u32])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `0..count` in ranges of 1, 2, 3 and so on.
    fn slices(count: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..).map(|index| index * (index + 1) / 2).take_while(move |&start| start < count);
        starts.zip(1..).map(move |(start, length)| start..(start + length).min(count))
    }

    #[test]
    fn tiles_cover_every_pixel_once() {
        for (area, cells) in [([0..1, 0..1], 8), ([0..131, 0..77], 8), ([6..306, 2..9], 8), ([0..90, 0..90], 2)] {
            let tiles = Tiles::new(area.clone(), cells);
            let mut covered = Vec::new();
            for [columns, rows] in slices(tiles.count()).flat_map(|slice| tiles.rectangles(slice)) {
                covered.extend(rows.flat_map(|y| columns.clone().map(move |x| [y, x])));
            }
            covered.sort_unstable();
            let all = area[1].clone().flat_map(|y| area[0].clone().map(move |x| [y, x]));
            assert!(covered == Vec::from_iter(all), "{area:?}");
        }
    }

    #[test]
    fn the_first_tile_is_in_the_middle_and_the_next_few_reach_every_quarter() {
        let tiles = Tiles::new([0..1280, 0..768], Tiles::MAX_CELLS_A_SIDE);
        assert_eq!(tiles.rectangles(0..1), [[640..644, 384..388]]);
        let quarters = tiles.rectangles(1..9).into_iter().map(|[x, y]| (x.start / 640, y.start / 384));
        assert_eq!(std::collections::BTreeSet::from_iter(quarters).len(), 4);
    }

    #[test]
    fn a_strip_is_cut_at_even_triangles_and_instances_stay_in_order() {
        let strip = Primitives::new(Topology::TriangleStrip, 7, 3);
        assert_eq!(strip.count(), 9);
        assert_eq!(Vec::from_iter(strip.ranges(1..7)), [[2..7, 0..1], [0..7, 1..2], [0..4, 2..3]]);
        assert_eq!(Vec::from_iter(strip.ranges(0..9)), [[0..7, 0..3]]);
    }

    #[test]
    fn boxes_hold_every_workgroup_once_and_in_order() {
        let mut numbers = Vec::new();
        for [xs, ys, zs] in slices(5 * 3 * 20).flat_map(|slice| boxes(slice, [5, 3, 20])) {
            for z in zs {
                for y in ys.clone() {
                    numbers.extend(xs.clone().map(|x| x + 5 * y + 15 * z));
                }
            }
        }
        assert_eq!(numbers, Vec::from_iter(0..300));
    }
}
