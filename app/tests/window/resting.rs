//! What the window asks of the GPU while nothing changes, by wgpu's own log of its calls.

use crate::desktop::{Desktop, Process};
use crate::support::{BLUE, Folder, GREEN, RED, shader};

/// So many frames in a row that create nothing show that the window has settled.
const SETTLING_FRAMES: usize = 30;
/// After that, none of so many frames may create anything. They span several of the pacer's and the panels' periods.
const STEADY_FRAMES: usize = 300;
/// Each frame of the window makes a view of the texture that the surface lends it.
const FRAME: &str = "Texture::create_view";
/// What carries a frame's commands and uniforms to the GPU. wgpu makes them, and offers no way to keep them.
const PASSING: [&str; 2] = ["create_command_encoder", "create_staging_buffer"];

impl<'a> Desktop<'a> {
    fn traced(folder: &'a Folder, arguments: &str) -> Self {
        Self::open_with(folder, arguments, &[("RUST_LOG", "wgpu_core=trace,shadepad=debug")])
    }
}

/// For each complete frame that has drawn the sketch since the last of so many pipelines was compiled, the resources
/// that were created since the frame before.
fn creations_by_frame(log: &str, pipelines: usize) -> Vec<Vec<&str>> {
    let since = log.splitn(pipelines + 1, "over a pipeline for").nth(pipelines).unwrap_or_default();
    let (mut frames, mut created) = (Vec::new(), Vec::new());
    for frame in since.rsplit_once(FRAME).unwrap_or_default().0.split(FRAME) {
        let is_creation = |line: &&str| line.contains("::create_") && !PASSING.iter().any(|it| line.contains(it));
        created.extend(frame.lines().filter(is_creation));
        if frame.contains("ComputePass::dispatch") {
            frames.push(std::mem::take(&mut created));
        }
    }
    frames
}

/// The creations in the frames after the first steady run, once there are enough of them.
fn creations_once_settled(log: &str, pipelines: usize) -> Option<Vec<&str>> {
    let frames = creations_by_frame(log, pipelines);
    let settled = frames.windows(SETTLING_FRAMES).position(|run| run.iter().all(Vec::is_empty))?;
    Some(frames.get(settled..settled + SETTLING_FRAMES + STEADY_FRAMES)?.concat())
}

#[test]
fn an_allocation_in_every_hundredth_frame_would_be_found() {
    let frame = |index| {
        let allocation = if index % 100 == 99 { "Device::create_buffer" } else { "" };
        format!("{FRAME}\nComputePass::dispatch\n{allocation}\n")
    };
    assert_eq!(
        creations_once_settled(&String::from_iter((0..400).map(frame)), 0),
        Some(vec!["Device::create_buffer"; 3])
    );
}

#[test]
fn a_steady_frame_creates_no_resource() {
    let manifest = "format = 1\npass = [{ compute = 'count.comp', size = [1, 1] }, \
                    { fragment = 'a.frag', textures.b = { pass = 'a', mipmaps = true } }]";
    let block = "layout(std430) buffer Count { float count; };";
    let counter = format!("layout(local_size_x = 1) in; {block} void main() {{ do count++; while (count < 3.0); }}");
    let declarations = format!("uniform sampler2D b, picture; uniform float gain; {block}");
    let code = shader(&declarations, "gain * (texture(b, uv) + texture(picture, uv)).r, count > 3.0, 0, 1");
    let folder = Folder::with(&[("shadepad.toml", manifest), ("count.comp", &counter), ("a.frag", &code)]);
    let mut desktop = Desktop::traced(&folder, ". --rewind-memory 0");
    desktop.shows(GREEN);
    // Each pass gets a constant pipeline, and later a live one.
    desktop.wait("steady frames", |desktop| creations_once_settled(&desktop.log(), 4).is_some());
    assert_eq!(creations_once_settled(&desktop.log(), 4), Some(Vec::new()));
}

#[test]
fn a_covered_window_takes_builds_and_draws_them_only_once_it_is_seen() {
    // The warning about its annotation shows that a build has arrived.
    let code = |name: &str, color: &str| shader(&format!("uniform float u_time; // @range({name})"), color);
    let folder = Folder::with(&[("a.frag", &code("", "1.0 + u_time, 0, 0, 1")), ("b.frag", &shader("", "0, 0, 1, 1"))]);
    let mut desktop = Desktop::traced(&folder, "a.frag --no-ui");
    desktop.shows(RED);
    let cover = folder.command("b.frag --no-ui --size 800x600").env("DISPLAY", &desktop.display).spawn();
    let cover = Process(cover.expect("shadepad starts"));
    desktop.shows(BLUE);

    let frames = ["first", "second", "third"].map(|name| {
        folder.write("a.frag", code(name, "0, 1.0 + u_time, 0, 1"));
        desktop.reports(&format!("@range({name})"));
        desktop.log().matches("RenderPass::draw").count()
    });
    assert!(frames[0] > 0 && frames[1] == frames[2], "{frames:?}");
    drop(cover);
    desktop.shows(GREEN);
}
