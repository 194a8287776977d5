//! The render targets and storage buffers that passes write. They are kept by name, so they survive reloads and
//! resizes.

use std::collections::HashMap;
use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Schedule, Scope};
use shadepad_sketch::plan::{self, Plan, TargetDesc};
use wgpu::{BufferUsages, TextureUsages};

use super::cross_fade::CrossFade;
use super::encoder::Encoder;
use super::gpu::Gpu;
use super::texture::{Texture, TextureDesc};

/// In GiB. It is enough for a Shadertoy project with all four buffers at 7680x4320.
const DEFAULT_MEMORY_LIMIT: f64 = 5.0;

#[derive(Default)]
pub struct Store {
    targets: HashMap<String, Target>,
    buffers: HashMap<String, wgpu::Buffer>,
    /// For each pass that runs only once and has run, a digest of its inputs at that time.
    pub once_digests: HashMap<String, u64>,
}

pub struct Target {
    /// The newest content, and what is written.
    pub front: Arc<Texture>,
    /// With feedback, the content before that.
    pub back: Option<Arc<Texture>>,
    /// Present once two scenes have cross-faded on the target.
    cross_fade: Option<CrossFade>,
}

impl Target {
    /// The new target starts with as much of `old` as fits.
    fn new(
        gpu: &Gpu,
        description: TextureDesc,
        has_feedback: bool,
        old: Option<&Self>,
        encoder: &mut Encoder,
    ) -> Result<Self> {
        let texture = || Texture::new(gpu, description).map(Arc::new);
        let (front, back) = (texture()?, has_feedback.then(texture).transpose()?);
        if let Some(old) = old {
            front.copy_from(&old.front, encoder);
            front.make_mipmaps(encoder);
        }
        Ok(Self { front, back, cross_fade: None })
    }
}

impl Store {
    pub(crate) fn duplicate(&self, gpu: &Gpu, encoder: &mut Encoder) -> Result<Self> {
        let mut copy = Self { once_digests: self.once_digests.clone(), ..Self::default() };
        for (name, old) in &self.targets {
            let target = Target::new(gpu, old.front.description, old.back.is_some(), Some(old), encoder)?;
            copy.targets.insert(name.clone(), target);
        }
        for (name, old) in &self.buffers {
            copy.buffers.insert(name.clone(), duplicate_buffer(gpu, old, None, encoder)?);
        }
        Ok(copy)
    }

    /// Gives every target and buffer the size and format that the plan now asks for, and says whether any was replaced.
    /// One that cannot be allocated stays as it was, with an error.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        plan: &Plan,
        scope: &dyn Scope,
        encoder: &mut Encoder,
        errors: &mut Vec<Error>,
    ) -> bool {
        self.targets.retain(|name, _| plan.target(name).is_some());
        self.buffers.retain(|name, _| plan.buffers.get(name).is_some());
        self.once_digests.retain(|name, _| {
            plan.all_passes.iter().any(|it| it.desc.schedule == Schedule::Once && it.desc.name == *name)
        });
        if let Err(error) = check_memory(gpu, plan, scope) {
            errors.push(error);
            return true;
        }
        let mut outcomes = Vec::new();
        for desc in plan.targets.values() {
            let outcome = self.prepare_target(gpu, desc, scope, encoder);
            outcomes.push(outcome.map_err(|error| error.at(desc.origin.clone())));
        }
        outcomes.extend(plan.buffers.values().map(|buffer| self.prepare_buffer(gpu, buffer, scope, encoder)));
        let replaced = outcomes.iter().any(|outcome| !matches!(outcome, Ok(false)));
        errors.extend(outcomes.into_iter().filter_map(Result::err));
        replaced
    }

    fn prepare_target(
        &mut self,
        gpu: &Gpu,
        desc: &TargetDesc,
        scope: &dyn Scope,
        encoder: &mut Encoder,
    ) -> Result<bool> {
        let description = describe(desc, scope);
        let fits =
            |target: &Target| target.front.description == description && target.back.is_some() == desc.has_feedback;
        if self.targets.get(&desc.name).is_some_and(fits) {
            return Ok(false);
        }
        let target = Target::new(gpu, description, desc.has_feedback, self.targets.get(&desc.name), encoder)?;
        self.targets.insert(desc.name.clone(), target);
        Ok(true)
    }

    fn prepare_buffer(
        &mut self,
        gpu: &Gpu,
        plan: &plan::Buffer,
        scope: &dyn Scope,
        encoder: &mut Encoder,
    ) -> Result<bool> {
        let size = plan.bytes(scope);
        if self.buffers.get(&plan.name).is_some_and(|buffer| buffer.size() == size) {
            return Ok(false);
        }
        let limit = buffer_limit(&gpu.device.limits());
        if size > limit {
            let message =
                format!("`{}` needs {size} bytes, beyond this graphics adapter's limit of {limit}", plan.name);
            return Err(Error::new(message).at(plan.origin.clone()));
        }
        let buffer = storage_buffer(gpu, size)?;
        if let Some(old) = self.buffers.get(&plan.name) {
            copy_buffer(old, &buffer, encoder);
        }
        self.buffers.insert(plan.name.clone(), buffer);
        Ok(true)
    }

    pub fn target(&self, name: &str) -> Option<&Target> {
        self.targets.get(name)
    }

    pub fn buffer(&self, name: &str) -> Option<&wgpu::Buffer> {
        self.buffers.get(name)
    }

    /// The next [`Self::prepare`] makes the targets and buffers of these names again, and they are then empty.
    pub(super) fn clear(&mut self, names: &[String]) {
        self.targets.retain(|name, _| !names.contains(name));
        self.buffers.retain(|name, _| !names.contains(name));
    }

    /// A target's texture with its cross-fade, unless it is of a kind that cannot have one.
    pub(super) fn cross_fade(&mut self, gpu: &Gpu, name: &str) -> Result<Option<(&Arc<Texture>, &CrossFade)>> {
        let Some(Target { front, cross_fade, .. }) = self.targets.get_mut(name) else { return Ok(None) };
        if cross_fade.is_none() && CrossFade::is_possible(front) {
            *cross_fade = Some(CrossFade::new(gpu, front)?);
        }
        Ok(cross_fade.as_ref().map(|cross_fade| (&*front, cross_fade)))
    }

    /// Moves a target's newest content to its back texture, before a pass that reads what it writes.
    pub(super) fn swap(&mut self, name: &str) -> Option<&Target> {
        let target = self.targets.get_mut(name)?;
        std::mem::swap(&mut target.front, target.back.as_mut()?);
        Some(target)
    }
}

