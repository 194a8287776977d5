//! Builds small sketches with values for their constants.

use shaderc_core::Diagnostic;
use tempfile::TempDir;

use crate::dialect;
use crate::files::{self, Files};
use crate::model::Style;
use crate::plan::{Plan, Programs};
use crate::request::Request;

struct Sketch {
    folder: TempDir,
    first: String,
    programs: Programs,
}

impl Sketch {
    fn new(texts: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in texts {
            files::write(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        Self { folder, first: texts[0].0.into(), programs: Programs::default() }
    }

    fn image(declarations: &str, color: &str) -> Self {
        Self::new(&[("a.frag", &format!("{declarations}\nvoid main() {{ gl_FragColor = vec4({color}); }}\n"))])
    }

    fn build(&mut self, values: &[(&str, f64)]) -> (Plan, Vec<Diagnostic>) {
        let (mut request, mut files) = (Request::new(self.folder.path().join(&self.first)), Files::default());
        request.overrides.constants.numbers = values.iter().map(|&(name, value)| (name.into(), vec![value])).collect();
        let (sketch, mut diagnostics) = (dialect::open(&request, &mut files).unwrap(), Vec::new());
        let plan = Plan::unvalidated(sketch, &mut files, &mut self.programs, &mut diagnostics);
        (plan.unwrap_or_else(|| panic!("{diagnostics:?}")), diagnostics)
    }

    fn names(&mut self, values: &[(&str, f64)]) -> Vec<String> {
        self.build(values).0.constants().map(|control| control.name.clone()).collect()
    }
}

#[test]
fn a_switch_brings_its_own_constants_and_stays_in_its_place() {
    let declarations = "#define FIRST 1.\n//#define FOG\n#ifdef FOG\n#define DEPTH 2.\n#define THICK\n#else\n#define DEPTH PLAIN\n\
        #endif\n#define PLAIN 3.\n#ifdef THICK\n#endif";
    let mut sketch = Sketch::image(declarations, "FIRST, DEPTH, 0, 1");
    assert_eq!(sketch.names(&[]), ["FIRST", "FOG", "PLAIN"]);
    assert_eq!(sketch.names(&[("FOG", 1.0)]), ["FIRST", "FOG", "DEPTH", "THICK"]);
    assert_eq!(sketch.names(&[("FOG", 1.0), ("THICK", 0.0)]), ["FIRST", "FOG", "DEPTH", "THICK"]);
    assert!(sketch.build(&[("FOG", 1.0), ("DEPTH", 7.5)]).0.all_passes[0].program.wgsl.contains("7.5"));
}

#[test]
fn copies_in_several_passes_are_one_control_and_other_namesakes_are_told_apart() {
    let manifest =
        "format = 1\n[[pass]]\nname = 'back'\nfragment = 'a.frag'\n[[pass]]\nname = 'front'\nfragment = 'b.frag'";
    let local = |name: &str| format!("float {name}() {{ const float k = 0.5; return k; }}\n");
    let first = format!(
        "#include \"shared.glsl\"\n#define SAME 1.\n#define OWN 2.\nconst float gain = 4.;\n{}{}\
         void main() {{ gl_FragColor = vec4(SAME + SHARED, OWN + gain, f(), g()); }}",
        local("f"),
        local("g")
    );
    let second = "#include \"shared.glsl\"\n#define SAME 1.\n#define OWN 3.\nuniform float gain;\n\
        void main() { gl_FragColor = vec4(SAME, OWN, SHARED, gain); }";
    let shared = ("shared.glsl", "#define SHARED 5.");
    let mut sketch = Sketch::new(&[("shadepad.toml", manifest), ("a.frag", &first), ("b.frag", second), shared]);
    assert_eq!(sketch.names(&[]), ["SAME", "back.OWN", "back.gain", "f.k", "g.k", "SHARED", "front.OWN"]);
    let (plan, _) = sketch.build(&[("SAME", 6.5), ("front.OWN", 8.5)]);
    let has = |pass: usize, number: &str| plan.all_passes[pass].program.wgsl.contains(number);
    assert_eq!([has(0, "11.5"), has(1, "6.5"), has(0, "8.5"), has(1, "8.5")], [true, true, false, true]);
}

#[test]
fn a_librarys_constants_are_left_out_unless_they_are_annotated() {
    let main =
        "#include \"beside.glsl\"\n#include \"lib/noise.glsl\"\nvoid main() { gl_FragColor = vec4(A, B, C, 1); }";
    let library = ("lib/noise.glsl", "#define B 1.\n#define C 2. // @range(0, 4)");
    assert_eq!(Sketch::new(&[("a.frag", main), ("beside.glsl", "#define A 1."), library]).names(&[]), ["A", "C"]);
}

#[test]
fn a_value_that_does_not_compile_is_an_error_of_its_control_and_the_last_good_one_stays() {
    let mut sketch = Sketch::image("#define GAIN 1.\n#define N 2\nfloat a[N];", "a.length(), GAIN, 0, 1");
    let (good, _) = sketch.build(&[("N", 37.0), ("GAIN", 0.25)]);
    let (plan, diagnostics) = sketch.build(&[("N", 0.0), ("GAIN", 0.25)]);
    assert_eq!(plan.all_passes[0].program.wgsl, good.all_passes[0].program.wgsl);
    let [error] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    assert!(error.message.starts_with("`N` cannot be 0: ") && error.location.as_ref().unwrap().line == 2, "{error}");
    let errors = Vec::from_iter(plan.constants().map(|it| it.constant.as_ref().unwrap().error.as_deref()));
    assert_eq!(errors, [None, Some(error.message.as_str())]);
    assert!(sketch.build(&[("GAIN", f64::NAN)]).1[0].message.contains("finite"));
}

#[test]
fn comments_and_values_give_help_ranges_and_styles() {
    let declarations = "#define A 2. // @range(1, 3) How tall\n// The water\nconst vec3 SEA = vec3(0., .1, .2);\n\
        const vec3 SUN_DIR = vec3(0., .6, .8);\nconst int MODE = 1; // @menu(Off, On)\n#define T 1. // @trigger\n\
        const vec3 a = vec3(.5), b = vec3(.5), c = vec3(1), d = vec3(0, .1, .2);";
    let (plan, warnings) =
        Sketch::image(declarations, "A * SEA + SUN_DIR + a + b * cos(c * gl_FragCoord.x + d), MODE + T").build(&[]);
    let hints = |name: &str| &plan.controls[name].hints;
    assert_eq!((hints("A").help.as_deref(), &hints("A").ranges[..]), (Some("How tall"), &[[1.0, 3.0]][..]));
    assert_eq!((hints("SEA").help.as_deref(), &hints("SEA").style), (Some("The water"), &Some(Style::Color)));
    assert!(matches!(
        (&hints("SUN_DIR").style, &hints("MODE").style, &hints("T").style),
        (None, Some(Style::Menu(_)), None)
    ));
    assert_eq!(plan.cosine_palette(&plan.controls["a"]).map(|members| members[3].name.as_str()), Some("d"));
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|it| &it.message)),
        ["`@trigger` does not fit `T`, which is a constant"]
    );
}

