//! The pointer, the keyboard, file dialogs and the layout.

use crate::desktop::{Desktop, IMAGE, fake};
use crate::support::{BLUE, Folder, GREEN, RED, shader};

#[test]
fn without_a_path_the_first_sketch_of_the_gallery_plays() {
    let folder = Folder::with(&[]);
    let mut desktop = Desktop::open(&folder, "");
    desktop
        .wait("a blue sky", |desktop| matches!(desktop.pixel([20, 50]), [red, _, blue, _] if blue > 100 && blue > red));
    assert_eq!(desktop.log(), "");
    desktop.drive("key ctrl+d");
    desktop.reports("changes are not saved: the gallery is built in");
}

#[test]
fn the_mouse_and_the_keyboard_reach_the_shader_in_physical_pixels() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\ntextures.iChannel0 = { builtin = 'keyboard' }";
    let code = "void mainImage(out vec4 c, vec2 p) {
        float keys = texelFetch(iChannel0, ivec2(37, 0), 0).r + 2.0 * texelFetch(iChannel0, ivec2(37, 2), 0).r;
        c = vec4(iMouse.xy, 10.0 * keys + float(iMouse.z > 0.0) + iResolution.y / 6.0, 0) / 255.0;
    }";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", code)]);
    let mut desktop = Desktop::open_with(&folder, ". --no-ui", &[("WINIT_X11_SCALE_FACTOR", "2")]);
    desktop.shows([0, 0, 100, 255]);
    desktop.drive("mousemove 30 559 mousedown 1");
    desktop.shows([30, 40, 101, 255]);
    desktop.drive("mousemove 71 509 mouseup 1 mousemove 5 5 keydown Left");
    desktop.shows([71, 90, 130, 255]);
    desktop.drive("keyup Left");
    desktop.shows([71, 90, 120, 255]);
}

#[test]
fn a_shortcut_does_not_reach_the_shader() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\ntextures.keys = { builtin = 'keyboard' }";
    let toggles = "texelFetch(keys, ivec2(82, 2), 0).r, texelFetch(keys, ivec2(65, 2), 0).r, 1, 1";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", &shader("uniform sampler2D keys;", toggles))]);
    let mut desktop = Desktop::open(&folder, ". --no-ui");
    desktop.shows(BLUE);
    desktop.drive("mousemove 30 30 key ctrl+r key a");
    desktop.shows([0, 255, 255, 255]);
}

#[test]
fn only_movement_with_a_button_held_turns_the_camera() {
    let yaw = "floor(atan(-u_camera.x, u_camera.z) * 10.0 + 0.5) / 255.0, abs(u_camera.y), 1, 1";
    let folder = Folder::with(&[("a.frag", &shader("uniform vec3 u_camera;", yaw))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui");
    desktop.shows(BLUE);
    // The height of the image is four radians.
    desktop.drive("mousemove 700 30 mousemove 100 300 mousedown 1 mousemove 250 300 mouseup 1 mousemove 600 500");
    desktop.shows([10, 0, 255, 255]);
    desktop.drive("key ctrl+shift+r");
    desktop.shows(BLUE);
}

#[test]
fn a_thumbnail_shows_its_image_and_takes_another_by_dialog() {
    let code = shader("uniform float spare; uniform sampler2D t;", "texture(t, uv)");
    let folder = Folder::with(&[("a.frag", &code)]);
    fake(&folder, "zenity", "echo green.png");
    folder.write_image("red.png", 1, &[RED]);
    folder.write_image("green.png", 1, &[GREEN]);
    let mut desktop = Desktop::open(&folder, "a.frag --texture t=red.png");
    desktop.wait("a red thumbnail", |desktop| desktop.pixel([546, 208]) == RED);
    let lit_choice = [564, 463];
    let ground = desktop.pixel(lit_choice);
    desktop.drive("mousemove 546 208 click 1");
    desktop.wait("its menu", |desktop| desktop.pixel(lit_choice) != ground);
    desktop.drive("mousemove 546 257 click 1");
    desktop.shows(GREEN);
    desktop.wait("a green thumbnail", |desktop| desktop.pixel([546, 208]) == GREEN);
    desktop.saves("[textures]\nt = \"green.png\"");
    desktop.drive("key ctrl+z");
    desktop.shows(RED);
    desktop.drive("key ctrl+shift+z");
    desktop.shows(GREEN);
}

#[test]
fn a_mesh_joins_a_single_shader_and_leaves_any_other_sketch_playing() {
    let folder = Folder::with(&[
        ("a.frag", &shader("", "1, 0, 0, 1")),
        ("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, 0, 1); }"),
        ("sliver.obj", "v 0 -1 0\nv 0.1 -1 0\nv 0 1 0\nf 1 2 3\n"),
    ]);
    fake(&folder, "zenity", "echo sliver.obj");
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui");
    desktop.shows(RED);
    desktop.drive("key ctrl+o");
    desktop.wait("the mesh", |desktop| desktop.pixel(IMAGE) == [0, 0, 0, 255] && desktop.pixel([400, 450]) == RED);
    drop(desktop);

    let mut desktop = Desktop::open(&folder, "toy.frag --no-ui");
    desktop.shows(GREEN);
    desktop.drive("key ctrl+o");
    desktop.reports("the mesh is left out");
    folder.write("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 0, 1, 1); }");
    desktop.shows(BLUE);
}

#[test]
fn a_narrow_window_keeps_its_width_for_the_image() {
    let folder = Folder::with(&[("a.frag", &shader("", "u_resolution.x == 300.0, u_resolution.x != 300.0, 0, 1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(GREEN);
    desktop.drive("windowsize 300 400");
    desktop.shows(RED);
}

#[test]
fn a_long_number_does_not_widen_the_panel() {
    let declarations = "uniform int u_frame, seed = 1234567890; uniform vec4 far = vec4(-1e30);";
    let folder = Folder::with(&[("a.frag", &shader(declarations, "0, u_frame > 9 && u_resolution.x == 490.0, 0, 1"))]);
    Desktop::open(&folder, "a.frag").shows(GREEN);
}

#[test]
fn the_place_of_lygia_is_remembered_for_other_shaders() {
    let code = "#include \"lygia/green.glsl\"\nvoid main() { gl_FragColor = GREEN; }";
    let folder = Folder::with(&[
        ("a/a.frag", code),
        ("b/b.frag", code),
        ("a/lygia/green.glsl", "#define GREEN vec4(0, 1, 0, 1)"),
    ]);
    folder.run("check b/b.frag").fails(&["LYGIA"]);
    Desktop::open(&folder, "a/a.frag --no-ui").shows(GREEN);
    folder.render("b/b.frag").has(0, 0, &[0.0, 1.0, 0.0]);
}
