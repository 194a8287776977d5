use tempfile::TempDir;

use super::*;
use crate::dialect;
use crate::error::Result;
use crate::files::{self, Files};
use crate::model::{Content, Format};
use crate::plan::Plan;
use crate::request::Request;

const MANIFEST: &str = r#"# A title.
format = 1

# About all passes.

# The first.
[[pass]]
fragment = "a.frag" # Beside a key.

# The second.
[[pass]]
fragment = "b.frag"
size = 0.5 # Half.

[pass.textures]
other = { pass = "a", wrap = "repeat" }

# The values.
[values]
gain = 2
"#;
const INLINE: &str = "format = 1\npass = [\n  { fragment = 'a.frag' },\n  { fragment = 'b.frag', textures.other = { pass = 'a' } },\n]\n";

struct Sketch(TempDir);

impl Sketch {
    fn new(manifest: &str) -> Self {
        let sketch = Self(TempDir::new().unwrap());
        sketch.write("shadepad.toml", manifest);
        sketch.write(
            "a.frag",
            "uniform float gain; uniform sampler2D a; void main() { gl_FragColor = gain * texture(a, vec2(0)); }",
        );
        sketch.write(
            "b.frag",
            "uniform sampler2D a, other; void main() { gl_FragColor = texture(a, vec2(0)) + texture(other, vec2(0)); }",
        );
        sketch
    }

    fn write(&self, name: &str, text: &str) {
        files::write(&self.0.path().join(name), text.as_bytes()).unwrap();
    }

    #[track_caller]
    fn plan(&self) -> Plan {
        let (mut files, mut diagnostics) = (Files::default(), Vec::new());
        let plan =
            Plan::new(dialect::open(&Request::new(self.0.path()), &mut files).unwrap(), &mut files, &mut diagnostics);
        assert!(diagnostics.is_empty(), "{}", diagnostics[0]);
        plan.unwrap()
    }

    fn edit(&self, edit: PassEdit) -> Result<String> {
        let edited = edit.apply(&self.0.path().join("shadepad.toml"), Some(&self.plan()), &mut Files::default())?;
        files::create_all(self.0.path(), &edited.new_files)?;
        self.write("shadepad.toml", &edited.text);
        Ok(edited.text)
    }

    /// Each pass, with the render targets that it reads.
    fn graph(&self) -> String {
        let describe = |pass: &crate::plan::LinkedPass| {
            let inputs = pass.textures().filter(|(texture, _)| texture.used).map(|(_, input)| match &input.content {
                Content::Target(name) => name.as_str(),
                _ => "-",
            });
            format!("{}({})", pass.desc.name, Vec::from_iter(inputs).join(" "))
        };
        Vec::from_iter(self.plan().all_passes.iter().map(describe)).join(" ")
    }
}

fn add(template: PassTemplate) -> PassEdit {
    PassEdit::Add(NewPass::Template(template))
}

fn rename(from: &str, to: &str) -> PassEdit {
    PassEdit::Rename { from: from.into(), to: to.into() }
}

#[test]
fn every_edit_gives_the_same_passes_however_the_manifest_is_written() {
    for manifest in [MANIFEST, INLINE, &format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n"))] {
        let sketch = Sketch::new(manifest);
        for (edit, graph) in [
            (add(PassTemplate::Trails), "a(a) b(a a) trails(b trails)"),
            (add(PassTemplate::Trails), "a(a) b(a a) trails(b trails) trails2(trails trails2)"),
            (PassEdit::Remove("trails".into()), "a(a) b(a a) trails2(b trails2)"),
            (rename("a", "the sea"), "the sea(the sea) b(the sea the sea) trails2(b trails2)"),
            (PassEdit::Move("b".into(), 0), "b(the sea the sea) the sea(the sea) trails2(the sea trails2)"),
            (PassEdit::Bypass("trails2".into(), true), "b(the sea the sea) the sea(the sea) trails2(the sea)"),
            (PassEdit::Remove("trails2".into()), "b(the sea the sea) the sea(the sea)"),
            (PassEdit::Duplicate("the sea".into()), "b(the sea the sea) the sea(the sea) the_sea_copy(the_sea_copy)"),
            (PassEdit::Remove("the sea".into()), "b(- -) the_sea_copy(the_sea_copy)"),
        ] {
            let text = sketch.edit(edit.clone()).unwrap();
            assert_eq!(sketch.graph(), graph, "{edit:?}\n{text}");
            assert_eq!(
                text.matches('\r').count(),
                if manifest.contains('\r') { text.matches('\n').count() } else { 0 }
            );
        }
        assert!(sketch.0.path().join("trails.frag").is_file() && sketch.0.path().join("a.frag").is_file());
    }
}

