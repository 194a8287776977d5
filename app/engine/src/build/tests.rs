//! What each kind of edit asks of the driver, and that it gives the pixels of a fresh build.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use shadepad_sketch::dialect;
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::DebugView;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shaderc_core::inspect::Question;
use tempfile::TempDir;

use super::build::{Build, Usage};
use super::scheduler::{PipelineScheduler, TypingDelay};
use crate::player::{Clock, Player};
use crate::render::{Cache, Gpu, Graph, PendingPipeline};

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// It has only live pipelines, wherever a pass has one.
pub(crate) fn live_graph(gpu: &Gpu, request: &Request) -> Graph {
    let graph =
        Build::draft(gpu, request.clone(), Files::default(), &mut Cache::default(), Usage::HotReload).graph.unwrap();
    Vec::from_iter(graph.unstarted().filter(|it| it.2.is_live())).iter().for_each(|it| it.2.compile(gpu));
    graph.awaited().iter().for_each(|pipeline| pipeline.compile(gpu));
    graph
}

/// Two passes that share an include. The red of its image is `a + b`.
struct Sketch {
    folder: TempDir,
    gpu: Gpu,
    cache: Cache,
}

impl Sketch {
    fn new() -> Self {
        let sketch = Self { folder: TempDir::new().unwrap(), gpu: Gpu::for_tests(), cache: Cache::default() };
        let pass = |name| format!("[[pass]]\nname = '{name}'\nfragment = '{name}.frag'\n");
        sketch.write("shadepad.toml", &format!("format = 1\n{}{}", pass("a"), pass("b")));
        sketch.write("k.glsl", "const float K = 1.0;");
        sketch.set_a("0.25");
        let sum = "uniform sampler2D a; void main() { gl_FragColor = vec4(texture(a, vec2(0.5)).r + K); }";
        sketch.write("b.frag", &format!("#include \"k.glsl\"\n{sum}"));
        sketch
    }

    fn write(&self, name: &str, text: &str) {
        files::write(&self.folder.path().join(name), text.as_bytes()).unwrap();
    }

    /// `x` is 0.5.
    fn set_a(&self, value: &str) {
        self.write(
            "a.frag",
            &format!("void main() {{ float x = fract(gl_FragCoord.x); gl_FragColor = vec4({value}); }}"),
        );
    }

    fn request(&self) -> Request {
        Request::new(self.folder.path())
    }

    fn draft(&mut self) -> Build {
        Build::draft(&self.gpu, self.request(), Files::default(), &mut self.cache, Usage::HotReload)
    }

    /// For each pipeline that a build has to wait for, whether it is a live one; and the red that it then draws.
    fn build(&mut self) -> (Vec<bool>, f32) {
        let graph = self.draft().graph.unwrap();
        let awaited = graph.awaited();
        awaited.iter().for_each(|pipeline| pipeline.compile(&self.gpu));
        (awaited.iter().map(PendingPipeline::is_live).collect(), self.red(graph))
    }

    /// Does what the scheduler does when edits pause.
    fn rest(&mut self) {
        let graph = self.draft().graph.unwrap();
        Vec::from_iter(graph.unstarted()).iter().for_each(|it| it.2.compile(&self.gpu));
    }

    fn red(&self, graph: Graph) -> f32 {
        image(&self.gpu, graph)[0]
    }
}

fn image(gpu: &Gpu, graph: Graph) -> Vec<f32> {
    let mut player = Player::new(gpu.clone());
    player.install(graph);
    player.input.screen = [48, 27];
    for frame in 0..2 {
        player.input.clock = Clock::steady(3.0, 60.0, frame);
        assert!(player.draw().is_empty());
    }
    player.read_frame().unwrap().into_raw()
}

#[test]
fn only_changed_code_waits_for_the_driver() {
    let mut sketch = Sketch::new();
    assert_eq!(sketch.build(), (vec![false, false], 1.25));
    sketch.set_a("/* a comment */\r\n  .250");
    assert_eq!(sketch.build(), (vec![], 1.25));

    sketch.rest();
    sketch.set_a("-0.5");
    sketch.write("k.glsl", "const float K = 2.0 * 2.0;");
    assert_eq!(sketch.build(), (vec![], 3.5));
    sketch.set_a("x * 3.0");
    assert_eq!(sketch.build(), (vec![false], 5.5));
    sketch.set_a("0.25");
    assert_eq!(sketch.build(), (vec![], 4.25));
}

