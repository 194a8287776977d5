//! Atomic functions on images, which run on storage buffers.

use crate::support::Folder;

const COUNT: &str = "#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(r32ui) uniform uimage2D counts;
void add(uimage2D image, ivec2 at) { imageAtomicAdd(image, at, 1u); }
void main() {
    add(counts, ivec2(2, 1));
    add(counts, ivec2(3, 0));
    add(counts, ivec2(-1, 1));
    imageAtomicMax(counts, ivec2(0, 1), gl_LocalInvocationIndex);
}";

#[test]
fn every_invocation_counts_and_a_later_pass_samples_the_image() {
    let manifest = "format = 1\nimages.counts.size = [3, 2]
        pass = [{ compute = 'count.comp', size = [8, 8] }, { fragment = 'show.frag' }]";
    let show = "#version 450\nuniform usampler2D counts; out vec4 c;
        void main() { c = vec4(texelFetch(counts, ivec2(gl_FragCoord.xy), 0).r); }";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("count.comp", COUNT), ("show.frag", show)]);
    for (options, sum) in [("--frames 1", 64.0), ("--frames 3 --baseline", 192.0)] {
        let image = folder.render(&format!(". --size 3x2 {options}"));
        let texels = [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]].map(|[x, y]| image.at(x, y)[0]);
        assert_eq!(texels, [0.0, 0.0, 0.0, 15.0, 0.0, sum]);
    }
    folder.run("check . --target spirv,msl,hlsl").succeeds();
}

#[test]
fn each_function_gives_the_former_value_in_images_of_any_shape_and_type() {
    let code = "#version 450
        layout(r32i) uniform iimage3D volume;
        layout(r32f) uniform image2DArray layers;
        layout(r32ui) uniform uimage2D pair[2];
        uniform int one = 1;
        out vec4 c;
        void main() {
            ivec3 at = ivec3(1, 2, 3);
            imageStore(volume, at, ivec4(12));
            int a = imageAtomicAnd(volume, at, 6) + 100 * imageAtomicOr(volume, at, 1);
            a += 1000 * imageAtomicXor(volume, at, 3) + imageAtomicAdd(volume, at + 1, 9);
            imageAtomicMin(volume, at, -7);
            int b = imageAtomicCompSwap(volume, at, 0, 1) + imageAtomicCompSwap(volume, at, -7, 2);
            imageAtomicExchange(layers, ivec3(0, 1, 1), 0.25);
            float f = imageAtomicExchange(layers, ivec3(0, 1, 1), 3.0) + imageLoad(layers, ivec3(0, 1, 1)).x;
            imageAtomicAdd(pair[one], ivec2(0), 5u);
            uint others = imageLoad(pair[0], ivec2(0)).x + 10u * imageLoad(pair[1], ivec2(0)).x;
            c = vec4(a, b + 100 * imageLoad(volume, at).x, f, others + 100u * imageSize(volume).z);
        }";
    let manifest =
        "format = 1\nimages = { volume.size = [2, 3, 4], layers.size = [2, 2, 2] }\n[[pass]]\nfragment = 'a.frag'";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", code)]);
    assert_eq!(folder.render(". --size 1x1").at(0, 0), [5412.0, 186.0, 3.25, 450.0]);
}

#[test]
fn a_bonzomatic_shader_scatters_into_one_frame_and_reads_it_in_the_next() {
    let code = "#version 420 core
        uniform float fGlobalTime;
        layout(r32ui) uniform coherent uimage2D[3] computeTex;
        layout(r32ui) uniform coherent uimage2D[3] computeTexBack;
        layout(location = 0) out vec4 out_color;
        void main() {
            for (int i = 0; i < 3; i++) imageAtomicAdd(computeTex[i], ivec2(i, 0), 1);
            ivec2 at = ivec2(gl_FragCoord.xy);
            out_color = vec4(imageLoad(computeTexBack[0], at).x, 0, imageLoad(computeTexBack[2], at).x, 32) / 32.0;
        }";
    let image = Folder::with(&[("a.glsl", code)]).render("a.glsl --frames 3");
    image.has(0, 0, &[0.5, 0.0, 0.0]).has(1, 0, &[0.0; 3]).has(2, 0, &[0.0, 0.0, 0.5]);
}
