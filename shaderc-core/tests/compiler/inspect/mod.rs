//! Instrumented builds are run, and what they report is compared with values worked out here.

mod budget;
mod images;
mod lines;
mod scope;

use shaderc_core::inspect::{Aim, Instruments, Question, Trace};
use shaderc_core::reflect::Block;

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Inputs, Target};
use crate::support::{program, succeed};

/// The pixel that is traced in an image of 4 by 2.
const PIXEL: [u32; 2] = [2, 1];

struct Answer {
    instruments: Instruments,
    trace: Trace,
    /// From the bottom left, row by row.
    colours: Vec<[f64; 4]>,
}

fn ask(text: &str, question: Question) -> Answer {
    ask_with(Glsl::fragment(text), question, |_| {}, Inputs::default(), Target::new(4, 2))
}

fn ask_with(mut glsl: Glsl, question: Question, adjust: fn(&mut Aim), inputs: Inputs, target: Target) -> Answer {
    glsl.options.question = Some(question);
    let program = program(&glsl);
    let instruments = program.instruments().expect("instruments").clone();
    let mut aim = Aim::default();
    aim.pixel = PIXEL;
    adjust(&mut aim);
    let mut bytes = instruments.header(&aim);
    bytes.resize(instruments.buffer_size(), 0);
    let inputs = inputs.words(Block::TRACE, bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    let mut outcome = succeed(Gpu::shared().draw(&program, &target, &[inputs]));
    let words = outcome.words.remove(Block::TRACE).unwrap_or_default();
    let trace = instruments.read(&Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)));
    Answer { instruments, trace, colours: outcome.colours.remove(&0).unwrap_or_default() }
}

impl Answer {
    /// Each hit as `LINE: NAME=JSON ...`.
    fn hits(&self) -> Vec<String> {
        let describe = |hit: &shaderc_core::inspect::Hit| {
            let site = &self.instruments.sites[hit.site];
            let values = hit.values.iter().map(|value| serde_json::to_string(value).expect("JSON"));
            let pairs =
                site.variables.iter().zip(values).map(|(variable, value)| format!(" {}={value}", variable.name));
            format!("{}:{}", site.location.line, String::from_iter(pairs))
        };
        self.trace.hits.iter().map(describe).collect()
    }
}

/// The name that the harness gives a fragment shader's text.
fn file() -> String {
    Glsl::fragment("").shaders[0].sources[0].name.clone()
}