#[test]
fn the_fix_for_an_initialiser_in_glsl_es_keeps_the_default_and_the_comment() {
    for (before, after) in [
        ("uniform float a = 1. / 4.;", "uniform float a; // @default(0.25)"),
        ("uniform vec2 a=vec2(1); // é", "uniform vec2 a; // é @default(1.0, 1.0)"),
        ("// Help\nuniform bool a = true;", "// Help\n// @default(true)\nuniform bool a;"),
        ("uniform int b, a = 3; /* c */", "uniform int b, a; /* c @default(a = 3) */"),
    ] {
        let text = |declaration: &str| {
            format!("{declaration}\nvoid mainImage(out vec4 c, vec2 p) {{ c = vec4(vec2(a), p); }}")
        };
        let (old, warnings) = Sketch::new(&[("a.frag", &text(before))]).build(&[]);
        let fix = warnings[0].fix.as_ref().unwrap();
        assert_eq!(before.replace(&fix.location.source_line, &fix.replacement), after);
        let (new, warnings) = Sketch::new(&[("a.frag", &text(after))]).build(&[]);
        assert_eq!((&new.controls["a"].default, warnings), (&old.controls["a"].default, Vec::new()));
        assert_eq!(new.controls["a"].hints.help, old.controls["a"].hints.help);

        // With a version of its own, the shader does not compile at all.
        let strict = Sketch::image(&format!("#version 100\nprecision highp float;\n{before}"), "a");
        let (mut files, mut errors) = (Files::default(), Vec::new());
        let sketch = dialect::open(&Request::new(strict.folder.path().join("a.frag")), &mut files).unwrap();
        assert!(Plan::new(sketch, &mut files, &mut errors).is_none());
        assert_eq!(errors[0].fix.as_ref().unwrap().replacement, fix.replacement);
    }
}

#[test]
fn a_standalone_pass_has_constants_of_its_own_and_leaves_the_names_of_the_others_alone() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\n[[pass]]\nfragment = 'b.frag'\nstandalone = true";
    let first = "#define SAME 1.\n#define OWN 2.\nconst float gain = 4.;\n\
        void main() { gl_FragColor = vec4(SAME, OWN, gain, 1); }";
    let second = "#define SAME 1.\n#define OWN 3.\nuniform float gain;\n\
        float f() { const float k = 0.5; return k; }\nfloat g() { const float k = 0.5; return k; }\n\
        void main() { gl_FragColor = vec4(SAME, OWN, gain, f() + g()); }";
    let mut sketch = Sketch::new(&[("shadepad.toml", manifest), ("a.frag", first), ("b.frag", second)]);
    assert_eq!(sketch.names(&[]), ["SAME", "OWN", "gain", "b.SAME", "b.OWN", "b.f.k", "b.g.k"]);
    let (plan, _) = sketch.build(&[("b.SAME", 7.5)]);
    assert_eq!(Vec::from_iter(plan.passes().iter().map(|pass| pass.program.wgsl.contains("7.5"))), [false, true]);
    assert_eq!(crate::values::find(&plan, "f.k").unwrap().0.name, "b.f.k");
}
