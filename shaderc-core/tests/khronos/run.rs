//! Judges a case.

use shaderc_core::{Rules, Version};

use super::slots::{POSITION, Variant, attribute_name, variants};
use super::{Case, Expect};
use crate::harness::glsl::{Compiled, Glsl};
use crate::harness::gpu::{Gpu, Inputs, Target};

const TOLERANCE: f64 = 0.05;

/// What rounds to 255 in a target of eight bits.
const WHITE: f64 = 254.5 / 255.0;

/// Runs the programs of `case` until one fails, and gives the cause. `show` sees each compilation.
pub(crate) fn run(gpu: &Gpu, case: &Case, mut show: impl FnMut(&Compiled<'_>)) -> Result<(), String> {
    variants(case).iter().try_for_each(|variant| {
        let glsl = Glsl::linked(&variant.vertex, &variant.fragment).rules(Rules::Strict(Version::Es(100)));
        let compiled = glsl.compile();
        show(&compiled);
        judge(gpu, case, variant, &compiled).map_err(|cause| format!("({}) {cause}", variant.name))
    })
}

fn judge(gpu: &Gpu, case: &Case, variant: &Variant, compiled: &Compiled<'_>) -> Result<(), String> {
    let target = Target::new(variant.report.width().max(1), 1);
    match case.expect {
        Expect::Refusal if compiled.result.program.is_some() => Err("accepted".into()),
        Expect::Refusal => Ok(()),
        Expect::Build => gpu.draw(compiled.validated()?, &target, &[]).map(drop),
        Expect::Pass => {
            let draws: Vec<_> = (0..case.runs()).map(|run| inputs(case, run)).collect();
            let outcome = gpu.draw(compiled.validated()?, &target, &draws)?;
            let pixels = outcome.colours.get(&0).ok_or("no colour is written")?;
            let mut rows = pixels.chunks(target.width as usize).enumerate();
            rows.try_for_each(|(run, row)| check_row(case, variant, run, row))
        }
    }
}

fn inputs(case: &Case, run: usize) -> Inputs {
    let mut inputs = Inputs::default().attribute(POSITION, &[-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1]);
    for input in &case.inputs {
        // The program has an attribute of one of these names.
        let components = &input.in_run(run).components;
        inputs = inputs.attribute(&input.name, components).attribute(&attribute_name(input), components);
    }
    case.uniforms.iter().fold(inputs, |inputs, uniform| inputs.set(&uniform.name, &uniform.in_run(run).components))
}

fn check_row(case: &Case, variant: &Variant, run: usize, row: &[[f64; 4]]) -> Result<(), String> {
    if case.outputs.is_empty() && !row[0][..3].iter().all(|&channel| channel >= WHITE) {
        return Err(format!("run {run}: the colour is {:?}, not white", row[0]));
    }
    for (output, actual) in case.outputs.iter().zip(variant.report.read(row)) {
        let expected = output.in_run(run);
        if !expected.matches(&actual, TOLERANCE) {
            return Err(format!("run {run}: {} is {actual}, not {expected}", output.name));
        }
    }
    Ok(())
}
