//! Attributes, and the linking of a vertex shader with a fragment shader.

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Image, Inputs, Target};
use crate::support::marks::only_error;
use crate::support::values::check_linked;
use crate::support::{COVER, draw, whole};

/// A vertex shader that covers the target after running `text`.
fn covering(text: &str) -> String {
    format!("{text}\n{COVER}")
}

#[test]
fn varyings_of_any_type_are_matched_by_name() {
    let vertex = covering(
        "struct S { vec2 v; float list[2]; };
         out float unread;
         out mat3x2 m;
         out S s;
         flat out uvec2 bits;
         out float list[2];
         ---
         unread = 9.; m = mat3x2(1, 2, 3, 4, 5, 6); bits = uvec2(0xffffffffu, 1);
         s = S(vec2(7, 8), float[2](9., 10.));
         for (int i = 0; i < 2; i++) list[i] = s.list[i] + 2.;",
    );
    let fragment = "
        struct S { vec2 v; float list[2]; };
        in float list[2];
        flat in uvec2 bits;
        in S s;
        in mat3x2 m;
        in vec4 neither_written_nor_read;
        ---
        m => mat3x2(1, 2, 3, 4, 5, 6)
        vec4(s.v, s.list[zi + 1], list[zi + 1]) => vec4(7, 8, 10, 12)
        bits => uvec2(0xffffffffu, 1)";
    check_linked(&vertex, fragment, Inputs::default());
}

#[test]
fn locations_match_where_names_differ() {
    let vertex = "
        #version 450
        layout(location = 2) out float a;
        layout(location = 0) out vec2 b;
        ---
        a = 1.; b = vec2(2);";
    let fragment = "
        #version 450
        layout(location = 0) in vec2 a;
        layout(location = 2) in float c;
        ---
        vec3(a, c) => vec3(2, 2, 1)";
    check_linked(&covering(vertex), fragment, Inputs::default());
}

#[test]
fn interface_blocks_match_by_block_name() {
    let vertex =
        "#version 330\nout Data { vec2 v; flat int n; } outgoing;\n---\noutgoing.v = vec2(1, 2); outgoing.n = -3;";
    let fragment =
        "#version 330\nin Data { vec2 v; flat int n; } incoming;\n---\nvec3(incoming.v, incoming.n) => vec3(1, 2, -3)";
    check_linked(&covering(vertex), fragment, Inputs::default());
}

#[test]
fn interpolation_follows_its_qualifier() {
    // The pixel lies halfway to the last vertex, whose w is 3.
    let vertex = "
        smooth out float deep; centroid out float central; noperspective out float level; flat out float corner;
        ---
        deep = central = level = float(gl_VertexID == 2);
        corner = float(gl_VertexID + 1);
        gl_Position = gl_VertexID == 2 ? vec4(0, 3, 0, 3) : vec4(2 * gl_VertexID - 1, -1, 0, 1);";
    let fragment = "
        smooth in float deep; centroid in float central; noperspective in float level; flat in float corner;
        ---
        gl_FragColor = vec4(round(100. * vec3(deep, central, level)), corner);";
    let outcome = draw(&Glsl::linked(&whole(vertex), &whole(fragment)), &Target::new(1, 1), Inputs::default());
    // A flat value is the first vertex's. OpenGL takes the last's, which WebGPU cannot.
    assert_eq!(outcome.colours[&0], [[25.0, 25.0, 50.0, 1.0]]);
}

#[test]
fn attributes_have_any_numeric_type() {
    let vertex = covering(
        "in mat2x3 m; layout(location = 1) in ivec2 cell; in uint mask; in float unread;
         out mat2x3 m_; flat out ivec2 cell_; flat out uint mask_;
         ---
         m_ = m; cell_ = cell; mask_ = mask;",
    );
    let fragment = "
        in mat2x3 m_; flat in ivec2 cell_; flat in uint mask_;
        ---
        m_ => mat2x3(1, 2, 3, 4, 5, 6)
        cell_ => ivec2(-7, 8)
        mask_ => 0xffffffffu";
    let inputs = Inputs::default().attribute("m", &[1, 2, 3, 4, 5, 6]).attribute("cell", &[-7, 8]);
    check_linked(&vertex, fragment, inputs.attribute("mask", &[u32::MAX]));
}

#[test]
fn stages_share_uniforms_and_nothing_else() {
    let vertex = covering(
        "uniform float early, both; uniform Block { float k; } own_name; uniform sampler2D s;
         struct S { float f; }; float g = 1.; float own() { return S(g++).f; }
         out vec4 v;
         ---
         v = vec4(early + both, own_name.k, texture(s, vec2(0)).x, own());",
    );
    let fragment = "
        uniform float both, late; uniform Block { float k; } block; uniform sampler2D s;
        struct S { int n; }; int g = 7; float own() { return float(S(g).n); }
        in vec4 v;
        ---
        v => vec4(3, 5, 6, 1)
        vec4(both + late, block.k, texture(s, vec2(0)).x, own()) => vec4(6, 5, 6, 7)";
    let inputs = Inputs::default().set("early", &[1]).set("both", &[2]).set("late", &[4]);
    check_linked(&vertex, fragment, inputs.words("Block", [5f32.to_bits()]).image("s", Image::solid(6)));
}

#[test]
fn a_mismatch_is_one_error_that_shows_both_sides() {
    let table = [
        ("out vec2 tint;", "in vec3 tint;", "tint vec2 vec3"),
        ("out float tint[2];", "in float tint[3];", "tint 2 3"),
        ("flat out float tint;", "in float tint;", "tint flat"),
        ("uniform int count;", "uniform float count;", "count int float"),
        ("uniform Scene { int a; };", "uniform Scene { int a; int b; };", "Scene"),
        ("struct S { int a; }; uniform S light;", "struct S { int b; }; uniform S light;", "light"),
    ];
    for (vertex, fragment, words) in table {
        let stage =
            |text| whole(&format!("#version 300 es\nprecision highp float; precision highp int; {text}\n---\n"));
        let error = only_error(&Glsl::linked(&stage(vertex), &stage(fragment)), words);
        let places = error.location.iter().chain(error.related.iter().map(|related| &related.location));
        let mut files: Vec<_> = places.map(|place| &place.file).collect();
        files.sort();
        assert_eq!(files, ["fragment", "vertex"]);
    }
}

#[test]
fn an_input_that_is_read_needs_an_output() {
    let fragment = whole("in vec4 tint;\n---\ngl_FragColor = tint;");
    let error = only_error(&Glsl::linked(&whole(COVER), &fragment), "tint");
    assert_eq!(error.location.unwrap().file, "fragment");
}

#[test]
fn blocks_of_one_name_with_two_bindings_are_two_blocks() {
    let vertex = format!("layout(binding = 0) uniform UBO {{ float a; }} ubo; out float v;\n---\nv = ubo.a; {COVER}");
    let fragment = "layout(binding = 1) uniform UBO { int b; } ubo; in float v;\n---\nvec2(v, ubo.b) => vec2(2, 3)";
    check_linked(&vertex, fragment, Inputs::default().set("UBO.a", &[2]).set("UBO_fragment.b", &[3]));
}
