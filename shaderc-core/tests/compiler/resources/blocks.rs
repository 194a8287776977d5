//! Uniforms and blocks. Most tests fill a block with each word's own offset, so values show where they were read.

use crate::harness::gpu::Inputs;
use crate::support::compute;
use crate::support::values::check_with;

fn offsets() -> Inputs {
    Inputs::default().offsets("B", 128)
}

#[test]
fn loose_uniforms_have_any_type() {
    let text = "
        struct Light { bool on; vec3 colour; float falloff[2]; };
        uniform Light lights[2];
        uniform mat3x2 m;
        uniform bvec3 flags;
        uniform uint mask;
        uniform ivec2 cells[2];
        uniform vec2 preset = vec2(1, 2), replaced = vec2(3);
        ---
        Light light = lights[zi + 1];
        vec3(light.on, light.colour.b, light.falloff[1]) => vec3(1, 3, 5)
        m => mat3x2(1, 2, 3, 4, 5, 6)
        flags => bvec3(true, false, true)
        mask => 0xffffffffu
        cells == ivec2[2](ivec2(-1, 2), ivec2(-3, 4)) => true
        vec4(preset, replaced) => vec4(1, 2, 7, 8)";
    let inputs = Inputs::default()
        .set("lights[1].on", &[1])
        .set("lights[1].colour", &[1, 2, 3])
        .set("lights[1].falloff[0]", &[4, 5])
        .set("m", &[1, 2, 3, 4, 5, 6])
        .set("flags", &[1, 0, 1])
        .set("mask", &[u32::MAX])
        .set("cells[0]", &[-1, 2, -3, 4])
        .set("replaced", &[7, 8]);
    check_with(text, inputs);
}

#[test]
fn any_word_but_zero_is_true() {
    check_with(
        "layout(std140) uniform B { bool one; bvec2 two; bool list[2]; };
         ---
         bvec4(one, one == true, two) => bvec4(true, true, false, true)
         bvec3(two[zi + 1], list[zi], list[zi + 1]) => bvec3(true, false, true)",
        Inputs::default().words("B", [7, 0, 0, 0x8000_0000, 0, 0, 0, 0, 2]),
    );
}

#[test]
fn a_float_fills_the_gap_after_a_vec3() {
    check_with(
        "layout(std140) uniform B { float a; vec3 b; float c; vec2 d; vec4 e; };
         ---
         vec4(b, c) => vec4(16, 20, 24, 28)
         vec2(d.x, e.x) => vec2(32, 48)",
        offsets(),
    );
}

#[test]
fn std140_elements_are_16_bytes_apart() {
    check_with(
        "layout(std140) uniform B { float list[3]; vec2 pairs[2]; float after; mat3x2 m[2]; };
         float last(float all[3]) { return all[2]; }
         ---
         vec2 copy[2] = pairs;
         vec4(list[zi + 1], last(list), copy[1]) => vec4(16, 32, 64, 68)
         after => 80.
         m[zi + 1] => mat3x2(144, 148, 160, 164, 176, 180)
         vec3(m[0][zi + 1], m[1][zi + 2][zi + 1]) => vec3(112, 116, 180)",
        offsets(),
    );
}

#[test]
fn a_std140_struct_is_padded_to_16_bytes() {
    check_with(
        "struct Inner { float x; };
         struct Outer { float first; Inner inner; mat2 m; };
         uniform B { float a; Inner one; float b; Outer list[2]; };
         Outer moved(Outer o) { o.inner.x += 1.; return o; }
         ---
         vec3(one.x, b, list[zi + 1].first) => vec3(16, 32, 112)
         Outer copy = moved(list[1]);
         vec3(copy.inner.x, copy.m[1]) => vec3(129, 160, 164)
         bvec2(one == Inner(16.), list[0] == list[1]) => bvec2(true, false)",
        offsets(),
    );
}

#[test]
fn std430_packs_arrays_and_structs() {
    check_with(
        "struct Pair { float x, y; };
         readonly buffer B { float list[3]; Pair pairs[2]; mat2 m; vec3 wide[2]; float after; };
         ---
         vec3(list[zi + 2], pairs[zi + 1].x, pairs[1].y) => vec3(8, 20, 24)
         m => mat2(32, 36, 40, 44)
         vec2(wide[1].x, after) => vec2(64, 80)",
        offsets(),
    );
}

