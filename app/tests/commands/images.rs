//! Images of every format and shape, and the ways of sampling them.

use image::{DynamicImage, Rgb, Rgb32FImage, RgbImage};

use crate::support::{BLUE, Folder, GREEN, RED, WHITE, shader};

/// A sketch that gives `color`, with `sampler` declared as `t` and bound to `entry`.
fn sketch(sampler: &str, color: &str, entry: &str) -> Folder {
    let manifest = format!("format = 1\n[[pass]]\nfragment = 'a.frag'\n[textures]\nt = {entry}");
    let folder =
        Folder::with(&[("shadepad.toml", &manifest), ("a.frag", &shader(&format!("uniform {sampler} t;"), color))]);
    folder.write_image("corners.png", 2, &[RED, GREEN, BLUE, WHITE]);
    folder
}

#[test]
fn an_image_is_upright_and_reports_its_size() {
    let folder = Folder::with(&[(
        "a.frag",
        &shader("uniform sampler2D t; uniform vec2 tResolution;", "texture(t, uv).rgb, tResolution.x"),
    )]);
    for name in ["p.png", "p.gif", "p.webp", "p.tif", "p.TIFF", "p.bmp", "p.tga"] {
        folder.write_image(name, 2, &[RED, GREEN, BLUE, WHITE]);
        let image = folder.render(&format!("a.frag --size 2x2 --texture t={name}"));
        image.has(0, 1, &[1.0, 0.0, 0.0, 2.0]).has(1, 1, &[0.0, 1.0, 0.0]).has(0, 0, &[0.0, 0.0, 1.0]);
    }
    folder.run("render a.frag -o a.png --texture tt=p.png").fails(&["there is no sampler `tt`", "did you mean `t`?"]);
    folder.run("render a.frag p.png -o a.png").succeeds().reports(&["p.png", "no sampler `u_tex0`"]);
    folder.write("b.frag", shader("uniform sampler2D u_tex0;", "texture(u_tex0, uv)"));
    assert!(!folder.run("render b.frag p.png -o a.png --texture u_tex0=p.gif").succeeds().stderr.contains("warning"));
}

#[test]
fn images_on_the_command_line_are_numbered_wherever_the_shader_stands() {
    let folder = sketch("sampler2D u_tex0, u_tex1,", "texture(u_tex0, uv).r, texture(u_tex1, uv).gb, 1", "'red.png'");
    folder.write_image("red.png", 1, &[RED]);
    folder.write_image("green.png", 1, &[GREEN]);
    for files in ["a.frag red.png green.png", "red.png green.png a.frag"] {
        folder.render(files).has(0, 0, &[1.0, 1.0, 0.0]);
    }
    folder.run("render red.png -o a.png").fails(&["red.png: is not a shader"]);
    folder.run("render . red.png -o a.png").fails(&["red.png: cannot go with ."]);
}

#[test]
fn only_a_flat_sampler_can_read_the_keyboard() {
    let folder = sketch("sampler3D", "texture(t, uv.xyy)", "{ builtin = 'keyboard' }");
    folder.run("check .").fails(&["shadepad.toml:5:5", "the keyboard needs a sampler2D"]);
}

#[test]
fn formats_keep_their_range_and_are_known_by_content() {
    let folder = sketch("sampler2D", "texture(t, uv)", "'corners.png'");
    for name in ["bright.hdr", "bright.exr"] {
        Rgb32FImage::from_pixel(2, 2, Rgb([8.0, 0.5, 2.0])).save(folder.path(name)).unwrap();
        folder.render(&format!(". --texture t={name}")).has(0, 0, &[8.0, 0.5, 2.0, 1.0]);
    }
    DynamicImage::from(Rgb32FImage::from_pixel(1, 1, Rgb([0.001; 3])))
        .into_rgb16()
        .save(folder.path("deep.png"))
        .unwrap();
    assert!((folder.render(". --texture t=deep.png").at(0, 0)[0] - 0.001).abs() < 2e-5);
    RgbImage::from_pixel(8, 8, Rgb([128; 3]))
        .save_with_format(folder.path("misnamed.png"), image::ImageFormat::Jpeg)
        .unwrap();
    folder.render(". --texture t=misnamed.png").has(0, 0, &[0.502; 3]);
}

