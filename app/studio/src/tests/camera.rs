//! Orbiting, flying and keyframing the camera.

use egui::{Key, Modifiers, vec2};
use shadepad_sketch::project::Edit;
use shadepad_sketch::values::Assignment;

use super::{EIGHT_SECONDS, Fixture, SPOT, VALUES, shader};
use crate::command::{CTRL, CTRL_SHIFT, Command};

fn fixture() -> Fixture {
    Fixture::at_start(&[("a.frag", &shader("uniform vec3 u_camera;", "u_camera, 1")), (VALUES, EIGHT_SECONDS)])
}

impl Fixture {
    /// Drags the image, and returns where the camera then is.
    fn turn_camera(&mut self, points: f32) -> [f32; 4] {
        let at = SPOT - vec2(0.0, 150.0);
        self.pull(at, at + vec2(points, 0.0));
        self.run_steps(30);
        self.color().unwrap()
    }
}

#[test]
fn an_orbit_is_saved_undone_and_reset() {
    let mut fixture = fixture();
    let [x, y, z, _] = fixture.turn_camera(60.0);
    assert!(x < -1.0 && y == 0.0 && (x.hypot(z) - 3.0).abs() < 1e-4, "{x} {y} {z}");
    fixture.turn_camera(30.0);
    fixture.press(CTRL, Key::Z);
    let mut fixture = fixture.reopen("a.frag");
    fixture.shows([x, y, z, 1.0]);
    fixture.press(CTRL_SHIFT, Key::R);
    fixture.shows([0.0, 0.0, 3.0, 1.0]);
    assert!(!fixture.read(VALUES).contains("camera"));
}

#[test]
fn flying_turns_on_the_spot_and_moves_where_it_looks() {
    let mut fixture = fixture();
    fixture.press(Modifiers::ALT, Key::W);
    assert_eq!(fixture.turn_camera(60.0), [0.0, 0.0, 3.0, 1.0]);
    fixture.hover_at(SPOT - vec2(0.0, 150.0));
    fixture.key_down(Key::W);
    fixture.run_steps(30);
    fixture.key_up(Key::W);
    fixture.rest();
    let [x, y, z, _] = fixture.color().unwrap();
    assert!(x > 0.1 && y == 0.0 && (x.hypot(z - 3.0) - 0.75).abs() < 0.06, "{x} {y} {z}");
}

#[test]
fn keyed_views_are_joined_by_an_arc_and_can_be_revised() {
    let mut fixture = fixture();
    fixture.press(Modifiers::ALT, Key::C);
    fixture.set_number("Time", 4.0);
    let [x, _, z, _] = fixture.turn_camera(60.0);
    fixture.press(Modifiers::ALT, Key::C);
    fixture.set_number("Time", 2.0);
    let (sine, cosine) = (x.atan2(z) / 2.0).sin_cos();
    fixture.shows([3.0 * sine, 0.0, 3.0 * cosine, 1.0]);
    fixture.press(Modifiers::ALT, Key::Period);
    assert_eq!(fixture.time(), 4.0);
    for (name, values) in [("camera.eye", [3.0, 1.0, 0.0]), ("camera.target", [0.0, 0.2, 0.0])] {
        fixture.command(Command::Edit(Edit::SetValue(Assignment { name: name.into(), values: values.into() })));
    }
    fixture.press(Modifiers::ALT, Key::C);
    assert_eq!(fixture.saved_keys("camera.eye.y"), [(0.0, 0.0), (8.0, 1.0)]);
    assert_eq!(fixture.read(VALUES).matches("spline").count(), 14);
}

#[test]
fn the_camera_is_saved_without_rounding_noise() {
    let mut fixture = fixture();
    let engine = &fixture.studio().session.engine;
    let plan = engine.sketch.plan.clone().unwrap();
    let camera = shadepad_sketch::model::Camera { eye: [-3e-8, 1e-4, 3.0], ..plan.camera };
    for edit in engine.controls().camera_edits(&plan, camera) {
        fixture.command(Command::Edit(edit));
    }
    fixture.rest();
    assert_eq!(fixture.color(), Some([0.0, 1e-4, 3.0, 1.0]));
}

