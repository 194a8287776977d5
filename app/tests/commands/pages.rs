//! Web pages from `bake`, in a real browser.

use serde_json::json;

use crate::browser::{Browser, PLAYER, share_alike, swiftshader};
use crate::drivers::with_gallery;
use crate::support::{BLUE, Folder, GREEN, Outcome, RED, WHITE, shader};

const SIZE: &str = "96x54";

fn bake(folder: &Folder, arguments: &str) -> Outcome {
    folder.run(&format!("bake {arguments} --size 16x9 --time 0.01 -o page.html")).succeeds()
}

/// Bakes a sketch, and compares its page with `render` on the same driver at each time.
#[track_caller]
fn plays_as_rendered(folder: &Folder, browser: &mut Browser, sketch: &str, times: &[f64]) {
    bake(folder, sketch);
    browser.open(&folder.path("page.html"), &format!("size={SIZE}&time={}&paused", times[0]));
    for (index, time) in times.iter().enumerate() {
        if index > 0 {
            browser.evaluate(&format!("{PLAYER}.seek({time})"));
        }
        let mut render = folder.command(&format!("render {sketch} --size {SIZE} --time {time} -o out.png"));
        Outcome::of(render.env("VK_ICD_FILENAMES", swiftshader())).succeeds();
        let wanted = image::open(folder.path("out.png")).expect("an image").into_rgba8();
        let share = share_alike(&browser.snapshot(), &wanted);
        assert!(share >= 0.98, "{sketch} at {time} s: only {share} of the pixels are alike");
    }
}

#[test]
fn every_gallery_sketch_plays_as_it_is_rendered() {
    let (folder, sketches) = with_gallery();
    let mut browser = Browser::start(&folder);
    for sketch in sketches {
        plays_as_rendered(&folder, &mut browser, &sketch, &[0.5]);
    }
}

#[test]
fn keyframes_modulation_scenes_and_a_simulation_follow_the_time_both_ways() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'sum.frag'\n[[pass]]\nfragment = 'first.frag'\noutputs = ['out']\n\
                    [[pass]]\nfragment = 'second.frag'\noutputs = ['out']";
    let values = "format = 1\n[timeline]\nbpm = 60\ntracks.keyed = [[0, 0, 'spline'], [1, 0.3, 'spline'], [3, 1]]\n\
                  scenes = { first = [[0, 2]], second = [[1, 3]] }\n\
                  [modulation]\nwavy = { source = 'noise', seconds = 0.3, depth = 0.5, release = 0.2 }";
    let folder = Folder::with(&[
        ("demo/shadepad.toml", manifest),
        ("demo/shadepad.values.toml", values),
        ("demo/sum.frag", &shader("uniform sampler2D sum;", "texture(sum, uv) + 0.008")),
        ("demo/first.frag", &shader("uniform sampler2D sum; uniform float keyed;", "texture(sum, uv).r, keyed, 0, 1")),
        ("demo/second.frag", &shader("uniform float wavy = 0.5;", "0, uv.y, wavy, 1")),
    ]);
    plays_as_rendered(&folder, &mut Browser::start(&folder), "demo", &[0.7, 1.25, 2.4, 0.3, 3.5]);
}

#[test]
fn a_page_has_the_sketchs_aspect_ratio() {
    let values = "format = 1\nshape = { ratio = [1, 2] }";
    let folder = Folder::with(&[("a.frag", &shader("", "1")), ("a.frag.values.toml", values)]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "paused");
    let (width, height) = browser.snapshot().dimensions();
    assert!(height > 100 && (2 * width).abs_diff(height) <= 1, "{width} by {height}");

    // Embedded, the element has that ratio too. A bare one has no bar.
    browser.open(&folder.path("page.html"), "paused&bare");
    browser.snapshot();
    browser.evaluate(&format!("{PLAYER}.removeAttribute('page'); {PLAYER}.style.width = '100px'"));
    let bar = format!("{PLAYER}.shadowRoot.querySelector('.bar')");
    assert_eq!(browser.evaluate(&format!("[{PLAYER}.clientHeight, {bar}.clientHeight]")), json!([200, 0]));
}

