//! Looking at the frame: zoom, pixel values, passes and sizes.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use shadepad_sketch::project::{Edit, Project, Shape};

use super::{Fixture, SPOT, shader};
use crate::command::viewport::Action;
use crate::command::{CTRL, Command};

impl Fixture {
    /// The frame then fills the harness but for its margin, so that its pixel (x, y) is at (8 + x, 631 - y).
    fn hide_panels(&mut self) {
        self.press(Modifiers::NONE, Key::F1);
        self.rest();
    }
}

#[test]
fn zooming_keeps_the_pixel_under_the_pointer_and_reads_it_exactly() {
    let mut fixture = Fixture::open_image("", "floor(gl_FragCoord.xy) / 255.0, 1e-9, -2.5");
    fixture.hide_panels();
    let at = pos2(59.0, 529.0);
    fixture.hover_at(at);
    fixture.event(Event::Zoom(32.0));
    fixture.reads(at, &["x 51  y 102", "B 1e-9", "A -2.5"]);
    for (offset, color) in [([-15.0, 15.0], [51, 102, 0]), ([18.0, 0.0], [52, 102, 0]), ([0.0, -18.0], [51, 103, 0])] {
        assert_eq!(fixture.seen_at(at + offset.into()), color);
    }

    fixture.sweep([at, at + vec2(64.0, 32.0)], PointerButton::Primary, CTRL);
    fixture.reads(at, &["x 49  y 103"]);
    fixture.sweep([at, at - vec2(32.0, 0.0)], PointerButton::Middle, Modifiers::NONE);
    fixture.reads(at, &["x 50  y 103"]);
    fixture.press(Modifiers::NONE, Key::Num0);
    assert_eq!((fixture.seen_at(at), fixture.seen_at(at + vec2(1.0, 1.0))), ([51, 102, 0], [52, 101, 0]));
    assert!(fixture.query_by_label_contains("y 102").is_none());
}

#[test]
fn the_sketchs_mouse_follows_the_zoom_and_ignores_panning() {
    let mut fixture = Fixture::open(&[("a.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse.xy, 0, 1); }")]);
    fixture.pause();
    fixture.hide_panels();
    fixture.hover_at(SPOT);
    fixture.event(Event::Zoom(10.0));
    fixture.sweep([SPOT, SPOT + vec2(50.0, 30.0)], PointerButton::Primary, Modifiers::NONE);
    fixture.shows([97.0, 328.0, 0.0, 1.0]);
    fixture.sweep([SPOT, SPOT + vec2(200.0, 0.0)], PointerButton::Primary, CTRL);
    fixture.rest();
    assert_eq!(fixture.color(), Some([97.0, 328.0, 0.0, 1.0]));
    fixture.sweep([SPOT, SPOT], PointerButton::Primary, Modifiers::NONE);
    fixture.shows([72.0, 331.0, 0.0, 1.0]);
}

#[test]
fn a_dragged_view_stays_when_the_image_changes_size() {
    let code =
        "void mainImage(out vec4 c, vec2 p) { c = vec4(round(64. * iMouse.xy / iResolution.xy), iResolution.y, 1); }";
    let mut fixture = Fixture::open(&[("a.frag", code)]);
    fixture.pause();
    fixture.sweep([SPOT, SPOT + vec2(50.0, 30.0)], PointerButton::Primary, Modifiers::NONE);
    fixture.wait("the drag", |fixture| fixture.color().is_some_and(|color| color[0] > 0.0));
    fixture.rest();
    let [x, y, height, _] = fixture.color().unwrap();
    fixture.press(CTRL, Key::T);
    fixture.wait("a lower image", |fixture| fixture.color().is_some_and(|color| color[2] < height));
    assert_eq!(fixture.color().unwrap()[..2], [x, y]);
}

