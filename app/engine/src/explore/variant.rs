//! A sketch with other values or another literal, compiled as far as its live pipelines need.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::plan::{Control, LinkedPass, Plan, Programs};
use shaderc_core::Replacement;

#[derive(Clone)]
pub(super) struct Variant {
    pub controls: Controls,
    /// By pass, the content of each buffer of numbers that differs from the plan's. `None` if the code itself differs, so
    /// that the variant needs a build and a pipeline of its own.
    pub numbers: Option<Vec<(usize, Vec<u8>)>>,
}

/// Makes variants of one build. It can be shared between threads.
pub(super) struct VariantCompiler<'a> {
    pub plan: &'a Plan,
    pub programs: &'a Programs,
    /// The values that the plan was built with.
    pub controls: &'a Controls,
    /// For each pass, whether it runs with its live pipeline.
    pub is_live: Vec<bool>,
}

impl VariantCompiler<'_> {
    /// `None` if the values do not compile.
    pub(super) fn with_controls(&self, controls: Controls) -> Option<Variant> {
        let is_changed =
            |it: &&Control| it.is_compiled_in() && !it.is_same(controls.value(it), self.controls.value(it));
        let changed = Vec::from_iter(self.plan.constants().filter(is_changed));
        if changed.iter().any(|control| control.selects_code()) {
            return Some(Variant { controls, numbers: None });
        }
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for control in changed {
            removed.extend(control.replacements(""));
            added.extend(
                control.source_text(controls.value(control)).iter().flat_map(|text| control.replacements(text)),
            );
        }
        self.compile(controls, &removed, &added)
    }

    /// `None` if the literals do not compile, or would need a new pipeline.
    pub(super) fn with_literals(&self, literals: &[Replacement]) -> Option<Variant> {
        self.compile(self.controls.clone(), &[], literals).filter(|it| it.numbers.is_some())
    }

    /// Only the places of the `removed` replacements count.
    fn compile(&self, controls: Controls, removed: &[Replacement], added: &[Replacement]) -> Option<Variant> {
        let reads = |pass: &LinkedPass| removed.iter().chain(added).any(|it| pass.program.source(&it.file).is_some());
        let mut numbers = Vec::new();
        for (index, pass) in self.plan.passes().iter().enumerate().filter(|(_, pass)| pass.is_in_frame() && reads(pass))
        {
            let mut replacements = pass.desc.options.replacements.clone();
            replacements.retain(|own| !removed.iter().any(|it| it.bytes == own.bytes && it.file == own.file));
            replacements.extend_from_slice(added);
            let program = self.programs.compile_with(&pass.desc, replacements)?;
            match (&pass.program.live, program.live) {
                _ if program.wgsl == pass.program.wgsl => {}
                (Some(old), Some(new)) if self.is_live[index] && old.wgsl == new.wgsl => {
                    numbers.push((index, new.numbers))
                }
                _ => return Some(Variant { controls, numbers: None }),
            }
        }
        Some(Variant { controls, numbers: Some(numbers) })
    }
}
