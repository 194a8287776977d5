//! The browser. Its thumbnails need the real program, so the window's tests cover those.

use egui::Key;
use egui_kittest::kittest::Queryable;
use shadepad_sketch::authoring::{NewPass, PassEdit};

use super::{BLUE, Fixture, GREEN, PLAIN, RED, shader};
use crate::command::browser::Action;
use crate::command::{CTRL, Command, passes};

fn filter(swizzle: &str) -> String {
    format!(
        r#"/*{{"INPUTS": [{{"NAME": "inputImage", "TYPE": "image"}}]}}*/
        void main() {{ gl_FragColor = IMG_THIS_PIXEL(inputImage).{swizzle}; }}"#
    )
}

/// A red sketch is open, and the browser lists three filters.
fn browsing() -> Fixture {
    let filters = ["rgba", "brga", "gbra"].map(filter);
    let mut fixture = Fixture::open(&[
        ("mine/shadepad.toml", "format = 1\n[[pass]]\nfragment = 'red.frag'\n"),
        ("mine/red.frag", &shader("", "1, 0, 0, 1")),
        ("isf/1 Same.fs", &filters[0]),
        ("isf/2 Forwards.FS", &filters[1]),
        ("isf/3 Backwards.fs", &filters[2]),
    ]);
    image::RgbImage::from_pixel(4, 4, image::Rgb([0, 255, 0])).save(fixture.path("photo.png")).unwrap();
    fixture.command(Command::Open(fixture.path("isf")));
    fixture.says("3 items");
    fixture
}

#[test]
fn stepping_through_filters_keeps_the_photo() {
    let mut fixture = browsing();
    fixture.click("Open 1 Same");
    fixture.has_passes(&["pass0"]);
    fixture.drop_file("photo.png");
    fixture.shows(GREEN);
    for color in [BLUE, RED] {
        fixture.press(PLAIN, Key::ArrowRight);
        fixture.shows(color);
    }
    assert!(!fixture.path("isf/2 Forwards.FS.values.toml").exists());
}

#[test]
fn filters_are_added_to_the_users_own_sketch_even_while_another_is_looked_at() {
    let mut fixture = browsing();
    fixture.get_by_label("Open 2 Forwards").hover();
    fixture.click("Add 2 Forwards as a pass");
    fixture.shows(GREEN);
    fixture.click("Open 2 Forwards");
    fixture.has_passes(&["pass0"]);
    fixture.click("Add 2 Forwards as a pass");
    fixture.has_passes(&["red", "2 Forwards", "2 Forwards2"]);
    fixture.shows(BLUE);
    assert!(fixture.read("mine/shadepad.toml").contains("fragment = \"../isf/2 Forwards.FS\""));
}

#[test]
fn the_search_finds_names_and_code() {
    let mut fixture = browsing();
    for (query, found, by_code) in [("BACK", "Open 3 Backwards", 0), (".brga", "Open 2 Forwards", 1)] {
        fixture.fill("Search the sketches", query);
        let summary = format!("Of 3, {} found by name and {by_code} by code", 1 - by_code);
        fixture.wait(query, |fixture| fixture.query_by_label(&summary).is_some());
        assert_eq!(fixture.query_all_by_label("in the code").count(), by_code);
        assert!(fixture.query_by_label(found).is_some());
    }
}

#[test]
fn a_bulk_export_is_browsed_like_a_folder() {
    let project = |(id, color)| {
        let code = format!("void mainImage(out vec4 c, vec2 p) {{ c = vec4({color}, 1); }}");
        serde_json::json!({ "info": { "id": id, "name": format!("Title {id}") }, "renderpass": [{ "type": "image", "code": code }] })
    };
    let bulk = serde_json::json!({ "shaders": ([("a", "1, 0, 0"), ("b", "0, 0, 1")].map(project)) }).to_string();
    let mut fixture = Fixture::open(&[("all.json", &bulk)]);
    fixture.shows(RED);
    fixture.click("Open Title b");
    fixture.shows(BLUE);
    assert!(fixture.buffer("Image").line(0).contains("0, 0, 1"));
    fixture.ask("import into a folder");
    fixture.click("Save here");
    assert!(fixture.read("all/image.frag").contains("0, 0, 1"));
}

#[test]
fn going_back_finds_a_template_or_a_shader_with_its_image() {
    let mut fixture = browsing();
    fixture.command(Command::Open(shadepad_sketch::authoring::Template::ALL[0].path()));
    let template = fixture.studio().session.path().to_owned();
    fixture.click("Open 1 Same");
    fixture.has_passes(&["pass0"]);
    fixture.click(&format!("Back to {}", shadepad_sketch::files::stem(&template)));
    assert_eq!(fixture.studio().session.path(), template);

    fixture.command(Command::Open(fixture.path("isf/2 Forwards.FS")));
    fixture.studio_mut().session.engine.sketch.request.source.companions = vec![fixture.path("photo.png")];
    fixture.click("Open 3 Backwards");
    fixture.shows(RED);
    fixture.click("Back to 2 Forwards");
    fixture.shows(BLUE);
}

