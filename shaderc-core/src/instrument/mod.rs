//! Optional rewrites of the checked module: the loop budget, live numbers, partial dispatches, and the answers to a
//! [`Question`].
//!
//! Each adds ordinary GLSL expressions and calls of the [`runtime`], so lowering needs to know nothing of them.

mod budget;
mod cost;
mod dispatch;
mod lines;
mod non_finite;
mod numbers;
mod record;
mod rewrite;
pub(crate) mod runtime;
mod scope;
pub(crate) mod top_down;
mod value;

pub(crate) use self::numbers::lift_numbers;
use crate::analysis::{Reach, prove_trips};
use crate::check::Library;
use crate::context::Context;
use crate::inspect::{Instruments, Question, Site};
use crate::ir::{Block, EntryPoint, FunctionId, GlobalId, Module, Space};
use crate::source::Place;
use crate::{Options, Stage};

/// What the program needs to explain its buffers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Legend {
    pub instruments: Option<Instruments>,
    /// The loops that draw on the budget.
    pub loops: Vec<Place>,
    /// For each stage of a program with a loop budget, the most operations that one invocation may take.
    pub operations: Vec<(Stage, u64)>,
}

/// `libraries` has the runtime of each entry point.
pub(crate) fn instrument(
    context: &mut Context,
    module: &mut Module,
    reaches: &[Reach],
    libraries: &[Library],
    options: &Options,
) -> Legend {
    let mut legend = Legend::default();
    for (index, (reach, library)) in reaches.iter().zip(libraries).enumerate() {
        let EntryPoint { stage, function: entry, workgroup_size } = module.entry_points[index];
        // Proofs and weights are of the user's code, so a probed build runs out exactly where a plain one does.
        let weights = options.loop_budget.map(|budget| {
            prove_trips(module, reach);
            budget::weigh(module, reach, budget)
        });
        let mut pass =
            Pass { context, module, library, reach, stage, entry, sites: Vec::new(), temporaries: Block::new() };
        if let Some(question) = options.question.as_ref().filter(|_| stage == Stage::Fragment) {
            pass.answer(question);
            legend.instruments =
                Some(Instruments { question: question.clone(), sites: std::mem::take(&mut pass.sites) });
        }
        if let Some(size) = workgroup_size.filter(|_| options.partial_dispatch) {
            dispatch::run(&mut pass, size);
        }
        if let Some(weights) = weights {
            legend.operations.push((stage, weights.most_operations));
            budget::run(&mut pass, weights, &mut legend.loops);
        }
    }
    legend
}

/// What every instrument works on: one stage.
struct Pass<'a> {
    context: &'a mut Context,
    module: &'a mut Module,
    library: &'a Library,
    reach: &'a Reach,
    stage: Stage,
    entry: FunctionId,
    sites: Vec<Site>,
    /// Declarations for the top of the function that is being rewritten.
    temporaries: Block,
}

impl Pass<'_> {
    fn answer(&mut self, question: &Question) {
        match question {
            Question::Lines => lines::run(self),
            Question::Scope { file, line } => scope::run(self, file, *line),
            Question::Value { file, bytes } => value::run(self, file, bytes),
            Question::NonFinite => non_finite::run(self),
            Question::Cost => cost::run(self),
        }
        if question.paints() {
            self.paint_answer();
        }
    }

    /// Rewrites the user's functions of this stage, whether they are called or not.
    fn each_body(&mut self, mut change: impl FnMut(&mut Self, FunctionId, &mut Block)) {
        // The entry point is the last function that the checker made of the user's text.
        for function in self.module.functions.ids().take(self.entry.index() + 1) {
            if self.module.functions[function].stage == self.stage && self.module.functions[function].defined {
                let mut body = std::mem::take(&mut self.module.functions[function].body);
                change(self, function, &mut body);
                body.splice(0..0, self.temporaries.drain(..));
                self.module.functions[function].body = body;
            }
        }
    }

    fn colour_outputs(&self) -> Vec<GlobalId> {
        self.module
            .globals
            .iter()
            .filter(|(_, global)| global.space == Space::COLOUR_OUTPUT)
            .map(|(id, _)| id)
            .collect()
    }

    /// The shader's outputs become plain variables, and the runtime's `answer` the only output.
    fn paint_answer(&mut self) {
        self.colour_outputs().into_iter().for_each(|output| self.module.globals[output].space = Space::Private);
        let answer = self.library.globals[&self.context.symbols.intern("answer")];
        self.module.globals[answer].space = Space::COLOUR_OUTPUT;
    }
}
