//! What the hosts of other tools supply: p5.js, GL Transitions, KodeLife, glslViewer's scene and Bonzomatic's forks.

use crate::support::{BLUE, Folder, GREEN, RED, WHITE};

const TRIANGLE: &str = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";

/// `photo.png` is red and green above, blue and white below.
fn with_images(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write_image("photo.png", 2, &[RED, GREEN, BLUE, WHITE]);
    folder.write_image("red.png", 1, &[RED]);
    folder.write_image("blue.png", 1, &[BLUE]);
    folder
}

fn p5_vertex(position: &str) -> String {
    format!(
        "attribute vec3 aNormal, aPosition; attribute vec2 aTexCoord; varying vec2 vTexCoord;
        uniform mat4 uModelViewMatrix, uProjectionMatrix;
        void main() {{ vTexCoord = aTexCoord; vec4 p = vec4(aPosition, 1.0); {position}; gl_Position = p; }}"
    )
}

#[test]
fn a_p5_pair_fills_the_image_whichever_corners_its_vertex_shader_expects() {
    let fragment = "precision mediump float; varying vec2 vTexCoord; uniform float uTime; uniform vec2 uResolution;
        void main() { gl_FragColor = vec4(vTexCoord, uTime, uResolution.x); }";
    let folder = Folder::with(&[("a.frag", fragment)]);
    for (position, bottom) in [
        ("p.xy = p.xy * 2.0 - 1.0", 0.125),
        ("p.xy += p.xy - vec2(1)", 0.125),
        ("p.z -= 0.5", 0.125),
        ("p = uProjectionMatrix * uModelViewMatrix * p", 0.875),
    ] {
        folder.write("a.vert", p5_vertex(position));
        let image = folder.render("a.frag a.vert --size 4x4 --time 2");
        image.has(0, 0, &[0.125, bottom, 2.0, 4.0]).has(3, 3, &[0.875, 1.0 - bottom]);
    }
}

#[test]
fn a_p5_pair_reads_images_from_the_top_and_draws_meshes_through_the_camera() {
    let fragment = "varying vec2 vTexCoord; uniform sampler2D uPhoto;
        void main() { gl_FragColor = texture2D(uPhoto, vec2(vTexCoord.x, 1.0 - vTexCoord.y)); }";
    let modern =
        "#version 300 es\nlayout(location = 0) in vec3 aPosition; uniform mat4 uModelViewMatrix, uProjectionMatrix;
        void main() { gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1); }";
    let folder = with_images(&[
        ("a.frag", fragment),
        ("a.vert", &p5_vertex("p.xy = p.xy * 2.0 - 1.0")),
        ("b.frag", "#version 300 es\nprecision highp float; out vec4 c; void main() { c = vec4(1); }"),
        ("b.vert", modern),
        ("t.obj", TRIANGLE),
    ]);
    for image in ["photo.png", "--texture uPhoto=photo.png"] {
        let image = folder.render(&format!("a.frag a.vert {image} --size 2x2"));
        image.has(0, 1, &[1.0, 0.0, 0.0]).has(0, 0, &[0.0, 0.0, 1.0]);
    }
    folder.render("b.frag b.vert --size 16x16").has(0, 15, &[1.0]).has(15, 0, &[1.0]);
    folder.render("b.frag b.vert t.obj --size 16x16").has(8, 8, &[1.0]).has(0, 15, &[0.0]);
}

#[test]
fn the_vertex_shader_decides_whether_a_pair_is_for_p5() {
    let fragment =
        "varying vec2 vTexCoord; uniform sampler2D noise, tex0; uniform vec2 resolution; uniform float frame;
        void main() { gl_FragColor = texture2D(tex0, vTexCoord); }";
    let plain = "attribute vec4 a_position; attribute vec2 a_texcoord; varying vec2 vTexCoord;
        void main() { vTexCoord = a_texcoord; gl_Position = a_position; }";
    let p5 = p5_vertex("p.xy = p.xy * 2.0 - 1.0");
    let folder = with_images(&[("a.frag", fragment), ("plain.vert", plain), ("p5.vert", &p5)]);
    folder.render("a.frag plain.vert --texture tex0=photo.png --size 2x2").has(0, 1, &[1.0, 0.0, 0.0]);
    folder.render("a.frag p5.vert photo.png --size 2x2").has(0, 1, &[0.0, 0.0, 1.0]);
}

