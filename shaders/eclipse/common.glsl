// What the scenes and the music share.
#include "lib/color.glsl"
#include "lib/noise.glsl"
#include "lib/sdf.glsl"

const float TAU = 6.2831853;

// From the centre, one unit tall.
vec2 centred(vec2 pixel, vec2 resolution) { return (pixel - 0.5 * resolution) / resolution.y; }

// 1 below `low`, easing to 0 at `high`.
float below(float low, float high, float x) { return 1.0 - smoothstep(low, high, x); }

// 1 on each beat, and then dying away.
float pulse(float beat, float decay) { return exp(-decay * fract(beat)); }
