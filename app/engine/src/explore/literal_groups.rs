//! Finds the live numbers of many changed literals with a few runs of the compiler, and not one for each.
//!
//! Each literal is changed in its own four of eight runs. A live number that has the literal's value, and changes in
//! exactly those runs, is that literal.

use rayon::prelude::*;
use shaderc_core::Replacement;

use super::variant::{Variant, VariantCompiler};

const RUNS: u32 = 8;
/// The number of ways to choose four of the runs.
pub(super) const MAX_LITERALS: usize = 70;

/// By pass, the content of a buffer of live numbers.
type Numbers = Vec<(usize, Vec<u8>)>;

/// For each literal, given by its value and its change, the variant with only that change. `None` if it has to be compiled
/// by itself, as when it is folded with other numbers.
pub(super) fn variants(compiler: &VariantCompiler, literals: &[(f64, &Replacement)]) -> Vec<Option<Variant>> {
    let pays = (2 * RUNS as usize..=MAX_LITERALS).contains(&literals.len());
    let found = if pays { numbers_of_each(compiler, literals) } else { None };
    let variant = |numbers: Numbers| {
        (!numbers.is_empty()).then(|| Variant { controls: compiler.controls.clone(), numbers: Some(numbers) })
    };
    found.unwrap_or_else(|| vec![Numbers::new(); literals.len()]).into_iter().map(variant).collect()
}

/// `None` if any of the changes alters the code.
fn numbers_of_each(compiler: &VariantCompiler, literals: &[(f64, &Replacement)]) -> Option<Vec<Numbers>> {
    // The bits of a literal's mask are the runs that change it.
    let masks = Vec::from_iter((0..1_u32 << RUNS).filter(|mask| mask.count_ones() == RUNS / 2).take(literals.len()));
    let compile = |run: u32| {
        let changed = literals.iter().zip(&masks).filter(|(_, mask)| *mask >> run & 1 == 1);
        compiler.with_literals(&Vec::from_iter(changed.map(|((_, change), _)| (*change).clone())))?.numbers
    };
    let runs: Vec<Numbers> = (0..RUNS).into_par_iter().map(compile).collect::<Option<_>>()?;

    let (mut found, mut folded) = (vec![Numbers::new(); literals.len()], Vec::new());
    for (index, pass) in compiler.plan.passes().iter().enumerate() {
        let Some(old) = pass.program.live.as_ref().map(|live| &live.numbers) else { continue };
        let buffers = runs.iter().map(|run| run.iter().find(|it| it.0 == index).map_or(old, |it| &it.1));
        let buffers = Vec::from_iter(buffers.map(|buffer| buffer.as_chunks::<4>().0));
        for (slot, word) in old.as_chunks::<4>().0.iter().enumerate() {
            let changes = (0..RUNS).zip(&buffers).map(|(run, words)| (run, words[slot])).filter(|(_, new)| new != word);
            let Some((_, new)) = changes.clone().next() else { continue };
            let mask = changes.clone().fold(0, |mask, (run, _)| mask | 1 << run);
            let is_literal = |&owner: &usize| f32::from_le_bytes(*word).abs() == literals[owner].0 as f32;
            let owner = masks.iter().position(|&it| it == mask).filter(is_literal);
            let is_alike_in_every_run = changes.clone().all(|(_, other)| other == new);
            let (Some(owner), true) = (owner, is_alike_in_every_run) else {
                folded.push(mask);
                continue;
            };
            if found[owner].last().is_none_or(|(last, _)| *last != index) {
                found[owner].push((index, old.clone()));
            }
            found[owner].last_mut()?.1.as_chunks_mut().0[slot] = new;
        }
    }
    for (numbers, mask) in found.iter_mut().zip(masks) {
        if folded.iter().any(|changed| changed & mask == mask) {
            numbers.clear();
        }
    }
    Some(found)
}
