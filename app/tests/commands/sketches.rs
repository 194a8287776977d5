//! The manifest, and each kind of pass.

use crate::support::{Folder, shader};

fn sketch(manifest: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("shadepad.toml", format!("format = 1\n{manifest}"));
    folder
}

fn counter() -> String {
    shader("uniform sampler2D count; uniform int u_iteration;", "texture(count, uv).rg + vec2(1, u_iteration), 0, 1")
}

#[test]
fn a_sampler_reads_this_frame_of_earlier_passes_and_the_last_frame_of_the_rest() {
    let samplers = "uniform sampler2D early, middle, late; uniform int u_frame;";
    let folder = sketch(
        "screen = 'middle'\npass = [{ fragment = 'early.frag' }, { fragment = 'middle.frag' }, { \
            fragment = 'late.frag' }]",
        &[
            ("early.frag", &shader(samplers, "u_frame, uv.y, 0, 0")),
            ("late.frag", &shader(samplers, "u_frame")),
            (
                "middle.frag",
                &shader(samplers, "texture(early, uv).rg, texture(late, uv).r, texture(middle, uv).a + 2.0"),
            ),
        ],
    );
    folder.render(". --frames 5").has(0, 3, &[4.0, 0.875, 3.0, 10.0]);
}

#[test]
fn a_pass_runs_once_or_several_times() {
    let run = |schedule: &str| {
        sketch(&format!("[[pass]]\nfragment = 'count.frag'\n{schedule}"), &[("count.frag", &counter())])
            .render(". --frames 3")
    };
    run("").has(0, 0, &[3.0, 0.0]);
    run("once = true").has(0, 0, &[1.0, 0.0]);
    run("repeat = 5").has(0, 0, &[15.0, 30.0]);
}

#[test]
fn a_pass_has_a_size_and_a_format() {
    let run = |keys: &str| {
        let manifest =
            format!("[[pass]]\nfragment = 'a.frag'\n{keys}\n[[pass]]\nfragment = 'b.frag'\n[values]\ncell = 8");
        let first = shader("uniform float cell;", "u_resolution, 0.3, 1");
        sketch(&manifest, &[("a.frag", &first), ("b.frag", &shader("uniform sampler2D a;", "texture(a, uv)"))])
            .render(". --size 20x10")
    };
    run("size = 0.5").has(0, 0, &[10.0, 5.0]);
    run("size = [7, 3]").has(0, 0, &[7.0, 3.0]);
    run("size = ['ceil(width / cell)', 'height * 2']").has(0, 0, &[3.0, 20.0]);
    run("format = 'rgba8'").has(0, 0, &[1.0, 1.0, 0.3]);
    run("format = 'r16f'").has(0, 0, &[20.0, 0.0, 0.0]);
}

#[test]
fn a_pass_has_several_outputs_of_any_type() {
    let first =
        "layout(location = 0) out vec2 a; layout(location = 1) out uvec4 b; void main() { a = vec2(N); b = uvec4(9); }";
    let second = shader(
        "uniform sampler2D floats; uniform usampler2D bits; uniform float clock;",
        "texture(floats, uv).r, texture(bits, uv).r, clock, 1",
    );
    let manifest = "[[pass]]\nfragment = 'a.frag'\noutputs = ['floats', 'bits']\ndefines = { N = 2.5 }\n\
                    [[pass]]\nfragment = 'b.frag'\n[feeds]\nclock = 'time'";
    sketch(manifest, &[("a.frag", first), ("b.frag", &second)]).render(". --time 4").has(0, 0, &[2.5, 9.0, 4.0]);
}

#[test]
fn a_pass_can_fill_a_volume_and_give_mipmaps() {
    let manifest = "[[pass]]\nfragment = 'fog.frag'\nkind = 'volume'\nsize = [4, 4, 4]\n[[pass]]\n\
        fragment = 'ramp.frag'\n\
                    [[pass]]\nfragment = 'show.frag'\ntextures.ramp = { pass = 'ramp', mipmaps = true }";
    let show = shader(
        "uniform sampler3D fog; uniform sampler2D ramp;",
        "texelFetch(fog, ivec3(0, 0, 3), 0).r, textureLod(ramp, uv, 2.0).rgb",
    );
    let files = [
        ("fog.frag", shader("uniform int u_layer;", "u_layer")),
        ("ramp.frag", shader("", "uv, 0, 1")),
        ("show.frag", show),
    ];
    sketch(manifest, &files.each_ref().map(|(name, text)| (*name, text.as_str()))).render(".").has(
        0,
        0,
        &[3.0, 0.5, 0.5],
    );
}

