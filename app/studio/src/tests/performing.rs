//! Sound, video, exporting and presenting.

use std::process::Command as Program;

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Edit;
use shadepad_sketch::values::Assignment;

use super::{Fixture, SPOT, VALUES, shader};
use crate::command::{CTRL, Command};

impl Fixture {
    fn generate(&self, source: &str, name: &str) {
        let mut ffmpeg = Program::new("ffmpeg");
        assert!(
            ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", source]).arg(self.path(name)).status().unwrap().success()
        );
    }

    /// Small, and with the dialog left open.
    pub(super) fn prepare_export(&mut self, name: &str) {
        self.press(CTRL, Key::M);
        self.set_small_export();
        self.fill("File to export to", &self.path(name).display().to_string());
    }

    fn set_small_export(&mut self) {
        // The dialog may be at a still, which has no frame rate.
        self.click("MP4");
        for (label, value) in [("Width to export", 16.0), ("Height to export", 8.0), ("Frames per second", 2.0)] {
            self.set_number(label, value);
        }
    }

    fn hidden_files(&self) -> usize {
        let names = std::fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with('.')).count()
    }
}

#[test]
fn a_dropped_sound_is_the_soundtrack_which_undo_and_a_copy_keep_track_of() {
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("", "1"))]);
    fixture.generate("sine=440:d=3", "Tone é.WAV");
    fixture.set_number("Time", 10.0);
    fixture.drop_file("Tone é.WAV");
    fixture.wait("the sound", |fixture| {
        fixture.studio().session.engine.playback.player.length().of_content() == Some(3.0)
    });
    assert!(fixture.read(VALUES).contains("soundtrack = \"Tone é.WAV\""));
    let transport = &fixture.studio().session.engine.playback.transport;
    assert_eq!((transport.is_looping, transport.loop_range()), (true, [0.0, 3.0]));
    assert_eq!(fixture.time(), 0.0);
    fixture.click("Remove the soundtrack");
    fixture.wait("silence", |fixture| fixture.query_by_label("Mute").is_none());
    fixture.press(CTRL, Key::Z);
    fixture.click("Mute");
    assert!(fixture.read("state/window.toml").contains("muted = true"));
    fixture.command(Command::SaveCopy(fixture.path("copy/b.frag")));
    assert!(fixture.read("copy/b.frag.values.toml").contains("soundtrack = \"Tone é.WAV\""));
    assert!(fixture.path("copy/Tone é.WAV").exists());
}

#[test]
fn a_paused_frame_gets_the_video_frame_of_its_time() {
    let mut fixture = Fixture::at_start(&[(
        "a.frag",
        &shader("uniform sampler2D video;", "texture(video, vec2(0.5)).r > 0.5, 0, 0, 1"),
    )]);
    fixture.generate("color=black:s=16x16:d=2,negate=enable='gte(t,1)'", "video.mp4");
    fixture.drop_file("video.mp4");
    fixture.says("video.mp4");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.set_number("Time", 1.5);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.rest();
}

#[test]
fn an_export_has_a_videos_own_audio_unless_that_is_turned_off_and_its_size_is_remembered() {
    let mut fixture =
        Fixture::at_start(&[("a.frag", &shader("uniform sampler2D video;", "texture(video, vec2(0.5))"))]);
    fixture.generate("color=black:s=16x16:d=1[out0];sine=d=1[out1]", "video.mp4");
    fixture.drop_file("video.mp4");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.wait("the video", |fixture| fixture.studio().session.engine.playback.player.first_video().is_some());
    for (name, has_audio) in [("loud.webm", true), ("silent.webm", false)] {
        fixture.prepare_export(name);
        if !has_audio {
            fixture.click("Audio from video.mp4");
            fixture.set_number("End of the export", 2.0);
        }
        fixture.click("Export");
        fixture.says(&format!("Exported {}", fixture.path(name).display()));
        let bytes = std::fs::read(fixture.path(name)).unwrap();
        assert_eq!(bytes.windows(6).any(|codec| codec == b"A_OPUS"), has_audio);
    }
    let mut fixture = fixture.reopen("a.frag");
    fixture.press(CTRL, Key::M);
    fixture.says("4 frames, 2.00 s");
}

#[test]
fn the_viewport_takes_the_aspect_ratio_of_a_video() {
    let mut fixture = Fixture::open_image("uniform sampler2D video;", "texture(video, vec2(0.5))");
    fixture.generate("color=white:s=16x64:d=1", "upright.mp4");
    fixture.drop_file("upright.mp4");
    fixture.wait("an upright frame", |fixture| {
        let [width, height] = fixture.studio().session.engine.playback.player.input.screen;
        height.abs_diff(4 * width) <= 4
    });
}