#[test]
fn comments_stay_with_what_they_are_about() {
    let sketch = Sketch::new(MANIFEST);
    let moved = sketch.edit(PassEdit::Move("b".into(), 0)).unwrap();
    let [first, second, values] = ["# The first", "# The second", "# The values"].map(|it| MANIFEST.find(it).unwrap());
    assert_eq!(
        moved,
        [&MANIFEST[..first], &MANIFEST[second..values], &MANIFEST[first..second], &MANIFEST[values..]].concat()
    );
    assert_eq!(sketch.edit(PassEdit::Move("b".into(), 1)).unwrap(), MANIFEST);

    let sized = sketch.edit(PassEdit::SetSize("b".into(), PassSize::Pixels([64, 32]))).unwrap();
    assert_eq!(sized, MANIFEST.replace("0.5 #", "[64, 32] #"));
    sketch.edit(PassEdit::SetSize("b".into(), PassSize::Fraction(0.5))).unwrap();
    sketch.edit(PassEdit::SetRepeat("a".into(), 3)).unwrap();
    let formatted = sketch.edit(PassEdit::SetFormat("a".into(), Format::named("r16f"))).unwrap();
    assert_eq!(formatted, MANIFEST.replace("a key.\n", "a key.\nrepeat = 3\nformat = \"r16f\"\n"));
    sketch.edit(PassEdit::SetRepeat("a".into(), 1)).unwrap();
    sketch.edit(PassEdit::SetFormat("a".into(), None)).unwrap();

    let added = "[[pass]]\nfragment = \"trails.frag\"\nstandalone = true\ntextures.history = { pass = \"trails\" }\n\n";
    assert_eq!(
        sketch.edit(add(PassTemplate::Trails)).unwrap(),
        [&MANIFEST[..values], added, &MANIFEST[values..]].concat()
    );
    assert_eq!(sketch.edit(PassEdit::Remove("trails".into())).unwrap(), MANIFEST);
}

#[test]
fn every_pass_template_compiles_beside_a_common_file_and_leaves_the_screen_to_filters() {
    for template in PassTemplate::BLANKS.into_iter().chain(PassTemplate::EFFECTS) {
        let sketch = Sketch::new(
            "format = 1\ncommon = 'c.glsl'\nscreen = 'a'\npass = [{ fragment = 'a.frag' }, { fragment = 'b.frag' }]",
        );
        sketch.write("c.glsl", "float color, radius; vec3 srgbToLinear(vec3 c) { return c; }");
        sketch.edit(add(template)).unwrap();
        let plan = sketch.plan();
        let last = &plan.all_passes[2];
        assert_eq!(plan.screen.as_ref() == Some(&last.desc.name), template.is_filter(), "{template:?}");
        assert!(!template.is_filter() || last.inputs[0].content == Content::Target("a".into()));
    }
}

#[test]
fn a_buffer_does_not_become_the_input_of_a_filter_or_the_image() {
    let sketch = Sketch::new("format = 1\n[[pass]]\nfragment = 'toy.frag'\n");
    sketch.write("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }");
    sketch.edit(add(PassTemplate::Buffer)).unwrap();
    assert_eq!((sketch.graph().as_str(), sketch.plan().screen.as_deref()), ("toy(-) state(state)", Some("toy")));
}

#[test]
fn a_scene_goes_before_filters_of_every_kind() {
    let sketch = Sketch::new("format = 1\n[[pass]]\nfragment = 'a.frag'\n[[pass]]\nfragment = 'tint.fs'\n");
    let header = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/"#;
    sketch.write("tint.fs", &format!("{header}\nvoid main() {{ gl_FragColor = IMG_THIS_PIXEL(inputImage); }}"));
    sketch.edit(add(PassTemplate::Filter)).unwrap();
    let text = sketch.edit(add(PassTemplate::Scene)).unwrap();
    assert!(text.contains("outputs = [\"a\"]") && text.find("shot.frag") < text.find("tint.fs"), "{text}");
}