#[test]
fn a_p5_filter_counts_rows_from_the_top_and_keeps_its_input_upright() {
    let filter = "#version 300 es\nprecision highp float; in vec2 vTexCoord; out vec4 c;
        uniform sampler2D tex0, u_tex1; uniform vec2 texelSize, canvasSize;
        void main() { c = vec4(texture(tex0, vTexCoord).r, vTexCoord.y, texelSize.x * canvasSize.y, 1); }";
    let passes = "format = 1\n[[pass]]\nfragment = 'top.frag'\n[[pass]]\nfragment = 'a.frag'\ndialect = 'p5'\n";
    let folder = with_images(&[
        ("a.frag", filter),
        ("top.frag", "void main() { gl_FragColor = vec4(gl_FragCoord.y > 1.0); }"),
        ("chained.toml", passes),
        ("bound.toml", &format!("{passes}textures = {{ tex0 = {{ pass = 'top' }} }}")),
    ]);
    for sketch in ["a.frag photo.png", "a.frag --texture tex0=photo.png", "chained.toml", "bound.toml"] {
        folder.render(&format!("{sketch} --size 2x2")).has(0, 1, &[1.0, 0.25, 1.0]).has(0, 0, &[0.0, 0.75]);
    }
}

#[test]
fn a_p5_pair_in_a_manifest_reads_the_pass_before_it_as_it_reads_a_photo() {
    let fragment = "varying vec2 vTexCoord; uniform sampler2D tex0;
        void main() { gl_FragColor = vec4(texture2D(tex0, vec2(vTexCoord.x, 1.0 - vTexCoord.y)).r, 0, 0, 1); }";
    let passes = "format = 1\n[[pass]]\nfragment = 'top.frag'\n[[pass]]\nfragment = 'a.frag'\nvertex = 'a.vert'\ndialect = 'p5'\n";
    let folder = with_images(&[
        ("a.frag", fragment),
        ("a.vert", &p5_vertex("p.xy = p.xy * 2.0 - 1.0")),
        ("top.frag", "void main() { gl_FragColor = vec4(gl_FragCoord.y > 1.0); }"),
        ("chained.toml", passes),
        ("bound.toml", &format!("{passes}textures = {{ tex0 = {{ pass = 'top' }} }}")),
        ("photo.toml", &format!("{passes}textures = {{ tex0 = 'photo.png' }}")),
    ]);
    for sketch in ["a.frag a.vert photo.png", "chained.toml", "bound.toml", "photo.toml"] {
        folder.render(&format!("{sketch} --size 2x2")).has(0, 1, &[1.0]).has(0, 0, &[0.0]);
    }
}

#[test]
fn every_sampler_of_a_p5_shader_reads_a_render_target_as_it_reads_a_photo() {
    let filter = "varying vec2 vTexCoord; uniform sampler2D layer, a; uniform int uFrame;
        void main() { gl_FragColor = vec4(uFrame == 0 ? texture2D(layer, vTexCoord).r : texture2D(a, vTexCoord).r); }";
    let passes = "format = 1\n[[pass]]\nfragment = 'top.frag'\n[[pass]]\nfragment = 'a.frag'\ndialect = 'p5'\n";
    let folder = with_images(&[
        ("a.frag", filter),
        ("top.frag", "void main() { gl_FragColor = vec4(gl_FragCoord.y > 1.0); }"),
        ("bound.toml", &format!("{passes}textures = {{ layer = {{ pass = 'top' }} }}")),
        ("photo.toml", &format!("{passes}textures = {{ layer = 'photo.png' }}")),
    ]);
    folder.run("bake bound.toml -o baked.json").succeeds();
    for sketch in ["bound.toml", "photo.toml", "baked.json"] {
        // The second frame reads the pass's own first one.
        for frames in [1, 2] {
            folder.render(&format!("{sketch} --size 2x2 --frames {frames}")).has(0, 1, &[1.0]).has(0, 0, &[0.0]);
        }
    }
}

