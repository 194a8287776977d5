//! glslViewer's scenes, extra passes, materials and arguments.

use crate::support::{BLUE, Folder, GREEN, RED, WHITE};

/// A square of side 20 in the xy plane, whose centre is at x = 30.
const FAR_SQUARE: &str = "v 20 -10 0\nv 40 -10 0\nv 40 10 0\nv 20 10 0\nf 1 2 3 4\n";
const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

fn shader(head: &str, body: &str) -> String {
    format!(
        "#ifdef GLSLVIEWER\n#endif\nuniform vec2 u_resolution;\n{head}\nvoid main() {{\nvec2 st = gl_FragCoord.xy / u_resolution;\n{body}\n}}\n"
    )
}

#[test]
fn a_scene_keeps_the_units_of_its_mesh_and_the_camera_and_the_light_suit_them() {
    let head = "varying vec4 v_position; uniform vec3 u_camera, u_light; uniform float u_area;";
    let code = shader(head, "gl_FragColor = vec4(v_position.x, u_camera.z / u_area, u_light.y / u_area, u_area);");
    let folder = Folder::with(&[("a.frag", &code), ("m.obj", FAR_SQUARE)]);
    folder.render("a.frag m.obj --size 33x33").has(16, 16, &[30.0, 2.0, 10.0, 1700_f32.sqrt()]).has(0, 0, &[0.0]);
    let moved = folder.render("a.frag m.obj --size 33x33 -e camera_position,-30,0,-41.231 -e light_position,0,0,1");
    moved.has(16, 16, &[30.0, 1.0, 0.0]);
}

