//! Estimates a soundtrack's tempo in the background, and offers it.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use egui::{Align2, Area, Context, Id, Rect, RichText, vec2};
use shadepad_engine::{Engine, audio};
use shadepad_sketch::error::Result;
use shadepad_sketch::project::Edit;
use shadepad_sketch::threads;
use shadepad_sketch::timeline::Tempo;

use crate::command::Command;
use crate::events::EventSender;
use crate::theme;
use crate::widgets::{Notice, note};

#[derive(Default)]
pub(crate) struct TempoSuggestion {
    /// The playback's generation and its soundtrack when they were last looked at.
    seen: Option<(u64, Option<PathBuf>)>,
    /// With whether the user has asked, and so is to be told of a failure too.
    estimate: Option<(Receiver<Option<Tempo>>, bool)>,
    offered: Option<Tempo>,
}

impl TempoSuggestion {
    pub(super) fn find(&mut self, engine: &Engine, is_asked: bool, events: &EventSender) -> Result<()> {
        let Some(clip) = engine.playback.player.soundtrack() else { return Ok(()) };
        let ((sender, receiver), wake) = (mpsc::channel(), events.waker());
        threads::spawn("tempo", move || {
            _ = sender.send(audio::find_tempo(&clip));
            wake();
        })?;
        self.estimate = Some((receiver, is_asked));
        Ok(())
    }

    /// Estimates the tempo of a soundtrack that the user adds, but not of one that the sketch opens with.
    pub(super) fn update(&mut self, engine: &Engine, events: &EventSender, notice: &mut Notice) -> Result<()> {
        let Some(plan) = &engine.sketch.plan else { return Ok(()) };
        let generation = engine.playback.generation();
        if self.seen.as_ref().is_none_or(|(seen, file)| (*seen, file) != (generation, &plan.soundtrack)) {
            let before = self.seen.replace((generation, plan.soundtrack.clone()));
            (self.estimate, self.offered) = (None, None);
            if before.is_some_and(|(seen, _)| seen == generation) && plan.soundtrack.is_some() {
                self.find(engine, false, events)?;
            }
        }
        if let Some((receiver, is_asked)) = &self.estimate
            && let Ok(found) = receiver.try_recv()
        {
            if found.is_none() && *is_asked {
                notice.info("The soundtrack has no steady beat".into());
            }
            let now = engine.project.data().timeline.tempo;
            let is_in_use =
                |it: &Tempo| it.first_beat == now.first_beat && [0.5, 1.0, 2.0].contains(&(now.bpm / it.bpm));
            (self.offered, self.estimate) = (found.filter(|found| *is_asked || !is_in_use(found)), None);
        }
        Ok(())
    }

    pub(crate) fn show(&mut self, context: &Context, viewport: Rect, engine: &Engine, commands: &mut Vec<Command>) {
        let Some(Tempo { bpm, first_beat, .. }) = self.offered else { return };
        let area = Area::new(Id::unique("tempo")).pivot(Align2::RIGHT_BOTTOM);
        area.fixed_pos(viewport.right_bottom() - vec2(16.0, 16.0)).show(context, |ui| {
            theme::card(theme::ACCENT).show(ui, |ui| {
                ui.label(RichText::new(format!("The soundtrack seems to have {bpm} bpm")).color(theme::BRIGHT));
                ui.label(note(format!("Its first beat is at {first_beat} s.")));
                ui.horizontal(|ui| {
                    for (label, factor) in [("Use it", 1.0), ("Half", 0.5), ("Double", 2.0)] {
                        if ui.button(label).clicked() {
                            let tempo = Tempo { bpm: factor * bpm, first_beat, ..engine.project.data().timeline.tempo };
                            commands.push(Command::Edit(Edit::SetTempo(tempo)));
                            self.offered = None;
                        }
                    }
                    if self.offered.is_some() && ui.button("No thanks").clicked() {
                        self.offered = None;
                    }
                });
            });
        });
    }
}
