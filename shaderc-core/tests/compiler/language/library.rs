//! The built-in functions that WGSL has too, on the GPU and in the constant folder.

use crate::support::values::check;

#[test]
fn angles() {
    check(
        "radians(vec2(180, -90) + z) => vec2(3.141593, -1.570796)
         degrees(z + 1.) => 57.29578
         vec3(sin(z + .5), cos(z + .5), tan(z + .5)) => vec3(.479426, .877583, .546302)
         vec3(asin(z + .5), acos(z + .5), atan(z + .5)) => vec3(.523599, 1.047198, .463648)
         atan(vec4(1, 1, -1, -1) + z, vec4(2, -2, -2, 2)) => vec4(.463648, 2.677945, -2.677945, -.463648)",
    );
}

#[test]
fn hyperbolas() {
    check(
        "vec3(sinh(z + .5), cosh(z + .5), tanh(z + .5)) => vec3(.521095, 1.127626, .462117)
         vec3(asinh(z - 2.), acosh(z + 2.), atanh(z + .5)) => vec3(-1.443635, 1.316958, .549306)",
    );
}

#[test]
fn powers() {
    check(
        "pow(vec4(2, 9, 4, 5) + z, vec4(10, .5, -1, 0)) => vec4(1024, 3, .25, 1)
         vec4(pow(z + 2., 0.), pow(z + 2., 1.), pow(z + 2., 3.), pow(z + 2., -2.)) => vec4(1, 2, 8, .25)
         vec4(exp(z + 1.), log(z + 10.), exp2(z - 3.), log2(z + 32.)) => vec4(2.718282, 2.302585, .125, 5)
         vec2(sqrt(z + 2.25), inversesqrt(z + 16.)) => vec2(1.5, .25)",
    );
}

#[test]
fn parts_of_a_number() {
    check(
        "vec3 v = vec3(-1.75, 0, 2.25) + z;
         mat3(abs(v), sign(v), fract(v)) => mat3(1.75, 0, 2.25, -1, 0, 1, .25, 0, .25)
         floor(vec2(-1.75, 2.25) + z) => vec2(-2, 2)
         ceil(vec2(-1.75, 2.25) + z) => vec2(-1, 3)
         trunc(vec2(-1.75, 2.75) + z) => vec2(-1, 2)
         vec3(sign(z), sign(z - 2.), fract(z - 1.75)) => vec3(0, -1, .25)
         ldexp(vec2(1.5, -3) + z, ivec2(3, -1)) => vec2(12, -1.5)",
    );
}

#[test]
fn ranges() {
    check(
        "min(vec2(1, 4) + z, vec2(2, 3)) => vec2(1, 3)
         ivec2(min(zi - 1, 1), max(zi - 1, 1)) => ivec2(-1, 1)
         uvec2(min(zu - 1u, 1u), max(zu - 1u, 1u)) => uvec2(1, 0xffffffffu)
         clamp(vec3(-1, .5, 9) + z, vec3(0), vec3(1, 1, 2)) => vec3(0, .5, 2)
         mix(vec2(0, 10) + z, vec2(4, 20), vec2(.25, 1.5)) => vec2(1, 25)
         step(vec2(1, 2), vec2(1.5) + z) => vec2(1, 0)
         smoothstep(vec2(0, 2), vec2(2, 6), vec2(1, 5) + z) => vec2(.5, .84375)
         fma(vec2(2, 3) + z, vec2(4), vec2(1, -1)) => vec2(9, 11)",
    );
}

#[test]
fn geometry() {
    check(
        "vec2(length(vec3(2, 3, 6) + z), distance(vec2(z), vec2(3, 4))) => vec2(7, 5)
         dot(vec4(1, 2, 3, 4), vec4(z + 2.)) => 20.
         cross(vec3(1, 2, 3) + z, vec3(4, 5, 6)) => vec3(-3, 6, -3)
         normalize(vec2(3, -4) + z) => vec2(.6, -.8)
         faceforward(vec2(1, 2), vec2(z, 1), vec2(0, 1)) => vec2(-1, -2)
         reflect(vec2(1, -2) + z, vec2(0, 1)) => vec2(1, 2)
         refract(vec2(.8, -.6) + z, vec2(0, 1), .75) => vec2(.6, -.8)
         refract(vec2(.8, -.6) + z, vec2(0, 1), 1.5) => vec2(0)",
    );
}

