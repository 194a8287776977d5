//! The browser's thumbnails, which further processes render.

use crate::desktop::Desktop;
use crate::support::{BLUE, Folder, GREEN, shader};

/// A pixel of the thumbnail at this place in the browser's two columns.
fn thumbnail(place: usize) -> [usize; 2] {
    [40 + 150 * (place % 2), 165 + 106 * (place / 2)]
}

impl Desktop<'_> {
    /// JPEG changes a colour a little.
    fn shows_thumbnail(&mut self, place: usize, color: [u8; 4]) {
        let is_near = |seen: [u8; 4]| seen.into_iter().zip(color).all(|(seen, wanted)| seen.abs_diff(wanted) < 8);
        self.wait(&format!("thumbnail {place}"), |desktop| is_near(desktop.pixel(thumbnail(place))));
    }
}

#[test]
fn broken_and_slow_shaders_hold_up_no_thumbnail_and_a_second_visit_reads_the_cache() {
    let slow = shader(
        "float f() { float x; for (int i = 0; i < 60000; i++) for (int j = 0; j < 9000; j++) x = sin(x + gl_FragCoord.x); return x; }",
        "f()",
    );
    let folder = Folder::with(&[
        ("s/a.frag", &slow),
        ("s/b.frag", &slow),
        ("s/c.frag", "nonsense"),
        ("s/d é.frag", &shader("", "0, 1, 0, 1")),
    ]);
    let cached =
        || Vec::from_iter(folder.path("state/shadepad/thumbnails").read_dir().unwrap().map(|it| it.unwrap().path()));
    let mut desktop = Desktop::open(&folder, "s");
    desktop.shows_thumbnail(3, GREEN);
    desktop.drive("key ctrl+q");
    assert!(desktop.ends().success());

    let images = Vec::from_iter(cached().into_iter().filter(|file| image::open(file).is_ok()));
    assert_eq!(images.len(), 1, "the slow shaders were waited for");
    image::RgbImage::from_pixel(8, 8, image::Rgb([0, 0, 255])).save(&images[0]).unwrap();
    let mut desktop = Desktop::open(&folder, "s");
    desktop.shows_thumbnail(3, BLUE);
    desktop.drive("key ctrl+q");
    assert!(desktop.ends().success());
}
