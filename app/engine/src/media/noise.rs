//! The noise that generated images are made of. All of it repeats with a period of 1.

use glam::{Vec2, vec2};

/// Value noise from 0 to 1.
pub(super) fn fractal(uv: Vec2, cells: u32, seed: u32) -> f32 {
    let octave = |octave: u32| {
        let period = cells << octave;
        let p = uv * period as f32;
        let corner =
            |dx: u32, dy: u32| unit(hash((p.x as u32 + dx) % period, (p.y as u32 + dy) % period, seed + octave));
        let (across, up) = (smoothstep(0.0, 1.0, p.x.fract()), smoothstep(0.0, 1.0, p.y.fract()));
        let row = |dy| corner(0, dy) + (corner(1, dy) - corner(0, dy)) * across;
        (row(0) + (row(1) - row(0)) * up) / (2 << octave) as f32
    };
    (0..5).map(octave).sum::<f32>() * 32.0 / 31.0
}

pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub(super) fn hash(x: u32, y: u32, z: u32) -> u32 {
    [x, y, z, 0].into_iter().fold(0x2545_f491_u32, |state, part| {
        let mixed = state.wrapping_add(part).wrapping_mul(0x9e37_79b1);
        mixed ^ mixed >> 15
    })
}

pub(super) fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The cell of a jittered grid that a point lies in.
pub(super) struct Cell {
    /// The distance to its centre and to its nearest edge, in cells.
    pub centre: f32,
    pub edge: f32,
    /// From 0 to 1, the same throughout the cell.
    pub random: f32,
}

pub(super) fn cell(uv: Vec2, cells: u32, seed: u32) -> Cell {
    let p = uv.rem_euclid(Vec2::ONE) * cells as f32;
    let mut neighbours = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|index: u32| {
        let (dx, dy) = (index % 3, index / 3);
        let random = |part| {
            unit(hash((p.x as u32 + dx + cells - 1) % cells, (p.y as u32 + dy + cells - 1) % cells, seed + part))
        };
        (p.fract().distance(vec2(dx as f32 + random(0), dy as f32 + random(1)) - 1.0), random(2))
    });
    neighbours.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(centre, random), (second, _), ..] = neighbours;
    Cell { centre, edge: (second - centre) / 2.0, random }
}
