//! Live numbers: which edits leave the live variant's code as it is, and that old code with new numbers draws the new
//! text.

use shaderc_core::inspect::LoopBudget;
use shaderc_core::{Live, Program};

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Image, Inputs, Target};
use crate::support::{COVER, program, succeed, whole};

/// `text` before and after its edit, which is written `{before|after}`.
fn versions(text: &str) -> [String; 2] {
    let (head, rest) = text.split_once('|').expect("there is an edit");
    let ((head, before), (after, tail)) =
        (head.rsplit_once('{').expect("a brace"), rest.split_once('}').expect("a brace"));
    [before, after].map(|number| format!("{head}{number}{tail}"))
}

fn compiled(glsl: Glsl) -> Program {
    let mut glsl = glsl.live();
    glsl.options.loop_budget = Some(LoopBudget::default());
    program(&glsl)
}

/// `x` is 0.5, and the result goes to `c`.
fn fragment(text: &str) -> Program {
    let prelude = "#define x gl_FragCoord.x\n#define c gl_FragColor.r\nuniform sampler2D t;\n";
    compiled(Glsl::fragment(&whole(text)).prelude(prelude))
}

fn live(program: &Program) -> &Live {
    program.live.as_ref().expect("it has numbers")
}

/// What the code of `old` draws with the numbers of `new`, after checking that `new` itself draws the same.
#[track_caller]
fn redrawn([mut old, new]: [Program; 2]) -> f64 {
    assert_eq!(live(&old).wgsl, live(&new).wgsl);
    old.live.as_mut().expect("a live variant").numbers = live(&new).numbers.clone();
    let inputs = Inputs::default().image("t", Image::coordinates([4, 4, 1]));
    let [variant, constant] =
        [inputs.clone().for_live_variant(&old).expect("a live variant"), (new, inputs)].map(|(program, inputs)| {
            succeed(Gpu::shared().draw(&program, &Target::new(1, 1), &[inputs])).colours[&0][0][0]
        });
    assert!((variant - constant).abs() < 1e-5, "{variant} is not {constant}");
    constant
}

#[test]
fn an_edited_number_needs_only_the_buffer() {
    let edits = [
        ("c = x * {2.0|3.0};", 1.5),
        ("c = x - {2.0|-3.0};", 3.5),
        ("c = x * {1.0|0.0} + x;", 0.5),
        ("c = (x * vec3({1|0.5, 4.0, 0.1})).y;", 2.0),
        ("#define K {1.0|(2.0 + 4.0)}\n--- c = x * K + K;", 9.0),
        ("const float A = {1.0|3.0}, B = A * A; --- c = B * x + A;", 7.5),
        ("const float a = {1.0|3.0}; c = sqrt(a * 3.0) * x + a;", 4.5),
        ("float k = {1.0|8.0}; --- k += x; c = k;", 8.5),
        ("const mat2 M = mat2(1, 2, {3|7}, 4); --- c = (M * vec2(x)).r;", 4.0),
        ("const float T[3] = float[](1., {2.|9.}, 3.); --- c = T[int(x * 2.)];", 9.0),
        (
            "struct S { int n; vec3 v[2]; }; const S s[1] = S[](S(1, vec3[](vec3(0), vec3({1|5})))); --- c = s[int(x)].v[1].z;",
            5.0,
        ),
        ("for (int i = 0; i < {3|5}; i++) c += x;", 2.5),
        ("for (float a = x; a < 9.; a += x) for (int i = 0; i < {3|900}; i++) c = float(i);", 899.0),
        ("c = float(uint(x * 8.) << {1u|3u});", 32.0),
        ("c = pow(-x, {1.5|2.0});", 0.25),
        ("c = pow(vec2(-x), vec2({2.0|3.0})).y;", -0.125),
        ("c = pow(x, {2.0|5.0});", 0.03125),
        ("const float T[2] = float[]({1.0|3.0}, 2.0); c = T[int(-4. * x)];", 3.0),
        ("c = mod(x, {0.4|0.375});", 0.125),
        ("c = smoothstep({0.0|1.5}, 0.5 + 0.25, x);", 1.0),
        ("c = texture(t, vec2({0.1|0.9})).r;", 3.0),
        ("c = min(x, {1.0|1.0 / 0.0});", 0.5),
    ];
    for (text, expected) in edits {
        let drawn = redrawn(versions(text).map(|text| fragment(&text)));
        assert!((drawn - expected).abs() < 1e-5, "{text} draws {drawn}");
    }
}

