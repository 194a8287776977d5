//! Finds the files that go into a copy.
//!
//! Whatever the sketch names within its own folder goes. A file from outside goes only if the sketch uses it, since a
//! stranger's sketch can name any file, and a copy is made to be passed on.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use shadepad_sketch::dialect;
use shadepad_sketch::dialect::usage::{Extent, IncludeGraph, Role};
use shadepad_sketch::error::Result;
use shadepad_sketch::files::{self, Files, Texts, built_in};
use shadepad_sketch::model::{Content, Stream};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{Home, ProjectData};
use shadepad_sketch::request::Request;
use shaderc_core::Source;

use super::original::{Original, compiles};
use super::references;
use crate::edit::stored::StoredFile;
use crate::edit::workspace::Workspace;

pub(super) struct Contents<'a> {
    pub request: &'a Request,
    /// The identity of the sketch's main file or its folder.
    pub sketch: &'a Path,
    pub home: Home,
    /// The path of `home` as the user spells it.
    pub spelled_home: PathBuf,
    /// By identity.
    pub files: BTreeMap<PathBuf, Entry>,
    pub left_out: BTreeSet<PathBuf>,
    pub missing: BTreeSet<PathBuf>,
    /// By pass and name, the samplers whose files are left out.
    pub unused_samplers: Vec<(String, String)>,
}

pub(super) struct Entry {
    /// The path as the sketch spells it, with links unresolved.
    pub path: PathBuf,
    pub is_outside: bool,
    /// The values file or the command line names this file.
    pub is_chosen: bool,
    /// The text with the user's edits; `None` for media.
    pub text: Option<StoredFile>,
    pub references: Vec<Reference>,
}

/// A path that is written in a text.
pub(super) struct Reference {
    /// Within Shadertoy's JSON, the tab that `bytes` count in.
    pub tab: Option<String>,
    pub bytes: Range<usize>,
    pub written: String,
    /// The identity of the file that it means. For the `{}` pattern of a cube map, that of one face.
    pub target: PathBuf,
}

impl<'a> Contents<'a> {
    pub(super) fn collect(workspace: &'a Workspace, original: &Original<'a>, saved: &ProjectData) -> Result<Self> {
        let (request, sketch) = (original.request, workspace.sketch());
        let home = Home::around(original.values_file, sketch);
        let spelled_home = files::normalised(&files::folder_of(original.values_file).join("."));
        let mut contents = Self {
            request,
            sketch,
            home,
            spelled_home,
            files: BTreeMap::new(),
            left_out: BTreeSet::new(),
            missing: BTreeSet::new(),
            unused_samplers: Vec::new(),
        };
        let graph = contents.add_texts(workspace)?;
        contents.add_media(workspace, saved, original.plan.is_some());
        if let Some(plan) = original.plan {
            contents.leave_out_unused_media(plan, &graph);
        }
        contents.add_quoted_references(original.plan.is_some());
        Ok(contents)
    }

    fn add(&mut self, path: &Path, text: Option<StoredFile>) -> &mut Entry {
        let is_outside = self.home.excludes(path);
        let entry = Entry { path: path.into(), is_outside, is_chosen: false, text, references: Vec::new() };
        self.files.entry(files::identity(path)).or_insert(entry)
    }

