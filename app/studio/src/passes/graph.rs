//! Works out what the Passes tab lists: the passes in order, and what each of them reads.

use std::collections::BTreeSet;

use shadepad_sketch::model::{Content, Generated, Input};
use shadepad_sketch::plan::{LinkedPass, Plan, is_user_defined};
use shadepad_sketch::project::Sampler;
use shadepad_sketch::timeline::Timeline;

use super::outline::PassOutline;
use crate::controls::describe_input;
use crate::texture_ref::TextureRef;

pub(super) struct Node<'a> {
    pub name: &'a str,
    /// With its index in the plan. A pass that is bypassed may have none.
    pub pass: Option<(usize, &'a LinkedPass)>,
    /// Its index in the manifest. A pass within another tool's shader has none.
    pub entry: Option<usize>,
    pub is_bypassed: bool,
    pub ports: Vec<Port>,
    /// The indices in the plan of the further passes that another tool's shader has brought.
    pub parts: Vec<usize>,
    /// Those have no nodes of their own, and this one has their inputs.
    pub is_folded: bool,
}

/// A sampler or a storage buffer that a pass reads.
pub(super) struct Port {
    pub name: String,
    pub caption: String,
    /// The render target or the buffer.
    pub source: Option<String>,
    /// What wiring is stored for. A buffer and the two images of a transition cannot be wired.
    pub sampler: Option<Sampler>,
}

/// `unfolded` names the passes whose parts are to be listed.
pub(super) fn nodes<'a>(plan: &'a Plan, outline: &'a [PassOutline], unfolded: &BTreeSet<String>) -> Vec<Node<'a>> {
    let passes = || plan.passes().iter().enumerate().filter(|(_, pass)| is_user_defined(&pass.desc.name));
    let node = |(index, pass): (usize, &'a LinkedPass)| {
        let name = &pass.desc.name;
        let parts = Vec::from_iter(passes().filter(|(_, part)| whole_of(part) == Some(name)).map(|(index, _)| index));
        let is_folded = !parts.is_empty() && !unfolded.contains(name);
        Node {
            name,
            pass: Some((index, pass)),
            entry: outline.iter().position(|entry| entry.name == *name),
            is_bypassed: outline.iter().any(|entry| entry.name == *name && entry.is_bypassed),
            ports: if is_folded { outer_ports(plan, pass, &parts) } else { ports(plan, pass) },
            parts,
            is_folded,
        }
    };
    let is_listed = |(_, pass): &(usize, &LinkedPass)| whole_of(pass).is_none_or(|whole| unfolded.contains(whole));
    let mut nodes = Vec::from_iter(passes().filter(is_listed).map(node));
    for (index, entry) in outline.iter().enumerate() {
        if nodes.iter().all(|node| node.entry != Some(index)) {
            let place = nodes.iter().rposition(|node| node.entry.is_some_and(|other| other < index));
            let node = Node {
                name: &entry.name,
                pass: None,
                entry: Some(index),
                is_bypassed: entry.is_bypassed,
                ports: Vec::new(),
                parts: Vec::new(),
                is_folded: false,
            };
            nodes.insert(place.map_or(0, |place| place + 1), node);
        }
    }
    nodes
}

/// The manifest's pass that this one is a part of. A transition is listed by itself.
fn whole_of(pass: &LinkedPass) -> Option<&String> {
    pass.desc.part_of.as_ref().filter(|_| pass.desc.transition_of.is_none())
}

/// What a pass and its parts read from outside, each once.
fn outer_ports(plan: &Plan, whole: &LinkedPass, parts: &[usize]) -> Vec<Port> {
    let parts = || parts.iter().map(|&index| &plan.passes()[index]);
    let mut outer = Vec::<Port>::new();
    for pass in parts().chain([whole]) {
        let is_outer = |port: &Port| {
            let Some((texture, input)) = pass.textures().find(|(texture, _)| texture.name == port.name) else {
                return true;
            };
            let is_written = |name| parts().any(|part| part.writes.contains(name));
            texture.used && !matches!(&input.content, Content::Target(name) if is_written(name))
        };
        for port in ports(plan, pass).into_iter().filter(is_outer) {
            match outer.iter_mut().find(|other| (&other.name, &other.caption) == (&port.name, &port.caption)) {
                Some(Port { sampler: Some(first), .. }) => {
                    let passes = port.sampler.into_iter().flat_map(|sampler| sampler.passes);
                    first.passes.extend(Vec::from_iter(passes.filter(|pass| !first.passes.contains(pass))));
                }
                Some(_) => {}
                None => outer.push(port),
            }
        }
    }
    outer
}

