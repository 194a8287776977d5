//! The exact WGSL and diagnostics of a few shaders, so that a change of output is seen in review.
//!
//! Other tests check what the output means; these show how it reads. To accept a change, run the tests with
//! `INSTA_UPDATE=always` and commit the files in `expected/`.

use shaderc_core::inspect::LoopBudget;

use crate::harness::glsl::Glsl;
use crate::support::program;

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "expected", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// The diagnostics as a terminal shows them, without colours.
fn diagnostics(glsl: &Glsl) -> String {
    let rendered = Vec::from_iter(glsl.compile().result.diagnostics.iter().map(ToString::to_string));
    rendered.join("\n\n")
}

#[test]
fn wgsl_of_a_ray_marcher() {
    assert_snapshot("ray_marcher", &program(&Glsl::fragment(include_str!("shaders/ray_marcher.frag"))).wgsl);
}

#[test]
fn wgsl_of_constructs_that_wgsl_lacks() {
    assert_snapshot("lowering", &program(&Glsl::fragment(include_str!("shaders/lowering.frag"))).wgsl);
}

#[test]
fn wgsl_of_linked_stages_with_a_block_and_textures() {
    let glsl = Glsl::linked(include_str!("shaders/mesh.vert"), include_str!("shaders/mesh.frag"));
    assert_snapshot("mesh", &program(&glsl).wgsl);
}

#[test]
fn wgsl_of_a_compute_shader() {
    assert_snapshot("particles", &program(&Glsl::compute(include_str!("shaders/particles.comp"))).wgsl);
}

#[test]
fn wgsl_of_a_live_variant_with_a_loop_budget() {
    let mut glsl = Glsl::fragment(include_str!("shaders/loops.frag")).live();
    glsl.options.loop_budget = Some(LoopBudget::default());
    assert_snapshot("live_loops", &program(&glsl).live.expect("a live variant was asked for").wgsl);
}

#[test]
fn a_misspelt_directive() {
    assert_snapshot("misspelt_directive", &diagnostics(&Glsl::fragment("#defnie SCALE 2.0\nvoid main() {}\n")));
}

#[test]
fn syntax_errors() {
    assert_snapshot("syntax_errors", &diagnostics(&Glsl::fragment(include_str!("shaders/syntax_errors.frag"))));
}

#[test]
fn type_errors_in_a_shader_a_macro_and_an_include() {
    let glsl = Glsl::fragment(include_str!("shaders/type_errors.frag"))
        .file("shapes.glsl", include_str!("shaders/shapes.glsl"));
    assert_snapshot("type_errors", &diagnostics(&glsl));
}

#[test]
fn warnings() {
    assert_snapshot("warnings", &diagnostics(&Glsl::fragment(include_str!("shaders/warnings.frag"))));
}
