//! The gallery is built into this crate, so a change to it must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=../../shaders");
}
