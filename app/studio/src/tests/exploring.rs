//! The Explore tab: rankings, highlights, variations, locks and fits.

use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Key, PointerButton, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use shadepad_engine::explore::{self, Explorer, Number, Snapshot};

use super::{Fixture, PATIENCE, PLAIN, SPOT, VALUES, shader};
use crate::command::explore::Action;
use crate::command::{CTRL, Command};

/// The left half is `LEFT` and the right half a literal, over a ramp of green.
fn halves() -> Fixture {
    let declarations = "#define LEFT 0.8\nuniform float idle = 0.5;\n#define UV (gl_FragCoord.xy / u_resolution)";
    let mut fixture = Fixture::open_image(declarations, "UV.x < 0.5 ? LEFT : 0.25, UV.y, 0, 1");
    fixture.press(PLAIN, Key::F4);
    fixture
}

impl Fixture {
    pub(super) fn explorer(&self) -> Explorer {
        Explorer::open(Snapshot::of(&self.studio().session.engine).unwrap(), None).unwrap()
    }

    pub(super) fn value(&self, name: &str) -> Vec<f64> {
        let engine = &self.studio().session.engine;
        engine.controls().value(&engine.sketch.plan.as_ref().unwrap().controls[name]).into()
    }
}

#[test]
fn a_click_ranks_a_pixel_and_each_entry_has_a_slider_and_a_link() {
    let mut fixture = halves();
    fixture.sweep([SPOT, SPOT], PointerButton::Primary, PLAIN);
    // The rows move up when the progress bar goes, and a click that is under way then misses its link.
    fixture.wait("the ranking's end", |fixture| {
        fixture.query_by_label("a.frag:2").is_some() && fixture.query_by_label("Progress of the ranking").is_none()
    });
    fixture.click("a.frag:2");
    assert_eq!(fixture.buffer("a.frag").position(fixture.buffer("a.frag").selection().caret), (1, 8));
    assert_eq!(fixture.studio().session.engine.playback.player.input.pointer.drag(), [0.0; 4]);
    fixture.press(CTRL, Key::E);
    fixture.set(Role::Slider, "LEFT", 0.5);
    fixture.shows([0.5, 1.0, 0.0, 1.0]);

    fixture.sweep([pos2(450.0, 200.0), pos2(550.0, 300.0)], PointerButton::Primary, PLAIN);
    let label = "The number at a.frag:6:45";
    fixture.wait(label, |fixture| fixture.query_by_label(label).is_some());
    assert!(fixture.query_by_role_and_label(Role::Slider, "LEFT").is_none());
    for value in [0.125, 0.4] {
        fixture.set_number(label, value);
        fixture
            .wait("the new number", |fixture| fixture.seen_at(pos2(500.0, 300.0))[0] == (255.0 * value).round() as u8);
    }
    assert!(fixture.text("a.frag").contains("LEFT : 0.400,"));
    fixture.press(CTRL, Key::Z);
    assert!(fixture.text("a.frag").contains("LEFT : 0.125,"));
    fixture.wait("the slider to follow", |it| it.get_by_label(label).accesskit_node().numeric_value() == Some(0.125));
    fixture.command(Command::SaveCopy(fixture.path("b.frag")));
    fixture.wait("the copy's number", |fixture| fixture.query_by_label("The number at b.frag:6:45").is_some());
}

#[test]
fn a_ranked_slider_is_the_same_widget_when_its_row_moves() {
    let (mut fixture, label) = (halves(), "The number at a.frag:6:45");
    let [right_half, both_halves] = [(450.0, false), (100.0, true)].map(|(left, lists_control)| {
        fixture.sweep([pos2(left, 200.0), pos2(550.0, 300.0)], PointerButton::Primary, PLAIN);
        fixture.wait(label, |fixture| {
            let control = fixture.query_by_role_and_label(Role::Slider, "LEFT");
            fixture.query_by_label(label).is_some() && control.is_some() == lists_control
        });
        let slider = fixture.get_by_label(label);
        (slider.rect().top(), slider.accesskit_node().id())
    });
    assert!(right_half.0 < both_halves.0);
    assert_eq!(right_half.1, both_halves.1);
}