#[test]
fn a_mesh_casts_a_shadow_on_the_floor_from_wherever_the_light_is() {
    let head = "#ifdef LIGHT_SHADOWMAP\nuniform sampler2D u_lightShadowMap; varying vec4 v_lightCoord;\n#endif\nuniform vec3 u_light;";
    let body = "vec3 at = v_lightCoord.xyz; float lit = step(at.z - 0.002, texture2D(u_lightShadowMap, at.xy).r);
        #ifdef FLOOR\ngl_FragColor = vec4(lit, 1, 0, 1);\n#else\ngl_FragColor = vec4(0, 0, 1, 1);\n#endif";
    let folder = Folder::with(&[("a.frag", &shader(head, body)), ("m.obj", SQUARE)]);
    // From straight above, the image's lower half is the floor in front of the square.
    let view = "a.frag m.obj --size 32x32 --set camera.eye=0,4,0.001 --set camera.target=0,0,0";
    let [shadow, lit] = [[0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    folder.render(view).has(16, 22, &shadow).has(16, 9, &lit).has(2, 22, &lit);
    folder.render(&format!("{view} --set u_light=0,5,-5")).has(16, 22, &lit).has(16, 9, &shadow);
}

#[test]
fn post_processing_reads_normals_positions_and_scene_buffers() {
    let head = "uniform sampler2D u_scene, u_sceneNormal, u_scenePosition, u_sceneBuffer0;";
    let body = "#if defined(POSTPROCESSING)
        gl_FragColor = vec4(texture2D(u_scene, st).r, texture2D(u_sceneNormal, st).x, texture2D(u_scenePosition, st).z, texture2D(u_sceneBuffer0, st).r);
        #elif defined(SCENE_BUFFER_0)\ngl_FragColor = vec4(7);\n#else\ngl_FragColor = vec4(0.5);\n#endif";
    let folder = Folder::with(&[("a.frag", &shader(head, body)), ("m.obj", SQUARE)]);
    let image = folder.render("a.frag m.obj --size 33x33 --set camera.eye=3,0,4");
    image.has(16, 16, &[0.5, -0.6, -5.0, 7.0]).has(0, 0, &[0.0; 4]);
}

#[test]
fn an_environment_lights_the_scene_and_can_be_shown_behind_it() {
    let head = "#ifdef SCENE_SH_ARRAY\nuniform vec3 u_SH[9];\n#endif\n#ifdef SCENE_CUBEMAP\nuniform samplerCube u_cubeMap;\n#endif";
    let body = "#ifdef SCENE_CUBEMAP
        gl_FragColor = vec4(textureCube(SCENE_CUBEMAP, vec3(0, 1, 0)).r, u_SH[0].b, u_SH[1].r / u_SH[0].r, u_SH[3].r);
        #else\ngl_FragColor = vec4(0.5);\n#endif";
    let folder = Folder::with(&[("a.frag", &shader(head, body)), ("m.obj", SQUARE)]);
    folder.write_image("sky.png", 256, &[vec![[255, 0, 255, 255]; 256 * 64], vec![BLUE; 256 * 64]].concat());
    folder.render("a.frag m.obj --size 9x9").has(4, 4, &[0.5]);
    let image = folder.render("a.frag m.obj --size 9x9 -C sky.png");
    // Over the upper hemisphere, the mean of y is a half.
    let ratio = -0.488_603 * (2.0 / 3.0) * 0.5 / 0.282_095;
    image.has(4, 4, &[1.0, 70.5 * 0.282_095, ratio, 0.0]).has(0, 8, &[1.0, 0.0, 1.0]).has(0, 0, &[0.0, 0.0, 1.0]);
    folder.render("a.frag m.obj --size 9x9 -c sky.png").has(0, 8, &[0.0; 3]);
    folder
        .write("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag', mesh = 'm.obj', dialect = 'glslviewer' }]");
    folder.write("shadepad.values.toml", "format = 1\ntextures.u_cubeMap = 'sky.png'");
    folder.render(". --size 9x9").has(4, 4, &[1.0, 70.5 * 0.282_095, ratio]);

    folder.write("b.frag", shader("uniform vec3 u_SH[9];", "gl_FragColor = vec4(sign(u_SH[0]), 1);"));
    folder.run("check b.frag").succeeds().reports(&["no environment map", "b.frag:4"]);
    folder.render("b.frag").has(0, 0, &[1.0; 3]);
}

#[test]
fn a_pyramid_fills_between_colours_and_a_flood_finds_the_nearest_seed() {
    let body = "#ifdef PYRAMID_0
        gl_FragColor = st.x < 0.1 ? vec4(1, 0, 0, 1) : st.x > 0.9 ? vec4(0, 0, 1, 1) : vec4(0);
        #else\ngl_FragColor = texture2D(u_pyramid0, st);\n#endif";
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D u_pyramid0;", body))]);
    let image = folder.render("a.frag --size 64x32");
    let reds = [2, 16, 28, 36, 48, 62].map(|x| image.at(x, 16)[0]);
    assert!(
        reds.is_sorted_by(|a, b| a >= b) && reds[0] > 0.95 && reds[5] < 0.05 && reds[1] > reds[4] + 0.5,
        "{reds:?}"
    );
    assert!((0..64).map(|x| image.at(x, 9)).all(|[red, _, blue, _]| (red + blue - 1.0).abs() < 1e-3));

    let body = "#ifdef FLOOD_0
        gl_FragColor = gl_FragCoord.xy == vec2(2.5, 3.5) || gl_FragCoord.xy == vec2(29.5, 20.5) ? vec4(st, 0, 1) : vec4(0);
        #else\ngl_FragColor = texture2D(u_flood0, st) * 32.0;\n#endif";
    folder.write("b.frag", shader("uniform sampler2D u_flood0;", body));
    folder.render("b.frag --size 32x32 --frames 2").has(0, 20, &[2.5, 3.5]).has(31, 0, &[29.5, 20.5]).has(
        17,
        14,
        &[29.5, 20.5],
    );
}

const ALBEDO: &str = "varying vec2 v_texcoord;
#ifdef MATERIAL_BASECOLORMAP
uniform sampler2D MATERIAL_BASECOLORMAP;
#endif
void main() {
#if defined(MATERIAL_BASECOLORMAP)
    gl_FragColor = texture2D(MATERIAL_BASECOLORMAP, v_texcoord);
#elif defined(MATERIAL_BASECOLOR)
    gl_FragColor = MATERIAL_BASECOLOR;
#else
    gl_FragColor = vec4(0.25);
#endif
}";

#[test]
fn each_material_of_an_obj_file_has_its_colour_or_its_texture() {
    let strips = String::from_iter((0..5).map(|x| format!("v {0} -2 0\nv {0} 2 0\n", x - 2)));
    let faces = "vt 0.25 0.75\nf 1 3 4 2\nusemtl Rosé paint\nf 3 5 6 4\nusemtl photo\nf 5/1 7/1 8/1 6/1\nusemtl Rosé paint\nf 7 9 10 8\n";
    let library =
        "newmtl Rosé paint\r\nKd 1 0.5 0\r\n\r\nnewmtl photo\r\nKd 1 1 1\r\nmap_Kd -s 1 1 1 C:\\maps\\my photo.png\r\n";
    let folder =
        Folder::with(&[("a.frag", ALBEDO), ("m.obj", &format!("mtllib my.mtl\n{strips}{faces}")), ("my.mtl", library)]);
    folder.write_image("my photo.png", 2, &[GREEN, RED, BLUE, WHITE]);
    let (image, paint) = (folder.render("a.frag m.obj --size 64x64"), [1.0, 0.5, 0.0]);
    image.has(17, 32, &[0.25]).has(27, 32, &paint).has(37, 32, &[0.0, 1.0, 0.0]).has(47, 32, &paint);
}

#[test]
fn a_gltf_material_has_its_colour_or_a_texture_from_within_the_file() {
    let folder = Folder::with(&[("a.frag", ALBEDO)]);
    folder.write_image("map.png", 1, &[GREEN]);
    let png = std::fs::read(folder.path("map.png")).unwrap();
    let corners = [0.0_f32, -1.0, 0.0, 2.0, -1.0, 0.0, 1.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    folder.write("data.bin", [corners, png.clone()].concat());
    let mesh = |material: u32| serde_json::json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] });
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "data.bin", "byteLength": 36 + png.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }, { "buffer": 0, "byteOffset": 36, "byteLength": png.len() }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "images": [{ "bufferView": 1, "mimeType": "image/png" }],
        "textures": [{ "source": 0 }],
        "materials": [
            { "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } },
            { "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0, 1] } },
        ],
        "meshes": [mesh(0), mesh(1)],
        "nodes": [{ "mesh": 1, "translation": [-2, 0, 0] }, { "mesh": 0 }],
        "scenes": [{ "nodes": [0, 1] }],
    });
    folder.write("m.gltf", model.to_string());
    folder.render("a.frag m.gltf --size 64x64").has(19, 30, &[1.0, 0.5, 0.0]).has(45, 30, &[0.0, 1.0, 0.0]);
}

