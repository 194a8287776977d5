// An everyday shader without a #version: loose uniforms, macros, a struct, overloads and a loop.
#define STEPS 64
uniform vec2 u_resolution;
uniform float radius = 0.8;

struct Hit { float depth; bool found; };

float scene(vec3 p) { return length(mod(p, 4.0) - 2.0) - radius; }
float scene(vec3 origin, vec3 ray, float t) { return scene(origin + t * ray); }

Hit march(vec3 ray) {
    float t = 0.0;
    for (int i = 0; i < STEPS; i++) {
        float d = scene(vec3(0), ray, t);
        if (d < 1e-3) return Hit(t, true);
        t += d;
    }
    return Hit(t, false);
}

void main() {
    vec2 p = (2 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    Hit hit = march(normalize(vec3(p, 1.0 + 0.5)));
    gl_FragColor = vec4(hit.found ? vec3(exp(-0.1 * hit.depth)) : vec3(0), 1);
}
