//! The gallery on a second driver, and under Vulkan's validation layer.

use image::RgbaImage;

use crate::browser::{share_alike, swiftshader};
use crate::in_repository;
use crate::support::{Folder, Outcome};

/// A folder with a link to the gallery, and the path of each of its sketches from there.
pub(crate) fn with_gallery() -> (Folder, Vec<String>) {
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink(in_repository("shaders"), folder.path("shaders")).expect("a link");
    let entries = std::fs::read_dir(in_repository("shaders")).expect("the gallery").map_while(Result::ok);
    let names = entries
        .filter(|it| it.path().extension().is_some_and(|it| it == "frag") || it.path().join("shadepad.toml").exists());
    let sketches = Vec::from_iter(names.map(|entry| format!("shaders/{}", entry.file_name().display())));
    assert!(sketches.len() >= 12, "{sketches:?}");
    (folder, sketches)
}

/// The image is averaged over blocks of pixels, as drivers snap points and edges to grids of different fineness.
fn render(folder: &Folder, sketch: &str, environment: &[(&str, &str)]) -> (RgbaImage, Outcome) {
    let mut command = folder.command(&format!("render {sketch} --size 320x180 --frames 2 -o out.png"));
    let outcome = Outcome::of(command.envs(environment.iter().copied())).succeeds();
    (image::open(folder.path("out.png")).expect("an image").thumbnail_exact(80, 45).into_rgba8(), outcome)
}

#[test]
fn the_gallery_is_valid_vulkan_and_looks_the_same_on_swiftshader() {
    let validation = [("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"), ("VK_LOADER_DEBUG", "layer")];
    let (folder, sketches) = with_gallery();
    for sketch in sketches {
        let (validated, outcome) = render(&folder, &sketch, &validation);
        // The loader goes on without a layer that is not installed.
        let Outcome { stdout, stderr, .. } =
            outcome.reports(&["Inserted device layer \"VK_LAYER_KHRONOS_validation\""]);
        assert!(!(stdout.clone() + &stderr).contains("VUID-"), "{sketch}: {stdout}{stderr}");

        let (other, _) = render(&folder, &sketch, &[("VK_ICD_FILENAMES", &swiftshader())]);
        let share = share_alike(&validated, &other);
        assert!(share >= 0.98, "{sketch}: only {share} of the pixels are alike");
    }
}