/// Of the samplers that a dialect declares and the code does not use, the first is listed, so that it can be wired.
fn ports(plan: &Plan, pass: &LinkedPass) -> Vec<Port> {
    let (mut ports, mut has_spare) = (Vec::new(), !pass.is_in_frame());
    for (texture, input) in pass.textures().filter(|(texture, _)| texture.storage.is_none()) {
        let is_listed = texture.used || is_user_defined(&texture.declaration.file);
        if !is_listed && std::mem::replace(&mut has_spare, true) {
            continue;
        }
        let own_content = &input.content;
        let own = (Sampler { name: texture.name.clone(), passes: vec![pass.desc.name.clone()] }, input);
        let (sampler, input) = behind_added_pass(plan, input).unwrap_or(own);
        let source = if let Content::Target(name) = &input.content { Some(name.clone()) } else { None };
        let scene = match own_content {
            _ if pass.desc.transition_of.is_none() => None,
            Content::Target(name) if pass.writes.contains(name) => Some("this scene".to_owned()),
            Content::Target(name) if !is_user_defined(name) => Some("the other scene".to_owned()),
            _ => None,
        };
        let sampler = scene.is_none().then_some(sampler);
        let target = source.clone().filter(|it| is_user_defined(it));
        let caption = match scene.or(target) {
            Some(caption) if is_listed => caption,
            _ if !texture.used && input.source_file().is_none() => "not read by the code".into(),
            _ => describe_input(&input.content),
        };
        let source = if is_listed { source } else { None };
        ports.push(Port { name: texture.name.clone(), caption, source, sampler });
    }
    ports.extend(pass.buffers().map(|block| Port {
        name: block.name.clone(),
        caption: "storage buffer".into(),
        source: Some(block.name.clone()),
        sampler: None,
    }));
    ports
}

/// If a dialect has added a pass that prepares an input, the sampler and the input of that pass.
fn behind_added_pass<'a>(plan: &'a Plan, input: &Input) -> Option<(Sampler, &'a Input)> {
    let Content::Target(name) = &input.content else { return None };
    let pass = plan.passes().iter().find(|pass| pass.desc.name == *name && !is_user_defined(name))?;
    let (texture, input) = pass.textures().next()?;
    Some((Sampler { name: texture.name.clone(), passes: vec![name.clone()] }, input))
}

/// The indices of the nodes whose output the node at `reader` may get from a target or a buffer: the last before it that
/// writes that, or else the last of all, in the previous frame. Before a scene, which does not always run, the next counts too.
pub(super) fn writers(nodes: &[Node], reader: usize, source: &str, timeline: &Timeline) -> Vec<usize> {
    let writes = |node: &Node| {
        node.pass.is_some_and(|(_, pass)| {
            pass.writes.iter().any(|it| it == source) || pass.written_buffers().any(|it| it == source)
        })
    };
    let mut found = Vec::new();
    for index in (0..reader).rev().filter(|&index| writes(&nodes[index])) {
        found.push(index);
        let is_transition = nodes[index].pass.is_some_and(|(_, pass)| pass.desc.transition_of.is_some());
        if !is_transition && !timeline.scenes.contains_key(nodes[index].name) {
            break;
        }
    }
    if found.is_empty() { Vec::from_iter(nodes.iter().rposition(writes)) } else { found }
}

/// The index of the node whose image is on the screen. Bypassed passes only hand an image on.
pub(super) fn output(plan: &Plan, nodes: &[Node], timeline: &Timeline) -> Option<usize> {
    let mut index = *writers(nodes, nodes.len(), plan.screen.as_ref()?, timeline).first()?;
    while nodes[index].is_bypassed
        && let Some(source) = nodes[index].ports.first().and_then(|port| port.source.as_ref())
        && let Some(&writer) = writers(nodes, index, source, timeline).first().filter(|&&writer| writer < index)
    {
        index = writer;
    }
    Some(index)
}

/// The textures that passes read and none writes, each once.
pub(super) fn textures(plan: &Plan) -> Vec<(TextureRef, String)> {
    let (mut seen, mut textures) = (Vec::new(), Vec::new());
    for (index, pass) in plan.passes().iter().enumerate() {
        for (place, (sampler, input)) in pass.textures().enumerate() {
            let is_listed = match &input.content {
                Content::Target(name) => !plan.passes().iter().any(|pass| pass.writes.contains(name)),
                Content::Image(image) => image.generated != Generated::Nothing || !image.files.is_empty(),
                Content::Keyboard { .. } | Content::Stream(_) => true,
            };
            let key = (&input.content, sampler.dimension);
            if sampler.used && is_listed && !seen.contains(&key) {
                seen.push(key);
                let (name, reader) = users_sampler(plan, pass).unwrap_or((&sampler.name, pass));
                let pass = if plan.passes().len() > 1 { format!(" of {}", reader.desc.name) } else { String::new() };
                textures.push((TextureRef::Input((index, place)), format!("{name}{pass}")));
            }
        }
    }
    textures
}

/// For a pass that a dialect has added to prepare an input, the name of the sampler that reads it, and that sampler's pass.
fn users_sampler<'a>(plan: &'a Plan, added: &LinkedPass) -> Option<(&'a String, &'a LinkedPass)> {
    let prepared = Content::Target(added.desc.name.clone());
    let reader =
        |pass: &'a LinkedPass| Some((&pass.textures().find(|(_, input)| input.content == prepared)?.0.name, pass));
    if is_user_defined(&added.desc.name) { None } else { plan.passes().iter().find_map(reader) }
}
