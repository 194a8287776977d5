//! Passes that run an instrumented copy of a pass, on the same inputs and without touching its outputs.

use indexmap::IndexMap;
use shaderc_core::inspect::{Question, UNREACHED};

use super::linked_pass::LinkedPass;
use super::program;
use super::resources::{Buffer, TargetDesc};
use crate::error::{Error, Result, first_error};
use crate::files::Files;
use crate::model::{Blend, Content, DebugView, Draw, Feed, Format, Schedule, Work};

/// Builds the pass, called `name`, that shows `view` of `original`. Adds the targets and buffers that it writes.
pub(super) fn pass(
    original: &LinkedPass,
    view: &DebugView,
    name: &str,
    targets: &mut IndexMap<String, TargetDesc>,
    buffers: &mut IndexMap<String, Buffer>,
    files: &mut Files,
) -> Result<LinkedPass> {
    let mut pass = instrumented(original, view, name, files)?;
    let draw = original.desc.draw().ok_or_else(|| Error::new("it draws nothing"))?;
    let canvas = draw.targets().find_map(|name| targets.get(name).cloned());
    let canvas = canvas.ok_or_else(|| Error::new("it has no target"))?;
    let mut add_attachment = |name: String, format| {
        let desc = TargetDesc::attachment(name.clone(), canvas.size.clone(), format);
        targets.insert(name.clone(), TargetDesc { origin: canvas.origin.clone(), ..desc });
        name
    };

    // The clear colour marks the pixels that no fragment reaches.
    let background = if matches!(view.question, Question::Value { .. }) { UNREACHED.into() } else { 0.0 };
    let mut copy =
        Draw { outputs: Vec::new(), depth: None, blend: Blend::None, clear: Some([background; 4]), ..draw.clone() };
    if view.question.paints() {
        copy.outputs.push(add_attachment(name.into(), Format::RGBA32F));
    }
    // A pass needs some attachment, and depth is the one that no shader has to write.
    if draw.depth.is_some() || copy.outputs.is_empty() {
        copy.depth = Some(add_attachment(pass.copy_name(draw.depth.as_deref().unwrap_or("depth")), Format::DEPTH));
    }
    pass.writes = copy.targets().cloned().collect();
    pass.desc.work = Work::Draw(copy);
    pass.clears_depth = original.clears_depth || draw.depth.is_none();
    if !pass.clears_depth {
        pass.copies.extend(draw.depth.clone());
    }
    copy_storage(original, &mut pass, targets, buffers);
    Ok(pass)
}

/// Gives `pass` its own copies of the images and buffers that `original` stores to.
fn copy_storage(
    original: &LinkedPass,
    pass: &mut LinkedPass,
    targets: &mut IndexMap<String, TargetDesc>,
    buffers: &mut IndexMap<String, Buffer>,
) {
    for (index, (texture, input)) in original.textures().enumerate() {
        if let Content::Target(name) = &input.content
            && texture.storage.is_some()
            && original.writes.contains(name)
            && let Some(desc) = targets.get(name).cloned()
        {
            let copy = pass.copy_name(name);
            targets.insert(copy.clone(), TargetDesc { name: copy.clone(), has_feedback: false, ..desc });
            pass.inputs[index].content = Content::Target(copy);
            pass.copies.push(name.clone());
        }
    }
    for name in original.written_buffers() {
        let Some(buffer) = buffers.get(name).cloned() else { continue };
        let copy = pass.copy_name(name);
        buffers.insert(copy.clone(), Buffer { name: copy, ..buffer });
        pass.copies.push(name.into());
    }
}

/// Compiles the instrumented copy of a pass. The copy has no outputs yet.
fn instrumented(original: &LinkedPass, view: &DebugView, name: &str, files: &mut Files) -> Result<LinkedPass> {
    let mut pass = original.desc.clone();
    pass.name = name.into();
    pass.schedule = Schedule::EachFrame(1);
    pass.options.list_constants = false;
    pass.options.question = Some(view.question.clone());
    for feed in pass.feeds.values_mut().filter(|feed| matches!(feed, Feed::Layer)) {
        *feed = Feed::constant(&[view.layer.into()]);
    }
    // The copy's warnings are the original's, which have been reported already.
    let mut diagnostics = Vec::new();
    let Some(program) = program::compile(&pass, files, &mut diagnostics) else {
        return Err(first_error(diagnostics));
    };
    program::validate(&program)?;
    // The copy has no feedback: it runs before the original swaps any texture, so it reads the same previous frame.
    Ok(LinkedPass { inputs: original.inputs.clone(), debug_view: Some(view.clone()), ..LinkedPass::new(pass, program) })
}