#[test]
fn float_targets_are_filtered_exactly_without_the_adapters_help() {
    let show = shader(
        "uniform sampler2D a; float through(sampler2D s, vec2 at) { return texture(s, at).r; }",
        "texture(a, vec2(0.5)).r, through(a, vec2(0.0, 0.5)), texelFetch(a, ivec2(1, 0), 0).r, textureLod(a, \
            vec2(0.25), 1.0).r",
    );
    let manifest = "[[pass]]\nfragment = 'a.frag'\nsize = [2, 1]\n\
                    [[pass]]\nfragment = 'b.frag'\ntextures.a = { pass = 'a', wrap = 'repeat', mipmaps = true }";
    let folder = sketch(manifest, &[("a.frag", &shader("", "5000.0 + gl_FragCoord.x")), ("b.frag", &show)]);
    for environment in [&[][..], &[("SHADEPAD_NO_FLOAT_FILTER", "1")]] {
        folder.render_with(".", environment).has(0, 0, &[5001.0, 5001.0, 5001.5, 5001.0]);
    }
}

#[test]
fn filtering_in_the_shader_takes_each_pixels_own_level() {
    let show = shader("uniform sampler2D a;", "textureLod(a, vec2(0.4, 0.5), mod(floor(gl_FragCoord.x), 3.0)).r");
    let manifest = "[[pass]]\nfragment = 'a.frag'\nsize = [16, 16]\n\
                    [[pass]]\nfragment = 'b.frag'\ntextures.a = { pass = 'a', mipmaps = true }";
    let folder = sketch(manifest, &[("a.frag", &shader("", "gl_FragCoord.x")), ("b.frag", &show)]);
    let image = folder.render_with(".", &[("SHADEPAD_NO_FLOAT_FILTER", "1")]);
    // Every level of a ramp is the same ramp.
    assert!(image.0.iter().all(|value| (value - 6.4).abs() < 0.02), "{image:?}");
}

#[test]
fn compute_passes_share_a_buffer_by_name() {
    let block = "layout(std430) buffer Cells { uint total; float cells[]; };";
    let seed =
        format!("{block} layout(local_size_x = 2) in; void main() {{ cells[gl_GlobalInvocationID.x] = 100.0; }}");
    let step = format!(
        "{block} layout(local_size_x = 3) in; void main() {{ \
            cells[gl_GlobalInvocationID.x] += float(gl_GlobalInvocationID.x); atomicAdd(total, 1u); }}"
    );
    let show = shader(&block.replace("buffer", "readonly buffer"), "cells[5], total, cells.length(), 1");
    let manifest = "pass = [{ compute = 'seed.comp', once = true }, { compute = 'step.comp' }, { \
        fragment = 'show.frag' }]\n[buffers]\nCells = 6";
    let folder = sketch(manifest, &[("seed.comp", &seed), ("step.comp", &step), ("show.frag", &show)]);
    folder.render(". --frames 3").has(0, 0, &[115.0, 18.0, 6.0]);
}

#[test]
fn a_storage_image_is_shown_sampled_and_fed_back() {
    let paint = "layout(local_size_x = 8, local_size_y = 8) in; layout(rgba16f) uniform writeonly image2D canvas;
        uniform sampler2D before; uniform vec2 u_resolution;
        void main() {
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            if (any(greaterThanEqual(at, imageSize(canvas)))) return;
            imageStore(canvas, at, vec4(at, u_resolution.x, texelFetch(before, at, 0).a + 1.0));
        }";
    let manifest = "[[pass]]\ncompute = 'paint.comp'\ntextures.before = { pass = 'canvas' }\n[[pass]]\n\
        fragment = 'show.frag'\n[images]\ncanvas = { size = [10, 10] }";
    let show = shader("uniform sampler2D canvas;", "texelFetch(canvas, ivec2(9, 2), 0)");
    let folder = sketch(manifest, &[("paint.comp", paint), ("show.frag", &show)]);
    folder.render(". --frames 3").has(0, 0, &[9.0, 2.0, 10.0, 3.0]);
    folder.render("paint.comp --size 12x9").has(11, 8, &[11.0, 8.0, 12.0]);
}

