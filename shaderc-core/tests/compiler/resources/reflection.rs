//! What reflection says of textures, bindings, varyings and entry points.

use std::collections::BTreeSet;

use shaderc_core::Stage;
use shaderc_core::reflect::{Access, Block, Interpolation, SampleType, Varying, ViewDimension};

use crate::harness::glsl::Glsl;
use crate::support::{program, reflect, whole};

fn sorted(names: &[String]) -> Vec<&str> {
    BTreeSet::from_iter(names.iter().map(String::as_str)).into_iter().collect()
}

/// Name, type, array size and location.
fn places(varyings: &[Varying]) -> Vec<String> {
    varyings.iter().map(|it| format!("{} {} {} {}", it.name, it.ty, it.array_size, it.location)).collect()
}

#[test]
fn a_texture_says_what_to_bind() {
    use {SampleType::*, ViewDimension::*};
    let table = [
        ("sampler1D", D2, Float, false, true),
        ("isampler3D", D3, Sint, false, true),
        ("usampler2DArray", D2Array, Uint, false, true),
        ("samplerCubeShadow", Cube, Depth, false, true),
        ("samplerCubeArray", CubeArray, Float, false, true),
        ("sampler2DMS", D2, Float, true, false),
        ("samplerBuffer", D2, Float, false, false),
    ];
    for row in table {
        let it = reflect(&format!("uniform {} s;\n---\n", row.0)).textures.remove(0);
        assert_eq!((&*it.ty, it.dimension, it.sample_type, it.multisampled, it.sampler_binding.is_some()), row);
    }
}

#[test]
fn an_image_has_a_format_and_an_access() {
    let reflection = reflect(
        "layout(rgba16f) readonly uniform image2D a;
         layout(rgba8) writeonly uniform image2D b;
         layout(r32i) uniform iimage2D c;
         ---
         imageStore(b, ivec2(0), imageLoad(a, ivec2(0)));
         imageStore(c, ivec2(0), imageLoad(c, ivec2(1)));",
    );
    let images: Vec<_> =
        reflection.textures.iter().filter_map(|it| it.storage).map(|it| (it.format, it.access)).collect();
    assert_eq!(images, [("rgba16float", Access::Read), ("rgba8unorm", Access::Write), ("r32sint", Access::ReadWrite)]);
}

#[test]
fn explicit_bindings_are_honoured_and_the_rest_avoid_them() {
    let reflection = reflect(
        "uniform float loose;
         uniform sampler2D free;
         layout(binding = 0) uniform First { float a; };
         layout(set = 3, binding = 7) uniform Far { float b; };
         layout(binding = 0) uniform sampler2D zero;
         layout(binding = 1) uniform sampler2D one;
         ---
         gl_FragColor = loose * a * b * texture(free, vec2(0)) * texture(zero, vec2(0)) * texture(one, vec2(0));",
    );
    let blocks = reflection.blocks.iter().map(|it| (&*it.name, it.group, it.binding));
    let bindings: Vec<_> =
        blocks.chain(reflection.textures.iter().map(|it| (&*it.name, it.group, it.binding))).collect();
    for explicit in [("First", 0, 0), ("Far", 3, 7), ("zero", 1, 0), ("one", 1, 1)] {
        assert!(bindings.contains(&explicit), "{explicit:?} among {bindings:?}");
    }
    let samplers = reflection.textures.iter().map(|it| (it.group, it.sampler_binding.unwrap()));
    let distinct: BTreeSet<_> = bindings.iter().map(|&(_, group, binding)| (group, binding)).chain(samplers).collect();
    assert_eq!(distinct.len(), 9);
}

