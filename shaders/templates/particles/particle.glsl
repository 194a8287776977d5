struct Particle {
    vec3 position;
    float age; // From 0 to 1
    vec3 velocity;
};
