//! Frames that are sliced, abandoned or drawn again give the pixels of those that are simply drawn.

use std::path::{Path, PathBuf};

use shadepad_sketch::files::Files;
use shadepad_sketch::request::Request;

use super::{Clock, Player};
use crate::build::{Build, Usage};
use crate::render::{Cache, FrameMode, Gpu, Graph, Purpose, Renderer};

/// Between them: feedback, repetition, seeds, compute, blending, meshes with depth, and mipmaps.
const SKETCHES: [&str; 5] = ["coral", "silk", "knot", "lamps", "marbles"];

struct Sketch {
    gpu: Gpu,
    request: Request,
    cache: Cache,
}

impl Sketch {
    fn open(path: PathBuf) -> Self {
        Self { gpu: Gpu::for_tests(), request: Request::new(path), cache: Cache::default() }
    }

    fn build(&mut self) -> Graph {
        Build::now(&self.gpu, self.request.clone(), Files::default(), &mut self.cache, Usage::Once).graph.unwrap()
    }

    fn player(&mut self) -> Player {
        let mut player = Player::new(self.gpu.clone());
        player.install(self.build());
        player.input.screen = [50, 37];
        player
    }
}

fn bits(player: &Player) -> Vec<u32> {
    player.read_frame().unwrap().iter().map(|value| value.to_bits()).collect()
}

/// Begins a frame that is sliced, however fast it is.
fn begin(player: &mut Player, mode: FrameMode) {
    player.renderer.forget_pace();
    assert!(player.begin(mode, Purpose::Display).is_empty());
}

/// Runs up to so many slices, and says how many it ran. A frame has about 40, which end in the middle of rows.
fn slices(player: &mut Player, most: usize) -> usize {
    let mut count = 0;
    while count < most && player.renderer.progress().is_some() {
        player.renderer.proceed_by_fraction(41);
        player.gpu.finish().unwrap();
        count += 1;
    }
    count
}

#[test]
fn slicing_abandoning_and_repeating_change_no_pixel() {
    for name in SKETCHES {
        let mut sketch = Sketch::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders").join(name));
        let (mut plain, mut sliced) = (sketch.player(), sketch.player());
        for frame in 0..3 {
            let clock = Clock::steady(1.0, 10.0, frame);
            (plain.input.clock, sliced.input.clock) = (clock, clock);
            let before = (frame > 0).then(|| bits(&plain));
            assert!(plain.draw().is_empty());

            begin(&mut sliced, FrameMode::Next);
            let count = slices(&mut sliced, usize::MAX);
            assert!(count > 10 && bits(&sliced) == bits(&plain), "{name}, frame {frame}, {count} slices");
            assert!(before.is_none_or(|before| before != bits(&plain)), "{name} stands still");

            sliced.input.clock.time += 5.0;
            begin(&mut sliced, FrameMode::Redraw);
            slices(&mut sliced, count * 3 / 4);
            assert!(sliced.renderer.progress().is_some() && bits(&sliced) == bits(&plain), "{name} shows half a frame");
            sliced.install(sketch.build());
            sliced.input.clock = clock;
            begin(&mut sliced, FrameMode::Redraw);
            sliced.input.clock.time += 5.0;
            slices(&mut sliced, usize::MAX);
            assert!(bits(&sliced) == bits(&plain), "{name}, frame {frame} again");
        }
    }
}

#[test]
fn the_screen_is_partial_only_until_its_first_frame_is_complete() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    std::fs::write(&path, "void main() { gl_FragColor = vec4(1); }").unwrap();
    let mut player = Sketch::open(path).player();
    // The first attempt is abandoned.
    let seen = [20, 20, usize::MAX, 20].map(|count| {
        begin(&mut player, FrameMode::Next);
        slices(&mut player, count);
        (player.renderer.is_screen_partial(), bits(&player).contains(&0))
    });
    assert_eq!(seen, [(true, true), (true, true), (false, false), (false, false)]);
}

#[test]
fn a_trigger_that_is_pulled_during_a_slow_frame_fires_in_the_next_and_is_no_setting_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    std::fs::write(&path, "uniform float fire; // @trigger\nvoid main() { gl_FragColor = vec4(fire); }").unwrap();
    let mut player = Sketch::open(path).player();
    let plan = player.plan().unwrap();
    let fire = plan.control("fire").unwrap();
    let seen = [true, false, false].map(|is_pulled| {
        begin(&mut player, FrameMode::Next);
        if is_pulled {
            player.input.controls.fire(fire, vec![1.0]);
        }
        slices(&mut player, usize::MAX);
        assert!(player.input.controls.values.tweaked(fire).is_none());
        player.read_frame().unwrap()[(0, 0)][0]
    });
    assert_eq!(seen, [0.0, 1.0, 0.0]);
}

