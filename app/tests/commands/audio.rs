//! The audio and video that shaders read, and the audio that sound shaders make. Tones lie on FFT bins, so their
//! spectra are known exactly.

use std::f64::consts::TAU;

use crate::support::{Folder, Image, shader};

/// The frequency of bin 100 of 2,048.
const TONE: f64 = 100.0 * 44_100.0 / 2048.0;

fn sine(amplitude: f64, hertz: f64, time: f64) -> f64 {
    amplitude * (TAU * hertz * time).sin()
}

/// `a.frag`, and two seconds of the tone as `a.wav`.
fn with_tone(code: &str, amplitude: f64) -> Folder {
    let folder = Folder::with(&[("a.frag", code)]);
    folder.write_audio("a.wav", 44_100, 2.0, |time| [sine(amplitude, TONE, time); 2]);
    folder
}

#[track_caller]
fn assert_near(seen: f32, expected: f64, tolerance: f64) {
    assert!((f64::from(seen) - expected).abs() <= tolerance, "{seen} is not {expected}");
}

const COPY: &str = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }";

/// A Blackman window leaves 0.42 of a tone in its bin, and 0.25 in each beside it.
fn shadertoy_level(amplitude: f64, fraction: f64) -> f64 {
    (20.0 * (amplitude * fraction / 2.0).log10() + 100.0) / 70.0
}

#[test]
fn shadertoy_has_a_row_of_decibels_and_a_row_of_waveform() {
    let folder = with_tone(COPY, 0.05);
    let image = folder.render("a.frag --audio a.wav --size 512x2 --time 1");
    for (bin, fraction) in [(99, 0.25), (100, 0.42), (101, 0.25)] {
        assert_near(image.at(bin, 0)[0], shadertoy_level(0.05, fraction), 1.5 / 255.0);
    }
    image.has(90, 0, &[0.0]).has(400, 0, &[0.0]);
    for x in [0, 77, 511] {
        let sample = sine(0.05, TONE, 1.0 - f64::from(512 - x) / 44_100.0);
        assert_near(image.at(x, 1)[0], (128.0 * (1.0 + sample)).floor() / 255.0, 1.1 / 255.0);
    }
    folder.render("a.frag --audio a.wav --size 512x2 --time 9").has(100, 0, &[0.0]).has(5, 1, &[128.0 / 255.0]);
}

#[test]
fn the_audio_texture_depends_only_on_the_time() {
    let code =
        "uniform float fGlobalTime; uniform sampler1D texFFTSmoothed, texFFTIntegrated; uniform float u_audioLevel;
        out vec4 c; void main() { int x = int(gl_FragCoord.x) + 90;
        c = vec4(texelFetch(texFFTSmoothed, x, 0).r, texelFetch(texFFTIntegrated, x, 0).r / 40., u_audioLevel, 1); }";
    let folder = Folder::with(&[("a.frag", code)]);
    folder.write_audio("a.wav", 48_000, 6.0, |time| [sine(0.3 * (time % 1.0), TONE + 9.0 * time, time); 2]);
    let [direct, slow, fast] = ["--time 5", "--time 2 --fps 1 --frames 4", "--time 4.5 --fps 24 --frames 13"]
        .map(|run| folder.render(&format!("a.frag --audio a.wav --size 20x1 {run}")));
    assert!(direct == slow && direct == fast && direct.0.pixels().any(|pixel| pixel[0] > 0.02 && pixel[1] > 0.02));
}

#[test]
fn every_format_and_rate_has_the_tone_in_the_same_bin() {
    let folder = with_tone(COPY, 0.05);
    for conversion in [
        "b.mp3",
        "b.ogg",
        "b.flac",
        "-ar 48000 -ac 1 B.WAV",
        "-ar 22050 -c:a pcm_s24le c.wav",
        "b.m4a",
        "-c:a alac c.m4a",
        "b.aac",
        "b.opus",
        "-c:a libopus c.ogg",
        "b.aiff",
        "-c:a adpcm_ms d.wav",
    ] {
        folder.ffmpeg(&format!("-i a.wav {conversion}"));
        let file = conversion.rsplit(' ').next().unwrap();
        let image = folder.render(&format!("a.frag --texture iChannel0={file} --size 512x1 --time 1"));
        let loudest = (0..512).max_by(|&a, &b| image.at(a, 0)[0].total_cmp(&image.at(b, 0)[0]));
        assert_eq!(loudest, Some(100), "{file}");
        // Mixing down to one channel adds three decibels.
        assert_near(image.at(100, 0)[0], shadertoy_level(0.05, 0.42), 0.05);
    }
}

