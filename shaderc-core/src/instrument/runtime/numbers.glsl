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