#[test]
fn lygia_is_found_above_the_shader_or_where_it_was_remembered_and_its_absence_is_explained() {
    let code = "#include \"lygia/color/half.glsl\"\nvoid main() { gl_FragColor = vec4(HALF); }";
    let folder = Folder::with(&[("work/deep/a.frag", code), ("other/a.frag", code)]);
    folder.run("check work/deep/a.frag").fails(&["LYGIA", "git clone"]);
    folder.write("work/lygia/color/half.glsl", "#include \"../math/one.glsl\"\n#define HALF (ONE / 2.0)");
    folder.write("work/lygia/math/one.glsl", "#define ONE 1.0");
    folder.render("work/deep/a.frag").has(0, 0, &[0.5]);
    folder.render("other/a.frag -I work/lygia").has(0, 0, &[0.5]);
    folder.write(
        "config/shadepad/settings.toml",
        format!("format = 1\nlygia = '{}'", folder.path("work/lygia").display()),
    );
    folder.render("other/a.frag").has(0, 0, &[0.5]);
}

#[test]
fn a_makefile_line_takes_a_screenshot_and_what_is_left_out_is_named() {
    let folder =
        Folder::with(&[("a.frag", &shader("uniform sampler2D u_map;", "gl_FragColor = texture2D(u_map, st) * K;"))]);
    folder.write_image("green.png", 1, &[GREEN]);
    for name in ["out.png", "out.tga", "out.hdr"] {
        let line =
            format!("a.frag -u_map green.png -w 6 -h 4 -l --fxaa -e define,K,0.5 -e debug,on -E screenshot,{name}");
        folder.run(&line).succeeds().reports(&["`--fxaa`", "`debug,on`"]);
        let image = image::open(folder.path(name)).unwrap().into_rgb32f();
        assert!(image.dimensions() == (6, 4) && (image[(0, 0)][1] - 0.5).abs() < 0.005, "{name}");
    }
}

