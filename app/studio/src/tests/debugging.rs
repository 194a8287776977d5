//! Looking inside a shader, loops that run away, and the loss of the device.

use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Shape;

use super::{Fixture, GREEN, PLAIN, RED, shader};
use crate::command::viewport::Action;
use crate::command::{CTRL, CTRL_SHIFT, Command};

impl Fixture {
    /// Paused, and with a frame of 10 by 10, which keeps its pixels when panels come and go.
    fn small(files: &[(&str, &str)]) -> Self {
        let mut fixture = Self::open(files);
        fixture.command(Command::Viewport(Action::Shape(Shape::Fixed([10, 10]))));
        fixture.pause();
        fixture
    }

    /// The centre of one of its pixels, in the window.
    fn place_of(&self, [x, y]: [u8; 2]) -> Pos2 {
        let image = self.studio().panels.viewport.image(&self.studio().session.engine.playback.player);
        image.lerp_inside([(f32::from(x) + 0.5) / 10.0, 1.0 - (f32::from(y) + 0.5) / 10.0]).round()
    }

    fn click_pixel(&mut self, pixel: [u8; 2], modifiers: Modifiers) {
        self.sweep([self.place_of(pixel); 2], PointerButton::Primary, modifiers);
    }

    #[track_caller]
    fn sees_pixel(&mut self, pixel: [u8; 2], color: [u8; 3]) {
        self.wait(&format!("{color:?} at {pixel:?}"), |fixture| fixture.seen_at(fixture.place_of(pixel)) == color);
    }

    fn pick(&mut self, text: &str) {
        self.press(CTRL, Key::F);
        self.write(text);
        self.press(PLAIN, Key::F6);
        self.press(PLAIN, Key::Escape);
    }
}

#[test]
fn a_pixel_is_probed_through_the_space_beside_code_that_lies_over_it() {
    let code = "void mainImage(out vec4 c, vec2 p) {\n    c = vec4(0);\n    float mark = floor(p.x);\n}\n";
    let mut fixture = Fixture::small(&[("a.frag", code)]);
    fixture.press(CTRL_SHIFT, Key::E);
    fixture.press(PLAIN, Key::F5);
    fixture.says("Line 3: mark = 5");
    fixture.hover_at(fixture.place_of([8, 2]));
    fixture.run_steps(3);
    fixture.click_pixel([8, 2], PLAIN);
    fixture.says("Line 3: mark = 8");
}

#[test]
fn a_probe_says_why_it_waits_and_then_rounds_no_pixel_to_the_next() {
    let code = "void mainImage(out vec4 c, vec2 p) {\n    float far = p.x + 1274.;\n    c = vec4(far);\n}\n";
    let mut fixture = Fixture::small(&[("a.frag", code)]);
    fixture.retype("1274.", "oops");
    fixture.says("no variable named");
    fixture.press(PLAIN, Key::F5);
    fixture.press(PLAIN, Key::F7);
    fixture.says("Waiting for a build without errors");
    fixture.retype("oops", "1274.");
    fixture.says("Line 2: far = 1279.5");
}

#[test]
fn a_clicked_pixel_is_probed_through_time_and_edits_and_the_sketch_gets_no_click() {
    let code = "void mainImage(out vec4 c, vec2 p) {\n    float mark = 10. * floor(p.x) + floor(p.y);\n    \
                float twice = 2. * iTime;\n    c = vec4(iMouse.xy, mark, twice);\n}\n";
    let mut fixture = Fixture::small(&[("a.frag", code)]);
    fixture.click_pixel([3, 7], Modifiers::ALT);
    fixture.says("Line 2: mark = 37");
    fixture.sweep([fixture.place_of([1, 1]), fixture.place_of([8, 2])], PointerButton::Primary, PLAIN);
    fixture.says("Line 2: mark = 82");
    fixture.set_number("Time", 21.0);
    fixture.says("Line 3: twice = 42");
    fixture.retype("10.", "100.");
    fixture.says("Line 2: mark = 802");
    fixture.shows([0.0, 0.0, 9.0, 1.0]);

    fixture.click("Probe a pixel");
    fixture.wait("a plain build", |fixture| {
        fixture.studio().session.engine.sketch.plan.as_ref().is_some_and(|plan| plan.all_passes.len() == 1)
    });
    assert!(fixture.query_by_label_contains("Line 2:").is_none());
}

