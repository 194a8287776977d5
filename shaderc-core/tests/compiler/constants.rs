//! The list of constants and switches, and compiling with replacements.

use shaderc_core::{Compilation, ConstantKind, NoIncludes, Options, Replacement, Shader, Source, Stage, compile};

fn compile_with(glsl: &str, change: impl FnOnce(&mut Options)) -> Compilation {
    let mut options = Options::default();
    options.list_constants = true;
    change(&mut options);
    compile(&[Shader::new(Stage::Fragment, Source::new("a", glsl))], &options, &mut NoIncludes)
}

/// Each constant as `KIND TYPE NAME = VALUE <- TEXT`, for a shader whose colour is `vec4(color)`.
#[track_caller]
fn listed(declarations: &str, color: &str) -> Vec<String> {
    let glsl = format!("{declarations}\nvoid main() {{ gl_FragColor = vec4({color}); }}\n");
    let Compilation { program, diagnostics, .. } = compile_with(&glsl, |_| {});
    let describe = |it: &shaderc_core::Constant| {
        let value = Vec::from_iter(it.value.iter().map(|&number| number as f32));
        format!("{:?} {} {} = {value:?} <- {}", it.kind, it.ty, it.name, &glsl[it.value_bytes.clone()])
    };
    program.unwrap_or_else(|| panic!("{diagnostics:?}")).constants.iter().map(describe).collect()
}

#[test]
fn macros_constants_and_globals_that_are_never_written_are_listed() {
    let declarations = "#define A -.5 // note\n#define B (1. / 4.)\nconst int N = 3, M = 2 * 2;\nvec2 at = vec2(1, 2) * .5;\n\
        const float W[2] = float[](1., 2.);\nfloat f() { const bool on = true; return float(on); }";
    assert_eq!(
        listed(declarations, "A + B, N + M, at.x + W[1], f()"),
        [
            "Value float A = [-0.5] <- -.5",
            "Value float B = [0.25] <- (1. / 4.)",
            "Value int N = [3.0] <- 3",
            "Value int M = [4.0] <- 2 * 2",
            "Value vec2 at = [0.5, 1.0] <- vec2(1, 2) * .5",
            "Value float W = [1.0, 2.0] <- float[](1., 2.)",
            "Value bool on = [1.0] <- true",
        ]
    );
}

#[test]
fn a_comment_before_a_definition_does_not_hide_it() {
    let plain = listed("#define A 0.5\n#define B 0.25", "A, B, 0, 1");
    assert_eq!(plain.len(), 2);
    assert_eq!(listed("/* One */ #define A 0.5\n/* Two\n lines */ #define B 0.25", "A, B, 0, 1"), plain);
}

#[test]
fn what_cannot_or_should_not_be_changed_is_left_out() {
    let declarations = "#ifndef GUARD\n#define GUARD\n#endif\n#define PI 3.14159\nconst float TAU = 2. * PI, K = 0.8660254;\n\
        #define UNUSED 1.\n#define DEAD 2.\nfloat dead() { return DEAD; }\n#define SUM 1. + 2.\n#define TWICE(x) (2. * x)\n\
        const float BASE = 2., DERIVED = BASE * 3.;\nfloat written = 1.;\nfloat bump() { return ++written; }\n\
        #define TIME gl_FragCoord.x\nconst mat2 TURN = mat2(1, 2, 3, 4);\nconst float TILT = PI / 4.;";
    assert_eq!(
        listed(declarations, "TAU * K, SUM + TWICE(DERIVED), bump() + TIME, TURN[0][1] + TILT"),
        ["Value float BASE = [2.0] <- 2.", "Value float TILT = [0.7853975] <- PI / 4."]
    );
}

#[test]
fn switches_are_listed_whether_they_are_on_or_commented_out() {
    let declarations = "#define ON\n  // #define OFF 2\n//#define NEVER_TESTED\n/* #define IN_BLOCK */\n#define LEVEL 2\n\
        #if defined(ON) && LEVEL > 1 && !defined IN_BLOCK\n#endif\n#ifdef OFF\n#endif\n#ifdef LATE\n#endif\n//#define LATE";
    assert_eq!(
        listed(declarations, "1"),
        ["Switch bool ON = [1.0] <- ", "Switch bool OFF = [0.0] <- // ", "Condition int LEVEL = [2.0] <- 2"]
    );
}

#[test]
fn a_replacement_gives_the_code_of_an_edit_and_the_places_of_the_original() {
    let glsl = "#define N \\\n  2\n//#define X\nconst int M = N * 3;\nvoid main() {\n#ifdef X\nfloat a[M]; a[0] = 1.;\n\
        gl_FragColor = vec4(a[0], M, missing, 1);\n#else\ngl_FragColor = vec4(M);\n#endif\n}";
    let replaced = |glsl: &str| {
        let constants = compile_with(glsl, |_| {}).program.unwrap().constants;
        assert_eq!(Vec::from_iter(constants.iter().map(|it| it.kind)), [ConstantKind::Value, ConstantKind::Switch]);
        let replace = |(it, text): (shaderc_core::Constant, &str)| Replacement::new("a", it.value_bytes, text);
        compile_with(glsl, |options| options.replacements.extend(constants.into_iter().zip(["1000", ""]).map(replace)))
    };
    let place = replaced(glsl).diagnostics.remove(0).location.unwrap();
    assert_eq!((place.line, place.column, place.length), (8, 30, 7));

    let glsl = glsl.replace("missing", "0");
    let edited = compile_with(&glsl.replace("  2\n//", "  1000\n"), |_| {});
    assert_eq!(replaced(&glsl).program.unwrap().wgsl, edited.program.unwrap().wgsl);
}

#[test]
fn replacements_outside_the_text_or_inside_a_character_or_each_other_are_ignored() {
    let glsl = "// é\nvoid main() { gl_FragColor = vec4(0.25); }";
    let at = glsl.find("0.25").unwrap();
    let replacements = [(4..5, "\n?"), (90..99, "?"), (at..at + 4, "0.75"), (at + 1..at + 2, "?")];
    let compiled = compile_with(glsl, |options| {
        options.replacements.extend(replacements.map(|(bytes, text)| Replacement::new("a", bytes, text)));
    });
    assert!(compiled.program.unwrap().wgsl.contains("0.75"));
}