const PLAIN: &str = "in vec4 tint; out vec4 result; void main() { result = tint; }";

#[test]
fn instances_of_bare_vertices_blend_over_an_earlier_pass() {
    // Each instance covers the lower left half.
    let corner = "out vec4 tint; void main() {
        gl_Position = vec4(gl_VertexID == 1 ? 1 : -1, gl_VertexID == 2 ? 1 : -1, 0, 1);
        tint = vec4(0, gl_InstanceID, 0, 0.25);
    }";
    let run = |keys: &str| {
        let manifest = format!(
            "[[pass]]\nfragment = 'back.frag'\n[[pass]]\nvertex = 'a.vert'\nfragment = 'a.frag'\nvertices = 3\n\
                outputs = ['back']\n{keys}"
        );
        sketch(&manifest, &[("back.frag", &shader("", "1, 0, 0, 1")), ("a.vert", corner), ("a.frag", PLAIN)])
            .render(".")
    };
    run("instances = 4\nblend = 'add'").has(0, 0, &[1.0, 6.0]).has(3, 3, &[1.0, 0.0]);
    run("instances = 2\nblend = 'alpha'\ncull = 'back'").has(0, 0, &[0.5625, 0.25]);
    run("cull = 'front'\nclear = [0, 0, 1]").has(0, 0, &[0.0, 0.0, 1.0]);
}

#[test]
fn the_camera_sees_the_near_side_of_a_shape() {
    let vertex = "uniform mat4 u_modelViewProjectionMatrix; in vec4 a_position; in vec3 a_normal; out vec4 tint;
        void main() { gl_Position = u_modelViewProjectionMatrix * a_position; tint = vec4(a_normal, 1); }";
    let run = |eye: &str| {
        let manifest =
            format!("[[pass]]\nvertex = 'a.vert'\nfragment = 'a.frag'\nshape = 'cube'\n[camera]\neye = {eye}");
        sketch(&manifest, &[("a.vert", vertex), ("a.frag", PLAIN)]).render(". --size 32x32")
    };
    run("[0, 0, 8]").has(16, 16, &[0.0, 0.0, 1.0]).has(0, 0, &[0.0, 0.0, 0.0, 1.0]);
    run("[5, 4, 5]").has(16, 20, &[0.0, 1.0, 0.0]).has(19, 14, &[1.0, 0.0, 0.0]).has(12, 14, &[0.0, 0.0, 1.0]);
}

#[test]
fn a_bypassed_pass_does_not_give_the_image_its_size_or_format() {
    let manifest =
        "[[pass]]\nfragment = 'a.frag'\n[[pass]]\nfragment = 'b.frag'\nbypass = true\nsize = 0.25\nformat = 'r16f'";
    let files = [("a.frag", &shader("", "uv, 0, 1")[..]), ("b.frag", &shader("", "0, 0, 1, 1"))];
    sketch(manifest, &files).render(". --size 4x4").has(0, 0, &[0.125, 0.125]).has(1, 3, &[0.375, 0.875]);
}

#[test]
fn a_bypassed_filter_passes_on_its_photo_only_at_the_start_of_a_stack() {
    let files = [
        ("blue.frag", &shader("", "0, 0, 1, 1")[..]),
        ("a.frag", &shader("uniform sampler2D u_tex0;", "texture(u_tex0, uv).gbra")),
        ("b.frag", &shader("uniform sampler2D u_previous;", "texture(u_previous, uv).gbra")),
    ];
    let bypassed =
        |file, sampler| format!("[[pass]]\nfragment = '{file}'\nbypass = true\ntextures.{sampler} = 'red.png'");
    for (manifest, color) in [
        (bypassed("a.frag", "u_tex0"), [1.0, 0.0, 0.0]),
        (bypassed("b.frag", "u_previous"), [1.0, 0.0, 0.0]),
        (format!("[[pass]]\nfragment = 'blue.frag'\n{}", bypassed("a.frag", "u_tex0")), [0.0, 0.0, 1.0]),
    ] {
        let folder = sketch(&manifest, &files);
        folder.write_image("red.png", 1, &[crate::support::RED]);
        folder.render(". --size 4x4").has(1, 1, &color);
    }
}

