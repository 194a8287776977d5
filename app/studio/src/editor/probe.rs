//! Shows the values that the pixel probe has recorded, beside their lines.

use std::collections::BTreeMap;

use egui::{Color32, RichText, ScrollArea, Sense, Ui, vec2};
use shaderc_core::Program;
use shaderc_core::inspect::{Trace, Value};

use super::code::{Annotation, Annotator, Chip, Line, plot};
use crate::edit::{Buffer, LineMap};
use crate::theme::{self, code};

const TABLE_WIDTH: f32 = 380.0;
const PLOT_HEIGHT: f32 = 72.0;
/// The number of items of a list, or members of a struct, that are shown.
const MAX_ITEMS: usize = 4;

/// The recorded values, by the name of their source.
#[derive(Default)]
pub(super) struct Probe(pub BTreeMap<String, Probed>);

pub(super) struct Probed {
    /// The source as it was compiled.
    text: String,
    /// By line, from 0. Lines without a statement are missing.
    lines: BTreeMap<usize, Record>,
}

#[derive(Default)]
pub(super) struct Record {
    has_run: bool,
    has_variables: bool,
    series: Vec<Series>,
}

/// One variable at one site, each time that it ran.
struct Series {
    name: String,
    ty: String,
    /// How often the site ran. There may be fewer `values`.
    count: u32,
    values: Vec<Value>,
}

impl Probe {
    pub(super) fn new(program: &Program, trace: &Trace) -> Self {
        let sites = program.instruments().map_or(&[][..], |instruments| &instruments.sites);
        let mut values = Vec::from_iter(sites.iter().map(|site| vec![Vec::new(); site.variables.len()]));
        for hit in &trace.hits {
            let series = values.get_mut(hit.site).into_iter().flatten();
            for (series, value) in series.zip(&hit.values) {
                series.extend(value.clone());
            }
        }
        let mut sites = Vec::from_iter(sites.iter().zip(&trace.counts).zip(values));
        sites.sort_by_key(|((site, _), _)| site.location.column);
        let mut sources = BTreeMap::new();
        for ((site, &count), values) in sites {
            let new = || Probed {
                text: program.source(&site.location.file).unwrap_or_default().into(),
                lines: BTreeMap::new(),
            };
            let lines = &mut sources.entry(site.location.file.clone()).or_insert_with(new).lines;
            for line in site.lines.clone() {
                lines.entry(line.saturating_sub(1) as usize).or_default().has_run |= count > 0;
            }
            let record = lines.entry(site.location.line.saturating_sub(1) as usize).or_default();
            record.has_variables |= !site.variables.is_empty();
            if count > 0 {
                for (variable, values) in site.variables.iter().zip(values) {
                    record.series.push(Series { name: variable.name.clone(), ty: variable.ty.clone(), count, values });
                }
            }
        }
        Self(sources)
    }
}

/// One source's records, in a buffer that may have been edited since.
pub(super) struct Readings<'a>(Option<(&'a Probed, LineMap)>);

impl<'a> Readings<'a> {
    pub(super) fn new(probed: Option<&'a Probed>, buffer: &Buffer) -> Self {
        Self(probed.map(|probed| (probed, LineMap::new(&probed.text, buffer))))
    }

    /// The record of a line, if it has values.
    pub(super) fn on(&self, line: usize) -> Option<&'a Record> {
        let (probed, map) = self.0.as_ref()?;
        probed.lines.get(&map.old_line(line)?).filter(|record| !record.series.is_empty())
    }
}

impl Annotator for Readings<'_> {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        let Some((lines, old)) =
            self.0.as_ref().and_then(|(probed, map)| Some((&probed.lines, map.old_line(line.index)?)))
        else {
            return;
        };
        // A line without a statement, such as a brace, goes with those around it.
        let around = [lines.range(..=old).next_back(), lines.range(old..).next()];
        annotation.is_dimmed = around.iter().all(|near| near.is_some_and(|(_, record)| !record.has_run));
        annotation.chips.extend(self.on(line.index).into_iter().flat_map(|record| &record.series).map(Series::chip));
    }

    /// Includes lines that did not run, so that no line jumps when the pixel or the time changes.
    fn lines_with_chips(&self) -> Vec<usize> {
        let Some((probed, map)) = &self.0 else { return Vec::new() };
        probed
            .lines
            .iter()
            .filter(|(_, record)| record.has_variables)
            .filter_map(|(&line, _)| map.new_line(line))
            .collect()
    }
}

impl Series {
    fn chip(&self) -> Chip {
        let last = self.values.last();
        Chip {
            name: self.name.clone(),
            value: last.map_or("…".into(), |value| format_value(value, 3)),
            swatch: last.and_then(|value| swatch(&self.name, value)),
            curves: self.curves(),
            count: self.count,
            has_non_finite: self.values.iter().any(|value| value.numbers().iter().any(|number| !number.is_finite())),
        }
    }

