//! Measures how much each number changes the image, by nudging it and drawing again.

use glam::Vec3;
use rayon::prelude::*;
use shadepad_sketch::error::{Error, Result};

use super::explorer::{Explorer, MAX_READ_PIXELS};
use super::frame_reader::View;
use super::literal_groups;
use super::number::{Nudge, Number};
use super::pixels::{Pixels, area, root_mean_square};
use super::variant::{Variant, VariantCompiler};
use crate::render::Region;

const PIXELS_FOR_RANKING: u32 = 48 * 27;
const PIXELS_FOR_MASK: u32 = 192 * 108;
/// A number may cost a run of the compiler.
const MAX_NUMBERS: usize = 10_000;
/// So many numbers are compiled in parallel, and then drawn.
const BATCH: usize = literal_groups::MAX_LITERALS;
/// A smaller change can come from rounding alone.
const NO_EFFECT: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Influence {
    pub number: Number,
    pub value: Vec<f64>,
    /// The root mean square change of the pixels, from 0 to 1, for the component that changes them most.
    pub change: f64,
    /// The change of the pixels' mean colour, times its share of `change`. A number that moves details around or seeds
    /// noise shifts the mean too, but changes single pixels far more.
    pub tint: f64,
}

/// The numbers that have an effect, with the strongest first.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    pub numbers: Vec<Influence>,
    /// The fraction of the sketch's numbers that have been tried.
    pub progress: f32,
    /// The region's mean colour.
    pub color: Vec3,
}

/// How much a number affects each pixel, from 0 to 1. The top row is first.
#[derive(Clone, Debug)]
pub struct Mask {
    pub size: [u32; 2],
    pub weights: Vec<f32>,
}

/// Ranks all numbers by their influence on a region. `report` is given the ranking as it grows.
pub fn rank(explorer: &mut Explorer, region: Region, report: &mut dyn FnMut(&Ranking)) -> Result<Ranking> {
    let numbers = Number::all(explorer.plan());
    if numbers.len() > MAX_NUMBERS {
        return Err(Error::new(format!("the sketch has {} numbers, beyond the limit of {MAX_NUMBERS}", numbers.len())));
    }
    let is_small = area(explorer.input().screen) <= MAX_READ_PIXELS.into();
    let view = if is_small { explorer.true_view(region) } else { explorer.view(region, PIXELS_FOR_RANKING)? };
    let unchanged = explorer.draw(&explorer.unchanged(), view)?;

    // A switch waits for the driver, so each is a batch of its own.
    let plan = explorer.plan().clone();
    let is_switch = |it: &Number| matches!(it, Number::Control(name) if plan.controls[name].selects_code());
    let (others, switches) = numbers.split_at(numbers.partition_point(|number| !is_switch(number)));
    let (mut ranking, mut done) = (Ranking { color: unchanged.mean(), ..Ranking::default() }, 0);
    for batch in others.chunks(BATCH).chain(switches.chunks(1)) {
        ranking.numbers.extend(measure(explorer, batch, view, &unchanged)?);
        ranking.numbers.sort_by(|a, b| b.change.total_cmp(&a.change));
        done += batch.len();
        ranking.progress = done as f32 / numbers.len() as f32;
        report(&ranking);
    }
    Ok(Ranking { progress: 1.0, ..ranking })
}

/// The influence of those numbers that have any.
fn measure(explorer: &mut Explorer, numbers: &[Number], view: View, unchanged: &Pixels) -> Result<Vec<Influence>> {
    let unmeasured = |number: &Number| Influence {
        number: number.clone(),
        value: value_of(explorer, number),
        change: 0.0,
        tint: 0.0,
    };
    let (mut untried, mut found, mean) = (Vec::from_iter(numbers.iter().map(unmeasured)), Vec::new(), unchanged.mean());
    // A number at a threshold or at the end of a clamp has an effect in only one direction.
    for is_away in [false, true] {
        let (owners, variants) = nudged_variants(explorer, untried.iter().map(|it| &it.number), is_away)?;
        for (owner, image) in owners.into_iter().zip(explorer.draw_all(&variants, view)?) {
            let (Some(image), influence) = (image, &mut untried[owner]) else { continue };
            let (change, shift) = (image.difference(unchanged), root_mean_square([image.mean() - mean].into_iter()));
            influence.change = influence.change.max(change);
            influence.tint = influence.tint.max(shift * shift / change.max(NO_EFFECT));
        }
        found.extend(untried.extract_if(.., |influence| influence.change > NO_EFFECT));
    }
    Ok(found)
}

