//! The time that the GPU spends on each pass, from timestamp queries.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages, CommandEncoder};

use super::gpu::Gpu;
use super::readback::Readback;

const STAMP_BYTES: u64 = wgpu::QUERY_SIZE as u64;

pub struct Timer {
    passes: usize,
    /// Query sets that no slice is using.
    spare: Vec<Queries>,
    slices: VecDeque<Slice>,
    /// The milliseconds so far of each pass. `None` unless this timer has seen the frame from its start.
    frame: Option<Vec<f64>>,
    finished_frames: Vec<Vec<f64>>,
}

/// A pair of timestamps for each pass of one slice.
pub(super) struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

/// A slice of a frame whose timestamps have not been read yet.
struct Slice {
    queries: Queries,
    passes: Vec<usize>,
    /// Set when the GPU has run the slice. Metal gives mostly zeros for timestamps that are resolved any sooner.
    has_run: Arc<OnceLock<()>>,
    readback: Option<Readback>,
    begins_frame: bool,
    ends_frame: bool,
}

/// The queries to write when a pass begins and ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamps<'a> {
    set: Option<&'a wgpu::QuerySet>,
    begin: Option<u32>,
    end: Option<u32>,
}

impl Timer {
    /// For a plan of so many passes. `None` if the adapter cannot time them.
    pub fn new(gpu: &Gpu, passes: usize) -> Option<Self> {
        let fits = (1..=wgpu::QUERY_SET_MAX_QUERIES as usize).contains(&(2 * passes));
        if !gpu.has_timestamps() || !fits {
            return None;
        }
        Some(Self { passes, spare: Vec::new(), slices: VecDeque::new(), frame: None, finished_frames: Vec::new() })
    }

    pub(super) fn begin_slice(&mut self, gpu: &Gpu) -> Queries {
        // Reading earlier slices frees their query sets, of which Metal allows only a few.
        self.read_slices(gpu);
        self.spare.pop().unwrap_or_else(|| Queries::new(gpu, self.passes))
    }

    /// Call this after submitting a slice that writes a pair of timestamps for each of `passes`.
    pub(super) fn end_slice(&mut self, gpu: &Gpu, queries: Queries, passes: Vec<usize>, ends: [bool; 2]) {
        let has_run = Arc::new(OnceLock::new());
        let signal = Arc::clone(&has_run);
        gpu.queue.on_submitted_work_done(move || _ = signal.set(()));
        let [begins_frame, ends_frame] = ends;
        self.slices.push_back(Slice { queries, passes, has_run, readback: None, begins_frame, ends_frame });
    }

    pub fn is_waiting(&self) -> bool {
        !self.slices.is_empty() || !self.finished_frames.is_empty()
    }

    /// The milliseconds of each pass, for each frame whose timestamps have arrived since the last call.
    pub fn collect(&mut self, gpu: &Gpu) -> Vec<Vec<f64>> {
        self.read_slices(gpu);
        std::mem::take(&mut self.finished_frames)
    }

    fn read_slices(&mut self, gpu: &Gpu) {
        // A failure here is a lost device, which its own callback reports.
        _ = gpu.poll(wgpu::PollType::Poll);
        for slice in &mut self.slices {
            if slice.readback.is_none() && !slice.passes.is_empty() && slice.has_run.get().is_some() {
                slice.readback = Some(slice.queries.resolve(gpu, slice.passes.len()));
            }
        }
        let tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-6;
        let has_arrived = |slice: &mut Slice| {
            slice.passes.is_empty() || slice.readback.as_ref().is_some_and(|readback| readback.has_arrived(gpu))
        };
        while let Some(slice) = self.slices.pop_front_if(has_arrived) {
            self.spare.push(slice.queries);
            if slice.begins_frame {
                self.frame = Some(vec![0.0; self.passes]);
            }
            let Some(frame) = &mut self.frame else { continue };
            let stamps: Vec<[u64; 2]> = slice.readback.and_then(Readback::read).unwrap_or_default();
            for (pass, [begin, end]) in slice.passes.into_iter().zip(stamps) {
                // Metal may still leave a timestamp at zero, or give a pair in the wrong order.
                if begin > 0 {
                    frame[pass] += end.saturating_sub(begin) as f64 * tick;
                }
            }
            if slice.ends_frame {
                self.finished_frames.extend(self.frame.take());
            }
        }
    }
}

impl Queries {
    fn new(gpu: &Gpu, pairs: usize) -> Self {
        let count = 2 * pairs as u32;
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        Self {
            set: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer(u64::from(count) * STAMP_BYTES, usage),
        }
    }

    pub(super) fn pair(&self, index: usize) -> Stamps<'_> {
        Stamps { set: Some(&self.set), begin: Some(2 * index as u32), end: Some(2 * index as u32 + 1) }
    }

    fn resolve(&self, gpu: &Gpu, pairs: usize) -> Readback {
        let (count, mut encoder) = (2 * pairs as u32, gpu.encoder());
        let size = u64::from(count) * STAMP_BYTES;
        let fill = |encoder: &mut CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.resolve_query_set(&self.set, 0..count, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, buffer, 0, size);
        };
        let readback = Readback::new(gpu, size, &mut encoder, fill);
        encoder.submit();
        readback
    }
}

impl<'a> Stamps<'a> {
    /// The timestamps for one of several passes that are timed together.
    pub(super) fn only(self, is_first: bool, is_last: bool) -> Self {
        let (begin, end) = (if is_first { self.begin } else { None }, if is_last { self.end } else { None });
        Self { set: begin.or(end).and(self.set), begin, end }
    }

    pub(super) fn for_render_pass(self) -> Option<wgpu::RenderPassTimestampWrites<'a>> {
        self.set.map(|query_set| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: self.begin,
            end_of_pass_write_index: self.end,
        })
    }

    pub(super) fn for_compute_pass(self) -> Option<wgpu::ComputePassTimestampWrites<'a>> {
        self.set.map(|query_set| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: self.begin,
            end_of_pass_write_index: self.end,
        })
    }
}