/// The stereo sample of a soundtrack that plays at `time`.
fn rendered_audio(folder: &Folder, file: &str, time: f64) -> [f64; 2] {
    folder.run(&format!("render a.frag --audio {file} --time {time} --duration 0.01 -o output.wav")).succeeds();
    folder.read_audio("output.wav").1[0]
}

#[track_caller]
fn assert_frame(seen: [f64; 2], expected: [f64; 2]) {
    assert!(
        seen.iter().zip(expected).all(|(seen, expected)| (seen - expected).abs() < 1e-3),
        "{seen:?}, not {expected:?}"
    );
}

#[test]
fn surround_audio_is_mixed_down_and_lowered_only_if_it_would_clip() {
    let folder = Folder::with(&[("a.frag", COPY)]);
    let half = 0.5_f64.sqrt();
    // Front left and right, centre, low-frequency effects, and surround left and right.
    let five_one = [0.1 + half * (0.2 + 0.04), -0.3 + half * (0.2 + 0.08)];
    for (levels, layout, file, expected) in [
        ("0.1|-0.3|0.2|0.9|0.04|0.08", "5.1", "a.wav", five_one),
        ("0.1|-0.3|0.2|0.9|0.04|0.08", "5.1(side)", "a.flac", five_one),
        ("0.1|-0.3|0.2|0.9|0.04|0.08", "5.1", "-c:a alac a.m4a", five_one),
        ("0.1|-0.3|0.2|0.9|0.04|0.08", "5.1", "a.aiff", five_one),
        ("0.1|0.2|0.3|0.4", "quad", "a.wav", [0.1 + half * 0.3, 0.2 + half * 0.4]),
        ("0|0|0|0|0.1|0.2|0.3|0.4", "7.1", "a.flac", [half * 0.4, half * 0.6]),
        ("0.9|0|0.9", "3.0", "a.wav", [1.0, half / (1.0 + half)]),
        ("0.5", "mono", "-c:a alac a.m4a", [0.5, 0.5]),
    ] {
        folder.ffmpeg(&format!("-f lavfi -i aevalsrc={levels}:c={layout}:d=0.2 {file}"));
        assert_frame(rendered_audio(&folder, file.rsplit(' ').next().unwrap(), 0.1), expected);
    }
}

#[test]
fn a_surround_channel_of_a_lossy_file_keeps_its_side_and_its_level() {
    let folder = Folder::with(&[("a.frag", COPY)]);
    for file in ["a.ogg", "a.opus", "a.aac"] {
        folder.ffmpeg(&format!("-f lavfi -i aevalsrc=0|0|0|0|0|0.5*sin(3000*t):c=5.1:d=0.6:s=48000 {file}"));
        folder.run(&format!("render a.frag --audio {file} --time 0.2 --duration 0.2 -o output.wav")).succeeds();
        let frames = folder.read_audio("output.wav").1;
        let power = |side: usize| frames.iter().map(|frame| frame[side].powi(2)).sum::<f64>() / frames.len() as f64;
        assert_near(power(0).sqrt() as f32, 0.0, 0.02);
        assert_near(power(1).sqrt() as f32, 0.25, 0.02);
    }
}

#[test]
fn a_videos_audio_track_is_a_soundtrack_in_step_with_its_frames() {
    let folder = Folder::with(&[("a.frag", COPY)]);
    let (video, ramp) = ("-f lavfi -i color=s=16x16:r=10:d=2", "-f lavfi -i aevalsrc=t/2|-0.5:d=2");
    folder.ffmpeg(&format!("{video} -itsoffset 0.5 {ramp} -c:a flac late.mkv"));
    folder.ffmpeg(&format!("-itsoffset 0.5 {video} {ramp} -c:a flac early.mkv"));
    assert_frame(rendered_audio(&folder, "late.mkv", 0.25), [0.0, 0.0]);
    assert_frame(rendered_audio(&folder, "late.mkv", 1.0), [0.25, -0.5]);
    assert_frame(rendered_audio(&folder, "early.mkv", 1.0), [0.75, -0.5]);
    folder.render("a.frag --audio late.mkv --size 512x2 --time 1").has(511, 1, &[112.0 / 255.0]);
    folder.ffmpeg(&format!("{video} mute.mp4"));
    folder
        .run("render a.frag --audio mute.mp4 -o a.png")
        .fails(&["mute.mp4: cannot be read as audio", "no such track"]);
}