#[test]
fn a_recording_that_is_stopped_after_the_end_of_a_video_does_not_lengthen_the_export() {
    let code = shader("uniform sampler2D video; uniform float red;", "red * texture(video, vec2(0.5))");
    let mut fixture = Fixture::open(&[("a.frag", &code)]);
    fixture.generate("color=white:s=16x16:d=2", "clip.mp4");
    fixture.drop_file("clip.mp4");
    let length = |fixture: &Fixture| fixture.studio().session.engine.playback.player.length().to_export();
    fixture.wait("the video", |fixture| length(fixture) == Some(2.0));
    fixture.press(CTRL, Key::R);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.run_until(0.3);
    fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "red".into(), values: vec![0.5] })));
    fixture.run_until(2.5);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.pause();
    assert!(fixture.studio().session.engine.project.data().timeline.tracks.contains_key("red"));
    assert_eq!(length(&fixture), Some(2.0));
}

#[test]
fn a_file_from_the_command_line_can_be_kept() {
    let mut fixture = Fixture::open_image("uniform sampler2D u_tex0;", "texture(u_tex0, vec2(0.5))");
    image::RgbImage::from_pixel(1, 1, image::Rgb([0, 0, 255])).save(fixture.path("blue.png")).unwrap();
    let photo = fixture.path("blue.png");
    let sketch = &mut fixture.studio_mut().session.engine.sketch;
    sketch.request.source.companions.push(photo);
    sketch.rebuild();
    fixture.click("Keep");
    assert!(fixture.query_by_label("Keep").is_none());
    fixture.reopen("a.frag").shows([0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_soundtrack_in_place_of_a_sound_shader_brings_its_own_length() {
    let mut fixture = Fixture::open(&[
        ("shadepad.toml", "format = 1\npass = [{ fragment = 'music.frag' }, { fragment = 'a.frag' }]"),
        ("music.frag", "vec2 mainSound(int sample_, float time) { return vec2(0); }"),
        ("a.frag", &shader("", "1, 0, 0, 1")),
        ("shadepad.values.toml", "format = 1\ntimeline.length = 1"),
    ]);
    let length = |fixture: &Fixture| fixture.studio().session.engine.playback.player.length().of_content();
    fixture.generate("sine=d=3", "tune.wav");
    fixture.send(egui::Event::Paste(format!("\"{}\"\n", fixture.path("tune.wav").display())));
    fixture.wait("the tune's length", |fixture| length(fixture) == Some(3.0));
    fixture.command(Command::Undo);
    fixture.wait("the former length", |fixture| length(fixture) == Some(1.0));
}

#[test]
fn an_export_has_the_keyframes_the_values_and_the_unsaved_text() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0], [16, 1]]");
    fixture.set(egui::accesskit::Role::SpinButton, "green", 0.2);
    fixture.set(egui::accesskit::Role::SpinButton, "red", 0.9);
    fixture.retype("green, 0", "green, 1");
    fixture.shows([0.9, 0.2, 1.0, 1.0]);
    fixture.prepare_export("out.mp4");
    fixture.click("PNG");
    fixture.says("The frame on the screen");
    fixture.click("Sequence");
    fixture.says("16 numbered images");
    fixture.click("Export");
    fixture.says("Exported");
    let image = image::open(fixture.path("out-0004.png")).unwrap().into_rgba8();
    assert_eq!((image.dimensions(), image[(0, 0)].0), ((16, 8), [64, 51, 255, 255]));
    assert!(fixture.path("out-0015.png").exists() && !fixture.path("out-0016.png").exists());
}

#[test]
fn a_suggested_sequence_goes_into_a_new_folder() {
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("", "1"))]);
    fixture.press(CTRL, Key::M);
    fixture.set_small_export();
    for label in ["PNG", "Sequence", "Still", "Sequence", "Cancel"] {
        fixture.click(label);
    }
    for name in ["a-001", "a-002"] {
        fixture.press(CTRL, Key::M);
        fixture.click("Export");
        fixture.says(&format!("Exported {}", fixture.path(name).display()));
        assert!(fixture.path(&format!("{name}/{name}-0000.png")).exists());
    }
}

#[test]
fn the_export_dialog_writes_a_web_page() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 1");
    fixture.prepare_export("out.mp4");
    fixture.click("Web page");
    fixture.says("plays in a browser");
    fixture.click("Export");
    fixture.says("Exported");
    let page = std::fs::read_to_string(fixture.path("out.html")).unwrap();
    assert!(page.contains("<shadepad-player page>") && page.contains("data:image/jpeg"));
}

