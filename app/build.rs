//! The template is built into the binary, so a change to it must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=../assets/template");
}
