// An exponent from 1 to 4 that the driver can see becomes a product, which shaders rely on for negative bases.
#define POWER(name, T) \
    T name(T x, T y) { \
        if (y == T(1.0)) return x; \
        if (y == T(2.0)) return x * x; \
        if (y == T(3.0)) return x * x * x; \
        if (y == T(4.0)) return (x * x) * (x * x); \
        return pow(x, y); \
    }

POWER(live_pow1, float)
POWER(live_pow2, vec2)
POWER(live_pow3, vec3)
POWER(live_pow4, vec4)

// A driver that can see a divisor of zero drops the product in `x - y * floor(x / y)`. Shaders rely on that to repeat
// space along some axes only.
#define MODULO(name, T, equals) \
    T name(T x, T y) { return mix(mod(x, y), x, equals); }

MODULO(live_mod1, float, y == 0.0)
MODULO(live_mod2, vec2, equal(y, vec2(0)))
MODULO(live_mod3, vec3, equal(y, vec3(0)))
MODULO(live_mod4, vec4, equal(y, vec4(0)))