    /// One curve for each component of a scalar or vector that has several values.
    fn curves(&self) -> Vec<Vec<f32>> {
        let iterations = Vec::from_iter(self.values.iter().map(Value::numbers));
        let size = iterations.get(1).map(Vec::len).filter(|&size| size <= 4).unwrap_or(0);
        (0..size).map(|index| iterations.iter().map(|numbers| numbers[index] as f32).collect()).collect()
    }
}

impl Record {
    /// Shows each variable's value in every iteration, with `rows` of them visible at once.
    pub(super) fn show(&self, ui: &mut Ui, rows: f32) {
        ui.set_width(TABLE_WIDTH);
        for (index, series) in self.series.iter().enumerate() {
            let (count, recorded) = (series.count as usize, series.values.len());
            ui.horizontal(|ui| {
                ui.label(RichText::new(format!("{} {}", series.ty, series.name)).monospace().color(theme::BRIGHT));
                let times = if count > 1 { format!("{count} times") } else { String::new() };
                let cut = if recorded < count { format!(" ({recorded} recorded)") } else { String::new() };
                ui.label(RichText::new(times + &cut).small().color(theme::DIM));
            });
            if let curves @ [_, ..] = series.curves().as_slice() {
                large_plot(ui, curves);
            }
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let height = ui.text_style_height(&egui::TextStyle::Monospace);
                let area = ScrollArea::vertical().id_salt(index).max_height(rows * height).auto_shrink([false, true]);
                area.min_scrolled_height(rows * height).show_rows(ui, height, recorded, |ui, iterations| {
                    for iteration in iterations {
                        let number = if count > 1 { format!("{:>4}  ", iteration + 1) } else { String::new() };
                        let text = RichText::new(number + &format_value(&series.values[iteration], 7)).monospace();
                        ui.add(egui::Label::new(text).truncate());
                    }
                });
            });
        }
    }
}

fn large_plot(ui: &mut Ui, curves: &[Vec<f32>]) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PLOT_HEIGHT), Sense::hover());
    ui.painter().rect_filled(rect, theme::RADIUS, theme::WELL);
    let range = plot(ui.painter(), rect.shrink(6.0), curves);
    for (value, corner) in [(range.max, egui::Align2::RIGHT_TOP), (range.min, egui::Align2::RIGHT_BOTTOM)] {
        let font = egui::TextStyle::Small.resolve(ui.style());
        ui.painter().text(corner.pos_in_rect(&rect.shrink(3.0)), corner, number(value, 3), font, code::LINE_NUMBER);
    }
}

fn format_value(value: &Value, digits: usize) -> String {
    let list = |items: Vec<String>, count: usize| items.join(", ") + if count > MAX_ITEMS { ", …" } else { "" };
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Float(value) => number(*value, digits),
        Value::List(items) => {
            format!(
                "({})",
                list(items.iter().take(MAX_ITEMS).map(|it| format_value(it, digits)).collect(), items.len())
            )
        }
        Value::Struct(members) => {
            let formatted =
                members.iter().take(MAX_ITEMS).map(|(name, value)| format!("{name} {}", format_value(value, digits)));
            format!("{{{}}}", list(formatted.collect(), members.len()))
        }
        _ => "?".into(),
    }
}

/// Formats a number to `digits` significant digits, without trailing zeros. A pixel coordinate, such as 1279.5, gets
/// more.
fn number(value: f32, digits: usize) -> String {
    let digits =
        if (100.0..1e4).contains(&value.abs()) { digits.max(value.abs().log10() as usize + 2) } else { digits };
    let short = format!("{value:.*e}", digits - 1);
    match short.parse::<f32>() {
        Ok(rounded) if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) || !value.is_finite() => {
            rounded.to_string()
        }
        Ok(rounded) => format!("{rounded:e}"),
        Err(_) => short,
    }
}

/// Three or four floats count as a colour if their name says so, or if all lie from 0 to 1.
fn swatch(name: &str, value: &Value) -> Option<Color32> {
    let Value::List(items) = value else { return None };
    let ([Value::Float(red), Value::Float(green), Value::Float(blue)], [] | [_]) = items.split_first_chunk()? else {
        return None;
    };
    let channels = [*red, *green, *blue];
    let is_colour = name.to_lowercase().contains("col") || channels.iter().all(|it| (0.0..=1.0).contains(it));
    let [red, green, blue] = channels.map(|channel| (channel * 255.0).round() as u8);
    is_colour.then_some(Color32::from_rgb(red, green, blue))
}
