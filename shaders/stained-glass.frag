#version 330 core
// A rose window that takes its colours from an image. Drop a photograph on the window to glaze it anew.

uniform vec2 u_resolution;
uniform float u_time;
uniform sampler2D picture;

uniform int petals = 8;       // @range(3, 16)
uniform float panes = 8.5;    // @range(2, 20) How many fit between the centre and the top
uniform float lead = 0.05;    // @range(0.01, 0.12) The width of the metal between them
uniform float sunshine = 1.0; // @range(0, 3)
uniform bool mirrored = true;

out vec4 color;

const float TAU = 6.2831853;

// Three numbers from 0 to 1 for each point of a grid.
vec3 random(vec2 cell) {
    uvec2 n = uvec2(ivec2(cell) + 4096);
    uint mixed = (n.x * 2654435761u ^ n.y * 2246822519u) * 3266489917u;
    mixed = (mixed ^ mixed >> 15) * 668265263u;
    return vec3(uvec3(mixed >> 22, mixed >> 12, mixed >> 2) & 1023u) / 1023.0;
}

// Every cell of the grid has one pane, whose centre circles slowly within it.
vec2 centre(vec2 cell) { return cell + 0.5 + 0.36 * sin(TAU * random(cell).xy + 0.15 * u_time); }

// The cell whose centre is nearest to p, and the distance from p to the edge of that pane.
vec3 pane(vec2 p) {
    vec2 own = vec2(0.0), nearest = vec2(1e3);
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(p) + vec2(i % 3 - 1, i / 3 - 1), other = centre(cell);
        if (distance(p, other) < distance(p, nearest)) { own = cell; nearest = other; }
    }
    float edge = 1.0;
    for (int i = 0; i < 9; i++) {
        if (i == 4) continue;
        vec2 other = centre(own + vec2(i % 3 - 1, i / 3 - 1));
        edge = min(edge, dot(0.5 * (nearest + other) - p, normalize(other - nearest)));
    }
    return vec3(own, edge);
}

// Folds the plane into half a petal.
vec2 fold(vec2 p) {
    float wedge = TAU / float(petals);
    float angle = abs(mod(atan(p.x, p.y) + 0.5 * wedge, wedge) - 0.5 * wedge);
    return length(p) * vec2(sin(angle), cos(angle));
}

void main() {
    vec2 uv = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    vec2 p = panes * (mirrored ? fold(uv) : uv);
    vec3 found = pane(p);
    vec2 middle = centre(found.xy) / panes;
    vec3 chance = random(found.xy);

    // The rose looks its colours up along an arc, to and fro, so that each ring of panes gets another hue.
    float along = -1.25 + 1.55 * cos(5.2 * length(middle) + 1.3 * chance.z - 0.6);
    vec2 spot = 0.5 + 0.44 * (mirrored ? vec2(cos(along), sin(along)) : middle * u_resolution.y / u_resolution);
    vec3 tint = pow(textureLod(picture, spot, 2.0).rgb, vec3(2.2));

    // Thick glass is darker and more saturated, and hand-made glass has streaks.
    float streaks = sin(dot(p, 26.0 * (chance.xy - 0.5)) + 2.5 * sin(4.0 * p.x + 3.0 * p.y));
    float depth = 1.0 + 0.5 * chance.x + 0.05 * streaks + 0.6 * (1.0 - smoothstep(0.0, 0.25, found.z));
    vec2 sun = uv - 0.3 * vec2(sin(0.2 * u_time - 0.6), cos(0.27 * u_time));
    vec3 glass = pow(tint, vec3(depth)) * sunshine * (0.4 + 7.0 * exp(-2.2 * dot(sun, sun)));

    float pixel = 2.0 * panes / u_resolution.y;
    float ridge = max(1.0 - found.z / lead, 0.0);
    vec3 light = mix(vec3(0.002 + 0.012 * ridge), glass, smoothstep(lead - pixel, lead + pixel, found.z));
    light += sunshine * vec3(0.05, 0.035, 0.02) * exp(-3.5 * dot(sun, sun));
    color = vec4(pow(1.0 - exp(-light), vec3(1.0 / 2.2)), 1.0);
}
