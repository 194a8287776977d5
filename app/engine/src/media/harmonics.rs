//! The light that a cube map casts on a matte surface, as nine spherical harmonics.

use glam::Vec3;

use super::cube;

/// The harmonics are as bright as glslViewer's, which shaders expect. An exact projection would have 4π here.
const GAIN: f32 = 70.5;

/// Red, green and blue for each harmonic. `texels` has the six faces, each `side` texels wide.
pub(super) fn of_cube(texels: &[[f32; 4]], side: u32) -> Vec<f32> {
    let (mut sums, mut total) = ([[0.0_f64; 3]; 9], 0.0);
    for (index, texel) in (0..).zip(texels) {
        let direction = cube::direction((index / (side * side)) as usize, index % side, index / side % side, side);
        let solid_angle = direction.abs().max_element().powi(3);
        for (color, weight) in sums.iter_mut().zip(irradiance_basis(direction)) {
            for (sum, channel) in color.iter_mut().zip(texel) {
                *sum += f64::from(channel * weight * solid_angle);
            }
        }
        total += f64::from(solid_angle);
    }
    sums.as_flattened().iter().map(|sum| GAIN * (sum / total) as f32).collect()
}

/// The real harmonics of bands 0 to 2, each times its band's share of a clamped cosine.
fn irradiance_basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    let (linear, quadratic) = (0.488_603 * 2.0 / 3.0, 1.092_548 / 4.0);
    let [zonal, sectoral] = [0.315_392 * (3.0 * z * z - 1.0) / 4.0, 0.546_274 * (x * x - y * y) / 4.0];
    [
        0.282_095,
        -linear * y,
        linear * z,
        -linear * x,
        quadratic * x * y,
        -quadratic * y * z,
        zonal,
        -quadratic * x * z,
        sectoral,
    ]
}
