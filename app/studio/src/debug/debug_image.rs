//! A debug image: a value, a cost or the origins of NaNs for every pixel, and the colours that it is shown in.

use std::mem::discriminant;

use egui::Color32;
use shadepad_engine::player::Player;
use shadepad_engine::render::{Channel, DisplayOptions, ImageStats, ImageStatsReader, Survey, TexelKind};
use shadepad_sketch::model::DebugView;
use shadepad_sketch::plan::{LinkedPass, Plan};
use shaderc_core::inspect::{Question, UNREACHED, Variable};

use super::trace_result::{TraceResult, sites};
use crate::viewport::{DebugLayer, MARKS};

/// Each colour ramp grows lighter all the way, so that it can be read without its hues.
const COOL: [u32; 6] = [0x1b1140, 0x33438f, 0x247fa0, 0x35b48a, 0xa5d952, 0xfdf3a0];
const HEAT: [u32; 6] = [0x08061a, 0x47156b, 0x9c2a68, 0xe0523a, 0xf9a12b, 0xfdf6c0];
/// The fraction of the values that may lie beyond each end of an automatic range.
const OUTLIERS: f32 = 0.01;
pub(super) const COMPONENTS: [(Channel, &str); 4] =
    [(Channel::Red, "x"), (Channel::Green, "y"), (Channel::Blue, "z"), (Channel::Alpha, "w")];
pub(super) const MEASURES: [(Channel, &str); 2] =
    [(Channel::Red, "Loop iterations"), (Channel::Green, "Texture reads")];

pub(super) struct DebugImage {
    pub question: Question,
    pass: String,
    /// A component of a value, or a measure of cost.
    pub channel: Channel,
    /// For a value in a loop, the iteration that is shown, from 0. `None` is the last.
    pub time: Option<u32>,
    pub range: [f32; 2],
    /// The user has fixed the range, so it no longer adapts to the values.
    pub is_locked: bool,
    pub latest: Option<ImageStats>,
    /// A pixel where a NaN or an infinity arises.
    pub example: Option<[u32; 2]>,
    pub trace_result: Option<TraceResult>,
    stats_reader: Option<ImageStatsReader>,
    /// The number of the frame whose statistics were last requested.
    stats_frame: Option<u64>,
}

impl DebugImage {
    pub(super) fn new(question: Question) -> Self {
        let channel = if question == Question::Cost { Channel::Red } else { Channel::Rgb };
        Self {
            question,
            pass: String::new(),
            channel,
            time: None,
            range: [0.0, 1.0],
            is_locked: false,
            latest: None,
            example: None,
            trace_result: None,
            stats_reader: None,
            stats_frame: None,
        }
    }

    /// Whether a debug view is this one, apart from its place in the text, which moves with each edit.
    pub(super) fn is_like(&self, debug_view: &DebugView) -> bool {
        debug_view.pass == self.pass && discriminant(&debug_view.question) == discriminant(&self.question)
    }

    /// Switches to a pass, and drops the results of any other.
    pub(super) fn switch_to(&mut self, pass: &str) {
        if self.pass != pass {
            let Self { channel, time, range, is_locked, .. } = *self;
            *self = Self { pass: pass.into(), channel, time, range, is_locked, ..Self::new(self.question.clone()) };
        }
    }

