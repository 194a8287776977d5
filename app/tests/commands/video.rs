//! Videos as cameras, editors and browsers write them, and animated GIFs.

use crate::support::{Folder, shader};

/// Six seconds at 25 frames a second. Each frame shows its number in binary, as eight columns of black and white.
const COUNTER: &str =
    "-f lavfi -i color=s=128x32:r=25:d=6,geq=lum=16+219*mod(floor(N/pow(2\\,floor(X/16)))\\,2):cb=128:cr=128";

const READ_COUNTER: &str = "uniform sampler2D t;
    float number() {
        float sum = 0.;
        for (int bit = 0; bit < 8; bit++) sum += exp2(float(bit)) * round(texture(t, vec2((float(bit) + .5) / 8., .5)).g);
        return sum;
    }";

fn with_counter_shader() -> Folder {
    Folder::with(&[("a.frag", &shader(READ_COUNTER, "number()"))])
}

/// A folder with a shader that copies the texture's colour.
fn with_copy_shader() -> Folder {
    Folder::with(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, uv)"))])
}

#[track_caller]
fn assert_frames(folder: &Folder, file: &str, expected: &[(f64, u8)]) {
    let shown = |time: f64| folder.render(&format!("a.frag --texture t={file} --time {time}")).at(0, 0)[0] as u8;
    assert_eq!(Vec::from_iter(expected.iter().map(|&(time, _)| (time, shown(time)))), expected, "{file}");
}

#[test]
fn seeking_is_exact_to_the_frame_in_every_container() {
    let folder = with_counter_shader();
    for encoding in [
        "-f lavfi -i sine=d=6 -vf noise=c0s=30:c0f=t -c:v mpeg2video -q:v 2 -bf 2 a.mpg",
        "-q:v 2 -g 15 b.mpeg",
        "-f lavfi -i sine=d=6 -vf noise=c0s=30:c0f=t -c:v libx264 -crf 5 -g 30 a.ts",
        "-c:v libx264 -g 30 a.avi",
        "-c:v libx264 -g 30 -output_ts_offset 100 a.mkv",
        "-f lavfi -i sine=d=6 -c:v libx264 -g 30 a.mp4",
    ] {
        folder.ffmpeg(&format!("{COUNTER} {encoding}"));
        let file = encoding.rsplit(' ').next().unwrap();
        assert_frames(&folder, file, &[(0.04, 1), (1.15, 28), (3.6, 90), (4.7, 117), (5.99, 149), (6.05, 1)]);
    }
    // An edit list hides the frames between the keyframe and the cut.
    folder.ffmpeg("-ss 2 -i a.mp4 -an -c copy cut.mp4");
    assert_frames(&folder, "cut.mp4", &[(0.0, 50), (2.0, 100), (4.05, 51)]);
}

#[test]
fn a_long_video_repeats_after_its_last_frame() {
    let folder = with_counter_shader();
    folder.ffmpeg(&format!("{} -f lavfi -i sine=d=28.2 -c:v libx264 a.mp4", COUNTER.replace("d=6", "d=28")));
    assert_frames(&folder, "a.mp4", &[(27.99, (699 % 256) as u8), (28.05, 1)]);
}

#[test]
fn the_last_frame_holds_while_the_audio_goes_on() {
    let folder = with_counter_shader();
    for file in ["a.mp4", "a.mkv"] {
        folder.ffmpeg(&format!("{} -f lavfi -i sine=d=32:r=8000 -c:v libx264 {file}", COUNTER.replace("d=6", "d=28")));
        assert_frames(&folder, file, &[(26.0, (650 % 256) as u8), (31.5, (699 % 256) as u8)]);
    }
}

#[test]
fn recordings_that_were_joined_play_one_after_the_other() {
    let folder = with_counter_shader();
    folder.ffmpeg(&format!("{COUNTER} -t 2 -c:v libx264 part.ts"));
    folder.write("a.ts", std::fs::read(folder.path("part.ts")).unwrap().repeat(2));
    assert_frames(&folder, "a.ts", &[(1.0, 25), (3.0, 25), (3.9, 47)]);
}

#[test]
fn a_browsers_recording_without_a_duration_keeps_its_uneven_times_and_repeats() {
    let folder = with_counter_shader();
    // Ten frames 200 ms apart, a pause, and then thirty 40 ms apart from 4 s on.
    let uneven = "-vf settb=1/1000,setpts=if(lt(N\\,10)\\,200*N\\,3600+40*N) -frames:v 40 -enc_time_base 1/1000";
    folder.ffmpeg(&format!("{} {uneven} -c:v libvpx -g 8 -live 1 a.webm", COUNTER.replace("r=25:d=6", "r=5")));
    assert!(folder.streams("a.webm")[0].get("tags").is_none_or(|tags| tags.get("DURATION").is_none()));
    assert_frames(&folder, "a.webm", &[(0.3, 1), (3.5, 9), (4.06, 11), (4.5, 22), (5.19, 39), (5.5, 1)]);
}

