//! The texture functions, on every kind of sampler.

use crate::harness::gpu::{Image, Inputs};
use crate::support::COVER;
use crate::support::values::{check_linked, check_top_down, check_with};

/// Binds `s` to texels that are their own x, y, z and level.
fn coordinates(size: [u32; 3], levels: u32) -> Inputs {
    Inputs::default().image("s", Image::coordinates(size).levels(levels))
}

/// Binds `s` to depths of 0.1 + 0.1 x + 0.2 z.
fn depths(size: [u32; 3]) -> Inputs {
    Inputs::default().image("s", Image::new(size, |[x, _, z, _]| [0.1 + 0.1 * x + 0.2 * z; 4]))
}

#[test]
fn a_level_comes_from_derivatives_a_bias_or_an_argument() {
    check_with(
        "uniform sampler2D s;
         ---
         vec2 uv = vec2(.3, .8), per_texel = gl_FragCoord.xy / 8.;
         texture(s, uv) => vec4(2, 6, 0, 0)
         texture(s, per_texel * 4.).w => 2.
         vec2(texture(s, per_texel, 1.).w, texture(s, per_texel * 4., z - 1.).w) => vec2(1)
         textureLod(s, uv, z + 1.) => vec4(1, 3, 0, 1)
         textureGrad(s, uv, vec2(.5, 0), vec2(0, .5)) => vec4(0, 1, 0, 2)",
        coordinates([8, 8, 1], 4),
    );
}

#[test]
fn a_projection_divides_by_the_last_component() {
    check_with(
        "uniform sampler2D s;
         ---
         vec3 p = vec3(.6, 1.6, 2) + z;
         textureProj(s, p) => vec4(2, 6, 0, 0)
         textureProj(s, vec4(p.xy, 99, 2)) => vec4(2, 6, 0, 0)
         textureProj(s, vec3(gl_FragCoord.xy, 8), 1.).w => 1.
         textureProjLod(s, p, 1.) => vec4(1, 3, 0, 1)
         textureProjGrad(s, p, vec2(.5, 0), vec2(0, .5)) => vec4(0, 1, 0, 2)
         textureProj(s, p++).x + p.z => 5.",
        coordinates([8, 8, 1], 4),
    );
}

#[test]
fn an_offset_is_in_texels_of_the_level() {
    check_with(
        "uniform sampler2D s;
         const ivec2 STEP = ivec2(2, -2) / 2;
         ---
         vec2 uv = vec2(.3, .8), dx = vec2(.25, 0), dy = dx.yx;
         vec3 p = vec3(uv, 1) * 2.;
         vec4(textureOffset(s, uv, STEP).xy, textureProjOffset(s, p, -STEP).xy) => vec4(3, 5, 1, 7)
         textureOffset(s, gl_FragCoord.xy / 8., STEP, 1.).w => 1.
         vec4(textureLodOffset(s, uv, 1., STEP).xy, textureProjLodOffset(s, p, 1., STEP).xy) => vec4(2)
         vec4(textureGradOffset(s, uv, dx, dy, STEP).xy, textureProjGradOffset(s, p, dx, dy, STEP).xy) => vec4(2)
         texelFetchOffset(s, ivec2(1, 3), 1, STEP) => vec4(2, 2, 0, 1)",
        coordinates([8, 8, 1], 4),
    );
}

#[test]
fn old_names_mean_the_same() {
    check_with(
        "uniform sampler2D s;
         uniform samplerCube cube;
         ---
         vec2 uv = vec2(.3, .8);
         vec4(texture2D(s, uv).xy, texture2DProj(s, vec3(uv, 1) * 2.).xy) => vec4(2, 6, 2, 6)
         vec2(texture2DLod(s, uv, 1.).w, texture2DProjLod(s, vec3(uv, 1), 2.).w) => vec2(1, 2)
         vec2(texture2DLodEXT(s, uv, 3.).w, texture2DGradEXT(s, uv, vec2(.5, 0), vec2(0, .5)).w) => vec2(3, 2)
         vec3(textureCube(cube, vec3(0, 1, 0)).z, textureCubeLodEXT(cube, vec3(0, 0, 1), 1.).zw) => vec3(2, 4, 1)",
        coordinates([8, 8, 1], 4).image("cube", Image::coordinates([2, 2, 6]).levels(2)),
    );
}

