//! A sketch that has been baked as a program.

use std::process::Command;

use crate::desktop::{Desktop, Process, eventually};
use crate::support::{Folder, GREEN, WHITE, shader};

#[test]
fn a_program_plays_elsewhere_without_its_sketch_and_ends_on_escape() {
    let code = shader("#include \"../lib.glsl\"\nuniform sampler2D picture; uniform float level;", "SHADE, 1");
    let sketch = Folder::with(&[
        ("demo/a.frag", &code),
        ("lib.glsl", "#define SHADE vec3(0, level * ON * texture(picture, uv).g, 0)"),
    ]);
    sketch.write_image("demo/white.png", 1, &[WHITE]);
    sketch.write("demo/private.txt", "");
    let baked = sketch.run("bake demo/a.frag --texture picture=demo/white.png --set level=1 -D ON=1. -o a.zip");
    baked.succeeds().reports(&["outside", "lib.glsl"]);

    let folder = Folder::with(&[("blank.frag", &shader("", "0, 0, 0, 1"))]);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(sketch.path("a.zip")).unwrap()).unwrap();
    zip.extract(folder.path("unpacked")).unwrap();
    drop(sketch);
    assert!(!folder.path("unpacked/sketch/private.txt").exists());
    for name in ["player.toml", "sketch/a.frag", "sketch/a.frag.values.toml"] {
        let text = std::fs::read_to_string(folder.path("unpacked").join(name)).unwrap();
        assert!(!text.contains("pâd") && !text.contains("/tmp"), "{text}");
    }

    let mut desktop = Desktop::open(&folder, "blank.frag");
    desktop.app.0.kill().unwrap();
    let mut player = Command::new(folder.path("unpacked/play"));
    player.current_dir("/").env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY");
    player.envs(["XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.path("screen"))));
    // A process that another test has just forked may still hold the file open for writing.
    assert!(eventually(|| player.spawn().map(|child| desktop.app = Process(child)).is_ok()));
    desktop.shows(GREEN);
    desktop.run("xdotool", ["windowfocus", "--sync", &desktop.window(), "sleep", "1", "key", "Escape"]);
    assert!(desktop.ends().success());
    assert!(!folder.path("screen/shadepad").exists());
}
