//! A simulation's frame is a function of its time and of the input so far, however the playhead has come there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use shadepad_sketch::files::Texts;
use shadepad_sketch::request::Request;
use tempfile::TempDir;

use super::{Compared, Playback};
use crate::player::{Loaded, Player, Run, Start, Timing};
use crate::render::Gpu;

const SIZE: [u32; 2] = [32, 18];

/// Every texel is a hash of its past and of all input, so that any difference in any step shows.
const HASHING: &str = "#version 330
    uniform usampler2D a;
    uniform sampler2D keys;
    uniform vec4 iMouse;
    uniform vec2 u_resolution;
    uniform float u_time, u_delta, gain;
    uniform int u_frame;
    uniform bool shake; // @trigger
    out uvec4 next;
    void main() {
        uvec4 mouse = floatBitsToUint(iMouse), key = uvec4(texelFetch(keys, ivec2(65, gl_FragCoord.y), 0));
        uvec4 others = floatBitsToUint(vec4(u_time, u_delta, gain + float(shake), u_resolution.x + float(u_frame)));
        next = texelFetch(a, ivec2(gl_FragCoord), 0).yzwx * 747796405u + mouse * 31u + others + key;
        next ^= next >> 13;
    }";
const SHOWING: &str = "#version 330
    uniform usampler2D a;
    uniform float u_time;
    out vec4 color;
    void main() { color = vec4(texelFetch(a, ivec2(gl_FragCoord), 0) & 0xffffffu) + vec4(0, 0, 0, u_time); }";

/// Red counts the steps, green adds up their deltas, and blue adds up `gain`.
const COUNTING: &str = "uniform sampler2D a; uniform float u_delta, gain = 1.0;
    void main() { gl_FragColor = texelFetch(a, ivec2(0), 0) + vec4(1, u_delta, gain, 0); }";

