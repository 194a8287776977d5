//! Collects what shaders tell the host.

use std::time::{Duration, Instant};

use shadepad_sketch::error::Result;

use super::Player;
use super::feeds::Feeds;
use crate::render::{Reports, log_driver_time};

/// A sample shares the queue with the window.
const SAMPLE_SLICE: Duration = Duration::from_millis(20);

impl Player {
    /// Never waits.
    pub fn poll_reports(&mut self) -> Reports {
        self.graph.as_mut().map(|graph| graph.poll_reports(&self.gpu, !self.is_torn)).unwrap_or_default()
    }

    /// Waits for all frames so far, which must be complete.
    pub fn await_reports(&mut self) -> Result<Reports> {
        let mut traces = Vec::new();
        loop {
            let mut reports = self.poll_reports();
            traces.append(&mut reports.traces);
            self.gpu.finish()?;
            if !reports.is_waiting || self.is_torn {
                return Ok(Reports { traces, ..reports });
            }
        }
    }

    /// Draws a few pixels in the middle of each pass, at its true size, and waits for them. If even those are slow,
    /// it stops early.
    pub fn sample(&mut self) -> Result<Reports> {
        self.read_media(false);
        let Some(graph) = &mut self.graph else { return Ok(Reports::default()) };
        let (gpu, plan, mut encoder) = (&self.gpu, std::sync::Arc::clone(&graph.plan), self.gpu.encoder());
        let feeds = Feeds { state: &self.state, plan: &plan };
        // Its errors will be told by the first real frame.
        let mut errors = graph.prepare(gpu, &mut self.store, &feeds, &mut encoder);
        let mut job = graph.record(gpu, &mut self.store, &feeds, true, &mut errors);
        let began = Instant::now();
        encoder.submit();
        while !job.rest().is_empty() && self.pacer.forecast(&job).is_none() {
            self.pacer.run(gpu, &mut job, SAMPLE_SLICE, None)?;
        }
        self.await_reports().inspect(|_| log_driver_time(began.elapsed(), "a few pixels"))
    }
}
