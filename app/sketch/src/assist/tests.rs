use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shaderc_core::{TokenKind, Tokens};
use tempfile::TempDir;

use super::manifest_keys::{CAMERA, PASS, TEXTURE, TOP_LEVEL};
use super::*;
use crate::dialect::shadertoy;
use crate::files;
use crate::model::manifest::Manifest;
use crate::plan::{Plan, Programs};

/// The first file is the sketch, and `|` is the place that is asked about.
fn references(marked: &[(&str, &str)]) -> (References, TempDir) {
    let folder = TempDir::new().unwrap();
    for (name, text) in marked {
        files::write(&folder.path().join(name), text.replace(['|', '@'], "").as_bytes()).unwrap();
    }
    let (name, byte) = marked.iter().find_map(|(name, text)| Some((name, text.replace('@', "").find('|')?))).unwrap();
    let position = SourcePosition { file: &folder.path().join(name), tab: None, byte };
    (References::find(&Request::new(folder.path().join(marked[0].0)), position).unwrap(), folder)
}

/// Each `@` stands before a name that is to be found. Returns the controls that a rename changes.
#[track_caller]
fn check(marked: &[(&str, &str)]) -> Vec<[String; 2]> {
    let (found, folder) = references(marked);
    for (name, text) in marked {
        let source = folder.path().join(name).display().to_string();
        let marks = found.renamed_text(&source, &text.replace(['|', '@'], ""), &format!("@{}", found.name));
        assert_eq!(marks, text.replace('|', ""));
    }
    found.check_rename("renamed").unwrap().controls
}

#[test]
fn a_name_is_followed_through_scopes_overloads_members_and_macros() {
    for code in [
        "float @|x; float f(float x) { return x; } void main() { @x = 1.; { float x = @x; x++; } vec2(0).x; }",
        "float x; float f(float @x) { return @|x; } void main() { x = f(x); }",
        "float @f(float); float @f(float a) { return a; } int @f(int a) { return a; } void main() { @|f(1); float f; }",
        "struct A { float @size; }; struct B { float size; }; void main() { A a; B b; a.@|size = b.size; float size; }",
        "struct @Ray { float t; }; @Ray f(@Ray r) { return @|Ray(r.t); } void main() {}",
        "#define TWICE(t) t + t + @k\nfloat t, @|k; void main() { TWICE(t); }",
        "#define TWICE(@t) @|t + @t\nfloat t; void main() { TWICE(t); }",
        "#define USE @p++\nvoid f() { float @p; USE; } void g() { float p; } void main() { int @|p; USE; }",
        "//#define @AA 2\n#ifdef @|AA\nint a = @AA;\n#endif\n#undef @AA\nvoid main() {} // AA",
        "#define UNUSED @t\nfloat @|t; void f(float t) {\n#if 0\nt++;\n#endif\n} void main() {\n#if 0\n@t++; a.t;\n#endif\n}",
        "float t; void f(float @|t) {\n#if 0\n@t++;\n#endif\n} void main() {\n#if 0\nt++;\n#endif\n}",
    ] {
        check(&[("a.frag", code)]);
    }
}

#[test]
fn a_name_is_followed_across_passes_stages_and_includes() {
    let manifest =
        "format = 1\npass = [{ vertex = 'a.vert', fragment = 'a.frag', vertices = 3 }, { fragment = 'b.frag' },
        { fragment = 'c.frag', standalone = true }]";
    let sketch = |texts: [&'static str; 5]| {
        let names = ["a.vert", "a.frag", "b.frag", "c.frag", "lib.glsl"];
        Vec::from_iter([("shadepad.toml", manifest)].into_iter().chain(names.into_iter().zip(texts)))
    };
    let controls = check(&sketch([
        "uniform float @k; void main() { gl_Position = vec4(@k); }",
        "const float k = 1.; void main() {}",
        "#include \"lib.glsl\"\nvoid main() { gl_FragColor = vec4(@|k); }",
        "uniform float k; void main() { gl_FragColor = vec4(k); }",
        "uniform float @k;",
    ]));
    assert_eq!(controls, [["k", "renamed"]]);
    check(&sketch([
        "out float @v; void main() { @|v = 1.; }",
        "in float @v; void main() { gl_FragColor = vec4(@v); }",
        "in vec2 v; void main() { gl_FragColor = v.xyxy; }",
        "void main() {}",
        "",
    ]));
    check(&sketch([
        "void main() {}",
        "#include \"lib.glsl\"\nvoid main() { @|f(); }",
        "#include \"lib.glsl\"\nvoid main() { @f(); }",
        "void f() {} void main() { f(); }",
        "void @f() {}",
    ]));
}