/// The frame of a folder sketch, drawn whole and in slices.
fn whole_and_sliced(manifest: &str, shaders: &[(&str, &str)]) -> [Vec<u32>; 2] {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in shaders.iter().chain(&[("shadepad.toml", manifest)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut sketch = Sketch::open(folder.path().into());
    let (mut whole, mut sliced) = (sketch.player(), sketch.player());
    begin(&mut whole, FrameMode::Next);
    whole.renderer.proceed_by_fraction(1);
    begin(&mut sliced, FrameMode::Next);
    assert!(slices(&mut sliced, usize::MAX) > 30);
    [bits(&whole), bits(&sliced)]
}

#[test]
fn a_sliced_dispatch_runs_every_workgroup_once_with_its_own_ids() {
    let count = "layout(local_size_x = 2, local_size_y = 3) in;
        layout(std430) buffer Sums { uint sums[4]; };
        void main() {
            atomicAdd(sums[0], 1u);
            atomicAdd(sums[1], gl_GlobalInvocationID.x + gl_GlobalInvocationID.y);
            atomicAdd(sums[2], gl_WorkGroupID.z);
            atomicAdd(sums[3], gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z);
        }";
    let show = "layout(std430) readonly buffer Sums { uint sums[4]; };
        void main() { gl_FragColor = vec4(sums[0], sums[1], sums[2], sums[3]); }";
    let manifest =
        "format = 1\npass = [{ compute = 'a.comp', size = [14, 15, 11], repeat = 2 }, { fragment = 'b.frag' }]";
    let runs = 2.0 * 14.0 * 15.0 * 11.0_f32;
    for frame in whole_and_sliced(manifest, &[("a.comp", count), ("b.frag", show)]) {
        assert_eq!(frame[..4], [runs, runs * (6.5 + 7.0), runs * 5.0, runs * 385.0].map(f32::to_bits));
    }
}

#[test]
fn a_draw_that_is_sliced_by_primitives_blends_and_culls_the_same() {
    let vertex = "out vec4 color;
        void main() {
            vec4 random = fract(sin(vec4(1, 2, 3, 4) * float(gl_VertexID + 1000 * gl_InstanceID + 1)) * 99.0);
            gl_Position = vec4(2.0 * random.xy - 1.0, 0, 1);
            color = vec4(random.zwx, 0.1);
        }";
    let shaders = [("a.vert", vertex), ("a.frag", "in vec4 color; void main() { gl_FragColor = color; }")];
    for topology in ["points", "lines", "line-strip", "triangles", "triangle-strip"] {
        let manifest = format!(
            "format = 1\n[[pass]]\nvertex = 'a.vert'\nfragment = 'a.frag'\nvertices = 201\ninstances = 7\n\
             blend = 'alpha'\ncull = 'back'\ntopology = '{topology}'"
        );
        let [whole, sliced] = whole_and_sliced(&manifest, &shaders);
        assert!(whole == sliced && whole.iter().step_by(4).filter(|&&red| red != 0).count() > 500, "{topology}");
    }
}

#[test]
fn a_frame_that_a_value_could_make_very_slow_is_sliced_however_fast_the_last_was() {
    let is_sliced = |bound: &str| {
        let folder = tempfile::tempdir().unwrap();
        let code = format!("uniform int n; void main() {{ for (int i = 0; i < {bound}; i++) gl_FragColor++; }}");
        std::fs::write(folder.path().join("a.frag"), code).unwrap();
        let mut player = Sketch::open(folder.path().join("a.frag")).player();
        // With fewer pixels, a GPU would spend the whole loop budget soon enough.
        player.input.screen = [512, 512];
        // A busy machine may take any one frame for slow.
        (0..200).all(|_| {
            assert!(player.begin(FrameMode::Next, Purpose::Output).is_empty());
            let is_sliced = player.renderer.progress().is_some();
            while player.renderer.progress().is_some() {
                player.renderer.proceed(Renderer::OUTPUT_SLICE).unwrap();
            }
            is_sliced
        })
    };
    assert_eq!([is_sliced("10"), is_sliced("n")], [false, true]);
}

#[test]
fn a_preflight_uses_the_time_and_the_size_that_the_build_would_play_at() {
    let folder = tempfile::tempdir().unwrap();
    let mut sketch = Sketch::open(folder.path().join("a.frag"));
    sketch.request.options.loop_budget = Some(500);
    std::fs::write(&sketch.request.source.path, "void main() {}").unwrap();
    let mut player = sketch.player();
    let code = "uniform float u_time; uniform vec2 u_resolution;\nvoid main() {\n\
                for (float x = 0.; x < u_time; x += floor(u_resolution.x / 100.)) gl_FragColor.r++; }";
    std::fs::write(&sketch.request.source.path, code).unwrap();
    let mut failed_line = |time, width| {
        player.input.clock.time = time;
        player.input.screen = [width, 50];
        let error = player.preflight(sketch.build()).err()?;
        Some(shaderc_core::Diagnostic::from(error).location.unwrap().line)
    };
    assert_eq!([failed_line(400.0, 100), failed_line(600.0, 100), failed_line(1.0, 99)], [None, Some(3), Some(3)]);
}

#[test]
fn a_pass_that_runs_once_follows_the_one_that_it_reads_and_comes_back_after_being_removed() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let both = "format = 1\npass = [{ fragment = 'a.frag', once = true }, { fragment = 'b.frag', once = true }]";
    write("b.frag", "uniform sampler2D a; void main() { gl_FragColor = 2. * texelFetch(a, ivec2(0), 0); }");
    write("c.frag", "void main() { gl_FragColor = vec4(9); }");
    let mut sketch = Sketch::open(folder.path().into());
    let mut player = Player::new(sketch.gpu.clone());
    player.input.screen = [4, 4];
    for (manifest, value, wanted) in
        [(both, 1, 2.0), (both, 3, 6.0), ("format = 1\npass = [{ fragment = 'c.frag' }]", 3, 9.0), (both, 3, 6.0)]
    {
        write("shadepad.toml", manifest);
        write("a.frag", &format!("void main() {{ gl_FragColor = vec4({value}); }}"));
        player.install(sketch.build());
        begin(&mut player, FrameMode::Next);
        slices(&mut player, usize::MAX);
        assert_eq!(player.read_frame().unwrap()[(0, 0)][0], wanted);
    }
}