#[test]
fn a_filter_with_its_image_is_baked_as_one_file() {
    let p5 =
        "varying vec2 vTexCoord; uniform sampler2D tex0; void main() { gl_FragColor = texture2D(tex0, vTexCoord); }";
    let isf = r#"/*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}] }*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }"#;
    let folder = with_images(&[("p5.frag", p5), ("isf.fs", isf)]);
    for filter in ["p5.frag", "isf.fs"] {
        folder.run(&format!("bake {filter} photo.png -o baked.glsl")).succeeds();
        folder.render("baked.glsl photo.png --size 2x2").has(0, 1, &[1.0, 0.0, 0.0]).has(0, 0, &[0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_transition_goes_from_its_first_image_to_its_second_with_the_defaults_in_its_comments() {
    let wipe = "uniform vec2 gain; // = vec2(0.5)
        vec4 transition(vec2 uv) {
            return (uv.x < progress ? getToColor(uv) : getFromColor(uv)) + vec4(0, gain.y * ratio, 0, 0);
        }";
    let manifest = "format = 1\n[[pass]]\nfragment = 'wipe.glsl'\ntextures = { from = 'red.png', to = 'blue.png' }";
    let folder = with_images(&[("wipe.glsl", wipe), ("shadepad.toml", manifest)]);
    for sketch in ["wipe.glsl red.png blue.png", "."] {
        let render = |options: &str| folder.render(&format!("{sketch} --size 8x2 {options}"));
        render("").has(0, 0, &[0.0, 2.0, 1.0]).has(7, 0, &[1.0, 2.0, 0.0]);
        render("--set progress=0").has(0, 0, &[1.0]);
        render("--set progress=1 --set gain=0,0").has(7, 0, &[0.0, 0.0, 1.0]);
    }
    folder.run("render -o a.png wipe.glsl red.png blue.png photo.png").fails(&["photo.png", "no sampler left"]);
    folder.write("wipe.glsl", wipe.replace("0.5", "1.0 / 3.0"));
    folder.run("check wipe.glsl").succeeds().reports(&["wipe.glsl:1:", "default of `gain`"]);
}

#[test]
fn a_transition_crops_its_images_and_does_not_stretch_them() {
    let text =
        "vec4 mainImage(vec2 uv) { return getFromColor(uv); }\nvec4 transition(vec2 uv) { return mainImage(uv); }";
    let folder = Folder::with(&[("a.glsl", text)]);
    folder.write_image("wide.png", 4, &[RED, GREEN, BLUE, WHITE, RED, GREEN, BLUE, WHITE]);
    folder.render("a.glsl wide.png --size 2x2").has(0, 0, &[0.0, 1.0, 0.0]).has(1, 0, &[0.0, 0.0, 1.0]);
}

#[test]
fn kodelife_has_its_textures_and_its_previous_frame() {
    let text = "#version 150
        uniform float time; uniform vec3 spectrum; uniform sampler2D texture0, texture1, prevFrame, prevPass;
        in VertexData { vec4 v_position; vec3 v_normal; vec2 v_texcoord; } inData;
        out vec4 fragColor;
        void main() {
            vec2 uv = inData.v_texcoord;
            float count = texture(prevFrame, uv).r + 0.2 + spectrum.x + texture(prevPass, uv).r;
            fragColor = vec4(count, uv.x * 1.6, texture(texture1, uv).b * time, 1);
        }";
    let folder = with_images(&[("a.frag", text)]);
    let image = folder.render("a.frag red.png blue.png --size 4x4 --frames 3 --fps 5 --cold-start");
    image.has(0, 0, &[0.6, 0.2, 0.4]);
    folder.write(
        "a.vert",
        "#version 150\nuniform mat4 mvp; in vec4 a_position; in vec2 a_texcoord;
        out VertexData { vec4 v_position; vec3 v_normal; vec2 v_texcoord; } outData;
        void main() { gl_Position = mvp * a_position; outData.v_texcoord = a_texcoord; }",
    );
    folder.render("a.frag a.vert --size 4x4").has(0, 0, &[0.2, 0.2]);
    assert!(!folder.run("controls a.frag").succeeds().stdout.contains("spectrum"));
}

#[test]
fn the_light_has_glslviewers_defaults_unless_the_shader_or_the_user_gives_others() {
    let text = "uniform vec3 u_light, u_lightColor; uniform float u_lightIntensity;
        void main() { gl_FragColor = vec4(u_lightColor.r * u_lightIntensity, normalize(u_light)); }";
    let folder = Folder::with(&[("a.frag", text), ("own.frag", &text.replace("Intensity;", "Intensity = 3.0;"))]);
    folder.render("a.frag").has(0, 0, &[1.0, 0.0, 0.707, 0.707]);
    folder.render("a.frag --set u_lightIntensity=2").has(0, 0, &[2.0]);
    folder.render("own.frag").has(0, 0, &[3.0]);
}

#[test]
fn glslviewers_camera_uniforms_agree_with_its_matrices() {
    let text = "uniform float u_cameraNearClip, u_cameraFarClip, u_cameraDistance;
        uniform mat4 u_inverseViewMatrix, u_inverseProjectionMatrix;
        float depth(float z) { vec4 p = u_inverseProjectionMatrix * vec4(0, 0, z, 1); return -p.z / p.w; }
        void main() {
            vec2 planes = vec2(depth(-1.0) / u_cameraNearClip, depth(1.0) / u_cameraFarClip);
            gl_FragColor = vec4(planes, u_cameraDistance, u_inverseViewMatrix[3].z);
        }";
    let matrix_alone = "uniform mat4 u_inverseViewMatrix; void main() { gl_FragColor = u_inverseViewMatrix[3]; }";
    let folder = Folder::with(&[("a.frag", text), ("b.frag", matrix_alone)]);
    folder.render("a.frag --set camera.eye=0,0,5").has(0, 0, &[1.0, 1.0, 5.0, 5.0]);
    folder.render("b.frag --set camera.eye=1,0,5").has(0, 0, &[1.0, 0.0, 5.0]);
}

#[test]
fn a_vertex_shader_without_a_mesh_fills_the_image() {
    let vertex = "uniform mat4 u_modelViewProjectionMatrix; attribute vec4 a_position; varying vec2 st;
        void main() { st = a_position.xy; gl_Position = u_modelViewProjectionMatrix * a_position; }";
    let folder =
        Folder::with(&[("a.vert", vertex), ("a.frag", "varying vec2 st; void main() { gl_FragColor = st.xyxy; }")]);
    folder.render("a.frag a.vert --size 8x4").has(0, 0, &[-0.875, -0.75]).has(7, 3, &[0.875, 0.75]);
}

#[test]
fn an_unbound_texture_has_no_size_in_glslviewer() {
    let text = "uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution;
        void main() { gl_FragColor = vec4(u_tex0Resolution, 0, 0) + 0.0 * texture2D(u_tex0, vec2(0)); }";
    let folder = with_images(&[("a.frag", text)]);
    folder.render("a.frag --dialect glslviewer").has(0, 0, &[0.0, 0.0]);
    folder.render("a.frag photo.png --dialect glslviewer").has(0, 0, &[2.0, 2.0]);
}

#[test]
fn what_glslviewer_would_supply_is_a_warning_at_its_declaration_if_it_is_read() {
    let text = "uniform sampler2D u_sceneNormal;\nuniform vec3 u_SH[9];\nuniform mat4 u_lightMatrix;
        void main() { gl_FragColor = texture2D(u_sceneNormal, u_SH[1].xy); }";
    let folder = with_images(&[("a.frag", text)]);
    let outcome =
        folder.run("check a.frag").succeeds().reports(&["`u_sceneNormal`", "a.frag:1:", "`u_SH`", "a.frag:2:"]);
    assert!(!outcome.stderr.contains("`u_lightMatrix`"), "{}", outcome.stderr);
    let bound = folder.run("render a.frag -o a.png --texture u_sceneNormal=red.png").succeeds();
    assert!(!bound.stderr.contains("`u_sceneNormal`"), "{}", bound.stderr);
}

#[test]
fn a_dialect_is_recognised_by_the_names_that_macros_leave() {
    let text = "#define time u_time\n#define surfacePosition v_texcoord\nuniform float time; uniform vec2 mouse;
        varying vec2 v_texcoord;\nvoid main() { gl_FragColor = vec4(time, surfacePosition, 1); }";
    let renamed = "#define T time\nuniform float T;\nvoid main() { gl_FragColor = vec4(T); }";
    let folder = Folder::with(&[("a.frag", text), ("b.frag", renamed)]);
    folder.render("a.frag --time 2 --size 4x4").has(0, 3, &[2.0, 0.125, 0.875]);
    folder.render("b.frag --time 2").has(0, 0, &[2.0]);
}

#[test]
fn bonzomatic_keeps_alpha_in_its_previous_frame_and_hands_back_its_compute_images() {
    let text = "#version 420 core
        uniform float fGlobalTime; uniform sampler2D texPreviousFrame;
        layout(r32ui) uniform coherent uimage2D[3] computeTex;
        layout(r32ui) uniform coherent uimage2D[3] computeTexBack;
        layout(location = 0) out vec4 out_color;
        void main() {
            ivec2 at = ivec2(gl_FragCoord.xy);
            uint stale = imageLoad(computeTex[1], at).x, count = imageLoad(computeTexBack[1], at).x;
            imageStore(computeTex[1], at, uvec4(count + 1u));
            out_color = vec4(texelFetch(texPreviousFrame, at, 0).a, 0.2 * float(count), stale, 0.2);
        }";
    Folder::with(&[("a.glsl", text)]).render("a.glsl --frames 4").has(1, 1, &[0.2, 0.6, 0.0, 1.0]);
}

#[test]
fn isfs_sampling_functions_take_a_bias() {
    let text = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() {
            gl_FragColor = IMG_NORM_PIXEL(inputImage, vec2(0.5), -9.0) + IMG_PIXEL(inputImage, vec2(1), 1.0)
                + IMG_THIS_PIXEL(inputImage, 0.0) + IMG_THIS_NORM_PIXEL(inputImage, 0.0);
        }"#;
    with_images(&[("a.fs", text)]).render("a.fs red.png").has(0, 0, &[4.0, 0.0, 0.0]);
}

#[test]
fn ply_and_stl_files_give_faces_colours_and_points() {
    let ply = |faces: &str, list: &str| {
        let properties =
            "property float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty uchar green\n";
        let vertices = "-1 -1 0 51 0\n1 -1 0 51 0\n1 1 0 51 0\n-1 1 0 51 0\n";
        format!("ply\nformat ascii 1.0\nelement vertex 4\n{properties}{faces}end_header\n{vertices}{list}")
    };
    let faces = "element face 1\nproperty list uchar int vertex_indices\n";
    let stl = "solid a\nfacet normal 0 0 0\nouter loop\nvertex -1 -1 0\nvertex 1 -1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n";
    let fragment =
        "varying vec4 v_color; varying vec3 v_normal; void main() { gl_FragColor = vec4(v_color.rg, v_normal.z, 1); }";
    let folder = Folder::with(&[
        ("a.frag", fragment),
        ("quad.PLY", &ply(faces, "4 0 1 2 3\n").replace('\n', "\r\n")),
        ("bad.ply", &ply(faces, "3 0 1 9\n")),
        ("cloud.ply", &ply("", "")),
        ("a.stl", stl),
    ]);
    folder.render("a.frag quad.PLY --size 16x16").has(5, 10, &[0.2, 0.0, 1.0]).has(10, 5, &[0.2, 0.0, 1.0]);
    folder.render("a.frag a.stl --size 16x16").has(8, 8, &[1.0, 1.0, 1.0]);
    let corners = [0., 0., 0., -1., -1., 0., 1., -1., 0., 0., 1., 0.].map(f32::to_le_bytes);
    let title = format!("{:80}", "solid, but binary\n");
    folder.write("b.stl", [title.as_bytes(), &[1, 0, 0, 0], corners.as_flattened(), &[0; 2]].concat());
    folder.render("a.frag b.stl --size 16x16").has(8, 8, &[1.0, 1.0, 1.0]);
    folder.write(
        "huge.ply",
        b"ply\nformat binary_little_endian 1.0\ncomment \xe8\nelement junk 4000000000\nend_header\n",
    );
    folder.run("render a.frag huge.ply -o a.png").fails(&["huge.ply", "too short"]);
    let cloud = folder.render("a.frag cloud.ply --size 16x16");
    assert_eq!(cloud.0.pixels().filter(|pixel| pixel[0] > 0.0).count(), 4);
    folder.run("render a.frag bad.ply -o a.png").fails(&["bad.ply", "face 1"]);
}

#[test]
fn what_only_nvidia_accepts_runs_in_bonzomatic_with_a_warning_and_is_an_error_elsewhere() {
    for (head, red, warning) in [
        ("", "vec2(9).length / 8.0", "needs `()`"),
        ("", "vec3(0.5, 0.25, 0).ry.y", "cannot mix"),
        ("const uniform float K = 0.25;", "K", "cannot be `const`"),
        ("#define K(1 - 0.75)", "K", "needs a space"),
        ("", "vec3(2) == 2 && vec2(2, 3) != 2 ? 0.25 : 1.0", "compared with a scalar"),
        ("", "1l / 4.0", "64-bit"),
    ] {
        let code =
            format!("uniform float fGlobalTime; out vec4 c;\n{head}\nvoid main() {{ c = vec4({red}, 0, 0, 1); }}");
        let folder = Folder::with(&[("a.glsl", &format!("#version 410 core\n{code}"))]);
        folder.run("check a.glsl").succeeds().reports(&["warning", warning]);
        folder.render("a.glsl").has(0, 0, &[0.25]);
        folder.run("check a.glsl --dialect glsl").fails(&["error"]);
    }
}

#[test]
fn a_transition_takes_the_place_of_the_cross_fade_whichever_scene_is_drawn_first() {
    let wipe = "uniform float edge; // = 0.0\nvec4 transition(vec2 uv) { return uv.x < progress + edge ? getToColor(uv) : getFromColor(uv); }";
    let manifest = "format = 1\npass = [
        { fragment = 'red.frag', outputs = ['out'] },
        { fragment = 'blue.frag', outputs = ['out'], transition = 'wipe.glsl' },
    ]";
    let solid = |color: &str| format!("void main() {{ gl_FragColor = vec4({color}, 1); }}");
    let folder = Folder::with(&[
        ("shadepad.toml", manifest),
        ("wipe.glsl", wipe),
        ("red.frag", &solid("1, 0, 0")),
        ("blue.frag", &solid("0, 0, 1")),
    ]);
    for (names, [first, second]) in [(["red", "blue"], [1.0, 0.0]), (["blue", "red"], [0.0, 1.0])] {
        let scenes = format!(
            "format = 1\n[timeline]\nbpm = 60\n[timeline.scenes]\n{} = [[0, 5]]\n{} = [[1, 8]]",
            names[0], names[1]
        );
        folder.write("shadepad.values.toml", scenes);
        let reds = |options: &str| {
            [0, 1, 2, 3].map({
                let image = folder.render(&format!(". {options}"));
                move |x| image.at(x, 0)[0]
            })
        };
        assert_eq!([reds("--time 0.5"), reds("--time 6")], [[first; 4], [second; 4]]);
        assert_eq!(reds("--time 2"), [second, first, first, first]);
        assert_eq!(reds("--time 2 --set blue_transition.edge=0.5"), [second, second, second, first]);
    }
}

#[test]
fn the_camera_pans_sandboxs_surface_and_flies_through_a_vs_code_shader() {
    let surface = "varying vec2 surfacePosition; uniform vec2 surfaceSize; void main() { gl_FragColor = vec4(surfacePosition, surfaceSize); }";
    let flight = "#iFirstPersonControls\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iViewMatrix[3].x, (iViewMatrix * vec4(0, 0, -1, 0)).xz, 1); }";
    let folder = Folder::with(&[("a.frag", surface), ("b.glsl", flight)]);
    folder.render("a.frag --size 4x2").has(0, 0, &[-0.75, -0.25, 2.0, 1.0]);
    let moved = "--set camera.eye=3,1,4 --set camera.target=3,1,0";
    folder.render(&format!("a.frag --size 4x2 {moved}")).has(0, 0, &[0.0, 0.0, 8.0, 4.0]);
    folder.run(&format!("bake a.frag -o baked.glsl {moved}")).succeeds();
    folder.render("baked.glsl --size 4x2").has(3, 1, &[6.0, 2.0, 8.0]);
    folder.render("b.glsl").has(0, 0, &[0.0, 0.0, -1.0]);
    folder.render("b.glsl --set camera.eye=2,0,0 --set camera.target=5,0,0").has(0, 0, &[2.0, 1.0, 0.0]);
}

#[test]
fn an_isf_target_that_is_not_persistent_starts_each_frame_empty() {
    for (persistent, expected) in [(false, 0.25), (true, 0.75)] {
        let code = format!(
            r#"/*{{"PASSES": [{{"TARGET": "sum", "FLOAT": true, "PERSISTENT": {persistent}}}]}}*/
            void main() {{ gl_FragColor = IMG_THIS_PIXEL(sum) + 0.25; }}"#
        );
        Folder::with(&[("a.fs", &code)]).render("a.fs --frames 3").has(0, 0, &[expected]);
    }
}

#[test]
fn a_ply_file_may_have_any_line_end_and_a_damaged_header_is_named() {
    let ply = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n\
        property list uchar int vertex_indices\nend_header\n-1 -1 0\n1 -1 0\n0 1 0\n3 0 1 2\n";
    let folder = Folder::with(&[("a.frag", "void main() { gl_FragColor = vec4(1); }")]);
    for line_end in ["\r", "\r\n"] {
        folder.write("m.ply", ply.replace('\n', line_end));
        folder.render("a.frag m.ply --size 9x9").has(4, 4, &[1.0]);
    }
    folder.write("m.ply", ply.replace("float y", "flaot y"));
    folder.run("render a.frag m.ply -o x.png").fails(&["line 5", "flaot"]);
    folder.write("m.ply", ply.replace("0 1 0\n", "0 one 0\n"));
    folder.run("render a.frag m.ply -o x.png").fails(&["m.ply", "not as its header describes"]);
}

#[test]
fn a_filter_follows_a_video_however_it_is_given() {
    let isf = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }"#;
    let p5 =
        "varying vec2 vTexCoord; uniform sampler2D tex0; void main() { gl_FragColor = texture2D(tex0, vTexCoord); }";
    let folder = Folder::with(&[("a.fs", isf), ("p5.frag", p5), ("saved.fs", isf)]);
    folder.ffmpeg("-f lavfi -i color=black:s=16x16:r=2:d=1,geq=r=255*N:g=0:b=0 -c:v ffv1 clip.mkv");
    folder.write("saved.fs.values.toml", "format = 1\ntextures.picture = 'clip.mkv'");
    for sketch in ["a.fs clip.mkv", "a.fs --texture inputImage=clip.mkv", "saved.fs", "p5.frag clip.mkv"] {
        let red = folder.render(&format!("{sketch} --size 2x2 --fps 2 --frames 2")).at(0, 0)[0];
        assert!(red > 0.9, "{sketch}: {red}");
    }
    folder.run("check clip.mkv").fails(&["is not a shader"]);
}

#[test]
fn a_p5_filter_keeps_its_coordinates_on_shadertoy() {
    let folder = Folder::with(&[("a.frag", "varying vec2 vTexCoord; void main() { gl_FragColor = vTexCoord.xyxy; }")]);
    for baked in ["baked.json", "baked.glsl"] {
        folder.run(&format!("bake a.frag --dialect p5 -o {baked}")).succeeds();
        folder.render(&format!("{baked} --size 2x2")).has(0, 0, &[0.25, 0.75]);
    }
}

#[test]
fn p5s_lights_and_materials_are_warnings_at_their_declarations() {
    let fragment = "uniform float uOwn;\nuniform vec4 uMaterialColor;\nuniform vec3 uAmbientColor[5];
        void main() { gl_FragColor = uOwn * uMaterialColor * uAmbientColor[0].r; }";
    let folder = Folder::with(&[("a.frag", fragment), ("a.vert", &p5_vertex("p.xy = p.xy * 2.0 - 1.0"))]);
    let outcome = folder.run("render a.frag a.vert -o a.png --size 8x8").succeeds();
    let outcome = outcome.reports(&["`uMaterialColor`", "a.frag:2:", "`uAmbientColor`", "a.frag:3:"]);
    assert!(!outcome.stderr.contains("`uOwn`"), "{}", outcome.stderr);
}