#[test]
fn object_fit_decides_how_a_sketch_with_a_shape_fills_an_element_of_another() {
    let values = "format = 1\nshape = { ratio = [1, 2] }";
    let folder = Folder::with(&[("a.frag", &shader("", "1")), ("a.frag.values.toml", values)]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    for (fit, size) in [("", (50, 100)), ("fill", (200, 100)), ("cover", (200, 400))] {
        browser.open(&folder.path("page.html"), "paused");
        browser.snapshot();
        browser.evaluate(&format!("{PLAYER}.style.cssText = 'width: 200px; height: 100px; object-fit: {fit}'"));
        // The browser reports the new size only when it next renders the page.
        browser.evaluate("new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))");
        assert_eq!(browser.snapshot().dimensions(), size, "{fit}");
    }
    let bar = format!("{PLAYER}.shadowRoot.querySelector('.bar')");
    assert_eq!(browser.evaluate(&format!("{bar}.scrollWidth")), json!(200), "the whole bar fits");
}

#[test]
fn a_page_has_the_aspect_ratio_of_its_footage_even_if_it_is_baked_without_a_driver() {
    let filter = "/*{ \"INPUTS\": [{ \"NAME\": \"inputImage\", \"TYPE\": \"image\" }] }*/\n\
                  void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }";
    let folder = Folder::with(&[("a.fs", filter)]);
    folder.write_image("photo.png", 1, &[RED, GREEN]);
    folder.ffmpeg("-f lavfi -i testsrc=size=16x32:duration=0.1 video.mp4");
    let mut browser = Browser::start(&folder);
    for footage in ["photo.png", "video.mp4"] {
        let mut bake = folder.command(&format!("bake a.fs {footage} -o page.html"));
        Outcome::of(bake.env("VK_ICD_FILENAMES", folder.path("none.json"))).succeeds().reports(&["no poster"]);
        browser.open(&folder.path("page.html"), "paused");
        let (width, height) = browser.snapshot().dimensions();
        assert!(height > 100 && (2 * width).abs_diff(height) <= 1, "{footage}: {width} by {height}");
    }
}

#[test]
fn the_page_around_an_iframe_shows_through_a_transparent_sketch() {
    let host = "<body style='margin: 0; background: #0f0'><iframe src='page.html?paused' style='border: 0'></iframe>";
    let values = "format = 1\ntransparent = true";
    let folder = Folder::with(&[("a.frag", &shader("", "0")), ("a.frag.values.toml", values), ("host.html", host)]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("host.html"), "");
    // The poster is opaque, and shows until the player has started.
    assert!((0..300).any(|_| browser.screenshot()[(150, 20)].0 == GREEN));
}

#[test]
fn images_video_and_audio_are_in_the_page() {
    let declarations = "uniform sampler2D picture, movie; uniform float u_audioLevel;";
    let code = shader(declarations, "texture(picture, uv).r, texture(movie, uv).g, u_audioLevel, 1");
    let folder = Folder::with(&[("a.frag", &code)]);
    folder.write_image("picture.png", 2, &[RED, GREEN, BLUE, WHITE]);
    for (source, file) in
        [("color=s=64x64:r=5:d=2,format=gray,geq=20*N+Y", "movie.mkv"), ("sine=d=2,volume=4", "tone.wav")]
    {
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        Outcome::of(ffmpeg.args(["-f", "lavfi", "-i", source]).arg(folder.path(file))).succeeds();
    }
    let sketch = "a.frag --texture picture=picture.png --texture movie=movie.mkv --audio tone.wav";
    plays_as_rendered(&folder, &mut Browser::start(&folder), sketch, &[1.5, 0.5]);
}

#[test]
fn clicks_move_a_slider_seek_and_paint_and_scripts_set_constants() {
    let code = "#define BLUE 0.25\nuniform float level;\n\
                void mainImage(out vec4 color, vec2 at) {\n\
                    bool isNear = iMouse.z > 0. && distance(at, iMouse.xy) < 4.;\n\
                    color = isNear ? vec4(1) : vec4(level, iTime / 60., BLUE, 1);\n}";
    let folder = Folder::with(&[("a.frag", code)]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=64x36&paused");
    assert_eq!(browser.snapshot()[(0, 0)].0, [0, 0, 64, 255]);

    browser.press("[title=Controls]", 0.5, false);
    browser.press("[aria-label=level]", 0.999, false);
    browser.press("[title=Controls]", 0.5, false);
    browser.press("[aria-label=Time]", 0.5, false);
    browser.evaluate(&format!("{PLAYER}.set('BLUE', [1])"));
    let [red, green, blue, _] = browser.snapshot()[(0, 0)].0;
    assert!(red == 255 && green.abs_diff(128) <= 2 && blue == 255, "{red} {green} {blue}");

    browser.press("canvas", 0.25, true);
    let painted = browser.snapshot();
    assert_eq!([16, 48].map(|x| painted[(x, 18)].0 == WHITE), [true, false]);
}

#[test]
fn each_colour_of_a_palette_has_a_picker() {
    let folder =
        Folder::with(&[("a.frag", "uniform vec3 colors[3];\nvoid main() { gl_FragColor = vec4(colors[1], 1); }")]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=64x36&paused");
    assert_eq!(browser.snapshot()[(0, 0)].0, [0, 0, 0, 255]);
    browser.press("[title=Controls]", 0.5, false);
    let picker = format!("{PLAYER}.shadowRoot.querySelector('[aria-label=\"colors 2\"]')");
    browser.evaluate(&format!("Object.assign({picker}, {{ value: '#ff8000' }}).dispatchEvent(new Event('input'))"));
    assert_eq!(browser.snapshot()[(0, 0)].0, [255, 128, 0, 255]);
}

#[test]
fn each_number_of_a_matrix_has_a_slider() {
    let folder = Folder::with(&[("a.frag", &shader("uniform mat2 warp = mat2(0.0);", "warp[0], warp[1].x, 1"))]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=64x36&paused");
    assert_eq!(browser.snapshot()[(0, 0)].0, [0, 0, 0, 255]);
    browser.press("[title=Controls]", 0.5, false);
    browser.press("[aria-label=\"warp 2\"]", 0.999, false);
    assert_eq!(browser.snapshot()[(0, 0)].0, GREEN);
}

#[test]
fn a_video_that_a_page_would_play_silently_is_reported() {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D movie;", "texture(movie, uv)"))]);
    folder.ffmpeg("-f lavfi -i color=s=16x16:d=1[out0];sine=d=1[out1] clip.mkv");
    bake(&folder, "a.frag --texture movie=clip.mkv").reports(&["silent unless you make clip.mkv the soundtrack"]);
    assert!(!bake(&folder, "a.frag --texture movie=clip.mkv --audio clip.mkv").stderr.contains("silent"));
}

#[test]
fn a_sound_shader_is_computed_and_analysed_in_the_page() {
    let code = "vec2 mainSound(int n, float t) { return vec2(0.4 * t * sin(2000. * t)); }\nuniform float u_audioLevel;\n\
                void mainImage(out vec4 color, vec2 at) { color = vec4(u_audioLevel); }";
    let folder = Folder::with(&[("a.frag", code)]);
    let mut browser = Browser::start(&folder);
    plays_as_rendered(&folder, &mut browser, "a.frag", &[0.25, 2.0]);
    assert!(browser.snapshot()[(0, 0)][0] > 64);
}

#[test]
fn touches_and_keys_reach_the_shader_and_the_webcam_waits_for_a_click() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\n\
                    textures = { keys = { builtin = 'keyboard' }, camera = { builtin = 'webcam' } }";
    let color = "iMouse.x / u_resolution.x, texelFetch(keys, ivec2(65, 0), 0).r, texture(camera, uv).g, 1";
    let code = shader("uniform vec4 iMouse; uniform sampler2D keys, camera;", color);
    let folder = Folder::with(&[("demo/shadepad.toml", manifest), ("demo/a.frag", &code)]);
    bake(&folder, "demo");
    let mut browser = Browser::start(&folder);
    let counter = "const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices); window.opened = 0;\
                   navigator.mediaDevices.getUserMedia = (wish) => (window.opened++, open(wish));";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": counter }));
    browser.open(&folder.path("page.html"), "size=64x36");
    let idle = browser.snapshot()[(0, 0)].0;
    assert_eq!(idle[..2], [0, 0]);

    for (kind, points) in [("touchStart", json!([{ "x": 480, "y": 100 }])), ("touchEnd", json!([]))] {
        browser.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    }
    browser.await_corner(|[red, ..]| red.abs_diff(191) <= 4);
    browser.evaluate(&format!("{PLAYER}.shadowRoot.querySelector('canvas').focus()"));
    browser.call(
        "Input.dispatchKeyEvent",
        json!({ "type": "keyDown", "key": "a", "code": "KeyA", "windowsVirtualKeyCode": 65 }),
    );
    browser.await_corner(|[_, green, ..]| green == 255);

    assert_eq!(browser.evaluate("window.opened"), 0);
    browser.press("[title=Webcam]", 0.5, false);
    browser.await_corner(|[.., blue, _]| blue != idle[2]);
    assert_eq!(browser.evaluate("window.opened"), 1);
}

#[test]
fn a_drag_orbits_the_camera() {
    let folder = Folder::with(&[("a.frag", &shader("uniform vec3 u_camera;", "0.5 + 0.5 * normalize(u_camera), 1"))]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=64x36");
    let [red, green, ..] = browser.snapshot()[(0, 0)].0;
    browser.press("canvas", 0.5, true);
    browser.call(
        "Input.dispatchMouseEvent",
        json!({ "type": "mouseMoved", "x": 380, "y": 180, "button": "left", "buttons": 1 }),
    );
    browser.await_corner(|eye| eye[0] < red - 20 && eye[1].abs_diff(green) <= 1);
}

#[test]
fn two_players_share_a_page() {
    let folder = Folder::with(&[("red.frag", &shader("", "1, 0, 0, 1")), ("blue.frag", &shader("", "0, 0, 1, 1"))]);
    let [first, second] = ["red.frag", "blue.frag"].map(|sketch| {
        bake(&folder, sketch);
        let page = std::fs::read_to_string(folder.path("page.html")).expect("a page");
        let player = page.split_once("<shadepad-player page>").expect("the element").1;
        format!("<shadepad-player size='8x8' style='width: 200px'>{player}")
    });
    folder.write("both.html", format!("<!doctype html><meta charset='utf-8'>{first}{second}"));
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("both.html"), "");
    assert_eq!(browser.snapshot()[(0, 0)].0, RED);
    browser.evaluate(&format!("{PLAYER}.remove()"));
    assert_eq!(browser.snapshot()[(0, 0)].0, BLUE);
}

#[test]
fn names_and_source_stay_text_and_only_what_is_used_is_credited() {
    let markup = "</script></title><script>window.ran = 1</script>\"><img onerror='window.ran = 1' src=x>";
    let manifest =
        format!("format = 1\nname = '''{markup}'''\nauthor = 'Zoë'\nlicense = 'MIT'\n[[pass]]\nfragment = 'a.frag'");
    let includes = format!("#include \"../used.glsl\"\n#include \"../idle.glsl\"\n// {markup}");
    let folder = Folder::with(&[
        ("demo/shadepad.toml", &manifest),
        ("demo/a.frag", &shader(&includes, "one(), 0, 0, 1")),
        ("used.glsl", "// Copyright the first library\nfloat one() { return 1.; }"),
        ("idle.glsl", "// Copyright the second library\nfloat two() { return 2.; }"),
    ]);
    let mut command = folder.command("bake --source --size 16x9 -o page.html");
    let baked = Outcome::of(command.arg(folder.path("demo"))).succeeds().reports(&["outside", "used.glsl"]);
    assert!(!baked.stderr.contains("idle.glsl"));

    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=4x4&paused");
    assert_eq!(browser.snapshot()[(0, 0)].0, RED);
    assert_eq!(browser.evaluate("[document.title, window.ran ?? 0]"), json!([markup, 0]));
    let about =
        browser.evaluate(&format!("{PLAYER}.shadowRoot.querySelector('[aria-label=About]:is(section)').textContent"));
    for part in ["By Zoë", "Licence: MIT", "Copyright the first library", markup, "void main()"] {
        assert!(about.as_str().is_some_and(|about| about.contains(part)), "{part} is not in {about}");
    }
    let data = browser.evaluate(
        "new Response(new Blob([Uint8Array.from(atob(document.querySelector('script').text), it => it.charCodeAt(0))])\
         .stream().pipeThrough(new DecompressionStream('gzip'))).text()",
    );
    let data = data.as_str().expect("text");
    assert!(data.contains("first library") && !data.contains("second library") && !data.contains("shade pâd"));
}

#[test]
fn without_webgpu_the_poster_stays_and_an_endless_loop_is_stopped() {
    let endless =
        "uniform float u_time; float spin() { float x = 0.; while (u_time > 1. && x >= 0.) x += 1.; return x; }";
    let folder = Folder::with(&[("a.frag", &shader(endless, "spin(), 1, 0, 1"))]);
    bake(&folder, "a.frag --loop-budget 1000");
    let (mut browser, message) =
        (Browser::start(&folder), format!("{PLAYER}.shadowRoot.querySelector('.message').textContent"));
    browser.open(&folder.path("page.html"), "size=4x4&paused");
    let stopped =
        browser.evaluate(&format!("{PLAYER}.seek(2).catch(() => new Promise(setTimeout)).then(() => {message})"));
    assert!(stopped.as_str().is_some_and(|text| text.contains("seems endless")), "{stopped}");

    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": "delete Navigator.prototype.gpu" }));
    browser.open(&folder.path("page.html"), "");
    let poster = "document.querySelector('img')";
    let shown = format!("[{message}.includes('no WebGPU'), {poster}.naturalWidth, {poster}.checkVisibility()]");
    assert_eq!(browser.evaluate(&format!("{PLAYER}.snapshot().catch(() => {shown})")), json!([true, 16, true]));
}

#[test]
fn what_browsers_may_lack_is_reported() {
    let code = "layout(local_size_x = 32, local_size_y = 16) in; layout(rgba32f) uniform image2D image;\n\
                void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(image, at, imageLoad(image, at) + 1.); }";
    let folder = Folder::with(&[("a.comp", code)]);
    bake(&folder, "a.comp").reports(&[
        "512 invocations in a workgroup",
        "only 256",
        "loads and stores the format rgba32f",
    ]);
}

#[test]
fn the_mouse_stays_where_it_was_left_until_the_viewer_drags() {
    let code = "uniform vec2 u_mouse;\n\
                void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse.xy / iResolution.xy, u_mouse.x / iResolution.x, 1); }";
    let folder = Folder::with(&[("a.glsl", code)]);
    bake(&folder, "a.glsl --mouse 12,3");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), &format!("size={SIZE}"));
    browser.await_corner(|[x, y, hover, _]| (x, y, hover) == (191, 85, 191));
    browser.call("Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": 200, "y": 200 }));
    browser.await_corner(|[x, y, hover, _]| (x, y) == (191, 85) && hover < 128);
    browser.press("canvas", 0.5, false);
    browser.await_corner(|[x, ..]| x.abs_diff(128) < 4);
}