#[test]
fn every_image_format_goes_with_a_shader_on_the_command_line() {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D u_tex0;", "texture(u_tex0, uv)"))]);
    for name in ["p.jfif", "p.tiff", "p.bmp", "p.tga"] {
        RgbImage::from_pixel(8, 8, Rgb([51; 3])).save(folder.path(name)).unwrap();
        folder.render(&format!("{name} a.frag")).has(0, 0, &[0.2, 0.2, 0.2, 1.0]);
    }
}

#[test]
fn an_exr_or_a_float_tiff_of_one_channel_is_grey() {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    let folder = sketch("sampler2D", "texture(t, uv)", "'a.exr'");
    let level = |Vec2(x, y): Vec2<usize>| (1 + x + 2 * y) as f32;
    let depth = SpecificChannels::build().with_channel("Z").with_pixel_fn(|at| (level(at),));
    Image::from_channels((2, 2), depth).write().to_file(folder.path("a.exr")).unwrap();
    folder.render(". --size 2x2").has(1, 1, &[2.0, 2.0, 2.0, 1.0]).has(0, 0, &[3.0, 3.0, 3.0, 1.0]);
    let grey = SpecificChannels::build().with_channel("Y").with_channel("A").with_pixel_fn(|at| (level(at), 0.5_f32));
    Image::from_channels((2, 2), grey).write().to_file(folder.path("a.exr")).unwrap();
    folder.render(". --size 2x2").has(1, 0, &[4.0, 4.0, 4.0, 0.5]);
    let mut tiff = tiff::encoder::TiffEncoder::new(std::fs::File::create(folder.path("a.tif")).unwrap()).unwrap();
    tiff.write_image::<tiff::encoder::colortype::Gray32Float>(2, 2, &[1.0, 2.0, -3.0, 4.0]).unwrap();
    folder.render(". --size 2x2 --texture t=a.tif").has(1, 1, &[2.0, 2.0, 2.0, 1.0]).has(0, 0, &[-3.0; 3]);
}

#[test]
fn whole_numbers_in_shadertoys_json_may_be_written_as_floats() {
    let project = r#"{"renderpass": [
        {"type": "buffer", "outputs": [{"id": 258}], "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(0.25); }"},
        {"type": "buffer", "outputs": [{"id": 257.0}], "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(0.5); }"},
        {"type": "image",
         "inputs": [{"id": 258.0, "ctype": "buffer", "channel": 0.0}, {"id": 257, "ctype": "buffer", "channel": 1e0}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(texture(iChannel0, p).r, texture(iChannel1, p).r, 0, 1); }"}]}"#;
    Folder::with(&[("p.json", project)]).render("p.json").has(0, 0, &[0.25, 0.5]);
}

#[test]
fn an_unbound_sampler_shows_the_test_pattern() {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, uv)"))]);
    let image = folder.render("a.frag --size 64x64");
    assert!(image.at(60, 3)[0] > image.at(3, 3)[0] + 0.3 && image.at(3, 60)[1] > image.at(3, 3)[1] + 0.3);
}

#[test]
fn every_kind_of_sampler_can_be_left_unbound() {
    let samplers = "uniform sampler3D a; uniform samplerCube b; uniform sampler2DArray c; uniform usampler2D d;
        uniform sampler2DShadow e; uniform sampler2DMS f; uniform sampler1D g;";
    let sizes = "textureSize(a, 0).z, textureSize(b, 0).x + textureSize(c, 0).x + textureSize(d, 0).x,
        textureSize(e, 0).x + textureSize(f).x, textureSize(g, 0)";
    Folder::with(&[("a.frag", &shader(samplers, sizes))]).render("a.frag").has(0, 0, &[32.0, 768.0, 2.0, 256.0]);
}

