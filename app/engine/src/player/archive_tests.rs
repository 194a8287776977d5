//! Checks of instruments, live numbers, the quick form and the loop budget on real shaders. They need the folder of
//! Shadertoy projects that `$SHADERTOY_ARCHIVE` names, so they run only when asked for. docs/reference/compatibility.md
//! has the commands.

use std::path::{Path, PathBuf};
use std::time::Instant;

use image::Rgba32FImage;
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::DebugView;
use shadepad_sketch::places::byte_at;
use shadepad_sketch::plan::{LinkedPass, Plan, is_user_defined};
use shadepad_sketch::request::Request;
use shadepad_sketch::{dialect, threads};
use shaderc_core::inspect::Question;
use shaderc_core::{Diagnostic, Options, Severity};

use crate::build::tests::live_graph;
use crate::build::{Build, Usage};
use crate::player::{Clock, Player};
use crate::render::{Cache, Gpu, Graph};

const SIZE: [u32; 2] = [96, 54];
const TIME: f64 = 10.0;

/// Calls `check` on `count` projects, evenly spread, that compile.
fn each_project(count: usize, mut check: impl FnMut(&Gpu, &Path, Plan) + Send) {
    let folder = std::env::var_os("SHADERTOY_ARCHIVE").expect("$SHADERTOY_ARCHIVE names the folder of projects");
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let work = || {
        let (gpu, mut checked) = (Gpu::for_tests(), 0);
        for run in paths.chunks_exact(paths.len() / count).take(count) {
            let (path, plan) = run.iter().find_map(|path| Some((path, plan(path, None)?))).unwrap();
            check(&gpu, path, plan);
            checked += 1;
        }
        assert_eq!(checked, count);
    };
    std::thread::scope(|scope| threads::builder("archive").spawn_scoped(scope, work).map(drop)).unwrap();
}

/// With `question` asked of the passes themselves.
fn plan(path: &Path, question: Option<Question>) -> Option<Plan> {
    plan_with(path, |options| options.question.clone_from(&question))
}

fn plan_with(path: &Path, change: impl Fn(&mut Options)) -> Option<Plan> {
    let mut files = Files::default();
    let mut sketch = dialect::open(&Request::new(path), &mut files).ok()?;
    sketch.passes.iter_mut().for_each(|pass| change(&mut pass.options));
    Plan::new(sketch, &mut files, &mut Vec::new())
}

fn play(gpu: &Gpu, graph: Graph, time: f64) -> Player {
    let mut player = Player::new(gpu.clone());
    player.install(graph);
    (player.input.screen, player.input.aim.pixel) = (SIZE, SIZE.map(|side| side / 2));
    player.input.date = "2025-06-01 12:00:00".parse().unwrap();
    for frame in 0..2 {
        player.input.clock = Clock::steady(time, 60.0, frame);
        player.draw();
    }
    player
}

fn compiled(gpu: &Gpu, plan: Plan) -> Graph {
    let graph = Graph::new(gpu, plan, &mut Files::default(), &mut Cache::default(), &mut Vec::new()).unwrap();
    graph.awaited().iter().for_each(|pipeline| pipeline.compile(gpu));
    graph
}

fn image(gpu: &Gpu, plan: Plan, time: f64) -> Option<Rgba32FImage> {
    play(gpu, compiled(gpu, plan), time).read_frame().ok()
}

/// The image, the seconds until it is there, and those of the fastest of three further frames.
fn timed_image(gpu: &Gpu, plan: Plan) -> (Rgba32FImage, f64, f64) {
    let began = Instant::now();
    let mut player = play(gpu, compiled(gpu, plan), TIME);
    let (image, wait) = (player.read_frame().unwrap(), began.elapsed().as_secs_f64());
    let frames = (2..5).map(|frame| {
        let began = Instant::now();
        player.input.clock = Clock::steady(TIME, 60.0, frame);
        player.draw();
        gpu.finish().unwrap();
        began.elapsed().as_secs_f64()
    });
    (image, wait, frames.fold(f64::INFINITY, f64::min))
}

fn share_that_differs(a: &Rgba32FImage, b: &Rgba32FImage) -> f64 {
    let level = |value: &f32| (255.0 * value.clamp(0.0, 1.0)) as u8;
    a.iter().zip(b.iter()).filter(|(a, b)| level(a).abs_diff(level(b)) > 2).count() as f64 / a.len() as f64
}

/// Every question, with a line and a value from the middle of the pass's code.
fn debug_views(pass: &LinkedPass) -> impl Iterator<Item = DebugView> {
    let sites = pass.program.instruments().iter().flat_map(|it| &it.sites).collect::<Vec<_>>();
    let own: Vec<_> =
        sites.into_iter().map(|site| &site.location).filter(|place| is_user_defined(&place.file)).collect();
    let place = own[own.len() / 2];
    let at = byte_at(pass.program.source(&place.file).unwrap(), place.line as usize - 1, place.column as usize - 1);
    let (file, line) = (place.file.clone(), place.line);
    let placed = [Question::Scope { file: file.clone(), line }, Question::Value { file, bytes: at..at }];
    let questions = [Question::Lines, Question::NonFinite, Question::Cost].into_iter().chain(placed);
    questions.map(|question| DebugView { pass: pass.desc.name.clone(), question, layer: 0 })
}

