//! A control's modulators: the menu that adds one, and the plot and the fields below the control.

use std::sync::{Arc, Mutex, PoisonError};

use egui::collapsing_header::CollapsingState;
use egui::{Align2, ComboBox, DragValue, Rect, Role, Sense, Shape, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2};
use shadepad_engine::Engine;
use shadepad_engine::audio::Analyser;
use shadepad_engine::player::Player;
use shadepad_sketch::plan::Control;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::modulation::{AUDIO_RATE, Period, Source};
use shadepad_sketch::timeline::{Modulator, track_name};

use crate::command::{Command, timeline};
use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{Icon, choices, icon_button, named, note, row, short};

/// The numbers of a longer array can be modulated in the values file.
const MAX_NUMBERS: usize = 16;
const PLOT_POINTS: u16 = 96;
/// The seconds of the past that the plot of an audio source shows.
const PLOT_SECONDS: f64 = 3.0;
const BASS: [f64; 2] = [20.0, 250.0];
const BANDS: [([f64; 2], &str); 3] = [(BASS, "Bass"), ([250.0, 4000.0], "Mids"), ([4000.0, 20_000.0], "Treble")];

fn title(source: Source) -> &'static str {
    match source {
        Source::Sine => "Sine",
        Source::Triangle => "Triangle",
        Source::Saw => "Saw",
        Source::Square => "Square",
        Source::Noise => "Noise",
        Source::Pulse => "Pulse",
        Source::Level => "Audio level",
        Source::Band => "Audio band",
        Source::Onset => "Audio onsets",
    }
}

/// The names that a control's modulators may have: its own, and those of its numbers. Each comes with a number's index.
fn names(control: &Control) -> impl Iterator<Item = (String, usize)> {
    let count = if control.default.len() > 1 { control.default.len().min(MAX_NUMBERS) } else { 0 };
    [(control.name.clone(), 0)].into_iter().chain((0..count).map(|index| (track_name(control, index), index)))
}

/// A modulator whose effect is plain to see at once.
fn first_modulator(source: Source, control: &Control, index: usize, seed: u32) -> Modulator {
    let [low, high] = control.reach(index);
    let depth = if control.is_choice() { 1.0 } else { (high - low).abs().min(f32::MAX.into()) / 4.0 };
    let plain = Modulator { depth, ..Modulator::new(source) };
    match source {
        Source::Pulse => plain,
        Source::Noise => Modulator { seed, ..plain },
        Source::Level => Modulator { depth: 2.0 * depth, release: 0.3, ..plain },
        Source::Band => Modulator { depth: 2.0 * depth, release: 0.3, band: BASS, ..plain },
        Source::Onset => Modulator { release: 0.5, band: BASS, ..plain },
        _ => Modulator { period: Period::Beats(4.0), ..plain },
    }
}

/// The part of a control's context menu that adds a modulator.
pub(super) fn menu(ui: &mut Ui, control: &Control, engine: &Engine, commands: &mut Vec<Command>) {
    if control.is_trigger() || control.selects_code() || !control.is_in_frame {
        return;
    }
    let seed = engine.shown_look().modulation().values().map(|it| it.seed.wrapping_add(1)).max().unwrap_or(0);
    for (name, index) in names(control) {
        ui.menu_button(format!("Modulate {name}"), |ui| {
            for source in Source::ALL {
                if ui.button(title(source)).clicked() {
                    commands.push(Command::Edit(Edit::Modulate(
                        name.clone(),
                        Some(first_modulator(source, control, index, seed)),
                    )));
                }
            }
        });
    }
}

/// Shows each modulator of a control as a plot, which unfolds its fields.
pub(super) fn show(ui: &mut Ui, control: &Control, engine: &Engine, commands: &mut Vec<Command>) {
    let modulation = engine.shown_look().modulation();
    if modulation.is_empty() {
        return;
    }
    for (name, index) in names(control) {
        if let Some(&modulator) = modulation.get(&name) {
            let editor = ModulatorEditor { control, name: &name, index, modulator, engine };
            ui.indent((&name, "modulator"), |ui| editor.show(ui, commands));
        }
    }
}