#[test]
fn resting_on_a_control_highlights_the_pixels_that_it_affects() {
    let mut fixture = halves();
    let mask = explore::affected_pixels(&mut fixture.explorer(), &Number::Control("LEFT".into())).unwrap();
    let width = mask.size[0] as usize;
    assert!(mask.weights.chunks(width).all(
        |row| row[..width / 2 - 1] == vec![1.0; width / 2 - 1] && row[width / 2 + 1..].iter().all(|&it| it == 0.0)
    ));

    fixture.click("Controls");
    let name = fixture.get_by_role_and_label(Role::Label, "LEFT").rect().center();
    fixture.hover_at(name);
    fixture.says("The pixels that it affects");
    fixture.hover_at(SPOT);
    fixture.run_steps(2);
    assert!(fixture.query_by_label("The pixels that it affects").is_none());
}

#[test]
fn exploring_sees_a_simulations_state_and_leaves_it_alone() {
    let manifest = "format = 1\n[[pass]]\nname = 'sum'\nfragment = 'a.frag'";
    let code = shader(
        "uniform sampler2D sum;\n#define KEPT 1.0",
        "texelFetch(sum, ivec2(gl_FragCoord), 0).r * KEPT + 0.001, 0, 0, 1",
    );
    let mut fixture = Fixture::open(&[("shadepad.toml", manifest), ("a.frag", &code)]);
    fixture.run_steps(20);
    fixture.pause();
    let before = fixture.color().unwrap();
    let mut explorer = fixture.explorer();
    let ranking = explore::rank(&mut explorer, shadepad_engine::render::Region::WHOLE, &mut |_| {}).unwrap();
    let kept = ranking.numbers.iter().find(|it| it.number == Number::Control("KEPT".into())).unwrap();
    let expected = 0.1 * f64::from(before[0]) / 3_f64.sqrt();
    assert!((kept.change / expected - 1.0).abs() < 0.1, "{} for {expected}", kept.change);

    let mut preview = explore::Preview::new(Default::default());
    let [first, second] = [(); 2].map(|()| preview.draw(&mut explorer).unwrap().mean().x);
    assert!(first > before[0] && (second - first - 0.001).abs() < 1e-5, "{first} {second}");
    fixture.rest();
    assert_eq!(fixture.color(), Some(before));
}

#[test]
fn variations_differ_and_none_is_black_flat_or_nan() {
    let declarations = "uniform float a = 0.5, b = 0.5;\n#define RAMP gl_FragCoord.x / u_resolution.x";
    let color = "a < 0.25 ? vec3(0) : a > 0.75 ? vec3(b) : vec3(RAMP, b, sqrt(b - 0.3)), 1";
    let mut explorer = Fixture::open_image(declarations, color).explorer();
    let (plan, mut found) = (explorer.plan().clone(), Vec::new());
    explore::variations(&mut explorer, (&["a".into(), "b".into()], 1.0), (9, 7), &mut |preview, image| {
        let [a, b] = ["a", "b"].map(|name| preview.values.get(&plan.controls[name])[0]);
        assert!((0.25..=0.75).contains(&a) && b >= 0.3 && (f64::from(image.mean().y) - b).abs() < 1e-4, "{a} {b}");
        assert!(found.iter().all(|other: &f64| (other - b).abs() > 0.001));
        found.push(b);
    })
    .unwrap();
    assert_eq!(found.len(), 9);
}