/// Drivers hand out memory lazily, so asking for too much would only show when the machine starts to swap.
fn check_memory(gpu: &Gpu, plan: &Plan, scope: &dyn Scope) -> Result<()> {
    // Whatever is too large by itself is never allocated, and gets an error of its own.
    let (limits, mut bytes) = (gpu.device.limits(), 0);
    for desc in plan.targets.values() {
        let description = describe(desc, scope);
        if description.check(&limits).is_ok() {
            bytes += description.bytes() * if desc.has_feedback { 2 } else { 1 };
        }
    }
    let buffers = plan.buffers.values().map(|buffer| buffer.bytes(scope));
    bytes += buffers.filter(|&size| size <= buffer_limit(&limits)).sum::<u64>();
    let (needed, limit) = (bytes as f64 / f64::from(1 << 30), gpu.options.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT));
    if needed <= limit {
        return Ok(());
    }
    let message = format!("the render targets and buffers need {needed:.1} GiB, beyond the limit of {limit} GiB");
    Err(Error::new(message).hint("use smaller sizes or formats, or raise the limit with `--memory-limit GIB`"))
}

fn buffer_limit(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}

fn storage_buffer(gpu: &Gpu, size: u64) -> Result<wgpu::Buffer> {
    gpu.with_error_scope(|| gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST))
}

/// The copy is made in `spare` if that has the right size.
pub(super) fn duplicate_buffer(
    gpu: &Gpu,
    buffer: &wgpu::Buffer,
    spare: Option<wgpu::Buffer>,
    encoder: &mut Encoder,
) -> Result<wgpu::Buffer> {
    let spare = spare.filter(|spare| spare.size() == buffer.size());
    let copy = spare.map_or_else(|| storage_buffer(gpu, buffer.size()), Ok)?;
    copy_buffer(buffer, &copy, encoder);
    Ok(copy)
}

/// Copies as much as fits.
pub(super) fn copy_buffer(from: &wgpu::Buffer, to: &wgpu::Buffer, encoder: &mut Encoder) {
    encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size().min(to.size()));
}

fn describe(desc: &TargetDesc, scope: &dyn Scope) -> TextureDesc {
    let format = desc.format.0;
    let mut usage = TextureUsages::empty();
    usage.set(TextureUsages::RENDER_ATTACHMENT, desc.is_drawn);
    usage.set(TextureUsages::STORAGE_BINDING, desc.is_stored);
    TextureDesc { has_mipmaps: desc.has_mipmaps, usage, ..TextureDesc::new(desc.extent(scope), desc.shape, format) }
}
