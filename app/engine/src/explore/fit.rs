//! Finds the values of some controls whose image is nearest to a target.
//!
//! A hard edge has no useful derivative, so the images are compared blurred at first and then ever sharper. That finds
//! the nearest minimum. A frequency or a phase has many, so each number is then also swept over its range.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;
use rayon::prelude::*;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::values::{self, Values};
use shaderc_core::reflect::Scalar;

use super::explorer::{Explorer, MAX_READ_PIXELS};
use super::frame_reader::View;
use super::least_squares::NormalEquations;
use super::pixels::{Pixels, root_mean_square};
use crate::render::Region;

const SEARCH_PIXELS: u32 = 96 * 54;
/// Each number costs a frame in every iteration.
const MAX_NUMBERS: usize = 256;
/// From blurred to sharp: how often the images are halved, and the step of the finite differences as a fraction of a
/// number's range.
const LEVELS: [(u32, f64); 4] = [(3, 0.03), (2, 0.015), (1, 0.008), (0, 0.004)];
const MAX_ITERATIONS: usize = 8;
/// A level is done when an iteration leaves more than this fraction of the error.
const STALLED: f64 = 0.98;
/// The dampings that each iteration tries.
const DAMPINGS: [f64; 4] = [1e-5, 1e-3, 3e-2, 1.0];
const MAX_ROUNDS: usize = 6;
/// The values that a sweep tries for each number.
const SWEEP: usize = 32;
/// No further round begins after so many frames.
const MAX_FRAMES: usize = 4000;
/// An error that is about the rounding of 8 bits.
const EXACT: f64 = 0.003;

pub enum Target {
    /// It is cropped to the shape of the frame.
    Image(Pixels),
    /// The mean colour of a region.
    Color(Region, Vec3),
}

#[derive(Clone, Debug)]
pub struct Fitted {
    /// All values, with those of the free controls changed.
    pub values: Values,
    /// The root mean square difference from the target at full resolution, from 0 to 1.
    pub error: f64,
}

/// One number of a free control.
struct Parameter<'a> {
    control: &'a Control,
    index: usize,
    /// The slider's range, which sweeps cover and which steps are measured in.
    range: [f64; 2],
    /// A range that was only guessed is no limit.
    bounds: [f64; 2],
}

/// A value for each parameter.
type Point = Vec<f64>;

struct Search<'a> {
    explorer: &'a mut Explorer,
    parameters: Vec<Parameter<'a>>,
    target: &'a Target,
    view: View,
    /// The target at the size of the view's images.
    goal: Pixels,
    frames: usize,
}

/// Fits the controls that are named in `free`. `report` is given the fraction of the work that is done at least, and the
/// lowest error so far. The result is never worse than the current values.
pub fn fit(
    explorer: &mut Explorer,
    target: &Target,
    free: &[String],
    report: &mut dyn FnMut(f32, f64),
) -> Result<Fitted> {
    let plan = Arc::clone(explorer.plan());
    let (parameters, controls) = (parameters(&plan, free)?, &explorer.input().controls);
    let start = Point::from_iter(parameters.iter().map(|it| controls.value(it.control)[it.index]));
    let region = if let Target::Color(region, _) = target { *region } else { Region::WHOLE };
    let (coarse, fine) = (explorer.view(region, SEARCH_PIXELS)?, explorer.view(region, MAX_READ_PIXELS)?);
    let coarse = View { max_pixels: SEARCH_PIXELS, ..coarse };
    let full = View { max_pixels: u32::MAX, ..explorer.true_view(region) };
    let mut search = Search { explorer, parameters, target, view: full, goal: Pixels::solid(Vec3::ZERO), frames: 0 };

    let mut best = (search.error_in(full, &start)?, start.clone());
    let (mut point, mut rng) = (start, Rng::with_seed(0));
    for round in 0..MAX_ROUNDS {
        report(round as f32 / MAX_ROUNDS as f32, best.0);
        if best.0 < EXACT || search.frames > MAX_FRAMES {
            break;
        }
        search.view = coarse;
        if round > 0 {
            point = search.sweep(best.1.clone(), round, &mut rng)?;
        }
        // A sweep has found the right valley, out of which a strong blur could lead again.
        for &level in &LEVELS[if round == 0 { 0 } else { 2 }..] {
            point = search.descend(point, level, MAX_ITERATIONS)?;
        }
        if fine.screen != coarse.screen || search.explorer.has_state() {
            search.view = fine;
            point = search.descend(point, (0, 0.002), 2)?;
        }
        point = search.parameters.iter().zip(&point).map(|(parameter, &value)| parameter.rounded(value)).collect();
        let error = search.error_in(full, &point)?;
        if error < best.0 {
            best = (error, point.clone());
        }
    }
    Ok(Fitted { values: search.values_at(&best.1), error: best.0 })
}

