//! Large programs compile on an ordinary stack, and absurd ones are refused.

use std::thread;

use shaderc_core::Severity;

use crate::harness::glsl::{Compiled, Glsl};
use crate::harness::gpu::{Gpu, Inputs, Target};
use crate::support::{succeed, whole};

const ORDINARY_STACK: usize = 2 << 20;

/// naga and drivers recurse where the compiler must not.
const AMPLE_STACK: usize = 512 << 20;

fn on_stack<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, work).expect("the thread starts");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn compiled(glsl: &Glsl) -> Compiled<'_> {
    let compiled = on_stack(ORDINARY_STACK, || glsl.compile());
    println!("{compiled}");
    compiled
}

/// A shader in which `text` sets the output `r` from the uniform `one`.
fn shader(text: &str) -> Glsl {
    let separator = if text.contains("---\n") { "" } else { "---\n" };
    Glsl::fragment(&whole(&format!("uniform int one = 1; out int r;\n{separator}{text}")))
}

/// For what a driver would take minutes over. The WGSL must be valid and have `last` in it.
fn assert_compiles(text: &str, last: &str) {
    let glsl = shader(text);
    let compiled = compiled(&glsl);
    assert!(on_stack(AMPLE_STACK, || succeed(compiled.validated()).wgsl.contains(last)));
}

fn value(text: &str) -> f64 {
    let glsl = shader(text);
    let compiled = compiled(&glsl);
    let draw = || Gpu::shared().draw(compiled.validated()?, &Target::new(1, 1), &[Inputs::default()]);
    succeed(on_stack(AMPLE_STACK, draw)).colours[&0][0][0]
}

#[track_caller]
fn assert_over_a_limit(glsl: &Glsl) {
    let result = compiled(glsl).result;
    assert!(result.program.is_none());
    let reported =
        result.diagnostics.iter().filter(|it| it.severity == Severity::Error && it.message.contains("limit"));
    assert_eq!(reported.count(), 1);
}

/// The lines for 1 to `count`.
fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn else_if_chain(arms: u32) -> String {
    lines(arms, |n| format!("if (one * {arms} == {n}) r = {}; else", 3 * n)) + "r = -1;"
}

#[test]
fn forty_thousand_lines_compile() {
    assert_compiles(&lines(40_000, |n| format!("r += {n};")), "40000");
}

#[test]
fn ten_thousand_functions_compile() {
    let functions = lines(10_000, |n| format!("int f{n}(int x) {{ return f{}(x) + 1; }}", n - 1));
    assert_compiles(&format!("int f0(int x) {{ return x + 54321; }}\n{functions}---\nr = f10000(one);"), "54321");
}

#[test]
fn a_sum_of_two_thousand_terms_is_right() {
    assert_eq!(value(&format!("r = 0{};", " + one".repeat(2000))), 2000.0);
    assert_eq!(value(&format!("r = 0{};", " + 1".repeat(2000))), 2000.0);
}

#[test]
fn a_chain_of_else_ifs_stays_flat() {
    assert_compiles(&else_if_chain(2000), "6000");
    assert_eq!(value(&else_if_chain(150)), 450.0);
}

#[test]
fn a_long_chain_is_cut_into_pieces_that_browsers_accept() {
    for taken in [1, 24, 25, 48, 49, 140, 141] {
        let expected = if taken > 140 { -1.0 } else { f64::from(taken) };
        let plain = lines(140, |n| format!("if (one * {taken} <= {n}) r += {n}; else")) + "r = -1;";
        let counting = lines(140, |n| format!("if (r++ * one + 1 == {taken}) r = {n}; else")) + "r = -1;";
        let choices = lines(140, |n| format!("one * {taken} <= {n} ? {n} :"));
        let returning = format!("int f() {{ return {choices} -1; }}\n---\nr = f();");
        for text in [plain, counting, returning] {
            assert_eq!(value(&text), expected);
        }
    }
    let glsl = shader(&else_if_chain(500));
    let wgsl = &succeed(compiled(&glsl).validated().cloned()).wgsl;
    assert!(wgsl.split("if unmatched").all(|piece| piece.matches("else if").count() < 32));
}

#[test]
fn a_later_link_of_a_chain_sees_what_an_earlier_one_declares() {
    let links = lines(50, |n| format!("int v{n} = v{} + one; if (v{n} < 0) r = -1; else {{", n - 1));
    assert_eq!(value(&format!("int v0 = 0; {links} r = v1 + v30 + v50; {}", "}".repeat(50))), 81.0);
}