#[test]
fn a_rename_that_would_change_the_sketch_is_refused() {
    for (code, name, cause) in [
        ("float a; void main() { float |b = 1.; a = b; }", "a", "what a name stands for"),
        ("float |a; void f() {} void main() { a = 1.; }", "f", "already declares"),
        ("float |a; void main() { a = 1.; }", "sin", "cannot be a name"),
        ("#define JOIN(a) a##1\nfloat |x1; void main() { JOIN(x) = 1.; }", "y1", "what a name stands for"),
        ("uniform float |u_time; void main() { gl_FragColor = vec4(u_time); }", "now", "by its name"),
        ("uniform float |k; void main() { gl_FragColor = vec4(k); }", "u_time", "by its name"),
        ("void main() { |sin(1.); }", "b", "built in"),
        ("void |main() {}", "b", "entry point"),
        ("void mainImage(out vec4 c, vec2 p) { c = vec4(|iTime); }", "b", "dialect"),
        ("#include \"lib/sdf.glsl\"\nvoid main() { |rotation(1.); }", "b", "library"),
        ("float |a; void main() { nonsense; }", "b", "has errors"),
    ] {
        let refusal = references(&[("a.frag", code)]).0.check_rename(name).err().expect(code);
        assert!(refusal.message().contains(cause), "{code}: {refusal}");
    }
}

#[test]
fn a_mathematical_constant_can_be_renamed_although_it_then_has_a_control() {
    let code = "#define |PI 3.141492653\nconst float GAIN = 2.;\nvoid main() { gl_FragColor = vec4(PI * GAIN); }";
    assert!(references(&[("a.frag", code)]).0.check_rename("TURN").unwrap().controls.is_empty());
}

#[test]
fn a_constant_with_a_namesake_can_be_renamed_and_every_value_follows() {
    let code = "float f() { const float |N = 2.; return N; }\nvoid main() { const float N = 3.; gl_FragColor = vec4(N * f()); }";
    let renamed = references(&[("a.frag", code)]).0.check_rename("count").unwrap();
    assert_eq!(renamed.controls, [["f.N", "count"], ["main.N", "N"]]);
}

#[test]
fn a_manifest_offers_the_keys_and_values_that_fit_the_place() {
    for (text, offered, not_offered) in [
        ("form", "screen", "fragment"),
        ("[[pa", "pass", "fragment"),
        ("[[pass]]\r\nfr", "fragment", "screen"),
        ("[[pass]]\nformat = \"rg", "rgba16f", "fragment"),
        ("[[pass]]\nonce = ", "true", "once"),
        ("[[pass]]\ntextures.a = { file = \"a,{.png\", w", "wrap", "fragment"),
        ("[[pass]]\n[pass.textures]\na = { builtin = '", "blue-noise", "wrap"),
        ("[textures]\na.wrap = \"", "mirror", "wrap"),
        ("pass = [{ fragment = 'a', textures.b = { pass = 'a' }, bl", "blend", "wrap"),
        ("[camera]\n", "fov", "fragment"),
    ] {
        let names = Vec::from_iter(manifest_completions(text, text.len()).into_iter().map(|item| item.name));
        assert!(names.contains(&offered.into()) && !names.contains(&not_offered.into()), "{text}: {names:?}");
    }
    for text in ["# fo", "[values]\nga", "[[pass]]\nfragment = \"a", "[[pass]]\nblend = "] {
        assert_eq!(manifest_completions(text, text.len()), [], "{text}");
    }
}

#[test]
fn the_offered_keys_and_values_are_those_that_a_manifest_accepts() {
    let parse = |table: &str, line: &str| Manifest::parse(&Source::new("", format!("format = 1\n{table}\n{line}")));
    for (keys, table) in [(TOP_LEVEL, ""), (PASS, "[[pass]]"), (TEXTURE, "[textures.a]"), (CAMERA, "[camera]")] {
        let expected = shaderc_core::Diagnostic::from(parse(table, "nonsense = 1").unwrap_err()).hints.pop().unwrap();
        let accepted = BTreeSet::from_iter(expected.split('`').skip(1).step_by(2));
        assert_eq!(BTreeSet::from_iter(keys.iter().map(|key| key.0)), accepted);
        for (key, _, words) in keys {
            for word in words.split_whitespace() {
                let value = if word.parse::<bool>().is_ok() { word.into() } else { format!("'{word}'") };
                parse(table, &format!("{key} = {value}")).unwrap();
            }
        }
    }
}

/// The WGSL of all passes.
fn wgsl(request: &Request) -> Option<String> {
    let mut files = request.source.files();
    let plan = Plan::unvalidated(
        dialect::open(request, &mut files).ok()?,
        &mut files,
        &mut Programs::default(),
        &mut Vec::new(),
    )?;
    Some(plan.all_passes.iter().map(|pass| pass.program.wgsl.as_str()).collect())
}

