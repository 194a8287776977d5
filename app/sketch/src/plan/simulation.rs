//! The part of a plan that makes each frame depend on the one before it.

use std::collections::HashSet;

use indexmap::IndexMap;
use shaderc_core::reflect::Access;

use super::linked_pass::{LinkedPass, base_name};
use super::resources::{Buffer, TargetDesc};
use crate::model::{Camera, Content, Feed, Formula, Schedule, Work};

/// The passes that are no part of it only show the state. A run-up leaves them out, and they can be drawn again
/// without a step.
#[derive(Debug)]
pub struct Simulation {
    /// The state: the targets and buffers that one step leaves for the next.
    pub targets: Vec<String>,
    pub buffers: Vec<String>,
    /// The names of the passes that the state depends on.
    passes: HashSet<String>,
    /// The names of the controls that only the other passes use.
    display_controls: HashSet<String>,
    /// Whether the state would be different, or cropped, at another size of the screen.
    pub depends_on_screen: bool,
    /// Whether the state changes by the length of a step. Otherwise it depends on their number alone.
    pub reads_delta: bool,
    /// See [`Plan::has_brush`](super::Plan::has_brush).
    pub(super) has_brush: bool,
}

/// A render target or a storage buffer, by its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource<'a> {
    Target(&'a str),
    Buffer(&'a str),
}

impl Simulation {
    /// `None` if no frame depends on an earlier one.
    pub(super) fn find(
        passes: &[LinkedPass],
        targets: &IndexMap<String, TargetDesc>,
        buffers: &IndexMap<String, Buffer>,
    ) -> Option<Self> {
        let state = state(passes);
        if state.is_empty() {
            return None;
        }
        let (is_member, resources) = members(passes, state.clone());
        let passes = |wanted: bool| passes.iter().zip(&is_member).filter(move |it| *it.1 == wanted).map(|it| it.0);
        let is_sized_by_screen = |resource: &Resource| match *resource {
            Resource::Target(name) => targets.get(name).is_some_and(|target| target.size.depends_on_screen()),
            Resource::Buffer(name) => buffers.get(name).is_some_and(|it| !matches!(it.elements, Formula::Number(_))),
        };
        let is_delta = |feed: &Feed| matches!(feed, Feed::Delta | Feed::DeltaAfterFirst | Feed::FrameRate);
        let own_controls = HashSet::<_>::from_iter(passes(true).flat_map(controls));
        let display_controls = passes(false).flat_map(controls).filter(|name| !own_controls.contains(name));
        Some(Self {
            targets: targets.keys().filter(|name| state.contains(&Resource::Target(name))).cloned().collect(),
            buffers: buffers.keys().filter(|name| state.contains(&Resource::Buffer(name))).cloned().collect(),
            passes: passes(true).map(|pass| pass.desc.name.clone()).collect(),
            display_controls: display_controls.map(String::from).collect(),
            depends_on_screen: resources.iter().any(is_sized_by_screen) || passes(true).any(reads_screen_size),
            reads_delta: passes(true).flat_map(LinkedPass::feeds).any(|feed| feed.has(is_delta)),
            has_brush: passes(true).any(|pass| pass.program.has_brush),
        })
    }

    pub fn has_pass(&self, name: &str) -> bool {
        self.passes.contains(name)
    }

    /// Whether a control may affect the state.
    pub fn has_control(&self, name: &str) -> bool {
        !self.display_controls.contains(name)
    }
}

/// Whether `reader` reads a target or a buffer that `writer` writes.
pub(super) fn reads_from(reader: &LinkedPass, writer: &LinkedPass) -> bool {
    reads(reader).any(|read| writes(writer).any(|written| written == read))
}

fn reads(pass: &LinkedPass) -> impl Iterator<Item = Resource<'_>> {
    let targets = pass.textures().filter_map(|(texture, input)| match &input.content {
        Content::Target(name) if texture.used && texture.storage.is_none_or(|it| it.access != Access::Write) => {
            Some(Resource::Target(name))
        }
        _ => None,
    });
    targets.chain(pass.buffers().map(|block| Resource::Buffer(&block.name)))
}

fn writes(pass: &LinkedPass) -> impl Iterator<Item = Resource<'_>> {
    pass.writes.iter().map(|name| Resource::Target(name)).chain(pass.written_buffers().map(Resource::Buffer))
}

/// What changes in every frame, and is read or added to in a frame before it has been replaced.
fn state(passes: &[LinkedPass]) -> HashSet<Resource<'_>> {
    let each_frame = || passes.iter().filter(|pass| pass.is_in_frame() && pass.desc.schedule != Schedule::Once);
    let (mut replaced, mut carried) = (HashSet::new(), HashSet::new());
    for pass in each_frame() {
        let (whole, partial): (Vec<_>, Vec<_>) = pass.writes.iter().partition(|name| pass.replaces(name));
        let needed = reads(pass).chain(partial.into_iter().map(|name| Resource::Target(name)));
        carried.extend(needed.filter(|resource| !replaced.contains(resource)));
        replaced.extend(whole.into_iter().map(|name| Resource::Target(name)));
    }
    each_frame().flat_map(writes).filter(|resource| carried.contains(resource)).collect()
}

/// For each pass whether it belongs to the simulation, and all the resources that those passes touch.
///
/// The other passes must give the same result if they run after all of these. A pass therefore belongs if it writes one
/// of the resources, or if it reads one that a later member overwrites.
fn members<'a>(passes: &'a [LinkedPass], mut resources: HashSet<Resource<'a>>) -> (Vec<bool>, HashSet<Resource<'a>>) {
    let mut is_member = vec![false; passes.len()];
    loop {
        let (mut overwritten, mut has_grown) = (HashSet::new(), false);
        for (pass, is_member) in passes.iter().zip(&mut is_member).rev().filter(|(pass, _)| pass.is_in_frame()) {
            if !*is_member
                && (writes(pass).any(|it| resources.contains(&it)) || reads(pass).any(|it| overwritten.contains(&it)))
            {
                resources.extend(reads(pass).chain(writes(pass)));
                (*is_member, has_grown) = (true, true);
            }
            if *is_member {
                overwritten.extend(writes(pass));
            }
        }
        if !has_grown {
            return (is_member, resources);
        }
    }
}

fn controls(pass: &LinkedPass) -> impl Iterator<Item = &str> {
    let camera = if pass.feeds().any(Feed::uses_camera) { &Camera::CONTROLS[..] } else { &[] };
    pass.used_uniforms().map(|uniform| pass.desc.control_name(base_name(uniform))).chain(camera.iter().copied())
}

fn reads_screen_size(pass: &LinkedPass) -> bool {
    let is_in_pixels = |feed: &Feed| match feed {
        Feed::Formulas(formulas) => formulas.iter().any(|formula| !matches!(formula, Formula::Number(_))),
        _ => matches!(feed, Feed::ScreenResolution | Feed::Pointer | Feed::Drag),
    };
    pass.feeds().any(|feed| feed.has(is_in_pixels))
        || matches!(&pass.desc.work, Work::Compute(Some(size)) if size.depends_on_screen())
}
