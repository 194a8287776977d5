//! Workgroups, shared memory, atomics and barriers.

use shaderc_core::Severity;
use shaderc_core::reflect::Block;

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Inputs};
use crate::support::marks::diagnosed;
use crate::support::{compute, dispatch, program, succeed, whole};

#[test]
fn an_invocation_knows_its_place() {
    let text = "
        layout(local_size_x = 2, local_size_y = 3) in;
        buffer B { uvec3 group, local, groups, size; uint index; };
        float scratch[gl_WorkGroupSize.y];
        ---
        if (gl_GlobalInvocationID != uvec3(3, 2, 2)) return;
        group = gl_WorkGroupID; local = gl_LocalInvocationID; groups = gl_NumWorkGroups; size = gl_WorkGroupSize;
        index = gl_LocalInvocationIndex * 10u + uint(scratch.length());";
    let variables = dispatch(text, [2, 1, 3], Inputs::default()).variables;
    let vectors = ["group", "local", "groups", "size"].map(|name| &variables[name][..]);
    assert_eq!(vectors, [[1.0, 0.0, 2.0], [1.0, 2.0, 0.0], [2.0, 1.0, 3.0], [2.0, 3.0, 1.0]]);
    assert_eq!(variables["index"], [53.0]);
}

#[test]
fn a_partial_dispatch_sees_the_whole_grid() {
    let mut glsl = Glsl::compute(&whole(
        "layout(local_size_x = 2, local_size_y = 3) in;
         buffer B { uvec3 group, local, groups; };
         uvec3 start = gl_GlobalInvocationID;
         void note() { group = gl_WorkGroupID; local = gl_LocalInvocationID; groups = gl_NumWorkGroups; }
         ---
         if (start == uvec3(11, 5, 7)) note();",
    ));
    glsl.options.partial_dispatch = true;
    let (program, part) = (program(&glsl), Inputs::default().words(Block::DISPATCH, [4, 1, 7, 0, 8, 3, 9, 0]));
    let variables = succeed(Gpu::shared().dispatch(&program, [2, 1, 1], &part)).variables;
    let vectors = ["group", "local", "groups"].map(|name| &variables[name][..]);
    assert_eq!(vectors, [[5.0, 1.0, 7.0], [1.0, 2.0, 0.0], [10.0, 4.0, 10.0]]);
    assert_eq!(program.reflection.uniforms, []);
}

#[test]
fn a_barrier_orders_shared_memory() {
    let text = "
        #version 310 es
        layout(local_size_x = 64) in;
        layout(std430, binding = 0) buffer B { uint total; };
        shared uint sums[64];
        void wait() { memoryBarrierShared(); barrier(); }
        ---
        uint i = gl_LocalInvocationIndex;
        sums[i] = i;
        for (uint reach = 32u; reach > 0u; reach /= 2u) {
            wait();
            if (i < reach) sums[i] += sums[i + reach];
        }
        if (i == 0u) total = sums[0];";
    assert_eq!(compute(text, Inputs::default()).words["B"][0], 2016);
}

#[test]
fn a_memory_barrier_does_not_wait_for_others() {
    let text = "
        layout(local_size_x = 64) in;
        coherent buffer B { uint total; };
        shared uint first;
        ---
        if (gl_LocalInvocationIndex == 63u) {
            first = 2u;
            memoryBarrier(); memoryBarrierBuffer(); memoryBarrierImage(); memoryBarrierShared(); groupMemoryBarrier();
        }
        barrier();
        atomicAdd(total, first);";
    assert_eq!(compute(text, Inputs::default()).words["B"][0], 128);
}

#[test]
fn shared_and_buffer_variables_are_out_arguments() {
    let text = "
        struct S { bool seen; ivec2 v; };
        shared S s;
        buffer B { ivec2 result; };
        void bump(inout int n) { n += 2; }
        void mark(inout S it) { it.seen = true; bump(it.v.y); }
        ---
        mark(s); bump(s.v.y);
        result = ivec2(s.seen, s.v.y);
        bump(result.x);";
    assert_eq!(compute(text, Inputs::default()).words["B"][..2], [3, 4]);
}

#[test]
fn an_atomic_function_returns_the_old_value() {
    let text = "
        buffer B { int n; int seen[10]; };
        ---
        n = 5;
        seen = int[10](atomicAdd(n, -7), atomicMax(n, 12), atomicMin(n, -4), atomicAnd(n, 14), atomicOr(n, 1),
            atomicXor(n, 7), atomicExchange(n, 20), atomicCompSwap(n, 0, 1), atomicCompSwap(n, 20, 30), n++);";
    let variables = compute(text, Inputs::default()).variables;
    assert_eq!(variables["seen[0]"], [5, -2, 12, -4, 12, 13, 10, 20, 20, 30].map(f64::from));
    assert_eq!(variables["n"], [31.0]);
}

#[test]
fn atomics_lose_no_update() {
    let text = "
        layout(local_size_x = 32) in;
        struct Bin { uint count; float weight; };
        buffer B { uint highest; Bin bins[]; };
        shared uint local[2];
        ---
        uint i = gl_GlobalInvocationID.x;
        atomicAdd(local[i % 2u], 1u);
        atomicMax(highest, i << 25);
        barrier();
        if (gl_LocalInvocationIndex < 2u) atomicAdd(bins[i % 2u].count, local[i % 2u] + i % 2u);";
    let outcome = dispatch(text, [4, 1, 1], Inputs::default().words("B", [0; 5]));
    assert_eq!(outcome.words["B"], [127 << 25, 64, 0, 68, 0]);
}

