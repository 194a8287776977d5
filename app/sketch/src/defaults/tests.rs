//! Writes values into small sketches, and builds them again.

use std::path::Path;

use super::*;
use crate::dialect;
use crate::files::{self, Files};
use crate::request::Request;

const MAIN: &str = "\nvoid main() { gl_FragColor = vec4(1); }\n";

fn build(folder: &Path, first: &str) -> Plan {
    let (request, mut files) = (Request::new(folder.join(first)), Files::default());
    let mut diagnostics = Vec::new();
    let plan = Plan::new(dialect::open(&request, &mut files).unwrap(), &mut files, &mut diagnostics);
    plan.unwrap_or_else(|| panic!("{diagnostics:?}"))
}

/// Gives the texts with the values written, after checking that a new build has them as its defaults.
fn written(texts: &[(&str, &str)], assignments: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let name = |file: &str| folder.path().join(file).display().to_string();
    let save = |sources: &Sources| {
        for (name, text) in sources {
            files::write(name.as_ref(), text.as_bytes()).unwrap();
        }
    };
    let mut sources: Sources = texts.iter().map(|(file, text)| (name(file), (*text).into())).collect();
    save(&sources);
    let (plan, mut values) = (build(folder.path(), texts[0].0), Values::default());
    for assignment in assignments.split(' ') {
        values.assign(&plan, &assignment.parse().unwrap()).unwrap();
    }
    assert_eq!(write(&plan, &values, &mut sources), [""; 0]);
    save(&sources);
    let narrow = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|&number| number as f32));
    for (old, new) in plan.settings().zip(build(folder.path(), texts[0].0).settings()) {
        assert_eq!(narrow(&new.default), narrow(values.get(old)), "{} in {sources:?}", old.name);
    }
    texts.iter().map(|(file, _)| sources[&name(file)].clone()).collect()
}

#[track_caller]
fn check(before: &str, assignments: &str, after: &str) {
    for end in ["\n", "\r\n"] {
        let [before, after] = [before, after].map(|text| format!("{text}{MAIN}").replace('\n', end));
        assert_eq!(written(&[("a.frag", &before)], assignments), [after]);
    }
}

#[test]
fn an_initialiser_is_replaced_and_all_else_stays() {
    check(
        "uniform float a = 1., b=2. * 3.; // é\nuniform vec2 c = vec2(\n1);\nuniform uint d[2] = uint[](1u, 2u);",
        "b=1e-7 c=0.1,-2 d[1]=7",
        "uniform float a = 1., b=1e-7; // é\nuniform vec2 c = vec2(0.1, -2.0);\nuniform uint d[2] = uint[](1u, 7u);",
    );
}

#[test]
fn desktop_glsl_gains_an_initialiser_and_any_other_an_annotation() {
    check("#version 120\nuniform bool a, b;", "b=1", "#version 120\nuniform bool a, b = true;");
    check(
        "uniform int a;\n// Above\nuniform int b;",
        "a=1 b=2",
        "uniform int a; // @default(1)\n// Above @default(2)\nuniform int b;",
    );
    check("uniform float a; /* @default(1) A */", "a=3", "uniform float a; /* @default(3.0) A */");
}

#[test]
fn names_that_share_a_comment_are_told_apart() {
    check("uniform int a, b, c;", "a=1 c=3", "uniform int a, b, c; // @default(a = 1) @default(c = 3)");
    check("uniform int a, b; // @default(5)", "b=1", "uniform int a, b; // @default(5) @default(b = 1)");
}

#[test]
fn a_leaf_of_a_struct_is_found_in_its_initialiser() {
    let types = "struct L { float p; vec2 q; };\nuniform L l[2]";
    check(
        &format!("{types} = L[2](L(1., vec2(2)), // a, b\n L(3., /* , */ vec2(4, 5)));"),
        "l[1].q=6,7 l[0].p=8",
        &format!("{types} = L[2](L(8.0, vec2(2)), // a, b\n L(3., /* , */ vec2(6.0, 7.0)));"),
    );
    check(&format!("{types};"), "l[1].p=2", &format!("{types}; // @default(l[1].p = 2.0)"));
}