#[test]
fn a_soundtrack_over_half_an_hour_is_refused_at_a_low_rate_too() {
    let folder = Folder::with(&[("a.frag", COPY)]);
    folder.ffmpeg("-f lavfi -i anullsrc=r=8000:cl=mono -t 1810 long.flac");
    folder.run("render a.frag --audio long.flac -o a.png").fails(&["long.flac", "the limit of 30 minutes"]);
}

#[test]
fn bonzomatic_has_linear_sizes_smoothed_and_summed() {
    let code = "uniform float fGlobalTime; uniform sampler1D texFFT, texFFTSmoothed, texFFTIntegrated; out vec4 c;
        float at(sampler1D s) { return texelFetch(s, 100 + int(gl_FragCoord.x), 0).r; }
        void main() { c = vec4(at(texFFT), at(texFFTSmoothed), at(texFFTIntegrated) / 100., 1); }";
    let image = with_tone(code, 0.25).render("a.frag --audio a.wav --time 1.5");
    // 1,024 times the amplitude, times 2/1024. The sum of 90 ticks lacks about 2.5 for its start.
    image.has(0, 0, &[0.5, 0.5, 0.5 * 0.875]).has(1, 0, &[0.0, 0.0]);
}

#[test]
fn isf_has_a_row_for_each_stereo_channel() {
    let code = r#"/*{"INPUTS": [{"NAME": "fft", "TYPE": "audioFFT", "MAX": 16}, {"NAME": "wave", "TYPE": "audio", "MAX": 16}]}*/
        void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(fft).g, IMG_THIS_PIXEL(wave).r, 0, 1); }"#;
    let folder = Folder::with(&[("a.fs", code)]);
    folder.write_audio("a.wav", 44_100, 2.0, |time| [sine(0.5, TONE, time), -0.5]);
    let image = folder.render("a.fs --audio a.wav --size 16x2 --time 1");
    image.has(1, 0, &[0.5]).has(2, 0, &[0.0]).has(1, 1, &[0.0, 0.25]);
}

#[test]
fn glslviewer_has_spectrum_waveform_and_peaks_in_one_row() {
    let code = shader("uniform sampler2D u_tex0;", "texelFetch(u_tex0, ivec2(gl_FragCoord.x, 0), 0)");
    let image = with_tone(&code, 0.05).render("a.frag a.wav --size 256x1 --time 1");
    assert_near(image.at(50, 0)[0], 50.0 * (0.05_f64 * 256.0).sqrt() / 255.0, 1.0 / 255.0);
    assert_near(image.at(255, 0)[1], 128.0 * (1.0 + sine(0.05, TONE, 1.0 - 1.0 / 44_100.0)) / 255.0, 1.0 / 255.0);
    assert_eq!([100, 255].map(|x| (image.at(x, 0)[2] * 255.0).round()), [0.0, 12.0]);
}

#[test]
fn level_and_bands_are_amplitudes() {
    let code = shader("uniform float u_audioLevel; uniform vec4 u_audioBands;", "u_audioBands.xzw, u_audioLevel");
    let folder =
        Folder::with(&[("a.frag", &code), ("a.frag.values.toml", "format = 1\ntimeline.soundtrack = 'é b.wav'")]);
    folder.write_audio("é b.wav", 44_100, 2.0, |time| [sine(0.4, 100.0, time) + sine(0.3, TONE, time); 2]);
    folder.render("a.frag --time 1").has(0, 0, &[0.4, 0.3, 0.0, 0.5]);
}

#[test]
fn a_soundtrack_that_cannot_be_read_is_a_clear_error() {
    let folder = with_tone(COPY, 0.5);
    let whole = std::fs::read(folder.path("a.wav")).unwrap();
    for (name, bytes) in [("empty.mp3", &[][..]), ("text.wav", b"no sound here"), ("head.wav", &whole[..30])] {
        folder.write(name, bytes);
        folder
            .run(&format!("render a.frag -o a.png --audio {name}"))
            .fails(&[&format!("{name}: cannot be read as audio")]);
    }
    folder.run("render a.frag -o a.png --audio none.ogg").fails(&["none.ogg: there is no such file"]);
    folder.write("cut.wav", &whole[..whole.len() / 2]);
    assert!(folder.render("a.frag --audio cut.wav --size 512x1 --time 0.5").at(100, 0)[0] > 0.9);
}

