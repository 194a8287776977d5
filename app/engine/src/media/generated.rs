//! Generated images: the test pattern, noise, and stand-ins for missing stock media.

use glam::{Vec2, Vec3, vec2, vec3};
use image::{Rgba, RgbaImage};
use shadepad_sketch::model::Generated;
use shaderc_core::reflect::ViewDimension;

use super::noise::{fractal, hash, smoothstep, unit};
use super::{cube, font, materials};

const VOLUME_SIDE: u32 = 32;

pub(crate) fn layers(what: Generated, shape: ViewDimension) -> Vec<RgbaImage> {
    match (shape, what) {
        (ViewDimension::D2 | ViewDimension::D2Array, _) | (ViewDimension::D3, Generated::Nothing) => {
            vec![flat_image(what)]
        }
        (ViewDimension::D3, _) => (0..VOLUME_SIDE).map(|z| slice(what, z)).collect(),
        (ViewDimension::Cube | ViewDimension::CubeArray, _) => (0..6).map(|index| face(what, index)).collect(),
    }
}

/// What a `sampler2D` gets, with its top row first.
pub fn flat_image(what: Generated) -> RgbaImage {
    match what {
        Generated::TestPattern => paint(256, 256, test_pattern),
        Generated::Nothing => paint(1, 1, |_| Vec3::ZERO),
        Generated::Noise => noise(256),
        Generated::SmallNoise => noise(64),
        Generated::BlueNoise => blue_noise(1024),
        Generated::Bayer => RgbaImage::from_fn(8, 8, bayer),
        Generated::Font => font::sheet(),
        Generated::Stone => paint(256, 256, materials::stone),
        Generated::Wood => paint(256, 256, materials::wood),
        Generated::Rust => paint(256, 256, materials::rust),
        Generated::RockTiles => paint(256, 256, materials::rock_tiles),
        Generated::Pebbles => paint(256, 256, materials::pebbles),
        Generated::Lichen => paint(256, 256, materials::lichen),
        Generated::Organic => paint(256, 256, materials::organic),
        Generated::Stars => paint(512, 512, materials::stars),
        Generated::Forest => paint(512, 256, |uv| forest(uv.x, 2.0 * uv.y - 1.0)),
        Generated::Landscape => landscape_image([512, 288]),
        // Images are made with their top row first, which here is the waveform.
        Generated::Silence => RgbaImage::from_fn(512, 2, |_, y| Rgba([if y == 0 { 128 } else { 0 }, 0, 0, 255])),
    }
}

/// [`Generated::Landscape`] at any size.
pub fn landscape_image([width, height]: [u32; 2]) -> RgbaImage {
    paint(width, height, |uv| landscape(0.3 * uv.x + 0.35, uv.y - 0.4))
}

fn slice(what: Generated, z: u32) -> RgbaImage {
    match what {
        Generated::TestPattern => {
            paint(VOLUME_SIDE, VOLUME_SIDE, |uv| uv.extend((z as f32 + 0.5) / VOLUME_SIDE as f32))
        }
        _ => RgbaImage::from_fn(VOLUME_SIDE, VOLUME_SIDE, |x, y| Rgba(hash(x, y, z).to_le_bytes())),
    }
}

fn face(what: Generated, index: usize) -> RgbaImage {
    const SIDE: u32 = 128;
    let surroundings = |color: fn(f32, f32) -> Vec3, stretch: f32| {
        RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let direction = cube::direction(index, x, y, SIDE);
            opaque(color(0.5 + direction.x.atan2(-direction.z) / std::f32::consts::TAU, stretch * direction.y))
        })
    };
    match what {
        Generated::Landscape => surroundings(landscape, 0.7),
        Generated::Forest => surroundings(forest, 1.0),
        Generated::Silence => flat_image(Generated::Nothing),
        _ => flat_image(what),
    }
}

/// `color` is given coordinates from 0 to 1, with y up.
fn paint(width: u32, height: u32, color: impl Fn(Vec2) -> Vec3) -> RgbaImage {
    let size = vec2(width as f32, height as f32);
    RgbaImage::from_fn(width, height, |x, y| opaque(color((vec2(x as f32, (height - 1 - y) as f32) + 0.5) / size)))
}

fn opaque(color: Vec3) -> Rgba<u8> {
    Rgba(color.extend(1.0).to_array().map(|value| (value * 255.0).round() as u8))
}

/// Red grows with u and green with v, so the pattern shows which way up it is. The ring shows stretching.
fn test_pattern(uv: Vec2) -> Vec3 {
    let cell = (uv * 8.0).floor();
    let tint = ((cell + 0.5) / 8.0).extend(0.75 - (cell.x + cell.y) / 28.0);
    let shade = if (cell.x + cell.y) % 2.0 == 0.0 { 1.0 } else { 0.7 };
    let ring = smoothstep(0.012, 0.006, (uv.distance(Vec2::splat(0.5)) - 0.375).abs());
    (0.12 + 0.85 * tint * shade).lerp(Vec3::ONE, ring)
}

/// Green and alpha repeat red and blue 37 texels across and 17 down. Shaders rely on this to get two slices of 3D
/// noise from one lookup.
fn noise(side: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let here = hash(x, y, 0).to_le_bytes();
        let shifted = hash((x + side - 37) % side, (y + side - 17) % side, 0).to_le_bytes();
        Rgba([here[0], shifted[0], here[1], shifted[1]])
    })
}