    /// Adds the texts that the last builds read, and all that they include in any branch.
    fn add_texts(&mut self, workspace: &Workspace) -> Result<IncludeGraph> {
        // The editor's texts stand in for their files, which may have been deleted.
        let edited =
            |(file, stored): (&PathBuf, &StoredFile)| (file.clone(), stored.text_with(&workspace.changes(file)));
        let texts: Texts = workspace.files.iter().map(edited).map(|(file, text)| (file, text.into())).collect();
        let mut reader = Files::new(&self.request.source.include_folders).with_unsaved(texts.clone());
        let mut graph = IncludeGraph::default();
        // For each node that is a tab of Shadertoy's JSON, its file and its name there.
        let mut tabs = BTreeMap::new();
        let mut read = Vec::from_iter(workspace.files.keys().filter(|file| !built_in::is_library(file)));
        read.sort_by_cached_key(|file| (*file != self.sketch, self.home.excludes(file)));
        for file in read {
            let path =
                if *file == files::identity(&self.request.source.path) { &self.request.source.path } else { file };
            let source = reader.source(&workspace.spelling(path))?;
            let stored = workspace.with_edits(file)?;
            for (tab, text) in stored.parts() {
                if let Some(tab) = tab {
                    let node = graph.add(Source::new(format!("{}{tab}", source.name), text), &mut reader);
                    tabs.insert(node, (PathBuf::from(&source.name), tab.to_owned()));
                } else if files::extension(file) != "toml" && !dialect::is_json(text) {
                    graph.add(source.clone(), &mut reader);
                }
            }
            self.add(Path::new(&source.name), Some(stored));
        }

        let path_of = |node: usize| tabs.get(&node).map_or(Path::new(&graph.nodes[node].source.name), |it| &it.0);
        let identities = Vec::from_iter((0..graph.nodes.len()).map(|node| files::identity(path_of(node))));
        let unused = self.unused_texts(&graph, &identities, &texts);
        for (index, node) in graph.nodes.iter().enumerate() {
            let file = &identities[index];
            if unused.contains(file) {
                self.files.remove(file);
            } else if !built_in::is_library(file) {
                let entry = self.add(path_of(index), Some(workspace.with_edits(file)?));
                for (bytes, included) in &node.includes {
                    let (tab, target) = (tabs.get(&index).map(|it| it.1.clone()), identities[*included].clone());
                    let written = node.source.text[bytes.clone()].into();
                    entry.references.push(Reference { tab, bytes: bytes.clone(), written, target });
                }
            }
        }
        self.left_out = unused;
        Ok(graph)
    }

    /// The identities of the outside texts from which the sketch uses nothing. `compiled` are those that builds read.
    fn unused_texts(&self, graph: &IncludeGraph, identities: &[PathBuf], compiled: &Texts) -> BTreeSet<PathBuf> {
        let is_companion =
            |file: &PathBuf| self.request.source.companions.iter().any(|it| files::identity(it) == *file);
        let role = |file: &PathBuf| {
            if built_in::is_library(file) {
                Role::Compiled
            } else if file == self.sketch || is_companion(file) || !self.home.excludes(file) {
                Role::Own
            } else if compiled.contains_key(file) {
                Role::Compiled
            } else {
                Role::SwitchedOff
            }
        };
        let used = graph.used(&Vec::from_iter(identities.iter().map(role)), Extent::WholeFiles);
        let unused = identities.iter().zip(used).filter(|(file, is_used)| !is_used && !built_in::is_library(file));
        let mut unused = Vec::from_iter(unused.map(|(file, _)| file));

        // Names do not show everything: a macro can paste one together, and a file may only enable an extension.
        let compiles_without = |emptied: &[&PathBuf]| {
            let texts = compiled.clone().into_iter().chain(emptied.iter().map(|&file| (file.clone(), "".into())));
            compiles(self.request, Files::new(&self.request.source.include_folders).with_unsaved(texts.collect()))
        };
        if !unused.is_empty() && !compiles_without(&unused) && compiles_without(&[]) {
            for file in std::mem::take(&mut unused) {
                unused.push(file);
                if !compiles_without(&unused) {
                    unused.pop();
                }
            }
        }
        unused.into_iter().cloned().collect()
    }

    /// Adds the media that the last builds read, and those that the user has chosen.
    fn add_media(&mut self, workspace: &Workspace, saved: &ProjectData, is_built: bool) {
        let is_folder = workspace.folder().is_some();
        for path in &workspace.media {
            if !is_file(path) {
                self.missing.insert(files::identity(path));
            } else if is_folder || !self.is_stock(path) {
                self.add(path, None);
            }
        }
        let always = saved.timeline.soundtrack.iter().chain(&self.request.source.companions).map(|path| (path, true));
        for (path, is_needed) in always.chain(saved.textures.values().map(|path| (path, false))) {
            let (file, is_inside) = (files::identity(path), !self.home.excludes(path));
            let is_read = workspace.media.iter().any(|read| files::identity(read) == file);
            if is_file(path) && (is_needed || is_inside || is_read || !is_built) {
                self.add(path, None).is_chosen = true;
            } else if is_file(path) {
                self.left_out.insert(file);
            }
        }
    }