#[test]
fn a_shape_needs_no_vertex_shader() {
    let normal = "varying vec3 v_normal; void main() { gl_FragColor = vec4(v_normal, 1); }";
    let folder =
        sketch("[[pass]]\nfragment = 'a.frag'\nshape = 'cube'\n[camera]\neye = [0, 0, 8]", &[("a.frag", normal)]);
    folder.render(". --size 32x32").has(16, 16, &[0.0, 0.0, 1.0]).has(0, 0, &[0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_depth_pass_is_read_as_a_shadow_map() {
    let half = "in vec2 position; void main() { gl_Position = vec4(position.x - 1.0, position.y, 0, 1); }";
    let show = shader(
        "uniform sampler2DShadow light; uniform sampler2D light_depth;",
        "texture(light, vec3(uv, 0.75)), texture(light_depth, uv).rrr",
    );
    let manifest = "[[pass]]\nvertex = 'light.vert'\nshape = 'quad'\n[[pass]]\nfragment = 'show.frag'";
    sketch(manifest, &[("light.vert", half), ("show.frag", &show)]).render(".").has(0, 1, &[0.0, 0.5]).has(
        3,
        1,
        &[1.0, 1.0],
    );
}

#[test]
fn meshes_are_read_fitted_and_given_normals() {
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0,
        "translation": [0, 0, 7]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [0, 0, 0], "max": [50, 50, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "the%20data.bin", "byteLength": 36}]}"#;
    let obj = "\u{feff}v 0 0 7\r\nv 50 0 7\r\nv 0 50 7\r\nusemtl \r\nf 1 2 3\r\n";
    let show =
        "varying vec3 v_normal; varying vec4 v_position; void main() { gl_FragColor = vec4(v_normal, v_position.z); }";
    let folder = Folder::with(&[("a.frag", show), ("a.OBJ", obj), ("a.gltf", gltf)]);
    folder.write("the data.bin", [0.0, 0.0, 0.0, 50.0, 0.0, 0.0, 0.0, 50.0, 0.0].map(f32::to_le_bytes).concat());
    for mesh in ["a.OBJ", "a.gltf"] {
        folder.render(&format!("a.frag {mesh} --size 16x16")).has(6, 6, &[0.0, 0.0, 1.0, 7.0]).has(
            10,
            10,
            &[0.0, 0.0, 0.0],
        );
    }

    for (name, content, cause) in [
        ("bad.obj", "v 0 0 0\nf 1 2 3", "out of bounds"),
        ("empty.obj", "", "no triangles"),
        ("loop.gltf", &gltf.replace("\"mesh\": 0,", "\"children\": [0],"), "do not form a tree"),
        ("short.gltf", &gltf.replace("\"count\": 3", "\"count\": 30"), "outside their buffer"),
    ] {
        folder.write(name, content);
        folder
            .run(&format!("render a.frag {name} -o a.png"))
            .fails(&[&format!("{name}: cannot be read as a mesh"), cause]);
    }
}

#[test]
fn gltf_opens_as_exporters_and_optimisers_write_it() {
    let gltf = r#"{"asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_mesh_quantization", "KHR_materials_unlit", "EXT_texture_webp"],
        "materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"extensions": {"EXT_texture_webp": {}}}],
        "meshes": [{"primitives": [{"attributes": {}},
                                   {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "_WEIGHT": 1}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5122, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 8, "componentType": 5123, "normalized": true, "count": 3,
                       "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    let show = "varying vec2 v_texcoord; varying vec4 v_position; \
                void main() { gl_FragColor = vec4(v_texcoord, v_position.z, 1); }";
    let folder = Folder::with(&[("a.frag", show), ("a.gltf", gltf)]);
    let vertices =
        [[0, 0], [50, 0], [0, 50]].map(|[x, y]| [x, y, -7, 0, 0x4000, 0x4000].map(i16::to_le_bytes).concat());
    folder.write("a.bin", vertices.concat());
    folder.render("a.frag a.gltf --size 16x16").has(6, 6, &[0.25, 0.75, -7.0]);

    folder.write("b.gltf", gltf.replace("KHR_mesh_quantization", "KHR_draco_mesh_compression"));
    folder.run("render a.frag b.gltf -o a.png").fails(&["b.gltf", "draco", "export it without compression"]);
}

#[test]
fn an_error_in_the_manifest_gets_its_line_and_a_suggestion() {
    for (keys, parts) in [
        ("repaet = 2", &["shadepad.toml:4:1", "unknown key `repaet`", "did you mean `repeat`?"][..]),
        ("blend = 'ad'", &["shadepad.toml:4:9", "did you mean `add`?"]),
        ("format = 'rgba16'\nsize = 512", &["shadepad.toml:5:8", "pixels such as [512, 256]"]),
        ("format = 'rgb16f'", &["shadepad.toml:4:10", "did you mean `rgba16f`?"]),
        ("size = ['widht', 2]", &["shadepad.toml:4:8", "did you mean `width`?"]),
        ("repeat = 0", &["shadepad.toml:4:10", "from 1 to 1024"]),
        ("textures.count = { pass = 'cuont' }", &["shadepad.toml:4:18", "did you mean `count`?"]),
        ("textures.count = { file = 'a.png', wrap = 'repeet' }", &["shadepad.toml:4:43", "did you mean `repeat`?"]),
        ("textures.count = { builtin = 'keybord' }", &["did you mean `keyboard`?"]),
        ("vertex = 'count.frag'", &["shadepad.toml:2:1", "needs one of `vertices`, `shape` and `mesh`"]),
        ("kind = 'cube'", &["count.frag:2:1", "a sampler2D cannot be bound to `count`, a cube map"]),
        ("[[pass]]\nfragment = 'absent.frag'", &["shadepad.toml:5:12", "absent.frag: there is no such file"]),
        ("[[pass]]\nfragment = 'count.frag'", &["shadepad.toml:4:1", "already a pass named `count`"]),
    ] {
        sketch(&format!("[[pass]]\nfragment = 'count.frag'\n{keys}"), &[("count.frag", &counter())])
            .run("check .")
            .fails(parts);
    }
}

#[test]
fn a_manifest_that_does_not_fit_its_shader_is_an_error() {
    let code = shader("uniform vec3 tint;", "tint, 1");
    let check = |manifest: &str| sketch(manifest, &[("a.frag", &code)]).run("check .");
    check("[pass]\nfragment = 'a.frag'").fails(&["shadepad.toml:2:1", "`[[pass]]`"]);
    check("[[pass]]\nfragment = 'a.frag'\nformat = 'r32ui'").fails(&["shadepad.toml:2:1", "must be of type uvec4"]);
    check("[[pass]]\nfragment = 'a.frag'\n[values]\ntint = 1").succeeds().reports(&["`tint` takes 3 numbers, not 1"]);
}

#[test]
fn a_name_that_matches_nothing_is_a_warning() {
    let manifest = "[[pass]]\nname = 'counts'\nfragment = 'a.frag'\n[values]\ngian = 1";
    let folder = sketch(manifest, &[("a.frag", &format!("uniform float gain;\n{}", counter()))]);
    folder.run("check .").succeeds().reports(&[
        "did you mean `counts`?",
        "no shader has a uniform `gian`",
        "did you mean `gain`?",
    ]);
}

#[test]
fn the_format_number_is_checked_before_anything_else() {
    Folder::with(&[("shadepad.toml", "format = 2\nnovelty = 1")]).run("check .").fails(&["reads format 1, not 2"]);
    Folder::with(&[("Shadepad.TOML", "")]).run("check .").fails(&["begin it with `format = 1`"]);
    Folder::with(&[]).run("check .").fails(&["has no shadepad.toml"]);
}

#[test]
fn a_target_beyond_the_adapter_is_reported_at_its_size() {
    let folder = sketch("[[pass]]\nfragment = 'count.frag'\nsize = [999999, 2]", &[("count.frag", &counter())]);
    folder.run("render . -o a.png").fails(&["shadepad.toml:4:8", "999999x2 is beyond"]);
}