#[test]
fn what_holds_an_atomic_is_still_copied_whole() {
    let text = "
        struct Tally { int count; int list[2]; };
        buffer B { Tally a, b; ivec2 pair; };
        ---
        a = Tally(1, int[2](2, 3));
        atomicAdd(a.count, 10);
        atomicAdd(a.list[1], 10);
        Tally copy = a;
        b = copy;
        pair = ivec2(a == b, 4);
        atomicAdd(pair.y, 10);";
    assert_eq!(compute(text, Inputs::default()).words["B"][..8], [11, 2, 13, 11, 2, 13, 1, 14]);
}

#[test]
fn a_workgroup_may_be_larger_than_webgpus_default() {
    let text = "layout(local_size_x = 32, local_size_y = 16) in; buffer B { uint count; };\n---\natomicAdd(count, 1u);";
    assert_eq!(compute(text, Inputs::default()).words["B"][0], 512);
}

#[test]
fn misuse_of_memory_is_an_error() {
    let table = [
        ("---\nint n; «atomicAdd(n, 1)»;", "atomicAdd"),
        ("readonly buffer B { int count; };\n---\n«count = 1»;", "count"),
        ("buffer B { «int list[]; int after;» };\n---\n", "last"),
        ("«shared int n = 1»;\n---\n", "shared"),
        ("---\n«discard»;", "discard"),
    ];
    for (text, words) in table {
        let text = format!("#version 310 es\nlayout(local_size_x = 1) in;\n{text}");
        diagnosed(Severity::Error, Glsl::compute, &text, &[words]);
    }
}

#[test]
fn a_barrier_may_depend_on_the_workgroup_id() {
    let text = "
        layout(local_size_x = 2) in;
        buffer B { uint sums[3]; };
        shared uint parts[2];
        uint last() { return gl_NumWorkGroups.x - 1u; }
        bool is_last() { return gl_WorkGroupID.x == last(); }
        ---
        if (is_last()) return;
        parts[gl_LocalInvocationIndex] = gl_WorkGroupID.x + 5u;
        barrier();
        sums[gl_WorkGroupID.x] = parts[0] + parts[1];";
    assert_eq!(dispatch(text, [3, 1, 1], Inputs::default()).words["B"], [10, 12, 0]);

    // WGSL's uniformity analysis, which naga lacks, follows parameters and not variables.
    let wgsl = program(&Glsl::compute(&whole(text))).wgsl;
    assert!(wgsl.contains("fn is_last(num_workgroups: vec3u, workgroup_id: vec3u)"));
    assert!(wgsl.contains("fn main(group: WorkgroupInput, input: ComputeInput)"));
}

#[test]
fn a_vertex_shader_cannot_write_to_memory() {
    diagnosed(Severity::Error, Glsl::vertex, "buffer Counts { int n; };\n---\n«n++»;", &["WebGPU vertex Counts"]);
}

/// Runs `body` in a workgroup of four, each of which adds its `n` to a total. Also counts the conditions that were
/// proven uniform.
fn with_uniform_barriers(globals: &str, body: &str) -> (u32, usize) {
    let mut glsl = Glsl::compute(&whole(&format!(
        "layout(local_size_x = 4) in; buffer B {{ uint total, rounds; }}; shared uint count; {globals}
        ---
        uint id = gl_LocalInvocationIndex, n = 0u;
        if (id == 0u) count = 3u;
        barrier();
        {body}
        atomicAdd(total, n);"
    )));
    glsl.options.uniform_barriers = true;
    let program = program(&glsl);
    let outcome = succeed(Gpu::shared().dispatch(&program, [1; 3], &Inputs::default().words("B", [0, 2])));
    let proven = program.wgsl.lines().filter(|line| line.contains("glsl_uniform_") && !line.starts_with("fn"));
    (outcome.words["B"][0], proven.count())
}

#[test]
fn a_uniform_condition_before_a_barrier_is_proven_so() {
    for (globals, body, total) in [
        ("", "for (uint i = 0u; i < count; i++) { n++; barrier(); }", 12),
        ("", "for (uint i = 0u; i < rounds; i++) { n++; barrier(); }", 8),
        ("", "while (true) { if (count == 0u) break; barrier(); if (id == 1u) count--; n++; barrier(); }", 12),
        ("", "if (count != 3u) return; barrier(); n = id;", 6),
        ("", "switch (int(count) - 4) { case -1: barrier(); n = 5u; }", 20),
        ("uint left = 2u;", "do { n++; barrier(); } while (--left > 0u);", 8),
        ("void wait(uint times) { while (times-- > 0u) barrier(); }", "wait(count); n = 1u;", 4),
        ("void read(out uint to) { to = count; }", "uint c; read(c); if (c > 1u) { barrier(); n = c; }", 12),
    ] {
        assert_eq!(with_uniform_barriers(globals, body), (total, 1), "{body}");
    }
}

#[test]
fn a_condition_that_may_vary_or_guards_no_barrier_is_left_alone() {
    for (globals, body, total) in [
        ("", "if (id < count) n = 1u; barrier();", 3),
        ("", "if (count > 0u) n = 1u; barrier();", 4),
        ("", "if (id == 0u) { if (count == 9u) barrier(); n = 7u; }", 7),
        ("shared uint own[4];", "own[id] = id; if (own[id] == 0u) return; n = 1u;", 3),
        ("uint mine;", "if (id == 2u) mine = 1u; if (mine == 1u) return; n = 1u;", 3),
        ("", "if (atomicAdd(count, 1u) == 3u) return; n = 1u;", 3),
    ] {
        assert_eq!(with_uniform_barriers(globals, body), (total, 0), "{body}");
    }
}
