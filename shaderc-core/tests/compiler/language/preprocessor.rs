//! Macros, conditions and the reading of text.

use crate::harness::glsl::Glsl;
use crate::support::colour;
use crate::support::marks::{each_refused, only_error, place};
use crate::support::values::{check, check_configured};

#[test]
fn macros_are_replaced_as_tokens() {
    check(
        "#define SUM 1 + 2
         #define SPACED (3)
         #define TIMES(a, b) a * b
         #define NOTHING
         #define FIVE() 5
         #define MINUS -
         ---
         ivec4(SUM * 3, SPACED, TIMES(SUM, SUM), NOTHING FIVE( )) => ivec4(7, 3, 5, 5)
         TIMES(max(2, 3), (1, 4)) TIMES(, 2) => 24
         1-MINUS 1 => 2
         int TIMES = TIMES
             (2,
              4);
         TIMES => 8",
    );
}

#[test]
fn a_replacement_is_scanned_again_but_never_for_its_own_name() {
    check(
        "int x = 1, a = 10;
         int f(int n) { return n + 100; }
         #define x (x + 1)
         #define a b
         #define b a
         #define f(n) f(n * 2)
         #define TWICE(n) (2 * (n))
         #define ALIAS TWICE
         #define APPLY(m, n) m(n)
         ---
         ivec3(x, a, f(f(1))) => ivec3(2, 10, 304)
         ivec3(ALIAS(3), APPLY(TWICE, TWICE(2)), TWICE(x)) => ivec3(6, 8, 4)",
    );
}

#[test]
fn pasting_joins_arguments_before_they_expand() {
    check(
        "#define JOIN(a, b) a ## b
         #define EXPANDED(a, b) JOIN(a, b)
         #define N 2
         ---
         int vN = 1, v2 = 2;
         ivec4(JOIN(v, N), EXPANDED(v, N), JOIN(1, 5), JOIN(, 7)) => ivec4(1, 2, 15, 7)
         v2 JOIN(+, =) 1;
         EXPANDED(vec, N)(v2) => vec2(3)",
    );
}

#[test]
fn a_macro_is_defined_again_after_undef_or_identically() {
    check(
        "#define N 1 + 1
         #define N 1  +  1
         int first = N;
         #undef N
         #undef NEVER_DEFINED
         int N = 3;
         ---
         ivec2(first, N) => ivec2(2, 3)",
    );
}

#[test]
fn conditions_are_integer_expressions() {
    check(
        "#define TWO 2
         #define SQUARE(n) ((n) * (n))
         int taken = 0
         #if TWO + 3 * 4 == 14 && SQUARE(TWO + 1) % 5 == 4 && -7 / TWO == -3
         + 1
         #endif
         #if (1 << 4 | 0x3 ^ 010) == 27 && ~0 == -1 && !(6 & 1) && 8 >> 2 <= 2
         + 10
         #endif
         #if defined TWO && !defined(THREE) && !THREE
         + 100
         #endif
         #if 1 || 1 / 0
         + 1000
         #endif
         ;
         ---
         taken => 1111",
    );
}

#[test]
fn one_branch_is_read_and_the_others_may_hold_anything() {
    check(
        "#ifdef MISSING
             #error it's not GLSL @ all
             #if nonsense(
             #else
             #include <nowhere>
             #endif
         #elif 1
             #ifndef MISSING
                 int branch = 2;
             #endif
         #elif 1 / 0
             int branch = 3;
         #else
             int branch = 4;
         #endif
         ---
         branch => 2",
    );
}

#[test]
fn line_and_file_follow_the_line_directive() {
    check(
        "#version 300 es
         #define HERE __LINE__
         #line 50 7
         const ivec2 FIRST = ivec2(__LINE__, __FILE__);
         /* two
            lines */ const int LATER = HERE;
         ---
         ivec4(FIRST, LATER, __VERSION__) => ivec4(50, 7, 52, 300)",
    );
}

#[test]
fn without_a_version_the_macros_are_those_of_es_100() {
    check("ivec3(__VERSION__, GL_ES, GL_FRAGMENT_PRECISION_HIGH) => ivec3(100, 1, 1)");
}

#[test]
fn desktop_versions_do_not_define_gl_es() {
    check(
        "#version 330 core
         #ifdef GL_ES
         #error not a desktop
         #endif
         ---
         ivec2(__VERSION__, GL_core_profile) => ivec2(330, 1)",
    );
}

#[test]
fn comments_are_spaces_and_unknown_pragmas_are_ignored() {
    check(
        "#pragma anything at all
         #
         /* first */ # /* second */ define N /* spans
             lines */ 4 // ünïcödé /* opens nothing
         int/**/n = N /*/ still inside // */ + 1;
         ---
         n => 5",
    );
}

#[test]
fn the_host_defines_macros() {
    check_configured(
        "#if defined(FLAG) && COUNT == 3
         COUNT * 2 FLAG => 4
         #endif",
        |glsl| glsl.define("COUNT", "2 + 1").define("FLAG", ""),
    );
}

#[test]
fn any_line_end_continues_a_line_and_counts_once() {
    let lines = ["#define HALF \\", "  .5 // \\", "hidden", "void ma\\", "in() {", "gl_FragColor = vec4(HALF);", "}"];
    for line_end in ["\n", "\r\n", "\r"] {
        let text = lines.join(line_end);
        assert_eq!(colour(&Glsl::fragment(&text)), [0.5; 4]);
        let location = only_error(&Glsl::fragment(&text.replace("(HALF)", "(lost)")), "lost").location.unwrap();
        assert_eq!(place(&location), ("fragment", 6, 21));
        assert_eq!(location.source_line, "gl_FragColor = vec4(lost);");
    }
}

#[test]
fn a_byte_order_mark_may_stand_before_the_version() {
    let text = "\u{feff}#version 300 es\r\nout highp vec4 c; void main() { c = vec4(__VERSION__); }";
    assert_eq!(colour(&Glsl::fragment(text)), [300.0; 4]);
}

#[test]
fn a_faulty_directive_is_one_error() {
    each_refused(&[
        ("«#error too few lights»\n---\n", "too few lights"),
        ("«#defnie» N 1\n---\n", "defnie"),
        ("«#if 1»\n---\n", "#if"),
        ("«#endif»\n---\n", "#endif"),
        ("#if 0\n#else\n«#else»\n#endif\n---\n", "#else"),
        ("«#if 1 / 0»\n#endif\n---\n", "zero"),
        ("#version 300 es\n#define N 1\n«#define N 2»\n---\n", "N"),
        ("#version 300 es\n«#if MISSING»\n#endif\n---\n", "MISSING"),
        ("«#version 999»\n---\n", "999"),
        ("«#extension GL_made_up : require»\n---\n", "GL_made_up"),
        ("#define ADD(a, b) a + b\n---\nint n = «ADD(1)»;", "ADD"),
        ("void main() {}\n«/*» never closed", "comment"),
    ]);
}