#[test]
fn channels_exposure_and_range_change_the_view_and_not_the_image() {
    let mut fixture = Fixture::open_image("", "0.2, 0.4, 3.2, 0.6");
    fixture.click("Passes");
    assert_eq!(fixture.seen_at(SPOT), [51, 102, 255]);
    for (channel, grey) in [("R", 51), ("G", 102), ("A", 153), ("B", 255)] {
        fixture.click(channel);
        assert_eq!(fixture.seen_at(SPOT), [grey; 3], "{channel}");
    }
    fixture.set_number("Exposure in stops", -2.0);
    assert_eq!(fixture.seen_at(SPOT), [204; 3]);
    fixture.set_number("Value shown as black", 0.5);
    assert_eq!((fixture.seen_at(SPOT), fixture.color()), ([153; 3], Some([0.2, 0.4, 3.2, 0.6])));
    fixture.click("Reset the view");
    assert_eq!(fixture.seen_at(SPOT), [51, 102, 255]);
}

#[test]
fn nan_and_infinity_are_marked_and_named() {
    let declarations = "uniform uvec4 bits = uvec4(0x7fc00000u, 0x7f800000u, 0xff800000u, 0x7f7fffffu);";
    let mut fixture = Fixture::open_image(declarations, "0, uintBitsToFloat(bits[int(gl_FragCoord.x) / 50 % 4]), 0, 1");
    let seen = |fixture: &Fixture| [25.0, 75.0, 125.0, 175.0].map(|x| fixture.seen_at(pos2(x, SPOT.y)));
    assert_eq!(seen(&fixture), [[0; 3], [0, 255, 0], [0; 3], [0, 255, 0]]);
    fixture.click("Passes");
    fixture.click("Mark NaN and infinity");
    assert_eq!(seen(&fixture), [[255, 0, 255], [0, 255, 255], [255, 255, 0], [0, 255, 0]]);
    fixture.reads(pos2(25.0, SPOT.y), &["G NaN"]);
    fixture.reads(pos2(125.0, SPOT.y), &["G -inf"]);
}

#[test]
fn any_pass_or_texture_takes_the_place_of_the_image() {
    let manifest = "format = 1\npass = [
        { name = 'ids', fragment = 'ids.frag', size = [8, 8] },
        { name = 'sky', fragment = 'layers.frag', size = [4, 4], kind = 'cube' },
        { name = 'fog', fragment = 'layers.frag', size = [4, 4, 5], kind = 'volume' },
        { fragment = 'a.frag', textures.keys = { builtin = 'keyboard' } }]\n[feeds]\nlayer = 'layer'";
    let mut fixture = Fixture::open(&[
        ("shadepad.toml", manifest),
        ("ids.frag", "out ivec4 id; void main() { id = ivec4(51, -7, 16777217, 0); }"),
        ("layers.frag", &shader("uniform int layer;", "float(layer) / 5.0, gl_FragCoord.y < 2.0, 0, 1")),
        ("a.frag", &shader("uniform sampler2D keys;", "texture(keys, vec2(0)).r, 0, 1, 1")),
    ]);
    fixture.pause();
    fixture.click("Passes");
    let (upper, lower) = (pos2(300.0, 200.0), pos2(300.0, 500.0));
    fixture.click("View ids");
    fixture.reads(upper, &["R 51", "G -7", "B 16777217"]);
    assert_eq!(fixture.seen_at(upper), [51, 0, 255]);

    fixture.click("View sky");
    fixture.set(Role::Slider, "Face", 3.0);
    fixture.get_by_label("sky  ·  Face −Y");
    assert_eq!((fixture.seen_at(upper), fixture.seen_at(lower)), ([153, 255, 0], [153, 0, 0]));
    fixture.reads(pos2(300.0, 100.0), &["x 2  y 0", "G 1.0"]);
    fixture.click("View fog");
    fixture.set(Role::Slider, "Slice", 4.0);
    assert_eq!((fixture.seen_at(upper), fixture.seen_at(lower)), ([204, 0, 0], [204, 255, 0]));
    fixture.click("View fog");
    assert_eq!(fixture.seen_at(upper), [0, 0, 255]);
    fixture.get_by_label("View keys of a").click_accesskit();
    fixture.sees(upper, [0; 3]);
    assert_eq!(fixture.studio().session.engine.playback.errors.current().next(), None);
}

