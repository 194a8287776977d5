#version 330 core
// One step of the Gray-Scott model. Red is the food, and green is the coral that eats it to make more of itself.

uniform sampler2D chemicals, colonies;
uniform vec2 u_resolution, u_screenResolution, u_mouse;
uniform vec3 u_buttons;
uniform float u_time;
uniform int u_frame;

uniform float feed = 0.048;   // @range(0.02, 0.07) How fast food arrives
uniform float decay = 0.0618; // @range(0.055, 0.068) How fast coral dies: low gives mazes, high gives polyps
uniform float variety = 1.0;  // @range(0, 2) How much that differs from place to place
uniform bool replant = false; // @trigger

out vec2 next;

vec2 at(int x, int y) {
    return texelFetch(chemicals, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), ivec2(u_resolution) - 1), 0).rg;
}

void main() {
    vec2 p = (gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y;
    if (u_frame == 0 || replant) {
        next = texture(colonies, gl_FragCoord.xy / u_resolution).rg;
        return;
    }

    // Counting the diagonals too keeps the pattern from lining up with the grid.
    vec2 here = at(0, 0);
    vec2 sides = at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1);
    vec2 corners = at(1, 1) + at(-1, 1) + at(1, -1) + at(-1, -1);
    vec2 spread = vec2(1.0, 0.5) * (0.2 * sides + 0.05 * corners - here);

    // A slow tide of harsher water keeps the reef from ever settling.
    float tide = sin(3.1 * p.x + 1.5 * sin(2.7 * p.y + 0.11 * u_time)) * cos(3.7 * p.y - 0.07 * u_time + p.x);
    float death = feed + decay + variety * (0.0017 * tide + 0.004 * dot(p, p));
    float eaten = here.r * here.g * here.g;
    next = clamp(here + spread + vec2(feed * (1.0 - here.r) - eaten, eaten - death * here.g), 0.0, 1.0);

    vec2 pointer = (u_mouse - 0.5 * u_screenResolution) / u_screenResolution.y;
    if (u_buttons.x > 0.0 && distance(p, pointer) < 0.06) next = vec2(1, 0);
}