#[test]
fn a_filter_blends_texels_and_levels() {
    check_with(
        "uniform sampler2D s;
         ---
         texture(s, vec2(.5, .25)).xy => vec2(1.5, .5)
         textureLod(s, vec2(.5), .5).w => .5",
        coordinates([4, 4, 1], 3).linear("s"),
    );
}

#[test]
fn a_vertex_stage_samples_the_base_level() {
    let vertex = format!(
        "uniform sampler2D s;
         out vec4 v;
         vec4 tap() {{ return texture(s, vec2(.3, .8)); }}
         ---
         v = vec4(tap().xw, textureProjOffset(s, vec3(.3, .8, 1), ivec2(1)).xw); {COVER}"
    );
    check_linked(&vertex, "in vec4 v;\n---\nv => vec4(2, 0, 3, 0)", coordinates([8, 8, 1], 4));
}

#[test]
fn sampling_is_allowed_in_a_loop_of_unknown_length() {
    check_with(
        "uniform sampler2D s;
         ---
         float sum = 0.;
         for (float u = .125; u < z + 1.; u += .25) if (gl_FragCoord.y < 9.) sum += texture(s, vec2(u)).x;
         sum => 6.",
        coordinates([4, 4, 1], 1),
    );
}

#[test]
fn a_fetch_outside_its_level_is_zero() {
    check_with(
        "uniform sampler2DArray s;
         ---
         texelFetch(s, ivec3(3, 1, 1), zi) => vec4(4, 2, 2, 1)
         texelFetch(s, ivec3(1, 0, 0), zi + 1) => vec4(2, 1, 1, 2)
         texelFetch(s, ivec3(4, 0, 0), 0) + texelFetch(s, ivec3(0, zi - 1, 0), 0) => vec4(0)
         texelFetch(s, ivec3(2, 0, 0), 1) => vec4(0)
         texelFetch(s, ivec3(0, 0, 2), 0) => vec4(0)
         texelFetch(s, ivec3(0), zi + 2) + texelFetch(s, ivec3(0), zi - 1) => vec4(0)
         texelFetchOffset(s, ivec3(3, 0, 0), 0, ivec2(1, 0)) => vec4(0)",
        Inputs::default().image("s", Image::new([4, 2, 2], |it| it.map(|n| n + 1.0)).levels(2)),
    );
}

#[test]
fn a_layer_is_rounded_and_clamped() {
    check_with(
        "uniform sampler2DArray s;
         float layer(float l) { return texture(s, vec3(0, 0, l + z)).z; }
         ---
         vec4(layer(.4), layer(.6), layer(-3.), layer(9.)) => vec4(0, 1, 0, 2)
         textureLodOffset(s, vec3(.1, .1, 2), 1., ivec2(1, 0)) => vec4(1, 0, 2, 1)
         textureGrad(s, vec3(.6, .1, 1), vec2(.5, 0), vec2(0, 1)) => vec4(1, 0, 1, 1)
         ivec4(textureSize(s, zi + 1), textureQueryLevels(s)) => ivec4(2, 1, 3, 2)",
        coordinates([4, 2, 3], 2),
    );
}

#[test]
fn a_volume_has_three_coordinates() {
    check_with(
        "uniform sampler3D s;
         ---
         vec3 p = vec3(.8, .6, .4);
         texture(s, p) => vec4(1, 2, 3, 0)
         textureProjOffset(s, vec4(p, 1) * 3., ivec3(-1, 1, 2)) => vec4(0, 3, 5, 0)
         vec2(texture3D(s, p).z, textureLod(s, p, 1.).z) => vec2(3, 1)
         texelFetch(s, ivec3(0, 1, 3), 1) => vec4(0, 1, 3, 1)
         textureSize(s, 1) - 3 => ivec3(-2, -1, 1)",
        coordinates([2, 4, 8], 2),
    );
}