#[test]
fn a_row_major_matrix_is_stored_by_rows() {
    check_with(
        "struct S { mat2 m; };
         layout(std140, row_major) uniform B { mat2x3 m; layout(column_major) mat2 plain; S s; mat3x2 list[2]; };
         ---
         m => mat2x3(0, 16, 32, 4, 20, 36)
         vec4(m[zi + 1], m[0][zi + 2]) => vec4(4, 20, 36, 32)
         plain => mat2(48, 52, 64, 68)
         S copy = s;
         copy.m => mat2(80, 96, 84, 100)
         list[zi + 1] * vec3(0, 0, 1) => vec2(152, 168)",
        offsets(),
    );
}

#[test]
fn one_struct_serves_in_several_layouts() {
    check_with(
        "struct S { float list[2]; mat2 m; };
         layout(row_major) uniform;
         layout(std140) uniform B { S wide; };
         layout(std430) readonly buffer C { S tight; };
         vec2 second(S s) { return vec2(s.list[1], s.m[1].x); }
         ---
         vec4(second(wide), second(tight)) => vec4(16, 36, 4, 16)",
        offsets().offsets("C", 16),
    );
}

#[test]
fn offset_and_align_place_a_member() {
    check_with(
        "#version 440
         layout(std140) uniform B { float a; layout(offset = 40) vec2 b; layout(align = 64) float c; float d; };
         ---
         vec3(b.x, c, d) => vec3(40, 64, 68)",
        offsets(),
    );
}

#[test]
fn each_block_of_an_array_has_its_own_buffer() {
    let text = "
        uniform Lights { float power; } lights[2];
        ---
        vec3(lights[0].power, lights[zi + 1].power, lights.length()) => vec3(1, 2, 2)";
    check_with(text, Inputs::default().words("Lights[0]", [1f32.to_bits()]).words("Lights[1]", [2f32.to_bits()]));
}

#[test]
fn the_buffer_decides_the_length_of_a_last_array() {
    check_with(
        "struct S { vec2 v; bool b; };
         readonly buffer B { float head; S items[]; };
         readonly buffer C { int tail[]; } c;
         ---
         vec3(items.length(), items[zi + 2].v) => vec3(3, 40, 44)
         ivec2(c.tail.length() - 4, c.tail[2]) => ivec2(-1, 3)
         c.tail[zi + 9] >= 0 && c.tail[zi + 9] <= 3 => true",
        Inputs::default().offsets("B", 16).set("C.tail[0]", &[1, 2, 3]),
    );
}

#[test]
fn stores_land_where_the_layout_says_and_nowhere_else() {
    let text = "
        struct S { bool b; int list[2]; };
        layout(std140) buffer B { S s; bvec2 flags; };
        layout(std430) buffer C { S t; ivec3 v; };
        ---
        s = S(true, int[2](2, 3));
        flags.y = true;
        t = s;
        t.list[1]++;
        v.zx = ivec2(5, 6);";
    let words = compute(text, Inputs::default().words("B", [9; 16]).words("C", [9; 8])).words;
    assert_eq!([0, 4, 8, 12, 13].map(|word| words["B"][word]), [1, 2, 3, 9, 1]);
    assert_eq!([0, 1, 2, 4, 5, 6].map(|word| words["C"][word]), [1, 2, 4, 6, 9, 5]);
}

#[test]
fn a_stored_matrix_is_written_whole_by_column_or_by_component() {
    for layout in ["std140", "std430", "std140, row_major", "std430, row_major"] {
        let body = "
        void grow(inout vec2 v) { v *= 10.; }
        ---
        int one = int(gl_NumWorkGroups.x);
        m = mat3x2(1, 2, 3, 4, 5, 6);
        m[one] = m[one].yx;
        m[2][one] += 1.;
        grow(m[0]);
        m[2].x++;
        m *= 2.;";
        let outcome = compute(&format!("layout({layout}) buffer B {{ mat3x2 m; }};\n{body}"), Inputs::default());
        assert_eq!(outcome.variables["m"], [20.0, 40.0, 8.0, 6.0, 12.0, 14.0], "{layout}");
    }
}
