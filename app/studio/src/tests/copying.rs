//! A copy draws what the original did, needs nothing of it, replaces nothing, and carries nothing that it does not use.

use std::fs;
use std::path::Path;

use egui::Key;
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::{Edit, Sampler};

use super::{Fixture, GREEN, RED, shader};
use crate::command::{CTRL, Command};

/// The name and the content of every file under `folder`.
fn all_files(folder: &Path) -> String {
    let describe = |path: &Path| match path.is_dir() {
        true => all_files(path),
        false => format!("{}\n{}\n", path.display(), String::from_utf8_lossy(&fs::read(path).unwrap())),
    };
    folder.read_dir().unwrap().map(|entry| describe(&entry.unwrap().path())).collect()
}

impl Fixture {
    fn write_file(&self, name: &str, text: &str) {
        shadepad_sketch::files::write(&self.path(name), text.as_bytes()).unwrap();
    }

    fn write_image(&self, name: &str, color: [u8; 4]) {
        self.write_file(name, "");
        image::RgbaImage::from_pixel(2, 2, color.into()).save(self.path(name)).unwrap();
    }

    /// Copies the sketch, deletes the folder `home`, and opens the copy, which must draw the same without any error.
    #[track_caller]
    fn copy_and_delete(mut self, copy: &str, color: [f32; 4]) -> Self {
        self.shows(color);
        self.command(Command::SaveCopy(self.path(copy)));
        self.says("Saved ");
        fs::remove_dir_all(self.path("home")).unwrap();
        let mut fixture = self.reopen(copy);
        fixture.shows(color);
        assert_eq!(fixture.studio().session.engine.diagnostics().next(), None);
        fixture
    }
}

#[cfg(unix)]
#[test]
fn includes_that_are_links_switched_off_or_outside_go_along_and_unused_ones_do_not() {
    let mut fixture = Fixture::open(&[
        ("start.frag", &shader("", "1")),
        ("home/real/linked.glsl", "#include \"sibling.glsl\"\nfloat linked() { return SIBLING; }"),
        ("home/real/sibling.glsl", "#define SIBLING 0.25"),
        ("home/lib/all.glsl", "#include \"parts/half.glsl\"\r\n#include \"parts/idle.glsl\"\r\n"),
        ("home/lib/parts/half.glsl", "const float HALF = 0.5;"),
        ("home/lib/parts/idle.glsl", "// PRIVATE\nfloat idle() { return HALF; }"),
        ("home/lib/fine.glsl", "float fine() { return 1.0; }"),
        ("home/lib/pasted.glsl", "float level2() { return 0.75; }"),
        ("home/it/option.glsl", "#include \"../lib/fine.glsl\"\nfloat option() { return fine(); }"),
        ("home/private/notes.txt", "// PRIVATE"),
        ("home/private/other.frag", "// PRIVATE\nuniform vec2 u_resolution; void main() {}"),
    ]);
    std::os::unix::fs::symlink("../real/linked.glsl", fixture.path("home/it/link.glsl")).unwrap();
    let includes = format!(
        "#include \"link.glsl\"\n#include \"..\\lib\\all.glsl\"\n#include \"../private/notes.txt\"
        #include \"{}\"\n#define LEVEL(n) level##n()\n#include \"lib/hash.glsl\"
        #if 0\n#include \"../private/other.frag\"\n#endif
        #ifdef OPTION\n#include \"option.glsl\"\n#else\n#define option() LEVEL(2)\n#endif",
        fixture.path("home/lib/pasted.glsl").display()
    );
    fixture.write_file("home/it/a.frag", &shader(&includes, "linked(), HALF, option(), 1"));
    fixture = fixture.reopen("home/it/a.frag");
    let mut fixture = fixture.copy_and_delete("away/b.frag", [0.25, 0.5, 0.75, 1.0]);
    let files = all_files(&fixture.path("away"));
    assert!(!files.contains("PRIVATE") && !files.contains("notes") && !fixture.path("away/lib").exists(), "{files}");
    fixture.write_file("away/b.frag", &format!("#define OPTION\n{}", fixture.read("away/b.frag")));
    fixture.shows([0.25, 0.5, 1.0, 1.0]);
}

#[test]
fn the_files_from_outside_are_listed() {
    let code = shader("#include \"../lib.glsl\"\n#include \"../notes.txt\"", "ONE, 0, 0, 1");
    let mut fixture =
        Fixture::editing(&[("it/a.frag", &code), ("lib.glsl", "#define ONE 1.0"), ("notes.txt", "// Mine")]);
    fixture.command(Command::SaveCopy(fixture.path("copy/a.frag")));
    fixture.says("Taken from outside");
    for name in ["lib.glsl", "notes.txt"] {
        fixture.says(&fixture.path(name).canonicalize().unwrap().display().to_string());
    }
}

