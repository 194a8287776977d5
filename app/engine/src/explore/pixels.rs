//! Small images as the screen would show them, and the measures by which they are compared.

use std::path::Path;

use glam::Vec3;
use image::Rgba32FImage;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::Files;

use crate::media::Layers;

/// The longest side of a reference image.
const MAX_SIDE: u32 = 16_384;

/// Colours from 0 to 1, with the top row first.
#[derive(Clone, Debug)]
pub struct Pixels {
    pub size: [u32; 2],
    pub colors: Vec<Vec3>,
    /// Some pixel was NaN, and is black here.
    pub has_nan: bool,
}

impl Pixels {
    /// With `is_transparent`, the image is laid over black.
    pub(super) fn new(image: &Rgba32FImage, is_transparent: bool) -> Self {
        let shown = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) };
        let colors = image.pixels().map(|pixel| {
            let [red, green, blue, alpha] = pixel.0.map(shown);
            Vec3::new(red, green, blue) * if is_transparent { alpha } else { 1.0 }
        });
        let has_nan = image.pixels().any(|pixel| pixel.0[..3].iter().any(|value| value.is_nan()));
        Self { size: image.dimensions().into(), colors: colors.collect(), has_nan }
    }

    /// Reads an image file.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(&Layers::read_flat(path, &mut Files::default(), MAX_SIDE)?, true))
    }

    pub(super) fn solid(color: Vec3) -> Self {
        Self { size: [1, 1], colors: vec![color], has_nan: false }
    }

    fn at(&self, x: u32, y: u32) -> Vec3 {
        self.colors[y as usize * self.size[0] as usize + x as usize]
    }

    fn from_fn(size: [u32; 2], color: impl Fn(u32, u32) -> Vec3) -> Self {
        let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        Self { size, colors: places.map(|(x, y)| color(x, y)).collect(), has_nan: false }
    }

    /// Each new pixel is the mean of those that it covers.
    pub(super) fn resized(&self, size: [u32; 2]) -> Self {
        let covered = |axis: usize, index: u32| {
            let edge =
                |index: u32| (f64::from(index) * f64::from(self.size[axis]) / f64::from(size[axis])).round() as u32;
            let start = edge(index).min(self.size[axis] - 1);
            start..edge(index + 1).max(start + 1)
        };
        Self::from_fn(size, |x, y| {
            let (columns, rows) = (covered(0, x), covered(1, y));
            let count = (columns.len() * rows.len()) as f32;
            rows.map(|y| columns.clone().map(|x| self.at(x, y)).sum::<Vec3>()).sum::<Vec3>() / count
        })
    }

    /// The largest part around the centre that has the shape of `size`.
    pub(super) fn cropped_like(&self, size: [u32; 2]) -> Self {
        let scale = |axis: usize| f64::from(self.size[axis]) / f64::from(size[axis]);
        let kept = size.map(|side| ((f64::from(side) * scale(0).min(scale(1))).round() as u32).max(1));
        let [left, top] = [0, 1].map(|axis| self.size[axis].saturating_sub(kept[axis]) / 2);
        Self::from_fn(kept, |x, y| self.at(left + x, top + y))
    }

    /// The next level of a Gaussian pyramid: blurred, and half as large.
    pub(super) fn halved(&self) -> Self {
        const WEIGHTS: [f32; 4] = [0.125, 0.375, 0.375, 0.125];
        let taps = |axis: usize, index: u32| {
            (0..4)
                .zip(WEIGHTS)
                .map(move |(tap, weight)| ((2 * index + tap).saturating_sub(1).min(self.size[axis] - 1), weight))
        };
        Self::from_fn(self.size.map(|side| side.div_ceil(2)), |x, y| {
            let row = |y| taps(0, x).map(|(x, weight)| weight * self.at(x, y)).sum::<Vec3>();
            taps(1, y).map(|(y, weight)| weight * row(y)).sum()
        })
    }

    pub fn mean(&self) -> Vec3 {
        let sum = |channel: usize| self.colors.iter().map(|color| f64::from(color[channel])).sum::<f64>();
        Vec3::from([0, 1, 2].map(|channel| (sum(channel) / self.colors.len() as f64) as f32))
    }

    /// The root mean square of the differences in all channels, from 0 to 1. The sizes must be the same.
    pub(super) fn difference(&self, other: &Self) -> f64 {
        root_mean_square(self.colors.iter().zip(&other.colors).map(|(&a, &b)| a - b))
    }

    /// How far the pixels lie from their mean, by the same measure.
    pub(super) fn contrast(&self) -> f64 {
        let mean = self.mean();
        root_mean_square(self.colors.iter().map(|&color| color - mean))
    }

    pub(super) fn brightest(&self) -> f32 {
        self.colors.iter().map(|color| color.max_element()).fold(0.0, f32::max)
    }
}

pub(super) fn root_mean_square(differences: impl ExactSizeIterator<Item = Vec3>) -> f64 {
    let count = 3 * differences.len();
    (differences.map(|difference| f64::from(difference.length_squared())).sum::<f64>() / count as f64).sqrt()
}

/// The largest size of the same shape that has no more than about so many pixels.
pub(super) fn shrunk(size: [u32; 2], pixels: u32) -> [u32; 2] {
    scaled(size, (f64::from(pixels) / area(size)).sqrt())
}

/// A scale above 1 counts as 1.
pub(super) fn scaled(size: [u32; 2], scale: f64) -> [u32; 2] {
    size.map(|side| ((f64::from(side) * scale.min(1.0)).round() as u32).max(1))
}

pub(super) fn area([width, height]: [u32; 2]) -> f64 {
    f64::from(width) * f64::from(height)
}