#[test]
#[ignore = "needs the Shadertoy archive"]
fn every_instrumented_build_is_valid() {
    let (mut builds, mut failures) = (0, Vec::new());
    each_project(1000, |_, path, _| {
        let mut plan = plan(path, Some(Question::Lines)).unwrap_or_else(|| panic!("{}", path.display()));
        let passes = plan.passes().iter().filter(|pass| pass.can_be_inspected() && is_user_defined(&pass.desc.name));
        let (debug_views, mut warnings) = (Vec::from_iter(passes.flat_map(debug_views)), Vec::new());
        plan.add_debug_views(&debug_views, &mut Files::default(), &mut warnings);
        builds += debug_views.len();
        failures.extend(warnings.into_iter().map(|warning| format!("{}: {warning}", path.display())));
    });
    println!("{builds} builds");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs the Shadertoy archive"]
fn a_probed_build_draws_the_same_image() {
    let mut different = Vec::new();
    each_project(100, |gpu, path, plain| {
        let Some(plain) = image(gpu, plain, TIME) else { return println!("{}: no image", path.display()) };
        let change = |plan: Option<Plan>, time| share_that_differs(&plain, &image(gpu, plan.unwrap(), time).unwrap());
        let probed = |options: &mut Options| (options.question, options.quick_variant) = (Some(Question::Lines), true);
        let share = change(plan_with(path, probed), TIME);
        println!("{}: {:.2}% differ", path.display(), 100.0 * share);
        // The driver rounds other code in another way. A chaotic shader shows that, as it shows any tiny change.
        different.extend((share > 0.01 && share > change(plan(path, None), TIME + 1e-4)).then(|| path.to_owned()));
    });
    assert!(different.is_empty(), "{different:?}");
}

#[test]
#[ignore = "needs the Shadertoy archive, and a driver that does not end long loops by itself"]
fn honest_shaders_stay_within_the_budget() {
    let (mut budgeted, mut stopped) = (0, Vec::new());
    each_project(1000, |gpu, path, _| {
        let plan = plan_with(path, |options| options.loop_budget = Some(Default::default())).unwrap();
        if plan.all_passes.iter().all(|pass| pass.program.exhausted_loop(1).is_none()) {
            return;
        }
        budgeted += 1;
        let build = Build::now(gpu, Request::new(path), Files::default(), &mut Cache::default(), Usage::Once);
        assert!(build.diagnostics.iter().all(|it| it.severity == Severity::Warning), "{}", path.display());
        let runaway = play(gpu, build.graph.unwrap(), TIME).renderer.await_reports().unwrap().runaway;
        stopped.extend(runaway.map(|error| Diagnostic::from(error).to_string()).inspect(|text| println!("{text}")));
    });
    println!("{budgeted} projects have a loop that is not proven finite");
    assert!(stopped.is_empty(), "{} were stopped", stopped.len());
}

#[test]
#[ignore = "needs the Shadertoy archive"]
fn live_numbers_draw_the_same_image() {
    let (mut same, mut chaotic, mut different) = (0, 0, Vec::new());
    each_project(200, |gpu, path, plain| {
        let Some(plain) = image(gpu, plain, TIME) else { return println!("{}: no image", path.display()) };
        let live = live_graph(gpu, &Request::new(path));
        let live = play(gpu, live, TIME).read_frame().unwrap();
        let share = share_that_differs(&plain, &live);
        if share <= 0.01 {
            return same += 1;
        }
        for (variant, image) in [("constant", &plain), ("live", &live)] {
            let file = std::env::temp_dir().join(format!("{}-{variant}.png", files::stem(path)));
            image::DynamicImage::from(image.clone()).into_rgb8().save(file).unwrap();
        }
        let chaos = share_that_differs(&plain, &image(gpu, plan(path, None).unwrap(), TIME + 1e-4).unwrap());
        println!("{}: {:.2}% differ; {:.2}% do 0.1 ms later", path.display(), 100.0 * share, 100.0 * chaos);
        if share <= chaos { chaotic += 1 } else { different.push(path.to_owned()) }
    });
    println!("{same} are the same, {chaotic} chaotic and {} different", different.len());
    // The manual gives the cause of each. A driver rounds otherwise once it sees the numbers, and hashes amplify that.
    assert!(different.len() <= 9, "{different:?}");
}

/// The times are only printed.
#[test]
#[ignore = "needs the Shadertoy archive, and a driver that does not end long loops by itself"]
fn the_quick_form_draws_the_same_image() {
    let (mut waits, mut frames, mut different) = (Vec::new(), Vec::new(), Vec::new());
    each_project(300, |gpu, path, _| {
        let form = |quick, quick_variant| {
            let change = |options: &mut Options| {
                options.loop_budget = Some(Default::default());
                (options.quick, options.quick_variant) = (quick, quick_variant);
            };
            plan_with(path, change).unwrap()
        };
        if !matches!(&form(false, true).all_passes[..], [only] if only.program.quick.is_some()) {
            return;
        }
        let [usual, quick] = [false, true].map(|quick| timed_image(gpu, form(quick, false)));
        let (share, wait, frame) = (share_that_differs(&usual.0, &quick.0), quick.1 / usual.1, quick.2 / usual.2);
        println!("{}: {:.2}% differ; wait {wait:.2}, frame time {frame:.2}", path.display(), 100.0 * share);
        waits.push(wait);
        frames.push(frame);
        let chaos = || share_that_differs(&usual.0, &image(gpu, form(false, false), TIME + 1e-4).unwrap());
        different.extend((share > 0.01 && share > chaos()).then(|| path.to_owned()));
    });
    let mean = |ratios: &[f64]| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("{} shaders, quick over usual: wait {:.2}, frame time {:.2}", waits.len(), mean(&waits), mean(&frames));
    assert!(!waits.is_empty() && different.is_empty(), "{different:?}");
}
