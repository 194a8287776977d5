//! The GPU time of each pass over the latest frames, and its plot.

use std::collections::VecDeque;

use egui::ecolor::Hsva;
use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridMark, HoverPosition, Line, Plot, PlotPoints};
use shadepad_engine::player::Player;
use shadepad_engine::render::Timer;
use shadepad_sketch::plan::{LinkedPass, Plan, is_user_defined};

use crate::theme;
use crate::widgets::{named, note};

const KEPT_FRAMES: usize = 120;
/// A time that is shown is the mean of the latest frames, up to this many of them and this many milliseconds in all.
const MEAN_FRAMES: usize = 30;
const MEAN_MILLISECONDS: f64 = 400.0;
const PLOT_HEIGHT: f32 = 84.0;

#[derive(Default)]
pub(super) struct Timings {
    /// The passes that `frames` is about.
    names: Vec<String>,
    /// The milliseconds of each pass, with the newest frame first.
    frames: VecDeque<Vec<f64>>,
    /// Passes are timed only while the tab is shown.
    is_shown: bool,
}

impl Timings {
    /// The times of earlier builds stay while the passes are the same, which shows what an edit has gained.
    pub(super) fn sync_with_build(&mut self, plan: &Plan) {
        if plan.passes().iter().map(label).ne(self.names.iter().map(String::as_str)) {
            self.names = plan.passes().iter().map(|pass| label(pass).into()).collect();
            self.frames.clear();
        }
    }

    /// Call this before a frame. Says whether a paused frame should be redrawn so that it can be timed.
    pub(super) fn prepare(&mut self, player: &mut Player) -> bool {
        let had_timer = player.renderer.timer.is_some();
        if !std::mem::take(&mut self.is_shown) {
            player.renderer.timer = None;
        } else if !had_timer {
            player.renderer.timer = player.plan().and_then(|plan| Timer::new(&player.gpu, plan.all_passes.len()));
        }
        player.renderer.timer.is_some() && !had_timer
    }

    /// Takes in the times that have arrived. Says whether there is more to show.
    pub(super) fn collect(&mut self, player: &mut Player) -> bool {
        let Some(timer) = player.renderer.timer.as_mut().filter(|timer| timer.is_waiting()) else { return false };
        for mut frame in timer.collect(&player.gpu) {
            // Debug views are no part of the sketch.
            frame.truncate(self.names.len());
            self.frames.push_front(frame);
        }
        self.frames.truncate(KEPT_FRAMES);
        true
    }

    /// The mean time of some passes, or else of all together.
    pub(super) fn text(&self, passes: Option<&[usize]>) -> Option<String> {
        let (mut total, mut own, mut count) = (0.0, 0.0, 0.0);
        for frame in self.frames.iter().take(MEAN_FRAMES) {
            let whole: f64 = frame.iter().sum();
            total += whole;
            own += passes.map_or(whole, |passes| passes.iter().map(|&pass| frame[pass]).sum());
            count += 1.0;
            if total > MEAN_MILLISECONDS {
                break;
            }
        }
        (count > 0.0).then(|| milliseconds(own / count))
    }

    pub(super) fn plot(&mut self, ui: &mut Ui, can_time: bool) {
        self.is_shown = true;
        if !can_time {
            ui.label(note("This graphics adapter has no timestamps, so passes cannot be timed."));
            return;
        }
        let top = round_up(self.frames.iter().flatten().copied().fold(1e-3, f64::max));
        let marks = move |_| [0.0, top / 2.0, top].map(|value| GridMark { value, step_size: top / 2.0 }).into();
        let figure = |mark: GridMark, _: &_| (mark.value as f32).to_string();
        let axis = AxisHints::new_y().min_thickness(30.0).label_spacing(1.0..=2.0).formatter(figure);
        let plot = Plot::new("timings")
            .height(PLOT_HEIGHT)
            .custom_y_axes(vec![axis])
            .y_grid_spacer(marks)
            .show_axes([false, true])
            .show_grid([false, true])
            .grid_color(theme::DIM)
            .show_crosshair(false)
            .allow_zoom(false)
            .allow_drag(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .set_margin_fraction(egui::vec2(0.0, 0.12))
            .include_y(0.0)
            .include_y(top)
            .include_x(0.0)
            .include_x(1.0 - self.frames.len().max(10) as f64);
        let label = |hover: &HoverPosition| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}: {}", milliseconds(position.y)))
            }
            HoverPosition::Elsewhere { .. } => None,
        };
        let small = egui::TextStyle::Small.resolve(ui.style());
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, small);
        let shown = plot.label_formatter(label).show(ui, |plot| {
            for (pass, name) in self.names.iter().enumerate() {
                let points = self.frames.iter().zip(0..).map(|(frame, age)| [-f64::from(age), frame[pass]]);
                plot.line(Line::new(name, points.collect::<PlotPoints>()).color(color(pass)).width(1.5));
            }
        });
        named(shown.response, "Milliseconds for each pass, over the latest frames");
    }
}

/// The names of the passes that a dialect adds mean nothing to the user.
fn label(pass: &LinkedPass) -> &str {
    if is_user_defined(&pass.desc.name) { &pass.desc.name } else { "A built-in pass" }
}

/// The accent, with its hue turned by the golden angle for each further pass.
pub(super) fn color(pass: usize) -> Color32 {
    let accent = Hsva::from(theme::ACCENT);
    Hsva { h: (accent.h + 0.382 * pass as f32).fract(), ..accent }.into()
}

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_up(value: f64) -> f64 {
    let unit = 10_f64.powf(value.log10().floor());
    unit * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * unit >= value).unwrap_or(10.0)
}

fn milliseconds(time: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].into_iter().take_while(|&bound| time < bound).count();
    format!("{time:.decimals$} ms")
}
