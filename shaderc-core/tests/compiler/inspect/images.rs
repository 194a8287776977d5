use shaderc_core::inspect::{Aim, Question, UNREACHED};

use super::{Answer, ask, ask_with, file};
use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Image, Inputs, Target};

/// Paints what stands between `«` and `»`.
fn show_with(marked: &str, adjust: fn(&mut Aim)) -> Answer {
    let (start, end) = (marked.find('«').expect("a mark"), marked.find('»').expect("a mark") - '«'.len_utf8());
    let glsl = Glsl::fragment(&marked.replace(['«', '»'], ""));
    ask_with(glsl, Question::Value { file: file(), bytes: start..end }, adjust, Inputs::default(), Target::new(4, 2))
}

/// Its name, and red in the bottom row.
fn shown(marked: &str) -> (String, [f64; 4]) {
    let answer = show_with(marked, |_| {});
    (answer.instruments.sites[0].variables[0].name.clone(), [0, 1, 2, 3].map(|x| answer.colours[x][0]))
}

#[test]
fn any_variable_or_expression_can_be_the_picture() {
    let text = |marks: &str| {
        let text = "#define TWICE(v) 2. * v\nvoid f(int n, out vec2 r) { r.y = 0.; r.x = float(n) + 10.; }
            void main() { int x = int(gl_FragCoord.x); vec2 p; f(x + 1, p); bool odd = x % 2 == 1;
                p *= TWICE(p.x); gl_FragColor = vec4(p, odd, 1); }";
        text.replacen(&marks.replace(['«', '»'], ""), marks, 1)
    };
    for (marks, name, expected) in [
        ("int «x» =", "x", [0.0, 1.0, 2.0, 3.0]),
        ("int «n»,", "n", [1.0, 2.0, 3.0, 4.0]),
        ("(n) «+» 10", "float(n) + 10.", [11.0, 12.0, 13.0, 14.0]),
        ("«r».x =", "r", [11.0, 12.0, 13.0, 14.0]),
        ("1, «p»)", "p", [11.0, 12.0, 13.0, 14.0]),
        ("bool o«»dd", "odd", [0.0, 1.0, 0.0, 1.0]),
        ("«p» *=", "p", [242.0, 288.0, 338.0, 392.0]),
        ("«TWICE»(p.x)", "TWICE(p.x)", [22.0, 24.0, 26.0, 28.0]),
    ] {
        assert_eq!(shown(&text(marks)), (name.into(), expected), "{marks}");
    }
    assert!(show_with(&text("«vec2» p;"), |_| {}).instruments.sites.is_empty());
}

#[test]
fn the_last_or_a_chosen_time_is_painted_and_unreached_pixels_are_marked() {
    let text =
        "out uvec4 a, b; void main() { for (int i = 0; i < int(gl_FragCoord.x); i++) { ivec2 «v» = ivec2(i, 7); } }";
    let never = [f64::from(UNREACHED); 4];
    let turn = |i| [i, 7.0, 0.0, 0.0];
    assert_eq!(show_with(text, |_| {}).colours[..4], [never, turn(0.0), turn(1.0), turn(2.0)]);
    assert_eq!(show_with(text, |aim| aim.time = Some(1)).colours[..4], [never, never, turn(1.0), turn(1.0)]);
}

#[test]
fn the_first_infinity_and_the_first_nan_are_named_with_their_operands() {
    // With one divisor for both, NVIDIA's driver simplifies the difference to 1 / x, and there is no NaN.
    let text = "void main() { vec2 x = vec2(gl_FragCoord.x - 2.5, floor(gl_FragCoord.x) - 2.);
        vec2 big = vec2(1, 2) / x;
        big.y -= big.x;
        gl_FragColor = vec4(gl_FragCoord.y > 1. ? big.y * 3. : 0.); }";
    let answer = ask(text, Question::NonFinite);
    let hits = [
        r#"2: vec2(1, 2)=[1.0,2.0] x=[0.0,0.0] result=["Infinity","Infinity"]"#,
        r#"3: big.y="Infinity" big.x="Infinity" result="NaN""#,
    ];
    assert_eq!(answer.hits(), hits);
    let label = |site: f64| answer.instruments.sites[site as usize - 1].label.as_str();
    let [nan, infinity, reaches_output, _] = answer.colours[6];
    assert_eq!((label(nan), label(infinity), reaches_output), ("-=", "/", 1.0));
    assert_eq!(answer.colours[2], [nan, infinity, 0.0, 1.0]);
    assert_eq!(answer.colours[5], [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn functions_matrices_and_constants_can_be_the_cause() {
    for (expression, cause) in [
        ("sqrt(-x)", "sqrt"),
        ("inverse(mat2(x, x, x, x))[1].y", "inverse"),
        ("x + 1. / 0.", "constant"),
        ("inversesqrt(x - x)", "inversesqrt"),
    ] {
        let text = format!("void main() {{ float x = gl_FragCoord.x; gl_FragColor = vec4({expression}); }}");
        let answer = ask(&text, Question::NonFinite);
        assert_eq!(answer.instruments.sites[answer.trace.hits[0].site].label, cause);
    }
}

#[test]
fn turns_and_reads_are_counted_for_each_pixel_and_each_loop() {
    let text = "uniform sampler2D t;
        float blur() { float s; for (int i = 0; i < 3; i++) s += textureOffset(t, vec2(i), ivec2(1)).r; return s; }
        void main() { for (int i = 0; i < int(gl_FragCoord.x); i++) gl_FragColor += blur(); }";
    let run = |adjust| {
        let inputs = Inputs::default().image("t", Image::solid(1));
        ask_with(Glsl::fragment(text), Question::Cost, adjust, inputs, Target::new(4, 2))
    };
    let answer = run(|_| {});
    assert_eq!(answer.colours[..4], [0.0, 1.0, 2.0, 3.0].map(|x| [4.0 * x, 3.0 * x, 0.0, 1.0]));
    assert_eq!(Vec::from_iter(answer.instruments.sites.iter().map(|site| site.location.line)), [2, 3]);
    assert_eq!(answer.trace.counts, [36, 12]);
    assert_eq!(run(|aim| aim.skip = 1).trace.counts, [6, 2]);
}
