//! Frames that are sliced, abandoned or drawn again give the pixels of those that are simply drawn.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Clock, Player, Turn};
use crate::build::Build;
use crate::dialect::Request;
use crate::files::Files;
use crate::render::{Cache, Gpu, Graph};

/// Between them: feedback, repetition, seeds, compute, blending, meshes with depth, and mipmaps.
const SKETCHES: [&str; 5] = ["coral", "silk", "knot", "lamps", "marbles"];

struct Sketch {
    gpu: Gpu,
    request: Request,
    cache: Cache,
}

impl Sketch {
    fn open(path: PathBuf) -> Self {
        Self { gpu: Gpu::for_tests(), request: Request { path, ..Request::default() }, cache: Cache::default() }
    }

    fn build(&mut self) -> Graph {
        Build::new(&self.gpu, &self.request, &mut Files::default(), &mut self.cache).graph.unwrap()
    }

    fn player(&mut self) -> Player {
        let mut player = Player::new(self.gpu.clone());
        player.install(self.build());
        player.state.screen = [50, 37];
        player
    }
}

fn bits(player: &Player) -> Vec<u32> {
    player.picture().unwrap().iter().map(|value| value.to_bits()).collect()
}

/// Begins a frame that is sliced, however fast it is.
fn begin(player: &mut Player, turn: Turn) {
    player.pacer.forget();
    assert!(player.begin(turn).is_empty());
}

/// Runs up to so many of the smallest slices, and says how many it ran.
fn slices(player: &mut Player, most: usize) -> usize {
    (0..most).take_while(|_| player.progress().is_some() && player.proceed(Duration::ZERO).is_ok()).count()
}

#[test]
fn slicing_abandoning_and_repeating_change_no_pixel() {
    for name in SKETCHES {
        let mut sketch = Sketch::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders").join(name));
        let (mut plain, mut sliced) = (sketch.player(), sketch.player());
        for frame in 0..3 {
            let clock = Clock::steady(1.0, 10.0, frame);
            (plain.state.clock, sliced.state.clock) = (clock, clock);
            let before = (frame > 0).then(|| bits(&plain));
            assert!(plain.draw().is_empty());

            begin(&mut sliced, Turn::Next);
            let count = slices(&mut sliced, usize::MAX);
            assert!(count > 10 && bits(&sliced) == bits(&plain), "{name}, frame {frame}, {count} slices");
            assert!(before.is_none_or(|before| before != bits(&plain)), "{name} stands still");

            sliced.state.clock.time += 5.0;
            begin(&mut sliced, Turn::Again);
            slices(&mut sliced, count * 3 / 4);
            assert!(sliced.progress().is_some() && bits(&sliced) == bits(&plain), "{name} shows half a frame");
            sliced.install(sketch.build());
            sliced.state.clock = clock;
            begin(&mut sliced, Turn::Again);
            sliced.state.clock.time += 5.0;
            slices(&mut sliced, usize::MAX);
            assert!(bits(&sliced) == bits(&plain), "{name}, frame {frame} again");
        }
    }
}

#[test]
fn a_trigger_that_is_pulled_during_a_slow_frame_fires_in_the_next_and_is_no_setting_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    std::fs::write(&path, "uniform float fire; // @trigger\nvoid main() { gl_FragColor = vec4(fire); }").unwrap();
    let mut player = Sketch::open(path).player();
    let plan = player.plan().unwrap();
    let fire = plan.parameter("fire").unwrap();
    let seen = [true, false, false].map(|is_pulled| {
        begin(&mut player, Turn::Next);
        if is_pulled {
            player.state.values.set(fire, vec![1.0]);
        }
        slices(&mut player, usize::MAX);
        assert!(player.state.values.tweaked(fire).is_none());
        player.picture().unwrap()[(0, 0)][0]
    });
    assert_eq!(seen, [0.0, 1.0, 0.0]);
}
