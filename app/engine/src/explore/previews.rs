//! Thumbnails of the sketch with other values, and the choice of variations that are worth showing.

use std::sync::Arc;

use fastrand::Rng;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::values::Values;
use shadepad_sketch::variation;

use super::explorer::Explorer;
use super::frame_reader::View;
use super::pixels::Pixels;
use super::variant::Variant;
use crate::render::{Region, Renderer};

const THUMBNAIL_PIXELS: u32 = 192 * 108;
/// So many random values are tried for each variation that is wanted.
const TRIES: usize = 5;
/// An image with nothing brighter than this is black.
const BLACK: f32 = 0.02;
/// An image with less contrast than this is flat, and two that differ by less are nearly the same.
const SLIGHT: f64 = 0.01;
/// The steps that a simulation takes before its first thumbnail, so that its values have had an effect.
const FIRST_STEPS: u32 = 8;

/// The sketch with other values. Its thumbnail can be drawn again and again as time passes.
pub struct Preview {
    pub values: Values,
    /// The variant, and the plan that it was compiled for.
    compiled: Option<(Arc<Plan>, Variant)>,
    /// A simulation's own state, and the steps that it has taken.
    simulation: Option<(Renderer, u32)>,
}

impl Preview {
    pub fn new(values: Values) -> Self {
        Self { values, compiled: None, simulation: None }
    }

    /// Draws the explorer's frame. A simulation goes on from the last thumbnail instead.
    pub fn draw(&mut self, explorer: &mut Explorer) -> Result<Pixels> {
        let view = View { max_pixels: THUMBNAIL_PIXELS, ..explorer.view(Region::WHOLE, THUMBNAIL_PIXELS)? };
        let (plan, controls) = (Arc::clone(explorer.plan()), explorer.controls_with(&self.values));
        let variant = match self.compiled.take() {
            Some((known, variant)) if Arc::ptr_eq(&known, &plan) => Variant { controls, ..variant },
            _ => explorer.compiler()?.with_controls(controls).ok_or_else(|| Error::new("the values do not compile"))?,
        };
        let (_, variant) = self.compiled.insert((plan, variant));
        if !explorer.has_state() {
            return explorer.draw(variant, view);
        }
        let (state, steps) = self.simulation.get_or_insert_with(|| (explorer.fork_state(), 0));
        let next = std::mem::replace(steps, (*steps + 1).max(FIRST_STEPS))..*steps;
        explorer.simulate(variant, view, state, next)
    }
}

/// Finds up to `count` variations of the named controls around the current values, and gives each to `deliver`.
pub fn variations(
    explorer: &mut Explorer,
    (unlocked, amount): (&[String], f64),
    (count, seed): (usize, u64),
    deliver: &mut dyn FnMut(Preview, &Pixels),
) -> Result<()> {
    let (plan, current) = (Arc::clone(explorer.plan()), explorer.input().controls.values.clone());
    let (mut shown, mut rng) = (vec![Preview::new(current.clone()).draw(explorer)?], Rng::with_seed(seed));
    for _ in 0..count * TRIES {
        let mut preview = Preview::new(current.clone());
        variation::vary(&mut preview.values, unlocked.iter().filter_map(|name| plan.control(name)), amount, &mut rng);
        let drawn = preview.draw(explorer);
        explorer.check_cancelled()?;
        let Ok(image) = drawn else { continue };
        // The values of a simulation may take many steps to show.
        let is_new =
            shown.iter().all(|other| image.difference(other) > if explorer.has_state() { 0.0 } else { SLIGHT });
        if is_new && !is_broken(&image, &shown[0]) {
            deliver(preview, &image);
            shown.push(image);
        }
        if shown.len() > count {
            break;
        }
    }
    Ok(())
}

/// Whether an image is black, flat or NaN, and the current one is not.
fn is_broken(image: &Pixels, current: &Pixels) -> bool {
    let defects = |image: &Pixels| [image.brightest() < BLACK, image.contrast() < SLIGHT, image.has_nan];
    defects(image).into_iter().zip(defects(current)).any(|(new, old)| new && !old)
}