#[test]
fn a_sound_shader_renders_to_wav_sample_for_sample() {
    let code = "uniform float gain; vec2 mainSound(int n, float t) { return vec2(gain * sin(6.2831853 * 3. * t), float(n % 1000) / 400. - 1.25); }";
    let folder = Folder::with(&[("a.frag", code)]);
    folder.run("render a.frag -o a.wav --time 1 --frames 120 --set gain=0.5").succeeds();
    let (rate, frames) = folder.read_audio("a.wav");
    assert_eq!((rate, frames.len()), (44_100, 88_200));
    for (n, [left, right]) in (44_100..).zip(frames) {
        assert!((left - sine(0.5, 3.0, f64::from(n) / 44_100.0)).abs() < 1e-3, "{n}");
        assert!((right - (f64::from(n % 1000) / 400.0 - 1.25).clamp(-1.0, 1.0)).abs() < 1e-4, "{n}");
    }
    folder.write("b.frag", shader("", "1"));
    folder.run("render b.frag -o b.wav").fails(&["neither a sound shader nor a soundtrack"]);
    folder.write("c.frag", "vec2 mainSound(float t) {\nwhile (t >= 0.) t = fract(t); return vec2(t); }");
    folder.run("render c.frag -o c.wav --loop-budget 99").fails(&["c.frag:2:1", "seems endless"]);
    assert!(!folder.path("b.wav").exists() && !folder.path("c.wav").exists());
}

#[test]
fn a_sound_shader_by_itself_shows_its_waveform() {
    let folder = Folder::with(&[("a.frag", "vec2 mainSound(float t) { return vec2(t < 1.0 ? 0.5 : -0.5); }")]);
    let lit_rows = |time: f64| {
        let image = folder.render(&format!("a.frag --size 4x45 --time {time}"));
        Vec::from_iter((0..45).filter(|&y| image.at(2, y)[0] > 0.8))
    };
    assert_eq!([lit_rows(0.5), lit_rows(1.5)], [[31], [13]]);
}

#[test]
fn a_sound_shader_is_given_the_tempo() {
    let folder = Folder::with(&[
        ("a.frag", "uniform float u_bpm; vec2 mainSound(float t) { return vec2(u_bpm / 200.0); }"),
        ("a.frag.values.toml", "format = 1\ntimeline = { bpm = 150, length = 0.5 }"),
    ]);
    folder.run("render a.frag -o a.wav").succeeds();
    let (_, frames) = folder.read_audio("a.wav");
    assert!(frames.len() == 22_050 && frames.iter().flatten().all(|sample| (sample - 0.75).abs() < 1e-4));
}

#[test]
fn a_sketch_reads_its_own_sound_shader() {
    let folder = Folder::with(&[
        ("shadepad.toml", "format = 1\npass = [{ fragment = 'music.frag' }, { fragment = 'a.frag' }]"),
        ("music.frag", "vec2 mainSound(float t) { return vec2(t < 2. ? 0. : .25 * sin(6283.1853 * fract(t))); }"),
        ("a.frag", &shader("uniform float u_audioLevel;", "u_audioLevel")),
    ]);
    folder.render(". --time 1.9").has(0, 0, &[0.0]);
    folder.render(". --time 3").has(0, 0, &[0.25]);
}

/// Red counts the frames of a video of two seconds at ten a second, and the top half is green.
fn with_video() -> Folder {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, uv) * 255.0"))]);
    let images = "color=s=6x4:r=10:d=2,format=gbrp,geq=r=10*N:g=255*lt(Y\\,2):b=0";
    folder.ffmpeg(&format!("-f lavfi -i {images} -c:v libx264rgb -qp 0 -g 7 file:-a:b.mkv"));
    folder
}