#[test]
fn a_photo_brings_its_depth_map_and_photoshops_files_are_read() {
    let head = "uniform sampler2D u_tex0, u_tex0Depth, u_tex1;";
    let body = "gl_FragColor = vec4(texture2D(u_tex0, st).r, texture2D(u_tex0Depth, st).r, texture2D(u_tex1, st).gb);";
    let folder = Folder::with(&[("a.frag", &shader(head, body))]);
    let jpeg = |level: u8, comment: &str| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::GrayImage::from_pixel(8, 8, [level].into()).write_to(&mut bytes, image::ImageFormat::Jpeg).unwrap();
        let (start, rest) = bytes.get_ref().split_at(2);
        [start, &[0xff, 0xfe, 0, 2 + comment.len() as u8], comment.as_bytes(), rest].concat()
    };
    folder.write("photo.jpeg", [jpeg(255, ""), jpeg(102, "disparity"), jpeg(0, "matte")].concat());
    let header = [&b"8BPS\0\x01\0\0\0\0\0\0\0\x03\0\0\0\x01\0\0\0\x01\0\x08\0\x03"[..], &[0; 14]].concat();
    folder.write("art.psd", [header, vec![0, 51, 204]].concat());
    folder.render("a.frag photo.jpeg art.psd").has(0, 0, &[1.0, 0.4, 0.2, 0.8]);
    folder.render("a.frag --texture u_tex0=photo.jpeg").has(0, 0, &[1.0, 0.4]);
    let pass = "fragment = 'a.frag'\ndialect = 'glslviewer'\ntextures.u_tex0 = 'photo.jpeg'";
    folder.write("shadepad.toml", format!("format = 1\n[[pass]]\n{pass}"));
    folder.render(".").has(0, 0, &[1.0, 0.4]);
    folder.write("photo.jpeg", jpeg(255, ""));
    folder.run("render a.frag photo.jpeg art.psd -o x.png").fails(&["photo.jpeg", "no depth map"]);
}

#[test]
fn a_video_brings_its_earlier_frames() {
    let head = "uniform sampler2D u_tex0, u_tex0Prev[STREAMS_PREVS];";
    let body = "gl_FragColor = vec4(texture2D(u_tex0, st).r, texture2D(u_tex0Prev[0], st).r, texture2D(u_tex0Prev[2], st).r, 1);";
    let folder = Folder::with(&[("a.frag", &shader(head, body))]);
    let source = "color=s=16x16:r=10:d=1,format=gbrp,geq=r=N*20:g=0:b=0";
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    assert!(
        ffmpeg
            .args(["-v", "error", "-f", "lavfi", "-i", source, "-c:v", "png"])
            .arg(folder.path("v.mov"))
            .status()
            .unwrap()
            .success()
    );
    folder.render("a.frag v.mov --time 0.55 -e streams,prevs,3").has(
        0,
        0,
        &[100.0, 80.0, 40.0].map(|level| level / 255.0),
    );
}

