//! A mesh in its own units, with a floor, materials, a shadow map and G-buffers. Each is drawn only if the shader asks.

use glam::{Mat4, Vec3, vec3};
use shaderc_core::{Shader, Source, Stage};
use wgpu_types::TextureFormat;

use super::shader::Code;
use crate::dialect::parts;
use crate::error::Error;
use crate::files::{self, Files};
use crate::mesh::{self, Attributes, Material, Outline};
use crate::model::{
    Camera, Content, Draw, Feed, Filter, Format, Geometry, Input, Light, LightMatrix, Mesh, Pass, Sampling, Shape,
    Size, Sketch, Target, Topology, Work, Wrap, is_user_defined,
};
use crate::request::Request;

/// In degrees. glslViewer gives the number 45 to a function that takes radians, and this is the outcome.
const FIELD_OF_VIEW: f32 = 58.31;
const SHADOW_MAP: &str = "u_lightShadowMap";
const SHADOW_MAP_SIDE: u32 = 2048;
const BASE_COLOR_MAP: &str = "u_baseColorMap";
/// Each takes a pass, and so a run of the compiler.
const MAX_MATERIALS: usize = 64;

const DEPTH: &str = "void main() { gl_FragColor = vec4(gl_FragCoord.z); }\n";
/// By sampler, the shaders of the G-buffers. Both are in view space.
const G_BUFFERS: [(&str, &str); 2] = [
    (
        "u_sceneNormal",
        "uniform mat3 u_normalMatrix;\nvarying vec3 v_normal;\nvoid main() { gl_FragColor = vec4(normalize(u_normalMatrix * v_normal), 1.0); }\n",
    ),
    (
        "u_scenePosition",
        "uniform mat4 u_viewMatrix;\nvarying vec4 v_position;\nvoid main() { gl_FragColor = u_viewMatrix * v_position; }\n",
    ),
];

/// The sketch must have only its main pass so far. Returns the light, if there is a mesh.
pub(super) fn add(sketch: &mut Sketch, code: &Code, request: &Request, files: &mut Files) -> Option<Light> {
    let Some(path) = request.source.companions.iter().rfind(|path| files::is_mesh(path)) else {
        sketch.passes[0].define("MODEL_VERTEX_TEXCOORD", "v_texcoord");
        return None;
    };
    let outline = mesh::outline(path, files).unwrap_or_default();
    let [low, high] = outline.bounds;
    let (area, centre) = (low.length().max(high.length()).max(0.5), low.midpoint(high));
    sketch.camera = Camera { eye: (centre + 2.0 * area * Vec3::Z).into(), target: centre.into(), fov: FIELD_OF_VIEW };
    let light = Light { control: "u_light".into(), default: area * vec3(0.0, 10.0, 10.0), reach: area };

    let has_shadows = code.uniform(SHADOW_MAP).is_some();
    let model = model(sketch.passes.remove(0), &outline, has_shadows);
    let floor = code.tests("FLOOR").then(|| floor(&model, area, low.y));
    let whole = Vec::from_iter(floor.iter().chain([&model]).cloned());
    if has_shadows {
        add_shadow_map(sketch, &whole, &light);
    }
    for (sampler, shader) in G_BUFFERS.into_iter().filter(|(sampler, _)| code.uniform(sampler).is_some()) {
        let passes = whole.iter().map(|pass| with_fragment(pass, sampler, shader)).collect();
        add_drawing(sketch, passes, parts::target(sampler, Format::RGBA32F), [0.0; 4]);
    }
    let surfaces = Vec::from_iter(floor.into_iter().chain(split_by_material(model, &outline, code, sketch)));
    for number in code.numbers("SCENE_BUFFER_") {
        let mut passes = surfaces.clone();
        for pass in &mut passes {
            pass.name = format!("scene_buffer_{number}_{}", pass.name);
            pass.define(&format!("SCENE_BUFFER_{number}"), "1");
        }
        add_drawing(sketch, passes, parts::target(format!("u_sceneBuffer{number}"), Format::RGBA32F), [0.0; 4]);
    }
    add_drawing(sketch, surfaces, Target::new(Sketch::SCREEN), Draw::BLACK);
    Some(light)
}

/// Gives a pass the size of the scene, and the light.
pub(super) fn supply(pass: &mut Pass, light: &Light) {
    let shadow = Feed::Light(light.clone(), LightMatrix::Shadow);
    pass.feed([("u_area", Feed::constant(&[light.reach.into()])), ("u_lightMatrix", shadow)]);
    pass.host.defaults.insert(light.control.clone(), light.default.to_array().map(f64::from).into());
}

fn model(mut pass: Pass, outline: &Outline, has_shadows: bool) -> Pass {
    for shader in pass.shaders.iter_mut().filter(|shader| !is_user_defined(&shader.sources[0].name)) {
        shader.sources = vec![Source::new("<scene vertex shader>", include_str!("scene.vert"))];
    }
    define_attributes(&mut pass, outline.attributes);
    pass.define(if outline.is_point_cloud { "MODEL_PRIMITIVE_POINTS" } else { "MODEL_PRIMITIVE_TRIANGLES" }, "1");
    if has_shadows {
        pass.define("LIGHT_SHADOWMAP", SHADOW_MAP);
        pass.define("LIGHT_SHADOWMAP_SIZE", format!("{SHADOW_MAP_SIDE}.0"));
    }
    if let Work::Draw(draw) = &mut pass.work {
        draw.placement = Some(Mat4::IDENTITY);
    }
    pass
}