#[test]
fn a_recording_whose_size_changes_plays_on() {
    let folder = with_counter_shader();
    folder.ffmpeg(&format!("{COUNTER} -t 1 -c:v libvpx large.webm -ss 1 -t 1 -s 64x16 -c:v libvpx small.webm"));
    folder.write("list.txt", "file large.webm\nfile small.webm");
    folder.ffmpeg("-f concat -i list.txt -c copy a.webm");
    assert_eq!(folder.render("a.frag --texture t=a.webm --fps 5 --frames 8").at(0, 0)[0], 35.0);
}

#[test]
fn webm_keeps_its_alpha() {
    let folder = with_copy_shader();
    for codec in ["libvpx", "libvpx-vp9"] {
        let frames = "color=s=16x16:r=5:d=2,format=yuva420p,geq=lum=235:cb=128:cr=128:a=if(lt(N\\,5)\\,51\\,204)";
        folder.ffmpeg(&format!("-f lavfi -i {frames} -c:v {codec} -qmax 4 -qmin 4 -crf 4 -auto-alt-ref 0 a.webm"));
        folder.render("a.frag --texture t=a.webm").has(1, 1, &[1.0, 1.0, 1.0, 0.2]);
        folder.render("a.frag --texture t=a.webm --time 1.5").has(1, 1, &[1.0, 1.0, 1.0, 0.8]);
    }
}

#[test]
fn a_video_is_upright_and_has_square_pixels() {
    let code = shader("uniform sampler2D t; uniform vec2 tResolution;", "tResolution, round(texture(t, uv).g), 1");
    let folder = Folder::with(&[("a.frag", &code)]);
    let white_left = "-f lavfi -i color=s=48x32:d=0.2,geq=lum=16+219*lt(X\\,24):cb=128:cr=128";
    folder.ffmpeg(&format!("{white_left} -vf setsar=4/3 wide.mp4 -vf setsar=1/2 tall.mp4"));
    folder.render("a.frag --texture t=wide.mp4").has(0, 3, &[64.0, 32.0, 1.0]).has(3, 3, &[64.0, 32.0, 0.0]);
    folder.render("a.frag --texture t=tall.mp4").has(0, 3, &[48.0, 64.0, 1.0]);

    // The track's matrix as a phone held upright writes it: a quarter turn clockwise.
    let mut bytes = std::fs::read(folder.path("wide.mp4")).unwrap();
    let matrix = bytes.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    bytes[matrix..][..20].copy_from_slice(&[0, 1 << 16, 0, -1 << 16, 0].map(i32::to_be_bytes).concat());
    folder.write("turned.mp4", bytes);
    let frame = folder.render("a.frag --texture t=turned.mp4 --time 0.1");
    frame.has(3, 3, &[32.0, 64.0, 1.0]).has(0, 0, &[32.0, 64.0, 0.0]);
}

#[test]
fn an_untagged_video_is_bt709_from_high_definition_on_and_a_tag_is_believed() {
    let folder = with_copy_shader();
    let (luma, blue, red) = ((120.0 - 16.0) / 219.0, (100.0 - 128.0) / 224.0, (180.0 - 128.0) / 224.0);
    let rgb = |[kr, kb]: [f32; 2]| {
        let (r, b) = (luma + 2.0 * (1.0 - kr) * red, luma + 2.0 * (1.0 - kb) * blue);
        [r, (luma - kr * r - kb * b) / (1.0 - kr - kb), b]
    };
    let (bt601, bt709) = (rgb([0.299, 0.114]), rgb([0.2126, 0.0722]));
    for (size, tag, expected) in [
        ("1280x720", "unknown", bt709),
        ("720x576", "unknown", bt601),
        ("1280x720", "smpte170m", bt601),
        ("64x64", "bt709", bt709),
    ] {
        let frames =
            format!("color=s=2x2:d=0.04,geq=lum=120:cb=100:cr=180,scale=s={size},setsar=1,setparams=colorspace={tag}");
        folder.ffmpeg(&format!("-f lavfi -i {frames} -colorspace {tag} -qp 0 a.mp4"));
        let color = folder.render("a.frag --texture t=a.mp4").at(1, 1);
        // The two matrices are 10 levels apart in red. ffmpeg's fixed-point conversion is good to 3.
        let is_near = color.iter().zip(expected).all(|(seen, expected)| (seen - expected).abs() < 3.0 / 255.0);
        assert!(is_near, "{size} {tag}: {color:?} is not {expected:?}");
    }
}