#[test]
fn the_probe_is_of_the_pass_on_show_and_says_when_it_is_cut_short() {
    let long = "void main() {\n    float sum = 0.;\n    for (int i = 0; i < 2000; i++) sum++;\n    \
                float total = sum;\n    gl_FragColor = vec4(total);\n}\n";
    let manifest = "format = 1\npass = [{ fragment = 'first.frag', size = [4, 4] }, { fragment = 'a.frag' }]";
    let mut fixture =
        Fixture::small(&[("shadepad.toml", manifest), ("first.frag", long), ("a.frag", &shader("", "0.25"))]);
    fixture.click("Passes");
    fixture.click("View first");
    fixture.press(PLAIN, Key::F5);
    fixture.says("Line 4: total = 2000");
    fixture.says("The probe was cut short");
    assert!(fixture.query_by_label_contains("lens").is_none());
    fixture.click("View a");
    fixture.says("Line 4: gl_FragColor");
    assert!(fixture.query_by_label_contains("cut short").is_none());
}

#[test]
fn a_value_becomes_the_image_with_a_range_that_follows_it_until_it_is_locked() {
    let code = "void main() {\n    gl_FragColor = vec4(1, 0, 0, 1);\n    if (gl_FragCoord.y > 8.) return;\n    \
                for (float i = 0.; i < 3.; i++) { float depth = floor(gl_FragCoord.x) * 10. + 100. * i; }\n}\n";
    let mut fixture = Fixture::small(&[("a.frag", code)]);
    fixture.pick("depth");
    fixture.says("float depth");
    let (lowest, highest) = ([0x1b, 0x11, 0x40], [0xfd, 0xf3, 0xa0]);
    fixture.sees_pixel([9, 7], highest);
    fixture.sees_pixel([0, 7], lowest);
    fixture.get_by_label("200");
    fixture.get_by_label("290");
    fixture.reads(fixture.place_of([1, 7]), &["= 210.0"]);
    fixture.reads(fixture.place_of([1, 9]), &["not computed"]);

    fixture.click("Lock the range");
    fixture.click("Iteration");
    fixture.reads(fixture.place_of([1, 7]), &["= 10.0"]);
    fixture.sees_pixel([9, 7], lowest);
    fixture.click("Lock the range");
    fixture.sees_pixel([9, 7], highest);
    assert_eq!(fixture.color(), Some(RED));
    fixture.click("Back to the sketch's output");
    fixture.sees_pixel([9, 7], [255, 0, 0]);
    assert!(fixture.studio().session.editor.picked().is_none());
}

#[test]
fn a_vector_is_shown_in_colour_or_a_part_at_a_time() {
    let code = "void main() {\n    vec2 sides = step(5., gl_FragCoord.xy);\n    gl_FragColor = vec4(0);\n}\n";
    let mut fixture = Fixture::small(&[("a.frag", code)]);
    fixture.pick("sides");
    fixture.sees_pixel([9, 9], [255, 255, 0]);
    fixture.reads(fixture.place_of([0, 9]), &["x 0.0", "y 1.0"]);
    fixture.click("x");
    fixture.says("x of sides");
    fixture.sees_pixel([0, 9], [0x1b, 0x11, 0x40]);
}

