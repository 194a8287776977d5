//! What an export from the window takes as its input, and how the dialog describes that.

use std::borrow::Cow;
use std::sync::Arc;

use egui::Ui;
use shadepad_engine::Engine;
use shadepad_engine::export::Output;
use shadepad_engine::playback::Playback;
use shadepad_engine::player::{Date, FrameInput};
use shadepad_sketch::error::has_errors;
use shadepad_sketch::files;
use shadepad_sketch::timeline::{Take, Track};

use crate::command::{Command, play, timeline};
use crate::theme;
use crate::widgets::note;

/// As with `render`, overridden controls follow their keyframes and cues, and there are no live devices.
pub(super) fn for_timeline(engine: &Engine) -> FrameInput {
    let controls = engine.shown_look().released_controls();
    FrameInput { controls, microphone: None, webcam: None, date: Date::now(), ..engine.playback.player.input.clone() }
}

/// The input for a video or a sequence: the timeline, and any painting that is not saved.
pub(super) fn for_frames(engine: &Engine) -> FrameInput {
    let mut input = for_timeline(engine);
    // Without these gestures a painting would come out blank, and without the moves, all in its last colour.
    if engine.playback.has_unsaved_painting() {
        replay_log(&mut input, &engine.playback);
    }
    input
}

/// The input that leads to the frame on the screen. For a simulation, that is all that the user has done.
pub(super) fn for_still(playback: &Playback) -> FrameInput {
    let mut input = playback.frame_input();
    if playback.is_simulation() {
        replay_log(&mut input, playback);
    } else {
        Arc::make_mut(&mut input.controls.timeline).take = Take::default();
    }
    input
}

/// Makes `input` play the gestures and the moves of controls that are logged, as if they had been kept.
fn replay_log(FrameInput { controls, .. }: &mut FrameInput, playback: &Playback) {
    let (logged, timeline) = (playback.logged_input(), Arc::make_mut(&mut controls.timeline));
    timeline.take = logged.laid_over(&timeline.take);
    timeline.replace_tracks(logged.tracks());
    for control in logged.moved_controls() {
        controls.overridden.remove(&control.name);
    }
}

/// Names the audio, and whatever is live and so cannot be exported.
pub(super) fn describe(ui: &mut Ui, engine: &Engine, output: &Output, is_muted: &mut bool) {
    let input = &engine.playback.player.input;
    match (audio_name(engine), output) {
        (Some(name), Output::Audio(_)) => _ = ui.label(note(format!("The audio is from {name}."))),
        (Some(name), _) if output.has_audio() => {
            let mut is_wanted = !*is_muted;
            ui.checkbox(&mut is_wanted, format!("Audio from {name}"));
            *is_muted = !is_wanted;
        }
        (Some(name), _) => _ = ui.label(note(format!("This format has no audio, so {name} is not heard."))),
        (None, _) if output.has_audio() => _ = ui.label(note("There is no soundtrack.")),
        (None, _) => {}
    }
    let is_opaque = engine.project.data().is_transparent
        && matches!(output, Output::Video(file, _) if files::extension(file) == "mp4");
    for (is_on, text) in [
        (input.webcam.is_some(), "The webcam cannot be replayed. A still image takes its place."),
        (input.microphone.is_some(), "The microphone cannot be replayed. The shader hears the soundtrack, or silence."),
        (is_opaque, "This format has no transparency, so the image is put over black."),
    ] {
        if is_on {
            ui.label(note(text).color(theme::WARNING));
        }
    }
}

/// Names what the user has set by hand, and an export of the timeline leaves out.
pub(super) fn describe_overrides(ui: &mut Ui, engine: &Engine) {
    let overridden = engine.controls().overridden.iter().filter(|name| !engine.playback.is_painted_with(name));
    let names = Vec::from_iter(overridden.map(String::as_str)).join(", ");
    if !names.is_empty() {
        ui.label(
            note(format!("These overridden controls follow their keyframes or cues: {names}")).color(theme::WARNING),
        );
    }
    if engine.shown_look().overrides_cues() {
        let remark = "The recorded cues are exported, and the preset that you applied by hand is not.";
        ui.label(note(remark).color(theme::WARNING));
    }
}

/// Says which gestures are played, and offers to keep those that are not saved.
pub(super) fn describe_gestures(ui: &mut Ui, engine: &Engine, commands: &mut Vec<Command>) {
    let playback = &engine.playback;
    let has_painting = playback.has_unsaved_painting();
    if has_painting && let Some(time) = playback.logged_input().first_displaced_press() {
        let remark = format!("Your gestures replace the take's at {time:.2} s. Restart to have the take alone.");
        ui.label(note(remark).color(theme::WARNING));
    } else if !playback.player.input.controls.timeline.take.is_empty() {
        ui.label(note("The take is played."));
    }
    if engine.has_logged_input() {
        ui.horizontal(|ui| {
            let (remark, offer) = if has_painting {
                ("Your gestures are played, but are not saved.", "Keep what I just did")
            } else {
                ("Controls without keyframes stay as they are now.", "Replay my moves instead")
            };
            ui.label(note(remark));
            if ui.button(offer).clicked() {
                commands.push(Command::Timeline(timeline::Action::Keep));
            }
        });
    }
}

/// An export runs a simulation at one size from its start, which a replay previews.
pub(super) fn describe_resizes(ui: &mut Ui, playback: &Playback, commands: &mut Vec<Command>) {
    if playback.logged_input().has_resizes() {
        ui.horizontal(|ui| {
            ui.label(note("The size changed as it ran, so the export will differ.").color(theme::WARNING));
            if ui
                .button("Replay at one size")
                .on_hover_text("Runs it again in the window, as the export will")
                .clicked()
            {
                commands.push(Command::Play(play::Action::Replay));
            }
        });
    }
}

/// The soundtrack's file, or else the sound shader, or else the first video.
fn audio_name(Engine { sketch, playback, .. }: &Engine) -> Option<Cow<'_, str>> {
    let file = match (&sketch.plan.as_ref()?.soundtrack, playback.player.soundtrack()) {
        (Some(file), _) => file,
        (None, Some(_)) => return Some("the sound shader".into()),
        (None, None) => playback.player.first_video()?.file_with_audio()?,
    };
    Some(file.file_name()?.to_string_lossy())
}

/// What stands between the sketch and an export of it. One that `is_baked` has a player of its own.
pub(super) fn warnings(engine: &Engine, is_baked: bool) -> impl Iterator<Item = String> {
    let error = has_errors(&engine.sketch.diagnostics)
        .then(|| "The code has an error, so only the frame as shown can be saved.".into());
    let speed = engine.playback.transport.speed;
    let speed = (is_baked && speed != 1.0).then(|| format!("It plays at normal speed, and not at {speed}×."));
    [error, speed, overrun(&engine.playback)].into_iter().flatten()
}

/// The remark for scenes or keyframes that the sketch's length cuts off, as after a change to a shorter soundtrack.
fn overrun(playback: &Playback) -> Option<String> {
    let timeline = &playback.player.input.controls.timeline;
    let (length, last_beat) = (playback.player.length().fixed()?, timeline.last_beat()?);
    let last = timeline.tempo.seconds(last_beat);
    if last <= length + 0.05 {
        return None;
    }
    let is_last = |track: &Track| track.keyframes().last().is_some_and(|keyframe| keyframe.beat == last_beat);
    let track = timeline.tracks.iter().find(|(_, track)| is_last(track));
    let subject = track.map_or("Scenes or cues".into(), |(name, _)| format!("The keyframes of {name}"));
    Some(format!("{subject} go on to {last:.2} s, past the end at {length:.2} s."))
}
