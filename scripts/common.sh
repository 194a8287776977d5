# shellcheck shell=bash
# Shared by the scripts beside it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}

# What shadepad needs at run time, by Debian's names. mesa-vulkan-drivers includes a driver that needs no GPU.
runtime_packages=(libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 ffmpeg)
# ALSA's headers, for speakers, microphones and MIDI.
build_packages=(libasound2-dev pkg-config)
export runtime_packages build_packages target

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the packages that are missing, or names them where that cannot be done.
need_packages() {
    [ "$(uname)" = Linux ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "shadepad needs your system's equivalents of these Debian packages: $*" >&2
        return 0
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        echo "That failed. Going on, but these may be needed: ${missing[*]}" >&2
}

need_rust() {
    command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if ! command -v cargo >/dev/null; then
        echo "shadepad is built with Rust 1.95 or later. Install it from https://rustup.rs and run this again." >&2
        exit 1
    fi
    command -v cc >/dev/null || need_packages gcc libc6-dev
}

need_node() {
    command -v npm >/dev/null || need_packages nodejs npm
}

# shellcheck disable=SC2120 # Further arguments for cargo are optional.
build_release() {
    need_packages "${build_packages[@]}"
    cargo build --release --locked --manifest-path "$root/Cargo.toml" "$@"
}