/// Each texel is the rank of white noise among its neighbours, which is uniform but lacks low frequencies.
fn blue_noise(side: u32) -> RgbaImage {
    const TILE: u32 = 128;
    let tile = RgbaImage::from_fn(TILE, TILE, |x, y| {
        Rgba(std::array::from_fn(|channel| {
            let at = |cell: u32| hash((x + cell % 3) % TILE, (y + cell / 3) % TILE, channel as u32);
            let rank = (0..9).filter(|&cell| at(cell) < at(4)).count() as f32;
            ((rank + unit(hash(x, y, 4 + channel as u32))) / 9.0 * 256.0) as u8
        }))
    });
    RgbaImage::from_fn(side, side, |x, y| tile[(x % TILE, y % TILE)])
}

fn bayer(x: u32, y: u32) -> Rgba<u8> {
    let rank = (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1) as u8;
    Rgba([rank * 4, rank * 4, rank * 4, 255])
}

/// Ranges of hills at sunset. `azimuth` goes once around from 0 to 1, and `height` is 0 at the horizon.
fn landscape(azimuth: f32, height: f32) -> Vec3 {
    let haze = vec3(1.0, 0.72, 0.5);
    let sun = vec2((azimuth - 0.55) * 5.9, height - 0.27).length();
    let sky = haze.lerp(vec3(0.2, 0.38, 0.68), smoothstep(0.0, 0.65, height));
    let sky = sky.lerp(vec3(1.0, 0.97, 0.85), smoothstep(0.055, 0.048, sun).max(0.6 * (-7.0 * sun).exp()));
    (0..5_u8).fold(sky, |behind, range| {
        let nearness = f32::from(range) / 4.0;
        let crest = 0.14 - 0.4 * nearness
            + 0.3 * (fractal(vec2(azimuth, 0.0), 18 - 3 * u32::from(range), 10 * u32::from(range)) - 0.5);
        let ground = vec3(0.72, 0.5, 0.52).lerp(vec3(0.06, 0.12, 0.17), nearness.powf(0.75));
        let mist = 0.3 * (1.0 - nearness) * smoothstep(0.0, 0.2, crest - height);
        behind.lerp(ground.lerp(haze, mist), smoothstep(0.003, -0.003, height - crest))
    })
}

/// Trunks between leaves above and moss below. `azimuth` goes once around from 0 to 1, and `height` from -1 to 1.
fn forest(azimuth: f32, height: f32) -> Vec3 {
    let uv = vec2(azimuth, 0.25 * height + 0.5);
    let leaves = vec3(0.05, 0.14, 0.03).lerp(vec3(0.42, 0.58, 0.16), smoothstep(0.3, 0.7, fractal(uv, 40, 70)));
    let gaps = smoothstep(0.72, 0.78, fractal(uv, 28, 80) + 0.22 * height);
    let ground = vec3(0.1, 0.07, 0.04).lerp(vec3(0.3, 0.32, 0.1), fractal(uv, 32, 90));
    let behind = ground.lerp(leaves.lerp(vec3(0.85, 0.93, 1.0), gaps), smoothstep(-0.12, 0.0, height));
    let trunk = smoothstep(0.6, 0.63, fractal(vec2(azimuth, 0.0), 36, 100) - 0.2 * height.abs());
    behind.lerp(vec3(0.16, 0.11, 0.07) * (0.5 + fractal(uv, 64, 110)), trunk * smoothstep(-0.25, -0.2, height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bayer_has_each_threshold_once() {
        let mut levels: Vec<u8> = flat_image(Generated::Bayer).pixels().map(|pixel| pixel[0]).collect();
        assert_eq!(levels[..4], [0, 128, 32, 160]);
        levels.sort_unstable();
        assert!(levels.into_iter().eq((0..=255).step_by(4)));
    }

    #[test]
    fn each_material_has_its_own_colour_and_no_seam() {
        let mean = |image: &RgbaImage| {
            image.pixels().map(|it| vec3(it[0].into(), it[1].into(), it[2].into())).sum::<Vec3>()
                / (image.len() / 4) as f32
        };
        let [wood, rust, rock, stars, forest] =
            [Generated::Wood, Generated::Rust, Generated::RockTiles, Generated::Stars, Generated::Forest]
                .map(|it| mean(&flat_image(it)));
        assert!(wood.x > wood.y && wood.y > 1.3 * wood.z && rust.x > 1.2 * rust.z, "{wood} {rust}");
        assert!(rock.x < 1.4 * rock.z && stars.max_element() < 20.0 && forest.y > forest.x.max(forest.z));
        for what in [
            Generated::Wood,
            Generated::Rust,
            Generated::RockTiles,
            Generated::Pebbles,
            Generated::Lichen,
            Generated::Organic,
        ] {
            let image = flat_image(what);
            let step = |a: u32, b: u32| {
                (0..256)
                    .map(|at| {
                        u32::from(image[(a, at)][1].abs_diff(image[(b, at)][1]))
                            + u32::from(image[(at, a)][1].abs_diff(image[(at, b)][1]))
                    })
                    .sum::<u32>()
            };
            assert!(step(255, 0) <= (1..256).map(|at| step(at - 1, at)).max().unwrap(), "{what:?}");
        }
    }

    #[test]
    fn green_noise_is_red_noise_moved() {
        let noise = flat_image(Generated::Noise);
        assert!(noise.enumerate_pixels().all(|(x, y, pixel)| pixel[0] == noise[((x + 37) % 256, (y + 17) % 256)][1]));
        let mean = noise.pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>() / (256 * 256);
        assert!((125..=130).contains(&mean), "{mean}");
    }
}