struct ModulatorEditor<'a> {
    control: &'a Control,
    name: &'a str,
    /// That of the number that is plotted.
    index: usize,
    modulator: Modulator,
    engine: &'a Engine,
}

impl ModulatorEditor<'_> {
    fn show(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let mut fold = CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id("fields"), false);
        ui.horizontal(|ui| {
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width() - ROW_HEIGHT - theme::GAP, 28.0), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Modulation of {}", self.name)));
            if ui.is_rect_visible(rect) {
                self.plot(ui, rect);
            }
            if response.on_hover_text("Click to edit the modulation").clicked() {
                fold.toggle(ui);
            }
            if icon_button(ui, Icon::Delete, &format!("Stop modulating {}", self.name))
                .on_hover_text("Remove")
                .clicked()
            {
                commands.push(Command::Edit(Edit::Modulate(self.name.into(), None)));
            }
        });
        fold.store(ui.ctx());
        let player = &self.engine.playback.player;
        if self.control.is_compiled_in() {
            ui.label(note("The shader needs this number to be constant.").color(theme::WARNING));
        } else if self.modulator.source.is_audio() && player.input.microphone.is_none() && player.soundtrack().is_none()
        {
            ui.label(note("Drop a soundtrack, or listen in the Live tab.").color(theme::WARNING));
        }
        if fold.is_open() {
            let edited = self.show_fields(ui);
            if edited != self.modulator {
                commands.push(Command::Edit(Edit::Modulate(self.name.into(), Some(edited))));
            }
            if ui.button("Turn into keyframes").clicked() {
                let (control, name) = (self.control.name.clone(), self.name.into());
                commands.push(Command::Timeline(timeline::Action::KeyModulation { control, name }));
            }
        }
    }

    /// The plot ends at the present. An oscillator is computed, and audio is remembered from the frames that were shown.
    fn plot(&self, ui: &Ui, rect: Rect) {
        let (player, modulator) = (&self.engine.playback.player, &self.modulator);
        let (tempo, time) = (player.input.controls.timeline.tempo, player.input.clock.time);
        let base = player.input.controls.value(self.control)[self.index];
        let value = player.modulated.tweaked(self.control).map_or(base, |numbers| numbers[self.index]);
        let (span, points) = if modulator.source.is_audio() {
            (PLOT_SECONDS, audio_points(ui, player, *modulator))
        } else {
            let span = modulator.period_in_seconds(tempo) * if modulator.source == Source::Noise { 8.0 } else { 2.0 };
            let step = span / f64::from(PLOT_POINTS);
            // The points keep their times, or a sharp edge would flicker.
            let times = (0..=PLOT_POINTS).rev().map(|ago| ((time / step).floor() - f64::from(ago)) * step);
            (span, times.map(|at| [at, modulator.signal(self.index, tempo, at, &mut |_, _| 0.0)]).collect())
        };
        let (curve, [low, high]) = (rect.shrink(3.0).with_min_x(rect.center().x - 10.0), modulator.source.range());
        let place = |[at, signal]: [f64; 2]| {
            let height = ((signal - low) / (high - low)).clamp(0.0, 1.0) as f32;
            pos2(
                curve.right() - curve.width() * ((time - at) / span).min(1.0) as f32,
                curve.bottom() - curve.height() * height,
            )
        };
        let (painter, font) = (ui.painter_at(rect), TextStyle::Small.resolve(ui.style()));
        painter.rect_filled(rect, theme::RADIUS, theme::WELL);
        painter.add(Shape::line(points.into_iter().map(place).collect(), Stroke::new(1.2, theme::GOOD)));
        let suffix = self.name.strip_prefix(&self.control.name).unwrap_or_default();
        painter.text(
            rect.left_top() + vec2(6.0, 1.0),
            Align2::LEFT_TOP,
            format!("{} {suffix}", title(modulator.source)),
            font.clone(),
            theme::DIM,
        );
        painter.text(rect.left_bottom() + vec2(6.0, -1.0), Align2::LEFT_BOTTOM, short(value, 3), font, theme::GOOD);
    }

    fn show_fields(&self, ui: &mut Ui) -> Modulator {
        let mut edited = self.modulator;
        let [low, high] = self.control.reach(self.index);
        row(ui, "Source", |ui, label| {
            let menu = ComboBox::from_id_salt("source").selected_text(title(edited.source)).width(ui.available_width());
            let shown = menu.show_ui(ui, |ui| {
                for source in Source::ALL {
                    ui.selectable_value(&mut edited.source, source, title(source));
                }
            });
            shown.response.labelled_by(label.id);
        });
        if !edited.source.is_audio() {
            row(ui, "Period", |ui, label| {
                let (mut length, mut is_in_beats) = match edited.period {
                    Period::Beats(beats) => (beats, true),
                    Period::Seconds(seconds) => (seconds, false),
                };
                ui.add(field(&mut length, 0.01..=1024.0, 0.02)).labelled_by(label.id);
                choices(ui, &mut is_in_beats, [(true, "beats"), (false, "seconds")]);
                edited.period = if is_in_beats { Period::Beats(length) } else { Period::Seconds(length) };
            });
        } else if edited.source != Source::Level {
            row(ui, "Band", |ui, _| choices(ui, &mut edited.band, BANDS));
            row(ui, "", |ui, _| {
                let [from, to] = edited.band;
                named(ui.add(field(&mut edited.band[0], 0.0..=to - 1.0, 2.0).suffix(" Hz")), "Lowest frequency");
                named(
                    ui.add(field(&mut edited.band[1], from + 1.0..=22_050.0, 10.0).suffix(" Hz")),
                    "Highest frequency",
                );
            });
        }
        let (reach, smoothing) = (f64::from(f32::MAX), 0.0..=Modulator::LONGEST_SMOOTHING);
        for (name, number, range, speed, suffix) in [
            ("Depth", &mut edited.depth, -reach..=reach, ((high - low) / 300.0).abs().min(reach), ""),
            ("Phase", &mut edited.phase, 0.0..=0.999, 0.005, ""),
            ("Attack", &mut edited.attack, smoothing.clone(), 0.005, " s"),
            ("Release", &mut edited.release, smoothing, 0.005, " s"),
        ] {
            row(ui, name, |ui, label| _ = ui.add(field(number, range, speed).suffix(suffix)).labelled_by(label.id));
        }
        edited
    }
}