fn parameters<'a>(plan: &'a Plan, free: &[String]) -> Result<Vec<Parameter<'a>>> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for name in free {
        let (control, element) = values::find(plan, name)?;
        if !control.is_adjustable {
            return Err(Error::new(format!("`{name}` has no control")));
        }
        let width = control.ty.components();
        let indices =
            if *name == control.name { 0..control.default.len() } else { element * width..(element + 1) * width };
        if indices.end > control.default.len() {
            return Err(Error::new(format!("`{name}` is beyond the end of `{}`", control.name)));
        }
        for index in indices {
            if !parameters.iter().any(|it| it.control.name == control.name && it.index == index) {
                parameters.push(Parameter::new(control, index));
            }
        }
    }
    match parameters.len() {
        0 => Err(Error::new("no control is free to be fitted")),
        1..=MAX_NUMBERS => Ok(parameters),
        count => Err(Error::new(format!("{count} free numbers are beyond the limit of {MAX_NUMBERS}"))),
    }
}

impl<'a> Parameter<'a> {
    fn new(control: &'a Control, index: usize) -> Self {
        let (range, default) = (control.reach(index), control.default[index]);
        let bounds = match control.ty.scalar {
            _ if control.is_choice() || !control.hints.ranges.is_empty() => range,
            _ if control.is_color() => [0.0, default.max(1.0)],
            Scalar::Uint => [0.0, u32::MAX.into()],
            _ => [f32::MIN.into(), f32::MAX.into()],
        };
        Self { control, index, range, bounds: [bounds[0].min(default), bounds[1].max(default)] }
    }

    fn width(&self) -> f64 {
        self.range[1] - self.range[0]
    }

    /// The nearest value that the number can take.
    fn allowed(&self, value: f64) -> f64 {
        let value = value.clamp(self.bounds[0], self.bounds[1]);
        if self.control.ty.scalar == Scalar::Float { value } else { value.round() }
    }

    /// The value to about a ten-thousandth of the range, or of itself on a logarithmic one, since it may end up in the source.
    fn rounded(&self, value: f64) -> f64 {
        let size = if self.control.hints.is_logarithmic { value.abs() } else { self.width().abs() };
        let scale = 10_f64.powf(4.0 - size.log10().floor());
        if scale.is_normal() { self.allowed((value * scale).round() / scale) } else { value }
    }

    /// A value that lies a fraction of the range away, on whichever side has room.
    fn neighbour(&self, value: f64, fraction: f64) -> f64 {
        let step = (fraction * self.width()).max(if self.control.ty.scalar == Scalar::Float { 0.0 } else { 1.0 });
        self.allowed(if value + step <= self.bounds[1] { value + step } else { value - step })
    }
}