#[test]
fn a_playlist_cannot_make_ffmpeg_read_another_file() {
    let folder = with_copy_shader();
    folder.ffmpeg("-f lavfi -i color=s=16x16:d=1 -f lavfi -i sine=d=1 private.ts");
    let hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nprivate.ts\n#EXT-X-ENDLIST\n";
    for playlist in ["ffconcat version 1.0\nfile private.ts\n", hls] {
        for (option, name) in
            [("--texture t=", "a.mp4"), ("--audio ", "a.mp4"), ("--audio ", "a.m4a"), ("--audio ", "a.ogg")]
        {
            folder.write(name, playlist);
            let outcome = folder.run(&format!("render a.frag -o a.png {option}{name}"));
            // Newer versions of ffmpeg refuse HLS under another extension by themselves, in their own words.
            let cause = if playlist == hls { "" } else { "it is a playlist" };
            outcome.fails(&[&format!("{name}: cannot be read as"), cause]);
        }
    }
}

/// Two pixels. Red and clear for 0.5 s; red and green for a delay of 0; then clear and grey for 0.2 s.
fn write_gif(folder: &Folder) {
    use gif::DisposalMethod::{Background, Keep};
    let (mut bytes, palette) = (Vec::new(), [0, 0, 0, 255, 0, 0, 0, 255, 0, 128, 128, 128]);
    let mut encoder = gif::Encoder::new(&mut bytes, 2, 1, &palette).expect("an encoder");
    for (pixels, delay, dispose) in [([1, 0], 50, Keep), ([0, 2], 0, Background), ([0, 3], 20, Keep)] {
        let frame = gif::Frame { delay, dispose, ..gif::Frame::from_indexed_pixels(2, 1, pixels, Some(0)) };
        encoder.write_frame(&frame).expect("room");
    }
    drop(encoder);
    folder.write("a.GIF", bytes);
}

#[test]
fn a_gif_plays_with_its_own_delays_and_transparency_and_needs_no_ffmpeg() {
    let folder = with_copy_shader();
    write_gif(&folder);
    let (clear, red, green, grey) = ([0.0; 4], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.502, 0.502, 0.502, 1.0]);
    for (run, [left, right]) in [
        ("--time 0.49", [red, clear]),
        ("--time 0.5", [red, green]),
        ("--time 0.6", [clear, grey]),
        ("--time -0.1", [clear, grey]),
        ("--fps 20 --frames 28", [red, green]),
    ] {
        let frame = folder.render_with(&format!("a.frag --texture t=a.GIF --size 2x1 {run}"), &[("PATH", "")]);
        frame.has(0, 0, &left).has(1, 0, &right);
    }
}

#[test]
fn a_gif_keeps_the_options_of_an_image_and_is_its_first_frame_to_other_samplers() {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, uv + 1.0)"))]);
    write_gif(&folder);
    let entry = "textures.t = { file = 'a.GIF', srgb = true, red_only = true }";
    folder.write("shadepad.toml", format!("format = 1\n[[pass]]\nfragment = 'a.frag'\n{entry}"));
    folder.render(". --size 2x1 --time 0.7").has(0, 0, &[0.0; 4]).has(1, 0, &[0.216, 0.0, 0.0, 1.0]);
    folder.write("b.frag", shader("uniform sampler2DArray t;", "texture(t, vec3(uv, 0))"));
    folder.render("b.frag --texture t=a.GIF --time 0.7").has(0, 0, &[1.0, 0.0, 0.0, 1.0]);
    folder.write("c.frag", "uniform sampler2D t; vec2 mainSound(float s) { return texelFetch(t, ivec2(0), 0).rg; }");
    folder.run("render c.frag --texture t=a.GIF --duration 0.1 -o a.wav").succeeds();
    assert_eq!(folder.read_audio("a.wav").1[9], [1.0, 0.0]);
}

#[test]
fn a_webcam_that_is_not_connected_is_refused_by_name() {
    with_copy_shader().run("a.frag --webcam no-such-camera").fails(&["there is no webcam `no-such-camera`"]);
}

#[test]
fn a_videos_own_audio_makes_the_sketch_no_longer_than_its_frames() {
    let folder =
        Folder::with(&[("a.frag", "uniform sampler2D movie; void main() { gl_FragColor = texture(movie, vec2(0)); }")]);
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    ffmpeg
        .args("-f lavfi -i color=s=16x16:r=24:d=1 -f lavfi -i sine=d=1 -c:a aac".split(' '))
        .arg(folder.path("in.mp4"));
    crate::support::Outcome::of(&mut ffmpeg).succeeds();
    folder.run("render a.frag --texture movie=in.mp4 --audio in.mp4 --size 16x16 --fps 24 -o out.gif").succeeds();
    let file = std::io::BufReader::new(std::fs::File::open(folder.path("out.gif")).unwrap());
    assert_eq!(image::AnimationDecoder::into_frames(image::codecs::gif::GifDecoder::new(file).unwrap()).count(), 24);
}
