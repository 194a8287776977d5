//! Bounds on the work of one pass. They lie far above real use, and are there to refuse a typo at once.

use super::linked_pass::LinkedPass;
use crate::error::{Error, Result};
use crate::model::{Formula, Geometry};

/// The most warnings of one kind. Nobody reads more, and each costs a search for a likely spelling.
pub(super) const MAX_WARNINGS: usize = 100;
/// The vertices of all instances together.
const MAX_VERTICES: u64 = 1 << 30;
const MAX_INVOCATIONS: u64 = 1 << 30;
/// Repetitions times layers.
const MAX_RUNS: u64 = 1 << 16;

pub fn check_vertices(vertices: u32, instances: u32) -> Result<()> {
    if u64::from(vertices) * u64::from(instances) <= MAX_VERTICES {
        return Ok(());
    }
    let what = match instances {
        1 => format!("{vertices} vertices"),
        _ => format!("{instances} instances of {vertices} vertices"),
    };
    Err(Error::new(format!("{what} are beyond the limit of {MAX_VERTICES} vertices for one pass")))
}

pub fn check_invocations([x, y, z]: [u32; 3]) -> Result<()> {
    if (u64::from(x) * u64::from(y)).saturating_mul(z.into()) <= MAX_INVOCATIONS {
        return Ok(());
    }
    Err(Error::new(format!("{x}x{y}x{z} invocations are beyond the limit of {MAX_INVOCATIONS} for one pass")))
}

pub fn check_runs(repetitions: u32, layers: u32) -> Result<()> {
    if u64::from(repetitions) * u64::from(layers) <= MAX_RUNS {
        return Ok(());
    }
    let message = format!("{repetitions} repetitions of {layers} layers are beyond the limit of {MAX_RUNS} draws");
    Err(Error::new(message))
}

/// Checks the counts that are plain numbers. Formulas and meshes are checked when the pass runs.
pub(super) fn check_constants(pass: &LinkedPass) -> Result<()> {
    let Some(draw) = pass.desc.draw() else { return Ok(()) };
    let constant = |count: &Formula| if let Formula::Number(number) = count { *number as u32 } else { 1 };
    let vertices = if let Geometry::Vertices(count) = &draw.geometry { constant(count) } else { 3 };
    check_vertices(vertices, constant(&draw.instances)).map_err(|error| error.at(pass.origin()))
}
