//! What goes wrong only on Metal, on DX12 or with one maker's driver. Each test checks values on the GPU that there
//! is, and that the output has the form which those take.

use crate::harness::glsl::{Glsl, to_hlsl};
use crate::harness::gpu::{Gpu, Image, Inputs, Target};
use crate::support::values::{check, check_at_run_time, check_with};
use crate::support::{compute, program, succeed, whole};

/// `body` has the uniforms `z` and `zi`, and the output `o`.
fn wgsl(globals: &str, body: &str) -> String {
    program(&Glsl::fragment(&format!(
        "uniform float z; uniform int zi; out vec4 o; {globals} void main() {{ {body} }}"
    )))
    .wgsl
}

fn hlsl(globals: &str, body: &str) -> String {
    succeed(to_hlsl(&wgsl(globals, body)))
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[test]
fn parts_that_are_chosen_at_run_time_are_stored() {
    check(
        "void set(inout uvec2 v, uint i) { v[i] = 7u; }
         ivec3 g;
         ---
         vec4 v = vec4(1, 2, 3, 4); bvec2 b; uvec2 u; vec2 list[2];
         v[zi + 1] += 10.; v.wzx[zi]++; b[zi + 1] = true; set(u, zu); g[zi + 2] = 5; list[zi + 1][zi] = 6.;
         v => vec4(1, 12, 3, 5)
         b => bvec2(false, true)
         u => uvec2(7, 0)
         g => ivec3(0, 0, 5)
         vec4(list[0], list[1]) => vec4(0, 0, 6, 0)
         mat3 m = mat3(1);
         m[zi] = vec3(2, 3, 4); m[zi + 1].zx = vec2(5, 6); m[2][zi + 1] = 7.; m[zi + 2][zi] -= 8.;
         m => mat3(2, 3, 4, 6, 1, 5, -8, 7, 1)
         for (int i = 0; i < 4; v[i++] = 9.);
         v => vec4(9)",
    );
}

#[test]
fn a_chosen_part_is_found_once_and_before_its_value() {
    check(
        "vec3 g; int at, calls;
         float disturb() { g.z = 3.; at++; return 1.; }
         float advance(inout int i) { i++; return 2.; }
         int next() { return calls++; }
         int bump(inout int i) { return i++; }
         ---
         at = zi;
         g[at] = disturb();
         g => vec3(1, 0, 3)
         int i = zi; vec2 v, list[2];
         v[i] = advance(i);
         v => vec2(2, 0)
         list[next()][next()] = 4.;
         i = zi;
         list[i][bump(i)] = 5.;
         vec4(list[0], list[1]) => vec4(5, 4, 0, 0)
         calls => 2",
    );
}

#[test]
fn a_store_past_the_end_of_a_vector_goes_to_its_nearest_component() {
    check_at_run_time("vec2 v = vec2(1, 2); v[zi + 2] = 9.; v[zi - 1] = 8.;\nv => vec2(8, 9)");
}

#[test]
fn no_store_has_a_run_time_index_into_a_vector_or_matrix() {
    let body = "vec3 v; mat3 m; v[zi] = z; m[zi] = v; m[zi].y = z; m[1][zi] = z; v[1] = z; o.xyz = m * v;";
    let hlsl = hlsl("", body);
    let mut targets = hlsl.lines().filter_map(|line| Some(line.split_once(" = ")?.0));
    assert_eq!(targets.find(|target| target.contains("[min(")), None);
    assert_has(&wgsl("", body), "v[1] = uniforms.z;");
}

#[test]
fn invocations_store_their_own_components_of_a_shared_vector() {
    let text = "layout(local_size_x = 4) in;
        shared uvec4 all; buffer B { uvec4 result; };
        ---
        all[gl_LocalInvocationIndex] = gl_LocalInvocationIndex + 1u;
        barrier();
        result[gl_LocalInvocationIndex] = all[3u - gl_LocalInvocationIndex];";
    assert_eq!(compute(text, Inputs::default()).variables["result"], [4.0, 3.0, 2.0, 1.0]);
    assert!(!program(&Glsl::compute(&whole(text))).wgsl.contains("glsl_with"));
}

#[test]
fn a_two_row_matrix_in_a_struct_is_stored_by_its_columns() {
    let globals = "struct S { mat2 m; mat3x2 wide; mat2 list[2]; }; S s[2];";
    let body = "s[zi].m = mat2(1, 2, 3, 4); s[zi].m *= s[0].m; s[1].wide[zi + 2] = vec2(5, 6);
        s[1].m[zi][zi + 1] = 7.; s[1].list[zi + 1][zi] = vec2(8, 9);";
    check(&format!(
        "{globals}\n---\n{body}
         s[0].m => mat2(7, 10, 15, 22)
         s[1].wide => mat3x2(0, 0, 0, 0, 5, 6)
         s[1].m => mat2(0, 7, 0, 0)
         s[1].list[1] => mat2(8, 9, 0, 0)"
    ));
    // naga defines its setters, which take the struct by value, whether or not they are called.
    let hlsl = hlsl(globals, body);
    let mut calls = hlsl.lines().filter(|line| line.starts_with(' ')).map(str::trim);
    assert_eq!(calls.find(|line| line.starts_with("SetMat") || line.starts_with("__set_")), None);
}

#[test]
fn two_row_matrices_in_shared_memory_and_buffers_are_stored_as_columns() {
    let text = "layout(local_size_x = 1) in;
        struct S { mat2 m; }; shared S s; buffer B { mat2 m; mat3x2 wide; vec4 result; float rest[]; };
        ---
        uint i = gl_LocalInvocationIndex;
        s.m = mat2(1, 2, 3, 4); s.m[i] = vec2(5, 6); m = s.m; wide[i + 2u] = m * vec2(1, 10);
        result = vec4(m[i + 1u], wide[2]);";
    assert_eq!(compute(text, Inputs::default()).variables["result"], [3.0, 4.0, 35.0, 46.0]);
    let hlsl = succeed(to_hlsl(&program(&Glsl::compute(&whole(text))).wgsl));
    assert!(!hlsl.contains("OnB(") && !hlsl.contains("    SetMat"), "{hlsl}");
}

/// naga writes a loop's `continuing` block above its body, where the body's names do not exist yet.
#[test]
fn the_end_of_a_turn_reads_nothing_that_the_body_declares() {
    let globals = "bool below(inout int n, int end) { return n++ < end; }";
    let body = "int n = zi, sum = 0;
        do { int twice = 2 * n; if (twice == 2) continue; sum += twice; } while (below(n, 3) && sum < 99);
        for (int i = 0, k = 1; i < 2; i++, sum += k > 0 ? n++ : 0) { int twice = 2 * i; sum += twice; }";
    check(&format!("{globals}\n---\n{body}\nsum => 21"));
    let wgsl = wgsl(globals, &format!("{body} o.x = float(sum);"));
    let ends: Vec<_> = wgsl.split("continuing {").skip(1).filter_map(|rest| rest.split("\n    }").next()).collect();
    assert!(ends.len() == 2 && ends.iter().all(|end| !end.contains("twice")), "{wgsl}");
}

/// HLSL and Metal let an invocation run on after `discard`.
#[test]
fn discard_is_followed_by_a_return() {
    let wgsl = wgsl("float f() { for (;;) discard; }", "if (z > 0.) discard; o.x = f();");
    assert_eq!(Vec::from_iter(wgsl.split("discard;").skip(1).map(|rest| &rest.trim_start()[..6])), ["return"; 2]);
}

/// Without the `discard` statements, any driver runs the code as those do, and the pixel shows how far it went.
#[test]
fn an_invocation_that_runs_on_after_discard_leaves_its_loops() {
    for (body, iterations) in [
        ("while (n < zi + 1000) if (++n == 3) stop();", 3.0),
        ("do for (int i = 0; i < zi + 9; i++) if (++n == 5) stop(); while (n < zi + 1000);", 5.0),
        ("if (zi == 0) stop(); for (float t = 0.; t < 1. && n < zi + 1000; t += z) n++;", 0.0),
        ("if (zi != 0) stop(); while (n < zi + 7) n++;", 7.0),
    ] {
        let globals = "uniform float z; uniform int zi; int n; void stop() { discard; }";
        let mut program =
            program(&Glsl::fragment(&format!("{globals} void main() {{ {body} gl_FragColor = vec4(n); }}")));
        program.wgsl = program.wgsl.replace("discard;", "");
        let outcome = succeed(Gpu::shared().draw(&program, &Target::new(1, 1), &[Inputs::default()]));
        assert_eq!(outcome.colours[&0][0][0], iterations, "{body}");
    }
}

#[test]
fn a_texture_is_sampled_in_a_loop_of_any_length() {
    check_with(
        "uniform sampler2D s;
         ---
         vec4 sum; int turns;
         while (sum.x < 2.5) { sum += texture(s, sum.xy); turns++; }
         turns => 3",
        Inputs::default().image("s", Image::solid(1)),
    );
}

#[test]
fn both_halves_of_a_variable_that_the_driver_can_fold_are_unpacked() {
    check("uint bits = 0x38003400u; bits |= 0u;\nunpackHalf2x16(bits) => vec2(.25, .5)");
}

/// NVIDIA's Vulkan driver takes `abs` of a counter to be linear.
#[test]
fn abs_of_a_float_counter_clears_its_sign_bit() {
    let tent =
        "float tent(float x) { return 3. - abs(x) * .1; } float g; void go() { g++; } void up(inout float x) { x++; }
         float twice(float x) { return x * 2.; } void twice(float x, out float y) { y = x * 2.; }";
    for (body, sum) in [
        ("for (float i = -20.; i < 21.; i++) o.x += 3. - abs(i) * .1;", 81),
        ("float x; for (float i = -20.; i < 21.; i++) { x = i * 2.; o.x += tent(x); }", 39),
        ("for (float i = z - 21.; i++ < 20.;) o.x += tent(i);", 81),
        ("for (vec2 at = vec2(-20); at.x < 21.; at += z + 1.) { float x = at.y * 2.; o.x += tent(x); }", 39),
        ("for (g = -20.; g < 21.; g++) o.x += tent(g);", 81),
        ("g = -20.; for (int i = 0; i < 41; i++) { o.x += tent(g); go(); }", 81),
        ("float x = -20.; for (int i = 0; i < 41; i++) { o.x += tent(x); up(x); }", 81),
        ("for (float x = -20.; x < 21.;) { float next = x + 1.; o.x += tent(x); x = next; }", 81),
        ("for (float i = -20.; i < 21.; i++) o.x += tent(twice(i));", 39),
        ("float y; for (float i = -20.; i < 21.; i++) { twice(i, y); o.x += tent(y); }", 39),
        ("vec2 at; for (float i = -20.; i < 21.; i++) { at.y = i; o.x += tent(at.y); }", 81),
    ] {
        check_at_run_time(&format!("{tent}\n---\nvec4 o; {body}\nround(o.x) => {sum}."));
        let wgsl = wgsl(tent, body);
        assert!(!wgsl.contains("abs("), "{wgsl}");
    }
    let march = "float t; for (float i = 0.; i < 9.; i++) t += tent(z + t); o.x = t;";
    let moved = "for (int i = 0; i < 9; i++) { float x = o.x; up(x); x += 1.; o.x = tent(x); }";
    for body in [march, moved] {
        assert_has(&wgsl(tent, body), "abs(x)");
    }
}

/// NVIDIA's Vulkan driver and Metal's fast maths take `x == x` to be true.
#[test]
fn a_comparison_of_a_float_with_itself_tests_its_bits() {
    check_with(
        "uniform vec2 v; struct S { int n; float x; };
         ---
         mat2 m = mat2(v, v), n = mat2(v.yyyy); S s = S(1, v.x), t = S(1, v.y); float a[2] = float[2](v.y, v.x);
         bvec4(m == m, n == n, s != s, t != t) => bvec4(false, true, true, false)
         bvec4(a == a, a[zi + 1] == a[zi + 1], a[zi * 2] == a[zi * 2], sin(v.x) != sin(v.x)) => bvec4(false, false, true, true)
         bvec4(v.x == v.x, v.x != v.x, v.y == v.y, v.y != v.y) => bvec4(false, true, true, false)
         bvec3(v != v, equal(v, v)) => bvec3(true, false, true)
         notEqual(v, v) => bvec2(true, false)",
        Inputs::default().set("v", &[f64::NAN, f64::INFINITY]),
    );
    let wgsl = wgsl("", "vec2 v = vec2(z); o = vec4(z == z, v != v, equal(v, v));");
    assert!(!wgsl.contains("=="), "{wgsl}");
}

#[test]
fn so_does_a_comparison_of_two_equal_expressions_or_of_aggregates() {
    let written_alike = wgsl("", "vec2 v = vec2(z); o.x = float(v[int(z) + 1] * 2. == v[int(z) + 1] * 2.);");
    assert!(!written_alike.contains("=="), "{written_alike}");
    assert_has(&wgsl("", "mat2 m = mat2(z); o.x = float(m == m);"), "bitcast<vec2u>");
}

/// Metal's fast maths knows no NaN and overflows in `tanh`, and its textures turn negative numbers into large ones.
#[test]
fn nothing_rests_on_what_metal_does_otherwise() {
    let body = "o = vec4(isnan(z), tanh(z), texelFetch(s, ivec2(zi), 0).x, texture(layers, vec3(z)).x);";
    let wgsl = wgsl("uniform sampler2D s; uniform sampler2DArray layers;", body);
    let guards = ["bitcast<u32>(x) & u32(0x7fffffffu)", "tanh(clamp(x, ", "if any(at >= ", "layer = clamp(i32(floor("];
    guards.into_iter().for_each(|guard| assert_has(&wgsl, guard));
}

#[test]
fn nothing_is_computed_from_untyped_literals_alone() {
    let setup = "bool c = z == 0.; float low = 1., high = 4.;";
    let calls = [
        ("sqrt(c ? 4. : 9.)", "2."),
        ("exp2(-(c ? high : low) * .5)", ".25"),
        ("pow(2., c ? 3. : 1.)", "8."),
        ("floor(c ? vec2(1.5) : vec2(0)).y", "1."),
        ("fract(vec3(c ? 1.25 : 0.)).z", ".25"),
        ("fwidth(2.)", "0."),
        ("dFdx(low)", "0."),
        ("sqrt(max(low, 4.) * (c ? 4. : 9.))", "4."),
        ("fwidth(abs(low))", "0."),
        ("sqrt(vec2(c ? 4. : 9.)[zi])", "2."),
        ("(c ? 1. : 2.) / (!c ? 3. : 4.)", ".25"),
        ("float((c ? .1 : .2) * .3 > (c ? .05 : .01))", "0."),
    ];
    check(&calls.iter().fold(setup.to_owned(), |text, (call, value)| format!("{text}\n{call} => {value}")));
    let wgsl = |call| wgsl("", &format!("{setup} o.x = {call};"));
    calls.into_iter().for_each(|(call, _)| assert_has(&wgsl(call), "glsl_at_run_time"));
    assert!(!wgsl("sin(low) + z * (c ? 1. : -1.) + cos(c ? z : 1.) + max(z, c ? low : high)").contains("glsl_"));
}

#[test]
fn unguarded_images_are_not_asked_for_their_sizes() {
    let text = "layout(rgba32f) readonly uniform image2DArray source; layout(rgba32f) writeonly uniform image2D target;
        void main() { imageStore(target, ivec2(1, 0), imageLoad(source, ivec3(1, 0, 2))); }";
    let mut glsl = Glsl::compute(text);
    glsl.options.unguarded_images = true;
    let program = program(&glsl);
    assert!(!succeed(to_hlsl(&program.wgsl)).contains("GetDimensions"));
    let inputs = Inputs::default().image("source", Image::coordinates([2, 1, 3]));
    let inputs = inputs.image("target", Image::new([2, 1, 1], |_| [0.0; 4]));
    let outcome = succeed(Gpu::shared().dispatch(&program, [1; 3], &inputs));
    assert_eq!(outcome.images["target"], [[0.0; 4], [1.0, 0.0, 2.0, 0.0]]);
}

/// With a `return` in each branch, SwiftShader's compile time doubles with every call.
#[test]
fn a_function_that_ends_in_a_branch_has_one_way_out() {
    let nearer = "void nearer(inout float best, float d) { if (d < best) best = d; }";
    assert_has(&wgsl(nearer, "nearer(o.x, z);"), "        *best = d;\n    }\n    return;\n}");
    let calls = String::from_iter((1..=40).map(|call| format!("nearer(best, z + {call}. - float(i));")));
    check_at_run_time(&format!(
        "{nearer}\n---\nfloat best = 9.; for (int i = 0; i < zi + 3; i++) {{ {calls} }}\nbest => -1."
    ));
}