    /// The debug view's pass, or `None` until a build has it.
    pub(super) fn pass<'a>(&self, plan: &'a Plan) -> Option<&'a LinkedPass> {
        plan.all_passes.iter().find(|pass| pass.debug_view.as_ref().is_some_and(|debug_view| self.is_like(debug_view)))
    }

    /// The value that is shown.
    pub(super) fn variable<'a>(&self, plan: &'a Plan) -> Option<&'a Variable> {
        let Question::Value { .. } = self.question else { return None };
        sites(self.pass(plan)?).first()?.variables.first()
    }

    /// How many of the channels hold a result.
    pub(super) fn width(&self, plan: &Plan) -> usize {
        let of_vector = |variable: &Variable| variable.ty.split_once("vec")?.1.parse().ok();
        if self.question == Question::Cost {
            MEASURES.len()
        } else {
            self.variable(plan).and_then(of_vector).unwrap_or(1)
        }
    }

    pub(super) fn display(&self, plan: &Plan) -> DisplayOptions {
        let channel = match self.channel {
            _ if self.width(plan) == 1 => Channel::Red,
            channel if channel as usize > self.width(plan) => Channel::Rgb,
            channel => channel,
        };
        let (texel_kind, ramp) = match self.question {
            Question::NonFinite => (TexelKind::Origins, COOL),
            Question::Cost => (TexelKind::Plain, HEAT),
            _ => (TexelKind::Value, COOL),
        };
        let ramp = (channel != Channel::Rgb).then(|| ramp.map(|rgb| (rgb << 8 | 0xff).to_be_bytes()));
        let marks = Some(MARKS.map(|(_, color): (_, Color32)| color.to_array()));
        DisplayOptions { channel, exposure: 0.0, range: self.range, marks, ramp, texel_kind, checkerboard: None }
    }

    pub(super) fn debug_layer(&self, plan: &Plan) -> Option<DebugLayer> {
        let names: &[_] = match self.question {
            Question::NonFinite => &[],
            Question::Cost => &MEASURES,
            _ => self.variable(plan).map(|_| &COMPONENTS[..self.width(plan)])?,
        };
        let name = |(_, name): &(_, &'static str)| if names.len() == 1 { "=" } else { *name };
        let target = self.pass(plan)?.writes.first()?.clone();
        Some(DebugLayer { target, display: self.display(plan), channels: names.iter().map(name).collect() })
    }

    /// Updates the range and the example pixel from the latest frame. Says whether there is more to show.
    pub(super) fn update_stats(&mut self, plan: &Plan, player: &Player) -> bool {
        let Some(target) = self.pass(plan).and_then(|pass| pass.writes.first()) else { return false };
        let (gpu, frame) = (&player.gpu, player.renderer.frames_drawn());
        let survey = if self.question == Question::NonFinite { Survey::Origins } else { Survey::Samples };
        let stats_reader = self.stats_reader.get_or_insert_with(|| ImageStatsReader::new(gpu, survey));
        let arrived = stats_reader.collect(gpu);
        // A trace is the sign that the target holds this debug view's result, and not that of an earlier one.
        if !stats_reader.is_waiting()
            && self.trace_result.is_some()
            && self.stats_frame != Some(frame)
            && let Some(texture) = player.renderer.target(target)
        {
            stats_reader.request(gpu, texture);
            self.stats_frame = Some(frame);
        }
        let (is_busy, before) = (arrived.is_some() || stats_reader.is_waiting(), (self.range, self.example));
        self.latest = arrived.or(self.latest.take());
        self.fit(plan);
        is_busy || before != (self.range, self.example)
    }

    fn fit(&mut self, plan: &Plan) {
        let Some(stats) = &self.latest else { return };
        // The example pixel stays for as long as a NaN or an infinity arises there.
        if self.example.is_none()
            || self.trace_result.as_ref().is_none_or(|trace_result| trace_result.trace.hits.is_empty())
        {
            self.example = stats.example;
        }
        let channels = match self.display(plan).channel {
            Channel::Rgb => 0..self.width(plan).min(3),
            single => single as usize - 1..single as usize,
        };
        let reached = stats.samples.iter().filter(|sample| sample[0] != UNREACHED);
        let values = reached.flat_map(|sample| &sample[channels.clone()]).copied().filter(|value| value.is_finite());
        if !self.is_locked
            && let Some([low, high]) = range_without_outliers(values.collect())
        {
            self.range =
                if self.question == Question::Cost { [0.0, high.ceil().max(1.0)] } else { round_range(low, high) };
        }
    }
}

/// The range of all values but the outliers. If the rest are all alike, the outliers are what there is to see.
fn range_without_outliers(mut values: Vec<f32>) -> Option<[f32; 2]> {
    let last = values.len().checked_sub(1)?;
    let skipped = (OUTLIERS * last as f32) as usize;
    let mut ranked = |ranks: [usize; 2]| ranks.map(|rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1);
    let [low, high] = ranked([skipped, last - skipped]);
    Some(if low < high { [low, high] } else { ranked([0, last]) })
}

/// Widens a range to round figures, which keeps it still while the values move a little.
fn round_range(low: f32, high: f32) -> [f32; 2] {
    let [low, high] =
        if low < high { [low, high] } else { [low.min(0.0), high.max(f32::from(high >= 0.0))] }.map(f64::from);
    let unit = 10_f64.powf(((high - low) / 4.0).log10().floor());
    // The slack is for values such as 0.2, whose float lies a little above it.
    let [low, high] = [(low / unit + 1e-4).floor(), (high / unit - 1e-4).ceil()];
    [low, high].map(|units| ((units * unit) as f32).clamp(f32::MIN, f32::MAX) + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_leaves_out_outliers_unless_they_are_all_there_is() {
        let ramp = (0..1000_u16).map(f32::from);
        assert_eq!(range_without_outliers(ramp.chain([1e30, -1e30]).collect()), Some([9.0, 990.0]));
        assert_eq!(range_without_outliers([0.0; 1000].into_iter().chain([7.0]).collect()), Some([0.0, 7.0]));
        assert_eq!(range_without_outliers(Vec::new()), None);
    }

    #[test]
    fn a_range_has_round_ends_and_is_never_empty() {
        let ranges =
            [(0.012, 0.987), (-3.3, 41.0), (100.213, 100.277), (0.0, 0.0), (0.5, 0.5), (-2.0, -2.0), (0.0, 0.2)];
        let wanted = [[0.0, 1.0], [-10.0, 50.0], [100.21, 100.28], [0.0, 1.0], [0.0, 1.0], [-2.0, 0.0], [0.0, 0.2]];
        assert_eq!(ranges.map(|(low, high)| round_range(low, high)), wanted);
        assert!(round_range(f32::MIN, f32::MAX).iter().all(|end| end.is_finite()));
    }
}