#[test]
fn an_export_has_the_mouse_at_the_same_point_of_the_image() {
    let mut fixture = Fixture::open_image("uniform vec2 u_mouse;", "u_mouse / u_resolution, 0, 1");
    let state = &mut fixture.studio_mut().session.engine.playback.player.input;
    state.pointer.press(state.screen.map(|side| 0.75 * f64::from(side)));
    fixture.prepare_export("out.png");
    fixture.click("Export");
    fixture.says("Exported");
    assert_eq!(image::open(fixture.path("out.png")).unwrap().into_rgba8()[(0, 0)].0, [191, 191, 0, 255]);
}

#[test]
fn a_dragged_mouse_goes_with_a_sketch_that_is_handed_over() {
    let mut fixture = Fixture::open(&[("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = iMouse / 8.; }")]);
    let handed = |fixture: &Fixture| {
        crate::export::handover(&fixture.studio().session.engine, crate::handover::Format::Page, Default::default())
    };
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    assert!(handed(&fixture).controls.timeline.take.is_empty());
    fixture.studio_mut().session.engine.playback.player.input.pointer.press([2.0, 4.0]);
    let take = &handed(&fixture).controls.timeline.take;
    let later = take.gestures(shadepad_sketch::timeline::Tick::new(5.0, 0.1)).unwrap();
    assert_eq!((later.pointer.drag(), take.has_length()), ([2.0, 4.0, -2.0, -4.0], false));
}

#[test]
fn while_a_part_loops_the_export_dialog_offers_that_and_the_whole() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0], [16, 1]]");
    fixture.studio_mut().session.engine.playback.transport.set_loop_bound(1, 2.0);
    fixture.set_number("Speed", 0.25);
    fixture.press(CTRL, Key::M);
    fixture.says("480 frames, 8.00 s");
    fixture.click("Normal");
    fixture.click("Cancel");
    fixture.press(CTRL, Key::M);
    fixture.says("120 frames");
    fixture.click("All");
    fixture.says("480 frames");
    fixture.click("Looped part");
    fixture.says("120 frames");
}

#[test]
fn a_gif_is_offered_at_a_rate_that_players_keep() {
    let mut fixture = Fixture::open_image("uniform float u_time;", "u_time");
    fixture.press(CTRL, Key::M);
    fixture.says("600 frames");
    fixture.click("GIF");
    fixture.says("250 frames");
    fixture.set_number("Frames per second", 60.0);
    fixture.says("500 frames");
}

#[test]
fn a_transparent_sketch_shows_a_checkerboard_is_saved_so_and_keeps_its_alpha() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 0.5");
    let still = |fixture: &mut Fixture| {
        fixture.command(Command::SaveStillAs(fixture.path("still.png")));
        image::open(fixture.path("still.png")).unwrap().into_rgba8()[(0, 0)].0
    };
    fixture.sees(SPOT, [255, 0, 0]);
    assert_eq!(still(&mut fixture), [255, 0, 0, 255]);

    fixture.command(Command::ToggleTransparent);
    fixture.wait("the checkerboard", |fixture| fixture.seen_at(SPOT)[1] > 0);
    let mut squares = [SPOT, SPOT + egui::vec2(8.0, 0.0)].map(|at| fixture.seen_at(at)[1]);
    squares.sort_unstable();
    assert!(squares[0] == 51 && (76..=77).contains(&squares[1]), "{squares:?}");
    assert_eq!(still(&mut fixture), [255, 0, 0, 128]);
    assert!(fixture.read(VALUES).contains("transparent = true"));

    let mut fixture = fixture.reopen("a.frag");
    fixture.prepare_export("out.png");
    fixture.click("Export");
    fixture.says("Exported");
    assert_eq!(image::open(fixture.path("out.png")).unwrap().into_rgba8()[(0, 0)].0, [255, 0, 0, 128]);
    fixture.command(Command::ToggleTransparent);
    fixture.sees(SPOT, [255, 0, 0]);
    assert!(!fixture.read(VALUES).contains("transparent"));
}

#[test]
fn an_export_spares_inputs_and_leaves_nothing_when_it_is_stopped() {
    let code = shader("uniform sampler2D photo;", "texture(photo, vec2(0))");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), ("old.mp4", "good")]);
    fixture.generate("color=blue:s=2x2:d=0.04", "photo.png");
    fixture.drop_file("photo.png");
    fixture.prepare_export("photo.png");
    fixture.click("Export");
    fixture.says("is an input");
    fixture.click("Cancel");
    for quits in [false, true] {
        fixture.prepare_export("old.mp4");
        fixture.set_number("End of the export", 1e7);
        fixture.says("It replaces what is there");
        fixture.click("Export");
        fixture.says(" left");
        assert_eq!(fixture.hidden_files(), 1);
        if quits {
            fixture.press(CTRL, Key::Q);
            fixture.click("Stop and quit");
        } else {
            fixture.click("Cancel the export");
            fixture.says("The export was cancelled");
        }
        assert_eq!(
            (fixture.hidden_files(), fixture.read("old.mp4"), fixture.studio().is_quitting),
            (0, "good".into(), quits)
        );
    }
}

