//! Compiles the passes of a sketch whose text has changed, in parallel.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use shaderc_core::{Compilation, Diagnostic, Includes, Options, Program, Replacement, Shader, Source};

use super::program;
use crate::files::Files;
use crate::model::Pass;

/// What this build and the one before it have compiled. A build compiles a pass more than once if constants have been
/// given values: as it is written, to find them, and then with the values.
#[derive(Default)]
pub struct Programs {
    /// By the name of the pass.
    current: HashMap<String, Vec<Entry>>,
    previous: HashMap<String, Vec<Entry>>,
    /// By control, the constants' values in the last build. They stand in for new values that do not compile.
    pub(super) last_good: BTreeMap<String, Vec<f64>>,
}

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
    /// Starts a build. What the last one did not use is dropped.
    pub(super) fn advance(&mut self) {
        self.previous = std::mem::take(&mut self.current);
    }

    /// Returns `None` if it has added an error to `diagnostics`.
    pub(super) fn compile(
        &mut self,
        passes: &[Pass],
        files: &mut Files,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Program>> {
        let known = Vec::from_iter(passes.iter().map(|pass| (self.has_includes(pass), self.take(pass))));
        // A file is named by the path that first reached it, so passes with includes are compiled in order below.
        let without_includes = |(pass, (has_includes, known)): (&Pass, (bool, Option<Entry>))| {
            known.or_else(|| (!has_includes).then(|| Entry::new(pass, None)))
        };
        let entries: Vec<_> = passes.par_iter().zip(known).map(without_includes).collect();

        let mut programs = Vec::new();
        for (pass, entry) in passes.iter().zip(entries) {
            let entry = match entry {
                Some(entry) if entry.included.iter().all(|inclusion| inclusion.is_unchanged(files)) => entry,
                _ => Entry::new(pass, Some(files)),
            };
            programs.push(program::collect_diagnostics(entry.compilation.clone(), pass, diagnostics));
            self.current.entry(pass.name.clone()).or_default().push(entry);
        }
        programs.into_iter().collect()
    }

    /// Compiles a pass of the latest build with other replacements in place of its own. It reads no file.
    pub fn compile_with(&self, pass: &Pass, replacements: Vec<Replacement>) -> Option<Program> {
        let entry = self.current.get(&pass.name)?.iter().rfind(|entry| entry.is_for(pass))?;
        let mut options = entry.options.clone();
        options.list_constants = false;
        options.replacements = replacements;
        shaderc_core::compile(&entry.shaders, &options, &mut Replayer(&entry.included)).program
    }

    fn has_includes(&self, pass: &Pass) -> bool {
        let mut entries = [&self.current, &self.previous].into_iter().filter_map(|it| it.get(&pass.name)).flatten();
        entries.any(|entry| !entry.included.is_empty())
    }

    fn take(&mut self, pass: &Pass) -> Option<Entry> {
        [&mut self.current, &mut self.previous].into_iter().find_map(|generation| {
            let entries = generation.get_mut(&pass.name)?;
            Some(entries.swap_remove(entries.iter().position(|entry| entry.is_for(pass))?))
        })
    }
}

impl Entry {
    /// Without `files`, every include fails with an empty message, so the entry never counts as unchanged.
    fn new(pass: &Pass, files: Option<&mut Files>) -> Self {
        let mut recorder = Recorder { files, included: Vec::new() };
        let compilation = shaderc_core::compile(&pass.shaders, &pass.options, &mut recorder);
        Self { shaders: pass.shaders.clone(), options: pass.options.clone(), included: recorder.included, compilation }
    }

    fn is_for(&self, pass: &Pass) -> bool {
        self.options == pass.options && self.shaders == pass.shaders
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

/// Gives the answers that a [`Recorder`] has kept.
struct Replayer<'a>(&'a [Inclusion]);

impl Includes for Replayer<'_> {
    fn read(&mut self, path: &str, from: &str) -> Result<Source, String> {
        let recorded = self.0.iter().find(|inclusion| inclusion.path == path && inclusion.from == from);
        recorded.map_or(Err(String::new()), |inclusion| inclusion.answer.clone())
    }
}
