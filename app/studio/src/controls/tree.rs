//! Arranges controls by their groups, blocks, structs and arrays.

use std::collections::HashMap;

use shadepad_sketch::plan::Control;

#[derive(Default)]
pub(super) struct Branch<'a> {
    pub title: &'a str,
    pub is_group: bool,
    pub children: Vec<Node<'a>>,
    /// The indices of the children that are branches, by their titles.
    indices: HashMap<&'a str, usize>,
    holds_groups: bool,
}

pub(super) enum Node<'a> {
    /// A control, with the last part of its name.
    Leaf(&'a str, &'a Control),
    Branch(Branch<'a>),
}

/// In order of appearance, but with the groups below all else. The names lose their `prefix`.
pub(super) fn arrange<'a>(controls: impl Iterator<Item = &'a Control>, prefix: &str) -> Branch<'a> {
    let (mut root, mut groups) = (Branch::default(), Branch { holds_groups: true, ..Branch::default() });
    for control in controls {
        let mut branch = match &control.hints.group {
            Some(group) => groups.branch(group),
            None => control.block.iter().fold(&mut root, |root, block| root.branch(block)),
        };
        let mut rest = control.name.strip_prefix(prefix).unwrap_or(&control.name);
        // An index keeps its bracket, and a member loses its dot.
        while let Some(end) = rest[1..].find(['.', '[']).map(|end| end + 1) {
            branch = branch.branch(&rest[..end]);
            rest = rest[end..].trim_start_matches('.');
        }
        branch.children.push(Node::Leaf(rest, control));
    }
    root.children.append(&mut groups.children);
    root
}

impl<'a> Branch<'a> {
    fn branch(&mut self, title: &'a str) -> &mut Self {
        let index = *self.indices.entry(title).or_insert_with(|| {
            self.children.push(Node::Branch(Branch { title, is_group: self.holds_groups, ..Self::default() }));
            self.children.len() - 1
        });
        match &mut self.children[index] {
            Node::Branch(branch) => branch,
            Node::Leaf(..) => unreachable!("the index is that of a branch"),
        }
    }

    pub(super) fn leaf_count(&self) -> usize {
        let count = |node: &Node| if let Node::Branch(branch) = node { branch.leaf_count() } else { 1 };
        self.children.iter().map(count).sum()
    }
}