#[test]
fn a_nan_is_marked_and_traced_to_its_operation() {
    let code = "void main() {\n    vec2 p = floor(gl_FragCoord.xy);\n    float root = sqrt(distance(p, vec2(2, 7)) - 0.5);\n    \
                float rate = 3. / (p.x - 6.);\n    gl_FragColor = vec4(root, min(abs(rate), 0.), 0, 1);\n}\n";
    let mut fixture = Fixture::small(&[("a.frag", code)]);
    fixture.query_all_by_label("Debug").max_by_key(|tab| tab.rect().top() as i32).unwrap().click();
    fixture.click("Why is this pixel black?");
    fixture.says("NaN from sqrt");
    fixture.says("= -0.5");
    fixture.get_by_label("10 pixels");
    assert_eq!(fixture.query_all_by_label("1 pixel").count(), 2);
    fixture.sees_pixel([2, 7], [255, 0, 255]);
    fixture.sees_pixel([9, 9], [255, 0, 0]);

    fixture.click_pixel([6, 5], PLAIN);
    fixture.says("Infinity from /");
    fixture.click_pixel([0, 5], PLAIN);
    fixture.says("Neither arises at this pixel");
    fixture.click_pixel([2, 7], PLAIN);
    fixture.says("NaN from sqrt");
    fixture.get_by_label_contains("a.frag:3").click();
    fixture.wait("the editor", |fixture| fixture.studio().session.editor.layout.open);
    fixture.retype("- 0.5", "+ 0.5");
    fixture.retype("- 6.", "+ 6.");
    fixture.says("No NaN or infinity arises");
}

#[test]
fn the_cost_map_counts_iterations_and_reads_and_ranks_the_loops() {
    let code = "uniform sampler2D t;\nvoid main() {\n    vec4 sum = vec4(0);\n    for (int i = 0; i < 3; i++) sum += texture(t, vec2(i));\n    \
                for (int i = 0; i < 2 * int(gl_FragCoord.x); i++) sum++;\n    gl_FragColor = sum;\n}\n";
    let mut fixture = Fixture::small(&[("a.frag", code)]);
    fixture.press(PLAIN, Key::F8);
    fixture.says("75.0%");
    let top = |label: &str| fixture.get_by_label_contains(label).rect().center().y;
    assert!((top("a.frag:5") - top("75.0%")).abs() < 4.0 && top("a.frag:5") < top("a.frag:4"));
    fixture.reads(fixture.place_of([4, 8]), &["Loop iterations 11.0", "Texture reads 3.0"]);
    fixture.sees_pixel([9, 8], [0xfd, 0xf6, 0xc0]);
    fixture.get_by_label("21");
    fixture.click("Texture reads");
    fixture.sees_pixel([0, 8], [0xfd, 0xf6, 0xc0]);
}

#[test]
fn an_endless_loop_never_replaces_the_image_and_one_that_becomes_endless_pauses_it() {
    let code = |step: &str, color: &str| {
        let endless = format!("for (float x = 0.; x < 2.; x += {step}) gl_FragColor = vec4({color});");
        format!("uniform bool stuck;\nvoid main() {{\n    {endless}\n}}\n")
    };
    let mut fixture = Fixture::small(&[("a.frag", &code("float(!stuck)", "1, 0, 0, 1"))]);
    // A driver may end long loops of its own accord, before the usual budget is spent.
    fixture.studio_mut().session.engine.sketch.request.options.loop_budget = Some(1000);
    fixture.studio_mut().session.engine.sketch.rebuild();
    fixture.edit_on_disk(&code("float(stuck)", "0, 0, 1, 1"));
    fixture.says("this loop seems endless");
    assert_eq!(fixture.color(), Some(RED));
    fixture.edit_on_disk(&code("float(!stuck)", "0, 1, 0, 1"));
    fixture.shows(GREEN);

    fixture.click("Play or pause");
    fixture.get_by_role_and_label(Role::CheckBox, "stuck").click();
    fixture.says("a.frag:3:");
    fixture.rest();
    let time = fixture.time();
    fixture.get_by_role_and_label(Role::CheckBox, "stuck").click();
    fixture.wait("it play on", |fixture| fixture.time() > time);
    assert!(fixture.query_by_label_contains("endless").is_none());
}

