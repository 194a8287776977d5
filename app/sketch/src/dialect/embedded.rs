//! Makes a shader of any dialect one pass of a manifest.
//!
//! The shader is first read as a sketch of its own, so no dialect needs code for manifests. The pass that draws that
//! sketch's image takes the manifest's name and targets, and its other passes and targets get names that begin with it.
//! Whatever the manifest says overrides what the dialect would do.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::fitting::{self, Upstream};
use super::glslviewer::CUBE_MAP;
use super::parts;
use crate::error::{Error, Result};
use crate::model::manifest::PassEntry;
use crate::model::{
    Camera, Content, Draw, Format, Formula, Geometry, Input, Pass, Schedule, Sketch, Topology, Work, is_user_defined,
    nested_name,
};

pub(super) struct Embedded {
    pub passes: Vec<Pass>,
    /// Whether the dialect's host ignores the alpha of the output when it shows it.
    pub is_opaque: bool,
}

pub(super) struct Embedding<'a> {
    /// The sketch that the shader is by itself.
    pub own: Sketch,
    /// The pass that `entry` describes.
    pub native: Pass,
    pub entry: &'a PassEntry,
    pub upstream: Upstream,
    /// It holds the earlier passes, and takes the shader's targets, controls and warnings.
    pub sketch: &'a mut Sketch,
}