#[test]
fn a_presentation_runs_from_start_to_end_or_until_escape() {
    let mut fixture = Fixture::with_tracks("");
    assert!(fixture.studio().session.engine.playback.transport.is_looping);
    fixture.set_number("Time", 5.0);
    fixture.press(CTRL, Key::F11);
    assert!(fixture.query_by_label("Time").is_none() && fixture.time() < 1.0);
    fixture.press(Modifiers::NONE, Key::Escape);
    fixture.set_number("Length", 0.5);
    fixture.press(CTRL, Key::F11);
    fixture.wait("the end", |fixture| fixture.query_by_label("Time").is_some());
    assert!((0.5..1.5).contains(&fixture.time()) && !fixture.studio().is_quitting);
}

#[test]
fn a_second_export_gets_another_name_and_its_end_takes_the_question_away() {
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("", "1"))]);
    fixture.press(CTRL, Key::M);
    fixture.set_small_export();
    fixture.click("Export");
    fixture.says("Exported");
    fixture.press(CTRL, Key::M);
    fixture.set_number("End of the export", 1e7);
    fixture.click("Export");
    fixture.says("Exporting a-002.mp4");
    fixture.press(CTRL, Key::Q);
    fixture.says("Stop the export?");
    fixture.get_by_label("Cancel the export").click_accesskit();
    fixture.says("The export was cancelled");
    fixture.run_steps(2);
    assert!(fixture.query_by_label("Stop the export?").is_none() && !fixture.studio().is_quitting);
}

#[test]
fn a_sketch_that_listens_asks_for_sound_and_says_why_a_dropped_one_waits() {
    let code = shader("uniform float u_audioLevel;", "u_audioLevel");
    let mut fixture = Fixture::open(&[("a.frag", &code)]);
    fixture.says("This sketch reacts to audio");
    fixture.generate("sine=440:d=3", "tune.wav");
    fixture.edit_on_disk("broken");
    fixture.says("1 error");
    fixture.drop_file("tune.wav");
    fixture.says("tune will be used once the sketch compiles");
    fixture.edit_on_disk(&code);
    fixture.wait("the sound", |fixture| {
        fixture.studio().session.engine.playback.player.length().of_content() == Some(3.0)
    });
    assert!(fixture.query_by_label_contains("This sketch reacts to audio").is_none());
}

#[test]
fn each_format_numbers_its_own_exports_and_keyframes_past_the_end_are_named() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0], [32, 1]]");
    std::fs::write(fixture.path("a-001.mp4"), "").unwrap();
    fixture.press(CTRL, Key::M);
    fixture.says("go on to 16.00 s, past the end at 8.00 s");
    fixture.click("Web page");
    fixture.click("Export");
    fixture.says("a-001.html");
}

#[test]
fn both_sides_of_a_wipe_show_the_same_frame_of_a_paused_video() {
    let code = shader("uniform sampler2D clip; uniform float blue;", "texture(clip, vec2(0.5)).r > 0.5, 0, blue, 1");
    let values = "format = 1\n[presets.cold.values]\nblue = 1\n";
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, values)]);
    fixture.generate("color=black:s=160x90:r=1:d=3,geq=r=255*eq(N\\,1):g=0:b=0", "clip.mkv");
    fixture.drop_file("clip.mkv");
    fixture.set_number("Time", 1.5);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.rest();
    fixture.click("Compare with cold");
    fixture.sees(SPOT, [255, 0, 255]);
    fixture.set_number("Time", 2.5);
    fixture.sees(SPOT, [0, 0, 255]);
}

#[test]
fn only_a_control_of_a_pass_that_is_drawn_offers_keyframes() {
    let manifest = "format = 1\npass = [{ fragment = 'music.frag' }, { fragment = 'a.frag' }]";
    let shared = "uniform float level;\nconst float GAIN = 0.5;\n";
    let own = "uniform float pan;\nconst float PITCH = 0.25;";
    let music = format!("{shared}{own}\nvec2 mainSound(int s, float t) {{ return vec2(level * GAIN, pan * PITCH); }}");
    let image = shader(&format!("{shared}uniform float pan;"), "level, GAIN, 0, 1");
    let fixture = Fixture::open(&[("shadepad.toml", manifest), ("music.frag", &music), ("a.frag", &image)]);
    let offers = ["level", "GAIN", "pan", "PITCH"].map(|name| {
        assert!(fixture.query_all_by_label(name).next().is_some(), "{name}");
        fixture.query_by_label(&format!("Add a keyframe to {name}")).is_some()
    });
    assert_eq!(offers, [true, true, false, false]);
}
