//! What a save changes, and what it leaves as it was.

use crate::desktop::{CARD, CLICK_FIRST_CHECKBOX, Desktop};
use crate::support::{BLUE, Folder, GREEN, RED, shader};

#[test]
fn saves_change_the_image_and_a_broken_one_keeps_it() {
    let folder = Folder::with(&[("a.frag", &shader("", "1, 0, 0, 1")), ("parts/tint.glsl", "#define TINT 0, 0, 1")]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    assert_eq!(desktop.pixel(CARD), RED);

    folder.write("a.frag", shader("", "oops"));
    desktop.shows_error_over(RED, "a.frag:4:");

    folder.write("a.frag", shader("", "0, 1, 0, 1"));
    desktop.shows(GREEN);
    desktop.wait("the error go", |desktop| desktop.pixel(CARD) == GREEN);

    folder.write("a.frag", shader("#include \"parts/tint.glsl\"", "TINT, 1"));
    desktop.shows(BLUE);
    folder.write("parts/tint.glsl", "#define TINT 1, 0, 1");
    desktop.shows([255, 0, 255, 255]);
}

#[test]
fn the_manifest_and_its_images_are_watched_and_the_rest_runs_without_one() {
    let manifest = |file: &str| format!("format = 1\n[[pass]]\nfragment = 'a.frag'\ntextures.t = '{file}'");
    let image = |blue: u32| shader("uniform sampler2D t;", &format!("texture(t, uv).rg, {blue}, 1"));
    let folder = Folder::with(&[("shadepad.toml", &manifest("a.png")), ("a.frag", &image(0))]);
    folder.write_image("a.png", 1, &[RED]);
    let mut desktop = Desktop::open(&folder, ".");
    desktop.shows(RED);
    folder.write_image("a.png", 1, &[GREEN]);
    desktop.shows(GREEN);

    folder.write("a.png", "no image");
    desktop.shows_error_over(GREEN, "a.png: cannot be read");
    folder.write("a.frag", image(1));
    desktop.shows([0, 255, 255, 255]);

    folder.write("shadepad.toml", manifest("later.png"));
    desktop.wait("the missing file named", |desktop| desktop.log().contains("later.png: there is no such file"));
    folder.write_image("later.png", 1, &[RED]);
    desktop.shows([255, 0, 255, 255]);
}

#[test]
fn time_values_and_contents_survive_a_reload_and_a_resize() {
    // Red is painted on frame 0 only, green shows that the clock was not reset, and blue is the checkbox.
    let code = |brightness: &str| {
        let declarations = "uniform bool lit; uniform float u_time; uniform int u_frame; uniform sampler2D a;";
        let kept = "u_frame == 0 ? u_time / 100.0 : texelFetch(a, ivec2(0), 0).a";
        shader(declarations, &format!("{brightness} * vec3({kept}, u_time >= 100.0, lit), {kept}"))
    };
    let folder =
        Folder::with(&[("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'"), ("a.frag", &code("1.0"))]);
    let mut desktop = Desktop::open(&folder, ". --time 100 --cold-start");
    desktop.shows([255, 255, 0, 255]);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.shows([255, 255, 255, 255]);

    folder.write("a.frag", code("0.2"));
    desktop.shows([51, 51, 51, 255]);
    desktop.drive("key F1");
    // The simulation keeps its size, and is scaled to the window's height until it is restarted.
    desktop.wait("the image scaled", |desktop| [5, 590].map(|y| desktop.pixel([400, y])) == [[51, 51, 51, 255]; 2]);
    desktop.drive("key ctrl+r");
    desktop.shows([0, 0, 51, 255]);
    desktop.wait("the image fill the window", |desktop| desktop.pixel([790, 590]) == [0, 0, 51, 255]);
}

#[test]
fn a_seed_runs_again_only_when_its_own_code_changes() {
    // The seed's red shows whether it last ran on frame 0.
    let seed = |green: u32| shader("uniform int u_frame;", &format!("u_frame == 0, {green}, 0, 1"));
    let keep = |blue: u32| shader("uniform sampler2D seed;", &format!("texelFetch(seed, ivec2(0), 0).rg, {blue}, 1"));
    let manifest = "format = 1\npass = [{ fragment = 'seed.frag', once = true }, \
                    { fragment = 'keep.frag', outputs = ['seed'] }]";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("seed.frag", &seed(0)), ("keep.frag", &keep(0))]);
    let mut desktop = Desktop::open(&folder, ". --no-ui");
    desktop.shows(RED);
    desktop.drive("windowsize 400 300");
    folder.write("keep.frag", keep(1));
    desktop.shows([255, 0, 255, 255]);
    folder.write("seed.frag", seed(1));
    desktop.shows([0, 255, 255, 255]);
}

#[test]
fn a_paused_image_follows_edits_and_saves_as_a_still() {
    let code = |red: u32| shader("uniform int u_frame;", &format!("{red}, u_frame > 0, 0, 1"));
    let folder = Folder::with(&[("a.frag", &code(0))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui");
    desktop.shows(GREEN);
    desktop.drive("key space key ctrl+r");
    desktop.shows([0, 0, 0, 255]);
    folder.write("a.frag", code(1));
    desktop.shows(RED);

    desktop.drive("key ctrl+s");
    desktop.wait("a still", |desktop| desktop.folder.path("a-001.png").exists());
    let still = image::open(folder.path("a-001.png")).unwrap().into_rgba8();
    assert_eq!((still.dimensions(), still[(0, 0)].0), ((800, 600), RED));
}
