//! The browser. Its thumbnails need the real program, so the window's tests cover those.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::{BLUE, Fixture, GREEN, PLAIN, RED, shader};
use crate::command::Command;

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
    for (query, found) in [("BACK", "Open 3 Backwards"), (".brga", "Open 2 Forwards")] {
        fixture.fill("Search the sketches", query);
        fixture.wait(query, |fixture| fixture.query_by_label("1 of 3 found").is_some());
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
