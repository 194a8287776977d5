//! A stroke font, drawn as a sheet of 16 by 16 distance fields.

use glam::{Vec2, vec2};
use image::{Rgba, RgbaImage};

/// The side of one character's cell, in texels.
const CELL: u32 = 64;
/// In cells.
const STROKE_RADIUS: f32 = 0.036;

/// The characters from `!` to `~`. Strokes are set apart by spaces, and each pair of digits is a point: x from 0 to 4
/// and y from 0 to 8, with the baseline at 2 and small letters up to 6.
#[rustfmt::skip]
const GLYPHS: [&str; 94] = [
    "2824 2222", "1816 3836", "1812 3832 0646 0444", "473818070615354443321203 2821", "0248 0717 3343",
    "421617283736040312223444", "2826", "38262432", "18262412", "2723 0644 0446", "2723 0545", "232211", "0545", "2222",
    "0248", "120307183847433212 1337", "172822 1232", "07183847460242", "07183847463525 354443321203", "32380444",
    "480805354443321203", "38180703123243443505", "084812", "15060718384746351504031232434435", "12324347381807061545",
    "2626 2222", "2626 232211", "470543", "0646 0444", "074503", "07183847462524 2222", "421203071838474424252646",
    "022842 1434", "02083847463505 3544433202", "4738180703123243", "02082846442202", "48080242 0535", "480802 0535",
    "47381807031232434525", "0802 4842 0545", "1838 2822 1232", "4843321203", "0802 4804 1542", "080242", "0208254842",
    "02084248", "120307183847433212", "02083847463505", "120307183847433212 2441", "02083847463505 2542",
    "473818070615354443321203", "0848 2822", "080312324348", "082248", "0812253248", "0842 0248", "082548 2522",
    "08480242", "38181232", "0842", "18383212", "062846", "0141", "1827", "16364542 441403123243", "0802 063645433202",
    "4536160503123243", "4842 461605031242", "044445361605031242", "48382722 0646", "4641301001 461605031242",
    "0802 0516364542", "162622 1232 2828", "2636312010 3838", "0802 3603 1442", "1828233242", "0206164542 2622",
    "0602 0516364542", "120305163645433212", "0600 063645433202", "4640 461605031242", "1612 14263645",
    "4616051434433202", "1813223242 0636", "0603123243 4642", "062246", "0612243246", "0642 0246", "0622 461000",
    "06460242", "38272615242332", "2821", "18272635242312", "05163445",
];

/// Red is coverage, green and blue the gradient of the distance, and alpha the distance, which is a half at the edge.
pub(crate) fn sheet() -> RgbaImage {
    let mut sheet = RgbaImage::from_pixel(16 * CELL, 16 * CELL, Rgba([0, 128, 128, 255]));
    for (glyph, code) in GLYPHS.iter().zip(u32::from('!')..) {
        let segments = segments(glyph);
        for (x, y) in (0..CELL * CELL).map(|texel| (texel % CELL, texel / CELL)) {
            let point = (vec2(x as f32, (CELL - 1 - y) as f32) + 0.5) / CELL as f32;
            sheet[(code % 16 * CELL + x, code / 16 * CELL + y)] = texel(point, &segments);
        }
    }
    sheet
}

fn segments(glyph: &str) -> Vec<[Vec2; 2]> {
    let point = |digits: &[u8]| {
        vec2(0.34, 0.11) + vec2((digits[0] - b'0').into(), (digits[1] - b'0').into()) * vec2(0.08, 0.085)
    };
    let stroke = |stroke: &'_ str| -> Vec<_> {
        stroke.as_bytes().windows(4).step_by(2).map(|ends| [point(ends), point(&ends[2..])]).collect()
    };
    glyph.split(' ').flat_map(stroke).collect()
}

fn texel(point: Vec2, segments: &[[Vec2; 2]]) -> Rgba<u8> {
    let away = |&[from, to]: &[Vec2; 2]| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
        point - from.lerp(to, along.clamp(0.0, 1.0))
    };
    let nearest = segments.iter().map(away).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let offset = nearest.unwrap_or(Vec2::ONE);
    let (distance, gradient) = (offset.length() - STROKE_RADIUS, offset.normalize_or_zero());
    let values = [0.5 - distance * CELL as f32, 0.5 + 0.5 * gradient.x, 0.5 - 0.5 * gradient.y, 0.5 + distance];
    Rgba(values.map(|value| (value * 255.0).round() as u8))
}
