//! Features that are each lowered by a pass of their own, used together.

use crate::harness::gpu::{Image, Inputs};
use crate::support::compute;
use crate::support::values::{check, check_with, check_without_twin};

#[test]
fn an_index_is_evaluated_once_whatever_the_target() {
    check(
        "int calls; int next() { return calls++; }
         struct S { vec3 v[2]; };
         ---
         S list[2];
         list[next()].v[next()].zx += vec2(1, 2 + z);
         list[0].v[1].zyx[next() - 2]++;
         ivec4(list[0].v[1], calls) => ivec4(2, 0, 2, 3)
         ivec2 v = ivec2(zi, 5);
         (v[v.x] = 1) + v.y => 6",
    );
}

#[test]
fn a_pointer_argument_does_not_overtake_its_neighbours() {
    check(
        "float bump(inout float x) { return x += 1.; }
         void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
         float both(inout float a, float b) { return a * 10. + b; }
         ---
         float x = 1. + z;
         vec3(x, bump(x), x) => vec3(1, 2, 2)
         x + bump(x) * x => 11.
         (bump(x) > 3. ? x : -x) => 4.
         both(x, x++) => 44.
         float y = 7.; vec2 v = vec2(1, 2); swap(v.x, v[zi + 1]); swap(y, y);
         vec3(v, y) => vec3(2, 1, 7)
         y = 1.; y *= bump(y);
         y => 4.",
    );
}

#[test]
fn a_switch_in_a_loop_falls_through_and_continues() {
    check(
        "int sum = 0;
         for (int i = zi, j = 9; i < 6 && (j -= 1) > 0; i++) {
             switch (i) {
                 case 0: int kept; sum += 1;
                 default: kept += 10; if (i == 3) continue;
                 case 1: const int K = 100; sum += kept;
                 case 2: if (i == 1) break; sum += K; break;
                 case 5: { sum += 1000; }
             }
             sum += 10000;
         }
         sum => 51321",
    );
}

#[test]
fn conditions_with_statements_run_in_every_turn() {
    check(
        "float half_of(float x) { return x * .5; }
         ---
         float x = 64. + z; int turns = 0;
         while ((x > 4. ? half_of(x) : 0.) > 0. || turns++ < 0) { x *= .5; if (x > 10.) continue; turns += 10; }
         vec2(x, turns) => vec2(4, 21)
         do x--; while (x > 2. ? half_of(x) > 0. : false);
         x => 2.",
    );
}

#[test]
fn constants_that_lowering_uncovers_are_not_refused() {
    check_without_twin(
        "int n = zi, list[2] = int[](3, 4); const bool NO = false;
         7 / (n++, 0) => 7
         list[(n++, 9)] => 4
         list[NO ? n : -1] => 3
         isinf(1. / float(NO && n > 0)) => true
         ivec2(6, n) / ivec2(0, 1) => ivec2(6, 2)
         int zero = 0; ivec2 pair = ivec2(zero, 0);
         ivec2(5 % zero, 5 / pair.y) => ivec2(0, 5)",
    );
}

#[test]
fn names_that_lowering_invents_do_not_capture() {
    check(
        "struct Uniforms { float value; }; struct FragmentInput { int position; };
         uniform float uniforms[2]; float shader_main = 1., glsl_mod_f32 = 2.;
         float temp(float p, float p_in) { p += p_in; return p; }
         ---
         float chosen = 3., temp_1 = 4., select_ = 5., select = 6.; vec2 input_;
         input_.yx = vec2(z < 1. ? temp(chosen, temp_1) : 0., z < 1. ? select : select_);
         vec4(input_, mod(shader_main + z, glsl_mod_f32), Uniforms(uniforms[1]).value + float(FragmentInput(8).position)) => vec4(6, 7, 1, 8)",
    );
}

#[test]
fn a_struct_of_data_and_samplers_is_chosen_at_run_time_and_passed_on() {
    check_with(
        "struct Layer { bool on; sampler2D maps[2]; mat2 turn; };
         uniform Layer layers[2];
         float inner(Layer layer, int map) { layer.on = !layer.on; return layer.on ? 0. : texture(layer.maps[map], vec2(.5)).x; }
         float outer(Layer all[2], int which) { return inner(all[which], which) * all[which].turn[1].x; }
         ---
         int i = zi;
         vec3(outer(layers, i++), outer(layers, i++), i) => vec3(0, 15, 2)",
        ["layers[0].maps[0]", "layers[0].maps[1]", "layers[1].maps[0]"]
            .iter()
            .fold(Inputs::default(), |inputs, name| inputs.image(name, Image::solid(2)))
            .image("layers[1].maps[1]", Image::solid(3))
            .set("layers[1].on", &[1])
            .set("layers[1].turn", &[0, 0, 5, 0]),
    );
}

#[test]
fn converted_members_of_chosen_blocks_are_written_through_out_arguments() {
    let text = "
        layout(std140) buffer B { layout(row_major) mat3x2 m; bvec2 flags[2]; uvec2 counts; } blocks[2];
        buffer Result { uint result[4]; };
        void fill(out vec2 column, inout bvec2 flags) { column = vec2(3, 4); flags.y = !flags.x; }
        ---
        int i = int(gl_LocalInvocationIndex) + 1;
        fill(blocks[i].m[i + 1].yx, blocks[i].flags[i]);
        atomicAdd(blocks[i].counts[i], 5u);
        blocks[i].counts.yx += uvec2(1, 2);
        blocks[i].m[2] *= 2.;
        result = uint[](uint(blocks[1].m[2].x), uint(blocks[1].flags[1].y), blocks[1].counts.x, blocks[1].counts.y);";
    assert_eq!(compute(text, Inputs::default()).words["Result"], [8, 1, 2, 6]);
}