#[test]
fn depth_can_be_viewed_and_a_pass_that_goes_gives_the_image_back() {
    let manifest = "format = 1\npass = [{ name = 'a', vertex = 'a.vert', fragment = 'a.frag', shape = 'quad' }]";
    let vertex = "in vec3 position; void main() { gl_Position = vec4(position.xy, -0.6, 1); }";
    let mut fixture =
        Fixture::open(&[("shadepad.toml", manifest), ("a.vert", vertex), ("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.click("Passes");
    fixture.click("View a: a_depth");
    fixture.sees(SPOT, [51; 3]);
    shadepad_sketch::files::write(&fixture.path("shadepad.toml"), b"format = 1\npass = [{ fragment = 'a.frag' }]")
        .unwrap();
    fixture.sees(SPOT, [255, 0, 0]);
}

#[test]
fn passes_are_timed_while_their_tab_is_open_or_else_it_says_why_not() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 1");
    assert!(fixture.studio().session.engine.playback.player.renderer.timer.is_none());
    fixture.click("Passes");
    if !fixture.studio().session.engine.playback.player.gpu.has_timestamps() {
        fixture.get_by_label_contains("passes cannot be timed");
        return;
    }
    let times = |fixture: &Fixture| -> Vec<f64> {
        let texts = fixture.query_all_by_role(Role::Label).filter_map(|label| label.accesskit_node().value());
        texts.filter_map(|text| text.strip_suffix(" ms")?.parse().ok()).collect()
    };
    fixture.wait(
        "the pass's time and the sum",
        |fixture| matches!(times(fixture)[..], [sum, own] if sum == own && own > 0.0),
    );
    fixture.click("Controls");
    assert!(fixture.studio().session.engine.playback.player.renderer.timer.is_none());
}

#[test]
fn the_image_takes_a_size_or_proportions_and_stills_have_them() {
    let mut fixture = Fixture::open_image("", "u_resolution, 1, 1");
    fixture.click("Image size");
    fixture.click("1280 × 720");
    fixture.shows([1280.0, 720.0, 1.0, 1.0]);
    assert_eq!((fixture.seen_at(pos2(100.0, 60.0)), fixture.seen_at(SPOT)), ([0; 3], [255; 3]));
    fixture.set(Role::SpinButton, "Width", 100.0);
    fixture.click("50%");
    fixture.shows([50.0, 360.0, 1.0, 1.0]);
    fixture.click("Save a still");
    assert_eq!(image::image_dimensions(fixture.path("a-001.png")).unwrap(), (50, 360));

    fixture.click("Image size");
    fixture.click("1:1");
    fixture.hide_panels();
    fixture.shows([312.0, 312.0, 1.0, 1.0]);
    assert_eq!([137.0, 138.0, 761.0, 762.0].map(|x| fixture.seen_at(pos2(x, SPOT.y))[0]), [0, 255, 255, 0]);
}

#[test]
fn a_reduced_image_shows_the_mean_of_its_finest_stripes() {
    let mut fixture = Fixture::open_image("", "mod(floor(gl_FragCoord.xy), 2.0), 1, 1");
    fixture.hide_panels();
    // The viewport is 884 pixels wide. The last size is reduced so far that texels are left out.
    for (size, tolerance) in [([1750, 200], 2), ([2200, 200], 2), ([3500, 400], 2), ([8192, 400], 40)] {
        fixture.command(Command::Viewport(Action::Shape(Shape::Fixed(size))));
        fixture.wait("the size", |it| it.studio().session.engine.playback.player.input.screen == size);
        fixture.rest();
        for step in 0..12 {
            let [red, green, blue] = fixture.seen_at(pos2(100.0 + 7.0 * step as f32, 314.0 + step as f32));
            assert!(blue == 255 && red.abs_diff(128).max(green.abs_diff(128)) <= tolerance, "{size:?}: {red} {green}");
        }
    }
}

#[test]
fn each_sketch_keeps_its_own_shape() {
    let mut fixture = Fixture::open_image("", "u_resolution, 0, 1");
    let automatic = fixture.color().unwrap();
    std::fs::copy(fixture.path("a.frag"), fixture.path("b.frag")).unwrap();
    fixture.command(Command::Viewport(Action::Shape(Shape::Fixed([512, 512]))));
    fixture.shows([512.0, 512.0, 0.0, 1.0]);
    fixture.command(Command::Open(fixture.path("b.frag")));
    fixture.shows(automatic);
    assert_eq!(fixture.read("a.frag.values.toml"), "format = 1\nshape = { fixed = [512, 512] }\n");
    fixture.reopen("a.frag").shows([512.0, 512.0, 0.0, 1.0]);
}

#[test]
fn undo_takes_back_a_shape_before_the_edit_before_it() {
    let mut fixture = Fixture::open_image("uniform float gain;", "u_resolution.x == 8.0, gain, 0, 1");
    fixture.command(Command::Edit(Edit::SetValue("gain=1".parse().unwrap())));
    fixture.command(Command::Viewport(Action::Shape(Shape::Fixed([8, 8]))));
    fixture.shows([1.0, 1.0, 0.0, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
    assert_eq!(fixture.studio().session.engine.project.data().shape, Shape::Automatic);
    fixture.press(CTRL, Key::Z);
    for color in [[0.0, 1.0, 0.0, 1.0], [1.0, 1.0, 0.0, 1.0]] {
        fixture.press(CTRL | Modifiers::SHIFT, Key::Z);
        fixture.shows(color);
    }
}

#[test]
fn a_shape_for_a_gallery_sketch_is_no_unsaved_work() {
    let mut fixture = Fixture::open_in(tempfile::tempdir().unwrap(), shadepad_sketch::gallery::first());
    fixture.wait("the build", |fixture| fixture.studio().session.engine.sketch.plan.is_some());
    fixture.command(Command::Viewport(Action::Shape(Shape::Fixed([8, 8]))));
    let project = &mut fixture.studio_mut().session.engine.project;
    project.save().unwrap();
    assert_eq!((project.data().shape, project.has_unsaved()), (Shape::Fixed([8, 8]), false));
}

#[test]
fn an_export_has_the_shape_that_was_chosen_for_the_viewport() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 1");
    for (shape, preset, expected) in [
        (Shape::Ratio([9, 16]), None, [1080.0, 1920.0]),
        (Shape::Ratio([4, 5]), Some("720p"), [720.0, 900.0]),
        (Shape::Automatic, None, [1280.0, 720.0]),
        (Shape::Fixed([600, 400]), None, [600.0, 400.0]),
    ] {
        fixture.command(Command::Viewport(Action::Shape(shape)));
        fixture.press(CTRL, Key::M);
        if let Some(preset) = preset {
            fixture.click(preset);
        }
        let side = |label| egui_kittest::kittest::NodeT::accesskit_node(&fixture.get_by_label(label)).numeric_value();
        assert_eq!(["Width to export", "Height to export"].map(side), expected.map(Some));
        fixture.click("Cancel");
    }
    fixture.command(Command::Viewport(Action::Shape(Shape::Ratio([4, 5]))));
    fixture.press(CTRL, Key::M);
    // A sketch that does not move starts as a still.
    fixture.set_number("Width to export", 15.0);
    fixture.click("Export");
    fixture.says("Exported");
    assert_eq!(image::image_dimensions(fixture.path("a-001.png")).unwrap(), (15, 19));
}

#[test]
fn the_size_of_a_photo_is_offered() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::new(30, 40).save(folder.path().join("photo.png")).unwrap();
    let path = folder.path().join("a.frag");
    std::fs::write(&path, shader("uniform sampler2D photo;", "texture(photo, vec2(0))")).unwrap();
    std::fs::write(folder.path().join("a.frag.values.toml"), "format = 1\ntextures.photo = 'photo.png'").unwrap();
    let mut fixture = Fixture::open_in(folder, path);
    fixture.pause();
    fixture.click("Image size");
    fixture.click("As the photo");
    assert_eq!(fixture.studio().session.engine.project.data().shape, Shape::Fixed([30, 40]));
}

#[test]
fn videos_gifs_and_images_each_keep_their_own_size() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 1");
    fixture.command(Command::Viewport(Action::Shape(Shape::Ratio([2, 3]))));
    fixture.press(CTRL, Key::M);
    for (format, expected, typed) in [
        ("PNG", 1080.0, 2400.0),
        ("GIF", 360.0, 200.0),
        ("MP4", 1080.0, 500.0),
        ("EXR", 2400.0, 2400.0),
        ("GIF", 200.0, 200.0),
        ("WebM", 500.0, 500.0),
    ] {
        fixture.click(format);
        let side = |label| egui_kittest::kittest::NodeT::accesskit_node(&fixture.get_by_label(label)).numeric_value();
        assert_eq!(["Width to export", "Height to export"].map(side), [expected, 1.5 * expected].map(Some), "{format}");
        fixture.set_number("Width to export", typed);
    }
}

#[test]
fn a_blank_image_names_its_likely_cause_until_it_has_content() {
    let mut fixture = Fixture::open_image(
        "uniform float gain; uniform float fine = 0.0;",
        "gain * gl_FragCoord.xy / u_resolution, fine, 1",
    );
    fixture.says("The image is black. gain is still 0.");
    fixture.command(Command::Edit(Edit::SetValue("gain=1".parse().unwrap())));
    fixture.wait("the hint to go", |fixture| fixture.query_by_label_contains("The image is").is_none());

    let head = "#ifdef GLSLVIEWER\n#endif\nuniform sampler2D u_tex0; uniform vec2 u_tex0Resolution;";
    Fixture::open_image(head, "u_tex0Resolution.x / u_tex0Resolution.y, 0, 0, 1")
        .says("The image is NaN. Nothing is bound to u_tex0.");
}

#[test]
fn beside_the_editor_the_image_has_the_proportions_of_an_export() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 1");
    let ratio = |fixture: &Fixture| {
        let [width, height] = fixture.studio().session.engine.playback.player.input.screen;
        width as f32 / height as f32
    };
    assert!(ratio(&fixture) < 1.2);
    fixture.press(CTRL, Key::E);
    fixture.wait("16:9", |fixture| (ratio(fixture) - 16.0 / 9.0).abs() < 0.02);
    fixture.press(CTRL, Key::E);
    fixture.wait("the whole viewport", |fixture| ratio(fixture) < 1.2);
}

