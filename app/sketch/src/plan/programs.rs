//! Compiles the passes of a sketch whose text has changed, in parallel.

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
    /// Returns `None` if it has added an error to `diagnostics`.
    pub(super) fn compile(
        &mut self,
        passes: &[Pass],
        files: &mut Files,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Program>> {
        let mut known = std::mem::take(&mut self.0);
        let known: Vec<_> = passes.iter().map(|pass| known.remove(&pass.name)).collect();
        // A file is named by the path that first reached it, so passes with includes are compiled in order below.
        let without_includes = |(pass, known): (&Pass, Option<Entry>)| match known {
            Some(known) if known.matches(pass) => Some(known),
            Some(known) if !known.included.is_empty() => None,
            _ => Some(Entry::new(pass, None)),
        };
        let entries: Vec<_> = passes.par_iter().zip(known).map(without_includes).collect();

        let mut programs = Vec::new();
        for (pass, entry) in passes.iter().zip(entries) {
            let entry = match entry {
                Some(entry) if entry.included.iter().all(|inclusion| inclusion.is_unchanged(files)) => entry,
                _ => Entry::new(pass, Some(files)),
            };
            programs.push(program::collect_diagnostics(entry.compilation.clone(), pass, diagnostics));
            self.0.insert(pass.name.clone(), entry);
        }
        programs.into_iter().collect()
    }
}

impl Entry {
    /// Without `files`, every include fails with an empty message, so the entry never counts as unchanged.
    fn new(pass: &Pass, files: Option<&mut Files>) -> Self {
        let mut recorder = Recorder { files, included: Vec::new() };
        let compilation = shaderc_core::compile(&pass.shaders, &pass.options, &mut recorder);
        Self { shaders: pass.shaders.clone(), options: pass.options.clone(), included: recorder.included, compilation }
    }

    fn matches(&self, pass: &Pass) -> bool {
        self.shaders == pass.shaders && self.options == pass.options
    }
}

impl Inclusion {
    /// Reading the file again also keeps it watched.
    fn is_unchanged(&self, files: &mut Files) -> bool {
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