#[test]
fn passes_and_media_from_outside_go_along_unless_no_code_reads_them() {
    let manifest = "format = 1\ncommon = '../private/notes.txt'\n[[pass]]\nfragment = \"..\\\\shared\\\\a.frag\"
        textures.red = '../images/red é.png'\ntextures.idle = '../private/photo.png'";
    let color = "texture(red, vec2(0)).r, texture(chosen, vec2(0)).g, gain, 1";
    let fixture = Fixture::open(&[
        ("home/shared/a.frag", &shader("uniform sampler2D red, idle, chosen; uniform float gain;", color)),
        ("home/it/shadepad.toml", manifest),
        ("home/it/shadepad.values.toml", "format = 1\nlater = 1\n[values]\ngain = 0.5 # mine\n"),
        ("home/private/notes.txt", "// PRIVATE"),
    ]);
    fixture.write_image("home/images/red é.png", [255, 0, 0, 255]);
    fixture.write_image("home/green.png", [0, 255, 0, 255]);
    fixture.write_image("home/private/photo.png", [9; 4]);
    let mut fixture = fixture.reopen("home/it");
    let sampler = Sampler { name: "chosen".into(), passes: vec!["a".into()] };
    fixture.command(Command::Edit(Edit::SetTexture(sampler, Some(fixture.path("home/green.png")))));
    let fixture = fixture.copy_and_delete("away", [1.0, 1.0, 0.5, 1.0]);
    assert!(!all_files(&fixture.path("away")).contains("PRIVATE") && !fixture.path("away/outside/private").exists());
    assert!(fixture.read("away/shadepad.values.toml").contains("later = 1\n[values]\ngain = 0.5 # mine\n"));
}

#[test]
fn each_dialects_way_of_naming_a_file_is_followed() {
    let isf = r#"/*{ "IMPORTED": { "photo": { "PATH": "..\/green.png" } } }*/
        varying float one; void main() { gl_FragColor = one * IMG_NORM_PIXEL(photo, vec2(0.5)); }"#;
    let canvas = "uniform sampler2D u_tex0; // ../green.png?filtering=nearest
        void main() { gl_FragColor = texture2D(u_tex0, vec2(0.5)); }";
    let vscode = "#iChannel0 \"file://../green.png\"\nvoid main() { gl_FragColor = texture(iChannel0, vec2(0.5)); }";
    let cube = "#iChannel0 \"file://../sky_{}.png\"\n#iChannel0::Type \"CubeMap\"
        void main() { gl_FragColor = texture(iChannel0, vec3(1, 0, 0)); }";
    let json = r##"{"info": {"name": "P"}, "renderpass": [{"type": "image",
        "code": "#include \"../green.glsl\"\nvoid mainImage(out vec4 c, vec2 p) { c = GREEN; }"}]}"##;
    for code in [isf, canvas, vscode, cube, json] {
        let fixture = Fixture::open(&[
            ("home/green.glsl", "#define GREEN vec4(0, 1, 0, 1)"),
            ("home/it/a.fs", code),
            ("home/it/a.vs", "varying float one; void main() { isf_vertShaderInit(); one = 1.0; }"),
        ]);
        for name in ["green", "sky_px", "sky_nx", "sky_py", "sky_ny", "sky_pz", "sky_nz"] {
            fixture.write_image(&format!("home/{name}.png"), [0, 255, 0, 255]);
        }
        fixture.reopen("home/it/a.fs").copy_and_delete("away/b.fs", GREEN);
    }
}

#[test]
fn a_values_file_that_is_there_already_is_neither_replaced_nor_taken_on() {
    let theirs = "format = 1\n[values]\ngreen = 0.5\n";
    for own in ["", "format = 1\n[values]\ngreen = 1\n"] {
        let code = shader("uniform float green;", "0, green, 0, 1");
        let mut fixture =
            Fixture::open(&[("a.frag", &code), ("a.frag.values.toml", own), ("a-2.frag.values.toml", theirs)]);
        fixture.command(Command::SaveCopy(fixture.path("a-2.frag")));
        fixture.says("a-2.frag.values.toml: already exists");
        assert!(fixture.read("a-2.frag.values.toml") == theirs && !fixture.path("a-2.frag").exists());
        assert!(fixture.studio().session.editor.workspace.free_path_for_copy().ends_with("a-3.frag"));
    }
}

#[test]
fn a_copy_beside_its_original_shares_what_is_the_same_and_sets_the_rest_apart() {
    let code = shader("#include \"same.glsl\"\n#include \"outer.glsl\"", "COLOR, ONE");
    let mut fixture = Fixture::editing(&[
        ("a.frag", &code),
        ("same.glsl", "#define ONE 1"),
        ("outer.glsl", "#include \"inner.glsl\""),
        ("inner.glsl", "#define COLOR 1, 0, 0"),
    ]);
    fixture.click("inner.glsl");
    fixture.retype("1, 0", "0, 1");
    fixture.command(Command::SaveCopy(fixture.path("b.frag")));
    assert_eq!(fixture.read("b.frag"), code.replace("outer", "b-files/outer"));
    fixture.press(CTRL, Key::Q);
    assert!(fixture.studio().is_quitting);
    let mut fixture = fixture.reopen("b.frag");
    fixture.shows(GREEN);
    fixture.reopen("a.frag").shows(RED);
}

#[test]
fn a_copy_with_errors_is_not_called_saved() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("#include \"absent.glsl\"", "1"))]);
    fixture.command(Command::SaveCopy(fixture.path("b.frag")));
    fixture.says("b.frag has errors");
    assert!(fixture.query_by_label_contains("Saved").is_none() && fixture.read("b.frag") == fixture.read("a.frag"));
}

#[test]
fn a_copy_does_not_go_where_another_file_would_stand_in_for_the_library() {
    let code = shader("#include \"lib/hash.glsl\"", "1");
    let mut fixture = Fixture::open(&[("a.frag", &code), ("there/lib/hash.glsl", "// Another library")]);
    fixture.command(Command::SaveCopy(fixture.path("there/b.frag")));
    fixture.says("would take the place of the built-in library");
    assert!(!fixture.path("there/b.frag").exists());
}
