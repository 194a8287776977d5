//! What shaders report to the CPU: that a loop ran out of budget, and the traces of debug views.

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::Geometry;
use shadepad_sketch::plan::LinkedPass;
use shaderc_core::inspect::{Aim, Trace};
use shaderc_core::reflect::Block;
use wgpu::BufferUsages;

use super::encoder::Encoder;
use super::gpu::Gpu;
use super::readback::Readback;

#[derive(Default)]
pub struct Reports {
    /// The traces that have arrived since the last poll, each with the index of its pass.
    pub traces: Vec<(usize, Trace)>,
    /// The error for a loop that ran out of budget. It stays until a frame has run without one.
    pub runaway: Option<Error>,
    /// More reports are still being read back.
    pub is_waiting: bool,
}

impl Reports {
    /// Fails if a loop has run out of budget.
    pub fn check(self) -> Result<()> {
        self.runaway.map_or(Ok(()), Err)
    }
}

/// The buffers that the compiler has added to one pass's program.
pub(super) struct Reporter {
    loops: Option<ReportBuffer>,
    trace: Option<ReportBuffer>,
    runaway: Option<Error>,
}

/// A buffer that is copied out after frames, as often as it can be without waiting.
struct ReportBuffer {
    buffer: wgpu::Buffer,
    readback: Readback,
    /// A frame has been drawn since the last copy was asked for.
    is_stale: bool,
}

impl Reporter {
    pub(super) fn new(gpu: &Gpu, pass: &LinkedPass) -> Self {
        let block = |name: &str| pass.program.reflection.blocks.iter().find(|block| block.used && block.name == name);
        let trace = block(Block::TRACE).and(pass.program.instruments());
        Self {
            loops: block(Block::LOOPS).map(|block| ReportBuffer::new(gpu, block.size.into())),
            trace: trace.map(|instruments| ReportBuffer::new(gpu, instruments.buffer_size() as u64)),
            runaway: None,
        }
    }

    pub(super) fn buffer(&self, block: &str) -> Option<&wgpu::Buffer> {
        let report = match block {
            Block::LOOPS => self.loops.as_ref(),
            Block::TRACE => self.trace.as_ref(),
            _ => None,
        };
        report.map(|report| &report.buffer)
    }

    pub(super) fn has_budget(&self) -> bool {
        self.loops.is_some()
    }

    /// Call this before the pass runs, with the size of its target. Returns the trace buffer, if there is one, and the
    /// offset from which the caller must clear it.
    pub(super) fn begin(
        &mut self,
        gpu: &Gpu,
        pass: &LinkedPass,
        mut aim: Aim,
        [width, height, _]: [u32; 3],
    ) -> Option<(wgpu::Buffer, u64)> {
        // This many samples keep a loop's count within 32 bits, at up to 65,536 iterations a pixel.
        const SAMPLES_EACH_WAY: u32 = 256;
        for report in self.loops.iter_mut().chain(&mut self.trace) {
            report.is_stale = true;
        }
        aim.may_overlap = pass.desc.draw().is_some_and(|draw| draw.geometry != Geometry::Fullscreen);
        aim.skip = width.max(height).saturating_sub(1) / SAMPLES_EACH_WAY;
        let (report, header) = (self.trace.as_ref()?, pass.program.instruments()?.header(&aim));
        gpu.queue.write_buffer(&report.buffer, 0, &header);
        Some((report.buffer.clone(), header.len() as u64))
    }

    /// Restores the loops' budget. After one has run out, every invocation leaves its loops at once until this is
    /// called.
    pub(super) fn reset_budget(&self, gpu: &Gpu) {
        if let Some(loops) = &self.loops {
            gpu.queue.write_buffer(&loops.buffer, 0, &[0; 4]);
        }
    }

    /// Collects what has arrived. Given an `encoder`, which the caller has only between frames, it also requests more.
    pub(super) fn poll(
        &mut self,
        gpu: &Gpu,
        (index, pass): (usize, &LinkedPass),
        mut encoder: Option<&mut Option<Encoder>>,
        reports: &mut Reports,
    ) {
        if let Some(loops) = &mut self.loops
            && let Some(words) = loops.readback.take::<u32>(gpu)
        {
            self.runaway = words.first().and_then(|&word| runaway(pass, word));
            if self.runaway.is_some() {
                // Any frame since the copy began with the budget spent, and has nothing to add.
                loops.is_stale = false;
                self.reset_budget(gpu);
            }
        }
        let bytes = self.trace.as_mut().and_then(|trace| trace.readback.take::<u8>(gpu));
        reports.traces.extend(bytes.zip(pass.program.instruments()).map(|(bytes, it)| (index, it.read(&bytes))));
        // A debug view runs out of budget only where its pass does, which reports it.
        if reports.runaway.is_none() && pass.debug_view.is_none() {
            reports.runaway.clone_from(&self.runaway);
        }

        for report in self.loops.iter_mut().chain(&mut self.trace) {
            if report.is_stale
                && !report.readback.is_pending()
                && let Some(encoder) = encoder.as_deref_mut()
            {
                let (encoder, source) = (encoder.get_or_insert_with(|| gpu.encoder()), &report.buffer);
                report.readback.request(encoder, |encoder, to| encoder.copy_buffer_to_buffer(source, 0, to, 0, None));
                report.is_stale = false;
            }
            reports.is_waiting |= report.is_stale || report.readback.is_pending();
        }
    }
}

impl ReportBuffer {
    fn new(gpu: &Gpu, size: u64) -> Self {
        let buffer = gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        Self { buffer, readback: Readback::idle(gpu, size), is_stale: false }
    }
}

fn runaway(pass: &LinkedPass, word: u32) -> Option<Error> {
    let budget = match pass.desc.options.loop_budget?.turns {
        Some(iterations) => format!("the budget of {iterations} iterations"),
        None => "its budget".into(),
    };
    let error = Error::new(format!("this loop seems endless: it was stopped when it ran out of {budget}"));
    let place = pass.program.exhausted_loop(word).cloned().or_else(|| pass.origin());
    (word != 0).then(|| error.at(place).hint("if it does end, allow it more iterations with `--loop-budget N`"))
}
