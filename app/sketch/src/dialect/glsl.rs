//! Plain GLSL: a shader with its own `main`, which declares the built-in uniforms that it wants.

use std::path::Path;

use shaderc_core::{Shader, Source, Stage};

use super::clues::Clues;
use super::{parts, uniforms};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::mesh;
use crate::model::{Draw, Feed, Geometry, Input, Layout, Mesh, Pass, Shape, Sketch, Target, Topology, Work};
use crate::request::Request;

/// The vertex shader that draws a mesh for a fragment shader that comes without one.
pub(crate) const MESH_VERTEX_SHADER: &str = include_str!("mesh.vert");

const TRANSFORMS: [&str; 4] = ["u_modelMatrix", "u_viewMatrix", "u_projectionMatrix", "u_modelViewProjectionMatrix"];

/// A pass that is fed the uniforms of plain GLSL and of Shadertoy.
pub(crate) fn pass(name: impl Into<String>, shaders: Vec<Shader>, work: Work) -> Pass {
    let mut pass = Pass::new(name, shaders, work);
    pass.feed(uniforms::FEEDS);
    pass.feed(uniforms::shadertoy_feeds());
    pass.host.defaults.extend(uniforms::LIGHT.map(|(name, default)| (name.into(), default.into())));
    pass
}

/// A fragment shader with its companion files. Images become `u_tex0`, `u_tex1` and so on.
pub(crate) fn read(fragment: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    let mut images = Vec::new();
    let mut mesh = None;
    let mut vertex = None;
    for path in &request.source.companions {
        if let Some(input) = parts::media(path) {
            images.push(input);
        } else if files::is_mesh(path) {
            mesh = Some(Mesh::File(path.clone()));
        } else if parts::stage_of(path)? == Stage::Vertex {
            vertex = Some(files.source(path)?);
        } else {
            return Err(Error::in_file(path, "is neither an image, a mesh nor a vertex shader"));
        }
    }
    images.extend(request.source.has_audio_input.then(|| Input::audio(Layout::Glslviewer, None)));
    // Without a mesh the vertex shader draws a quad, which must fill the image.
    let mut identities = Vec::new();
    if let (Some(vertex), None) = (&vertex, &mesh) {
        let clues = Clues::new(&vertex.text);
        let mentioned = TRANSFORMS.into_iter().filter(|name| clues.mentions(name));
        identities.extend(mentioned.map(|name| (name, Feed::identity(4))));
    }
    if mesh.is_some() && vertex.is_none() {
        vertex = Some(mesh_vertex_shader());
    }

    let mut shaders = Vec::from_iter(vertex.map(|vertex| Shader::new(Stage::Vertex, vertex)));
    shaders.push(Shader::new(Stage::Fragment, fragment));
    let is_point_cloud = matches!(&mesh, Some(Mesh::File(path)) if mesh::is_point_cloud(path, files));
    let mut sketch = drawing(&request.source.path, shaders, mesh);
    if let (Work::Draw(draw), true) = (&mut sketch.passes[0].work, is_point_cloud) {
        draw.topology = Topology::Points;
    }
    sketch.passes[0].feed(identities);
    sketch.inputs.extend(images.into_iter().enumerate().map(|(index, input)| (format!("u_tex{index}"), input)));
    Ok(sketch)
}

/// A vertex or compute shader by itself.
pub(crate) fn read_stage(stage: Stage, source: Source, request: &Request) -> Sketch {
    let shaders = vec![Shader::new(stage, source)];
    match stage {
        Stage::Compute => Sketch::single(files::stem(&request.source.path), pass("main", shaders, Work::Compute(None))),
        Stage::Vertex | Stage::Fragment => drawing(&request.source.path, shaders, None),
    }
}

fn drawing(path: &Path, shaders: Vec<Shader>, mesh: Option<Mesh>) -> Sketch {
    let mut draw = Draw { clear: Some(Draw::BLACK), ..Draw::over(Sketch::SCREEN) };
    let depth = mesh.is_some().then(|| Target::new(Sketch::SCREEN).depth());
    draw.depth = depth.as_ref().map(|depth| depth.name.clone());
    if shaders.iter().any(|shader| shader.stage == Stage::Vertex) {
        draw.geometry = Geometry::Mesh(mesh.unwrap_or(Mesh::Shape(Shape::Quad)));
    }
    let mut sketch = Sketch::single(files::stem(path), pass("main", shaders, Work::Draw(draw)));
    if let Some(depth) = depth {
        sketch.add_target(depth);
    }
    sketch
}

pub(super) fn mesh_vertex_shader() -> Source {
    Source::new("<mesh vertex shader>", MESH_VERTEX_SHADER)
}