#[test]
fn a_click_moves_to_a_variation_and_locks_hold_for_that_and_for_randomise() {
    let declarations = "#define RED 0.5\n#define STEPS 4\nuniform float green = 0.5;";
    let mut fixture = Fixture::open_image(declarations, "RED, green, float(STEPS) / 8.0, 1");
    fixture.press(PLAIN, Key::F4);
    fixture.click("Lock green");
    assert!(fixture.read(VALUES).contains("locked = [\"green\"]"));
    fixture.click("Make variations");
    fixture.wait("a variation", |fixture| fixture.query_by_label("Variation 2").is_some());
    let tile = fixture.get_by_label("Variation 2").rect();
    fixture.hover_at(tile.center());
    fixture.click("Keep Variation 2");
    assert!(tile.contains_rect(fixture.get_by_label("Kept 1").rect()));
    let corner = tile.left_top() + egui::vec2(5.0, 5.0);
    fixture.sweep([corner, corner], PointerButton::Primary, PLAIN);
    let red = fixture.value("RED")[0];
    assert!(red != 0.5 && (0.37..0.67).contains(&red), "{red}");
    fixture.shows([red as f32, 0.5, 0.5, 1.0]);
    assert_eq!(fixture.read(VALUES).matches(&format!("RED = {red}\n")).count(), 2, "{}", fixture.read(VALUES));

    fixture.press(CTRL, Key::D);
    assert!(fixture.value("RED") != [red] && fixture.value("green") == [0.5] && fixture.value("STEPS") == [4.0]);
    fixture.press(CTRL, Key::Z);
    fixture.press(CTRL, Key::Z);
    fixture.shows([0.5, 0.5, 0.5, 1.0]);
    fixture.click("VARIATIONS");
    fixture.run_steps(20);
    fixture.click("Lock all");
    fixture.press(CTRL, Key::D);
    fixture.says("no control is free to move");
}