#[test]
fn what_main_does_not_reach_is_listed_but_left_out_of_the_wgsl() {
    let text = whole(
        "uniform float reached, idle_value;
         uniform Idle { float idle_member; };
         uniform sampler2D idle_map;
         in vec2 idle_input;
         float get() { return reached; }
         vec4 idle_function() { return texture(idle_map, idle_input) * idle_value * idle_member; }
         ---
         gl_FragColor = vec4(get());",
    );
    let program = program(&Glsl::fragment(&text));
    let reflection = &program.reflection;
    assert_eq!(reflection.uniforms.iter().map(|it| it.used).collect::<Vec<_>>(), [true, false, false]);
    assert!(reflection.blocks.iter().any(|block| block.name == "Idle" && !block.used));
    assert_eq!([reflection.textures[0].used, reflection.inputs[0].used], [false; 2]);
    for name in ["idle_member", "idle_map", "idle_input", "idle_function"] {
        assert!(!program.wgsl.contains(name), "{name}");
    }
    assert!(program.wgsl.contains(&reflection.uniforms[0].mapped_name));
}

#[test]
fn each_entry_point_lists_what_it_reaches() {
    let common = "uniform float scale; uniform sampler2D map; vec4 tap() { return texture(map, vec2(0)); }\n---\n";
    let vertex = whole(&format!("{common}gl_Position = vec4(gl_VertexID) * scale;"));
    let fragment = whole(&format!("{common}gl_FragColor = tap() + gl_FragCoord;"));
    let entries = program(&Glsl::linked(&vertex, &fragment)).reflection.entry_points;
    let names: Vec<_> = entries.iter().map(|entry| (&*entry.name, entry.stage)).collect();
    assert_eq!(names, [("vertex_main", Stage::Vertex), ("fragment_main", Stage::Fragment)]);
    assert_eq!([sorted(&entries[0].resources), sorted(&entries[1].resources)], [[Block::DEFAULT], ["map"]]);
    assert_eq!(entries[0].uniforms, ["scale"]);
    assert_eq!(sorted(&entries[0].builtins), ["gl_Position", "gl_VertexID"]);
    assert!(sorted(&entries[1].builtins).contains(&"gl_FragCoord"));
}

#[test]
fn a_compute_entry_point_has_its_workgroup_size() {
    let text = whole("#version 430\nlayout(local_size_x = 8, local_size_z = 2) in;\n---\n");
    let entry = program(&Glsl::compute(&text)).reflection.entry_points.remove(0);
    assert_eq!((&*entry.name, entry.stage, entry.workgroup_size), ("main", Stage::Compute, Some([8, 1, 2])));
}

#[test]
fn locations_leave_room_for_columns_and_elements() {
    let vertex = whole(
        "in mat3 basis; in vec2 uv; layout(location = 9) in float weight;
         out vec2 list[2]; flat out int id;
         ---
         list[0] = uv; id = 1; gl_Position = vec4(basis[0], weight);",
    );
    let fragment = whole("in vec2 list[2]; flat in int id;\n---\ngl_FragColor = vec4(list[0], id, 1);");
    let reflection = program(&Glsl::linked(&vertex, &fragment)).reflection;
    assert_eq!(places(&reflection.inputs), ["basis mat3 1 0", "uv vec2 1 3", "weight float 1 9"]);
    assert_eq!(places(&reflection.varyings), ["list[0] vec2 2 0", "id int 1 2"]);
    assert_eq!(places(&reflection.outputs), ["gl_FragColor vec4 1 0"]);
    let interpolations: Vec<_> = reflection.varyings.iter().map(|varying| varying.interpolation).collect();
    assert_eq!(interpolations, [Interpolation::Smooth, Interpolation::Flat]);
}

#[test]
fn a_vertex_shader_alone_has_its_varyings_as_outputs() {
    let text = whole("out vec3 normal;\n---\nnormal = vec3(1); gl_Position = vec4(0);");
    let reflection = program(&Glsl::vertex(&text)).reflection;
    assert_eq!(places(&reflection.outputs), ["normal vec3 1 0"]);
    assert_eq!(reflection.varyings, []);
}