#[test]
fn a_simulation_keeps_up_with_the_time_when_frames_are_slow() {
    let code = shader(
        "uniform sampler2D a; uniform float u_time, u_delta;",
        "texture(a, uv).r + u_delta / 4., u_time / 4., 0, 1",
    );
    let folder =
        Folder::with(&[("demo/shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'"), ("demo/a.frag", &code)]);
    bake(&folder, "demo");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=16x9&paused");
    browser.snapshot();
    browser.evaluate(&format!("window.requestAnimationFrame = (next) => setTimeout(next, 200); {PLAYER}.play()"));
    browser.await_corner(|[_, time, ..]| time > 64);
    let [sum, time, ..] = browser.snapshot()[(0, 0)].0;
    assert!(sum.abs_diff(time) <= 2, "{sum} and {time}");
}

#[test]
fn a_seek_ends_a_drag_of_a_keyframed_camera_and_reset_restores_the_values() {
    let code = shader("uniform vec3 u_camera; uniform float blue;", "0.5 + 0.5 * normalize(u_camera).xy, blue, 1");
    let values = "format = 1\n[timeline.tracks]\n'camera.eye.x' = [[0, 1], [8, 2]]";
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=64x36&paused");
    let baked = browser.snapshot()[(0, 0)].0;
    browser.press("canvas", 0.5, true);
    for (kind, buttons) in [("mouseMoved", 1), ("mouseReleased", 0)] {
        let event = json!({ "type": kind, "x": 380, "y": 180, "button": "left", "buttons": buttons });
        browser.call("Input.dispatchMouseEvent", event);
    }
    browser.await_corner(|color| color[0] < baked[0] - 20);
    browser.evaluate(&format!("{PLAYER}.set('blue', 1); {PLAYER}.seek(0)"));
    assert_eq!(browser.snapshot()[(0, 0)].0[0], baked[0]);
    browser.press("[title=Controls]", 0.5, false);
    browser.press(".presets button", 0.5, false);
    assert_eq!(browser.snapshot()[(0, 0)].0, baked);
}