impl Search<'_> {
    fn values_at(&self, point: &[f64]) -> Values {
        let controls = &self.explorer.input().controls;
        let mut values = controls.values.clone();
        for Parameter { control, .. } in &self.parameters {
            values.set(control, controls.value(control).into());
        }
        for (Parameter { control, index, .. }, &value) in self.parameters.iter().zip(point) {
            let mut numbers = values.get(control).to_vec();
            numbers[*index] = value;
            values.set(control, numbers);
        }
        values
    }

    /// For each point, the differences from the target after so many halvings. `None` where it cannot be drawn.
    fn residuals(&mut self, points: &[Point], halvings: u32) -> Result<Vec<Option<Vec<Vec3>>>> {
        let controls_at = |point: &Point| {
            let mut controls = self.explorer.controls_with(&self.values_at(point));
            controls.overridden.extend(self.parameters.iter().map(|parameter| parameter.control.name.clone()));
            controls
        };
        let all = Vec::from_iter(points.iter().map(controls_at));
        let compiler = self.explorer.compiler()?;
        let variants: Vec<_> = all.into_par_iter().map(|controls| compiler.with_controls(controls)).collect();
        let images = self.explorer.draw_all(&variants, self.view)?;
        self.frames += points.len();
        Ok(images.into_iter().map(|image| Some(self.difference(image?, halvings))).collect())
    }

    fn difference(&mut self, mut image: Pixels, halvings: u32) -> Vec<Vec3> {
        match self.target {
            Target::Color(_, color) => return vec![image.mean() - *color],
            Target::Image(target) if self.goal.size != image.size || self.goal.colors.len() == 1 => {
                self.goal = target.cropped_like(self.explorer.input().screen).resized(image.size);
            }
            Target::Image(_) => {}
        }
        for (color, goal) in image.colors.iter_mut().zip(&self.goal.colors) {
            *color -= *goal;
        }
        (0..halvings).fold(image, |image, _| image.halved()).colors
    }

    fn error_in(&mut self, view: View, point: &Point) -> Result<f64> {
        self.view = view;
        Ok(error_of(&self.residuals(std::slice::from_ref(point), 0)?[0]))
    }

    /// The best of some points, with its residuals.
    fn best_of(&mut self, points: Vec<Point>, halvings: u32) -> Result<Option<(Point, Vec<Vec3>)>> {
        let residuals = self.residuals(&points, halvings)?;
        let drawn = points.into_iter().zip(residuals).map(|(point, it)| (error_of(&it), point, it));
        Ok(drawn.min_by(|a, b| a.0.total_cmp(&b.0)).and_then(|(_, point, residuals)| Some((point, residuals?))))
    }

    /// Goes downhill by the Levenberg-Marquardt method, at one level of blur.
    fn descend(&mut self, start: Point, (halvings, step): (u32, f64), iterations: usize) -> Result<Point> {
        let Some((mut point, mut residuals)) = self.best_of(vec![start.clone()], halvings)? else { return Ok(start) };
        for _ in 0..iterations {
            let error = root_mean_square(residuals.iter().copied());
            let equations = NormalEquations::new(&self.derivatives(&point, &residuals, halvings, step)?, &residuals);
            let moved = |damping| {
                let steps = self.parameters.iter().zip(&point).zip(equations.step(damping));
                steps.map(|((it, value), step)| it.allowed(value + step.clamp(-0.5, 0.5) * it.width())).collect()
            };
            let Some(next) = self.best_of(DAMPINGS.map(moved).into(), halvings)? else { break };
            let new_error = root_mean_square(next.1.iter().copied());
            if new_error < error {
                (point, residuals) = next;
            }
            if new_error > STALLED * error || new_error < EXACT / 8.0 {
                break;
            }
        }
        Ok(point)
    }

    /// The derivatives of the residuals by each parameter, in units of its range.
    fn derivatives(&mut self, point: &Point, residuals: &[Vec3], halvings: u32, step: f64) -> Result<Vec<Vec<Vec3>>> {
        let neighbours = Vec::from_iter(self.parameters.iter().enumerate().map(|(index, parameter)| {
            let mut neighbour = point.clone();
            neighbour[index] = parameter.neighbour(point[index], step);
            neighbour
        }));
        let columns = self.residuals(&neighbours, halvings)?.into_iter().enumerate().map(|(index, moved)| {
            let distance = ((neighbours[index][index] - point[index]) / self.parameters[index].width()) as f32;
            match moved {
                Some(moved) if distance.is_normal() => {
                    moved.iter().zip(residuals).map(|(&after, &before)| (after - before) / distance).collect()
                }
                _ => vec![Vec3::ZERO; residuals.len()],
            }
        });
        Ok(columns.collect())
    }

    /// Moves each number in turn to the best of many values. Every other round looks more closely, near the current one.
    fn sweep(&mut self, mut point: Point, round: usize, rng: &mut Rng) -> Result<Point> {
        for index in 0..point.len() {
            let parameter = &self.parameters[index];
            // A colour has only one minimum.
            if parameter.control.is_color() || self.frames > 2 * MAX_FRAMES {
                continue;
            }
            let reach = 0.25 * parameter.width();
            let [low, high] =
                if round % 2 == 1 { [point[index] - reach, point[index] + reach] } else { parameter.range };
            let offset = rng.f64();
            let spread = (0..SWEEP).map(|step| low + (high - low) * (step as f64 + offset) / SWEEP as f64);
            let mut values = Vec::from_iter(spread.map(|value| parameter.allowed(value)));
            values.dedup();
            let with = |value| {
                Point::from_iter(point.iter().enumerate().map(|(at, &old)| if at == index { value } else { old }))
            };
            let points = [point[index]].into_iter().chain(values).map(with).collect();
            if let Some((best, _)) = self.best_of(points, 1)? {
                point = best;
            }
        }
        Ok(point)
    }
}

fn error_of(residuals: &Option<Vec<Vec3>>) -> f64 {
    residuals.as_ref().map_or(1.0, |residuals| root_mean_square(residuals.iter().copied()))
}
