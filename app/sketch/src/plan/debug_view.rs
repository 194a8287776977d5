//! Further steps that run an instrumented copy of a pass, on the same inputs and without touching its outputs.

use shaderc_core::inspect::Question;
use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Diagnostic, Severity, Stage};

use super::{Buffer, Plan, Step, TargetDesc, program};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::model::{Blend, Content, DebugView, Draw, Feed, Format, Schedule, Work};

impl Plan {
    /// A debug view that cannot be had is left out, with a warning.
    pub fn mount(&mut self, debug_views: &[DebugView], files: &mut Files, diagnostics: &mut Vec<Diagnostic>) {
        for (number, debug_view) in debug_views.iter().enumerate() {
            if let Err(error) = self.mount_one(debug_view, &format!("<lens {number}>"), files) {
                let message = format!("`{}` cannot be inspected: {}", debug_view.pass, error.message());
                diagnostics.push(Error::new(message).into_warning());
            }
        }
    }

    fn mount_one(&mut self, debug_view: &DebugView, name: &str, files: &mut Files) -> Result<()> {
        let subject = self.passes().iter().find(|step| step.pass.name == debug_view.pass && step.can_be_inspected());
        let subject = subject.ok_or_else(|| Error::new("there is no fragment pass of that name"))?;
        let mut step = instrumented(subject, debug_view, name, files)?;
        let (mut targets, draw) = (Vec::new(), subject.pass.draw().ok_or_else(|| Error::new("it draws nothing"))?);
        let canvas = draw.targets().find_map(|name| self.target(name)).ok_or_else(|| Error::new("it has no target"))?;
        let flat = |name: String, format| TargetDesc {
            name,
            format,
            shape: ViewDimension::D2,
            is_drawn: true,
            is_stored: false,
            has_mipmaps: false,
            has_feedback: false,
            ..canvas.clone()
        };
        // A pass needs some attachment, and depth is the one that no shader has to write.
        let needs_depth = draw.depth.is_some() || !debug_view.question.paints();
        let depth = needs_depth.then(|| step.own_name(draw.depth.as_deref().unwrap_or("depth")));
        targets.extend(debug_view.question.paints().then(|| flat(name.into(), Format::RGBA32F)));
        targets.extend(depth.clone().map(|depth| flat(depth, Format::DEPTH)));
        step.writes = targets.iter().map(|desc| desc.name.clone()).collect();
        step.clears_depth = subject.clears_depth || draw.depth.is_none();
        step.copies.extend(draw.depth.clone().filter(|_| !step.clears_depth));
        step.pass.work = Work::Draw(Draw {
            outputs: Vec::from_iter(debug_view.question.paints().then(|| name.into())),
            depth,
            blend: Blend::None,
            clear: Some([background(&debug_view.question); 4]),
            ..draw.clone()
        });

        let buffers = self.copy_what_is_stored(subject, &mut step, &mut targets);
        self.targets.extend(targets);
        self.buffers.extend(buffers);
        self.steps.push(step);
        Ok(())
    }

    /// Gives the debug view its own copies of the images and buffers that the pass stores to. Returns the buffers.
    fn copy_what_is_stored(&self, subject: &Step, step: &mut Step, targets: &mut Vec<TargetDesc>) -> Vec<Buffer> {
        for (index, (texture, input)) in subject.textures().enumerate() {
            let Content::Target(name) = &input.content else { continue };
            if let Some(desc) = self.target(name).filter(|_| texture.storage.is_some() && subject.writes.contains(name))
            {
                let copy = step.own_name(name);
                targets.push(TargetDesc { name: copy.clone(), has_feedback: false, ..desc.clone() });
                step.inputs[index].content = Content::Target(copy);
                step.copies.push(name.clone());
            }
        }
        let written = self.buffers.iter().filter(|buffer| subject.written_buffers().any(|name| name == buffer.name));
        step.copies.extend(written.clone().map(|buffer| buffer.name.clone()));
        written.map(|buffer| Buffer { name: step.own_name(&buffer.name), ..buffer.clone() }).collect()
    }
}

impl Step {
    pub fn can_be_inspected(&self) -> bool {
        self.pass.draw().is_some() && self.has_stage(Stage::Fragment)
    }

    /// The name of this step's copy of a target or a buffer.
    pub fn own_name(&self, original: &str) -> String {
        format!("{} {original}", self.pass.name)
    }
}

/// It does not draw to anything yet.
fn instrumented(subject: &Step, debug_view: &DebugView, name: &str, files: &mut Files) -> Result<Step> {
    let mut pass = subject.pass.clone();
    (pass.name, pass.schedule) = (name.into(), Schedule::EachFrame(1));
    pass.options.question = Some(debug_view.question.clone());
    for feed in pass.feeds.values_mut().filter(|feed| matches!(feed, Feed::Layer)) {
        *feed = Feed::constant(&[debug_view.layer.into()]);
    }
    // Its warnings are the subject's, and have been told.
    let mut diagnostics = Vec::new();
    let program = program::compile(&pass, files, &mut diagnostics).ok_or_else(|| {
        let error = diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        Error::new(error.map(|error| error.message).unwrap_or_default())
    })?;
    program::validate(&program)?;
    // It runs before its subject has turned any target over, so it reads what will be the back from the front.
    Ok(Step { inputs: subject.inputs.clone(), debug_view: Some(debug_view.clone()), ..Step::new(pass, program) })
}

/// For pixels that no fragment reaches.
fn background(question: &Question) -> f64 {
    if matches!(question, Question::Value { .. }) { shaderc_core::inspect::UNREACHED.into() } else { 0.0 }
}