#[test]
fn a_preset_is_chosen_by_the_address_or_by_a_script() {
    let values = "format = 1\npresets = { 'à green'.values.tint = [0, 1, 0], blue.values.tint = [0, 0, 1] }";
    let code = shader("uniform vec3 tint = vec3(1, 0, 0);", "tint, 1");
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=16x9&paused&preset=%C3%A0+green");
    assert_eq!(browser.snapshot()[(0, 0)].0, GREEN);
    browser.evaluate(&format!("{PLAYER}.preset('blue')"));
    assert_eq!(browser.snapshot()[(0, 0)].0, BLUE);
    let active =
        format!("[...{PLAYER}.shadowRoot.querySelectorAll('.presets [aria-pressed=true]')].map(it => it.textContent)");
    assert_eq!(browser.evaluate(&active), json!(["blue"]));
    let refusal = browser.evaluate(&format!("try {{ {PLAYER}.preset('pink') }} catch (error) {{ error.message }}"));
    assert_eq!(refusal, json!("there is no preset pink in this page"));
}

#[test]
fn a_preset_takes_the_place_of_cues_and_not_of_keyframes() {
    let values = "format = 1\npresets = { a.values.red = 1, b.values.green = 1 }\n\
                  timeline = { cues = [[0, 'a'], [8, 'b']], tracks.blue = [[0, 1]] }";
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    bake(&folder, "a.frag");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=16x9&paused&time=1");
    assert_eq!(browser.snapshot()[(0, 0)].0, [255, 0, 255, 255]);
    browser.evaluate(&format!("{PLAYER}.preset('b')"));
    assert_eq!(browser.snapshot()[(0, 0)].0, [0, 255, 255, 255]);
}