#[test]
fn each_binding_has_its_own_sampling() {
    let sample = |at: &str, options: &str| {
        sketch("sampler2D", &format!("textureLod(t, {at})"), &format!("{{ file = 'corners.png', {options} }}"))
            .render(".")
    };
    sample("vec2(0.4, 0.75), 0.0", "filter = 'nearest'").has(0, 0, &[1.0, 0.0, 0.0]);
    sample("vec2(0.5, 0.75), 0.0", "filter = 'linear'").has(0, 0, &[0.5, 0.5, 0.0]);
    sample("vec2(1.25, 0.75), 0.0", "wrap = 'repeat'").has(0, 0, &[1.0, 0.0, 0.0]);
    sample("vec2(1.75, 0.75), 0.0", "wrap = 'mirror'").has(0, 0, &[1.0, 0.0, 0.0]);
    sample("vec2(2.25, 0.75), 0.0", "wrap = 'clamp'").has(0, 0, &[0.0, 1.0, 0.0]);
    sample("vec2(0.25, 0.75), 0.0", "flip = false").has(0, 0, &[0.0, 0.0, 1.0]);
    sample("vec2(0.25, 0.75), 1.0", "mipmaps = true").has(0, 0, &[0.5, 0.5, 0.5]);
    sample("vec2(0.25, 0.75), 1.0", "mipmaps = false").has(0, 0, &[1.0, 0.0, 0.0]);

    let folder = sketch("sampler2D", "texture(t, uv)", "{ file = 'grey.png', srgb = true }");
    folder.write_image("grey.png", 1, &[[128; 4]]);
    folder.render(".").has(0, 0, &[0.216, 0.216, 0.216, 0.502]);
}

#[test]
fn a_cube_map_comes_from_six_files_a_strip_or_a_panorama() {
    let faces: Vec<[u8; 4]> = (0..6).map(|face| [51 * face, 0, 0, 255]).collect();
    let looks = "texture(t, vec3(-1, 0, 0)).r, texture(t, vec3(0, 1, 0)).r, texture(t, vec3(0, -1, 0)).r, \
        texture(t, vec3(0, 0, -1)).r";
    let folder = sketch("samplerCube", looks, "{ files = ['0.png', '1.png', '2.png', '3.png', '4.png', '5.png'] }");
    for (index, face) in faces.iter().enumerate() {
        folder.write_image(&format!("{index}.png"), 1, &[*face]);
    }
    folder.render(".").has(0, 0, &[0.2, 0.4, 0.6, 1.0]);

    folder.write_image("strip.png", 6, &faces);
    folder.render(". --texture t=strip.png").has(0, 0, &[0.2, 0.4, 0.6, 1.0]);

    folder.write_image("panorama.png", 32, &[[RED; 256], [BLUE; 256]].concat());
    assert_eq!(folder.render(". --texture t=panorama.png").at(0, 0)[1..3], [1.0, 0.0]);

    folder.write_image("3.png", 2, &[RED; 4]);
    folder.run("render . -o a.png").fails(&["3.png: is 2x2", "the first layer is 1x1"]);
}

#[test]
fn volumes_and_arrays_come_from_layers() {
    for (sampler, color, expected) in [
        ("sampler3D", "texture(t, vec3(0.5))", [0.5, 0.5, 0.0]),
        ("sampler3D", "textureLod(t, vec3(0.25), 1.0)", [0.5, 0.5, 0.0]),
        ("sampler2DArray", "texture(t, vec3(uv, 1))", [0.0, 1.0, 0.0]),
    ] {
        let folder = sketch(sampler, color, "{ files = ['red.png', 'green.png'] }");
        folder.write_image("red.png", 2, &[RED; 4]);
        folder.write_image("green.png", 2, &[GREEN; 4]);
        folder.render(".").has(0, 0, &expected);
    }
}

#[test]
fn a_bad_image_is_named_with_its_cause_but_does_not_fail_a_check() {
    let folder = sketch("sampler2D", "texture(t, uv)", "'photo.png'");
    folder.run("render . -o a.png").fails(&["photo.png: there is no such file", "shadepad.toml:5:5"]);
    folder.run("check .").succeeds();
    folder.write("photo.png", &std::fs::read(folder.path("corners.png")).unwrap()[..40]);
    folder.run("render . -o a.png").fails(&["photo.png: cannot be read as an image"]);
    folder.write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 900000\n");
    folder.run("render . -o a.png --texture t=huge.hdr").fails(&["huge.hdr: is 900000x1", "pixels a side"]);
}
