//! What is painted in the real window can be rendered after it has closed.

use crate::desktop::Desktop;
use crate::support::{BLUE, Folder, GREEN, shader};

#[test]
fn strokes_that_were_recorded_are_in_a_render_at_twice_the_size() {
    let declarations = "uniform sampler2D a; uniform vec4 iMouse;";
    let is_hit = "iMouse.z > 0. && distance(iMouse.xy, gl_FragCoord.xy) < 0.1 * u_resolution.y";
    // The whole canvas turns green once its middle has been painted.
    let code = shader(
        declarations,
        &format!("{is_hit} || texture(a, uv).r > 0., texture(a, vec2(0.5)).r, 1. - texture(a, vec2(0.5)).r, 1"),
    );
    let folder = Folder::with(&[("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"), ("a.frag", &code)]);
    let mut desktop = Desktop::open(&folder, ". --no-ui");
    desktop.shows(BLUE);
    desktop.drive("key alt+k mousemove 600 120 mousedown 1 sleep 0.5 mousemove 400 300");
    desktop.shows(GREEN);
    desktop.drive("mouseup 1 key ctrl+q");
    assert!(desktop.ends().success());

    // Each line of the take begins with the numbers of its steps.
    let saved = std::fs::read_to_string(folder.path("shadepad.values.toml")).unwrap();
    let steps = saved.lines().rev().find_map(|line| line.split(' ').next()?.rsplit("..").next()?.parse::<u32>().ok());
    let image = folder.render(&format!(". --size 1600x1200 --frames {}", steps.expect("a take") + 1));
    image.has(1200, 960, &[1.0]).has(800, 600, &[1.0]).has(1200, 240, &[0.0]).has(400, 960, &[0.0]);
}
