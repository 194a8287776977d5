//! The gallery and the template are built into the binary, so a change to them must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=../shaders");
    println!("cargo::rerun-if-changed=../assets/template");
}
