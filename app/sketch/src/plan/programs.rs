//! Compiles the passes of a sketch: only those whose text has changed, and side by side.

use std::collections::HashMap;

use rayon::prelude::*;
use shaderc_core::{Compilation, Diagnostic, Includes, Options, Program, Shader, Source};

use super::program;
use crate::files::Files;
use crate::model::Pass;

/// What the last build compiled, by the name of its pass.
#[derive(Default)]
pub struct Programs(HashMap<String, Entry>);

struct Entry {
    shaders: Vec<Shader>,
    options: Options,
    included: Vec<Inclusion>,
    compilation: Compilation,
}

struct Inclusion {
    path: String,
    from: String,
    answer: Result<Source, String>,
}

impl Programs {
    /// `None` if `diagnostics` has gained an error.
    pub(super) fn compile(
        &mut self,
        passes: &[Pass],
        files: &mut Files,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Program>> {
        let mut known = std::mem::take(&mut self.0);
        let known: Vec<_> = passes.iter().map(|pass| known.remove(&pass.name)).collect();
        // A file is named by the path that first reached it, so passes that include any take their turns below.
        let alone = |(pass, known): (&Pass, Option<Entry>)| match known {
            Some(known) if known.is_of(pass) => Some(known),
            Some(known) if !known.included.is_empty() => None,
            _ => Some(Entry::new(pass, None)),
        };
        let entries: Vec<_> = passes.par_iter().zip(known).map(alone).collect();

        let in_turn = |(pass, entry): (&Pass, Option<Entry>)| {
            let entry = entry.filter(|entry| entry.included.iter().all(|inclusion| inclusion.holds(files)));
            let entry = entry.unwrap_or_else(|| Entry::new(pass, Some(files)));
            let program = program::accept(entry.compilation.clone(), pass, diagnostics);
            self.0.insert(pass.name.clone(), entry);
            program
        };
        let programs: Vec<_> = passes.iter().zip(entries).map(in_turn).collect();
        programs.into_iter().collect()
    }
}

impl Entry {
    /// Without `files`, includes get an answer that no file ever gives.
    fn new(pass: &Pass, files: Option<&mut Files>) -> Self {
        let mut recorder = Recorder { files, included: Vec::new() };
        let compilation = shaderc_core::compile(&pass.shaders, &pass.options, &mut recorder);
        Self { shaders: pass.shaders.clone(), options: pass.options.clone(), included: recorder.included, compilation }
    }

    fn is_of(&self, pass: &Pass) -> bool {
        self.shaders == pass.shaders && self.options == pass.options
    }
}

impl Inclusion {
    /// Asking again is also what keeps the file watched.
    fn holds(&self, files: &mut Files) -> bool {
        files.read(&self.path, &self.from) == self.answer
    }
}

struct Recorder<'a> {
    files: Option<&'a mut Files>,
    included: Vec<Inclusion>,
}

impl Includes for Recorder<'_> {
    fn read(&mut self, path: &str, from: &str) -> Result<Source, String> {
        let answer = self.files.as_mut().map_or(Err(String::new()), |files| files.read(path, from));
        self.included.push(Inclusion { path: path.into(), from: from.into(), answer: answer.clone() });
        answer
    }
}