#[test]
fn the_macros_say_which_attributes_and_primitives_a_mesh_has() {
    let names = [
        "VERTEX_TEXCOORD",
        "VERTEX_TANGENT",
        "VERTEX_COLOR",
        "VERTEX_NORMAL",
        "PRIMITIVE_TRIANGLES",
        "PRIMITIVE_POINTS",
    ];
    let add = |(bit, name)| format!("#ifdef MODEL_{name}\ngl_FragColor.r += {}.0;\n#endif\n", 1 << bit);
    let body = String::from_iter(names.iter().enumerate().map(add));
    let point = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n\
                 property uchar red\nend_header\n0 0 0 7\n";
    let folder = Folder::with(&[
        ("a.frag", &shader("", &format!("gl_FragColor = vec4(0, 0, 0, 1);\n{body}"))),
        ("plain.obj", SQUARE),
        ("mapped.obj", &SQUARE.replace("f 1 2 3 4", "vt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3 4/3")),
        ("point.ply", point),
    ]);
    for (mesh, bits) in [("plain.obj", 0b01_1000_u8), ("mapped.obj", 0b01_1011), ("point.ply", 0b10_0100)] {
        folder.render(&format!("a.frag {mesh} --size 9x9")).has(4, 4, &[bits.into()]);
    }
}

#[test]
fn one_platform_is_defined_and_the_exposure_fits_the_cameras_settings() {
    let head = "uniform float u_cameraAperture, u_cameraShutterSpeed, u_cameraEv100, u_cameraExposure;";
    let body = "#if defined(PLATFORM_LINUX) + defined(PLATFORM_OSX) + defined(PLATFORM_WIN) == 1
        float ratio = u_cameraAperture * u_cameraAperture / u_cameraShutterSpeed;
        gl_FragColor = vec4(ratio / 32000.0, log2(ratio) / u_cameraEv100, 1.2 * ratio * u_cameraExposure, 1);\n#endif";
    Folder::with(&[("a.frag", &shader(head, body))]).render("a.frag").has(0, 0, &[1.0; 3]);
}

#[test]
fn a_shaders_own_algorithm_takes_the_place_of_the_built_in_pyramid_or_flood() {
    let pyramid = "#if defined(PYRAMID_ALGORITHM)
        gl_FragColor = u_pyramidUpscaling ? texture2D(u_pyramidTex1, st) + vec4(0, 1, 0, 0) : texture2D(u_pyramidTex0, st) + vec4(1, 0, 0, 0);
        #elif defined(PYRAMID_0)\ngl_FragColor = vec4(0, 0, 0.5, 1);
        #else\ngl_FragColor = texture2D(u_pyramid0, st);\n#endif";
    let flood = "#if defined(FLOOD_ALGORITHM)\ngl_FragColor = texture2D(u_floodSrc, st) + vec4(1, u_floodIndex, 0, 0);
        #elif defined(FLOOD_0)\ngl_FragColor = vec4(0, 0, 0.5, 1);
        #else\ngl_FragColor = texture2D(u_flood0, st);\n#endif";
    let folder = Folder::with(&[
        (
            "a.frag",
            &shader(
                "uniform sampler2D u_pyramid0, u_pyramidTex0, u_pyramidTex1; uniform bool u_pyramidUpscaling;",
                pyramid,
            ),
        ),
        ("b.frag", &shader("uniform sampler2D u_flood0, u_floodSrc; uniform int u_floodIndex;", flood)),
    ]);
    // Ten levels down and up again, and thirteen jumps.
    folder.render("a.frag").has(0, 0, &[10.0, 10.0, 0.5]);
    folder.render("b.frag").has(0, 0, &[13.0, 78.0, 0.5]);
}