#[test]
fn a_dropped_image_and_a_colour_are_fitted_as_one_step_each() {
    let mut fixture =
        Fixture::open_image("#define RED 0.1\nuniform float green = 0.1, blue = 0.6;", "RED, green, blue, 1");
    image::RgbImage::from_pixel(8, 8, image::Rgb([204, 102, 0])).save(fixture.path("goal.png")).unwrap();
    fixture.press(PLAIN, Key::F4);
    fixture.click("Lock blue");
    fixture.drop_file_at("goal.png", pos2(750.0, 300.0));
    fixture.says("Fitted, with an error of 34.6%");
    fixture.shows([0.8, 0.4, 0.6, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([0.1, 0.1, 0.6, 1.0]);

    fixture.sweep([SPOT, SPOT], PointerButton::Primary, PLAIN);
    fixture.says("The colour to fit");
    fixture.command(Command::Explore(Action::FitColor([0.3, 0.9, 0.6])));
    fixture.shows([0.3, 0.9, 0.6, 1.0]);
}

#[test]
fn a_whole_number_in_a_vector_takes_a_typed_fraction_and_the_ranking_follows_new_code() {
    let code = "uniform vec2 u_resolution; void main() {\n    gl_FragColor = vec4(1, 0, u_resolution.x * 3.14159 / 9e3, 1);\n}";
    let mut fixture = Fixture::open(&[("a.frag", code)]);
    fixture.wait("the first frame", |fixture| fixture.color().is_some());
    fixture.click("Explore");
    fixture.click("Whole image");
    let has =
        |fixture: &Fixture, place: &str| fixture.query_by_label(&format!("The number at a.frag:{place}")).is_some();
    fixture.wait("the ranking", |fixture| has(fixture, "2:28"));
    assert!(!has(&fixture, "2:48"));
    fixture.set_number("The number at a.frag:2:28, as text", 0.25);
    fixture.wait("the fraction", |fixture| fixture.color().is_some_and(|color| color[1] == 0.25));
    fixture.command(Command::Save);
    std::fs::write(fixture.path("a.frag"), format!("\n{code}")).unwrap();
    fixture.wait("a new ranking", |fixture| has(fixture, "3:28"));
    // Rows move until the ranking has ended.
    fixture.wait("the ranking's end", |fixture| fixture.query_by_label("Cancel the ranking").is_none());
    fixture.run_steps(3);
    fixture.get_by_label("The number at a.frag:3:28").click_secondary();
    fixture.click("Make this a control…");
    fixture.wait("the name", |fixture| fixture.query_all_by_value("VALUE").next().is_some());
}

#[test]
fn no_frame_shows_a_ranking_beside_code_that_it_was_not_made_for() {
    let mut fixture = Fixture::open_image("// A line that moves the numbers.", "0.5, 0.25, 0, 1");
    fixture.press(PLAIN, Key::F4);
    let rows = |fixture: &Fixture| fixture.query_all_by_label_contains("The number at").count();
    let is_ranking = |fixture: &Fixture| fixture.query_by_label("Cancel the ranking").is_some();
    fixture.click("Whole image");
    fixture.wait("the ranking's end", |fixture| rows(fixture) > 0 && !is_ranking(fixture));

    fixture.click("Controls");
    fixture.edit_on_disk(&shader("", "0, 0, 0.75, 1"));
    fixture.shows([0.0, 0.0, 0.75, 1.0]);
    fixture.studio_mut().commands.push(Command::Explore(Action::Show));
    fixture.wait("the tab", |fixture| fixture.query_by_label("Whole image").is_some());
    assert_eq!((rows(&fixture), is_ranking(&fixture)), (0, true));
    fixture.says("The number at a.frag:4:31");
}

#[test]
fn a_number_that_is_made_negative_keeps_its_entry_and_can_be_taken_back() {
    let mut fixture = Fixture::open_image("", "0.75, 0, 0, 1");
    fixture.press(PLAIN, Key::F4);
    fixture.click("Whole image");
    let label = "The number at a.frag:4:25";
    fixture.says(label);
    for value in [-0.5, 0.5] {
        fixture.set_number(&format!("{label}, as text"), value);
        fixture.shows([value as f32, 0.0, 0.0, 1.0]);
        fixture.run_steps(3);
        assert_eq!(fixture.get_by_label(label).accesskit_node().numeric_value(), Some(value));
    }
}

#[test]
fn a_fit_begins_again_if_the_code_changes_before_its_result_is_taken() {
    let code = |red: &str| shader("uniform float level = 0.5;", &format!("{red}, 0, 0, 1"));
    let mut fixture = Fixture::open(&[("a.frag", &code("level"))]);
    fixture.pause();
    fixture.studio_mut().commands.push(Command::Explore(Action::FitColor([0.8, 0.0, 0.0])));
    fixture.step();
    fixture.edit_on_disk(&code("1.0 - level"));
    // Without frames, the build is installed but no result is taken.
    let (began, texts) = (Instant::now(), fixture.studio().session.engine.sketch.texts.clone());
    while fixture.studio().session.engine.sketch.texts == texts {
        assert!(began.elapsed() < PATIENCE, "never saw the build");
        std::thread::sleep(Duration::from_millis(5));
        fixture.studio_mut().handle_events();
    }
    fixture.says("Fitted");
    assert!((fixture.value("level")[0] - 0.2).abs() < 0.005, "{:?}", fixture.value("level"));
}

#[test]
fn a_pasted_path_is_fitted_while_the_pointer_is_on_the_tab() {
    let mut fixture = Fixture::open_image("uniform float red = 0.1;", "red, 0, 0, 1");
    image::RgbImage::from_pixel(8, 8, image::Rgb([204, 0, 0])).save(fixture.path("goal.png")).unwrap();
    fixture.press(PLAIN, Key::F4);
    fixture.hover_at(pos2(750.0, 300.0));
    fixture.send(egui::Event::Paste(fixture.path("goal.png").display().to_string()));
    fixture.shows([0.8, 0.0, 0.0, 1.0]);
    fixture.command(Command::Explore(Action::FitColor([0.8, 0.5, 0.0])));
    fixture.says("No better values were found, with an error of 28.9%");
}

#[test]
fn a_number_that_reshuffles_a_pattern_tints_less_than_one_that_brightens() {
    let pattern = "0.3 + glow + 0.5 * step(0.5, fract(gl_FragCoord.x / u_resolution.x * 1.15 + seed))";
    let fixture = Fixture::open_image("uniform float seed = 5.0, glow = 0.19;", &format!("vec3({pattern}), 1"));
    let ranking = explore::rank(&mut fixture.explorer(), shadepad_engine::render::Region::WHOLE, &mut |_| {}).unwrap();
    let of = |name: &str| ranking.numbers.iter().find(|it| it.number == Number::Control(name.into())).unwrap();
    assert!(of("seed").change > of("glow").change && of("seed").tint < of("glow").tint);
}
