//! The window while it builds and exports, and with a very large sketch.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::desktop::{CLICK_FIRST_CHECKBOX, Desktop, IMAGE, VALUES, fake, hidden_files};
use crate::support::{BLUE, Folder, GREEN, RED, shader};

/// Red is a slider, green is where the image was dragged to, and blue is given.
fn code(blue: &str) -> String {
    format!(
        "uniform float level; // @default(0)\nvoid mainImage(out vec4 c, vec2 p) {{ c = vec4(level, iMouse.x / 255.0, {blue}, 1); }}"
    )
}

impl Desktop<'_> {
    /// Drags on the image, and then the slider to its end, and resizes the window while each is held.
    fn resize_and_drag(&mut self) {
        self.drive("mousemove 50 60 mousedown 1");
        self.wait("the press", |desktop| desktop.pixel(IMAGE)[1] == 50);
        for step in 1..=10 {
            self.drive(&format!(
                "windowsize {} {} mousemove {} 60",
                800 - step % 2 * 31,
                600 - 13 * step,
                50 + 15 * step
            ));
        }
        self.wait("the drag", |desktop| desktop.pixel(IMAGE)[1] == 200);
        self.drive("mouseup 1 windowsize 800 600");
        self.wait("the whole window", |desktop| desktop.pixel([20, 550])[1] == 200);
        self.drive("mousemove 660 137 mousedown 1");
        self.wait("the slider move", |desktop| desktop.pixel(IMAGE)[0] > 0);
        for step in 1..=10 {
            self.drive(&format!("windowsize 800 {} mousemove {} 137", 500 + 10 * step, 660 + 10 * step));
        }
        self.drive("mouseup 1");
        self.saves("level = 1\n");
    }

    /// As an MP4 of the size that is shown.
    pub(crate) fn export(&mut self) {
        const BUTTON: [u8; 4] = [0x25, 0x27, 0x2e, 255];
        let [as_shown, full_hd] = [[535, 157], [441, 157]];
        self.drive("key ctrl+m");
        self.wait("the dialog", |desktop| desktop.pixel(as_shown) == BUTTON);
        self.drive("mousemove 568 157 click 1");
        self.wait("the size", |desktop| desktop.pixel(full_hd) == BUTTON);
        self.drive("mousemove 592 456 click 1");
    }
}

#[test]
fn it_is_resized_and_dragged_while_builds_come_and_go() {
    let folder = Folder::with(&[("a.frag", &code("1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(BLUE);
    std::thread::scope(|scope| {
        let dragging = scope.spawn(|| desktop.resize_and_drag());
        // Each is new code for the driver, and some are broken off by the next.
        for count in (0..).take_while(|_| !dragging.is_finished()) {
            folder.write("new", code(&format!("fract(p.y{})", " * 0.9".repeat(count % 40))));
            fs::rename(folder.path("new"), folder.path("a.frag")).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(count as u64 % 4 * 70));
        }
    });
    folder.write("a.frag", code("0.2"));
    desktop.shows([255, 200, 51, 255]);
    assert_eq!(desktop.log(), "");
}

#[test]
fn an_export_is_of_its_moment_however_the_window_is_resized_dragged_and_edited() {
    let values = "format = 1\n[timeline]\nlength = 0.1\n";
    let folder = Folder::with(&[("a.frag", &code("0.25 + 6.0 * iTime")), (VALUES, values), ("hold", "")]);
    // The export cannot end while that file is there.
    fake(&folder, "ffmpeg", "touch begun; while [ -e hold ]; do sleep 0.05; done; PATH=${PATH#*:}; exec ffmpeg \"$@\"");
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.wait("the image", |desktop| matches!(desktop.pixel(IMAGE), [0, 0, 60..=255, _]));
    desktop.export();
    desktop.wait("the export begin", |_| folder.path("begun").exists());
    folder.write("a.frag", code("1"));
    desktop.shows(BLUE);
    desktop.resize_and_drag();
    fs::remove_file(folder.path("hold")).unwrap();
    desktop.wait("the video", |_| folder.path("a-001.mp4").exists());

    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.current_dir(folder.path("")).args("-v error -i a-001.mp4 -f rawvideo -pix_fmt rgb24 -".split(' '));
    let (video, frame_size) = (ffmpeg.output().unwrap().stdout, 490 * 530 * 3);
    assert_eq!(video.len(), 6 * frame_size);
    for (index, frame) in video.chunks(frame_size).enumerate() {
        let wanted = [0.0, 0.0, 255.0 * (0.25 + 0.1 * index as f32)];
        for pixel in [&frame[..3], &frame[frame_size - 3..]] {
            assert!(
                pixel.iter().zip(wanted).all(|(&it, wanted)| (f32::from(it) - wanted).abs() < 6.0),
                "{index}: {pixel:?}"
            );
        }
    }
}

#[test]
fn a_request_to_end_leaves_no_part_of_an_export() {
    let folder = Folder::with(&[("a.frag", &code("1")), (VALUES, "format = 1\n[timeline]\nlength = 10000\n")]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(BLUE);
    desktop.export();
    desktop.wait("the export begin", |_| hidden_files(&folder) > 0);
    desktop.app.signal("TERM");
    assert_eq!(desktop.ends().signal(), Some(15));
    assert!(hidden_files(&folder) == 0 && !folder.path("a-001.mp4").exists());
}

#[test]
fn sixty_four_passes_and_a_thousand_uniforms_play_reload_and_are_changed() {
    // Each pass adds one to the last, so the image is black unless all have run in order and all values have come.
    let step = |number: u32| {
        format!(
            "{{ name = 'p{number}', fragment = 'add.frag', size = [4, 4], textures.last = {{ pass = 'p{}' }} }},\n",
            number - 1
        )
    };
    let steps = String::from_iter((2..64).map(step));
    let manifest = format!(
        "format = 1\npass = [{{ name = 'p1', fragment = 'one.frag', size = [4, 4] }},\n{steps}{{ fragment = 'a.frag' }}]"
    );
    let add = |amount: u32| {
        shader("uniform sampler2D last;", &format!("texelFetch(last, ivec2(0), 0).r + {amount}.0, 0, 0, 1"))
    };
    let uniforms = String::from_iter((1..1000).map(|number| format!("uniform float v{number} = 1.0;\n")));
    let sums = String::from_iter((1..1000).map(|number| format!("sum += v{number};\n")));
    let declarations = format!(
        "uniform bool lit; uniform sampler2D p63;\n{uniforms}float total() {{ float sum = 0.0;\n{sums}return sum; }}"
    );
    let count = "texelFetch(p63, ivec2(0), 0).r";
    let color =
        format!("vec3({count} == 63.0 && !lit, {count} == 63.0 && lit, {count} == 125.0) * float(total() == 999.0), 1");
    let folder = Folder::with(&[
        ("a.frag.toml", &manifest),
        ("one.frag", &shader("", "1")),
        ("add.frag", &add(1)),
        ("a.frag", &shader(&declarations, &color)),
    ]);
    let mut desktop = Desktop::open(&folder, "a.frag.toml");
    desktop.shows(RED);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.shows(GREEN);
    // With the Passes tab and the timeline, which have a row for each pass.
    desktop.drive("mousemove 647 50 click 1 key ctrl+t");
    desktop.wait("the timeline", |desktop| desktop.pixel([200, 500]) != GREEN);
    folder.write("add.frag", add(2));
    desktop.shows(BLUE);
    assert_eq!(desktop.log(), "");
}
