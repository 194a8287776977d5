//! Programs made of several files.

use shaderc_core::Severity;

use crate::harness::glsl::Glsl;
use crate::support::marks::{diagnostics, only_error, place};
use crate::support::values::check_configured;
use crate::support::{colour, whole};

const TWICE: &str = "int n = 0;\n#include \"count\"\n#include \"count\"\ngl_FragColor = vec4(n);";

fn times_read(count: &str, include_once: bool) -> f64 {
    let mut glsl = Glsl::fragment(&whole(TWICE)).file("count", count);
    glsl.options.include_once = include_once;
    colour(&glsl)[0]
}

#[test]
fn a_file_is_found_from_the_one_that_includes_it_and_shares_its_macros() {
    let text = "#define SCALE 10\n#include \"lib/outer.glsl\"\n---\nouter() + INNER => 22";
    check_configured(text, |glsl| {
        glsl.file("lib/outer.glsl", "#include <inner.glsl>\nint outer() { return INNER * SCALE; } // no line end")
            .file("lib/inner.glsl", "\u{feff}#define INNER 2")
            .file("inner.glsl", "#error the wrong one")
    });
}

#[test]
fn a_file_is_read_each_time_unless_it_or_the_host_says_once() {
    assert_eq!(times_read("n++;", false), 2.0);
    assert_eq!(times_read("n++;", true), 1.0);
    assert_eq!(times_read("#pragma once\nn++;", false), 1.0);
    assert_eq!(times_read("#ifndef SEEN\n#define SEEN\nn++;\n#endif", false), 1.0);
}

#[test]
fn guarded_files_may_include_each_other() {
    check_configured("#include \"a\"\n---\nA + B => 3", |glsl| {
        glsl.file("a", "#pragma once\n#include \"b\"\nint A = 1;").file("b", "#pragma once\n#include \"a\"\nint B = 2;")
    });
}

#[test]
fn a_missing_file_is_reported_with_the_hosts_cause() {
    let error = only_error(&Glsl::fragment("\n#include \"gone.glsl\"\nvoid main() {}"), "gone.glsl no such file");
    assert_eq!(error.location.unwrap().line, 2);
}

#[test]
fn an_error_in_an_included_file_leads_back_through_each_include() {
    let glsl = Glsl::fragment("\n\n#include \"outer\"\nvoid main() {}")
        .file("outer", "\n#include \"inner\"")
        .file("inner", "float f() {\n  return lost;\n}");
    let error = only_error(&glsl, "lost");
    assert_eq!(place(&error.location.unwrap()), ("inner", 2, 10));
    let trail: Vec<_> = error.related.iter().map(|it| (it.location.file.as_str(), it.location.line)).collect();
    assert_eq!(trail, [("outer", 2), ("fragment", 3)]);
}

#[test]
fn a_missing_main_is_reported_in_the_shaders_own_file() {
    let glsl = Glsl::fragment("\n#include \"outer\"\n").file("outer", "#include \"inner\"").file("inner", "int n;");
    assert_eq!(place(&only_error(&glsl, "void main()").location.unwrap()), ("fragment", 2, 10));
}

#[test]
fn code_after_the_path_of_an_include_is_reported() {
    let text = "#include \"a\" int lost;\n#include \"a\" // fine\nvoid main() {}";
    let warnings = diagnostics(&Glsl::fragment(text).file("a", ""), Severity::Warning);
    let places = Vec::from_iter(warnings.iter().map(|it| place(it.location.as_ref().unwrap())));
    assert_eq!(places, [("fragment", 1, 14)]);
    only_error(&Glsl::fragment(&format!("#version 330\n{text}")).file("a", ""), "nothing may follow");
}

#[test]
fn lines_after_an_include_keep_their_numbers() {
    let glsl = Glsl::fragment("#include \"long\"\nvoid main() { lost; }").file("long", "\n\n\n\nint n;\n");
    assert_eq!(place(&only_error(&glsl, "lost").location.unwrap()), ("fragment", 2, 15));
}

#[test]
fn a_prelude_calls_a_hook_and_takes_the_users_version() {
    let prelude = "out highp vec4 c;\nhighp float hook();\nvoid main() { c = vec4(hook(), __VERSION__, 0, 1); }";
    let user = "#version 300 es\nhighp float hook() { return 2.; }";
    assert_eq!(colour(&Glsl::fragment(user).prelude(prelude)), [2.0, 300.0, 0.0, 1.0]);
    let error = only_error(&Glsl::fragment(&user.replace("2.", "lost")).prelude(prelude), "lost");
    assert_eq!(place(&error.location.unwrap()), ("fragment", 2, 29));
}

#[test]
fn an_outline_has_the_names_outside_comments() {
    let outline =
        shaderc_core::outline("#if 0\nvoid hook (out vec4 c);\n#endif // void no()\n/* never */ int n = 1e5;");
    assert_eq!(Vec::from_iter(&outline.void_functions), ["hook"]);
    let mentions = ["hook", "vec4", "n", "no", "never", "e5"].map(|name| outline.identifiers.contains(name));
    assert_eq!(mentions, [true, true, true, false, false, false]);
}
