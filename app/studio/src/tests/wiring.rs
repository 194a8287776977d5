//! Choosing in the window what a sampler reads.

use egui_kittest::kittest::Queryable;

use super::{Fixture, GREEN, RED, VALUES, shader};

const MANIFEST: &str = "format = 1\n[[pass]]\nfragment = 'first.frag'\n[[pass]]\nfragment = 'a.frag'\n";
const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

impl Fixture {
    /// The frame is what `t` has beyond its right edge. `more` goes into the last pass of the manifest.
    fn reading(first: &str, more: &str) -> Self {
        let reader = shader("uniform sampler2D t;", "texture(t, vec2(1.25, 0.5)).rgb, 1");
        Self::open(&[("shadepad.toml", &format!("{MANIFEST}{more}")), ("first.frag", first), ("a.frag", &reader)])
    }

    fn wire(&mut self, labels: &[&str]) {
        self.click("Texture of t");
        for label in labels {
            self.click(label);
        }
    }

    /// It is green on the left and red on the right.
    fn drop_halves(&mut self) {
        let halves = image::RgbImage::from_fn(2, 1, |x, _| [[0, 255, 0], [255, 0, 0]][x as usize].into());
        halves.save(self.path("halves.png")).unwrap();
        self.drop_file_at("halves.png", self.get_by_label("Texture of t").rect().center());
        self.shows(GREEN);
    }
}

#[test]
fn a_pass_and_a_wrap_are_kept_until_they_are_reset_and_wait_for_a_pass_that_has_gone() {
    let halves = shader("", "gl_FragCoord.x > u_resolution.x / 2.0 ? vec2(1, 0) : vec2(0, 1), 0, 1");
    let mut fixture = Fixture::reading(&halves, "textures.t = { pass = 'a', wrap = 'repeat' }");
    fixture.wire(&["first"]);
    fixture.shows(GREEN);
    fixture.wire(&["Clamp"]);
    fixture.shows(RED);
    let mut fixture = fixture.reopen("shadepad.toml");
    fixture.shows(RED);

    let manifest = fixture.read("shadepad.toml");
    let renamed = MANIFEST.replace("'first.frag'", "'first.frag'\nname = 'other'") + "textures.t.builtin = 'nothing'";
    for (text, color) in [(renamed, BLACK), (manifest, RED)] {
        shadepad_sketch::files::write(&fixture.path("shadepad.toml"), text.as_bytes()).unwrap();
        fixture.shows(color);
    }
    fixture.click("Back to what the sketch binds");
    fixture.wait("its own", |fixture| fixture.query_by_label("Render target a").is_some());
    assert!(!fixture.read("shadepad.values.toml").contains("first"));
}

#[test]
fn a_single_file_gets_built_ins_and_the_wrap_outlasts_what_it_reads() {
    let mut fixture = Fixture::open_image("uniform sampler2D t;", "texture(t, vec2(1.25, 0.5))");
    fixture.drop_halves();
    fixture.wire(&["Clamp"]);
    fixture.shows(RED);
    fixture.wire(&["Built-in image", "Small noise"]);
    fixture.says("64 × 64");
    assert!(fixture.read(VALUES).ends_with("t = { builtin = \"small-noise\", wrap = \"clamp\" }\n"));
    fixture.wire(&["Keyboard"]);
    fixture.reopen("a.frag").says("256 × 3");
}

#[test]
fn one_of_the_passes_that_share_a_sampler_can_be_changed_alone() {
    let first = shader("uniform sampler2D t;", "vec4(1, 0, 0, 1) + texture(t, vec2(0.25))");
    let mut fixture = Fixture::reading(&first, "");
    fixture.drop_halves();
    fixture.wire(&["Only in pass a", "first"]);
    fixture.says("t (pass a)");
    fixture.shows([1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_target_that_the_sampler_cannot_read_is_not_offered() {
    let mut fixture =
        Fixture::reading("#version 300 es\nout highp uvec4 count;\nvoid main() { count = uvec4(1); }", "");
    fixture.wire(&[]);
    assert_eq!(["a", "first"].map(|label| fixture.query_by_label(label).is_some()), [true, false]);
}

#[test]
fn an_isf_filter_shows_its_input_by_the_name_in_its_code() {
    let code = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }"#;
    let mut fixture = Fixture::open(&[("a.fs", code)]);
    assert!(fixture.query_by_label_contains("fitted").is_none());
    image::RgbImage::from_pixel(2, 2, [0, 255, 0].into()).save(fixture.path("green.png")).unwrap();
    fixture.drop_file_at("green.png", fixture.get_by_label("Texture of inputImage").rect().center());
    fixture.shows(GREEN);
    fixture.says("green.png");
}

#[test]
fn a_dropped_image_goes_to_a_sampler_that_the_code_reads() {
    let mut fixture = Fixture::open_image("uniform sampler2D idle, logo;", "texture(logo, vec2(0))");
    image::RgbImage::from_pixel(1, 1, image::Rgb([0, 255, 0])).save(fixture.path("logo.png")).unwrap();
    fixture.drop_file("logo.png");
    fixture.says("logo now reads logo.png");
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
}
