// `inspect/trace.rs` describes the buffer.
layout(std430) buffer gl_Trace {
    uvec2 pixel;
    uint regions, region_size, regions_taken, time, stride, unused;
#ifdef COST
    uint words[];
#else
    uvec4 slots[];
#endif
} trace;

// What is painted in place of the shader's colours.
vec4 answer;

#if defined(COST)

uint cost_turns, cost_reads;

void cost_turn() { cost_turns++; }

void cost_read() { cost_reads++; }

void cost_tally(uint site, uint count) {
    if (count > 0u && uvec2(gl_FragCoord.xy) % trace.stride == uvec2(0)) atomicAdd(trace.words[4u + 4u * site], count);
}

void cost_end() {
    if (uvec2(gl_FragCoord.xy) % trace.stride == uvec2(0)) trace.words[0] = 1u;
    answer = vec4(cost_turns, cost_reads, 0, 1);
}

#elif defined(VALUE)

uint value_times;

void value_begin(float unreached) { answer = vec4(unreached); }

void value_show(vec4 value) {
    if (trace.time == ~0u || trace.time == value_times) answer = value;
    value_times++;
}

#else

// Slots. All are zero at any other pixel.
uint trace_counts, trace_next, trace_end;

void trace_begin(uint sites) {
    if (uvec2(gl_FragCoord.xy) != trace.pixel) return;
    uint region = atomicAdd(trace.regions_taken, 1u);
    if (region >= trace.regions) return;
    uint start = region * trace.region_size;
    trace.slots[start] = uvec4(1, floatBitsToUint(gl_FragCoord.z), 0, 0);
    trace_counts = start + 1u;
    trace_next = trace_counts + sites;
    trace_end = start + trace.region_size;
}

// Counts a run of the site, and says whether its slots are to be put.
bool trace_hit(uint site, uint slots, uint most) {
    if (trace_end == 0u) return false;
    uint count = trace.slots[trace_counts + site].x;
    trace.slots[trace_counts + site].x = count + 1u;
    return count < most && trace_next + slots <= trace_end;
}

bool trace_put(uvec4 slot) {
    trace.slots[trace_next++] = slot;
    return true;
}

uvec2 watch_firsts;

// Drivers may assume that no float is NaN, so this goes by the bits.
uvec2 watch_kinds(vec4 value) {
    uvec4 size = floatBitsToUint(value) & 0x7fffffffu;
    return uvec2(any(greaterThan(size, uvec4(0x7f800000))), any(equal(size, uvec4(0x7f800000))));
}

// Says whether the value has the first NaN or the first infinity.
bool watch(uint site, vec4 value) {
    uvec2 news = watch_kinds(value) * uvec2(equal(watch_firsts, uvec2(0)));
    watch_firsts += news * (site + 1u);
    return news != uvec2(0);
}

void watch_output(vec4 colour) {
    if (watch_kinds(colour) != uvec2(0)) answer.b = 1.0;
}

void watch_end() { answer = vec4(watch_firsts, answer.b, 1); }

#endif