#[test]
fn matrices() {
    check(
        "transpose(mat3x2(1, 2, 3, 4, 5, 6) + z) => mat2x3(1, 3, 5, 2, 4, 6)
         determinant(mat2(1, 2, 3, 4) + z) => -2.
         determinant(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4) + z) => 18.
         determinant(mat4(0, 2, 0, 0, 3, 0, 0, 0, 1, 1, 4, 1, 5, 6, 3, 2) + z) => -30.",
    );
}

#[test]
fn comparisons() {
    check(
        "lessThan(vec3(1, 2, 3) + z, vec3(2)) => bvec3(true, false, false)
         lessThanEqual(ivec3(-1, 2, 3) + zi, ivec3(2)) => bvec3(true, true, false)
         greaterThan(uvec3(1, 2, 0xffffffffu) + zu, uvec3(2)) => bvec3(false, false, true)
         greaterThanEqual(vec3(1, 2, 3) + z, vec3(2)) => bvec3(false, true, true)
         equal(bvec2(zi, 1), bvec2(true)) => bvec2(false, true)
         notEqual(ivec2(zi, 1), ivec2(1)) => bvec2(true, false)
         not(bvec2(zi, 1)) => bvec2(true, false)
         bvec2(any(bvec2(zi, 1)), any(bvec2(zi))) => bvec2(true, false)
         bvec2(all(bvec2(zi, 1)), all(bvec2(zi + 1))) => bvec2(false, true)",
    );
}

#[test]
fn bits_of_floats() {
    check(
        "floatBitsToInt(vec2(1, -2) + z) => ivec2(0x3f800000, -1073741824)
         floatBitsToUint(z - 2.) => 0xc0000000u
         intBitsToFloat(ivec2(0x3fc00000, -1073741824) + zi) => vec2(1.5, -2)
         uintBitsToFloat(zu + 0xbf000000u) => -.5",
    );
}

#[test]
fn packing() {
    check(
        "uvec2(packUnorm2x16(vec2(2, .2) + z), packSnorm2x16(vec2(-2, 1) + z)) => uvec2(0x3333ffffu, 0x7fff8001u)
         packUnorm4x8(vec4(-1, .2, .4, 1) + z) => 0xff663300u
         packSnorm4x8(vec4(-1, 0, .25, 2) + z) => 0x7f200081u
         packHalf2x16(vec2(1, -2.5) + z) => 0xc1003c00u
         vec4(unpackUnorm2x16(zu + 0x3333ffffu), unpackSnorm2x16(zu + 0x7fff8000u)) => vec4(1, .2, -1, 1)
         unpackUnorm4x8(zu + 0xff663300u) => vec4(0, .2, .4, 1)
         unpackSnorm4x8(zu + 0x7f200080u) => vec4(-1, 0, .251969, 1)
         unpackHalf2x16(zu + 0xc1003c00u) => vec2(1, -2.5)",
    );
}

#[test]
fn derivatives() {
    check(
        "float f = 2. * gl_FragCoord.x - 3. * gl_FragCoord.y;
         vec3(dFdx(f), dFdy(f), fwidth(f)) => vec3(2, -3, 5)
         vec3(dFdxFine(f), dFdyFine(f), fwidthFine(f)) => vec3(2, -3, 5)
         vec3(dFdxCoarse(f), dFdyCoarse(f), fwidthCoarse(f)) => vec3(2, -3, 5)
         dFdx(vec2(f, z + 1.)) + fwidth(2.) => vec2(2, 0)",
    );
}

#[test]
fn limits_are_constants_and_at_least_the_minimums() {
    check(
        "#version 300 es
         float slots[gl_MaxDrawBuffers];
         ---
         bvec3(slots.length() >= 4, gl_MaxVertexAttribs >= 16, gl_MaxTextureImageUnits >= 16) => bvec3(true)
         bvec2(gl_MinProgramTexelOffset <= -8, gl_MaxProgramTexelOffset >= 7) => bvec2(true)
         vec3(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff) => vec3(0, 1, 1)",
    );
}
