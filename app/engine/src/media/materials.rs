//! Tiling materials, which stand in for stock photos of the same kinds. Each takes coordinates from 0 to 1.

use glam::{Vec2, Vec3, vec2, vec3};

use super::noise::{cell, fractal, smoothstep};

pub(super) fn stone(uv: Vec2) -> Vec3 {
    let body = fractal(uv, 4, 1);
    let vein = smoothstep(0.04, 0.0, (fractal(uv, 3, 20) - 0.5).abs());
    vec3(0.24, 0.19, 0.16).lerp(vec3(0.82, 0.72, 0.58), smoothstep(0.2, 0.8, body)) * (1.0 - 0.4 * vein)
}

/// The grain runs along u.
pub(super) fn wood(uv: Vec2) -> Vec3 {
    let rings = (14.0 * uv.y + 2.5 * fractal(uv * vec2(1.0, 2.0), 2, 30)) * std::f32::consts::TAU;
    let fibres = fractal(uv * vec2(1.0, 16.0), 4, 35);
    vec3(0.3, 0.13, 0.05).lerp(vec3(0.66, 0.38, 0.17), 0.2 + 0.2 * rings.sin() + 0.6 * fibres)
}

pub(super) fn rust(uv: Vec2) -> Vec3 {
    let rust = vec3(0.22, 0.09, 0.04).lerp(vec3(0.7, 0.36, 0.13), fractal(uv, 16, 40));
    let metal = vec3(0.42, 0.45, 0.46) * (0.7 + 0.5 * fractal(uv * vec2(8.0, 1.0), 4, 45));
    metal.lerp(rust, smoothstep(0.38, 0.5, fractal(uv, 5, 50)))
}

pub(super) fn rock_tiles(uv: Vec2) -> Vec3 {
    let tile = cell(uv + 0.03 * fractal(uv, 8, 55), 5, 60);
    let rock = vec3(0.4, 0.38, 0.36).lerp(vec3(0.68, 0.61, 0.52), tile.random) * (0.6 + 0.7 * fractal(uv, 16, 65));
    vec3(0.1, 0.09, 0.08).lerp(rock, smoothstep(0.01, 0.06, tile.edge))
}

pub(super) fn pebbles(uv: Vec2) -> Vec3 {
    let pebble = cell(uv, 14, 120);
    let roundness = (1.0 - pebble.centre * pebble.centre) * smoothstep(0.0, 0.2, pebble.edge);
    Vec3::splat(0.06 + roundness.max(0.0) * (0.4 + 0.45 * pebble.random))
}

pub(super) fn lichen(uv: Vec2) -> Vec3 {
    let rock = vec3(0.3, 0.29, 0.27) * (0.5 + fractal(uv, 12, 130));
    let crust = vec3(0.42, 0.48, 0.3).lerp(vec3(0.78, 0.8, 0.66), cell(uv, 40, 135).edge * 2.5);
    rock.lerp(crust, smoothstep(0.48, 0.54, fractal(uv, 7, 140)))
}

pub(super) fn organic(uv: Vec2) -> Vec3 {
    let walls = smoothstep(0.0, 0.25, cell(uv + 0.15 * vec2(fractal(uv, 4, 150), fractal(uv, 4, 155)), 12, 160).edge);
    vec3(0.16, 0.09, 0.05).lerp(vec3(0.74, 0.56, 0.34), (0.3 + 0.7 * walls) * (0.3 + fractal(uv, 10, 165)))
}

pub(super) fn stars(uv: Vec2) -> Vec3 {
    let star = cell(uv, 48, 170);
    let glow = smoothstep(0.08 + 0.12 * star.random.powi(8), 0.0, star.centre) * (0.2 + 1.3 * star.random.powi(3));
    let dust = smoothstep(0.45, 0.9, fractal(uv, 3, 175));
    vec3(0.01, 0.01, 0.02) + dust * vec3(0.08, 0.07, 0.13) + glow * vec3(0.95, 0.95, 1.0)
}
