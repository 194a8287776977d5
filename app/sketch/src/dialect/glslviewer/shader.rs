//! The user's fragment shader, and the passes that it asks for by testing macros and declaring samplers.

use std::collections::{BTreeSet, HashSet};

use shaderc_core::{Includes, Location, Shader, Source, Stage};

use crate::dialect::clues::{Clues, Uniform};
use crate::dialect::glsl;
use crate::files::Files;
use crate::model::{Draw, Pass, Work};
use crate::places::place;

/// Further files are compiled, but not searched for passes.
const MAX_FILES: usize = 512;

pub(super) struct Code<'a> {
    pub source: &'a Source,
    /// Those of the text that [`with_includes`] gives.
    pub clues: Clues<'a>,
}

impl<'a> Code<'a> {
    /// A pass that draws the file over the whole of `target`, with the macro `name` defined.
    pub(super) fn pass(&self, name: &str, target: &str) -> Pass {
        let shader = Shader::new(Stage::Fragment, self.source.clone());
        let mut pass = glsl::pass(name.to_lowercase(), vec![shader], Work::Draw(Draw::over(target)));
        pass.define(name, "1");
        pass
    }

    pub(super) fn tests(&self, name: &str) -> bool {
        self.tested().any(|tested| tested == name)
    }

    /// The numbers of the macros that are tested and that begin with `prefix`.
    pub(super) fn numbers(&self, prefix: &str) -> BTreeSet<u32> {
        self.tested().filter_map(|name| number_after(prefix, name)).collect()
    }

    pub(super) fn uniform(&self, name: &str) -> Option<Uniform<'a>> {
        self.clues.uniforms().find(|uniform| uniform.name == name)
    }

    /// `None` for a uniform in an included file.
    pub(super) fn place_of(&self, uniform: &Uniform) -> Option<Location> {
        (uniform.span.end <= self.source.text.len()).then(|| place(self.source, uniform.span.clone()))
    }

    /// The words in every condition.
    fn tested(&self) -> impl Iterator<Item = &str> {
        let conditions = self.clues.directives().filter(|line| ["if", "ifdef", "ifndef", "elif"].contains(&line.name));
        conditions.flat_map(|line| line.rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
    }
}

/// The paths that a text includes, under whichever condition.
pub(super) fn includes<'a>(clues: &Clues<'a>) -> impl Iterator<Item = &'a str> {
    let lines = clues.directives().filter(|line| line.name == "include" || line.rest.starts_with("include"));
    lines.filter_map(|line| line.rest.split(['"', '<', '>']).nth(1))
}

/// The source's text, followed by that of each file that it includes. glslViewer searches all of them.
pub(super) fn with_includes(source: &Source, files: &mut Files) -> String {
    let (mut pending, mut seen, mut text) = (vec![source.clone()], HashSet::new(), String::new());
    while let Some(source) = pending.pop() {
        for path in includes(&Clues::new(&source.text)) {
            // The compiler reports a file that is missing, if its condition holds.
            let included = files.read(path, &source.name).ok();
            pending.extend(included.filter(|it| seen.len() < MAX_FILES && seen.insert(it.name.clone())));
        }
        text.extend([&source.text, "\n"]);
    }
    text
}

pub(super) fn number_after(prefix: &str, name: &str) -> Option<u32> {
    name.strip_prefix(prefix)?.parse().ok()
}
