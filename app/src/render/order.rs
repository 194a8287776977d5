//! Pipelines that are described at once and made later, since the driver can take seconds over one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::pipeline::{self, Pipeline};
use super::{Gpu, soft_filter};
use crate::fault::{Fault, Result, contain};
use crate::plan::{Plan, program};

/// Pipelines that no graph holds any more are kept for going back to, up to this many or twice the last build's.
const SPARES: usize = 20;

/// All that a pipeline is made from.
pub(super) struct Blueprint {
    pub plan: Arc<Plan>,
    pub step: usize,
    /// It is for the twin of the step's program.
    pub is_live: bool,
    pub layout: wgpu::PipelineLayout,
    /// The textures that the shader has to filter itself.
    pub unfiltered: Vec<String>,
}

impl Blueprint {
    fn make(&self, gpu: &Gpu) -> Result<Pipeline> {
        let step = &self.plan.steps[self.step];
        let wgsl = step.program.live.as_ref().filter(|_| self.is_live).map_or(&step.program.wgsl, |live| &live.wgsl);
        let made = soft_filter::rewrite(wgsl, &self.unfiltered)
            .and_then(|wgsl| pipeline::create(gpu, &self.plan, step, &wgsl, &self.layout));
        // wgpu validates the WGSL anyway, so whose fault it is need only be asked when it refuses.
        made.map_err(|fault| program::validate(&step.program).err().unwrap_or(fault).at(step.origin()))
    }
}

/// A pipeline that may not have been made yet. Clones share it.
#[derive(Clone)]
pub(crate) struct Order(Arc<Progress>);

struct Progress {
    /// Until work begins.
    blueprint: Mutex<Option<Blueprint>>,
    outcome: OnceLock<Result<Pipeline>>,
    is_live: bool,
}

impl Order {
    fn new(blueprint: Blueprint) -> Self {
        let is_live = blueprint.is_live;
        Self(Arc::new(Progress { blueprint: Mutex::new(Some(blueprint)), outcome: OnceLock::new(), is_live }))
    }

    /// Makes it, or waits for the thread that is doing so.
    pub(crate) fn fulfil(&self, gpu: &Gpu) {
        self.0.outcome.get_or_init(|| {
            let blueprint = self.0.blueprint.lock().unwrap_or_else(PoisonError::into_inner).take();
            contain(|| blueprint.expect("only the first caller gets here").make(gpu)).flatten()
        });
    }

    /// As if the driver took until `work` is done.
    #[cfg(test)]
    pub(crate) fn while_stuck<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.0.blueprint.lock();
        work()
    }

    pub(crate) fn is_live(&self) -> bool {
        self.0.is_live
    }

    fn is_begun(&self) -> bool {
        self.0.blueprint.lock().unwrap_or_else(PoisonError::into_inner).is_none()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.0.outcome.get().is_some()
    }

    fn pipeline(&self) -> Option<&Pipeline> {
        self.0.outcome.get()?.as_ref().ok()
    }

    fn fault(&self) -> Option<&Fault> {
        self.0.outcome.get()?.as_ref().err()
    }
}

impl PartialEq for Order {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The two pipelines of a step. They fit the same bind groups and draw the same, so either may run any frame.
pub(super) struct Pipelines {
    /// The driver has seen the numbers, so this one is faster.
    pub constant: Order,
    /// It reads the numbers from a buffer, and so lasts through edits of them.
    pub live: Option<Order>,
    /// An earlier build had the same code with other numbers, so more such edits are likely.
    pub is_retuned: bool,
}

impl Pipelines {
    pub(super) fn best(&self) -> Option<&Pipeline> {
        self.constant.pipeline().or_else(|| self.live.as_ref()?.pipeline())
    }

    /// What has to be made before the step can run.
    pub(super) fn awaited(&self) -> Option<&Order> {
        let live =
            self.live.as_ref().filter(|live| self.is_retuned && !live.is_finished() && !self.constant.is_begun());
        (self.best().is_none() && !self.constant.is_finished()).then(|| live.unwrap_or(&self.constant))
    }

    /// Why the step will never run.
    pub(super) fn fault(&self) -> Option<&Fault> {
        self.constant.fault().filter(|_| self.best().is_none())
    }

    pub(super) fn unbegun(&self) -> impl Iterator<Item = &Order> {
        self.live.iter().chain([&self.constant]).filter(|order| !order.is_begun())
    }
}

/// Orders by a digest of their blueprint, each with the last build that used it.
#[derive(Default)]
pub(super) struct Shelf {
    orders: HashMap<u64, (Order, u64)>,
    build: u64,
}

impl Shelf {
    pub(super) fn has(&self, recipe: u64) -> bool {
        self.orders.contains_key(&recipe)
    }

    pub(super) fn order(&mut self, recipe: u64, blueprint: impl FnOnce() -> Blueprint) -> Order {
        let (order, used) = self.orders.entry(recipe).or_insert_with(|| (Order::new(blueprint()), 0));
        *used = self.build;
        order.clone()
    }

    /// Starts a build. A failure is not kept, as its cause may pass and its place may move.
    pub(super) fn advance(&mut self) {
        let is_held = |order: &Order| Arc::strong_count(&order.0) > 1;
        self.orders.retain(|_, (order, _)| order.pipeline().is_some() || is_held(order) && !order.is_finished());
        let spares = self.orders.iter().filter(|(_, (order, used))| *used < self.build && !is_held(order));
        let mut spares: Vec<_> = spares.map(|(&recipe, &(_, used))| (std::cmp::Reverse(used), recipe)).collect();
        spares.sort_unstable();
        let most = SPARES.max(2 * self.orders.values().filter(|(_, used)| *used == self.build).count());
        spares.iter().skip(most).for_each(|(_, recipe)| _ = self.orders.remove(recipe));
        self.build += 1;
    }
}
