//! Finds which included files a shader really uses, so that copies and baked shaders carry only those.
//!
//! A file is used if it declares a name that used code mentions. This goes by the text alone, so it also works for a
//! shader with errors and for the branches of an `#if` that are switched off.

mod scan;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use shaderc_core::{Includes, Source};

use self::scan::{Declaration, Scan};

const ENTRY_POINTS: [&str; 4] = ["main", "mainImage", "mainSound", "mainCubemap"];

/// Shaders, and all that their `#include` lines lead to.
#[derive(Default)]
pub struct IncludeGraph {
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub source: Source,
    /// The bytes of each included path that could be read, and the index of its node.
    pub includes: Vec<(Range<usize>, usize)>,
    /// The node that first included it.
    includer: Option<usize>,
    /// Whether the file is included in the middle of a declaration.
    is_nested: bool,
    scan: Scan,
}

impl Node {
    /// The bytes of each comment before the file's first code, leaving aside directives.
    pub fn opening_comments(&self) -> &[Range<usize>] {
        &self.scan.opening_comments
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// One of the sketch's own files, which counts as used whatever it holds.
    Own,
    /// An included file that the compiler reads.
    Compiled,
    /// A file that is included only in branches that are switched off.
    SwitchedOff,
}

/// How much of a used file is shared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The whole file, with every branch, so everything that it mentions is needed too.
    WholeFiles,
    /// Only what is compiled, and reached from an entry point.
    ReachedCode,
}

impl IncludeGraph {
    /// Adds a source and what it includes, unless it is there already. Returns its index.
    pub fn add(&mut self, source: Source, files: &mut dyn Includes) -> usize {
        let mut next = self.nodes.len();
        let root = self.node_for(source, None);
        while next < self.nodes.len() {
            for include in std::mem::take(&mut self.nodes[next].scan.includes) {
                let Source { name, text } = &self.nodes[next].source;
                let Ok(included) = files.read(&text[include.path.clone()], name) else { continue };
                let index = self.node_for(included, Some(next));
                self.nodes[index].is_nested |= include.is_nested || self.nodes[next].is_nested;
                self.nodes[next].includes.push((include.path, index));
            }
            next += 1;
        }
        root
    }

    fn node_for(&mut self, source: Source, includer: Option<usize>) -> usize {
        self.nodes.iter().position(|node| node.source.name == source.name).unwrap_or_else(|| {
            let scan = scan::scan(&source.text);
            self.nodes.push(Node { source, includes: Vec::new(), includer, is_nested: false, scan });
            self.nodes.len() - 1
        })
    }

    /// Whether any code mentions `name`, other than to declare it.
    pub fn mentions(&self, name: &str) -> bool {
        let mut declarations = self.nodes.iter().flat_map(|node| &node.scan.declarations);
        declarations.any(|declaration| declaration.mentions.iter().any(|mentioned| mentioned == name))
    }

    /// For each node, whether it is used. `roles` has one for each node too.
    pub fn used(&self, roles: &[Role], extent: Extent) -> Vec<bool> {
        let mut search =
            Search { graph: self, extent, used: vec![false; self.nodes.len()], wanted: ENTRY_POINTS.into() };
        for (index, node) in self.nodes.iter().enumerate() {
            if roles[index] == Role::Own || roles[index] == Role::Compiled && node.is_nested {
                search.use_node(index);
            }
        }
        let mut declarations = self.declarations_by_name(roles, extent);
        loop {
            while let Some(name) = search.wanted.pop() {
                for (index, declaration) in declarations.remove(name).unwrap_or_default() {
                    search.use_node(index);
                    search.want(declaration);
                }
            }
            // A file that only includes others is used if nothing else leads to them.
            match self.unused_includer(&search.used) {
                Some(index) => search.use_node(index),
                None => return search.used,
            }
        }
    }

    fn declarations_by_name(&self, roles: &[Role], extent: Extent) -> HashMap<&str, Vec<(usize, &Declaration)>> {
        let own = self.nodes.iter().zip(roles).filter(|(_, role)| **role == Role::Own);
        let own_names = own.flat_map(|(node, _)| &node.scan.declarations).flat_map(|it| &it.names);
        let own_names: HashSet<&str> = own_names.map(String::as_str).chain(ENTRY_POINTS).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, node) in self.nodes.iter().enumerate() {
            for declaration in &node.scan.declarations {
                for name in declaration.names.iter().map(String::as_str) {
                    // Any other shader has a `main` too. That alone must not pull it in from behind an `#if 0`.
                    let may_be_switched_on = extent == Extent::WholeFiles && !own_names.contains(name);
                    if roles[index] != Role::SwitchedOff || may_be_switched_on {
                        by_name.entry(name).or_default().push((index, declaration));
                    }
                }
            }
        }
        by_name
    }

    /// An unused node that includes a used one, if no chain of used nodes leads to the included one.
    fn unused_includer(&self, used: &[bool]) -> Option<usize> {
        let mut is_reached = vec![false; self.nodes.len()];
        let mut open = Vec::from_iter((0..self.nodes.len()).filter(|&index| self.nodes[index].includer.is_none()));
        while let Some(index) = open.pop() {
            if used[index] && !std::mem::replace(&mut is_reached[index], true) {
                open.extend(self.nodes[index].includes.iter().map(|(_, included)| included));
            }
        }
        let cut_off = (0..self.nodes.len()).filter(|&index| used[index] && !is_reached[index]);
        cut_off.filter_map(|index| self.nodes[index].includer).find(|&includer| !used[includer])
    }
}

struct Search<'a> {
    graph: &'a IncludeGraph,
    extent: Extent,
    used: Vec<bool>,
    /// Names whose declarations are still to be looked up.
    wanted: Vec<&'a str>,
}

impl<'a> Search<'a> {
    fn use_node(&mut self, index: usize) {
        if std::mem::replace(&mut self.used[index], true) {
            return;
        }
        let node = &self.graph.nodes[index];
        for declaration in &node.scan.declarations {
            if self.extent == Extent::WholeFiles || node.is_nested || declaration.names.is_empty() {
                self.want(declaration);
            }
        }
    }

    fn want(&mut self, declaration: &'a Declaration) {
        self.wanted.extend(declaration.mentions.iter().map(String::as_str));
    }
}
