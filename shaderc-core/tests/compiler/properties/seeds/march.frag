#define STEPS 32
#define TURN(a) mat2(cos(a), sin(a), -sin(a), cos(a))
uniform float time;
uniform vec2 size;
struct Hit { float distance; int id; };
const vec3 TINTS[2] = vec3[2](vec3(1, 0, 0), vec3(0, 1, 1));

Hit scene(vec3 p) {
    p.zx *= TURN(time);
    float ball = length(mod(p, 4) - 2) - 1;
    return ball < p.y ? Hit(ball, 0) : Hit(p.y, 1);
}

bool march(inout vec3 p, in vec3 ray, out Hit hit) {
    for (int i = 0; i < STEPS; i++, p += ray * hit.distance) {
        hit = scene(p);
        if (abs(hit.distance) * 32 < 1 && i > 1) return true;
    }
    return false;
}

void main() {
    vec3 p = vec3(0, 1, 0), ray = normalize(vec3(gl_FragCoord.xy / size, 1));
    Hit hit;
#if STEPS > 2 && !defined(FLAT)
    if (!march(p, ray, hit)) discard;
#endif
    gl_FragColor = vec4(pow(TINTS[hit.id] / max(p.z, 1), vec3(2)), 1);
}
