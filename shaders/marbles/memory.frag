// One pixel that remembers the settings until the next frame.

out vec4 remembered;

void main() { remembered = fingerprint(); }
