//! Says why the image is black, flat or NaN, if an untouched control or a missing input is the likely cause.

use std::sync::{Arc, Weak};
use std::time::Duration;

use egui::Context;
use shadepad_engine::player::Player;
use shadepad_engine::render::{ImageStatsReader, Survey};
use shadepad_sketch::controls::Suspects;
use shadepad_sketch::plan::Plan;
use shaderc_core::reflect::Scalar;

/// The image is looked at no more often than this.
const INTERVAL: Duration = Duration::from_millis(500);
const MAX_NAMES: usize = 3;

#[derive(Default)]
pub(super) struct BlankFrame {
    reader: Option<ImageStatsReader>,
    /// The time of the last look, and how many frames had been drawn by then.
    looked: Option<(f64, u64)>,
    message: Option<String>,
    plan: Weak<Plan>,
    /// The plan's image has had some content. One that is blank for a moment after that is meant to be.
    has_had_content: bool,
    pub is_dismissed: bool,
}

impl BlankFrame {
    pub(super) fn sync_with_build(&mut self, plan: &Arc<Plan>) {
        if !std::mem::replace(&mut self.plan, Arc::downgrade(plan)).ptr_eq(&self.plan) {
            self.has_had_content = false;
        }
    }

    pub(super) fn forget_graphics(&mut self) {
        self.reader = None;
    }

    /// The message to show. The GPU is asked only while there is a suspect, and never waited for.
    pub(super) fn update(&mut self, context: &Context, player: &Player) -> Option<&str> {
        let (plan, now, frames) = (player.plan()?, context.time(), player.renderer.frames_drawn());
        if self.is_dismissed || self.has_had_content || frames == 0 {
            return None;
        }
        let has_audio = player.input.microphone.is_some() || player.soundtrack().is_some();
        let cause = describe(&Suspects::of(&plan, &player.input.controls, has_audio));
        let screen = player.screen().ok().filter(|screen| screen.scalar() == Scalar::Float);
        let (Some(cause), Some(screen)) = (cause, screen) else {
            self.message = None;
            return None;
        };
        let reader = self.reader.get_or_insert_with(|| ImageStatsReader::new(&player.gpu, Survey::Samples));
        // Every texture that can show the screen is then ready early, and later frames create nothing.
        let copy = player.renderer.replaced_screen().filter(|copy| copy.scalar() == Scalar::Float);
        for texture in copy.into_iter().chain([screen]) {
            reader.prepare(&player.gpu, texture);
        }
        if let Some(stats) = reader.collect(&player.gpu) {
            self.message = symptom(&stats.samples).map(|symptom| format!("The image is {symptom}. {cause}"));
            self.has_had_content = self.message.is_none();
        }
        let is_out_of_date = self.looked.is_none_or(|(_, seen)| seen != frames) && !self.has_had_content;
        if is_out_of_date
            && !reader.is_waiting()
            && self.looked.is_none_or(|(then, _)| now - then > INTERVAL.as_secs_f64())
        {
            reader.request(&player.gpu, screen);
            self.looked = Some((now, frames));
        }
        if self.has_had_content {
            reader.release_textures();
        }
        if is_out_of_date || reader.is_waiting() {
            context.request_repaint_after(INTERVAL / 4);
        }
        self.message.as_deref()
    }
}

fn symptom(samples: &[[f32; 4]]) -> Option<&'static str> {
    let shown = |texel: &[f32; 4]| [0, 1, 2].map(|channel| (255.0 * texel[channel]).round() as u8);
    let first = shown(samples.first()?);
    if samples.iter().all(|texel| texel[..3].iter().any(|value| value.is_nan())) {
        Some("NaN")
    } else {
        samples.iter().all(|texel| shown(texel) == first).then_some(if first == [0; 3] {
            "black"
        } else {
            "one colour"
        })
    }
}

fn describe(suspects: &Suspects) -> Option<String> {
    let list = |names: &[String]| {
        let more = if names.len() > MAX_NAMES { " and others" } else { "" };
        format!("{}{more}", names[..names.len().min(MAX_NAMES)].join(", "))
    };
    let Suspects { controls, samplers, is_silent } = suspects;
    let verb = if controls.len() == 1 { "is" } else { "are" };
    let sentences = [
        (!controls.is_empty()).then(|| format!("{} {verb} still 0.", list(controls))),
        (!samplers.is_empty()).then(|| format!("Nothing is bound to {}.", list(samplers))),
        is_silent.then(|| "There is no soundtrack or microphone.".into()),
    ];
    Some(Vec::from_iter(sentences.into_iter().flatten()).join(" ")).filter(|text| !text.is_empty())
}