fn field(number: &mut f64, range: std::ops::RangeInclusive<f64>, speed: f64) -> DragValue<'_> {
    DragValue::new(number)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .update_while_editing(false)
        .min_size(vec2(64.0, ROW_HEIGHT))
}

/// The times of the last seconds, each with the signal of a modulator that follows audio.
fn audio_points(ui: &Ui, player: &Player, modulator: Modulator) -> Vec<[f64; 2]> {
    let Some(signal) = player.heard() else { return Vec::new() };
    let (time, tempo) = (player.input.clock.time, player.input.controls.timeline.tempo);
    // The analyser is kept for its cache, with which a frame of playing costs one new point.
    let kept: Arc<Mutex<Option<Analyser>>> =
        ui.data_mut(|data| Arc::clone(data.get_temp_mut_or_default(ui.scope_id().with("analyser"))));
    let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
    kept.take_if(|analyser| !analyser.analyses(&signal));
    let analyser = kept.get_or_insert_with(|| Analyser::new(signal));
    analyser.seek(time);
    let signals = analyser.history(modulator, tempo, (PLOT_SECONDS * AUDIO_RATE) as u32).into_iter().enumerate();
    signals.map(|(ago, signal)| [time - ago as f64 / AUDIO_RATE, signal]).collect()
}