/// So does the constant variant on most drivers, though not on SwiftShader.
#[test]
fn a_live_mod_by_zero_gives_the_dividend() {
    let program = fragment("gl_FragColor = vec4(mod(x, 0.0), mod(vec2(x), vec2(0.375, 0.0)), mod(vec2(x), 0.0).y);");
    let (variant, inputs) = Inputs::default().for_live_variant(&program).unwrap();
    let drawn = succeed(Gpu::shared().draw(&variant, &Target::new(1, 1), &[inputs]));
    assert_eq!(drawn.colours[&0][0], [0.5, 0.125, 0.5, 0.5]);
}

#[test]
fn numbers_of_includes_and_of_both_stages_are_live() {
    let vertex = format!("#include \"k\"\nout float v; float g = K; void main() {{ {COVER} v = g; }}");
    let fragment = "#include \"k\"\nin float v; void main() { gl_FragColor = vec4(v + K); }";
    let with = |text| compiled(Glsl::linked(&vertex, fragment).file("k", text));
    assert_eq!(redrawn(["const float K = 1.0;", "const float K = 4.0;"].map(with)), 8.0);
}

#[test]
fn comments_and_spacing_change_neither_program() {
    let [plain, spaced] = [
        "uniform float u; --- while (c < u) c += .5;",
        "// Why\r\nuniform float u; // @range(0, 1)\n---\n\n while(c<u)/**/c+=0.50;",
    ]
    .map(fragment);
    assert_eq!((&plain.wgsl, live(&plain)), (&spaced.wgsl, live(&spaced)));
}

#[test]
fn a_number_that_shapes_the_code_changes_the_twin() {
    let table = format!("const float T[300] = float[]({{1.|2.}}{}); --- c = T[int(x)] + 1.;", ", 0.".repeat(299));
    let edits = [
        "float a[{2|3}]; c = a[int(x)] + 1.;",
        "switch (int(x)) { case {0|1}: c = 1.; }",
        "#if {0|1}\n#define K x\n#else\n#define K -x\n#endif\n--- c = K + 1.;",
        "const int N = {1|2}; --- c = N > 1 ? x : 1.;",
        "c = gl_FragCoord[{0|1}] + 1.;",
        "c = textureOffset(t, vec2(0.5), ivec2({0|1})).r;",
        // The second is no longer proven to end.
        "for (float a = 0.; a < 1.; a += {0.5|0.0}) c += x;",
        &table,
    ];
    for text in edits {
        let [before, after] = versions(text).map(|text| fragment(&text));
        assert_ne!(live(&before).wgsl, live(&after).wgsl, "{text}");
    }
}

#[test]
fn asking_for_the_twin_leaves_the_program_as_it_is() {
    let text = "layout(binding = 1) uniform B { float b; } bs[2]; uniform float u; layout(set = 0) uniform sampler2D t;
                --- gl_FragColor = texture(t, vec2(pow(u, 2.), bs[1].b));";
    let glsl = Glsl::fragment(&whole(text));
    let (plain, with_twin) = (program(&glsl), program(&glsl.live()));
    assert_eq!((&plain.wgsl, &plain.reflection, &plain.live), (&with_twin.wgsl, &with_twin.reflection, &None));
    let bindings = plain.wgsl.lines().filter(|line| line.starts_with("@group"));
    assert!(bindings.clone().count() >= 4 && bindings.clone().all(|line| live(&with_twin).wgsl.contains(line)));
    assert_eq!(live(&with_twin).block.binding, 5);
}

#[test]
fn numbers_beyond_the_block_stay_in_the_code() {
    let table = |name: u32| format!("const float T{name}[256] = float[]({name}.{});", ", 0.".repeat(255));
    let sum = Vec::from_iter((0..17).map(|name| format!("T{name}[int(x)]"))).join(" + ");
    let program = fragment(&format!("{} --- c = {sum};", String::from_iter((0..17).map(table))));
    assert!(live(&program).numbers.len() == 64 << 10 && live(&program).wgsl.contains("T16"));
    let (variant, inputs) = Inputs::default().for_live_variant(&program).unwrap();
    assert_eq!(succeed(Gpu::shared().draw(&variant, &Target::new(1, 1), &[inputs])).colours[&0][0][0], 136.0);
}
