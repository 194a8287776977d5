//! Times GLSL to WGSL on the passes of the Shadertoy archive, beside naga's front end, validator and writer.
//!
//! ```sh
//! cargo run --release --manifest-path shaderc-core/bench/Cargo.toml --example speed -- ARCHIVE/shaders [EVERY]
//! ```

mod archive;
mod compilers;

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use archive::Pass;
use compilers::{Compiler, Naga, Shadepad};

const USAGE: &str = "give the folder of the archive's JSON files, and N to take one project in N [default: 33]";
/// Each round goes through all passes, so no text is still in a cache. A pass's best time counts.
const ROUNDS: usize = 5;
const SLOWEST_SHOWN: usize = 5;
/// As on the app's threads. On a small stack, `compile` maps one of its own for each call, and naga may overflow.
const STACK_BYTES: usize = 256 << 20;

type Failure = Box<dyn Error + Send + Sync>;

/// The milliseconds that one compiler takes for each pass, if it accepts it.
struct Timings {
    name: &'static str,
    compiler: Box<dyn Compiler>,
    best: Vec<Option<f64>>,
}

impl Timings {
    fn new(name: &'static str, compiler: impl Compiler + 'static, passes: &[Pass]) -> Self {
        Self { name, compiler: Box::new(compiler), best: vec![Some(f64::INFINITY); passes.len()] }
    }

    fn measure(&mut self, index: usize, pass: &Pass) {
        let Some(best) = self.best[index] else { return };
        let text = self.compiler.wrap(pass);
        let start = Instant::now();
        let is_accepted = black_box(self.compiler.translate(&text)).is_some();
        self.best[index] = is_accepted.then(|| best.min(start.elapsed().as_secs_f64() * 1e3));
    }

    fn of(&self, passes: &[usize]) -> Vec<f64> {
        passes.iter().filter_map(|&index| self.best[index]).collect()
    }
}

fn main() -> Result<(), Failure> {
    // naga panics on a few passes, which counts as refusing them.
    std::panic::set_hook(Box::new(|_| {}));
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run)?;
    thread.join().map_err(|_| "shaderc-core panicked")?
}

fn run() -> Result<(), Failure> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or(USAGE)?;
    let every = arguments.next().map_or(Some(33), |text| text.parse().ok()).filter(|&n| n > 0).ok_or(USAGE)?;
    let passes = archive::read(Path::new(&folder), every).map_err(|error| format!("cannot read {folder}: {error}"))?;

    let mut all = [
        Timings::new("naga", Naga::default(), &passes),
        Timings::new("shaderc-core", Shadepad::plain(), &passes),
        Timings::new("as in the window", Shadepad::for_window(), &passes),
    ];
    for round in 0..ROUNDS {
        for (index, pass) in passes.iter().enumerate() {
            // They take turns to go first, so that none always finds the machine warmed by another.
            (0..all.len()).for_each(|turn| all[(turn + round) % all.len()].measure(index, pass));
        }
    }
    let shared: Vec<_> = (0..passes.len()).filter(|&index| all.iter().all(|it| it.best[index].is_some())).collect();
    if shared.is_empty() {
        return Err(format!("{folder} has no pass that both compilers accept").into());
    }
    println!("{} passes, of which both compilers accept {}. Times are in ms.\n", passes.len(), shared.len());
    compare(&all, &shared);
    show_slowest(&all[2], &passes);
    Ok(())
}

/// The first is the peer. The mean is geometric.
fn compare(all: &[Timings], shared: &[usize]) {
    println!("| Compiler | Accepts | Median | 90th percentile | Most | Sum | Times as fast: sum, mean, least |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let peer = all[0].of(shared);
    for timings in all {
        let own = timings.of(shared);
        let ratios: Vec<_> = peer.iter().zip(&own).map(|(peer, own)| peer / own).collect();
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let [median, high, most] = [0.5, 0.9, 1.0].map(|share| quantile(&own, share));
        let (name, accepted, sum) = (timings.name, timings.best.iter().flatten().count(), own.iter().sum::<f64>());
        let (overall, least) = (peer.iter().sum::<f64>() / sum, quantile(&ratios, 0.0));
        let times = format!("{median:.3} | {high:.3} | {most:.2} | {sum:.0}");
        println!("| {name} | {accepted} | {times} | {overall:.2}, {mean:.2}, {least:.2} |");
    }
}

/// Among all that it accepts, as a save must show soon whatever naga would make of it.
fn show_slowest(timings: &Timings, passes: &[Pass]) {
    let mut times: Vec<_> = timings.best.iter().zip(passes).filter_map(|(time, pass)| Some(((*time)?, pass))).collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("\n| Slowest {} | Bytes | ms |\n| --- | --- | --- |", timings.name);
    for (time, pass) in times.iter().take(SLOWEST_SHOWN) {
        println!("| {} | {} | {time:.2} |", pass.name, pass.code.len());
    }
}

fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}