#[test]
fn a_keyed_view_is_selected_as_a_whole() {
    let mut fixture = fixture();
    fixture.press(Modifiers::ALT, Key::C);
    assert_eq!(fixture.read(VALUES).matches("spline").count(), 7);
    fixture.command(Command::Timeline(crate::command::timeline::Action::Delete));
    assert!(fixture.studio().session.engine.project.data().timeline.tracks.is_empty());
}

#[test]
fn a_rectangle_over_a_part_of_a_view_selects_all_of_it_and_a_drag_only_retimes_it() {
    let values = format!(
        "{EIGHT_SECONDS}[timeline.tracks]\n'camera.eye.z' = [[4, 3]]\n'camera.fov' = [[4, 40]]\n'camera.target.x' = [[4, 0]]"
    );
    let mut fixture =
        Fixture::at_start(&[("a.frag", &shader("uniform vec3 u_camera;", "u_camera, 1")), (VALUES, &values)]);
    let from = fixture.spot("Keyframes of camera.eye.z", 3.0, 1.0);
    fixture.pull(from, fixture.spot("Keyframes of camera.target.x", 5.0, 0.0));
    let to = fixture.spot("Keyframes of camera.target.x", 8.0, 0.5) - vec2(0.0, 8.0);
    fixture.pull(fixture.spot("Keyframes of camera.target.x", 4.0, 0.5), to);
    assert_eq!(["camera.eye.z", "camera.fov"].map(|name| fixture.saved_keys(name)), [[(8.0, 3.0)], [(8.0, 40.0)]]);
}

#[test]
fn an_orbit_is_keyed_over_the_timelines_length() {
    let mut fixture = fixture();
    fixture.command(Command::Edit(Edit::SetLength(Some(8.0))));
    fixture.ask("key an orbit");
    fixture.set_number("Time", 2.0);
    fixture.shows([3.0, 0.0, 0.0, 1.0]);
}

#[test]
fn an_orbit_in_a_sketch_without_a_length_loops() {
    let mut fixture = Fixture::open_image("uniform vec3 u_camera;", "u_camera, 1");
    fixture.set_number("Time", 20.0);
    fixture.ask("key an orbit");
    let length = |fixture: &Fixture| fixture.studio().session.engine.project.data().timeline.length;
    let transport = &fixture.studio().session.engine.playback.transport;
    assert_eq!((length(&fixture), transport.is_looping, transport.loop_range()), (Some(16.0), true, [0.0, 16.0]));
    fixture.press(CTRL, Key::Z);
    assert!(!fixture.studio().session.engine.project.data().timeline.is_arranged(), "it is one step to undo");
}

#[test]
fn looking_around_a_sketch_of_the_gallery_leaves_nothing_unsaved() {
    let mut fixture =
        Fixture::open_in(tempfile::tempdir().unwrap(), shadepad_sketch::gallery::first().with_file_name("knot"));
    fixture.pause();
    fixture.turn_camera(60.0);
    let session = &fixture.studio().session;
    assert!(session.engine.project.can_undo() && !session.has_unsaved_changes());
}

#[test]
fn a_drag_pans_sandboxs_surface_and_a_first_person_shader_flies_unasked() {
    let surface = "varying vec2 surfacePosition; uniform vec2 surfaceSize;
        void main() { gl_FragColor = vec4(surfacePosition, surfaceSize.y, 1); }";
    let mut fixture = Fixture::at_start(&[("a.frag", surface)]);
    let [x, y, ..] = fixture.turn_camera(0.0);
    let [panned, same_y, height, _] = fixture.turn_camera(60.0);
    assert!(
        panned < x - 0.05 && (same_y - y).abs() < 1e-5 && (height - 1.0).abs() < 1e-5,
        "{panned} {same_y} {height}"
    );

    let flight = "#iFirstPersonControls
        void mainImage(out vec4 c, vec2 p) { c = vec4(iViewMatrix[3].x, abs(iViewMatrix[2].x), 0, 1); }";
    let [eye, turn, ..] = Fixture::at_start(&[("a.frag", flight)]).turn_camera(60.0);
    assert!(eye == 0.0 && turn > 0.1, "{eye} {turn}");
}