#[test]
fn a_cube_is_looked_up_by_direction() {
    check_with(
        "uniform samplerCube s;
         uniform samplerCubeArray cubes;
         ---
         texture(s, vec3(1, .5, -.5)) => vec4(1, 0, 0, 0)
         vec3(texture(s, vec3(-2, 0, 0)).z, texture(s, vec3(0, -1, 0)).z, texture(s, vec3(0, 0, -1)).z) => vec3(1, 3, 5)
         vec2(textureLod(s, vec3(1, 0, 0), 1.).w, textureGrad(s, vec3(1, 0, 0), vec3(0), vec3(0)).w) => vec2(1, 0)
         vec2(texture(cubes, vec4(0, 1, 0, .8)).z, textureLod(cubes, vec4(0, 1, 0, -4), 0.).z) => vec2(8, 2)
         textureSize(s, 1) => ivec2(1)
         textureSize(cubes, 0) => ivec3(2)",
        coordinates([2, 2, 6], 2).image("cubes", Image::coordinates([2, 2, 12])),
    );
}

#[test]
fn a_line_is_a_picture_of_one_row() {
    check_with(
        "uniform sampler1D s;
         uniform sampler1DArray lines;
         ---
         vec3(texture(s, .3).x, texture1D(s, .3).x, textureProj(s, vec2(.6, 2)).x) => vec3(2)
         textureOffset(s, .3, 2).x => 4.
         vec3(texture(s, gl_FragCoord.x / 8., 1.).w, textureLod(s, .3, 1.).w, textureGrad(s, .3, .25, 0.).w) => vec3(1)
         vec4(texelFetch(s, 3, 1).xw, texelFetch(lines, ivec2(3, 1), 0).xz) => vec4(3, 1, 3, 1)
         texture(lines, vec2(.3, 2)) => vec4(1, 0, 2, 0)
         ivec3(textureSize(s, 1), textureSize(lines, 0)) => ivec3(4, 4, 3)",
        coordinates([8, 1, 1], 2).image("lines", Image::coordinates([4, 1, 3])),
    );
}

#[test]
fn rectangles_and_buffers_are_addressed_in_texels() {
    check_with(
        "uniform sampler2DRect s;
         uniform samplerBuffer list;
         ---
         vec4(texture(s, vec2(5.5, 2.5)).xy, texture2DRect(s, vec2(1.5, 3.5)).xy) => vec4(5, 2, 1, 3)
         vec4(textureProj(s, vec3(11, 5, 2)).xy, textureOffset(s, vec2(5.5, 2.5), ivec2(1)).xy) => vec4(5, 2, 6, 3)
         vec3(texelFetch(s, ivec2(7, 1)).xy, texelFetch(list, zi + 4).x) => vec3(7, 1, 4)
         ivec3(textureSize(s), textureSize(list)) => ivec3(8, 4, 6)",
        coordinates([8, 4, 1], 1).image("list", Image::coordinates([6, 1, 1])),
    );
}

#[test]
fn integer_textures_are_sampled_too() {
    let inputs = Inputs::default()
        .image("cells", Image::new([4, 4, 1], |it| it.map(|n| -n)).levels(2))
        .image("masks", Image::new([2, 2, 3], |it| it.map(|n| 4e9 + n)))
        .image("volume", Image::coordinates([2, 2, 4]));
    let text = "
        uniform isampler2D cells;
        uniform usampler2DArray masks;
        uniform isampler3D volume;
        ---
        texture(cells, vec2(.3, .8)) => ivec4(-1, -3, 0, 0)
        texture(cells, vec2(1.3, -.2)) => ivec4(-1, -3, 0, 0)
        textureLod(cells, vec2(.3, .8), 1.) => ivec4(0, -1, 0, -1)
        textureProjOffset(cells, vec3(.6, 1.6, 2), ivec2(1, -1)) => ivec4(-2, -2, 0, 0)
        textureGather(cells, vec2(.5), 1) => ivec4(-2, -2, -1, -1)
        texture(masks, vec3(.8, .2, 2)).xyz => uvec3(4000000001, 4000000000, 4000000002)
        texelFetch(masks, ivec3(0, 1, 1), 0).y + texelFetch(masks, ivec3(2, 0, 0), 0).y => 4000000001u
        texture(volume, vec3(.8, .2, .6)) => ivec4(1, 0, 2, 0)";
    check_with(text, inputs);
}