#[test]
fn a_name_stays_text_and_one_that_cannot_work_is_refused() {
    let sketch = Sketch::new(MANIFEST);
    sketch.edit(rename("b", "é\" # \\ 'x'")).unwrap();
    assert_eq!(sketch.graph(), "a(a) é\" # \\ 'x'(a a)");
    for (name, cause) in [("", "needs a letter"), ("<x>", "cannot have"), ("x\ny", "needs a letter"), ("éx", "already")]
    {
        assert!(sketch.edit(rename("a", name)).unwrap_err().message().contains(cause), "{name}");
    }
    let single = Sketch::new("format = 1\n[[pass]]\nfragment = 'a.frag'");
    assert!(single.edit(PassEdit::Remove("a".into())).is_err());
}

#[test]
fn an_include_goes_below_the_header_and_is_renamed_however_it_is_spelt() {
    for (before, after) in [
        ("", "#include \"x.glsl\"\n\n"),
        (
            "#version 330\n// Title\n\n// About f\nvoid f();",
            "#version 330\n// Title\n\n#include \"x.glsl\"\n\n// About f\nvoid f();",
        ),
        ("#include <a>\r\nint a;", "#include <a>\r\n#include \"x.glsl\"\r\nint a;"),
    ] {
        assert_eq!(with_include(before, "x.glsl"), after);
    }
    let sketch = Sketch::new(MANIFEST);
    sketch.write("lib/x.glsl", "");
    let (folder, text) =
        (sketch.0.path(), "# include \"lib\\X.glsl\" // c\n// #include \"lib/x.glsl\"\n#include \"x.glsl\"");
    let change = |text, file: &str, name| {
        with_include_renamed(text, &folder.join(file), &files::identity(&folder.join("lib/x.glsl")), name)
    };
    // A bypassed line follows too, so that it can be turned on again.
    assert_eq!(change(text, "a.frag", Some("y.h")), text.replace("X.glsl", "y.h").replace("/x.glsl", "/y.h"));
    assert_eq!(change(text, "a.frag", None), "#include \"x.glsl\"");
    assert_eq!(
        change("format = 1\ncommon = 'lib/x.glsl'\n", "shadepad.toml", Some("y.h")),
        "format = 1\ncommon = 'lib/y.h'\n"
    );
}

#[test]
fn an_include_is_bypassed_moved_and_replaced_whatever_its_line_end() {
    let text = "/* #include \"no.glsl\" */\n  #include \"lib/a.glsl\" // why\nfloat x;\n//#include \"b.glsl\"";
    let [first, second] = ["#include \"lib/a.glsl\" // why", "//#include \"b.glsl\""];
    let lines = |a: &str, b: &str| format!("/* #include \"no.glsl\" */\n  {a}\nfloat x;\n{b}");
    let copy = format!("// {first}\n  #include \"lib/c.glsl\"");
    for (edit, index, expected) in [
        (IncludeEdit::Bypass(true), 0, Some(lines(&format!("// {first}"), second))),
        (IncludeEdit::Bypass(false), 1, Some(lines(first, "#include \"b.glsl\""))),
        (IncludeEdit::MoveUp, 1, Some(lines(second, first))),
        (IncludeEdit::ReplaceWith("c.glsl".into()), 0, Some(lines(&copy, second))),
        (IncludeEdit::MoveUp, 0, None),
        (IncludeEdit::MoveDown, 1, None),
    ] {
        assert_eq!(edit.apply(text, index), expected);
        assert_eq!(edit.apply(&text.replace('\n', "\r\n"), index), expected.map(|it| it.replace('\n', "\r\n")));
    }
}

#[test]
fn reordering_shadertoy_buffers_keeps_their_wiring() {
    let passes = "{ fragment = 'a.frag', textures.iChannel0.builtin = 'keyboard' }, { fragment = 'b.frag' }";
    let sketch = Sketch::new(&format!("format = 1\npass = [{passes}]"));
    for name in ["a.frag", "b.frag"] {
        sketch.write(name, "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }");
    }
    let edit = PassEdit::Move("b".into(), 0);
    let edited = edit.apply(&sketch.0.path().join("shadepad.toml"), None, &mut Files::default()).unwrap();
    assert!(edited.text.contains("{ fragment = 'b.frag' }, { fragment = 'a.frag', textures"), "{}", edited.text);
}