#[test]
fn after_a_lost_device_the_work_is_kept_and_the_sketch_waits_to_be_asked() {
    let code = shader("uniform bool lit; uniform float u_time;", "0.25, lit, u_time, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code)]);
    fixture.pause();
    fixture.set_number("Time", 7.0);
    fixture.get_by_role_and_label(Role::CheckBox, "lit").click();
    fixture.retype("0.25", "0.5");
    fixture.shows([0.5, 1.0, 7.0, 1.0]);
    fixture.press(PLAIN, Key::F8);

    fixture.lose_device();
    fixture.run_steps(10);
    assert!(
        fixture.studio().session.engine.playback.player.graph().is_none()
            && fixture.studio().session.editor.has_unsaved_text()
    );
    fixture.click("Run it again");
    fixture.shows([0.5, 1.0, 7.0, 1.0]);
    fixture.says("No loop runs in this pass");
    fixture.click("Back to the sketch's output");

    fixture.click("Play or pause");
    fixture.lose_device();
    fixture.retype("0.5, lit", "0, 0");
    fixture.sees(fixture.place_of([5, 5]), [0, 0, 255]);
    assert!(fixture.query_by_label("Run it again").is_none());
    assert_eq!(fixture.studio().session.engine.playback.errors.current().next(), None);
}

fn two_passes() -> Fixture {
    let manifest = "format = 1\npass = [{ fragment = 'first.frag' }, { fragment = 'last.frag' }]";
    let first = "void main() {\n    float early = 1.;\n    gl_FragColor = vec4(0, early, 0, 1);\n}\n";
    let last = "void main() {\n    float late = 1.;\n    gl_FragColor = vec4(late, 0, 0, 1);\n}\n";
    let mut fixture = Fixture::small(&[("shadepad.toml", manifest), ("first.frag", first), ("last.frag", last)]);
    fixture.press(CTRL, Key::E);
    fixture
}

#[test]
fn the_probe_follows_the_editors_tab_and_gives_the_image_back() {
    let mut fixture = two_passes();
    fixture.press(PLAIN, Key::F5);
    fixture.says("Line 2: late = 1");
    fixture.click("first.frag");
    fixture.says("Line 2: early = 1");
    fixture.press(PLAIN, Key::F5);
    fixture.sees_pixel([1, 1], [255, 0, 0]);

    fixture.click_pixel([8, 8], Modifiers::ALT);
    fixture.says("Line 2: early = 1");
    fixture.sees_pixel([1, 1], [0, 255, 0]);
    fixture.get_by_label("Line 1, column 1");
}

#[test]
fn a_value_of_an_earlier_pass_gives_the_image_back() {
    let mut fixture = two_passes();
    fixture.click("first.frag");
    fixture.pick("early");
    fixture.says("float early");
    fixture.press(PLAIN, Key::F6);
    fixture.sees_pixel([1, 1], [255, 0, 0]);
}

#[test]
fn nans_are_sought_in_the_editors_tab_and_never_reported_for_another_pass() {
    let mut fixture = two_passes();
    fixture.retype("late = 1.", "late = sqrt(-gl_FragCoord.x)");
    fixture.press(PLAIN, Key::F7);
    fixture.says("NaN from sqrt");
    fixture.click("first.frag");
    fixture.get_by_label_contains("About the pass first");
    assert!(fixture.query_by_label_contains("NaN from").is_none());
    fixture.says("No NaN or infinity arises");
}

#[test]
fn a_nan_from_a_texture_leads_to_the_pass_the_line_and_the_frame_that_made_it() {
    let step = "uniform sampler2D a, b; uniform int u_frame;\nvoid main() {\n    float old = texture(a, vec2(0.5)).r;\n    \
                gl_FragColor = vec4(old + log(u_frame == 77 ? -gl_FragCoord.x : 1.0));\n}\n";
    let mut fixture = Fixture::small(&[
        ("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }, { fragment = 'b.frag' }]"),
        ("a.frag", step),
        ("b.frag", "uniform sampler2D a;\nvoid main() { gl_FragColor = texelFetch(a, ivec2(gl_FragCoord), 0); }"),
    ]);
    fixture.set_number("Time", 5.0);
    fixture.press(PLAIN, Key::F7);
    fixture.says("NaN from texelFetch");
    fixture.click("Find where it began");
    fixture.says("It began in the pass a, in frame 77, at 1.28 s.");
    fixture.says("NaN from log");
    fixture.get_by_label_contains("a.frag:4");
    fixture.wait("the editor", |fixture| fixture.studio().session.editor.layout.open);
    assert_eq!(fixture.studio().session.engine.playback.player.input.clock.frame, 77);
}