#[test]
fn a_gather_takes_one_channel_of_four_texels() {
    check_with(
        "uniform sampler2D s;
         uniform sampler2DArray layers;
         ---
         textureGather(s, vec2(.5)) => vec4(1, 2, 2, 1)
         textureGather(s, vec2(.5), 1) => vec4(2, 2, 1, 1)
         textureGatherOffset(s, vec2(.5), ivec2(1, 0)) => vec4(2, 3, 3, 2)
         textureGatherOffsets(s, vec2(.5), ivec2[4](ivec2(-1), ivec2(2), ivec2(1), ivec2(0))) => vec4(0, 3, 2, 1)
         textureGather(layers, vec3(.5, .5, 2), 2) => vec4(2)",
        coordinates([4, 4, 1], 1).image("layers", Image::coordinates([2, 2, 3])),
    );
}

#[test]
fn a_shadow_sampler_compares() {
    check_with(
        "uniform sampler2DShadow s;
         ---
         vec3 near = vec3(.3, .5, .15), far = vec3(.3, .5, .25);
         vec2(texture(s, near), texture(s, far)) => vec2(1, 0)
         vec2(textureProj(s, vec4(near, 1) * 4.), textureProj(s, vec4(far, 1) / 4.)) => vec2(1, 0)
         vec3(textureLod(s, near, 0.), textureGrad(s, near, vec2(0), vec2(0)), texture(s, far, 0.)) => vec3(1, 1, 0)
         vec2(textureOffset(s, far, ivec2(1, 0)), textureLodOffset(s, near, z, ivec2(-1, 0))) => vec2(1, 0)
         shadow2D(s, near).x => 1.
         textureGather(s, vec2(.5), .25) => vec4(0, 1, 1, 0)
         textureSize(s, 0) => ivec2(4)",
        depths([4, 4, 1]),
    );
}

#[test]
fn the_reference_follows_the_coordinates_of_each_kind() {
    let table = [
        ("sampler1DShadow", [4, 1, 1], "vec3(.6, 0, r)"),
        ("sampler2DRectShadow", [4, 4, 1], "vec3(2.5, .5, r)"),
        ("sampler2DArrayShadow", [1, 1, 3], "vec4(0, 0, 1, r)"),
        ("samplerCubeShadow", [1, 1, 6], "vec4(-1, 0, 0, r)"),
        ("samplerCubeArrayShadow", [1, 1, 12], "vec4(-1, 0, 0, 0), r"),
    ];
    for (kind, size, arguments) in table {
        let globals = format!("uniform {kind} s; float lit(float r) {{ return texture(s, {arguments}); }}");
        check_with(&format!("{globals}\n---\nvec2(lit(.25), lit(.35)) => vec2(1, 0)"), depths(size));
    }
}

#[test]
fn a_multisampled_texture_is_fetched_by_sample() {
    check_with(
        "uniform sampler2DMS s;
         uniform usampler2DMS ids;
         ---
         texelFetch(s, ivec2(1, 2), zi + 3) => vec4(1, 2, 3, 0)
         texelFetch(ids, ivec2(0), 2).z => 2u
         ivec3(textureSize(s), textureSamples(s)) => ivec3(2, 3, 4)",
        coordinates([2, 3, 4], 1).image("ids", Image::coordinates([1, 1, 4])),
    );
}

#[test]
fn top_down_textures_are_turned_over_for_every_function() {
    check_top_down(
        "uniform sampler2D s;
         vec4 through(sampler2D t, vec2 uv) { return texture(t, uv); }
         ---
         vec2 uv = vec2(.3, .8); int level = zi;
         through(s, uv) => vec4(2, 1, 0, 0)
         textureLod(s, uv, 1.) => vec4(1, 0, 0, 1)
         textureOffset(s, uv, ivec2(1, -2)) => vec4(3, 3, 0, 0)
         textureGrad(s, uv, vec2(.25, 0), vec2(0, .25)) => vec4(1, 0, 0, 1)
         textureProj(s, vec3(uv, 1) * 2.) => vec4(2, 1, 0, 0)
         textureProj(s, vec4(uv, 9, 1) * 2.) => vec4(2, 1, 0, 0)
         textureGather(s, vec2(.25), 1) => vec4(5, 5, 6, 6)
         texelFetch(s, ivec2(2, 1), 0) => vec4(2, 6, 0, 0)
         texelFetchOffset(s, ivec2(2, 1), ++level, ivec2(0, 1)) => vec4(2, 1, 0, 1)
         level => 1",
        coordinates([8, 8, 1], 4),
    );
}
