//! A rectangular part of an image, whatever its resolution.

use std::ops::Range;

use glam::Vec2;

/// The corners are fractions of the image's size, from its bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub min: Vec2,
    pub max: Vec2,
}

impl Region {
    pub const WHOLE: Self = Self { min: Vec2::ZERO, max: Vec2::ONE };

    /// The region between two corners, as far as it lies in the image.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        let [min, max] = [a.min(b), a.max(b)].map(|corner| corner.clamp(Vec2::ZERO, Vec2::ONE));
        Self { min, max }
    }

    /// One pixel of an image of `size`.
    pub fn pixel(pixel: [u32; 2], size: [u32; 2]) -> Self {
        let [corner, size] = [pixel, size].map(|pair| Vec2::from(pair.map(|number| number as f32)));
        Self::between(corner / size, (corner + 1.0) / size)
    }

    /// The columns and the rows that the region covers in an image of `size`. There is at least one of each.
    pub fn pixels(self, size: [u32; 2]) -> [Range<u32>; 2] {
        [0, 1].map(|axis| {
            let [start, end] = [self.min, self.max].map(|corner| corner[axis] * size[axis] as f32);
            let middle = (start.midpoint(end) as u32).min(size[axis].saturating_sub(1));
            (start.round() as u32).min(middle)..(end.round() as u32).max(middle + 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixel_is_itself_at_its_own_size_and_one_pixel_at_a_smaller_one() {
        for x in 0..1279 {
            assert_eq!(Region::pixel([x, 719], [1279, 720]).pixels([1279, 720]), [x..x + 1, 719..720]);
        }
        assert_eq!(Region::pixel([1279, 39], [1280, 720]).pixels([64, 36]), [63..64, 1..2]);
        assert_eq!(Region::WHOLE.pixels([5, 3]), [0..5, 0..3]);
    }
}