#[test]
fn numbers_that_change_before_the_driver_is_done_wait_for_one_live_pipeline() {
    let mut sketch = Sketch::new();
    sketch.build();
    let drafts = ["x * 1.0", "x * 2.0", "x * 3.0"].map(|value| {
        sketch.set_a(value);
        sketch.draft().graph.unwrap()
    });
    let [first, second, third] = drafts.each_ref().map(|graph| graph.awaited().pop().unwrap());
    assert!(!first.is_live() && second.is_live() && second == third);
    third.compile(&sketch.gpu);
    assert_eq!(drafts.map(|graph| sketch.red(graph)), [1.5, 2.0, 2.5]);
}

#[test]
fn the_latest_pipelines_are_kept_and_those_that_a_graph_holds() {
    let mut sketch = Sketch::new();
    sketch.set_a("x * x");
    let held = sketch.draft().graph.unwrap();
    held.awaited().iter().for_each(|pipeline| pipeline.compile(&sketch.gpu));
    let mut waits = |terms: usize| {
        sketch.set_a(&format!("x{}", " + x".repeat(terms)));
        let graph = sketch.draft().graph.unwrap();
        graph.awaited().iter().inspect(|pipeline| pipeline.compile(&sketch.gpu)).count()
    };
    assert!((0..30).all(|terms| waits(terms) > 0));
    assert_eq!([12, 28, 0].map(waits), [0, 0, 1]);
    sketch.set_a("x * x");
    assert_eq!(sketch.build(), (vec![], 1.25));
}

#[test]
fn a_newer_draft_overtakes_an_older_one_and_then_gets_all_its_pipelines() {
    let mut sketch = Sketch::new();
    sketch.build();
    let (sender, builds) = mpsc::channel();
    let scheduler =
        PipelineScheduler::start(sketch.gpu.clone(), TypingDelay::default(), move |it| _ = sender.send(it)).unwrap();
    sketch.set_a("x * x");
    let older = sketch.draft();
    let stuck = older.graph.as_ref().unwrap().awaited().remove(0);
    sketch.set_a("x + 2.0");
    let newer = sketch.draft();
    let graph = stuck.while_stuck(|| {
        scheduler.submit(older);
        scheduler.submit(newer);
        builds.recv_timeout(PATIENCE).unwrap().graph.unwrap()
    });
    let later = Vec::from_iter(graph.unstarted().map(|it| it.2.clone()));
    scheduler.handle().defer(&sketch.gpu, &graph);
    assert_eq!((later.len(), sketch.red(graph)), (2, 3.5));
    let began = Instant::now();
    while !later.iter().all(PendingPipeline::is_finished) {
        assert!(began.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(5));
    }
    drop(scheduler);
    assert_eq!(builds.iter().count(), 0);
}

#[test]
fn typed_code_waits_for_no_pause_once_the_driver_has_been_fast() {
    let (mut sketch, (sender, builds)) = (Sketch::new(), mpsc::channel());
    let delay = TypingDelay { pause: 2 * PATIENCE, fast_compilation: PATIENCE };
    let scheduler = PipelineScheduler::start(sketch.gpu.clone(), delay, move |it| _ = sender.send(it)).unwrap();
    scheduler.submit(sketch.draft());
    builds.recv_timeout(PATIENCE).unwrap();
    for value in ["half_typed", "x * x"] {
        sketch.set_a(value);
        let mut typed = sketch.draft();
        typed.request.source.unsaved.insert("any.frag".into(), Default::default());
        scheduler.submit(typed);
    }
    assert_eq!(sketch.red(builds.recv_timeout(PATIENCE).unwrap().graph.unwrap()), 1.25);
}