/// Whether all words that differ come from one GLSL name. The compiler adds numbers to tell symbols of one name apart.
fn differ_only_in(name: &str, old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| Vec::from_iter(Tokens::new(text).map(|token| token.text)));
    let stem = name.trim_matches(|c: char| c == '_' || c.is_ascii_digit());
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| *old == new || old.contains(stem))
}

/// The request for a project whose tabs have been rewritten.
fn with_tabs(path: &Path, json: &str, rewrite: impl Fn(&Source) -> String) -> Request {
    let (mut tabs, mut text) = (shadertoy::tabs(json, None).unwrap(), json.to_owned());
    tabs.sort_by_key(|(_, literal)| literal.start);
    for (tab, literal) in tabs.into_iter().rev() {
        text.replace_range(literal, &serde_json::Value::from(rewrite(&tab)).to_string());
    }
    let mut request = Request::new(path);
    request.source.unsaved.insert(files::identity(path), text.into());
    request
}

/// `docs/reference/compatibility.md` has the method and the result.
#[test]
#[ignore = "needs SHADERTOY_ARCHIVE, a folder of projects"]
fn published_projects_mean_the_same_when_formatted_and_when_a_symbol_is_renamed() {
    let folder = PathBuf::from(std::env::var_os("SHADERTOY_ARCHIVE").expect("SHADERTOY_ARCHIVE"));
    let paths = BTreeSet::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    let (mut projects, mut renamed, mut random) = (0, 0, fastrand::Rng::with_seed(1));
    for path in paths {
        let (json, request) = (Files::default().source(&path).unwrap().text, Request::new(&path));
        let Some(original) = wgsl(&request) else { continue };
        let formatted = with_tabs(&path, &json, |tab| {
            let once = shaderc_core::format(&tab.text, "    ");
            let tokens =
                |text| Vec::from_iter(Tokens::new(text).filter(|it| it.kind != TokenKind::Newline).map(|it| it.text));
            assert!(tokens(&once) == tokens(&tab.text), "{} has other tokens", path.display());
            assert!(shaderc_core::format(&once, "    ") == once, "{} is not stable", path.display());
            once
        });
        // Formatting moves statements to other lines, which `__LINE__` sees.
        let is_same = wgsl(&formatted).is_some_and(|wgsl| wgsl == original || json.contains("__LINE__"));
        assert!(is_same, "{} differs when formatted", path.display());

        let tabs = shadertoy::tabs(&json, None).unwrap();
        let tab = &random.choice(&tabs).unwrap().0;
        let mut words = Vec::from_iter(Tokens::new(&tab.text).filter(|token| is_name(token.text)));
        random.shuffle(&mut words);
        let find = |word: shaderc_core::Token| {
            References::find(&request, SourcePosition { file: &path, tab: Some(&tab.name), byte: word.start })
        };
        if let Some(found) = words.into_iter().filter_map(find).find(|found| found.check_is_renamable().is_ok()) {
            match found.check_rename("aRenamedSymbol") {
                Ok(_) => {
                    let rename = |tab: &Source| {
                        found.renamed_text(&format!("{}{}", path.display(), tab.name), &tab.text, "aRenamedSymbol")
                    };
                    let new = wgsl(&with_tabs(&path, &json, rename)).unwrap();
                    assert!(
                        differ_only_in(&found.name, &original, &new),
                        "{} differs with `{}` renamed",
                        path.display(),
                        found.name
                    );
                    renamed += 1;
                }
                Err(error) => println!("{}: {}", path.display(), error.message()),
            }
        }
        projects += 1;
        if projects == 1000 {
            break;
        }
    }
    println!("{projects} projects were formatted, and {renamed} had a symbol renamed");
    assert!(projects == 1000 && renamed >= 980);
}

#[test]
fn a_position_or_a_direction_is_not_taken_for_a_colour() {
    for (line, is_colour) in [
        ("float ball = sphere(p - vec3(0, 0.45, 0), 0.5);", false),
        ("const vec3 LIGHT_DIR = vec3(0.5, 1, 0.2);", false),
        ("vec3 sun = normalize(vec3(0.5, 1, 0.2));", false),
        ("float d = sdBox(p, vec3(0.5, 0.1, 0.5));", false),
        ("vec3 c = vec3(0.5, 1, 0.2);", true),
        ("vec3 composed = vec3(0.5, 1, 0.2);", true),
        ("fragColor = vec4(0.5, 1, 0.2, length(p));", true),
        ("vec3 skyColor = vec3(0.3, 0.5, 0.9) - dir.y;", true),
    ] {
        let found = super::Colour::all_in(line, &shaderc_core::Highlighter::default().line(line));
        assert_eq!(Vec::from_iter(found.iter().map(super::Colour::is_plausible)), [is_colour], "{line}");
    }
}