#[test]
fn nesting_as_deep_as_people_write_is_right() {
    assert_eq!(value(&format!("r = {};", nested("(one + ", "one", ")", 100))), 101.0);
    assert_eq!(value(&nested("if (one > 0) { r++; ", "", "}", 40)), 40.0);
    assert_eq!(value(&format!("r = {}7;", lines(60, |n| format!("one < 0 ? r++ + {n} :")))), 7.0);
}

#[test]
fn a_table_of_hundreds_of_elements_is_right_and_one_of_thousands_compiles() {
    let table = |last: u32| {
        let elements = lines(last, |n| format!(", {}", 2 * n));
        format!("const int TABLE[] = int[](0{elements});\n---\nr = TABLE[one * {last}];")
    };
    assert_eq!(value(&table(299)), 598.0);
    assert_compiles(&table(2999), "5998");
}

#[test]
fn a_switch_of_a_thousand_cases_that_fall_through_compiles() {
    assert_compiles(&format!("switch (one) {{ {} }}", lines(1000, |n| format!("case {n}: r += {};", 7 * n))), "7000");
}

#[test]
fn macros_that_multiply_are_refused() {
    let doubling = lines(60, |n| format!("#define M{n} M{0} M{0}", n - 1));
    for leaf in ["+ 1", ""] {
        assert_over_a_limit(&shader(&format!("#define M0 {leaf}\n{doubling}r = 0 M60;")));
    }
    assert_over_a_limit(&shader(&format!("#define TWO(x) x + x\nr = {};", nested("TWO(", "1", ")", 60))));
    let pasting = "#define PASTE(x) x ## x\n#define TWO(x) PASTE(x)";
    assert_over_a_limit(&shader(&format!("{pasting}\nint {};", nested("TWO(", "a", ")", 60))));
}

#[test]
fn includes_that_cycle_or_multiply_are_refused() {
    assert_over_a_limit(&shader("#include \"a\"").file("a", "#include \"b\"").file("b", "#include \"a\""));
    let start = shader("#include \"0\"").file("30", &"/* padding */".repeat(100));
    let double = |glsl: Glsl, n: u32| glsl.file(&n.to_string(), &format!("#include \"{}\"\n", n + 1).repeat(2));
    assert_over_a_limit(&(0..30).fold(start, double));
}

#[test]
fn absurd_nesting_is_refused() {
    let table = [
        ("r = ", "(", "1", ")"),
        ("r = ", "- ", "one", ""),
        ("r = ", "abs(", "one", ")"),
        ("int a[1]; r = ", "a[", "0", "]"),
        ("", "{", "", "}"),
        ("", "if (one > 0) ", "r++", ""),
        ("int a[1] = ", "{", "0", "}"),
        ("#define SAME(x) x\nr = ", "SAME(", "1", ")"),
        ("#if ", "(", "1", ")"),
    ];
    for (start, open, core, close) in table {
        assert_over_a_limit(&shader(&format!("{start}{}\n;", nested(open, core, close, 100_000))));
    }
}

#[test]
fn huge_types_are_refused() {
    let structs = |count, members| lines(count, |n| format!("struct S{n} {{ S{} {members}; }};", n - 1));
    let table = [
        "float huge[2000000000];".to_owned(),
        "uniform mat4 huge[65536][65536];".to_owned(),
        "uniform sampler2D huge[100000000];".to_owned(),
        format!("float huge{};", "[1]".repeat(100_000)),
        format!("struct S0 {{ int n; }};\n{}uniform S60 huge;", structs(60, "a, b")),
        format!("struct S0 {{ int n; }};\n{}S20000 huge;", structs(20_000, "a")),
    ];
    for globals in table {
        assert_over_a_limit(&shader(&format!("{globals}\n---\nhuge;")));
    }
}

#[test]
fn huge_constants_from_a_short_text_are_refused() {
    let doubling = lines(19, |n| format!("struct S{n} {{ S{0} a, b; }}; const S{n} c{n} = S{n}(c{0}, c{0});", n - 1));
    let globals = format!("struct S0 {{ int n; }}; const S0 c0 = S0(1);\n{doubling}");
    for statement in ["r += int(c19 == c19);", "{ S18 part = c19.a; }"] {
        assert_over_a_limit(&shader(&format!("{globals}---\n{}", statement.repeat(100))));
    }
}