/// The green photo goes through `Forwards`, which makes it blue, and then through `Backwards`.
fn stack(first_textures: &str) -> Fixture {
    let manifest = format!(
        "format = 1\n[[pass]]\nfragment = 'Forwards.fs'\n{first_textures}\n[[pass]]\nfragment = 'Backwards.fs'"
    );
    let folder = tempfile::tempdir().unwrap();
    image::RgbImage::from_pixel(4, 16, image::Rgb([0, 255, 0])).save(folder.path().join("photo.png")).unwrap();
    for (name, text) in [("shadepad.toml", manifest), ("Forwards.fs", filter("brga")), ("Backwards.fs", filter("gbra"))]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let path = folder.path().to_owned();
    Fixture::open_in(folder, path)
}

#[test]
fn a_stack_of_filters_keeps_its_photo_whichever_filter_comes_first() {
    for textures in ["textures.inputImage = 'photo.png'", ""] {
        let mut fixture = stack(textures);
        if textures.is_empty() {
            fixture.drop_file("photo.png");
        }
        fixture.shows(GREEN);
        let edit = |fixture: &mut Fixture, edit| fixture.command(Command::Passes(passes::Action::Edit(edit)));
        for first in [PassEdit::Bypass("Forwards".into(), true), PassEdit::Remove("Forwards".into())] {
            edit(&mut fixture, first);
            fixture.shows(RED);
            fixture.press(CTRL, Key::Z);
            fixture.shows(GREEN);
        }
        edit(&mut fixture, PassEdit::Move("Forwards".into(), 1));
        fixture.has_passes(&["Backwards", "Forwards"]);
        edit(&mut fixture, PassEdit::Bypass("Backwards".into(), true));
        fixture.shows(BLUE);
    }
}

#[test]
fn a_filtered_photo_is_shown_and_exported_at_its_own_size() {
    let mut fixture = stack("textures.inputImage = 'photo.png'");
    fixture.wait("the photo's size", |it| it.studio().session.engine.playback.player.input.screen == [4, 16]);
    fixture.rest();
    fixture.press(CTRL, Key::M);
    fixture.click("Export");
    fixture.says("Exported");
    let still = fixture.path(&format!("{}-001.png", shadepad_sketch::files::stem(fixture.folder.path())));
    assert_eq!(image::image_dimensions(still).unwrap(), (4, 16));
}

#[test]
fn filters_that_were_tuned_in_the_browser_are_stacked_with_their_values() {
    let adding = |color: &str| {
        format!(
            r#"/*{{"INPUTS": [{{"NAME": "inputImage", "TYPE": "image"}}, {{"NAME": "gain", "TYPE": "float", "DEFAULT": 0}}]}}*/
            void main() {{ gl_FragColor = vec4({color}, 1); }}"#
        )
    };
    let [red, green] = ["gain, 0, 0", "IMG_THIS_PIXEL(inputImage).r, gain, 0"].map(adding);
    let opened = Fixture::open(&[("isf/Red.fs", &red), ("isf/Green.fs", &green)]);
    let mut fixture = opened.reopen("isf");
    for name in ["Red", "Green"] {
        fixture.click(&format!("Open {name}"));
        fixture.wait(name, |fixture| fixture.studio().session.engine.sketch.name() == name);
        fixture.has_passes(&["pass0"]);
        fixture.set(egui::accesskit::Role::Slider, "gain", 0.5);
    }
    fixture.get_by_label("Open Green").hover();
    fixture.click("Add Green as a pass");
    fixture.click("Save here");
    fixture.has_passes(&["Red", "Green"]);
    fixture.shows([0.5, 0.5, 0.0, 1.0]);
}

#[test]
fn a_p5_shader_is_opened_and_added_with_its_vertex_shader() {
    let vertex = "attribute vec3 aPosition; varying vec4 tint;
        void main() { tint = vec4(0, 0.5, 1, 1); gl_Position = vec4(aPosition.xy * 2.0 - 1.0, 0, 1); }";
    let mut fixture = Fixture::open(&[
        ("own/shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"),
        ("own/a.frag", "void main() { gl_FragColor = vec4(1); }"),
        ("pair.frag", "varying vec4 tint; void main() { gl_FragColor = tint; }"),
        ("pair.vert", vertex),
    ]);
    let pair = fixture.path("pair.frag");
    fixture.command(Command::Browser(Action::Open(pair.clone(), None)));
    fixture.shows([0.0, 0.5, 1.0, 1.0]);
    fixture.command(Command::Browser(Action::Back));
    fixture.shows([1.0; 4]);
    fixture.command(Command::Passes(passes::Action::add(NewPass::File(pair))));
    fixture.has_passes(&["a", "pair"]);
    fixture.shows([0.0, 0.5, 1.0, 1.0]);
}

#[test]
fn a_paused_sketch_is_at_the_same_time_after_a_look_at_a_filter() {
    let mut fixture = browsing();
    for (way_back, color) in [("Back to mine", RED), ("Add 2 Forwards as a pass", GREEN)] {
        fixture.studio_mut().session.engine.playback.transport.is_playing = false;
        fixture.studio_mut().session.engine.playback.seek(8.0);
        fixture.click("Open 2 Forwards");
        fixture.has_passes(&["pass0"]);
        fixture.click(way_back);
        fixture.shows(color);
        fixture.run_steps(5);
        assert_eq!(fixture.time(), 8.0);
    }
}