    /// Whether a file is in a folder of Shadertoy's stock media. A JSON sketch finds those only there, wherever the
    /// sketch is.
    pub(super) fn is_stock(&self, path: &Path) -> bool {
        self.request.source.media.iter().any(|folder| files::folder_of(path) == folder)
    }

    /// Leaves out the outside images and videos that are bound only to samplers that no code mentions.
    fn leave_out_unused_media(&mut self, plan: &Plan, graph: &IncludeGraph) {
        let (mut needed, mut candidates) = (BTreeSet::new(), Vec::new());
        for pass in plan.passes() {
            for (texture, input) in pass.textures() {
                let paths = match &input.content {
                    Content::Image(image) => image.files.as_slice(),
                    Content::Stream(Stream::Video { file, .. }) => file.as_slice(),
                    _ => continue,
                };
                let files = Vec::from_iter(paths.iter().map(|path| files::identity(path)));
                // A pass that is named after its path gets another name in the copy, so it cannot be rewired there.
                let is_named_by_path = pass.desc.sources().any(|source| source.name == pass.desc.name);
                if pass.needs(texture) || is_named_by_path || graph.mentions(&texture.name) {
                    needed.extend(files);
                } else {
                    candidates.push(((pass.desc.name.clone(), texture.name.clone()), files));
                }
            }
        }
        needed.extend(plan.soundtrack.iter().chain(&self.request.source.companions).map(|path| files::identity(path)));
        for (sampler, mut files) in candidates {
            files.retain(|file| !needed.contains(file) && self.home.excludes(file));
            if !files.is_empty() {
                self.files.retain(|file, _| !files.contains(file));
                self.left_out.extend(files);
                self.unused_samplers.push(sampler);
            }
        }
    }

    /// Finds the other paths in the texts. Some name files that no build has read: an image that the values file
    /// overrides, or any file of a sketch that has never compiled.
    fn add_quoted_references(&mut self, is_built: bool) {
        let texts = self.files.iter().filter_map(|(file, entry)| Some((file, &entry.path, entry.text.as_ref()?)));
        // Shadertoy's JSON names only stock media, which are not found beside it.
        let texts = texts.filter(|(.., stored)| stored.parts().iter().all(|(tab, _)| tab.is_none()));
        let texts = Vec::from_iter(texts.map(|(file, path, it)| (file.clone(), path.clone(), it.text.clone())));
        for (file, path, text) in texts {
            for (bytes, written) in references::candidates(&text) {
                let overlaps = |other: &Reference| other.bytes.start < bytes.end && bytes.start < other.bytes.end;
                if self.files[&file].references.iter().any(overlaps) {
                    continue;
                }
                let beside = files::resolve(files::folder_of(&path), &written);
                let is_media = files::is_image(&beside)
                    || files::is_video(&beside)
                    || files::is_audio(&beside)
                    || files::is_mesh(&beside);
                let is_wanted = match self.home.excludes(&beside) {
                    true => is_media && !is_built,
                    false => is_media || files::extension(&file) == "toml",
                };
                if is_wanted && is_file(&beside) {
                    self.add(&beside, None);
                }
                let elsewhere =
                    self.request.source.include_folders.iter().map(|folder| files::resolve(folder, &written));
                if let Some(target) = [beside].into_iter().chain(elsewhere).find_map(|path| self.known_file(&path))
                    && let Some(entry) = self.files.get_mut(&file)
                {
                    entry.references.push(Reference { tab: None, bytes, written, target });
                }
            }
        }
    }

    /// The identity of the file at `path`, or of one that fits its `{}`, if that goes into the copy or is left out.
    fn known_file(&self, path: &Path) -> Option<PathBuf> {
        let file = files::identity(path);
        if self.files.contains_key(&file) || self.left_out.contains(&file) {
            return Some(file);
        }
        let (start, end) = path.file_name()?.to_str()?.split_once("{}")?;
        let fits = |face: &Path| {
            let name = face.file_name().unwrap_or_default().to_string_lossy();
            files::identity(files::folder_of(face)) == files::folder_of(&file)
                && name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
        };
        self.files.iter().find(|(_, entry)| fits(&entry.path)).map(|(face, _)| face.clone())
    }
}

fn is_file(path: &Path) -> bool {
    path.is_file() || built_in::read(path).is_some()
}