#[test]
fn nan_pixels_are_reported_as_other_gpus_may_show_them_differently() {
    let code = shader("uniform float edge = 0.25;", "0, pow(uv.x - edge, 2.2), 0, 1");
    let folder = Folder::with(&[("a.frag", &code)]);
    bake(&folder, "a.frag").reports(&["25% of the poster's pixels are NaN"]);
    assert!(!bake(&folder, "a.frag --set edge=0").stderr.contains("NaN"));
}

#[test]
fn a_page_has_the_power_of_a_negative_number_that_its_author_saw() {
    let folder = Folder::with(&[(
        "a.frag",
        &shader("uniform float x = -0.5;", "isnan(pow(x, 2.2)), pow(-x, 2.2) < 0.25, 0, 1"),
    )]);
    let (mut browser, mut seen) = (Browser::start(&folder), Vec::new());
    for driver in [None, Some(swiftshader())] {
        for command in ["render a.frag --size 4x4 -o out.png", "bake a.frag -o page.html"] {
            Outcome::of(folder.command(command).envs(driver.iter().map(|it| ("VK_ICD_FILENAMES", it)))).succeeds();
        }
        seen.push(image::open(folder.path("out.png")).unwrap().into_rgba8()[(0, 0)]);
        browser.open(&folder.path("page.html"), "size=4x4&paused");
        assert_eq!(Some(&browser.snapshot()[(0, 0)]), seen.last());
    }
    assert_ne!(seen[0], seen[1], "the two drivers have to differ for this test");
}

