//! Samplers as parameters, members and elements, and apart from their textures.

use crate::harness::gpu::{Image, Inputs};
use crate::support::marks::each_refused;
use crate::support::values::check_with;

/// Binds solid images of 1, 2, 3 and so on.
fn numbered(names: &[&str]) -> Inputs {
    (1..).zip(names).fold(Inputs::default(), |inputs, (number, name)| inputs.image(name, Image::solid(number)))
}

#[test]
fn a_sampler_keeps_its_own_filter_through_calls() {
    let ramp = || Image::coordinates([4, 1, 1]);
    let text = "
        uniform sampler2D hard, soft;
        float tap(in sampler2D s, float u) { return texture(s, vec2(u, .5)).x + float(textureSize(s, 0).x); }
        vec2 both(sampler2D a, const sampler2D b) { return vec2(tap(b, .3125), tap(a, .3125)); }
        ---
        both(hard, soft) => vec2(4.75, 5)";
    check_with(text, Inputs::default().image("hard", ramp()).image("soft", ramp()).linear("soft"));
}

#[test]
fn an_array_of_samplers_takes_run_time_indices() {
    check_with(
        "uniform sampler2D list[3];
         float tap(sampler2D s) { return texture(s, vec2(0)).x; }
         float pick(sampler2D all[3], int i) { return tap(all[i]); }
         ---
         float digits = 0.;
         for (int i = 0; i < list.length(); i++) digits = digits * 10. + texture(list[i], vec2(0)).x;
         digits => 123.
         int i = zi;
         vec4(tap(list[1]), tap(list[i++]), texelFetch(list[i++], ivec2(0), 0).x, pick(list, i)) => vec4(2, 1, 2, 3)
         tap(list[zi + 7]) => 3.",
        numbered(&["list[0]", "list[1]", "list[2]"]),
    );
}

#[test]
fn a_struct_holds_samplers_beside_values() {
    let text = "
        struct Layer { sampler2D map; float weight; };
        struct Material { Layer layers[2]; sampler2D mask; };
        uniform Material materials[2];
        float weigh(Layer layer) { layer.weight *= 2.; return texture(layer.map, vec2(0)).x * layer.weight; }
        float shade(Material m) { return weigh(m.layers[zi + 1]) + texture(m.mask, vec2(0)).x; }
        ---
        texture(materials[1].layers[0].map, vec2(0)).x => 4.
        vec2(shade(materials[0]), shade(materials[zi + 1])) => vec2(43, 1006)";
    let leaves = ["layers[0].map", "layers[1].map", "mask"];
    let names = [0, 1].map(|index| leaves.map(|leaf| format!("materials[{index}].{leaf}")));
    let inputs = numbered(&names.iter().flatten().map(String::as_str).collect::<Vec<_>>());
    check_with(text, inputs.set("materials[0].layers[1].weight", &[10]).set("materials[1].layers[1].weight", &[100]));
}

#[test]
fn a_struct_may_hold_nothing_but_samplers() {
    check_with(
        "struct Pair { sampler2D a, b; };
         uniform Pair pair;
         uniform sampler2D grid[2][1];
         float sum(Pair p) { return texture(p.a, vec2(0)).x * 10. + texture(p.b, vec2(0)).x; }
         ---
         vec2(sum(pair), texture(grid[zi + 1][zi], vec2(0)).x) => vec2(12, 4)",
        numbered(&["pair.a", "pair.b", "grid[0][0]", "grid[1][0]"]),
    );
}

#[test]
fn separate_textures_and_samplers_are_combined_at_the_call() {
    let text = "
        #version 450
        layout(set = 2, binding = 5) uniform texture2D ramp;
        layout(set = 2, binding = 1) uniform sampler hard;
        layout(set = 1, binding = 0) uniform sampler soft;
        layout(set = 1, binding = 1) uniform texture2D depth;
        layout(set = 1, binding = 2) uniform samplerShadow comparison;
        float tap(texture2D t, sampler s) { return texture(sampler2D(t, s), vec2(.3125, .5)).x; }
        ---
        vec2(tap(ramp, hard), tap(ramp, soft)) => vec2(1, .75)
        texelFetch(sampler2D(ramp, hard), ivec2(3, 0), 0).x => 3.
        texture(sampler2DShadow(depth, comparison), vec3(0, 0, .25)) => 1.";
    let inputs = Inputs::default().image("ramp", Image::coordinates([4, 1, 1])).linear("soft");
    check_with(text, inputs.image("depth", Image::solid(0.5)));
}

#[test]
fn a_sampler_is_no_value() {
    each_refused(&[
        ("uniform sampler2D a, b;\n---\n«a = b»;", "sampler2D"),
        ("uniform sampler2D a, b;\n---\nbool same = «a == b»;", "sampler2D"),
        ("«sampler2D local»;", "sampler2D"),
        ("void f(«out sampler2D s») {}\n---\n", "sampler2D"),
        (
            "#version 330\nuniform sampler2D s; uniform ivec2 o;\n---\nvec4 c = «textureOffset(s, vec2(0), o)»;",
            "constant",
        ),
    ]);
}
