//! Reads and writes GNU Rocket's XML files, as its several editors write them.

use std::fmt::Write;
use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use shaderc_core::{Diagnostic, Source};

use super::{Easing, Keyframe, Tempo, Timeline, Track, spellings};
use crate::error::{Error, Result};
use crate::places::{byte_at, place};
use crate::plan::Plan;

/// `timeline` with the file's tracks in place of those for the same numbers, and with its tempo if it names one.
/// A track that fits no control is a warning.
pub fn read(source: &Source, plan: &Plan, timeline: &Timeline, warnings: &mut Vec<Diagnostic>) -> Result<Timeline> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&source.text, options).map_err(|error| {
        let at = byte_at(&source.text, error.pos().row as usize - 1, error.pos().col as usize - 1);
        Error::new(format!("this is no Rocket file: {error}")).at(place(source, at..at))
    })?;
    let reader = Reader(source);
    let mut timeline = Timeline { tempo: reader.tempo(&document, timeline.tempo)?, ..timeline.clone() };
    let known: Vec<Vec<String>> = plan.numbers().map(|(control, index)| spellings(control, index).collect()).collect();
    for node in document.descendants().filter(|node| node.has_tag_name("track")) {
        let name = node.attribute("name").ok_or_else(|| reader.error(node, "this track has no `name`"))?;
        let keyframes = node
            .children()
            .filter(|child| child.has_tag_name("key"))
            .map(|keyframe| reader.keyframe(keyframe, timeline.tempo));
        let track = keyframes.collect::<Result<Track>>()?;
        // Editors put the name of a group before a colon.
        let ungrouped = name.split_once(':').map(|(_, rest)| rest);
        let fitting = |name: &str| known.iter().find(|spellings| spellings.iter().any(|other| other == name));
        match fitting(name).or_else(|| fitting(ungrouped?)) {
            _ if track.keyframes().is_empty() => {}
            Some(spellings) => _ = timeline.tracks.insert(spellings[0].clone(), track),
            None => {
                let error = reader.error(node, &format!("no control fits the track `{name}`"));
                warnings.push(error.suggest(name, known.iter().map(|spellings| &*spellings[0])).into_warning());
            }
        }
    }
    Ok(timeline)
}

struct Reader<'a>(&'a Source);

impl Reader<'_> {
    fn error(&self, node: Node, message: &str) -> Error {
        Error::new(message).at(place(self.0, node.range()))
    }

    /// Some editors write numbers with their locale's decimal comma.
    fn number<T: FromStr>(&self, node: Node, name: &str, is_valid: impl Fn(&T) -> bool) -> Result<Option<T>> {
        let Some(text) = node.attribute(name) else { return Ok(None) };
        let number = text.trim().replace(',', ".").parse().ok().filter(is_valid);
        number.map(Some).ok_or_else(|| self.error(node, &format!("`{name}` cannot be \"{text}\"")))
    }

    fn tempo(&self, document: &Document, mut tempo: Tempo) -> Result<Tempo> {
        for node in document.descendants() {
            let bpm = self.number(node, "beatsPerMin", |bpm: &f64| bpm.is_finite() && *bpm >= 0.0)?;
            // An editor that has not been given a tempo writes 0.
            tempo.bpm = bpm.filter(|&bpm| bpm > 0.0).unwrap_or(tempo.bpm);
            tempo.rows_per_beat =
                self.number(node, "rowsPerBeat", |_| true)?.filter(|&rows| rows > 0).unwrap_or(tempo.rows_per_beat);
        }
        Ok(tempo)
    }

    fn keyframe(&self, node: Node, tempo: Tempo) -> Result<Keyframe> {
        let needed = |name: &str| {
            let number = self.number(node, name, |&number: &f64| (number as f32).is_finite())?;
            number.ok_or_else(|| self.error(node, &format!("this key has no `{name}`")))
        };
        let easing = self.number(node, "interpolation", |&number: &usize| number < Easing::ROCKET.len())?;
        Ok(Keyframe::new(tempo.beat_of_row(needed("row")?), needed("value")?, Easing::ROCKET[easing.unwrap_or(0)]))
    }
}

/// A curve is sampled at no more rows than this between two keyframes.
const MAX_SAMPLES: f64 = 4096.0;

/// A track as Rocket can hold it, with rows in place of beats.
///
/// Each keyframe goes to the nearest row, and of several on one row the last stays. A curve that Rocket lacks becomes a
/// linear keyframe on every row.
fn in_rows(track: &Track, tempo: Tempo) -> Track {
    let row = |beat| tempo.row(beat).round().max(0.0);
    let (keyframes, mut rows) = (track.keyframes(), Track::default());
    for (index, &Keyframe { beat, value, easing, .. }) in keyframes.iter().enumerate() {
        let is_known = Easing::ROCKET.contains(&easing);
        rows.set(Keyframe::new(row(beat), value, if is_known { easing } else { Easing::Linear }));
        if is_known {
            continue;
        }
        let Some(next) = keyframes.get(index + 1) else { continue };
        let count = row(next.beat) - row(beat);
        let stride = (count / MAX_SAMPLES).ceil().max(1.0);
        for sample in 1..(count / stride).ceil() as u32 {
            let row = row(beat) + f64::from(sample) * stride;
            rows.set(Keyframe::new(row, track.value(tempo.beat_of_row(row)).unwrap_or(value), Easing::Linear));
        }
    }
    rows
}

pub fn write(timeline: &Timeline) -> String {
    let Tempo { bpm, rows_per_beat, .. } = timeline.tempo;
    let row = |beat| timeline.tempo.row(beat).round().max(0.0);
    let end = timeline.length.map(|length| timeline.tempo.beat(length)).into_iter().chain(timeline.last_beat());
    let rows = end.map(row).fold(0.0, f64::max) + 1.0;
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<sync rows=\"{rows}\">\n");
    // Writing to a string cannot fail.
    _ = writeln!(xml, "\t<tracks rows=\"{rows}\" beatsPerMin=\"{bpm}\" rowsPerBeat=\"{rows_per_beat}\">");
    for (name, track) in &timeline.tracks {
        let name =
            name.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace(char::is_control, " ");
        _ = writeln!(xml, "\t\t<track name=\"{name}\">");
        for keyframe in in_rows(track, timeline.tempo).keyframes() {
            let (row, value, easing) = (keyframe.beat, keyframe.value as f32, keyframe.easing as u8);
            _ = writeln!(xml, "\t\t\t<key row=\"{row}\" value=\"{value}\" interpolation=\"{easing}\"/>");
        }
        xml += "\t\t</track>\n";
    }
    xml + "\t</tracks>\n</sync>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_that_rocket_lacks_is_sampled_on_every_row() {
        let keyframes = [
            (0.0, 0.0, Easing::Spline),
            (1.0, 1.0, Easing::EaseOut),
            (2.0, 5.0, Easing::Smooth),
            (3.0, 0.0, Easing::Spline),
        ];
        let track = Track::from_iter(keyframes.map(|(beat, value, easing)| Keyframe::new(beat, value, easing)));
        let rows = in_rows(&track, Tempo::default());
        assert!(rows.keyframes().len() == 18 && rows.keyframes().iter().all(|it| Easing::ROCKET.contains(&it.easing)));
        assert!((0..30).map(f64::from).all(|row| rows.value(row) == track.value(row / 8.0)));
    }
}