#[test]
fn a_frame_keeps_its_proportions_until_one_of_the_new_size_is_complete() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 1");
    let (centre, edge) = (egui::pos2(300.0, 300.0), egui::pos2(20.0, 300.0));
    fixture.sees(edge, [255, 0, 0]);
    let player = &mut fixture.studio_mut().session.engine.playback.player;
    player.input.resize([100, 900]);
    player.draw();
    player.input.resize([590, 570]);
    assert_eq!([centre, edge].map(|at| fixture.seen_at(at)), [[255, 0, 0], [0, 0, 0]]);
}

#[test]
fn a_half_drawn_first_frame_is_shown_to_the_author_and_not_to_an_audience() {
    let slow = "float slow(float x) { for (int i = 0; i < 500; i++) x = sin(x) + 0.5; return x; }";
    let mut fixture = Fixture::open_image(slow, "slow(gl_FragCoord.x) > -1.0, 0, 0, 1");
    let shows_first_slices = |fixture: &mut Fixture| {
        // The fixture's own steps complete every frame, so this one is begun without them.
        let engine = &mut fixture.studio_mut().session.engine;
        let screen = engine.playback.player.input.screen;
        engine.open_another(engine.sketch.request.clone(), Project::open(engine.project.path().into()));
        while engine.sketch.plan.is_none() {
            if let Some(build) = engine.sketch.poll() {
                engine.sketch.offer(build);
            }
            engine.install_builds();
        }
        let playback = &mut engine.playback;
        playback.player.input.screen = screen;
        playback.tick(playback.now(), true);
        playback.update(None);
        assert!(playback.player.renderer.is_screen_partial());
        let image = fixture.studio().panels.viewport.image(&fixture.studio().session.engine.playback.player);
        let inside = image.shrink(0.5);
        [inside.left_top(), inside.left_bottom()].iter().any(|&corner| fixture.seen_at(corner) == [255, 0, 0])
    };
    fixture.rest();
    assert!(shows_first_slices(&mut fixture));
    fixture.hide_panels();
    assert!(!shows_first_slices(&mut fixture));
    fixture.sees(SPOT, [255, 0, 0]);
}