#[test]
fn a_video_follows_the_clock_upright_and_repeats() {
    let folder = with_video();
    let at = |run: &str| -> Image { folder.render(&format!("a.frag --texture t=-a:b.mkv {run}")) };
    at("").has(0, 0, &[0.0, 0.0]).has(0, 3, &[0.0, 255.0]);
    for (run, frame) in
        [("--time 0.1", 1), ("--time 1.39", 13), ("--time 2.55", 5), ("--time -0.05", 19), ("--fps 4 --frames 12", 7)]
    {
        assert_eq!(at(run).at(0, 0)[0].round(), 10.0 * frame as f32, "{run}");
    }
}

#[test]
fn a_video_that_cannot_be_read_is_a_clear_error() {
    let folder = with_video();
    folder.write("bad.mp4", "no video");
    folder.run("render a.frag -o a.png --texture t=bad.mp4").fails(&["bad.mp4: cannot be read as video"]);
    let mut command = folder.command("render a.frag -o a.png --texture t=-a:b.mkv");
    crate::support::Outcome::of(command.env("PATH", folder.path(""))).fails(&["needs the ffmpeg program"]);
}

#[test]
fn a_video_plays_whatever_rate_it_claims_and_whatever_its_metadata_says() {
    let folder = with_video();
    folder.ffmpeg("-i file:-a:b.mkv -vf fps=1000 -c:v libx264rgb -qp 0 fast.mkv");
    let mut noted = std::process::Command::new("ffmpeg");
    noted.args(["-i", "file:-a:b.mkv", "-c", "copy", "-metadata", "title=Stream mapping: [error] Output #0, to x"]);
    noted.args(["-metadata", "comment=a\n  Duration: 00:00:09.00, b", "noted.mkv"]);
    crate::support::Outcome::of(noted.current_dir(folder.path(""))).succeeds();
    for name in ["fast.mkv", "noted.mkv"] {
        assert_eq!(
            folder.render(&format!("a.frag --texture t={name} --time 2.55")).at(0, 0)[0].round(),
            50.0,
            "{name}"
        );
    }
}

#[test]
fn one_file_can_have_both_video_and_audio() {
    let code = "vec2 mainSound(int n, float t) { return vec2(0.5, -0.25); }\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(0.75); }";
    let folder = Folder::with(&[("a.glsl", code)]);
    folder.render("a.glsl").has(0, 0, &[0.75]);
    folder.run("render a.glsl --duration 0.1 -o a.wav").succeeds();
    let [left, right] = folder.read_audio("a.wav").1[100];
    assert!((left - 0.5).abs() < 1e-3 && (right + 0.25).abs() < 1e-3, "{left}, {right}");
}

#[test]
fn a_sound_pass_is_never_the_one_that_is_shown() {
    let sound = "vec2 mainSound(int n, float t) { return vec2(sin(900.0 * t)); }";
    let folder = Folder::with(&[("a.frag", &shader("", "0.75")), ("b.frag", sound)]);
    folder.write("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'\n[[pass]]\nfragment = 'b.frag'");
    folder.render(".").has(0, 0, &[0.75]);
    folder.write("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'b.frag'");
    assert_eq!(folder.render(". --time 1"), folder.render("b.frag --time 1"));
}

#[test]
fn a_chained_ogg_plays_to_its_end_and_a_damaged_packet_shifts_nothing() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    let rendered_audio = |name: &str| {
        folder.run(&format!("render a.frag --audio {name} -o out.wav")).succeeds();
        let (rate, frames) = folder.read_audio("out.wav");
        frames.len() as f64 / f64::from(rate)
    };
    let part = |name: &str| {
        folder.ffmpeg(&format!("-f lavfi -i anoisesrc=d=1:r=44100:seed=1 {name}"));
        std::fs::read(folder.path(name)).unwrap()
    };
    folder.write("chained.ogg", [part("a.ogg"), part("b.ogg")].concat());
    assert!((rendered_audio("chained.ogg") - 2.0).abs() < 0.05);

    // The nine bits after a frame's header say where its data begin, and the rest how to read them.
    let (mut damaged, whole) = (part("a.mp3"), rendered_audio("a.mp3"));
    let headers = Vec::from_iter((0..damaged.len() - 1).filter(|&at| damaged[at..at + 2] == [0xff, 0xfb]));
    for &header in &headers[10..15] {
        damaged[header + 4..header + 21].fill(0xfe);
    }
    folder.write("damaged.mp3", damaged);
    assert_eq!(rendered_audio("damaged.mp3"), whole);
}
