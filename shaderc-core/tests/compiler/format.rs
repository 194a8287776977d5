//! The formatter: its layout, and that it changes nothing but white space.

use shaderc_core::{TokenKind, Tokens, format};

fn tokens(text: &str) -> Vec<&str> {
    Tokens::new(text).filter(|token| token.kind != TokenKind::Newline).map(|token| token.text).collect()
}

/// `wanted` has the same layout with CRLF, and is stable.
#[track_caller]
fn check(text: &str, wanted: &str) {
    assert_eq!(format(text, "  "), wanted);
    assert_eq!(format(wanted, "  "), wanted);
    assert_eq!(format(&wanted.replace('\n', "\r\n"), "  "), wanted.replace('\n', "\r\n"));
}

#[test]
fn statements_get_lines_and_operators_get_spaces() {
    check(
        "struct A{float a;int b;}x;float f(float a){return -a;}void main(){for(int i=0;i<3;++i){a[i]--;b=c?- -d:.5;}}",
        "struct A {\n  float a;\n  int b;\n} x;\nfloat f(float a) { return -a; }\nvoid main() {\n  \
         for (int i = 0; i < 3; ++i) {\n    a[i]--;\n    b = c ? - -d : .5;\n  }\n}\n",
    );
    check(
        "{if(a)-b;else{c;d;}do{e;f;}while(g);}",
        "{\n  if (a) -b;\n  else {\n    c;\n    d;\n  }\n  do {\n    e;\n    f;\n  } while (g);\n}\n",
    );
}

#[test]
fn bodies_without_braces_cases_and_continued_lines_are_indented() {
    check(
        "for(;;)\nif(a)\nb=c\n+d;\nelse\n{\ne;\n}\nf;",
        "for (;;)\n  if (a)\n    b = c\n      + d;\n  else\n  {\n    e;\n  }\nf;\n",
    );
    check("switch(a){\ncase -1:\nb;\ndefault:\nc;\n}", "switch (a) {\n  case -1:\n    b;\n  default:\n    c;\n}\n");
    check("m=mat2(c,-s,\ns,c);\nf(\na,\nb\n);", "m = mat2(c, -s,\n         s, c);\nf(\n  a,\n  b\n);\n");
    check("int a[]={\n1,\n2};", "int a[] = {\n  1,\n  2 };\n");
}

#[test]
fn comments_and_directives_stay_as_they_are() {
    check(
        "  #define F(x)x+ \\\n    1 // a\n\n\n\n\na=1;   // b\n/* c\n d */b=2;",
        "  #define F(x)x+ \\\n    1 // a\n\n\na = 1;   // b\n/* c\n d */\nb = 2;\n",
    );
    check("// a \\\nb=1;c=2;\nd=3;", "// a \\\nb=1;c=2;\nd = 3;\n");
    check(
        "#if A\nvoid f(){\n#else\nvoid g(){\n#endif\na;\n}",
        "#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n  a;\n}\n",
    );
    check("flo\\\nat a=M(b;c);", "flo\\\nat a = M(b; c);\n");
}

#[test]
fn any_text_keeps_its_tokens_and_is_stable() {
    const PARTS: [&str; 36] = [
        "a",
        "1",
        "1.",
        ".",
        "e",
        "+",
        "-",
        "++",
        "=",
        "*",
        "/",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ";",
        ",",
        ":",
        "if",
        "else",
        "case",
        "do",
        "\n",
        "\n",
        " ",
        "  ",
        "// c",
        "/* d */",
        "#",
        "\n#if 1\n",
        "\n#else\n",
        "\\ ",
        "é",
        "!",
    ];
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..5000 {
        let text = String::from_iter((0..random.usize(..30)).map(|_| PARTS[random.usize(..PARTS.len())]));
        let formatted = format(&text, "\t");
        assert_eq!(tokens(&formatted), tokens(&text), "{text:?}");
        assert_eq!(format(&formatted, "\t"), formatted, "{text:?}");
    }
}
