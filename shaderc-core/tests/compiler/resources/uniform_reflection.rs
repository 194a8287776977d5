//! What reflection says of uniforms and blocks.

use serde_json::json;
use shaderc_core::reflect::{Block, BlockKind, Precision, Uniform};

use crate::support::reflect;

/// Name, type, array size, offset, array stride and matrix stride.
fn layouts(variables: &[Uniform]) -> Vec<String> {
    let layout = |it: &Uniform| {
        format!("{} {} {} {} {} {}", it.name, it.ty, it.array_size, it.offset, it.array_stride, it.matrix_stride)
    };
    variables.iter().map(layout).collect()
}

#[test]
fn loose_uniforms_are_flattened_into_the_default_block() {
    let reflection = reflect(
        "struct Light { vec3 colour; float falloff[2]; };
         uniform float time;
         uniform Light lights[2];
         uniform mat2 turn;
         uniform bool grid[2][3];
         ---
         gl_FragColor = vec4(time, lights[1].colour.r, turn[0].x, grid[1][2]);",
    );
    let expected = [
        "time float 1 0 0 0",
        "lights[0].colour vec3 1 16 0 0",
        "lights[0].falloff[0] float 2 32 16 0",
        "lights[1].colour vec3 1 64 0 0",
        "lights[1].falloff[0] float 2 80 16 0",
        "turn mat2 1 112 0 16",
        "grid[0][0] bool 3 144 16 0",
        "grid[1][0] bool 3 192 16 0",
    ];
    assert_eq!(layouts(&reflection.uniforms), expected);
    assert!(reflection.uniforms.iter().all(|uniform| uniform.block == Block::DEFAULT && uniform.used));
    let [block] = &reflection.blocks[..] else { panic!("there is one block") };
    assert_eq!((&*block.name, block.kind, block.size, block.group), (Block::DEFAULT, BlockKind::Uniform, 240, 0));
}

#[test]
fn a_member_is_named_after_its_block_if_that_has_an_instance() {
    let reflection = reflect(
        "uniform Open { float a; };
         uniform Named { layout(row_major) mat2x3 b; } named;
         uniform Many { float c; } many[2];
         ---
         gl_FragColor = vec4(a, named.b[0].x, many[1].c, 1);",
    );
    let members: Vec<_> = reflection.uniforms.iter().map(|it| (&*it.name, &*it.block, it.row_major)).collect();
    assert_eq!(members, [("a", "Open", false), ("Named.b", "Named", true), ("Many.c", "Many", false)]);
    let blocks: Vec<_> = reflection.blocks.iter().map(|block| (&*block.name, block.size)).collect();
    assert_eq!(blocks, [("Open", 16), ("Named", 48), ("Many[0]", 16), ("Many[1]", 16)]);
}

#[test]
fn a_storage_block_has_its_access_and_its_run_time_stride() {
    let reflection = reflect(
        "struct Particle { vec3 position; float age; vec2 velocity; };
         readonly buffer Source { uint count; Particle particles[]; };
         buffer Sink { float ages[]; };
         ---
         ages[count] = particles[count].age;",
    );
    let expected = [
        "count uint 1 0 0 0",
        "particles[0].position vec3 1 16 0 0",
        "particles[0].age float 1 28 0 0",
        "particles[0].velocity vec2 1 32 0 0",
        "ages[0] float 0 0 4 0",
    ];
    assert_eq!(layouts(&reflection.buffer_variables), expected);
    let blocks: Vec<_> =
        reflection.blocks.iter().map(|it| (it.kind, it.size, it.runtime_stride, it.read_only)).collect();
    assert_eq!(blocks, [(BlockKind::Storage, 48, 32, true), (BlockKind::Storage, 4, 4, false)]);
}

#[test]
fn an_initialiser_is_folded_and_split_among_the_leaves() {
    let reflection = reflect(
        "struct S { bool on; mat2 m; };
         const float HALF = .5;
         uniform vec3 tint = vec3(HALF, sqrt(4.), -1);
         uniform S s = S(true, mat2(1, 2, 3, 4));
         uniform int list[] = int[](5, -6);
         uniform float bare;
         ---",
    );
    let initial: Vec<_> = reflection.uniforms.iter().map(|uniform| uniform.initial.as_deref()).collect();
    let expected: [&[f64]; 4] = [&[0.5, 2.0, -1.0], &[1.0], &[1.0, 2.0, 3.0, 4.0], &[5.0, -6.0]];
    assert_eq!(initial[..4], expected.map(Some));
    assert_eq!(initial[4..], [None]);
}

#[test]
fn a_comment_belongs_to_the_declaration_beside_or_below_it() {
    let reflection = reflect(
        "// Not this one.
         uniform float beside; // 0..1
         uniform float bare;
         // Above,
         // in two lines.
         uniform float above;
         // Too far away.

         uniform float apart;
         uniform float block; /* In a block. */
         uniform sampler2D map; // A picture.
         ---",
    );
    let comments: Vec<_> = reflection.uniforms.iter().map(|it| it.declaration.comment.as_deref()).collect();
    assert_eq!(comments, [Some("0..1"), None, Some("Above,\nin two lines."), None, Some("In a block.")]);
    let map = &reflection.textures[0].declaration;
    assert_eq!((&*map.file, map.line, map.comment.as_deref()), ("fragment", 11, Some("A picture.")));
}

#[test]
fn precision_is_declared_or_the_default() {
    let text =
        "#version 300 es\nprecision mediump float; uniform float a; uniform lowp int b; uniform highp vec2 c;\n---\n";
    let precisions: Vec<_> = reflect(text).uniforms.iter().map(|uniform| uniform.precision).collect();
    assert_eq!(precisions, [Precision::Mediump, Precision::Lowp, Precision::Highp]);
}

#[test]
fn the_json_has_the_documented_keys() {
    let text = "layout(binding = 3) uniform Scene { vec2 pad; vec3 list[2]; };\n---\ngl_FragColor = list[1].xyzz;";
    let reflection = serde_json::to_value(reflect(text)).unwrap();
    let uniform = json!({
        "name": "list[0]", "type": "vec3", "precision": "highp", "array_size": 2, "block": "Scene",
        "offset": 16, "array_stride": 16, "matrix_stride": 0, "row_major": false, "used": true,
    });
    let block = json!({ "name": "Scene", "kind": "uniform", "size": 48, "group": 0, "binding": 3 });
    let entry = json!({ "name": "main", "stage": "fragment", "resources": ["Scene"] });
    for (path, expected) in [("/uniforms/1", uniform), ("/blocks/0", block), ("/entry_points/0", entry)] {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(reflection.pointer(&format!("{path}/{key}")), Some(value), "{path}/{key}");
        }
    }
}
