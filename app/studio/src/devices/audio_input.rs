//! The microphone or line input: which one, its gain, and a meter.

use std::sync::Arc;
use std::time::Instant;

use egui::{ComboBox, Role, Sense, Slider, Ui, WidgetInfo, vec2};
use serde::{Deserialize, Serialize};
use shadepad_engine::audio::Recording;
use shadepad_sketch::error::{Error, Result};

use super::reopening::Reopening;
use crate::audio_devices::Microphone;
use crate::command::Command;
use crate::command::devices::Action;
use crate::theme;
use crate::widgets::{choice, row, slide};

const DEFAULT_NAME: &str = "The system's default";
const GAINS: std::ops::RangeInclusive<i8> = -24..=36;
/// The level at the meter's left end, in decibels.
const METER_FLOOR: f32 = -60.0;

/// What is remembered between runs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Options {
    /// `None` for the system's default.
    device: Option<String>,
    /// In decibels.
    gain: i8,
}

#[derive(Default)]
pub(crate) struct AudioInput {
    pub options: Options,
    microphone: Option<Reopening<Microphone>>,
    /// The inputs, while their menu is open. Listing them is slow.
    names: Option<Vec<String>>,
}

impl AudioInput {
    pub(super) fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    pub(super) fn is_on(&self) -> bool {
        self.microphone.is_some()
    }

    pub(super) fn close(&mut self) {
        self.microphone = None;
    }

    pub(super) fn open(&mut self) -> Result<()> {
        // A device may allow only one stream.
        self.close();
        self.microphone = Some(Reopening::new(Microphone::open(self.options.device.as_deref())?, Instant::now()));
        Ok(())
    }

    pub(super) fn choose(&mut self, device: Option<String>) -> Result<()> {
        self.options.device = device;
        self.open()
    }

    /// What the next frame hears, if the input is on.
    pub(super) fn update(&mut self) -> Result<Option<Arc<Recording>>> {
        if let Some(ended) = self.microphone.take_if(|microphone| microphone.device.has_failed()) {
            let stopped = |cause: Error| Error::new(format!("the microphone has stopped: {}", cause.message()));
            let open = || Microphone::open(self.options.device.as_deref());
            self.microphone = Some(ended.reopen(Instant::now(), open).map_err(stopped)?);
        }
        let recording = self.microphone.as_ref().map(|microphone| Arc::clone(&microphone.device.recording));
        let gain = self.options.gain.clamp(*GAINS.start(), *GAINS.end());
        Ok(recording.inspect(|recording| recording.set_gain(10_f32.powf(f32::from(gain) / 20.0))))
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            if choice(ui, "Listen", self.is_on()).clicked() {
                commands.push(Command::Devices(Action::ToggleMicrophone));
            }
            self.show_menu(ui, commands);
        });
        row(ui, "Gain", |ui, label| {
            ui.spacing_mut().slider_width = ui.available_width() - 64.0;
            slide(ui, Slider::new(&mut self.options.gain, GAINS).suffix(" dB")).labelled_by(label.id);
        });
        if let Some(microphone) = &self.microphone {
            row(ui, "Level", |ui, _| meter(ui, microphone.device.recording.peak()));
        }
    }

    fn show_menu(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let chosen = self.options.device.as_ref();
        let menu = ComboBox::from_id_salt("audio input").selected_text(chosen.map_or(DEFAULT_NAME, String::as_str));
        let shown = menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
            for name in [None].into_iter().chain(self.names.get_or_insert_with(Microphone::names).iter().map(Some)) {
                if ui.selectable_label(name == chosen, name.map_or(DEFAULT_NAME, String::as_str)).clicked() {
                    commands.push(Command::Devices(Action::UseMicrophone(name.cloned())));
                }
            }
        });
        self.names.take_if(|_| shown.inner.is_none());
        shown.response.accessible_name("Audio input");
    }
}

fn meter(ui: &mut Ui, peak: f32) {
    let decibels = (20.0 * peak.log10()).max(METER_FLOOR);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, format!("Peak {decibels:.0} dB")));
    let filled = rect.with_max_x(rect.lerp_inside(vec2((1.0 - decibels / METER_FLOOR).min(1.0), 0.0)).x);
    ui.painter().rect_filled(rect, 2, theme::WELL);
    ui.painter().rect_filled(filled, 2, if peak < 1.0 { theme::GOOD } else { theme::ERROR });
    ui.ctx().request_repaint_after_secs(0.05);
}