#[test]
fn an_isf_header_gets_its_defaults() {
    let header = |a: &str, b: &str| {
        format!(
            "/*{{\"DESCRIPTION\": \"a \\\" }}\", \"INPUTS\": [\n{{\"DEFAULT\": {a}, \"NAME\": \"a\", \"TYPE\": \"point2D\"}},\n\
             {{\"NAME\": \"b\"{b}, \"TYPE\": \"bool\"}}]}}*/"
        )
    };
    check(&header("[\n0,\n-1.5]", ""), "a=1,2 b=1", &header("[1.0, 2.0]", ", \"DEFAULT\": true"));
}

#[test]
fn an_isf_header_may_have_comments_tabs_and_keys_in_any_case() {
    let header = |a: &str| {
        format!("// /* é\n/*{{inputs: [ // {{\n{{'name': 'a', label: 'é\t', type: 'float', default: {a},}}]}}*/")
    };
    check(&header(".5"), "a=2", &header("2.0"));
}

#[test]
fn a_pass_in_another_dialect_keeps_its_defaults_unless_the_manifest_sets_them() {
    let manifest = |a| format!("format = 1\npass = [{{ fragment = 'a.fs' }}]\nvalues = {{ 'a.a' = {a} }}\n");
    let isf = |b| {
        let inputs = format!("{{NAME: 'a', TYPE: 'float', DEFAULT: 1}}, {{NAME: 'b', TYPE: 'float', DEFAULT: {b}}}");
        format!("/*{{INPUTS: [{inputs}]}}*/ void main() {{ gl_FragColor = vec4(a + b); }}")
    };
    let texts = [("shadepad.toml", &*manifest("2")), ("a.fs", &isf("1"))];
    assert_eq!(written(&texts, "a=3 b=4"), [manifest("3.0"), isf("4.0")]);
}

#[test]
fn a_directive_keeps_its_range() {
    check(
        "#iUniform float a = -0.5 in { -1., 1. } // é\n#iUniform color3 b\nuniform float c = 1.;",
        "a=1 b=1,0,0 c=2",
        "#iUniform float a = 1.0 in { -1., 1. } // é\n#iUniform color3 b = color3(1.0, 0.0, 0.0)\nuniform float c = 2.0;",
    );
}

#[test]
fn a_manifests_value_is_changed_there_and_a_shared_file_only_once() {
    let manifest = |a| {
        format!(
            "format = 1\ncommon = 'c.glsl'\npass = [{{ fragment = 'a.frag' }}, {{ fragment = 'b.frag' }}]\n[values]\na = {a} # mine\n"
        )
    };
    let common = |b| format!("uniform float a = 1., b = {b};");
    let texts = [("shadepad.toml", &*manifest("2")), ("c.glsl", &common("1.")), ("a.frag", MAIN), ("b.frag", MAIN)];
    assert_eq!(written(&texts, "a=3 b=4")[..2], [manifest("3.0"), common("4.0")]);
}

#[test]
fn what_has_no_place_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) =
        (folder.path().join("a.frag"), format!("#define D uniform float a = 1.;\nD\nuniform float b;{MAIN}"));
    files::write(&path, text.as_bytes()).unwrap();
    let (plan, mut values) = (build(folder.path(), "a.frag"), Values::default());
    for assignment in ["a=2", "b=inf"] {
        values.assign(&plan, &assignment.parse().unwrap()).unwrap();
    }
    let mut sources = Sources::from([(path.display().to_string(), text.clone())]);
    assert_eq!(write(&plan, &values, &mut sources), ["a", "b"]);
    assert_eq!(sources.into_values().next(), Some(text));
}

#[test]
fn constants_and_switches_are_written_where_they_stand() {
    let text = |head: &str| {
        format!("{head}\n#if defined A && defined B\n#endif\nvoid main() {{ gl_FragColor = vec4(C, K.x, W[0], 1); }}\n")
    };
    let before = "#define A // a\n  // #define B\n#define C (1. / 4.) // c\nconst vec2 K = vec2(1);\nfloat W[2] = float[](1., 2.);";
    let after = "//#define A // a\n  #define B\n#define C -0.5 // c\nconst vec2 K = vec2(2.0, 3.0);\nfloat W[2] = float[](1.0, 4.0);";
    for end in ["\n", "\r\n"] {
        let [before, after] = [before, after].map(|head| text(head).replace('\n', end));
        assert_eq!(written(&[("a.frag", &before)], "A=0 B=1 C=-0.5 K=2,3 W[1]=4"), [after]);
    }
}
