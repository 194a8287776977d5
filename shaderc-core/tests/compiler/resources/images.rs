//! Storage images.

use shaderc_core::Severity;
use shaderc_core::reflect::Access;

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Image, Inputs};
use crate::support::marks::{diagnosed, only_error};
use crate::support::values::check_with;
use crate::support::{compute, program, whole};

fn blank(size: [u32; 3]) -> Image {
    Image::new(size, |_| [0.0; 4])
}

#[test]
fn an_image_is_stored_in_its_format() {
    let table = [
        ("rgba32f", "", [1.5, -2.0, 3.0, 0.0]),
        ("rgba16f", "", [1.5, -2.0, 3.0, 0.0]),
        ("rgba8", "", [1.0, 0.0, 1.0, 0.0]),
        ("r32f", "", [1.5, 0.0, 0.0, 0.0]),
        ("rgba32i", "i", [1.0, -2.0, 3.0, 0.0]),
    ];
    for (format, prefix, texel) in table {
        let globals = format!("layout({format}) writeonly uniform {prefix}image2D target;");
        let text = format!("{globals}\n---\nimageStore(target, ivec2(1, 0), {prefix}vec4(1.5, -2, 3, 0));");
        let outcome = compute(&text, Inputs::default().image("target", blank([2, 1, 1])));
        assert_eq!(outcome.images["target"], [[0.0; 4], texel], "{format}");
    }
}

#[test]
fn a_load_out_of_range_is_zero() {
    let text = "
        layout(rgba32f) readonly uniform image2DArray layers;
        layout(rgba32ui) readonly uniform uimage3D volume;
        ---
        imageLoad(layers, ivec3(1, 2, 3)) => vec4(1, 2, 3, 0)
        imageLoad(layers, ivec3(zi - 1, 1, 1)) + imageLoad(layers, ivec3(1, 1, 4)) => vec4(0)
        imageLoad(volume, ivec3(3, 2, 1)) + imageLoad(volume, ivec3(4, 1, 1)) => uvec4(3, 2, 1, 0)
        imageSize(layers) => ivec3(2, 3, 4)
        imageSize(volume) - 3 => ivec3(1, 0, -1)";
    let inputs = Inputs::default().image("layers", Image::coordinates([2, 3, 4]));
    check_with(text, inputs.image("volume", Image::coordinates([4, 3, 2])));
}

#[test]
fn an_image_is_read_and_written_in_place() {
    let text = "
        layout(local_size_x = 3) in;
        layout(r32f) uniform image2D field;
        ---
        ivec2 at = ivec2(gl_GlobalInvocationID);
        imageStore(field, at, imageLoad(field, at) * 2. + float(imageSize(field).x));";
    let outcome = compute(text, Inputs::default().image("field", Image::coordinates([3, 1, 1])));
    assert_eq!(outcome.images["field"].iter().map(|texel| texel[0]).collect::<Vec<_>>(), [3.0, 5.0, 7.0]);
}

#[test]
fn an_image_is_a_parameter() {
    let text = "
        layout(rgba32f) writeonly uniform image2DArray layers;
        void paint(writeonly image2DArray target, int layer) { imageStore(target, ivec3(0, 0, layer), vec4(layer)); }
        ---
        paint(layers, 1);";
    let outcome = compute(text, Inputs::default().image("layers", blank([1, 1, 2])));
    assert_eq!(outcome.images["layers"], [[0.0; 4], [1.0; 4]]);
}

#[test]
fn an_image_with_atomics_is_bound_as_a_buffer_and_needs_one_channel_of_32_bits() {
    let text = "layout(r32ui) uniform uimage2D counts, plain;\n---\nimageAtomicAdd(counts, ivec2(0), imageLoad(plain, ivec2(0)).x);";
    let reflection = program(&Glsl::compute(&whole(text))).reflection;
    let bound = Vec::from_iter(reflection.textures.iter().map(|it| (it.name.as_str(), it.is_buffer)));
    assert_eq!(bound, [("counts", true), ("plain", false)]);
    assert!(reflection.blocks.iter().all(|block| block.name != "counts"));
    let text = "layout(rgba8ui) uniform uimage2D counts;\n---\n«imageAtomicAdd(counts, ivec2(0), 2u)»;";
    diagnosed(Severity::Error, Glsl::compute, text, &["counts r32ui"]);
}

#[test]
fn one_function_serves_images_of_different_formats() {
    let text = "
        layout(r32f) uniform image2D first;
        layout(rgba32f) writeonly uniform image2D rest[2];
        void put(writeonly image2D target, float value) { value += 1.; imageStore(target, ivec2(0), vec4(value)); }
        void put_twice(writeonly image2D target, float value) { put(target, value * 2.); }
        ---
        put(first, 1.);
        for (int i = 0; i < 2; i++) put_twice(rest[i], float(i + 2));";
    let inputs =
        ["first", "rest[0]", "rest[1]"].iter().fold(Inputs::default(), |all, name| all.image(name, blank([1, 1, 1])));
    let images = compute(text, inputs).images;
    assert_eq!(["first", "rest[0]", "rest[1]"].map(|name| images[name][0][0]), [2.0, 5.0, 7.0]);
}

#[test]
fn access_follows_the_code_that_is_reached() {
    let text = "
        layout(rgba8) uniform image2D source, target, measured;
        buffer Points { vec4 points[]; };
        vec4 get(image2D from) { return imageLoad(from, imageSize(measured)); }
        void put(image2D to, vec4 texel) { imageStore(to, ivec2(0), texel); }
        void never_called() { points[0] = get(target); put(source, vec4(0)); }
        ---
        put(target, get(source) + points[0]);";
    let reflection = program(&Glsl::compute(&whole(text))).reflection;
    let accesses: Vec<_> = reflection.textures.iter().map(|it| it.storage.unwrap().access).collect();
    assert_eq!(accesses, [Access::Read, Access::Write, Access::Write]);
    assert!(reflection.blocks[0].read_only);
}

#[test]
fn a_call_does_not_lift_readonly() {
    let text = "layout(rgba8) readonly uniform image2D fixed_;
        void put(image2D to) { «imageStore»(to, ivec2(0), vec4(1)); }
        ---
        put(fixed_);";
    diagnosed(Severity::Error, Glsl::compute, text, &["fixed_ readonly"]);
}

#[test]
fn multisampled_arrays_are_refused() {
    diagnosed(Severity::Error, Glsl::fragment, "uniform sampler2DMSArray «layers»;\n---\n", &["WebGPU multisampled"]);
}

#[test]
fn an_image_of_two_stages_stays_readonly() {
    let declaration = "layout(rgba8) readonly uniform image2D fixed_;\n---\n";
    let fragment = whole(&format!("{declaration}imageStore(fixed_, ivec2(0), vec4(1));"));
    only_error(&Glsl::linked(&whole(declaration), &fragment), "readonly");
}