#[test]
fn live_and_constant_pipelines_draw_the_same_gallery() {
    let gpu = Gpu::for_tests();
    // Between them: feedback, compute, vertex stages, meshes, mipmaps and ray marching.
    for name in ["coral", "silk", "knot", "lamps", "marbles"] {
        let request = Request::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders").join(name));
        let constant =
            Build::now(&gpu, request.clone(), Files::default(), &mut Cache::default(), Usage::Once).graph.unwrap();
        let live = live_graph(&gpu, &request);
        assert!(live.unstarted().any(|it| !it.2.is_live()), "{name} has no live pass");
        let [constant, live] = [constant, live].map(|graph| image(&gpu, graph));
        let different = constant.iter().zip(&live).filter(|(a, b)| (*a - *b).abs() > 1.0 / 255.0).count();
        assert!(different * 200 < live.len(), "{name}: {different} of {} differ", live.len());
    }
}

fn long_sketch() -> Sketch {
    let sketch = Sketch::new();
    let field = format!("vec4 field(vec4 x) {{ {} return x; }}", "x = 0.5 * x.yzwx + 0.125;".repeat(120));
    let sum = Vec::from_iter((1..=8).map(|step| format!("field(gl_FragCoord * {step}.)"))).join(" + ");
    sketch.write("a.frag", &format!("{field} void main() {{ gl_FragColor = {sum}; }}"));
    sketch
}

fn graph_with_quick_form(sketch: &mut Sketch, debug_views: &[DebugView]) -> Graph {
    let mut files = Files::default();
    let mut opened = dialect::open(&Request::new(sketch.folder.path()), &mut files).unwrap();
    opened.passes.iter_mut().for_each(|pass| pass.options.quick_variant = true);
    let mut plan = Plan::new(opened, &mut files, &mut Vec::new()).unwrap();
    plan.add_debug_views(debug_views, &mut files, &mut Vec::new());
    Graph::new(&sketch.gpu, plan, &mut files, &mut sketch.cache, &mut Vec::new()).unwrap()
}

#[test]
fn a_long_shaders_debug_view_is_compiled_only_in_its_quick_form() {
    let mut sketch = long_sketch();
    let view = DebugView { pass: "a".into(), question: Question::Lines, layer: 0 };
    let graph = graph_with_quick_form(&mut sketch, &[view]);
    assert!(graph.plan.all_passes.last().unwrap().desc.options.question.is_some());
    graph.awaited().iter().for_each(|pipeline| pipeline.compile(&sketch.gpu));
    assert_eq!(Vec::from_iter(graph.unstarted().map(|(_, pass, _)| pass)), [0]);
}

#[test]
fn a_long_shader_runs_in_its_quick_form_until_the_constant_one_is_there() {
    let mut sketch = long_sketch();
    let [first, later] = [(); 2].map(|()| graph_with_quick_form(&mut sketch, &[]));
    first.awaited().iter().for_each(|pipeline| pipeline.compile(&sketch.gpu));
    let [(_, 0, constant)] = Vec::from_iter(later.unstarted())[..] else { panic!("only the long pass has two forms") };
    let quick_red = sketch.red(first);
    constant.compile(&sketch.gpu);
    // Each of the terms converges to a quarter.
    assert_eq!([quick_red, sketch.red(later)], [3.0; 2]);
}

#[test]
fn a_mesh_is_read_again_only_when_its_file_has_changed() {
    let mut sketch = Sketch::new();
    sketch.write("a.vert", "in vec3 position; void main() { gl_Position = vec4(position, 1); }");
    sketch.write(
        "shadepad.toml",
        "format = 1\n[[pass]]\nname = 'a'\nvertex = 'a.vert'\nfragment = 'a.frag'\nmesh = 'a.obj'",
    );
    let buffers = ["1", "1", "2"].map(|height| {
        sketch.write("a.obj", &format!("v 0 0 0\nv 1 0 0\nv 0 {height} 0\nf 1 2 3"));
        let build = sketch.draft();
        assert!(build.files.media.contains(&sketch.folder.path().join("a.obj")), "{:?}", build.diagnostics);
        let graph = build.graph.unwrap();
        (Vec::from_iter(graph.media_sizes()), graph)
    });
    assert!(buffers[0].0 == buffers[1].0 && buffers[1].0 != buffers[2].0);
}
