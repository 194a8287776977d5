//! Work and memory beyond the stated limits are refused before any of it starts.

use crate::support::{Folder, shader};

fn sketch(passes: &str) -> Folder {
    Folder::with(&[
        ("shadepad.toml", &format!("format = 1\n{passes}")),
        ("a.vert", "uniform float count; void main() { gl_Position = vec4(count); }"),
        ("a.frag", &shader("", "1")),
        ("a.comp", "layout(local_size_x = 16, local_size_y = 16) in; void main() {}"),
    ])
}

#[test]
fn too_many_vertices_instances_invocations_or_draws_are_refused_at_their_pass() {
    let draw = "[[pass]]\nvertex = 'a.vert'\nfragment = 'a.frag'";
    for counts in
        ["vertices = 4000000000", "vertices = 3\ninstances = 4000000000", "vertices = 40000\ninstances = 40000"]
    {
        let folder = sketch(&format!("{draw}\n{counts}"));
        folder.run("check .").fails(&["shadepad.toml:2", "limit of 1073741824 vertices"]);
        folder.run("render . -o a.png").fails(&["shadepad.toml:2", "limit of 1073741824 vertices"]);
    }
    let folder = sketch(&format!("{draw}\nshape = 'cube'\ninstances = 'count'"));
    folder.run("render . -o a.png --set count=1e8").fails(&["shadepad.toml:2", "100000000 instances of 36 vertices"]);

    let show = "[[pass]]\nfragment = 'a.frag'";
    let folder = sketch(&format!("[[pass]]\nname = 'b'\ncompute = 'a.comp'\nsize = [60000, 60000]\n{show}"));
    folder.run("render . -o a.png").fails(&["shadepad.toml:2", "60000x60000x1 invocations"]);
    let folder = sketch(&format!("{show}\nname = 'b'\nkind = 'array'\nsize = [1, 1, 200]\nrepeat = 1000\n{show}"));
    folder.run("render . -o a.png").fails(&["shadepad.toml:2", "1000 repetitions of 200 layers"]);
}

#[test]
fn too_many_frames_or_too_much_audio_are_refused() {
    let folder = sketch("");
    let outcome = folder.run("render a.frag -o a.png --frames 4000000000").reports(&["--frames", "20000000"]);
    assert_eq!(outcome.status, Some(2));
    folder.run("render a.frag -o a.mp4 --duration 1e9").fails(&["limit of 20000000 frames"]);
    folder.write_audio("a.wav", 48_000, 0.1, |_| [0.0; 2]);
    folder.run("render a.frag -o b.wav --audio a.wav --duration 30000").fails(&["limit of 6.2 hours"]);
}

#[test]
fn render_targets_are_limited_together_and_the_limit_can_be_changed() {
    let passes = |side: u32| {
        let pass = |index| {
            format!("[[pass]]\nname = 'p{index}'\nfragment = 'a.frag'\nformat = 'rgba16f'\nsize = [{side}, {side}]\n")
        };
        sketch(&String::from_iter((0..12).map(pass)))
    };
    passes(8192).run("render . -o a.png").fails(&["need 6.0 GiB", "limit of 5 GiB", "--memory-limit"]);
    passes(512).run("render . -o a.png --memory-limit 0.02").fails(&["limit of 0.02 GiB"]);
    passes(512).render(". --memory-limit 0.03").has(0, 0, &[1.0]);
}

#[test]
fn thousands_of_passes_in_one_frame_all_run() {
    let pass = |name| format!("[[pass]]\nname = '{name}'\nfragment = 'add.frag'\nrepeat = 1024\noutputs = ['a']\n");
    let folder = sketch(&["a", "b", "c"].map(pass).concat());
    folder.write("add.frag", shader("uniform sampler2D a;", "texture(a, uv) + 1.0"));
    folder.render(". --frames 2").has(0, 0, &[6144.0]);
}
