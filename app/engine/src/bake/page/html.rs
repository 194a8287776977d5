//! The markup of a page, and the player's code. Of the sketch's own text, only the title is outside the packed data.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, RgbaImage};
use shadepad_sketch::error::{Error, Result};

const POSTER_QUALITY: u8 = 80;

macro_rules! player_file {
    ($($name:expr),+) => { include_str!(concat!("../../../../web/src/", $($name),+)) };
}

macro_rules! modules {
    ($($name:ident)+) => { [$(player_file!(stringify!($name), ".js")),+] };
}

/// Each comes after those that it needs while it is loaded.
const MODULES: [&str; 25] = modules!(
    bundle maths camera modulation controls gestures clip speaker analyser gpu store video media feeds pipeline pass
    renderer playback resolution player input dom panels bar element
);

pub(super) fn write(title: &str, packed: &[u8], poster: Option<RgbaImage>) -> Result<String> {
    let (title, data, script) = (html_escape::encode_safe(title), BASE64_STANDARD.encode(packed), script());
    let poster = poster.map(|image| jpeg(image, POSTER_QUALITY)).transpose()?.map_or(String::new(), |jpeg| {
        format!("<img alt=\"{title}\" src=\"data:image/jpeg;base64,{}\">\n", BASE64_STANDARD.encode(jpeg))
    });
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>body {{ margin: 0; background: #000; }} shadepad-player[page] {{ width: 100%; height: 100dvh; }}</style>
<shadepad-player page>
{poster}<script type="application/octet-stream">{data}</script>
</shadepad-player>
<script type="module">
{script}
</script>
</html>
"#
    ))
}

pub(super) fn jpeg(image: RgbaImage, quality: u8) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    let written = DynamicImage::from(image).into_rgb8().write_with_encoder(encoder);
    written.map(|()| bytes).map_err(|error| Error::new(format!("cannot encode an image: {error}")))
}

/// The modules as one. Their names are all distinct, and each import is on one line.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let code = Vec::from_iter(lines.map(|line| line.strip_prefix("export ").unwrap_or(line))).join("\n");
    format!("{code}\ndefinePlayer({});", serde_json::Value::from(player_file!("player.css")))
}

#[cfg(test)]
mod tests {
    use super::super::bundle::Bundle;
    use super::*;

    #[test]
    fn the_player_is_under_40_kb_when_gzipped_and_cannot_end_its_own_element() {
        let script = script();
        assert!(!script.to_lowercase().contains("</script") && !script.contains("<!--"));
        let mut bundle = Bundle::default();
        bundle.add(script.as_bytes()).unwrap();
        let size = bundle.pack(&serde_json::Value::Null).unwrap().len();
        assert!(size < 40_000, "{size} bytes");
    }
}
