//! The camera as a control, and the uniforms that it feeds.

use crate::support::{Folder, shader};

const VALUES: &str = "a.frag.values.toml";

#[test]
fn the_camera_is_saved_set_keyframed_and_in_presets() {
    let folder = Folder::with(&[("a.frag", &shader("uniform vec3 u_camera;", "u_camera, 1"))]);
    folder.render("a.frag").has(0, 0, &[0.0, 0.0, 3.0]);
    let listed = folder.run("controls a.frag").succeeds().stdout;
    assert!(["camera.eye", "camera.target", "camera.fov"].iter().all(|name| listed.contains(name)), "{listed}");
    let values = "format = 1\n[values]\n'camera.eye' = [1, 2, 3]\n[presets.far.values]\n'camera.eye' = [0, 0, 9]\n";
    folder.write(VALUES, values);
    folder.render("a.frag").has(0, 0, &[1.0, 2.0, 3.0]);
    folder.render("a.frag --preset far").has(0, 0, &[0.0, 0.0, 9.0]);
    folder.write(VALUES, format!("{values}[presets.older.values]"));
    folder.render("a.frag --preset older").has(0, 0, &[1.0, 2.0, 3.0]);
    folder.render("a.frag --set camera.eye=4,5,6").has(0, 0, &[4.0, 5.0, 6.0]);
    folder.write(VALUES, format!("{values}[timeline.tracks]\n'camera.eye.y' = [[0, 0], [4, 8]]"));
    folder.render("a.frag --time 0.5").has(0, 0, &[1.0, 2.0, 3.0]);
    folder.render("a.frag --time 1").has(0, 0, &[1.0, 4.0, 3.0]);
}

#[test]
fn a_ray_marcher_gets_its_rays_in_any_dialect_and_a_sketch_without_a_camera_has_no_controls_for_it() {
    let code = "uniform mat3 u_cameraRays;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(u_cameraRays * vec3(0.5, 0.25, 1), 1); }";
    let folder = Folder::with(&[("a.frag", code), ("b.frag", &shader("uniform vec3 u_camera;", "1"))]);
    folder.render("a.frag --set camera.fov=90").has(0, 0, &[0.5, 0.25, -1.0]);
    folder.render("a.frag --set camera.fov=90 --set camera.eye=-5,0,0").has(0, 0, &[1.0, 0.25, 0.5]);
    assert!(!folder.run("controls b.frag").succeeds().stdout.contains("camera."));
}

#[test]
fn an_orbiting_camera_goes_round_its_target_between_views_unless_their_keyframes_are_linear() {
    let code = shader("uniform vec3 u_camera;", "u_camera, 1");
    for (easing, halfway) in [("spline", [1.0, 0.0, -3.0]), ("linear", [1.0, 0.0, -1.8])] {
        let values = format!(
            "format = 1\nvalues.'camera.target' = [1, 0, 0]\n[timeline.tracks]\n\
             'camera.eye.x' = [[0, -1.4, '{easing}'], [4, 3.4]]\n'camera.eye.y' = [[0, 0, '{easing}'], [4, 0]]\n\
             'camera.eye.z' = [[0, -1.8, '{easing}'], [4, -1.8]]"
        );
        let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", &values)]);
        folder.render("a.frag --time 1").has(0, 0, &halfway);
        folder.render("a.frag --time 2").has(0, 0, &[3.4, 0.0, -1.8]);
    }
}