fn folder(settings: &str, simulation: &str, display: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let passes = "pass = [{ fragment = 'a.frag', textures.keys.builtin = 'keyboard' }, { fragment = 'b.frag' }]";
    let manifest = format!("format = 1\n{settings}\n{passes}");
    for (name, text) in [("shadepad.toml", manifest.as_str()), ("a.frag", simulation), ("b.frag", display)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn counting(settings: &str) -> TempDir {
    folder(settings, COUNTING, "uniform sampler2D a; void main() { gl_FragColor = texelFetch(a, ivec2(0), 0); }")
}

fn load(gpu: &Gpu, path: &Path) -> Option<Loaded> {
    let mut sketch = Loaded::open(gpu.clone(), Request::new(path), &Start::default()).ok()?;
    sketch.player.input.screen = SIZE;
    Some(sketch)
}

fn bits(player: &Player) -> Vec<u32> {
    player.read_frame().unwrap().iter().map(|value| value.to_bits()).collect()
}

/// A playback with a clock of its own, which keeps a simulation's size as the window does.
struct Rig {
    playback: Playback,
    now: f64,
}

impl Rig {
    fn open(path: &Path) -> Self {
        let gpu = Gpu::for_tests();
        Self::new(load(&gpu, path).unwrap())
    }

    fn new(mut sketch: Loaded) -> Self {
        let mut playback = Playback::new(sketch.player.gpu.clone());
        playback.install(sketch.player.take_graph().unwrap(), &Texts::new(), false);
        playback.player.input = sketch.player.input;
        let mut rig = Self { playback, now: 0.0 };
        rig.frame(0.0);
        rig
    }

    /// Draws the frame that is due so many seconds later, with all its steps.
    fn frame(&mut self, seconds: f64) {
        self.now += seconds;
        self.playback.tick(self.now, false);
        loop {
            self.playback.update(None);
            let player = &mut self.playback.player;
            player.input.screen = player.renderer.simulation_size().unwrap_or(player.input.screen);
            if !self.playback.is_busy() {
                return;
            }
        }
    }

    fn play(&mut self, frames: u32, fps: f64) {
        self.playback.transport.is_playing = true;
        for _ in 0..frames {
            self.frame(fps.recip());
        }
    }

    fn pause(&mut self) {
        self.playback.transport.is_playing = false;
        while !self.playback.is_at_rest() {
            self.frame(0.0);
        }
    }

    /// Returns the steps that it has taken.
    fn seek(&mut self, time: f64) -> u64 {
        let before = self.playback.player.renderer.steps_taken();
        self.playback.seek(time);
        self.frame(0.0);
        self.playback.player.renderer.steps_taken() - before
    }

    fn time(&self) -> f64 {
        self.playback.player.input.clock.time
    }

    fn color(&self) -> [f32; 3] {
        let [red, green, blue, _] = self.playback.player.read_frame().unwrap()[(0, 0)].0;
        [red, (green * 1e3).round() / 1e3, blue]
    }

    fn set_gain(&mut self, gain: f64) {
        let plan = self.playback.player.plan().unwrap();
        self.playback.player.input.controls.values.set(plan.control("gain").unwrap(), vec![gain]);
    }
}

#[test]
fn a_simulation_keeps_its_speed_on_any_display() {
    let folder = counting("step_rate = 20");
    for fps in [144, 60, 20, 7] {
        let mut rig = Rig::open(folder.path());
        rig.play(2 * fps, fps.into());
        assert_eq!(rig.color(), [41.0, 2.05, 41.0], "at {fps} frames a second");
    }
    let mut rig = Rig::open(counting("step_rate = 'unlimited'").path());
    rig.play(288, 144.0);
    assert_eq!(rig.color(), [289.0, 2.017, 289.0]);
}

#[test]
fn a_display_with_the_simulations_rate_gets_one_step_in_every_frame_in_spite_of_jitter() {
    let (mut rig, mut rng, mut lateness) = (Rig::open(counting("").path()), Rng::with_seed(1), 0.0);
    for step in 1..200_u8 {
        let former = std::mem::replace(&mut lateness, 0.003 * (rng.f64() - 0.5));
        rig.frame(1.0 / 60.0 + lateness - former);
        assert_eq!(rig.color()[0], f32::from(step) + 1.0);
    }
}

#[test]
fn a_seek_runs_up_once_and_then_takes_at_most_sixty_steps() {
    let (mut rig, mut rng) = (Rig::open(counting("").path()), Rng::with_seed(2));
    rig.pause();
    assert_eq!((rig.seek(10.0), rig.color()), (600, [601.0, 10.017, 601.0]));
    assert_eq!(rig.playback.cached_spans(), [[0.0, 10.0]]);
    for _ in 0..30 {
        let step = rng.u16(..600);
        let steps = rig.seek((f64::from(step) + rng.f64() * 0.9) / 60.0);
        assert!(steps <= 60 && rig.color()[0] == f32::from(step + 1), "{steps} steps to {step}: {:?}", rig.color());
    }
}

#[test]
fn a_compared_simulation_stays_in_step_when_only_the_current_one_was_drawn_in_slices() {
    let folder = counting("");
    let mut rig = Rig::open(folder.path());
    let graph = load(&rig.playback.player.gpu, folder.path()).unwrap().player.take_graph().unwrap();
    rig.playback.history.compare_with(Compared::Build(1), graph);
    for gain in [2.0, 3.0, 4.0] {
        rig.play(10, 60.0);
        rig.playback.player.renderer.forget_pace();
        rig.play(1, 60.0);
        rig.pause();
        rig.set_gain(gain);
        rig.frame(0.0);
        assert_eq!(bits(rig.playback.history.compared().unwrap())[..4], bits(&rig.playback.player)[..4]);
    }
}

/// Steps that are three seconds overdue are left out.
fn with_gap(folder: &TempDir, values: &str) -> Rig {
    std::fs::write(folder.path().join("shadepad.values.toml"), format!("format = 1\n{values}")).unwrap();
    let mut rig = Rig::open(folder.path());
    rig.play(30, 60.0);
    rig.frame(3.0);
    rig
}

#[test]
fn a_seek_in_a_demo_takes_the_steps_that_playing_has_left_out() {
    for times in [[2.0, 3.0, 1.0], [3.0, 1.0, 2.0]] {
        let mut rig = with_gap(&counting(""), "timeline.length = 60");
        rig.pause();
        assert!(rig.color()[0] < 40.0, "{:?}", rig.color());
        for time in times {
            rig.seek(time);
            assert_eq!(f64::from(rig.color()[0]), 60.0 * time + 1.0);
        }
    }
}

#[test]
fn a_seek_retakes_nothing_in_a_free_simulation_or_just_after_a_skip() {
    for (values, time, steps) in [("", 2.0, 31.0), ("timeline.length = 60", 3.75, 47.0)] {
        let mut rig = with_gap(&counting(""), values);
        rig.play(30, 60.0);
        rig.pause();
        rig.seek(time);
        assert_eq!(rig.color()[0], steps);
    }
}

#[test]
fn a_seek_among_steps_that_were_left_out_loses_nothing_that_the_user_did() {
    let folder = folder("", HASHING, SHOWING);
    std::fs::write(folder.path().join("shadepad.values.toml"), "format = 1\ntimeline.length = 60").unwrap();
    let fire = |rig: &mut Rig| {
        let plan = rig.playback.player.plan().unwrap();
        rig.playback.player.input.controls.fire(plan.control("shake").unwrap(), vec![1.0]);
    };
    let hold = |rig: &mut Rig| rig.playback.player.input.pointer.press([4.0, 2.0]);
    for (act, is_before_gap) in [(fire as fn(&mut Rig), true), (fire, false), (hold, true), (hold, false)] {
        let mut rig = Rig::open(folder.path());
        for is_first in [true, false] {
            if is_first == is_before_gap {
                act(&mut rig);
            }
            rig.play(1, 60.0);
            rig.frame(3.0);
        }
        rig.pause();
        let (end, seen) = (rig.time(), bits(&rig.playback.player));
        rig.seek(2.0);
        rig.seek(end);
        assert!(bits(&rig.playback.player) == seen);
    }
}

#[test]
fn snapshots_stay_within_their_budget_and_any_time_can_still_be_reached() {
    let state = u64::from(SIZE[0] * SIZE[1] * 16);
    for budget in [0, 4 * state] {
        let mut rig = Rig::open(counting("").path());
        rig.playback.rewind_bytes = budget;
        rig.pause();
        rig.seek(12.0);
        assert_eq!(rig.playback.rewind_bytes_used() / state, budget.saturating_sub(1) / state);
        rig.seek(7.0);
        assert_eq!(rig.color()[0], 421.0);
    }
}

#[test]
fn a_loop_starts_from_the_true_state_and_with_the_current_values() {
    let mut rig = Rig::open(counting("").path());
    rig.playback.transport.is_looping = true;
    for (bound, time) in [(1, 2.0), (0, 1.5)] {
        rig.playback.transport.set_loop_bound(bound, time);
    }
    rig.play(1, 60.0);
    assert_eq!((rig.time(), rig.color()), (1.5, [91.0, 1.517, 91.0]));
    rig.set_gain(2.0);
    while {
        rig.play(1, 60.0);
        rig.time() > 1.5
    } {}
    assert_eq!(rig.color(), [91.0, 1.517, 92.0]);
}

#[test]
fn the_past_keeps_its_values_until_it_is_replayed() {
    let mut rig = Rig::open(counting("").path());
    rig.play(99, 60.0);
    rig.set_gain(10.0);
    rig.play(50, 60.0);
    rig.pause();
    let seen = |rig: &mut Rig, step: u32| {
        rig.seek(f64::from(step) / 60.0);
        (rig.color()[2], rig.playback.shows_earlier_values())
    };
    assert_eq!(
        [seen(&mut rig, 79), seen(&mut rig, 129), seen(&mut rig, 9)],
        [(80.0, true), (400.0, false), (10.0, true)]
    );
    rig.playback.replay();
    assert_eq!([seen(&mut rig, 129), seen(&mut rig, 9)], [(1300.0, false), (100.0, false)]);
}

#[test]
fn another_default_or_wrap_mode_drops_the_snapshots_ahead() {
    let code = "uniform sampler2D a; uniform float gain; // @default(1)
        void main() { gl_FragColor = gl_FragCoord.x < 1. ? texture(a, vec2(-0.001, 0.5)) + gain : vec4(0); }";
    for (file, from, to) in [("a.frag", "(1)", "(2)"), ("shadepad.toml", "'clamp'", "'repeat'")] {
        let display = "uniform sampler2D a; void main() { gl_FragColor = texelFetch(a, ivec2(0), 0); }";
        let folder = folder("textures.a = { pass = 'a', wrap = 'clamp', filter = 'nearest' }", code, display);
        let mut rig = Rig::open(folder.path());
        rig.pause();
        rig.seek(4.0);
        assert_eq!(rig.color()[0], 241.0);
        rig.seek(0.5);
        let path = folder.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
        let mut edited = load(&rig.playback.player.gpu, folder.path()).unwrap();
        rig.playback.install(edited.player.take_graph().unwrap(), &Texts::new(), false);
        rig.frame(0.0);
        rig.seek(4.0);
        assert_eq!(rig.color()[0], if file == "a.frag" { 30.0 + 2.0 * 211.0 } else { 1.0 });
    }
}

#[test]
fn a_run_up_can_be_cancelled_or_skipped() {
    for skips in [false, true] {
        let mut rig = Rig::open(counting("").path());
        rig.pause();
        rig.playback.seek(1e5);
        while rig.playback.run_up_progress().is_none_or(|progress| progress == 0.0) {
            rig.now += 0.1;
            rig.playback.tick(rig.now, true);
            rig.playback.update(None);
        }
        if skips {
            rig.playback.skip_run_up()
        } else {
            rig.playback.cancel_run_up()
        }
        rig.frame(0.0);
        let [steps, seconds, _] = rig.color().map(f64::from);
        assert!(steps < 1e5 && (seconds * 60.0 / steps - 1.0).abs() < 0.01, "{steps} steps of {seconds} s");
        assert!((rig.time() - if skips { 1e5 } else { (steps - 1.0) / 60.0 }).abs() < 1e-6, "{}", rig.time());
    }
}

/// What each time has looked like, with the size and the gain that it had.
type Seen = BTreeMap<u64, (Vec<u32>, ([u32; 2], u32))>;

#[test]
fn every_moment_looks_as_it_first_did_after_any_mix_of_playing_seeking_pausing_and_resizing() {
    let (folder, gpu, mut comparisons) = (folder("step_rate = 10", HASHING, SHOWING), Gpu::for_tests(), 0);
    for seed in 0..12 {
        let (mut rig, mut rng) = (Rig::new(load(&gpu, folder.path()).unwrap()), Rng::with_seed(seed));
        let (mut seen, mut gain) = (Seen::new(), 0);
        rig.playback.rewind_bytes = [1 << 20, 40_000][seed as usize % 2];
        for round in 0..70 {
            let action = rng.u8(..12);
            let settings = (rig.playback.player.input.screen, gain);
            // The future is rewritten by an edit, and by playing on with other settings than it had.
            let is_edit = matches!(action, 0..=3);
            let mut future = seen.split_off(&rig.playback.step_time().unwrap().to_bits());
            let goes_on = rig.playback.transport.is_playing || matches!(action, 4..=6 | 8);
            if !is_edit && (!goes_on || future.values().all(|(_, old)| *old == settings)) {
                seen.append(&mut future);
            }
            let input = &mut rig.playback.player.input;
            match action {
                0 => input.screen = [rng.u32(8..40), rng.u32(4..20)],
                1 => {
                    gain += 1;
                    rig.set_gain(gain.into());
                }
                2 | 3 => {
                    input.pointer.press([rng.u8(..8).into(), 2.0]);
                    input.keyboard.set(65, true);
                    let plan = rig.playback.player.plan().unwrap();
                    rig.playback.player.input.controls.fire(plan.control("shake").unwrap(), vec![1.0]);
                    rig.play(rng.u32(1..9), 9.0);
                    let input = &mut rig.playback.player.input;
                    input.pointer.buttons[0] = false;
                    input.keyboard.set(65, false);
                    rig.play(2, 9.0);
                }
                4..=6 => rig.play(rng.u32(1..30), [144.0, 10.0, 3.0][rng.usize(..3)]),
                7 => rig.pause(),
                8 => rig.playback.transport.step(rng.bool()),
                9 => _ = rig.seek(rng.f64() * 20.0),
                _ if seen.is_empty() => {}
                _ => _ = rig.seek(f64::from_bits(*seen.keys().nth(rng.usize(..seen.len())).unwrap())),
            }
            if is_edit || action == 8 {
                rig.frame(0.11);
                rig.pause();
            }
            let frame = bits(&rig.playback.player);
            let settings = (rig.playback.player.input.screen, gain);
            comparisons += usize::from(seen.contains_key(&rig.time().to_bits()));
            let logged =
                if rig.playback.shows_earlier_values() || action > 8 { (settings.0, u32::MAX) } else { settings };
            let (first, _) = seen.entry(rig.time().to_bits()).or_insert((frame.clone(), logged));
            assert!(*first == frame, "seed {seed}, round {round}, action {action}, at {} s", rig.time());
        }
    }
    assert!(comparisons > 150, "{comparisons}");
}

/// Plays with a drag of the mouse, and compares frames that are sought with those that were played. Then does the same
/// for a part of an export.
fn check_rewinding(gpu: &Gpu, path: &Path) {
    let mut rig = Rig::new(load(gpu, path).unwrap());
    let mut played = Vec::new();
    for frame in 0..70 {
        let pointer = &mut rig.playback.player.input.pointer;
        match frame {
            20 => pointer.press([9.0, 9.0]),
            50 => pointer.buttons[0] = false,
            _ => pointer.move_to([f64::from(frame) / 3.0, 9.5]),
        }
        rig.play(1, 60.0);
        played.push((rig.time(), bits(&rig.playback.player)));
    }
    rig.pause();
    for frame in [65, 30, 59, 3, 58] {
        rig.seek(played[frame].0);
        assert!(bits(&rig.playback.player) == played[frame].1, "{}, frame {frame}", path.display());
    }

    let date = rig.playback.player.input.date;
    let [whole, part] = [0, 9].map(|first| {
        let mut sketch = load(gpu, path).unwrap();
        sketch.player.input.date = date;
        let mut run = Run::new(&mut sketch, Timing { fps: 24.0, ..Timing::default() }).unwrap();
        for frame in first..11 {
            run.seek(&mut sketch, frame, &mut |_, _| Ok(())).unwrap();
            run.draw(&mut sketch, &mut || Ok(())).unwrap();
        }
        bits(&sketch.player)
    });
    assert!(whole == part, "{}", path.display());
}

#[test]
fn the_gallerys_simulations_rewind_and_export_in_parts_exactly() {
    let gpu = Gpu::for_tests();
    for name in ["coral", "ink", "marbles", "silk"] {
        check_rewinding(&gpu, &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders").join(name));
    }
}

#[test]
#[ignore = "needs the Shadertoy archive"]
fn thirty_projects_with_feedback_rewind_and_export_in_parts_exactly() {
    let folder = std::env::var_os("SHADERTOY_ARCHIVE").expect("$SHADERTOY_ARCHIVE names the folder of projects");
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let gpu = Gpu::for_tests();
    let has_feedback = |path: &&PathBuf| {
        load(&gpu, path).is_some_and(|sketch| sketch.plan().unwrap().targets.values().any(|it| it.has_feedback))
    };
    let with_buffers = paths.iter().filter(|path| std::fs::read_to_string(path).unwrap().contains("\"buffer\""));
    let checked = with_buffers.filter(has_feedback).take(30).inspect(|path| check_rewinding(&gpu, path));
    assert_eq!(checked.count(), 30);
}

#[test]
fn a_value_that_is_set_during_a_run_up_applies_at_the_playhead() {
    let folder = counting("");
    let mut rig = Rig::open(folder.path());
    rig.pause();
    rig.playback.seek(100.0);
    while rig.playback.step_time().is_none_or(|time| time < 0.5) {
        rig.playback.update(None);
    }
    assert!(rig.playback.is_busy());
    rig.set_gain(3.0);
    rig.pause();
    let [steps, _, sum] = rig.color();
    assert_eq!([steps, sum], [6001.0, 6003.0]);
}