impl Embedding<'_> {
    pub(super) fn embed(mut self) -> Result<Embedded> {
        let shown = self.take_opaque_copy();
        let is_opaque = shown.is_some();
        let shown = shown.or(self.own.screen.clone());
        self.connect_filter_inputs();
        let draws_image = |pass: &Pass| pass.draw().is_some_and(|draw| draw.outputs.first() == shown.as_ref());
        let main = self.own.passes.iter().rposition(draws_image);
        let (Some(main), Some(draw)) = (main, self.native.draw().cloned()) else {
            return Err(Error::new("only a pass that draws can have this dialect"));
        };
        let draw = self.fit_draw(main, draw)?;
        let targets = self.adopt_targets(main, &draw);

        let mut passes = std::mem::take(&mut self.own.passes);
        for pass in &mut passes {
            self.adopt(pass, &targets);
        }
        let Pass { name, schedule, .. } = self.native.clone();
        passes[main] = Pass { name, schedule, part_of: None, work: Work::Draw(draw), ..passes[main].clone() };
        self.adopt_controls();
        if self.own.camera != Camera::default() {
            (self.sketch.camera, self.sketch.navigation) = (self.own.camera, self.own.navigation);
        }
        self.sketch.warnings.append(&mut self.own.warnings);
        self.sketch.credits.append(&mut self.own.credits);
        Ok(Embedded { passes, is_opaque })
    }

    /// Removes the pass with which a dialect shows a target without its alpha, and returns that target.
    fn take_opaque_copy(&mut self) -> Option<String> {
        let is_copy = |pass: &mut Pass| pass.name == parts::OPAQUE_COPY;
        let copy = self.own.passes.pop_if(is_copy)?;
        self.own.targets.shift_remove(Sketch::SCREEN);
        copy.inputs.into_values().find_map(|it| if let Content::Target(name) = it.content { Some(name) } else { None })
    }

    /// Gives the manifest's `draw` and its targets whatever the manifest leaves open.
    fn fit_draw(&mut self, main: usize, mut draw: Draw) -> Result<Draw> {
        let Some(own) = self.own.passes[main].draw() else { return Ok(draw) };
        if own.outputs.len() > draw.outputs.len() {
            return Err(Error::new(format!("this shader draws to {} targets", own.outputs.len()))
                .hint("name each of them in `outputs`"));
        }
        (draw.geometry, draw.placement, draw.material) = (own.geometry.clone(), own.placement, own.material);
        if own.geometry == Geometry::Fullscreen {
            // The manifest's mesh is drawn by an earlier pass of the shader's.
            (draw.depth, draw.topology) = (None, Topology::default());
        }
        if !is_first_to_draw(&draw, self.sketch) {
            return Ok(draw);
        }
        if self.entry.clear.is_none() {
            draw.clear = own.clear;
        }
        let mut declared = self.own.targets[&own.outputs[0]].clone();
        prefix_formulas(&mut declared.size.0, &self.native);
        for name in draw.targets() {
            let target = &mut self.sketch.targets[name];
            if self.entry.size.is_none() && declared.origin.is_some() {
                target.size = declared.size.clone();
            }
            // Shaders rely on the rounding and clamping of 8 bits. Floats are the default, in a format that can blend.
            if declared.format == Some(Format::RGBA8) {
                target.format.get_or_insert(Format::RGBA8);
            }
        }
        Ok(draw)
    }

    /// A pass that the dialect has added scales a filter's image. Where the manifest binds a render target, the filter
    /// reads that as it is, and the added pass is removed.
    fn connect_filter_inputs(&mut self) {
        for (sampler, input) in &self.own.inputs {
            let Content::Target(fitted) = &input.content else { continue };
            let is_fitting = |pass: &Pass| pass.name == *fitted && !is_user_defined(fitted);
            let Some(index) = self.own.passes.iter().position(is_fitting) else { continue };
            let bound = self.native.inputs.get(sampler).or(self.sketch.inputs.get(sampler)).cloned();
            let bound = bound.or_else(|| self.sketch.targets.contains_key(sampler).then(|| Input::target(sampler)));
            if bound.as_ref().is_none_or(Input::is_image_or_video) {
                fitting::connect(&mut self.own.passes[index], sampler, bound, self.upstream);
                self.native.inputs.insert(sampler.clone(), Input::target(nested_name(&self.native.name, fitted)));
                if let Some(size) = &self.entry.size {
                    self.own.targets[fitted].size = size.get_ref().clone();
                }
            } else {
                self.own.passes.remove(index);
                self.own.targets.shift_remove(fitted);
            }
        }
    }

    /// Returns the name that each of the shader's targets has in the manifest's sketch.
    fn adopt_targets(&mut self, main: usize, draw: &Draw) -> BTreeMap<String, String> {
        let mut names = BTreeMap::new();
        if let Some(own) = self.own.passes[main].draw() {
            let pairs = own.outputs.iter().zip(&draw.outputs).chain(own.depth.iter().zip(&draw.depth));
            names.extend(pairs.map(|(own, adopted)| (own.clone(), adopted.clone())));
        }
        for (name, mut target) in std::mem::take(&mut self.own.targets) {
            if let Entry::Vacant(new) = names.entry(name) {
                target.name = nested_name(&self.native.name, new.key());
                prefix_formulas(&mut target.size.0, &self.native);
                new.insert(target.name.clone());
                self.sketch.add_target(target);
            }
        }
        // The screen is a copy of the first output.
        names.entry(Sketch::SCREEN.into()).or_insert_with(|| draw.outputs[0].clone());
        names
    }

    /// Makes one of the shader's passes a part of the manifest's pass.
    fn adopt(&self, pass: &mut Pass, targets: &BTreeMap<String, String>) {
        let native = &self.native;
        let is_users = pass.sources().any(|source| is_user_defined(&source.name));
        if is_users {
            let mut inputs = self.own.inputs.clone();
            inputs.append(&mut pass.inputs);
            let is_bound =
                |name: &String| self.sketch.inputs.contains_key(name) || self.sketch.targets.contains_key(name);
            inputs.retain(|name, _| name == CUBE_MAP || !is_bound(name));
            for name in targets.keys() {
                inputs.entry(name.clone()).or_insert_with(|| Input::target(name));
            }
            pass.inputs = inputs;
        }
        let read = pass.inputs.values_mut().filter_map(|input| match &mut input.content {
            Content::Target(name) => Some(name),
            _ => None,
        });
        let draw = if let Work::Draw(draw) = &mut pass.work { Some(draw) } else { None };
        for name in read.chain(draw.into_iter().flat_map(|draw| draw.outputs.iter_mut().chain(&mut draw.depth))) {
            *name = targets.get(name).unwrap_or(name).clone();
        }
        for (name, input) in &mut pass.inputs {
            if name == CUBE_MAP
                && let Some(bound) = native.inputs.get(name).or(self.sketch.inputs.get(name))
            {
                *input = bound.clone();
            }
        }
        if is_users {
            pass.inputs.extend(native.inputs.clone());
            pass.filter_inputs = native.filter_inputs;
            pass.chained_inputs = native.chained_inputs;
            pass.control_prefix.clone_from(&native.control_prefix);
        }
        if native.schedule == Schedule::Once {
            pass.schedule = Schedule::Once;
        }
        pass.name = nested_name(&native.name, &pass.name);
        pass.part_of = Some(native.name.clone());
        pass.origin.clone_from(&native.origin);
    }

    /// Where several passes describe one control, the first does.
    fn adopt_controls(&mut self) {
        let prefixed =
            |name| self.native.control_prefix.as_ref().map(|prefix| format!("{prefix}.{name}")).unwrap_or(name);
        for (name, hints) in std::mem::take(&mut self.own.hints) {
            self.sketch.hints.entry(prefixed(name)).or_insert(hints);
        }
        for (name, site) in std::mem::take(&mut self.own.default_sites) {
            self.sketch.default_sites.entry(prefixed(name)).or_insert(site);
        }
    }
}

fn prefix_formulas(formulas: &mut [Formula], pass: &Pass) {
    if let Some(prefix) = &pass.control_prefix {
        for formula in formulas {
            formula.prefix_controls(prefix);
        }
    }
}

/// Whether the outputs of `draw` are new, so that no earlier pass depends on their size, format or content.
pub(super) fn is_first_to_draw(draw: &Draw, sketch: &Sketch) -> bool {
    let mut earlier = sketch.passes.iter().filter_map(Pass::draw).flat_map(|earlier| &earlier.outputs);
    !earlier.any(|name| draw.outputs.contains(name))
}