#[test]
fn a_page_keeps_the_proportions_of_a_painting() {
    let values = "format = 1\n[take]\nformat = 1\nsteps = '''\nclip rate=60 start=-1\n\
                  0..9 size=100,200 buttons=1,0,0 click=10,150 drag=10,150\n10..14 size=400,300 click=350,50 drag=350,50\n15 buttons=0,0,0\n'''";
    let brush = "max(texture(a, uv), step(distance(gl_FragCoord.xy, abs(iMouse.zw)) + distance(gl_FragCoord.xy, iMouse.xy), 24.))";
    let folder = Folder::with(&[
        ("p/shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"),
        ("p/a.frag", &shader("uniform sampler2D a; uniform vec4 iMouse;", brush)),
        ("p/shadepad.values.toml", values),
    ]);
    plays_as_rendered(&folder, &mut Browser::start(&folder), "p", &[0.5]);
}

#[test]
fn a_demo_with_a_sound_shader_and_no_length_ends_with_its_last_scene() {
    let folder = Folder::with(&[]);
    folder.run("new d --template demo").succeeds();
    let values = "d/shadepad.values.toml";
    folder.write(values, std::fs::read_to_string(folder.path(values)).unwrap().replace("length = 16", ""));
    bake(&folder, "d");
    let mut browser = Browser::start(&folder);
    browser.open(&folder.path("page.html"), "size=16x9&paused");
    browser.snapshot();
    assert_eq!(browser.evaluate(&format!("{PLAYER}.shadowRoot.querySelector('.bar [type=range]').max")), json!("16"));
}

#[test]
fn image_atomics_count_in_a_page() {
    let count = "#version 450\nlayout(local_size_x = 4, local_size_y = 4) in; layout(r32ui) uniform uimage2D counts;
        void main() { imageAtomicAdd(counts, ivec2(gl_GlobalInvocationID.x % 4u == 0u, 0), 1u); }";
    let show = shader("uniform usampler2D counts;", "vec3(texelFetch(counts, ivec2(2.0 * uv.x, 0), 0).r) / 255.0, 1");
    let manifest = "format = 1\nimages.counts.size = [2, 1]\npass = [{ compute = 'count.comp', size = [8, 8] }, { fragment = 'show.frag' }]";
    let folder = Folder::with(&[("s/shadepad.toml", manifest), ("s/count.comp", count), ("s/show.frag", &show)]);
    bake(&folder, "s");
    let mut browser = Browser::start(&folder);
    // By then there have been three steps.
    browser.open(&folder.path("page.html"), "size=64x36&time=0.04&paused");
    let image = browser.snapshot();
    assert_eq!([0, 63].map(|x| image[(x, 0)][0]), [3 * 48, 3 * 16]);
}
