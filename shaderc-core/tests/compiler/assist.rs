//! An editor's questions. `|` is the cursor.

use shaderc_core::assist::{Cursor, Item, ItemKind};
use shaderc_core::{Includes, Options, Shader, Source, Stage};

const LIBRARY: &str = "// Twice as much.\nfloat twice(float x) { return 2.0 * x; }\n";

struct Library;

impl Includes for Library {
    fn read(&mut self, path: &str, _: &str) -> Result<Source, String> {
        Ok(Source::new(path, LIBRARY))
    }
}

fn ask<T>(marked: &str, question: impl Fn(Cursor, &mut dyn Includes) -> Option<T>) -> T {
    let (text, byte) = (marked.replace('|', ""), marked.find('|').expect("a cursor"));
    let shader = Shader::new(Stage::Fragment, Source::new("a", &text));
    question(Cursor::new(&shader, &Options::default(), "a", &text, byte), &mut Library).expect("the cursor is reached")
}

/// Members, and what the text itself declares.
#[track_caller]
fn completes(marked: &str, expected: &str) {
    let mut items = ask(marked, |cursor, includes| cursor.completions(includes));
    items.retain(|item| item.location.is_some() || item.kind == ItemKind::Member);
    let mut names = Vec::from_iter(items.iter().map(|item| item.name.as_str()));
    names.sort();
    assert_eq!(names.join(" "), expected, "{marked}");
}

/// Each as `declaration @ file:line:column`.
#[track_caller]
fn means(marked: &str, expected: &str) -> Vec<Item> {
    let items = ask(marked, |cursor, includes| cursor.meaning(includes));
    let reported = items.iter().map(|item| match &item.location {
        Some(place) => format!("{} @ {}:{}:{}", item.declaration, place.file, place.line, place.column),
        None => item.declaration.clone(),
    });
    assert_eq!(Vec::from_iter(reported).join("\n"), expected, "{marked}");
    items
}

#[test]
fn completion_knows_the_scope_of_an_unfinished_statement() {
    completes("float g; void f(int p) { { int gone; } int a; if (a < (|\n int later; }", "a f g p");
    completes("void f() { for (int i = 0; i < |", "f i");
    completes("float g, h; void f() { int a = min(1, 2), b; for (int i = 0, j = |", "a b f g h i");
    completes("const int a = 1, b = |", "a");
    completes("void f() { for (int i = 0; i < 2; i++) if (i > 0) x = |; }", "f i");
    completes("void f() { for (int i = 0; i < 2; i++) { } i|", "f");
    completes("void f() { do { int a; switch (a) { case 1: a = |", "a f");
    completes("void f() { if (true) { int a; } else { int b[2] = { 1, |", "f");
    completes("#define M(x) x\nstruct S { int m; }; const float c = M(|", "M S");
    completes("#if 1\n#include \"b\"\nvoid f() { oops oops oops; int a;\n|\n#error later", "a f twice");
}

#[test]
fn completion_after_a_dot_gives_members_and_swizzles() {
    let types = "struct A { vec2 uv; float z[2]; }; struct B { A a[3]; }; B make(int i);\n#define THIS make(1)\n";
    completes(&format!("{types}void f() {{ float x = 1. + make((2)).a[0 + 1]. /* é */ u|v"), "uv z");
    completes(&format!("{types}void f() {{ return (THIS.a[0].uv * 2.).|"), "g r rg x xy y");
    completes(&format!("{types}void f() {{ THIS.a.|"), "length");
    for nothing in ["float x = 1.|", "// x.|", "/* \n x| */", "unknown.|"] {
        assert_eq!(ask(&format!("void f() {{ {nothing}"), |cursor, includes| cursor.completions(includes)), []);
    }
}

#[test]
fn a_name_leads_to_what_it_means_there() {
    means("float a; void f() { int a;\r\n a|++; }", "int a @ a:1:25");
    means("uniform vec2 size = vec2(1); void f() { { int size; } |size", "uniform vec2 size = vec2(1) @ a:1:14");
    means("void f(inout vec2 |p) {}", "inout vec2 p @ a:1:19");
    means("struct S { vec3 m; }; float m; void f(S s) { s.|m; }", "vec3 m @ a:1:17");
    means("float m; struct S { vec3 |m; };", "vec3 m @ a:1:26");
    means("struct S { vec3 m; }; |S s;", "struct S { vec3 m; } @ a:1:8");
    means("void f(vec4 v) { v.z|yx; }", "vec3 zyx");
    means("#define SQ(x) ((x) * (x))\nfloat a = S|Q(2.);", "#define SQ(x) ((x) * (x)) @ a:1:9");
    means("#include \"li|b\"", "#include \"lib\" @ lib:1:1");
    let twice = means("#include \"lib\"\nfloat a = twice|(1.);", "float twice(float x) @ lib:2:7");
    assert_eq!(twice[0].description.as_deref(), Some("Twice as much."));
}

#[test]
fn a_call_leads_to_its_overload() {
    let overloads = "int f(int);\nint f(vec2 v) { return 0; }\n";
    means(&format!("{overloads}int g() {{ return |f(1); }}\nint f(int i) {{ return i; }}"), "int f(int i) @ a:4:5");
    means(&format!("{overloads}int g() {{ return |f("), "int f(int) @ a:1:5\nint f(vec2 v) @ a:2:5");
    means("vec2 a = mi|x(vec2(0), vec2(1), .5);", "vec2 mix(vec2 x, vec2 y, float share)");
    means("void f() { mod|f(", "genF modf(genF x, out genF whole)");
}

#[test]
fn the_open_call_is_found_with_its_argument() {
    let call = |marked: &str| {
        let call = ask(marked, |cursor, includes| cursor.call(includes))?;
        let first = &call.overloads[0];
        Some(first.declaration[first.parameters[call.argument].clone()].to_owned())
    };
    assert_eq!(call("void f() { clamp(min(1, 2), /* , */ (a[0] + |").as_deref(), Some("genF low"));
    assert_eq!(call("void f() { textureLod(t, uv, |); }").as_deref(), Some("float level"));
    assert_eq!(call("#define M(a, b) a\nint i = M(1, |").as_deref(), Some("b"));
    assert_eq!(call("void f() { sin(1.); |"), None);
}

#[test]
fn symbols_are_the_file_s_own_in_order() {
    let text = "|#include \"b\"\nuniform float u;\n#define M 1\nstruct S { int m; };\nvoid main() { int local;";
    let symbols = ask(text, |cursor, includes| cursor.symbols(includes));
    assert_eq!(Vec::from_iter(symbols.iter().map(|item| item.name.as_str())), ["u", "M", "S", "main"]);
    assert_eq!(symbols[2].members[0].name, "m");
}

#[test]
fn any_place_in_a_shader_can_be_asked_about() {
    let text = include_str!("properties/seeds/march.frag").replace('\n', " // é\r\n");
    let (shader, options) = (Shader::new(Stage::Fragment, Source::new("a", &text)), Options::default());
    for byte in (0..text.len() + 2).step_by(7) {
        let cursor = Cursor::new(&shader, &options, "a", &text, byte);
        assert!(cursor.meaning(&mut Library).is_some() && cursor.call(&mut Library).is_some(), "{byte}");
    }
    assert!(Cursor::new(&shader, &options, "other", "", 0).completions(&mut Library).is_none());
}