/// Shaders test these macros to choose a fallback for what the mesh lacks.
fn define_attributes(pass: &mut Pass, Attributes { has_normals, has_texcoords, has_colors }: Attributes) {
    pass.options.defines.retain(|(name, _)| !name.starts_with("MODEL_VERTEX_"));
    for (name, varying, is_present) in [
        ("MODEL_VERTEX_NORMAL", "v_normal", has_normals),
        ("MODEL_VERTEX_TEXCOORD", "v_texcoord", has_texcoords),
        ("MODEL_VERTEX_COLOR", "v_color", has_colors),
        ("MODEL_VERTEX_TANGENT", "v_tangent", has_normals && has_texcoords),
    ] {
        if is_present {
            pass.define(name, varying);
        }
    }
}

fn floor(model: &Pass, area: f32, height: f32) -> Pass {
    let mut pass = Pass { name: "floor".into(), ..model.clone() };
    define_attributes(&mut pass, Attributes { has_normals: true, has_texcoords: true, has_colors: false });
    pass.define("FLOOR", "1");
    pass.define("FLOOR_AREA", format!("{:?}", 10.0 * area));
    pass.define("FLOOR_HEIGHT", format!("({height:?})"));
    if let Work::Draw(draw) = &mut pass.work {
        draw.geometry = Geometry::Mesh(Mesh::Shape(Shape::Plane));
        draw.topology = Topology::Triangles;
        draw.placement = Some(Mat4::from_translation(height * Vec3::Y) * Mat4::from_scale(Vec3::splat(5.0 * area)));
    }
    pass
}

/// A pass for each material, if the shader reads them. The last keeps the model's name.
fn split_by_material(model: Pass, outline: &Outline, code: &Code, sketch: &mut Sketch) -> Vec<Pass> {
    let count = outline.materials.len();
    if count == 0 || !["MATERIAL_BASECOLOR", "MATERIAL_BASECOLORMAP"].iter().any(|name| code.clues.mentions(name)) {
        return vec![model];
    } else if count > MAX_MATERIALS {
        let message =
            format!("the mesh has {count} materials, beyond the limit of {MAX_MATERIALS}, and is drawn without any");
        sketch.warnings.push(Error::new(message).into_warning());
        return vec![model];
    }
    let part = |(index, Material { color, image, .. }): (usize, &Material)| {
        let mut pass = model.clone();
        if index + 1 < count {
            pass.name = format!("material_{index}");
        }
        if let Some([red, green, blue, alpha]) = color.filter(|color| color.iter().all(|it| it.is_finite())) {
            pass.define("MATERIAL_BASECOLOR", format!("vec4({red:?}, {green:?}, {blue:?}, {alpha:?})"));
        }
        if let Some(image) = image {
            pass.define("MATERIAL_BASECOLORMAP", BASE_COLOR_MAP);
            pass.inputs.insert(BASE_COLOR_MAP.into(), Input::new(Content::Image(image.clone())));
        }
        if let Work::Draw(draw) = &mut pass.work {
            draw.material = Some(index);
        }
        pass
    };
    outline.materials.iter().enumerate().map(part).collect()
}

fn add_shadow_map(sketch: &mut Sketch, whole: &[Pass], light: &Light) {
    let matrices = [
        ("u_viewMatrix", LightMatrix::View),
        ("u_projectionMatrix", LightMatrix::Projection),
        ("u_modelViewProjectionMatrix", LightMatrix::ModelViewProjection),
    ];
    let mut passes = Vec::from_iter(whole.iter().map(|pass| with_fragment(pass, SHADOW_MAP, DEPTH)));
    for pass in &mut passes {
        pass.feed(matrices.map(|(name, matrix)| (name, Feed::Light(light.clone(), matrix))));
    }
    let size = Size::fixed(SHADOW_MAP_SIDE, SHADOW_MAP_SIDE);
    add_drawing(
        sketch,
        passes,
        Target { size, ..parts::target(SHADOW_MAP, Format(TextureFormat::R32Float)) },
        [1.0; 4],
    );
    let sampling = Sampling::new(Filter::Nearest, Wrap::Clamp);
    sketch.inputs.insert(SHADOW_MAP.into(), Input { sampling, ..Input::target(SHADOW_MAP) });
}

/// The same geometry with a built-in fragment shader.
fn with_fragment(pass: &Pass, sampler: &str, shader: &str) -> Pass {
    let mut pass = Pass { name: format!("<{sampler} of {}>", pass.name), ..pass.clone() };
    pass.shaders[1] = Shader::new(Stage::Fragment, Source::new(format!("<{sampler}>"), shader));
    pass
}

/// Adds passes that draw into one target, with a depth buffer of its own.
fn add_drawing(sketch: &mut Sketch, passes: Vec<Pass>, target: Target, background: [f64; 4]) {
    let (depth, mut clear) = (target.depth(), Some(background));
    for mut pass in passes {
        if let Work::Draw(draw) = &mut pass.work {
            (draw.outputs, draw.depth, draw.clear) =
                (vec![target.name.clone()], Some(depth.name.clone()), clear.take());
        }
        sketch.passes.push(pass);
    }
    sketch.add_target(target);
    sketch.add_target(depth);
}