/// Shows where in the whole image a number has an effect.
pub fn affected_pixels(explorer: &mut Explorer, number: &Number) -> Result<Mask> {
    /// A change that is too small to see is not made to look strong.
    const FAINTEST_PEAK: f32 = 0.005;
    let view = explorer.view(Region::WHOLE, PIXELS_FOR_MASK)?;
    let unchanged = explorer.draw(&explorer.unchanged(), view)?;
    let mut weights = vec![0.0_f32; unchanged.colors.len()];
    for is_away in [false, true] {
        let (_, variants) = nudged_variants(explorer, [number], is_away)?;
        for image in explorer.draw_all(&variants, view)?.into_iter().flatten() {
            for (weight, (&before, after)) in weights.iter_mut().zip(unchanged.colors.iter().zip(image.colors)) {
                *weight = weight.max((after - before).abs().max_element());
            }
        }
    }
    // The scale is that of the typical affected pixel, as a few at hard edges change far more than all others.
    let mut affected = Vec::from_iter(weights.iter().copied().filter(|&weight| f64::from(weight) > NO_EFFECT));
    affected.sort_by(f32::total_cmp);
    let peak = affected.get(affected.len() * 3 / 4).map_or(1.0, |peak| peak.max(FAINTEST_PEAK));
    Ok(Mask { size: unchanged.size, weights: weights.into_iter().map(|weight| (weight / peak).min(1.0)).collect() })
}

fn value_of(explorer: &Explorer, number: &Number) -> Vec<f64> {
    match number {
        Number::Control(name) => {
            explorer.plan().control(name).map(|it| explorer.input().controls.value(it).to_vec()).unwrap_or_default()
        }
        Number::Literal(literal) => vec![literal.value],
    }
}

/// A variant for each nudge of each number, and the index of the number that each is for.
fn nudged_variants<'a>(
    explorer: &mut Explorer,
    numbers: impl IntoIterator<Item = &'a Number>,
    is_away: bool,
) -> Result<(Vec<usize>, Vec<Option<Variant>>)> {
    let plan = explorer.plan().clone();
    let mut nudges = Vec::new();
    for (index, number) in numbers.into_iter().enumerate() {
        nudges.extend(number.nudges(&plan, &value_of(explorer, number), is_away).into_iter().map(|it| (index, it)));
    }
    let compiler = explorer.compiler()?;
    // Integers often decide the shape of the code, and one such change would spoil a whole group.
    let floats = nudges.iter().enumerate().filter_map(|(at, (_, nudge))| match nudge {
        Nudge::Literal { texts, float } => Some((at, ((*float)?, texts.first()?))),
        Nudge::Control(..) => None,
    });
    let (places, changes): (Vec<_>, Vec<_>) = floats.unzip();
    let mut known = vec![None; nudges.len()];
    for (at, variant) in places.into_iter().zip(literal_groups::variants(&compiler, &changes)) {
        known[at] = variant;
    }
    let nudges = nudges.into_par_iter().zip(known);
    Ok(nudges.map(|((index, nudge), known)| (index, known.or_else(|| compile(&compiler, nudge)))).unzip())
}

/// `None` if there is nothing to draw, as for a literal in code that never runs.
fn compile(compiler: &VariantCompiler, nudge: Nudge) -> Option<Variant> {
    match nudge {
        Nudge::Control(control, numbers) => {
            let mut controls = compiler.controls.clone();
            controls.override_with(control, numbers);
            compiler.with_controls(controls)
        }
        Nudge::Literal { texts, .. } => {
            let variant = texts.iter().find_map(|text| compiler.with_literals(std::slice::from_ref(text)))?;
            variant.numbers.as_ref().is_some_and(|numbers| !numbers.is_empty()).then_some(variant)
        }
    }
}
