//! The source files that a baked sketch really uses, and the notices in them. The other files leave no trace.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shadepad_sketch::dialect::usage::{Extent, IncludeGraph, Node, Role};
use shadepad_sketch::files::{self, Files, built_in};
use shadepad_sketch::plan::is_user_defined;
use shadepad_sketch::project::Home;
use shadepad_sketch::request::Request;
use shaderc_core::Shader;

use super::comments;

pub(super) struct Sources {
    home: Home,
    /// The sketch's own shaders.
    pub own: Vec<Node>,
    /// The other files from which they use something.
    pub included: Vec<Node>,
}

impl Sources {
    /// `files` has compiled the shaders.
    pub(super) fn find<'a>(
        request: &Request,
        shaders: impl IntoIterator<Item = &'a Shader>,
        files: &mut Files,
    ) -> Self {
        let compiled = HashSet::<PathBuf>::from_iter(files.texts.keys().map(|path| files::identity(path)));
        let mut graph = IncludeGraph::default();
        let sources = shaders.into_iter().flat_map(|shader| &shader.sources);
        let roots = files.scanning(|files| Vec::from_iter(sources.map(|source| graph.add(source.clone(), files))));
        let home = Home::of(request);
        let role = |(index, name): (usize, &str)| {
            if roots.contains(&index) && !(is_user_defined(name) && home.excludes(Path::new(name))) {
                Role::Own
            } else if compiled.contains(&files::identity(Path::new(name))) {
                Role::Compiled
            } else {
                Role::SwitchedOff
            }
        };
        let roles = Vec::from_iter(graph.nodes.iter().map(|node| node.source.name.as_str()).enumerate().map(role));
        let used = graph.used(&roles, Extent::ReachedCode);

        let (mut own, mut included) = (Vec::new(), Vec::new());
        for (index, node) in graph.nodes.into_iter().enumerate() {
            if used[index] && is_user_defined(&node.source.name) {
                if roles[index] == Role::Own { &mut own } else { &mut included }.push(node);
            }
        }
        Self { home, own, included }
    }

    fn all(&self) -> impl Iterator<Item = &Node> {
        self.own.iter().chain(&self.included)
    }

    pub(super) fn outside_files(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.included.iter().map(|node| Path::new(&node.source.name));
        paths.filter(|path| self.home.excludes(path) && !built_in::contains(path)).map(files::identity)
    }

    /// The opening comments that are licence notices or credits, each once.
    pub(super) fn notices(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        self.all().flat_map(comments::notices).filter(|notice| seen.insert(notice.clone())).collect()
    }

    /// Each file's name, without its folders, and its text.
    pub(super) fn texts(&self) -> Vec<(String, &str)> {
        let name = |node: &Node| Path::new(&node.source.name).file_name().unwrap_or_default().display().to_string();
        self.all().map(|node| (name(node), &node.source.text[..])).collect()
    }
}
