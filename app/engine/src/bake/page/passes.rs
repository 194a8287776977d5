//! Describes the passes of a plan, and the render targets and buffers that they write.

use glam::Mat4;
use serde_json::{Value, json};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::Result;
use shadepad_sketch::mesh::Vertex;
use shadepad_sketch::model::{Draw, Formula, Geometry, Schedule, Work};
use shadepad_sketch::plan::{Buffer, LinkedPass, Plan, TargetDesc};
use shaderc_core::Stage;

use super::bindings::Bindings;
use super::media::Media;
use super::timeline;
use super::webgpu::{self, format_name, shape_name};
use crate::render::descriptors::DrawState;
use crate::render::{fullscreen_vertex_shader, soft_filter};

pub(super) fn describe_all(plan: &Plan, controls: &Controls, media: &mut Media) -> Result<Vec<Value>> {
    let passes = plan.passes().iter().filter(|pass| pass.is_in_frame());
    passes.map(|pass| describe(plan, pass, controls, media).map_err(|error| error.at(pass.origin()))).collect()
}

fn describe(plan: &Plan, pass: &LinkedPass, controls: &Controls, media: &mut Media) -> Result<Value> {
    let bindings = Bindings::new(plan, pass, controls, media)?;
    let unfiltered = (!bindings.filtered_float32.is_empty())
        .then(|| soft_filter::rewrite(&pass.program.wgsl, &bindings.filtered_float32));
    let index = |name: &String| plan.targets.get_index_of(name);
    let (draw, model) = match pass.desc.draw() {
        Some(draw) => describe_draw(plan, pass, draw, media)?,
        None => (Value::Null, Mat4::IDENTITY),
    };
    Ok(json!({
        "name": pass.desc.name,
        "wgsl": pass.program.wgsl,
        "unfilteredWgsl": unfiltered.transpose()?,
        "bindings": bindings.entries,
        "sources": bindings.sources,
        "members": bindings.members,
        "uniformStride": bindings.uniform_stride,
        "model": model.to_cols_array(),
        "harmonics": media.harmonics(pass)?,
        "writes": Vec::from_iter(pass.writes.iter().map(index)),
        "feedback": Vec::from_iter(pass.feedback.iter().map(|name| (index(name), !pass.replaces(name)))),
        "iterations": if let Schedule::EachFrame(count) = pass.desc.schedule { count } else { 0 },
        "isSeed": pass.shares_outputs,
        "oncePasses": Vec::from_iter(plan.once_passes_read_by(pass)),
        "isSimulated": plan.simulation.as_ref().is_some_and(|simulation| simulation.has_pass(&pass.desc.name)),
        "scenes": timeline::scenes(plan, pass, &controls.timeline),
        "draw": draw,
        "invocations": invocations(plan, pass),
        "workgroup": pass.workgroup_size(),
    }))
}

/// `None` if they follow from the target that the pass writes, or are one workgroup.
fn invocations(plan: &Plan, pass: &LinkedPass) -> Option<[Formula; 3]> {
    match &pass.desc.work {
        Work::Compute(Some(size)) => Some(size.0.clone()),
        Work::Compute(None) if pass.writes.is_empty() => {
            let block = pass.buffers().find(|block| block.runtime_stride > 0)?;
            Some([plan.buffers.get(&block.name)?.elements.clone(), Formula::Number(1.0), Formula::Number(1.0)])
        }
        _ => None,
    }
}

/// The description, and the model matrix.
fn describe_draw(plan: &Plan, pass: &LinkedPass, draw: &Draw, media: &mut Media) -> Result<(Value, Mat4)> {
    let state = DrawState::new(plan, pass, draw)?;
    let (mut mesh, mut model, mut vertex_wgsl) = (Value::Null, Mat4::IDENTITY, None);
    let vertices = match &draw.geometry {
        Geometry::Fullscreen => {
            vertex_wgsl = Some(fullscreen_vertex_shader(&pass.program.reflection.inputs, None));
            Formula::Number(3.0)
        }
        Geometry::Vertices(count) => count.clone(),
        Geometry::Mesh(source) => {
            let attributes = state.attributes.iter().map(webgpu::attribute);
            let stored = media.mesh(source)?;
            let range = draw.material.and_then(|index| stored.materials.get(index)).unwrap_or(&stored.whole);
            mesh = json!({
                "vertices": stored.vertices,
                "indices": [stored.indices[0] + 4 * range.start as usize, 4 * range.len()],
                "layout": { "arrayStride": size_of::<Vertex>(), "attributes": Vec::from_iter(attributes) },
            });
            model = draw.placement.unwrap_or(stored.fit);
            Formula::Number(range.len() as f64)
        }
    };
    let index = |name: &String| plan.targets.get_index_of(name);
    let description = json!({
        "outputs": Vec::from_iter(draw.outputs.iter().map(index)),
        "depth": draw.depth.as_ref().and_then(index),
        "clear": draw.clear,
        "clearsDepth": pass.clears_depth,
        "vertices": vertices,
        "instances": draw.instances,
        "vertexWgsl": vertex_wgsl,
        "hasFragment": pass.has_stage(Stage::Fragment),
        "mesh": mesh,
        "targets": Vec::from_iter(state.targets.into_iter().map(|target| target.map(webgpu::color_target))),
        "primitive": webgpu::primitive(state.primitive),
        "depthStencil": state.depth_stencil.map(webgpu::depth_stencil),
    });
    Ok((description, model))
}

pub(super) fn target(desc: &TargetDesc) -> Value {
    json!({
        "size": desc.size.0,
        "shape": shape_name(desc.shape),
        "format": format_name(desc.format.0),
        "isDrawn": desc.is_drawn,
        "isStored": desc.is_stored,
        "hasMipmaps": desc.has_mipmaps,
        "hasFeedback": desc.has_feedback,
    })
}

pub(super) fn buffer(Buffer { size, stride, elements, .. }: &Buffer) -> Value {
    json!({ "size": size, "stride": stride, "elements": elements })
}
