//! An edit that makes a frame take many minutes leaves the window usable.

use crate::desktop::{Desktop, VALUES};
use crate::support::{BLUE, Folder, GREEN, RED};

/// It gives `color` after a loop that is finite, and that only the middle of the image runs.
fn code(bound: &str, color: &str) -> String {
    let work = "v = sin(v * 3.0 + p.x) + cos(v.yzwx + p.y); ".repeat(8);
    format!(
        "uniform int steps;
         void mainImage(out vec4 c, vec2 p) {{
             vec4 v = vec4(iTime);
             if (all(lessThan(abs(p / iResolution.xy - 0.5), vec2(0.45))))
                 for (int i = 0; i < {bound}; i++) {{ {work} }}
             c = v.x > 9.0 ? v : vec4({color}, 1);
         }}"
    )
}

#[test]
fn a_loop_bound_with_too_many_zeros_pauses_the_sketch_until_it_is_mended() {
    let folder = Folder::with(&[("a.frag", &code("1", "1, 0, 0"))]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    // Mesa 22 ends any loop after 65,535 iterations, so the body is long instead.
    folder.write("a.frag", code("60000", "0, 1, 0"));
    desktop.shows_error_over(RED, "so the sketch is paused");
    folder.write("a.frag", code("1", "0, 0, 1"));
    desktop.shows(BLUE);
    folder.write("a.frag", code("1", "0, step(0.1, iTime), 0"));
    desktop.drive("key ctrl+r");
    desktop.shows(GREEN);
}

#[test]
fn so_does_a_value() {
    let folder = Folder::with(&[("a.frag", &code("min(steps, 60000)", "steps == 0, steps > 1, steps == 1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    folder.write(VALUES, "format = 1\nvalues.steps = 60000");
    desktop.shows_error_over(RED, "so the sketch is paused");
    folder.write(VALUES, "format = 1\nvalues.steps = 1");
    desktop.shows(BLUE);
}
