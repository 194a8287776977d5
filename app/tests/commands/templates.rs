//! The templates of `shadepad new`, and the effects that can be added as passes.

use std::collections::BTreeSet;
use std::fs;

use shadepad_sketch::authoring::Template;

use crate::in_repository;
use crate::support::{Folder, Image, shader};

#[test]
fn every_template_makes_a_sketch_that_draws_without_a_warning() {
    for Template { name, .. } in Template::ALL {
        let folder = Folder::with(&[]);
        folder.run(&format!("new s --template {}", name.to_uppercase())).succeeds();
        assert_eq!(folder.run("check s").succeeds().stderr, "");
        let image = folder.render("s --size 64x36 --time 0.2").0;
        assert!(image.iter().all(|value| value.is_finite()), "{name}");
        let colors = BTreeSet::from_iter(image.pixels().map(|pixel| pixel.0.map(|value| (value * 255.0) as u8)));
        assert!(colors.len() > 30, "{name} has only {} colours", colors.len());
    }
    assert_eq!(Folder::with(&[]).run("new s --template cube").status, Some(2));
}

/// Renders an effect on top of a pass of this colour, by default at 64 by 64 pixels.
fn with_effect(effect: &str, color: &str, options: &str) -> Image {
    let code = fs::read_to_string(in_repository(format!("shaders/templates/passes/{effect}.frag"))).expect("an effect");
    let history = if effect == "trails" { ", textures.history = { pass = 'e' }" } else { "" };
    let manifest = format!("format = 1\npass = [{{ fragment = 'a.frag' }}, {{ fragment = 'e.frag'{history} }}]");
    let first = shader("uniform float u_time;", &format!("vec3({color}), 1"));
    Folder::with(&[("shadepad.toml", &manifest), ("a.frag", &first), ("e.frag", &code)])
        .render(&format!(". {} {options}", if options.contains("--size") { "" } else { "--size 64x64" }))
}

#[test]
fn blur_spreads_an_edge_as_a_gaussian_does() {
    // The standard deviation is 2 pixels, so these are 1.25 and 0.25 of it from the edge.
    let image = with_effect("blur", "uv.x > 0.5", "--set radius=0.03125");
    for (x, share) in [(10, 0.0), (29, 0.106), (31, 0.401), (32, 0.599), (50, 1.0)] {
        assert!((image.at(x, 9)[0] - share).abs() < 0.01, "{x}: {:?}", image.at(x, 9));
    }
}

#[test]
fn bloom_lights_up_what_is_beside_something_bright_and_nothing_else() {
    let image = with_effect("bloom", "uv.x > 0.5 ? 1.0 : 0.1", "");
    assert!(image.at(30, 9)[0] > 0.3 && image.at(27, 9)[0] < image.at(30, 9)[0], "{:?}", image.at(30, 9));
    image.has(2, 9, &[0.1]);
}

#[test]
fn trails_halve_in_their_half_life() {
    with_effect("trails", "u_time < 0.001", "--time 0.3").has(5, 5, &[0.5]);
}

#[test]
fn tone_mapping_keeps_highlights_apart_and_within_range() {
    let image = with_effect("tone-mapping", "2.0 * uv.x", "");
    let [dark, white, brighter] = [8, 32, 48].map(|x| image.at(x, 9)[0]);
    assert!(dark < white && white + 0.03 < brighter && brighter <= 1.0, "{dark}, {white}, {brighter}");
}

#[test]
fn bloom_gives_a_thin_line_a_halo_at_any_size() {
    let [small, large] = [200, 800].map(|side| {
        let image = with_effect("bloom", "abs(uv.x - 0.5) < 0.005 ? 1.0 : 0.0", &format!("--size {side}x{side}"));
        image.at(side * 52 / 100, side / 2)[0]
    });
    assert!(small > 0.05 && (small / large - 1.0).abs() < 0.15, "{small} and {large}");
}

#[test]
fn bloom_leaves_no_dark_ring_around_a_soft_light() {
    let image = with_effect("bloom", "2.0 * smoothstep(0.07, 0.03, distance(uv, vec2(0.5)))", "--size 200x200");
    let outwards = Vec::from_iter((100..200).map(|x| image.at(x, 100)[0]));
    assert!(outwards.array_windows().all(|[inner, outer]| *outer <= inner + 1e-3), "{outwards:?}");
    assert!(outwards[16] > 0.1, "{outwards:?}");
}

#[test]
fn bloom_leaves_the_contrast_of_mid_tones_alone() {
    let image = with_effect("bloom", "uv.x > 0.8 ? 1.0 : int(gl_FragCoord.y) % 4 < 2 ? 0.3 : 0.1", "");
    image.has(9, 8, &[0.3]);
    image.has(9, 10, &[0.1]);
}

/// The last mipmaps of most sizes leave out a part of the image.
#[test]
fn bloom_leaves_a_dim_sky_alone_at_any_size() {
    for [width, height] in [[465, 262], [320, 180], [240, 135]] {
        let scene = "uv.y > 0.5 ? 0.35 : float(distance(uv, vec2(0.5, 0.3)) < 0.1)";
        with_effect("bloom", scene, &format!("--size {width}x{height}")).has(width / 8, height * 7 / 8, &[0.35]);
    }
}
